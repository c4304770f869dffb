"""`guts advise` and `guts solve` once all have declared, and the question is what to keep."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from games import InputError
from games.cards import JOKER, Cards, counted
from games.drop import DropRules
from games.drop.deal import legal_throws, who_exchanges
from games.drop.order import next_to_declare, went_in
from games.drop.ranking import hands
from games.hand_words import listed
from games.table import Table
from solver.charts.keeps import keep_list
from solver.charts.sheets import csv_text
from solver.charts.text import paragraphs, table
from solver.charts.words import accuracy_line, capital, money, rules_line, seat_name, state_line
from solver.cli.options import counts
from solver.cli.spots import SpotFlags
from solver.cli.verdicts import Verdict
from solver.files import to_json
from solver.results.keeps import Keep, situation, typical_cards
from solver.results.solution import Solution
from solver.results.threshold import percent

KEEP_FORMATS = ("table", "json", "csv")
CLOSE = 1e-3  # of the pot
MOST_ROWS = 500  # of hands in a terminal


class Turn(NamedTuple):
    """One player's turn to exchange."""

    before: tuple[str, ...]
    are_in: tuple[bool, ...]
    seat: int
    took: tuple[int, ...]

    def place(self, solution: Solution) -> int:
        assert solution.keeps
        return solution.keeps.place(situation(self.are_in, self.seat, self.took))

    def words(self, solution: Solution) -> str:
        took = f", after {listed([str(n) for n in self.took])} taken" if self.took else ""
        who = capital(seat_name(self.seat, len(self.are_in)))
        where = f"{who}, one of {sum(self.are_in)} in"
        return f"{rules_line(solution.rules)}. {state_line(solution)}. {where}{took}."

    def keys(self, solution: Solution) -> dict[str, Any]:
        where = {"seat": self.seat, "before": self.before, "took": self.took}
        return where | {"pot": solution.pot, "score": solution.score}


def exchange_turn(rules: DropRules, place: SpotFlags) -> Turn | None:
    """None if the flags ask about a declaration."""
    declared = [Table.ACTIONS.index(action) for action in place.actions]
    took, made = counts(place.took, "--took"), len(declared)
    if not rules.exchange or next_to_declare(rules, declared) is not None:
        if place.took is None:
            return None
        raise InputError("--took is for the exchange: give every seat's declaration in --before")
    if next_to_declare(rules, declared[:-1]) is None:
        raise InputError(f"--before has {made} declarations, which is too many: shorten it")
    are_in = went_in(rules, declared)
    seats = np.flatnonzero(who_exchanges(rules, np.array(are_in))).tolist()
    if not seats:
        why = "a lone player takes the pot at once" if any(are_in) else "nobody is in"
        raise InputError(f"nobody exchanges after --before, as {why}: list two or more as in")
    if len(took) >= len(seats):
        raise InputError(
            f"--took has {counted(len(took), 'count')}, but with {len(seats)} in, at most "
            f"{len(seats) - 1} exchange before you: shorten it"
        )
    legal = legal_throws(rules, hands(rules).examples).any(axis=0)
    allowed = np.unique(np.bitwise_count(np.flatnonzero(legal))).tolist()
    if odd := [count for count in took if count not in allowed]:
        choices = listed([str(count) for count in allowed], "or")
        raise InputError(f"nobody may take {odd[0]} cards in this game: give --took {choices}")
    if place.seat not in (None, seats[len(took)]):
        raise InputError(
            f"--took leads to seat {seats[len(took)]}, not {place.seat}: give a count for each "
            "earlier seat that is in"
        )
    return Turn(place.actions, are_in, seats[len(took)], took)


def keep_verdict(rules: DropRules, typed: str, solution: Solution, turn: Turn) -> Verdict:
    assert solution.keeps
    hand, cards, suited = _held(rules, typed)
    options = solution.keeps.options(cards, turn.place(solution))
    names = [_action(rules, keep, suited) for keep in options]
    often = {name: keep.often for name, keep in zip(names, options, strict=True) if keep.often}
    play = ", ".join(f"{name} {percent(each)}" for name, each in often.items())
    values = solution.pot * np.array([keep.value for keep in options])
    worth = f"That is worth {money(values[0])}."
    if names[1:]:
        second = 1 + int(values[1:].argmax())
        close = abs(values[0] - values[second]) < CLOSE * solution.pot or values[second] > values[0]
        its = "about the same" if close else money(values[second])
        worth += f" Next best is to {names[second]}, worth {its}."
    lines = [worth, turn.words(solution), accuracy_line(solution.accuracy)]
    keys = {
        "keep": _shown(rules, options[0].kept, suited),
        "play": {name: often.get(name, 0.0) for name in names},
        "values": dict(zip(names, values.tolist(), strict=True)),
    }
    said = solution.hands[hand], play if len(often) > 1 else names[0], [*lines, *solution.notes]
    return Verdict(rules, solution.accuracy, *said, keys | turn.keys(solution))


def likely_keep(
    rules: DropRules, typed: str, solution: Solution, seat: int | None
) -> tuple[str, str]:
    """For a player who has yet to declare: the cards to keep as a rule, and that in words."""
    assert solution.keeps
    keeps, (_, cards, suited) = solution.keeps, _held(rules, typed)
    own = [seat in (None, each.seat) for each in keeps.situations]
    keep = keeps.options(cards, int((keeps.reach.sum(axis=1) * own).argmax()))[0]
    line = f"If you go in, {_action(rules, keep, suited)} as a rule."
    return _shown(rules, keep.kept, suited), line


def render_keeps(solution: Solution, turn: Turn, form: str) -> str:
    """Every hand's keep at one turn."""
    assert solution.keeps
    keeps, rules, place = solution.keeps, solution.keeps.rules, turn.place(solution)
    rows: list[dict[str, Any]] = []
    for hand, cards in list(enumerate(typical_cards(rules).tolist()))[::-1]:
        kept, often, value = keeps.options(cards, place)[0]
        row = {"hand": solution.hands[hand], "keep": _shown(rules, kept, False), "often": often}
        comes = bool(keeps.reach[place, keeps.group[hand]])
        rows.append(row | {"value": solution.pot * value, "goes_in": comes})
    if form == "json":
        details = {"exchange": turn.keys(solution) | {"hands": rows}}
        return to_json(replace(solution, details={**solution.details, **details}))
    if form == "csv":
        return csv_text(rows)
    here = np.arange(len(keeps.situations))[:, None] == place
    usual = keeps.reach.sum() / keeps.reach[place].sum().clip(1e-300)  # as if it were all there is
    short = keep_list((replace(keeps, reach=keeps.reach * here * usual),))
    parts = [paragraphs([turn.words(solution), capital(short.words())])]
    shown = [
        [row["hand"], row["keep"], f"{row['often']:.0%}", money(row["value"])]
        for row in rows
        if row["goes_in"]
    ]
    if 0 < len(shown) <= MOST_ROWS:
        parts.append(table([["Goes in", "Keeps", "How often", "Worth"], *shown], right=(2, 3)))
    return "\n\n".join([*parts, paragraphs([accuracy_line(solution.accuracy)])])


def _held(rules: DropRules, typed: str) -> tuple[int, Cards, bool]:
    """The hand, its cards, and whether those are the very cards that were typed."""
    hand = hands(rules).parse(typed)
    try:
        if hands(rules).of(cards := rules.deck.parse(typed)) == hand:
            return hand, cards, True
    except (InputError, ValueError):  # it is a hand's name, such as "AK2s"
        pass
    return hand, tuple(typical_cards(rules)[hand].tolist()), False


def _shown(rules: DropRules, cards: Cards, suited: bool) -> str:
    names = rules.deck.show(cards).split()
    return " ".join(name if suited or name == JOKER else name[0] for name in names)


def _action(rules: DropRules, keep: Keep, suited: bool) -> str:
    if len(keep.kept) == rules.cards:
        return "stand pat"
    return f"keep {_shown(rules, keep.kept, suited) or 'nothing'}"
