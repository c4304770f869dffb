"""What a card gives away to a player who knows that the others follow it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from games.declaring import declaring
from games.errors import InputError
from games.rules import Rules
from solver.charts.cards.card import Card
from solver.charts.cards.drop import DropCard
from solver.charts.words import share_text
from solver.exploit import exploitability
from solver.results.chart import Chart
from solver.results.solution import Accuracy
from solver.system.progress import track


def check_has_reply(rules: Rules) -> None:
    if rules.family != "drop":
        raise InputError(
            f"a best reply to a card needs one drop a deal, and {rules.name} has none: "
            "leave out --exploit, and try 'guts match --bot card'"
        )


def exposure(card: Card) -> Accuracy:
    """The most that one seat gains in a hand while all follow the card, at any of its pots.

    A race is measured at the first of its scores.
    """
    check_has_reply(card.rules)
    assert isinstance(card, DropCard)
    rules, found = card.rules, []
    for place in range(len(card.pots.amounts)):
        pot, score = card.pots.amounts[place], (0,) * rules.seats * bool(rules.legs)
        play = np.array([card.go_in(pot, score, *spot) for spot in declaring(rules).spots])
        found += [exploitability(rules, play, end) for end in card.pots.solved_for(place)]
    return max(found, key=lambda accuracy: accuracy.exploitability)


def with_exposure(chart: Chart, cards: Sequence[Card]) -> Chart:
    """The chart of `cards`, with a sentence on their exposure."""
    found = {card: exposure(card) for card in track(cards, "Best replies")}
    card = max(cards, key=lambda card: found[card].exploitability)
    most, start = found[card], " at the start of the race" * bool(getattr(card.rules, "legs", 0))
    how = f"{card.rules.seats} seats; {most.method}"
    if most.interval:
        how += f", 95% interval {' to '.join(map(share_text, most.interval))}"
    note = (
        "If all follow the card, a player who knows it can gain up to "
        f"{share_text(most.exploitability)} of the pot a hand{start} ({how})."
    )
    return replace(chart, notes=(*chart.notes, note))
