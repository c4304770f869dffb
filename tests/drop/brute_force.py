"""Every deal of a small deck, down every line of declarations. It shares no arithmetic with the
counters: it lists deals, and asks what each pays."""

from functools import cache
from itertools import combinations, product

import numpy as np

from games.declaring import declaring
from games.drop.order import went_in
from games.drop.ranking import hands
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
    parts = (rules.cards, rules.draw) * seats + (rules.hand_size,) * (rules.dummy != "none")
    cards = every_deal(len(rules.deck), parts).reshape(
        -1, rules.cards_needed // rules.hand_size, rules.hand_size
    )
    cards = np.concatenate([cards[:, :seats], cards[:, -1:]], axis=1)
    held = dealt.of_many(cards[:, :seats, : rules.cards])
    values, reach = np.zeros((2, *go_in.shape)), np.zeros((2, *go_in.shape))
    for line in tree.lines or product((0, 1), repeat=seats):
        turns = range(len(line))
        spots = [tree.number(t % seats, line[:t] if tree.lines else ()) for t in turns]
        often = [abs(1 - line[t] - go_in[spots[t], held[:, t % seats]]) for t in turns]
        showdowns = Showdowns(np.tile(went_in(rules, line), (len(cards), 1)), cards)
        paid = [pay(seat, showdowns) for seat in range(seats)]
        for turn in turns:
            seat = turn % seats
            others = np.prod([often[t] for t in turns if t > turn or t % seats != seat], axis=0)
            for total, amounts in ((values, others * paid[seat]), (reach, others)):
                total[line[turn], spots[turn]] += np.bincount(held[:, seat], amounts, len(dealt))
    return values / len(cards), reach[1] / len(cards)
