"""Confirm what each game's card says that it costs, by playing it against good play.

Each game is played twice on the same cards and the same dice. In one, the seat that the card
costs most follows it for the first hand. All else is good play, to the end of the game.
The card of a game of rounds states its cost for a whole game, so it plays an ordinary match.
"""

import argparse

import numpy as np

from games import catalogue, load_rules
from games.arrays import Floats
from games.drop import DropRules
from games.envs import BatchedGuts, SeededGame
from games.table import OVER
from solver import solve
from solver.bots import make_bot, match
from solver.bots.bot import BatchBot, Bot
from solver.bots.cards import CardBot
from solver.charts.making import make_card

TABLES, MAX_HANDS, DICE = 20_000, 100, 251


def batched_money(good: BatchBot, first: BatchBot, seat: int, pot: float, games: range) -> Floats:
    """[game]: what the player who starts in `seat` wins, playing its first hand as `first`."""
    env = BatchedGuts(good.rules, len(games), pot=pot, max_hands=MAX_HANDS, games=games)
    dice = np.random.default_rng(games.start).random((len(games), DICE))
    money, hands = np.zeros(len(games)), 0
    while len(env):
        views, places = env.views(), env.games - games.start
        bot = first if (hands, views.seat) == (0, seat) else good
        asked, chances = np.flatnonzero(views.asked), np.zeros(len(views))
        chances[asked] = bot.batch_chances(views.take(asked))
        turn = 2 * good.rules.seats * hands + max(views.seat, views.before.shape[1])
        outcome = env.step(views.first_action + (dice[places, turn % DICE] < chances))
        money[places] += outcome.rewards[:, seat]
        hands += outcome.shown is not None
    return money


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


def losses(good: Bot, card: CardBot, seat: int, pot: float, games: int) -> Floats:
    """[game]: in dollars."""
    if not (isinstance(good.rules, DropRules) and isinstance(good, BatchBot)):
        return np.array([single_loss(good, card, seat, pot, number) for number in range(games)])
    parts = [range(start, min(start + TABLES, games)) for start in range(0, games, TABLES)]
    by_good, by_card = (
        np.concatenate([batched_money(good, first, seat, pot, part) for part in parts])
        for first in (good, card)
    )
    return np.asarray(by_good - by_card)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(catalogue()), metavar="GAME")
    parser.add_argument("--seats", type=int, default=4)
    parser.add_argument("--deals", type=int, default=1_000_000, help="fewer in slow games")
    asked = parser.parse_args()
    for game in asked.games:
        rules = load_rules(game, seats=asked.seats)
        card = make_card(rules)
        start = max(card.starts(), key=lambda start: start.cost)
        games = asked.deals // {"drop": 1, "rounds": 10, "trade": 20}[rules.family]
        good = make_bot(solve(rules, start.pot or None))
        if start.seat is None:  # seats rotate, so good play would break even
            earned = match(rules, [CardBot(card)], against=good, games=games).earnings[0]
            lost, margin = -earned.mean, earned.interval[1] - earned.mean
        else:
            by_game = losses(good, CardBot(card), start.seat, start.pot, games)
            lost, margin = by_game.mean(), 1.96 * by_game.std() / np.sqrt(games)
        print(
            f"{game}: stated up to {card.cost:.3%}; seat {start.seat} at a pot of {start.pot:g}, "
            f"reckoned {start.cost:.3%}, played {lost / start.prize:.3%} "
            f"+- {margin / start.prize:.3%}",
            flush=True,
        )


if __name__ == "__main__":
    main()
