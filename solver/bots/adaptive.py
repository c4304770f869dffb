"""A bot that starts at equilibrium, reads its opponents, and plays the best reply to its reads."""

from math import log
from typing import Self

import numpy as np

from games.arrays import Floats, Ints
from games.declaring import declaring
from games.drop import DropRules
from games.envs import Shown, Views
from games.errors import InputError
from games.rules import Rules
from games.table import View
from solver.bots.bot import BatchBot
from solver.bots.built_in import PlaybookBot
from solver.bots.reading import Reads, shown_in
from solver.bots.strategy import Strategy, drop_rules
from solver.drop.exploitability import action_values

MARGIN = 0.01  # of the pot: what a hand must seem to gain before it leaves equilibrium
RETHINK = 2  # reads are renewed each time the hands seen have grown this many times
POT_STEP = 2**0.25  # between the pots that replies are worked out for
_TREMBLE = 1e-6  # so that every spot is reached


def check_adaptable(rules: Rules) -> None:
    drop = drop_rules(rules, "the adaptive bot")
    if drop.legs or drop.showdown == "high-low":
        raise InputError(
            f"the adaptive bot plays neither for legs nor high-low, so not {rules.name}: "
            "use equilibrium, mistakes:0.1, random or a range"
        )


class AdaptiveBot(BatchBot):
    """The reply looks one hand ahead, and values the pot that is left as equilibrium does."""

    rules: DropRules

    def __init__(self, equilibrium: PlaybookBot) -> None:
        check_adaptable(equilibrium.rules)
        super().__init__(equilibrium.rules, "adaptive")
        self.equilibrium, self.accuracy = equilibrium, equilibrium.accuracy
        self.reads = Reads(self.rules)
        self._read_at = 0  # hands seen when the reads were last renewed
        self._estimate: Floats | None = None
        self._replies: dict[tuple[float, int], Strategy] = {}  # by pot and seat

    def fresh(self) -> Self:
        return type(self)(self.equilibrium)

    def chances(self, view: View) -> Floats:
        return self._reply(self._pot_alike(view.pot), view.seat).chances(view)

    def batch_chances(self, views: Views) -> Floats:
        chances = np.zeros(len(views))
        for pot, tables in self._by_pot(views.pot):
            chances[tables] = self._reply(pot, views.seat).batch_chances(views.take(tables))
        return chances

    def game_over(self, view: View) -> None:
        self.watch(shown_in(self.rules, view.log), view.player)

    def watch(self, shown: Shown, player: int) -> None:
        for pot, tables in self._by_pot(shown.pot):
            self.reads.add(shown.take(tables), player, self._good_play(pot))
        if self.reads.hands_seen >= RETHINK * self._read_at:
            self._read_at, self._estimate = self.reads.hands_seen, self.reads.estimate()
            self._replies.clear()

    def _pot_alike(self, pot: float) -> float:
        """One of a few pots that plays much as `pot` does. Size matters only against the cap."""
        rules = self.rules
        if rules.cap is None:
            return self.equilibrium.playbook.solution.pot
        over_cap = max(pot / rules.cap, 1 / max(rules.pair_multiple, rules.aces_multiple))
        return float(rules.cap * POT_STEP ** round(log(over_cap, POT_STEP)))

    def _by_pot(self, pots: Floats) -> list[tuple[float, Ints]]:
        different, which = np.unique(pots, return_inverse=True)
        alike = np.array([self._pot_alike(pot) for pot in different.tolist()])
        return [(pot, np.flatnonzero((alike == pot)[which])) for pot in np.unique(alike).tolist()]

    def _reply(self, pot: float, seat: int) -> Strategy:
        seat = seat if self.rules.declare == "in-turn" else 0
        if (pot, seat) not in self._replies:
            self._replies[pot, seat] = Strategy(self.rules, self._best_play(pot, seat))
        return self._replies[pot, seat]

    def _best_play(self, pot: float, seat: int) -> Floats:
        """[spot, hand], of which only the spots of `seat` are ever used."""
        rules, good_play = self.rules, self._good_play(pot)
        if self._estimate is None:
            return good_play
        seat_of = declaring(rules).seats
        when_out, when_in = self._estimate[:, (seat_of - seat) % rules.seats]
        read = (when_out + good_play * (when_in - when_out)).clip(_TREMBLE, 1 - _TREMBLE)
        value_out, value_in = action_values(rules, read, pot)
        gain = (value_in - value_out)[seat if rules.declare == "together" else slice(None)]
        return np.where(abs(gain) > MARGIN * pot, gain > 0, good_play)

    def _good_play(self, pot: float) -> Floats:
        return self.equilibrium.go_in(self.equilibrium.playbook.at(pot))
