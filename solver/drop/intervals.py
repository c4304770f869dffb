"""What real deals say of a play: how much a seat can gain against it, and its values in a spot."""

from itertools import islice

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.declaring import declaring
from games.table import IN, OUT
from solver.drop.count import Count
from solver.drop.counters.counter import Play
from solver.drop.counters.lines import own_spots
from solver.drop.sampler import BINS, Sampler
from solver.drop.solved import Solved
from solver.drop.stage_game import StageGame
from solver.results.solution import WIDEST_MARGIN, Accuracy

FIRST_SAMPLES = 10_000  # of each hand
BEYOND_DOUBT = 0.1  # of the pot: a hand whose action leads by this much is not sampled
MOST_HANDS = 100, 400  # in turn, and together; with more in doubt, a random few stand for the rest
STANDARD_ERRORS = 3  # in a margin, since one spot has many hands
REMAINDER_ERROR = 4e-4  # the standard error that sampling a remainder aims for
_RESAMPLES = 600
_TOP_RISK = 0.01  # of the usual 0.025, since dealing stops as soon as the top is low enough
_FEW_BINS = 1.17  # resampling so few, with a slope fitted to them, understates the noise by this
_FIRST_WORK, _MOST_WORK, _SPOT_WORK = 1e6, 4e7, 3e6  # as `Sampler.work` counts it
_SAMPLES_FOR_A_SPOT, _WORK_A_MICROSECOND = 400_000, 25
_NO_LOSS = 1e-14  # of the pot: rounding
_MOST_BATCHES = 40
_FEWEST_SAMPLES = 10  # of a hand, in every bin
_PRIOR_SAMPLES = 3  # of no remainder, so that one odd deal cannot sway a rare spot


def sampled_accuracy(
    stage: StageGame, count: Count, solved: Solved, doubt: float, target: float, samples: int
) -> Accuracy:
    """For a stage of one state. The figure is the counted one, kept within the interval.

    A seat is dealt to until it is clear of the target. Where the count is whole, only what it
    leaves out is dealt.
    """
    sampler, rng = Sampler(stage, solved.go_in, count.whole), np.random.default_rng(0)
    seats = [_Seat(sampler, count, solved, role, rng) for role in range(len(stage.own))]
    each_deal = sum(sampler.work(seat.hands) for seat in seats) / len(seats)
    share = min(100 * stage.misfit(), 1) ** 2 if count.whole else 1  # of the usual samples
    deals = 1 + int(min(share * samples * sampler.deals_a_sample, _FIRST_WORK / each_deal))
    ends, open_roles, dealt, work = np.zeros((len(seats), 3)), list(range(len(seats))), 0, 0.0
    while open_roles and deals > 0:
        tried = {stage.roles.seats[role]: seats[role].hands for role in open_roles}
        found, hands_dealt = sampler.everywhere(tried, deals)
        for role, sums in zip(open_roles, found, strict=True):
            seats[role].add(sums.values, hands_dealt, deals)
            ends[role] = seats[role].interval(doubt)
            if sampler.tries_all:
                seats[role].narrow()
        dealt, work = dealt + deals, work + deals * each_deal * len(open_roles)
        hopeless = ends[:, [0, 2]].max() > target
        open_roles = [role for role in open_roles if ends[role, 1] > target and not hopeless]
        # Noise adds to the top about as the square root of the deals falls.
        over = ends[open_roles, 1].min(initial=np.inf) / target
        affordable = (_MOST_WORK - work) / (each_deal * max(len(open_roles), 1))
        deals = int(min(dealt * np.clip(over**1.5 - 0.7, 0.7, 3), affordable))
    low, high, _ = ends.max(axis=0).clip(0).tolist()
    return Accuracy(
        min(max(solved.details["count"]["exploitability"], low), high),
        "sampled",
        target,
        (low, high),
    )


class _Seat:
    """The sample of one seat's values. The count is its control variate, in two ways.

    The sample has only to mend the count's figure, so a few hands can stand for many. And a bin
    that was dealt more than its share of the hands that go in is allowed for.
    """

    def __init__(
        self, sampler: Sampler, count: Count, solved: Solved, role: int, rng: np.random.Generator
    ) -> None:
        stage, self.rng, self.whole = sampler.stage, rng, count.whole
        self.own, self.chances, self.roles = stage.own[role], stage.chances, len(stage.own)
        spots = self.own.numbers
        self.go_in, self.reach = solved.go_in[spots], solved.reach[spots]
        self.gain = (solved.values[IN] - solved.values[OUT])[spots]
        self.unsure = self._in_doubt(solved.margin[spots])
        self.counted = count.sums[role].values[:, 0] * self.unsure
        worth = self.own.worth_by_hand
        self.counted_loss = worth(self.counted, None) - worth(self.counted, self.go_in)
        self.hands, self.odds = self._some_hands(
            MOST_HANDS[stage.rules.together], sampler.tries_all
        )

        in_by_seat = [(solved.reach * solved.go_in)[own.numbers] for own in own_spots(stage.rules)]
        self.goes_in = np.array([each.sum(axis=0) for each in in_by_seat]) / self.chances
        self.goes_in[stage.roles.seats[role]] = 0  # [seat, hand]: how often any other does
        self.values, self.surplus, self.deals = np.zeros(1), np.zeros(BINS), 0

    def add(self, values: Floats, hands_dealt: Floats, deals: int) -> None:
        surplus = ((hands_dealt - self.chances) * self.goes_in).sum(axis=(1, 2))
        self.values, self.surplus = self.values + deals * values, self.surplus + deals * surplus
        self.deals += deals

    def interval(self, doubt: float) -> tuple[float, float, float]:
        """Its ends, and what later hands that are off by `doubt` add to the top.

        A best reply fitted to the sample gains too much on it, so it gives the top (Bayraksan and
        Morton, 2006). The counted reply, chosen beforehand, gains too little, and gives the
        bottom. Any seat may set that, so they share its risk.
        """
        bins, go_in = self._bins(), self.go_in[:, self.hands]
        weights = self.rng.multinomial(BINS, np.full(BINS, 1 / BINS), _RESAMPLES) / BINS
        out, going_in = self.own.completed(bins.mean(axis=1), None)
        played, chosen, fitted = (  # each [resample, hand]
            weights @ self.own.worth_by_hand(bins, 1.0 * play)
            for play in (go_in, self.gain[:, self.hands] > 0, going_in > out)
        )
        stands_for = (1 + self.rng.normal(size=played.shape) * np.sqrt(1 - self.odds)) / self.odds

        def end(reply: Floats, share: float) -> float:
            more = ((reply - played - self.counted_loss[self.hands]) * stands_for).sum(axis=1)
            return float(self.counted_loss.sum() + np.quantile(more, share))

        less, more = (self._lost(shift) - self._lost(0) for shift in (-doubt, doubt))
        return end(chosen, 0.025 / self.roles) + less, end(fitted, 1 - _TOP_RISK) + more, more

    def narrow(self) -> None:
        """Try no more the hands that the count and every one of the bins find to be played best."""
        bins, worth = self._bins(), self.own.worth_by_hand
        lost = (worth(bins, None) - worth(bins, self.go_in[:, self.hands])).max(axis=0)
        lost += self.counted_loss[self.hands]
        kept = lost >= min(_NO_LOSS, lost.max())
        self.hands, self.odds = self.hands[kept], self.odds[kept]
        self.values = self.values[..., kept]

    def _bins(self) -> Floats:
        """[action, bin, spot, hand], less what goes with each bin's surplus of strong hands."""
        bins, surplus = self.values / self.deals, self.surplus / self.deals
        spread = surplus - surplus.mean()
        # Single cards come out evenly, which leaves only rounding to fit.
        slopes = np.tensordot(spread, bins, (0, 1)) / max(spread @ spread, 1e-12)
        bins = bins - slopes[:, None] * surplus[:, None, None]
        mean = bins.mean(axis=1, keepdims=True)
        bins = mean + (bins - mean) * _FEW_BINS
        counted = self.counted[:, None, :, self.hands] * self.whole
        return np.asarray((bins + counted) * self.unsure[:, self.hands])

    def _in_doubt(self, margin: Floats) -> Bools:
        """[spot, hand]: all but those that the count shows to be played right, by a wide margin."""
        lead = np.where(self.go_in % 1 == 0, self.gain * (2 * self.go_in - 1), 0)
        unsure: Bools = lead < BEYOND_DOUBT + 5 * margin
        unsure[range(len(lead)), lead.argmin(axis=1)] = True
        if len(self.own.first_asked):  # a hand's two decisions are valued together
            unsure[...] = unsure.any(axis=0)
        return unsure

    def _some_hands(self, most: int, any_will_do: bool) -> tuple[Ints, Floats]:
        """Hands in doubt, and the chance that each had of being picked: more, the closer it is."""
        closeness = (self.reach * self.unsure / (abs(self.gain) + BEYOND_DOUBT / 10)).sum(axis=0)
        odds = np.asarray(self.unsure.any(axis=0), float)
        if any_will_do and odds.sum() > most:
            odds = np.minimum(most * closeness / closeness.sum(), 1)
        hands = np.flatnonzero(np.diff(np.floor(odds.cumsum() + self.rng.random()), prepend=0))
        return hands, odds[hands]

    def _lost(self, shift: float) -> float:
        """What the play gives up, if each hand's other action is better by `shift` than counted."""
        folding, going_in = (1 - self.go_in) * (shift + self.gain), self.go_in * (shift - self.gain)
        return float((self.reach * np.maximum(folding, going_in).clip(0)).sum())


def sharpen(stage: StageGame, solved: Solved, number: int, hands: Ints) -> None:
    """Deal into a spot until the margins of `hands` are narrow, or it proves hard; in place.

    A count that stops short of exact is least sure where several are in, and hold the cards that
    the best hands need.
    """
    sampler = Sampler(stage, solved.go_in, seed=1 + number, share=len(hands) / len(stage.chances))
    own = own_spots(stage.rules)[declaring(stage.rules).spots[number].seat]
    place, go_in = own.numbers.searchsorted(number), solved.go_in[own.numbers][:, hands]
    a_sample = stage.chances[hands] * sampler.deals_a_sample if sampler.tries_all else 1
    found, margin = np.zeros((2, len(hands))), np.full(len(hands), np.inf)
    for batch, (sums, deals) in enumerate(islice(sampler.in_spot(number, hands), _MOST_BATCHES)):
        values, reach = own.completed(sums.values, go_in)[:, :, place], sums.reach[:, place]
        mean_reach = np.maximum(reach.mean(axis=0), 1e-300)
        found, samples = values.mean(axis=1) / mean_reach, mean_reach / a_sample
        errors = (values - found[:, None] * reach).std(axis=1) / mean_reach / np.sqrt(BINS - 1)
        # A run with no upset in it says little of how often there is one.
        errors = np.hypot(errors.max(axis=0), 1 / np.maximum(BINS * samples, 1e-9))
        margin = np.where(samples >= _FEWEST_SAMPLES, STANDARD_ERRORS * errors, np.inf)
        hopeless = samples * _MOST_BATCHES < _FEWEST_SAMPLES * (batch + 1) * (batch > 1)
        if ((margin <= WIDEST_MARGIN) | hopeless).all() or deals * sampler.work(hands) > _SPOT_WORK:
            break
    surer = margin < solved.margin[number, hands]
    solved.values[:, number, hands[surer]] = found[:, surer]
    solved.margin[number, hands[surer]] = margin[surer]


def sharpening_work(stage: StageGame, solved: Solved) -> float:
    """About what `sharpen` takes for a crowded spot, as `StageGame.work` counts it."""
    sampler = Sampler(stage, solved.go_in, share=1)
    a_sample = sampler.deals_a_sample * sampler.work(np.arange(len(stage.chances)))
    return _WORK_A_MICROSECOND * min(_SAMPLES_FOR_A_SPOT * a_sample, _SPOT_WORK)


def deals_for(misfit: float, most: int = 20_000) -> int:
    return int(np.clip((misfit / REMAINDER_ERROR) ** 2, 100, most))


def mean_remainders(stage: StageGame, go_in: Floats, deals: int, seed: int = 0) -> Floats:
    """[the mean or its standard error, role], for a stage of one state."""
    some = Sampler(stage, go_in, seed=seed).dealer().showdowns(deals)
    found = np.concatenate([stage.remainder(seat, some) for seat in stage.roles.seats])
    return np.array([found.mean(axis=1), found.std(axis=1) / np.sqrt(found.shape[1])])


def remainders(stage: StageGame, play: Play, misfit: float) -> tuple[list[Floats], list[Floats]]:
    """By role: the mean remainder on a visit, [action, state, spot, hand]; and its margin."""
    every, by_state = np.arange(len(stage.chances)), []
    for state, go_in in enumerate(stage.table(play)):
        sampler = Sampler(stage.at(state), go_in, remainder=True, share=1)
        deals = min(deals_for(misfit) * sampler.deals_a_sample, _FIRST_WORK / sampler.work(every))
        found, _ = sampler.everywhere(dict.fromkeys(stage.roles.seats, every), int(deals))
        a_sample = stage.chances * sampler.deals_a_sample / deals  # the reach that one stands for
        by_state.append(
            [np.array([*values, reach]).mean(axis=1) / a_sample for values, reach in found]
        )
    totals = [np.stack(states, axis=1) for states in zip(*by_state, strict=True)]
    means = [total[:2] / (total[2] + _PRIOR_SAMPLES) for total in totals]
    errors = [misfit / np.sqrt(total[2] + STANDARD_ERRORS**2) for total in totals]
    return means, [STANDARD_ERRORS * each for each in errors]
