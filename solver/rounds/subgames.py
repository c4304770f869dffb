"""The round after a showdown at two seats, solved by CFR when it comes up.

Each player then knows the other's cards, bar the new ones, so the round is a game of its own.
What follows it is valued by the critic, or after the last round, by the outlook.
"""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.ranking import FULL_HAND
from games.rounds import RoundsRules
from solver.rounds.kernels import Array
from solver.rounds.lookups import compile_game
from solver.rounds.matrix_game import TREMBLE, equilibrium
from solver.rounds.tables import SUIT_COUNT, declare_all, draw_all, legal_actions, resume, take

NEGLIGIBLE = 10 * TREMBLE  # an action that is rarer than this is dropped

Critic = Callable[[Array], Floats]  # tables between rounds -> what seat 0 is worth


class Subgame(NamedTuple):
    """Draws that differ only in suits that can make no flush are of one class."""

    classes: Ints  # [first new card, last new card]
    figures: Floats  # [seat, action before it, class, chance or value, action]

    def at(self, rules: RoundsRules, tables: Array) -> Floats:
        """[table, chance or value, action], for tables at one turn of this subgame."""
        now, seat = tables["round"][0], tables["seat"][0]
        new = tables["cards"][:, seat, _new_places(rules, now)]
        before = tables["declared"][:, now, 0] if seat and not rules.together else 0
        return np.asarray(self.figures[seat, before, self.classes[new[:, 0], new[:, -1]]])


def in_subgame(rules: RoundsRules, tables: Array) -> Bools:
    """More new cards than these make too many hands, and leave a showdown less to say."""
    now, seat = int(tables["round"][0]), int(tables["seat"][0])
    most_cards = 2 if now + 1 == len(rules.rounds) else 1
    if rules.seats > 2 or not now or len(_new_places(rules, now)) > most_cards:
        return np.zeros(len(tables), bool)
    return np.asarray(tables["met"][:, seat, 1 - seat] == now)


def subgame_keys(tables: Array) -> Array:
    """[table]: the bytes of all that both players know, and that still matters."""
    shown = tables["holdings"][:, tables["round"][0] - 1, :2]
    facts = np.hstack([shown, tables["legs"][:, :2], tables["pots"].round(9).view(np.int64)])
    return facts.view(f"V{facts[0].nbytes}")[:, 0]


def solve_subgame(rules: RoundsRules, critic: Critic, table: Array) -> Subgame:
    """`table` is an array of one, at either turn of the round."""
    resume(table, table["round"][0], table["pots"], table["legs"])
    legal, pots = np.flatnonzero(legal_actions(rules, table)), table["pots"].sum()
    classes, examples, together = _draws(rules, table)
    won = _payoffs(rules, critic, table, examples, legal)  # [class, action, class, action]
    payoffs = won * together[:, None, :, None]
    # The dealer has an information set for each class and each action that it can tell apart.
    heard = np.ones((len(legal), 1)) if rules.together else np.eye(len(legal))
    payoffs = payoffs[:, :, None] * heard.astype("f4")[None, :, :, None, None]
    payoffs = payoffs.reshape(len(examples), len(legal), -1, len(legal))
    first, second = equilibrium(payoffs)

    first_values = np.tensordot(payoffs, second) / together.sum(axis=1)[:, None]
    reach = ((first @ heard).T @ together).reshape(-1, 1)
    second_values = pots - np.tensordot(first, payoffs) / reach
    figures = np.zeros((2, len(rules.actions), len(examples), 2, len(rules.actions)))
    figures[..., 1, :] = np.nan
    for seat, (mix, values) in enumerate([(first, first_values), (second, second_values)]):
        mix = mix.astype(float) * (mix > NEGLIGIBLE)
        both = np.stack([mix / mix.sum(axis=1, keepdims=True), values], axis=1)
        by_before = np.split(both, len(both) // len(examples))
        for before, by_class in zip(legal, by_before, strict=False):
            figures[seat, before][..., legal] = by_class
    return Subgame(classes, figures)


def _new_places(rules: RoundsRules, now: int) -> range:
    return range(rules.schedule[now - 1].cards, rules.schedule[now].cards)


def _draws(rules: RoundsRules, table: Array) -> tuple[Array, Ints, Array]:
    """The `classes`, an example of each, and the chance that two are dealt together."""
    now, deck = table["round"][0], rules.deck
    places = _new_places(rules, now)
    shown = table["cards"][0, :2, : places.start]
    ranks, suits = np.divmod(np.arange(len(deck)), deck.suits)
    wild = np.isin(np.array(deck.ranks)[ranks], [each.wild for each in rules.schedule[now:]])
    suited = ((suits[shown, None] == range(SUIT_COUNT)) | wild[shown, None]).sum(axis=1)
    flushes = (suited + rules.schedule[-1].cards - places.start >= FULL_HAND).any(axis=0)
    kinds = ranks * (SUIT_COUNT + 1) + (suits + 1) * flushes[suits]

    draws = np.array(list(combinations(np.setdiff1d(range(len(deck)), shown), len(places))))
    codes = np.sort(kinds[draws]) @ (kinds.max() + 1) ** np.arange(len(places))
    _, firsts, found, sizes = np.unique(codes, True, True, True)
    classes, holds = np.zeros((len(deck),) * 2, np.int16), np.zeros((len(sizes), len(deck)), "f4")
    classes[draws[:, 0], draws[:, -1]] = classes[draws[:, -1], draws[:, 0]] = found
    np.add.at(holds, (found[:, None], draws), 1)
    # All pairs of draws, less those that share a card. Sharing two was taken off twice.
    apart = np.outer(sizes, sizes) - holds @ holds.T + np.diag(sizes) * (len(places) - 1)
    return classes, draws[firsts], (apart / apart.sum()).astype("f4")


def _payoffs(
    rules: RoundsRules, critic: Critic, table: Array, examples: Ints, legal: Ints
) -> Array:
    """What seat 0 is worth, by its class and action and then the dealer's."""
    now, game, count = table["round"][0], compile_game(rules), len(examples)
    pairs = codes = np.arange(count**2)
    if now + 1 == len(rules.rounds):  # all that matters is who has the better hand each way
        levels = _dealt(rules, table, examples, examples)["levels"][:, now].astype(np.int32)
        signs = np.sign(levels[:, None, :, 0] - levels[None, :, :, 1]) + 1
        codes = (3 * signs[..., 0] + signs[..., 1]).ravel()
        pairs = np.zeros(9, int)
        pairs[codes] = np.arange(count**2)
    dealt = _dealt(rules, table, examples[pairs // count], examples[pairs % count])
    pair, *actions = np.indices((len(pairs), len(legal), len(legal))).reshape(3, -1)
    ends = take(dealt, pair)
    for action in actions:
        declare_all(game, ends, legal[action])
    worth = critic(ends).astype("f4").reshape(len(pairs), len(legal), len(legal))
    return worth[codes.reshape(count, count)].swapaxes(1, 2)


def _dealt(rules: RoundsRules, table: Array, *draws: Ints) -> Array:
    """A copy of the table for each row of the seats' `draws`."""
    tables = take(table, np.zeros(len(draws[0]), int))
    places = _new_places(rules, table["round"][0])
    for seat, cards in enumerate(draws):
        tables["cards"][:, seat, places] = cards
        draw_all(compile_game(rules), tables, seat, places.stop)
    return tables
