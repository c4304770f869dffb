"""A strategy of rounds as thresholds, for every spot that a player can tell at a glance.

It is fitted to the strategy's own values over a large sample of turns. A rare spot leans on the
one that ignores its last fact, so that no threshold is the noise of a few turns.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.rounds import RoundsRules
from games.rounds.words import hand_names, hand_taps, name_places, round_name
from games.table import OUT
from solver.results.solution import Solution
from solver.rounds import fixed_policy, mistaken_policy
from solver.rounds.kernels import Array
from solver.rounds.lookups import compile_game, legs_in_play
from solver.rounds.solutions import Solved
from solver.rounds.tables import MAX_DEALS, new_tables, seeds
from solver.rounds.turns import Turns, survey, turns_at

MOST_COUNTED = 2  # more declarers than this count as this many
UNSEEN, AHEAD, BEHIND = range(3)  # the player's hand, beside the best cards that it was shown
QUESTION = "Cards shown by those who are in, or yet to speak"
ANSWERS = ("None seen", "I beat them all", "One beats mine")
POT_EDGES, CAPPED_EDGES = (2.5, 6), (1.5, 3, 6)  # in first pots, and in largest matches
GAINS = np.arange(12) / 10  # in pots: with two ways to declare, a threshold for each such gain
BORROWED = 30  # turns that a spot takes from the one above it
SLIPS = 0.02  # of the declarations in the sample, so that it reaches every spot
CLEARLY = 0.01  # of all that is at stake in a spot
BATCH = 3000  # tables


@dataclass(frozen=True)
class Guide:
    rules: RoundsRules
    # [round, pot, *facts, gain] -> the first place in `hand_names` that declares; or if negative,
    # the first that does not
    thresholds: Ints

    def actions(self, turns: Turns) -> Ints:
        """[turn]: the way whose hand passes most thresholds, or out if none passes any."""
        passed = np.zeros((len(self.rules.actions), len(turns.hands)), int)
        for pot in range(self.rules.pots):
            least = self.thresholds[turns.round, pot, *facts(self.rules, turns, pot).values()]
            passes = (turns.hands[:, [pot]] >= abs(least)) != (least < 0)
            passed[1 + pot] = passes.sum(axis=1) * (turns.pots[:, pot] > 0)
        return np.asarray(passed.argmax(axis=0))

    def policy(self, tables: Array) -> Floats:
        return np.eye(len(self.rules.actions))[self.actions(turns_at(self.rules, tables))]

    def data(self) -> dict[str, Any]:
        """For the page. It lists the hands that can be held, and thresholds are among those."""
        rules, thresholds, rounds = self.rules, self.thresholds.copy(), []
        for round_, terms in enumerate(rules.schedule):
            ways = []
            for pot, way in enumerate(terms.ways):
                held = held_hands(rules, round_, pot)
                own = thresholds[round_, pot]
                own[...] = np.sign(own) * held.searchsorted(abs(own))
                hands = [(*hand_taps(way)[place], hand_names(way)[place]) for place in held]
                ways.append({"action": rules.actions[1 + pot], "hands": hands})
            rounds.append({"name": round_name(rules, round_), "ways": ways})
        return {
            "rounds": rounds,
            "facts": list(fact_sizes(rules)),
            "shape": thresholds.shape,
            "pot_edges": pot_edges(rules).tolist(),
            "shown": {"question": QUESTION, "answers": ANSWERS},
            "steps": thresholds.shape[-1],
            "thresholds": thresholds.ravel().tolist(),
        }


def guide_of(solution: Solution) -> Guide:
    solved = Solved.of(solution)
    rules = solved.rules
    sample = list(sample_turns(solved, rules.first_pot, whole_games=False))
    gains = GAINS if rules.pots > 1 else GAINS[:1]
    shape = len(rules.rounds), rules.pots, *fact_sizes(rules).values(), len(gains)
    thresholds = np.zeros(shape, int)
    for round_, pot in np.ndindex(shape[:2]):
        held, gained = _smoothed(_tally(rules, [t for t in sample if t.round == round_], pot))
        waits = _unopposed(rules) & better_from_worst(gained)
        for step, gain in enumerate(gains):
            over = gained - gain * held
            best = np.where(waits, _from_worst(over), _best_thresholds(held, over))
            thresholds[round_, pot, ..., step] = best
    return Guide(rules, thresholds)


def fact_sizes(rules: RoundsRules) -> dict[str, int]:
    """How many values each fact has, from the most telling on."""
    declarers = 1 if rules.together else 1 + min(rules.seats - 1, MOST_COUNTED)
    return {
        "same": declarers,
        "shown": len(ANSWERS),
        "closed": rules.pots,
        "seat": 1 if rules.together else rules.seats,
        "other": declarers if rules.pots > 1 else 1,
        "legs": legs_in_play(rules),
        "rival_in_legs": 1 if rules.together else legs_in_play(rules),
        "rival_legs": legs_in_play(rules),
        "pot": 1 + len(pot_edges(rules)),
    }


def facts(rules: RoundsRules, turns: Turns, pot: int) -> dict[str, Ints]:
    """By name and turn, for declaring for one pot."""
    before, same = turns.before, turns.before == pot + 1
    rivals = np.insert(np.ones(rules.seats - 1, bool), turns.seat, False)
    shown = (turns.shown[:, pot] * in_the_way(turns, pot)).max(axis=1)
    found = {
        "same": same.sum(axis=1),
        "shown": np.select([shown == 0, shown > turns.strengths[:, pot]], [UNSEEN, BEHIND], AHEAD),
        "closed": (turns.pots == 0).sum(axis=1),
        "seat": np.full(len(same), turns.seat),
        "other": ((before != OUT) & ~same).sum(axis=1),
        "legs": turns.legs[:, turns.seat],
        "rival_in_legs": (turns.legs[:, : before.shape[1]] * same).max(axis=1, initial=0),
        "rival_legs": turns.legs[:, rivals].max(axis=1),
        "pot": pot_edges(rules).searchsorted(turns.pots.sum(axis=1) * (1 + 1e-9)),
    }
    return {name: np.minimum(found[name], size - 1) for name, size in fact_sizes(rules).items()}


def in_the_way(turns: Turns, pot: int) -> Bools:
    """[turn, seat]: the rivals who have declared for the pot, or have yet to speak."""
    to_speak = np.arange(turns.before.shape[1], turns.legs.shape[1]) != turns.seat
    return np.hstack([turns.before == pot + 1, np.tile(to_speak, (len(turns.legs), 1))])


def pot_edges(rules: RoundsRules) -> Floats:
    """In dollars, of all the pots together. A cap changes the odds as the pot outgrows it."""
    usual = rules.first_pot * np.array(POT_EDGES)
    capped = rules.pots * compile_game(rules)["largest_match"] * np.array(CAPPED_EDGES)
    return np.unique(np.append(usual, capped[capped < 1000 * rules.first_pot]))


def held_hands(rules: RoundsRules, round_: int, pot: int) -> Ints:
    """The places in `hand_names` of all that a player can have."""
    game = compile_game(rules)
    strengths = game["strength"][round_, pot][game["held"][round_, pot] > 0]
    return np.unique(name_places(strengths, rules.schedule[round_].ways[pot]))


def sample_turns(solved: Solved, pot: float, whole_games: bool) -> Iterator[Turns]:
    """Of whole games; or of single deals, half of which are at any other pot and score."""
    rules, strategy, rng = solved.rules, solved.strategy.blueprint, np.random.default_rng(0)
    policy, growth = mistaken_policy(rules, strategy.chances, SLIPS), 2 * pot_edges(rules)[-1] / pot
    counts = np.zeros(len(rules.rounds), int)  # of turns, by round
    while counts.sum() < 2 * solved.surveyed_turns():
        tables = new_tables(rules, seeds(BATCH, 8, counts.sum()), pot)
        others = tables[: 0 if whole_games else BATCH // 2]
        others["pots"] *= growth ** rng.random((len(others), 1))
        others["legs"] = rng.random(others["legs"].shape) ** 2 * legs_in_play(rules)
        for turns in survey(strategy, tables, MAX_DEALS if whole_games else 1, policy):
            counts[turns.round] += len(turns.hands)
            yield turns
    rare = counts < BATCH  # good play may all but never get so far, where timid play does
    if rare.any():
        timid = fixed_policy(rules, 4 * rules.seats, 1)
        tables = new_tables(rules, seeds(BATCH, 9), pot)
        yield from (turns for turns in survey(strategy, tables, 1, timid) if rare[turns.round])


def better_from_worst(gained: Floats) -> Bools:
    """By the hands on the last axis. A dealer who is offered a win may wait with a good one."""
    from_worst, from_best = (g.cumsum(-1).max(-1, initial=0) for g in (gained, gained[..., ::-1]))
    return np.asarray(from_worst > from_best + CLEARLY * abs(gained).sum(axis=-1))


def _unopposed(rules: RoundsRules) -> Bools:
    """[*facts]: whether the player is last to declare, and nobody has declared that way."""
    known = dict(zip(sizes := fact_sizes(rules), np.indices([*sizes.values()]), strict=True))
    return np.asarray((known["seat"] == rules.seats - 1) & (known["same"] == 0))


def _tally(rules: RoundsRules, sample: Sequence[Turns], pot: int) -> Floats:
    """[figure, *facts, hand]: the turns, and the sum of what declaring gains at them, in pots."""
    way = rules.schedule[sample[0].round].ways[pot]
    shape = *fact_sizes(rules).values(), len(hand_names(way))
    cells, gains = [], []
    for turns in sample:
        place = *facts(rules, turns, pot).values(), turns.hands[:, pot]
        gain = (turns.values[:, 1 + pot] - turns.values[:, OUT]) / turns.pots.sum(axis=1)
        cells.append(np.ravel_multi_index(place, shape)[~np.isnan(gain)])
        gains.append(gain[~np.isnan(gain)])
    sums = [np.bincount(np.hstack(cells), each, prod(shape)) for each in (None, np.hstack(gains))]
    return np.reshape(sums, (2, *shape))


def _smoothed(tally: Floats) -> Floats:
    """Take in the facts one at a time, and lend each spot some turns like those above it."""
    axes = tuple(range(1, tally.ndim - 1))
    smoothed = tally.sum(axis=axes, keepdims=True)
    for known in range(1, len(axes) + 1):
        lent = BORROWED * smoothed / smoothed[0].sum(axis=-1, keepdims=True)
        smoothed = tally.sum(axis=axes[known:], keepdims=True) + lent
    return np.asarray(smoothed)


def _from_worst(gained: Floats) -> Ints:
    """As `_best_thresholds`, where the poor hands declare: minus the first that does not."""
    count = np.insert(gained.cumsum(axis=-1), 0, 0, axis=-1).argmax(axis=-1)
    return np.asarray(np.where(count, -count, gained.shape[-1]))


def _best_thresholds(held: Floats, gained: Floats) -> Ints:
    """Along the last axis: the weakest hand that declares. One past the end is never."""
    earns = np.insert(gained[..., ::-1].cumsum(axis=-1), 0, 0, axis=-1)
    best = gained.shape[-1] - earns.argmax(axis=-1)
    return np.asarray(best * (best > (held > 0).argmax(axis=-1)))  # any hand, if none is weaker
