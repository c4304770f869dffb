"""What a page holds of one table: as many of its scores and pots as there is room for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from games.drop import DropRules
from games.rounds import RoundsRules
from games.rules import Rules
from solver.charts.cards.pots import alike_to
from solver.charts.page.packing import Packer
from solver.charts.page.pots import exact_ladder, rough_ladder, top_pot
from solver.charts.page.scores import Score, scoring
from solver.charts.page.states import State
from solver.charts.words import accuracy_line, rules_list
from solver.results.playbook import Playbook
from solver.results.solution import Accuracy, Solution
from solver.system.progress import track
from solver.together import has_break_points

# How the page gets from the pots that it holds to the one typed.
Pots = Literal[
    "none",  # the score settles the pot
    "any",  # every pot plays alike, so values are scaled
    "exact",  # it holds every break point
    "rough",  # it estimates between solved pots
    "one",  # it holds a single pot
]

MOST_STATES = 1200  # each takes a call to the solver
MOST_ROUNDS_STATES = 250  # each takes a sample of play
MOST_RACE_SPOTS = 12_000  # over all states; each takes about 3 ms to value
MOST_FIGURES = 12_000_000  # a phone unpacks a whole table at once
MOST_ROUGH_POTS = 40


@dataclass(frozen=True)
class PackedTable:
    about: dict[str, Any]
    states: str
    accuracy: Accuracy


def pack_table(playbook: Playbook, room: int, up_to: float | None, named: bool) -> PackedTable:
    """The playbook's own pot and score come first. `named` is for play against given players."""
    first = playbook.solution
    pots = _pots(first.rules, named)
    most = _most_states(first)
    packer, figures = Packer(any_pot=pots == "any"), 0
    top = max(up_to or top_pot(first.rules), first.pot)
    for count, (key, state) in enumerate(_states(playbook, pots, top, named), start=1):
        packer.add(key, state)
        figures += 2 * state.figures[0].size
        if packer.size >= room or figures > MOST_FIGURES or count == most:
            break
    return _finished(packer, first, pots)


def pack_solution(solution: Solution) -> PackedTable:
    """A table that holds only the one solution."""
    pots = _pots(solution.rules, named=False)
    packer = Packer(any_pot=pots == "any")
    race = scoring(solution.rules)
    if race and race.any_order:
        solution = _in_order_of_legs(solution)
    packer.add(race.key(solution.score) if race else (), State(solution.pot, solution))
    return _finished(packer, solution, pots if pots in ("none", "any") else "one")


def _most_states(first: Solution) -> int:
    if isinstance(first.rules, RoundsRules):
        return MOST_ROUNDS_STATES
    if isinstance(first.rules, DropRules) and first.rules.legs:
        return min(MOST_STATES, max(MOST_RACE_SPOTS // len(first.spots), MOST_ROUGH_POTS))
    return MOST_STATES


def _most_pots(rules: Rules, scores: int) -> int:
    """Sampled values bend by their noise alone, so more pots would not help them."""
    return 0 if isinstance(rules, RoundsRules) else min(MOST_ROUGH_POTS, MOST_STATES // scores)


def _pots(rules: Rules, named: bool) -> Pots:
    if not rules.first_pot:
        return "none"
    if named:  # real players mind the size of the pot, even where good play does not
        return "rough"
    if isinstance(rules, DropRules) and alike_to(rules) == float("inf"):
        return "any"
    return "exact" if has_break_points(rules) else "rough"


def _states(
    playbook: Playbook, pots: Pots, top: float, named: bool
) -> Iterator[tuple[Score, State]]:
    first, rules = playbook.solution, playbook.rules
    if pots == "exact":
        assert isinstance(rules, DropRules)
        yield from (((), state) for state in exact_ladder(rules, top))
        return
    race = scoring(rules, named)
    keys = race.keys(rules.seats, first.score or race.steps[:1] * rules.seats) if race else [()]
    for key in track(keys, f"Scores at {rules.seats} seats"):
        score = key + (0,) * (rules.seats - len(key)) if race else ()  # those who are out sit last

        def solve_at(pot: float, score: Score = score) -> Solution:
            return _solution_at(playbook, pot, score)

        if pots == "rough":
            most = _most_pots(rules, len(keys))
            yield from ((key, s) for s in rough_ladder(rules, solve_at, first.pot, top, most))
        elif pots == "any":
            yield key, State(first.pot, solve_at(first.pot))
        else:
            solution = solve_at(0.0)
            yield key, State(solution.pot, solution)


def _solution_at(playbook: Playbook, pot: float, score: Score) -> Solution:
    if isinstance(playbook.rules, RoundsRules):
        from solver.rounds.standing_score import at_standing_score

        return at_standing_score(playbook.solution, pot, score)
    return playbook.valued_at(pot, score)


def _in_order_of_legs(solution: Solution) -> Solution:
    """The same solution, with its seats renumbered to suit the score's key."""
    order = sorted(range(len(solution.score)), key=solution.score.__getitem__)
    spots = (
        spot if spot.seat is None else replace(spot, seat=order.index(spot.seat))
        for spot in solution.spots
    )
    values = tuple(solution.seat_values[seat] for seat in order) or solution.seat_values
    return replace(solution, spots=tuple(spots), seat_values=values)


def _finished(packer: Packer, first: Solution, pots: Pots) -> PackedTable:
    rules = first.rules
    about = {
        "seats": rules.seats,
        "weenie": getattr(rules, "weenie", None),
        "rules": rules_list(rules),
        "antes": rules.first_pot,
        "pots": pots,
        "accuracy": accuracy_line(packer.accuracy),
        "missed": packer.accuracy.missed,
        "notes": first.notes,
        "notesAt": {"pot": first.pot, "score": first.score},
    }
    return PackedTable(about, packer.finish(), packer.accuracy)
