"""Break points in a reader's terms: the pot at which each hand turns from out to in."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from games.errors import InputError
from games.money import dollars
from solver.charts.layout import Grid, Tile
from solver.charts.spots import listing
from solver.charts.words import accuracy_line, capital, varying_rules, weenie_title
from solver.results.breaks import BreakPoints, Turn
from solver.results.chart import Cell, Chart
from solver.results.solution import worst

TITLE = "Pot from which each hand goes in"
NEAR_TURNS = 3


class Entry(NamedTuple):
    """How a hand comes in as the pot grows. Pots are in cents, and None if never."""

    mixes_from: int | None
    in_from: int | None
    later: tuple[Turn, ...]  # any turns after it has come in, or back out

    @property
    def later_text(self) -> str:
        return ", ".join(f"{turn.play} from {cents(turn.cents)}" for turn in self.later)


def cents(amount: int) -> str:
    return dollars(amount / 100)


def entry(table: BreakPoints, hand: int) -> Entry:
    turns = table.turns(hand)
    starts = {}
    for play in ("out", "mixes", "in"):
        if turns and turns[0].play == play:
            starts[play] = turns.pop(0).cents
    return Entry(starts.get("mixes"), starts.get("in"), tuple(turns))


def turns_text(table: BreakPoints, hand: int, near: float) -> str:
    """The hand's play by pot, as in "out up to $4.10, in from $4.11 to at least $30.00".

    Of many turns, only those around the pot `near` are told.
    """
    turns, top = table.turns(hand), cents(table.last_cents)
    if len(turns) == 1:
        return f"{turns[0].play} at every pot up to {top}"
    runs = [f"{turns[0].play} up to {cents(turns[1].cents - 1)}"]
    runs += [f"{turn.play} from {cents(turn.cents)}" for turn in turns[1:]]
    runs[-1] += f" to at least {top}"
    if len(runs) <= NEAR_TURNS + 1:
        return ", ".join(runs)
    here = sum(turn.cents <= round(100 * near) for turn in turns) - 1
    told = runs[max(here - 1, 0) :][:NEAR_TURNS]
    return f"{', '.join(told)}; it turns {len(turns) - 1} times in all"


def by_weenie(
    tables: Sequence[BreakPoints],
) -> tuple[dict[str, list[BreakPoints]], tuple[str, ...]]:
    """The tables under the title of their panel, and the rules that differ among them."""
    panels: dict[str, list[BreakPoints]] = {}
    varies = varying_rules([table.rules for table in tables])
    for table in tables:
        panels.setdefault(capital(weenie_title(table.rules, varies)), []).append(table)
    return panels, varies


def break_chart(tables: Sequence[BreakPoints]) -> Chart:
    """A row for each hand, from the weakest that is always in down to the last that ever is."""
    cells, (panels, varies) = [], by_weenie(tables)
    for title, panel in panels.items():
        columns = {f"{table.rules.seats} seats": _column(table) for table in panel}
        for hand in panel[0].hands[::-1]:
            if any(hand in texts for texts in columns.values()):
                cells += [Cell(title, hand, n, texts.get(hand, "")) for n, texts in columns.items()]
    note = (
        "Pots are in dollars. Hands above a column's entries are in at any pot, and those below "
        f"are out up to {cents(tables[0].last_cents)}."
    )
    if any("-" in cell.text for cell in cells):
        note += " A hand marked 4.10-4.25 mixes from $4.10, and is in from $4.25."
    accuracy = worst([table.accuracy for table in tables])
    return Chart(tables[0].rules, TITLE, "Hand", "", tuple(cells), accuracy, varies, (note,))


def _column(table: BreakPoints) -> dict[str, str]:
    texts = [(name, _entry_text(entry(table, hand))) for hand, name in enumerate(table.hands)]
    while len(texts) > 1 and texts[-2][1] == texts[-1][1] == "any":
        texts.pop()
    while len(texts) > 1 and texts[0][1] == "out":
        texts.pop(0)
    return dict(texts)


def _entry_text(hand: Entry) -> str:
    text = _bare(hand.in_from) or "out"
    if hand.mixes_from:
        text = f"{hand.mixes_from / 100:.2f}-{_bare(hand.in_from)}"
    return f"{text} but {hand.later_text}" if hand.later else text


def _bare(start: int | None) -> str:
    """The pot from which a hand is in, as a cell has it."""
    return "any" if start == 1 else f"{start / 100:.2f}" if start else ""


def break_grid(table: BreakPoints) -> tuple[Grid, list[Tile]]:
    """The later that a hand comes in, the paler."""
    if not (grid := listing(table.rules).grid):
        raise InputError("the grid is for hands of one or two cards: use --view breaks")
    first, tiles = table.stretches[0].last_cents, []
    for hand, name in enumerate(table.hands):
        mixes_from, in_from, later = entry(table, hand)
        start = in_from or mixes_from
        figure = _bare(in_from) or ("mixes" if mixes_from else "out")
        shade = float(in_from == 1)
        if start and not shade:
            shade = 0.99 - 0.98 * log(max(start / first, 1)) / log((table.last_cents + 1) / first)
        small = f"mix {mixes_from / 100:.2f}" if mixes_from else ""
        tiles.append(Tile(name + "!" * bool(later), figure, small, shade))
    return grid, tiles


def grid_notes(table: BreakPoints) -> list[str]:
    """What the grid's cells have no room for."""
    entries = [(name, entry(table, hand)) for hand, name in enumerate(table.hands)][::-1]
    return [
        f'Pots are in dollars; "out" holds up to {cents(table.last_cents)}.',
        *(f"! {name} turns again: {e.later_text}." for name, e in entries if e.later),
        accuracy_line(table.accuracy),
    ]
