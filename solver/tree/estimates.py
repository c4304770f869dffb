"""What is taken from sampled deals: exploitability, and the values in crowded spots."""

from collections.abc import Sequence

import numpy as np

from games.arrays import Floats
from solver.progress import track
from solver.solution import Accuracy
from solver.tree.effort import Effort, target
from solver.tree.sampling import Payer, Sampler

DEALS_PER_BATCH = 4000
MOST_BATCHES = 1200
RESAMPLES = 200
DEALS_PER_SPOT = 2000


def sampled_accuracy(
    sampler: Sampler, payoffs: Sequence[Floats], replies: Sequence[Floats], effort: Effort
) -> Accuracy:
    """Exploitability on real deals, from each seat's `payoffs` as shares of the pot.

    A best reply fitted to the sample gains too much on it, so it gives the estimate and the top
    of the interval. `replies`, chosen beforehand, gain too little, and give the bottom.
    """
    payers = [Payer(sampler, seat_payoffs) for seat_payoffs in payoffs]
    batches: list[list[Floats]] = []
    while True:
        more = track(range(max(effort.batches, len(batches))), "Sampling deals")
        batches += [_gains(sampler, payers) for _ in more]
        accuracy = _bootstrap(sampler, batches, replies)
        missed = accuracy.interval and accuracy.interval[0] > accuracy.target
        if accuracy.converged or missed or 2 * len(batches) > MOST_BATCHES:
            return accuracy


def spot_values(payer: Payer, seat: int, spot: int) -> Floats:
    """[action, hand] in one spot; NaN for a hand whose cards were never free there."""
    dealt = payer.sampler.deal_to(seat, spot, DEALS_PER_SPOT)
    before = np.tile((spot >> np.arange(seat)[::-1, None]) % 2 == 1, DEALS_PER_SPOT)
    free = payer.sampler.free(dealt, seat)
    totals = [(payer.paid(dealt, before, goes_in) * free).sum(axis=0) for goes_in in (False, True)]
    return np.asarray(totals / np.where(free.any(axis=0), free.sum(axis=0), np.nan))


def _gains(sampler: Sampler, payers: Sequence[Payer]) -> list[Floats]:
    """By seat, [spot, hand]: what going in gains over folding, times the chance of being there."""
    from scipy.sparse import csc_array

    dealt = sampler.deal(DEALS_PER_BATCH // len(sampler.rules.deck))
    went_in, gains = sampler.play(dealt), []
    for seat, payer in enumerate(payers):
        before, free = went_in[:seat], sampler.free(dealt, seat)
        gain = payer.paid(dealt, before, True)
        gain -= payer.paid(dealt, before, False)
        gain *= free
        spots = np.ones(len(gain)), sampler.spots(before), np.arange(len(gain) + 1)
        by_spot = csc_array(spots, shape=(len(sampler.go_in[seat]), len(gain))) @ gain
        gains.append(by_spot * sampler.hands.chances / (free.mean() * len(free)))
    return gains


def _bootstrap(
    sampler: Sampler, batches: list[list[Floats]], replies: Sequence[Floats]
) -> Accuracy:
    even = np.full(len(batches), 1 / len(batches))
    weights = np.vstack([even, sampler.rng.multinomial(len(even), even, RESAMPLES) / len(even)])
    fitted, chosen = [], []
    for seat, reply in enumerate(replies):
        gains = np.tensordot(weights, [batch[seat] for batch in batches], 1)  # [resample, ...]
        go_in = sampler.go_in[seat]
        fitted.append((gains.clip(0) - go_in * gains).sum(axis=(1, 2)))
        chosen.append(((reply - go_in) * gains).sum(axis=(1, 2)))
    most = np.max(fitted, axis=0)
    low, high = np.quantile(chosen, 0.025, axis=1).max(), np.quantile(most, 0.975)
    interval = max(float(low), 0.0), float(high)
    return Accuracy(float(most[0]), "sampled", target(sampler.rules), interval)
