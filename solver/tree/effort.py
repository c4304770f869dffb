"""How hard a solve works. Work is decks times `work_per_deck`: 20 million take about a second."""

from dataclasses import dataclass

import numpy as np

from games.drop import DropRules
from solver.tree.deals import affordable_order, exact_order, work_per_deck

STEPS_WORK = 2.5e7
FEWEST_STEPS, MOST_STEPS = 800, 6400


@dataclass(frozen=True)
class Effort:
    loosest_goal: float
    round_work: float  # for the count after each round of the search
    exact_work: float  # the dearest exact count that a solve ends with
    batches: int  # of sampled deals, where that count is too dear

    def goal(self, rules: DropRules) -> float:
        """The exploitability that a search stops at."""
        # With one spot to solve, it is cheap to settle the last hand of the threshold too.
        return min(target(rules) / 10, self.loosest_goal if rules.declare == "in-turn" else 1e-7)

    def order(self, rules: DropRules) -> int:
        """Of the count after each round. Order 2 is worth waiting for; above 3 changes nothing."""
        needed = min(affordable_order(rules, 4 * FULL.round_work), 2)
        return max(needed, min(affordable_order(rules, self.round_work), 3))

    def is_exact(self, rules: DropRules) -> bool:
        return affordable_order(rules, self.exact_work) == exact_order(rules)


FULL = Effort(loosest_goal=5e-6, round_work=2e7, exact_work=1.4e8, batches=150)
QUICK = Effort(loosest_goal=1e-4, round_work=1e6, exact_work=2e7, batches=50)  # for many pots


def target(rules: DropRules) -> float:
    """The exploitability that a solve must reach."""
    return {2: 1e-6, 3: 1e-4}.get(rules.seats, 1e-3)


def patience(rules: DropRules) -> int:
    """The steps after which a search settles for its target instead of its goal."""
    return int(np.clip(STEPS_WORK / work_per_deck(rules), FEWEST_STEPS, MOST_STEPS))
