"""Measure a solve of Napalm or Guts High/Low: scripts/check_rounds.py GAME SEATS

Prints its lower bound, and how it does against random play and the best thresholds found.
"""

import sys

import numpy as np

from games import load_rules
from games.arrays import Bools, Floats, Ints
from games.rounds import RoundsRules
from solver import solve
from solver.rounds.deals import GRADES, Array, pot_ways
from solver.rounds.play import Policy, first_deal
from solver.rounds.playing import strategy_of
from solver.rounds.sampling import Outlook, Sample, carry_on, play_out
from solver.rounds.scoring import Scoring, read_score
from solver.rounds.sight import MOST_COUNTED, Sight
from solver.rounds.strategy import Strategy

SEARCH_STEPS, SEARCH_TABLES = 30, 8000
SCORING_STEPS, SCORING_GAMES = 12, 2500
MEMORY = 0.9  # of the search's samples, from step to step


class ThresholdBot:
    """Has a threshold for each round, seat, pot, and number who have declared for each pot."""

    def __init__(self, rules: RoundsRules) -> None:
        self.rules = rules
        counts = (MOST_COUNTED + 2,) * rules.pots  # the last stands for a taken pot
        self.weakest = np.full((rules.pots, len(rules.rounds), rules.seats, *counts), GRADES // 2)
        self.gains = np.zeros((*self.weakest.shape, GRADES + 1))

    def act(self, sight: Sight, luck: Floats, hero: Bools) -> Array:
        """Declares for the pot whose threshold the hand clears by most."""
        margins = self._margins(sight)
        return np.where(margins.max(axis=0) >= 0, margins.argmax(axis=0) + 1, 0)

    def improve(self, samples: list[Sample]) -> None:
        """Move each threshold to where it gains most over what the bot would otherwise do."""
        self.gains *= MEMORY
        for sight, _, figures in samples:
            gains, margins = figures[1:] * sight.pots.sum(axis=0), self._margins(sight)
            for pot, way in enumerate(pot_ways(self.rules, sight.round)):
                other = np.delete(margins, pot, axis=0).max(axis=0, initial=-1)
                instead = np.delete(gains, pot, axis=0).sum(axis=0) * (other >= 0)
                # The highest threshold at which this hand would declare for the pot.
                highest = sight.grades[way] - np.maximum(other + pot, 0) * (other >= 0)
                gain = (gains[pot] - instead) * (highest >= 0) * (sight.pots[pot] > 0)
                places = np.broadcast_arrays(pot, *self._spot(sight), np.maximum(highest, 0))
                np.add.at(self.gains, places, gain)
        self.weakest = GRADES - self.gains[..., ::-1].cumsum(axis=-1).argmax(axis=-1)

    def _spot(self, sight: Sight) -> tuple[int | Ints, ...]:
        counts = (
            np.where(pot > 0, np.minimum((sight.before == action).sum(axis=0), MOST_COUNTED), -1)
            for action, pot in enumerate(sight.pots, start=1)
        )
        return sight.round, sight.seat, *counts

    def _margins(self, sight: Sight) -> Ints:
        weakest = np.array([each[self._spot(sight)] for each in self.weakest])
        grades = sight.grades[pot_ways(self.rules, sight.round)]
        return np.where(sight.pots > 0, grades - weakest, -1)


def at_random(sight: Sight, luck: Floats, hero: Bools) -> Array:
    legal = np.vstack([np.ones(len(luck)), sight.pots > 0]).cumsum(axis=0)
    return np.asarray((luck * legal[-1] >= legal).sum(axis=0))


def one_among(one: Policy, rest: Policy) -> Policy:
    return lambda sight, luck, hero: np.where(hero, one(sight, luck, hero), rest(sight, luck, hero))


def best_thresholds(strategy: Strategy) -> ThresholdBot:
    """Policy iteration, for one such bot at a table that plays `strategy`."""
    rules, rng = strategy.rules, np.random.default_rng(1)
    bot, outlook = ThresholdBot(rules), Outlook(rules)
    tables = fresh = first_deal(rules, rules.first_pot, (), np.arange(SEARCH_TABLES) % rules.seats)
    for _ in range(SEARCH_STEPS):
        deals, policy = strategy.shuffle(SEARCH_TABLES, rng), one_among(bot.act, strategy.act)
        playout = play_out(outlook, deals, tables, policy, lambda _, hero: np.flatnonzero(hero))
        outlook.watch(tables, playout.ends, np.ones(SEARCH_TABLES))
        bot.improve(playout.samples)
        tables = carry_on(playout.ends, fresh)
    return bot


def edge(strategy: Strategy, one: Policy, rest: Policy) -> str:
    """What one player wins a deal, over all seats, with its 95% interval."""
    scoring = Scoring(strategy, one_among(one, rest), strategy.rules.first_pot, (), SCORING_GAMES)
    for step in range(SCORING_STEPS):
        scoring.step(np.random.default_rng([2, step]))
    gain = read_score(scoring.result()).gain
    return f"{gain.value:+.1%} ± {gain.margin():.1%} of the pot"


def main(game: str, seats: str) -> None:
    solution = solve(load_rules(game, seats=seats))
    strategy = strategy_of(solution)
    thresholds = best_thresholds(strategy).act
    low, high = solution.accuracy.interval or (0, 0)
    print(f"lower bound: {solution.exploitability:.2%} ({low:.2%} to {high:.2%})")
    print(f"solved bot among random bots: {edge(strategy, strategy.act, at_random)}")
    print(f"solved bot among threshold bots: {edge(strategy, strategy.act, thresholds)}")
    print(f"threshold bot among solved bots: {edge(strategy, thresholds, strategy.act)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
