"""Measure the solver of the games of rounds. Gains are shares of the pot a deal.

scripts/check_rounds.py bound GAME SEATS   what the trained reply gains
scripts/check_rounds.py calibrate          that reply beside an exact one, in small games
scripts/check_rounds.py beaten FILE        how many hands call that shown cards already beat
scripts/check_rounds.py match FILE [GAMES] the solved bot against a saved solution, and back
scripts/check_rounds.py reply FILE         what the trained reply gains from a saved solution
"""

import sys
import time
from collections.abc import Iterator

import numpy as np
from solver.rounds.calibration import calibrate
from solver.rounds.knowledge import Knowledge

from games import load_rules
from games.arrays import Floats
from games.ranking import holding
from games.rounds import RoundsRules
from solver import files
from solver.results.solution import NORMAL_MARGIN
from solver.rounds.advice import search
from solver.rounds.batches import BATCH, by_player, play, winnings
from solver.rounds.effort import plan_for, read_effort
from solver.rounds.estimates import new_mind
from solver.rounds.inputs import REPLY_ROWS
from solver.rounds.kernels import Array, Record, kernel
from solver.rounds.lookups import compile_game
from solver.rounds.network import AVERAGE, LATEST
from solver.rounds.solutions import Solved, solved
from solver.rounds.strategy import TEMPERATURE, Networks, Policy
from solver.rounds.tables import declare_all, new_tables, seeds, take
from solver.rounds.trainer import REPLY, SHARDS, improve, train, untrained
from solver.rounds.turns import learn

SMALL_GAMES = (
    ("napalm", {"seats": 2, "rounds": "2-high", "legs_to_win": 1}),
    ("napalm", {"seats": 2, "rounds": "2-high,3-low", "ranks": "89TJQKA", "legs_to_win": 2}),
    ("napalm", {"seats": 3, "rounds": "2-high,3-low", "ranks": "JQKA", "legs_to_win": 2}),
    ("guts-high-low", {"seats": 2, "rounds": "2-high-low,3-high-low", "ranks": "89TJQKA"}),
)
BEATEN_HANDS = 2000


def table(game: str, **changes: object) -> RoundsRules:
    rules = load_rules(game, **changes)
    assert isinstance(rules, RoundsRules)
    return rules


def bound(game: str, seats: str) -> None:
    start = time.process_time()
    accuracy = solved(table(game, seats=seats)).accuracy
    low, high = accuracy.interval or (0, 0)
    gain, spent = accuracy.exploitability, time.process_time() - start
    print(f"{game}, {seats} seats: {gain:.2%} ({low:.2%} to {high:.2%}), {spent:.0f} CPU seconds")


def calibration() -> None:
    for game, changes in SMALL_GAMES:
        rules = table(game, **changes)
        gains = calibrate(rules, train(rules, plan_for(rules, read_effort())))
        trained, exact = gains.trained.max(), gains.exact.max()
        print(f"{game} {changes}: trained {trained:.3%}, exact {exact:.3%}", flush=True)


def beaten(path: str) -> None:
    """Each search has a sixteenth of the usual deals, which can only make it likelier to err."""
    strategy, calls, bot_calls = Solved.of(files.load_solution(path)).strategy, 0, 0.0
    for known in beaten_hands(strategy.rules):
        advice, call = search(strategy, known, size=16), known.before[0]
        calls, bot_calls = calls + (advice.best == call), bot_calls + advice.chances[call]
    print(f"of {BEATEN_HANDS:,} beaten hands, advice calls {calls}, and the bot {bot_calls:.2f}")


def beaten_hands(rules: RoundsRules) -> Iterator[Knowledge]:
    """Last rounds in which seat 0 has declared, and showed better a round before. Any score."""
    rng, last, found = np.random.default_rng(0), len(rules.rounds) - 1, 0
    shown, held = (each.cards for each in rules.schedule[-2:])
    while found < BEATEN_HANDS:
        cards, pot = tuple(rng.permutation(len(rules.deck)).tolist()), int(rng.integers(rules.pots))
        hands = cards[:held], cards[held : held + shown]
        ranker = rules.ranker(last, rules.schedule[last].ways[pot])
        own, theirs = ranker.strength(np.array([holding(rules.deck, hand) for hand in hands]))
        if own < theirs:
            seat, found = int(rng.integers(1, rules.seats)), found + 1
            legs = rng.integers(rules.legs_to_win, size=rules.seats).tolist() if rules.legs else ()
            pots = [rules.first_pot / rules.pots * int(rng.integers(last + 1, 20))] * rules.pots
            yield Knowledge(
                hands[0], seat, (pot + 1, *[0] * (seat - 1)), pots, legs, {0: [hands[1]]}
            )


def match(path: str, games: str = "500000") -> None:
    saved = Solved.of(files.load_solution(path))
    new, old = solved(saved.rules).strategy.chances, saved.strategy.chances
    print(f"solved among saved: {edge(saved.rules, new, old, int(games))}", flush=True)
    if saved.rules.seats > 2:
        print(f"saved among solved: {edge(saved.rules, old, new, int(games))}")


def edge(rules: RoundsRules, one: Policy, rest: Policy, games: int) -> str:
    """What `one` wins among `rest`. Each game's cards are played with it in every seat in turn."""
    won, stakes = np.zeros((2, rules.seats, games))
    for start in range(0, games, BATCH):
        part = slice(start, min(start + BATCH, games))
        for hero in range(rules.seats):
            tables = new_tables(rules, seeds(part.stop - start, 8, start))
            tables["hero"] = hero
            lineup = by_player([one if player == hero else rest for player in range(rules.seats)])
            for places, live, _ in play(rules, tables, lineup):
                if live["round"][0] == live["seat"][0] == 0:
                    stakes[hero, start + places] += live["pots"].sum(axis=1)
            won[hero, part] = winnings(rules, tables)[:, hero] - rules.first_pot / rules.seats
    gain = won.sum() / stakes.sum()
    residues = (won - gain * stakes).sum(axis=0)
    return f"{gain:+.2%} ± {NORMAL_MARGIN * np.linalg.norm(residues) / stakes.sum():.2%}"


def reply(path: str, games: str = "500000") -> None:
    """The solver's own course for a reply, with the saved strategy in the other seats."""
    saved = Solved.of(files.load_solution(path))
    rules, rest, rng = saved.rules, saved.strategy.chances, np.random.default_rng(0)
    plan, networks = plan_for(rules, read_effort()), untrained(len(rules.rounds), REPLY_ROWS, rng)
    weights, slopes = train(rules, plan).strategy, np.zeros_like(networks[:1])
    hero = Networks(rules, weights, networks[LATEST])
    for step in range(plan.reply):
        player = step % rules.seats
        tables = new_tables(rules, seeds(SHARDS * REPLY.tables, 9, step))
        tables["hero"] = player
        lineup = by_player([hero.chances if p == player else rest for p in range(rules.seats)])
        for turns, found in tried_actions(hero, tables, lineup, rng):
            mind = new_mind(TEMPERATURE)
            learn_all(compile_game(rules), weights, networks[LATEST], mind, turns, found, slopes[0])
        improve(networks, slopes, REPLY, step, plan.reply)
    gain = edge(rules, Networks(rules, weights, networks[AVERAGE]).chances, rest, int(games))
    own = np.mean(saved.details["reply_gains"])
    print(f"over all seats this reply gains {gain}; the file's own reply gained {own:.2%}")


def tried_actions(
    hero: Networks, tables: Array, lineup: Policy, rng: np.random.Generator
) -> Iterator[tuple[Array, Floats]]:
    """The hero's close turns in whole games, and what each action won there, in pots."""
    rules, player = hero.rules, int(tables["hero"][0])
    for _, live, _ in play(rules, tables, lineup, max_deals=3):
        if (live["seat"][0] + live["first"][0]) % rules.seats != player:
            continue
        values = (
            np.sort(np.nan_to_num(hero.values(live), nan=-np.inf))
            / live["pots"].sum(axis=1)[:, None]
        )
        behind = (values[:, -1] - values[:, -2]) / REPLY.close[-1]
        turns = take(live, rng.random(len(live)) < REPLY.rarely + 1 / (1 + behind**2))
        places, actions = np.nonzero(np.insert(turns["pots"], 0, 1, axis=1))
        copies, found = take(turns, places), np.full((len(turns), 3), np.nan)
        declare_all(compile_game(rules), copies, np.ascontiguousarray(actions))
        for _ in play(rules, copies, lineup, max_deals=int(live["deals"][0]) + 1):
            pass
        won = hero.worth(copies)[:, player] - turns["cash"][places, player]
        found[places, actions] = won / turns["pots"].sum(axis=1)[places]
        yield turns, found


@kernel
def learn_all(
    game: Record,
    weights: Array,
    reply: Array,
    mind: Record,
    turns: Array,
    found: Array,
    slopes: Array,
) -> None:
    for place, turn in enumerate(turns):
        for action in range(3):
            mind.found[action] = found[place, action]
        learn(game, weights, reply, mind, turn, 1.0, slopes)


if __name__ == "__main__":
    checks = {
        "bound": bound,
        "calibrate": calibration,
        "beaten": beaten,
        "match": match,
        "reply": reply,
    }
    if len(sys.argv) < 2 or sys.argv[1] not in checks:
        sys.exit(__doc__)
    checks[sys.argv[1]](*sys.argv[2:])  # type: ignore[operator]
