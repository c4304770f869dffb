"""The pass in Pass Guts: why good play never gets there, and what to do if a table does.

With nobody in, the dealer can take the pot. Passing could be worth more only if it drew others
into a pot that the dealer then won. So after a pass they go in only with premium hands.
"""

import numpy as np

from games.arrays import Bools, Floats
from games.drop import DropRules
from games.drop.ranking import hands
from games.drop.stakes import lone_player_is_safe
from games.errors import InputError
from games.table import IN, OUT
from solver.drop.sampler import Sampler
from solver.drop.solved import Solved
from solver.drop.stage_game import StageGame

PREMIUM = 0.06  # the share of hands that may go in after a pass: the pairs, in a plain deck
DEALS = 4000
DEALS_PER_HAND = 600  # of those that leave its cards free

_PASS_REACHED = (
    "good play would reach a pass under these rules, and passed cards are not solved: "
    "turn the weenie rule on, or set passing = false"
)


def check_passing(rules: DropRules) -> None:
    """Refuse rules under which the dealer cannot simply take a pot that nobody wants."""
    if rules.passes and (rules.together or rules.second_chance or not lone_player_is_safe(rules)):
        raise InputError(_PASS_REACHED)


def premium(rules: DropRules) -> Bools:
    """By hand: whether it is among the best, and so may go in after a pass."""
    chances = hands(rules).chances
    return chances[::-1].cumsum()[::-1] <= max(PREMIUM, chances[-1])


def pass_values(stage: StageGame, solved: Solved) -> Floats:
    """By hand: the most that the dealer can expect from passing once, as a share of the pot.

    The others keep their higher card. The dealer passes whichever card is better for the purpose,
    and is allowed to see every hand before declaring again.
    """
    rules, held = stage.rules, hands(stage.rules).examples
    dealer, unopposed = rules.seats - 1, int(stage.own[-1].numbers[0])
    first = Sampler(stage, solved.go_in).dealer()
    second = Sampler(stage, solved.go_in * premium(rules)).dealer()
    lower, higher = first.rows[:, :2].T  # [seat]: places in the deck
    cards = first.deal_to(unopposed, DEALS).cards
    cards[lower], cards[higher] = np.sort([cards[lower], cards[higher]], axis=0)
    in_play = np.delete(cards, first.rows[dealer, :2], axis=0)
    cards[lower[1:]] = cards[lower[:-1]]
    free = [np.flatnonzero(~np.isin(in_play, each).any(axis=0))[:DEALS_PER_HAND] for each in held]
    hand = np.repeat(np.arange(len(held)), [len(deals) for deals in free])
    cards, values = cards[:, np.concatenate(free)], np.zeros(len(held))
    for cards[lower[0]], cards[higher[dealer]] in (held[hand].T, held[hand].T[::-1]):
        dealt = second.read(cards)
        natural = second.walk(dealt)
        went_in = [second.walk_as_told(dealt, natural, dealer, [action])[1] for action in (OUT, IN)]
        paid = np.max([stage.pay(dealer, dealt.showdowns(each))[0] for each in went_in], axis=0)
        deals = np.bincount(hand, minlength=len(held))
        values = np.maximum(values, np.bincount(hand, paid, len(held)) / np.maximum(deals, 1))
    if (values > solved.values[IN, unopposed] + 1e-6).any():
        raise InputError(_PASS_REACHED)
    return values
