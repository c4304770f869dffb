"""The chart: for each round and seat, the threshold that best fits the strategy's play."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.money import dollars
from games.rounds import RoundsRules
from games.rounds.words import hand_names, name_places
from solver.chart import Cell, Chart, Record
from solver.rounds.deals import WAYS, Deals, pot_ways
from solver.rounds.play import MAX_DEALS, NOBODY, first_deal, next_deal
from solver.rounds.playing import strategy_of
from solver.rounds.sampling import Turn, watch_round
from solver.rounds.sight import MOST_COUNTED, TELLS, Sight, rivals
from solver.rounds.solving import solve
from solver.rounds.spots import round_name
from solver.rounds.strategy import Strategy
from solver.solution import Solution, worst

GAMES = 100_000
LEAST_TURNS = 100  # behind a cell
GOOD_FIT = 0.85

_RACES = (
    "Nobody needs one more leg",
    "Only others need one more leg",
    "Only you need one more leg",
    "You and others need one more leg",
)
_DECLARERS = ("none in", "one in", "more in")
NOTES = (
    "Each entry is the threshold that best fits the solved play, for a player who has not seen "
    "the cards of those in its way. Blank spots seldom come up.",
    f"* The threshold fits under {GOOD_FIT:.0%} of the play: ask 'guts advise' about the hand.",
)


class Place(NamedTuple):
    """An entry of the chart."""

    pot: int
    state: int  # of the race, or else whether the other pot is taken
    seat: int
    declarers: int
    round: int


def chart(tables: Sequence[RoundsRules], pots: Sequence[float]) -> Chart:
    cells: list[Cell] = []
    accuracies = []
    for rules in tables:
        for pot in pots or [rules.first_pot]:
            solution = solve(rules, pot)
            said = [f"{rules.seats} seats"] * (len(tables) > 1)
            cells += _cells(solution, said + [f"From a {dollars(pot)} pot"] * bool(pots))
            accuracies.append(solution.accuracy)
    title = "Weakest hand that " + ("goes in" if tables[0].pots == 1 else "declares")
    varies = ("seats",) if len(tables) > 1 else ()
    return Chart(tables[0], title, "Seat", "Round", tuple(cells), worst(accuracies), varies, NOTES)


def _cells(solution: Solution, heading: list[str]) -> Iterator[Cell]:
    strategy = strategy_of(solution)
    rules = strategy.rules
    games = math.ceil(GAMES * min(solution.details["effort"], 1) ** 0.75)
    tallies = _survey(strategy, solution.pot, games)
    busy = {place for place, tally in tallies.items() if tally.sum() >= LEAST_TURNS}
    for row in sorted({place._replace(round=0) for place in busy}):
        state = _state_name(rules, row)
        panel, name = ". ".join(filter(None, [*heading, state])), _row_name(row)
        for round_, each in enumerate(rules.schedule):
            column, place = round_name(rules, round_), row._replace(round=round_)
            if place not in busy:
                yield Cell(panel, name, column, "")
                continue
            way, tally = each.ways[row.pot], tallies[place]
            weakest, fit = _threshold(tally, hand_names(way))
            record: Record = {
                "seats": rules.seats,
                "pot": solution.pot,
                "round": round_ + 1,
                "way": way,
                "state": state,
                "seat": row.seat,
                "declarers": row.declarers,
                "threshold": weakest,
                "fit": fit,
                "go_in": float(tally[1].sum() / tally.sum()),
            }
            yield Cell(panel, name, column, weakest + "*" * (fit < GOOD_FIT), record)


def _survey(strategy: Strategy, pot: float, games: int) -> dict[Place, Floats]:
    """[stayed away or declared, hand] -> turns, over whole games of self-play."""
    rules, rng = strategy.rules, np.random.default_rng(0)
    tallies: dict[Place, Floats] = {}
    tables = first_deal(rules, pot, (), np.full(games, NOBODY))
    for _ in range(MAX_DEALS):
        deals = strategy.shuffle(len(tables.number), rng)
        for round_ in range(len(rules.rounds)):
            tables, turns = watch_round(rules, deals, round_, tables, strategy.act)
            tables = tables.at(tables.live)
            for turn in turns:
                for place, tally in _tally(rules, deals, turn):
                    tallies[place] = tallies.get(place, 0) + tally
            if not len(tables.number):
                return tallies
        tables = next_deal(tables)
    return tallies


def _tally(rules: RoundsRules, deals: Deals, turn: Turn) -> Iterator[tuple[Place, Floats]]:
    sight, states = turn.sight, _states(rules, turn.sight)
    for pot, way in enumerate(pot_ways(rules, sight.round)):
        hands = name_places(deals.strengths[sight.round, way, sight.seat, turn.tables], WAYS[way])
        declarers = np.minimum((sight.before == pot + 1).sum(axis=0), MOST_COUNTED)
        seen = rivals(sight.before, pot + 1, rules.seats) & (sight.clues[way] >= TELLS)
        counted = (sight.pots[pot] > 0) & ~seen.any(axis=0)
        tally = np.zeros((len(_RACES), MOST_COUNTED + 1, 2, len(hand_names(WAYS[way]))))
        np.add.at(tally, (states, declarers, (turn.action == pot + 1).astype(int), hands), counted)
        for state, count in np.argwhere(tally.any(axis=(2, 3))).tolist():
            yield Place(pot, state, sight.seat, count, sight.round), tally[state, count]


def _states(rules: RoundsRules, sight: Sight) -> Ints:
    if not rules.legs:
        return np.asarray((sight.pots == 0).sum(axis=0))
    near = sight.legs == rules.legs_to_win - 1
    return np.asarray(2 * near[sight.seat] + np.delete(near, sight.seat, axis=0).any(axis=0))


def _threshold(tally: Floats, names: Sequence[str]) -> tuple[str, float]:
    """The weakest hand that declares, and the share of the turns that this gets right."""
    held = np.flatnonzero(tally.any(axis=0))
    stayed, declared = tally[:, held]
    right = declared.sum() + np.append(0, np.cumsum(stayed - declared))
    choices = ["any", *(names[hand] for hand in held[1:]), "never"]
    return choices[right.argmax()], float(right.max() / tally.sum())


def _state_name(rules: RoundsRules, place: Place) -> str:
    if rules.pots == 1:
        return _RACES[place.state] if rules.legs else ""
    own, other = WAYS[place.pot], WAYS[1 - place.pot]
    return f"For {own}, with the {other} pot {'taken' if place.state else 'open'}"


def _row_name(place: Place) -> str:
    return f"{place.seat}, {_DECLARERS[place.declarers]}" if place.seat else "0"
