"""Solutions of a race for legs."""

from functools import lru_cache, partial

from games.drop import DropRules
from games.drop.ranking import hands
from games.errors import InputError
from games.money import dollars
from games.table import IN, OUT
from solver.legs.race import Race, teams_at
from solver.playbook import Playbook
from solver.solution import Accuracy, Solution, Spot


def solve(rules: DropRules, pot: float, score: tuple[int, ...] = ()) -> Solution:
    race, score = race_for(rules), score or (0,) * rules.seats
    if not all(legs in range(rules.legs) for legs in score):
        raise InputError(
            f"legs must be 0 to {rules.legs - 1} for each seat while the race is on, "
            f"not {','.join(map(str, score))}"
        )
    score = tuple(map(int, score))
    stage, teams = race.stage(score, pot), teams_at(score)

    def spot(seat: int | None, legs: int) -> Spot:
        team = teams.index(legs)
        values = pot * stage.values[:, team]
        return Spot(stage.go_in[team], values[IN], values[OUT], seat, situation=legs_text(legs))

    seats = enumerate(score) if len(teams) > 1 else [(None, score[0])]
    final_pot = pot * stage.final_pot
    return Solution(
        rules=rules,
        pot=pot,
        hands=hands(rules).names,
        spots=tuple(spot(seat, legs) for seat, legs in seats),
        seat_values=tuple(pot * float(stage.worth[teams.index(legs)]) for legs in score),
        accuracy=Accuracy(stage.exploitability, "exact", race.target),
        score=score,
        pot_growth=stage.next_pot,
        notes=(f"The pot grows until the race is won, when it averages {dollars(final_pot)}.",),
        details={"final_pot": final_pot},
    )


def playbook(solution: Solution) -> Playbook:
    assert isinstance(solution.rules, DropRules)
    return Playbook(solution, partial(solve, solution.rules))


def legs_text(legs: int) -> str:
    return f"{legs} leg{'' if legs == 1 else 's'}"


@lru_cache(maxsize=32)
def race_for(rules: DropRules) -> Race:
    """The race under these rules, or an `InputError` if it cannot be solved exactly."""
    needs = {
        "a pot that is held to the end: set legs_hold_pot = true": rules.legs_hold_pot,
        "hands of one card: set cards = 1 and draw = 0": rules.hand_size == 1,
        'declarations made at once: set declare = "together"': rules.declare == "together",
        'no table hand: set dummy = "none"': rules.dummy == "none",
        "no ties between cards: set suits_break_ties = true": (
            rules.suits_break_ties or rules.suits == 1
        ),
        "no re-ante, which leaves no end of different pots to solve: set reante = false": (
            not rules.reante
        ),
        "a cap or the weenie rule but not both, which leave no end of different pots to solve: "
        "drop one": rules.cap is None or not rules.weenie,
    }
    for need, met in needs.items():
        if not met:
            raise InputError(f"a race for legs is solved only with {need}")
    return Race(rules)
