"""The card of a game of rounds, fitted to the decisions of whole games of good play."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Self

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.cards import RANK_WORDS
from games.errors import InputError
from games.rounds import RoundsRules
from games.rounds.knowledge import read_view
from games.rounds.words import hand_names
from games.table import OUT, View
from solver.charts.cards.card import Card
from solver.charts.cards.fitting import Case, Place, fit
from solver.charts.cards.rounds_layout import (
    LEAST_TURNS,
    Column,
    Row,
    card_facts,
    fill,
    place_of,
    row_key,
    rows_used,
)
from solver.charts.guide import better_from_worst, sample_turns
from solver.charts.words import money
from solver.families import solve
from solver.results.chart import Record
from solver.results.solution import margin_of_mean
from solver.results.threshold import SLIP, Ladder
from solver.rounds import Policy, play_games
from solver.rounds.kernels import Array
from solver.rounds.known_tables import table_of
from solver.rounds.solutions import Solved
from solver.rounds.tables import MAX_DEALS
from solver.rounds.turns import Turns, turns_at

GAMES, SEED = 10_000, 1  # in each batch that measures the card
MOST_GAMES = 20 * GAMES  # to measure it on, if its cost is still unclear
RARE = 0.003  # of a cell's turns


class RoundsCard(Card):
    """Its `cost` is for a whole game, as a share of the first pot."""

    rules: RoundsRules
    row_heading, column_heading = "Spot", "Round"
    charts_full_play = False

    def __init__(self, rules: RoundsRules, pots: Sequence[float], score: tuple[int, ...]) -> None:
        if len(pots) > 1:
            raise InputError(f"the card of {rules.name} is for a whole game: give one first pot")
        self.start = solution = solve(rules, *pots)
        self.rules, self.pot, self.accuracy = rules, solution.pot, solution.accuracy
        self.title = "Weakest hand that " + ("goes in" if rules.pots == 1 else "declares")
        solved = Solved.of(solution)
        sample = list(sample_turns(solved, self.pot, whole_games=True))
        self.rows = self._choose_rows(sample)  # by round and pot, as are the plays
        self.plays: dict[tuple[int, int], Floats] = {}  # [row, hand]
        used = [[self._rows_used(turns, pot) for turns in sample] for pot in range(rules.pots)]
        cases = {}
        # With two pots, each way is fitted alone, and then in turn given the other.
        for turn, pot in enumerate([0, 1, 1, 0, 1] if rules.pots > 1 else [0]):
            cases[pot] = list(self._cases(sample, used[pot], pot, alone=turn < rules.pots))
            self.cases = [case for each in cases.values() for case in each]
            self.fit = fit(lambda place: place, self.cases, slack=SLIP)
            for round_ in range(len(rules.rounds)):
                places = (place_of(rules, row, round_) for row in self.rows[round_, pot])
                self.plays[round_, pot] = np.array([*map(self.play, places)])
        self.losses = self._play_against(solved.strategy.blueprint.chances)
        self.costs = {None: max(float(self.losses.mean()), 0) / self.pot}

    @classmethod
    def usual_tables(cls, rules: RoundsRules) -> Mapping[str, Iterable[object]]:
        return {}

    def policy(self, tables: Array) -> Floats:
        """[table, action]: what the card does."""
        turns = turns_at(self.rules, tables)
        good = np.array([self._good_for(turns, pot) for pot in range(self.rules.pots)])
        actions = (1 + (good * (1 + self._first_choice(turns))).argmax(axis=0)) * good.any(axis=0)
        return np.asarray(np.eye(self.rules.pots + 1)[actions])

    def chances(self, view: View) -> Floats:
        table = table_of(self.rules, read_view(self.rules, view))
        return np.asarray(self.policy(table)[0, list(view.legal)])

    def notes(self, cards: Sequence[Self]) -> list[str]:
        rows = {row for card in cards for column in card.rows.values() for row in column}
        key = "Go in with the hand shown or any better one."
        if self.rules.pots > 1:
            key = (
                "Declare with the hand shown or better. If both ways will do, join one that "
                "someone has declared, or else go high. A dealer who can take either pot takes the "
                "one that the hand is worse for."
            )
        texts = (str(each) for card in cards for each in card.fit.thresholds.values())
        key += " 'Up to' is that hand or worse." * any(text.startswith("up to") for text in texts)
        return [f"{key} Use the last row that fits and is not blank. {row_key(rows)}"]

    def cost_note(self, cards: Sequence[Self], where: str = "") -> str:
        card = max(cards, key=lambda c: c.losses.mean())
        return (
            f"{self.against} about {money(card.cost * card.pot)} a game, give or take "
            f"{money(margin_of_mean(card.losses))}, from a first pot of {money(card.pot)}."
        )

    def _choose_rows(self, sample: Sequence[Turns]) -> dict[tuple[int, int], list[Row]]:
        columns = {}
        for round_, pot in np.ndindex(len(self.rules.rounds), self.rules.pots):
            some = [turns for turns in sample if turns.round == round_]
            gains = np.hstack([self._figures(turns, pot, alone=True)[:, 2] for turns in some])
            columns[round_, pot] = Column(self.rules, pot, some, gains)
        fill(list(columns.values()))
        return {at: column.rows for at, column in columns.items()}

    def _rows_used(self, turns: Turns, pot: int) -> Ints:
        return rows_used(self.rows[turns.round, pot], card_facts(self.rules, turns, pot))

    def _good_for(self, turns: Turns, pot: int) -> Bools:
        """[turn]: whether the pot is open, and the hand reaches its threshold."""
        plays = self.plays[turns.round, pot][self._rows_used(turns, pot), turns.hands[:, pot]]
        return np.asarray((turns.pots[:, pot] > 0) & (plays > 0))

    def _first_choice(self, turns: Turns) -> Bools:
        """[pot, turn]: which a hand plays for, if it is good enough for both."""
        high, low = ((turns.before == action).any(axis=1) for action in (1, 2))
        either = self._last_to_declare(turns) & ~high & ~low
        goes_low = np.where(either, turns.grades[:, -1] < turns.grades[:, 0], low & ~high)
        return np.array([~goes_low, goes_low][: self.rules.pots])

    def _last_to_declare(self, turns: Turns) -> bool:
        return turns.seat == self.rules.seats - 1 and not self.rules.together

    def _cases(
        self, sample: Sequence[Turns], used: Sequence[Ints], pot: int, alone: bool
    ) -> Iterator[Case]:
        """One pot's decisions: `alone`, or given the thresholds of the other."""
        for round_, terms in enumerate(self.rules.schedule):
            names = [_short(name) for name in hand_names(terms.ways[pot])]
            tally = np.zeros((len(self.rows[round_, pot]), len(names), 3))
            for turns, rows in zip(sample, used, strict=True):
                if turns.round == round_:
                    np.add.at(tally, (rows, turns.hands[:, pot]), self._figures(turns, pot, alone))
            for row, own in zip(self.rows[round_, pot], tally, strict=True):
                # A rare row goes by the whole round, save that any hand takes an unopposed win.
                usual = tally.sum(axis=0)[:, [0, 0, 0] if row.is_unopposed else [0, 1, 2]]
                totals = (own if own[:, 0].sum() >= LEAST_TURNS else usual).T
                place = place_of(self.rules, row, round_)
                record = partial(self._record, place, terms.ways[pot], own) if own.any() else None
                yield replace(_case(place, names, totals, row.is_unopposed), record=record)

    def _figures(self, turns: Turns, pot: int, alone: bool) -> Floats:
        """[turn, 3]: 1 where the choice is open, the chance of declaring, and its gain."""
        values, counted = np.nan_to_num(turns.values) / self.pot, turns.pots[:, pot] > 0
        instead = values[:, OUT]
        if self.rules.pots > 1:
            other, by_other = 1 - pot, values[:, 2 - pot]
            good = (turns.pots[:, other] > 0) & (by_other > instead)
            good = good if alone else self._good_for(turns, other)
            # A pot that is there for the taking is weighed only against staying out.
            good &= (turns.before == pot + 1).any(axis=1) | (not self._last_to_declare(turns))
            instead = np.where(good, by_other, instead)
            counted &= ~(good & self._first_choice(turns)[other]) | alone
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

    def _record(self, place: Place, way: str, tally: Floats) -> Record:
        held, went_in, _ = tally.T
        return {
            "seats": self.rules.seats,
            "pot": self.pot,
            "round": int(place.column.order[0]) + 1,
            "way": way,
            "state": place.panel.text,
            "spot": place.row.text,
            "threshold": str(self.fit.thresholds[place]),
            "fit": float(np.where(self.play(place), went_in, held - went_in).sum() / held.sum()),
            "go_in": float(went_in.sum() / held.sum()),
            "turns": int(held.sum()),
        }


CARD = RoundsCard


def _case(place: Place, names: Sequence[str], totals: Floats, unopposed: bool) -> Case:
    """`totals` are sums of `_figures`, by [figure, hand]."""
    held, ladder = totals[0] * _common(totals[0]), Ladder.ordered(names)
    go_in, gain = totals[1:] / totals[0].clip(SLIP)
    if unopposed:
        gain = gain * (held > 0)  # so that hands too rare to be seen take a free win too
        if better_from_worst(held * gain):
            ladder = Ladder.ordered([f"up to {name}" for name in names], -np.arange(len(names)))
    return Case(place, None, [ladder], held, go_in, gain)


def _common(held: Floats) -> Bools:
    """By hand: all but the rarest at either end, whose few turns would make an odd threshold."""
    rare = RARE * held.sum()
    return np.asarray((held.cumsum() >= rare) & (held[::-1].cumsum()[::-1] >= rare))


def _short(name: str) -> str:
    """Brief enough for four rounds to a line: "two tens", "tens up" and "9 flush"."""
    for rank, word in RANK_WORDS.items():
        name = name.replace(f"{word}-high ", f"{rank} ")
    return name.removeprefix("two pair, ").replace("pair of", "two")
