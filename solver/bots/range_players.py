"""Players who are given as a range, typed or in a text file."""

from pathlib import Path

from games.arrays import Floats
from games.drop.ranking import hands
from games.errors import InputError
from games.hands import Hands
from games.rules import Rules
from games.trade.rules import TradeRules
from games.trade.rules import hands as trade_hands
from solver.bots.bot import Bot
from solver.bots.strategy import KeepingBot, Strategy, drop_rules, spots
from solver.ranges import describe_range, format_range, parse_player_range, read_range_file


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


def range_player(rules: Rules, source: str | Path) -> Bot:
    """From the range itself, or from the `Path` of a file that holds it."""
    go_in = _go_in(rules, source)
    if not isinstance(rules, TradeRules):
        return Strategy(rules, go_in, str(source))
    bot = KeepingBot(rules, format_range(go_in, _dealt(rules)))
    bot.name = str(source)
    return bot


def range_words(rules: Rules, source: str | Path) -> str:
    """Such as "goes in with king-two high or better (34% of hands)"."""
    go_in, verb = (
        _go_in(rules, source),
        "keeps" if isinstance(rules, TradeRules) else "goes in with",
    )
    if go_in.ndim == 1:
        return f"{verb} {describe_range(go_in, _dealt(rules))}"
    first = describe_range(go_in[0], _dealt(rules))
    return f"has a range for each spot, and when first to declare {verb} {first}"


def _dealt(rules: Rules) -> Hands:
    if isinstance(rules, TradeRules):
        return trade_hands(rules)
    return hands(drop_rules(rules, "a range"))


def _go_in(rules: Rules, source: str | Path) -> Floats:
    if isinstance(source, str):
        return parse_player_range(source, _dealt(rules))
    go_in = read_range_file(source, _dealt(rules))
    if go_in.ndim == 2 and len(go_in) != (count := len(spots(drop_rules(rules, "such a file")))):
        raise InputError(
            f"{source} has ranges for {len(go_in)} spots, and this table has {count}: give the "
            "game and seats that it was written for"
        )
    return go_in
