"""Play for the whole game, and its values: a table is solved for each stage at each of a few pots.

A stage is the scores that are played alike. Legs pay nothing by themselves, so where scores
are many, a stage says only who can end the game with this hand. Values always go by the full score.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from solver.high_low.counting import LEAVES_AT_ONCE, Play, Trainer, count, edges, given_spot
from solver.high_low.future import Future, all_scores
from solver.high_low.scope import pots_play_alike
from solver.high_low.survey import Survey, survey
from solver.progress import track

POTS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 16)  # in first pots
FEW_SCORES = 27  # up to this many, each is a stage of its own
_STEPS = 12  # of CFR, between one valuing of the whole game and the next
_ORDERS = (0, 1)  # of card removal, in each of those


@dataclass(frozen=True, eq=False)
class Plan:
    tables: Ints  # [score, pot] -> a table of `play`
    play: Play
    future: Future  # of that play
    base: Survey  # of the best play for a single hand, which every table's is near

    def nearest_pot(self, pot: float) -> int:
        """The place in `future.pots` of the one that `pot` is played like."""
        return int(np.abs(np.log(self.future.pots / pot)).argmin())

    def stand_in(self, score: int) -> int:
        """The last of the scores that are played like this one."""
        return int(np.flatnonzero(self.tables[:, 0] == self.tables[score, 0])[-1])


@lru_cache(maxsize=8)
def make_plan(rules: DropRules, pots: tuple[float, ...] = POTS, few: int = FEW_SCORES) -> Plan:
    grid = np.array([1.0] if pots_play_alike(rules) else pots)
    stages = _stages(rules, few)
    tables = stages[:, None] * len(grid) + np.arange(len(grid))
    base = survey(rules, _play_one_hand(rules), seed=0)
    future = base.played_throughout(Future(rules, grid, np.zeros((*tables.shape, rules.seats))))

    size, every = max(LEAVES_AT_ONCE >> rules.seats, 1), np.unique(tables)
    batches = [(b, Trainer(rules, len(b))) for b in np.split(every, every[size::size])]
    for order in _ORDERS:
        later = _later(future, base, stages)
        plays, nows = [], []
        for batch, trainer in track(batches, "Solving every score"):
            plays.append(trainer.run(base.corrections(later[batch]), _STEPS))
            nows.append(edges(plays[-1], count(rules, plays[-1], order)))
        play = [np.concatenate(by_batch) for by_batch in zip(*plays, strict=True)]
        missed = edges(base.play, base.fine) - edges(base.play, count(rules, base.play, order))
        now = np.concatenate(nows) + missed
        future = future.solved(base.endings, base.odds(play)[tables], now[tables])
    return Plan(tables, play, future, base)


def _stages(rules: DropRules, few: int) -> Ints:
    """[score]: its stage."""
    scores = all_scores(rules)
    told_apart = scores if len(scores) <= few else scores == rules.legs - 1
    return np.unique(told_apart, axis=0, return_inverse=True)[1].ravel()


def _later(future: Future, base: Survey, stages: Ints) -> Floats:
    """[table, ending, seat]: the edges that follow each table's hand."""
    members = [np.flatnonzero(stages == stage) for stage in np.unique(stages)]
    return np.array([future.after(base.endings, each, p) for each in members for p in future.pots])


def _play_one_hand(rules: DropRules) -> Play:
    """The equilibrium of a game that shares its pot after one hand."""
    trainer = Trainer(rules)
    play = trainer.run([np.zeros(1)] * rules.seats, 2 * _STEPS)
    for order in (1, 2):
        removal = [
            given_spot(rules, rough, fine, order) - rough.values / rough.reach
            for rough, fine in zip(count(rules, play, 0), count(rules, play, order), strict=True)
        ]
        play = trainer.run(removal, 2 * _STEPS)
    return play
