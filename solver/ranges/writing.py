"""Writing a range: as text that reads back, as a threshold, and in a player's words."""

import re
from dataclasses import replace
from itertools import groupby

import numpy as np

from games.arrays import Floats
from games.cards import JOKER, RANKS
from games.hands import Hands
from solver.ranges.combinations import like_holdem
from solver.results.threshold import cut, percent

MAX_EXCEPTIONS = 2  # past this, they are shorter as range text

_TWO_CARDS = re.compile(rf"({JOKER}|.)({JOKER}|.)([so]?)")
_MAX_TERMS = 6  # of exceptions among hundreds of hands; past this, they are only counted
_MAX_STRETCHES = 4  # in words


def format_range(go_in: Floats, hands: Hands, plus: bool = True) -> str:
    """Text that `parse_range` reads back, with frequencies to six figures."""
    if (go_in == 1).all():
        return "all"
    terms = []
    for ladder in _ladders(hands):
        for weight, run in groupby(reversed(ladder), key=lambda hand: f"{go_in[hand]:.6g}"):
            top, *rest = run
            span = hands.names[top]
            if rest:
                bottom = hands.names[rest[-1]]
                span = f"{bottom}+" if plus and top == ladder[-1] else f"{span}-{bottom}"
            if float(weight):
                terms.append(span if weight == "1" else f"{span}:{weight}")
    if plus and len(terms) == 1 and like_holdem(hands) and not go_in[go_in.argmax() :].all():
        return format_range(go_in, hands, plus=False)  # alone, "K2+" would read as "or better"
    return ",".join(terms) or "none"


def rough_range(go_in: Floats, hands: Hands) -> str:
    """Range text to read: spaced, and to the nearest percent short of always or never."""
    rounded = np.where(go_in % 1 == 0, go_in, go_in.clip(0.01, 0.99).round(2))
    return format_range(rounded, hands).replace(",", ", ")


def threshold_text(go_in: Floats, hands: Hands) -> str:
    """The nearest threshold, as in "K7 (40%) but also T8-T3, 92:0.3; not A2"."""
    nearest = cut(hands.names, go_in)
    if nearest.weakest is None or len(nearest.exceptions) <= MAX_EXCEPTIONS:
        return str(nearest)
    above = np.arange(len(hands)) - hands.names.index(nearest.weakest)
    parts = {
        "also": np.where(above < 0, go_in, 0),
        "only": np.where(above > 0, go_in % 1, 0),
        "not": np.where(above > 0, go_in == 0, 0.0),
    }
    told = "; ".join(f"{word} {rough_range(p, hands)}" for word, p in parts.items() if p.any())
    if not like_holdem(hands) and told.count(",") >= _MAX_TERMS:
        share = hands.chances @ (np.abs(go_in - (above > 0)) * (above != 0))
        told = f"{len(nearest.exceptions):,} hands differ, in {_share(share)} of deals"
    return f"{replace(nearest, exceptions=())} but {told}"


def describe_range(go_in: Floats, hands: Hands) -> str:
    """Such as "king-two high or better (34% of hands)"."""
    if (go_in == 1).all() or not go_in.any():
        return "every hand" if go_in.any() else "no hand"
    runs = groupby(reversed(range(len(hands))), key=lambda hand: _how_often(float(go_in[hand])))
    stretches = [(list(run), often) for often, run in runs if often is not None]
    shown = len(stretches) if len(stretches) <= _MAX_STRETCHES else _MAX_STRETCHES - 1
    told = [_stretch_words(run, hands) + often for run, often in stretches[:shown]]
    if rest := [hand for run, _ in stretches[shown:] for hand in run]:
        told.append(f"some or all of {len(rest):,} more, down to {hands.words(rest[-1])}")
    return f"{'; '.join(told)} ({_share(float(hands.chances @ go_in))} of hands)"


def _how_often(frequency: float) -> str | None:
    return {0.0: None, 1.0: ""}.get(frequency, f", {percent(frequency)} of the time")


def _stretch_words(run: list[int], hands: Hands) -> str:
    """`run` goes from strongest to weakest."""
    best, worst = hands.words(run[0]), hands.words(run[-1])
    if best == worst:
        return best
    if run[0] == len(hands) - 1:
        return f"{worst} or better" if run[-1] else "every hand"
    return f"{worst} up to {best}"


def _share(share: float) -> str:
    if 0.095 <= share < 0.995:
        return f"{share:.0%}"
    return f"{100 * share:.{2 if share < 0.5 else 5}g}%"


def _ladders(hands: Hands) -> list[list[int]]:
    """The runs that "+" and "-" climb, each from the bottom: pairs, then each top card's.

    Any other hands are one run, from weakest to strongest.
    """
    if not like_holdem(hands):
        return [list(range(len(hands)))]
    height = {rank: place for place, rank in enumerate((*RANKS, JOKER))}
    ladders: dict[tuple[int, str], list[int]] = {}
    parts = [_TWO_CARDS.findall(name)[0] for name in hands.names]  # high, low, and s or o
    for hand in sorted(range(len(hands)), key=lambda hand: height[parts[hand][1]]):
        high, low, suited = parts[hand]
        ladders.setdefault((len(height) if high == low else height[high], suited), []).append(hand)
    return [ladders[key] for key in sorted(ladders, reverse=True)]
