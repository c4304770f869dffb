"""From the flags of `solve` and `advise` to a solution and one of its spots."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol, cast

from games import InputError, Rules
from games.errors import suggestion
from games.families import family_part
from solver.cli.options import RuleFlags, counts, option, words
from solver.cli.verdicts import Verdict
from solver.families import make_playbook, read_score, solve
from solver.files import load_solution
from solver.results.reply import ReplyBook
from solver.results.solution import Solution, Spot

if TYPE_CHECKING:
    from solver.opponents import HomeTable

# The flags that only some games take, and why not the others.
LACKS = {"took": "has no exchange", "earlier": "has one round a deal", "turned": "turns no card"}


@dataclass(frozen=True)
class SpotFlags:
    """Where in a game the player is."""

    legs: str | None = option("N,N", "Legs won, from seat 0 on.")
    lives: str | None = option("N,N", "Lives left, from seat 0 on.")
    before: str | None = option("out,in", "Every declaration so far, from seat 0 on.")
    took: str | None = option("N,N", "Cards taken by those who exchanged before you.")
    seat: int | None = option("N", "Your seat; 0 is on the dealer's left.")
    situation: str | None = option("TEXT", "What else you know, such as a card that you gave.")
    earlier: str | None = option(
        "'in,in; out,in'", "The declarations of the deal's earlier rounds."
    )
    turned: str | None = option("CARD", "The card that was turned for all to see.")

    @property
    def chosen(self) -> bool:
        """Whether any flag chooses among the spots of a score."""
        return self != SpotFlags(self.legs, self.lives, turned=self.turned)

    @property
    def actions(self) -> tuple[str, ...]:
        return tuple(word.lower() for word in words(self.before))

    @property
    def scores(self) -> dict[str, Any]:
        return {"legs": counts(self.legs, "--legs"), "lives": counts(self.lives, "--lives")}

    def score(self, rules: Rules) -> tuple[int, ...]:
        return read_score(rules, **self.scores)

    def check_turn(self, rules: Rules) -> None:
        """For a game in which each seat declares once in a round."""
        if (made := len(self.actions)) >= rules.seats:
            raise InputError(
                f"--before has {made} declarations, but at most {rules.seats - 1} come before "
                f"the last of {rules.seats} seats: shorten it, or raise --seats"
            )

    def find(self, solution: Solution) -> Spot:
        """The first spot that fits, where the situation is any part of the spot's own."""
        if self.earlier:
            raise InputError(
                "the listed spots are averaged over the earlier rounds: ask 'guts advise'"
            )
        solution.listed_spot(self.actions, self.seat)  # refuses actions that lead nowhere
        before, wanted = solution.listed(self.actions), (self.situation or "").strip().lower()
        fitting = [
            spot
            for spot in solution.spots
            if spot.before == before and (self.seat is None or spot.seat in (None, self.seat))
        ]
        if found := [spot for spot in fitting if wanted in spot.situation.lower()]:
            closest = min(found, key=lambda spot: len(spot.situation)) if wanted else found[0]
            return solution.made_sure(closest)
        known = [spot.situation for spot in fitting if spot.situation]
        cure = suggestion(wanted, known, f"try {known[0]!r}" if known else "leave out --situation")
        raise InputError(f"no spot here is {self.situation!r}: {cure}")


class Adviser(Protocol):
    """What each module of `solver.cli.advice` exports."""

    SAVES_EVERY_POT: bool  # whether a saved solution answers for other pots and scores too

    def own_flags(self, rules: Any, /) -> set[str]:
        """Those of `LACKS` that the game takes."""

    def check(self, rules: Any, place: SpotFlags, /) -> None:
        """Refuse a place that the rules cannot reach, so that nothing is solved in vain."""

    def verdict(self, rules: Any, cards: str, asked: "Question", /) -> Verdict: ...


@dataclass(frozen=True)
class Question:
    """A table and a place at it, as they were typed."""

    flags: RuleFlags
    place: SpotFlags
    reply: ReplyBook | None = None  # play against known others, in place of the equilibrium
    home: "HomeTable | None" = None  # those others, if a table file names them

    @cached_property
    def saved(self) -> Solution | None:
        path = None if self.reply else replace(self.flags, pot=None).saved_file()
        return load_solution(path) if path else None

    @cached_property
    def rules(self) -> Rules:
        known = self.reply or self.saved
        return known.rules if known else self.flags.rules()

    @property
    def adviser(self) -> Adviser:
        return cast(Adviser, family_part("solver.cli.advice", self.rules.family))

    def check(self) -> None:
        seat, seats = self.place.seat, self.rules.seats
        if self.saved and not self.adviser.SAVES_EVERY_POT:
            self.flags.saved_file(self.place.legs, self.place.lives)
        if seat is not None and not 0 <= seat < seats:
            raise InputError(f"--seat must be 0 to {seats - 1} at this table, not {seat}")
        for flag in LACKS.keys() - self.adviser.own_flags(self.rules):
            if getattr(self.place, flag) is not None:
                raise InputError(f"{self.rules.name} {LACKS[flag]}: leave out --{flag}")
        self.adviser.check(self.rules, self.place)

    def solution(self, **how: Any) -> Solution:
        """`how` is for CFR, as in `solve`."""
        pot, score = self.flags.dollars(), self.place.score(self.rules)
        if self.reply:
            return replace(
                self.reply.at(pot or self.reply.pot, score), notes=self.reply.solution.notes
            )
        if self.saved and (pot or score):
            return make_playbook(self.saved).at(pot or self.saved.pot, score or self.saved.score)
        return self.saved or solve(self.rules, pot, **self.place.scores, **how)
