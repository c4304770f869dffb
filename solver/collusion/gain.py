"""The way in: a team's gain, how it was found, and what three house rules do to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.errors import InputError
from games.money import parse_dollars
from games.rules import Rules
from solver.collusion import limits
from solver.collusion.game import TeamGame
from solver.collusion.habits import TeamPlan, members_in, plans_at
from solver.collusion.signals import can_list
from solver.drop.count import count_doubt
from solver.drop.counters.signed_decks import exact_order
from solver.drop.profiles import EndlessError
from solver.system.progress import track

TARGET = 1e-3  # of the pot
TRIAL_CAP = 30  # antes, as in the house game

Method = Literal["exact", "approximate", "sampled", "lower-bound"]


@dataclass(frozen=True, eq=False)
class Collusion:
    """Money is in dollars a game, net of antes, and averaged over who deals first."""

    rules: DropRules
    pot: float
    members: tuple[int, ...]  # players, numbered clockwise
    signals: bool
    defended: bool
    losses: dict[int, float]  # by each other player
    method: Method
    margin: float  # about how far `team_share` may be off; 95%, where deals were sampled
    cards_counted: int  # about how many cards of a deal have their removal counted together
    game: TeamGame = field(repr=False)

    @property
    def gain(self) -> float:
        return sum(self.losses.values())

    @property
    def honest_share(self) -> float:
        return len(self.members) / self.rules.seats

    @property
    def team_share(self) -> float:
        """The team's part of the pot's worth."""
        return self.honest_share + self.gain / self.pot

    @property
    def converged(self) -> bool | None:
        """None for a lower bound whose search came to rest: a better plan may exist."""
        if self.game.unsettled > TARGET or self.game.equilibrium.accuracy.missed:
            return False
        return None if self.method == "lower-bound" else True

    def plans(self, pot: float | None = None) -> list[TeamPlan]:
        """How the team plays the solved pot nearest to this one, for each place of the deal."""
        return plans_at(self.game, self.pot if pot is None else parse_dollars(pot, "pot"))

    def members_in(self, honest: bool = False) -> Floats:
        """[count]: how often so many members go in at the first pot."""
        return members_in(self.game, honest)


class RuleEffect(NamedTuple):
    """The same team with one rule changed."""

    rule: str
    value: Any
    found: Collusion | None
    refusal: InputError | None = None

    @property
    def endless(self) -> bool:
        return isinstance(self.refusal, EndlessError)


def collude(
    rules: Rules,
    team: int | Sequence[int] = 2,
    *,
    signals: bool = False,
    defended: bool = False,
    pot: float | None = None,
    work: float = limits.USUAL_WORK,
) -> Collusion:
    """`team` is how many sit side by side, or else their places, numbered clockwise from 0.

    More `work` counts card removal further.
    """
    drop = limits.checked_rules(rules)
    members = limits.checked_team(drop, team, signals, defended)
    pot = drop.read_pot(pot)

    game = TeamGame(drop, members, pot, signals, defended)
    order = limits.order_for(game.later.space, len(members), signals, defended, work)
    doubt, losses, whole = game.solve(order), game.losses(), order == exact_order(drop)
    gains = [*map(game.gain_to, range(0 if whole else order)), sum(losses.values())]
    removal = count_doubt([np.array(gain / pot) for gain in gains], whole, 0.1)
    if not order and not whole:
        removal = np.array(1 / len(drop.deck))
    method: Method = "lower-bound"
    if signals and not drop.passes:  # no plan that passes cards is tried
        exact = whole and len(game.later.pots) == 1 and not defended
        method = (
            ("exact" if exact else "approximate") if can_list(drop, len(members)) else "sampled"
        )
    counted, margin = drop.cards_needed if whole else 2 * order + 1, float(removal) + doubt
    return Collusion(drop, pot, members, signals, defended, losses, method, margin, counted, game)


def rule_effects(found: Collusion) -> list[RuleEffect]:
    """With the weenie rule, the dummy and the cap each in turn switched."""
    rules = found.rules
    switched = {
        "weenie": not rules.weenie,
        "dummy": "lone" if rules.dummy == "none" else "none",
        "cap": round(TRIAL_CAP * rules.ante, 8) if rules.cap is None else None,
    }
    return [_effect(found, rule, value) for rule, value in track(switched.items(), "Comparing")]


def _effect(found: Collusion, rule: str, value: Any) -> RuleEffect:
    try:
        changed = collude(
            found.rules.replace(**{rule: value}),
            found.members,
            signals=found.signals,
            defended=found.defended,
            pot=found.pot,
            work=limits.USUAL_WORK / 4,
        )
    except InputError as refusal:
        return RuleEffect(rule, value, None, refusal)
    return RuleEffect(rule, value, changed)
