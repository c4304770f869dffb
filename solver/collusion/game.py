"""The whole game of a team: its play at each seating and pot, and what later hands are worth.

Play and worth are improved in turn. The first rounds ignore card removal, which makes them quick.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.stakes import in_proportion_up_to, pots_play_alike
from solver.bots.strategy import go_in_table
from solver.collusion.agreed import Agreed
from solver.collusion.defence import Defence, Mix, Team
from solver.collusion.sides import Sides
from solver.collusion.signals import Signals, can_list, team_deals
from solver.collusion.tally import Facing, Tally, to_points, to_ties
from solver.drop.continuation import Continuation
from solver.drop.profiles import EndlessError
from solver.drop.states import Seating, StateSpace
from solver.families import make_playbook, solve
from solver.results.solution import NORMAL_MARGIN
from solver.system.progress import track

MEMBER = 0  # the team's kind in a seating

_MORE_POTS = (1, 2, 3, 4, 5, 6)  # times the first: a match leaves a multiple of the pot
_MORE_CAPS = (2.5, 5)
_MOST_ROUNDS = 12
_SETTLED = 1e-7  # of the pot
_ROUGHLY = 1e-4
_FEW_DECKS = 20
_DEFENCE_STEPS = 30


@dataclass(eq=False)
class PotPlay:
    """How one seating plays one pot."""

    place: int  # of the pot
    honest: Floats  # [spot, hand]: the equilibrium
    others: Floats  # the same, or with the defender's play
    mix: Mix
    spare: list[Any] = field(default_factory=list)
    gap: float = 0.0


class TeamSeating:
    """One place of the deal, at every pot."""

    def __init__(self, continuation: Continuation, seating: Seating, signals: bool) -> None:
        self.continuation, self.seating, self.signals = continuation, seating, signals
        self.members = [seat for seat, kind in enumerate(seating.kinds) if kind == MEMBER]
        self.sides = Sides(continuation.rules, self.members)
        self.transition = continuation.after(
            seating, self.sides.endings(self.members), continuation.pots
        )
        self.states: list[PotPlay] = []
        self.count_to(0)

    def count_to(self, order: int) -> None:
        self.tally = Tally(self.sides, order)
        self.team: Team = Agreed(self.tally)
        if self.signals:
            self.team = Signals(self.tally, team_deals(self.sides.rules, len(self.members)))

    def facings(self) -> Iterator[tuple[PotPlay, Facing]]:
        paid = self.continuation.paid(self.transition, self.members)
        for state, pot, payoffs in zip(
            self.states, self.continuation.pots, paid.sum(-1), strict=True
        ):
            shaped = payoffs.reshape(self.sides.shape(self.members)) / pot
            yield state, Facing(self.tally, state.others, shaped)

    def doubts(self) -> Floats:
        """[pot]: what sampling and an unfinished defence leave open, in dollars a member."""
        if not isinstance(self.team, Signals):
            return np.zeros(len(self.states))
        open_ = [
            s.gap + NORMAL_MARGIN * self.team.sampling_error(facing) for s, facing in self.facings()
        ]
        return np.asarray(self.continuation.pots * open_ / len(self.members))

    def hand(self, state: PotPlay, apart: bool) -> tuple[Floats, Floats]:
        """The chances of the endings, and the cash that each seat expects from the hand.

        The members pool their cash. So do the others, unless they are to be told `apart`.
        """
        team, others = self.team.polynomials(state.mix), list(self.sides.others)
        chances = self.chances(state, team).ravel()
        cash = chances @ self.transition.settled.cash[state.place]
        for side in (self.members, others):
            cash[side] = cash[side].mean()
        if apart and self.continuation.space.turns and len(others) > 1:
            cash[others] = [self._cash_apart(state, seat, team) for seat in others]
        return chances, cash

    def chances(self, state: PotPlay, polynomials: Floats) -> Floats:
        """Of the endings, shaped as `Sides.shape`."""
        others = self.tally.group(self.sides.others, state.others, self.tally.other_ties)
        return self.tally.ending_chances(polynomials[self.sides.move_of], others)

    def _cash_apart(self, state: PotPlay, seat: int, polynomials: Floats) -> float:
        """What one of the others expects from this hand, in dollars."""
        sides, tally = self.sides, self.tally
        ties, pot = sides.ties(sides.but([seat])), self.continuation.pots[[state.place]]
        team = to_points(tally.team_ties, ties) @ to_ties(tally.team_ties) @ polynomials
        rest = tally.group(sides.but([seat, *self.members]), state.others, ties)
        chances = tally.ending_chances(
            tally.group([seat], state.others, 2), rest * team[sides.move_of]
        )
        settled = sides.endings([seat]).settle(sides.rules, pot)
        return float(chances.ravel() @ settled.cash[0, :, seat])


class TeamGame:
    """Players are numbered clockwise. In turn, each of the others is a kind of its own."""

    def __init__(
        self, rules: DropRules, members: Sequence[int], pot: float, signals: bool, defended: bool
    ) -> None:
        self.rules, self.pot, self.signals, self.defended = rules, pot, signals, defended
        self.continuation = Continuation(_state_space(rules, members, pot))
        (self.orbit,) = self.continuation.space.orbits
        self.seatings = [TeamSeating(self.continuation, seating, signals) for seating in self.orbit]
        self._transitions = [seating.transition for seating in self.seatings]
        playbook = make_playbook(solve(rules, pot))
        self.equilibrium = playbook.solution
        for place, known in enumerate(self.continuation.pots.tolist()):
            honest = go_in_table(playbook.at(known))
            for seating in self.seatings:
                mix = [] if signals else [(1.0, honest)]
                seating.states.append(PotPlay(place, honest, honest, mix))
        self.moved = np.inf  # how far the last round changed any worth, as a share of its pot

    def solve(self, order: int) -> None:
        for each in sorted({0, min(order, 1), order}):
            if self._runs_away:  # which a rougher count does not prove
                self.continuation.known.clear()
            self.count_to(each)
            few_decks = len(self.seatings[0].tally.weights) <= _FEW_DECKS
            searches = 2 if not each else int(few_decks and not self.defended)
            self._rounds(searches, _SETTLED if each == order else _ROUGHLY)
        if self.defended:
            self._defend()
        if self._runs_away:
            cure = "set a cap" if self.rules.cap is None else "take a smaller team"
            raise EndlessError(
                f"this team can keep a game going for ever, so its gain has no limit: {cure}"
            )
        chances = self.refit(apart=True)[1]
        doubts = np.array([seating.doubts() for seating in self.seatings])
        self.continuation.close(self.orbit, self._transitions, chances, doubts)

    def count_to(self, order: int) -> None:
        for seating in self.seatings:
            seating.count_to(order)

    def edges(self) -> Floats:
        """[seating, seat] at the first pot, in dollars."""
        return np.array([self.continuation.edges_at(seating, self.pot) for seating in self.orbit])

    def gain(self) -> float:
        """The team's, in dollars, over the places that the deal may start in."""
        seated = zip(self.edges(), self.seatings, strict=True)
        return float(np.mean([edges[seating.members].sum() for edges, seating in seated]))

    def gain_to(self, order: int) -> float:
        """What the same play would seem to gain, with card removal counted only so far."""
        known, usual = dict(self.continuation.known), self.seatings[0].tally.order
        self.count_to(order)
        self.refit()
        gain, self.continuation.known = self.gain(), known
        self.count_to(usual)
        return gain

    def doubt(self) -> float:
        """About how far `gain` may be off, card removal aside."""
        place = self.continuation.grid.nearest(self.pot)
        each = np.mean(
            [self.continuation.values_of(seating).doubt[place] for seating in self.orbit]
        )
        return float(
            each * len(self.seatings[0].members) * self.pot / self.continuation.pots[place]
        )

    @property
    def unsettled(self) -> float:
        return max(self.moved, *(state.gap for each in self.seatings for state in each.states))

    def refit(self, apart: bool = False) -> tuple[float, Floats]:
        """Value later hands by this play. Gives how far that moved, and the endings' chances."""
        old, chances, worth = self._all_edges(), [], []
        for seating in self.seatings:
            played = [seating.hand(state, apart) for state in seating.states]
            by_ending, cash = (np.array(each) for each in zip(*played, strict=True))
            chances.append(by_ending[:, None])
            worth.append(cash + (chances[-1] @ self.continuation.worth(seating.transition))[:, 0])
        gap = np.array(worth) - self.continuation.pots[:, None] / self.rules.seats - old
        leaders = self.continuation.space.roles(self.orbit[0]).seats
        self.continuation.refit(self.orbit, self._transitions, np.array(chances), gap[..., leaders])
        moved = abs(self._all_edges() - old) / self.continuation.pots[:, None]
        return float(moved.max()), np.array(chances)

    def _rounds(self, searches: int, goal: float) -> None:
        """The first rounds are `searches` from fresh starts; the rest refine what was found."""
        if self.defended:
            goal = max(goal, self._defence_goal)
        for done in track(range(_MOST_ROUNDS), "Planning"):
            for seating in self.seatings:
                self._improve(seating, done < searches, goal)
            self.moved = self.refit()[0]
            # Play that improves on a real one and never ends gains without limit, if unopposed.
            if self._runs_away and done and not self.defended:
                return
            if self.moved <= 3 * goal and done + 1 >= searches:
                return

    def _improve(self, seating: TeamSeating, afresh: bool, goal: float) -> None:
        """Each pot also tries the plans of the pot below, and honest play."""
        below: list[Any] = []
        for state, facing in seating.facings():
            known = [plan for _, plan in state.mix]
            honest: list[Any] = [] if self.signals else [state.honest]
            if self.defended:
                plans = known + state.spare + below * afresh + honest
                found = Defence(seating.team, facing).solve(plans, afresh, goal, _DEFENCE_STEPS)
                state.mix, state.others, state.gap = found[:3]
                state.spare = found.spare[-len(found.mix) - 1 :]
            else:
                _, best = seating.team.replies(facing, honest + known + below * afresh, afresh)[0]
                state.mix = [(1.0, best)]
            below = [plan for _, plan in state.mix[:3]]

    def _defend(self) -> None:
        """The defender's best reply over the whole game, so that the team is sure of its worth."""
        for _ in track(range(_MOST_ROUNDS), "Defending"):
            for seating in self.seatings:
                for state, facing in seating.facings():
                    state.others = Defence(seating.team, facing).best(state.mix)
            if self.refit()[0] <= self._defence_goal / 100:
                return

    def _all_edges(self) -> Floats:
        return np.array([self.continuation.values_of(seating).edges for seating in self.orbit])

    @property
    def _defence_goal(self) -> float:
        """A team with signals has far more replies; and a sample is not worth fitting closely."""
        if not self.signals:
            return 1e-5
        return 1e-4 if can_list(self.rules, len(self.seatings[0].members)) else 5e-4

    @property
    def _runs_away(self) -> bool:
        return self.continuation.runs_away and abs(self.gain()) > _ROUGHLY * self.pot


def _state_space(rules: DropRules, members: Sequence[int], pot: float) -> StateSpace:
    turns, cap = not rules.together, in_proportion_up_to(rules) or np.inf
    kinds = tuple(MEMBER if p in members else 1 + p * turns for p in range(rules.seats))
    small = [pot * times for times in _MORE_POTS if times == 1 or pot * times < 2 * cap]
    large = [cap * times for times in _MORE_CAPS if cap < np.inf]
    return StateSpace(rules, kinds, turns, () if pots_play_alike(rules) else (*small, *large))
