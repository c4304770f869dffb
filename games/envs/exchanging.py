"""The exchange at many tables at once. The first axis is the table."""

from collections.abc import Callable

import numpy as np

from games.arrays import Bools, Ints
from games.cards import Deck


def exchange(
    held: Ints, thrown: Bools, folded: Bools, stock: Ints, reshuffled: Callable[[Ints, Ints], Ints]
) -> Ints:
    """Replace the `thrown` of `held` [table, seat, card], seat by seat. Gives each deck's rest.

    `stock` is [table, place]. Where it runs out, `reshuffled` gives those tables, at their first
    or a later shuffle, a new order of all the cards, in which their discards are then dealt.
    """
    tables, deck = np.arange(len(held)), np.pad(stock, ((0, 0), (0, 2 * len(Deck()))))
    top, shuffles = np.zeros((2, len(held)), int)
    end = np.full(len(held), stock.shape[1])
    discards = np.zeros((len(held), deck.shape[1]), bool)  # [table, card]
    discards[tables[:, None, None], held] = folded[..., None]
    for seat in range(held.shape[1]):
        old = held[:, seat].copy()
        for place in range(held.shape[2]):
            taking = np.flatnonzero(thrown[:, seat, place])
            if len(empty := taking[top[taking] == end[taking]]):
                shuffles[empty] += 1
                order = reshuffled(empty, shuffles[empty])
                first = np.argsort(~discards[empty[:, None], order], axis=1, kind="stable")
                deck[empty, : order.shape[1]] = np.take_along_axis(order, first, axis=1)
                top[empty], end[empty], discards[empty] = 0, discards[empty].sum(axis=1), False
            held[taking, seat, place] = deck[taking, top[taking]]
            top[taking] += 1
        discards[tables[:, None], old] |= thrown[:, seat]
    return np.take_along_axis(deck, top[:, None] + np.arange(stock.shape[1]), axis=1)
