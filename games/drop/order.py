"""Who declares next. `declared` is every declaration of a hand so far, in the order made."""

from collections.abc import Sequence

from games.drop.rules import DropRules
from games.table import IN


def next_to_declare(rules: DropRules, declared: Sequence[int]) -> int | None:
    """The seat, or None once all have had their say."""
    if len(declared) < rules.seats:
        return len(declared)
    first, asked_again = declared[: rules.seats], len(declared) - rules.seats
    if first.count(IN) == 1 and asked_again < second_chances(rules)[first.index(IN)]:
        return asked_again
    return None


def second_chances(rules: DropRules) -> list[int]:
    """By the seat of a lone player: how many seats, from the first, are asked again."""
    challenged = {True: range(rules.seats), "dealer": [rules.seats - 1], False: []}
    return [seat * (seat in challenged[rules.second_chance]) for seat in range(rules.seats)]


def most_declarations(rules: DropRules) -> int:
    """In one round: every seat's, and any second ones."""
    return rules.seats + (rules.seats - 1) * bool(rules.second_chance)


def went_in(rules: DropRules, declared: Sequence[int]) -> tuple[bool, ...]:
    """By seat: whether it is in, at the first asking or the second."""
    return tuple(IN in declared[seat :: rules.seats] for seat in range(rules.seats))
