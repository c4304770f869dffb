import numpy as np
import pytest

from games import load_rules
from games.drop.ranking import hands
from solver.results.solution import Accuracy, Solution, Spot


@pytest.fixture
def in_turn():
    """A made-up solution with suited hands, a bluff, and a spot that is never reached."""
    rules = load_rules("chaos-ii", seats=2)
    names = hands(rules).names
    place = np.arange(len(names))

    def spot(weakest, **where):
        go_in = np.where(place == 0, 0.25, place >= weakest)
        values = np.array([0 * place, (place - weakest + 0.5) / 500])
        return Spot(np.array([1 - go_in, go_in]), values, **where)

    spots = (
        spot(100, seat=0),
        spot(10, seat=1, before=("out",)),
        spot(120, seat=1, before=("in",), reach=0.0),
    )
    accuracy = Accuracy(2e-4, "sampled", 1e-3, (1e-4, 3e-4))
    return Solution(rules, 0.2, names, spots, (0.09, 0.11), accuracy, notes=("A note.",))


@pytest.fixture
def three_ways():
    """A made-up solution with three actions, hands in words, and one that cannot be held."""
    high, low = np.array([0, 0, 0.25, 1]), np.array([0, 1, 0, 0.0])
    spot = Spot(
        frequency=np.array([1 - high - low, high, low]),
        values=np.array([[np.nan, 0.5, 0.5, 0.5], [np.nan, -1, 0.5, 2], [np.nan, 1, 0, 0]]),
        actions=("out", "high", "low"),
        seat=0,
        situation="round 1",
    )
    return Solution(
        rules=load_rules("guts-high-low", seats=2),
        pot=0.4,
        hands=("five of a kind", "six low", "pair of twos", "two pair, tens up"),
        spots=(spot,),
        seat_values=(0.15, 0.25),
        accuracy=Accuracy(0.004, "lower-bound", 0.01),
        details={"actions": ["out", "high", "low"], "win_chances": [0.4, 0.6]},
    )
