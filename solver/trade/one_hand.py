"""The hand at one score, solved in every spot, at a table of any size."""

from abc import ABC, abstractmethod
from dataclasses import asdict
from typing import Any

import numpy as np

from games.arrays import Floats
from games.trade.rules import TradeRules
from solver.algorithms.cfr import Settings
from solver.results.solution import Accuracy
from solver.system import cache
from solver.trade.finish import right_everywhere
from solver.trade.losses import CODE, Lives
from solver.trade.recall import Recall
from solver.trade.search import TIE, Appraisal, KeepSearch, keeping, mended

SHOWN_TIE = 1e-3  # of the last pot: under a cent, which is all that a page or a hint shows
_MOST_STEPS, _MOST_QUICK_PASSES = 5000, 20
_UNSETTLED = (
    "The search stopped before every close choice had settled. The values are for play that "
    "differs from what is shown in {count} of them; the accuracy is that of the play shown."
)


class HandSolver(ABC):
    """Solves the hands in which all of the rules' seats are still in."""

    rules: TradeRules
    recall: Recall

    @abstractmethod
    def keep(self, lives: Lives) -> Floats:
        """Good play at this score that is known already: bots use it, and the search."""

    @abstractmethod
    def _search(self, lives: Lives) -> KeepSearch: ...

    @abstractmethod
    def _measure(
        self, lives: Lives, search: KeepSearch, play: Appraisal, target: float
    ) -> tuple[Accuracy, list[str], dict[str, Any]]:
        """The accuracy of `play`, with the notes and details that go with it."""

    @abstractmethod
    def _ending_chances(self, keep: Floats) -> Floats: ...

    @property
    @abstractmethod
    def _most_passes(self) -> int:
        """For the finish of one hand."""

    def solve(self, lives: Lives, settings: Settings) -> cache.Values:
        """The fields of the play's `Appraisal`, and the rest of what `_solve` lists."""
        key = ("one hand", self.rules, lives, settings)
        return cache.remember(key, lambda: self._solve(lives, settings), CODE)

    def solve_quickly(self, lives: Lives) -> Appraisal:
        """The same search, taken only as far as `SHOWN_TIE`, and not measured."""
        play = right_everywhere(
            self._search(lives), self.keep(lives), SHOWN_TIE, _MOST_QUICK_PASSES
        )
        return play._replace(keep=mended(play, TIE))

    def _solve(self, lives: Lives, settings: Settings) -> cache.Values:
        search, notes, details = self._search(lives), [], {}
        target = settings.target or (1e-6 if len(lives) == 2 else 1e-3)
        start = self.keep(lives)
        if settings != Settings(target=settings.target):
            start, trace = _run_cfr(search, settings, target)
            details = {"convergence": trace} if settings.trace else {}
        if settings.finish:
            play = right_everywhere(search, start, TIE, self._most_passes)
        else:
            play = search.appraise(start)
        shown = measured = play
        if settings.finish and (count := np.count_nonzero(play.mistakes > TIE)):
            shown = play._replace(keep=mended(play, TIE))
            measured, notes = search.appraise(shown.keep), [_UNSETTLED.format(count=count)]
        accuracy, more_notes, more = self._measure(lives, search, measured, target)
        return shown._asdict() | {
            "win_chances": measured.payoffs(search.rows),
            "endings": self._ending_chances(measured.keep),
            "accuracy": asdict(accuracy),
            "notes": more_notes + notes,
            "details": details | more,
        }


def _run_cfr(
    search: KeepSearch, settings: Settings, target: float
) -> tuple[Floats, dict[str, Any]]:
    """CFR's average from even play, and its exploitability on the way."""
    cfr, last = search.cfr(settings.variant), settings.steps or _MOST_STEPS
    steps: list[int] = []
    gains: list[float] = []
    while cfr.steps < last and (settings.steps or not gains or gains[-1] > target):
        cfr.run(search.evaluate, min(1 + cfr.steps // 4, last - cfr.steps))
        steps.append(cfr.steps)
        gains.append(float(search.appraise(keeping(cfr.average)).gains(search.rows).max()))
    return keeping(cfr.average), {"steps": steps, "exploitability": gains}
