"""Draw guts on a small deck, by going through every deal. It shares no code with the solver.

Hands are sorted tuples of ranks, from 0 up. Aces are high, and only sets count.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb, prod

import numpy as np

from games.table import View
from solver.results.solution import Solution

Ranks = tuple[int, ...]


@cache
def dealings(stock: Ranks, count: int) -> list[tuple[Ranks, Ranks, float]]:
    """The cards that come, how many of each rank are then left, and the chance of it."""
    found = []
    for cards in combinations_with_replacement(range(len(stock)), count):
        if ways := prod(comb(has, cards.count(rank)) for rank, has in enumerate(stock)):
            left = tuple(has - cards.count(rank) for rank, has in enumerate(stock))
            found.append((cards, left, ways / comb(sum(stock), count)))
    return found


def merit(hand: Ranks, way: str) -> list[list[int]]:
    sets = sorted(((count, rank) for rank, count in Counter(hand).items()), reverse=True)
    sign = 1 if way == "high" else -1
    return [[sign * each for each in part] for part in zip(*sets, strict=True)]


class EveryDeal:
    """One seat tries all that it may do, and sees all that it may. The others play as solved."""

    def __init__(self, solution: Solution, seat: int) -> None:
        self.solution, self.rules, self.seat = solution, solution.rules, seat
        self.declares, self.keeps, self.paid = map(cache, (self._declares, self._keeps, self._paid))
        self.reach = defaultdict(float)  # by hand and the declarations seen
        # By those and the action; then by all that is seen at any exchange; then by the keep.
        self.sums = defaultdict(lambda: defaultdict(lambda: defaultdict(float)))
        deals = [((), (self.rules.suits,) * len(self.rules.deck.ranks), 1.0)]
        for _ in range(self.rules.seats):
            deals = [
                ((*held, hand), left, chance * more)
                for held, stock, chance in deals
                for hand, left, more in dealings(stock, self.rules.cards)
            ]
        for held, stock, chance in deals:
            self._declare(held, stock, (), chance)

    def worth(self, best: bool) -> float:
        return sum(
            max(values) if best else self.declares(self.seat, *spot) @ values
            for spot in self.reach
            for values in [[self.value(*spot, action, best) for action in (0, 1)]]
        )

    def value(self, hand: Ranks, seen: Ranks, action: int, best: bool = False) -> float:
        """Times the chance of being there with the hand."""
        total = 0.0
        for turn, by_keep in self.sums[hand, seen, action].items():
            played = self.keeps(self.seat, hand, *turn) if turn else {hand: 1.0}
            mean = sum(often * by_keep[kept] for kept, often in played.items())
            total += max(by_keep.values()) if best else mean
        return total

    def _declare(self, held: tuple[Ranks, ...], stock: Ranks, line: Ranks, chance: float) -> None:
        seat, together = len(line), self.rules.declare == "together"
        if seat == self.rules.seats:
            hand = held[self.seat]
            sums = self.sums[hand, () if together else line[: self.seat], line[self.seat]]
            alone = sum(line) == 1 and self.rules.dummy == "none"
            waiting = [] if alone else [each for each in range(seat) if line[each]]
            for turn, kept, money in self._exchange(held, stock, line, waiting, ()):
                sums[turn][hand if kept is None else kept] += chance * money
            return
        seen = () if together else line
        if seat == self.seat:
            self.reach[held[seat], seen] += chance
        for action, often in enumerate(self.declares(seat, held[seat], seen)):
            if often := 1.0 if seat == self.seat else often:
                self._declare(held, stock, (*line, action), chance * often)

    def _exchange(
        self, held: tuple[Ranks, ...], stock: Ranks, line: Ranks, waiting: list[int], took: Ranks
    ) -> Iterator[tuple[object, Ranks | None, float]]:
        if not waiting:
            plays = sum(line) == 1 if self.rules.dummy == "lone" else self.rules.dummy == "always"
            for dummy, _, chance in dealings(stock, self.rules.cards * (plays and any(line))):
                yield None, None, chance * self.paid(held, dummy, line, took)
            return
        seat, hand = waiting[0], held[waiting[0]]
        keeps = self.keeps(seat, hand, line, took)
        if seat == self.seat:
            sizes = (len(hand) - taken for taken in range(self.rules.exchange + 1))
            keeps = {kept: 1.0 for size in sizes for kept in combinations(hand, size)}
        for kept, often in keeps.items():
            for new, left, chance in dealings(stock, len(hand) - len(kept)):
                after = (*held[:seat], tuple(sorted(kept + new)), *held[seat + 1 :])
                for *own, money in self._exchange(
                    after, left, line, waiting[1:], (*took, len(new))
                ):
                    own = [(line, took), kept] if seat == self.seat else own
                    yield *own, often * chance * money

    def _paid(self, held: tuple[Ranks, ...], dummy: Ranks, line: Ranks, took: Ranks) -> float:
        """To the end of the game."""
        rules, pot, cash = self.rules, self.solution.pot, np.zeros(len(line))
        ways, players = rules.showdown.split("-"), np.flatnonzero(line).tolist()
        cash[players[: len(took)]] -= np.multiply(took, rules.card_fee)
        prize, safe = pot - cash.sum(), set()
        for way in ways if players else ():
            shown = {seat: merit(held[seat], way) for seat in players}
            shown |= {"dummy": merit(dummy, way)} if dummy else {}
            tops = [seat for seat in shown if shown[seat] == max(shown.values())]
            cash[[seat for seat in tops if seat != "dummy"]] += prize / len(ways) / len(tops)
            safe |= {*tops}
        cash[[seat for seat in players if seat not in safe]] -= pot
        if rules.weenie and not players:
            merits = [merit(hand, ways[0]) for hand in held]
            cash -= [pot * (each == max(merits)) for each in merits]
        left, next_seat = pot - cash.sum(), self.seat - 1
        if grid := self.solution.details.get("grid"):
            later = np.interp(
                left, [0, *grid["pots"]], [0, *np.array(grid["seat_values"])[:, next_seat]]
            )
            return cash[self.seat] + later
        return cash[self.seat] + left / pot * self.solution.seat_values[next_seat]

    def cards(self, hand: Ranks) -> Ranks:
        return tuple(rank * self.rules.suits + hand[:n].count(rank) for n, rank in enumerate(hand))

    def _declares(self, seat: int, hand: Ranks, seen: Ranks) -> np.ndarray:
        go_in = self.solution.go_in(self.rules.deck.show(self.cards(hand)), seen, seat)
        return np.array([1 - go_in, go_in])

    def _keeps(self, seat: int, hand: Ranks, line: Ranks, took: Ranks) -> dict[Ranks, float]:
        throws = range(2 ** len(hand))
        legal = tuple(2 + throw for throw in throws)
        view = View(seat, seat, self.cards(hand), 1.0, line, (), legal, (), took=took)
        found: dict[Ranks, float] = defaultdict(float)
        for throw, often in zip(throws, self.solution.keeps.chances(view), strict=True):
            if often:
                found[tuple(rank for n, rank in enumerate(hand) if not throw >> n & 1)] += often
        return found
