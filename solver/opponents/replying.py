"""The user's best play against a table."""

from solver.exploit import best_reply


def table_reply(home, pot):
    return best_reply(home.rules, home.bots(), pot=pot)
