"""`guts advise` in a game of rounds, where the very hand is searched."""

import numpy as np

from games.money import dollars
from games.rounds import RoundsRules
from games.rounds.words import hand_name, round_of
from solver.charts.words import accuracy_line, capital, rules_line, seat_name
from solver.cli.spots import Question, SpotFlags
from solver.cli.verdicts import Verdict, worth_line
from solver.results.threshold import percent
from solver.rounds.knowledge import Knowledge
from solver.rounds.questions import read_question
from solver.rounds.search import Advice, search
from solver.rounds.solutions import Solved, solved
from solver.rounds.spots import situation

WORTH_SAYING = 0.02  # how often a bot must play otherwise
SAVES_EVERY_POT = True


def check(rules: RoundsRules, place: SpotFlags) -> None:
    place.check_turn(rules)


def verdict(rules: RoundsRules, cards: str, asked: Question) -> Verdict:
    place, saved = asked.place, asked.saved
    known = read_question(
        rules,
        cards,
        place.actions,
        place.situation or "",
        seat=place.seat,
        legs=place.score(rules) or (saved.score if saved else ()),
        pot=asked.flags.dollars(),
        first_pot=saved.pot if saved else None,
    )
    return searched_verdict(Solved.of(saved) if saved else solved(rules), known)


def searched_verdict(solved: Solved, known: Knowledge) -> Verdict:
    rules, advice = solved.rules, search(solved.strategy, known)
    names, before = rules.actions, [rules.actions[action] for action in known.before]
    round_ = situation(rules, round_of(rules, known.cards), known.pots)
    turn = [seat_name(known.seat)] * (rules.declare == "in-turn")
    turn += [f"after {', '.join(before)}"] * bool(before)
    lines = [
        worth_line(names, advice.values, advice.margins, advice.lead_margin),
        *_mixing_lines(rules, advice),
        f"{rules_line(rules)}. {_stakes(rules, known)}. {capital(', '.join([*turn, round_]))}.",
        f"Each choice was played out on {advice.deals:,} deals that fit what you have seen; "
        "± gives 95% intervals.",
        accuracy_line(solved.accuracy),
    ]
    keys = {
        "play": {name: float(action == advice.best) for action, name in enumerate(names)},
        "values": dict(zip(names, advice.values, strict=True)),
        "value_intervals": {
            name: [value - margin, value + margin]
            for name, value, margin in zip(names, advice.values, advice.margins, strict=True)
        },
        "gain": advice.lead,
        "gain_interval": [advice.lead - advice.lead_margin, advice.lead + advice.lead_margin],
        "bot_play": dict(zip(names, advice.chances, strict=True)),
        "deals": advice.deals,
        "turns": None,
        "seat": known.seat,
        "before": before,
        "situation": round_,
        "reach": 1.0,
        "pot": round(sum(known.pots), 10),
        "pots": known.pots,
        "score": known.legs,
    }
    return Verdict(
        rules, solved.accuracy, _hand(rules, known, advice), names[advice.best], lines, keys
    )


def _hand(rules: RoundsRules, known: Knowledge, advice: Advice) -> str:
    """By its name for the pot that it has most use for."""
    way = rules.schedule[round_of(rules, known.cards)].ways[np.nanargmax(advice.values[1:])]
    name = hand_name(rules, known.cards, way)
    return name if way == "high" or name.endswith(way) else f"{name} for low"


def _stakes(rules: RoundsRules, known: Knowledge) -> str:
    if rules.pots > 1:
        pots = zip(rules.actions[1:], known.pots, strict=True)
        return capital(", ".join(f"{way} pot {dollars(pot)}" for way, pot in pots if pot))
    legs = f", legs {','.join(map(str, known.legs))}" * bool(known.legs)
    return f"Pot {dollars(known.pots[0])}{legs}"


def _mixing_lines(rules: RoundsRules, advice: Advice) -> list[str]:
    """A bluff is worth no more than a fold, and stops paying if it is made every time."""
    close = advice.lead <= 2 * advice.lead_margin
    if not close or advice.chances[advice.best] > 1 - WORTH_SAYING:
        return []
    shares = zip(rules.actions, advice.chances.round(2), strict=True)
    mix = ", ".join(f"{name} {percent(share)}" for name, share in shares if share)
    return [f"With so little between them, the solved bot plays {mix}."]
