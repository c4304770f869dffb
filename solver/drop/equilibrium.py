"""The path of a solve: profile the later hands, search for this one's play, and measure it."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import lru_cache

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from solver.algorithms.cfr import USUAL, Settings
from solver.drop import effort as efforts
from solver.drop.answer import answer
from solver.drop.continuation import Continuation
from solver.drop.count import Count
from solver.drop.measure import Measured
from solver.drop.position import Position, check_solvable, position_at
from solver.drop.profiles import MAX_WORK, Profile, too_large
from solver.drop.search import Search
from solver.drop.solved import Solved
from solver.drop.stage_game import StageGame
from solver.drop.states import good_play
from solver.drop.symmetric import symmetric_game
from solver.results.solution import Solution
from solver.system import cache

FELT_MISFIT = 1e-3  # what a counter leaves out is too small to sway the play, below this


def solve(
    rules: DropRules, pot: float, score: tuple[int, ...] = (), settings: Settings = USUAL
) -> Solution:
    position = position_at(rules, pot, score, settings)
    return answer(position, solved(position))


def solve_pots(rules: DropRules, pots: Sequence[float]) -> list[Solution]:
    """One table at many pots. Where each is a game of its own, they are solved side by side."""
    questions = [position_at(rules, pot) for pot in pots]
    if not pots or not good_play(rules).even:
        return [answer(position, solved(position)) for position in questions]
    likes = sorted({position.like.pot for position in questions})
    found = dict(zip(likes, _solved(questions[0].like, tuple(likes)), strict=True))
    return [answer(position, found[position.like.pot]) for position in questions]


def solved(position: Position) -> Solved:
    return _solved(position.like, (position.like.pot,))[0]


@lru_cache(maxsize=256)
def _solved(position: Position, pots: tuple[float, ...]) -> list[Solved]:
    """The house game is solved quicker than it can be read back."""
    check_solvable(position.rules)
    if position.settings == USUAL and (exact := _solve_alike(position, pots, None)):
        return exact

    def compute() -> dict[str, object]:
        found = enumerate(_solve(position, pots))
        return {f"{place} {k}": v for place, each in found for k, v in each.packed().items()}

    key = "solve", position.rules, pots, position.score, astuple(position.settings)
    kept = [(*name.split(), value) for name, value in cache.remember(key, compute).items()]
    return [
        Solved.unpacked({name: value for its, name, value in kept if int(its) == place})
        for place in range(len(pots))
    ]


def _solve(position: Position, pots: tuple[float, ...]) -> list[Solved]:
    space, settings, seating = position.space, position.settings, position.seating[0]
    profile = position.profile()
    stage = StageGame(
        profile.continuation if profile else Continuation(space), [seating], np.array(pots)
    )
    if stage.work(0) > MAX_WORK / 4:
        raise too_large(space)
    counts, trace = _search(stage, profile, settings)
    rough = counts[0].play[0][:, 0]
    found = _solve_alike(position, pots, rough) if settings.finish and space.even else None
    if not found:
        found = list(Measured(stage, counts, profile).results(settings.target, settings.finish))
    if not trace:
        return found
    convergence = {"steps": [s for s, _ in trace], "exploitability": [e for _, e in trace]}
    return [replace(each, details={**each.details, "convergence": convergence}) for each in found]


def _search(
    stage: StageGame, profile: Profile | None, settings: Settings
) -> tuple[list[Count], list[tuple[int, float]]]:
    effort, space = efforts.full_effort(stage, settings), stage.continuation.space
    if profile and profile.exact and profile.gain <= max(effort.goal, 1e-8) and settings == USUAL:
        go_in = profile.go_in(stage.seatings[0], 1.0)
        return stage.counts(stage.by_role(go_in[None]), profile.order), []
    misfit, refits = stage.misfit(thorough=False), profile is None and not space.even
    search = Search(stage, settings, refits, misfit if misfit > FELT_MISFIT else 0.0)
    counts = search.run(effort)
    enough = efforts.target(stage, effort.fine_order == stage.exact_order and not misfit) / 4
    if search.error > enough and settings.steps is settings.target is None:
        counts = search.run(efforts.overtime(stage, effort, enough))
    return counts, search.trace


def _solve_alike(
    position: Position, pots: tuple[float, ...], rough: Floats | None
) -> list[Solved] | None:
    if (table := symmetric_game(position.rules)) is None:
        return None
    stage = table.stage(np.array(pots))
    if (prices := table.prices(stage)) is None:
        return None
    plays = [play for play in table.plays(stage, prices, rough) if play is not None]
    if len(plays) < len(pots):
        return None
    return table.results(stage, prices, plays, position.settings.target)
