"""The public tree of the exchange: each line of declarations, and how many cards each took.

A *node* is one player's turn to exchange, told apart by all that the player has seen. A strategy
tells fewer apart: it has one play for each of a seat's *situations*. A *part* is a situation
together with the declaration that led there, and so is all that is known of a player's hand.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from games.drop.deal import who_exchanges
from games.drop.settlement import dummy_plays
from solver.drop.counters.counter import Roles
from solver.drop.counters.lines import lines
from solver.results.keeps import Situation, situation

PAT = -1  # in place of a situation, for a hand that is shown as it was dealt


class Leaves(NamedTuple):
    """The ends of the tree at which so many are in. Shown hands go by seat, with any dummy last.

    A leaf weighs each hand by a *view* of the number that it took: one for each number, then one
    for any number, and then one that counts each card. That last prices a fee which is not seen.
    """

    players_in: int
    line: Ints  # [leaf]
    seats: Ints  # [leaf, shown hand]
    nodes: Ints  # [leaf, shown hand]
    views: Ints  # [leaf, shown hand]
    paying: Floats  # [leaf, 1 + shown hand]: weights on the payoffs, and on what each's card adds


class ExchangeTree:
    """With over `watched` players in, it does not branch on the numbers taken."""

    def __init__(self, rules: DropRules, counts: Ints, watched: int) -> None:
        self.rules, self.counts, self.watched = rules, counts, watched
        self.lines = lines(rules, Roles(tuple(range(rules.seats))))
        self.views = np.array([*np.eye(len(counts)), np.ones(len(counts)), counts])  # [view, count]
        self.any_number = len(counts)
        self.situations: list[dict[Situation, int]] = [{} for _ in range(rules.seats)]
        self._parts: dict[tuple[int, int, int], int] = {}
        self._nodes: dict[tuple[int, int, tuple[int, ...]], int] = {}
        self._node_parts: list[int] = []
        by_count = defaultdict[int, list[Any]](list)
        for line, went_in in enumerate(self.lines.went_in):
            by_count[int(went_in.sum())] += self._leaves(line)
        self.leaves = [
            Leaves(count, *map(np.array, zip(*found, strict=True)))
            for count, found in sorted(by_count.items())
        ]
        self.part_of = np.array(self._node_parts)  # [node]
        # By part: its seat, its row of that seat's declarations, and its situation.
        self.seat, self.row, self.situation = np.array(list(self._parts)).T

    def _leaves(self, line: int) -> Iterator[tuple[Any, ...]]:
        rules, went_in = self.rules, self.lines.went_in[line]
        exchanging = int(who_exchanges(rules, went_in).sum())
        # With nobody in, all are shown, to find any weenie.
        seats = np.flatnonzero(went_in | ~went_in.any()).tolist()
        seats += [rules.seats] * bool(dummy_plays(rules, went_in))
        seen = exchanging - 1 if 0 < exchanging <= self.watched else 0
        for views in product(range(len(self.counts)), repeat=seen):
            took = self.counts[list(views)].tolist()
            nodes = [
                self._node(line, seat, tuple(took[:turn]), turn < exchanging)
                for turn, seat in enumerate(seats)
            ]
            unseen, turns = [self.any_number] * (len(seats) - seen), np.arange(1 + len(seats))
            yield line, seats, nodes, [*views, *unseen], [1.0, *took, *[0] * len(unseen)]
            for turn in range(seen, exchanging) if rules.card_fee else ():
                by_card = np.add([*views, *unseen], turns[:-1] == turn)
                yield line, seats, nodes, by_card, turns == 1 + turn

    def _node(self, line: int, seat: int, took: tuple[int, ...], exchanges: bool) -> int:
        if (line, seat, took) not in self._nodes:
            place, row = PAT, 0
            if seat < self.rules.seats:
                row = int(self.lines.rows[line, seat] - self.lines.starts[seat])
            if exchanges:
                known = self.situations[seat]
                here = situation(self.lines.went_in[line].tolist(), seat, took)
                place = known.setdefault(here, len(known))
            self._nodes[line, seat, took] = len(self._nodes)
            self._node_parts.append(self._parts.setdefault((seat, row, place), len(self._parts)))
        return self._nodes[line, seat, took]
