"""The card of any game with one drop a deal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands
from games.money import dollars
from games.table import IN, Table, View
from solver.charts.cards.card import MAX_LINES, Card, Start
from solver.charts.cards.drop_layouts import Known, drop_layouts
from solver.charts.cards.fitting import Case, simplest_fit
from solver.charts.cards.ladders import drop_ladders, order_notes
from solver.charts.cards.pots import Pots, card_pots
from solver.charts.spots import seats_play_alike
from solver.charts.words import spot_name
from solver.families import solve
from solver.high_low.ends import ends
from solver.ranges import threshold_text
from solver.results.chart import Cell, Record
from solver.results.solution import Solution, Spot, worst
from solver.system.progress import track

SELDOM = 1e-6


class Payer(NamedTuple):
    pot: float
    place: int  # among the card's pots: where two ranges meet, the pot has two
    score: tuple[int, ...]
    seat: int


class DropCard(Card):
    """Declared in turn, a race's card is for one `score`; declared together, it covers them all."""

    rules: DropRules
    names: Sequence[str] = ()  # of the other players, clockwise from the reader, if known

    def __init__(
        self, rules: DropRules, pots: Sequence[float] = (), score: tuple[int, ...] = ()
    ) -> None:
        self.rules = rules
        self.pots = self._pots(pots)
        self.in_turn = rules.declare == "in-turn"
        self.solutions = self._solve(_scores(rules, score))
        self.accuracy = worst([solution.accuracy for solution in self.solutions])
        self.title = _title(rules)
        self.row_heading, self.column_heading = _headings(rules)

        cases = [
            _case(solution, spot, place)
            for place in range(len(self.pots.amounts))
            for solution in self.solutions
            if solution.pot in self.pots.solved_for(place)
            for spot in solution.spots
        ]
        layouts, ladders = drop_layouts(rules, self.pots, self.names), drop_ladders(rules)
        self.fit = simplest_fit(layouts, ladders, cases, MAX_LINES)
        if rules.second_chance:
            self.fit = simplest_fit(layouts, ladders, self._as_it_declines(cases), MAX_LINES)
            cases = self._as_it_declines(cases)
        self.costs = self.fit.costs(cases)
        self.cost = max(self.costs.values())

    def go_in(self, pot: float, score: Sequence[int], seat: int, before: Sequence[int]) -> Floats:
        """By hand: 1 to go in, or 0."""
        return self.fit.play(Known(self.pots.place(pot), tuple(score), seat, tuple(before)))

    def chances(self, view: View) -> Floats:
        if IN not in view.legal:  # passing a card: keep the better one
            return np.array([1.0, 0.0])
        go_in = self.go_in(view.pot, view.score, view.seat, view.before)
        mine = go_in[hands(self.rules).of(view.cards)]
        return np.array([1 - mine, mine])

    def starts(self) -> list[Start]:
        return [
            Start(payer.seat, payer.pot, cost, payer.pot, payer.score * any(payer.score))
            for payer, cost in self.costs.items()
            if payer.place == self.pots.place(payer.pot)
        ]

    def cells(self) -> list[Cell]:
        placed = []
        for solution in self.solutions:
            for spot in solution.spots:
                known = _known(solution, spot, self.pots.place(solution.pot))
                placed.append((self.fit.layout(known), self._record(solution, spot, known)))
        return [
            Cell(place.panel.text, place.row.text, place.column.text, str(record["card"]), record)
            for place, record in sorted(placed, key=lambda each: each[0])
        ]

    def notes(self, cards: Sequence[Card]) -> list[str]:
        rules, notes = self.rules, [self._key()]
        if all(card._pairs_go_in() for card in cards if isinstance(card, DropCard)):
            notes.append("Every pair goes in.")
        notes += self._pot_notes()
        if rules.second_chance:
            notes.append('The rows marked "again" are for your second chance.')
        if rules.legs and self.in_turn:
            score = self.solutions[0].score
            now = f"legs of {', '.join(map(str, score))}" if any(score) else "the start of the race"
            notes.append(f"This is for {now}; --legs gives the card for another score.")
        elif rules.legs:
            notes.append("Others' legs run from the most down.")
        return [*notes, *order_notes(rules)]

    def cost_note(self, cards: Sequence[Card]) -> str:
        note = super().cost_note(cards)
        if self.pots.alike or self.pots.ranges or len(self.pots.amounts) == 1:
            return note
        *smaller, largest = (dollars(pot, short=True) for pot in self.pots.amounts)
        shown = len({place.panel for place in self.fit.thresholds}) > 1 or self.pots.asked
        where = "the pots shown" if shown else f"pots of {', '.join(smaller)} and {largest}"
        return f"{note.removesuffix('.')}, at {where}."

    def _pots(self, asked: Sequence[float]) -> Pots:
        return card_pots(self.rules, asked)

    def _solve(self, scores: Sequence[tuple[int, ...]]) -> list[Solution]:
        rules, pots = self.rules, self.pots.amounts
        if seats_play_alike(rules):
            from solver.together import solve_pots

            return solve_pots(rules, pots)
        wanted = [(pot, score) for pot in pots for score in scores]
        return [solve(rules, pot, legs=score) for pot, score in track(wanted, "Solving")]

    def _as_it_declines(self, cases: list[Case[Known]]) -> list[Case[Known]]:
        """A second chance comes to the hands that the card stays out with, not the strategy's."""
        chances, by_facts = hands(self.rules).chances, {(c.payer, c.facts): c for c in cases}

        def reweighed(again: Case[Known]) -> Case[Known]:
            known = again.facts._replace(before=again.facts.before[: again.facts.seat])
            declined = 1 - by_facts[again.payer, known].go_in
            # For a hand that the strategy never declines with, card removal goes uncounted.
            offered = chances * again.held.sum() / max(chances @ declined, SELDOM)
            np.divide(again.held, declined, out=offered, where=declined > SELDOM)
            return replace(again, held=offered * (1 - self.fit.play(known)))

        return [reweighed(c) if len(c.facts.before) >= self.rules.seats else c for c in cases]

    def _record(self, solution: Solution, spot: Spot, known: Known) -> Record:
        """The full strategy's figures, beside the card's entry."""
        rules, cut = self.rules, solution.cut(spot)
        plain = not cut.exceptions
        record: dict[str, str | float | None] = {
            "weenie": rules.weenie,
            "seats": rules.seats,
            "pot": solution.pot,
        }
        if self.in_turn:
            record |= {"seat": spot.seat, "before": ",".join(spot.before), "spot": spot_name(spot)}
            record |= {"players_in": spot.before.count("in"), "reach": spot.reach}
        if rules.legs:
            others = list(solution.score)
            record |= {"legs": others.pop(known.seat), "other_legs": " ".join(map(str, others))}
        if rules.legs and self.in_turn:
            record["score"] = " ".join(map(str, solution.score))
        if rules.showdown == "high-low":
            record |= ends(rules, spot.go_in)._asdict()
        return record | {
            "threshold": cut.weakest if plain else None,
            "frequency": cut.frequency if plain else None,
            "play": threshold_text(spot.go_in, hands(rules)),
            "card": self.fit.text(self.fit.layout(known)),
            "chart_cost": self.costs[Payer(solution.pot, *known[:3])],
            "seat_value": solution.seat_values[known.seat],
            "pot_growth": solution.pot_growth,
            "exploitability": solution.exploitability,
        }

    def _key(self) -> str:
        if self.rules.showdown == "high-low":
            return (
                "Go in if you hold the first or better for high, or the second or better for low."
            )
        thing = "card" if self.rules.cards == 1 else "hand"
        return f"Go in with the {thing} shown or any better one."

    def _pairs_go_in(self) -> bool:
        """Whether every cell's threshold is a plain hand, so that no cell names a pair."""
        dealt = hands(self.rules)
        if dealt.size != 2 or self.rules.showdown != "high":
            return False
        pairs = self.fit.ladders[0].rungs[[name[0] == name[1] for name in dealt.names]]
        return bool(len(pairs)) and pairs.min() >= max(self.fit.thresholds.values())[0]

    def _pot_notes(self) -> Iterator[str]:
        amounts = [dollars(pot, short=True) for pot in self.pots.amounts]
        panels = {place.panel for place in self.fit.thresholds}
        if self.pots.ranges:
            yield f"Past {amounts[-1]}, use the last column."
        elif len(panels) > 1:
            yield "Use the nearest pot."


def _title(rules: DropRules) -> str:
    thing = "card" if rules.cards == 1 else "hand"
    if rules.showdown == "high-low":
        return f"Weakest high / low {thing} that goes in"
    return f"Weakest {thing} that goes in"


def _headings(rules: DropRules) -> tuple[str, str]:
    if rules.declare == "in-turn":
        return "In so far", "Your turn to declare"
    return ("Others' legs", "Your legs") if rules.legs else ("Seats", "Pot")


def _scores(rules: DropRules, asked: tuple[int, ...]) -> list[tuple[int, ...]]:
    if not rules.legs:
        return [()]
    if rules.declare == "in-turn":
        return [asked or (0,) * rules.seats]
    return list(combinations_with_replacement(range(rules.legs)[::-1], rules.seats))


def _known(solution: Solution, spot: Spot, place: int) -> Known:
    before = tuple(map(Table.ACTIONS.index, spot.before))
    return Known(place, solution.score, spot.seat or 0, before)


def _case(solution: Solution, spot: Spot, place: int) -> Case[Known]:
    assert isinstance(solution.rules, DropRules)
    known, chances = _known(solution, spot, place), hands(solution.rules).chances
    held = spot.extra.get("reach", spot.reach * chances)
    payer = Payer(solution.pot, place, known.score, known.seat)
    return Case(known, payer, held, spot.go_in, np.nan_to_num(spot.gain) / solution.pot)
