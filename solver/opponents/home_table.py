"""Your own table: its rules, and how each of the people at it plays."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from games.drop import DropRules
from games.errors import InputError
from games.rules import Rules
from solver.bots.bot import Bot
from solver.bots.players import make_bots
from solver.exploit.reply import Reply, one_drop
from solver.opponents.habits import HabitBot, Habits
from solver.opponents.names import ME, find_name
from solver.opponents.replying import reply_and_risk
from solver.opponents.yardstick import Yardstick


@dataclass(frozen=True, eq=False)
class HomeTable:
    """Get one from `load_table` or `read_table`. `tonight` chooses who sits down."""

    usual_rules: Rules  # those that the reads were made under, with the usual count of seats
    usual_pot: float
    players: Mapping[str, Habits]  # all but the user, clockwise from the user's left
    own: Habits | None = None  # how the user has played
    changes: Mapping[str, Any] | None = None  # to the rules, for tonight

    @cached_property
    def rules(self) -> Rules:
        """Tonight's, with a seat for each player and one for the user."""
        seats = len(self.players) + 1
        if seats > self.usual_rules.max_seats:
            raise InputError(
                f"this game seats at most {self.usual_rules.max_seats}, and the table has {seats}: "
                "name tonight's with --players"
            )
        return self.usual_rules.replace(**self.changes or {}, seats=seats)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.players)

    @property
    def everyone(self) -> dict[str, Habits]:
        """The players, and last the user if their play is known."""
        return {**self.players, **({ME: self.own} if self.own else {})}

    def tonight(self, names: Sequence[str] | None = None, **changes: Any) -> Self:
        """This table with only `names`, clockwise from the user's left, or with other rules."""
        everyone = (ME, *self.names)
        chosen = [everyone[find_name(name, everyone, "tonight's player")] for name in names or ()]
        if len(set(chosen)) < len(chosen):
            raise InputError("one of tonight's players is named twice: name each once")
        seated = from_my_left(chosen) if names is not None else self.names
        if not seated:
            raise InputError(f"name some of the players for tonight: {', '.join(self.names)}")
        players = {name: self.players[name] for name in seated}
        if (seats := str(changes.pop("seats", "")).strip()) not in ("", str(len(players) + 1)):
            raise InputError(f"this table does not have {seats} seats: use --players, not --seats")
        return replace(self, players=players, changes={**(self.changes or {}), **changes})

    def bots(self) -> list[Bot]:
        """The others, clockwise from the user's left, each under its player's name."""
        return [self._bots[name] for name in self.players]

    def own_bot(self) -> Bot:
        """The user, playing as the notebook shows."""
        if self.own is None:
            raise InputError("the table does not say how you play: add a player named me")
        return self._make_bots({ME: self.own})[ME]

    def reply(self, pot: float | None = None) -> Reply:
        """The user's best play against tonight's players, for a game that starts at `pot`."""
        habits = [each.model_dump() for each in self.players.values()]
        key = self.usual_rules, self.usual_pot, habits
        return reply_and_risk(one_drop(self.rules), self.bots(), pot, key)

    @cached_property
    def yardstick(self) -> Yardstick:
        if not isinstance(self.usual_rules, DropRules):
            raise InputError(
                f"habits are for games with one drop a deal, and {self.usual_rules.name} is not "
                "one: give each player only a bot, such as equilibrium or mistakes:0.1"
            )
        return Yardstick(self.usual_rules, self.usual_pot)

    @cached_property
    def _bots(self) -> dict[str, Bot]:
        return self._make_bots(self.players)

    def _make_bots(self, players: Mapping[str, Habits]) -> dict[str, Bot]:
        plain = {name: habits.plays for name, habits in players.items() if habits.plain}
        bots: dict[str, Bot] = {}
        for name, bot in zip(plain, make_bots(list(plain.values()), self.rules), strict=True):
            bots[name] = copy.copy(bot)
            bots[name].name = name
        for name in players.keys() - plain:
            assert isinstance(self.rules, DropRules)
            bots[name] = HabitBot(name, players[name], self.yardstick, self.rules)
        return bots


def from_my_left(clockwise: Sequence[str]) -> tuple[str, ...]:
    """The others, starting after "me", or from the first if "me" is not among them."""
    me = list(clockwise).index(ME) if ME in clockwise else len(clockwise)
    return (*clockwise[me + 1 :], *clockwise[:me])
