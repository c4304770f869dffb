"""Rules from the catalogue of games, or from a user's file that starts from one of them."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from games.errors import InputError, suggestion
from games.families import family
from games.rules import Rules

RULES_FORMAT = 1
MAX_RULES_BYTES = 100_000


@dataclass(frozen=True)
class Entry:
    """One game of the catalogue."""

    family: str
    aliases: tuple[str, ...]
    solved: str  # how well, in a few words
    settings: dict[str, Any]


@cache
def catalogue() -> dict[str, Entry]:
    """Every game by its id, the house game first."""
    paths = sorted(Path(__file__).with_name("catalogue").glob("*.toml"))
    entries = {}
    for path in sorted(paths, key=lambda path: (path.stem != "house", path.stem)):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        aliases = tuple(data.get("aliases", ()))
        entries[path.stem] = Entry(data["family"], aliases, data["solved"], data["rules"])
    return entries


def load_rules(game: str | Path = "house", /, **changes: Any) -> Rules:
    """The rules of `game`, an id, name or alias or the path of a rules file, with `changes`."""
    game_id = _ids().get(_spelling(game)) if isinstance(game, str) else None
    if game_id:
        return rules_from({"game": game_id} | _tidy(changes))
    if isinstance(game, Path) or Path(game).suffix or Path(game).exists():
        return rules_from(_read_file(Path(game)) | _tidy(changes))
    raise _unknown_game(game)


def rules_from(settings: dict[str, Any]) -> Rules:
    """The rules of the catalogue game `settings["game"]`, changed by the other settings."""
    game = str(settings.get("game", "house"))
    game_id = _ids().get(_spelling(game))
    if game_id is None:
        raise _unknown_game(game)
    entry = catalogue()[game_id]
    return family(entry.family).RULES.build(entry.settings | settings | {"game": game_id})


def changed_rules(rules: Rules) -> dict[str, Any]:
    """The rules that differ from the catalogue game's."""
    usual = load_rules(rules.game).model_dump()
    return {key: value for key, value in rules.model_dump().items() if value != usual[key]}


def _read_file(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_RULES_BYTES:
            raise InputError(f"{path} is over {MAX_RULES_BYTES:,} bytes: is it a rules file?")
        settings = _tidy(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it again as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f'{path} is not valid TOML: {error}; write lines like cap = 5 or dummy = "none"'
        ) from None
    if not settings:
        raise InputError(f"{path} holds no rules: 'guts rules --format toml' writes some to edit")
    if (version := settings.pop("format", RULES_FORMAT)) != RULES_FORMAT:
        raise InputError(
            f"{path} is in format {version!r}, and this release reads format {RULES_FORMAT}: "
            "upgrade guts-solver"
        )
    return settings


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
    return InputError(f"there is no game {game!r}: {cure}")
