"""Charts: the cards of one or more tables, on one sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from games.drop import DropRules
from games.errors import InputError
from games.money import parse_dollars
from games.rounds import RoundsRules
from games.rules import Rules
from games.trade.rules import TradeRules
from solver.charts.cards.card import Card
from solver.charts.spots import seats_play_alike
from solver.charts.words import capital, on_or_off
from solver.results.chart import Cell, Chart
from solver.results.playbook import Playbook
from solver.results.solution import worst
from solver.system.progress import track

MAX_POTS = 200


def make_chart(tables: Sequence[Rules], pots: Sequence[float | str] = ()) -> Chart:
    """One chart for tables that differ only in their seats and the weenie rule."""
    return chart_of(make_cards(tables, pots))


def make_cards(
    tables: Sequence[Rules], pots: Sequence[float | str] = (), score: Sequence[int] = ()
) -> list[Card]:
    if not tables:
        raise InputError("a chart needs at least one table: give its rules")
    if tables[0].family == "trade":  # its card covers every smaller table, as players drop out
        tables = [max(tables, key=lambda rules: rules.seats)]
    return [make_card(rules, pots, score) for rules in track(tables, "Tables")]


def make_card(rules: Rules, pots: Sequence[float | str] = (), score: Sequence[int] = ()) -> Card:
    """No `pots` means the usual ones. `score` is legs or lives by seat."""
    # A family's solver loads only when it is wanted, so that the command starts fast.
    if isinstance(rules, DropRules):
        from solver.charts.cards.drop import DropCard

        return DropCard(rules, read_pots(pots), tuple(score))
    if isinstance(rules, TradeRules):
        from solver.charts.cards.trade import TradeCard

        return TradeCard(rules, read_pots(pots), tuple(score))
    from solver.charts.cards.rounds import RoundsCard

    assert isinstance(rules, RoundsRules)
    return RoundsCard(rules, read_pots(pots))


def reply_card(reply: Playbook, pots: Sequence[float] = (), score: Sequence[int] = ()) -> Card:
    """The card of a best reply to the user's own table."""
    from solver.charts.cards.reply import ReplyCard

    return ReplyCard(reply, read_pots(pots), tuple(score))


def read_pots(pots: Sequence[float | str]) -> list[float]:
    if len(pots) > MAX_POTS:
        raise InputError(f"a chart takes at most {MAX_POTS} pots, not {len(pots)}")
    return sorted({parse_dollars(pot, "pot") for pot in pots})


def chart_of(cards: Sequence[Card]) -> Chart:
    first = cards[0]
    weenies = len({getattr(card.rules, "weenie", False) for card in cards}) > 1
    return Chart(
        rules=first.rules,
        title=first.title,
        row_heading=first.row_heading,
        column_heading=first.column_heading,
        cells=tuple(cell for card in cards for cell in _titled(card, weenies)),
        accuracy=worst([card.accuracy for card in cards]),
        varies=("seats", "weenie") if weenies else ("seats",),
        notes=(" ".join(cards[-1].notes(cards)), cards[-1].cost_note(cards)),
    )


def _titled(card: Card, name_weenie: bool) -> Iterator[Cell]:
    """The card's cells, with its table named in their panels."""
    rules, table = card.rules, []
    if rules.family != "trade" and not seats_play_alike(rules):
        table.append(f"{rules.seats} seats")
    if isinstance(rules, DropRules) and (name_weenie or seats_play_alike(rules)):
        table.append(f"weenie rule {on_or_off(rules.weenie)}")
    for cell in card.cells():
        yield replace(cell, panel=capital(", ".join(filter(None, [*table, cell.panel]))))
