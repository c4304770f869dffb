"""The card of a game of rounds, fitted to the decisions of whole games of good play."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.cards import RANK_WORDS
from games.errors import InputError
from games.rounds import RoundsRules
from games.rounds.words import hand_names, round_name
from games.table import OUT, View
from solver.charts.cards.card import Card, Start
from solver.charts.cards.fitting import MAX_LINES, Case, Label, Place, fit
from solver.charts.words import money, ordinal
from solver.families import solve
from solver.results.chart import Record
from solver.results.solution import margin_of_mean
from solver.results.threshold import SLIP, Ladder
from solver.rounds import Policy, Turns, play_games, survey, turn_of
from solver.rounds.kernels import Array
from solver.rounds.playbooks import RoundsPlaybook
from solver.rounds.tables import MAX_DEALS
from solver.rounds.turns import turns_at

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
    charts_full_play = False

    def __init__(self, rules: RoundsRules, pots: Sequence[float], score: tuple[int, ...]) -> None:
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
        cases = {}
        # With two pots, each way is fitted alone, and then in turn given the other.
        for turn, pot in enumerate([0, 1, 1, 0, 1] if rules.pots > 1 else [0]):
            cases[pot] = list(self._cases(pot, turns, alone=turn < rules.pots))
            self.cases = [case for each in cases.values() for case in each]
            self.fit = fit(self._place, self.cases)
            for case in cases[pot]:
                (self.thresholds[case.facts],) = self.fit.thresholds[self._place(case.facts)].rungs
        self.losses = self._play_against(RoundsPlaybook(solution).strategy.chances)
        self.costs = {None: max(float(self.losses.mean()), 0) / self.pot}

    @classmethod
    def usual_tables(cls, rules: RoundsRules) -> Mapping[str, Iterable[object]]:
        return {}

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

    def notes(self, cards: Sequence[Self]) -> list[str]:
        key = "Go in with the hand shown or any better one"
        if self.rules.pots > 1:
            key = "Declare with the hand shown or better, and high if both will do"
        if self.rules.declare == "in-turn":
            key += f"; only those who went {'in' if self.rules.pots == 1 else 'that way'} count"
        return [f"{key}. Cards that you have seen can change it: ask 'guts advise'."]

    def cost_note(self, cards: Sequence[Self], where: str = "") -> str:
        card = max(cards, key=lambda c: c.losses.mean())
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

    def _cases(self, pot: int, batches: Sequence[Turns], alone: bool) -> Iterator[Case]:
        """One pot's decisions: `alone`, or given the thresholds of the other."""
        for round_, terms in enumerate(self.rules.schedule):
            ladder = Ladder.ordered([_short(name) for name in hand_names(terms.ways[pot])])
            tally = np.zeros((self.states, self.rows, len(ladder.names), 3))
            for turns in batches:
                if turns.round == round_:
                    places = (*self._entries(turns, pot), turns.hands[:, pot])
                    np.add.at(tally, places, self._figures(turns, pot, alone))
            for state, row in np.ndindex(tally.shape[:2]):
                if not (tally[state].any() and tally[:, row].any()):  # it cannot happen here
                    continue
                entry, own = Entry(pot, state, row, round_), tally[state, row]
                nearest = (own, tally[:, row].sum(axis=0), tally.sum(axis=(0, 1)))
                enough = (t for t in nearest if t[:, 0].sum() >= LEAST_TURNS)
                held, *sums = next(enough, nearest[-1]).T
                record = partial(self._record, entry, own) if own.any() else None
                go_in, gain = sums / np.maximum(held, SLIP)
                yield Case(entry, None, [ladder], held, go_in, gain, record)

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

    def _record(self, entry: Entry, tally: Floats) -> Record:
        held, went_in, _ = tally.T
        return {
            "seats": self.rules.seats,
            "pot": self.pot,
            "round": entry.round + 1,
            "way": self.rules.schedule[entry.round].ways[entry.pot],
            "state": self._state_name(entry),
            "spot": self._row_name(entry.row),
            "threshold": str(self.fit.thresholds[self._place(entry)]),
            "fit": float(np.where(self.play(entry), went_in, held - went_in).sum() / held.sum()),
            "go_in": float(went_in.sum() / held.sum()),
            "turns": int(held.sum()),
        }

    def _place(self, entry: Entry) -> Place:
        state = Label(entry[:2], self._state_name(entry))
        round_ = Label((entry.round,), round_name(self.rules, entry.round))
        if self.rules.declare == "in-turn":
            return Place(state, Label((entry.row,), self._row_name(entry.row)), round_)
        if self.rules.legs:
            return Place(Label(), round_, Label(state.order, [*RACES][entry.state]))
        return Place(state, round_, Label((), "Hand"))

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


CARD = RoundsCard


def _short(name: str) -> str:
    """Brief enough for four rounds to a line: "tens up" for two pair, and "9-high flush"."""
    for rank, word in RANK_WORDS.items():
        name = name.replace(f"{word}-high ", f"{rank}-high ")
    return name.removeprefix("two pair, ")
