"""The drop solver's two jobs where there is an exchange: later hands, and the hand at hand."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.stakes import keeps_money
from games.errors import InputError
from games.table import IN
from solver.algorithms.cfr import Settings
from solver.drop.continuation import ENDLESS, Continuation, Transition
from solver.drop.counters.counter import Play
from solver.drop.exchange import removal, values
from solver.drop.exchange.choices import beyond_counting, shortlist
from solver.drop.exchange.reply import reply_gains
from solver.drop.exchange.search import HandSearch, visit_values
from solver.drop.exchange.stage import ExchangeStage
from solver.drop.exchange.sweep import ExchangeCounter, exchange_counter
from solver.drop.measure import NEXT_ORDER, ROUNDED
from solver.drop.position import Position
from solver.drop.profiles import Profile, endless, too_large
from solver.drop.solved import Solved
from solver.drop.stage_game import Policy
from solver.drop.states import Seating, StateSpace
from solver.results.keeps import WATCHED, Keeps
from solver.results.solution import WHOLE_GAME_TARGET, Accuracy
from solver.system import cache
from solver.system.progress import track

# Work is as `ExchangeCounter.work` counts it.
ROUND_WORK, FINAL_WORK = 1e9, 5e9  # for the count after a round, and for the last ones
USUAL_WORK, MOST_WORK = 1e8, 4e9  # for a step in every later state: with all the pots, or at all
LATER_GOAL, LATER_STEPS = 5e-4, 150
EXACT_TARGET = 1e-6  # at two seats
MOST_SEATS = 8
SEARCH_WORK, STEPS = 2e10, (160, 3000)  # the fewest and the most


def check_exchange(rules: DropRules) -> None:
    """Counts leave out a deck that runs out, so that must take four or more players in."""
    cards = rules.cards_needed + min(rules.seats, WATCHED) * rules.most_exchanged
    if rule := beyond_counting(rules):
        fault = f"an exchange is not solved with {rule}: change that"
    elif rules.seats > MOST_SEATS:
        fault = f"an exchange is solved for up to {MOST_SEATS} seats, not {rules.seats}: use fewer"
    elif cards > len(rules.deck):
        fault = "an exchange is not solved where the deck often runs out: use fewer seats"
    else:
        return
    raise InputError(f"{fault}; this game can still be played with simple bots")


def target(rules: DropRules) -> float:
    return 1e-3 if rules.cards <= 3 else 3e-3


def later_hands(
    space: StateSpace, locks: Mapping[int, Policy], seed: int | None, stopped: bool
) -> Profile:
    """As `make_profile`. Scores are solved backwards from the last leg."""
    work = exchange_counter(space.rules, "rough").work
    space = replace(space, few_pots=space.size * work > USUAL_WORK)
    if space.size * work > MOST_WORK:
        raise too_large(space)
    profile = Profile(later := Continuation(space), order=1, whole=False, exact=False)
    for orbit in track(space.orbits, "Solving later hands"):
        stage = ExchangeStage(later, orbit, space.grid.pots, locks, Settings(seed=seed), quick=True)
        stage.run(LATER_GOAL, LATER_STEPS, (1, 1), refits=not stopped)
        if not stopped:
            doubts = np.full((len(orbit), 1), LATER_GOAL) * space.grid.pots
            later.close(orbit, stage.transitions, stage.ending_chances(0), doubts)
        if later.must_end and later.carried >= ENDLESS:
            raise endless(stage, bool(locks))
        tables = [
            _by_spot(each, [often[IN] for often in each.average[::2]]) for each in stage.searches
        ]
        profile.plays |= dict(zip(orbit, np.split(np.array(tables), len(orbit)), strict=True))
        profile.gain = max(profile.gain, stage.gain)
    return profile


def solve_hand(position: Position) -> Solved:
    """With no profile, later hands are this one again. A best reply measures the play."""
    settings, profile, pots = position.settings, position.profile(), np.array([position.pot])
    stage = ExchangeStage(position.continuation(), [position.seating[0]], pots, settings=settings)
    rules, seeing = stage.rules, exchange_counter(stage.rules, "seeing")
    order = _order(stage.fine, FINAL_WORK)
    exact = order == removal.exact_order(rules) and seeing.is_exact and profile is None
    wanted = settings.target or (EXACT_TARGET if exact and rules.seats == 2 else target(rules))
    _search(stage, min(wanted / 2, settings.target or target(rules) / 10), order, profile is None)
    measured = order if exact else _order(seeing, FINAL_WORK)
    gain = float(reply_gains(seeing, stage.paid[0], stage.searches[0].average, measured).max())
    if profile and profile.gain > WHOLE_GAME_TARGET:  # the values rest on poor play
        gain = max(gain, profile.gain)
    return _solved(stage, profile, Accuracy(gain, "exact" if exact else "lower-bound", wanted))


def _search(stage: ExchangeStage, goal: float, order: int, refits: bool) -> None:
    """It ends with a count to `order`."""
    settings, (search,) = stage.settings, stage.searches
    near = min(_order(stage.fine, ROUND_WORK), order)
    if settings.steps:
        stage.run(goal * bool(settings.target), settings.steps, (1, near), refits)
        return search.correct(stage.paid[0], order)
    steps = int(np.clip(SEARCH_WORK / stage.rough.work, *STEPS))
    tied = len(set(search.alike)) < len(search.alike)
    stage.run(goal, LATER_STEPS if tied else steps, (1, 1, near), refits)
    if tied and stage.gain > 10 * goal:  # to exchange later is worth too much for all to play alike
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
    return _by_spot(stage.searches[0], [sums.values / sums.reach for sums in found[::2]])


def solve_quickly(
    profile: Profile, seating: Seating, pot: float, locks: Mapping[int, Policy]
) -> Solved:
    """Against later hands as they are. The gain is by the solver's own keeps and situations."""
    stage = ExchangeStage(profile.continuation, [seating], np.array([pot]), locks, quick=True)
    stage.run(LATER_GOAL, LATER_STEPS, (1, 1), refits=False)
    return _solved(stage, profile, Accuracy(stage.gain, "lower-bound", target(stage.rules)))


def _order(counter: ExchangeCounter, work: float) -> int:
    orders = range(2, (removal.exact_order(counter.rules) or 1) + 1)
    cheap = (n for n in orders if removal.deck_count(counter.rules, n) * counter.work <= work)
    return max(cheap, default=1)


def _solved(stage: ExchangeStage, profile: Profile | None, accuracy: Accuracy) -> Solved:
    """From the latest count. The order before it says how far off its values may be."""
    rules, (search,), later = stage.rules, stage.searches, stage.continuation
    play, whole = search.average, accuracy.method == "exact"
    coarser = (
        search.sums if whole else values.count(stage.fine, stage.paid[0], play, search.order - 1)
    )
    visits = [list(map(visit_values, search.rough_sums, each)) for each in (coarser, search.sums)]
    by_order = [_by_spot(search, each[::2]) for each in visits]
    margin = NEXT_ORDER * abs(by_order[1] - by_order[0]).max(axis=0)
    parts = zip(stage.fine.own, play[::2], search.sums[::2], strict=True)
    reach = [sums.reach.clip(0) * own.own_reach(often[IN]) for own, often, sums in parts]
    endings = stage.ending_chances(min(search.order, 2 if whole else 1)).ravel()

    def mean(money: Callable[[Transition], Floats]) -> float:
        return abs(float(endings @ stage.in_pots(money, stage.transitions)[0]))

    shares = search.worth + (1 - search.worth.sum()) / rules.seats * keeps_money(rules)
    doubt, details = (
        mean(later.doubt) if profile else 0.0,
        dict[str, Any](count={"order": search.order}),
    )
    if profile:
        details |= profile.details(stage.seatings[0], stage.pots[0], shares, doubt)
    if stage.settings.trace:
        by_step = map(list, zip(*stage.trace, strict=True))
        details["convergence"] = dict(zip(("steps", "exploitability"), by_step, strict=True))
    return Solved(
        go_in=_by_spot(search, [often[IN] for often in play[::2]]),
        values=by_order[-1],
        reach=_by_spot(search, reach) * shortlist(rules).dealt.chances,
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


def _by_spot(search: HandSearch, by_seat: list[Floats]) -> Floats:
    """[..., spot, hand] over all the table's spots, from [..., spot, group] for each seat."""
    order = np.argsort(np.concatenate([own.numbers for own in search.fine.own]))
    table = np.concatenate(by_seat, axis=-2).take(order, axis=-2)
    return np.asarray(table[..., shortlist(search.fine.rules).group])
