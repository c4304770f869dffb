"""Play for the whole game, and what it is worth: every score at each of a few pots.

Scores are solved backwards from the last leg. Legs that pay nothing by themselves change the play
so little that all their scores share the opening one's; values still go by the score.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from games.arrays import Floats
from games.errors import InputError
from solver.algorithms.cfr import Settings
from solver.drop import effort as efforts
from solver.drop.continuation import ENDLESS, Continuation, SeatingValues
from solver.drop.count import Count, count_doubt
from solver.drop.counters.counter import Play, Roles
from solver.drop.samples import Deals
from solver.drop.search import Search
from solver.drop.stage_game import Policy, StageGame
from solver.drop.states import Seating, StateSpace
from solver.system import cache
from solver.system.progress import track

MAX_STATES = 20_000
MAX_WORK = 1.5e8  # for one pass over all the states that are solved: about ten minutes in all
PROFILE_WORK = 3e7  # for one count of them all
_DEALS_A_STATE = 1500  # for the mean of what a counter leaves out
_NEXT_ORDER = 0.02  # of one order's change to a seat's worth, about what further orders add
_NEGLIGIBLE = 1e-7


class EndlessError(InputError):
    """A game's value is needed, and its pot is expected to grow for ever."""


@dataclass(eq=False)
class Profile:
    continuation: Continuation
    plays: dict[Seating, Floats] = field(default_factory=dict)  # each [pot, spot, hand]
    order: int = 0  # of the card removal behind the values
    whole: bool = True  # whether that leaves none out
    gain: float = 0.0  # the most that a solved player gains in any hand, as a share of its pot
    exact: bool = True  # whether the values are counted over every deal, with no pots between

    def nearest(self, seating: Seating, pot: float) -> tuple[Seating, int]:
        """The solved state whose play stands for this one's."""
        seating = self.continuation.space.remembered(seating)
        if seating not in self.plays:
            seating = seating._replace(legs=(0,) * len(seating.legs))
        return seating, int(self.continuation.grid.nearest(pot))

    def go_in(self, seating: Seating, pot: float) -> Floats:
        seating, place = self.nearest(seating, pot)
        return np.asarray(self.plays[seating][place])


@lru_cache(maxsize=16)
def good_profile(space: StateSpace, seed: int | None = None) -> Profile:
    """The profile of a table where all play well. Slow ones are kept in the user's cache."""
    key = "later hands", space.rules, space.turns, seed
    return kept_profile(key, space, lambda: make_profile(space, {}, seed))


def kept_profile(key: object, space: StateSpace, make: Callable[[], Profile]) -> Profile:
    return _unpacked(space, cache.remember(key, lambda: _packed(make())))


def stopped_profile(space: StateSpace, locks: Mapping[int, Policy], rough: bool = False) -> Profile:
    """Each hand as if it were the last, and what it leaves were shared evenly."""
    profile = Profile(Continuation(space), exact=False)
    for orbit in space.orbits:
        stage = StageGame(profile.continuation, orbit, space.grid.pots, locks)
        profile.order = _order(stage, len(space.orbits), locked=not rough)
        profile.whole = profile.order == stage.exact_order
        search = Search(stage)
        _keep(
            profile,
            stage,
            search.run(efforts.quick_effort(stage, profile.order))[0].play,
            search.error,
        )
    return profile


def make_profile(
    space: StateSpace, locks: Mapping[int, Policy], seed: int | None = None, rough: bool = False
) -> Profile:
    if space.size > MAX_STATES:
        raise too_large(space)
    profile, settings = Profile(Continuation(space)), Settings(seed=seed)
    shared = space.has_scores and not space.rules.legs_hold_pot and not locks
    opening = StageGame(profile.continuation, space.orbits[-1], space.grid.pots, locks)
    stages = 1 if shared else space.size / len(opening.state_pots)
    if stages * opening.work(0) * _crowding(space, opening.roles) > MAX_WORK:
        raise too_large(space)
    profile.order = _order(opening, stages, bool(locks) and not rough)
    profile.whole = profile.order == opening.exact_order
    if shared:
        _solve_shared(profile, opening, settings)
    for orbit in track([] if shared else space.orbits, "Solving later hands"):
        _solve_orbit(
            profile, StageGame(profile.continuation, orbit, space.grid.pots, locks), settings
        )
    return profile


def _crowding(space: StateSpace, opening: Roles) -> float:
    """How much dearer the usual score is to count than the first, where more seats play alike."""
    every = [space.roles(orbit[0]) for orbit in space.orbits]
    work = np.mean([float(roles.lines * len(roles.seats)) for roles in every])
    return float(work / (opening.lines * len(opening.seats)))


def _order(opening: StageGame, stages: float, locked: bool) -> int:
    """Exact where the profile can be; else enough for values. A reply is wanted for its values."""
    if (
        len(opening.pots) == 1
        and opening.order_for(efforts.EXACT_WORK / 4 / stages) == opening.exact_order
    ):
        return opening.exact_order
    needed = min(
        opening.order_for(8 * PROFILE_WORK / stages) if locked else 1, 2, opening.exact_order
    )
    return max(opening.order_for(PROFILE_WORK / stages / 4), needed, min(opening.exact_order, 1))


def _solve_orbit(profile: Profile, stage: StageGame, settings: Settings) -> None:
    effort = efforts.quick_effort(stage, profile.order)
    if profile.whole and len(stage.pots) == 1:
        effort = replace(
            effort, goal=efforts.full_effort(stage, settings).goal, steps=2 * effort.steps
        )
    search = Search(stage, settings, refits=True)
    counts = search.run(effort)
    chances = stage.ending_chances(counts[0].play, min(profile.order, 2))
    worth, doubts = _worth(profile, stage, counts)
    stage.refit(worth, counts[0].known, chances)
    profile.continuation.close(stage.seatings, stage.transitions, chances, doubts)
    _keep(profile, stage, counts[0].play, search.error)
    if profile.continuation.must_end and profile.continuation.carried >= ENDLESS:
        raise _endless(stage, profile.continuation.carried)


def _solve_shared(profile: Profile, stage: StageGame, settings: Settings) -> None:
    """A rough play gives rough edges at every score, and the play is then solved against those."""
    rough = Search(stage, settings).guess(12)
    _value_every_score(profile, stage, stage.counts(rough, 0))
    search = Search(stage, settings)
    counts = search.run(efforts.quick_effort(stage, profile.order))
    _value_every_score(profile, stage, counts)
    _keep(profile, stage, counts[0].play, search.error)
    profile.exact &= len(profile.continuation.space.orbits) == 1


def _value_every_score(profile: Profile, stage: StageGame, counts: list[Count]) -> None:
    """A hand's cash and its chances are the same at every score; only what follows differs."""
    continuation, pots = profile.continuation, stage.pots
    chances = stage.ending_chances(counts[0].play, min(len(counts) - 1, 1))[0]
    worth, doubts = _worth(profile, stage, counts)
    later = (chances[:, 0, :, None] * continuation.edges(stage.transitions[0])).sum(axis=1)
    now = (worth[: len(pots)] - 1 / stage.rules.seats) * pots[:, None] - later
    likely = abs(chances).max(axis=(0, 1)) > _NEGLIGIBLE
    endings, chances = stage.counter.endings.take(likely), chances[..., likely]
    for orbit in track(continuation.space.orbits, "Valuing later hands"):
        transitions = [stage.transition(seating, endings, pots) for seating in orbit]
        gaps = [
            now
            + (chances[:, 0, :, None] * continuation.edges(transition)).sum(axis=1)
            - continuation.values_of(seating).edges
            for seating, transition in zip(orbit, transitions, strict=True)
        ]
        each = np.array([chances] * len(orbit))
        continuation.refit(orbit, transitions, each, np.array(gaps))
        continuation.close(orbit, transitions, each, np.array([doubts[0]] * len(orbit)))
    stage.reprice()


def _worth(profile: Profile, stage: StageGame, counts: list[Count]) -> tuple[Floats, Floats]:
    """[state, role] in pots; and about how far it is off, as [seating, pot] in dollars."""
    worth, misfit = (
        counts[-1].worth.copy(),
        stage.misfit(thorough=profile.exact and profile.whole and len(stage.pots) == 1),
    )
    doubts = count_doubt([count.worth for count in counts], counts[-1].whole, _NEXT_ORDER).max(
        axis=1
    )
    if misfit and len(counts) > 1 - stage.counter.REMOVES_CARDS:
        for state, go_in in enumerate(stage.table(counts[0].play)):
            mean, error = Deals(stage, state, go_in).mean_remainders(misfit, _DEALS_A_STATE)
            worth[state] += mean
            # Each hand of a game has its own sample, so their errors add as squares.
            doubts[state] += error.max() / np.sqrt(1 + 2 * stage.rules.legs)
    profile.exact &= not misfit
    return worth, np.reshape(doubts * stage.state_pots, (len(stage.seatings), -1))


def _keep(profile: Profile, stage: StageGame, play: Play, gain: float) -> None:
    tables = np.split(stage.table(play), len(stage.seatings))
    profile.plays |= dict(zip(stage.seatings, tables, strict=True))
    profile.gain = max(profile.gain, gain)
    profile.exact &= profile.whole and len(stage.pots) == 1


def too_large(space: StateSpace) -> InputError:
    rules = space.rules
    cures = [
        "fewer seats",
        *["fewer legs"] * (rules.legs > 1),
        *["no cap"] * (rules.cap is not None),
    ]
    return InputError(
        f"this table has {space.size:,} scores and pots, which is too many to solve at its size: "
        f"try {' or '.join(cures)}; it can still be played with simple bots"
    )


def _endless(stage: StageGame, carried: float) -> InputError:
    if stage.rules.cap is not None:
        return EndlessError(
            "at this table a game all but never ends, so it has no finite value to give: "
            "tighten the ranges, or use 'guts match'"
        )
    legs = ",".join(map(str, stage.seatings[0].legs))
    where = f"at legs {legs}" if stage.rules.legs else "at this table"
    return EndlessError(
        f"{where} the pot is expected to grow {carried:.3f} times a hand, so a game has no finite "
        "value: set a cap, or use 'guts match'"
    )


def _packed(profile: Profile) -> dict[str, Any]:
    known = profile.continuation.known
    return {
        "known": np.array(list(known)),
        **{
            name: np.array([getattr(each, name) for each in known.values()])
            for name in SeatingValues._fields
        },
        "played": np.array(list(profile.plays)),
        "plays": np.array(list(profile.plays.values())),
        "figures": [profile.order, profile.whole, profile.gain, bool(profile.exact)],
    }


def _unpacked(space: StateSpace, kept: Mapping[str, Any]) -> Profile:
    def seatings(name: str) -> list[Seating]:
        return [Seating(*map(tuple, each)) for each in kept[name].tolist()]

    continuation = Continuation(space)
    values = map(SeatingValues, *(kept[name] for name in SeatingValues._fields))
    continuation.known = dict(zip(seatings("known"), values, strict=True))
    return Profile(
        continuation, dict(zip(seatings("played"), kept["plays"], strict=True)), *kept["figures"]
    )
