"""Rules from the catalogue of games, or from a user's file that starts from one of them."""

import os
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from games.errors import InputError, shown, suggestion
from games.families import family
from games.rules import Rules
from games.text_files import check_format, read_file

GROUPS = (
    *("Two cards", "Three to five cards", "More cards after declaring", "Exchanging cards"),
    *("Races for legs or lives", "Several rounds a deal"),
)
RULES_FORMAT = 1
# Every rule under its comment takes 4,500. The TOML reader's memory grows as the square of a key.
MAX_RULES_BYTES = 16_000
MAX_DEPTH = 20  # of brackets, and of dots in a key

_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}\.){{{MAX_DEPTH}}}", re.MULTILINE)


@dataclass(frozen=True)
class CatalogueGame:
    """One game of the catalogue."""

    family: str
    group: str  # one of `GROUPS`
    aliases: tuple[str, ...]
    about: str  # what sets it apart, in one line
    solved: str  # how well, in a few words
    settings: dict[str, Any]


@cache
def catalogue() -> dict[str, CatalogueGame]:
    """Every game by its id, the house game first."""
    paths = sorted(Path(__file__).with_name("catalogue").glob("*.toml"))
    entries = {}
    for path in sorted(paths, key=lambda path: (path.stem != "house", path.stem)):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        aliases = tuple(data.get("aliases", ()))
        entries[path.stem] = CatalogueGame(
            data["family"], data["group"], aliases, data["about"], data["solved"], data["rules"]
        )
    return entries


def load_rules(game: str | Path = "house", /, **changes: Any) -> Rules:
    """The rules of `game`, an id, name or alias or the path of a rules file, with `changes`."""
    game_id = game_named(game) if isinstance(game, str) else None
    if game_id:
        return rules_from({"game": game_id} | _tidy(changes))
    if not isinstance(game, str | os.PathLike):
        raise InputError(f"a game is a name or a path, not {shown(game)}: 'guts games' lists them")
    # Unlike Path.exists, this never raises: not even for a name too long to be a file's.
    if not isinstance(game, str) or Path(game).suffix or os.path.lexists(game):
        return rules_from(read_settings(Path(game)) | _tidy(changes))
    raise _unknown_game(game)


def rules_from(settings: dict[str, Any]) -> Rules:
    """The rules of the catalogue game `settings["game"]`, changed by the other settings."""
    game = str(settings.get("game", "house"))
    game_id = game_named(game)
    if game_id is None:
        raise _unknown_game(game)
    entry = catalogue()[game_id]
    settings = entry.settings | settings | {"game": game_id}
    return _kind(family(entry.family).RULES, settings.pop("kind", None)).build(settings)


def _kind(usual: type[Rules], kind: object) -> type[Rules]:
    """A subclass, or the name of one that has been defined already. Nothing is imported for it."""
    known = [usual]
    for each in known:
        known += each.__subclasses__()
    fitting = [each for each in known if kind in (each, each.__name__)]
    if kind is not None and not fitting:
        raise InputError(
            f"these rules are of the kind {shown(kind)}: use them from Python, once that subclass "
            f"of {usual.__name__} is defined"
        )
    if len({each.__module__ for each in fitting}) > 1:
        raise InputError(f"two modules define rules of the kind {shown(kind)}: rename one")
    return fitting[-1] if fitting else usual  # the latest, if it was defined again


def game_named(name: str) -> str | None:
    """The id of the catalogue game with this id, name or alias."""
    return _ids().get(_spelling(name))


def changed_rules(rules: Rules) -> dict[str, Any]:
    """The rules that differ from the catalogue game's."""
    usual = load_rules(rules.game).model_dump()
    return {key: value for key, value in rules.model_dump().items() if value != usual.get(key, ...)}


def headline(rules: Rules) -> dict[str, str]:
    """By rule, in a few words each: those that are always said, and any that have been changed."""
    changed = [key for key in changed_rules(rules) if key != "kind"]
    names = ["game"] * ("name" in changed) + [*rules.ALWAYS_SAID, *changed]
    return {name: rules.phrase(name) for name in names if name != "name"}


def read_settings(path: Path, most_bytes: int = MAX_RULES_BYTES) -> dict[str, Any]:
    """The settings in a user's TOML file, with its `format` checked and left out."""
    settings = _tidy(_parse_toml(read_file(path, most_bytes, "a rules file"), path))
    if not settings:
        raise InputError(f"{path} holds no rules: 'guts rules --format toml' writes some to edit")
    version = str(settings.pop("format", RULES_FORMAT)).strip().removesuffix(".0")
    if not re.fullmatch(r"[1-9][0-9]{0,5}", version):
        raise InputError(f"{path} has format {shown(version)}: write format = {RULES_FORMAT}")
    check_format(path, int(version), RULES_FORMAT)
    return settings


def _parse_toml(content: bytes, path: Path) -> dict[str, Any]:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it again as UTF-8") from None
    too_deep = InputError(f"{path} nests over {MAX_DEPTH} deep: write lines like cap = 5")
    too_long = InputError(f"{path} holds a number that is far too long: shorten it")
    if _DEEP_KEY.search(text):
        raise too_deep
    try:
        settings = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f'{path} is not valid TOML: {error}; write lines like cap = 5 or dummy = "none"'
        ) from None
    except RecursionError:
        raise too_deep from None
    except ValueError:  # Python reads no integer of thousands of digits
        raise too_long from None
    values: list[Any] = [settings]
    for _ in range(MAX_DEPTH):
        values = [inner for value in values for inner in _inside(value)]
        if any(isinstance(value, int) and value.bit_length() > 64 for value in values):
            raise too_long
    if values:
        raise too_deep
    return settings


def _inside(value: object) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []


def _tidy(settings: dict[str, Any]) -> dict[str, Any]:
    """Settings under their rules' own names, however those were typed."""
    tidy = {re.sub(r"[\s-]+", "_", key.strip().lower()): value for key, value in settings.items()}
    if len(tidy) < len(settings):
        raise InputError("a rule is given twice, under two spellings: keep one")
    return tidy


@cache
def _ids() -> dict[str, str]:
    return {
        _spelling(name): game_id
        for game_id, entry in catalogue().items()
        for name in (game_id, entry.settings["name"], *entry.aliases)
    }


def _spelling(name: str) -> str:
    return re.sub(r"[\s_/-]+", "-", name.strip().lower())


def _unknown_game(game: str) -> InputError:
    cure = suggestion(_spelling(game), _ids(), "'guts games' lists them")
    return InputError(f"there is no game {shown(game)}: {cure}")
