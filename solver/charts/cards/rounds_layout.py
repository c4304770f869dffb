"""The rows of a card of rounds. They are added one by one, each where it saves the most.

A player uses the last row that fits and is not blank, so a row is an exception to those above it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints, adding_up
from games.money import dollars
from games.rounds import RoundsRules
from games.rounds.words import round_name
from solver.charts.cards.fitting import MAX_LINES, Label, Place
from solver.charts.guide import AHEAD, BEHIND, facts, in_the_way, pot_edges
from solver.charts.layout import WIDTH
from solver.charts.words import ordinal
from solver.rounds.turns import Turns

FAR = 3  # legs that someone needs: this many stands for any more
MOST_CLAUSES = 3  # in a row
CELL_WIDTH, NARROWEST_ROW = 13, 18  # in letters
LEAST_TURNS = 50  # behind a cell
WORTH_A_ROW, WORTH_A_CELL = 2e-3, 3e-4  # of all that a card with only the needed rows would cost

# For the rows that have these words.
KEY = {
    " on": "'3rd on' is 3rd to declare, or later.",
    "gone": "A pot is 'gone' once it is taken or declared for.",
    "they need": (
        "'They need' is the fewest legs that anyone in or yet to speak lacks; with none, any rival."
    ),
    "beaten|ahead": "'Beaten' and 'ahead' go by what those in or yet to speak have shown you.",
    "you were": "'You were' is in the round before.",
}

Facts = Mapping[str, Ints]  # by name, and then by turn


class Clause(NamedTuple):
    """It holds where a fact is within these bounds."""

    words: str
    fact: str
    least: int
    most: int


class Row(NamedTuple):
    pot: int
    facing: bool  # whether anyone has declared for that pot
    order: tuple[int, ...]
    clauses: tuple[Clause, ...]

    @property
    def words(self) -> str:
        return ", ".join(clause.words for clause in self.clauses) or "any spot"

    @property
    def is_unopposed(self) -> bool:
        return not self.facing and self.words.startswith("dealer")

    def fits(self, known: Facts) -> Bools:
        holds: Bools = (known["same"] > 0) == self.facing
        for _, fact, least, most in self.clauses:
            holds &= (known[fact] >= least) & (known[fact] <= most)
        return holds


def card_facts(rules: RoundsRules, turns: Turns, pot: int) -> dict[str, Ints]:
    """What a row can go by."""
    known, rivals = facts(rules, turns, pot), in_the_way(turns, pot)
    rivals |= ~rivals.any(axis=1, keepdims=True) & (np.arange(rules.seats) != turns.seat)
    needs = np.minimum(rules.legs_to_win - turns.legs, FAR)
    return {name: known[name] for name in ("same", "seat", "shown", "pot")} | {
        "gone": np.maximum(known["other"] > 0, 2 * known["closed"]),  # the other pot
        "you need": needs[:, turns.seat],
        "they need": np.where(rivals, needs, FAR).min(axis=1),
        "was": turns.was + 1,
    }


def rows_used(rows: Sequence[Row], known: Facts) -> Ints:
    """[turn]: the place in `rows` of the last that fits."""
    return np.asarray(np.max([place * row.fits(known) for place, row in enumerate(rows)], axis=0))


def row_key(rows: Iterable[Row]) -> str:
    words = "; ".join(row.words for row in rows)
    return " ".join(sentence for used, sentence in KEY.items() if re.search(used, words))


def place_of(rules: RoundsRules, row: Row, round_: int) -> Place:
    way = rules.actions[1 + row.pot]
    who = f"someone {way}" if row.facing else f"nobody {way} yet"
    panel = f"for {way}, with {who}" if rules.pots > 1 else who
    return Place(
        Label((row.pot, row.facing), "" if rules.together and rules.pots == 1 else panel),
        Label(row.order, row.words),
        Label((round_,), _round_name(rules, round_)),
    )


class Column:
    """One pot in one round: the rows that are not blank there, and what others would save."""

    def __init__(
        self, rules: RoundsRules, pot: int, sample: Sequence[Turns], gains: Floats
    ) -> None:
        """`gains` are those of declaring, at each of the sample's turns."""
        each = [card_facts(rules, turns, pot) for turns in sample]
        known = {name: np.hstack([some[name] for some in each]) for name in each[0]}
        codes = np.ravel_multi_index(tuple(known.values()), [v.max() + 1 for v in known.values()])
        _, first, spot = np.unique(codes, return_index=True, return_inverse=True)
        hand = np.unique(np.hstack([t.hands[:, pot] for t in sample]), return_inverse=True)[1]
        gained = adding_up(spot, hand, gains, (len(first), hand.max() + 2)).toarray()
        self._known = {name: values[first] for name, values in known.items()}
        self.choices = _possible_rows(rules, pot)
        self._fits = np.array([row.fits(self._known) for row in self.choices])  # [row, spot]
        unopposed = np.array([row.is_unopposed for row in self.choices]) @ self._fits
        from_best, from_worst = gained[:, ::-1], gained * unopposed[:, None]
        # [spot, threshold either way]
        self._earns = np.hstack([from_best.cumsum(1), from_worst.cumsum(1)], dtype=np.float32)
        self._common = self._fits @ np.bincount(spot) >= LEAST_TURNS
        self.rows = [row for row in self.choices if _is_needed(row, sample[0].round)]
        self._weigh()
        self.cost = float(gains.clip(0).sum() - self._earned)

    def savings(self, least: float) -> Counter[Row]:
        worthy = np.flatnonzero(self._savings > least)
        return Counter({self.choices[choice]: self._savings[choice] for choice in worthy})

    def add(self, row: Row) -> None:
        self.rows = sorted([*self.rows, row])
        self._weigh()

    def _weigh(self) -> None:
        """A new row would take the spots that it fits from the rows above it."""
        used = np.array([*map(self.choices.index, self.rows)])[rows_used(self.rows, self._known)]
        takes = (self._fits & (np.arange(len(self.choices))[:, None] > used)).astype(np.float32)
        after, self._earned = (takes @ self._earns).max(axis=1), 0.0
        for spots in np.unique(used)[:, None] == used:
            earns = self._earns[spots]
            after += (earns.sum(axis=0) - takes[:, spots] @ earns).max(axis=1)
            self._earned += earns.sum(axis=0).max()
        self._savings = (after - self._earned) * self._common  # by choice


def fill(columns: Sequence[Column]) -> None:
    """Add the row that saves most, in each column where it helps, until none is worth its room."""
    cost = sum(column.cost for column in columns)
    while True:
        rows = {row for column in columns for row in column.rows}
        room = len(rows) + 3 * len({(row.pot, row.facing) for row in rows}) < MAX_LINES
        savings = [column.savings(WORTH_A_CELL * cost) for column in columns]
        totals = sum(savings, Counter[Row]())
        wanted = (r for r in totals if r in rows or (room and totals[r] > WORTH_A_ROW * cost))
        if not (best := max(wanted, key=totals.__getitem__, default=None)):
            return
        for column, own in zip(columns, savings, strict=True):
            if best in own:
                column.add(best)


def _is_needed(row: Row, round_: int) -> bool:
    """However little it saves, since a card without it would give plainly bad advice."""
    if row.words == "beaten":
        return round_ > 0 and row.facing
    return not row.clauses or (row.is_unopposed and row.words.endswith(("dealer", "gone")))


def _possible_rows(rules: RoundsRules, pot: int) -> list[Row]:
    """In the order that they take on a card."""
    names = (_round_name(rules, round_) for round_ in range(len(rules.rounds)))
    rows, longest = [], max(WIDTH - sum(2 + max(len(n), CELL_WIDTH) for n in names), NARROWEST_ROW)
    for facing in (False, True)[: 1 if rules.together else 2]:
        groups = [[None, *group] for group in _clauses(rules, pot, facing)]
        for order in np.ndindex(*map(len, groups)):
            first, *rest = (group[place] for group, place in zip(groups, order, strict=True))
            row = Row(pot, facing, order, tuple(filter(None, [*rest, first])))
            if len(row.clauses) <= MOST_CLAUSES and len(row.words) <= longest:
                rows.append(row)
    return rows


def _clauses(rules: RoundsRules, pot: int, facing: bool) -> list[list[Clause]]:
    """A row has at most one of each group. The earlier groups have the greater say in its order."""
    last, most = rules.seats - 1, min(rules.legs_to_win, FAR) * bool(rules.legs)
    first = 1 + facing  # of the seats that a row can tell from an earlier one
    seats = [Clause(f"{ordinal(s)} on", "seat", s, last) for s in range(first, last)]
    seats += [Clause("dealer", "seat", last, last)] * (first <= last)
    other, edges = rules.actions[-1 - pot], pot_edges(rules).tolist()
    needs = {n: f"{n}+" if n == FAR < rules.legs_to_win else n for n in range(most, 0, -1)}
    return [
        [Clause("beaten", "shown", BEHIND, BEHIND)],
        [Clause("2+ in", "same", 2, 2)] * facing,
        seats * (not rules.together),
        [Clause(f"{other} gone", "gone", 1, 2), Clause(f"{other} taken", "gone", 2, 2)]
        * (rules.pots > 1),
        [Clause(f"you need {words}", "you need", n, n) for n, words in needs.items()],
        [Clause(f"they need {words}", "they need", n, n) for n, words in needs.items()],
        [
            Clause(f"pot {dollars(e, short=True)}+", "pot", n, len(edges))
            for n, e in enumerate(edges, 1)
        ],
        [Clause("ahead", "shown", AHEAD, AHEAD)],
        [Clause(f"you were {word}", "was", n, n) for n, word in enumerate(rules.actions, 1)],
    ]


def _round_name(rules: RoundsRules, round_: int) -> str:
    """Brief enough for all the rounds to fit a line."""
    cards, ways, wild = rules.schedule[round_]
    same_way = len({each.ways for each in rules.schedule}) == 1 and "high" in ways
    return f"{cards} cards, {wild}s wild" if wild and same_way else round_name(rules, round_)
