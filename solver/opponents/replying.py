"""The user's best play against a table, and what it risks if the reads are wrong."""

from collections.abc import Sequence
from dataclasses import replace

from games.rules import Rules
from solver.bots.players import Player
from solver.drop.profiles import EndlessError
from solver.exploit.reply import SOLVE, Reply, play_out
from solver.system import cache


def reply_and_risk(rules: Rules, others: Sequence[Player], pot: float | None, key: object) -> Reply:
    """`key` tells these players from any others, so that the cache can keep the work."""
    own_key = "risk of a reply", rules, pot, key
    if kept := cache.fetch(own_key):
        reply = play_out(rules, [SOLVE, *others], pot, key, kept["stopped"], rough=True)
    else:
        reply = _reply(rules, others, pot, key)
        kept = {"stopped": reply.standing.stopped, "against_good": against_good_play(reply)}
        cache.store(own_key, kept)
    reply.standing = replace(reply.standing, against_good=kept["against_good"])
    return reply


def against_good_play(reply: Reply) -> float | None:
    """What the reply earns if the others play the equilibrium; None if that has no finite value."""
    players = [reply.bot, *["equilibrium"] * len(reply.players)]
    try:
        stopped, in_turn = reply.standing.stopped, reply.rules.declare == "in-turn"
        return play_out(reply.rules, players, reply.pot, stopped=stopped, rough=in_turn).earnings
    except EndlessError:
        return None


def _reply(rules: Rules, others: Sequence[Player], pot: float | None, key: object) -> Reply:
    try:
        return play_out(rules, [SOLVE, *others], pot, key, rough=True)
    except EndlessError:  # real tables are often this loose, and their players still need a card
        return play_out(rules, [SOLVE, *others], pot, key, stopped=True, rough=True)
