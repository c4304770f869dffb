"""Teach a PyTorch network six-seat house guts by self-play, and score it.

scripts/run pip install '.[torch]'
scripts/run python scripts/train_network.py
"""

import argparse
import time
from typing import Any

import gymnasium
import torch
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from games import load_rules
from solver.bots import exploitability

TABLES = 1024
SOFTNESS = 0.01  # of the pot: actions that are this close in value are mixed
RULES = load_rules("house", seats=6)


class RanksAndPot(nn.Module):  # type: ignore[misc]
    """How many of each rank are held, and log(1 + pot). Seats and suits do not matter here."""

    def forward(self, observations: Any) -> Any:
        cards = observations[:, RULES.seats : RULES.seats + 52]
        return torch.hstack([cards.reshape(-1, 13, 4).sum(dim=2), observations[:, -2:-1]])


def pot_of(observations: Any) -> Any:
    return observations[:, -2].expm1()


def as_policy(network: Any) -> Any:
    """Any function from observations to chances can sit at a table, and be scored."""

    def policy(observations: Any) -> Any:
        with torch.no_grad():
            return (network(torch.as_tensor(observations)) / SOFTNESS).softmax(dim=1).numpy()

    return policy


def train(steps: int, seed: int) -> Any:
    """Q-learning, in shares of the pot. The opponents play by a slow average of the network."""
    torch.manual_seed(seed)
    network = nn.Sequential(
        RanksAndPot(), nn.Linear(14, 64), nn.ReLU(), nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 2)
    )
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.99))
    optimizer = torch.optim.Adam(network.parameters(), 0.01)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    env = gymnasium.make_vec(
        "solver.gym:Guts-v0",
        TABLES,
        game=RULES,
        against=as_policy(average),
        autoreset_mode="SameStep",
    )
    seen = torch.as_tensor(env.reset(seed=seed)[0])
    for _ in range(steps):
        values = network(seen)
        actions = torch.randint(2, (TABLES,))  # Q-learning may explore all the time
        after, reward, ended = map(torch.as_tensor, env.step(actions.numpy())[:3])
        with torch.no_grad():
            to_come = average(after).amax(dim=1) * pot_of(after) * ~ended
        target = (reward.float() + to_come) / pot_of(seen)
        optimizer.zero_grad()
        nn.functional.mse_loss(values[range(TABLES), actions], target).backward()
        optimizer.step()
        schedule.step()
        average.update_parameters(network)
        seen = after
    return average


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=3000, help=f"of {TABLES} hands each")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)
    policy = as_policy(train(options.steps, options.seed))
    print(f"Trained on {options.steps * TABLES:,} hands in {time.process_time():.0f} CPU seconds.")
    for name, player in (("random play", "random"), ("the network", policy)):
        score = exploitability(player, RULES)
        print(
            f"Against {name}, a best reply gains {score.exploitability:.2%} of the pot in one hand "
            f"({score.method}), and {score.whole_game:.2%} over the whole game."
        )


if __name__ == "__main__":
    main()
