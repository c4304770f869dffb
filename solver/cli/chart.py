"""`guts chart`: cards to play by, break points, and the page for a phone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from games import InputError, Rules
from games.drop import DropRules
from games.money import parse_dollars
from solver.charts.full import check_has_full
from solver.charts.making import chart_of, make_cards, reply_card
from solver.charts.render import (
    FIGURES,
    render_breaks,
    render_chart,
    render_charts,
    render_solution,
)
from solver.cli.chart_tables import Tables, chart_tables, typed_pots
from solver.cli.options import Legs, Lives, Output, TableFlags, counts, words
from solver.cli.results import choose_format, emit, require_converged
from solver.cli.spots import Before, Seat, Situation, saved_file
from solver.results.chart import Chart
from solver.results.playbook import Playbook
from solver.results.solution import Accuracy, Solution, worst
from solver.system.progress import track

FORMATS = ("table", "csv", "json", "html", *FIGURES)
CARD_VIEWS = ("card", "wallet", "full")
VIEWS = (*CARD_VIEWS, "breaks", "grid", "plot")
MAX_GAMES = 20

Drawn = tuple[str | bytes, Accuracy]
MoreGames = Annotated[
    list[str] | None,
    Argument(metavar="[GAME]...", help="More games, for one page or booklet.", show_default=False),
]
Format = Annotated[
    str | None,
    Option("--format", metavar="NAME", help=f"{', '.join(FORMATS)}; or from FILE's suffix."),
]
Pots = Annotated[str | None, Option(metavar="3,5.40,12", help="The pots that the card shows.")]
View = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="card: one threshold a cell (the default). wallet: the card at the size of a bank "
        "card. full: the full strategy, with its mixes. breaks: the exact pot at which each hand "
        "goes in. grid: the same for one seat count, as a grid of hands. plot: the threshold "
        "against the pot.",
    ),
]
Exploit = Annotated[
    bool, Option("--exploit", help="Also say what a player who knows the card can gain.")
]
UpTo = Annotated[
    str | None, Option(metavar="DOLLARS", help="How far break points run; ten caps if left out.")
]


@dataclass(frozen=True)
class Request:
    """What to draw, whatever the game."""

    form: str
    view: str
    pots: list[float]
    up_to: float | None
    score: tuple[int, ...]
    exploit: bool
    reply: Playbook | None = None  # play against the user's own table, in place of good play


def command(
    flags: TableFlags,
    more: MoreGames = None,
    pots: Pots = None,
    view: View = None,
    exploit: Exploit = False,
    up_to: UpTo = None,
    legs: Legs = None,
    lives: Lives = None,
    before: Before = None,
    seat: Seat = None,
    situation: Situation = None,
    asked: Format = None,
    output: Output = None,
) -> None:
    """Make a card to play by: the weakest hand that goes in, wherever you are.

    Here --seats also takes a range or a list, such as 2-10 or 4,6,8. The html format is a page
    for a phone, which opens at --pot, --seat, --before and the score. GAME may also be a result
    saved as FILE.json, which is drawn without solving.
    """
    form = choose_format(asked, output, FORMATS)
    view = _checked_view(view, form)
    if form != "html" and (before, seat, situation) != (None, None, None):
        raise InputError("a card covers every seat: --seat, --before and --situation are for html")
    score = counts(legs, "--legs") or counts(lives, "--lives")
    top = None if up_to is None else parse_dollars(up_to, "--up-to")
    wanted = Request(form, view or "card", typed_pots(pots, flags.dollars()), top, score, exploit)
    games = [flags, *(replace(flags, game=game) for game in more or ())]
    _check(wanted, len(games), against_table=flags.table is not None)
    if reply := flags.reply():
        wanted, tables = replace(wanted, reply=reply), [Tables(reply.rules, [reply.rules])]
        _check(wanted, len(games), against_table=True)
    elif any(saved_file(g, pots, up_to, legs, lives, exploit or None, more or None) for g in games):
        _finish(_redraw(Path(flags.game), view, form), output)
        return
    else:
        just_one = view == "grid" or (bool(score) and form != "html")
        tables = [chart_tables(game, just_one) for game in games]
    _check_score(tables[0].own, legs=legs, lives=lives)
    if form == "html":
        _finish(_page(tables, wanted, before, seat, situation), output)
    elif wanted.view in CARD_VIEWS:
        _finish(_cards(tables, wanted), output)
    else:
        _finish(_breaks(tables[0].charted, wanted), output)


def _finish(drawn: Drawn, output: Path | None) -> None:
    emit(drawn[0], output)
    require_converged(drawn[1])


def _checked_view(view: str | None, form: str) -> str | None:
    view = view if view is None else view.strip().lower()
    if view not in (None, *VIEWS):
        raise InputError(f"there is no view {view!r}: choose from {', '.join(VIEWS)}")
    if view in ("plot", "wallet") and form not in FIGURES:
        raise InputError(f"the {view} view is a figure: add -o {view}.pdf, .png or .svg")
    if view and form == "html":
        raise InputError("the html page has views of its own: leave out --view")
    return view


def _check(wanted: Request, games: int, against_table: bool) -> None:
    card, html = wanted.view in CARD_VIEWS, wanted.form == "html"
    several = wanted.view in ("card", "full") and wanted.form in ("table", "pdf", "html")
    faults = {
        f"a chart takes at most {MAX_GAMES} games, not {games}": games > MAX_GAMES,
        "several games make a table, a pdf booklet or an html page of cards: choose one of those, "
        "or name one game": games > 1 and not several,
        "--up-to is for break points: add --view breaks, or choose --pots": wanted.up_to
        and card
        and not html,
        f"the {wanted.view} view covers every pot: give --up-to, not --pot or --pots": wanted.pots
        and not card,
        "play against a table makes one card or page: name no other game, and no such --view": (
            against_table and (games > 1 or not card)
        ),
        "--exploit is for a card that all follow: leave it out against a table": against_table
        and wanted.exploit,
        "--exploit is about the card: leave out --view": wanted.exploit
        and wanted.view not in ("card", "wallet"),
    }
    for message, faulty in faults.items():
        if faulty:
            raise InputError(message)


def _check_score(rules: Rules, **typed: str | None) -> None:
    for name, text in typed.items():
        if text is not None and not getattr(rules, name, 0):
            raise InputError(f"{rules.name} is not played for {name}: leave them out")
        if text is not None and len(words(text)) != rules.seats:
            raise InputError(f"give {name} for each of the {rules.seats} seats, or set --seats")


def _chart(tables: list[Rules], wanted: Request) -> Chart:
    if wanted.reply:
        return chart_of([reply_card(wanted.reply, wanted.pots, wanted.score)])
    if wanted.view == "full":
        check_has_full(tables[0])
    if not wanted.exploit:
        return chart_of(make_cards(tables, wanted.pots, wanted.score))
    from solver.charts.exposure import check_has_reply, with_exposure

    check_has_reply(tables[0])
    cards = make_cards(tables, wanted.pots, wanted.score)
    return with_exposure(chart_of(cards), cards)


def _cards(games: list[Tables], wanted: Request) -> Drawn:
    """A score is for the first game."""
    charts = [_chart(games[0].charted, wanted)]
    charts += [_chart(game.charted, replace(wanted, score=())) for game in games[1:]]
    accuracy = worst([chart.accuracy for chart in charts])
    return render_charts(charts, wanted.form, wanted.view), accuracy


def _page(
    games: list[Tables],
    wanted: Request,
    before: str | None,
    seat: int | None,
    situation: str | None,
) -> Drawn:
    from solver.charts.page import Opening, PageGame, make_page

    actions = tuple(word.lower() for word in words(before))
    pot = wanted.pots[0] if wanted.pots else None
    opening = Opening(pot, wanted.score, seat, actions, situation or "")
    opening.check(games[0].own)
    usual = replace(wanted, pots=[], score=())
    names = getattr(wanted.reply, "players", ())
    parts = [
        PageGame(own, charted, _chart(charted, usual), names, wanted.reply)
        for own, charted in games
    ]
    return make_page(parts, opening, wanted.up_to)


def _breaks(tables: list[Rules], wanted: Request) -> Drawn:
    from solver.together import break_points, has_break_points

    if not has_break_points(tables[0]):
        raise InputError(
            "break points are found only for games like the house game, with two plain cards "
            "declared together: choose columns with --pots instead"
        )
    _check_one_table(wanted.view, len(tables))
    drops = [rules for rules in tables if isinstance(rules, DropRules)]
    breaks = [break_points(rules, wanted.up_to) for rules in track(drops, "Break points")]
    accuracy = worst([table.accuracy for table in breaks])
    return render_breaks(breaks, wanted.view, wanted.form), accuracy


def _check_one_table(view: str | None, count: int) -> None:
    if view == "grid" and count > 1:
        raise InputError("the grid is for one table: give one seat count and one weenie setting")


def _redraw(path: Path, view: str | None, form: str) -> Drawn:
    from solver.files import load

    saved = load(path)
    if isinstance(saved, Solution) and view is None:
        return render_solution(saved, form), saved.accuracy
    if isinstance(saved, Chart) and view in (None, *CARD_VIEWS) and form != "html":
        return render_chart(saved, form, view or "card"), saved.accuracy
    if isinstance(saved, Sequence) and view not in CARD_VIEWS and form != "html":
        _check_one_table(view, len(saved))
        return render_breaks(saved, view or "breaks", form), worst([t.accuracy for t in saved])
    raise InputError(f"{path} does not hold what the {view or form} needs: name a game instead")
