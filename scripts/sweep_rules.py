"""Solve the house game under many rules, into a CSV with one row for each table and pot."""

import argparse
import csv
import sys
from itertools import product
from typing import Any

from joblib import Parallel, delayed

from games import load_rules
from solver import solve

GRID: dict[str, list[Any]] = {
    "seats": [3, 6, 9],
    "weenie": [False, True],
    "cap": [3, 5],
    "dummy": ["none", "lone", "always"],
    "pot": [3, 12],
}


def solve_row(pot: float, **changes: Any) -> dict[str, Any]:
    solution = solve(load_rules("house", **changes), pot)
    return changes | {
        "pot": pot,
        "play": str(solution.cut(solution.spot())),
        "pot_growth": f"{solution.pot_growth:.6f}",
        "converged": solution.converged,
    }


def sweep(grid: dict[str, list[Any]], jobs: int) -> list[dict[str, Any]]:
    cases = (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))
    return list(Parallel(jobs)(delayed(solve_row)(**case) for case in cases))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1, help="processes; -1 for one a core")
    rows = sweep(GRID, parser.parse_args().jobs or 1)
    writer = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return 0 if all(row["converged"] for row in rows) else 3


if __name__ == "__main__":
    sys.exit(main())
