"""The flags, prompts and sentences that the commands with bots share."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Option

from games import InputError, Rules
from games.envs.seeded import check_seed
from games.money import dollars
from games.table import POT_LIMIT
from solver.bots.players import Player, read_back
from solver.charts.words import accuracy_line
from solver.cli.options import TableFlags, flag, option
from solver.cli.results import printable
from solver.matches.games import USUAL_MAX_HANDS
from solver.results.reply import ReplyBook
from solver.results.solution import Accuracy

if TYPE_CHECKING:
    from solver.opponents import HomeTable

LONGEST_NAME = 40  # of a bot, in a table

AnySeed = Annotated[int | None, Option(metavar="N", help="Deal the same cards as another time.")]


def _number(says: str, default: int) -> Any:
    return flag(Option(metavar="N", help=says), default)


@dataclass(frozen=True)
class SeatFlags:
    """Who sits down, and how long one game may last."""

    bots: list[str] | None = option(
        "BOT",
        "The next player clockwise; may be repeated. One of equilibrium, card, adaptive, "
        "mistakes:0.1, random, always, never, a range such as '>=K2' or 22+,K9+, or a file. "
        "With --table, how you play: the best reply if left out, or me or a name for that read.",
        "--bot",
    )
    against: str = flag(Option(metavar="BOT", help="Who fills the other seats."), "equilibrium")
    max_hands: int = _number("Cut a game short, and share its pot, here.", USUAL_MAX_HANDS)


@dataclass(frozen=True)
class MatchFlags(SeatFlags):
    """For many games between bots. The names are those that `match` and `simulate` take."""

    games: int | None = option(
        "N", "Games to play.  [default: 100,000; 2,000 if played one by one]"
    )
    seed: int = _number("The same seed deals the same cards.", 0)
    jobs: int = _number("Processes to use, or -1 for one a core. Results do not change.", 1)

    def keywords(self, players: Sequence[Player]) -> dict[str, Any]:
        return vars(self) | {"bots": players}


def any_seed(seed: int | None) -> int:
    """The seed given, or a new one that is short enough to type again."""
    return secrets.randbelow(10**6) if seed is None else check_seed(seed)


def cut_short_line(cut_short: int, games: int, max_hands: int) -> str:
    if not cut_short:
        return "No game was cut short."
    return (
        f"{cut_short:,} of {games:,} games were cut short, at {max_hands} hands or a pot of "
        f"{dollars(POT_LIMIT, short=True)}, and their pots shared."
    )


def range_lines(players: Iterable[str], rules: Rules) -> list[str]:
    """Each range among the players read back in words, so that a slip of the pen shows."""
    ranges = (player for player in dict.fromkeys(players) if player.strip().lower() != "solve")
    said = ((player, read_back(player, rules)) for player in ranges)
    return [f"{short_name(player)} {words}." for player, words in said if words]


def home_lines(home: "HomeTable") -> list[str]:
    """Who sits at a table, and how each is taken to play."""
    from solver.opponents.read_words import read_sentence

    return [read_sentence(name, habits, home) for name, habits in home.players.items()]


def lineup(flags: TableFlags, terms: SeatFlags) -> tuple[Sequence[Player], list[str]]:
    """The players that `against` is to follow, clockwise, and sentences on how they play."""
    rules, home, named, against = flags.rules(), flags.home, terms.bots or (), terms.against
    if home and (against != "equilibrium" or len(named) + bool(flags.bankroll) > 1):
        raise InputError("the table names the others: give one --bot for you, or --bankroll")
    others = home.bots() if home else named
    seated = [*named, against][: rules.seats - bool(flags.bankroll)]
    reads = home_lines(home) if home else range_lines(seated, rules)
    if flags.bankroll or (home and not named and rules.family == "drop"):
        reply = cast(ReplyBook, flags.reply(flags.dollars(), named, against))
        return [reply, *others], [*(reply.solution.notes if flags.bankroll else ()), *reads]
    if home:
        own, said = own_player(home, named[0] if named else "equilibrium")
        return [own, *others], [*said, *reads]
    return named, reads


def own_player(home: "HomeTable", typed: str) -> tuple[Player, list[str]]:
    """How the user plays at a table: as one of its people does, or as any bot."""
    like = home.playing_like(typed)
    return (like, []) if like else (typed, range_lines([typed], home.rules))


def short_name(bot: str) -> str:
    name = printable(" ".join(bot.split()))
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 3]}..."


def unconverged_lines(accuracy: Accuracy | None) -> list[str]:
    if accuracy is None or not accuracy.missed:
        return []
    return [f"The solution in play falls short. {accuracy_line(accuracy)}"]
