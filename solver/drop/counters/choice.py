"""Which counter takes which table. None knows a rule by name: each is tried on the settlement."""

from functools import lru_cache

from games.drop import DropRules
from solver.drop.counters.counter import Counter, Roles
from solver.drop.counters.one_card import OneCard
from solver.drop.counters.one_way import OneWay
from solver.drop.counters.pairwise import Pairwise
from solver.drop.counters.races import Race
from solver.drop.counters.two_cards import TwoCards


@lru_cache(maxsize=64)
def counter_for(rules: DropRules, roles: Roles, winners_matter: bool) -> Counter:
    """The quickest that pays as the rules do; else the most general, whose misfit is sampled."""
    one_way = Race if winners_matter else OneWay
    return OneCard.fitted(rules, roles) or one_way.fitted(rules, roles) or Pairwise(rules, roles)


@lru_cache(maxsize=64)
def threshold_counter(rules: DropRules) -> TwoCards | None:
    """The exact one for a table where all play near one threshold, if these rules have one."""
    return TwoCards.fitted(rules, Roles((0,) * rules.seats))
