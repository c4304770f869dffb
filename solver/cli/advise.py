"""`guts advise`: what to do with one hand, and what each choice is worth."""

import re
from dataclasses import replace
from typing import Annotated

from typer import Argument

from solver.cli.options import Output, RuleFlags, TableFlags, format_option
from solver.cli.results import choose_format, emit, require_converged
from solver.cli.spots import Question, SpotFlags

CARD = re.compile(r"(10|[2-9tjqka])[cdhs♣♦♥♠]?", re.IGNORECASE)
FORMATS = ("table", "json")


def command(
    cards: Annotated[str, Argument(metavar="HAND", help='Your cards, such as A9 or "As 9d".')],
    flags: TableFlags,
    place: SpotFlags,
    form: Annotated[str | None, format_option(FORMATS)] = None,
    output: Output = None,
) -> None:
    """Say whether a hand goes in, and what each choice is worth.

    GAME may also be a solution saved as FILE.json, which answers without solving.
    """
    form = choose_format(form, output, FORMATS)
    if CARD.fullmatch(flags.game):  # the second card of a hand that was typed without quotes
        cards, flags = f"{cards} {flags.game}", replace(flags, game=RuleFlags.game)
    asked = Question(flags, place, flags.reply(), flags.home)
    asked.check()
    verdict = asked.adviser.verdict(asked.rules, cards, asked)
    emit(verdict.text() if form == "table" else verdict.json(), output)
    require_converged(verdict.accuracy)
