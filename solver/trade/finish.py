"""The finish: from play that is nearly right to play that is right in every spot.

Mostly a few rounds of best replies settle it. Where they go round in a circle, someone has to
mix: CFR finds who, and Newton's method how often.
"""

from collections.abc import Callable, Iterator

import numpy as np

from games.arrays import Bools, Floats
from solver.algorithms import newton
from solver.trade.search import TIE, UNREACHED, Appraisal, KeepSearch, keeping

_MORE_STEPS = 4
_FIRST_REPLIES, _MOST_REPLIES = 3, 6
_NEWTON_STEPS, _MOST_IN_DOUBT = 12, 80
_NEAR = 3e-3  # a choice stays in doubt while its actions are this close
_SETTLED = 1e-5  # once the spots that play reaches are this right, the others join in
_SUDDEN = 10.0  # a steeper slope is a belief that jumps as a slip becomes a real play


def right_everywhere(search: KeepSearch, start: Floats, tie: float, passes: int) -> Appraisal:
    """Play that never takes an action which is worse by more than `tie`, in any spot."""
    search.tie, last = tie, search.passes + passes
    play = _replied(search, start, _FIRST_REPLIES)
    if play.mistakes.max() > tie and search.passes < last:
        search.forget_slips()
        play = min(play, _replied(search, start, _MOST_REPLIES), key=lambda p: p.mistakes.max())
    return _mixed(search, start, play, lambda p: p.mistakes.max() / tie, last)


def good_enough(search: KeepSearch, start: Floats | None, gain: float, passes: int) -> Floats:
    """How often to keep, so that no seat's best reply adds more than `gain`."""
    if start is None:
        start = _replied(search, np.full(search.shape, 0.5), _MOST_REPLIES - 1).keep
    last, play = search.passes + passes, _replied(search, start, 2)
    return _mixed(search, start, play, lambda p: p.gains(search.rows).max() / gain, last).keep


def _mixed(
    search: KeepSearch,
    start: Floats,
    best: Appraisal,
    fault: Callable[[Appraisal], float],
    last: int,
) -> Appraisal:
    """Improve on `best` until its `fault` is at most 1, or until about the `last` pass."""
    attempts = _attempts(search, start, last)
    while fault(best) > 1 and search.passes < last:
        best = min(best, next(attempts), key=fault)
    return best


def _attempts(search: KeepSearch, start: Floats, last: int) -> Iterator[Appraisal]:
    """Without end: CFR goes on, and each stretch of it gives Newton's method a new start."""
    cfr = search.cfr(start=start)
    while True:
        cfr.run(search.evaluate, _MORE_STEPS + cfr.steps)
        play = search.appraise(_without_traces(keeping(cfr.average), 1 / cfr.steps))
        yield play
        search.forget_slips()  # or all would end up as likely as can be
        yield from _newton(search, play, last)


def _replied(
    search: KeepSearch, keep: Floats, rounds: int, pinned: Bools | None = None
) -> Appraisal:
    """Play after rounds of best replies, at all but the `pinned` entries."""
    for _ in range(rounds):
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
        if (play.mistakes * reached).max() > _SETTLED:  # replies will do elsewhere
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
        search.tempt(play.keep, keep)
        play = _replied(search, keep, _MOST_REPLIES, doubt | reached)
        yield play


def _slopes(search: KeepSearch, play: Appraisal, entry: int) -> Floats:
    slopes = newton.slope(lambda keep: search.appraise(keep).edge, play.keep, play.edge, entry)
    return np.where(np.abs(slopes) > _SUDDEN, 0, slopes)


def _without_traces(often: Floats, trace: float) -> Floats:
    """The first steps leave small frequencies in the average that are no part of the answer."""
    return np.where(np.abs(often - often.round()) < trace, often.round(), often)
