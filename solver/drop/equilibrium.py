"""The path of a solve: play out the later hands, search for this one's play, and measure it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from games.arrays import Bools, Floats
from games.declaring import declaring
from games.drop import DropRules
from solver.algorithms.cfr import USUAL, Settings
from solver.drop import effort as efforts
from solver.drop import finish
from solver.drop.count import COMMON, Count
from solver.drop.counters.two_cards import TwoCards
from solver.drop.intervals import sharpen
from solver.drop.measure import Measured, count_on, play_best
from solver.drop.position import Position, check_solvable, position_at, threshold_stage
from solver.drop.profiles import MAX_WORK, too_large
from solver.drop.search import Search
from solver.drop.solved import ARRAYS, Solved
from solver.drop.stage_game import StageGame
from solver.results.solution import WIDEST_MARGIN, Solution, Spot
from solver.system import cache, cores
from solver.system.progress import working

FELT_MISFIT = 1e-3  # what a counter leaves out is too small to sway the play, below this
GUESS_STEPS = 12  # of CFR, which leave a threshold within a few hands of its place


def solve(
    rules: DropRules,
    pot: float,
    score: tuple[int, ...] = (),
    settings: Settings = USUAL,
    hands: Sequence[int] | None = None,
) -> Solution:
    """Values are made sure of in a spot when it is asked for, for just the `hands` if given.

    Unless the settings say otherwise, every common spot is asked for at once.
    """
    position = position_at(rules, pot, score, settings)
    at_once = settings.every_spot or (rules.together and hands is None)  # one count serves all
    return _solution(position, _sure(position.like, at_once), hands)


def solve_pots(
    rules: DropRules, pots: Sequence[float], measured: bool = True, score: Sequence[int] = ()
) -> list[Solution]:
    """One table at many pots. Where each is a game of its own, they are solved side by side.

    Unless they are to be `measured` on real deals, any that are not exact give a lower bound.
    """
    positions = [position_at(rules, pot, score) for pot in pots]
    likes = sorted({position.like.pot for position in positions})
    side_by_side = pots and positions[0].space.even
    found: dict[float, Solved] = {}
    for some in [tuple(likes)] if side_by_side else [(pot,) for pot in likes]:
        like = replace(positions[0].like, pot=some[0])
        found |= dict(zip(some, _solved(like, some, measured), strict=True))
    return [_solution(position, found[position.like.pot], None) for position in positions]


def solved(position: Position) -> Solved:
    return _solved(position.like, (position.like.pot,), True)[0]


@lru_cache(maxsize=256)
def _solved(position: Position, pots: tuple[float, ...], measured: bool) -> list[Solved]:
    """The house game is solved quicker than it can be read back."""
    check_solvable(position.rules)
    if position.settings == USUAL and (exact := _solve_exactly(position, pots, None)):
        return exact

    def compute() -> dict[str, object]:
        found = enumerate(_solve(position, pots, measured))
        return {f"{place} {k}": v for place, each in found for k, v in each.packed().items()}

    key = "solve", position.rules, pots, position.score, position.settings.key, measured
    kept = [(*name.split(), value) for name, value in cache.remember(key, compute).items()]
    return [
        Solved.unpacked(
            position.rules, {name: value for its, name, value in kept if int(its) == place}
        )
        for place in range(len(pots))
    ]


@working("Solving")
def _solve(position: Position, pots: tuple[float, ...], measured: bool) -> list[Solved]:
    if position.rules.exchange:
        from solver.drop.exchange.solving import solve_hand

        return [solve_hand(position)]
    settings, stage = position.settings, position.stage(pots=pots)
    stage.step_work /= np.sqrt(len(pots))  # many pots are dear to count, more than to step
    if stage.work(0) > MAX_WORK / 4:
        raise too_large(position.space)
    counts, trace = _search(stage, position)
    found = _solve_exactly(position, pots, counts[0].play[0][:, 0]) if settings.finish else None
    if not found:
        counted = Measured(stage, counts, position.profile())
        found = (
            counted.results(settings.target, settings.finish) if measured else counted.estimates()
        )
    if not trace:
        return found
    convergence = {"steps": [s for s, _ in trace], "exploitability": [e for _, e in trace]}
    return [replace(each, details={**each.details, "convergence": convergence}) for each in found]


def _search(stage: StageGame, position: Position) -> tuple[list[Count], list[tuple[int, float]]]:
    """The play, counted as finely as can be afforded; and its exploitability by step, if asked."""
    settings, profile, order = position.settings, position.profile(), efforts.final_order(stage)
    misfit, refits = stage.misfit(), profile is None and not position.space.even
    searched = stage if misfit > FELT_MISFIT else stage.lumped()  # remainders go by hand
    effort = efforts.full_effort(searched, settings)
    if profile and profile.exact and profile.gain <= max(effort.goal, 1e-8) and settings == USUAL:
        go_in = profile.go_in(stage.seatings[0], 1.0)
        return stage.counts(stage.by_role(go_in[None]), max(profile.order, order)), []
    if profile and profile.modelled and settings == USUAL:  # its error dwarfs any polish
        effort, misfit = replace(effort, goal=efforts.target(stage, False) / 4, mistake=np.inf), 0
    search = Search(searched, settings, refits, misfit if misfit > FELT_MISFIT else 0.0)
    search.run(effort)
    enough = efforts.target(stage, effort.fine_order == stage.exact_order and not misfit) / 4
    if search.error > enough and settings.steps is settings.target is None:
        search.run(efforts.overtime(searched, effort, enough))
    if searched is stage:
        return search.result(max(order, effort.fine_order)), search.trace
    play = searched.by_hand(search.result(effort.fine_order)[0].play)
    stage.reprice()
    return stage.counts(play, order), search.trace


def _solve_exactly(
    position: Position, pots: tuple[float, ...], rough: Floats | None
) -> list[Solved] | None:
    """The house game and its like, from `rough[pot, hand]` or else from a few steps of CFR."""
    if not position.space.even or (stage := threshold_stage(position.rules, pots)) is None:
        return None
    assert isinstance(stage.counter, TwoCards)
    rough = Search(stage).guess(GUESS_STEPS)[0][:, 0] if rough is None else rough
    plays: dict[bytes, Floats | None] = {}  # by prices, as all pots up to a cap play alike
    keys = [(each.round(11) + 0).tobytes() for each in stage.counter.by_figure(stage.prices)]
    for key, prices, go_in in zip(keys, stage.counter.by_figure(stage.prices), rough, strict=True):
        if key not in plays:
            start = finish.best_of_each_shape(go_in, stage.chances)
            plays[key] = finish.exactly(partial(stage.counter.gains, prices), start, stage.chances)
    if any(play is None for play in plays.values()):
        return None
    measured = Measured(stage, stage.counts([np.array([[plays[key]] for key in keys])], 0), None)
    return measured.results(position.settings.target, True) if measured.exact else None


@lru_cache(maxsize=256)
def _sure(position: Position, needed: bool) -> Solved:
    """With the values of every common spot made sure of, if that is `needed` or was done before."""
    found = solved(position)
    if found.keeps or not _unsure_spots(found).any():
        return found

    def compute() -> dict[str, Floats]:
        sure, stage = found.copy(), position.stage(found)
        count_on(stage, sure, int(_unsure_spots(sure).sum()))
        numbers = [
            n for own in stage.own for n in own.numbers[_unsure_spots(sure)[own.numbers]].tolist()
        ]

        def make_sure(number: int) -> None:
            sharpen(stage, sure, number, np.flatnonzero(sure.margin[number] > WIDEST_MARGIN))

        list(cores.in_threads(make_sure, numbers, "Dealing"))
        return {name: stage.table(stage.by_role(getattr(sure, name))) for name in ARRAYS}

    key = "common spots", *position.key
    return replace(found, **(cache.remember(key, compute) if needed else cache.fetch(key) or {}))


def _unsure_spots(found: Solved) -> Bools:
    common = found.reach.sum(axis=1) >= COMMON
    return np.asarray(common & (found.margin.max(axis=1) > WIDEST_MARGIN))


def _solution(position: Position, found: Solved, hands: Sequence[int] | None) -> Solution:
    wanted = np.isin(np.arange(found.go_in.shape[1]), hands) if hands is not None else None
    return replace(position.solution(found), sharpen=partial(_sharpened, position, found, wanted))


def _sharpened(position: Position, found: Solved, wanted: Bools | None, spot: Spot) -> Spot:
    (seating, places), like = position.seating, position.like
    roles = position.space.roles(seating)
    seat = roles.seats[roles.of[places[spot.seat or 0]]]
    number = declaring(position.rules).number(seat, [word == "in" for word in spot.before])
    unsure = (found.margin[number] > WIDEST_MARGIN) & (True if wanted is None else wanted)
    if found.keeps or not unsure.any():
        return spot

    def compute() -> dict[str, Floats]:
        sure, stage = found.copy(), like.stage(found)
        sharpen(stage, sure, number, np.flatnonzero(unsure))
        if position.settings.finish and spot.reach < COMMON:
            play_best(stage, sure, number)
        return {name: getattr(sure, name)[..., [number], :] for name in ARRAYS}

    sure = replace(found, **cache.remember(("one spot", *like.key, number, unsure), compute))
    return sure.spot(0, position.pot, seat=spot.seat, before=spot.before, situation=spot.situation)
