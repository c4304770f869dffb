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
from solver.legs.tracing import trace

_CFR_STEPS = (20, 80, 320)
_NEWTON_STEPS = 8
_NUDGE = 1e-6
_ROUNDING = 1e-12
_TRACED_TO = 0.01  # of the target

Guesses = Iterator[tuple[Floats, Floats]]  # each a play, and its exploitability by pot


def equilibrium(hand: Hand, cards: int, target: float) -> Floats:
    """How often to go in, as [team, pot, card]. No pot's answer depends on the other pots."""
    best = np.zeros((len(hand.sizes), len(hand.match), cards))
    least = np.full(len(hand.match), np.inf)

    def improve(pots: Ints, guesses: Guesses) -> None:
        for go_in, gap in guesses:
            better = (gap < least[pots]) & (least[pots] > _ROUNDING)
            best[:, pots[better]], least[pots[better]] = go_in[:, better], gap[better]
            if least[pots].max() <= _ROUNDING:
                return

    for steps in _CFR_STEPS:
        if len(pots := np.flatnonzero(least > _ROUNDING)):
            improve(pots, _by_cfr(hand.at(pots), cards, steps))
    for pots in np.argwhere(least > _TRACED_TO * target):
        improve(pots, _by_tracing(hand.at(pots), cards, _TRACED_TO * target))
    return best


def exploitability(go_in: Floats, values: Floats) -> Floats:
    """[pot]: the most that one player gains by changing their play for this hand."""
    return np.asarray(regret(np.stack([1 - go_in, go_in]), values).mean(axis=-1).max(axis=0))


def _by_cfr(hand: Hand, cards: int, steps: int) -> Guesses:
    def evaluate(team: int, strategies: Sequence[Floats]) -> Floats:
        go_in = np.array(strategies)[:, IN]
        return hand.values(team, go_in, hand.field(team, go_in))

    cfr = Cfr([(2, len(hand.match), cards)] * len(hand.sizes))
    cfr.run(evaluate, steps)
    return _finish(hand, np.array(cfr.average)[:, IN])


def _by_tracing(hand: Hand, cards: int, enough: float) -> Guesses:
    for play in trace(hand, cards):
        go_in = np.where(np.abs(play - play.round()) < _NUDGE, play.round(), play)
        gap = exploitability(go_in, hand.all_values(go_in))
        yield go_in, gap
        if gap <= enough:
            yield from _finish(hand, go_in)
            return


def _finish(hand: Hand, rough: Floats) -> Guesses:
    """Let cards go in by order of what they gain, and adjust how many do: `count` [team, pot]."""
    values, count = hand.all_values(rough), rough.sum(axis=-1)
    yield rough, exploitability(rough, values)
    merit = values[IN] - values[OUT] + _ROUNDING * np.arange(rough.shape[-1])
    place = (-merit).argsort().argsort()

    def play(count: Floats) -> Floats:
        return np.asarray(np.clip(count[..., None] - place, 0, 1))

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
