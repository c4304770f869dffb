"""A strategy: how often each hand goes in at each spot, whatever the pot and the score."""

from abc import abstractmethod
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from games.arrays import Floats
from games.declaring import declaring
from games.drop import DropRules
from games.drop.rules import drop_rules
from games.envs import Views
from games.errors import InputError
from games.families import listed_hands
from games.hands import Hands
from games.rules import Rules
from games.table import OUT, View
from solver.bots.bot import BatchBot
from solver.results.keeps import Keeps, after_declaring
from solver.results.solution import Solution, out_and_in

ANY_GAME = "use equilibrium, mistakes:0.1, random, always or never"


class DeclaringBot(BatchBot):
    """Has a mind of its own only in declaring. It passes its lower card, and keeps plainly."""

    @abstractmethod
    def declares(self, view: View) -> Floats: ...

    @abstractmethod
    def batch_go_in(self, views: Views) -> Floats: ...

    def chances(self, view: View) -> Floats:
        if OUT in view.legal:
            return self.declares(view)
        return after_declaring(self.keeps(view.pot, view.score), view)

    def batch_chances(self, views: Views) -> Floats:
        return np.where(views.passing, 0.0, self.batch_go_in(views))

    def keeps(self, pot: float, score: tuple[int, ...]) -> Keeps | None:
        from solver.drop.exchange.choices import plain_keeps

        rules = drop_rules(self.rules, "an exchange")
        return plain_keeps(rules, pot) if rules.exchange else None


class Strategy(DeclaringBot):
    """`go_in` is [hand] for one range everywhere, or [spot, hand] in the order of `spots`.

    A range needs no list of the spots, so it plays at a table of any size. In Pass the Trash it
    holds the cards to keep.
    """

    rules: DropRules

    def __init__(self, rules: Rules, go_in: ArrayLike, name: str = "strategy") -> None:
        super().__init__(rules, name)
        try:
            given = np.array(go_in, float)
        except (TypeError, ValueError):
            raise InputError("go_in must be an array of numbers: give text to make_bot") from None
        count = len(range_hands(rules))
        if given.shape != (count,) and given.shape != (shape := (len(spots(rules)), count)):
            raise InputError(f"go_in must have shape {shape[1:]} or {shape}, not {given.shape}")
        if not ((given >= 0) & (given <= 1)).all():
            raise InputError("go_in must hold frequencies from 0 to 1")
        self._given = given

    @property
    def go_in(self) -> Floats:
        """[spot, hand]."""
        return np.broadcast_to(self._given, (len(spots(self.rules)), self._given.shape[-1]))

    def declares(self, view: View) -> Floats:
        play = self._given
        if play.ndim == 2:
            play = play[declaring(self.rules).number(view.seat, view.before)]
        return out_and_in(play[range_hands(self.rules).of(view.known)])

    def batch_go_in(self, views: Views) -> Floats:
        play = self._given
        return play[views.spot, views.hand] if play.ndim == 2 else play[views.hand]


@lru_cache(maxsize=64)
def range_hands(rules: Rules) -> Hands:
    """The hands that a range chooses from."""
    if dealt := listed_hands(rules):
        return dealt
    raise InputError(f"{rules.name} has several rounds, so no range can play it: {ANY_GAME}")


@lru_cache(maxsize=64)
def spots(rules: Rules) -> tuple[tuple[int, tuple[str, ...]], ...]:
    """Each spot's seat, and the declarations that it has seen, in words."""
    found = declaring(drop_rules(rules, "a strategy", ANY_GAME)).spots
    return tuple((spot.seat, spot.words) for spot in found)


def go_in_table(solution: Solution) -> Floats:
    """[spot, hand]: a solution's play."""
    listed = (solution.listed_spot(before, seat) for seat, before in spots(solution.rules))
    return np.array([spot.go_in for spot in listed])
