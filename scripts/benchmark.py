"""Time every solver from cold against OpenSpiel's C++ CFR+, and check the speed targets.

Prints Markdown, and exits 1 if a speed target is missed. Each case runs in a process of its own,
on one core, with an empty cache.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf
from pathlib import Path
from statistics import median

HERE = Path(__file__).parent
UNCONVERGED = 3  # the exit status of a solve that missed its accuracy
VARIANTS = (
    *("two-card-guts", "chaos-ii", "two-card-guts-ii", "nuclear-guts", "two-card-guts-iii"),
    *("fierce", "fierce-howdy-doody", "joker-fierce", "pass-guts"),
)
RACES = ("tennessee-guts", "arkansas-guts", "pass-the-trash", "sixty-nine-ii")
ROUNDS = ("napalm", "guts-high-low")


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


def run(*command: str | Path) -> Run:
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile("w+") as output:
        settings = {"GUTS_CACHE": cache, "GUTS_EFFORT": "", "OMP_NUM_THREADS": "1"}
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, env=os.environ | settings)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, UNCONVERGED):
            sys.exit(f"failed: {' '.join(map(str, command))}")
        output.seek(0)
        peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Run(seconds, peak_bytes / 1e6, output.read(), process.returncode == 0)


def guts(line: str, repeats: int = 1) -> Run:
    """The whole command, start-up included; the median run, if repeated."""
    runs = [run(Path(sys.executable).with_name("guts"), *line.split()) for _ in range(repeats)]
    return sorted(runs, key=lambda each: each.seconds)[repeats // 2]


def probe(name: str) -> float:
    """A figure that is measured inside its process."""
    return float(run(sys.executable, HERE / "probes.py", name).printed)


def within(case: str, done: Run, peer: float, times: float, megabytes: float = inf) -> Row:
    limit = f"T/{1 / times:g}" if times < 1 else f"{times:g} T"
    target = limit + (f", {megabytes:g} MB" if megabytes < inf else "")
    met = done.seconds <= times * peer and done.megabytes <= megabytes
    case += "" if done.converged else " (not converged)"
    return Row(case, done.seconds, done.megabytes, target, met)


def house(peer: float) -> Iterator[Row]:
    seconds = median(probe("two_seat_spot") for _ in range(3))
    yield Row("one two-seat spot, in process", seconds, None, "T/100", seconds <= peer / 100)
    for seats in (2, 4, 6, 8, 10, 14, 18, 25):
        lines = (f"solve --seats {seats} --pot {p} {w}" for p in (3, 9) for w in ("", "--weenie"))
        case = f"`guts solve`, {seats} seats, slowest of four spots"
        done = max(map(guts, lines), key=lambda each: each.seconds)
        yield (
            within(case, done, peer, 1 / 20)
            if seats <= 10
            else Row(case, done.seconds, done.megabytes)
        )
    chart, breaks = guts("chart", 3), guts("chart --view breaks", 3)
    yield within("`guts chart`", chart, peer, 1 / 4, 500)
    ratio = breaks.seconds / chart.seconds
    case = f"`guts chart --view breaks`: {ratio:.2f} times the chart"
    yield Row(case, breaks.seconds, breaks.megabytes, "2 times", ratio <= 2)


def variants(peer: float) -> Iterator[Row]:
    for game in VARIANTS:
        yield within(f"{game}, 6 seats", guts(f"solve {game} --seats 6"), peer, 1)
    for game in VARIANTS:
        yield within(f"{game}, 8 seats", guts(f"solve {game} --seats 8"), peer, 5, 2000)


def races(peer: float) -> Iterator[Row]:
    for game in RACES:
        yield within(f"{game}, 4 seats", guts(f"solve {game} --seats 4"), peer, 2, 2000)


def rounds(peer: float) -> Iterator[Row]:
    for game in ROUNDS:
        yield within(f"{game}, 4 seats", guts(f"solve {game} --seats 4"), peer, 20, 2000)


def environments(_: float) -> Iterator[Row]:
    batched, single = probe("batched_hands"), probe("rl_environment_hands")
    case = f"six-seat hands a second: {batched:,.0f} batched, {single:,.0f} in `rl_environment`"
    yield Row(case, None, None, "200 times", batched >= 200 * single)
    few, many = (guts(f"simulate --games {games}") for games in (200_000, 2_000_000))
    yield Row("`guts simulate`, 200,000 games", few.seconds, few.megabytes)
    flat = many.megabytes <= 1.1 * few.megabytes
    yield Row("`guts simulate`, 2,000,000 games", many.seconds, many.megabytes, "flat memory", flat)


GROUPS: dict[str, Callable[[float], Iterator[Row]]] = {
    group.__name__: group for group in (house, variants, races, rounds, environments)
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    groups = parser.parse_args().only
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
