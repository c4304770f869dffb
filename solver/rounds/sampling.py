"""What each action is worth, by playing the rest of the deal once for each.

The copies share their cards and their luck, so most of the noise cancels between them.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.rounds import RoundsRules
from solver.rounds.deals import Array, Deals
from solver.rounds.estimates import Arrays, Estimates, Feature, Keys, combine
from solver.rounds.play import Policy, Tables, join, next_deal, play_round
from solver.rounds.sight import Sight

POT_SIZES = 12
CLOSE = 0.3  # a decision is always sampled if its two best actions are this close, in pots
RARELY = 0.1  # and any other is sampled at least this often

# (a seat's sight, where it is the hero) -> the tables at which to try its other actions
Chooser = Callable[[Sight, Bools], Ints]


class Turn(NamedTuple):
    sight: Sight
    action: Array
    tables: Ints  # by number


class Sample(NamedTuple):
    sight: Sight
    tables: Ints  # by number
    figures: Floats  # [action, table] in pots: out's value over an even share, then each gain on it


class Playout(NamedTuple):
    samples: list[Sample]
    turns: list[Turn]  # one for each sample, with every table that it was drawn from
    ends: Tables  # every table as the deal left it, in the order given


class _Trial(NamedTuple):
    sight: Sight
    outcomes: Ints  # [action, table] -> the number of the table, or of its copy, that took it
    banked: Floats  # what the seat had already won in this deal


class Outlook(Estimates):
    """What the rest of the game is worth to a seat, before a deal."""

    def __init__(self, rules: RoundsRules, tables: Arrays | None = None) -> None:
        super().__init__(1, tables)
        self.rules = rules

    def after(self, ends: Tables, seats: Ints) -> Floats:
        """One seat's winnings at each table, from this deal and from all that follow it."""
        worth = ends.cash[seats, np.arange(len(seats))]
        live = ends.live
        pots, legs = ends.pots[:, live], np.roll(ends.legs[:, live], -1, axis=0)
        keys = self._keys(pots, legs, (seats[live] - 1) % self.rules.seats)
        worth[live] += pots.sum(axis=0) * (1 / self.rules.seats + self.predict(keys)[0])
        return worth

    def watch(self, starts: Tables, ends: Tables, weights: Floats) -> None:
        """Learn from one deal at each table."""
        seats, tables = np.indices(starts.legs.shape).reshape(2, -1)
        pots = starts.pots[:, tables]
        shares = self.after(ends.at(tables), seats) / pots.sum(axis=0) - 1 / self.rules.seats
        keys = self._keys(pots, starts.legs[:, tables], seats)
        self.learn(keys, shares[None], weights[tables], caution=100, inertia=0.2)

    def _keys(self, pots: Floats, legs: Array, seats: Ints) -> Keys:
        rules = self.rules
        antes = np.maximum(pots / (rules.seats * rules.ante), 1)
        sizes = np.minimum(2 * np.log2(antes) + 0.5, POT_SIZES - 1).astype(np.int8)
        seat, pot = Feature(seats, rules.seats), combine(*(Feature(s, POT_SIZES) for s in sizes))
        if not rules.legs:
            return {"pots": combine(seat, pot)}
        own = Feature(legs[seats, np.arange(len(seats))], rules.legs_to_win)
        field = [Feature((legs == n).sum(axis=0), rules.seats + 1) for n in range(1, own.size)]
        return {
            "legs": combine(seat, own, *field),
            "pots": combine(own, *field, pot),
            "score": combine(seat, *(Feature(count, own.size) for count in legs)),
        }


def watch_round(
    rules: RoundsRules, deals: Deals, round_: int, tables: Tables, policy: Policy
) -> tuple[Tables, list[Turn]]:
    """Play a round, and keep each seat's turn."""
    turns: list[Turn] = []

    def watched(sight: Sight, luck: Floats, hero: Bools) -> Array:
        turns.append(Turn(sight, policy(sight, luck, hero), tables.number))
        return turns[-1].action

    return play_round(rules, deals, round_, tables, watched), turns


def play_out(
    outlook: Outlook, deals: Deals, tables: Tables, policy: Policy, choose: Chooser
) -> Playout:
    """Play one deal, and copy a table wherever another action is to be tried."""
    rules = outlook.rules
    trials, watched, ended, copies = [], [], [], tables.at(np.arange(0))
    numbered = count = len(tables.number)
    for round_ in range(len(rules.rounds)):
        played, turns = watch_round(rules, deals, round_, tables, policy)
        watched += turns
        parts, forced = [copies], [np.full(len(copies.number), -1)]
        for sight, action, _ in turns:
            chosen = choose(sight, tables.hero == sight.seat)
            sight = sight.at(chosen)
            others, places = _other_actions(sight, action[chosen])
            numbers = numbered + np.arange(len(places))
            numbered += len(places)
            outcomes = np.tile(tables.number[chosen], (len(rules.actions), 1))
            outcomes[others, places] = numbers
            trials.append(_Trial(sight, outcomes, tables.cash[sight.seat, chosen]))
            hero = np.full(len(places), sight.seat)
            parts.append(tables.at(chosen[places])._replace(number=numbers, hero=hero))
            forced.append(others)
        copies = play_round(rules, deals, round_, join(parts), _forcing(policy, forced))
        last = round_ + 1 == len(rules.rounds)
        (tables, over), (copies, copies_over) = _part(played, last), _part(copies, last)
        ended += [over, copies_over]

    ends = join(ended)
    ends = ends.at(np.argsort(ends.number))
    samples = [_sample(outlook, ends, trial) for trial in trials]
    return Playout(samples, watched, ends.at(np.arange(count)))


def close_decisions(gains: Floats, rng: np.random.Generator) -> Ints:
    """The tables at which to spend samples: mostly those where the choice is in doubt."""
    second, best = np.sort(gains, axis=0)[-2:]
    chance = np.maximum((CLOSE / np.maximum(best - second, CLOSE)) ** 2, RARELY)
    return np.flatnonzero(rng.random(len(chance)) < chance)


def carry_on(ends: Tables, fresh: Tables) -> Tables:
    """The next deal at each table, or a new game where the last is over."""
    going = ends.pots.any(axis=0)
    return Tables(*(np.where(going, *pair) for pair in zip(next_deal(ends), fresh, strict=True)))


def _other_actions(sight: Sight, action: Array) -> tuple[Array, ...]:
    """Each legal action that was not taken, and its table."""
    untried = np.vstack([np.ones(len(action), bool), sight.pots > 0])
    untried[action, np.arange(len(action))] = False
    return np.nonzero(untried)


def _forcing(policy: Policy, forced: list[Array]) -> Policy:
    """The hero takes the `forced` action at each table, unless that is -1."""
    actions = np.concatenate(forced)

    def forcing(sight: Sight, luck: Floats, hero: Bools) -> Array:
        bound = hero & (actions >= 0)
        return np.where(bound, actions, policy(sight, luck, hero & ~bound))

    return forcing


def _part(tables: Tables, last_round: bool) -> tuple[Tables, Tables]:
    """The tables that play another round, and the rest."""
    going = tables.pots.any(axis=0) & (not last_round)
    return tables.at(np.flatnonzero(going)), tables.at(np.flatnonzero(~going))


def _sample(outlook: Outlook, ends: Tables, trial: _Trial) -> Sample:
    sight, outcomes, banked = trial
    seats = np.full(outcomes.size, sight.seat)
    worth = outlook.after(ends.at(outcomes.ravel()), seats).reshape(outcomes.shape)
    shares = (worth - banked) / sight.pots.sum(axis=0)
    gains = (shares[1:] - shares[0]) * (sight.pots > 0)
    return Sample(
        sight, outcomes.min(axis=0), np.vstack([shares[0] - 1 / outlook.rules.seats, gains])
    )
