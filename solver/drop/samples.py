"""A stage's states on real deals: for what its counter leaves out, and as a check on it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from games.arrays import Floats
from games.drop.ranking import rankings
from solver.drop.continuation import Transition
from solver.drop.counters.counter import Play
from solver.drop.counters.dealer import Dealer
from solver.drop.counters.sampled import Sampler
from solver.drop.counters.showdowns import Showdowns
from solver.drop.counters.tops import Tops
from solver.drop.stage_game import ROUNDING, StageGame, trials

REMAINDER_ERROR = 4e-4  # the standard error that sampling a remainder aims for
_MOST_REMAINDER_SAMPLES = 20_000
_PRIOR_SAMPLES = 3  # of no remainder, so that one odd deal cannot sway a rare spot
_DEALS_FOR_A_MEAN = 200_000


class Deals:
    """For one state and its play, `go_in[spot, hand]`."""

    def __init__(self, stage: StageGame, state: int, go_in: Floats, seed: int = 0) -> None:
        self.stage, self.state = stage, state
        rng = np.random.default_rng([seed, state])
        self.dealer = Dealer(stage.rules, stage.counter.held, stage.slipping(go_in), rng)

    def payoffs(self, misfit: float) -> Sampler:
        pay = partial(self.stage.pay, self.state)
        return Sampler(self.dealer, pay, self._by_order(misfit), self._by_top())

    def remainders(self, misfit: float) -> Sampler:
        pay = partial(self.stage.remainder, self.state)
        return Sampler(self.dealer, pay, self._by_order(misfit), None)

    def showdowns(self, deals: int) -> Showdowns:
        dealt = self.dealer.deal(-(-deals // len(self.stage.rules.deck)))
        return dealt.showdowns(self.dealer.walk(dealt)[1])

    def mean_remainders(self, misfit: float, most: int = _MOST_REMAINDER_SAMPLES) -> Floats:
        """[the mean or its standard error, role]."""
        some = self.showdowns(samples_for(misfit, most))
        seats = self.stage.roles.seats
        found = np.array([self.stage.remainder(self.state, seat, some) for seat in seats])
        return np.array([found.mean(axis=1), found.std(axis=1) / np.sqrt(found.shape[1])])

    def _by_top(self) -> tuple[Tops, Floats] | None:
        """The payoffs by what is on top of a showdown, if nothing else bears on them."""
        stage, some = self.stage, trials(self.stage.rules)
        if not stage.counter.understands(stage.rules) or len(rankings(stage.rules)) > 1:
            return None
        tops = stage.counter.tops or Tops(stage.rules, stage.counter.held.most_tied)
        transition = stage.transition_from(self.state, tops.endings)
        payoffs = tops.payoffs(transition.settled.cash, stage.continuation.worth(transition))[0]
        payoffs /= stage.state_pots[self.state]
        for seat in {stage.roles.seats[0], stage.roles.seats[-1]}:
            reckoned = payoffs[seat].ravel()[tops.of(some, seat)]
            if abs(reckoned - stage.pay(self.state, seat, some)).max() > ROUNDING:
                return None
        return tops, payoffs

    def _by_order(self, misfit: float) -> bool:
        """Whether any other hand that compares alike with the rest is paid the same."""
        stage = self.stage
        if not misfit or not stage.counter.understands(stage.rules):
            return not misfit
        some, ways = trials(stage.rules), rankings(stage.rules)
        other = Showdowns(some.went_in, some.cards.copy())
        other.cards[:, 0] = stage.counter.held.examples(self.dealer.rng)[
            self.dealer.rng.integers(len(stage.counter.held.hand), size=len(other.cards))
        ]
        levels = np.array([each.levels(stage.rules) for each in (some, other)])
        standings = np.sign(levels[..., :1] - levels[..., 1:])
        costs = ways[0].multiples[levels[:, 0, :, 0]]
        alike = (standings[0] == standings[1]).all(axis=(0, 2)) & (costs[0] == costs[1])
        paid = [stage.pay(self.state, 0, each.take(alike)) for each in (some, other)]
        return bool(np.allclose(paid[0], paid[1], rtol=0, atol=ROUNDING))


def samples_for(misfit: float, most: int = _MOST_REMAINDER_SAMPLES) -> int:
    return int(np.clip((misfit / REMAINDER_ERROR) ** 2, 100, most))


def remainders_by_spot(stage: StageGame, play: Play, misfit: float) -> list[Floats]:
    """By role, [action, state, spot, hand]: the mean remainder on a visit."""
    table, by_state = stage.table(play), []
    for state in range(len(table)):
        sampler = Deals(stage, state, table[state]).remainders(misfit)
        deals = int(samples_for(misfit) * sampler.deals_a_sample)
        prior = _PRIOR_SAMPLES * stage.counter.held.hands.chances / samples_for(misfit)
        found = sampler.everywhere(stage.roles.seats, deals)
        by_state.append(
            [values.mean(axis=1) / (reach.mean(axis=0) + prior) for values, reach in found]
        )
    return [np.stack(states, axis=1) for states in zip(*by_state, strict=True)]


def means(
    stage: StageGame,
    play: Play,
    chances: Floats,
    figure: Callable[[Transition], Floats],
    counted: bool,
) -> Floats:
    """[state]: the mean of a sum of money that follows the hand, in pots.

    What the endings' `chances` leave out of it is sampled, unless it is only to be `counted`.
    """
    by_ending = (
        np.concatenate([figure(transition) for transition in stage.transitions])
        / stage.state_pots[:, None]
    )
    found: Floats = (chances[:, :, 0].reshape(by_ending.shape) * by_ending).sum(axis=1)
    if counted:
        return found
    later = np.repeat(by_ending[..., None], stage.rules.seats, axis=-1)
    prices = stage.counter.prices(0 * later, later)

    def left_out(state: int, showdowns: Showdowns) -> Floats:
        true = figure(stage.transition_from(state, showdowns))[0] / stage.state_pots[state]
        return np.asarray(true - stage.counter.reckons(prices, state, 0, showdowns))

    for state, go_in in enumerate(stage.table(play)):
        if (misfit := float(left_out(state, trials(stage.rules)).std())) > ROUNDING:
            found[state] += left_out(
                state,
                Deals(stage, state, go_in).showdowns(samples_for(misfit, _DEALS_FOR_A_MEAN // 2)),
            ).mean()
    return found


def next_pot_at(stage: StageGame, go_in: Floats, legs: tuple[int, ...]) -> float:
    """The next pot over the first state's, at a score that the stage does not tell apart."""
    some = Deals(stage, 0, go_in).showdowns(_DEALS_FOR_A_MEAN)
    settled = some.settle(stage.rules, stage.pots[:1], np.array(legs))
    return float(
        stage.continuation.transition(stage.seatings[0], settled).pot.mean() / stage.pots[0]
    )
