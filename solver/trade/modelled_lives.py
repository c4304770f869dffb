"""A hand at a large table: counted with a short memory, and checked on real deals."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from games.arrays import Floats
from games.trade.rules import TradeRules
from solver.results.solution import NORMAL_MARGIN, Accuracy
from solver.system import cache
from solver.trade.later_hands import later_hands
from solver.trade.losses import CODE, Lives, lost_lives
from solver.trade.one_hand import HandSolver
from solver.trade.real_deals import ending_chances, reply_gain, share_of_wins
from solver.trade.recall import short_recall
from solver.trade.search import Appraisal, KeepSearch

_DEALS, _MOST_DEALS, _GAMES = 100_000, 1_000_000, 200_000
_RARE_ENDING = 1e-6  # the weight in a fit of an ending that was never dealt
_NOTE = (
    "With {seats} players, later hands are modelled, and so is part of the card removal. Players "
    "recall only the last action, who first tried to trade, and how many have. In {games:,} games "
    "played out from the first hand, the model's chances of winning were off by at most "
    "{largest:.2%}, give or take {margin:.2%}."
)


class ModelledLives(HandSolver):
    _most_passes = 300

    def __init__(self, rules: TradeRules) -> None:
        self.rules, self.later = rules, later_hands(rules)
        self.recall = short_recall(rules.seats)

    def keep(self, lives: Lives) -> Floats:
        return self.later.keep

    def payoffs(self, lives: Lives) -> Floats:
        """[lowest seats, seat]: the chances of winning after this hand."""
        payoffs = np.zeros((2 ** len(lives), len(lives)))
        losses = lost_lives(self.rules, max(lives) == 1)
        for lowest in self._endings:
            payoffs[lowest] = self.later.chances_after((lives - losses[lowest]).tolist())
        return payoffs

    def played_out(self, lives: Lives, games: int) -> Floats:
        """[seat]: its share of the wins on the real deck, where all play the usual way."""
        tables = self.later.smaller | {self.rules.seats: self.later}
        keep = {seats: table.keep for seats, table in tables.items()}
        return share_of_wins(self.rules, keep, lives, games)

    @cached_property
    def _endings(self) -> list[int]:
        """The sets of seats that can hold the lowest rank."""
        masks = range(1, 2**self.rules.seats)
        return [mask for mask in masks if mask.bit_count() <= self.rules.suits]

    def _ending_chances(self, keep: Floats) -> Floats:
        return ending_chances(self.rules, keep, _DEALS)

    def _search(self, lives: Lives) -> KeepSearch:
        return KeepSearch(self.later.graph, self._by_term(lives))

    def _by_term(self, lives: Lives) -> Floats:
        """The payoffs as sums over who pays: the best fit, with each ending as likely as usual."""
        seats, payoffs = len(lives), self.payoffs(lives)[self._endings]
        pays = lost_lives(self.rules, max(lives) == 1)[self._endings]
        weights = np.sqrt(self.later.endings[self._endings] + _RARE_ENDING)
        fitted = np.zeros((seats, 2, 1 + seats))
        for seat, paying in np.ndindex(seats, 2):
            terms = np.column_stack([np.ones(len(pays)), pays * (np.arange(seats) != seat)])
            weight = weights * (pays[:, seat] == paying)
            fit = np.linalg.lstsq(terms * weight[:, None], payoffs[:, seat] * weight)
            fitted[seat, paying] = fit[0]
        return fitted

    def _measure(
        self, lives: Lives, search: KeepSearch, play: Appraisal, target: float
    ) -> tuple[Accuracy, list[str], dict[str, Any]]:
        for deals in (_DEALS, _MOST_DEALS):
            gain, low, high = reply_gain(self.rules, play.keep, self.payoffs(lives), deals)
            if not low < target < high:
                break
        note = _NOTE.format(seats=len(lives), **self._model_error)
        details = {"model_error": self._model_error, "same_as": self.recall.same_as}
        return Accuracy(gain, "sampled", target, (low, high)), [note], details

    @cached_property
    def _model_error(self) -> cache.Values:
        """How far the model's chances at the first hand are from whole games' results."""

        def measure() -> cache.Values:
            lives = (self.rules.lives,) * self.rules.seats
            search, played = self._search(lives), self.played_out(lives, _GAMES)
            claimed = search.appraise(self.keep(lives)).payoffs(search.rows)
            return {
                "games": _GAMES,
                "largest": float(np.abs(claimed / claimed.sum() - played).max()),
                "margin": float(NORMAL_MARGIN * np.sqrt(played * (1 - played) / _GAMES).max()),
            }

        return cache.remember(("the error of a model", self.rules), measure, CODE)


modelled_lives = lru_cache(maxsize=16)(ModelledLives)
