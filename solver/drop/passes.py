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
from games.table import IN, OUT
from solver.drop.margins import Spots
from solver.drop.samples import Deals

PREMIUM = 0.06  # the share of hands that may go in after a pass: the pairs, in a plain deck
DEALS = 20_000
DEALS_PER_HAND = 600  # of those that leave its cards free

_PASS_REACHED = (
    "good play would reach a pass under these rules, and passed cards are not solved: "
    "turn the weenie rule on, or set passing = false"
)


def check_passing(rules: DropRules) -> None:
    """Refuse rules under which the dealer cannot simply take a pot that nobody wants."""
    opposed = rules.declare == "together" or rules.dummy != "none" or rules.second_chance
    if rules.passes and opposed:
        raise InputError(_PASS_REACHED)


def premium(rules: DropRules) -> Bools:
    """By hand: whether it is among the best, and so may go in after a pass."""
    chances = hands(rules).chances
    return chances[::-1].cumsum()[::-1] <= max(PREMIUM, chances[-1])


def pass_values(spots: Spots) -> Floats:
    """By hand: the most that the dealer can expect from passing once, as a share of the pot.

    The others keep their higher card. The dealer passes whichever card is better for the purpose,
    and is allowed to see every hand before declaring again.
    """
    stage, rules = spots.stage, spots.stage.rules
    dealer, unopposed = rules.seats - 1, int(stage.own[-1].numbers[0])
    first = Deals(stage, spots.state, spots.go_in).dealer
    second = Deals(stage, spots.state, spots.go_in * premium(rules)).dealer
    cards = first.deal_to(unopposed, DEALS).cards[: rules.seats].copy()
    cards[:, :2] = np.sort(cards[:, :2], axis=1)
    in_play = np.vstack([*cards[:dealer], cards[dealer, 2:]])
    cards[1:, 0] = cards[:-1, 0].copy()
    values = np.zeros(len(hands(rules)))
    for hand, held in enumerate(hands(rules).examples):
        free = np.flatnonzero(~np.isin(in_play, held).any(axis=0))[:DEALS_PER_HAND]
        passed = cards[..., free]
        for passed[0, 0], passed[dealer, 1] in permutations(held if len(free) else (), 2):
            dealt = second.read(passed)
            natural = second.walk(dealt)
            went_in = [second.walk_as_told(dealt, natural, dealer, [a])[1] for a in (OUT, IN)]
            paid = [stage.pay(spots.state, dealer, dealt.showdowns(each)) for each in went_in]
            values[hand] = max(values[hand], np.max(paid, axis=0).mean())
    if (values > spots.values[IN, unopposed] + 1e-6).any():
        raise InputError(_PASS_REACHED)
    return values
