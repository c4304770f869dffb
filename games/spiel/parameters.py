"""Between a table's rules and OpenSpiel's parameters, which must survive a game string."""

from itertools import takewhile
from typing import Any
from urllib.parse import quote, unquote

from games.loading import changed_rules, load_rules
from games.money import parse_dollars
from games.rules import Rules

# A zero leaves the rule as the variant has it; cap_cents = -1 removes the cap.
DEFAULTS: dict[str, Any] = {
    "ante_cents": 0,
    "cap_cents": 0,
    "max_hands": 100,
    "players": 0,
    "pot_cents": 0,
    "rules": "",
    "simultaneous": False,
    "terminal_rewards": False,
    "variant": "house",
    "weenie": False,
}
# OpenSpiel fills in whatever was left out, and a flag has no third value to mean "as the variant
# has it". The defaults come after all that was given, sorted, so this one marks where they start.
DEFAULTS_FOLLOW = "_defaults_follow"
_MOST_CENTS = 2**31 - 1  # a parameter is a C int


def asked_for(filled_in: dict[str, Any]) -> dict[str, Any]:
    """The parameters that `pyspiel.load_game` was given, without the defaults that it added."""
    given = set(takewhile(lambda key: key != DEFAULTS_FOLLOW, filled_in))
    return {k: v for k, v in filled_in.items() if k in given or v != DEFAULTS.get(k, v)}


def read_table(params: dict[str, Any]) -> tuple[Rules, float | None]:
    """The rules and the first pot. A named parameter overrides the same rule in `rules`."""
    given = DEFAULTS | params
    pairs = (setting.partition(":") for setting in given["rules"].split(";") if setting)
    changes: dict[str, Any] = {key: unquote(value) for key, _, value in pairs}
    for key, rule in (("ante_cents", "ante"), ("cap_cents", "cap"), ("pot_cents", "pot")):
        if given[key]:
            changes[rule] = given[key] / 100
    if given["cap_cents"] == -1:
        changes["cap"] = None
    if given["players"]:
        changes["seats"] = given["players"]
    if given["weenie"] or ("weenie" in params and hasattr(load_rules(given["variant"]), "weenie")):
        changes["weenie"] = given["weenie"]
    pot = parse_dollars(changes.pop("pot"), "pot") if "pot" in changes else None
    return load_rules(given["variant"], **changes), pot


def table_parameters(rules: Rules, pot: float | None) -> dict[str, Any]:
    """What `read_table` reads back. A pot that cents cannot hold goes among the rules."""
    changes = {k: v for k, v in changed_rules(rules).items() if k not in ("seats", "weenie")}
    cents = round(100 * (pot or 0))
    if pot and (cents > _MOST_CENTS or cents / 100 != pot):
        cents, changes["pot"] = 0, pot
    return {
        "players": rules.seats,
        "pot_cents": cents,
        "rules": _settings_text(changes),
        "variant": rules.game,
        "weenie": getattr(rules, "weenie", False),
    }


def table_label(rules: Rules) -> str:
    """A short text that differs between any two tables that play differently."""
    changes = {key: value for key, value in changed_rules(rules).items() if key != "name"}
    return f"{rules.game}({_settings_text(changes)})"


def _settings_text(settings: dict[str, Any]) -> str:
    """Floats, commas and brackets do not survive a game string, so values are quoted text."""
    texts = (" ".join(map(str, v)) if isinstance(v, tuple) else str(v) for v in settings.values())
    return ";".join(
        f"{key}:{quote(text, safe='')}" for key, text in zip(settings, texts, strict=True)
    )
