"""The card of a game of rounds, fitted to the decisions of whole games of good play."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.errors import InputError
from games.rounds import RoundsRules
from games.rounds.words import hand_names, round_name
from games.table import OUT, View
from solver.chart import Cell, Record
from solver.charts.cards.card import MAX_LINES, Card, Start, cost_text
from solver.charts.cards.fitting import best_thresholds
from solver.charts.cards.ladders import Ladder
from solver.charts.words import ordinal
from solver.methods import solve
from solver.rounds import Turns, survey, turn_of
from solver.rounds.compiling import Array
from solver.rounds.self_play import turns_at

GAMES = 20_000
LEAST_TURNS = 50  # behind a cell; one with fewer copies the nearest that has them
RACES = ("nobody needs one more leg", "a rival needs one more leg", "you need one more leg")
OTHERS_IN = ("one in", "two or more in")


class Entry(NamedTuple):
    """A cell of the card."""

    pot: int
    state: int  # of the race; or with two pots, whether the other is taken
    row: int
    round: int


class RoundsCard(Card):
    """It takes no account of the cards that others have shown, nor of the pot's size."""

    rules: RoundsRules
    row_heading, column_heading = "You are", "Round"

    def __init__(self, rules: RoundsRules, pots: Sequence[float] = ()) -> None:
        if len(pots) > 1:
            raise InputError(f"the card of {rules.name} is for a whole game: give one first pot")
        solution = solve(rules, *pots)
        self.rules, self.pot, self.accuracy = rules, solution.pot, solution.accuracy
        self.title = "Weakest hand that " + ("goes in" if rules.pots == 1 else "declares")
        self.states = 2 if rules.pots > 1 else len(RACES) if rules.legs else 1
        self.openers = self._opening_seats()
        self.rows = len(self.openers) + len(OTHERS_IN) * (rules.declare == "in-turn")
        if rules.declare == "together":
            self.row_heading = "Legs"

        turns = [batch for batch in survey(solution, GAMES) if len(batch.pots)]
        shape = rules.pots, self.states, self.rows, len(rules.schedule)
        self.thresholds = np.full(shape, np.iinfo(np.int32).max)
        self.tallies: dict[Entry, Floats] = {}
        # High is fitted last, since a hand that is good enough both ways goes high.
        for pot in [*range(rules.pots), *reversed(range(rules.pots))][rules.pots == 1 :]:
            self._fit(pot, turns)
        self.costs = self._costs(turns)
        self.cost = float(self.costs.max())

    def actions(self, turns: Turns) -> Ints:
        """[turn]: what the card does."""
        return np.asarray(np.select(self._good_for(turns), range(1, self.rules.pots + 1), OUT))

    def policy(self, tables: Array) -> Floats:
        """[table, action]: the same, for the batches that matches are played in."""
        unknown = np.empty(0)
        actions = self.actions(turns_at(self.rules, tables, unknown, unknown))
        return np.eye(self.rules.pots + 1)[actions]

    def chances(self, view: View) -> Floats:
        (action,) = self.actions(turn_of(self.rules, view))
        return np.equal(view.legal, action).astype(float)

    def starts(self) -> list[Start]:
        costs = enumerate(self.costs.tolist())
        return [Start(seat, self.pot, cost, self.pot) for seat, cost in costs]

    def cells(self) -> list[Cell]:
        entries = [Entry(*entry) for entry in np.ndindex(self.thresholds.shape)]
        return [self._cell(entry) for entry in entries if self._comes_up(entry)]

    def notes(self, cards: Sequence[Card]) -> list[str]:
        key = "Go in with the hand shown or any better one"
        if self.rules.pots > 1:
            key = "Declare with the hand shown or better, and high if both will do"
        if self.rules.declare == "in-turn":
            key += f"; only those who went {'in' if self.rules.pots == 1 else 'that way'} count"
        return [f"{key}. Cards that you have seen can change it: ask 'guts advise'."]

    def cost_note(self, cards: Sequence[Card]) -> str:
        cost = cost_text(cards).removeprefix("up to ")
        return f"{self.against} an estimated {cost} of the pot a deal."

    def _opening_seats(self) -> list[list[int]]:
        """The seats that share each row for nobody in. The dealer has one to itself."""
        seats = np.arange(self.rules.seats)
        if self.rules.declare == "together":
            return [seats.tolist()]
        room = MAX_LINES // (self.states * self.rules.pots) - 3 - len(OTHERS_IN)
        early = np.array_split(seats[:-1], min(room, len(seats)) - 1)
        return [run.tolist() for run in (*early, seats[-1:])]

    def _entries(self, turns: Turns, pot: int) -> tuple[Ints, Ints]:
        """[turn]: the state and the row to look at, for one pot."""
        others_in = np.minimum((turns.before == pot + 1).sum(axis=1), len(OTHERS_IN))
        opener = next(row for row, seats in enumerate(self.openers) if turns.seat in seats)
        rows = np.where(others_in, len(self.openers) - 1 + others_in, opener)
        if not self.rules.legs:
            return (turns.pots == 0).sum(axis=1), rows
        near = turns.legs == self.rules.legs_to_win - 1
        return np.where(near[:, turns.seat], 2, near.any(axis=1)), rows

    def _good_for(self, turns: Turns) -> list[Bools]:
        """By pot, [turn]: whether it is open, and the hand reaches its threshold."""
        return [
            (turns.pots[:, pot] > 0)
            & (turns.hands[:, pot] >= self.thresholds[pot, *self._entries(turns, pot), turns.round])
            for pot in range(self.rules.pots)
        ]

    def _fit(self, pot: int, batches: Sequence[Turns]) -> None:
        """Choose one pot's thresholds, given those of the other."""
        for round_ in range(len(self.rules.schedule)):
            ladder = self._ladder(pot, round_)
            tally = np.zeros((self.states, self.rows, len(ladder.names), 3))
            for turns in batches:
                if turns.round == round_:
                    places = (*self._entries(turns, pot), turns.hands[:, pot])
                    np.add.at(tally, places, self._figures(turns, pot))
            for state, row in np.ndindex(tally.shape[:2]):
                entry = Entry(pot, state, row, round_)
                self.tallies[entry] = tally[state, row]
                nearest = (tally[state, row], tally[:, row].sum(axis=0), tally.sum(axis=(0, 1)))
                enough = (t for t in nearest if t[:, 0].sum() >= LEAST_TURNS)
                (self.thresholds[entry],) = best_thresholds([ladder], *next(enough, nearest[-1]).T)

    def _figures(self, turns: Turns, pot: int) -> Floats:
        """[turn, 3]: 1 where the choice is open, the chance of declaring, and its gain."""
        values = np.nan_to_num(turns.values) / turns.pots.sum(axis=1, keepdims=True)
        good, counted = self._good_for(turns), turns.pots[:, pot] > 0
        instead = values[:, OUT]
        if pot:
            counted &= ~good[0]
        elif self.rules.pots > 1:
            instead = np.where(good[1], values[:, 2], instead)
        figures = [np.ones(len(values)), turns.chances[:, pot + 1], values[:, pot + 1] - instead]
        return np.asarray((counted * figures).T)

    def _costs(self, batches: Sequence[Turns]) -> Floats:
        """[seat]: what the card gives up in a deal, as a share of the pot."""
        lost, deals = np.zeros((2, self.rules.seats))
        for turns in batches:
            values = np.nan_to_num(turns.values) / turns.pots.sum(axis=1, keepdims=True)
            by_card = values[np.arange(len(values)), self.actions(turns)]
            lost[turns.seat] += (turns.chances * values).sum() - by_card.sum()
            deals[turns.seat] += len(values) * (turns.round == 0)
        return np.asarray(np.maximum(lost, 0) / deals)

    def _ladder(self, pot: int, round_: int) -> Ladder:
        names = [_short(name) for name in hand_names(self.rules.schedule[round_].ways[pot])]
        return Ladder(names, np.arange(len(names)))

    def _comes_up(self, entry: Entry) -> bool:
        return bool(self.tallies[entry][:, 0].any())

    def _cell(self, entry: Entry) -> Cell:
        rules, ladder = self.rules, self._ladder(entry.pot, entry.round)
        held, went_in, _ = self.tallies[entry].T
        threshold = int(self.thresholds[entry])
        seen = np.flatnonzero(held)
        text = "any" if threshold <= seen[0] else ladder.name(threshold)
        agreed = went_in[threshold:].sum() + (held - went_in)[:threshold].sum()
        state, row = self._state_name(entry), self._row_name(entry.row)
        record: Record = {
            "seats": rules.seats,
            "pot": self.pot,
            "round": entry.round + 1,
            "way": rules.schedule[entry.round].ways[entry.pot],
            "state": state,
            "you_are": row,
            "threshold": text,
            "fit": float(agreed / held.sum()),
            "go_in": float(went_in.sum() / held.sum()),
            "turns": int(held.sum()),
            "chart_cost": self.cost,
        }
        column = round_name(rules, entry.round)
        if rules.declare == "together":
            return Cell("", state or "any", column, text, record)
        return Cell(state, row, column, text, record)

    def _state_name(self, entry: Entry) -> str:
        if self.rules.pots == 1:
            return RACES[entry.state] if self.rules.legs else ""
        own, other = ("high", "low")[:: -1 if entry.pot else 1]
        return f"for {own}, with the {other} pot {'taken' if entry.state else 'open'}"

    def _row_name(self, row: int) -> str:
        if row >= len(self.openers):
            return f"after {OTHERS_IN[row - len(self.openers)].removesuffix(' in')}"
        seats = self.openers[row]
        if seats == [self.rules.seats - 1]:
            return "dealer, none in"
        return "-".join(dict.fromkeys(map(ordinal, (seats[0], seats[-1])))) + ", none in"


def _short(name: str) -> str:
    """As players say it: "tens up" is two pair."""
    return re.sub(r"^two pair, ", "", name)
