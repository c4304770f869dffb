"""`guts advise` in a game of rounds, where the very hand is searched."""

import numpy as np

from games.money import dollars
from games.rounds import RoundsRules
from games.rounds.knowledge import Knowledge
from games.rounds.questions import read_question
from games.rounds.words import hand_name, round_of
from solver.charts.words import accuracy_line, capital, rules_line, seat_name
from solver.cli.spots import Question, SpotFlags
from solver.cli.verdicts import Verdict, worth_line
from solver.results.threshold import percent
from solver.rounds.advice import Advice, search
from solver.rounds.solutions import Solved, solved
from solver.rounds.spots import situation

SAVES_EVERY_POT = True


def own_flags(rules: RoundsRules) -> set[str]:
    return {"earlier"}


def check(rules: RoundsRules, place: SpotFlags) -> None:
    place.check_turn(rules)


def verdict(rules: RoundsRules, cards: str, asked: Question) -> Verdict:
    place, saved = asked.place, asked.saved
    known = read_question(
        rules,
        cards,
        place.actions,
        place.situation or "",
        earlier=place.earlier or "",
        seat=place.seat,
        legs=place.score(rules),
        pot=asked.flags.dollars(),
        first_pot=saved.pot if saved else None,
        first_legs=saved.score if saved else (),
    )
    return searched_verdict(Solved.of(saved) if saved else solved(rules), known)


def searched_verdict(solved: Solved, known: Knowledge) -> Verdict:
    rules, advice = solved.rules, search(solved.strategy, known)
    names, before = rules.actions, [rules.actions[action] for action in known.before]
    round_ = situation(rules, round_of(rules, known.cards), known.pots)
    turn = [seat_name(known.seat)] * (not rules.together)
    turn += [f"after {', '.join(before)}"] * bool(before)
    lines = [
        worth_line(names, advice.values, advice.margins, advice.lead_margin),
        *_play_lines(known, advice),
        f"{rules_line(rules)}. {_stakes(rules, known)}. {capital(', '.join([*turn, round_]))}.",
        f"Each choice was played out on {advice.deals:,} deals that fit what you have seen; "
        "± gives 95% intervals.",
        accuracy_line(solved.accuracy),
    ]
    keys = {
        "play": dict(zip(names, advice.play, strict=True)),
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
    hand = _hand(rules, known, advice)
    return Verdict(rules, solved.accuracy, hand, _play(rules, advice), lines, keys)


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


def _play(rules: RoundsRules, advice: Advice) -> str:
    """Such as "in", or "out 66%, in 34%"."""
    if advice.play[advice.best] == 1:
        return rules.actions[advice.best]
    taken = [action for action in np.argsort(-advice.play) if advice.play[action]]
    return ", ".join(f"{rules.actions[a]} {percent(advice.play[a].round(2))}" for a in taken)


def _play_lines(known: Knowledge, advice: Advice) -> list[str]:
    if advice.unsettled and known.earlier is None:
        return ["The best play depends on how the earlier rounds went: give --earlier."]
    if advice.play[advice.best] < 1:
        return [
            "Mix them about that often: a bluff or a call stops paying if it is made each time."
        ]
    return []
