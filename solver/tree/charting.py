"""The chart: in turn, a threshold by seat and by how many are in; together, by seats and pot."""

from collections.abc import Iterator, Sequence

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands
from games.money import dollars
from solver.chart import Cell, Chart
from solver.progress import track
from solver.ranges import threshold_text
from solver.solution import worst
from solver.threshold import cut
from solver.tree.effort import FULL, QUICK
from solver.tree.passing import check_passing
from solver.tree.simple import simplify, with_bluffs
from solver.tree.solving import Solved, grid_for, solve_table, uncapped_up_to
from solver.tree.worth import edges_vary

NEVER_REACHED = 1e-6
CAPS_TOGETHER = (1, 2, 3, 5, 10)  # the usual pots, in caps


def chart(tables: Sequence[DropRules], pots: Sequence[float]) -> Chart:
    for rules in tables:
        check_passing(rules)
    solved = [each for rules in track(tables, "Solving") for each in _solve(rules, pots)]
    in_turn, weenies = tables[0].declare == "in-turn", {rules.weenie for rules in tables}
    if in_turn:
        cells = [cell for each in solved for cell in _seat_cells(each, len(weenies) > 1)]
    else:
        cells = [_table_cell(each, named=bool(pots)) for each in solved]
    return Chart(
        rules=tables[0],
        title="Weakest hand that goes in",
        row_heading="Seat" if in_turn else "Seats",
        column_heading="Players already in" if in_turn else "Pot",
        cells=tuple(cells),
        accuracy=worst([each.found.accuracy for each in solved]),
        varies=("seats", "weenie") if len(weenies) > 1 else ("seats",),
        notes=tuple(_notes(solved, " ".join(cell.text for cell in cells))),
    )


def _solve(rules: DropRules, pots: Sequence[float]) -> list[Solved]:
    pots = tuple(pots or _usual_pots(rules))
    grid = grid_for(rules, pots)
    effort = QUICK if len(pots) > 1 and (grid or rules.cap) else FULL
    return [solve_table(rules, pot, grid, effort) for pot in pots]


def _usual_pots(rules: DropRules) -> list[float]:
    if edges_vary(rules):
        unit = rules.cap or 2 * rules.first_pot
        return sorted({rules.first_pot, unit, round(3 * unit, 2)})
    if rules.cap is None:
        return [rules.first_pot]
    return sorted({uncapped_up_to(rules), *(round(n * rules.cap, 2) for n in CAPS_TOGETHER)})


def _table_cell(solved: Solved, named: bool) -> Cell:
    rules, column = solved.rules, dollars(solved.pot, short=True)
    if not named and solved.pot <= uncapped_up_to(rules):
        column = "any" if rules.cap is None else f"up to {column}"
    go_in = solved.found.go_in[0][0]
    text = threshold_text(go_in, hands(rules))
    return Cell(_weenie(rules), str(rules.seats), column, text, _record(solved, go_in, text))


def _seat_cells(solved: Solved, name_weenie: bool) -> Iterator[Cell]:
    rules, dealt = solved.rules, hands(solved.rules)
    pot = f"pot {dollars(solved.pot, short=True)}" if solved.grid else "any pot"
    panel = f"{rules.seats} seats, {pot}" + f", {_weenie(rules).lower()}" * name_weenie
    for seat, share in enumerate(solved.found.shares.tolist()):
        row = f"{seat}{' (dealer)' * (seat == rules.seats - 1)}"
        simple = simplify(solved.found, seat, dealt.chances)
        yield Cell(panel, row, "Worth", f"{share:.1%}")
        yield Cell(panel, row, "Cost", f"{simple.cost:.3%}")
        for count, reach in enumerate(simple.reach.tolist()):
            text = with_bluffs(dealt, simple.go_in[count])
            head, but, tail = text.partition(" but ")
            record = _record(solved, simple.go_in[count], text) | {
                "seat": seat,
                "players_in": count,
                "reach": reach,
                "seat_value": share * solved.pot,
                "chart_cost": simple.cost,
            }
            mark = "*" * (reach < NEVER_REACHED)
            yield Cell(panel, row, f"{count} in", f"{head}{mark}{but}{tail}", record)


def _record(solved: Solved, go_in: Floats, text: str) -> dict[str, str | float | None]:
    play = cut(hands(solved.rules).names, go_in)
    plain = not play.exceptions
    return {
        "weenie": solved.rules.weenie,
        "seats": solved.rules.seats,
        "pot": solved.pot,
        "threshold": play.weakest if plain else None,
        "frequency": play.frequency if plain else None,
        "play": text,
        "exploitability": solved.found.accuracy.exploitability,
    }


def _weenie(rules: DropRules) -> str:
    return f"Weenie rule {'on' if rules.weenie else 'off'}"


def _notes(solved: Sequence[Solved], text: str) -> Iterator[str]:
    if solved[0].rules.declare == "in-turn":
        yield (
            "Worth is the seat's share of the pot. Cost is the share that it gives up in a hand "
            "by playing this chart, while the others play the full strategy."
        )
    if "%)" in text or " but " in text:
        yield "A figure after a hand, as in K7 (40%) or 92:0.3, is how often it goes in."
    if "*" in text:
        yield "* Good play gets here less than once in a million hands."
    if errors := [each.grid_error() for each in solved if each.grid]:
        yield f"The grid of later pots leaves Worth off by about {max(errors):.0e} of the pot."
    if endless := sorted({each.rules.seats for each in solved if each.growth_notes()}):
        yield (
            f"At {', '.join(map(str, endless))} seats the pot is expected to grow from hand to "
            "hand, so the endless game has no finite value. The play holds for one that is stopped."
        )
