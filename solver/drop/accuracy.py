"""How much one seat can gain against a play, measured on real deals."""

import numpy as np

from games.arrays import Bools, Floats
from games.table import IN, OUT
from solver.drop.counters.lines import OwnSpots
from solver.drop.counters.sampled import BINS
from solver.drop.margins import Spots
from solver.drop.sampling import Deals
from solver.solution import Accuracy

RESAMPLES = 200
FIRST_SAMPLES = 2000  # of each hand
BEYOND_DOUBT = 0.1  # of the pot: a hand whose action leads by this much is not sampled
MOST_WORK = 2.5e9  # deals, times the seats and the hands that each is tried with
_RESAMPLED_AT_ONCE = 4_000_000


def sampled_accuracy(
    spots: Spots, counted: float, doubt: float, target: float, samples: int = FIRST_SAMPLES
) -> Accuracy:
    """The figure is the `counted` one, kept within the interval.

    A best reply fitted to a sample gains too much on it, so it gives the top of the interval. The
    counted reply, chosen beforehand, gains too little, and gives the bottom. Both allow for later
    hands being off by `doubt`. A seat is dealt to until it is clear of the target.
    """
    stage, seats, unsure = spots.stage, spots.stage.teams.leaders, _in_doubt(spots)
    sampler, rng = (
        Deals(stage, spots.state, spots.go_in).payoffs(spots.misfit),
        np.random.default_rng(0),
    )
    hands = [unsure[own.numbers].any(axis=0) for own in stage.own]
    tried = int(np.any(hands, axis=0)[stage.counter.held.hand].sum())
    each_deal = (tried * sampler.tries_all + 100) * (1 if sampler.by_top else 8)
    open_teams, ends = list(range(len(seats))), np.zeros((len(seats), 2))
    totals, dealt, work = dict[int, Floats](), 0, 0.0
    more = int(min(samples * sampler.deals_a_sample, MOST_WORK / 10 / each_deal))
    while open_teams and work < MOST_WORK / 2:
        wanted = np.any([hands[team] for team in open_teams], axis=0)
        found = sampler.everywhere([seats[team] for team in open_teams], more, wanted)
        for team, sums in zip(open_teams, found, strict=True):
            own = stage.own[team]
            totals[team] = (
                totals.get(team, 0) + more * (sums.values * unsure[own.numbers])[..., hands[team]]
            )
            ends[team] = _interval(
                spots, own, hands[team], totals[team] / (dealt + more), doubt, rng
            )
        dealt, work = dealt + more, work + more * each_deal * len(open_teams)
        open_teams = [team for team in open_teams if ends[team, 1] > target >= ends[:, 0].max()]
        # Noise adds to the top about as the square root of the deals falls.
        more = int(dealt * np.clip((ends[open_teams, 1].min(initial=np.inf) / target) ** 1.5, 1, 7))
    low, high = max(float(ends[:, 0].max()), 0.0), max(float(ends[:, 1].max()), 0.0)
    return Accuracy(min(max(counted, low), high), "sampled", target, (low, high))


def _in_doubt(spots: Spots) -> Bools:
    """[spot, hand]: all but those that the count shows to be played right, by a wide margin."""
    gain = spots.values[IN] - spots.values[OUT]
    lead = np.where(spots.go_in % 1 == 0, gain * (2 * spots.go_in - 1), 0)
    unsure: Bools = lead < BEYOND_DOUBT + 5 * (spots.margin + spots.misfit)
    unsure[range(len(lead)), lead.argmin(axis=1)] = True
    if spots.stage.rules.second_chance:  # a hand's two decisions are valued together
        unsure[...] = unsure.any(axis=0)
    return unsure


def _interval(
    spots: Spots, own: OwnSpots, hands: Bools, bins: Floats, doubt: float, rng: np.random.Generator
) -> tuple[float, float]:
    """For one seat, from its values [action, bin, spot, hand]."""
    cells = np.ix_(own.numbers, np.flatnonzero(hands))
    go_in, reach = spots.go_in[cells], spots.reach[cells]
    gain = (spots.values[IN] - spots.values[OUT])[cells]
    played = own.worth(bins, go_in)
    weights = rng.multinomial(BINS, np.full(BINS, 1 / BINS), RESAMPLES) / BINS
    chosen = weights @ (own.worth(bins, (gain > 0).astype(float)) - played)
    by_bin, parts = bins.reshape(2, BINS, -1), 1 + RESAMPLES * go_in.size // _RESAMPLED_AT_ONCE
    fitted = (
        np.concatenate(
            [
                own.worth((some @ by_bin).reshape(2, len(some), *go_in.shape), None)
                for some in np.array_split(weights, min(parts, RESAMPLES))
            ]
        )
        - weights @ played
    )

    def lost(shift: float) -> float:
        return float(
            (reach * np.maximum((1 - go_in) * (shift + gain), go_in * (shift - gain)).clip(0)).sum()
        )

    return (
        float(np.quantile(chosen, 0.025)) + lost(-doubt) - lost(0),
        float(np.quantile(fitted, 0.975)) + lost(doubt) - lost(0),
    )
