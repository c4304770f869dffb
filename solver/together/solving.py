"""Solutions of the simultaneous drop."""

from collections.abc import Sequence
from functools import lru_cache, partial

from games.arrays import Floats
from games.drop import DropRules
from games.table import IN, OUT
from solver.playbook import Playbook
from solver.solution import Solution, Spot, growth_notes
from solver.together.equilibrium import equilibria
from solver.together.values import Drop, stake_of

drop_for = lru_cache(maxsize=8)(Drop)


def solve(rules: DropRules, pot: float, score: tuple[int, ...] = ()) -> Solution:
    return solve_pots(rules, [pot])[0]


def solve_pots(rules: DropRules, pots: Sequence[float]) -> list[Solution]:
    """One table at many pots: the same answers as one at a time, sooner."""
    drop = drop_for(rules)
    stakes = sorted({stake_of(rules, pot) for pot in pots})
    strategies = dict(zip(stakes, equilibria(drop, stakes), strict=True))
    return [_solution(drop, pot, strategies[stake_of(rules, pot)]) for pot in pots]


def playbook(solution: Solution) -> Playbook:
    rules = solution.rules
    assert isinstance(rules, DropRules)
    return Playbook(solution, partial(_solve_by_stake, rules))


def _solve_by_stake(rules: DropRules, pot: float, _: tuple[int, ...]) -> Solution:
    return _solution(drop_for(rules), pot, _strategy(rules, stake_of(rules, round(pot, 9))))


@lru_cache(maxsize=4096)
def _strategy(rules: DropRules, stake: float) -> Floats:
    return equilibria(drop_for(rules), [stake])[0]


def _solution(drop: Drop, pot: float, go_in: Floats) -> Solution:
    rules = drop.rules
    stake = stake_of(rules, pot)
    values, growth = pot * drop.values(go_in, stake), drop.pot_growth(go_in, stake)
    return Solution(
        rules=rules,
        pot=pot,
        hands=drop.hands.names,
        spots=(Spot(go_in, values[IN], values[OUT]),),
        seat_values=(pot / rules.seats,) * rules.seats,
        accuracy=drop.accuracy(go_in, stake),
        pot_growth=growth,
        notes=growth_notes(rules, growth),
    )
