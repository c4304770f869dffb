"""Results as versioned JSON that reopens whole. `docs/files.md` describes the keys."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import pydantic_core
from pydantic import ValidationError

from games.arrays import Floats
from games.drop.ranking import hands as drop_hands
from games.drop.rules import drop_rules
from games.errors import InputError, first_fault
from games.rules import Rules
from games.text_files import check_format, read_file
from solver.files.schemas import ACCURACY_KEYS, BreakFile, ChartFile, ReplyFile, SolutionFile
from solver.results.breaks import BreakPoints
from solver.results.chart import Chart
from solver.results.reply import MAX_SAVED_STATES, ReplyBook
from solver.results.solution import Accuracy, Solution, Spot
from solver.system.output import write_whole
from solver.system.progress import track

FORMAT = 1
KINDS = ("solution", "chart", "break-points", "reply", "strategy")  # the last: bots
OTHER_FORMATS = (".csv", ".tsv", ".xlsx", ".toml", ".html", ".htm", ".pdf", ".png", ".svg", ".gz")
MAX_BYTES = 500_000_000

Result = Solution | Chart | ReplyBook | Sequence[BreakPoints]


def save(result: Result, path: str | Path) -> None:
    if (suffix := Path(path).suffix.lower()) in OTHER_FORMATS:
        raise InputError(
            f"a saved result is JSON, so {path} would mislead: name a .json file, and then make "
            f"the other with 'guts chart FILE.json -o FILE{suffix}'"
        )
    write_whole(path, to_json(result))


def to_json(result: Result) -> str:
    if isinstance(result, Solution):
        return json_file("solution", _solution_keys(result))
    if isinstance(result, ReplyBook):
        return json_file("reply", reply_keys(result))
    if isinstance(result, Chart):
        return json_file("chart", _chart_keys(result))
    if isinstance(result, Sequence) and all(isinstance(t, BreakPoints) for t in result):
        return json_file("break-points", {"tables": [_break_keys(table) for table in result]})
    raise InputError(
        f"this {type(result).__name__} cannot be saved: give one solution, chart or reply, "
        "or a list of break points"
    )


def json_file(kind: str, keys: dict[str, Any]) -> str:
    """With the format and the kind, by which a reader knows it."""
    return json_text({"format": FORMAT, "kind": kind} | keys)


def json_text(data: Any) -> str:
    """Strict JSON: a NaN, which marks a hand that cannot be held, becomes null."""
    text = pydantic_core.to_json(data, indent=2, inf_nan_mode="null", fallback=lambda a: a.tolist())
    return text.decode() + "\n"


def load(path: str | Path) -> Result:
    """Reopen whatever `save` or a command's `--format json` wrote."""
    return reopen(read_json(Path(path)), path)


def reopen(data: dict[str, Any], path: str | Path) -> Result:
    """The result whose keys `read_json` gave."""
    if data["kind"] == "strategy":
        raise InputError(f"{path} holds a strategy, with no values: give it to a command as --bot")
    try:
        if data["kind"] == "solution":
            return SolutionFile.model_validate(data).solution()
        if data["kind"] == "reply":
            return ReplyFile.model_validate(data).reply()
        if data["kind"] == "chart":
            return ChartFile.model_validate(data).chart()
        return tuple(table.break_points() for table in BreakFile.model_validate(data).tables)
    except ValidationError as error:
        cause = first_fault(error)
    except InputError as error:
        cause = str(error)
    raise InputError(f"{path} is damaged ({cause}): solve and save it again")


def load_solution(path: str | Path) -> Solution:
    """A saved solution, or a saved reply's at its first pot."""
    result = load(path)
    if isinstance(result, ReplyBook):
        return result.solution
    if not isinstance(result, Solution):
        raise InputError(f"{path} holds a chart: open it with 'guts chart', or save a solution")
    return result


def load_reply(path: str | Path) -> ReplyBook | None:
    """None if the file holds another kind of result."""
    data = read_json(Path(path))
    return cast(ReplyBook, reopen(data, path)) if data["kind"] == "reply" else None


def accuracy_keys(accuracy: Accuracy) -> dict[str, Any]:
    figures = {ACCURACY_KEYS.get(name, name): figure for name, figure in vars(accuracy).items()}
    measured = {key: figure for key, figure in figures.items() if figure is not None}
    return measured | {"converged": accuracy.converged}


def rules_keys(rules: Rules) -> dict[str, Any]:
    return {"game": rules.game, "rules": rules.model_dump(), "seats": rules.seats}


def _solution_keys(solution: Solution) -> dict[str, Any]:
    keys = {
        "kind": "solution",
        **rules_keys(solution.rules),
        "pot": solution.pot,
        "score": solution.score,
        **accuracy_keys(solution.accuracy),
        "threshold": solution.threshold,
        "seat_values": solution.seat_values,
        "pot_growth": solution.pot_growth,
        "notes": solution.notes,
    }
    spots = [_spot_keys(spot, solution.hands) for spot in solution.spots]
    keys |= dict(solution.details) | {"hands": solution.hands, "spots": spots}
    return keys | ({"keeps": solution.keeps.arrays()} if solution.keeps else {})


def _spot_keys(spot: Spot, hands: Sequence[str]) -> dict[str, Any]:
    def by_hand(figures: Floats) -> dict[str, float]:
        return dict(zip(hands[::-1], figures[::-1].tolist(), strict=True))

    return {
        "seat": spot.seat,
        "before": spot.before,
        "situation": spot.situation,
        "reach": spot.reach,
        "go_in": by_hand(spot.go_in),
        "value_in": by_hand(spot.value_in),
        "value_out": by_hand(spot.value_out),
        "extra": {name: by_hand(figures) for name, figures in spot.more_figures.items()},
    }


def reply_keys(reply: ReplyBook) -> dict[str, Any]:
    if len(reply.states) > MAX_SAVED_STATES:
        raise InputError(
            f"this reply has over {MAX_SAVED_STATES:,} pots and scores, which is too many to save: "
            "keep its table file instead"
        )
    from solver.ranges import format_range

    standing, dealt = asdict(reply.standing), drop_hands(drop_rules(reply.rules, "a reply"))
    head = rules_keys(reply.rules) | {"pot": reply.pot, "opponents": standing.pop("players")}
    solutions = [reply.at(*state) for state in track(reply.states, "Saving")]
    plays = [
        {
            "pot": each.pot,
            "score": each.score,
            "seat": spot.seat,
            "before": spot.before,
            "range": format_range(spot.go_in, dealt),
        }
        for each in solutions
        for spot in each.spots
    ]
    saved = [_solution_keys(replace(each, notes=())) for each in solutions]
    return head | standing | {"play": plays, "solutions": saved}


def _chart_keys(chart: Chart) -> dict[str, Any]:
    return {
        "game": chart.rules.game,
        "rules": chart.rules.model_dump(),
        "varies": chart.varies,
        **accuracy_keys(chart.accuracy),
        "title": chart.title,
        "row_heading": chart.row_heading,
        "column_heading": chart.column_heading,
        "notes": chart.notes,
        "cells": [asdict(cell) for cell in chart.cells],
    }


def _break_keys(table: BreakPoints) -> dict[str, Any]:
    stretches, last = [], np.zeros(len(table.hands))
    for stretch in table.stretches:
        changes = {table.hands[h]: stretch.go_in[h] for h in np.flatnonzero(stretch.go_in != last)}
        cents = {"first_cents": stretch.first_cents, "last_cents": stretch.last_cents}
        stretches.append(cents | {"changes": changes})
        last = stretch.go_in
    return rules_keys(table.rules) | accuracy_keys(table.accuracy) | {"stretches": stretches}


def read_json(path: Path) -> dict[str, Any]:
    """The keys of a file whose format and kind this release knows."""
    content = read_file(path, MAX_BYTES, "a saved result")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is cut off or is not JSON ({error}): save it again") from None
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int):
        check_format(path, version, FORMAT)
    if version != FORMAT or data.get("kind") not in KINDS:
        raise InputError(
            f'{path} is not a saved result: it needs "format": {FORMAT} and a "kind" of '
            f"{', '.join(KINDS)}; write one with 'guts solve -o FILE.json'"
        )
    return dict(data)
