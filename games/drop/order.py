"""Who declares next. `declared` is every declaration of a hand so far, in the order made."""

from collections.abc import Sequence

from games.drop.rules import DropRules
from games.table import IN


def next_to_declare(rules: DropRules, declared: Sequence[int]) -> int | None:
    """The seat, or None once all have had their say."""
    if len(declared) < rules.seats:
        return len(declared)
    first, asked_again = declared[: rules.seats], len(declared) - rules.seats
    if rules.second_chance and first.count(IN) == 1 and asked_again < first.index(IN):
        return asked_again
    return None


def went_in(rules: DropRules, declared: Sequence[int]) -> tuple[bool, ...]:
    """By seat: whether it is in, at the first asking or the second."""
    return tuple(IN in declared[seat :: rules.seats] for seat in range(rules.seats))
