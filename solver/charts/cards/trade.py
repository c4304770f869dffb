"""The card of Pass the Trash: the lowest card to keep, however many players are left."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from games.arrays import Bools, Floats
from games.errors import InputError
from games.rules import Rules
from games.table import View
from games.trade.rules import TradeRules, hands
from games.trade.table import BLOCKED, NO_CARD, seen
from solver.charts.cards.card import Card
from solver.charts.cards.fitting import MAX_LINES, Case, Label, Place, simplest_fit
from solver.charts.words import spot_name, turn_name
from solver.families import solve
from solver.results.chart import Record
from solver.results.solution import Solution, Spot, worst
from solver.results.threshold import Ladder, percent
from solver.system.cores import each

LOWER, EQUAL, HIGHER = -1, 0, 1  # the card that a player was handed, beside the one it gave
GOT = {None: "", LOWER: ", got lower", EQUAL: ", got the same"}


class Seen(NamedTuple):
    """What a player knows besides its card."""

    players: int
    seat: int
    before: tuple[str, ...]
    handed: int | None  # None if nobody traded with it

    @property
    def keeps_any(self) -> bool:
        """Whether it cannot lose: it holds a king, or knows of a lower card."""
        return self.handed == HIGHER or self.before[-1:] == (BLOCKED,)


class TradeCard(Card):
    """Fitted to the start of the game and to its end, where each has one life, at every size."""

    rules: TradeRules
    title, row_heading, column_heading = "Lowest card to keep", "Players left", "Your turn"
    table_name = ""

    def __init__(self, rules: TradeRules, pots: Sequence[float], score: tuple[int, ...]) -> None:
        if pots:
            raise InputError(f"{rules.name} plays alike at every pot: leave out the pots")
        self.rules, self.score = rules, score
        scores = [
            (lives,) * players + (0,) * (rules.seats - players)
            for players in range(rules.seats, 1, -1)
            for lives in dict.fromkeys((rules.lives, 1))
        ]
        wanted = [score] if score else scores
        solutions = list(each(lambda lives: solve(rules, lives=lives), wanted, "Solving"))
        self.accuracy = worst([solution.accuracy for solution in solutions])
        self.start = solutions[0]
        self.cases = [case for one in solutions for s in one.spots for case in _cases(one, s)]
        self.fit = simplest_fit(
            [partial(_layout, detail) for detail in range(3)],
            [case for case in self.cases if not case.facts.keeps_any],
            max_lines=max(MAX_LINES, 3 * (rules.seats + 2)),
        )

    @classmethod
    def needed(cls, tables: Sequence[Rules]) -> Sequence[Rules]:
        """Players drop out, so the largest table's card covers the rest."""
        return [max(tables, key=lambda rules: rules.seats)]

    def play(self, facts: Seen) -> Floats:
        """By rank: 1 to keep it, or 0."""
        if facts.keeps_any or self.fit.layout(facts) not in self.fit.thresholds:
            return np.ones(len(hands(self.rules)))
        return self.fit.play(facts)

    def chances(self, view: View) -> Floats:
        before, gave = seen(view)
        dealt = hands(self.rules)
        rank = dealt.of(view.cards)
        handed = None if gave == NO_CARD else int(np.sign(rank - dealt.of((gave,))))
        keep = self.play(Seen(int(np.count_nonzero(view.score)), view.seat, before, handed))[rank]
        return np.array([1 - keep, keep])

    def notes(self, cards: Sequence[Self]) -> list[str]:
        return [
            "Keep the card shown or any higher one; aces are low. If you were handed a higher card "
            "than you gave, keep it. The dealer goes last, and trades with the deck."
        ]

    def cost_note(self, cards: Sequence[Self], where: str = "") -> str:
        lives = "these lives" if self.score else "even lives; --lives gives the card for others"
        return super().cost_note(cards, f", at {lives}").replace("the pot", "the last pot")


CARD = TradeCard


def _layout(detail: int, known: Seen) -> Place:
    """More `detail` tells an equal card from a lower one, and then notes any earlier trade."""
    if known.handed is None:
        panel = Label((0,), "nobody traded with you")
        if detail > 1 and set(known.before) - {"keep"}:
            panel = Label((1,), "nobody traded with you, but someone did earlier")
    elif detail == 0:
        panel = Label((2,), "you were handed a lower card, or the same")
    else:
        card = "a lower card" if known.handed == LOWER else "the same rank"
        panel = Label((3, known.handed), f"you were handed {card}")
    dealer = known.seat == known.players - 1
    column = Label((dealer, known.seat * (not dealer)), turn_name(known.seat, known.players))
    return Place(panel, Label((-known.players,), str(known.players)), column)


def _cases(solution: Solution, spot: Spot) -> Iterator[Case]:
    """After a trade, a spot is one case for each way that the two cards compare."""
    assert spot.seat is not None
    possible = ~np.isnan(spot.value_out)
    held = spot.extra["held"]
    gain = np.nan_to_num(spot.extra["win_keep"] - spot.extra["win_trade"])
    parts: dict[int | None, Bools] = {None: possible}
    if spot.situation:
        gave = solution.hands.index(spot.situation.removeprefix("gave "))
        beside = np.sign(np.arange(len(held)) - gave)
        parts = {handed: possible & (beside == handed) for handed in (LOWER, EQUAL, HIGHER)}
    players = int(np.count_nonzero(solution.score))
    seat = int(np.count_nonzero(solution.score[: spot.seat]))
    ladders = [Ladder.ordered(solution.hands)]
    for handed, part in parts.items():
        if part.any():
            known, keep = Seen(players, seat, spot.before, handed), np.where(part, spot.go_in, 0)
            case = Case(known, (solution.score, seat), ladders, held * part, keep, gain * part)
            record = partial(_record, solution, spot, case)
            yield case if known.keeps_any else replace(case, record=record)


def _record(solution: Solution, spot: Spot, case: Case) -> Record:
    assert spot.seat is not None
    kept = [
        name + f" ({percent(often)})" * (often < 1)
        for name, often in zip(solution.hands, case.go_in.tolist(), strict=True)
        if often > 0
    ]
    return {
        "seats": case.facts.players,
        "seat": case.facts.seat,
        "before": ",".join(spot.before),
        "spot": spot_name(spot) + GOT[case.facts.handed],
        "lives": solution.score[spot.seat],
        "score": " ".join(str(lives) for lives in solution.score if lives),
        "reach": float(case.held.sum()),
        "play": f"keep {' '.join(kept)}" if kept else "trade",
        "win_chance": solution.details["win_chances"][spot.seat],
        "exploitability": solution.exploitability,
    }
