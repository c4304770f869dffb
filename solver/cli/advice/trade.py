"""`guts advise` in Pass the Trash."""

from games import InputError
from games.trade import TradeRules
from solver.cli.spots import Question, SpotFlags
from solver.cli.verdicts import Verdict, looked_up
from solver.trade import check_advice, locate

SAVES_EVERY_POT = False


def own_flags(rules: TradeRules) -> set[str]:
    return set()


def check(rules: TradeRules, place: SpotFlags) -> None:
    place.check_turn(rules)


def verdict(rules: TradeRules, cards: str, asked: Question) -> Verdict:
    seen, seat = (cards, asked.place.actions, asked.place.situation or ""), asked.place.seat
    check_advice(rules, *seen)
    solution = asked.solution()
    spot, hand = locate(solution, *seen)
    if seat not in (None, spot.seat):
        raise InputError(f"--before leads to seat {spot.seat}, not {seat}: list every seat")
    return looked_up(solution, spot, hand)
