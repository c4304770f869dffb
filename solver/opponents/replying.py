"""The user's best play against a table, and what it risks if the reads are wrong."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from games.rules import Rules
from solver.bots.players import Player
from solver.drop.profiles import EndlessError
from solver.exploit.reply import SOLVE, Reply, play_out
from solver.system.cache import remember


def reply_and_risk(rules: Rules, others: Sequence[Player], pot: float | None, key: object) -> Reply:
    """`key` tells these players from any others, so that the cache can keep the work."""
    reply_if = cache(partial(play_out, rules, [SOLVE, *others], pot, key, rough=True))

    def risk() -> dict[str, Any]:
        try:
            reply = reply_if(False)
        except EndlessError:  # real tables are often this loose, and still need a card
            reply = reply_if(True)
        return {"stopped": reply.standing.stopped, "against_good": against_good_play(reply)}

    found = remember(("risk of a reply", rules, pot, key), risk)
    reply = reply_if(found["stopped"])
    reply.standing = replace(reply.standing, **found)
    return reply


def against_good_play(reply: Reply) -> float | None:
    """What the reply earns if the others play the equilibrium; None if that has no finite value."""
    players = [reply.bot, *["equilibrium"] * len(reply.players)]
    try:
        stopped, in_turn = reply.standing.stopped, not reply.rules.together
        return play_out(reply.rules, players, reply.pot, stopped=stopped, rough=in_turn).earnings
    except EndlessError:
        return None
