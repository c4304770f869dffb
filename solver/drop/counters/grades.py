"""All that a counter needs of the cards: how hands turn into grades at the showdown, and back."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import prod

import numpy as np

from games.arrays import Floats, Ints, adding_up
from games.drop import DropRules
from games.drop.stakes import tiers
from solver.drop.counters.holdings import Holdings, holdings
from solver.drop.counters.signed_decks import SignedDecks

_WIDE_BAND = 300  # holdings of a grade, times the decks
_FEW = 3000  # holdings


@dataclass(frozen=True, eq=False)
class Grades:
    """A grade is a level for each way to win. They run from the weakest first level up."""

    held: Holdings
    levels: Ints  # [way, grade]
    of: Ints  # [grade of the holdings]: this one
    rounded: bool  # whether hands that differ share a grade

    def __len__(self) -> int:
        return len(self.levels[0])

    @cached_property
    def chances(self) -> Floats:
        """Of a player's hand; or half that and half the dummy's, if it has a listing of its own."""
        listings = [each for each in (self.held, self.held.dummy) if each]
        by_listing = [np.bincount(self.of[e.grade], e.chances, len(self)) for e in listings]
        return np.asarray(np.mean(by_listing, axis=0))

    @cached_property
    def quartiles(self) -> Ints:
        """[weaker or stronger, way, grade]: two usual members, which tie only if most do."""
        fine, order = _every_grade(self.held), np.argsort(self.of, kind="stable")
        wanted = self.chances.cumsum() - self.chances * np.array([[0.75], [0.25]])
        members = order.take(fine.chances[order].cumsum().searchsorted(wanted), mode="clip")
        return fine.levels[:, members].swapaxes(0, 1) if self.rounded else self.levels[None]

    @cached_property
    def by_holding(self) -> Ints:
        return self.of[self.held.grade]

    @cached_property
    def runs(self) -> tuple[Ints, Ints]:
        """The holdings in order of grade, and where each grade starts among them."""
        order = np.argsort(self.by_holding, kind="stable")
        return order, np.flatnonzero(np.diff(self.by_holding[order], prepend=-1))


def grades(rules: DropRules, most: float = np.inf) -> Grades:
    """If there are over `most`, neighbouring levels of one tier are merged."""
    held = holdings(rules)
    if held.levels.shape[1] <= most:
        return _every_grade(held)
    return _merged(held, tiers(rules).tobytes(), int(most))


@lru_cache(maxsize=8)
def _every_grade(held: Holdings) -> Grades:
    return Grades(held, held.levels, np.arange(held.levels.shape[1]), rounded=False)


@lru_cache(maxsize=16)
def _merged(held: Holdings, tier_bytes: bytes, most: int) -> Grades:
    fine, bands = _every_grade(held), most
    tier = np.frombuffer(tier_bytes, int)
    while True:
        levels = [
            _in_bands(level, fine.chances, bands, 0 if way else tier[: level.max() + 1])
            for way, level in enumerate(fine.levels)
        ]
        merged, grade = np.unique(levels, axis=1, return_inverse=True)
        if merged.shape[1] <= most or bands == 1:
            return Grades(held, merged, grade.ravel(), rounded=True)
        bands = bands * 7 // 8


def _in_bands(level: Ints, chances: Floats, bands: int, tier: Ints | int) -> Ints:
    """Each level moved up to the top of its band. Good hands get narrow bands."""
    above = (1 - np.bincount(level, chances).cumsum()).clip(0)
    band = (bands * (1 - np.sqrt(above))).astype(int) + tier
    return np.asarray((band.searchsorted(band, side="right") - 1)[level])


def graded_decks(graded: Grades, decks: SignedDecks, lump: Ints | None = None) -> "GradedDecks":
    """Dense arrays are quicker, unless hands have many holdings or a deck has few of them.

    With a `lump` for each hand, the lumps take the hands' place.
    """
    held = graded.held
    sparse = held.public is not None or held.dummy or len(held.hand) > len(held.hands) + _FEW
    if sparse or lump is not None:
        return _SparseDecks(graded, decks, held.hand if lump is None else lump[held.hand])
    wide = len(decks.weights) * len(held.hand) > _WIDE_BAND * len(graded)
    return (_BandedDecks if wide else GradedDecks)(graded, decks)


class GradedDecks:
    """Some signed decks, as two linear maps between hands and grades."""

    def __init__(self, grades: Grades, decks: SignedDecks) -> None:
        self.grades, self.held, self.weights = grades, grades.held, decks.weights
        order, self._starts = grades.runs
        self._hand, self._chances = self.held.hand[order], decks.chances[:, order]
        self._weighted = decks.weights[:, None] * decks.chances
        self.dummy = self._by_grade(self._chances)  # [deck, grade]: the chances of its hand
        self.total = decks.chances.sum(axis=1)  # [deck]: the chance of any hand at all

    def shown(self, often: Floats) -> Floats:
        """[state, deck, row, grade]: the chances of hands taken so `often` [state, row, hand]."""
        return self._by_grade(often.take(self._hand, -1)[:, None] * self._chances[:, None])

    def chance(self, often: Floats) -> Floats:
        """[state, deck, row]: the same, over all grades."""
        return self._chances @ often.take(self._hand, -1).swapaxes(1, 2)

    def by_hand(self, worth: Floats) -> Floats:
        """[state, row, hand]: each hand's chance times its `worth` [state, deck, row, grade].

        A worth that is the same for every grade may have a last axis of one.
        """
        if worth.shape[-1] == 1:
            return self.held.by_hand(worth[..., 0].swapaxes(1, 2) @ self._weighted)
        by_holding = np.einsum(
            "pdrh,dh->prh", worth.take(self.grades.by_holding, -1), self._weighted
        )
        return self.held.by_hand(by_holding)

    def _by_grade(self, by_holding: Floats) -> Floats:
        if len(self._starts) == len(self._hand):
            return by_holding
        return np.add.reduceat(by_holding, self._starts, axis=-1)


class _BandedDecks(GradedDecks):
    """Where a grade has many holdings, each takes one product of matrices for all the decks."""

    def shown(self, often: Floats) -> Floats:
        rows = np.split(often.take(self._hand, -1), self._starts[1:], axis=-1)
        decks = np.split(self._chances.T, self._starts[1:])
        by_grade = np.array(list(map(np.matmul, rows, decks)))  # [grade, state, row, deck]
        return np.ascontiguousarray(by_grade.transpose(1, 3, 2, 0))

    def by_hand(self, worth: Floats) -> Floats:
        if worth.shape[-1] == 1:
            return super().by_hand(worth)
        rows = np.ascontiguousarray(worth.transpose(3, 0, 2, 1)) * self.weights
        decks = np.split(self._chances, self._starts[1:], axis=1)
        in_order = np.concatenate(list(map(np.matmul, rows, decks)), axis=-1)
        return self.held.by_hand(in_order.take(np.argsort(self.grades.runs[0]), -1))


class _SparseDecks(GradedDecks):
    """The same maps as one sparse matrix, [deck * grade, hand]."""

    def __init__(self, grades: Grades, decks: SignedDecks, hand: Ints) -> None:
        self.grades, self.held, self.weights = grades, grades.held, decks.weights
        self._shape, hands = (len(decks.weights), len(grades)), hand.max() + 1
        deck, holding = np.nonzero(decks.chances)
        entries = deck * len(grades) + grades.by_holding[holding], hand[holding]
        self._map = adding_up(*entries, decks.chances[deck, holding], (prod(self._shape), hands))
        self._of_hands = np.array([np.bincount(hand, each) for each in decks.chances])
        self.total, self.dummy = self._of_hands.sum(axis=1), self._map.sum(1).reshape(self._shape)
        if self.held.dummy:
            its = grades.of[self.held.dummy.grade]
            self.dummy = np.array([np.bincount(its, each, len(grades)) for each in decks.dummy])

    def shown(self, often: Floats) -> Floats:
        found = self._map @ often.reshape(-1, often.shape[-1]).T
        return np.ascontiguousarray(
            found.reshape(*self._shape, *often.shape[:2]).transpose(2, 0, 3, 1)
        )

    def chance(self, often: Floats) -> Floats:
        return self._of_hands @ often.swapaxes(1, 2)

    def by_hand(self, worth: Floats) -> Floats:
        weighted = worth * self.weights[:, None, None]
        if worth.shape[-1] == 1:
            return np.asarray(weighted[..., 0].swapaxes(1, 2) @ self._of_hands)
        by_grade = weighted.transpose(1, 3, 0, 2).reshape(prod(self._shape), -1)
        return np.reshape((self._map.T @ by_grade).T, (len(worth), worth.shape[2], -1))
