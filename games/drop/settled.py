"""What happened in a hand: who won, who paid, and why. Leading axes are tables."""

from typing import NamedTuple

from games.arrays import Bools, Floats, Ints


class Settlement(NamedTuple):
    cash: Floats  # [..., seat]: all that it took, less all that it paid
    pot: Floats  # [...]: left for the next hand, before any new antes
    legs: Ints  # [..., seat]
    over: Bools  # [...]
    anted: Bools  # [...]: whether everyone antes before the next hand; never once it is over

    pot_before: Floats  # [...]
    went_in: Bools  # [..., seat]
    levels: Ints  # [way, ..., seat]: a higher level is a better hand
    winners: Bools  # [way, ..., seat]
    dummy_on_top: Bools  # [way, ...]: it played, and no hand that could win beat it
    lost: Bools  # [..., seat]: went in, and won or tied no way; it may still be let off
    unqualified: Bools  # [..., seat]: went in without the qualifier
    dead: Bools  # [..., seat]: went in with a hand that cannot win, such as a killed one
    weenies: Bools  # [..., seat]
    took: Floats  # [..., seat]: from the pot or the losers
    matched: Floats  # [..., seat]: paid for losing, or as the weenie; fees are apart
