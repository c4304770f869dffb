"""Talking to a player at the terminal: what `play` and `drill` print and ask."""

import shutil
import sys
import textwrap
from collections.abc import Sequence

from solver.charts.layout import WIDTH
from solver.charts.words import capital, money
from solver.cli.results import emit, printable
from solver.practice.hints import Lesson

ADVICE, QUIT = "advice", "quit"
OTHER_WORDS = {
    "out": ("fold", "drop", "no"),
    "in": ("hold", "stay", "call", "yes"),
    "trade": ("swap", "fold", "drop", "no"),
    "keep": ("hold", "stay", "stand", "yes"),
    ADVICE: ("?", "help", "hint"),
    QUIT: ("exit",),
}


def say(*lines: str) -> None:
    """Each line wrapped to the terminal, and with nothing in it that a terminal would obey."""
    width = max(min(shutil.get_terminal_size().columns - 1, WIDTH), 20)
    for line in lines:
        emit(
            textwrap.fill(printable(line), width, subsequent_indent="  ", break_on_hyphens=False)
            + "\n"
        )


def ask(actions: Sequence[str]) -> str | None:
    """One of `actions`, or `ADVICE`. None means quit, or that the input ended."""
    known = [*actions, ADVICE, QUIT]
    while True:
        print(f"{' / '.join(known)}? ", end="", flush=True)
        line = sys.stdin.buffer.readline().decode(errors="replace") if sys.stdin else ""
        if not (line and sys.stdin.isatty()):  # nothing echoed the end of the line
            print(flush=True)
        meant = _meant(" ".join(line.lower().split()).strip(".!"), known) if line else [QUIT]
        if len(meant) == 1:
            return None if meant == [QUIT] else meant[0]
        say(f"Type {', '.join(known[:-1])} or quit, or enough letters to tell which.")


def _meant(typed: str, known: Sequence[str]) -> list[str]:
    """The choices that `typed` begins. Their own names come before any other words."""

    def begins(words: Sequence[str]) -> bool:
        return bool(typed) and any(word.startswith(typed) for word in words)

    named = [choice for choice in known if begins([choice, *choice.split()])]
    meant = named or [choice for choice in known if begins(OTHER_WORDS.get(choice, ()))]
    return [choice for choice in meant if choice != ADVICE] or meant


def worth_line(lesson: Lesson) -> str:
    """Such as "In is worth $0.09, out -$0.42."."""
    (value, best), *others = sorted(zip(lesson.values, lesson.actions, strict=True), reverse=True)
    rest = "".join(f", {action} {money(worth)}" for worth, action in others)
    return f"{capital(best)} is worth {money(value)}{rest}."


def rule_line(lesson: Lesson) -> str:
    return f"The rule here: {lesson.rule}."


def small_money(amount: float) -> str:
    """Close decisions turn on parts of a cent."""
    return f"${amount:.4f}" if 0 < amount < 0.001 else money(amount)
