"""Your own table: its rules, and how each of the people at it plays."""

import copy
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, cast

from games.drop import DropRules
from games.drop.ranking import hands
from games.drop.rules import drop_rules
from games.errors import InputError
from games.rules import Rules
from solver.bots.bot import Bot
from solver.bots.built_in import PlaybookBot
from solver.bots.players import check_typed_player, make_bots
from solver.exploit import Reply, cautious_reply
from solver.opponents.names import ME, checked_names, exact_name, find_name
from solver.opponents.replying import reply_and_risk
from solver.reading.baseline import Baseline, Situations
from solver.reading.habits import Habits, HabitualPlay
from solver.results.playbook import Playbook
from solver.results.solution import Solution

_NEWCOMER = re.compile(r"([^=>]+)=(.*)")


class HabitBot(PlaybookBot):
    def __init__(self, name: str, habits: Habits, baseline: Baseline, rules: DropRules) -> None:
        if hands(rules).names != baseline.hands.names:
            raise InputError(
                f"{name} was read with other hands than these rules deal or rank: leave those "
                f"rules as they are, or say how {name} plays, as in --players {name}=equilibrium"
            )
        if rules.passes:  # passed cards are not modelled, so the dealer takes the pot instead
            habits = habits.model_copy(update={"free_pots": 1.0})
        self._habitual, self._good = HabitualPlay(habits, baseline), baseline.playbook(rules)
        self._made_from = name, habits, baseline, rules
        start = self._good.solution
        super().__init__(Playbook(self._play(start.pot, start.score), self._play), name)

    def __reduce__(self) -> tuple[Any, ...]:
        return HabitBot, self._made_from

    def _play(self, pot: float, score: tuple[int, ...]) -> Solution:
        """Good play's solution, with this player's frequencies in place of its own."""
        good, rules = self._good.at(pot, score), self._made_from[-1]
        go_in = self._habitual.go_in(Situations.of((rules, spot, pot) for spot in good.spots))
        spots = (spot.playing(play) for spot, play in zip(good.spots, go_in, strict=True))
        return replace(good, pot=pot, spots=tuple(spots))


@dataclass(frozen=True, eq=False)
class HomeTable:
    """Get one from `load_table` or `read_table`. `tonight` chooses who sits down."""

    usual_rules: Rules  # those that the reads were made under, with the usual count of seats
    usual_pot: float
    players: Mapping[str, Habits]  # all but the user, clockwise from the user's left
    own: Habits | None = None  # how the user has played
    changes: Mapping[str, Any] | None = None  # to the rules, for tonight
    regulars: Mapping[str, Habits] = field(default_factory=dict)  # with those not here tonight
    bankroll: float | None = None  # the user's, if every reply is to be cautious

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
        """This table with only `names`, clockwise from the user's left, or with other rules.

        A newcomer comes with a way to play, as in "Joe=equilibrium" or "Joe=Ann".
        """
        known = {**self.regulars, **self.players}
        chosen = self.players if names is None else self._chosen(names, known)
        players = {name: chosen[name] for name in from_my_left(list(chosen))}
        if not players:
            raise InputError(f"name some of the players for tonight: {', '.join(known)}")
        if (seats := str(changes.pop("seats", "")).strip()) not in ("", str(len(players) + 1)):
            raise InputError(f"this table does not have {seats} seats: use --players, not --seats")
        changes = {**(self.changes or {}), **changes}
        return replace(self, players=players, changes=changes, regulars=known)

    def bots(self) -> list[Bot]:
        """The others, clockwise from the user's left, each under its player's name."""
        return list(self._bots)

    def playing_like(self, name: str) -> Bot | None:
        """The user, playing as "me" or another of the table does. None for any other text."""
        known = {ME: self.own, **self.regulars, **self.players}
        if (found := exact_name(name, list(known))) is None:
            return None
        if (habits := known[found]) is None:
            raise InputError("the table does not say how you play: add a player named me")
        return self._make_bots({ME if found == ME else f"like {found}": habits})[0]

    def reply(self, pot: float | None = None, bankroll: float | None = None) -> Reply:
        """The user's best play against tonight's players, for a game that starts at `pot`."""
        habits = [each.model_dump() for each in self.players.values()]
        key = self.usual_rules, self.usual_pot, habits
        if (bankroll := self.bankroll if bankroll is None else bankroll) is not None:
            return cautious_reply(self.rules, bankroll, self.bots(), pot=pot, key=key)
        return reply_and_risk(self.rules, self.bots(), pot, key)

    @cached_property
    def baseline(self) -> Baseline:
        cure = "give each player only a bot, such as equilibrium or mistakes:0.1"
        return Baseline(drop_rules(self.usual_rules, "a player with habits", cure), self.usual_pot)

    @cached_property
    def _bots(self) -> list[Bot]:
        return self._make_bots(self.players)

    def _make_bots(self, players: Mapping[str, Habits]) -> list[Bot]:
        plain = iter(make_bots([each.plays for each in players.values() if each.plain], self.rules))
        bots: list[Bot] = []
        for name, habits in players.items():
            if habits.plain:
                bots.append(copy.copy(next(plain)))
                bots[-1].name = name
            else:
                bots.append(HabitBot(name, habits, self.baseline, cast(DropRules, self.rules)))
        return bots

    def _chosen(self, typed: Sequence[str], known: Mapping[str, Habits]) -> dict[str, Habits]:
        everyone = {ME: self.own or Habits(plays="equilibrium"), **known}
        names, rest, chosen = list(everyone), list(typed), dict[str, Habits]()
        while rest:
            entry = rest.pop(0)
            if exact_name(entry, names) or not (newcomer := _NEWCOMER.fullmatch(entry)):
                name = names[find_name(entry, names, "tonight's player")]
                habits = everyone[name]
            else:
                (name,) = checked_names([newcomer[1]])
                name = exact_name(name, names) or name
                plays = newcomer[2].strip()
                with suppress(InputError):  # a range goes on past its commas
                    while rest and not exact_name(rest[0], names):
                        check_typed_player(f"{plays},{rest[0]}", self.usual_rules)
                        plays += f",{rest.pop(0)}"
                like = exact_name(plays, names)
                habits = everyone[like] if like else Habits(plays=plays)
            if name in chosen:
                raise InputError("one of tonight's players is named twice: name each once")
            chosen[name] = habits
        return chosen


def from_my_left(clockwise: Sequence[str]) -> tuple[str, ...]:
    """The others, starting after "me", or from the first if "me" is not among them."""
    me = list(clockwise).index(ME) if ME in clockwise else len(clockwise)
    return (*clockwise[me + 1 :], *clockwise[:me])
