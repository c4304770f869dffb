"""`guts advise` in a game with one drop a deal."""

from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING, Any, cast

from games import InputError
from games.drop import DropRules
from games.drop.order import next_to_declare
from games.drop.ranking import hands
from games.table import Table, View
from solver.algorithms.cfr import Settings
from solver.charts.cards.pots import alike_to
from solver.charts.turned import beside, hands_beside
from solver.charts.turns import turns_text
from solver.cli.advice.exchange import exchange_turn, keep_verdict, likely_keep
from solver.cli.spots import Question, SpotFlags
from solver.cli.verdicts import Verdict, looked_up
from solver.drop import equilibrium
from solver.families import solve
from solver.results.solution import Solution, Spot
from solver.together import CAPS, break_points, has_break_points

if TYPE_CHECKING:
    from solver.matches.chances import Chances

SAVES_EVERY_POT = False


def own_flags(rules: DropRules) -> set[str]:
    return {*["took"] * bool(rules.exchange), *["turned"] * rules.public_cards}


def check(rules: DropRules, place: SpotFlags) -> None:
    if place.turned is not None:
        hands(rules).beside(place.turned)
    if odd := [action for action in place.actions if action not in Table.ACTIONS]:
        raise InputError(f"--before takes 'in' and 'out', as in out,in, not {odd[0]!r}")
    if exchange_turn(rules, place):
        return
    if rules.together:
        if place.actions:
            cure = "leave out --before" + ", or list every seat" * bool(rules.exchange)
            raise InputError(f"in {rules.name} all declare together: {cure}")
        return
    if not rules.second_chance:
        place.check_turn(rules)
    asked = next_to_declare(rules, [Table.ACTIONS.index(action) for action in place.actions])
    if asked is None:
        raise InputError("nobody is left to declare after --before: shorten it, or raise --seats")
    if place.seat not in (None, asked):
        raise InputError(
            f"--before leads to seat {asked}, not {place.seat}: list them all, in order"
        )


def verdict(rules: DropRules, cards: str, asked: Question) -> Verdict:
    own, _, turned = cards.partition("/") if rules.public_cards else (cards, "", "")
    turned = asked.place.turned or turned
    hand = hands(rules).parse(f"{own}/{turned}" if turned else own)
    if asked.reply or asked.saved:
        solution = asked.solution()
    else:  # only this hand's values need be made sure of
        pot = asked.flags.dollars() or rules.first_pot
        score, settings = asked.place.score(rules), Settings(every_spot=False)
        solution = equilibrium.solve(rules, pot, score, settings, [hand])
    if turn := exchange_turn(rules, asked.place):
        return keep_verdict(rules, cards, solution, turn)
    line, turns = "The answer may differ at another pot.", None
    if not asked.reply and alike_to(rules) == inf:
        line = "The answer is the same at any pot."
    elif not (asked.reply or asked.saved) and rules.cap and has_break_points(rules):
        breaks = break_points(rules, None if solution.pot < CAPS * rules.cap else solution.pot)
        line = f"By pot: {turns_text(breaks, hand, solution.pot)}."
        turns = [{"pot": turn.cents / 100, "play": turn.play} for turn in breaks.turns(hand)]
    spot = asked.place.find(solution)
    odds = _chances(rules, asked, solution, spot, hand)
    keys: dict[str, Any] = {"turns": turns, "chances": odds and odds._asdict()}
    lines = [odds.sentence(), line] if odds else [line]
    if solution.keeps:
        keys["keep"], keep_line = likely_keep(rules, cards, solution, spot.seat)
        lines.insert(-1, keep_line)
    if turned:
        solution, spot = beside(solution, spot, turned)
        hand = hands_beside(rules, turned)[0].tolist().index(hand)
        keys["turned"] = solution.details["turned"]
    return looked_up(solution, spot, hand, lines, equilibrium=not asked.reply, **keys)


def _chances(
    rules: DropRules, asked: Question, solution: Solution, spot: Spot, hand: int
) -> "Chances | None":
    """None for a saved reply, which does not hold how the others play."""
    from solver.bots.built_in import SolutionBot
    from solver.matches.chances import chances

    if asked.reply and asked.flags.names_result:
        return None
    bots = [SolutionBot(solution)] * rules.seats
    if asked.home:
        bots[1:] = cast(Any, asked.home.bots())
    elif asked.reply:
        bots[1:] = [SolutionBot(solve(rules, solution.pot, legs=solution.score))] * len(bots[1:])
    cards, seat = tuple(hands(rules).examples[hand].tolist()), spot.seat or 0
    before = tuple(map(Table.ACTIONS.index, spot.before))
    view = View(seat, seat, cards[: rules.cards], solution.pot, before, solution.score, (), ())
    return chances(rules, replace(view, public=cards[rules.cards :]), bots)
