"""What is at stake under some rules, found by asking the settlement and assuming nothing."""

from functools import lru_cache
from itertools import product

import numpy as np

from games.arrays import Bools, Floats, Ints, distinct
from games.drop.ranking import rankings
from games.drop.rules import DropRules
from games.drop.settled import Settlement
from games.drop.settlement import settle_levels
from games.money import MAX_DOLLARS, MIN_DOLLARS
from games.table import POT_LIMIT

_RANDOM_TRIALS = 60
_CLOSE = 1e-9  # of the pot
_POTS = np.array([MIN_DOLLARS, 1.0, 100.0, MAX_DOLLARS])


@lru_cache(maxsize=256)
def pots_play_alike(rules: DropRules) -> bool:
    """Whether all money is in proportion to the pot, so that one pot's play serves for all."""
    return in_proportion_up_to(rules) == np.inf and not _tried(rules, _POTS).anted.any()


@lru_cache(maxsize=256)
def in_proportion_up_to(rules: DropRules) -> float:
    """The largest pot, to the cent, up to which a hand's cash is in proportion to it.

    That is without limit if there is no cap, and nothing if there is a fee. New antes are apart.
    """
    smallest = _in_pots(rules, np.array([MIN_DOLLARS / 2]))

    def holds(cents: Floats) -> Bools:
        return np.asarray(abs(_in_pots(rules, cents / 100) - smallest).max(axis=(1, 2)) < _CLOSE)

    if rules.cap is None and holds(100 * _POTS).all():
        return np.inf
    low, high, likely = 0.0, 100 * POT_LIMIT, round(100 * (rules.cap or MIN_DOLLARS))
    cents = distinct([1.0, likely // 2 + 1, likely, likely + 1])  # these mostly settle it at once
    while high - low > 1:
        kept = int(np.logical_and.accumulate(holds(cents)).sum())
        low, high = np.array([low, *cents, high])[kept : kept + 2].tolist()
        cents = distinct(np.geomspace(low + 1, max(high - 1, low + 1), 12).round())
    return low / 100


@lru_cache(maxsize=256)
def keeps_money(rules: DropRules) -> bool:
    """Whether all that is paid stays with the players or in the pot: not so with a rake."""
    settled = _tried(rules, _POTS)
    change = settled.cash.sum(axis=-1) + settled.pot - settled.pot_before
    return bool((abs(change) < _CLOSE * np.maximum(settled.pot_before, 1)).all())


def same_game(rules: DropRules, other: DropRules, times: float) -> bool:
    """Whether under the `other` rules, with `times` the pot, all money is `times` as much."""

    def money(own: DropRules, unit: float) -> Floats:
        settled = _tried(own, unit * _POTS)
        return np.dstack([settled.cash, settled.pot, settled.anted * own.ante]) / unit

    return bool(np.allclose(money(rules, 1), money(other, times), rtol=_CLOSE))


@lru_cache(maxsize=256)
def seats_paid_alike(rules: DropRules) -> bool:
    """Whether a player's seat makes no difference to what a showdown pays."""
    turned = np.roll(_tried(rules, _POTS, turned_by=1).cash, -1, axis=-1)
    return bool(np.allclose(turned, _tried(rules, _POTS).cash, rtol=_CLOSE, atol=0))


@lru_cache(maxsize=256)
def lone_player_is_safe(rules: DropRules, if_alive: bool = False) -> bool:
    """Whether any hand wins if it is in alone: there is no dummy, qualifier or kill to fear."""
    alone, ways = np.arange(rules.seats) == 0, rankings(rules)
    levels = [np.full((1, rules.seats), way.first_alive * if_alive) for way in ways]
    best = [np.array(len(way) - 1) for way in ways]
    settled = settle_levels(rules, np.ones(1), alone, levels, best, np.zeros(rules.seats, int))
    return bool(settled.winners[..., 0].all())


@lru_cache(maxsize=256)
def best_folder_pays(rules: DropRules) -> bool:
    """Whether the best hand is found, and so shown, when nobody goes in."""
    return bool(_tried(rules, _POTS).weenies.any())


@lru_cache(maxsize=4096)
def most_paid(rules: DropRules, pot: float) -> tuple[float, float]:
    """The most that a seat pays in a hand, or gets from the house, and the most then left."""
    settled = _tried(rules, np.array([pot]))
    return float(abs(settled.took - settled.cash).max()), float(settled.pot.max())


@lru_cache(maxsize=64)
def tiers(rules: DropRules) -> Ints:
    """[level]: runs of the first way's levels, within which only the order of hands matters.

    A run ends where a hand starts to qualify, say, or to cost its losers double.
    """
    ways, seat = rankings(rules), np.arange(rules.seats)
    own = np.arange(len(ways[0]))
    changes = np.zeros(len(own) - 1, bool)
    worst, best, pots = np.zeros_like(own), np.full_like(own, own[-1]), _POTS[[0, -1], None]
    rivals = own, worst, best
    for count, (place, rival) in product(range(3), enumerate(rivals)):
        first = np.where(seat == 0, own[:, None], rival[:, None])
        # Any other way, seat 0 and the dummy have the worst hand, and the rest have the best.
        others = [np.broadcast_to((seat > 0) * (len(way) - 1), first.shape) for way in ways[1:]]
        for dummy in (rival, own) if count and rules.dummy_size else (rival,):
            levels, table = [first, *others], [dummy, *[worst] * len(others)]
            cash = settle_levels(rules, pots, seat < count, levels, table, 0 * seat).cash
            differs = (abs(np.diff(cash, axis=1)) > _CLOSE * pots[..., None]).any(axis=(0, 2))
            if place and len(differs):
                differs[1 - place] = False  # there the hand ties with its rival
            changes |= differs
    return np.append(0, changes.cumsum())


def _in_pots(rules: DropRules, pots: Floats) -> Floats:
    return np.asarray(_tried(rules, pots).cash / pots[:, None, None])


def _tried(rules: DropRules, pots: Floats, turned_by: int = 0) -> Settlement:
    """The trial showdowns at each pot: [pot, showdown, ...]."""
    went_in, levels, taken = _trials(rules)
    order = np.roll(range(rules.seats), turned_by)
    went_in, players, taken = went_in[:, order], levels[..., order], taken[:, order]
    legs = np.zeros(rules.seats, int)
    return settle_levels(rules, pots[:, None], went_in, players, levels[..., -1], legs, taken)


@lru_cache(maxsize=64)
def _trials(rules: DropRules) -> tuple[Bools, Ints, Ints]:
    """Who is in, levels [way, showdown, seat and then the dummy], and the cards taken.

    They cross few and many players in with the extremes of hands, and go on at random.
    """
    seats, rng = rules.seats, np.random.default_rng(0)
    extremes = np.array(list(product({0, 1, 2, seats}, *[(0, 0.5, 0.9, 1)] * 3)))
    count, first, others, dummy = extremes.T
    counts = np.append(count, np.arange(_RANDOM_TRIALS) % (seats + 1))
    chosen = np.column_stack([first, *[others] * (seats - 1), dummy])
    heights = np.vstack([chosen, rng.random((_RANDOM_TRIALS, seats + 1))])
    went_in = np.arange(seats) < counts[:, None]
    went_in[len(extremes) :] = rng.permuted(went_in[len(extremes) :], axis=1)
    levels = np.array([heights * (len(way) - 1) for way in rankings(rules)]).round().astype(int)
    return went_in, levels, went_in * rules.most_exchanged
