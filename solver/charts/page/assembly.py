"""From games to one page: share out the room, and fill in the template."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass
from functools import partial
from hashlib import sha256

from jinja2 import Environment, PackageLoader

from games.errors import InputError
from games.rules import Rules
from solver.charts import words
from solver.charts.layout import lay_out
from solver.charts.page.opening import Opening
from solver.charts.page.packing import Json, Packer
from solver.charts.page.table import Packed, PageTable, page_table
from solver.charts.spots import UNREACHED_NOTE, play_text
from solver.opponents.columns import NOT_PLAYERS
from solver.opponents.sheets import POT, WHO_WENT_IN
from solver.results.chart import Chart
from solver.results.solution import Accuracy, Solution, Spot, worst
from solver.system.cores import each

# Bytes for figures. With the cards and the script, a page is under 2 MB for a game, and 10 in all.
GAME_ROOM, PAGE_ROOM = 1_700_000, 8_500_000
CARD_WIDTH = 40  # characters that fit a small phone


@dataclass(frozen=True)
class PageGame:
    rules: Rules | PageTable  # the table that the page opens at
    tables: Sequence[Rules | PageTable] = ()  # those on offer: other seats, or a rule switched
    card: Chart | None = None  # shown where scripts do not run


def make_page(
    games: Sequence[PageGame], opening: Opening | None = None, up_to: float | None = None
) -> tuple[str, Accuracy]:
    """The page, and the worst solve behind it. `opening` is for the first game."""
    if not games:
        raise InputError("a page needs a game: give one or more")
    room, parts, accuracies = min(GAME_ROOM, PAGE_ROOM // len(games)), list[Json](), []
    for game in games:
        given = game.rules, *game.tables
        own, *others = dict.fromkeys(
            t if isinstance(t, PageTable) else page_table(t) for t in given
        )
        asked = opening if opening and not parts else Opening()
        asked.check(own.rules)
        first, share = own.solution(asked.pot, asked.score), room // (len(others) + 1)
        view = asked.view(own, first)
        found = each(partial(_pack, room=share, up_to=up_to), others, own.rules.name)
        packed = {table: its for table, its in zip(others, found, strict=True) if its}
        left = room - sum(len(its.text) for its in packed.values())
        packed = {own: own.pack(first, max(left, share, 1), up_to)} | packed
        parts.append(_part(packed, view) | (_card(game.card) if game.card else _spots(first)))
        accuracies += [its.accuracy for its in packed.values()]
    return _render(parts), worst(accuracies)


def solution_page(solution: Solution, spot: Spot | None = None) -> str:
    """A page of one solution, which opens at `spot`. Nothing more is solved."""
    table = page_table(solution.rules)
    asked = Opening(None, (), spot.seat, spot.before, spot.situation) if spot else Opening()
    part = _part({table: table.pack(solution, room=0)}, asked.view(table, solution))
    return _render([part | _spots(solution)])


def _pack(table: PageTable, room: int, up_to: float | None) -> Packed | None:
    with suppress(InputError) if table.spare else nullcontext():
        return table.pack(table.solution(), room, up_to)
    return None


def _part(packed: Mapping[PageTable, Packed], opening: Json) -> Json:
    """One game's share of the template. It opens at the first table."""
    own = next(iter(packed))
    rules, race, stakes = own.rules, own.race(), own.stakes()
    switches = [key for key in words.varying_rules([t.rules for t in packed]) if key != "seats"]
    tables = [
        {
            "seats": table.rules.seats,
            "players": table.players,
            "switches": {key: getattr(table.rules, key) for key in switches},
            "rules": words.rules_list(table.rules, ["seats", *stakes]),
            "antes": table.rules.first_pot,
            "pots": table.pots(),
            "missed": its.accuracy.missed,
            "notes": [*its.notes, words.accuracy_line(its.accuracy)],
        }
        for table, its in packed.items()
    ]
    about = {
        "name": rules.name,
        "inTurn": not rules.together,
        "keepsNotebook": own.keeps_notebook(),
        "hands": own.hands(),
        "race": race and asdict(race),
        "stakes": [{"name": k, "usual": getattr(rules, k), "changes": stakes[k]} for k in stakes],
        "unreached": UNREACHED_NOTE,
        "opening": opening,
        "tables": tables,
    }
    texts = [its.text for its in packed.values()]
    return {"name": rules.name, "about": Packer().add(about).finish(), "tables": texts}


def _card(chart: Chart) -> Json:
    sheet = lay_out(chart, CARD_WIDTH)
    return {
        "rules": words.rules_list(chart.rules, chart.varies),
        "subject": words.chart_subject(chart),
        "blocks": sheet.blocks,
        "notes": [*sheet.footnotes, *chart.notes],
    }


def _spots(solution: Solution) -> Json:
    """What stands in for a card."""
    rows = [[words.spot_name(s) or "Everyone", play_text(solution, s)] for s in solution.spots]
    return {
        "rules": words.rules_list(solution.rules),
        "subject": words.state_line(solution),
        "blocks": [{"title": "", "rows": [["Who", "Play"], *rows]}],
        "notes": solution.notes,
    }


def _render(parts: Sequence[Json]) -> str:
    """A browser keeps the night under the page's `mark`, so that no other page gets it."""
    loader = PackageLoader(__package__, "assets")
    pages = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    mark = sha256("".join(part["about"] for part in parts).encode()).hexdigest()[:16]
    reserved = "|".join(heading.pattern for heading in (POT, WHO_WENT_IN, NOT_PLAYERS))
    return pages.get_template("page.html").render(games=parts, mark=mark, reserved=reserved)
