"""The card of a game of rounds, fitted to the decisions of whole games of good play."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.cards import RANK_WORDS
from games.errors import InputError
from games.rounds import RoundsRules
from games.rounds.words import hand_names, round_name
from games.table import OUT, View
from solver.charts.cards.card import MAX_LINES, Card, Start
from solver.charts.cards.fitting import best_thresholds
from solver.charts.cards.ladders import Ladder
from solver.charts.words import money, ordinal
from solver.families import solve
from solver.results.chart import Cell, Record
from solver.results.solution import margin_of_mean
from solver.rounds import Policy, Turns, play_games, survey, turn_of
from solver.rounds.compiling import Array
from solver.rounds.dealing import MAX_DEALS
from solver.rounds.playing import RoundsPlaybook
from solver.rounds.self_play import turns_at

GAMES, SEED = 20_000, 1  # to fit the card to, and in each batch that measures it
MOST_GAMES = 10 * GAMES  # to measure it on, if its cost is still unclear
LEAST_TURNS = 50  # behind a cell; one with fewer copies the nearest that has them
RACES = {"nobody": "nobody needs", "a rival": "a rival needs", "you": "you need"}  # one more leg
OTHERS_IN = ("one in", "two or more in")


class Entry(NamedTuple):
    """A cell of the card."""

    pot: int
    state: int  # of the race; or with two pots, whether the other is taken
    row: int
    round: int


class RoundsCard(Card):
    """It takes no account of the cards that others have shown, nor of the pot's size.

    Its `cost` is for a whole game, as a share of the first pot.
    """

    rules: RoundsRules
    row_heading, column_heading = "Spot", "Round"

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
            self.row_heading = "Round"
            self.column_heading = "Who needs one more leg" if rules.legs else ""

        turns = list(survey(solution, GAMES))
        shape = rules.pots, self.states, self.rows, len(rules.schedule)
        self.thresholds = np.full(shape, np.iinfo(np.int32).max)
        self.tallies: dict[Entry, Floats] = {}
        for pot in range(rules.pots):
            self._fit(pot, turns, alone=True)
        for pot in [1, 0, 1] * (rules.pots > 1):  # each way in turn, given the other
            self._fit(pot, turns, alone=False)
        self.losses = self._play_against(RoundsPlaybook(solution).strategy.chances)
        self.cost = max(float(self.losses.mean()), 0) / self.pot

    def actions(self, turns: Turns) -> Ints:
        """[turn]: what the card does."""
        return np.asarray(np.select(self._good_for(turns), range(1, self.rules.pots + 1), OUT))

    def policy(self, tables: Array) -> Floats:
        """[table, action]: the same, for the batches that matches are played in."""
        unknown = np.empty(0)
        actions = self.actions(turns_at(self.rules, tables, unknown, unknown))
        return np.asarray(np.eye(self.rules.pots + 1)[actions])

    def chances(self, view: View) -> Floats:
        (action,) = self.actions(turn_of(self.rules, view))
        return np.asarray(np.equal(view.legal, action), float)

    def starts(self) -> list[Start]:
        return [Start(None, self.pot, self.cost, self.pot)]

    def cells(self) -> list[Cell]:
        entries = [Entry(*entry) for entry in np.ndindex(self.thresholds.shape)]
        rows = {entry[:3] for entry in entries if self.tallies[entry].any()}
        return [self._cell(entry) for entry in entries if entry[:3] in rows]

    def notes(self, cards: Sequence[Card]) -> list[str]:
        key = "Go in with the hand shown or any better one"
        if self.rules.pots > 1:
            key = "Declare with the hand shown or better, and high if both will do"
        if self.rules.declare == "in-turn":
            key += f"; only those who went {'in' if self.rules.pots == 1 else 'that way'} count"
        return [f"{key}. Cards that you have seen can change it: ask 'guts advise'."]

    def cost_note(self, cards: Sequence[Card]) -> str:
        card = max((c for c in cards if isinstance(c, RoundsCard)), key=lambda c: c.losses.mean())
        return (
            f"{self.against} about {money(card.cost * card.pot)} a game, give or take "
            f"{money(margin_of_mean(card.losses))}, from a first pot of {money(card.pot)}."
        )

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

    def _fit(self, pot: int, batches: Sequence[Turns], alone: bool) -> None:
        """Choose one pot's thresholds: `alone`, or given those of the other."""
        for round_ in range(len(self.rules.schedule)):
            ladder = self._ladder(pot, round_)
            tally = np.zeros((self.states, self.rows, len(ladder.names), 3))
            for turns in batches:
                if turns.round == round_:
                    places = (*self._entries(turns, pot), turns.hands[:, pot])
                    np.add.at(tally, places, self._figures(turns, pot, alone))
            for state, row in np.ndindex(tally.shape[:2]):
                entry = Entry(pot, state, row, round_)
                self.tallies[entry] = tally[state, row]
                nearest = (tally[state, row], tally[:, row].sum(axis=0), tally.sum(axis=(0, 1)))
                enough = (t for t in nearest if t[:, 0].sum() >= LEAST_TURNS)
                totals = next(enough, nearest[-1]).T
                (least,) = best_thresholds([ladder], totals)
                self.thresholds[entry] = least * totals[0, :least].any()  # "any", if none is weaker

    def _figures(self, turns: Turns, pot: int, alone: bool) -> Floats:
        """[turn, 3]: 1 where the choice is open, the chance of declaring, and its gain."""
        values = np.nan_to_num(turns.values) / self.pot
        good, counted = self._good_for(turns), turns.pots[:, pot] > 0
        if alone:
            others = np.where(np.isnan(turns.values), -np.inf, values)
            instead = np.delete(others, pot + 1, axis=1).max(axis=1)
        elif pot:  # a hand that is good enough both ways goes high
            instead, counted = values[:, OUT], counted & ~good[0]
        else:
            instead = np.where(good[1], values[:, 2], values[:, OUT])
        figures = [np.ones(len(values)), turns.chances[:, pot + 1], values[:, pot + 1] - instead]
        return np.asarray((counted * figures).T)

    def _play_against(self, good: Policy) -> Floats:
        """[game]: the dollars that the card loses beside good play, on the same cards and dice.

        Hidden cards make the strategy's own values too rough to reckon this from.
        """
        losses = np.empty(0)
        for first in range(0, MOST_GAMES, GAMES):
            losses = np.append(losses, self._losses(good, range(first, first + GAMES)))
            if margin_of_mean(losses) <= max(losses.mean() / 4, self.pot / 100):
                break
        return losses

    def _losses(self, good: Policy, games: range) -> Floats:
        rules, losses = self.rules, []
        for player in range(rules.seats):
            terms = SEED, games[player :: rules.seats], self.pot, MAX_DEALS
            policies = [good] * rules.seats
            by_good = play_games(rules, policies, *terms)[0][:, player]
            policies[player] = self.policy
            losses.append(by_good - play_games(rules, policies, *terms)[0][:, player])
        return np.concatenate(losses)

    def _ladder(self, pot: int, round_: int) -> Ladder:
        names = [_short(name) for name in hand_names(self.rules.schedule[round_].ways[pot])]
        return Ladder(names, np.arange(len(names)))

    def _cell(self, entry: Entry) -> Cell:
        rules, ladder = self.rules, self._ladder(entry.pot, entry.round)
        held, went_in, _ = self.tallies[entry].T
        threshold = int(self.thresholds[entry])
        text = ladder.name(threshold)
        if not held.any():  # rare, or in a round that cannot have this state
            possible = any(self.tallies[entry._replace(row=r)].any() for r in range(self.rows))
            return Cell(*self._place(entry), text * possible)
        agreed = went_in[threshold:].sum() + (held - went_in)[:threshold].sum()
        record: Record = {
            "seats": rules.seats,
            "pot": self.pot,
            "round": entry.round + 1,
            "way": rules.schedule[entry.round].ways[entry.pot],
            "state": self._state_name(entry),
            "spot": self._row_name(entry.row),
            "threshold": text,
            "fit": float(agreed / held.sum()),
            "go_in": float(went_in.sum() / held.sum()),
            "turns": int(held.sum()),
            "chart_cost": self.cost,
        }
        return Cell(*self._place(entry), text, record)

    def _place(self, entry: Entry) -> tuple[str, str, str]:
        """The panel, the row and the column."""
        round_ = round_name(self.rules, entry.round)
        if self.rules.declare == "in-turn":
            return self._state_name(entry), self._row_name(entry.row), round_
        if self.rules.legs:
            return "", round_, [*RACES][entry.state]
        return self._state_name(entry), round_, "Hand"

    def _state_name(self, entry: Entry) -> str:
        if self.rules.pots == 1:
            return f"{[*RACES.values()][entry.state]} one more leg" if self.rules.legs else ""
        own, other = ("high", "low")[:: -1 if entry.pot else 1]
        return f"for {own}, with the {other} pot {'taken' if entry.state else 'open'}"

    def _row_name(self, row: int) -> str:
        if row >= len(self.openers):
            return OTHERS_IN[row - len(self.openers)]
        seats = self.openers[row]
        if seats == [self.rules.seats - 1]:
            return "dealer, none in"
        return "-".join(dict.fromkeys(map(ordinal, (seats[0], seats[-1])))) + ", none in"


def _short(name: str) -> str:
    """Brief enough for four rounds to a line: "tens up" for two pair, and "9-high flush"."""
    for rank, word in RANK_WORDS.items():
        name = name.replace(f"{word}-high ", f"{rank}-high ")
    return name.removeprefix("two pair, ")
