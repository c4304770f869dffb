"""The card of any game with one drop a deal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple, Self

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands
from games.hand_words import listed
from games.money import dollars
from games.table import IN, Table, View
from solver.charts.cards.card import Card
from solver.charts.cards.drop_layouts import Known, drop_layouts, one_spot
from solver.charts.cards.fitting import Case, costs, simplest_fit
from solver.charts.cards.groups import groupings
from solver.charts.cards.ladders import drop_ladders, low_draw_ladder, order_notes
from solver.charts.cards.pots import alike_to, card_pots
from solver.charts.keeps import KeepList, keep_list
from solver.charts.words import capital, spot_name
from solver.drop.equilibrium import solve_pots
from solver.high_low.ends import ends
from solver.ranges import threshold_text
from solver.results.chart import Record
from solver.results.keeps import Keeps, after_declaring
from solver.results.solution import Solution, Spot, out_and_in, worst
from solver.system.cores import each

FEW_SOLVES = 3  # with more, their accuracy is as counted, and is not measured on real deals
SELDOM = 1e-6
USUAL_SEATS = range(2, 11)
QUICK_HAND = 3  # cards; larger hands take too long to chart every table unasked


class Payer(NamedTuple):
    pot: float
    place: int  # among the card's pots: where two ranges meet, the pot has two
    score: tuple[int, ...]
    seat: int


class DropCard(Card):
    """Declared in turn, a race's card is for one `score`; declared together, it covers them all."""

    rules: DropRules
    names: Sequence[str] = ()  # of the other players, clockwise from the reader, if known

    def __init__(self, rules: Any, pots: Sequence[float], score: tuple[int, ...]) -> None:
        self.rules, self.in_turn = rules, not rules.together
        self.pots = card_pots(rules, pots, self._alike_to(), one_spot(rules) and not rules.exchange)
        self.solutions = self._solve(_scores(rules, score))
        self.accuracy = worst([solution.accuracy for solution in self.solutions])
        self.start = min(self.solutions, key=lambda one: (one.pot, one.score))
        self.thing = "card" if rules.cards == 1 and not rules.public_cards else "hand"
        ways = "high / low " * (rules.showdown == "high-low")
        self.title = f"Weakest {ways}{self.thing}{' / low draw' * _draws_low(rules)} that goes in"
        self.row_heading, self.column_heading = _headings(rules)

        self.cases = cases = list(self._cases())
        layouts = drop_layouts(rules, self.pots, self.names)
        groups = partial(groupings, rules, "row" if one_spot(rules) else "panel", layouts[0], cases)
        self.fit = simplest_fit(layouts, cases, groups())
        if rules.second_chance:
            self.fit = simplest_fit(layouts, self._as_it_declines(cases), groups())
            self.cases = self._as_it_declines(cases)

    @classmethod
    def usual_tables(cls, rules: DropRules) -> Mapping[str, Iterable[object]]:
        if rules.hand_size > QUICK_HAND or rules.exchange:
            return {}
        if not one_spot(rules):
            return super().usual_tables(rules)
        weenies = {"weenie": (False, True)} if rules.hand_size <= 2 else {}
        return {**weenies, "seats": sorted({*USUAL_SEATS, rules.seats})}

    @property
    def table_name(self) -> str:
        return "" if one_spot(self.rules) else super().table_name

    def go_in(self, pot: float, score: Sequence[int], seat: int, before: Sequence[int]) -> Floats:
        """By hand: 1 to go in, or 0."""
        return self.fit.play(Known(self.pots.place(pot), tuple(score), seat, tuple(before)))

    def keeps(self, pot: float) -> Keeps | None:
        return self.keep_lists[self.pots.place(pot)].keeps if self.keep_lists else None

    @cached_property
    def keep_lists(self) -> list[KeepList]:
        """For each of its pots, if there is an exchange."""
        by_pot = [
            [s.keeps for s in self.solutions if s.keeps and s.pot == pot]
            for pot in self.pots.amounts
        ]
        return [keep_list(tuple(every)) for every in by_pot if every]

    @cached_property
    def costs(self) -> dict[Any, float]:
        """Of its thresholds, and of any list of keeps."""
        found = costs(self.cases, self.play)
        for solution in self.solutions:
            if solution.keeps:
                place = self.pots.place(solution.pot)
                by_seat = self.keep_lists[place].costs(solution.keeps)
                for payer in (p for p in found if p[:3] == (solution.pot, place, solution.score)):
                    found[payer] += float(
                        by_seat.max() if self.rules.together else by_seat[payer.seat]
                    )
        return found

    def chances(self, view: View) -> Floats:
        if IN not in view.legal:
            return after_declaring(self.keeps(view.pot), view)
        go_in = self.go_in(view.pot, view.score, view.seat, view.before)
        return out_and_in(go_in[hands(self.rules).of(view.known)])

    def notes(self, cards: Sequence[Self]) -> list[str]:
        rules, notes = self.rules, [f"Go in with the {self.thing} shown or any better one."]
        if rules.showdown == "high-low":
            notes = ["Go in with the first or better for high, or the second or better for low."]
        if _draws_low(rules):
            notes.append("Go in also with the last or better once you throw your worst card.")
        if all(card._pairs_go_in() for card in cards):
            notes.append("Every pair goes in.")
        if self.pots.ranges:
            last = dollars(self.pots.amounts[-1], short=True)
            notes.append(f"Use the first amount that covers the pot, and past {last} the last.")
        elif len(self.pots.amounts) > 1 and any("$" in at.panel.text for at in self.fit.thresholds):
            notes.append("Use the nearest pot.")
        if rules.second_chance:
            notes.append('The rows marked "again" are for your second chance.')
        if rules.legs and self.in_turn:
            score = self.solutions[0].score
            now = f"legs of {', '.join(map(str, score))}" if any(score) else "the start of the race"
            notes.append(f"This is for {now}; --legs gives the card for another score.")
        elif rules.legs:
            notes.append("Others' legs run from the most down.")
        return [*notes, *order_notes(rules), *_keep_notes(cards)]

    def cost_note(self, cards: Sequence[Self], where: str = "") -> str:
        if all(card.pots == self.pots or card.pots.alike for card in cards):
            return super().cost_note(cards, self.pots.where())
        pots = [pot for card in cards for pot in card.pots.amounts]
        ends = (dollars(end, short=True) for end in (min(pots), max(pots)))
        return super().cost_note(cards, f", at some pots from {' to '.join(ends)}")

    def _alike_to(self) -> float:
        return alike_to(self.rules)

    def _solve(self, scores: Sequence[tuple[int, ...]]) -> list[Solution]:
        rules, pots = self.rules, self.pots.amounts
        if one_spot(rules):
            return solve_pots(rules, pots, measured=len(pots) <= FEW_SOLVES)
        wanted = list(product(pots, scores))
        few = len(wanted) <= FEW_SOLVES
        return list(each(lambda at: solve_pots(rules, at[:1], few, at[1])[0], wanted, "Solving"))

    def _cases(self) -> Iterator[Case]:
        """A pot at which two ranges meet has a case in each, and a record in the lower."""
        ladders, chances = drop_ladders(self.rules), hands(self.rules).chances
        ladders += (low_draw_ladder(self.rules),) if _draws_low(self.rules) else ()
        for solution in self.solutions:
            pot, score, own_place = solution.pot, solution.score, self.pots.place(solution.pot)
            places = [p for p in range(len(self.pots.amounts)) if pot in self.pots.solved_for(p)]
            for spot in solution.spots:
                held, gain = spot.extra.get("reach", spot.reach * chances), spot.gain / pot
                before = tuple(map(Table.ACTIONS.index, spot.before))
                for place, seat in product(places, _seats(spot, score)):
                    record = partial(self._record, solution, spot, seat)
                    yield Case(
                        Known(place, score, seat, before),
                        Payer(pot, place, score, seat),
                        ladders,
                        held,
                        spot.go_in,
                        np.nan_to_num(gain),
                        record if place == own_place else None,
                    )

    def _as_it_declines(self, cases: list[Case]) -> list[Case]:
        """A second chance comes to the hands that the card stays out with, not the strategy's."""
        chances, by_facts = hands(self.rules).chances, {(c.payer, c.facts): c for c in cases}

        def reweighed(again: Case) -> Case:
            known = again.facts._replace(before=again.facts.before[: again.facts.seat])
            declined = 1 - by_facts[again.payer, known].go_in
            # For a hand that the strategy never declines with, card removal goes uncounted.
            offered = chances * again.held.sum() / max(chances @ declined, SELDOM)
            np.divide(again.held, declined, out=offered, where=declined > SELDOM)
            return replace(again, held=offered * (1 - self.fit.play(known)))

        return [reweighed(c) if len(c.facts.before) >= self.rules.seats else c for c in cases]

    def _record(self, solution: Solution, spot: Spot, seat: int) -> Record:
        """The full strategy's figures."""
        rules, cut = self.rules, solution.cut(spot)
        plain = not cut.exceptions
        record: dict[str, str | float | None] = {
            "weenie": rules.weenie,
            "seats": rules.seats,
            "pot": solution.pot,
        }
        if self.names:
            record["against"] = ", ".join(self.names)
        if self.in_turn:
            record |= {"seat": spot.seat, "before": ",".join(spot.before), "spot": spot_name(spot)}
            record |= {"players_in": spot.before.count("in"), "reach": spot.reach}
        if rules.legs:
            others = list(solution.score)
            record |= {"legs": others.pop(seat), "other_legs": " ".join(map(str, others))}
        if rules.legs and self.in_turn:
            record["score"] = " ".join(map(str, solution.score))
        if rules.showdown == "high-low":
            record |= ends(rules, spot.go_in)._asdict()
        return record | {
            "threshold": cut.weakest if plain else None,
            "frequency": cut.frequency if plain else None,
            "play": threshold_text(spot.go_in, hands(rules)),
            "seat_value": solution.seat_values[seat],
            "pot_growth": solution.pot_growth,
            "exploitability": solution.exploitability,
        }

    def _pairs_go_in(self) -> bool:
        """Whether every cell's threshold is a plain hand, so that no cell names a pair."""
        dealt = hands(self.rules)
        if dealt.size != 2 or dealt.public or self.rules.showdown != "high":
            return False
        pairs = [name[0] == name[1] for name in dealt.names]
        return any(pairs) and all(cell.go_in[pairs].all() for cell in self.fit.thresholds.values())


CARD = DropCard


def _draws_low(rules: DropRules) -> bool:
    return bool(rules.exchange) and "low" in rules.ways


def _keep_notes(cards: Sequence[DropCard]) -> Iterator[str]:
    """Each different list of keeps, and where it is for unless that is everywhere."""
    places: dict[str, list[str]] = {}
    for card in cards:
        for pot, short in zip(card.pots.amounts, card.keep_lists, strict=False):
            seats = [f"{card.rules.seats} seats"] * bool(cards[1:])
            where = " and ".join([*seats, *[dollars(pot, short=True)] * (len(card.keep_lists) > 1)])
            places.setdefault(short.words(), []).append(where)
    for words, wheres in places.items():
        yield f"At {listed(wheres, 'or')}, {words}" if len(places) > 1 else capital(words)


def _headings(rules: DropRules) -> tuple[str, str]:
    if not rules.together:
        return "In so far", "Your turn to declare"
    return ("Others' legs", "Your legs") if rules.legs else ("Seats", "Pot")


def _scores(rules: DropRules, asked: tuple[int, ...]) -> list[tuple[int, ...]]:
    if not rules.legs:
        return [()]
    if not rules.together:
        return [asked or (0,) * rules.seats]
    return list(combinations_with_replacement(range(rules.legs)[::-1], rules.seats))


def _seats(spot: Spot, score: tuple[int, ...]) -> list[int]:
    """Those whose spot it is. Where all play alike, one stands for each number of legs."""
    return sorted(set(map(score.index, score)) or {0}) if spot.seat is None else [spot.seat]
