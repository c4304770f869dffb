"""How much one seat can gain against a play, measured on real deals."""

import numpy as np

from games.arrays import Bools, Floats
from games.table import IN, OUT
from solver.drop.count import Count
from solver.drop.counters.lines import OwnSpots
from solver.drop.counters.sampled import BINS
from solver.drop.margins import Spots
from solver.drop.samples import Deals
from solver.results.solution import Accuracy

RESAMPLES = 200
FIRST_SAMPLES = 2000  # of each hand
BEYOND_DOUBT = 0.1  # of the pot: a hand whose action leads by this much is not sampled
FIRST_WORK, MOST_WORK = 2.5e8, 5e9  # deals, times the seats and the hands that each is tried with
_LEAST_DEALS = 20_000  # what any batch is taken to cost
_RESAMPLED_AT_ONCE = 4_000_000


def sampled_accuracy(
    spots: Spots, count: Count, doubt: float, target: float, samples: int = FIRST_SAMPLES
) -> Accuracy:
    """The figure is the counted one, kept within the interval.

    A best reply fitted to a sample gains too much on it, so it gives the top of the interval. The
    counted reply, chosen beforehand, gains too little, and gives the bottom. Both allow for later
    hands being off by `doubt`. A seat is dealt to until it is clear of the target.
    """
    sample, rng = _Sample(spots, count), np.random.default_rng(0)
    open_roles = list(range(len(spots.stage.own)))
    ends, deals = np.zeros((len(open_roles), 3)), sample.first_deals(samples)
    while open_roles and sample.work < MOST_WORK:
        sample.deal(open_roles, deals)
        for role in open_roles:
            own, hands = spots.stage.own[role], sample.hands[role]
            ends[role] = _interval(spots, own, hands, sample.bins(role), doubt, rng)
        hopeless = max(ends[:, 0].max(), ends[:, 2].max()) > target
        open_roles = [role for role in open_roles if ends[role, 1] > target and not hopeless]
        # Noise adds to the top about as the square root of the deals falls.
        over = ends[open_roles, 1].min(initial=np.inf) / target
        deals = int(sample.dealt * np.clip(over**1.5, 1, 7))
    low, high, _ = ends.max(axis=0).clip(0).tolist()
    counted = float(count.gains[spots.state].max())
    return Accuracy(min(max(counted, low), high), "sampled", target, (low, high))


class _Sample:
    """Values of the hands in doubt. Where the count is whole, only what it leaves out is dealt."""

    def __init__(self, spots: Spots, count: Count) -> None:
        self.stage, self.unsure = spots.stage, _in_doubt(spots)
        deals = Deals(self.stage, spots.state, spots.go_in)
        self.sampler = (deals.remainders if count.whole else deals.payoffs)(spots.misfit)
        self.counted = [sums.values[:, spots.state, None] * count.whole for sums in count.sums]
        self.hands = [np.asarray(self.unsure[own.numbers].any(axis=0)) for own in self.stage.own]
        self.share = min(100 * spots.misfit, 1) ** 2 if count.whole else 1  # of the usual deals
        tried = np.any(self.hands, axis=0)[self.stage.counter.held.hand].sum()
        self.each_deal = (tried * self.sampler.tries_all + 100) * (1 if self.sampler.by_top else 8)
        self.totals: dict[int, Floats] = {}
        self.dealt, self.work = 0, 0.0

    def first_deals(self, samples: int) -> int:
        wanted = samples * self.share * self.sampler.deals_a_sample
        return 1 + int(min(wanted, FIRST_WORK / self.each_deal))

    def deal(self, roles: list[int], deals: int) -> None:
        """More for `roles`, which must have had all the earlier deals."""
        seats = [self.stage.roles.seats[role] for role in roles]
        hands = np.any([self.hands[role] for role in roles], axis=0)
        for role, sums in zip(roles, self.sampler.everywhere(seats, deals, hands), strict=True):
            values = (sums.values + self.counted[role]) * self.unsure[self.stage.own[role].numbers]
            self.totals[role] = self.totals.get(role, 0) + deals * values[..., self.hands[role]]
        self.dealt += deals
        self.work += max(deals, _LEAST_DEALS) * self.each_deal * len(roles)

    def bins(self, role: int) -> Floats:
        """[action, bin, spot, hand]."""
        return self.totals[role] / self.dealt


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
) -> tuple[float, float, float]:
    """For one seat, from its values [action, bin, spot, hand]; and the top with no noise."""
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
        lost(doubt) - lost(0),
    )
