"""A player's habits from their sightings, by Bayes' rule over a grid of all habits.

A player goes in with a share of hands, whose log odds are

    level + adjusts * (good play's, less its usual) + slope * (doublings of the usual pot)

blurred by wavering, and then bluffs and slips. One more candidate is good play itself.
`docs/notebook.md` gives the method and how well it does.
"""

from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats
from solver.ranges import format_range
from solver.reading.baseline import Baseline, Situations, pot_is_free, share_at
from solver.reading.habits import LIKELY, Habits
from solver.reading.sightings import Clues, Sightings, clues_in


class Axis(NamedTuple):
    values: Floats
    prior: Floats


def _axis(weights: dict[float, float]) -> Axis:
    return Axis(np.array(list(weights)), np.array(list(weights.values())) / sum(weights.values()))


class Grid(NamedTuple):
    levels: Floats  # evenly spaced
    adjusts: Axis
    slopes: Axis
    wavers: Axis


FINE = Grid(
    np.linspace(-7, 7, 401),
    _axis({0: 6, 0.25: 2, 0.5: 2, 0.75: 2, 1: 4, 1.3: 1}),
    _axis({-0.6: 1, -0.4: 1, -0.25: 2, -0.12: 3, 0: 18, 0.12: 2, 0.25: 1, 0.4: 1}),
    _axis({0: 5, 0.15: 2, 0.35: 2, 0.8: 1}),
)
QUICK = Grid(np.linspace(-7, 7, 141), _axis({0: 1, 1: 1}), _axis({0: 1}), _axis({0: 1}))
BLUFFS = _axis({0.001: 30, 0.01: 16, 0.025: 16, 0.05: 14, 0.1: 10, 0.16: 5, 0.25: 2, 0.45: 1})
SLIPS = _axis({0: 1, 1: 1})  # as a multiple of the bluffs: some never fold a good hand
LEVEL_SPREADS = {0.5: 0.35, 1.4: 0.55, 4.0: 0.1}  # about good play's level, and the prior of each
GOOD_PLAY = 0.25  # the prior that a player simply plays well
FREE_POTS = (1.9, 0.1)  # taken and left, that every player starts with
BIG_HAND = 0.025  # a share of all hands so large that a read says how often it goes in


def fit_habits(
    sightings: Sightings, situations: Situations, baseline: Baseline, grid: Grid = FINE
) -> Habits:
    rules, usual = baseline.rules, baseline.usual_odds
    habit, good = _posterior(clues_in(sightings, situations, baseline), usual, grid)
    by_shift, by_noise = habit.sum(axis=(3, 4, 5)), habit.sum(axis=(0, 1, 2))
    # Good play is at the usual level, adjusts fully, and has no slope and no wavering.
    levels, errors = by_shift.sum(axis=(0, 1)), by_noise.sum(axis=0) + good
    levels[abs(grid.levels - usual).argmin()] += good.sum()
    quantiles = levels.cumsum().searchsorted([(1 - LIKELY) / 2, 0.5, (1 + LIKELY) / 2])
    tight, middle, loose = share_at(grid.levels[quantiles])
    free = sightings.went_in[situations.free[sightings.situation]]
    figures = {
        "adjusts": by_shift.sum(axis=(1, 2)) @ grid.adjusts.values + good.sum(),
        "doubled_pot": np.exp(by_shift.sum(axis=(0, 2)) @ grid.slopes.values),
        "wavers": np.exp(by_noise.sum(axis=(1, 2)) @ grid.wavers.values),
        "bluffs": errors.sum(axis=1) @ BLUFFS.values,
        "slips": BLUFFS.values @ errors @ SLIPS.values,
        "good_play": good.sum(),
    }
    if not rules.together and pot_is_free(rules, ["out"] * (rules.seats - 1)):
        figures["free_pots"] = (FREE_POTS[0] + free.sum()) / (sum(FREE_POTS) + len(free))
    return Habits(
        plays=_range_text(middle, baseline),
        likely=(baseline.threshold_name(loose), baseline.threshold_name(tight)),
        hands_seen=len(sightings.went_in),
        **{name: round(float(figure), 2) for name, figure in figures.items()},
    )


def _range_text(share: float, baseline: Baseline) -> str:
    dealt = baseline.hands
    go_in = baseline.ladder.taking(share, dealt.chances)
    go_in = np.where(dealt.chances > BIG_HAND, (4 * go_in).round() / 4, go_in.round())
    whole, part = np.flatnonzero(go_in == 1), np.flatnonzero(go_in % 1)
    if not baseline.one_way or len(whole) in (0, len(dealt)):
        return format_range(go_in, dealt)
    mixed = (f"{dealt.names[hand]}:{go_in[hand]:g}" for hand in part)
    return ", ".join([f"{dealt.names[whole[0]]} or better", *mixed])


def _posterior(clues: Clues, usual_odds: float, grid: Grid) -> tuple[Floats, Floats]:
    """The chances of [adjusts, slope, level, wavers, bluffs, slips], and of good play's errors."""
    errors = np.outer(BLUFFS.prior, SLIPS.prior)
    bells = sum(
        weight / spread * np.exp(-0.5 * ((grid.levels - usual_odds) / spread) ** 2)
        for spread, weight in LEVEL_SPREADS.items()
    )
    shifts = np.multiply.outer(
        np.outer(grid.adjusts.prior, grid.slopes.prior), bells / np.sum(bells)
    )
    habit = _log_likelihood(clues, grid) + np.log(np.multiply.outer(grid.wavers.prior, errors))
    habit += np.log((1 - GOOD_PLAY) * shifts)[..., None, None, None]
    good = np.tensordot(clues.times, _log_chances(clues.good_chance, clues.went_in), 1)
    good += np.log(GOOD_PLAY * errors)

    most = max(habit.max(), good.max())
    habit, good = np.exp(habit - most), np.exp(good - most)
    total = habit.sum() + good.sum()
    return habit / total, good / total


def _log_likelihood(clues: Clues, grid: Grid) -> Floats:
    """[adjusts, slope, level, wavers, bluffs, slips]: the log chance of all the clues.

    The first two habits only move the level, by whole steps. So each kind of clue is weighed once
    at every level, and then the clues are counted by how far they are moved.
    """
    seen = np.column_stack([clues.went_in, clues.top, clues.bottom])
    kinds, kind = np.unique(seen, axis=0, return_inverse=True)
    weights = _log_weights(kinds, grid)
    flat = weights.reshape(len(kinds), np.prod(weights.shape[1:])).astype(np.float32)
    total = np.zeros((len(grid.adjusts.values), len(grid.slopes.values), *weights.shape[1:]))
    step, levels = grid.levels[1] - grid.levels[0], np.arange(len(grid.levels))
    for adjusts, slope in np.ndindex(total.shape[:2]):
        shift = grid.adjusts.values[adjusts] * clues.looser
        shift += grid.slopes.values[slope] * clues.doublings
        moves, move = np.unique(np.round(shift / step).astype(int), return_inverse=True)
        counts = np.zeros((len(moves), len(kinds)), np.float32)
        np.add.at(counts, (move, kind.ravel()), clues.times)
        for steps, summed in zip(moves, counts @ flat, strict=True):
            by_level = summed.reshape(weights.shape[1:])
            total[adjusts, slope] += by_level.take(levels + steps, axis=0, mode="clip")
    return total


def _log_weights(kinds: Floats, grid: Grid) -> Floats:
    """[kind, level, wavers, bluffs, slips], for kinds of clue that are (went in, top, bottom)."""
    went_in, top, bottom = kinds.T[..., None]
    inside = ((share_at(grid.levels) - top) / (bottom - top)).clip(0, 1)  # [kind, level]
    blurred = [inside @ _blur(grid.levels, wide) if wide else inside for wide in grid.wavers.values]
    return _log_chances(np.stack(blurred, axis=-1), went_in[..., None] > 0)


def _blur(levels: Floats, spread: float) -> Floats:
    """[level played, level meant]."""
    bell = np.exp(-0.5 * ((levels[:, None] - levels) / spread) ** 2)
    return np.asarray(bell / bell.sum(axis=0))


def _log_chances(inside: Floats, went_in: Bools) -> Floats:
    """[..., bluffs, slips]: of what was done, with a hand that is this often inside the range."""
    bluffs = BLUFFS.values[:, None]
    slips = np.maximum(bluffs * SLIPS.values, BLUFFS.values[0])
    goes_in = bluffs + inside[..., None, None] * (1 - slips - bluffs)
    return np.asarray(np.log(np.where(went_in[..., None, None], goes_in, 1 - goes_in)))
