"""`guts advise`: what to do with one hand, and what each choice is worth."""

import re
from dataclasses import replace
from importlib import import_module
from typing import Annotated, Any

import numpy as np
import typer

from games import InputError, Rules
from games.drop import DropRules
from games.drop.ranking import hands
from games.money import dollars
from solver.breaks import BreakPoints
from solver.charts.spots import (
    UNREACHED_NOTE,
    Choices,
    choices,
    scales_with_pot,
    spot_name,
    unreached,
)
from solver.charts.text import paragraphs
from solver.charts.turns import turns_text
from solver.charts.words import accuracy_line, rules_line, state_line
from solver.cli.options import Legs, Lives, Output, RuleFlags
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
from solver.files import FORMAT, accuracy_keys, json_text, load_solution, rules_keys
from solver.methods import solver_name
from solver.solution import Solution, Spot

HALF_CENT = 0.005
CARD = re.compile(r"(10|[2-9tjqka])[cdhs♣♦♥♠]?", re.IGNORECASE)

Hand = Annotated[str, typer.Argument(metavar="HAND", help='Your cards, such as A9 or "As 9d".')]
Format = Annotated[str | None, typer.Option("--format", metavar="NAME", help="table or json.")]


def command(
    cards: Hand,
    flags: RuleFlags,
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
    path = saved_file(flags, legs, lives)
    saved = load_solution(path) if path else None
    rules = saved.rules if saved else flags.rules()
    actions = earlier_actions(rules, before, seat)
    _check_cards(rules, cards, actions, situation or "")
    solution = saved or solve_as_asked(rules, flags, legs, lives)
    if isinstance(rules, DropRules):
        spot, hand = find_spot(solution, actions, seat, situation), solution.hand(cards)
    else:
        spot, hand = _solver(rules).locate(solution, cards, actions, situation or "")
        if seat not in (None, spot.seat):
            raise InputError(f"--before leads to seat {spot.seat}, not {seat}: list every seat")
    breaks = None if saved else _break_points(solution)
    write = _advice_text if form == "table" else _advice_json
    emit(write(solution, spot, hand, breaks), output)
    require_converged(solution.accuracy)


def _solver(rules: Rules) -> Any:
    return import_module(f"solver.{solver_name(rules)}")


def _check_cards(rules: Rules, cards: str, before: tuple[str, ...], situation: str) -> None:
    """Refuse a hand that does not fit the game before any time is spent."""
    if isinstance(rules, DropRules):
        hands(rules).parse(cards)
    else:
        _solver(rules).check_advice(rules, cards, before, situation)


def _break_points(solution: Solution) -> BreakPoints | None:
    rules = solution.rules
    if solver_name(rules) != "together" or scales_with_pot(rules):
        return None
    from solver.together.sweep import CAPS, break_points

    assert isinstance(rules, DropRules) and rules.cap
    return break_points(rules, None if solution.pot < CAPS * rules.cap else solution.pot)


def _advice_text(solution: Solution, spot: Spot, hand: int, breaks: BreakPoints | None) -> str:
    options, name = choices(solution, spot), solution.hands[hand]
    lines = [typer.style(f"{name}: {options.play(hand)}.", bold=True), _worth_line(options, hand)]
    if breaks:
        lines.append(f"By pot: {turns_text(breaks, hand, solution.pot)}.")
    elif scales_with_pot(solution.rules):
        lines.append("The answer is the same at any pot.")
    elif isinstance(solution.rules, DropRules):
        lines.append("The answer may differ at another pot.")
    if unreached(spot):
        lines.append(UNREACHED_NOTE)
    place = filter(None, (rules_line(solution.rules), state_line(solution), spot_name(spot)))
    lines.append(f"{'. '.join(place)}.")
    if solution.method != "exact" or not solution.converged:
        lines.append(accuracy_line(solution.accuracy))
    return f"{lines[0]}\n{paragraphs([*lines[1:], *solution.notes])}"


def _worth_line(options: Choices, hand: int) -> str:
    """Such as "In is worth $0.09 and out -$0.42, so in gains $0.50."."""
    values = options.value[:, hand]
    best, *others = [action for action in np.argsort(-values) if not np.isnan(values[action])]
    line = f"{options.names[best].capitalize()} is worth {dollars(values[best])}"
    if not others:
        return f"{line}, and there is no other choice."
    *middle, last = (f"{options.names[other]} {dollars(values[other])}" for other in others)
    line = f"{', '.join([line, *middle])} and {last}"
    gain = values[best] - values[others[0]]
    if gain >= HALF_CENT:
        return f"{line}, so {options.names[best]} gains {dollars(gain)}."
    return f"{line}: there is under a cent between them."


def _advice_json(solution: Solution, spot: Spot, hand: int, breaks: BreakPoints | None) -> str:
    options = choices(solution, spot)
    advice = {"format": FORMAT, "kind": "advice", "hand": solution.hands[hand]}
    advice |= {
        "play": dict(zip(options.names, options.frequency[:, hand], strict=True)),
        "values": dict(zip(options.names, options.value[:, hand], strict=True)),
        "turns": breaks and [{"pot": t.cents / 100, "play": t.play} for t in breaks.turns(hand)],
        "seat": spot.seat,
        "before": spot.before,
        "situation": spot.situation,
        "reach": spot.reach,
        "pot": solution.pot,
        "score": solution.score,
    }
    return json_text(advice | accuracy_keys(solution.accuracy) | rules_keys(solution.rules))
