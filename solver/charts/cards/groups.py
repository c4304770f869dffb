"""The ways in which a drop game's card may sort hands, where one order of them does not serve."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from games.arrays import Bools, Ints, distinct
from games.drop import DropRules
from games.drop.ranking import hands
from games.drop.strength import flushes_count, hand_in
from solver.charts.cards.fitting import Case, Group, Label, Layout, Part, cell_totals
from solver.charts.cards.ladders import in_pokers_words
from solver.results.threshold import best_threshold

WILDS = ("no wild card", "one wild card", "two or more wild")
DRAWS = ("no flush draw", "one short of a flush")
SUITS = ("mixed suits", "all one suit")


def groupings(
    rules: DropRules, part: Part, layout: Layout, cases: Sequence[Case]
) -> Iterator[list[Group]]:
    """From the fewest groups to the most."""
    groups = [Group(part=part)]
    yield groups
    for values, words in _features(rules):
        held = distinct(values).tolist()
        if held[1:]:
            groups = [g.narrowed(Label((v,), words[v]), values == v) for g in groups for v in held]
            yield (groups := [group for group in groups if np.any(group.holds)])
    for runs in _turned_runs(rules, layout, cases) if rules.public_cards else ():
        yield [group.narrowed(*run) for run in runs for group in groups]


def _features(rules: DropRules) -> Iterator[tuple[Ints, Sequence[str]]]:
    """With cards to come, hands that hold the same sets may fill very differently."""
    if hands(rules).flush_draws:
        yield (np.char.find(hands(rules).names, "x") > 0).astype(int), DRAWS
    if rules.draw and in_pokers_words(rules):
        cards, wild = hand_in(rules, rules.ways[0], hands(rules).examples)
        yield wild.sum(axis=1).clip(0, len(WILDS) - 1), WILDS
        if flushes_count(rules, rules.ways[0]):
            fits = wild[..., None] | (cards[..., None] % rules.suits == np.arange(rules.suits))
            yield fits.all(axis=1).any(axis=1).astype(int), SUITS


def _turned_runs(
    rules: DropRules, layout: Layout, cases: Sequence[Case]
) -> Iterator[list[tuple[Label, Bools]]]:
    """The best way to part the ranks of the public card into two runs, then three, and so on."""
    ranks = [*rules.deck.ranks, *["joker"] * bool(rules.jokers)]
    turned = np.minimum(hands(rules).examples[:, -1] // rules.suits, len(ranks) - 1)
    cells = cell_totals(layout, cases).values()

    def run(low: int, end: int) -> tuple[Label, Bools]:
        span = " to ".join(dict.fromkeys((ranks[low], ranks[end - 1])))
        return Label((low,), f"{span} turned"), (low <= turned) & (turned < end)

    @cache
    def best(low: int, end: int, runs: int) -> tuple[float, tuple[tuple[int, int], ...]]:
        """What so many runs earn at most, and their ends."""
        if runs > 1:
            cuts = range(low + 1, end - runs + 2)
            halves = ((best(low, cut, 1), best(cut, end, runs - 1)) for cut in cuts)
            return max((first[0] + rest[0], first[1] + rest[1]) for first, rest in halves)
        own = [(ladders, totals * run(low, end)[1]) for ladders, totals in cells]
        return sum(t[2] @ best_threshold(each, t, 0).go_in for each, t in own), ((low, end),)

    for runs in range(2, len(ranks) + 1):
        yield [run(*ends) for ends in best(0, len(ranks), runs)[1]]
