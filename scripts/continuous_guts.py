"""The thresholds of continuous guts, from a fine deck of single cards, beside their formulas."""

from games import load_rules
from solver import solve

RANKS = 400


def threshold(seats: int, weenie: bool) -> float:
    """The share of the deck that folds."""
    rules = load_rules(
        "house", seats=seats, weenie=weenie, cards=1, ranks=RANKS, suits=1, dummy="none", cap=None
    )
    return float(1 - solve(rules).spot().go_in.mean())


def main() -> None:
    print("seats,weenie,solved,formula,cards_apart")
    for weenie in (False, True):
        for seats in range(2, 26):
            solved, formula = threshold(seats, weenie), (2 + weenie) ** (-1 / (seats - 1))
            apart = RANKS * abs(solved - formula)
            print(f"{seats},{weenie},{solved:.4f},{formula:.4f},{apart:.2f}")


if __name__ == "__main__":
    main()
