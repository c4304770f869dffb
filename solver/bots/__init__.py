"""Bots, and what they are for: matches, simulations, and measuring a policy of your own."""

from typing import TYPE_CHECKING, Any

from solver.bots.bot import BatchBot, Bot
from solver.bots.cards import CardBot
from solver.bots.files import save_strategy
from solver.bots.players import make_bot
from solver.bots.strategy import Strategy, spots
from solver.matches.match import Earnings, Match, match
from solver.matches.night import Night, my_night
from solver.matches.simulation import Simulation, simulate
from solver.policies.exploitability import exploitability, strategy_of

if TYPE_CHECKING:
    from solver.bots.to_openspiel import SpielBot, SpielPolicy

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


def __getattr__(name: str) -> Any:
    """OpenSpiel's policies take a second to import, which no command should have to wait for."""
    if name not in ("SpielBot", "SpielPolicy"):
        raise AttributeError(f"module 'solver.bots' has no attribute {name!r}")
    from solver.bots import to_openspiel

    return getattr(to_openspiel, name)
