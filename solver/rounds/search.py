"""What each action is worth to the very hand, by playing it out on deals that fit what is known."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from games.arrays import Floats
from games.rounds.words import round_of
from solver.rounds.batches import play_out, winnings
from solver.rounds.dealing import declare_all, take
from solver.rounds.knowledge import Knowledge
from solver.rounds.lookups import compile_game
from solver.rounds.replay import replay
from solver.rounds.strategy import RoundsStrategy

ISLANDS = 8  # in a wave
ISLAND_SIZE = 256
THINNING = 4  # tables replayed for each one played out, so that rare hands are found
WAVES = 2  # at a time, side by side
USUAL_TURNS = 1_500_000  # no more waves are started once this many have been played
MOST_WAVES = 16
CLEAR = 4  # nor once the best action leads by this many margins


class Advice(NamedTuple):
    """Arrays are by action, with NaN for a taken pot. A margin is half of a 95% interval."""

    values: Floats  # dollars, from now to the end of the game
    margins: Floats
    lead_margin: float  # of what the best action gains over the next best
    chances: Floats  # how often the strategy takes each
    deals: int

    @property
    def best(self) -> int:
        return int(np.nanargmax(self.values))

    @property
    def lead(self) -> float:
        second, best = np.sort(self.values[~np.isnan(self.values)])[-2:]
        return float(best - second)


def search(strategy: RoundsStrategy, known: Knowledge, size: int = ISLAND_SIZE) -> Advice:
    """Everyone, the player included, follows the strategy afterwards. `size` is an island's."""
    compile_game(strategy.rules)
    waves: list[tuple[Floats, int]] = []
    with ThreadPoolExecutor(min(WAVES, os.cpu_count() or 1)) as pool:
        while True:
            numbers = range(len(waves), len(waves) + WAVES)
            waves += pool.map(lambda number: _wave(strategy, known, size, number), numbers)
            advice = _advice(np.vstack([islands for islands, _ in waves]), size)
            spent = sum(played for _, played in waves) >= USUAL_TURNS or len(waves) >= MOST_WAVES
            if spent or advice.lead > CLEAR * advice.lead_margin:
                return advice


def _wave(strategy: RoundsStrategy, known: Knowledge, size: int, number: int) -> tuple[Floats, int]:
    """[island, value or chance, action] -> mean, and the turns that were played for them."""
    rules = strategy.rules
    dealt = replay(strategy, known, ISLANDS, THINNING * size, np.random.default_rng(number))
    tables = take(dealt, np.arange(0, len(dealt), THINNING))
    legal = np.flatnonzero([1, *known.pots])
    # Every action meets the same cards and luck, so most of the noise cancels between them.
    copies = take(tables, np.tile(np.arange(len(tables)), len(legal)))
    declare_all(compile_game(rules), copies, legal.repeat(len(tables)))
    turns = play_out(rules, copies, strategy.chances)
    turns += len(dealt) * (round_of(rules, known.cards) * rules.seats + known.seat)
    figures = np.full((len(tables), 2, len(rules.actions)), np.nan)
    figures[:, 0, legal] = winnings(rules, copies)[:, known.seat].reshape(len(legal), -1).T
    figures[:, 1] = strategy.chances(tables)
    return figures.reshape(ISLANDS, size, 2, -1).mean(axis=1), turns


def _advice(islands: Floats, size: int) -> Advice:
    from scipy.special import stdtrit

    values, count = islands[:, 0], len(islands)
    scale = stdtrit(count - 1, 0.975) / np.sqrt(count)
    best, second = np.argsort(-values.mean(axis=0))[:2]
    lead_margin = scale * (values[:, best] - values[:, second]).std(ddof=1)
    margins, chances = scale * values.std(axis=0, ddof=1), islands[:, 1].mean(axis=0)
    return Advice(values.mean(axis=0), margins, float(lead_margin), chances, count * size)
