"""The families of games. Each is a subpackage that exports `RULES`, `TABLE` and `describe`."""

from importlib import import_module
from types import ModuleType
from typing import Any, Protocol, cast

from games.hands import Hands
from games.rules import Rules
from games.table import Table


class Family(Protocol):
    RULES: type[Rules]
    TABLE: type[Table[Any]]

    def describe(self, rules: Any) -> list[str]:
        """The rules in force, rulings included, as sentences in the order of play."""


def family_part(package: str, name: str) -> ModuleType:
    """The module of `package` that answers for a family: "drop", "trade" or "rounds".

    It is imported on first use, so that a command pays only for the game that it plays.
    """
    return import_module(f"{package}.{name}")


def family(name: str) -> Family:
    return cast(Family, family_part("games", name))


def new_table(rules: Rules, pot: float | None = None, max_hands: int = 1000) -> Table[Any]:
    """A game about to be dealt. The pot is the antes unless given."""
    return family(rules.family).TABLE(rules, rules.first_pot if pot is None else pot, max_hands)


def listed_hands(rules: Rules) -> Hands | None:
    """The hands that a player declares with, in a family whose solutions list them all."""
    listing = getattr(family(rules.family), "hands", None)
    return cast(Hands, listing(rules)) if listing else None


def describe(rules: Rules) -> list[str]:
    """The rules in sentences. A subclass's own come last, as their fields describe them."""
    fields, usual = type(rules).model_fields, family(rules.family).RULES.model_fields
    own = [
        f"Also, {rules.phrase(name)}. {field.description or ''}".strip()
        for name, field in fields.items()
        if name not in usual
    ]
    return family(rules.family).describe(rules) + own
