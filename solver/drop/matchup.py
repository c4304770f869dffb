"""A whole game between players who differ: some locked to their play, and the rest solved."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from games.drop.stakes import pots_play_alike
from solver.drop.counters.lines import own_spots
from solver.drop.measure import solved_quickly
from solver.drop.position import check_solvable, read_score
from solver.drop.profiles import kept_profile, make_profile
from solver.drop.solved import ARRAYS, Solved
from solver.drop.stage_game import Policy, StageGame
from solver.drop.states import Seating, StateSpace, seats_differ
from solver.results.keeps import own_seats
from solver.results.solution import Solution, worst

_MORE_CAPS = (2.5, 5, 8, 15)
_MORE_FIRST_POTS = (2, 3, 5, 6, 12)
_FEW_STATES = 60  # times the lines of a deal in turn; a finer grid of pots is then cheap


class Matchup:
    """`players` go clockwise from player 0. None is one to solve; the same policy is one kind.

    A `key` that tells these players from all others lets the cache keep the profile. A game that is
    `stopped` after each hand has an answer even where the pot would grow for ever. A `rough`
    profile counts less card removal in later hands, which will do where the players are estimates.
    """

    def __init__(
        self,
        rules: DropRules,
        players: Sequence[Policy | None],
        pot: float,
        key: object = None,
        stopped: bool = False,
        rough: bool = False,
    ) -> None:
        check_solvable(rules)
        self.rules, self.pot = rules, pot
        kinds = list(dict.fromkeys(players))
        self.locks = {kind: policy for kind, policy in enumerate(kinds) if policy is not None}
        space = self._space(tuple(map(kinds.index, players)))
        make = partial(make_profile, space, self.locks, rough=rough, stopped=stopped)
        whole_key = "best reply", rules, pot, stopped, rough, key
        self.profile = make() if key is None else kept_profile(whole_key, space, make)
        self.space = self.profile.continuation.space
        self._solved_at: dict[tuple[Seating, float], Solved] = {}

    @cached_property
    def edges(self) -> Floats:
        """[the seat that player 0 starts in, player]: what each earns in a game, net of antes."""
        found = []
        for seat in range(self.rules.seats):
            seating, places = self._seating(seat, ())
            found.append(
                np.roll(self.profile.continuation.edges_at(seating, self.pot)[places], -seat)
            )
        return np.array(found)

    @property
    def earnings(self) -> float:
        """Player 0's, over the seats that it may start in."""
        return float(self.edges[:, 0].mean())

    def go_in(self, pot: float, score: tuple[int, ...] = ()) -> Floats:
        """[spot, hand]: player 0's play, in whichever seat each spot belongs to."""
        seatings = (self._seating(seat, score)[0] for seat in range(self.rules.seats))
        return self._own_rows([self.profile.go_in(each, pot) for each in seatings], score)

    def solution(self, pot: float, score: tuple[int, ...] = ()) -> Solution:
        """The same with its values, solved for just this pot. Seat values are player 0's there."""
        rules, score = self.rules, read_score(self.rules, score)
        seatings = [self._seating(seat, score) for seat in range(rules.seats)]
        found = [self._solved(seating, pot) for seating, _ in seatings]
        arrays: dict[str, Any] = {
            name: self._own_rows([getattr(each, name) for each in found], score) for name in ARRAYS
        }
        mine = replace(
            found[0],
            shares=np.array(
                [found[seat].shares[at[seat]] for seat, (_, at) in enumerate(seatings)]
            ),
            accuracy=worst([each.accuracy for each in found]),
            next_pot=float(np.mean([each.next_pot for each in found])),
            keeps=own_seats([each.keeps for each in found]),
            **arrays,
        )
        alike = len(dict(seatings)) == 1 and len(set(score)) <= 1 and not self.space.turns
        solution = mine.solution(rules, pot, score, np.arange(rules.seats), alike)
        return replace(solution, notes=(), details={})

    def _solved(self, seating: Seating, pot: float) -> Solved:
        if (seating, pot) not in self._solved_at:
            self._solved_at[seating, pot] = self._solve(seating, pot)
        return self._solved_at[seating, pot]

    def _solve(self, seating: Seating, pot: float) -> Solved:
        if self.rules.exchange:
            from solver.drop.exchange.solving import solve_quickly

            return solve_quickly(self.profile, seating, pot, self.locks)
        stage = StageGame(self.profile.continuation, [seating], np.array([pot]), self.locks)
        return solved_quickly(stage, self.profile)

    def _seating(self, seat: int, score: tuple[int, ...]) -> tuple[Seating, Ints]:
        """With player 0 in `seat`."""
        kinds = np.roll(self.space.kinds, seat).tolist()
        return self.space.seating(kinds, score or (0,) * self.rules.seats)

    def _own_rows(self, by_seat: Sequence[Floats], score: tuple[int, ...]) -> Floats:
        """Each seat's spots from the table [..., spot, hand] in which player 0 sits there."""
        own, mine = own_spots(self.rules), np.empty_like(by_seat[0])
        for seat, table in enumerate(by_seat):
            place = self._seating(seat, score)[1][seat]
            mine[..., own[seat].numbers, :] = table[..., own[place].numbers, :]
        return mine

    def _space(self, kinds: tuple[int, ...]) -> StateSpace:
        """Seats and the pot's size matter only if the rules or the locked players make them."""
        rules, pot, start = self.rules, self.pot, read_score(self.rules, ())
        tried = [
            [policy(times * pot, start) for times in (1, 4, 50)] for policy in self.locks.values()
        ]
        by_seat = any((tables[0] != tables[0][0]).any() for tables in tried)
        by_pot = any(not np.array_equal(table, tables[0]) for tables in tried for table in tables)
        space = StateSpace(rules, kinds, seats_differ(rules) or by_seat)
        if pots_play_alike(rules) and not by_pot:
            return space
        space = replace(space, more_pots=(pot,))
        if space.size * (2**rules.seats / 8 if space.turns else 1) > _FEW_STATES:
            return space
        more = [
            pot * times for times in _MORE_FIRST_POTS if pot * times < 2 * (rules.cap or np.inf)
        ]
        more += [rules.cap * times for times in _MORE_CAPS] if rules.cap else []
        return replace(space, more_pots=(pot, *more))
