"""One table at one pot: find the play, then measure it on the real deck."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.table import IN, OUT
from solver.progress import track
from solver.solution import Accuracy
from solver.tree.deals import exact_order
from solver.tree.effort import QUICK, Effort, overtime, patience, target
from solver.tree.estimates import sampled_accuracy, spot_values
from solver.tree.passing import check_passing, pass_values
from solver.tree.sampling import Payer, Sampler
from solver.tree.search import Search
from solver.tree.worth import Worth


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """Money is in pots. Lists go by seat, with one entry for all if they declare together."""

    go_in: list[Floats]  # [spot, hand]
    values: list[Floats]  # [action, spot, hand]
    reach: list[Floats]  # [spot, hand], always above zero
    shares: Floats  # [seat]
    next_pots: Floats  # [outcome], before any new antes
    next_chances: Floats  # [outcome]
    accuracy: Accuracy
    order: int  # of the count behind the values
    counted_gain: float  # the exploitability by that count
    sampled_spots: int  # in which some values come from sampled deals instead


@lru_cache(maxsize=256)
def find_equilibrium(
    rules: DropRules, pot: float, worth: Worth | None, effort: Effort
) -> Equilibrium:
    """Without `worth`, the seats' shares of every later pot are taken to be those of this one."""
    check_passing(rules)
    pots = np.array([pot])
    search = Search(rules, pots, worth or Worth.even(rules, pots), refit=worth is None)
    go_in = _best_play(search, effort)
    payoffs = [search.stakes.payoffs(w)[0] / pot for w in search.worth_after().swapaxes(0, 1)]
    sampled = _play_crowded_spots(search, go_in, payoffs)

    order = effort.final_order(rules)
    counted = search.count(go_in, order)
    values = [value[:, 0] / pot for value in counted.values]
    gain = float(counted.found.best_gains(go_in).max() / pot)
    slipping = [search.slipping(play[0]) for play in go_in]
    if order == exact_order(rules):
        accuracy, sampled = Accuracy(gain, "exact", target(rules)), {}
    else:
        for (seat, spot), found in sampled.items():
            np.copyto(values[seat][:, spot], found, where=~np.isnan(found))
        replies = [value.argmax(axis=0).astype(float) for value in values]
        accuracy = sampled_accuracy(Sampler(rules, slipping), payoffs, replies, effort)
    if rules.passes:
        values[-1][OUT, 0] = pass_values(rules, slipping, payoffs[-1])
    shares = counted.found.seat_values(go_in)[0] / pot
    reaches = zip(counted.found.reach, counted.reach, strict=True)
    return Equilibrium(
        go_in=[play[0] for play in go_in[: search.players]],
        values=values,
        reach=[np.maximum(found, floor / 10)[0] for found, floor in reaches],
        shares=shares if search.in_turn else np.full(rules.seats, 1 / rules.seats),
        next_pots=search.stakes.next_pots[0] / pot,
        next_chances=counted.found.next_chances[0],
        accuracy=accuracy,
        order=order,
        counted_gain=gain,
        sampled_spots=len(sampled),
    )


def _best_play(search: Search, effort: Effort) -> list[Floats]:
    rules = search.rules
    counted = search.run(effort.order(rules), effort.goal(rules), patience(rules))
    enough = min(target(rules) / 2, QUICK.loosest_goal)
    if search.error > enough:
        # Blockers decide the bluffs, and play can circle if it feels them late.
        search.step_order = search.near_order
        counted = search.run(effort.order(rules), enough, search.cfr.steps + overtime(rules))
    return counted.go_in


def _play_crowded_spots(
    search: Search, go_in: list[Floats], payoffs: list[Floats]
) -> dict[tuple[int, int], Floats]:
    """Set `go_in` by sampled deals where so many are in that a short count goes wrong.

    Gives the values [action, hand] found, by (seat, spot), with NaN for the hands left alone.
    """
    sampled = {}
    sampler = Sampler(search.rules, [search.slipping(play[0]) for play in go_in])
    for seat, (crowded,) in enumerate(search.crowded):
        if not crowded.any():
            continue
        payer = Payer(sampler, payoffs[seat])
        for spot in track(np.flatnonzero(crowded.any(axis=1)).tolist(), "Sampling rare spots"):
            found = np.where(crowded[spot], spot_values(payer, seat, spot), np.nan)
            np.copyto(go_in[seat][0, spot], found[IN] > found[OUT], where=~np.isnan(found[IN]))
            sampled[seat, spot] = found
        sampler.go_in[seat] = search.slipping(go_in[seat][0])
    return sampled
