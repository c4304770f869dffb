"""The counter for showdowns with one winner's side, where only the top hands matter.

A group of players is summed up by a polynomial for each grade. Its coefficient of x^c is the
chance that they declare as they did, that c of those who are in hold that grade, and that none
holds more. Independent players' polynomials multiply, so each is kept as its values at a few
points. Arrays are [state, deck, spot, point, grade]; for the seats yet to declare there is also an
axis, after the spot, for how many of them go in.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import repeat
from math import comb, prod
from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from solver.drop.counters.counter import Care, Counter, Play, Roles, Sums, Sweep
from solver.drop.counters.grades import GradedDecks, Grades
from solver.drop.counters.showdowns import Showdowns
from solver.drop.counters.tops import BEATEN, FOLDED, TOP, Tops

_MANY_GRADES = 40  # with so many, large ties are rare enough to be priced from small ones


class OneWay(Counter):
    SEES_SEATS = False
    marks = 0  # more points, each of which marks one player of a role

    def __init__(self, rules: DropRules, roles: Roles) -> None:
        super().__init__(rules, roles)
        self.tops = Tops(rules, self.held.most_tied)
        self.endings = self.tops.endings

    @classmethod
    def takes(cls, rules: DropRules, roles: Roles) -> bool:
        return len(rules.ways) == 1 and not rules.second_chance

    def work(self, grades: Grades) -> int:
        seats, sizes = self.rules.seats, self.roles.sizes
        together = seats * len(sizes) * (1 + seats - sizes.max()) // 2
        lines = together if self.rules.together else 2**seats
        holdings = len(self.held.hand) // self.held.publics // (8 if grades.rounded else 1)
        return int(lines * (self.tops.shape[3] * len(grades) + holdings))

    def prices(self, payoffs: Floats) -> Floats:
        """[state, role, *ending]."""
        return payoffs.swapaxes(1, 2).reshape(len(payoffs), -1, *self.tops.shape)

    def sweep(self, prices: Floats, decks: GradedDecks, care: Care) -> Sweep:
        count, points = len(decks.grades), self.tops.ties
        if care != "exact" and count > _MANY_GRADES:
            fine = self.held.most_tied - 1 - (count > 8 * _MANY_GRADES)
            points = min(points, 2 if care == "rough" else max(fine, 2))
        return _TopSweep(self, prices, decks, points)

    def reckons(self, prices: Floats, role: int, showdowns: Showdowns) -> Floats:
        endings = self.ending_of(showdowns, self.roles.seats[role])
        return prices[:, role].reshape(len(prices), -1).take(endings, axis=1)

    def ending_of(self, showdowns: Showdowns, seat: int) -> Ints:
        return self.tops.of(showdowns, seat)

    def as_endings(self, chances: Floats, alone_on_top: Floats) -> Floats:
        """From [state, *ending], less those of the marks: [state, in, dummy, mark, tier]."""
        return chances


class _Player(NamedTuple):
    goes_in: Floats  # a polynomial
    folds: Floats  # [state, deck, spot]: a chance
    weenie: Floats  # a polynomial for its folded hands, in the spot where nobody is in yet


class _Prices(NamedTuple):
    """What one seat is paid for each value of the other players' polynomial.

    Each is [state, 1, spot, own part * kind of top, later players in * point].
    """

    going_in: Floats  # as TOP, and then as BEATEN
    folding: Floats
    nobody_in: Floats  # as `going_in`


class _TopSweep(Sweep):
    def __init__(self, counter: OneWay, payoffs: Floats, decks: GradedDecks, points: int) -> None:
        self.rules, self.roles, self.tops = counter.rules, counter.roles, counter.tops
        self.payoffs, self.decks, self.in_turn = payoffs, decks, not counter.rules.together
        self.counter, self.ties = counter, points
        # [the role that is marked, or last no role; point]
        marked = np.eye(len(self.roles.seats) + 1, counter.marks)
        self.points = np.hstack([np.tile(_points(points)[0], (len(marked), 1)), marked])
        self.tier = self.tops.tier[decks.grades.levels[0]]  # [grade]
        self.dummy, self.dummy_endings = self._dummy()
        self._latest: dict[int, tuple[Floats, _Player]] = {}  # by mark, with the play behind it

    def sums(self, play: Play) -> Iterator[Sums]:
        return self._in_turn(play) if self.in_turn else self._together(play)

    def ending_chances(self, play: Play) -> Floats:
        if self.in_turn:
            players = [self._player(go_in, seat) for seat, go_in in enumerate(play)]
            table, weenies = _later(players)[0], np.prod([p.weenie for p in players], axis=0)
        else:
            table, weenies = self._crowd(play, self.roles.sizes.tolist())
        table = table[:, :, 0]
        table[:, :, 0] = weenies
        by_case = np.einsum(
            "pdkxg,dcg->pkcxg", table, self.decks.weights[:, None, None] * self.dummy
        )
        by_point = np.einsum("kec,pkcxg->pkexg", self.dummy_endings, by_case)
        by_grade = self._to_ties(self.roles.sizes.tolist()) @ by_point
        by_tier = by_grade @ np.eye(self.tops.shape[-1])[self.tier]
        # As a player on top sees it, or a beaten one if the dummy is there alone.
        chances = np.zeros((len(table), *self.tops.shape))
        chances[:, TOP, :, :, : self.ties - 1] = by_tier[:, :, :, 1 : self.ties]
        chances[:, BEATEN, :, 1, 0] = by_tier[:, :, 1, 0]
        return self.counter.as_endings(chances, by_tier[:, :, :, self.ties :]).reshape(
            len(table), 1, -1
        )

    def _in_turn(self, play: Play) -> Iterator[Sums]:
        players = [self._player(go_in, seat) for seat, go_in in enumerate(play) if seat]
        later = _later(players)
        weenies = [player.weenie for player in players]
        earlier = np.ones_like(players[0].goes_in[:, :, :1])
        for seat in range(self.rules.seats):
            others = (earlier[:, :, :, None] * each for each in _branches(later[seat]))
            reach = earlier[..., self.ties - 1, -1] * self._unseen(seat < len(players))
            yield self._sums(seat, others, np.prod(weenies, axis=0), reach)
            if seat < len(players):
                player = self._player(play[seat], seat)
                weenies[seat] = player.weenie
                both = np.empty((*earlier.shape[:3], 2, *earlier.shape[3:]))
                np.multiply(earlier, player.folds[..., None, None], out=both[:, :, :, 0])
                np.multiply(earlier, player.goes_in, out=both[:, :, :, 1])
                earlier = both.reshape(*earlier.shape[:2], -1, *earlier.shape[3:])

    def _together(self, play: Play) -> Iterator[Sums]:
        for role in range(len(self.roles.seats)):
            others, weenies = self._crowd(play, self.roles.others(role))
            reach = np.ones(others.shape[:3]) * self._unseen(True)
            yield self._sums(role, repeat(others), weenies, reach)

    def _unseen(self, later_players: bool) -> Floats:
        """[deck, 1]: the chance of any hands at all, for those who have not declared."""
        return np.asarray(self.decks.total[:, None] ** later_players * self.dummy[:, 0, :1])

    def _crowd(self, play: Play, sizes: Sequence[int]) -> tuple[Floats, Floats]:
        """So many players of each role: by how many go in, and with nobody in."""
        groups = []  # of players who are alike, with their number
        for role, (size, seat) in enumerate(zip(sizes, self.roles.seats, strict=True)):
            marked = min(size, self.counter.marks, 1)
            parts = (marked, role), (size - marked, -1)
            groups += [(count, self._player(play[seat], mark)) for count, mark in parts if count]
        (size, largest), *rest = sorted(groups, key=lambda group: -group[0])
        crowd, weenies = _alike(largest, size)
        for size, player in rest:
            for _ in range(size):
                crowd, weenies = _prepend(player, crowd), weenies * player.weenie
        return crowd, weenies

    def _to_ties(self, sizes: Sequence[int]) -> Floats:
        """[others on top and then marks, point], for a group with so many of each role."""
        ties, marks = self.ties, np.arange(self.counter.marks)
        found = np.zeros((ties + len(marks),) * 2)
        found[:ties, :ties] = _points(ties)[1]
        # Any one of a role may be the one that is marked; the first point has nobody on top.
        found[ties + marks, ties + marks] = np.take(sizes, marks)
        found[ties:, 0] = -found[ties:].sum(axis=1)
        found[1] -= found[ties:].sum(axis=0)
        return found

    def _sums(self, role: int, others: Iterator[Floats], weenies: Floats, reach: Floats) -> Sums:
        """From the others' polynomials after out and after in, and with nobody in.

        The first two are large, so they are made one at a time.
        """
        prices = self._prices[role]
        folding = self._paid(prices.folding, next(others))[0].sum(axis=-1)
        going_in = self._paid(prices.going_in, next(others))
        nobody_in = self._paid(prices.nobody_in, weenies[:, :, None, None])
        # One pass turns the rows of each kind into hands.
        shown = _by_own_grade(np.concatenate([nobody_in, going_in], axis=3))
        shown = self.decks.by_hand(shown)
        hidden = self.decks.by_hand(np.concatenate([folding, reach], axis=2)[..., None])
        value_out, reach = hidden[:, : folding.shape[2]], hidden[:, folding.shape[2] :]
        value_out[:, 0] += shown[:, 0]
        return Sums(np.array([value_out, shown[:, 1:]]), reach)

    def _paid(self, prices: Floats, others: Floats) -> Floats:
        """[own part, state, deck, spot, top grade], summed over later players in and points."""
        kinds = self._kinds
        by_kind = prices @ others.reshape(*others.shape[:3], -1, others.shape[-1])
        if kinds.shape[1] == 1:  # which is then certain
            return by_kind.transpose(3, 0, 1, 2, 4)
        by_kind = by_kind.reshape(*by_kind.shape[:3], -1, *kinds.shape[1:])
        return np.asarray(np.einsum("pdsrkg,dkg->rpdsg", by_kind, kinds))

    @cached_property
    def _kinds(self) -> Floats:
        """[deck, kind of top, grade]: its chance. Kinds go by the dummy's case, and then by tier.

        Grades of hands that were rounded together have tiers of their own, after the rest.
        """
        kind, count = self.tier, self.payoffs.shape[-1]
        if self.decks.grades.rounded:
            weaker, stronger = self.decks.grades.quartiles[:, 0]
            kind, count = kind + count * (weaker != stronger), 2 * count
        found = self.dummy[:, :, None] * np.eye(count)[:, kind]
        return found.reshape(len(found), -1, len(kind))

    def _player(self, go_in: Floats, mark: int) -> _Player:
        if self._latest.get(mark, [None])[0] is not go_in:
            self._latest[mark] = go_in, self._new_player(go_in, mark)
        return self._latest[mark][1]

    def _new_player(self, go_in: Floats, mark: int) -> _Player:
        # One more row, for the hands that fold while nobody is in.
        at = self.decks.shown(np.concatenate([go_in, 1 - go_in[:, :1]], axis=1))
        up_to = at.cumsum(axis=-1)
        polynomials = (self.points[mark, :, None] - 1) * at[..., None, :]
        polynomials += up_to[..., None, :]
        folds = self.decks.chance(1 - go_in)
        return _Player(polynomials[:, :, :-1], folds, polynomials[:, :, -1])

    def _dummy(self) -> tuple[Floats, Floats]:
        """Its *cases*: it does not play, or it is below the top grade, or at it.

        Gives their chances [deck, case, grade], and their endings [players in, on top, case].
        """
        at, plays = self.decks.dummy, self.tops.plays[:, None, None]
        endings = np.where(plays, [[0, 1, 0], [0, 0, 1]], [[1, 0, 0], [0, 0, 0]]) * 1.0
        if not self.rules.dummy_size:
            return np.ones((1, 1, 1)), endings[..., :1]
        any_hand = at.sum(axis=1, keepdims=True).repeat(at.shape[1], axis=1)
        return np.stack([any_hand, at.cumsum(axis=1) - at, at], axis=1), endings

    @cached_property
    def _prices(self) -> list[_Prices]:
        return [self._role_prices(role) for role in range(len(self.roles.seats))]

    def _role_prices(self, role: int) -> _Prices:
        payoffs = np.delete(self.payoffs[:, role], slice(self.ties, self.tops.ties), axis=-2)
        if self.decks.grades.rounded:
            payoffs = np.concatenate([payoffs, _untied(payoffs, self.ties)], axis=-1)
        payoffs[:, [BEATEN, FOLDED], :, 0, 0] = 0  # someone has to be on top
        payoffs[:, FOLDED, 0] = 0  # with nobody in, the weenie's prices apply
        by_point = self._to_ties(self.roles.others(role)).T @ payoffs
        # [state, players in, own part, dummy's case, tier, point]
        prices = np.einsum("kec,prkext->pkrctx", self.dummy_endings, by_point)
        before = role if self.in_turn else 0  # the seats whose declarations are seen
        earlier_in = np.bitwise_count(np.arange(2**before))
        others_in = earlier_in[:, None] + np.arange(self.rules.seats - before)

        def laid_out(parts: slice, players_in: Ints) -> Floats:
            found = np.moveaxis(prices[:, players_in, parts], 2, -2)  # to go beside the points
            return np.reshape(found, (len(found), 1, len(players_in), -1, prod(found.shape[-2:])))

        return _Prices(
            going_in=laid_out(slice(FOLDED), others_in + 1),
            folding=laid_out(slice(FOLDED, None), others_in),
            nobody_in=laid_out(slice(FOLDED), np.zeros((1, 1), int)),
        )


def _untied(payoffs: Floats, ties: int) -> Floats:
    """[state, *ending]: the same, if one of those on top is really the best, each as likely."""
    tie = np.arange(payoffs.shape[-2])
    own, dummy = (np.arange(3) == TOP)[:, None, None, None, None], np.arange(2)[:, None, None]
    rivals, lost = np.where(tie < ties, tie, 1)[:, None], payoffs[:, [BEATEN, BEATEN, FOLDED]]
    to_rival = lost[:, :, :, :1, np.where(tie < ties, 1, tie)]
    total = own * payoffs[:, :, :, :1, :1] + rivals * to_rival + dummy * lost[:, :, :, 1:, :1]
    return np.asarray(total / np.maximum(own + rivals + dummy, 1))


def _by_own_grade(paid: Floats) -> Floats:
    """From [TOP or BEATEN, ..., top grade]: a hand tops its own grade, or loses to one above."""
    so_far = paid[BEATEN].cumsum(axis=-1)
    return np.asarray(paid[TOP] + so_far[..., -1:] - so_far)


@cache
def _points(count: int) -> tuple[Floats, Floats]:
    """Where polynomials are kept, and the way back from there to [ties, point]."""
    points = (1 - np.cos(np.linspace(0, np.pi, count))) / 2
    return points, np.asarray(np.linalg.inv(np.vander(points, increasing=True)), float)


def _later(players: Sequence[_Player]) -> list[Floats]:
    """For each of `players`, and then for nobody: the polynomials from there on."""
    later = [np.ones((1,) * 6)]
    for player in reversed(players):
        later.insert(0, _prepend(player, later[0]))
    return later


def _prepend(player: _Player, later: Floats) -> Floats:
    after_out, after_in = _branches(later)
    goes_in = player.goes_in[:, :, :, None]
    both = np.empty((*goes_in.shape[:3], after_in.shape[3] + 1, *goes_in.shape[4:]))
    np.multiply(player.folds[..., None, None, None], after_out, out=both[:, :, :, :-1])
    np.multiply(goes_in, after_in[:, :, :, -1:], out=both[:, :, :, -1:])
    both[:, :, :, 1:-1] += goes_in * after_in[:, :, :, :-1]
    return both


def _alike(player: _Player, size: int) -> tuple[Floats, Floats]:
    """`size` such players, by the binomial theorem; and the same with nobody in."""
    crowd = np.ones((*player.goes_in.shape[:3], size + 1, *player.goes_in.shape[3:]))
    weenies = np.ones_like(player.weenie)
    for count in range(size):
        np.multiply(crowd[:, :, :, count], player.goes_in, out=crowd[:, :, :, count + 1])
        weenies *= player.weenie
    choices = np.array([comb(size, count) for count in range(size + 1)], float)
    crowd *= (choices * player.folds[..., None] ** np.arange(size, -1, -1))[..., None, None]
    return crowd, weenies


def _branches(later: Floats) -> tuple[Floats, Floats]:
    """The spots that follow a fold, and those that follow going in; one spot if that is unseen."""
    return (later[:, :, ::2], later[:, :, 1::2]) if later.shape[2] > 1 else (later, later)
