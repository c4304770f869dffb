"""One decision as a reader sees it: its play in a few words, and every hand in rows or tiles."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.errors import InputError
from games.money import dollars
from games.rules import Rules
from solver.charts.cards.ladders import drop_ladders
from solver.charts.layout import WIDTH, Grid, Tile, hand_grid, short_name
from solver.charts.turned import hands_beside
from solver.charts.words import money, signed, spot_name, state_line
from solver.ranges import MAX_EXCEPTIONS, format_range, rough_range, threshold_text
from solver.results.solution import Solution, Spot
from solver.results.threshold import Cut, percent

UNREACHED = 1e-6
UNREACHED_NOTE = "Good play never gets here; the advice is for when real players do."
MAX_RUNS = 3  # of hands in words, in a spot's summary
WIDEST_BAND = 0.05  # of all deals
NEAR = 2  # rungs on each side of the threshold that get a band each


def unreached(spot: Spot) -> bool:
    return spot.reach < UNREACHED


def listing(rules: Rules, turned: str = "") -> "Listing":
    if not isinstance(rules, DropRules):
        return Listing(rules)
    in_a_grid = GridListing(rules, turned)
    return in_a_grid if in_a_grid.grid else BandListing(rules, turned)


def listing_of(solution: Solution) -> "Listing":
    return listing(solution.rules, solution.details.get("turned", ""))


def play_text(solution: Solution, spot: Spot, percents: bool = True) -> str:
    """The spot's whole strategy. Without `percents` it holds wherever the same hands mix."""
    return listing_of(solution).play_text(solution, spot, percents)


def spot_subject(solution: Solution, spot: Spot) -> str:
    place = ". ".join(filter(None, (state_line(solution), spot_name(spot))))
    return f"{place}: {play_text(solution, spot)}"


class Listing:
    """Tells hands that have only their names, in runs of those that play alike."""

    grid: Grid | None = None  # where each of the tiles goes, if they have places of their own
    rows_key, tiles_key = "", "Under each hand"

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    @property
    def thresholds(self) -> Sequence[str]:
        """Those that a card may name, from the loosest, if they have one order."""
        return ()

    def play_text(self, solution: Solution, spot: Spot, percents: bool) -> str:
        """The runs of neighbouring hands that mostly take each action other than the fold."""
        usual, held = spot.frequency.argmax(axis=0), np.flatnonzero(spot.held).tolist()
        runs: dict[int, list[list[str]]] = {}
        for action, run in groupby(held, key=lambda hand: int(usual[hand])):
            runs.setdefault(action, []).append([solution.hands[hand] for hand in run])
        mostly = "mostly " if (spot.frequency[:, held].max(axis=0) < 0.995).any() else ""
        if len(runs) == 1:
            return f"{mostly}{spot.actions[min(runs)]} with every hand"
        told = (f"{spot.actions[a]} with {_some(runs[a])}" for a in sorted(runs) if a)
        return mostly + "; ".join(told)

    def rows(self, solution: Solution, spot: Spot) -> list[list[str]]:
        """Each action's frequency and value, under headings."""
        rows = [["Hand", *(text for name in spot.actions for text in (name.capitalize(), "worth"))]]
        for run in spot.alike():
            first, *rest = textwrap.wrap(_span(solution.hands, run), WIDTH - 16 * len(spot.actions))
            rows.append([first])
            for often, value in zip(spot.frequency[:, run[0]], spot.values[:, run[0]], strict=True):
                rows[-1] += ("", "") if np.isnan(value) else (_often(often), dollars(value))
            rows += [[f" {line}", *[""] * 2 * len(spot.actions)] for line in rest]
        return rows

    def tiles(self, solution: Solution, spot: Spot) -> list[Tile]:
        return [
            _tile(_span(solution.hands, run), spot.gain[run[0]], spot.go_in[run[0]])._replace(
                small=spot.play(run[0])
            )
            for run in spot.alike()
        ]

    def ranges(self, spots: Sequence[Spot]) -> str:
        raise InputError(f"{self.rules.name} has no range text: use --format csv")


class GridListing(Listing):
    """A drop game's hands have one order, so play is a threshold. One or two cards fit a grid."""

    rules: DropRules

    def __init__(self, rules: DropRules, turned: str) -> None:
        self.rules, (self.places, self.dealt) = rules, hands_beside(rules, turned)
        self.grid = hand_grid(self.dealt)

    @property
    def thresholds(self) -> Sequence[str]:
        ladder, *other_way = drop_ladders(self.rules)
        return () if other_way else ("any", *ladder.names, "never")

    def play_text(self, solution: Solution, spot: Spot, percents: bool) -> str:
        cut = solution.cut(spot)
        if cut.weakest is None or (spot.go_in == 1).all():
            return f"{'in' if cut.weakest else 'out'} with every hand"
        told = self._by_name if self.grid and not self.dealt.public else self._in_words
        return f"in with {told(cut, spot.go_in, percents)}"

    def _by_name(self, cut: Cut, go_in: Floats, percents: bool) -> str:
        text = threshold_text(go_in, self.dealt) if percents else re.sub(r"\d+%", "mixes", str(cut))
        threshold, but, exceptions = text.partition(" but ")
        text = f"{threshold} or better{', but ' if but else ''}{exceptions}"
        if percents and len(cut.exceptions) > MAX_EXCEPTIONS:
            return min(text, rough_range(go_in, self.dealt), key=len)
        return text

    def _in_words(self, cut: Cut, go_in: Floats, percents: bool) -> str:
        """For hands whose names do not show their order, or whose exceptions are too many."""
        weakest = self.dealt.places[str(cut.weakest)]
        often = f"{percent(cut.frequency)} of the time" if percents else "at times"
        mix = f", {often}" * (cut.frequency < 1)
        text, departures = f"{self.dealt.words(weakest)} ({cut.weakest}{mix}) or better", []
        for part, play, words in (
            (slice(weakest + 1, None), 1 - go_in, "out with {} of those"),
            (slice(weakest), go_in, "in with {} of the weaker hands"),
        ):
            if play[part].any():
                share = np.average(play[part], weights=self.dealt.chances[part])
                departures.append(words.format(percent(share) if percents else "some"))
        return f"{text}, but {' and '.join(departures)}" if departures else text

    def tiles(self, solution: Solution, spot: Spot) -> list[Tile]:
        return list(map(_tile, map(short_name, solution.hands), spot.gain, spot.go_in))

    def ranges(self, spots: Sequence[Spot]) -> str:
        names = [f"{spot_name(spot)}\t" * (len(spots) > 1) for spot in spots]
        texts = (format_range(spot.go_in, self.dealt) for spot in spots)
        return "\n".join(map(str.__add__, names, texts))


class BandListing(GridListing):
    """Hands that are too many for a grid are told in bands."""

    rows_key = (
        "A row holds the hands below the row above, and gives their average. Top is the share of "
        "all hands that are that good. --format csv lists every hand."
    )
    tiles_key = "Each box runs from the hand named up to the box before. Under it, on average"

    def rows(self, solution: Solution, spot: Spot) -> list[list[str]]:
        return [["Hands down to", "Top", "In", "In gains"]] + [
            [weakest, f"{top:.1%}", _often(often), money(gain)]
            for weakest, gain, often, top in self._bands(spot)
        ]

    def tiles(self, solution: Solution, spot: Spot) -> list[Tile]:
        return [_tile(weakest, gain, often) for weakest, gain, often, _ in self._bands(spot)]

    def _bands(self, spot: Spot) -> Iterator[tuple[str, float, float, float]]:
        """Each one's weakest hand, mean gain and frequency, and the share of hands down to it."""
        ladder, chances = drop_ladders(self.rules)[0], self.dealt.chances
        figures = spot.go_in, 1 - spot.go_in, np.nan_to_num(spot.gain)
        held, rungs = np.unique(-ladder.rungs[self.places], return_inverse=True)  # the best first
        totals = np.array([np.bincount(rungs, chances * each) for each in figures])
        turns = np.flatnonzero(np.diff(np.sign(totals[0]) - np.sign(totals[1])))
        # Only the first turn is the threshold; bluffs may make many more.
        near = (turn + step for turn in turns[:1] for step in range(-NEAR, NEAR + 1))
        ends, start = {*turns, *near, len(held) - 1}, 0
        for rung, name in enumerate(ladder.names[-each] for each in held):
            went_in, folded, gained = totals[:, start : rung + 1].sum(axis=1)
            if (share := went_in + folded) >= WIDEST_BAND or rung in ends:
                yield name, gained / share, went_in / share, totals[:2, : rung + 1].sum()
                start = rung + 1


def _tile(name: str, gain: float, often: float) -> Tile:
    small = f"in {percent(often)}" if 0 < often < 1 else ""
    return Tile(name, "" if np.isnan(gain) else signed(gain), small, often)


def _often(frequency: float) -> str:
    return {0.0: "-", 1.0: "100%"}.get(frequency) or percent(frequency)


def _some(runs: list[list[str]]) -> str:
    """`runs` go from the weakest."""
    told = ", ".join(_span(run, range(len(run))) for run in runs[::-1][:MAX_RUNS])
    return told + f", and some hands down to {runs[0][0]}" * (len(runs) > MAX_RUNS)


def _span(names: Sequence[str], run: Sequence[int]) -> str:
    return names[run[0]] + (f" to {names[run[-1]]}" if len(run) > 1 else "")
