"""Train a bot from nothing with OpenSpiel's Q-learner, save it, and plot its exploitability.

scripts/run python scripts/train_bot.py --seats 2 -o bot.json
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from matplotlib.figure import Figure
from open_spiel.python.algorithms.tabular_qlearner import QLearner
from open_spiel.python.rl_environment import StepType, TimeStep
from open_spiel.python.rl_tools import ConstantSchedule

from games import InputError, load_rules
from games.declaring import declaring
from games.drop import DropRules
from games.drop.ranking import hands
from games.envs import SeededGame
from games.table import IN, OUT, OVER, Table
from solver.bots import Strategy, save_strategy
from solver.drop.exploitability import exploitability, seat_worth

CHECKS = 20
LESSONS = 10  # times that the average takes in the learner's play, between checks
STEP_SIZE = 0.6  # over the root of the visits to a decision, so longer runs end closer

pot_worth = cache(seat_worth)


def time_step(rules: DropRules, spot: int, hand: int, reward: float | None = None) -> Any:
    """The learner sees its spot and its hand. Suits that do not matter would only slow it."""
    situation = (spot if rules.declare == "in-turn" else 0, hand)
    observations = {"info_state": [situation], "legal_actions": [[OUT, IN]]}
    return TimeStep(
        observations, [reward], [1.0], StepType.FIRST if reward is None else StepType.LAST
    )


def play_hand(average: Strategy, learner: Any, seat: int, game: SeededGame, rng: Any) -> None:
    """The learner takes one seat, and the others play the average of all that was learnt."""
    rules, table = average.rules, game.table
    while not table.hands_played:
        view = table.view(table.turn)
        if view.seat == seat:
            spot = declaring(rules).number(seat, view.before)
            game.act(learner.step(time_step(rules, spot, hands(rules).of(view.cards))).action)
        else:
            game.act(average.act(view, rng))
    learner.step(time_step(rules, 0, 0, rewards(table)[seat]))


def rewards(table: Table[Any]) -> list[float]:
    """After one hand: each player's money, and what the pot that is left is worth to its new seat.

    In turn that is not an even share, since later seats know more.
    """
    if table.turn == OVER:
        return list(table.money)
    worth = pot_worth(table.rules, table.pot)
    return [money + worth[table.seat_of(player)] for player, money in enumerate(table.money)]


def greedy_play(rules: DropRules, learner: Any) -> Any:
    """[spot, hand]: how often the learner goes in when it is not exploring."""
    situations = np.ndindex(len(declaring(rules).spots), len(hands(rules)))
    steps = (learner.step(time_step(rules, *each), is_evaluation=True) for each in situations)
    return np.reshape([step.probs[IN] for step in steps], (-1, len(hands(rules))))


def train(rules: DropRules, episodes: int, seed: int) -> Iterator[tuple[int, Strategy]]:
    """Fictitious play. Best replies circle round the equilibrium, but their average closes in."""
    np.random.seed(seed)  # OpenSpiel's learners draw from NumPy's global generator
    decisions = len(hands(rules)) * (
        len(declaring(rules).spots) if rules.declare == "in-turn" else 1
    )
    step_size = min(STEP_SIZE * (decisions / episodes) ** 0.5, 0.5)
    learner, rng = QLearner(0, 2, step_size, ConstantSchedule(1)), np.random.default_rng(seed)
    go_in = greedy_play(rules, learner)
    average = Strategy(rules, go_in)
    yield 0, average
    lessons = np.array_split(range(episodes), min(episodes, CHECKS * LESSONS))
    for count, numbers in enumerate(lessons, start=1):
        for number in numbers:
            play_hand(average, learner, number % rules.seats, SeededGame(rules, seed, number), rng)
        go_in += (greedy_play(rules, learner) - go_in) * 3 / (count + 3)  # the latest count most
        average = Strategy(rules, go_in)
        if count % (len(lessons) // CHECKS) == 0 or count == len(lessons):
            yield numbers[-1] + 1, average


def main(
    game: Annotated[str, typer.Argument(help="A game of one deal, or a rules file.")] = "house",
    seats: int = 2,
    episodes: Annotated[int, typer.Option(min=CHECKS, help="Hands to learn from.")] = 60_000,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
    output: Annotated[Path, typer.Option("--output", "-o")] = Path("bot.json"),
) -> None:
    """Train by self-play. The plot goes beside the strategy file, as a PNG."""
    rules = load_rules(game, seats=seats)
    if not isinstance(rules, DropRules) or rules.legs:
        raise InputError(f"play in {rules.name} depends on the score: train on a game of one deal")
    curve = {}
    for played, strategy in train(rules, episodes, seed):
        curve[played] = exploitability(rules, strategy.go_in, rules.first_pot).exploitability
        print(f"{played:9,} hands: exploitability {curve[played]:.2%} of the pot", flush=True)

    save_strategy(strategy, output)
    figure = Figure(layout="constrained")
    axes = figure.add_subplot(xlabel="Hands played", ylabel="Exploitability, share of the pot")
    axes.semilogy(list(curve), list(curve.values()), marker="o")
    figure.savefig(output.with_suffix(".png"))
    print(f"Saved {output} and {output.with_suffix('.png')}")


if __name__ == "__main__":
    try:
        typer.run(main)
    except InputError as error:
        typer.echo(error, err=True)
        raise SystemExit(2) from None
