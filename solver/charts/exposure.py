"""What a card gives away to a player who knows that the others follow it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from games.declaring import declaring
from games.drop.rules import drop_rules
from games.rules import Rules
from solver.charts.cards.drop import DropCard
from solver.charts.making import chart_of
from solver.charts.words import interval_text, share_text
from solver.exploit.reply import exploitability
from solver.results.chart import Chart
from solver.results.solution import Accuracy
from solver.system.cores import each


def exposure(card: DropCard) -> Accuracy:
    """The most that one seat gains in a first hand while all follow the card, at any pot."""
    rules, found = card.rules, []
    score = (0,) * rules.seats * bool(rules.legs)
    for place, pot in enumerate(card.pots.amounts):
        play = np.array([card.go_in(pot, score, *spot) for spot in declaring(rules).spots])
        found += [exploitability(rules, play, end) for end in card.pots.solved_for(place)]
    return max(found, key=lambda accuracy: accuracy.exploitability)


def exposed_chart(tables: Sequence[Rules], pots: Sequence[float], score: tuple[int, ...]) -> Chart:
    """The usual chart, with a sentence on its exposure."""
    drops = [drop_rules(rules, "--exploit", "try 'guts match --bot card'") for rules in tables]
    cards = list(each(lambda rules: DropCard(rules, pots, score), drops, "Tables"))
    found = zip(each(exposure, cards, "Best replies"), drops, strict=True)
    most, rules = max(found, key=lambda pair: pair[0].exploitability)
    how = ", ".join(filter(None, (most.method, interval_text(most))))
    note = (
        "If all follow the card, a player who knows it can gain up to "
        f"{share_text(most.exploitability)} of the pot a hand"
        f"{' at the start of the race' * bool(rules.legs)} ({rules.seats} seats; {how})."
    )
    chart = chart_of(cards)
    return replace(chart, notes=(*chart.notes, note))
