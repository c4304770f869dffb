"""With an exchange, a hand that is one card short of a flush is a hand of its own."""

import numpy as np
import pytest

from games import load_rules
from games.drop.ranking import hands


def test_five_cards_have_16757_hands_and_111540_ways_to_hold_four_of_a_suit() -> None:
    dealt = hands(load_rules("five-card-draw"))
    draws = np.array(["x" in name for name in dealt.names])
    assert (len(set(dealt.names)), dealt.counts[draws].sum()) == (16757, 111540)
    typed = ["As Ks 9s 5s 2h", "Ah Ks 9s 5s 2s", "AK952o", "Ks Kh 9s 5s 2s", "KK952", "KK952o"]
    named = ["AK952x2", "AK952xA", "AK952o", "KK952xK", "KK952", "KK952"]
    assert [dealt.names[dealt.parse(text)] for text in typed] == named


@pytest.mark.parametrize("more", [{}, {"wild": "2"}, {"jokers": 1}, {"suits": 2}])
def test_typed_cards_are_the_hand_that_is_dealt(more: dict[str, object]) -> None:
    rules = load_rules("monte-carlo", exchange=1, **more)
    dealt, rng = hands(rules), np.random.default_rng(0)
    assert len(set(dealt.names)) == len(dealt)
    for _ in range(300):
        cards = rng.choice(len(rules.deck), 3, replace=False).tolist()
        assert dealt.parse(rules.deck.show(cards)) == dealt.of(cards)
