"""One pass over the exchange's tree: what each grade is worth to a seat, given the others' play.

A *range* is a part of the tree under one view: the chance that a player gets there, by grade.
Arrays are [leaf or range, deck, test, grade].
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from games.arrays import Floats, Ints, adding_up
from games.drop import DropRules
from solver.drop.counters.grades import grades
from solver.drop.counters.lines import own_spots, whole_table
from solver.drop.exchange.choices import FINE_GRADES, group_choices, shortlist
from solver.drop.exchange.limits import order_for
from solver.drop.exchange.payoffs import Payoffs
from solver.drop.exchange.removal import Decks
from solver.drop.exchange.tree import ExchangeTree
from solver.results.keeps import WATCHED

ROUGH_GRADES = 100  # for each way to win


class ExchangeCounter:
    """All that stays the same from one play or pot to the next."""

    def __init__(self, rules: DropRules, most_grades: int, watched: int) -> None:
        self.rules, self.own, self.graded = rules, own_spots(rules), grades(rules, most_grades)
        self.choices = group_choices(rules, self.graded)
        self.tree = tree = ExchangeTree(rules, np.unique(self.choices.taken), watched)
        self.payoffs = Payoffs(tree, self.graded)
        keys = [tree.part_of[each.nodes] * len(tree.views) + each.views for each in tree.leaves]
        known = np.unique(np.concatenate(keys, axis=None))
        self.ranges = [known.searchsorted(each) for each in keys]  # each [leaf, shown hand]
        self.range_part, self.range_view = np.divmod(known, len(tree.views))
        self.shown = np.zeros((len(tree.lines.went_in), rules.seats + 1), bool)  # [line, seat]
        for leaves in tree.leaves:
            self.shown[leaves.line[:, None], leaves.seats] = True
        self.parts = [np.flatnonzero(tree.seat == seat) for seat in range(rules.seats + 1)]
        self.vantages = [Vantage(self, seat, tree.part_of) for seat in range(rules.seats)]
        # How many numbers a sweep goes through at once, for one deck.
        self.size = sum(each.size for each in keys) * len(self.payoffs.tests) * len(self.graded)
        # Of a count of every seat with one deck, on the scale of `StageGame.work`.
        entries = min(int(np.count_nonzero(self.choices.becomes)), self.choices.becomes.size // 5)
        self.work = 1.4 * self.size + len(tree.seat) * entries / 20
        whole = not self.graded.rounded and shortlist(rules).whole and self.payoffs.exact
        self.is_exact = whole and watched >= rules.seats

    def order_for(self, work: float) -> int:
        """The highest order of card removal that takes no more than `work`; at least the first."""
        return max(order_for(self.rules, work / self.work), 1)

    def table(self, by_seat: Sequence[Floats]) -> Floats:
        """[..., spot, hand] over all the table's spots, from [..., spot, group] for each seat."""
        return whole_table(self.rules, by_seat)[..., shortlist(self.rules).group]


@lru_cache(maxsize=6)
def exchange_counter(rules: DropRules, care: Literal["rough", "fine", "seeing"]) -> ExchangeCounter:
    """For each step of a search, for its values, or for a best reply to it."""
    few = ROUGH_GRADES * len(rules.ways)
    most = FINE_GRADES if shortlist(rules).whole and (care != "rough" or rules.seats <= 3) else few
    if care == "fine" and most == few:
        return exchange_counter(rules, "rough")
    return ExchangeCounter(rules, most, WATCHED + (care == "seeing"))


class _Rivals(NamedTuple):
    """Some leaves at which a seat's hand is shown, or some at which it is not."""

    group: int  # which of the tree's `leaves`
    leaves: Ints
    places: Ints  # [shown hand, leaf]: the rivals', and then any own
    shows: bool


class Vantage:
    """The leaves as one seat sees them. It tells apart only the nodes that differ in `labels`."""

    def __init__(self, counter: ExchangeCounter, seat: int, labels: Ints) -> None:
        tree, self.seat, self.rivals = counter.tree, seat, []
        nodes, views, plain, folded = [], [], [], []
        for group, leaves in enumerate(tree.leaves):
            own = leaves.seats == seat
            for shows in np.unique(own.any(axis=1)).tolist():
                some = np.flatnonzero(own.any(axis=1) == shows)
                places = np.argsort(own[some], axis=1, kind="stable").T
                self.rivals.append(_Rivals(group, some, places, shows))
            nodes.append(leaves.nodes[own])
            views.append(leaves.views[own])
            plain.append(leaves.paying[own.any(axis=1), 0])
            folded.append(leaves.line[~own.any(axis=1)])
        node, view = np.concatenate(nodes), np.concatenate(views)
        _, first, choice = np.unique(labels[node], return_index=True, return_inverse=True)
        self.parts = tree.part_of[node[first]]  # [choice]: each is one time that it picks a keep
        pairs, pair = np.unique(choice * len(tree.views) + view, return_inverse=True)
        self.to_pairs = adding_up(pair, np.arange(len(pair)), 1.0, (len(pairs), len(pair)))
        (its_choice, its_view), counts = np.divmod(pairs, len(tree.views)), len(tree.counts)
        cells = np.arange(counts) * len(first) + its_choice[:, None], np.arange(len(pairs))[:, None]
        self.to_counts = adding_up(*cells, tree.views[its_view], (counts * len(first), len(pairs)))
        once = np.concatenate(plain) * (view % tree.any_number == 0)  # of a node's several leaves
        self.to_reach = adding_up(choice, np.arange(len(once)), once, (len(first), len(once)))
        start, end = tree.lines.starts[seat : seat + 2]
        self.to_rows = np.eye(end - start)[:, tree.lines.rows[:, seat] - start]  # [row, line]
        self.folded_to_rows = self.to_rows[:, np.concatenate(folded)]


class Worths(NamedTuple):
    """One seat's, by the decks' weights. Chances are of the others leading there."""

    by_grade: Floats  # [number taken, choice, deck * grade]
    choice_reach: Floats  # [choice, deck]
    unshown: Floats  # [row, deck]: on the lines where its hand plays no part
    row_reach: Floats  # [row, deck]


class Sweep:
    """Every seat must be `set` before any is valued."""

    def __init__(self, counter: ExchangeCounter, decks: Decks) -> None:
        self.counter, self.tree, self.decks = counter, counter.tree, decks
        shape = len(counter.range_part), len(decks.weights)
        self.mass = np.empty((self.tree.lines.starts[-1], shape[1]))  # [row of any seat, deck]
        self.totals, self.shows = np.empty(shape), np.empty((*shape, 1, len(counter.graded)))
        self.passes = np.empty((*shape, len(counter.payoffs.tests), len(counter.graded)))
        self.unseen = np.ones(shape[1])  # the dummy's total chance
        if counter.rules.dummy_size:
            self.unseen = decks.tilts @ counter.choices.chances
            slots, groups = counter.choices.allowed.shape
            self._set_ranges(counter.rules.seats, np.ones((1, groups)), np.ones((slots, 0, groups)))

    def set(self, seat: int, go_in: Floats, keeps: Floats) -> None:
        """`go_in` is [spot, group], and `keeps` is [slot, situation, group]."""
        plan, starts = self.counter.own[seat].plan(go_in), self.tree.lines.starts
        dealt = self.decks.tilts * self.counter.choices.chances
        self.mass[starts[seat] : starts[seat + 1]] = plan @ dealt.T
        self._set_ranges(seat, plan, keeps)

    def worths(self, vantage: Vantage, prices: list[Floats]) -> Worths:
        counter, seat = self.counter, vantage.seat
        unshown = self._unshown(seat) * self.decks.weights
        reach, folded, as_holder, as_rival = [], [], [], []
        for group, leaves, places, shows in vantage.rivals:
            price = prices[group][leaves, seat]
            by_hand = price[:, 1:].reshape(len(leaves), len(places), 1, self.passes.shape[2], -1)
            if counter.payoffs.tiers > 1:
                by_hand = by_hand.take(counter.payoffs.tier, axis=-1)
            priced = by_hand[np.arange(len(leaves)), places]
            ranges = counter.ranges[group][leaves, places[: len(places) - shows]]
            chance = unshown[self.tree.leaves[group].line[leaves]]
            passing, holding = self._against(ranges, priced, chance)
            chance = chance * self.totals[ranges].prod(axis=0)
            if shows:
                reach.append(chance)
                own = (passing * priced[-1]).sum(axis=2) + (chance * price[:, :1])[..., None]
                shape = len(leaves), *self.passes.shape[1:]
                as_holder.append(np.broadcast_to(own[:, :, None], (*shape[:2], 1, shape[-1])))
                as_rival.append(np.broadcast_to(holding, shape))
            else:
                folded.append(chance * price[:, :1] + holding.sum(axis=(2, 3)))
        holder, rival = (
            vantage.to_pairs @ np.concatenate(each).reshape(vantage.to_pairs.shape[1], -1)
            for each in (as_holder, as_rival)
        )
        passed = counter.payoffs.passed_by(rival.reshape(-1, *self.passes.shape[1:]))
        by_pair = holder + passed.reshape(holder.shape)
        others = np.delete(self.mass[self.tree.lines.rows], seat, axis=1).prod(axis=1)
        return Worths(
            (vantage.to_counts @ by_pair).reshape(len(self.tree.counts), len(vantage.parts), -1),
            vantage.to_reach @ np.concatenate(reach),
            vantage.folded_to_rows @ np.concatenate(folded),
            vantage.to_rows @ others * self.unseen * self.decks.weights,
        )

    def ending_chances(self) -> Floats:
        unshown, means = self._unshown(None) * self.decks.weights, []
        in_tier = np.eye(self.counter.payoffs.tiers)[self.counter.payoffs.tier]
        for leaves, ranges in zip(self.tree.leaves, self.counter.ranges, strict=True):
            chance = unshown[leaves.line]
            terms = [(chance * self.totals[ranges].prod(axis=1)).sum(axis=1, keepdims=True)]
            for place, own in enumerate(ranges.T):
                holds = self.passes[np.delete(ranges, place, axis=1)].prod(axis=1) * self.shows[own]
                by_test = np.einsum("ld,ldtc->ltc", chance, holds @ in_tier)
                terms.append(by_test.reshape(len(own), -1))
            means.append(np.hstack(terms))
        return self.counter.payoffs.ending_chances(means)

    def _set_ranges(self, seat: int, plan: Floats, keeps: Floats) -> None:
        counter, tree, parts = self.counter, self.tree, self.counter.parts[seat]
        chances = (plan * counter.choices.chances)[tree.row[parts]]
        by_count = np.zeros((len(parts), len(tree.counts), self.shows[0].size))
        slots = zip(counter.choices.taken, or_pat(keeps), self.decks.becomes, strict=True)
        for taken, often, becomes in slots:
            kept = chances * often[tree.situation[parts]]
            by_count[:, tree.counts.searchsorted(taken)] += kept @ becomes
        ranges = np.flatnonzero(tree.seat[counter.range_part] == seat)
        views = tree.views[counter.range_view[ranges], None]
        shows = views @ by_count[parts.searchsorted(counter.range_part[ranges])]
        self.shows[ranges] = shows = shows.reshape(-1, *self.shows.shape[1:])
        self.totals[ranges] = shows.sum(axis=(2, 3))
        self.passes[ranges] = counter.payoffs.passing(shows[:, :, 0])

    def _unshown(self, but_for: int | None) -> Floats:
        """[line, deck]: the chance that those whose hands are not shown declare as they did."""
        hidden = ~self.counter.shown & (np.arange(self.counter.rules.seats + 1) != but_for)
        masses = np.where(hidden[:, :-1, None], self.mass[self.tree.lines.rows], 1)
        return np.asarray(masses.prod(axis=1) * np.where(hidden[:, -1:], self.unseen, 1))

    def _against(
        self, ranges: Ints, priced: Sequence[Floats], chance: Floats
    ) -> tuple[Floats, Floats]:
        """The chance that all the rivals pass; and the price of their terms, as each holds."""
        passing = chance[..., None, None]
        holding = np.zeros_like(passing)
        for own, price in zip(ranges, priced, strict=False):
            passes = self.passes[own]
            holding = holding * passes + passing * price * self.shows[own]
            passing = passing * passes
        return passing, holding


def or_pat(keeps: Floats) -> Floats:
    """With a last situation, the tree's `PAT`, in which the first slot is always taken."""
    pat = np.zeros((len(keeps), 1, keeps.shape[2]))
    pat[0] = 1
    return np.concatenate([keeps, pat], axis=1)
