"""From a play to a result: its values on the real deck, and how well it is solved."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from games.arrays import Floats
from games.declaring import declaring
from games.drop.stakes import keeps_money
from games.table import IN, OUT
from solver.drop import effort as efforts
from solver.drop.continuation import Transition
from solver.drop.count import CLEAR, COMMON, Count, count_doubt
from solver.drop.counters.counter import ROUNDING, Play
from solver.drop.counters.lumps import lumps
from solver.drop.counters.showdowns import trials
from solver.drop.counters.two_cards import TwoCards
from solver.drop.intervals import (
    FIRST_SAMPLES,
    deals_for,
    remainders,
    sampled_accuracy,
    sharpening_work,
)
from solver.drop.passes import pass_values
from solver.drop.profiles import Profile
from solver.drop.sampler import Sampler
from solver.drop.search import Search
from solver.drop.solved import Solved
from solver.drop.stage_game import StageGame
from solver.results.solution import WHOLE_GAME_TARGET, Accuracy

DOUBT_FELT = 0.5  # of an error in later hands, in a gain: the rest is the same for both actions
NEXT_ORDER = 0.2  # of one order's change to a value, the most that further orders add
MERGED = 0.4  # of that change again, if it was counted on merged grades
ROUNDED = 0.02  # of the pot: how far values may be off where the finest count merges hands
_BLUNDER = 0.1  # of the pot
_DEALS_FOR_A_MEAN, _DEALS_FOR_A_GUESS = 100_000, 2000


class Measured:
    """A stage's play, from its `counts` to each order. It may need no `profile` of later hands."""

    def __init__(self, stage: StageGame, counts: list[Count], profile: Profile | None) -> None:
        self.stage, self.counts, self.profile, self.misfit = stage, counts, profile, stage.misfit()
        self.exact = counts[-1].whole and not self.misfit and (profile is None or profile.exact)
        if self.exact and stage.counter.FITS_PRICES:
            self.misfit = stage.misfit(thorough=True)
            self.exact = not self.misfit

    def estimates(self, sampled: bool = False) -> list[Solved]:
        """By state. Each claims no more than the count can be sure of.

        What the counter leaves out of the values may be `sampled`; else it widens their margins.
        """
        stage, count = self.stage, self.counts[-1]
        margin = _margins(stage, self.counts)
        margin += ROUNDED * stage.counter.grades.rounded
        if self.misfit and sampled:
            means, margins = remainders(stage, count.play, self.misfit)
            count, margin = count.plus(means), margin + stage.table(margins)
        else:
            margin += self.misfit
        go_in, values, reach = map(stage.table, (count.play, count.values, count.reach))
        later = self._later(_DEALS_FOR_A_MEAN if sampled else _DEALS_FOR_A_GUESS)
        found, target = [], efforts.target(stage, self.exact)
        for state, gain in enumerate((count.gains * stage.solving).max(axis=1).tolist()):
            means_after: dict[str, Any] = {name: float(each[state]) for name, each in later.items()}
            shares, details = self._shares(count.worth[state]), dict[str, Any]()
            accuracy = Accuracy(gain, "exact", target)
            if not self.exact:
                doubt = float((reach[state] * margin[state]).sum(axis=1).max())
                accuracy = Accuracy(max(gain - doubt, 0.0), "lower-bound", target)
                details["count"] = {"order": len(self.counts) - 1, "exploitability": gain}
            if self.profile:
                here = stage.seatings[0], stage.pots[state]
                details |= self.profile.details(*here, shares, means_after["doubt"])
            arrays = go_in[state], values[:, state], reach[state], margin[state]
            found.append(Solved(*arrays, shares, accuracy, details=details, **means_after))
        return found

    def results(self, target: float | None, finish: bool) -> list[Solved]:
        """The same, measured. Unless it is to `finish` the play, that is left just as it is."""
        found = []
        for state, solved in enumerate(self.estimates(sampled=True)):
            count = self.counts[-1].at(state)
            stage = self.stage if self.exact and self.stage.rules.together else self.stage.at(state)
            if finish and not stage.rules.together:
                count = self._mend_rare_spots(stage, count, solved)
            accuracy = self.accuracy(stage, count, solved, target)
            if stage.rules.passes and finish:
                solved.values[OUT, stage.own[-1].numbers[0]] = pass_values(stage, solved)
            found.append(replace(solved, accuracy=accuracy))
        return found

    def accuracy(
        self,
        stage: StageGame,
        count: Count,
        solved: Solved,
        target: float | None = None,
        samples: int = FIRST_SAMPLES,
    ) -> Accuracy:
        """For one of the states."""
        target = target or solved.accuracy.target
        if self.profile and self.profile.modelled:  # no deal can show what the model leaves out
            return replace(solved.accuracy, target=target)
        found = Accuracy(float(count.gains.max()), "exact", target)
        if not self.exact:
            doubt = DOUBT_FELT * solved.doubt
            found = sampled_accuracy(stage, count, solved, doubt, target, samples)
        if self.profile and self.profile.gain > WHOLE_GAME_TARGET:  # the values rest on poor play
            top = max(found.interval[1] if found.interval else 0, self.profile.gain)
            return replace(found, method="sampled", interval=(0.0, top))
        return found

    def _mend_rare_spots(self, stage: StageGame, count: Count, solved: Solved) -> Count:
        """A whole count is made again if that changes the play where it is ever reached."""
        old = solved.go_in.copy()
        lumped = lumps(stage.rules, stage.counter.held) is not None
        for number, reach in enumerate(solved.reach.sum(axis=1)):
            if reach < COMMON or lumped:  # an odd hand may have been played as its lump is
                play_best(stage, solved, number, CLEAR if reach < COMMON else _BLUNDER)
        changed = (solved.reach * abs(solved.go_in - old)).sum()
        if not count.whole or changed < 1e-12 + count.gains.max() / 1000:
            return count
        return stage.counts(stage.by_role(solved.go_in[None]), len(self.counts) - 1)[-1]

    def _shares(self, worth: Floats) -> Floats:
        """[seat]. Unless money leaves the table they sum to one, bar the count's error."""
        shares = worth[list(self.stage.roles.of)]
        if self.stage.continuation.space.even or (keeps_money(self.stage.rules) and not self.exact):
            shares += (1 - shares.sum()) / len(shares)
        return shares

    def _later(self, deals: int) -> dict[str, Floats]:
        """By state, in pots: the means of what follows the hand."""
        stage, later, order = self.stage, self.stage.continuation, len(self.counts) - 1
        if stage.work(order) > efforts.ROUND_WORK / 4 and not self.counts[-1].whole:
            order = min(order, 1)
        mean = _Means(stage, self.counts[0].play, order, deals)
        found = {"next_pot": mean(lambda t: t.pot), "pot_left": mean(lambda t: t.settled.pot)}
        if stage.rules.legs_hold_pot:
            found["final_pot"] = mean(later.payout)
        doubt = np.zeros(len(stage.state_pots))
        if self.profile:
            doubt = abs(mean.counted(later.doubt))
        elif not later.space.even:  # later hands are this one again
            worths = [count.worth for count in self.counts]
            doubt = count_doubt(worths, self.counts[-1].whole, NEXT_ORDER).max(axis=1)
        return found | {"doubt": doubt}


class _Means:
    """[state]: the mean of any money that follows from a hand, in pots."""

    def __init__(self, stage: StageGame, play: Play, order: int, deals: int) -> None:
        self.stage, self.play, self.deals = stage, play, deals
        self.chances = stage.ending_chances(play, order)[:, :, 0].reshape(len(stage.state_pots), -1)

    def counted(self, money: Callable[[Transition], Floats]) -> Floats:
        return np.asarray((self.chances * self.stage.in_pots(money, self.stage.transitions)).sum(1))

    def __call__(self, money: Callable[[Transition], Floats]) -> Floats:
        """What the counter leaves out of it is left to a more general one, or else sampled."""
        stage, found, some = self.stage, self.counted(money), trials(self.stage.rules)
        by_role = stage.in_pots(money, stage.transitions)[..., None].repeat(len(stage.own), axis=-1)
        reckons = partial(stage.counter.reckons, stage.counter.prices(by_role), 0)
        misfits = (stage.in_pots(money, stage.after_trials) - reckons(some)).std(axis=1)
        if misfits.max() > ROUNDING and isinstance(stage.counter, TwoCards):
            usual = StageGame(stage.continuation, stage.seatings, stage.pots)
            order = max(usual.order_for(efforts.ROUND_WORK / 10), 1)
            return _Means(usual, self.play, order, self.deals)(money)
        for state in np.flatnonzero(misfits > ROUNDING).tolist():
            one = stage.at(state)
            dealer = Sampler(one, stage.table(self.play)[state]).dealer()
            dealt = dealer.showdowns(deals_for(misfits[state], self.deals))
            true = one.in_pots(money, one.transitions_of(dealt))[0]
            found[state] += (true - reckons(dealt)[state]).mean()
        return found


def solved_quickly(stage: StageGame, profile: Profile | None, sampled: bool = False) -> Solved:
    """One state, against any later hands, with values as `Measured.estimates` gives them."""
    order = max(stage.order_for(efforts.ROUND_WORK / 10), min(stage.exact_order, 1))
    if stage.replies_alone:  # it takes few counts, so they can be finer
        order = max(order, min(stage.order_for(efforts.ROUND_WORK), 2))
    effort = efforts.quick_effort(stage, max(order, profile.order if profile else 0))
    counts = Search(stage).run(effort if profile else replace(effort, goal=1e-6))
    return Measured(stage, counts, profile).estimates(sampled)[0]


def count_on(stage: StageGame, solved: Solved, unsure_spots: int) -> None:
    """Count card removal to one more order, in place, if that is cheaper than sampling."""
    order = solved.details.get("count", {}).get("order", stage.exact_order) + 1
    if stage.order_for(unsure_spots * sharpening_work(stage, solved)) >= order:
        counts = stage.counts(stage.by_role(solved.go_in[None]), order)
        added = stage.table(counts[-1].values) - stage.table(counts[-2].values)
        solved.values[...] += added[:, 0]
        others = (solved.margin - _margins(stage, counts[:-1])[0]).clip(0)
        solved.margin[...] = others + _margins(stage, counts)[0]


def _margins(stage: StageGame, counts: list[Count]) -> Floats:
    """[state, spot, hand]: about how far the last count's values are from the real deck's."""
    share = NEXT_ORDER + MERGED * stage.grades_at(len(counts) - 1).rounded
    by_order = [stage.table(count.values) for count in counts]
    return np.asarray(count_doubt(by_order, counts[-1].whole, share).max(axis=0))


def play_best(stage: StageGame, solved: Solved, number: int, clear: float = CLEAR) -> None:
    """Mend any `clear` mistake, in place. If that is common, others will pounce on the change.

    It changes what later seats believe, so their values become unsure.
    """
    old, follows = solved.go_in[number].copy(), declaring(stage.rules).follows
    gain = solved.values[IN, number] - solved.values[OUT, number]
    new = solved.go_in[number] = np.where(abs(gain) > clear * stage.stakes[0], gain > 0, old)
    changed, going_in = float(stage.chances @ abs(new - old)), float(stage.chances @ new)
    for action, share in enumerate([1 - going_in, going_in] if changed else []):
        following = [int(follows[number, action])]
        for spot in following:
            if spot >= 0:
                solved.margin[spot] += changed / max(share, changed)
                following += follows[spot].tolist()
