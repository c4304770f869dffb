"""How likely a hand is to beat another player's, from counts of what players held in self-play."""

from typing import NamedTuple

import numpy as np

from games.arrays import Floats
from solver.rounds.format_1.sight import GRADES, TELLS, Feature, Sight, rivals
from solver.rounds.kernels import Array

STRAY = 0.03  # any hand is taken to declare at least this often, so that none is ruled out
BORROWED = 2  # hands of each grade that a stance borrows from all of its seat's stances

# A standing is how a player looks to a rival: its chance of winning, going by their clues alone.
# These chances divide the standings towards a stranger, and towards a rival met at a showdown.
STRANGER_STEPS = (0.56, 0.44)
MET_STEPS = (0.88, 0.7, 0.501, 0.3, 0.12)
STANDINGS = len(STRANGER_STEPS) + len(MET_STEPS) + 2


class Beliefs(NamedTuple):
    """Every table leads with the pot. The first three give the chance that a grade wins."""

    waiting: Array  # [round, clue, grade]: against a player who has yet to declare
    declared: Array  # [round, clue, grade]: against one who has, and whose cards were shown
    strangers: Array  # [stance, tell, grade]: against one who has, and whose cards were not
    standings: Array  # [round, the player's clue, the rival's]

    @classmethod
    def from_counts(cls, by_clue: Array, by_stance: Array) -> "Beliefs":
        """Both count hands by [dealt or declared, pot, ..., grade]."""
        dealt, declared = by_clue.astype(np.float32)
        dealt = dealt + 1 / GRADES
        turns, declarations = by_stance.astype(np.float32)
        usual = declarations.sum(axis=-2, keepdims=True) / (turns.sum(axis=-2, keepdims=True) + 1)
        keenness = (declarations + BORROWED * usual) / (turns + BORROWED) + STRAY
        strangers = keenness[..., None, :] * dealt[:, :, None, None, :TELLS]
        tables = map(_beaten, (dealt, declared + STRAY * dealt, strangers))
        return cls._make([*tables, _standings(dealt)])

    def standing(self, sight: Sight, pot: int, way: int) -> Array:
        """The worst towards a rival that the player has met, or else towards any rival."""
        table, clues = self.standings[pot, sight.round], sight.clues[way]
        met = clues >= TELLS
        own = np.maximum(clues[sight.seat] * met, sight.tell)
        standings = table.take(own.astype(np.intp) * len(table) + clues)
        return np.asarray((standings * rivals(sight.before, pot + 1, len(clues))).max(axis=0))

    def surprise(self, sight: Sight, pot: int, way: int, steps: int) -> Feature:
        """Where the player's hand lies among those that its own clue leads others to expect."""
        share = self.against_waiting(sight, pot, way, slice(sight.seat, sight.seat + 1))
        return Feature(np.minimum(share * steps, steps - 1).astype(np.int8), steps)

    def against_waiting(self, sight: Sight, pot: int, way: int, seats: slice) -> Floats:
        entries = sight.clues[way, seats].astype(np.intp) * GRADES + sight.grades[way]
        return np.asarray(self.waiting[pot, sight.round].take(entries).prod(axis=0))

    def against_declarers(self, sight: Sight, pot: int, way: int) -> Array:
        chance = np.ones(sight.before.shape[1], np.float32)
        for seat, action in enumerate(sight.before):
            tables = np.flatnonzero(action == pot + 1)
            clues, grades = sight.clues[way, seat][tables], sight.grades[way][tables]
            tell = sight.stances[seat][tables] * TELLS + np.minimum(clues, TELLS - 1)
            chance[tables] *= np.where(
                clues < TELLS,
                self.strangers[pot].take(tell * GRADES + grades),
                self.declared[pot, sight.round].take(clues.astype(np.intp) * GRADES + grades),
            )
        return chance

    def winning_chance(self, sight: Sight, pot: int, way: int) -> Array:
        """Against all who have declared for the pot, and all who are yet to declare.

        A dealer with nobody to beat looks to the next round, where everyone is a rival.
        """
        chance = self.against_declarers(sight, pot, way)
        if sight.seat + 1 < len(sight.legs):
            return chance * self.against_waiting(sight, pot, way, slice(sight.seat + 1, None))
        contested = (sight.before == pot + 1).any(axis=0)
        return np.where(contested, chance, self.against_waiting(sight, pot, way, slice(-1)))


def _standings(dealt: Array) -> Array:
    shares = dealt / dealt.sum(axis=-1, keepdims=True)
    chances = shares @ _beaten(dealt).swapaxes(-1, -2)
    stranger, met = (np.digitize(chances, steps) for steps in (STRANGER_STEPS, MET_STEPS))
    shown = np.arange(chances.shape[-1]) >= TELLS
    return np.asarray(np.where(shown, met + len(STRANGER_STEPS) + 1, stranger), np.uint8)


def _beaten(hands: Array) -> Array:
    """The share of `hands` below each grade. Its own grade counts as half."""
    below = hands.cumsum(axis=-1)
    return np.asarray((below - hands / 2) / below[..., -1:], np.float32)
