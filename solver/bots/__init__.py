"""Bots, and what they are for: matches, simulations, and measuring a policy of your own."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from solver.bots.bot import BatchBot, Bot
    from solver.bots.cards import CardBot
    from solver.bots.files import save_strategy
    from solver.bots.players import make_bot
    from solver.bots.strategy import Strategy, spots
    from solver.bots.to_openspiel import SpielBot, SpielPolicy
    from solver.matches.match import Earnings, Match, match
    from solver.matches.night import Night
    from solver.matches.simulation import Simulation, my_night, simulate
    from solver.policies.exploitability import exploitability, strategy_of

__all__ = [
    "BatchBot",
    "Bot",
    "CardBot",
    "Earnings",
    "Match",
    "Night",
    "Simulation",
    "SpielBot",
    "SpielPolicy",
    "Strategy",
    "exploitability",
    "make_bot",
    "match",
    "my_night",
    "save_strategy",
    "simulate",
    "spots",
    "strategy_of",
]

_HOMES = {
    "solver.bots.bot": ("BatchBot", "Bot"),
    "solver.bots.cards": ("CardBot",),
    "solver.bots.files": ("save_strategy",),
    "solver.bots.players": ("make_bot",),
    "solver.bots.strategy": ("Strategy", "spots"),
    "solver.bots.to_openspiel": ("SpielBot", "SpielPolicy"),
    "solver.matches.match": ("Earnings", "Match", "match"),
    "solver.matches.night": ("Night",),
    "solver.matches.simulation": ("Simulation", "my_night", "simulate"),
    "solver.policies.exploitability": ("exploitability", "strategy_of"),
}


def __getattr__(name: str) -> Any:
    """Import on first use: most are built on bots, and advice needs few of them."""
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(home), name)
    raise AttributeError(f"module 'solver.bots' has no attribute {name!r}")
