"""Games with an exchange: against a known answer, and against every deal of a small deck."""

import pytest

from games import load_rules
from solver import solve
from tests.exchange.every_deal import EveryDeal

SMALL = {"cards": 2, "ranks": "9TJQ", "suits": 3, "aces_low": False, "order": ["pair"]}


def test_two_seats_playing_for_low_have_the_known_shares() -> None:
    """It would be 0.49445 if the dealer could not see how many cards were taken."""
    solution = solve(load_rules("three-card-draw", seats=2, showdown="low"), pot=1, steps=120)
    assert solution.seat_values[0] == pytest.approx(0.491678, abs=1e-5)
    assert solution.method == "exact"


@pytest.mark.parametrize(
    "more",
    [
        {"seats": 3},
        {"seats": 3, "showdown": "low", "declare": "together", "weenie": True},
        {"seats": 2, "showdown": "high-low", "dummy": "lone"},
        {"seats": 2, "exchange": 2, "exchange_fee": 0.02},
    ],
    ids=str,
)
def test_every_deal_of_a_small_deck_gives_the_same_values(more: dict[str, object]) -> None:
    rules = load_rules("three-card-draw", **SMALL | more)
    solution, gains = solve(rules), []
    close = (1e-5 if solution.method == "exact" else 1e-3) * solution.pot
    for seat in range(rules.seats):
        dealt = EveryDeal(solution, seat)
        assert dealt.worth(best=False) == pytest.approx(solution.seat_values[seat], abs=close)
        gains.append(dealt.worth(best=True) - dealt.worth(best=False))
        for (hand, seen), reach in dealt.reach.items() if seat == 0 or not rules.together else ():
            place = solution.hand(rules.deck.show(dealt.cards(hand)))
            values = [dealt.value(hand, seen, action) / reach for action in (0, 1)]
            assert solution.spot(seen, seat).values[:, place] == pytest.approx(
                values, abs=10 * close
            )
    assert max(gains) / solution.pot == pytest.approx(solution.exploitability, abs=close / 10)
    assert max(gains) < 1e-3 * solution.pot
