"""The flags, prompts and sentences that the commands with bots share."""

import secrets
import sys
from collections.abc import Sequence
from typing import Annotated

from typer import Option

from games.envs.seeded import check_seed
from games.money import dollars
from games.table import POT_LIMIT
from solver.charts.words import accuracy_line
from solver.cli.results import emit
from solver.solution import Accuracy

Bots = Annotated[
    list[str] | None,
    Option(
        "--bot",
        metavar="BOT",
        help="The next player clockwise; may be repeated. One of equilibrium, adaptive, "
        "mistakes:0.1, random, always, never, a range such as 22+,K9+, or a .json file.",
    ),
]
Against = Annotated[str, Option(metavar="BOT", help="Who fills the other seats.")]
Games = Annotated[
    int | None,
    Option(metavar="N", help="Games to play.  [default: 100,000; 2,000 without one drop a deal]"),
]
Seed = Annotated[int, Option(metavar="N", help="The same seed deals the same cards.")]
AnySeed = Annotated[int | None, Option(metavar="N", help="Deal the same cards as another time.")]
MaxHands = Annotated[int, Option(metavar="N", help="Cut a game short, and share its pot, here.")]
Jobs = Annotated[
    int, Option(metavar="N", help="Processes to use, or -1 for one a core. Results do not change.")
]


def any_seed(seed: int | None) -> int:
    """The seed given, or a new one that is short enough to type again."""
    return secrets.randbelow(10**6) if seed is None else check_seed(seed)


def cut_short_line(cut_short: int, games: int, max_hands: int) -> str:
    if not cut_short:
        return "No game was cut short."
    return (
        f"{cut_short:,} of {games:,} games were cut short, at {max_hands} hands or a pot of "
        f"{dollars(POT_LIMIT, short=True)}, and their pots shared."
    )


def unconverged_lines(accuracy: Accuracy | None) -> list[str]:
    if accuracy is None or not accuracy.missed:
        return []
    return [f"The solution in play falls short. {accuracy_line(accuracy)}"]


def ask(choices: Sequence[str]) -> str | None:
    """One of `choices`, typed in full or in part. None means quit, or that the input ended."""
    known = [*choices, "quit"]
    while True:
        print(f"{' / '.join(known)}? ", end="", flush=True)
        line = sys.stdin.buffer.readline().decode(errors="replace") if sys.stdin else ""
        if not (line and sys.stdin.isatty()):  # nothing echoed the end of the line
            print(flush=True)
        typed = " ".join(line.lower().split()) if line else "quit"
        meant = [word for word in known if _abbreviates(typed, word)]
        if len(meant) == 1:
            return None if meant == ["quit"] else meant[0]
        emit(f"Type {', '.join(known[:-1])} or quit, or enough letters to tell which.")


def _abbreviates(typed: str, choice: str) -> bool:
    return bool(typed) and any(each.startswith(typed) for each in (choice, *choice.split()))
