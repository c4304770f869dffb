"""One decision as a reader sees it: its actions, its name, and its play in a few words."""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands
from games.hands import Hands
from games.rules import Rules
from solver.ranges import MAX_EXCEPTIONS, rough_range, threshold_text
from solver.results.solution import Solution, Spot
from solver.results.threshold import percent

UNREACHED = 1e-6
UNREACHED_NOTE = "Good play never gets here; the advice is for when real players do."
MAX_RUNS = 3  # of hands in words, in a spot's summary


def unreached(spot: Spot) -> bool:
    return spot.reach < UNREACHED


def play_text(solution: Solution, spot: Spot, percents: bool = True) -> str:
    """The spot's whole strategy. Without `percents` it holds wherever the same hands mix."""
    if not isinstance(solution.rules, DropRules):
        return _runs_text(solution.hands, spot)
    cut = solution.cut(spot)
    if cut.weakest is None:
        return "out with every hand"
    if (spot.go_in == 1).all():
        return "in with every hand"
    dealt = hands(solution.rules)
    if dealt.size > 2:
        return f"in with {_in_words(dealt, spot.go_in, dealt.parse(cut.weakest), percents)}"
    text = threshold_text(spot.go_in, dealt) if percents else re.sub(r"\d+%", "mixes", str(cut))
    threshold, but, exceptions = text.partition(" but ")
    text = f"{threshold} or better{', but ' if but else ''}{exceptions}"
    if percents and len(cut.exceptions) > MAX_EXCEPTIONS:
        text = min(text, rough_range(spot.go_in, dealt), key=len)
    return f"in with {text}"


def _in_words(dealt: Hands, go_in: Floats, weakest: int, percents: bool) -> str:
    """A threshold among hundreds of hands, whose exceptions are too many to name."""
    name, often = dealt.names[weakest], go_in[weakest]
    mix = "" if often == 1 else f", {percent(often)} of the time" if percents else ", at times"
    text = f"{dealt.words(weakest)} ({name}{mix}) or better"
    below, above = slice(weakest), slice(weakest + 1, None)
    departures = []
    for part, play, words in (
        (below, go_in, "in with {} of the weaker hands"),
        (above, 1 - go_in, "out with {} of those"),
    ):
        if play[part].any():
            share = np.average(play[part], weights=dealt.chances[part])
            departures.append(words.format(percent(share) if percents else "some"))
    return f"{text}, but {' and '.join(departures[::-1])}" if departures else text


def _runs_text(names: Sequence[str], spot: Spot) -> str:
    """The runs of neighbouring hands that mostly take each action other than the fold."""
    usual, held = spot.frequency.argmax(axis=0), np.flatnonzero(spot.held).tolist()
    runs: dict[int, list[str]] = {}
    for action, run in groupby(held, key=lambda hand: int(usual[hand])):
        runs.setdefault(action, []).append(span_text(names, list(run)))
    mostly = "mostly " if (spot.frequency[:, held].max(axis=0) < 0.995).any() else ""
    if len(runs) == 1:
        return f"{mostly}{spot.actions[min(runs)]} with every hand"
    parts = [
        f"{spot.actions[action]} with {_some(runs[action])}" for action in sorted(runs) if action
    ]
    return mostly + "; ".join(parts)


def _some(runs: list[str]) -> str:
    more = f" and {len(runs) - MAX_RUNS} more" if len(runs) > MAX_RUNS else ""
    return ", ".join(runs[::-1][:MAX_RUNS]) + more


def span_text(names: Sequence[str], run: Sequence[int]) -> str:
    return names[run[0]] + (f" to {names[run[-1]]}" if len(run) > 1 else "")


def scales_with_pot(rules: Rules) -> bool:
    """Whether every pot plays alike, so that values are in proportion to it."""
    if not isinstance(rules, DropRules) or rules.cap is not None:
        return False
    if seats_play_alike(rules):  # there, new antes favour nobody
        return True
    from solver.drop.states import pots_play_alike

    return pots_play_alike(rules)


def seats_play_alike(rules: Rules) -> bool:
    """Whether the game has one spot: a drop declared together, with no score."""
    return isinstance(rules, DropRules) and rules.declare == "together" and not rules.legs
