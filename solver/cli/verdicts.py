"""What `guts advise` says of one hand, in any game."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import typer

from games import Rules
from games.arrays import Floats
from games.money import HALF_CENT, dollars
from solver.charts.spots import UNREACHED_NOTE, unreached
from solver.charts.text import paragraphs
from solver.charts.words import accuracy_line, rules_line, spot_name, state_line
from solver.files import accuracy_keys, json_file, rules_keys
from solver.results.solution import Accuracy, Solution, Spot


class Verdict(NamedTuple):
    rules: Rules
    accuracy: Accuracy
    hand: str
    play: str  # such as "in 34%, out 66%"
    lines: Sequence[str]  # for a reader
    keys: dict[str, Any]  # for a program

    def text(self) -> str:
        return f"{typer.style(f'{self.hand}: {self.play}.', bold=True)}\n{paragraphs(self.lines)}"

    def json(self) -> str:
        about = accuracy_keys(self.accuracy) | rules_keys(self.rules)
        return json_file("advice", {"hand": self.hand} | self.keys | about)


def looked_up(
    solution: Solution,
    spot: Spot,
    hand: int,
    more: Sequence[str] = (),
    equilibrium: bool = True,
    **more_keys: Any,
) -> Verdict:
    """The hand's row of a solution, which is an `equilibrium` or a reply to known players."""
    frequency, values = spot.frequency[:, hand], spot.values[:, hand]
    place = filter(None, (rules_line(solution.rules), state_line(solution), spot_name(spot)))
    lines = [played_line(spot.actions, frequency, values), *more]
    lines += [UNREACHED_NOTE] * (equilibrium and unreached(spot)) + [f"{'. '.join(place)}."]
    if equilibrium and (solution.method != "exact" or not solution.converged):
        lines.append(accuracy_line(solution.accuracy))
    keys = {
        "play": dict(zip(spot.actions, frequency, strict=True)),
        "values": dict(zip(spot.actions, values, strict=True)),
        "turns": None,
        **more_keys,
        **{key: getattr(spot, key) for key in ("seat", "before", "situation", "reach")},
        "pot": solution.pot,
        "score": solution.score,
    }
    said = solution.hands[hand], spot.play(hand), [*lines, *solution.notes]
    return Verdict(solution.rules, solution.accuracy, *said, keys)


def played_line(names: Sequence[str], frequency: Floats, values: Floats) -> str:
    """As `worth_line`, unless the values differ only by a solver's error in a near tie."""
    close = (frequency > 0) | (values == np.nanmax(values))
    if close.sum() == 1 or np.ptp(values[close]) < HALF_CENT:
        return worth_line(names, values)
    listed = " and ".join(name for name, each in zip(names, close, strict=True) if each)
    worth = dollars(float(frequency[close] @ values[close]))
    doubt = "" if (frequency[close] > 0).all() else ", and too close to call"
    return f"{listed.capitalize()} are worth about the same{doubt}: {worth}."


def worth_line(
    names: Sequence[str], values: Floats, margins: Floats | None = None, lead_margin: float = 0.0
) -> str:
    """Such as "In is worth $0.09 and out -$0.42, so in gains $0.50."."""
    best, *others = [a for a in np.argsort(-values, kind="stable") if not np.isnan(values[a])]
    said = [_give_or_take(v, 0 if margins is None else margins[a]) for a, v in enumerate(values)]
    line = f"{names[best].capitalize()} is worth {said[best]}"
    if not others:
        return f"{line}, and there is no other choice."
    *middle, last = (f"{names[other]} {said[other]}" for other in others)
    line = f"{', '.join([line, *middle])} and {last}"
    gain = values[best] - values[others[0]]
    if gain < HALF_CENT and lead_margin < HALF_CENT:
        return f"{line}: there is under a cent between them."
    doubt = ", which is too close to call" * bool(gain <= lead_margin)
    return f"{line}, so {names[best]} gains {_give_or_take(gain, lead_margin)}{doubt}."


def _give_or_take(amount: float, margin: float) -> str:
    if np.isnan(amount):
        return ""
    return dollars(amount) + (f" ± {dollars(margin)}" if margin >= HALF_CENT else "")
