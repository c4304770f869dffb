"""Measure on real deals what a best reply gains in a game with an exchange and one way to win.

The reply has every keep, and sees who is in and what each took. Fitted to the very deals that
score it, it gains too much on average; fitted to other deals, too little. Exits 1 if the higher
figure misses the solve's target. `check_drops.py` plays whole games.
"""

import argparse
import sys
from typing import NamedTuple

import numpy as np

from games import load_rules
from games.arrays import Floats, Ints
from games.drop import DropRules
from games.drop.deal import THROW, legal_throws, thrown_by
from games.drop.ranking import hands, rankings
from games.drop.rules import drop_rules
from games.drop.settlement import settle_levels
from games.envs.tables import Tables, Terms
from games.envs.views import UNASKED
from games.table import IN, OUT
from solver import Solution, solve
from solver.bots.bot import batch_actions
from solver.bots.built_in import SolutionBot
from solver.results.solution import NORMAL_MARGIN


class Branch(NamedTuple):
    """The others' real deals, when the seat stays out or goes in and takes so many."""

    used: Ints  # [deal]: a bit for each card that the others were dealt or drew
    weight: Floats  # makes up for the chance that they leave a hand free
    stock: Ints  # [deal, place]: cards that they left
    top: Ints  # the best level that is shown against the seat
    paid: Floats  # [deal, below that or level or above]
    turn: Ints  # numbers all that the seat sees when it exchanges
    tables: Tables


def branch(
    solution: Solution, rules: DropRules, seat: int, taken: int | None, deals: int
) -> Branch:
    """The seat's own cards are left out of it, and the same seed gives the same deals."""
    tables = Tables.start(Terms(rules, seat, solution.pot, 1), np.arange(deals))
    bots, rng, each = [SolutionBot(solution)], np.random.default_rng(seat), np.arange(deals)
    for turn in range(tables.turns):
        actions = batch_actions(bots, 0 * each, tables.views(turn), rng)
        if turn == seat:
            actions[:] = OUT if taken is None else IN
        elif turn == seat + rules.seats:
            actions[:] = THROW + 2 ** (taken or 0) - 1
        tables.choices[:, turn] = np.where(tables.asked(turn), actions, UNASKED)
    went_in, throws = np.split(tables.choices, 2, axis=1)
    took = np.bitwise_count(throws.clip(THROW) - THROW).astype(int)
    others, held = np.arange(rules.seats) != seat, tables.held.copy()
    # The others draw first, from the stock and then from the seat's own cards.
    stock, place = np.hstack([tables.stock, held[:, seat]]), np.zeros(deals, int)
    used = (1 << np.hstack([held[:, others].reshape(deals, -1), tables.dummy])).sum(axis=1)
    for other, card in np.ndindex(rules.seats, rules.cards):
        draws = thrown_by(throws[:, other].clip(THROW), rules.cards)[:, card] & others[other]
        held[draws, other, card] = new = stock[draws, place[draws].clip(max=stock.shape[1] - 1)]
        used[draws] |= 1 << new
        place += draws
    places = place[:, None] + np.arange(rules.cards + rules.most_exchanged)
    stock = np.take_along_axis(stock, places.clip(max=stock.shape[1] - 1), axis=1)
    left = len(rules.deck) - np.bitwise_count(used)[:, None] - np.arange(rules.cards)
    weight = ((len(rules.deck) - np.arange(rules.cards)) / left.clip(1)).prod(axis=1) / deals
    (ranking,) = rankings(rules)
    levels, went_in = ranking.of(held), went_in == IN
    top = np.where(went_in & others, levels, 0).max(axis=1)
    paid = []
    for lead in (-1, 0, 1):
        levels[:, seat] = (top + lead).clip(0, len(ranking) - 1)
        pot, legs = np.array(solution.pot), np.zeros(rules.seats, int)
        settled = settle_levels(rules, pot, went_in, [levels], [top], legs, took)
        paid.append((settled.cash[:, seat] + worth_of(solution, settled.pot, seat - 1)) / pot)
    seen = np.hstack([went_in, took[:, :seat]]) @ 6 ** np.arange(rules.seats + seat)
    return Branch(used, weight, stock, top, np.transpose(paid), seen, tables)


def worth_of(solution: Solution, pots: Floats, seat: int) -> Floats:
    """Of a pot that is left, to the player who then has this seat."""
    edge = solution.seat_values[seat] - solution.pot / solution.rules.seats
    known, edges = [0, solution.pot], np.array([0, edge])
    if grid := solution.details.get("grid"):
        known = [0, *grid["pots"]]
        edges = np.append(0, np.array(grid["seat_values"])[:, seat]) - np.divide(
            known, solution.rules.seats
        )
    beyond = np.maximum(pots / known[-1], 1)
    return np.asarray(pots / solution.rules.seats + np.interp(pots, known, edges) * beyond)


class Reply:
    """One seat's."""

    def __init__(self, solution: Solution, rules: DropRules, seat: int, deals: int) -> None:
        self.solution, self.rules, self.bot = solution, rules, SolutionBot(solution)
        counts = [None, *range(rules.most_exchanged + 1)]
        self.branches = {n: branch(solution, rules, seat, n, deals) for n in counts}
        going_in = self.branches[0]
        _, first, self.turn = np.unique(going_in.turn, return_index=True, return_inverse=True)
        self.views = going_in.tables.views(seat + rules.seats, first)  # one for each turn
        self.spots, self.spot = np.unique(going_in.tables.views(seat).spot, return_inverse=True)
        self.to_spots = np.eye(len(self.spots))[self.spot[first]]

    def gains(self, cards: Ints) -> tuple[float, float]:
        """Of a reply that is fitted to other deals, and of one fitted to the same."""
        rules, (ranking,) = self.rules, rankings(self.rules)
        throws = np.flatnonzero(legal_throws(rules, cards))
        own = np.isin(np.arange(len(rules.deck)), cards)
        out, keeps = np.zeros((2, len(self.spots))), np.zeros((2, len(self.views), len(throws)))
        for taken, (used, weight, stock, top, paid, _, _) in self.branches.items():
            free = np.flatnonzero(used & (1 << cards).sum() == 0)
            if taken is None:
                np.add.at(out, (free % 2, self.spot[free]), weight[free] * paid[free, 0])
                continue
            left = stock[free]
            order = np.argsort(own[left], axis=1, kind="stable")[:, :taken]
            rows, drawn = np.tile(cards, (len(free), 1)), np.take_along_axis(left, order, axis=1)
            for place in np.flatnonzero(np.bitwise_count(throws) == taken):
                thrown, final = thrown_by(THROW + throws[place], rules.cards), rows.copy()
                final[:, thrown] = drawn
                money = weight[free] * paid[free, 1 + np.sign(ranking.of(final) - top[free])]
                cells = free % 2 * len(self.views) + self.turn[free]
                keeps[..., place] = np.bincount(cells, money, keeps[..., 0].size).reshape(2, -1)
        often = np.tile(1.0 * (throws == 0), (len(self.views), 1))
        self.views.cards[:] = cards
        asked = np.flatnonzero(self.views.asked)
        often[asked] = self.bot.batch_throws(self.views.take(asked))[:, THROW + throws]
        go_in = self.bot.go_in(self.solution)[self.spots, hands(rules).of(cards.tolist())]
        played = (1 - go_in) @ out.sum(0) + go_in @ ((often * keeps.sum(0)).sum(1) @ self.to_spots)

        def worth(fitted: slice | int, scored: slice | int) -> float:
            choice = keeps[fitted].reshape(-1, *often.shape).sum(axis=0).argmax(axis=1)
            chosen = keeps[:, np.arange(len(choice)), choice] @ self.to_spots
            goes_in = np.atleast_2d((chosen - out)[fitted]).sum(axis=0) > 0
            return float(np.where(goes_in, chosen, out)[scored].sum())

        return worth(0, 1) + worth(1, 0) - played, worth(slice(2), slice(2)) - played


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--seats", type=int, default=6)
    parser.add_argument("--showdown", default="high", choices=["high", "low"])
    parser.add_argument("--seat", type=int, nargs="*", help="those to measure; else all")
    parser.add_argument("--deals", type=int, default=400_000, help="of the others' cards")
    parser.add_argument("--hands", type=int, default=600, help="to sample, if there are more")
    args = parser.parse_args()
    loaded = load_rules(args.game, seats=args.seats, showdown=args.showdown)
    rules, solution = drop_rules(loaded, "this check"), solve(loaded)
    if not rules.exchange or rules.dummy_size or rules.weenie or rules.second_chance or rules.legs:
        parser.error("give a game with an exchange, and no dummy, weenie, second chance or legs")
    cards, chances, sampled = hands(rules).examples, hands(rules).chances, False
    if sampled := len(cards) > args.hands:
        decks = np.tile(np.arange(len(rules.deck)), (100 * args.hands, 1))
        cards = np.random.default_rng(0).permuted(decks, axis=1)[:, : rules.cards]
        cards = cards[np.argsort(hands(rules).of_many(cards))[50::100]]
        chances = np.full(args.hands, 1 / args.hands)
    print(f"counted: {solution.exploitability:.2e} ({solution.method})")
    most = 0.0
    for seat in args.seat or range(rules.seats):
        reply = Reply(solution, rules, seat, args.deals)
        gains = np.array([reply.gains(np.sort(each)) for each in cards])
        low, high = chances @ gains
        margin = NORMAL_MARGIN * np.diff(gains[:, 1]).std() / np.sqrt(2 * len(cards)) * sampled
        print(f"seat {seat}: from {low:.2e} to {high:.2e} ± {margin:.1e}", flush=True)
        most = max(most, high + margin)
    return int(most > solution.accuracy.target)


if __name__ == "__main__":
    sys.exit(main())
