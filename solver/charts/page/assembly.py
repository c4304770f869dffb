"""From games to one page: share out the room, and fill in the template."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader

from games.drop import DropRules
from games.drop.ranking import hands
from games.errors import InputError
from games.rules import Rules
from solver.charts.layout import lay_out, short_name
from solver.charts.page.opening import Opening
from solver.charts.page.packing import packed_json
from solver.charts.page.scores import scoring
from solver.charts.page.tables import PackedTable, pack_solution, pack_table
from solver.charts.spots import UNREACHED_NOTE, listing, play_text
from solver.charts.words import chart_subject, rules_list, spot_name, state_line
from solver.families import make_playbook, solve
from solver.results.chart import Chart
from solver.results.playbook import Playbook
from solver.results.solution import Accuracy, Solution, Spot, worst
from solver.system.progress import track

# Bytes for figures. With the cards and the script, a page is under 2 MB for a game, and 10 in all.
GAME_ROOM, PAGE_ROOM = 1_700_000, 8_500_000
CARD_WIDTH = 40  # characters that fit a small phone


@dataclass(frozen=True)
class PageGame:
    rules: Rules  # the table that the page opens at
    tables: Sequence[Rules] = ()  # the other seat counts and weenie settings on offer
    card: Chart | None = None  # shown where scripts do not run
    players: tuple[str, ...] = ()  # named opponents, clockwise from the user
    playbook: Playbook | None = None  # play against them, in place of the equilibrium at `rules`


def make_page(
    games: Sequence[PageGame], opening: Opening | None = None, up_to: float | None = None
) -> tuple[str, Accuracy]:
    """The page, and the worst solve behind it. `opening` is for the first game."""
    if not games:
        raise InputError("a page needs a game: give one or more")
    openings = [opening or Opening()] + [Opening()] * (len(games) - 1)
    openings[0].check(games[0].rules)
    room = min(GAME_ROOM, PAGE_ROOM // len(games))
    parts, accuracies = [], []
    for game, own in zip(games, openings, strict=True):
        first = _opening_solution(game, own)
        view = own.view(first)
        tables = _pack_tables(game, first, room, up_to)
        parts.append(_part(game, first, view, tables))
        accuracies += [table.accuracy for table in tables]
    return _render(parts), worst(accuracies)


def solution_page(solution: Solution, spot: Spot | None = None) -> str:
    """A page of one solution, which opens at `spot`. Nothing more is solved."""
    spot = spot or solution.spots[0]
    view = Opening(seat=spot.seat, before=spot.before, situation=spot.situation).view(solution)
    return _render([_part(PageGame(solution.rules), solution, view, [pack_solution(solution)])])


def _opening_solution(game: PageGame, opening: Opening) -> Solution:
    if game.playbook:
        own = game.playbook.solution
        return game.playbook.at(opening.pot or own.pot, opening.score or own.score)
    race = scoring(game.rules)
    if race and race.name == "lives":
        return solve(game.rules, opening.pot, lives=opening.score)
    return solve(game.rules, opening.pot, legs=opening.score)


def _pack_tables(
    game: PageGame, first: Solution, room: int, up_to: float | None
) -> list[PackedTable]:
    """The opening table comes last, to get whatever room the others leave."""
    named = game.playbook is not None
    others = [rules for rules in game.tables if rules != game.rules]
    tables: list[PackedTable] = []
    for rules in track(others, game.rules.name):
        share = room // (len(others) + 1 - len(tables))
        tables.append(pack_table(make_playbook(solve(rules)), share, up_to, named=False))
        room -= len(tables[-1].states)
    playbook = Playbook(first, game.playbook.at) if game.playbook else make_playbook(first)
    return [*tables, pack_table(playbook, room, up_to, named)]


def _part(
    game: PageGame, first: Solution, view: dict[str, Any], tables: Sequence[PackedTable]
) -> dict[str, Any]:
    """One game's share of the template."""
    rules = game.rules
    race = scoring(rules, named_players=game.playbook is not None)
    about = {
        "name": rules.name,
        "family": rules.family,
        "inTurn": getattr(rules, "declare", "in-turn") == "in-turn",
        **_hand_names(first),
        "actions": first.spots[0].actions,
        "race": race and {"name": race.name, "steps": race.steps, "anyOrder": race.any_order},
        "players": game.players,
        "unreached": UNREACHED_NOTE,
        "opening": view,
        "tables": [table.about for table in tables],
    }
    return {
        "name": rules.name,
        "about": packed_json(about),
        "tables": [table.states for table in tables],
        "card": _card(game.card) if game.card else _list_of_spots(first),
    }


def _hand_names(solution: Solution) -> dict[str, Any]:
    """Small hands get a grid, and large ones poker's words."""
    rules, names = solution.rules, solution.hands
    if isinstance(rules, DropRules) and rules.cards > 2:
        return {"hands": names, "words": [hands(rules).words(hand) for hand in range(len(names))]}
    return {"hands": names, "grid": listing(rules).grid, "labels": list(map(short_name, names))}


def _card(chart: Chart) -> dict[str, Any]:
    sheet = lay_out(chart, CARD_WIDTH)
    return {
        "rules": rules_list(chart.rules, chart.varies),
        "subject": chart_subject(chart),
        "blocks": sheet.blocks,
        "notes": [*sheet.footnotes, *chart.notes],
    }


def _list_of_spots(solution: Solution) -> dict[str, Any]:
    """What stands in for a card."""
    rows = [[spot_name(spot) or "Everyone", play_text(solution, spot)] for spot in solution.spots]
    return {
        "rules": rules_list(solution.rules),
        "subject": state_line(solution),
        "blocks": [{"title": "", "rows": [["Who", "Play"], *rows]}],
        "notes": solution.notes,
    }


def _render(parts: Sequence[dict[str, Any]]) -> str:
    pages = Environment(
        loader=PackageLoader(__package__, "assets"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return pages.get_template("page.html").render(games=parts)
