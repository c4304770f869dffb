"""What the other players do, given one's own card, counted exactly on a deck with no ties.

Players with as many legs play alike, and are a role here. The other players are split every way
into those with better cards and those with worse, and each part is dealt in order of strength.
Cards dealt in order cannot repeat, so card removal comes down to running sums over the deck.
"""

from functools import lru_cache
from itertools import pairwise
from math import factorial, perm, prod
from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints


class Field(NamedTuple):
    """Chances by the role of the best other card that is in, and by how many others are in.

    With no others in there is no best card, and the chance is entered under role 0.
    """

    beaten: Floats  # [role, others in, pot, card]: that card beats one's own
    unbeaten: Floats  # [role, others in, pot, card]: it does not
    weenie: Floats  # [pot, card]: no others are in, and one's own card is the best dealt


def field(go_in: Floats, others: tuple[int, ...]) -> Field:
    """`go_in` is [role, pot, card], from the worst card up. `others` counts players by role."""
    players = sum(others)
    better = _deal_outward(go_in[..., ::-1], others, newest_leads=False)
    worse = _deal_outward(go_in, others, newest_leads=True)
    beaten, unbeaten = np.zeros((2, len(others), players + 1, *go_in.shape[1:]))
    for count in range(players + 1):
        # Groups are in sorted order, so those left over from them are in reverse.
        above, below = better[count][..., ::-1], worse[players - count][::-1]
        unbeaten[:, : players - count + 1] += np.einsum("gpx,gtjpx->tjpx", above[:, 0, 0], below)
        pairs = np.einsum("gtipx,gjpx->itjpx", above[:, :, 1:], below.sum(axis=1))
        for above_in, ways in enumerate(pairs, start=1):
            beaten[:, above_in : above_in + players - count + 1] += ways
    each = prod(map(factorial, others)) / perm(go_in.shape[-1] - 1, players)
    return Field(each * beaten, each * unbeaten, each * worse[players][0, 0, 0])


def _deal_outward(go_in: Floats, others: tuple[int, ...], newest_leads: bool) -> list[Floats]:
    """By players dealt: [group, leading role, players in, pot, card], from the earlier cards.

    `newest_leads` says that the deck runs from worst to best.
    """
    roles = len(others)
    ways = np.zeros((1, roles, 1, *go_in.shape[1:]))
    ways[0, 0] = 1
    levels = [ways]
    for smaller, has_member in _groups(others):
        plays = has_member[:, :, None, None] * np.stack([1 - go_in, go_in])[:, None]
        before = levels[-1][smaller]  # [group, newest player's role, leading role, in, pot, card]
        out, joined = np.einsum("agnpx,gntjpx->agtjpx", plays, before)
        if newest_leads:
            joined = plays[1][:, :, None] * before.sum(axis=2)
        else:
            joined[:, :, 0] = plays[1] * before[:, :, 0, 0]
        ways = np.zeros((len(smaller), roles, len(levels) + 1, *go_in.shape[1:]))
        ways[:, :, :-1, :, 1:] = out[..., :-1]
        ways[:, :, 1:, :, 1:] += joined[..., :-1]
        levels.append(ways.cumsum(axis=-1))
    return levels


@lru_cache(maxsize=1024)
def _groups(others: tuple[int, ...]) -> list[tuple[Ints, Ints]]:
    """For groups of 1, 2, ... others, as [group, role]: the group with one fewer, if it has any."""
    by_size: list[list[tuple[int, ...]]] = [[] for _ in range(sum(others) + 1)]
    for group in np.ndindex(*(count + 1 for count in others)):
        by_size[sum(group)].append(group)
    steps = []
    for smaller, groups in pairwise(by_size):
        place = {group: index for index, group in enumerate(smaller)}
        fewer = np.array(groups)[:, None] - np.eye(len(others), dtype=int)
        places = [[place.get(tuple(group), 0) for group in row] for row in fewer]
        steps.append((np.array(places), np.minimum(groups, 1)))
    return steps
