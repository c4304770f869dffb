"""A strategy: how often each hand goes in at each spot, whatever the pot and the score."""

import numpy as np
from numpy.typing import ArrayLike

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands
from games.envs import Views
from games.errors import InputError
from games.rules import Rules
from games.table import IN, View
from games.trade.rules import TradeRules
from games.trade.rules import hands as trade_hands
from solver.bots.bot import BatchBot, Bot
from solver.bots.numbering import drop_rules, spot_number, spots
from solver.ranges import parse_range


class Strategy(BatchBot):
    """`go_in` is [hand] for one range everywhere, or [spot, hand] in the order of `spots`."""

    rules: DropRules

    def __init__(self, rules: Rules, go_in: ArrayLike, name: str = "strategy") -> None:
        super().__init__(drop_rules(rules, "a range or strategy"), name)
        given, shape = np.array(go_in, float), (len(spots(self.rules)), len(hands(self.rules)))
        if given.shape not in (shape, shape[1:]):
            raise InputError(f"go_in must have shape {shape[1:]} or {shape}, not {given.shape}")
        if not ((given >= 0) & (given <= 1)).all():
            raise InputError("go_in must hold frequencies from 0 to 1")
        self.go_in = np.broadcast_to(given, shape)

    def chances(self, view: View) -> Floats:
        if IN not in view.legal:  # passing a card: keep the better one
            return np.array([1.0, 0.0])
        spot = spot_number(self.rules, view.seat, view.before)
        go_in = self.go_in[spot, hands(self.rules).of(view.cards)]
        return np.array([1 - go_in, go_in])

    def batch_chances(self, views: Views) -> Floats:
        spot = spot_number(self.rules, views.seat, views.before)
        return np.where(views.passing, 0.0, self.go_in[spot, views.hand])


class KeepingBot(Bot):
    """A range for a game of trading: keeps the cards in it, and offers any other."""

    def __init__(self, rules: TradeRules, text: str) -> None:
        super().__init__(rules, text)
        self._cards = trade_hands(rules)
        self._keep = parse_range(text, self._cards)

    def chances(self, view: View) -> Floats:
        keep = self._keep[self._cards.of(view.cards)]
        return np.array([1 - keep, keep])


def range_bot(rules: Rules, text: str) -> Bot:
    if isinstance(rules, TradeRules):
        return KeepingBot(rules, text)
    return Strategy(rules, parse_range(text, hands(drop_rules(rules, "a range"))), text)
