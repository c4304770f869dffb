"""The pass in Pass Guts: why good play never gets there, and what to do if a table does.

With nobody in, the dealer can take the pot. Passing could be worth more only if it drew others
into a pot that the dealer then won. So after a pass they go in only with premium hands.
"""

from itertools import permutations

import numpy as np

from games.arrays import Bools, Floats
from games.drop import DropRules
from games.drop.ranking import hands
from games.errors import InputError
from solver.tree.sampling import Sampler, pay_table

PREMIUM = 0.06  # the share of hands that may go in after a pass: the pairs, in a plain deck
DEALS = 10_000
DEALS_PER_HAND = 1000  # of those that leave its cards free

_PASS_REACHED = (
    "good play would reach a pass under these rules, and passed cards are not solved: "
    "turn the weenie rule on, or set passing = false"
)


def check_passing(rules: DropRules) -> None:
    """Refuse rules under which the dealer cannot simply take a pot that nobody wants."""
    if rules.passes and (rules.declare == "together" or rules.dummy != "none"):
        raise InputError(_PASS_REACHED)


def premium(rules: DropRules) -> Bools:
    """By hand: whether it is among the best, and so may go in after a pass."""
    chances = hands(rules).chances
    return chances[::-1].cumsum()[::-1] <= max(PREMIUM, chances[-1])


def after_a_pass(rules: DropRules, go_in: list[Floats]) -> list[Floats]:
    """Play by seat, [spot, hand]. The dealer still takes a pot that nobody else wants."""
    tight = [play * premium(rules) for play in go_in]
    tight[-1][0] = 1
    return tight


def pass_values(rules: DropRules, go_in: list[Floats], payoffs: Floats) -> Floats:
    """By hand: the most that the dealer can expect from passing once, as a share of the pot.

    The others keep their higher card. The dealer passes whichever card is better for the purpose,
    and is allowed to see every hand before declaring again.
    """
    dealer, first = rules.seats - 1, Sampler(rules, go_in)
    second = Sampler(rules, after_a_pass(rules, go_in))
    dealt, table = first.deal_to(dealer, 0, DEALS), pay_table(payoffs)
    free, cards = first.free(dealt, dealer), np.sort(dealt.cards, axis=1)
    cards[1:, 0] = cards[:-1, 0].copy()
    values = np.full(len(first.hands), -np.inf)
    for hand in np.flatnonzero(free.any(axis=0)):
        passed = cards[..., np.flatnonzero(free[:, hand])[:DEALS_PER_HAND]]
        for given, kept in permutations(first.examples[hand]):
            passed[0, 0], passed[dealer, 1] = given, kept
            again = second.read(passed)
            before = second.play(again)[:dealer]
            endings = [second.ending(again, before, goes_in) for goes_in in (False, True)]
            values[hand] = max(
                values[hand], table[endings, again.levels[dealer]].max(axis=0).mean()
            )
    if values.max() > 1 + 1e-9:
        raise InputError(_PASS_REACHED)
    return np.where(free.any(axis=0), values, 0)
