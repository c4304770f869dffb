"""Equilibrium play for one hand of a race: CFR finds it, and Newton's method makes it exact.

A leader often bluffs, and then every card too weak to win a showdown does as well as any other.
CFR spreads the bluffs over them all. The finish moves them to the best of those cards, so that
the play is a threshold wherever it can be.
"""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from games.arrays import Floats, Ints
from games.table import IN, OUT
from solver.cfr import Cfr, regret
from solver.legs.hand import Hand

# CFR steps, and the part of the target that is good enough after them.
_ATTEMPTS = ((20, 1e-6), (80, 1e-6), (320, 1e-3), (1280, 0.5), (5120, 1.0))
_NEWTON_STEPS = 8
_NUDGE = 1e-6
_ROUNDING = 1e-12


def equilibrium(hand: Hand, cards: int, target: float) -> Floats:
    """How often to go in, as [team, pot, card]. No pot's answer depends on the other pots."""
    best = np.zeros((len(hand.sizes), len(hand.match), cards))
    least = np.full(len(hand.match), np.inf)
    pots = np.arange(len(hand.match))
    for steps, enough in _ATTEMPTS:
        for go_in, gap in _attempt(hand.at(pots), cards, steps):
            better = (gap < least[pots]) & (least[pots] > _ROUNDING)
            best[:, pots[better]], least[pots[better]] = go_in[:, better], gap[better]
            if least.max() <= _ROUNDING:
                break
        pots = pots[least[pots] > enough * target]
        if not len(pots):
            break
    return best


def exploitability(go_in: Floats, values: Floats) -> Floats:
    """[pot]: the most that one player gains by changing their play for this hand."""
    return np.asarray(regret(np.stack([1 - go_in, go_in]), values).mean(axis=-1).max(axis=0))


def _attempt(hand: Hand, cards: int, steps: int) -> Iterator[tuple[Floats, Floats]]:
    """Ever better guesses, as a rule, each with its exploitability."""

    def evaluate(team: int, strategies: Sequence[Floats]) -> Floats:
        go_in = np.array(strategies)[:, IN]
        return hand.values(team, go_in, hand.field(team, go_in))

    cfr = Cfr([(2, len(hand.match), cards)] * len(hand.sizes))
    cfr.run(evaluate, steps)
    average = np.array(cfr.average)[:, IN]
    values = hand.all_values(average)
    # Cards go in by order of what they gain, and the better card first where that is the same.
    merit = values[IN] - values[OUT] + _ROUNDING * np.arange(cards)
    yield from _finish(hand, (-merit).argsort().argsort(), average.sum(axis=-1))
    yield average, exploitability(average, values)


def _finish(hand: Hand, place: Ints, count: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Adjust the `count` [team, pot] of cards that go in, taken in order of `place`."""

    def play(count: Floats) -> Floats:
        return np.clip(count[..., None] - place, 0, 1)

    def gain(values: Floats, at: Floats) -> Floats:
        return np.asarray(((values[IN] - values[OUT]) * (place == at[..., None])).sum(axis=-1))

    for _ in range(_NEWTON_STEPS):
        values = hand.all_values(play(count))
        yield play(count), exploitability(play(count), values)
        # The marginal card is the last one in or the first one out, whichever is more in doubt.
        last, first = (at.clip(0, place.max()) for at in (np.ceil(count) - 1, np.floor(count)))
        edge = np.where(gain(values, last) + gain(values, first) < 0, last, first)
        here, slopes = gain(values, edge), []
        for team in np.eye(len(count))[..., None, None]:
            nudged = play(count) + _NUDGE * team * (place == edge[..., None])
            slopes.append((gain(hand.all_values(nudged), edge) - here) / _NUDGE)
        count = edge + _balance((count - edge).T, here.T, np.transpose(slopes)).T


def _balance(often: Floats, gain: Floats, slopes: Floats) -> Floats:
    """The nearest frequencies [pot, team] at which no marginal card is played wrongly.

    Gains are taken to be linear, with `slopes` [pot, team, team that changes its frequency].
    Each team's card is tried as out, in and mixed.
    """
    teams = often.shape[1]
    plays = np.array(list(product((0, 1, 0.5), repeat=teams)))[:, None]
    mixes = plays == 0.5
    system = np.where(mixes[..., None], slopes, np.eye(teams))
    step = np.linalg.pinv(system) @ np.where(mixes, -gain, plays - often)[..., None]
    tried = np.where(mixes, often + step[..., 0], plays).clip(0, 1)
    gains = gain + (slopes @ (tried - often)[..., None])[..., 0]
    wrong = np.maximum(gains * (1 - tried), -gains * tried).max(axis=-1)
    cost = np.where(wrong < _ROUNDING, np.abs(tried - often).sum(axis=-1), teams + wrong)
    return np.asarray(tried[cost.argmin(axis=0), np.arange(len(often))])
