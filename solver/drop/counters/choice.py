"""Which counter takes which table."""

from functools import lru_cache

from games.drop import DropRules
from solver.drop.counters.counter import Counter, Roles
from solver.drop.counters.one_card import OneCard
from solver.drop.counters.one_way import OneWay
from solver.drop.counters.pairwise import Pairwise

_MOST_SPLITS = 300  # of the roles into better and worse cards, for the count of single cards


@lru_cache(maxsize=64)
def counter_for(rules: DropRules, roles: Roles, winners_matter: bool) -> Counter:
    """The quickest that understands the rules; else the most general, which is then checked."""
    if OneCard.understands(rules) and (roles.sizes + 1).prod() <= _MOST_SPLITS:
        return OneCard(rules, roles)
    if OneWay.understands(rules) and rules.showdown != "high-low" and not winners_matter:
        return OneWay(rules, roles)
    return Pairwise(rules, roles)
