"""`guts chart`: cards to play by, break points, and the page for a phone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, cast

from typer import Argument, Option

from games import InputError, Rules
from games.drop import DropRules
from games.errors import refuse_first
from games.money import parse_dollars
from solver.charts.full import check_has_full
from solver.charts.making import MAX_POTS, chart_of, make_cards
from solver.charts.render import FIGURES, render_breaks, render_charts, render_solution
from solver.cli.chart_tables import Tables, chart_tables
from solver.cli.options import Output, TableFlags, format_option, words
from solver.cli.results import choose_format, emit, require_converged
from solver.cli.spots import SpotFlags
from solver.files import load
from solver.results.chart import Chart
from solver.results.reply import ReplyBook
from solver.results.solution import Accuracy, Solution, worst
from solver.system.progress import track

FORMATS = ("table", "csv", "json", "html", *FIGURES)
CARD_VIEWS = ("card", "wallet", "full")
VIEWS = (*CARD_VIEWS, "breaks", "grid", "plot")
MAX_GAMES = 20

Drawn = tuple[str | bytes, Accuracy]
View = Option(
    metavar="NAME",
    help="card: one threshold a cell (the default). wallet: the card at the size of a bank card. "
    "full: the full strategy, with its mixes. breaks: the exact pot at which each hand goes in. "
    "grid: the same for one seat count, as a grid of hands. plot: the threshold against the pot.",
)


@dataclass(frozen=True)
class Request:
    """What to draw, whatever the game."""

    form: str
    view: str | None
    pots: list[float]
    up_to: float | None
    exploit: bool
    reply: ReplyBook | None = None  # play against the user's own table, in place of good play


def command(
    flags: TableFlags,
    place: SpotFlags,
    more: Annotated[
        list[str] | None, Argument(metavar="[GAME]...", help="More games, for one page or booklet.")
    ] = None,
    pots: Annotated[str | None, Option(metavar="3,5.40,12", help="The pots to show.")] = None,
    view: Annotated[str | None, View] = None,
    exploit: Annotated[
        bool, Option("--exploit", help="Also say what a player who knows the card can gain.")
    ] = False,
    up_to: Annotated[
        str | None, Option(metavar="DOLLARS", help="How far break points run; else ten caps.")
    ] = None,
    form: Annotated[str | None, format_option(FORMATS)] = None,
    output: Output = None,
) -> None:
    """Make a card to play by: the weakest hand that goes in, wherever you are.

    Here --seats also takes a range or a list, such as 2-10 or 4,6,8. The html format is a page
    for a phone, which opens at --pot, --seat, --before and the score. GAME may also be a result
    saved as FILE.json, which is drawn without solving.
    """
    form, view = choose_format(form, output, FORMATS), view and view.strip().lower()
    top = None if up_to is None else parse_dollars(up_to, "--up-to")
    wanted = Request(form, view, _typed_pots(pots, flags.dollars()), top, exploit)
    games = [flags, *(replace(flags, game=game) for game in more or ())]
    _check(wanted, place, len(games), against_table=flags.table is not None)
    solving = pots, up_to, place.legs, place.lives, exploit or None, more or None
    if reply := flags.reply():
        _check(wanted, place, len(games), against_table=True)
        own = Tables(reply.rules, [reply.rules])
        drawn = _draw(flags, [own], replace(wanted, reply=reply), place)
    elif any(game.saved_file(*solving) for game in games):
        drawn = _redraw(Path(flags.game), view, form)
    else:
        just_one = view == "grid" or (bool(place.legs or place.lives) and form != "html")
        drawn = _draw(flags, [chart_tables(game, just_one) for game in games], wanted, place)
    emit(drawn[0], output)
    require_converged(drawn[1])


def _typed_pots(text: str | None, pot: float | None) -> list[float]:
    """Those of --pots and --pot."""
    typed = words(text)
    if text is not None and (not 0 < len(typed) <= MAX_POTS or re.search(r"\d,0\d\d\b", text)):
        raise InputError(f"--pots takes 1 to {MAX_POTS} like 3,5.40,1000, with no other commas")
    pots = {parse_dollars(word, "each of --pots") for word in typed}
    return sorted(pots | ({pot} if pot else set()))


def _check(wanted: Request, place: SpotFlags, games: int, against_table: bool) -> None:
    view, html = wanted.view or "card", wanted.form == "html"
    card, several = view in CARD_VIEWS, view in ("card", "full") and wanted.form in ("table", "pdf")
    faults = {
        f"there is no view {view!r}: choose from {', '.join(VIEWS)}": view not in VIEWS,
        f"the {view} view is a figure: add -o {view}.pdf, .png or .svg": view in ("plot", "wallet")
        and wanted.form not in FIGURES,
        "the html page has views of its own: leave out --view": wanted.view and html,
        "a card covers every spot: the flags that choose a spot are for html": (
            place.chosen or place.turned
        )
        and not html,
        f"a chart takes at most {MAX_GAMES} games, not {games}": games > MAX_GAMES,
        "several games make a table, a pdf booklet or an html page of cards: choose one of those, "
        "or name one game": games > 1 and not (several or html),
        "--up-to is for break points: add --view breaks, or choose --pots": wanted.up_to
        and card
        and not html,
        f"the {view} view covers every pot: give --up-to, not --pot or --pots": wanted.pots
        and not card,
        "play against a table makes one card or page: name no other game, and no such --view or "
        "--exploit": against_table and (games > 1 or not card or wanted.exploit),
        "--exploit is about the card: leave out --view": wanted.exploit
        and view not in ("card", "wallet"),
    }
    refuse_first(faults)


def _draw(flags: TableFlags, games: list[Tables], wanted: Request, place: SpotFlags) -> Drawn:
    """A score is for the first game."""
    score, view = place.score(games[0].own), wanted.view or "card"
    if wanted.form == "html":
        return _page(flags, games, wanted, place)
    if view not in CARD_VIEWS:
        return _breaks(games[0].charted, view, wanted)
    charts = [_chart(game.charted, wanted, score * (game is games[0])) for game in games]
    return render_charts(charts, wanted.form, view), worst([chart.accuracy for chart in charts])


def _chart(tables: list[Rules], wanted: Request, score: tuple[int, ...] = ()) -> Chart:
    if wanted.reply:
        from solver.charts.cards.reply import ReplyCard

        return chart_of([ReplyCard(wanted.reply, wanted.pots, score)])
    if wanted.exploit:
        from solver.charts.exposure import exposed_chart

        return exposed_chart(tables, wanted.pots, score)
    if wanted.view == "full":
        check_has_full(tables[0])
    return chart_of(make_cards(tables, wanted.pots, score))


def _page(flags: TableFlags, games: list[Tables], wanted: Request, place: SpotFlags) -> Drawn:
    from solver.charts.page import Opening, make_page
    from solver.cli.chart_page import page_game

    pot, first = wanted.pots[0] if wanted.pots else None, games[0].own
    opening = Opening(pot, place.score(first), place.seat, place.actions, place.situation or "")
    opening.check(first)
    usual = replace(wanted, pots=[])
    parts = [
        page_game(flags, game, _chart(game.charted, usual), wanted.reply, first.seats)
        for game in games
    ]
    return make_page(parts, opening, wanted.up_to)


def _breaks(tables: list[Rules], view: str, wanted: Request) -> Drawn:
    from solver.together import break_points

    drops = track(cast(list[DropRules], tables), "Break points")  # any other game is refused
    breaks = [break_points(rules, wanted.up_to) for rules in drops]
    return render_breaks(breaks, view, wanted.form), worst([table.accuracy for table in breaks])


def _redraw(path: Path, view: str | None, form: str) -> Drawn:
    saved = load(path)
    if isinstance(saved, Solution) and view is None:
        return render_solution(saved, form), saved.accuracy
    if isinstance(saved, Chart) and view in (None, *CARD_VIEWS) and form != "html":
        return render_charts([saved], form, view or "card"), saved.accuracy
    if isinstance(saved, Sequence) and view not in CARD_VIEWS and form != "html":
        return render_breaks(saved, view or "breaks", form), worst([t.accuracy for t in saved])
    raise InputError(f"{path} does not hold what the {view or form} needs: name a game instead")
