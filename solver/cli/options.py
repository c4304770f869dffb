"""The flags that are the same on every command."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cached_property, wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from games import InputError, Rules, load_rules
from games.money import parse_dollars

if TYPE_CHECKING:
    from solver.opponents import HomeTable
    from solver.results.reply import ReplyBook


def output_file(typed: str) -> Path | None:
    """None for "-", which means standard output."""
    return None if typed == "-" else Path(typed)


Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        parser=output_file,
        help="Write to this file; - is standard output, the default.",
    ),
]


def flag(told: Any, default: Any) -> Any:
    """A field of a dataclass of flags, with what typer is told of it."""
    return field(default=default, metadata={"typer": told})


def option(metavar: str | None, says: str, *names: str) -> Any:
    return flag(Option(*names, metavar=metavar, help=says), None)


def format_option(formats: Sequence[str]) -> Any:
    """To annotate the parameter that `choose_format` reads."""
    return Option("--format", metavar="NAME", help=f"{', '.join(formats)}; or from FILE's suffix.")


@dataclass(frozen=True)
class RuleFlags:
    """A command with `flags` of this type takes GAME in its place, and all of these flags."""

    game: str = flag(Argument(metavar="GAME", help="A name from 'guts games', or a file."), "house")
    seats: str | None = option("N", "Players at the table.")
    weenie: bool | None = option(None, "If nobody goes in, the best hand matches the pot.")
    ante: str | None = option("DOLLARS", "Each player's ante.")
    cap: str | None = option("DOLLARS", "The most that a match costs, or 'none'.")
    pot: str | None = option("DOLLARS", "The pot now; the antes if left out.")
    settings: list[str] | None = option("KEY=VALUE", "Change any rule; may be repeated.", "--set")
    effort: str | None = option("N", "Work to spend on a game of several rounds.  [default: 3.5]")

    def changes(self) -> dict[str, Any]:
        """The rules that the flags change, as typed."""
        flags = {"seats": self.seats, "weenie": self.weenie, "ante": self.ante, "cap": self.cap}
        changes = {key: value for key, value in flags.items() if value is not None}
        for setting in self.settings or ():
            key, equals, value = (part.strip() for part in setting.partition("="))
            if not equals:
                raise InputError(f"--set takes key=value, as in dummy=none, not {setting!r}")
            if key.lower() in changes:
                raise InputError(f"the rule {key!r} is given twice: keep one")
            changes[key.lower()] = re.sub(r"""^(["'])(.*)\1$""", r"\2", value)
        return changes

    def rules(self, **defaults: Any) -> Rules:
        """The game's rules as the flags change them. `defaults` stand in for flags left out."""
        return load_rules(self.game, **defaults | self.changes())

    @contextmanager
    def spending_effort(self) -> Iterator[None]:
        """Set GUTS_EFFORT meanwhile, which reaches every solve, in worker processes too."""
        if self.effort is None:
            yield
            return
        if self.names_result or replace(self, seats=None).rules().family != "rounds":
            raise InputError("--effort is for solving a game of several rounds: leave it out")
        usual = os.environ.get("GUTS_EFFORT", "")
        os.environ["GUTS_EFFORT"] = self.effort
        try:
            yield
        finally:
            os.environ["GUTS_EFFORT"] = usual

    @property
    def names_result(self) -> bool:
        return Path(self.game).suffix.lower() == ".json"

    def saved_file(self, *others: object) -> Path | None:
        """The saved result that GAME names, if it does. `others` are flags that need a solve."""
        if self.names_result and (
            self.changes() or any(f is not None for f in (self.pot, *others))
        ):
            raise InputError(
                f"{self.game} is solved already, so its rules, pots and score are fixed: "
                "leave out the flags that change them, or name a game"
            )
        return Path(self.game) if self.names_result else None

    def dollars(self) -> float | None:
        """The pot, if one was given."""
        return None if self.pot is None else parse_dollars(self.pot, "pot")


@dataclass(frozen=True)
class TableFlags(RuleFlags):
    """For a command where a table file may take the place of the game and the opponents."""

    table: Path | None = option("FILE", "Your table's rules and players, as 'guts read' writes.")
    players: str | None = option("Ann,Bob", "Who plays, from your left; a newcomer as Joe=BOT.")
    bankroll: str | None = option("DOLLARS", "Play with caution, as one who hates to lose this.")

    @cached_property
    def home(self) -> "HomeTable | None":
        """Tonight's table, if there is a table file."""
        if self.table is None:
            if self.players is not None:
                raise InputError("--players chooses from a table file: add --table FILE")
            return None
        if self.game != RuleFlags.game:
            raise InputError(f"{self.table} names the game: leave out {self.game!r}")
        from solver.opponents import load_table
        from solver.opponents.names import typed_names

        names = None if self.players is None else typed_names(self.players)
        tonight = load_table(self.table).tonight(names, **self.changes())
        return replace(tonight, bankroll=self._bankroll)

    @property
    def _bankroll(self) -> float | None:
        return None if self.bankroll is None else parse_dollars(self.bankroll, "--bankroll")

    def check_unnamed(self, others_named: bool) -> None:
        if self.home and others_named:
            raise InputError("the table names the others: leave out --bot and --against")

    def rules(self, **defaults: Any) -> Rules:
        return self.home.rules if self.home else super().rules(**defaults)

    def reply(
        self, pot: float | None = None, bots: Sequence[str] = (), against: str = "equilibrium"
    ) -> "ReplyBook | None":
        """The user's play against the table, or with a bankroll, or as saved in GAME; if any."""
        if self.home:
            return self.home.reply(pot)
        if (bankroll := self._bankroll) and not self.saved_file(bankroll):
            from solver.exploit import cautious_reply

            if not (self.seats or "0").strip().isdecimal():
                raise InputError("cautious play is for one table: give --seats a single count")
            return cautious_reply(self.rules(), bankroll, bots, against=against, pot=pot)
        from solver.files import load_reply

        path = replace(self, pot=None).saved_file()
        return load_reply(path) if path else None


def spread_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of each dataclass among a command's parameters as its own."""
    own, spread = signature(command, eval_str=True).parameters.values(), []
    groups: dict[str, Any] = {
        each.name: each.annotation for each in own if is_dataclass(each.annotation)
    }
    for each in own:
        if each.name not in groups:
            spread.append(each.replace(kind=Parameter.KEYWORD_ONLY))
        for one in fields(each.annotation) if each.name in groups else ():
            told = Annotated[one.type, one.metadata["typer"]]  # type: ignore[name-defined]
            spread.append(
                Parameter(one.name, Parameter.KEYWORD_ONLY, default=one.default, annotation=told)
            )

    @wraps(command)
    def gathering(**given: Any) -> None:
        for name, kind in groups.items():
            given[name] = kind(**{one.name: given.pop(one.name) for one in fields(kind)})
        with given["flags"].spending_effort() if "flags" in groups else nullcontext():
            command(**given)

    gathering.__signature__ = Signature(spread)  # type: ignore[attr-defined]
    gathering.__annotations__ = {parameter.name: parameter.annotation for parameter in spread}
    return gathering


def words(text: str | None) -> list[str]:
    """The items of a typed list, such as "out, in"."""
    return re.findall(r"[^,\s]+", text or "")


def counts(text: str | None, flag: str) -> tuple[int, ...]:
    """The whole numbers of a list such as "2,0", which was given for `flag`."""
    if not all(re.fullmatch(r"\d{1,9}", word) for word in words(text)):
        raise InputError(f"{flag} takes a whole number for each seat, as in 2,1, not {text!r}")
    return tuple(map(int, words(text)))
