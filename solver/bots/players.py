"""From whatever names a way to play, to a bot."""

import re
from collections.abc import Callable, Hashable, Sequence, Sized
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeGuard

import numpy as np

from games.arrays import Floats
from games.cards import counted
from games.errors import InputError, suggestion
from games.rules import Rules
from solver.bots.adaptive import AdaptiveBot, check_adaptable
from solver.bots.bot import Bot
from solver.bots.built_in import MistakenBot, PlaybookBot, RandomBot, SolutionBot, StubbornBot
from solver.bots.cards import CardBot
from solver.bots.files import load_player
from solver.bots.from_openspiel import AnyPolicy, Foreign, OpenSpielBots, OpenSpielPolicy, are_bots
from solver.bots.functions import Function, FunctionBot
from solver.bots.range_players import holds_range_text, range_player, range_words
from solver.bots.strategy import Strategy
from solver.families import solve
from solver.results.playbook import Playbook
from solver.results.reply import ReplyBook
from solver.results.solution import Solution

# A word, a range, or a file's path; a solution, playbook or bot; go_in as an array; a function of
# observations; or an OpenSpiel policy, bot, or list of one bot a player.
Player: TypeAlias = str | Path | Solution | Playbook | Bot | Floats | Function | Foreign
WORDS = ("equilibrium", "card", "adaptive", "mistakes:0.1", "random", "always", "never")
# The slashes of "[/25]" and of a turned card, as in "K9/7", make no path.
_PATH = re.compile(r"(?<!\[)/(?!(10|[2-9tjqka])[cdhs]?\b)|\\|\.[a-z]{2}\w*\s*$", re.IGNORECASE)


def make_bot(player: Player, rules: Rules | None = None) -> Bot:
    """`rules` may be left out where `player` carries its own, as a solution or a file does."""
    return make_bots([player], rules)[0]


def make_bots(players: Sequence[Player], rules: Rules | None) -> list[Bot]:
    """All are checked before anything is solved. A player named twice is one bot."""
    keys = [_identity(player) for player in players]
    different = dict(zip(keys, players, strict=True))
    ready = {key: _ready_bot(player, rules) for key, player in different.items()}
    equilibrium = cache(lambda: SolutionBot(solve(_given(rules))))
    bots = {k: bot or _solved_bot(str(k), _given(rules), equilibrium) for k, bot in ready.items()}
    return [bots[key] for key in keys]


def seat_bots(
    rules: Rules, bots: Sequence[Player], against: Player, kept_free: int = 0
) -> tuple[Bot, ...]:
    """`bots`, and then `against` in each other seat but those `kept_free`."""
    if isinstance(bots, str) or not isinstance(bots, Sized):
        raise InputError(f"bots must be a list: write [{bots!r}]")
    if len(bots) > (seats := rules.seats - kept_free):
        raise InputError(f"there is room for {counted(seats, 'bot')}, not {len(bots)}: add seats")
    return tuple(make_bots([*bots, *[against] * (seats - len(bots))], rules))


def check_typed_player(text: str, rules: Rules) -> None:
    """Refuse anything but a word or a range that can play by `rules`. Nothing is solved."""
    if not _is_text(text):
        raise InputError(f"give a range or one of {', '.join(WORDS)}, not the file {text!r}")
    _ready_bot(text, rules)


def read_back(player: Player, rules: Rules) -> str | None:
    """What a range, typed or in a file, plays, in words. None for any other kind of player."""
    if _is_text(player):
        return None if _is_word(player) else range_words(rules, player)
    if isinstance(player, str | Path) and holds_range_text(player):
        return range_words(rules, Path(player))
    return None


def _identity(player: Player) -> Hashable:
    if _is_text(player):
        return " ".join(player.lower().split())
    return Path(player) if isinstance(player, str | Path) else id(player)


def _is_word(text: str) -> bool:
    return (word := text.strip().lower()) in WORDS or word.startswith("mistakes")


def _is_text(player: Player) -> TypeGuard[str]:
    """Whether this is a word or a range, as opposed to a path or an object."""
    return isinstance(player, str) and not _PATH.search(player)


def _ready_bot(player: Player, rules: Rules | None) -> Bot | None:
    """None for a word whose bot has first to be solved."""
    if _is_text(player):
        return _typed_bot(player.strip(), _given(rules))
    bot = _as_bot(player, rules)
    theirs, ours = bot.rules.model_dump(), (rules or bot.rules).model_dump()
    for rule in ("game", *ours, *theirs):
        if rule != "name" and theirs.get(rule) != ours.get(rule):
            raise InputError(
                f"{bot.name!r} was made for {rule} = {theirs.get(rule)}, but this table has "
                f"{rule} = {ours.get(rule)}: set {rule} to match"
            )
    return bot


def _as_bot(player: Any, rules: Rules | None, name: str = "") -> Bot:
    if isinstance(player, Bot):
        return player
    if isinstance(player, str | Path):
        if holds_range_text(player):
            return range_player(_given(rules), Path(player))
        return _as_bot(load_player(player), rules, str(player))
    if isinstance(player, Solution):
        return SolutionBot(player, name or "solution")
    if isinstance(player, Playbook):  # a reply that was just solved has a quicker bot of its own
        name = name or ("best reply" if isinstance(player, ReplyBook) else "playbook")
        return getattr(player, "bot", None) or PlaybookBot(player, name)
    if isinstance(player, np.ndarray):
        return Strategy(_given(rules), player)
    if isinstance(player, AnyPolicy):
        return OpenSpielPolicy(player, rules)
    if are_bots(player):
        return OpenSpielBots(player, _given(rules))
    if callable(player) and not isinstance(player, type):
        return FunctionBot(_given(rules), player)
    raise InputError(
        f"a {type(player).__name__} is not a bot: give a word such as 'random', a range, "
        "a file, a solution, a Bot, a function of observations, or an OpenSpiel policy or bot"
    )


def _given(rules: Rules | None) -> Rules:
    if rules is None:
        raise InputError("this bot needs the rules that it will play by: give them too")
    return rules


def _typed_bot(text: str, rules: Rules) -> Bot | None:
    word = text.lower()
    if word == "random":
        return RandomBot(rules)
    if word in ("always", "never"):
        return StubbornBot(rules, word == "always")
    if word == "adaptive":
        check_adaptable(rules)
    if word.startswith("mistakes"):
        _mistake_rate(word)
    try:
        return None if _is_word(text) else range_player(rules, text)
    except InputError:
        if not re.fullmatch(r"[a-z]{4,}[\w:.%-]*", word) or word.startswith("joker"):
            raise
        cure = suggestion(word, WORDS, f"give a range, a file, or one of {', '.join(WORDS)}")
        raise InputError(f"there is no bot {text!r}: {cure}") from None


def _solved_bot(word: str, rules: Rules, equilibrium: Callable[[], SolutionBot]) -> Bot:
    if word == "card":
        from solver.charts.making import make_card

        return CardBot(make_card(rules))
    if word.startswith("mistakes"):
        return MistakenBot(equilibrium(), _mistake_rate(word))
    return AdaptiveBot(equilibrium()) if word == "adaptive" else equilibrium()


def _mistake_rate(word: str) -> float:
    typed = re.fullmatch(r"mistakes\s*[:=\s]\s*(\d+\.?\d*|\.\d+)\s*(%?)", word)
    if not typed or (rate := float(typed[1]) / (100 if typed[2] else 1)) > 1:
        raise InputError(
            f"give a rate from 0 to 1, as in mistakes:0.1 or mistakes:10%, not {word!r}"
        )
    return rate
