"""Confirm what each game's card says that it costs, by playing it against good play.

Each game is played twice on the same cards and the same dice. In one, the seat that the card
costs most follows it for the first hand, or in a race at its dearest score. All else is good play.
The card of a game of rounds states its cost for a whole game, so it plays an ordinary match.
"""

import argparse
from typing import NamedTuple

import numpy as np

from games import catalogue, load_rules
from games.arrays import Bools, Floats
from games.drop import DropRules
from games.envs import BatchedGuts, SeededGame, Views
from games.table import OVER
from solver import solve
from solver.bots import make_bot, match
from solver.bots.bot import BatchBot, Bot
from solver.bots.cards import CardBot
from solver.charts.cards.card import Card
from solver.charts.making import make_card
from solver.results.solution import margin_of_mean

TABLES, MAX_HANDS, DICE = 20_000, 100, 251


class Start(NamedTuple):
    """What the card costs one seat in the first hand of a game."""

    seat: int | None  # None for any player, over the whole game
    pot: float
    cost: float  # as a share of the prize
    prize: float  # the pot; or where it starts empty, all that the lives can put in
    score: tuple[int, ...] = ()  # if not empty, the hand is any at these legs, not the first


def dearest_start(card: Card) -> Start:
    """The greatest of the card's costs that whole games can confirm."""
    rules, first = card.rules, card.start
    if rules.family == "rounds":
        return Start(None, first.pot, card.cost, first.pot)
    if rules.family == "trade":
        prize = rules.ante * sum(first.score)
        own = [(seat, cost) for (lives, seat), cost in card.costs.items() if lives == first.score]
        starts = [Start(seat, 0, cost, prize) for seat, cost in own]
    else:
        starts = [
            Start(seat, pot, cost, pot, score * any(score))
            for (pot, place, score, seat), cost in card.costs.items()
            if place == card.pots.place(pot)  # type: ignore[attr-defined]
        ]
    return max(starts, key=lambda start: start.cost)


def batched_money(good: BatchBot, card: BatchBot, start: Start, games: range) -> Floats:
    """[won or staked, game], for the player who plays the hands that `start` names as `card`."""
    env = BatchedGuts(good.rules, len(games), pot=start.pot, max_hands=MAX_HANDS, games=games)
    dice = np.random.default_rng(games.start).random((len(games), DICE))
    (won, staked), hands = np.zeros((2, len(games))), 0
    while len(env):
        views, places = env.views(), env.games - games.start
        follows, chances = _follows(views, start, hands), np.zeros(len(views))
        for bot, own in ((good, ~follows), (card, follows)):
            if len(tables := np.flatnonzero(views.asked & own)):
                chances[tables] = bot.batch_chances(views.take(tables))
        turn = 2 * good.rules.seats * hands + max(views.seat, views.before.shape[1])
        outcome = env.step(views.first_action + (dice[places, turn % DICE] < chances))
        won[places] += outcome.rewards[:, start.seat]
        staked[places] += views.pot * follows * (views.before.shape[1] < good.rules.seats)
        hands += outcome.shown is not None
    return np.array([won, staked])


def _follows(views: Views, start: Start, hands: int) -> Bools:
    own = views.player == start.seat
    if not start.score or start.seat is None:
        return np.asarray(own & (hands == 0))
    same_legs = (np.sort(views.score) == sorted(start.score)).all(axis=1)
    return np.asarray(own & same_legs & (views.score[:, views.seat] == start.score[start.seat]))


def single_loss(good: Bot, card: Bot, seat: int, pot: float, number: int) -> float:
    """What following the card loses in one game. Most are left once it has changed nothing."""
    money = []
    for first in (card, good):
        game, changed = SeededGame(good.rules, 0, number, pot, MAX_HANDS), False
        table, dice = game.table, np.random.default_rng(number)
        while True:
            if table.hands_played and first is card and not changed:
                return 0.0
            if table.turn == OVER:
                break
            view, roll = table.view(table.turn), dice.random()
            action = usual = _choice(good.chances(view), roll)
            if (table.hands_played, view.seat) == (0, seat):
                action = _choice(first.chances(view), roll)
            changed |= action != usual
            game.act(view.legal[action])
        money.append(table.money[seat])
    return money[1] - money[0]


def _choice(chances: Floats, roll: float) -> int:
    totals = chances.cumsum()
    return int(totals.searchsorted(roll * totals[-1], side="right"))


def losses(good: Bot, card: CardBot, start: Start, games: int) -> Floats:
    """[game]: as a share of the prize, so that the mean is the cost of a hand."""
    assert start.seat is not None
    if not (isinstance(good.rules, DropRules) and isinstance(good, BatchBot)):
        lost = [single_loss(good, card, start.seat, start.pot, game) for game in range(games)]
        return np.asarray(np.divide(lost, start.prize))
    parts = [range(first, min(first + TABLES, games)) for first in range(0, games, TABLES)]
    (by_good, _), (by_card, staked) = (
        np.hstack([batched_money(good, bot, start, part) for part in parts]) for bot in (good, card)
    )
    return np.asarray((by_good - by_card) / staked.mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(catalogue()), metavar="GAME")
    parser.add_argument("--seats", type=int, default=4)
    parser.add_argument("--deals", type=int, default=1_000_000, help="fewer in slow games")
    asked = parser.parse_args()
    for game in asked.games:
        rules = load_rules(game, seats=asked.seats)
        card = make_card(rules)
        start = dearest_start(card)
        games = asked.deals // {"drop": 1, "rounds": 10, "trade": 20}[rules.family]
        good = make_bot(solve(rules, start.pot or None))
        if start.seat is None:  # seats rotate, so good play would break even
            earned = match(rules, [CardBot(card)], against=good, games=games).earnings[0]
            lost, margin = -earned.mean / start.pot, (earned.interval[1] - earned.mean) / start.pot
        else:
            by_game = losses(good, CardBot(card), start, games)
            lost, margin = by_game.mean(), margin_of_mean(by_game)
        print(
            f"{game}: stated up to {card.cost:.3%}; seat {start.seat} at a pot of {start.pot:g}, "
            f"reckoned {start.cost:.3%}, played {lost:.3%} "
            f"+- {margin:.3%}",
            flush=True,
        )


if __name__ == "__main__":
    main()
