"""Dollars, as people type and read them."""

import re

from games.errors import InputError

MIN_DOLLARS = 0.01
MAX_DOLLARS = 1e9

# Commas only count as thousands: "5,40" could be $5.40 or a slip for $540.
_AMOUNT = re.compile(r"\$?\s*(-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d*)?(?:e[+-]?\d+)?)")


def parse_dollars(amount: object, what: str) -> float:
    """Read 5.4, "$5.40" or "1,000" as dollars. `what` names the amount in an error."""
    typed = _AMOUNT.fullmatch(str(amount).strip().lower())
    value = float(typed[1].replace(",", "")) if typed else None
    if value is None or not MIN_DOLLARS <= value <= MAX_DOLLARS:
        raise InputError(
            f"{what} must be from {dollars(MIN_DOLLARS)} to {dollars(MAX_DOLLARS, short=True)}, "
            f"written like 5.40, not {str(amount)!r}"
        )
    return value


def dollars(amount: float, *, short: bool = False) -> str:
    """Write "$5.40" or "-$3.00"; `short` drops the cents from a whole amount."""
    text = f"{'-' if round(amount, 2) < 0 else ''}${abs(amount):,.2f}"
    return text.removesuffix(".00") if short else text
