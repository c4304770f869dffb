"""The finish: from play that is nearly right to play that is right in every spot.

Mostly a few rounds of best replies settle it. Where they go round in a circle, someone has to
mix. The gains of the choices in doubt are then taken as linear in their frequencies, and that
small game is solved outright, again and again: Newton's method, free to change who mixes.
"""

from collections.abc import Callable, Iterator

import numpy as np

from games.arrays import Bools, Floats
from solver.algorithms.newton import NUDGE
from solver.trade.search import TIE, UNREACHED, Appraisal, KeepSearch, keeping

_FIRST_STEPS, _MORE_STEPS = 3, 8
_MOST_REPLIES, _NEWTON_STEPS, _MOST_IN_DOUBT = 6, 12, 80
_MOST_BRANCHES = 2000
_NEAR = 3e-3  # a choice stays in doubt while its actions are this close
_SETTLED = 1e-5  # once the spots that play reaches are this right, the others join in
_SUDDEN = 10.0  # a steeper slope is a belief that jumps as a slip becomes a real play


def settle(
    search: KeepSearch, start: Floats | None, fault: Callable[[Appraisal], float], passes: int
) -> Appraisal:
    """Play near `start` whose `fault` is at most 1, or the least found in about so many passes."""
    last = search.passes + passes
    attempts = _attempts(search, start, last)
    best = next(attempts)
    while fault(best) > 1 and search.passes < last:
        best = min(best, next(attempts), key=fault)
    return best


def _attempts(search: KeepSearch, start: Floats | None, last: int) -> Iterator[Appraisal]:
    """Without end: CFR goes on, and each stretch of it gives the finish a new start."""
    cfr = search.cfr(start=start)
    if start is None:
        cfr.run(search.evaluate, _FIRST_STEPS)
        start = keeping(cfr.current).round()
    yield _replied(search, start, np.zeros(search.shape, bool))
    while True:
        cfr.run(search.evaluate, _MORE_STEPS + cfr.steps)
        play = search.appraise(_without_traces(keeping(cfr.average), 1 / cfr.steps))
        yield play
        yield from _newton(search, play, last)


def _replied(search: KeepSearch, keep: Floats, pinned: Bools) -> Appraisal:
    """Play after rounds of best replies, at all but the `pinned` entries."""
    for _ in range(_MOST_REPLIES):
        keep, steady = search.replies(keep, pinned)
        if steady:
            return steady
    return search.appraise(keep)


def _newton(search: KeepSearch, play: Appraisal, last: int) -> Iterator[Appraisal]:
    """A slope takes a pass to measure, so each is kept for as long as steps go on helping."""
    columns: dict[int, Floats] = {}  # by entry: how every edge moves with its frequency
    doubt, worst = np.zeros(search.shape, bool), np.inf
    for _ in range(_NEWTON_STEPS):
        reached, mixed = play.held > UNREACHED, play.keep % 1 > 0
        wrong = play.mistakes > TIE
        if (play.mistakes * reached).max() > _SETTLED:  # replies will do for the rest, for now
            mixed, wrong = mixed & reached, wrong & reached
        doubt = mixed | wrong | doubt & (np.abs(play.edge) < _NEAR)
        entries = np.flatnonzero(doubt).tolist()
        stalled, worst = play.mistakes.max() > worst / 10, play.mistakes.max()
        wanted = [e for e in entries if e not in columns or (stalled and mixed.flat[e])]
        if not doubt.any() or len(wanted) > min(_MOST_IN_DOUBT, last - search.passes):
            return
        columns |= {entry: _slopes(search, play, entry) for entry in wanted}
        slope = np.transpose([columns[entry][doubt] for entry in entries])
        keep = play.keep.copy()
        keep[doubt] = _linear_equilibrium(keep[doubt], play.edge[doubt], slope)
        play = _replied(search, keep, doubt | reached)
        yield play


def _slopes(search: KeepSearch, play: Appraisal, entry: int) -> Floats:
    keep, nudge = play.keep.copy(), NUDGE if play.keep.flat[entry] < 0.5 else -NUDGE
    keep.flat[entry] += nudge
    slopes = (search.appraise(keep).edge - play.edge) / nudge
    return np.where(np.abs(slopes) > _SUDDEN, 0, slopes)


def _linear_equilibrium(often: Floats, edge: Floats, slope: Floats) -> Floats:
    """Frequencies near `often` that are all best replies, were `edge` linear in them.

    It is an integer program. For each entry there is its frequency, whether it always keeps, and
    whether it never does. Only then may its edge be above zero, or below.
    """
    from scipy.optimize import Bounds, LinearConstraint, milp

    scale = np.abs(edge) + np.abs(slope).sum(axis=1) + TIE  # the most that each edge can be
    slope, edge = slope / scale[:, None], edge / scale
    one, none, level = np.eye(len(often)), np.zeros_like(slope), slope @ often - edge
    constraints = [
        LinearConstraint(np.hstack([slope, -one, none]), ub=level),
        LinearConstraint(np.hstack([slope, none, one]), lb=level),
        LinearConstraint(np.hstack([one, -one, none]), lb=0),
        LinearConstraint(np.hstack([one, none, one]), ub=1),
    ]
    cost = np.concatenate([0 * often, 0.5 - often, often - 0.5])
    whole = np.repeat([0, 1, 1], len(often))
    limits = {"bounds": Bounds(0, 1), "options": {"node_limit": _MOST_BRANCHES}}
    found = milp(cost, constraints=constraints, integrality=whole, **limits).x
    if found is None:
        return often
    _, always, never = found.reshape(3, -1).round().astype(bool)
    mixed, new = ~(always | never), np.where(always, 1.0, np.where(never, 0.0, found[: len(often)]))
    # The program's own tolerance is too loose for the last steps.
    new[mixed] -= np.linalg.lstsq(slope[np.ix_(mixed, mixed)], (slope @ new - level)[mixed], 1e-6)[
        0
    ]
    return new.clip(0, 1)


def _without_traces(often: Floats, trace: float) -> Floats:
    """The first steps leave small frequencies in the average that are no part of the answer."""
    return np.where(np.abs(often - often.round()) < trace, often.round(), often)
