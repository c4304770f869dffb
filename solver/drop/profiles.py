"""A strategy profile for the whole game, and what it is worth: every score at each of a few pots.

Scores are solved backwards from the last leg. Legs that pay nothing by themselves change the play
so little that all their scores share the opening one's; values still go by the score.
"""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np

from games.arrays import Floats
from games.errors import InputError
from solver.algorithms.cfr import Settings
from solver.drop import effort as efforts
from solver.drop.continuation import ENDLESS, Continuation, SeatingValues
from solver.drop.count import Count, count_doubt
from solver.drop.intervals import deals_for, mean_remainders
from solver.drop.search import Search
from solver.drop.stage_game import STEP_WORK, PaidStates, Policy, StageGame
from solver.drop.states import Seating, StateSpace, good_play
from solver.results.solution import WHOLE_GAME_TARGET
from solver.system import cache, cores
from solver.system.progress import track

MAX_STATES = 20_000
MAX_WORK = 1.5e8  # for one step in all the states that are solved: about ten minutes in all
USUAL_WORK = 1e6  # past this, it starts from fewer pots
REFINED_WORK = 1e7  # past this, no pots are added
MODELLED_WORK = 5e6  # past this, a held pot in turn is valued as if all declared together
MODELLED_SEATS = 8
COUNT_WORK = 3e7  # for one count of all the states
ALLOWED_DOUBT = 5e-3  # of the pot, before more pots are solved; twice that at a large table
_DEALS_A_STATE = 1500  # for the mean of what a counter leaves out
_NEXT_ORDER = 0.02  # of one order's change to a seat's worth, about what further orders add
_MODEL_DOUBT = 2  # times what a model misses in one hand: the hands that follow add as much again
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

    def merge(self, part: "Profile") -> None:
        """Take up some orbits that were solved on a branch of the continuation."""
        self.continuation.merge(part.continuation)
        self.plays |= part.plays
        self.gain, self.exact = max(self.gain, part.gain), self.exact and part.exact

    @property
    def modelled(self) -> bool:
        """Whether its values are another game's, so that it has no play of its own."""
        return not self.plays

    def nearest(self, seating: Seating, pot: float) -> tuple[Seating, int]:
        """The solved state whose play stands for this one's."""
        seating = self.continuation.space.remembered(seating)
        if seating not in self.plays and not self.modelled:
            seating = seating._replace(legs=(0,) * len(seating.legs))
        return seating, int(self.continuation.grid.nearest(pot))

    def go_in(self, seating: Seating, pot: float) -> Floats:
        seating, place = self.nearest(seating, pot)
        return np.asarray(self.plays[seating][place])

    def details(self, seating: Seating, pot: float, shares: Floats, doubt: float) -> dict[str, Any]:
        """For a hand that was solved against it, and gave the seats these `shares` of its pot."""
        later, grid = self.continuation, self.continuation.grid
        if self.modelled:
            misses = shares - 1 / len(shares) - later.edges_at(seating, pot) / pot
            doubt = max(doubt, _MODEL_DOUBT * float(abs(misses).max()))
        found = {"exploitability": self.gain, "error": doubt, "modelled": self.modelled}
        if len(grid) == 1:
            return {"later_hands": found}
        known = later.values_of(later.space.remembered(seating)).edges
        middles, gaps = (grid.pots[1:] + grid.pots[:-1]) / 2, np.diff(grid.pots)
        by_pot = {
            "pots": grid.pots.tolist(),
            "seat_values": (grid.pots[:, None] / later.rules.seats + known).tolist(),
            "worst_miss": float((grid.bends(known) * gaps**2 / 4 / middles).max()),
            "error": doubt,
        }
        return {"later_hands": found, "grid": by_pot}


class _AsIfTogether(Continuation):
    """A race in turn, with the values of the same race declared together."""

    def __init__(self, space: StateSpace, together: Continuation) -> None:
        super().__init__(space)
        self.together, self.grid, self.pots = together, together.grid, together.pots
        self.miss = 0.0
        self.miss = cache.remember(("model of a race", self.rules), self._first_miss)["miss"]

    def values_of(self, seating: Seating) -> SeatingValues:
        sorted_seating, places = self.together.space.seating(*seating)
        values = self.together.values_of(sorted_seating)
        doubt = values.doubt + _MODEL_DOUBT * self.miss * self.pots
        return values._replace(edges=values.edges[:, places], doubt=doubt)

    def _first_miss(self) -> dict[str, float]:
        """The most that a seat's share of the first pot moves, if just that hand is in turn."""
        start = Seating(self.space.kinds, (0,) * self.rules.seats)
        stage = StageGame(self, [start], np.array([self.rules.first_pot]))
        (count,) = stage.counts(Search(stage).guess(30), 0)
        return {"miss": float(abs(count.worth - 1 / self.rules.seats).max())}


@lru_cache(maxsize=16)
def good_profile(space: StateSpace, seed: int | None = None) -> Profile:
    """That of a table where all play well. Slow ones are kept in the user's cache."""
    rules = space.rules
    may_be_modelled = rules.legs_hold_pot and not rules.together and rules.seats <= MODELLED_SEATS
    if may_be_modelled and not rules.exchange and _Planner(space, {}).work > MODELLED_WORK:
        model = good_profile(good_play(rules.replace(declare="together", second_chance=False)))
        return Profile(_AsIfTogether(space, model.continuation), gain=model.gain, exact=False)
    key = "later hands", rules, space.turns, seed
    return kept_profile(key, space, lambda: make_profile(space, {}, seed))


def make_profile(
    space: StateSpace,
    locks: Mapping[int, Policy],
    seed: int | None = None,
    rough: bool = False,
    stopped: bool = False,
) -> Profile:
    """Pots are added where reading between them is found to be far off.

    If the game is `stopped`, each hand is played as if what it leaves were then shared evenly.
    """
    if space.rules.exchange:
        return _exchange_profile(space, locks, Settings(seed=seed), stopped)
    planner = _Planner(space, locks, seed, rough)
    if planner.work > USUAL_WORK and len(space.grid) > 1:
        planner = _Planner(replace(space, few_pots=True), locks, seed, rough)
    if planner.work > MAX_WORK:
        raise too_large(space)
    if stopped:
        return planner.stopped()
    profile = planner.solve()
    more = [] if rough else planner.pots_to_add()
    if not more or planner.work * (1 + len(more) / len(planner.space.grid)) > REFINED_WORK:
        return profile
    space = replace(planner.space, more_pots=(*space.more_pots, *more))
    return _Planner(space, locks, seed, rough).solve()


def _exchange_profile(
    space: StateSpace, locks: Mapping[int, Policy], settings: Settings, stopped: bool
) -> Profile:
    from solver.drop.exchange.stage import ExchangeStage
    from solver.drop.exchange.sweep import exchange_counter

    work = exchange_counter(space.rules, "rough").work
    space = replace(space, few_pots=space.size * work > USUAL_WORK)
    if space.size * work > MAX_WORK:
        raise too_large(space)
    profile = Profile(later := Continuation(space), whole=False, exact=False)
    for orbit in track(space.orbits, "Solving later hands"):
        stage = ExchangeStage(later, orbit, later.pots, locks, settings, quick=True)
        stage.run_quickly(refits=not stopped)
        if not stopped:
            doubts = np.full((len(orbit), 1), efforts.PROFILE_GOAL) * later.pots
            later.close(orbit, stage.transitions, stage.ending_chances(0), doubts)
        if later.must_end and later.carried >= ENDLESS:
            raise _endless(stage, bool(locks))
        tables = np.array([search.go_in for search in stage.searches])
        profile.plays |= dict(zip(orbit, np.split(tables, len(orbit)), strict=True))
        profile.order, profile.gain = stage.quick_order, max(profile.gain, stage.gain)
    return profile


class _Planner:
    """Makes the profile of one state space. A `rough` one counts less card removal."""

    def __init__(
        self,
        space: StateSpace,
        locks: Mapping[int, Policy],
        seed: int | None = None,
        rough: bool = False,
    ) -> None:
        self.space, self.locks, self.settings = space, locks, Settings(seed=seed)
        self.profile, self.work = Profile(Continuation(space)), np.inf
        if space.size > MAX_STATES:
            return
        self.shared = space.has_scores and space.turns and not (space.rules.legs_hold_pot or locks)
        self.stages = 1 if self.shared else len(space.orbits)
        # The usual score is dearer to count than the first, at which more seats play alike.
        by_size = sorted(space.orbits, key=lambda orbit: (len(orbit), space.roles(orbit[0]).lines))
        usual = self._stage(space.orbits[-1] if self.shared else by_size[len(by_size) // 2])
        self.work = self.stages * usual.work(0)
        self.profile.order = self._order(usual, for_values=bool(locks) and not rough)
        self.profile.whole = self.profile.order == usual.exact_order

    @property
    def continuation(self) -> Continuation:
        return self.profile.continuation

    def solve(self) -> Profile:
        if self.shared:
            self._solve_shared(self._stage(self.space.orbits[-1]))
            return self.profile
        # Scores with as many legs do not lead to each other. A locked player may not pickle.
        runs = groupby(self.space.orbits, lambda orbit: orbit if self.locks else sum(orbit[0].legs))
        waves = [list(run) for _, run in runs]
        for parts in cores.in_waves(self._solved_apart, waves, "Solving later hands"):
            for part in parts:
                self.profile.merge(part)
        return self.profile

    def stopped(self) -> Profile:
        for orbit in track(self.space.orbits, "Solving later hands"):
            search = Search(stage := self._stage(orbit))
            search.run(efforts.quick_effort(stage, self.profile.order))
            self._keep(search)
        return replace(self.profile, exact=False)

    def pots_to_add(self) -> list[float]:
        """None, if the values of a game's usual pots are sure enough."""
        grid, rules = self.space.grid, self.space.rules
        doubt = self.continuation.values_of(self.space.orbits[-1][0]).doubt / grid.pots
        usual = (grid.pots >= rules.first_pot) & (grid.pots <= 4 * (rules.cap or rules.first_pot))
        worst, misread = doubt[usual].max(initial=0), self.continuation.misread
        allowed = ALLOWED_DOUBT * (2 if self.space.few_pots else 1)
        if worst < allowed or misread.sum() < ALLOWED_DOUBT / 4:
            return []
        finer = grid.refined(misread * worst / misread.sum(), allowed / 2, rules.first_pot)
        return sorted({*finer.amounts} - {*grid.amounts})

    def _stage(self, orbit: tuple[Seating, ...]) -> StageGame:
        stage = StageGame(self.continuation, orbit, self.space.grid.pots, self.locks)
        stage.step_work = min(STEP_WORK, USUAL_WORK / self.stages)
        return stage.lumped()

    def _order(self, usual: StageGame, for_values: bool) -> int:
        """Exact where the profile can be; else enough for play, or `for_values`, as of a reply."""
        exact = usual.exact_order
        if len(usual.pots) == 1 and usual.order_for(efforts.EXACT_WORK / 4 / self.stages) == exact:
            return exact
        needed = min(usual.order_for(8 * COUNT_WORK / self.stages), 2) if for_values else 1
        return min(max(usual.order_for(COUNT_WORK / 4 / self.stages), needed, 1), exact)

    def _solved_apart(self, orbit: tuple[Seating, ...]) -> Profile:
        part = copy(self)
        part.profile = replace(self.profile, continuation=self.continuation.branch(), plays={})
        part._solve_orbit(part._stage(orbit))
        return part.profile

    def _solve_orbit(self, stage: StageGame) -> None:
        profile, effort = self.profile, efforts.quick_effort(stage, self.profile.order)
        if profile.whole and len(stage.pots) == 1:
            goal = efforts.full_effort(stage, self.settings).goal
            effort = replace(effort, goal=goal, steps=2 * effort.steps)
        search = Search(stage, self.settings, refits=True)
        counts = search.run(effort)
        if search.error > WHOLE_GAME_TARGET and not self.locks:  # one such score spoils them all
            counts = search.run(replace(effort, goal=WHOLE_GAME_TARGET, steps=4 * effort.steps))
        chances = stage.ending_chances(counts[0].play, min(profile.order, 2))
        worth, doubts = self._worth(stage, counts)
        stage.refit(worth, counts[0].known, chances)
        self.continuation.close(stage.seatings, stage.transitions, chances, doubts)
        self._keep(search)
        if self.continuation.must_end and self.continuation.carried >= ENDLESS:
            raise _endless(stage, bool(self.locks))

    def _solve_shared(self, stage: StageGame) -> None:
        """A rough play gives rough edges at every score, and the play is solved against those."""
        rough = Search(stage, self.settings).guess(12)
        self._value_every_score(stage, stage.counts(rough, 0))
        search, self.continuation.misread[:] = Search(stage, self.settings), 0
        self._value_every_score(stage, search.run(efforts.quick_effort(stage, self.profile.order)))
        self._keep(search)
        self.profile.exact &= len(self.space.orbits) == 1

    def _value_every_score(self, stage: StageGame, counts: list[Count]) -> None:
        """A hand's cash and its chances are the same at every score; only what follows differs."""
        later, pots = self.continuation, stage.pots
        chances = stage.ending_chances(counts[0].play, min(len(counts) - 1, 1))[0]
        worth, doubts = self._worth(stage, counts)
        now = (worth[: len(pots)] - 1 / stage.rules.seats) * pots[:, None]
        now -= (chances @ later.edges(stage.transitions[0]))[:, 0]
        likely = abs(chances).max(axis=(0, 1)) > _NEGLIGIBLE
        endings, chances = stage.counter.endings.take(likely), chances[..., likely]
        for orbit in track(self.space.orbits, "Valuing later hands"):
            transitions = [later.after(seating, endings, pots) for seating in orbit]
            edges = np.array([now + (chances @ later.edges(each))[:, 0] for each in transitions])
            gaps = edges - [later.values_of(seating).edges for seating in orbit]
            each = np.array([chances] * len(orbit))
            later.refit(orbit, transitions, each, gaps)
            later.close(orbit, transitions, each, np.array([doubts[0]] * len(orbit)))
        stage.reprice()

    def _worth(self, stage: StageGame, counts: list[Count]) -> tuple[Floats, Floats]:
        """[state, role] in pots; and about how far it is off, as [seating, pot] in dollars."""
        profile, worths = self.profile, [count.worth for count in counts]
        worth, doubts = worths[-1].copy(), count_doubt(worths, counts[-1].whole, _NEXT_ORDER).max(1)
        may_be_exact = profile.exact and profile.whole and len(stage.pots) == 1
        misfit = stage.misfit(thorough=may_be_exact and stage.counter.FITS_PRICES)
        profile.exact &= counts[-1].whole and not misfit
        if misfit and len(counts) > profile.order:
            deals = deals_for(misfit, _DEALS_A_STATE)
            for state, go_in in enumerate(stage.table(counts[0].play)):
                mean, error = mean_remainders(stage.at(state), go_in, deals, seed=state)
                worth[state] += mean
                # Each hand of a game has its own sample, so their errors add as squares.
                doubts[state] += error.max() / np.sqrt(1 + 2 * stage.rules.legs)
        return worth, np.reshape(doubts * stage.state_pots, (len(stage.seatings), -1))

    def _keep(self, search: Search) -> None:
        profile, stage = self.profile, search.stage
        tables = np.split(stage.table(search.best[0].play), len(stage.seatings))
        profile.plays |= dict(zip(stage.seatings, tables, strict=True))
        profile.gain = max(profile.gain, search.error)
        profile.exact &= profile.whole and len(stage.pots) == 1


def too_large(space: StateSpace) -> InputError:
    rules = space.rules
    cures = ["fewer seats", *["fewer legs"] * (rules.legs > 1), *["no cap"] * bool(rules.cap)]
    return InputError(
        f"this table has {space.size:,} scores and pots, which is too many to solve at its size: "
        f"try {' or '.join(cures)}; it can still be played with simple bots"
    )


def _endless(stage: PaidStates, locked: bool) -> EndlessError:
    rules, carried = stage.rules, stage.continuation.carried
    where = (
        f"at legs {','.join(map(str, stage.seatings[0].legs))}" if rules.legs else "at this table"
    )
    if rules.cap is None:
        what, cure = f"the pot is expected to grow {carried:.3f} times a hand", "set a cap"
    elif rules.cap_winnings:
        what, cure = "a large pot is paid in as fast as it is won", "set cap_winnings = false"
    else:
        what, cure = (
            "the pot is all but never won",
            "try " + ("other rules", "tighter players")[locked],
        )
    return EndlessError(
        f"{where} {what}, so a game has no finite value: {cure}, or use 'guts match'"
    )


def kept_profile(key: object, space: StateSpace, make: Callable[[], Profile]) -> Profile:
    """The profile that `make` gives for `space`, by way of the user's cache."""

    def packed() -> dict[str, Any]:
        profile = make()
        later = profile.continuation
        values = {n: [getattr(v, n) for v in later.known.values()] for n in SeatingValues._fields}
        plays = {"played": list(profile.plays), "plays": list(profile.plays.values())}
        arrays = values | plays | {"known": list(later.known)}
        return {name: np.array(each) for name, each in arrays.items()} | {
            "figures": [profile.order, profile.whole, profile.gain, bool(profile.exact)],
            "space": [later.space.more_pots, later.space.few_pots, later.heavy_tail],
        }

    def by_seating(name: str, values: Any) -> dict[Seating, Any]:
        seatings = (Seating(*map(tuple, each)) for each in kept[name].tolist())
        return dict(zip(seatings, values, strict=True))

    kept = cache.remember(key, packed)
    more_pots, few_pots, heavy_tail = kept["space"]
    later = Continuation(replace(space, more_pots=tuple(more_pots), few_pots=few_pots))
    later.known = by_seating("known", map(SeatingValues, *(kept[n] for n in SeatingValues._fields)))
    later.heavy_tail = heavy_tail
    return Profile(later, by_seating("played", kept["plays"]), *kept["figures"])
