"""What a best reply gains for one hand. It has every keep, and sees all that is done."""

from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.table import IN
from solver.drop.counters.counter import Play
from solver.drop.exchange import values
from solver.drop.exchange.choices import Choices, every_choice, shortlist
from solver.drop.exchange.removal import first_order_decks
from solver.drop.exchange.sweep import ExchangeCounter, Sweep, Vantage, or_pat
from solver.results.keeps import keep_order

SAMPLED_HANDS = 1500
_DEALT_FOR_EACH = 100  # hand that is sampled, so that they are spread evenly by strength
_RARE = 1e-5  # a node that comes up less often is not told from others in its situation
_MOST_NODES = 300, 25  # of a seat that are told apart: for every hand, or for a sample


class _Holders(NamedTuple):
    """The hands that a reply is found for."""

    choices: Choices
    groups: Ints  # [holder]: whose play it takes
    slots: Ints  # [slot of the play, holder]: the same keep's among these choices


def reply_gains(counter: ExchangeCounter, paid: Floats, play: Play, order: int) -> Floats:
    """[seat], in pots. Where the solved hands or keeps are not all there are, hands are sampled."""
    rules, whole = counter.rules, shortlist(counter.rules).whole
    prices = counter.payoffs.prices(paid)
    holders = _every_hand(counter) if whole else _sampled_hands(counter)
    rough = values.sweep_of(counter, next(iter(values.decks_for(counter, 0))), play)
    vantages = [_seeing(rough, seat, prices, _MOST_NODES[not whole]) for seat in range(rules.seats)]
    own = first_order_decks(rules, counter.graded, holders.choices, values.decks_at_once(counter))
    totals: dict[Vantage, values.Counted] = {}
    for decks in values.decks_for(counter, order):
        sweep, held = values.sweep_of(counter, decks, play), decks if whole else next(own)
        for vantage in vantages:
            found = values.by_hand(sweep.worths(vantage, prices), held, holders.choices.taken)
            totals[vantage] = totals[vantage].plus(found) if vantage in totals else found
    return np.array([_gain(counter, holders, play, *each) for each in totals.items()])


def _gain(
    counter: ExchangeCounter, holders: _Holders, play: Play, vantage: Vantage, found: values.Counted
) -> float:
    seat, situations = vantage.seat, counter.tree.situation[vantage.parts]
    often = or_pat(play[2 * seat + 1])[:, situations][..., holders.groups]
    played = (often * np.take_along_axis(found.keeps, holders.slots[:, None], axis=0)).sum(axis=0)
    best = np.where(holders.choices.allowed[:, None], found.keeps, -np.inf).max(axis=0)
    best = np.where(situations[:, None] < 0, played, best)

    def worth(after_keeps: Floats, go_in: Floats | None) -> float:
        sums = values.declaring_sums(counter, vantage.parts, found, after_keeps)
        return float(counter.own[seat].worth(sums.values * holders.choices.chances, go_in))

    return max(worth(best, None) - worth(played, play[2 * seat][IN][:, holders.groups]), 0.0)


def _seeing(rough: Sweep, seat: int, prices: list[Floats], most: int) -> Vantage:
    """Tells apart the seat's likeliest nodes."""
    counter, tree = rough.counter, rough.tree
    nodes = np.flatnonzero(tree.seat[tree.part_of] == seat)
    reach = rough.worths(Vantage(counter, seat, np.arange(len(tree.part_of))), prices).choice_reach
    likeliest = np.argsort(-reach[:, 0])[: min(most, np.count_nonzero(reach > _RARE))]
    labels = tree.part_of.copy()
    labels[nodes[likeliest]] = ~likeliest
    return Vantage(counter, seat, labels)


def _every_hand(counter: ExchangeCounter) -> _Holders:
    slots, groups = map(np.arange, counter.choices.allowed.shape)
    return _Holders(counter.choices, groups, slots[:, None] + 0 * groups)


def _sampled_hands(counter: ExchangeCounter) -> _Holders:
    rules, listed, rng = counter.rules, shortlist(counter.rules), np.random.default_rng(0)
    decks = np.tile(np.arange(len(rules.deck), dtype=np.int8), (SAMPLED_HANDS * _DEALT_FOR_EACH, 1))
    cards = rng.permuted(decks, axis=1)[:, : rules.cards].astype(int)
    cards = cards[np.argsort(listed.dealt.of_many(cards))[_DEALT_FOR_EACH // 2 :: _DEALT_FOR_EACH]]
    cards = np.take_along_axis(cards, keep_order(rules, cards), axis=-1)
    choices, throws = every_choice(rules, counter.graded, cards)
    hand = listed.dealt.of_many(cards)
    return _Holders(choices, listed.group[hand], throws.searchsorted(listed.throws[:, hand]))
