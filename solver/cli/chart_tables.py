"""From the flags of `guts chart` to the tables that it covers."""

import re
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import NamedTuple

from games import InputError, Rules, load_rules
from games.loading import read_settings
from solver.charts.making import card_type
from solver.cli.options import RuleFlags, words


class Tables(NamedTuple):
    own: Rules  # the one nearest to the game as named
    charted: list[Rules]


def chart_tables(flags: RuleFlags, just_one: bool = False) -> Tables:
    """A rule that no flag or rules file sets is charted at each of its usual settings."""
    changes, file = flags.changes(), Path(flags.game)
    counts = _seat_counts(changes["seats"]) if "seats" in changes else []
    asked = [load_rules(flags.game, **changes | {"seats": n}) for n in counts] or [flags.rules()]
    own = min(asked, key=lambda rules: abs(rules.seats - load_rules(rules.game).seats))
    chosen = changes | (read_settings(file) if file.suffix else {})
    usual = {} if just_one else card_type(own).usual_tables(own)
    free, tables = [key for key in usual if key not in chosen], []
    for settings, rules in product(product(*map(usual.__getitem__, free)), asked):
        with suppress(InputError):  # more seats than these rules have cards for
            tables.append(rules.replace(**dict(zip(free, settings, strict=True))))
    return Tables(own, tables)


def _seat_counts(text: str) -> list[int]:
    counts: set[int] = set()
    for part in words(re.sub(r"\s*(?:-|\u2013|\.\.|to)\s*", "-", text)) or [""]:
        span = re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", part)
        if not span or int(span[1]) > int(span[2] or span[1]):
            raise InputError(f"--seats takes a count, range or list, like 6 or 2-10, not {text!r}")
        counts.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return sorted(counts)
