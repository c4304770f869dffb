"""Players who are given as a range, typed or in a text file."""

from pathlib import Path

import numpy as np

from games.arrays import Floats
from games.errors import InputError
from games.families import family
from games.rules import Rules
from games.table import IN
from solver.bots.strategy import Strategy, range_hands, spots
from solver.ranges import describe_range, parse_player_range, read_range_file


def holds_range_text(path: str | Path) -> bool:
    """As opposed to JSON, which is told by its suffix or its first brace."""
    if Path(path).suffix.lower() == ".json":
        return False
    try:
        if Path(path).is_fifo():  # it can be read only once, and a range is read back too
            return False
        with Path(path).open("rb") as file:
            return b"{" not in file.read(16)
    except (OSError, ValueError):
        return True  # reading it names the fault


def range_player(rules: Rules, source: str | Path) -> Strategy:
    """From the range itself, or from the `Path` of a file that holds it."""
    return Strategy(rules, _go_in(rules, source), str(source))


def range_words(rules: Rules, source: str | Path) -> str:
    """Such as "goes in with king-two high or better (34% of hands)"."""
    go_in, action = _go_in(rules, source), family(rules.family).TABLE.ACTIONS[IN]
    verb = "goes in with" if action == "in" else f"{action}s"
    plays = f"{verb} {describe_range(np.atleast_2d(go_in)[0], range_hands(rules))}"
    return "has a range for each spot, and when first to declare " * (go_in.ndim == 2) + plays


def _go_in(rules: Rules, source: str | Path) -> Floats:
    if isinstance(source, str):
        return parse_player_range(source, range_hands(rules))
    go_in = read_range_file(source, range_hands(rules))
    if go_in.ndim == 2 and len(go_in) != (count := len(spots(rules))):
        raise InputError(
            f"{source} has ranges for {len(go_in)} spots, and this table has {count}: give the "
            "game and seats that it was written for"
        )
    return go_in
