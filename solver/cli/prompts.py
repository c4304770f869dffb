"""Talking to a player at the terminal: what `play` and `drill` print and ask."""

import shutil
import sys
import textwrap

from solver.charts.layout import WIDTH
from solver.charts.words import capital, money
from solver.cli.results import emit, printable
from solver.practice.choices import QUIT, Choices
from solver.practice.hints import Lesson

MOST_VALUES = 3  # that advice lists


def say(*lines: str) -> None:
    """Each line wrapped to the terminal, and with nothing in it that a terminal would obey."""
    width = max(min(shutil.get_terminal_size().columns - 1, WIDTH), 20)
    for line in lines:
        emit(
            textwrap.fill(printable(line), width, subsequent_indent="  ", break_on_hyphens=False)
            + "\n"
        )


def ask(choices: Choices) -> str | None:
    """The name of one of `choices`, or `ADVICE`. None means quit, or that the input ended."""
    while True:
        print(f"{choices.prompt} ", end="", flush=True)
        line = sys.stdin.buffer.readline().decode(errors="replace") if sys.stdin else ""
        if not (line and sys.stdin.isatty()):  # nothing echoed the end of the line
            print(flush=True)
        if meant := choices.meant(" ".join(line.lower().split()).strip(".!")) if line else QUIT:
            return None if meant == QUIT else meant
        say(choices.help)


def worth_line(lesson: Lesson) -> str:
    """Such as "In is worth $0.09, out -$0.42."."""
    (value, best), *others = sorted(zip(lesson.values, lesson.actions, strict=True), reverse=True)
    rest = "".join(f", {action} {money(worth)}" for worth, action in others[: MOST_VALUES - 1])
    return f"{capital(best)} is worth {money(value)}{rest}."


def rule_line(lesson: Lesson) -> str:
    return f"The rule here: {lesson.rule}."


def small_money(amount: float) -> str:
    """Close decisions turn on parts of a cent."""
    return f"${amount:.4f}" if 0 < amount < 0.001 else money(amount)
