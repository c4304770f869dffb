"""Every deal of a small deck, down every line of declarations. It shares no arithmetic with the
counters: it lists deals, and asks what each pays."""

from functools import cache
from itertools import combinations, product

import numpy as np

from games.declaring import declaring
from games.drop.deal import deal_rows
from games.drop.order import went_in
from games.drop.ranking import hands, rankings
from solver.drop.counters.showdowns import Showdowns


@cache
def every_deal(size, parts):
    """[deal, card]: every way to deal runs of so many cards each."""
    deals = [()]
    for count in parts:
        deals = [
            (*deal, *more)
            for deal in deals
            for more in combinations([card for card in range(size) if card not in deal], count)
        ]
    return np.array(deals)


def action_values(rules, go_in, pay):
    """Values [action, spot, hand] times reach, and reach, for `go_in[spot, hand]`.

    `pay(seat, showdowns)` gives a seat's payoffs.
    """
    tree, seats, dealt = declaring(rules), rules.seats, hands(rules)
    parts = [rules.cards] * seats + [rules.public_cards] + [rules.draw] * seats + [rules.dummy_size]
    cards, dummy = deal_rows(rules, every_deal(len(rules.deck), tuple(parts)))
    held = dealt.of_many(cards[..., : rules.cards + rules.public_cards])
    levels = np.zeros((len(rules.ways), len(cards), seats + 1), int)
    for level, way in zip(levels, rankings(rules), strict=True):
        level[:, :-1], level[:, -1] = way.of(cards), way.of_dummy(dummy) if rules.dummy_size else 0
    values, reach = np.zeros((2, *go_in.shape)), np.zeros((2, *go_in.shape))
    for line in tree.lines or product((0, 1), repeat=seats):
        turns = range(len(line))
        spots = [tree.number(t % seats, line[:t] if tree.lines else ()) for t in turns]
        often = [abs(1 - line[t] - go_in[spots[t], held[:, t % seats]]) for t in turns]
        showdowns = Showdowns(np.tile(went_in(rules, line), (len(cards), 1)), levels)
        paid = [pay(seat, showdowns) for seat in range(seats)]
        for turn in turns:
            seat = turn % seats
            others = np.prod([often[t] for t in turns if t > turn or t % seats != seat], axis=0)
            for total, amounts in ((values, others * paid[seat]), (reach, others)):
                total[line[turn], spots[turn]] += np.bincount(held[:, seat], amounts, len(dealt))
    return values / len(cards), reach[1] / len(cards)
