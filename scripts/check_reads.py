"""How true are the reads of notebooks dealt from known players, and what do replies to them earn?

python scripts/check_reads.py [GAME] [--seats 6] [--notebooks 12] [--hands 80,300,3000]
python scripts/check_reads.py --write notebook.csv --hands 3000
"""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path

import numpy as np

from games import load_rules
from games.drop import DropRules
from games.drop.ranking import hands
from games.envs import SeededGame
from games.table import IN, OVER, Event, Kind
from solver.bots import Bot, make_bot
from solver.bots.players import Player
from solver.exploit.reply import SOLVE, Reply, play_out
from solver.opponents import Habits, HomeTable, read_notebook, read_table
from solver.reading.baseline import Baseline, log_odds, share_at
from solver.reading.habits import HabitualPlay

# How much looser than good play each kind of table's players are, in log odds.
TABLES = {"loose": (0.3, 1.6), "tight": (-1.3, -0.3), "good": (0.0, 0.0)}


def notebook_text(bots: Sequence[Bot], names: Sequence[str], rows: int, seed: int) -> str:
    """What the first player would write down of so many hands."""
    rules = bots[0].rules
    assert isinstance(rules, DropRules)
    lines = (_row(rules, names, log) for log in islice(_hand_logs(bots, seed), rows))
    return "\n".join([",".join(["pot", *names, "dealer"]), *lines]) + "\n"


def _hand_logs(bots: Sequence[Bot], seed: int) -> Iterator[Sequence[Event]]:
    rng = np.random.default_rng(seed)
    for number in count():
        game = SeededGame(bots[0].rules, seed, number)
        while (turn := game.table.turn) != OVER:
            game.act(bots[turn].act(game.table.view(turn), rng))
        log = game.table.view(0).log
        starts = [place for place, event in enumerate(log) if event.kind == Kind.NEW_HAND]
        yield from (log[a:b] for a, b in zip(starts, [*starts[1:], len(log)], strict=True))


def _row(rules: DropRules, names: Sequence[str], log: Sequence[Event]) -> str:
    went_in = {e.player for e in log if e.kind == Kind.ACTS and e.action == IN}
    cards: dict[int, tuple[int, ...]] = {}
    for event in log:
        if event.kind in (Kind.DEALT, Kind.SHOWS) and event.cards:
            cards.setdefault(event.player, event.cards[: rules.cards])
    cells = []
    for player in range(len(names)):
        seen = hands(rules).names[hands(rules).of(cards[player])] if player in cards else ""
        cells.append((seen or "in") if player in went_in else f"out {seen}".strip())
    return ",".join([f"{log[0].amount:.2f}", *cells, names[log[0].player - 1]])


def known_table(rules: DropRules, looser: tuple[float, float], seed: int) -> HomeTable:
    """Players with thresholds and habits at random. None is tied to the fit's own grid."""
    rng, baseline = np.random.default_rng(seed), Baseline(rules, 2 * rules.first_pot)
    players = {}
    for player in range(1, rules.seats):
        share = float(share_at(baseline.usual_odds + rng.uniform(*looser)))
        weakest = baseline.ladder.nearest(share, baseline.hands.chances)
        errors = rng.choice([0, rng.uniform(0, 0.08)])
        players[f"P{player}"] = Habits(
            plays=f">={baseline.ladder.names[weakest]}",
            adjusts=rng.choice([0, rng.uniform(0, 1)]),
            doubled_pot=rng.choice([1, rng.uniform(0.7, 1.1)]),
            wavers=rng.choice([1, rng.uniform(1, 1.5)]),
            bluffs=errors,
            slips=errors * rng.uniform(),
            free_pots=1,
        )
    good = dict.fromkeys(players, Habits(plays="equilibrium"))
    return HomeTable(rules, baseline.usual_pot, players if any(looser) else good)


def covers(read: HomeTable, truth: HomeTable, name: str) -> bool:
    """Whether the likely range holds the hand nearest to the player's true threshold."""
    baseline, habits, fitted = read.baseline, truth.players[name], read.players[name]
    odds, share = baseline.usual_odds, HabitualPlay(Habits(plays="all"), baseline).share
    if not habits.plain:
        odds = float(log_odds(share(habits.plays[2:])))
        odds += np.log(habits.doubled_pot) * truth.baseline.doublings(read.usual_pot)
        odds += habits.adjusts * (baseline.usual_odds - truth.baseline.usual_odds)
    loose, tight = map(share, fitted.likely or ())
    return tight <= share(baseline.threshold_name(float(share_at(odds)))) <= loose


def read_dealt(truth: HomeTable, rows: int, seed: int) -> HomeTable:
    assert isinstance(truth.rules, DropRules)
    bots = [make_bot("equilibrium", truth.rules), *truth.bots()]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "notebook.csv"
        path.write_text(notebook_text(bots, ["me", *truth.names], rows, seed))
        return read_table(read_notebook(path, truth.rules))


def against(table: HomeTable, play: Player) -> Reply:
    """Counted as `guts exploit --table` counts it."""
    return play_out(table.rules, [play, *table.bots()], rough=True)


def check(rules: DropRules, kind: str, sizes: Sequence[int], notebooks: int) -> None:
    truths = [known_table(rules, TABLES[kind], seed) for seed in range(notebooks)]
    best = np.mean([against(truth, SOLVE).earnings for truth in truths])
    sound = np.array([against(truth, "equilibrium").earnings for truth in truths])
    print(f"{kind}: the full best reply earns {best:+.4f} a game, good play {sound.mean():+.4f}")
    for rows in sizes:
        covered, earned = [], []
        for seed, truth in enumerate(truths):
            read = read_dealt(truth, rows, seed + rows)
            covered += [covers(read, truth, name) for name in truth.names]
            earned.append(against(truth, against(read, SOLVE).bot).earnings)
        error = np.std(earned - sound) / notebooks**0.5  # of its lead over good play
        print(
            f"  {rows:>5} hands: {sum(covered)} of {len(covered)} ranges cover the truth; "
            f"the reply earns {np.mean(earned):+.4f} (standard error {error:.4f})",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game", nargs="?", default="house")
    parser.add_argument("--seats", type=int, default=6)
    parser.add_argument("--notebooks", type=int, default=12, help="for each table and size")
    parser.add_argument("--hands", default="80,300,3000")
    parser.add_argument("--write", type=Path, help="only write one notebook of a loose table")
    options = parser.parse_args()
    rules = load_rules(options.game, seats=options.seats)
    sizes = [int(size) for size in options.hands.split(",")]
    assert isinstance(rules, DropRules)
    if options.write:
        truth = known_table(rules, TABLES["loose"], 0)
        bots = [make_bot("mistakes:0.05", rules), *truth.bots()]
        options.write.write_text(notebook_text(bots, ["me", *truth.names], sizes[-1], 0))
        return
    for kind in TABLES:
        check(rules, kind, sizes, options.notebooks)


if __name__ == "__main__":
    main()
