"""`guts advise`: what to do with one hand, and what each choice is worth."""

import re
from dataclasses import dataclass, replace
from typing import Annotated

import typer

from games import InputError, Rules
from games.drop import DropRules
from games.drop.ranking import hands
from games.rounds import RoundsRules
from solver.charts.spots import UNREACHED_NOTE, scales_with_pot, unreached
from solver.charts.turns import turns_text
from solver.charts.words import accuracy_line, rules_line, spot_name, state_line
from solver.cli.options import Legs, Lives, Output, RuleFlags, TableFlags, counts
from solver.cli.results import choose_format, emit, require_converged
from solver.cli.spots import (
    Before,
    Seat,
    Situation,
    earlier_actions,
    find_spot,
    saved_file,
    solve_as_asked,
)
from solver.cli.verdicts import Verdict, played_line
from solver.files import load_solution
from solver.results.breaks import BreakPoints
from solver.results.playbook import Playbook
from solver.results.solution import Solution, Spot

CARD = re.compile(r"(10|[2-9tjqka])[cdhs♣♦♥♠]?", re.IGNORECASE)

Hand = Annotated[str, typer.Argument(metavar="HAND", help='Your cards, such as A9 or "As 9d".')]
Format = Annotated[str | None, typer.Option("--format", metavar="NAME", help="table or json.")]


@dataclass(frozen=True)
class Question:
    """As it was typed."""

    cards: str
    flags: TableFlags
    legs: str | None
    lives: str | None
    before: str | None
    seat: int | None
    situation: str


def command(
    cards: Hand,
    flags: TableFlags,
    legs: Legs = None,
    lives: Lives = None,
    before: Before = None,
    seat: Seat = None,
    situation: Situation = None,
    asked: Format = None,
    output: Output = None,
) -> None:
    """Say whether a hand goes in, and what each choice is worth.

    GAME may also be a solution saved as FILE.json, which answers without solving.
    """
    form = choose_format(asked, output, ("table", "json"))
    if CARD.fullmatch(flags.game):  # the second card of a hand that was typed without quotes
        cards, flags = f"{cards} {flags.game}", replace(flags, game=RuleFlags.game)
    verdict = _verdict(Question(cards, flags, legs, lives, before, seat, situation or ""))
    emit(verdict.text() if form == "table" else verdict.json(), output)
    require_converged(verdict.accuracy)


def _verdict(asked: Question) -> Verdict:
    flags = asked.flags
    if reply := flags.reply():
        return _against_table(asked, reply)
    path = saved_file(replace(flags, pot=None))
    saved = load_solution(path) if path else None
    rules = saved.rules if saved else flags.rules()
    if isinstance(rules, RoundsRules):
        return _searched(asked, rules, saved)
    saved_file(flags, asked.legs, asked.lives)  # only a game of rounds is saved for every pot
    _check_cards(asked, rules)
    solution = saved or solve_as_asked(rules, flags, asked.legs, asked.lives)
    return _looked_up(asked, solution, None if saved else _break_points(solution))


def _searched(asked: Question, rules: RoundsRules, saved: Solution | None) -> Verdict:
    from solver.cli.advise_rounds import searched_verdict
    from solver.rounds.questions import read_question
    from solver.rounds.solutions import Solved, solved

    if asked.lives:
        raise InputError(f"{rules.name} is not played for lives: leave them out")
    known = read_question(
        rules,
        asked.cards,
        earlier_actions(rules, asked.before, asked.seat),
        asked.situation,
        seat=asked.seat,
        legs=counts(asked.legs, "--legs") or (saved.score if saved else ()),
        pot=asked.flags.dollars(),
        first_pot=saved.pot if saved else None,
    )
    return searched_verdict(Solved.of(saved) if saved else solved(rules), known)


def _against_table(asked: Question, reply: Playbook) -> Verdict:
    rules, usual = reply.rules, reply.solution
    _check_cards(asked, rules)
    legs = counts(asked.legs, "--legs")
    if asked.lives or (legs and len(legs) != len(usual.score)):
        cure = f"give --legs for each of the {rules.seats} seats" if usual.score else "leave it out"
        raise InputError(f"that score does not fit {rules.name}: {cure}")
    solution = reply.at(asked.flags.dollars() or usual.pot, legs or usual.score)
    return _looked_up(asked, replace(solution, notes=usual.notes), None, equilibrium=False)


def _check_cards(asked: Question, rules: Rules) -> None:
    """Refuse a hand that does not fit the game before any time is spent."""
    before = earlier_actions(rules, asked.before, asked.seat)
    if isinstance(rules, DropRules):
        hands(rules).parse(asked.cards)
    else:
        from solver.trade import check_advice

        check_advice(rules, asked.cards, before, asked.situation)  # type: ignore[arg-type]


def _locate(asked: Question, solution: Solution) -> tuple[Spot, int]:
    before = earlier_actions(solution.rules, asked.before, asked.seat)
    if isinstance(solution.rules, DropRules):
        return find_spot(solution, before, asked.seat, asked.situation), solution.hand(asked.cards)
    from solver.trade import locate

    spot, hand = locate(solution, asked.cards, before, asked.situation)
    if asked.seat not in (None, spot.seat):
        raise InputError(f"--before leads to seat {spot.seat}, not {asked.seat}: list every seat")
    return spot, hand


def _break_points(solution: Solution) -> BreakPoints | None:
    rules = solution.rules
    if not isinstance(rules, DropRules) or not rules.cap:
        return None
    from solver.together import CAPS, break_points, has_break_points

    if not has_break_points(rules):
        return None
    return break_points(rules, None if solution.pot < CAPS * rules.cap else solution.pot)


def _looked_up(
    asked: Question, solution: Solution, breaks: BreakPoints | None, equilibrium: bool = True
) -> Verdict:
    """The hand's row of a solution, which is an `equilibrium` or a reply to known players."""
    rules, (spot, hand) = solution.rules, _locate(asked, solution)
    lines = [played_line(spot.actions, spot.frequency[:, hand], spot.values[:, hand])]
    if breaks:
        lines.append(f"By pot: {turns_text(breaks, hand, solution.pot)}.")
    elif equilibrium and scales_with_pot(rules):
        lines.append("The answer is the same at any pot.")
    elif isinstance(rules, DropRules):
        lines.append("The answer may differ at another pot.")
    if equilibrium and unreached(spot):
        lines.append(UNREACHED_NOTE)
    place = filter(None, (rules_line(rules), state_line(solution), spot_name(spot)))
    lines.append(f"{'. '.join(place)}.")
    if equilibrium and (solution.method != "exact" or not solution.converged):
        lines.append(accuracy_line(solution.accuracy))
    keys = {
        "play": dict(zip(spot.actions, spot.frequency[:, hand], strict=True)),
        "values": dict(zip(spot.actions, spot.values[:, hand], strict=True)),
        "turns": breaks and [{"pot": t.cents / 100, "play": t.play} for t in breaks.turns(hand)],
        "seat": spot.seat,
        "before": spot.before,
        "situation": spot.situation,
        "reach": spot.reach,
        "pot": solution.pot,
        "score": solution.score,
    }
    name, play = solution.hands[hand], spot.play(hand)
    return Verdict(rules, solution.accuracy, name, play, [*lines, *solution.notes], keys)
