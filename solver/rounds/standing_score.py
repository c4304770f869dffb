"""Every round's spots for the legs as they stand, where a solution's go by those at the deal."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil

import numpy as np

from games.arrays import Ints
from solver.results.solution import Solution
from solver.rounds.solutions import Solved
from solver.rounds.spots import common_spots
from solver.rounds.tables import new_tables, seeds
from solver.rounds.turns import Turns, survey

RARER = 20  # spots this many times rarer than a solution's are listed: most deals lead elsewhere


def at_standing_score(solution: Solution, pot: float, score: tuple[int, ...]) -> Solution:
    """`pot` is the deal's first. It has no seat values, and its spots' reach is only relative."""
    solved = Solved.of(solution)
    rules = solved.rules
    deals = ceil(solved.surveyed_turns() / (rules.seats * len(rules.rounds)))
    tables = new_tables(rules, seeds(deals, 8), pot)
    if score:
        tables["legs"][:, : rules.seats] = _scores_at_the_deal(score, len(rules.rounds), deals)
    played = _at_score(survey(solved.strategy.blueprint, tables, deals=1), score)
    alike = rules.declare == "together" and len(set(score)) <= 1
    spots = common_spots(rules, played, ceil(deals / RARER), alike)
    return replace(solution, pot=pot, score=score, spots=spots, seat_values=())


def _scores_at_the_deal(score: tuple[int, ...], rounds: int, deals: int) -> Ints:
    """[deal, seat]: the score, less the legs that earlier rounds of the deal may have given."""
    rng = np.random.default_rng(0)
    legs, won_since = np.tile(score, (deals, 1)), rng.integers(rounds, size=deals)
    for leg in range(rounds - 1):
        winners = (rng.random(legs.shape) * (legs > 0)).argmax(axis=1)
        places = np.arange(deals), winners
        legs[places] -= (won_since > leg) & (legs[places] > 0)
    return legs


def _at_score(played: Iterator[Turns], score: tuple[int, ...]) -> Iterator[Turns]:
    """As on the card, only the turns of players who have seen no rival's cards count."""
    for turns in played:
        kept = (turns.legs == (score or 0)).all(axis=1) & ~turns.shown.any(axis=(1, 2))
        if kept.any():
            round_, seat, *by_table = turns
            yield Turns(round_, seat, *(np.asarray(figures)[kept] for figures in by_table))
