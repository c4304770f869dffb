"""The ways in which a drop game's card may sort hands, where one order of them does not serve."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from games.drop import DropRules
from games.drop.ranking import hands, rankings
from games.ranking import card_bits
from solver.charts.cards.fitting import Group, Label

WILDS = ("no wild card", "one wild card", "more wild cards")


def groupings(rules: DropRules, part: Literal["panel", "row"]) -> Iterator[list[Group]]:
    """From the fewest groups to the most. With cards to come, equal sets may fill unequally."""
    yield [Group()]
    if rules.cards <= 2 or not rules.draw:
        return
    dealt, ranker = hands(rules), rankings(rules)[0].ranker
    wilds = ranker.wilds(card_bits(rules.deck)[dealt.examples].sum(axis=1))
    suited = np.char.endswith(dealt.names, "s")
    features = [(wilds.clip(0, len(WILDS) - 1), WILDS), (suited, ("mixed suits", "one suit"))]
    labels = [Label()] * len(dealt)
    for values, words in features:
        if values.any():
            labels = [
                label.joined(Label((value,), words[value]))
                for label, value in zip(labels, values.tolist(), strict=True)
            ]
            yield [
                Group(own, np.array([each == own for each in labels]), part) for own in {*labels}
            ]
