"""From the flags of `guts chart` to the tables and pots that it covers."""

import re
from contextlib import suppress
from typing import NamedTuple

from games import InputError, Rules, load_rules
from games.drop import DropRules
from games.money import parse_dollars
from solver.charts.making import read_pots
from solver.charts.spots import seats_play_alike
from solver.cli.options import RuleFlags, words

USUAL_SEATS = range(2, 11)
FEW_SEATS = 4
QUICK_HAND = 3  # cards; larger hands take too long to chart every table unasked


class Tables(NamedTuple):
    own: Rules  # the one nearest to the game as named
    charted: list[Rules]


def chart_tables(flags: RuleFlags, just_one: bool = False) -> Tables:
    """The rules for each seat count and weenie setting that the chart covers."""
    changes = flags.changes()
    counts = _seat_counts(changes.pop("seats")) if "seats" in changes else []
    rules = load_rules(flags.game, **changes | ({"seats": counts[0]} if counts else {}))
    if counts or just_one:
        tables = [rules.replace(seats=seats) for seats in counts or [rules.seats]]
    else:
        tables = _usual_tables(rules)
    if len(counts) > 1:
        usual = load_rules(flags.game).seats
        rules = min(tables, key=lambda table: abs(table.seats - usual))
    house_like = seats_play_alike(rules) and getattr(rules, "hand_size", 0) <= 2
    if house_like and not just_one and "weenie" not in rules.model_fields_set:
        tables = [table.replace(weenie=weenie) for weenie in (False, True) for table in tables]
    return Tables(rules, tables)


def typed_pots(text: str | None, pot: float | None) -> list[float]:
    """Those of --pots and --pot."""
    if text is not None and (not words(text) or re.search(r"\d,0\d\d\b", text)):
        raise InputError(
            f"--pots takes a list like 3,5.40,1000, with no other commas: not {text!r}"
        )
    pots = {parse_dollars(word, "each of --pots") for word in words(text)}
    return read_pots([*pots | ({pot} if pot else set())])


def _quick(rules: Rules) -> bool:
    return (
        isinstance(rules, DropRules) and seats_play_alike(rules) and rules.hand_size <= QUICK_HAND
    )


def _usual_tables(rules: Rules) -> list[Rules]:
    """As many seat counts as solve quickly, and always the rules' own."""
    slow = rules.family == "rounds" or getattr(rules, "hand_size", 1) > QUICK_HAND
    if _quick(rules):
        counts = sorted({*USUAL_SEATS, rules.seats})
    elif slow or rules.seats != load_rules(rules.game).seats:
        counts = [rules.seats]
    else:
        counts = sorted({*range(2, min(rules.seats, FEW_SEATS) + 1), rules.seats})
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
