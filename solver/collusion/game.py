"""The whole game of a team: its play at each seating and pot, and what later hands are worth.

Play and worth are improved in turn. The first rounds ignore card removal, which makes them quick.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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

    honest: Floats  # [spot, hand]: the equilibrium
    others: Floats  # the same, or with the defender's play
    mix: Mix
    gap: float = 0.0  # in pots: what the search for a defence left open


class TeamSeating:
    """One place of the deal, at every pot."""

    def __init__(
        self, later: Continuation, seating: Seating, honest: Sequence[Floats], signals: bool
    ) -> None:
        self.later, self.kinds, self.signals = later, seating.kinds, signals
        self.members = [seat for seat, kind in enumerate(seating.kinds) if kind == MEMBER]
        self.sides = Sides(later.rules, self.members)
        self.transition = later.after(seating, self.sides.endings(self.members), later.pots)
        self.plays = [PotPlay(each, each, [] if signals else [(1.0, each)]) for each in honest]

    def count_to(self, order: int) -> None:
        self.tally = Tally(self.sides, order)
        self.team: Team = Agreed(self.tally)
        if self.signals:
            self.team = Signals(self.tally, team_deals(self.sides.rules, len(self.members)))

    def facings(self) -> Iterator[tuple[PotPlay, Facing]]:
        paid = self.later.paid(self.transition, self.members).sum(-1) / self.later.pots[:, None]
        shape = self.sides.shape(self.members)
        for play, payoffs in zip(self.plays, paid, strict=True):
            yield play, Facing(self.tally, play.others, payoffs.reshape(shape))

    def improve(self, afresh: bool, defence_goal: float | None) -> None:
        """Each pot also tries honest play, and the plans of the pot below."""
        below: list[Any] = []
        for play, facing in self.facings():
            honest: list[Any] = [] if self.signals else [play.honest]
            plans = honest + [plan for _, plan in play.mix] + below * afresh
            if defence_goal:
                found = Defence(self.team, facing).solve(
                    plans, afresh, defence_goal, _DEFENCE_STEPS
                )
                play.mix, play.others, play.gap = found
            else:
                play.mix = [(1.0, self.team.replies(facing, plans, afresh)[0][1])]
            below = [plan for _, plan in play.mix[:3]]

    def doubts(self) -> Floats:
        """[pot]: what sampling and an unfinished defence leave open, in dollars a member."""
        if not isinstance(self.team, Signals):
            return np.zeros(len(self.plays))
        left = [p.gap + NORMAL_MARGIN * self.team.sampling_error(it) for p, it in self.facings()]
        return np.asarray(self.later.pots * left / len(self.members))

    def hand(self, place: int, apart: bool) -> tuple[Floats, Floats]:
        """The chances of the endings at one pot, and the cash that each seat expects.

        The members pool their cash. So do the others, unless they are to be told `apart`.
        """
        play, others = self.plays[place], list(self.sides.others)
        team = self.team.polynomials(play.mix)
        chances = self.chances(play.others, team).ravel()
        cash = chances @ self.transition.settled.cash[place]
        for side in (self.members, others):
            cash[side] = cash[side].mean()
        if apart and self.later.space.turns and len(others) > 1:
            cash[others] = [self._cash_apart(place, seat, team) for seat in others]
        return chances, cash

    def chances(self, others: Floats, polynomials: Floats) -> Floats:
        """Of the endings, shaped as `Sides.shape`."""
        rest = self.tally.group(self.sides.others, others, self.tally.other_ties)
        return self.tally.ending_chances(polynomials[self.sides.move_of], rest)

    def _cash_apart(self, place: int, seat: int, polynomials: Floats) -> float:
        """What one of the others expects from this hand, in dollars."""
        sides, tally, others = self.sides, self.tally, self.plays[place].others
        ties = sides.ties(sides.but([seat]))
        team = to_points(tally.team_ties, ties) @ to_ties(tally.team_ties) @ polynomials
        rest = tally.group(sides.but([seat, *self.members]), others, ties) * team[sides.move_of]
        chances = tally.ending_chances(tally.group([seat], others, 2), rest)
        settled = sides.endings([seat]).settle(sides.rules, self.later.pots[[place]])
        return float(chances.ravel() @ settled.cash[0, :, seat])


class TeamGame:
    """Players are numbered clockwise. In turn, each of the others is a kind of its own."""

    def __init__(
        self, rules: DropRules, members: Sequence[int], pot: float, signals: bool, defended: bool
    ) -> None:
        self.rules, self.pot = rules, pot
        self.later = later = Continuation(_state_space(rules, members, pot))
        (self.orbit,) = later.space.orbits
        playbook = make_playbook(solve(rules, pot))
        self.equilibrium = playbook.solution
        honest = [go_in_table(playbook.at(each)) for each in later.pots.tolist()]
        self.seatings = [TeamSeating(later, seating, honest, signals) for seating in self.orbit]
        self._transitions = [seating.transition for seating in self.seatings]
        # A team with signals has far more replies; and a sample is not worth fitting closely.
        goal = (1e-4 if can_list(rules, len(members)) else 5e-4) if signals else 1e-5
        self._defence_goal = goal if defended else 0.0
        self.unsettled = np.inf  # of the pot: what was left to gain in a hand at the end

    def solve(self, order: int) -> float:
        """Gives about how far the team's share of the pot may be off, card removal aside."""
        for each in sorted({0, min(order, 1), order}):
            if self._runs_away:  # which a rougher count does not prove
                self.later.known.clear()
            self._rounds(each, max(_SETTLED if each == order else _ROUGHLY, self._defence_goal))
        if self._defence_goal:
            self._defend()
        if self._runs_away:
            cure = "set a cap" if self.rules.cap is None else "take a smaller team"
            raise EndlessError(
                f"this team can keep a game going for ever, so its gain has no limit: {cure}"
            )
        doubts = np.array([seating.doubts() for seating in self.seatings])
        self.later.close(self.orbit, self._transitions, self._refit(apart=True)[1], doubts)
        place, members = self.later.grid.nearest(self.pot), len(self.seatings[0].members)
        doubt = np.mean([self.later.values_of(seating).doubt[place] for seating in self.orbit])
        return float(doubt * members / self.later.pots[place])

    def losses(self) -> dict[int, float]:
        """By each other player: in dollars, over the places that the deal may start in."""
        edges = np.array([self.later.edges_at(seating, self.pot) for seating in self.orbit])
        kinds, players = np.array([s.kinds for s in self.orbit]), enumerate(self.later.space.kinds)
        return {p: -float(edges[kinds == kind].mean()) for p, kind in players if kind != MEMBER}

    def gain_to(self, order: int) -> float:
        """What the same play would seem to gain, with card removal counted only so far."""
        known, usual = dict(self.later.known), self.seatings[0].tally.order
        self._count_to(order)
        self._refit()
        gain, self.later.known = sum(self.losses().values()), known
        self._count_to(usual)
        return gain

    def _count_to(self, order: int) -> None:
        for seating in self.seatings:
            seating.count_to(order)

    def _refit(self, apart: bool = False) -> tuple[float, Floats]:
        """Value later hands by this play. Gives how far that moved, and the endings' chances."""
        later, old, chances, worth = self.later, self._edges(), [], []
        for seating in self.seatings:
            played = [seating.hand(place, apart) for place in range(len(later.pots))]
            by_ending, cash = (np.array(each) for each in zip(*played, strict=True))
            chances.append(by_ending[:, None])
            worth.append(cash + (chances[-1] @ later.worth(seating.transition))[:, 0])
        gaps = np.array(worth) - later.pots[:, None] / self.rules.seats - old
        by_role = gaps[..., later.space.roles(self.orbit[0]).seats]
        later.refit(self.orbit, self._transitions, np.array(chances), by_role)
        return float((abs(self._edges() - old) / later.pots[:, None]).max()), np.array(chances)

    def _rounds(self, order: int, goal: float) -> None:
        """Where counts are quick, the first rounds search from fresh starts. The rest refine."""
        self._count_to(order)
        few_decks, defended = len(self.seatings[0].tally.weights) <= _FEW_DECKS, self._defence_goal
        searches = int(few_decks and not defended) if order else 2
        for done in track(range(_MOST_ROUNDS), "Planning"):
            for seating in self.seatings:
                seating.improve(done < searches, goal if defended else None)
            moved = self._refit()[0]
            self.unsettled = max(moved, *(p.gap for each in self.seatings for p in each.plays))
            # Play that improves on a real one and never ends gains without limit, if unopposed.
            endless = self._runs_away and done and not defended
            if endless or (moved <= 3 * goal and done + 1 >= searches):
                return

    def _defend(self) -> None:
        """The defender's best reply over the whole game, so that the team is sure of its worth."""
        for _ in track(range(_MOST_ROUNDS), "Defending"):
            for seating in self.seatings:
                for play, facing in seating.facings():
                    play.others = Defence(seating.team, facing).best(play.mix)
            if self._refit()[0] <= self._defence_goal / 100:
                return

    def _edges(self) -> Floats:
        return np.array([self.later.values_of(seating).edges for seating in self.orbit])

    @property
    def _runs_away(self) -> bool:
        return self.later.runs_away and abs(sum(self.losses().values())) > _ROUGHLY * self.pot


def _state_space(rules: DropRules, members: Sequence[int], pot: float) -> StateSpace:
    turns, cap = not rules.together, in_proportion_up_to(rules) or np.inf
    kinds = tuple(MEMBER if p in members else 1 + p * turns for p in range(rules.seats))
    small = [pot * times for times in _MORE_POTS if times == 1 or pot * times < 2 * cap]
    large = [cap * times for times in _MORE_CAPS if cap < np.inf]
    return StateSpace(rules, kinds, turns, () if pots_play_alike(rules) else (*small, *large))
