"""What a player knows at its turn, and that knowledge as a table that a strategy can read."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from games.arrays import Ints
from games.cards import Cards
from games.rounds import RoundsRules
from games.rounds.table import seat_in, this_deal
from games.rounds.words import round_of
from games.table import Kind, View
from solver.rounds.compiling import Array
from solver.rounds.dealing import LOST, WAS_ALONE, WAS_PAID, draw_all, new_tables
from solver.rounds.lookups import compile_game


class History(NamedTuple):
    """The earlier rounds of the deal. Both arrays are [round, seat]."""

    tells: Ints
    legs: Ints  # before the round

    @property
    def declared(self) -> Ints:
        return (self.tells + 2) // 3


class Knowledge(NamedTuple):
    """Other players go by seat."""

    cards: Cards  # in the order dealt
    seat: int
    before: tuple[int, ...]
    pots: Sequence[float]
    legs: Sequence[int]  # empty in a game without them
    shown: Mapping[int, Sequence[Cards]]  # at each showdown with the player
    history: History | None = None  # None where it was not told


def read_view(rules: RoundsRules, view: View) -> Knowledge:
    declared, paid, scored = np.zeros((3, view.round + 1, rules.seats), int)
    shown: dict[int, list[Cards]] = {}
    acts = 0
    for event in this_deal(view.log):
        seat, settled = seat_in(view, event.player, rules.seats), acts // rules.seats - 1
        if event.kind == Kind.ACTS:
            declared[settled + 1, seat], acts = event.action, acts + 1
        elif event.kind == Kind.SHOWS and seat != view.seat:
            shown.setdefault(seat, []).append(event.cards)
        elif event.kind == Kind.PAID:
            paid[settled, seat] |= event.amount > 0
        elif event.kind == Kind.SCORES:
            scored[settled, seat] = 1
    alone = (declared[:, None] == declared[..., None]).sum(axis=1) == 1
    outcome = np.where(alone, WAS_ALONE, np.where(paid, WAS_PAID, LOST))
    tells = (3 * declared - 2 + outcome) * (declared > 0)
    legs = np.array(view.score or 0) - scored[::-1].cumsum(axis=0)[::-1]
    history = History(tells[:-1], legs[:-1])
    return Knowledge(view.cards, view.seat, view.before, view.details, view.score, shown, history)


def known_hands(known: Knowledge) -> dict[int, Cards]:
    """The cards seen of each seat, with those that were shown sooner first."""
    hands = {seat: tuple(dict.fromkeys(sum(each, ()))) for seat, each in known.shown.items()}
    return hands | {known.seat: known.cards}


def table_of(rules: RoundsRules, known: Knowledge) -> Array:
    """One table at the player's turn. It lacks the unseen cards, so it cannot be played on."""
    assert known.history is not None
    tables, now = new_tables(rules, np.zeros(1, np.uint64)), round_of(rules, known.cards)
    table = tables[0]
    for seat, cards in known_hands(known).items():
        table["cards"][seat, : len(cards)] = cards
        draw_all(compile_game(rules), tables, seat, len(cards))
    table["tells"][:now, : rules.seats] = known.history.tells
    table["declared"][now, : len(known.before)] = known.before
    for seat, hands in known.shown.items():
        table["met"][known.seat, seat] = round_of(rules, hands[-1]) + 1
    table["met"][known.seat, known.seat] = table["met"][known.seat].max()
    resume(tables, now, known.pots, known.legs)
    table["seat"] = known.seat
    return tables


def resume(tables: Array, round_: int, pots: Array, legs: Array) -> None:
    """Put the tables at the start of a round of their first deal, whatever led up to it."""
    tables["round"], tables["seat"], tables["dealt"], tables["over"] = round_, 0, True, False
    tables["deals"] = tables["first"] = tables["cash"] = tables["legs"] = 0
    tables["pots"][:, : np.shape(pots)[-1]], tables["legs"][:, : len(legs)] = pots, legs
