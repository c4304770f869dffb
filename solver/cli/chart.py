"""`guts chart`: how to play by seat count and pot."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from games import InputError, Rules, load_rules
from games.drop import DropRules
from games.money import parse_dollars
from solver import files
from solver.breaks import BreakPoints
from solver.chart import Chart
from solver.charts.making import MAX_POTS, make_chart
from solver.charts.render import FIGURES, render_breaks, render_chart, render_solution
from solver.charts.spots import scales_with_pot, seats_play_alike
from solver.cli.options import Output, RuleFlags, words
from solver.cli.results import choose_format, emit, require_converged
from solver.cli.spots import saved_file
from solver.methods import solve
from solver.progress import track
from solver.solution import Accuracy, Solution, worst

FORMATS = ("table", "csv", "json", "html", *FIGURES)
VIEWS = ("card", "breaks", "grid", "plot")
USUAL_SEATS = range(2, 11)

Drawn = tuple[str | bytes, Accuracy]
Format = Annotated[
    str | None,
    Option("--format", metavar="NAME", help=f"{', '.join(FORMATS)}; or from FILE's suffix."),
]
Pots = Annotated[str | None, Option(metavar="3,5.40,12", help="The pots that the card shows.")]
View = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="card: thresholds by seats and pot (the default). breaks: the exact pot at which "
        "each hand goes in. grid: the same for one seat count, as a grid of hands. plot: the "
        "threshold against the pot.",
    ),
]
UpTo = Annotated[
    str | None, Option(metavar="DOLLARS", help="How far break points run; ten caps if left out.")
]


def command(
    flags: RuleFlags,
    pots: Pots = None,
    view: View = None,
    up_to: UpTo = None,
    asked: Format = None,
    output: Output = None,
) -> None:
    """Chart the weakest hand that goes in, by seat count and pot.

    Here --seats also takes a range or a list, such as 2-10 or 4,6,8. The html format is a page
    to explore every hand with. GAME may also be a result saved as FILE.json, which is drawn
    without solving.
    """
    form = choose_format(asked, output, FORMATS)
    view = _checked_view(view, form)
    if path := saved_file(flags, pots, up_to):
        content, accuracy = _redraw(path, view, form)
    else:
        amounts = _pots(pots, flags.dollars())
        top = None if up_to is None else parse_dollars(up_to, "--up-to")
        content, accuracy = _draw(chart_tables(flags, view == "grid"), amounts, top, view, form)
    emit(content, output)
    require_converged(accuracy)


def chart_tables(flags: RuleFlags, just_one: bool = False) -> list[Rules]:
    """The rules for each seat count and weenie setting that the chart covers."""
    changes = flags.changes()
    counts = _seat_counts(changes.pop("seats")) if "seats" in changes else []
    rules = load_rules(flags.game, **changes | ({"seats": counts[0]} if counts else {}))
    if counts or just_one:
        tables = [rules.replace(seats=seats) for seats in counts or [rules.seats]]
    else:
        tables = _usual_tables(rules)
    if just_one or not seats_play_alike(rules) or "weenie" in rules.model_fields_set:
        return tables
    return [table.replace(weenie=weenie) for weenie in (False, True) for table in tables]


def _usual_tables(rules: Rules) -> list[Rules]:
    """As many seat counts as solve quickly, and always the rules' own."""
    if seats_play_alike(rules):
        counts = sorted({*USUAL_SEATS, rules.seats})
    elif rules.family == "rounds" or rules.seats != load_rules(rules.game).seats:
        counts = [rules.seats]
    else:
        counts = list(range(2, min(rules.seats, 4) + 1))
    tables = []
    for seats in counts:
        with suppress(InputError):  # more seats than these rules have cards for
            tables.append(rules.replace(seats=seats))
    return tables


def _seat_counts(text: str) -> list[int]:
    counts: set[int] = set()
    for part in words(re.sub(r"\s*(?:-|\u2013|\.\.|to)\s*", "-", text)) or [""]:
        span = re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", part)
        if not span or int(span[1]) > int(span[2] or span[1]):
            raise InputError(f"--seats takes a count, range or list, like 6 or 2-10, not {text!r}")
        counts.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return sorted(counts)


def _pots(text: str | None, pot: float | None) -> list[float]:
    if text is not None and (not words(text) or re.search(r"\d,0\d\d\b", text)):
        raise InputError(
            f"--pots takes a list like 3,5.40,1000, with no other commas: not {text!r}"
        )
    pots = {parse_dollars(word, "each of --pots") for word in words(text)}
    if len(pots) > MAX_POTS:
        raise InputError(f"a chart takes at most {MAX_POTS} pots, not {len(pots)}")
    return sorted(pots | ({pot} if pot else set()))


def _checked_view(view: str | None, form: str) -> str | None:
    view = view if view is None else view.strip().lower()
    if view not in (None, *VIEWS):
        raise InputError(f"there is no view {view!r}: choose from {', '.join(VIEWS)}")
    if view == "plot" and form not in FIGURES:
        raise InputError("the plot is a figure: add -o plot.pdf, .png or .svg")
    if view and form == "html":
        raise InputError("the html page has views of its own: leave out --view")
    return view


def _draw(
    tables: list[Rules], pots: list[float], top: float | None, view: str | None, form: str
) -> Drawn:
    if form == "html":
        return _explorer(tables, pots, top)
    if view in (None, "card"):
        if top:
            raise InputError("--up-to is for break points: add --view breaks, or choose --pots")
        chart = make_chart(tables, pots)
        return render_chart(chart, form), chart.accuracy
    if pots:
        raise InputError(f"the {view} view covers every pot: give --up-to, not --pot or --pots")
    _check_one_table(view, len(tables))
    breaks = _break_points(tables, top)
    return render_breaks(breaks, view, form), worst([table.accuracy for table in breaks])


def _explorer(tables: list[Rules], pots: list[float], top: float | None) -> Drawn:
    from solver.charts.explorer import breaks_page, solutions_page

    if scales_with_pot(tables[0]):
        pots = pots[-1:]
    elif top or seats_play_alike(tables[0]):
        breaks = _break_points(tables, top)
        if pots and round(100 * pots[-1]) > breaks[0].last_cents:
            breaks = _break_points(tables, pots[-1])
        return breaks_page(breaks, pots[0] if pots else None)
    wanted: list[float | None] = [*pots] or [None]
    jobs = [(rules, pot) for rules in tables for pot in wanted]
    solutions = [solve(rules, pot) for rules, pot in track(jobs, "Tables")]
    return solutions_page(solutions, top), worst([solution.accuracy for solution in solutions])


def _break_points(tables: Sequence[Rules], top: float | None) -> list[BreakPoints]:
    if not seats_play_alike(tables[0]):
        raise InputError(
            "break points are found only for games like the house game, where all declare "
            "together: choose columns with --pots instead"
        )
    from solver.together import break_points

    drops = [rules for rules in tables if isinstance(rules, DropRules)]
    return [break_points(rules, top) for rules in track(drops, "Break points")]


def _check_one_table(view: str | None, count: int) -> None:
    if view == "grid" and count > 1:
        raise InputError("the grid is for one table: give one seat count and one weenie setting")


def _redraw(path: Path, view: str | None, form: str) -> Drawn:
    saved = files.load(path)
    if isinstance(saved, Solution) and view is None:
        return render_solution(saved, form), saved.accuracy
    if isinstance(saved, Chart) and view in (None, "card") and form != "html":
        return render_chart(saved, form), saved.accuracy
    if isinstance(saved, Sequence) and view != "card" and form != "html":
        _check_one_table(view, len(saved))
        return render_breaks(saved, view or "breaks", form), worst([t.accuracy for t in saved])
    raise InputError(f"{path} does not hold what the {view or form} needs: name a game instead")
