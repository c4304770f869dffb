"""`guts play`"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import count, islice
from typing import Annotated

import numpy as np
from typer import Option

from games import InputError
from games.envs import SeededGame
from games.table import OVER, View
from solver.bots.bot import Bot, worst_accuracy
from solver.bots.making import make_bot, make_bots
from solver.bots.narration import Narrator, signed
from solver.bots.playing import USUAL_MAX_HANDS, check_terms
from solver.charts.text import paragraphs
from solver.charts.words import rules_line
from solver.cli.options import RuleFlags
from solver.cli.results import emit
from solver.cli.seating import Against, AnySeed, Bots, MaxHands, any_seed, ask, unconverged_lines

HINT = "advice"


def command(
    flags: RuleFlags,
    bots: Bots = None,
    against: Against = "equilibrium",
    games: Annotated[int | None, Option(min=1, metavar="N", help="Stop after so many.")] = None,
    seed: AnySeed = None,
    max_hands: MaxHands = USUAL_MAX_HANDS,
) -> None:
    """Play whole games against bots."""
    rules, named, seed = flags.rules(), bots or [], any_seed(seed)
    pot = check_terms(rules, None, seed, flags.dollars(), max_hands, jobs=1)
    if len(named) >= rules.seats:
        raise InputError(f"you and {len(named)} bots cannot sit in {rules.seats} seats: add seats")
    players = [*named, *[against] * (rules.seats - 1 - len(named))]
    others = [bot.fresh() for bot in make_bots(players, rules)]
    sound = next((bot for bot in others if bot.name == "equilibrium"), "equilibrium")
    adviser = cache(lambda: make_bot(sound, rules))
    rng, total, finished = np.random.default_rng(seed), 0.0, 0

    names = ", ".join(bot.name for bot in others)
    table = f"Seed {seed}. From your left, players 1 on: {names}."
    emit(paragraphs([rules_line(rules), table, *unconverged_lines(worst_accuracy(others))]))
    for number in islice(count(), games):
        emit(f"\nGame {number + 1}")
        game = SeededGame(rules, seed, number, pot, max_hands)
        you = -number % rules.seats  # the first deal moves on with each game
        ended = _play(game, you, others, adviser, rng)
        total += game.table.money[you]
        if not ended:
            break
        finished += 1
        ending = "was cut short, and its pot shared" if game.table.cut_short else "is over"
        emit(f"The game {ending}. You: {signed(game.table.money[you])}; in all {signed(total)}.")
    emit(f"\nYou leave with {signed(total)}. Games finished: {finished}.")


def _play(
    game: SeededGame,
    you: int,
    others: Sequence[Bot],
    adviser: Callable[[], Bot],
    rng: np.random.Generator,
) -> bool:
    """Whether the game was played to its end."""
    table, narrator = game.table, Narrator(game.table, you)
    bots = {(you + 1 + place) % table.rules.seats: bot for place, bot in enumerate(others)}
    while table.turn != OVER:
        view = table.view(table.turn)
        action = (
            _choose(view, narrator, adviser)
            if table.turn == you
            else bots[table.turn].act(view, rng)
        )
        if action is None:
            return False
        game.act(action)
    for line in narrator.news(table.view(you)):
        emit(line)
    for player, bot in bots.items():
        bot.game_over(table.view(player))
    return True


def _choose(view: View, narrator: Narrator, adviser: Callable[[], Bot]) -> int | None:
    emit("\n".join([*narrator.news(view), narrator.situation(view)]))
    names = [narrator.actions[action] for action in view.legal]
    while (choice := ask([*names, HINT])) == HINT:
        chances = zip(names, adviser().chances(view), strict=True)
        emit("Equilibrium: " + ", ".join(f"{name} {chance:.0%}" for name, chance in chances))
    return None if choice is None else view.legal[names.index(choice)]
