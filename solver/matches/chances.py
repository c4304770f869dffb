"""How one hand is likely to end for a player who goes in, found by dealing it out many times."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from games.drop.deal import deal_rows
from games.envs.tables import Tables, Terms
from games.envs.views import UNASKED
from games.money import dollars
from games.table import IN, View
from solver.bots.bot import BatchBot, batch_actions
from solver.results.solution import margin_of_mean
from solver.results.threshold import percent

DEALS, LEAST_BATCHES, MOST_BATCHES = 4000, 10, 50
MARGIN = 0.0075


class Chances(NamedTuple):
    win: float  # all or part of the pot, or a leg
    pay: float  # for losing
    payment: float  # in dollars, on average when there is one
    margin: float  # about half of the wider 95% interval of the two chances
    deals: int

    def sentence(self) -> str:
        ends = {0.0: "never", 1.0: "every time"}
        win, pay = (ends.get(each) or f"{percent(each)} of the time" for each in self[:2])
        said = f"If you go in, you win {win} and pay {pay}, over {self.deals:,} deals."
        return said + f" A payment averages {dollars(self.payment)}." * bool(self.pay)


def chances(rules: DropRules, view: View, bots: Sequence[BatchBot]) -> Chances:
    """`bots` go clockwise from the player, whose own makes any exchange."""
    rng, batches = np.random.default_rng(0), list[Floats]()
    while len(batches) < MOST_BATCHES:
        batches.append(_play_out(rules, view, bots, rng))
        margin = max(map(margin_of_mean, np.transpose(batches)[:2]))
        if len(batches) >= LEAST_BATCHES and margin <= MARGIN:
            break
    win, pay, paid = np.mean(batches, axis=0).tolist()
    return Chances(win, pay, paid / pay if pay else 0.0, margin, DEALS * len(batches))


def _play_out(
    rules: DropRules, view: View, bots: Sequence[BatchBot], rng: np.random.Generator
) -> Floats:
    """The shares of some deals that the player wins and pays in, and its mean payment."""
    tables = Tables.start(Terms(rules, 0, view.pot, 1), np.zeros(1, int)).take(np.zeros(DEALS, int))
    if view.score:
        tables.legs[:] = view.score

    def actions(turn: int) -> Ints:
        player = np.full(DEALS, (turn - view.seat) % rules.seats)
        return batch_actions(bots, player, tables.views(turn), rng)

    places = deal_rows(rules, np.arange(len(rules.deck)))[0][:, : len(view.known)]
    decks, unseen = _decks_holding(len(rules.deck), view.known, places[view.seat])
    # Each earlier seat is dealt to in turn, and the deals in which it declares so are multiplied.
    for turn, declared in enumerate(view.before):
        if (seat := turn % rules.seats) != view.seat:
            unseen = _shuffle_into(decks, unseen, places[seat], rng)
            tables.lay_out(decks)
            if len(fitting := np.flatnonzero(actions(turn) == declared)):  # else it tells nothing
                decks = decks[np.resize(fitting, DEALS)]
        tables.choices[:, turn] = declared
    _shuffle_into(decks, unseen, unseen if rules.exchange else np.arange(rules.cards_needed), rng)
    tables.lay_out(decks)

    own_turn = view.seat if rules.together else len(view.before)
    for turn in range(len(view.before), tables.turns):
        chosen = IN if turn == own_turn else actions(turn)
        tables.choices[:, turn] = np.where(tables.asked(turn), chosen, UNASKED)
    settled = tables.settlement()
    won, paid = settled.winners[..., view.seat].any(axis=0), settled.matched[:, view.seat]
    return np.array([won.mean(), (paid > 0).mean(), paid.mean()])


def _decks_holding(size: int, cards: Sequence[int], places: Ints) -> tuple[Ints, Ints]:
    """[deal, place], with these cards at these places; and the other places."""
    deck, others = np.empty(size, int), np.delete(np.arange(size), places)
    deck[places], deck[others] = cards, np.delete(np.arange(size), list(cards))
    return np.tile(deck, (DEALS, 1)), others


def _shuffle_into(decks: Ints, unseen: Ints, places: Ints, rng: np.random.Generator) -> Ints:
    """Give each of `places` that is unseen a random unseen card. The rest are returned."""
    deal = np.arange(len(decks))
    for place in np.intersect1d(places, unseen).tolist():
        other = rng.choice(unseen, len(decks))
        decks[deal, place], decks[deal, other] = decks[deal, other], decks[deal, place]
        unseen = unseen[unseen != place]
    return unseen
