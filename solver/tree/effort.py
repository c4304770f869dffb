"""How hard a solve works. Work is decks times `work_per_deck`: 20 million take about a second."""

from dataclasses import dataclass

import numpy as np

from games.drop import DropRules
from solver.tree.deals import affordable_order, deals, exact_order, work_per_deck

SHORT_DECK = 40  # with fewer cards, removal sways the play too much to be a mere correction
SEARCH_WORK, OVERTIME_WORK = 2.5e7, 3e8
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
        """Of the count after each round. A full deck's play needs order 2, and no more than 3."""
        if len(rules.deck) < SHORT_DECK:
            return affordable_order(rules, FULL.round_work)
        needed = min(affordable_order(rules, 4 * FULL.round_work), 2)
        return max(needed, min(affordable_order(rules, self.round_work), 3))

    def final_order(self, rules: DropRules) -> int:
        exact = affordable_order(rules, self.exact_work) == exact_order(rules)
        return exact_order(rules) if exact else self.order(rules)


FULL = Effort(loosest_goal=5e-6, round_work=2e7, exact_work=1.4e8, batches=150)
QUICK = Effort(loosest_goal=1e-4, round_work=1e6, exact_work=2e7, batches=50)  # for many pots


def target(rules: DropRules) -> float:
    """The exploitability that a solve must reach."""
    return {2: 1e-6, 3: 1e-4}.get(rules.seats, 1e-3)


def step_order(rules: DropRules) -> int:
    """Of the count in every step of the search."""
    return affordable_order(rules, 1.5e5) if len(rules.deck) < SHORT_DECK else 0


def near_order(rules: DropRules) -> int:
    """Of the count after every few steps."""
    first = min(affordable_order(rules, 4e6), 1)
    return max(first, affordable_order(rules, 1e6)) if len(rules.deck) < SHORT_DECK else first


def count_work(rules: DropRules, order: int) -> int:
    return work_per_deck(rules) * len(deals(rules, order).weights)


def patience(rules: DropRules) -> int:
    """The steps after which a search settles for less than its goal."""
    steps = SEARCH_WORK / count_work(rules, step_order(rules))
    return int(np.clip(steps, FEWEST_STEPS, MOST_STEPS))


def overtime(rules: DropRules) -> int:
    """More steps, each with the dearer count, for a search that is still far from its goal."""
    return int(min(OVERTIME_WORK / count_work(rules, near_order(rules)), MOST_STEPS / 2))
