"""Dollars, as people type and read them."""

import re

from games.arrays import plain
from games.errors import InputError, shown

MIN_DOLLARS, HALF_CENT = 0.01, 0.005
MAX_DOLLARS = 1e9

# Commas only count as thousands: "5,40" could be $5.40 or a slip for $540.
_AMOUNT = re.compile(r"\$?\s*(-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d*)?(?:e[+-]?\d+)?)")


def parse_dollars(amount: object, what: str) -> float:
    """Read 5.4, "$5.40" or "1,000" as dollars. `what` names the amount in an error."""
    amount = plain(amount)
    text = shown(amount) if isinstance(amount, int) else str(amount)
    typed = _AMOUNT.fullmatch(text.strip().lower())
    value = float(typed[1].replace(",", "")) if typed else None
    if value is None or not MIN_DOLLARS <= value <= MAX_DOLLARS:
        raise InputError(
            f"{what} must be from {dollars(MIN_DOLLARS)} to {dollars(MAX_DOLLARS, short=True)}, "
            f"written like 5.40, not {shown(amount)}"
        )
    return value


def dollars(amount: float, *, short: bool = False) -> str:
    """Write "$5.40" or "-$3.00", to the cent; `short` drops the cents from a whole amount."""
    text = f"{'-' if round(amount, 2) < 0 else ''}${abs(amount):,.2f}"
    return text.removesuffix(".00") if short else text


def stake(amount: float, *, short: bool = False) -> str:
    """As `dollars`, for an amount that someone chose, such as an ante: $0.125 stays $0.125."""
    if round(amount, 2) == round(amount, 8):
        return dollars(amount, short=short)
    return f"${amount:,.8f}".rstrip("0")
