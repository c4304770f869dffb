"""The chart of thresholds by one's own legs and the table's."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

from games.drop import DropRules
from games.money import dollars
from solver.chart import Cell, Chart
from solver.legs.race import Score
from solver.legs.solving import race_for, solve
from solver.progress import track
from solver.solution import Solution, worst


def chart(tables: Sequence[DropRules], pots: Sequence[float]) -> Chart:
    panels = [(rules, pot) for rules in tables for pot in _pots(rules, pots)]
    for rules, pot in panels:  # refuse what is too large before solving anything
        race_for(rules).plan((score, pot) for score in _scores(rules, rules.seats))
    weenie_varies = len({rules.weenie for rules in tables}) > 1
    solved = [
        (_title(rules, pot, weenie_varies), solution)
        for rules, pot in track(panels, "Solving")
        for solution in _solutions(rules, pot)
    ]
    cells = tuple(_cell(title, solution) for title, solution in solved)
    notes = ["Every pot plays alike."] if tables[0].cap is None else []
    if any("%" in cell.text for cell in cells):
        notes.append("A percentage is how often that card goes in.")
    return Chart(
        rules=tables[0],
        title="Weakest card that goes in",
        row_heading="Others' legs",
        column_heading="Your legs",
        cells=cells,
        accuracy=worst([solution.accuracy for _, solution in solved]),
        varies=("seats", "weenie") if weenie_varies else ("seats",),
        notes=tuple(notes),
    )


def _pots(rules: DropRules, asked: Sequence[float]) -> Sequence[float]:
    if rules.cap is None:
        return [rules.first_pot]
    return asked or sorted({rules.first_pot, rules.cap})


def _scores(rules: DropRules, players: int) -> list[Score]:
    """Every sorted score, from the start of the race on."""
    scores = combinations_with_replacement(range(rules.legs), players)
    return sorted(scores, key=lambda score: score[::-1])


def _solutions(rules: DropRules, pot: float) -> Iterator[Solution]:
    """One for each cell, with the reader in seat 0."""
    race = race_for(rules)
    race.solve((score, pot) for score in _scores(rules, rules.seats))
    for others in _scores(rules, rules.seats - 1):
        for own in range(rules.legs):
            yield solve(rules, pot, (own, *reversed(others)))


def _title(rules: DropRules, pot: float, weenie_varies: bool) -> str:
    weenie = f", weenie rule {'on' if rules.weenie else 'off'}" if weenie_varies else ""
    return f"{rules.seats} seats{weenie}" + (f", pot {dollars(pot)}" if rules.cap else "")


def _cell(panel: str, solution: Solution) -> Cell:
    rules, cut = solution.rules, solution.cut(solution.spots[0])
    assert isinstance(rules, DropRules)
    own, others = solution.score[0], " ".join(map(str, solution.score[1:]))
    return Cell(
        panel=panel,
        row=others,
        column=str(own),
        text=str(cut),
        record={
            "weenie": rules.weenie,
            "seats": rules.seats,
            "pot": solution.pot if rules.cap else None,
            "legs": own,
            "other_legs": others,
            "threshold": solution.threshold,
            "frequency": cut.frequency if solution.threshold else None,
            "play": str(cut),
            "share_of_pot": solution.seat_values[0] / solution.pot,
            "pot_growth": solution.pot_growth,
            "exploitability": solution.exploitability,
        },
    )
