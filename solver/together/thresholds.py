"""The chart of thresholds by seat count and pot."""

from collections.abc import Sequence

from games.drop import DropRules
from games.money import dollars
from solver.chart import Cell, Chart
from solver.progress import track
from solver.solution import Solution, worst
from solver.together.solving import solve_pots

CAPS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)  # the usual pots, in caps


def chart(tables: Sequence[DropRules], pots: Sequence[float]) -> Chart:
    columns = {pot: dollars(pot, short=True) for pot in pots} or _usual_columns(tables[0])
    solutions = [
        solution for rules in track(tables, "Solving") for solution in solve_pots(rules, [*columns])
    ]
    notes = []
    if any("%" in str(solution.cut(solution.spots[0])) for solution in solutions):
        notes.append("A percentage is how often that hand goes in.")
    if endless := sum(bool(solution.notes) for solution in solutions):
        notes.append(
            f"At {endless} of these spots the pot is expected to grow from hand to hand, so the "
            "endless game has no finite value. The play holds for a game that is stopped."
        )
    weenies = {rules.weenie for rules in tables}
    return Chart(
        rules=tables[0],
        title="Weakest hand that goes in",
        row_heading="Seats",
        column_heading="Pot",
        cells=tuple(_cell(solution, columns[solution.pot]) for solution in solutions),
        accuracy=worst([solution.accuracy for solution in solutions]),
        varies=("seats", "weenie") if len(weenies) > 1 else ("seats",),
        notes=tuple(notes),
    )


def _usual_columns(rules: DropRules) -> dict[float, str]:
    """Every pot up to the cap plays alike, so they share a column."""
    if rules.cap is None:
        return {1.0: "any"}
    pots = [round(caps * rules.cap, 2) for caps in CAPS[1:]]
    first = {rules.cap: f"up to {dollars(rules.cap, short=True)}"}
    return first | {pot: dollars(pot, short=True) for pot in pots}


def _cell(solution: Solution, column: str) -> Cell:
    rules, cut = solution.rules, solution.cut(solution.spots[0])
    assert isinstance(rules, DropRules)
    return Cell(
        panel=f"Weenie rule {'on' if rules.weenie else 'off'}",
        row=str(rules.seats),
        column=column,
        text=str(cut),
        record={
            "weenie": rules.weenie,
            "seats": rules.seats,
            "pot": solution.pot,
            "threshold": solution.threshold,
            "frequency": cut.frequency if solution.threshold else None,
            "play": str(cut),
            "exploitability": solution.exploitability,
        },
    )
