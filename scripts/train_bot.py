"""Train a bot from nothing with OpenSpiel's Q-learner, save it, and plot its exploitability.

scripts/run python scripts/train_bot.py --seats 2 -o bot.json
"""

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
from games.table import IN, OUT, OVER
from solver.bots import Strategy, exploitability, save_strategy, spots

CHECKS = 20
STEP_SIZE = 0.04
EXPLORATION = 0.1


def time_step(rules: DropRules, spot: int, hand: int, reward: float | None = None) -> Any:
    """The learner sees its spot and its hand. Suits that do not matter would only slow it."""
    situation = (spot if rules.declare == "in-turn" else 0, hand)
    observations = {"info_state": [situation], "legal_actions": [[OUT, IN]]}
    return TimeStep(
        observations, [reward], [1.0], StepType.FIRST if reward is None else StepType.LAST
    )


def play_hand(rules: DropRules, learners: list[Any], seed: int, number: int) -> None:
    """A game of one hand, in which the pot that is left is shared, as it is in expectation."""
    game = SeededGame(rules, seed, number, max_hands=1)
    while game.table.turn != OVER:
        view = game.table.view(game.table.turn)
        spot = declaring(rules).number(view.seat, view.before)
        step = time_step(rules, spot, hands(rules).of(view.cards))
        game.act(learners[view.seat].step(step).action)
    for learner, money in zip(learners, game.table.money, strict=True):
        learner.step(time_step(rules, 0, 0, money))


def greedy_play(rules: DropRules, learners: list[Any]) -> Any:
    """[spot, hand]: how often the learners go in when they are not exploring."""
    return np.array(
        [
            [
                learners[seat].step(time_step(rules, spot, hand), is_evaluation=True).probs[IN]
                for hand in range(len(hands(rules)))
            ]
            for spot, (seat, _) in enumerate(spots(rules))
        ]
    )


def main(
    game: Annotated[str, typer.Argument(help="A game of one deal, or a rules file.")] = "house",
    seats: int = 2,
    episodes: Annotated[int, typer.Option(min=CHECKS, help="Hands to learn from.")] = 60_000,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
    output: Annotated[Path, typer.Option("--output", "-o")] = Path("bot.json"),
) -> None:
    """Train by self-play. The plot goes beside the strategy file, as a PNG."""
    rules = load_rules(game, seats=seats)
    curve = {0: exploitability("all:0.5", rules).exploitability}
    assert isinstance(rules, DropRules)
    np.random.seed(seed)  # OpenSpiel's learners draw from NumPy's global generator
    learners = [QLearner(0, 2, STEP_SIZE, ConstantSchedule(EXPLORATION)) for _ in range(seats)]
    go_in = greedy_play(rules, learners)
    print(f"{0:9,} hands: exploitability {curve[0]:.2%} of the pot")
    for check, numbers in enumerate(np.array_split(range(episodes), CHECKS), start=1):
        for number in numbers:
            play_hand(rules, learners, seed, number)
        # Greedy play circles round the equilibrium, so average it, the latest counting most.
        go_in += (greedy_play(rules, learners) - go_in) * 3 / (check + 2)
        played = numbers[-1] + 1
        curve[played] = exploitability(go_in, rules).exploitability
        print(f"{played:9,} hands: exploitability {curve[played]:.2%} of the pot", flush=True)

    save_strategy(Strategy(rules, go_in), output)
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
