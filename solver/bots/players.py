"""From whatever names a way to play, to a bot."""

import re
from collections.abc import Callable, Hashable, Sequence, Sized
from functools import cache, partial
from pathlib import Path
from typing import TypeAlias, TypeGuard

import numpy as np

from games.arrays import Floats
from games.errors import InputError, suggestion
from games.rules import Rules
from solver.bots.adaptive import AdaptiveBot, check_adaptable
from solver.bots.bot import Bot
from solver.bots.built_in import MistakenBot, PlaybookBot, RandomBot, SolutionBot, StubbornBot
from solver.bots.cards import CardBot
from solver.bots.files import load_player
from solver.bots.from_openspiel import Foreign, guest, is_foreign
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
_Recipe = Callable[[Callable[[Rules], SolutionBot]], Bot]  # given a way to get the equilibrium bot


def make_bot(player: Player, rules: Rules | None = None) -> Bot:
    """`rules` may be left out where `player` carries its own, as a solution or a file does."""
    return make_bots([player], rules)[0]


def make_bots(players: Sequence[Player], rules: Rules | None) -> list[Bot]:
    """All are checked before anything is solved. A player named twice is one bot."""
    keys = [_identity(player) for player in players]
    recipes = {key: _recipe(player, rules) for key, player in zip(keys, players, strict=True)}
    equilibrium = cache(lambda rules: SolutionBot(solve(rules)))
    bots = {key: recipe(equilibrium) for key, recipe in recipes.items()}
    return [bots[key] for key in keys]


def seat_bots(rules: Rules, bots: Sequence[Player], against: Player) -> tuple[Bot, ...]:
    """One bot for each seat."""
    if isinstance(bots, str) or not isinstance(bots, Sized):
        raise InputError(f"bots must be a list: write [{bots!r}]")
    if len(bots) > rules.seats:
        raise InputError(f"{len(bots)} bots cannot sit in {rules.seats} seats: add seats")
    return tuple(make_bots([*bots, *[against] * (rules.seats - len(bots))], rules))


def check_typed_player(text: str, rules: Rules) -> None:
    """Refuse anything but a word or a range that can play by `rules`. Nothing is solved."""
    if not _is_text(text):
        raise InputError(f"give a range or one of {', '.join(WORDS)}, not the file {text!r}")
    _recipe(text, rules)


def read_back(player: Player, rules: Rules) -> str | None:
    """What a range, typed or in a file, plays, in words. None for any other kind of player."""
    if _is_text(player):
        word = player.strip().lower()
        return None if word in WORDS or word.startswith("mistakes") else range_words(rules, player)
    if isinstance(player, str | Path) and holds_range_text(player):
        return range_words(rules, Path(player))
    return None


def _identity(player: Player) -> Hashable:
    if _is_text(player):
        return " ".join(player.lower().split())
    return Path(player) if isinstance(player, str | Path) else id(player)


def _is_text(player: Player) -> TypeGuard[str]:
    """Whether this is a word or a range, as opposed to a path or an object."""
    return isinstance(player, str) and not _PATH.search(player)


def _recipe(player: Player, rules: Rules | None) -> _Recipe:
    if _is_text(player):
        return _typed_recipe(player.strip(), _given(rules))
    name = "best reply" if isinstance(player, ReplyBook) else "solution"
    name = str(player) if isinstance(player, str | Path) else name
    opened = _opened(player, rules)
    if not isinstance(opened, Solution | Playbook | Bot):
        raise InputError(
            f"a {type(player).__name__} is not a bot: give a word such as 'random', a range, "
            "a file, a solution, a Bot, a function of observations, or an OpenSpiel policy or bot"
        )
    if rules is not None:
        check_same_rules(opened.rules, rules, opened.name if isinstance(opened, Bot) else name)
    return partial(_wrap, opened, name)


def _opened(player: Player, rules: Rules | None) -> object:
    """A bot, a solution or a playbook, if `player` can be made one."""
    if isinstance(player, str | Path):
        ranged = holds_range_text(player)
        return range_player(_given(rules), Path(player)) if ranged else load_player(player)
    if isinstance(player, np.ndarray):
        return Strategy(_given(rules), player)
    if is_foreign(player):
        return guest(player, rules)
    if callable(player) and not isinstance(player, Bot | type):
        return FunctionBot(_given(rules), player)
    return player


def _given(rules: Rules | None) -> Rules:
    if rules is None:
        raise InputError("this bot needs the rules that it will play by: give them too")
    return rules


def _wrap(player: Solution | Playbook | Bot, name: str, _: object) -> Bot:
    if isinstance(player, Solution):
        return SolutionBot(player, name)
    if isinstance(player, ReplyBook):  # one that was just solved has a quicker bot of its own
        return getattr(player, "bot", None) or PlaybookBot(player, name)
    return PlaybookBot(player, "playbook") if isinstance(player, Playbook) else player


def _typed_recipe(text: str, rules: Rules) -> _Recipe:
    word = text.lower()
    if word == "equilibrium":
        return lambda equilibrium: equilibrium(rules)
    if word == "card":
        return lambda _: _card_bot(rules)
    if word == "adaptive":
        check_adaptable(rules)
        return lambda equilibrium: AdaptiveBot(equilibrium(rules))
    if word.startswith("mistakes"):
        rate = _mistake_rate(word)
        return lambda equilibrium: MistakenBot(equilibrium(rules), rate)
    if word == "random":
        return lambda _: RandomBot(rules)
    if word in ("always", "never"):
        return lambda _: StubbornBot(rules, word == "always")
    try:
        bot = range_player(rules, text)
    except InputError:
        if not re.fullmatch(r"[a-z]{4,}[\w:.%-]*", word) or word.startswith("joker"):
            raise
        cure = suggestion(word, WORDS, f"give a range, a file, or one of {', '.join(WORDS)}")
        raise InputError(f"there is no bot {text!r}: {cure}") from None
    return lambda _: bot


def _card_bot(rules: Rules) -> Bot:
    from solver.charts.making import make_card

    return CardBot(make_card(rules))


def _mistake_rate(word: str) -> float:
    typed = re.fullmatch(r"mistakes\s*[:=\s]\s*(\d+\.?\d*|\.\d+)\s*(%?)", word)
    if not typed or (rate := float(typed[1]) / (100 if typed[2] else 1)) > 1:
        raise InputError(
            f"give a rate from 0 to 1, as in mistakes:0.1 or mistakes:10%, not {word!r}"
        )
    return rate


def check_same_rules(made_for: Rules, played: Rules, name: str) -> None:
    theirs, ours = made_for.model_dump(), played.model_dump()
    for rule in ("game", *ours):
        if rule != "name" and theirs[rule] != ours[rule]:
            raise InputError(
                f"{name!r} was made for {rule} = {theirs[rule]}, but this table has "
                f"{rule} = {ours[rule]}: set {rule} to match"
            )
