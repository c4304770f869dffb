"""The finish: from play that is nearly right to play that is right in every spot.

Mostly a few rounds of best replies settle it. Where they go round in a circle, someone has to
mix. The gains of the choices in doubt are then taken as linear in their frequencies, and that
small game is solved outright, again and again: Newton's method, free to change who mixes.
"""

from collections.abc import Callable, Iterator

import numpy as np

from games.arrays import Bools, Floats
from solver.algorithms import newton
from solver.trade.search import TIE, UNREACHED, Appraisal, KeepSearch, keeping

_FIRST_STEPS, _MORE_STEPS = 3, 8
_MOST_REPLIES, _NEWTON_STEPS, _MOST_IN_DOUBT = 6, 12, 80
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
        keep[doubt] = newton.step(keep[doubt], play.edge[doubt], slope)
        play = _replied(search, keep, doubt | reached)
        yield play


def _slopes(search: KeepSearch, play: Appraisal, entry: int) -> Floats:
    slopes = newton.slope(lambda keep: search.appraise(keep).edge, play.keep, play.edge, entry)
    return np.where(np.abs(slopes) > _SUDDEN, 0, slopes)


def _without_traces(often: Floats, trace: float) -> Floats:
    """The first steps leave small frequencies in the average that are no part of the answer."""
    return np.where(np.abs(often - often.round()) < trace, often.round(), often)
