"""Table files: a rules file with a list of players. `docs/own-table.md` describes the keys."""

import re
import zlib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from games.errors import InputError, first_fault, located, suggestion
from games.loading import RULES_FORMAT, changed_rules, read_settings, rules_from
from games.text_files import any_text, read_file
from solver.bots.players import check_typed_player
from solver.charts.text import wrap
from solver.charts.words import toml_value
from solver.opponents.home_table import HomeTable, from_my_left
from solver.opponents.names import ME, checked_names
from solver.opponents.read_words import read_sentence
from solver.reading.habits import Habits, HabitualPlay
from solver.system.output import write_whole

MAX_BYTES = 32_000
_SEAL = "# Once this file is edited, guts read will not overwrite it. Checksum: "
_EXAMPLE = 'a line [players], and under it lines like Ann = "K5 or better"'


def load_table(path: str | Path) -> HomeTable:
    settings = read_settings(Path(path), MAX_BYTES)
    with located(f"in {path},"):
        return _table(settings)


def save_table(table: HomeTable, path: str | Path) -> None:
    write_whole(path, table_toml(table))


def table_toml(table: HomeTable) -> str:
    rules = table.usual_rules
    settings = {"format": RULES_FORMAT, "game": rules.game} | changed_rules(rules)
    settings |= {"seats": rules.seats, "usual_pot": table.usual_pot}
    parts = [
        "# A table for guts-solver: guts chart --table FILE.toml\n"
        "# Players are listed clockwise, and read at this many seats and this pot.\n"
        + _toml_lines(settings)
    ]
    for name, habits in table.everyone.items():
        key = name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_value(name)
        said = wrap(read_sentence(name, habits, table), "# ", "# ")
        parts.append(
            f"{said}\n[players.{key}]\n{_toml_lines(habits.model_dump(exclude_defaults=True))}"
        )
    text = "\n\n".join(parts) + "\n\n"
    return text + _seal(text)


def check_replaceable(path: Path) -> None:
    """Only a table file that is just as it was written can be made again from its notebook."""
    if path.is_file() and (old := any_text(read_file(path, MAX_BYTES, "a table file"))).strip():
        text, mark, seal = old.replace("\r\n", "\n").rpartition(_SEAL)
        if mark + seal != _seal(text):
            raise InputError(
                f"{path} may be written or edited by hand: delete it, or give -o another name"
            )


def _seal(text: str) -> str:
    return f"{_SEAL}{zlib.crc32(text.encode()):08x}\n"


def _toml_lines(settings: dict[str, Any]) -> str:
    return "\n".join(f"{key} = {toml_value(value)}" for key, value in settings.items())


def _table(settings: dict[str, Any]) -> HomeTable:
    listed, typed_pot = settings.pop("players", None), settings.pop("usual_pot", None)
    if not isinstance(listed, dict):
        raise InputError(f"no players are named: add {_EXAMPLE}")
    typed = dict(zip(checked_names(list(listed)), listed.values(), strict=True))
    others = from_my_left(list(typed))
    if not others:
        raise InputError(f"there is nobody to play against: add {_EXAMPLE}")
    rules = rules_from({"seats": 2} | settings)
    if "seats" not in settings:
        rules = rules.replace(seats=min(len(others) + 1, rules.max_seats))
    pot = rules.read_pot(typed_pot, "usual_pot")
    empty = HomeTable(rules, pot, {})
    habits = {}
    for name in (name for name in typed if typed[name] or name != ME):
        with located(f"for {name},"):
            habits[name] = _habits(name, typed[name], empty)
    return HomeTable(rules, pot, {name: habits[name] for name in others}, habits.get(ME))


def _habits(name: str, said: object, table: HomeTable) -> Habits:
    given = said if isinstance(said, dict) else {"plays": said}
    keys = {re.sub(r"[\s-]+", "_", key.strip().lower()): value for key, value in given.items()}
    if name in type(table.usual_rules).model_fields and name != "name":
        raise InputError("this is a rule: move it above the line [players]")
    for key in keys.keys() - Habits.model_fields:
        cure = suggestion(key, Habits.model_fields, f"use {', '.join(Habits.model_fields)}")
        raise InputError(f"a player has no {key!r}: {cure}")
    try:
        habits = Habits.model_validate(keys)
    except ValidationError as error:
        raise InputError(first_fault(error, 1)) from None
    check_typed_player(habits.plays, table.usual_rules)
    if not habits.plain:
        HabitualPlay(habits, table.baseline)
    return habits
