"""A zero-sum game in which each of two players makes one choice, solved by predictive CFR+.

See Farina, Kroer and Sandholm (2021). Here a step costs only as much as the play changes.
"""

from typing import NamedTuple

import numpy as np

from solver.rounds.kernels import Array, inner, kernel

STEPS = 120
TREMBLE = 1e-4  # every action is taken this often, so that there is a sound answer to each


class Player(NamedTuple):
    """Arrays are [information set, action]."""

    effects: Array  # and then the rival's pairs of those, flattened: what each wins against it
    values: Array  # against the rival's latest play, weighted by reach
    regrets: Array
    play: Array
    total: Array  # of the play so far, with later steps counting for more


def equilibrium(payoffs: Array) -> tuple[Array, Array]:
    """Each player's mix, by [information set, action].

    `payoffs` has those axes for the first player and then the second, and is what the first
    wins, weighted by the chance of the two sets together.
    """
    first, second = _player(-payoffs), _player(payoffs.transpose(2, 3, 0, 1))
    _iterate(first, second)
    return first.total / first.total[0].sum(), second.total / second.total[0].sum()


def _player(effects: Array) -> Player:
    flat = np.ascontiguousarray(effects, np.float32).reshape(*effects.shape[:2], -1)
    return Player(flat, *np.zeros((4, *effects.shape[:2]), np.float32))


@kernel
def _iterate(first: Player, second: Player) -> None:
    for step in range(STEPS):
        _respond(first, second.values.ravel(), step**2)
        _respond(second, first.values.ravel(), step**2)


@inner
def _respond(player: Player, rival_values: Array, weight: float) -> None:
    effects, values, regrets, play, total = player
    actions, wanted = play.shape[1], np.zeros(play.shape[1])
    for place in range(len(play)):
        usual, all_wanted = 0.0, 0.0
        for action in range(actions):
            usual += play[place, action] * values[place, action]
        for action in range(actions):
            regret = values[place, action] - usual
            regrets[place, action] = max(regrets[place, action] + regret, 0)
            wanted[action] = max(regrets[place, action] + regret, 0) + 1e-30  # as if it recurs
            all_wanted += wanted[action]
        for action in range(actions):
            share = np.float32(TREMBLE + (1 - actions * TREMBLE) * wanted[action] / all_wanted)
            change, play[place, action] = share - play[place, action], share
            total[place, action] += weight * share
            for other in range(len(rival_values) if change else 0):
                rival_values[other] += change * effects[place, action, other]
