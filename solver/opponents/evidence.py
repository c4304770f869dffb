"""What a notebook's rows tell about each player: one clue for each declaration."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.table import Table
from solver.opponents.notebook import Entry, Notebook, Row
from solver.opponents.yardstick import Ladder, Yardstick, free_pot
from solver.results.solution import Solution, Spot

MOST_BANDS = 200  # a game with more hands than this has neighbours taken together
HABIT_ROWS = 5  # rows that it takes to tell which hands the notebook's keeper writes down


class Clues(NamedTuple):
    """Arrays over one player's declarations. The hand lay between `top` and `bottom`."""

    went_in: Bools
    top: Floats  # on the ladder: 0 and 1 for a hand that was not seen
    bottom: Floats
    good_chance: Floats  # that good play goes in there with such a hand
    good_shift: Floats  # how much looser good play is there than usual, in log odds
    doublings: Floats  # of the usual pot
    free: Bools  # whether the pot was there for the taking

    def take(self, which: Bools | Ints) -> "Clues":
        return Clues(*(array[which] for array in self))  # type: ignore[arg-type]


def spots_of(row: Row, yardstick: Yardstick) -> Iterator[tuple[Entry, Solution, Spot]]:
    """Each declaration of a row, with the good play for it."""
    solution = yardstick.near(len(row.seats), row.pot)
    before: tuple[str, ...] = ()
    for seat, entry in enumerate(row.seats):
        yield entry, solution, solution.listed_spot(before, seat)
        if yardstick.rules.declare == "in-turn":
            before += (Table.ACTIONS[entry.went_in],)


def gather_clues(notebook: Notebook, yardstick: Yardstick) -> list[Clues]:
    """By player."""
    ladder, best_only = yardstick.ladder, _best_only(notebook, yardstick)
    numbers: dict[tuple[Spot, int], int] = {}
    facts: list[list[tuple[float, ...]]] = [[] for _ in notebook.names]
    for row in notebook.rows:
        unseen_from = _unseen_from(row, ladder, best_only)
        for entry, _, spot in spots_of(row, yardstick):
            band = unseen_from[entry.went_in], 1.0
            if entry.hand is not None:
                band = ladder.top[entry.hand], ladder.bottom[entry.hand]
            number = numbers.setdefault((spot, len(row.seats)), len(numbers))
            facts[entry.player].append((entry.went_in, *band, number, row.pot))
    return [_clues(np.reshape(each, (-1, 5)), list(numbers), yardstick) for each in facts]


def _clues(facts: Floats, spots: Sequence[tuple[Spot, int]], yardstick: Yardstick) -> Clues:
    went_in, top, bottom, number, pot = facts.T
    ladder, which = yardstick.ladder, number.astype(int)
    if len(ladder.chances) > MOST_BANDS:
        top = np.floor(top * MOST_BANDS).clip(0, MOST_BANDS - 1) / MOST_BANDS
        bottom = np.ceil(bottom * MOST_BANDS).clip(1, MOST_BANDS) / MOST_BANDS
    go_in = np.nan_to_num([spot.go_in for spot, _ in spots])
    edges, good_chance = np.r_[0, ladder.bottom[ladder.best_first]], np.zeros(len(facts))
    for place in np.unique(which):
        here = which == place
        played = np.r_[0, (go_in[place] * ladder.chances)[ladder.best_first].cumsum()]
        above, through = np.interp([top[here], bottom[here]], edges, played)
        good_chance[here] = (through - above) / (bottom - top)[here]
    free = np.array([free_pot(yardstick.rules, seats, spot.before) for spot, seats in spots])
    shift = yardstick.odds(go_in) - yardstick.usual_odds
    return Clues(
        went_in > 0,
        top,
        bottom,
        good_chance.clip(0, 1),
        shift[which],
        yardstick.doublings(pot),
        free[which],
    )


def _best_only(notebook: Notebook, yardstick: Yardstick) -> tuple[bool, bool]:
    """Whether just the best hand is written down: where all are out, and of those who are in.

    Then the others' hands were worse, and to take them for any hand would read them as too tight.
    """
    rules = notebook.rules
    seen: tuple[list[int], list[int]] = ([], [])  # how many hands of others each such row shows
    for row in notebook.rows:
        went_in = any(entry.went_in for entry in row.seats)
        others = [e for e in row.seats if e.went_in == went_in and e.player != notebook.me]
        if len(others) > 1:
            seen[went_in].append(sum(entry.hand is not None for entry in others))

    def just_one(counts: list[int]) -> bool:
        one, more = counts.count(1), sum(count > 1 for count in counts)
        return one >= HABIT_ROWS and one >= 10 * more and 2 * one >= len(counts)

    ranked = yardstick.one_way and not rules.draw
    return ranked and rules.weenie and just_one(seen[False]), ranked and just_one(seen[True])


def _unseen_from(row: Row, ladder: Ladder, best_only: tuple[bool, bool]) -> list[float]:
    """For those out and those in: the best that a hand which is not written down can have been."""
    went_in, tops = any(entry.went_in for entry in row.seats), [0.0, 0.0]
    shown = [e.hand for e in row.seats if e.went_in == went_in and e.hand is not None]
    if shown and best_only[went_in]:
        tops[went_in] = float(ladder.top[shown].min())
    return tops
