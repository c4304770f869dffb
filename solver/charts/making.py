"""Charts: the cards of one or more tables, on one sheet."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from games.errors import InputError
from games.families import family_part
from games.money import parse_dollars
from games.rules import Rules
from solver.charts.cards.card import Card
from solver.charts.words import capital, fairness_line, varying_rules, weenie_title
from solver.results.chart import Chart
from solver.results.solution import worst
from solver.system.cores import each

MAX_POTS = 200


def card_type(rules: Rules) -> type[Card]:
    return cast(type[Card], family_part("solver.charts.cards", rules.family).CARD)


def make_chart(tables: Sequence[Rules], pots: Sequence[float | str] = ()) -> Chart:
    """One chart for tables that differ only in their seats and the weenie rule."""
    return chart_of(make_cards(tables, pots))


def make_cards(
    tables: Sequence[Rules], pots: Sequence[float | str] = (), score: Sequence[int] = ()
) -> list[Card]:
    if not tables:
        raise InputError("a chart needs at least one table: give its rules")
    needed = card_type(tables[0]).needed(tables)
    return list(each(partial(make_card, pots=pots, score=score), needed, "Tables"))


def make_card(rules: Rules, pots: Sequence[float | str] = (), score: Sequence[int] = ()) -> Card:
    """No `pots` means the usual ones. `score` is legs or lives by seat."""
    if len(pots) > MAX_POTS:
        raise InputError(f"a chart takes at most {MAX_POTS} pots, not {len(pots)}")
    amounts = sorted({parse_dollars(pot, "pot") for pot in pots})
    return card_type(rules)(rules, amounts, tuple(score))


def chart_of(cards: Sequence[Card]) -> Chart:
    first, last, cells = cards[0], cards[-1], []
    varies = varying_rules([card.rules for card in cards])
    for card in cards:
        table = card.table_name, weenie_title(card.rules, varies)
        for cell in card.cells():
            panel = capital(", ".join(filter(None, (*table, cell.panel))))
            cells.append(replace(cell, panel=panel))
    return Chart(
        rules=first.rules,
        title=first.title,
        row_heading=first.row_heading,
        column_heading=first.column_heading,
        cells=tuple(cells),
        accuracy=worst([card.accuracy for card in cards]),
        varies=tuple(dict.fromkeys(("seats", *varies))),
        notes=(" ".join(last.notes(cards)), fairness_line(last.start), last.cost_note(cards)),
    )
