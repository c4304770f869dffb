"""A hand with an exchange, searched for and measured, as the drop solver gives any other."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.stakes import keeps_money
from games.table import IN
from solver.drop.continuation import Continuation, Transition
from solver.drop.counters.counter import Play
from solver.drop.effort import ROUND_WORK
from solver.drop.exchange import values
from solver.drop.exchange.choices import shortlist
from solver.drop.exchange.limits import exact_order
from solver.drop.exchange.reply import reply_gains
from solver.drop.exchange.search import HandSearch, visit_values
from solver.drop.exchange.stage import LATER_STEPS, ExchangeStage
from solver.drop.exchange.sweep import exchange_counter
from solver.drop.measure import NEXT_ORDER, ROUNDED
from solver.drop.position import Position
from solver.drop.profiles import Profile
from solver.drop.search import FINISHES
from solver.drop.solved import Solved
from solver.drop.stage_game import Policy
from solver.drop.states import Seating
from solver.results.keeps import Keeps
from solver.results.solution import WHOLE_GAME_TARGET, Accuracy
from solver.system import cache

FINAL_WORK = 1.25e8  # for each of the last counts
EXACT_TARGET = 1e-6  # at two seats
SEARCH_WORK, STEPS = 5e8, (160, 3000)  # the fewest and the most


def target(rules: DropRules) -> float:
    return 1e-3 if rules.cards <= 3 else 3e-3


def solve_hand(position: Position) -> Solved:
    """With no profile, later hands are this one again. A best reply measures the play."""
    settings, profile, pots = position.settings, position.profile(), np.array([position.pot])
    stage = ExchangeStage(position.continuation(), [position.seating[0]], pots, settings=settings)
    rules, seeing = stage.rules, exchange_counter(stage.rules, "seeing")
    order = stage.fine.order_for(FINAL_WORK)
    exact = order == exact_order(rules) and seeing.is_exact and profile is None
    wanted = settings.target or (EXACT_TARGET if exact and rules.seats == 2 else target(rules))
    _search(stage, min(wanted / 2, settings.target or target(rules) / 10), order, profile is None)
    for _ in range(FINISHES * exact):  # later hands must be worth just what this one is
        if stage.moved > EXACT_TARGET:
            stage.searches[0].correct(stage.paid[0], order)
            stage.moved = stage.fit_edges()
    measured = order if exact else seeing.order_for(FINAL_WORK)
    gain = float(reply_gains(seeing, stage.paid[0], stage.searches[0].average, measured).max())
    if profile and profile.gain > WHOLE_GAME_TARGET:  # the values rest on poor play
        gain = max(gain, profile.gain)
    return _solved(stage, profile, Accuracy(gain, "exact" if exact else "lower-bound", wanted))


def _search(stage: ExchangeStage, goal: float, order: int, refits: bool) -> None:
    """It ends with a count to `order`."""
    settings, (search,) = stage.settings, stage.searches
    near = min(stage.fine.order_for(ROUND_WORK), order)
    if settings.steps:
        stage.run(goal * bool(settings.target), settings.steps, (1, near), refits)
        return search.correct(stage.paid[0], order)
    steps = int(np.clip(SEARCH_WORK / stage.rough.work, *STEPS))
    tied = len(set(search.alike)) < len(search.alike)
    stage.run(goal, LATER_STEPS if tied else steps, (1, 1, near), refits)
    if tied and stage.gain > 3 * goal:  # to exchange later is worth too much for all to play alike
        search.alike = range(stage.rules.seats)
        stage.run(goal, search.cfr.steps + steps, (near,), refits)
    if order > near:
        stage.run(goal, search.cfr.steps + LATER_STEPS, (order,), refits)


def solve_later_hand(position: Position) -> Solved:
    """As `solve_quickly`, for good play, by way of the user's cache."""
    profile = position.profile()
    assert profile, "with none, every hand is the first again"

    def packed() -> dict[str, Any]:
        return solve_quickly(profile, position.seating[0], position.pot, {}).packed()

    return Solved.unpacked(position.rules, cache.remember(("later hand", *position.key), packed))


def rough_values(later: Continuation, position: Position, go_in: Floats) -> Floats:
    """[action, spot, hand], where all declare by `go_in` and keep plainly."""
    seatings, pots = [position.seating[0]], np.array([position.pot])
    stage = ExchangeStage(later, seatings, pots, {0: lambda *_: go_in}, quick=True)
    found = values.count(stage.rough, stage.paid[0], stage.searches[0].start, 0)
    return stage.fine.table([sums.values / sums.reach for sums in found[::2]])


def solve_quickly(
    profile: Profile, seating: Seating, pot: float, locks: Mapping[int, Policy]
) -> Solved:
    """Against later hands as they are. The gain is by the solver's own keeps and situations."""
    stage = ExchangeStage(profile.continuation, [seating], np.array([pot]), locks, quick=True)
    stage.run_quickly(refits=False)
    return _solved(stage, profile, Accuracy(stage.gain, "lower-bound", target(stage.rules)))


def _solved(stage: ExchangeStage, profile: Profile | None, accuracy: Accuracy) -> Solved:
    """From the latest count. The order before it says how far off its values may be."""
    rules, (search,), later = stage.rules, stage.searches, stage.continuation
    play, whole = search.average, accuracy.method == "exact"
    coarser = search.sums
    if not whole:
        coarser = values.count(stage.fine, stage.paid[0], play, search.order - 1)
    visits = [list(map(visit_values, search.rough_sums, each)) for each in (coarser, search.sums)]
    by_order = [stage.fine.table(each[::2]) for each in visits]
    margin = NEXT_ORDER * abs(by_order[1] - by_order[0]).max(axis=0)
    parts = zip(stage.fine.own, play[::2], search.sums[::2], strict=True)
    reach = [sums.reach.clip(0) * own.own_reach(often[IN]) for own, often, sums in parts]
    endings = stage.ending_chances(min(search.order, 2 if whole else 1)).ravel()

    def mean(money: Callable[[Transition], Floats]) -> float:
        return abs(float(endings @ stage.in_pots(money, stage.transitions)[0]))

    shares = search.worth + (1 - search.worth.sum()) / rules.seats * keeps_money(rules)
    doubt = mean(later.doubt) if profile else 0.0
    details: dict[str, Any] = {"count": {"order": search.order}}
    if profile:
        details |= profile.details(stage.seatings[0], stage.pots[0], shares, doubt)
    if stage.settings.trace:
        by_step = map(list, zip(*stage.trace, strict=True))
        details["convergence"] = dict(zip(("steps", "exploitability"), by_step, strict=True))
    return Solved(
        go_in=search.go_in,
        values=by_order[-1],
        reach=stage.fine.table(reach) * shortlist(rules).dealt.chances,
        margin=margin + ROUNDED * stage.fine.graded.rounded,
        shares=shares,
        accuracy=accuracy,
        doubt=doubt,
        next_pot=mean(lambda transition: transition.pot),
        pot_left=mean(lambda transition: transition.settled.pot),
        final_pot=mean(later.payout) if rules.legs_hold_pot else None,
        details=details,
        keeps=_keeps(search, play, visits[-1][1::2]),
    )


def _keeps(search: HandSearch, play: Play, visits: list[Floats]) -> Keeps:
    counter, listed = search.fine, shortlist(search.fine.rules)
    reach = np.vstack([sums.reach for sums in search.sums[1::2]])
    reach *= reach > 10 * values.OUT_OF_RANGE * reach.max(axis=1, keepdims=True)
    allowed = counter.choices.allowed[:, None]
    return Keeps(
        rules=counter.rules,
        group=listed.group,
        throws=listed.throws,
        frequency=np.hstack(play[1::2]),
        values=np.where(allowed, np.hstack(visits), np.nan),
        reach=(reach * counter.choices.chances).clip(0, 1),
        situations=tuple(here for own in counter.tree.situations for here in own),
    )
