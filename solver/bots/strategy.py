"""A strategy: how often each hand goes in at each spot, whatever the pot and the score."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from games.arrays import Floats
from games.declaring import declaring
from games.drop import DropRules
from games.drop.ranking import hands
from games.envs import Views
from games.errors import InputError
from games.rules import Rules
from games.table import IN, View
from games.trade.rules import TradeRules
from games.trade.rules import hands as trade_hands
from solver.bots.bot import BatchBot, Bot
from solver.ranges import parse_player_range
from solver.results.solution import Solution


class Strategy(BatchBot):
    """`go_in` is [hand] for one range everywhere, or [spot, hand] in the order of `spots`.

    A range needs no list of the spots, so it plays at a table of any size.
    """

    rules: DropRules

    def __init__(self, rules: Rules, go_in: ArrayLike, name: str = "strategy") -> None:
        super().__init__(drop_rules(rules, "a range or strategy"), name)
        try:
            given, count = np.array(go_in, float), len(hands(self.rules))
        except (TypeError, ValueError):
            raise InputError("go_in must be an array of numbers: give text to make_bot") from None
        if given.shape != (count,) and given.shape != (shape := (len(spots(self.rules)), count)):
            raise InputError(f"go_in must have shape {shape[1:]} or {shape}, not {given.shape}")
        if not ((given >= 0) & (given <= 1)).all():
            raise InputError("go_in must hold frequencies from 0 to 1")
        self._given = given

    @property
    def go_in(self) -> Floats:
        """[spot, hand]."""
        shape = len(declaring(self.rules).spots), self._given.shape[-1]
        return np.broadcast_to(self._given, shape)

    def chances(self, view: View) -> Floats:
        if IN not in view.legal:  # passing a card: keep the better one
            return np.array([1.0, 0.0])
        play = self._given
        if play.ndim == 2:
            play = play[declaring(self.rules).number(view.seat, view.before)]
        go_in = play[hands(self.rules).of(view.cards)]
        return np.array([1 - go_in, go_in])

    def batch_chances(self, views: Views) -> Floats:
        play = self._given
        go_in = play[views.spot, views.hand] if play.ndim == 2 else play[views.hand]
        return np.where(views.passing, 0.0, go_in)


class KeepingBot(Bot):
    """A range for a game of trading: keeps the cards in it, and offers any other."""

    def __init__(self, rules: TradeRules, text: str) -> None:
        super().__init__(rules, text)
        self._cards = trade_hands(rules)
        self._keep = parse_player_range(text, self._cards)

    def chances(self, view: View) -> Floats:
        keep = self._keep[self._cards.of(view.cards)]
        return np.array([1 - keep, keep])


def drop_rules(rules: Rules, needed_by: str) -> DropRules:
    if not isinstance(rules, DropRules):
        raise InputError(
            f"{needed_by} needs a game with one drop a deal, and {rules.name} is not one: "
            "use equilibrium, mistakes:0.1, random, always or never"
        )
    return rules


@lru_cache(maxsize=64)
def spots(rules: DropRules) -> tuple[tuple[int, tuple[str, ...]], ...]:
    """Each spot's seat, and the declarations that it has seen, in words."""
    return tuple((spot.seat, spot.words) for spot in declaring(rules).spots)


def go_in_table(solution: Solution) -> Floats:
    """[spot, hand]: a solution's play."""
    rules = drop_rules(solution.rules, "a strategy")
    return np.array([solution.listed_spot(before, seat).go_in for seat, before in spots(rules)])
