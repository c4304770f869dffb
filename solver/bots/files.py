"""Strategy files: JSON that says how often each hand goes in at each spot."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from games.arrays import Floats
from games.drop.ranking import hands
from games.drop.rules import drop_rules
from games.errors import InputError, first_fault
from games.hands import Hands
from games.loading import rules_from
from solver import files
from solver.bots.strategy import ANY_GAME, Strategy, spots
from solver.ranges import parse_range
from solver.results.reply import ReplyBook
from solver.results.solution import Solution
from solver.system.output import write_whole


def save_strategy(strategy: Strategy, path: str | Path) -> None:
    names = hands(strategy.rules).names[::-1]
    listed = [
        {"seat": seat, "before": before, "go_in": dict(zip(names, go_in[::-1], strict=True))}
        for (seat, before), go_in in zip(
            spots(strategy.rules), strategy.go_in.tolist(), strict=True
        )
    ]
    keys = files.rules_keys(strategy.rules) | {"spots": listed}
    write_whole(path, files.json_file("strategy", keys))


def load_player(path: str | Path) -> Strategy | Solution | ReplyBook:
    """A strategy file, or a saved solution or reply."""
    data = files.read_json(Path(path))
    if data["kind"] != "strategy":
        if not isinstance(result := files.reopen(data, path), Solution | ReplyBook):
            raise InputError(f"{path} holds a chart, which cannot play: save a solution instead")
        return result
    try:
        return _StrategyFile.model_validate(data).strategy(str(path))
    except ValidationError as error:
        cause = f"{first_fault(error, 3)}; see the format in docs/bots.md"
    except InputError as error:
        cause = str(error)
    raise InputError(f"in {path}, {cause}")


class _SpotFile(BaseModel):
    """Stands for every spot that it fits. A key that is left out fits any."""

    model_config = ConfigDict(defer_build=True, extra="forbid")

    seat: int | None = None
    before: tuple[str, ...] | None = None
    go_in: dict[str, Annotated[float, Field(ge=0, le=1)]] | str

    def fits(self, seat: int, before: tuple[str, ...]) -> bool:
        said = self.before and tuple(word.strip().lower() for word in self.before)
        return self.seat in (None, seat) and said in (None, before)

    def frequencies(self, named: Hands) -> Floats:
        if isinstance(self.go_in, str):
            return parse_range(self.go_in, named)
        go_in = np.zeros(len(named))
        go_in[[named.parse(hand) for hand in self.go_in]] = list(self.go_in.values())
        return go_in


class _StrategyFile(BaseModel):
    model_config = ConfigDict(defer_build=True, extra="forbid")

    format: int
    kind: str
    game: str = "house"
    rules: dict[str, Any] = {}
    seats: int | None = None
    spots: list[_SpotFile]

    def strategy(self, name: str) -> Strategy:
        seats = {} if self.seats is None else {"seats": self.seats}
        rules = drop_rules(
            rules_from({"game": self.game} | self.rules | seats), "a strategy", ANY_GAME
        )
        go_in = np.full((len(spots(rules)), len(hands(rules))), np.nan)
        for place, listed in enumerate(self.spots):
            fits = [listed.fits(*spot) for spot in spots(rules)]
            if not any(fits):
                raise InputError(f"spots.{place} is no spot of this table: check seat and before")
            go_in[fits] = listed.frequencies(hands(rules))
        for (seat, before), play in zip(spots(rules), go_in, strict=True):
            if np.isnan(play[0]):
                raise InputError(f"seat {seat} after [{','.join(before)}] has no play: add it")
        return Strategy(rules, go_in, name)
