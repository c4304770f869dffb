"""Time every solver from cold against OpenSpiel's C++ CFR+, and check the speed targets.

Prints Markdown, and exits 1 if a speed target is missed. Each case runs in a process of its own,
with an empty cache.
"""

import argparse
import compileall
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import inf
from pathlib import Path
from statistics import median

from scripts.sweep_tables import tables

HERE = Path(__file__).parent
UNCONVERGED = 3  # the exit status of a solve that missed its accuracy
VARIANTS = (
    *("two-card-guts", "chaos-ii", "two-card-guts-ii", "nuclear-guts", "two-card-guts-iii"),
    *("fierce", "fierce-howdy-doody", "joker-fierce", "pass-guts"),
)
SOME_SEATS = (2, 3, 4, 6, 8, 10, 16)
ROUNDS = ("napalm", "guts-high-low", "three-five-seven")


@dataclass(frozen=True)
class Run:
    seconds: float  # by the clock
    megabytes: float  # at the peak
    printed: str
    converged: bool


@dataclass(frozen=True)
class Row:
    case: str
    seconds: float | None
    megabytes: float | None = None
    target: str = ""
    met: bool = True

    def line(self, peer_seconds: float) -> str:
        times = ["", ""]
        if self.seconds is not None:
            times = [f"{self.seconds:.3g}", f"{self.seconds / peer_seconds:.2g}"]
        memory = f"{self.megabytes:.0f}" if self.megabytes else ""
        verdict = self.target and f"{self.target}: {'met' if self.met else 'MISSED'}"
        return f"| {' | '.join([self.case, *times, memory, verdict])} |"


def run(*command: str | Path, cache: str | None = None) -> Run:
    """With an empty cache, unless one is given."""
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile("w+") as output:
        settings = {"GUTS_CACHE": cache or empty, "GUTS_EFFORT": "", "OMP_NUM_THREADS": "1"}
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, env=os.environ | settings)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, UNCONVERGED):
            print(f"failed: {' '.join(map(str, command))}", file=sys.stderr)
            seconds = inf
        output.seek(0)
        peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Run(seconds, peak_bytes / 1e6, output.read(), process.returncode == 0)


def guts(line: str, repeats: int = 1, cache: str | None = None) -> Run:
    """The whole command, start-up included; the median run, if repeated."""
    command = [str(Path(sys.executable).with_name("guts")), *shlex.split(line)]
    runs = [run(*command, cache=cache) for _ in range(repeats)]
    return sorted(runs, key=lambda each: each.seconds)[repeats // 2]


def slowest(runs: Iterable[Run]) -> Run:
    """With the most memory that any took, and unconverged if any was."""
    done = list(runs)
    most = max(each.seconds for each in done), max(each.megabytes for each in done)
    return Run(*most, "", all(each.converged for each in done))


def probe(name: str) -> float:
    """A figure that is measured inside its process."""
    return float(run(sys.executable, HERE / "probes.py", name).printed)


def within(case: str, done: Run, peer: float, times: float, megabytes: float = inf) -> Row:
    limit = f"T/{1 / times:g}" if times < 1 else f"{times:g} T"
    target = limit + (f", {megabytes:g} MB" if megabytes < inf else "")
    met = done.seconds <= times * peer and done.megabytes <= megabytes
    case += "" if done.converged else " (not converged)"
    return Row(case, done.seconds, done.megabytes, target, met)


def timed(line: str, peer: float, times: float, megabytes: float = inf) -> Row:
    return within(f"`{line}`", guts(line), peer, times, megabytes)


def house(peer: float) -> Iterator[Row]:
    seconds = median(probe("two_seat_spot") for _ in range(5))
    yield Row("one two-seat spot, in process", seconds, None, "T/500", seconds <= peer / 500)
    for seats in (2, 6, 10, 25):
        lines = (f"solve --seats {seats} --pot {p} {w}" for p in (3, 9) for w in ("", "--weenie"))
        case = f"`guts solve`, {seats} seats, slowest of four spots"
        yield within(case, slowest(map(guts, lines)), peer, 1 / 20)
    yield within("`guts chart`", guts("chart", 5), peer, 1 / 30, 500)
    yield within("`guts chart --view breaks`", guts("chart --view breaks", 3), peer, 1 / 4)
    page = guts("chart --format html")
    yield Row("the phone page", page.seconds, page.megabytes)


def six_seats(peer: float) -> Iterator[Row]:
    for game in (*VARIANTS, "sixty-nine-ii"):
        with tempfile.TemporaryDirectory() as cache:
            plain = guts(f"solve {game} --seats 6", cache=cache)
            yield within(f"{game}, 6 seats", plain, peer, 1 / 12 if game in VARIANTS else 1 / 3)
            if game in ("chaos-ii", "sixty-nine-ii"):
                again = guts(f"advise AA {game} --seats 6 --before out,in", 3, cache)
                yield within("- a second question", again, peer, 1 / 30)
        lines = (f"solve {game} --seats 6 {rule}" for rule in ("--cap 3", "--set reante=true"))
        done = slowest(map(guts, lines))
        case = "- with a cap or new antes" + ("" if done.converged else " (not converged)")
        yield Row(case, done.seconds, done.megabytes, "4 times", done.seconds <= 4 * plain.seconds)


def eight_seats(peer: float) -> Iterator[Row]:
    for game in VARIANTS:
        yield within(f"{game}, 8 seats", guts(f"solve {game} --seats 8"), peer, 1)


def ten_seats(peer: float) -> Iterator[Row]:
    for game in VARIANTS:
        yield within(f"{game}, 10 seats", guts(f"solve {game} --seats 10"), peer, 4, 2000)


def more_cards(peer: float) -> Iterator[Row]:
    for game in ("three-card-guts", "monte-carlo", "house --set cards=3"):
        done = slowest(guts(f"solve {game} --seats {seats}") for seats in SOME_SEATS)
        case = f"{game}, slowest of {', '.join(map(str, SOME_SEATS))} seats"
        yield within(case, done, peer, 1 / 10, 2000)
    yield within("`guts chart --set cards=3`", guts("chart --set cards=3"), peer, 1, 2000)
    in_turn = guts("solve three-card-guts --seats 6 --set declare=in-turn")
    yield within("three-card-guts in turn, 6 seats", in_turn, peer, 2, 2000)
    yield within("five-card-guts, 6 seats", guts("solve five-card-guts --seats 6"), peer, 1, 2000)


def races(peer: float) -> Iterator[Row]:
    yield timed("solve tennessee-guts --seats 8", peer, 2, 2000)
    yield timed("solve pass-the-trash --seats 6", peer, 1 / 2, 600)
    yield timed("solve pass-the-trash --seats 10", peer, 3, 2000)
    yield timed("solve sixty-nine-ii --seats 8", peer, 2, 2000)
    yield timed("chart pass-the-trash --seats 5 --format html", peer, 1)


def slow_tables(peer: float) -> Iterator[Row]:
    in_turn, held = "--set declare=in-turn", "--set legs=3 --set legs_hold_pot=true"
    yield timed(f"advise AAK72 five-card-guts --seats 6 {in_turn} --set wild=2", peer, 1)
    split = f"--cap 5 {in_turn} --set showdown=high-low"
    yield timed(f"advise AK2 three-card-guts --seats 7 {split}", peer, 1)
    for seats in (7, 8):
        yield timed(f"advise K9 --seats {seats} {held}", peer, 1)
    yield timed("chart monte-carlo --cap 10 --ante .5", peer, 1 / 2)


def ordinary_tables(peer: float) -> Iterator[Row]:
    runs = sorted(((guts(line), line) for line in tables()), key=lambda each: each[0].seconds)
    yield within(f"{len(runs)} ordinary tables: median", runs[len(runs) // 2][0], peer, 1 / 4)
    for place, (done, line) in enumerate(runs, 1):
        row = within(f"- `{line}`", done, peer, 2, 1000)
        if place == len(runs) or not (row.met and done.converged):
            yield row


def new_cards(peer: float) -> Iterator[Row]:
    """Exchanges, changing wild cards, kills and qualifiers."""
    for game, times, hand in (
        ("three-card-draw", 1, "KK4"),
        ("cahones", 3, "KK4"),
        ("five-card-draw", 3, "'Ks Kd 7c 4h 2s'"),
    ):
        with tempfile.TemporaryDirectory() as cache:
            done = guts(f"solve {game} --seats 6", cache=cache)
            yield within(f"{game}, 6 seats", done, peer, times, 2000)
            later = guts(f"advise {hand} {game} --seats 6 --before out,in", 3, cache)
            yield within("- a later question", later, peer, 1 / 20)
    for game in ("low-card-wild", "deadly-sevens", "four-two-two", "man-or-mouse"):
        yield timed(f"solve {game} --seats 6", peer, 1)


def rounds(peer: float) -> Iterator[Row]:
    """These use both cores."""
    with tempfile.TemporaryDirectory() as compiled:
        os.environ["NUMBA_CACHE_DIR"] = compiled
        first = guts("solve napalm --seats 2 --effort 0.01")
        yield Row("compiling for the games of rounds, once", first.seconds, first.megabytes)
        for game, hand in zip(ROUNDS, ("Ah Kh", "Ah Kh 7c 2d", "Ah Kh 7c"), strict=True):
            with tempfile.TemporaryDirectory() as cache:
                done = guts(f"solve {game} --seats 4", cache=cache)
                yield within(f"{game}, 4 seats", done, peer, 3, 2000)
                later = guts(f"advise '{hand}' {game} --seats 4 --pot 1.30", cache=cache)
                yield within("- a later `advise`", later, peer, 1 / 8)
            yield within(f"{game}, 7 seats", guts(f"solve {game} --seats 7"), peer, 6, 2000)
        del os.environ["NUMBA_CACHE_DIR"]


def own_table(peer: float) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        notebook, table = Path(folder, "hands.csv"), Path(folder, "table.toml")
        run(sys.executable, HERE / "check_reads.py", "--write", notebook, "--hands", "3000")
        reading = guts(shlex.join(["read", str(notebook), "-o", str(table)]))
        yield within("`guts read`, 3,000 hands", reading, peer, 1 / 4)
        card = guts(shlex.join(["chart", "--table", str(table)]))
        yield within("`guts chart --table`, 6 seats", card, peer, 1 / 2)
        stakes = guts(shlex.join(["simulate", "--table", str(table), "--caps", "1,2,3,5"]))
        yield within("`guts simulate --table`, four caps", stakes, peer, 1)
    yield timed("chart --seats 6 --bankroll 20", peer, 1 / 2)
    for flag in ("", " --signals"):
        team = guts(f"collude --seats 6 --team 2{flag}")
        yield within(f"`guts collude{flag}`, two of 6 seats", team, peer, 2)


def environments(_: float) -> Iterator[Row]:
    batched, single = probe("batched_hands"), probe("rl_environment_hands")
    case = f"six-seat hands a second: {batched:,.0f} batched, {single:,.0f} in `rl_environment`"
    yield Row(case, None, None, "200 times", batched >= 200 * single)
    yield Row(
        f"`rl_environment` as it comes: {probe('rl_environment_steps'):,.0f} steps a second", None
    )
    few, many = (guts(f"simulate --games {games}") for games in (200_000, 2_000_000))
    yield Row("`guts simulate`, 200,000 games", few.seconds, few.megabytes)
    flat = many.megabytes <= 1.1 * few.megabytes
    yield Row("`guts simulate`, 2,000,000 games", many.seconds, many.megabytes, "flat memory", flat)


GROUPS: dict[str, Callable[[float], Iterator[Row]]] = {
    group.__name__: group
    for group in (
        house,
        six_seats,
        eight_seats,
        ten_seats,
        more_cards,
        races,
        slow_tables,
        ordinary_tables,
        new_cards,
        rounds,
        own_table,
        environments,
    )
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    groups = parser.parse_args().only
    for package in ("games", "solver"):  # as an installed copy would be
        compileall.compile_dir(HERE.parent / package, quiet=1)
    peer, *linear = map(float, run(sys.executable, HERE / "peer.py").printed.split())
    print("| case | seconds | in T | peak MB | target |\n| --- | --- | --- | --- | --- |")
    print(Row("OpenSpiel's C++ CFR+, two seats: T", peer).line(peer))
    for seconds in linear:
        print(Row("OpenSpiel's sequence-form LP, two seats", seconds).line(peer))
    missed = False
    for group in groups:
        for row in GROUPS[group](peer):
            print(row.line(peer), flush=True)
            missed |= not row.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
