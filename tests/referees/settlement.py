"""Settle one drop under any mix of rules, in exact fractions, sharing no code with the engine.

Where the rules are silent, this reads them so:
- In high-low, the high ranking picks the weenie, the worst hand and the hand that sets a multiple.
- `losers = "worst"`: the worst of those who lost matches, even if the dummy beat everyone. The
  dummy is never the worst hand, and in high-low nor is a winner of either half.
- `cap_winnings`: the hand is played for the pot or the cap, whichever is less. That sum is what
  high-low halves and what a tie with the dummy splits.
- `cap_winnings` with `legs_hold_pot`: the last leg ends the game and takes at most the cap.
- `pair_multiple` applies if the best hand holds any set, wild cards included, but not to a
  straight or flush. `aces_multiple` takes its place, if greater, when the leading set is aces.
  `both_multiple` multiplies either. A weenie pays no multiple.
- Any share of the pot, even one split with the dummy, is a leg; a push is not. Players who
  finish a race together split a held pot evenly.
- `reante = true` does not revive a game that an empty pot has ended. `"nobody-in"` antes on top
  of a weenie's match. Nobody antes twice for one hand.
"""

from collections import Counter, namedtuple
from fractions import Fraction
from functools import partial

from tests.referee import contest, leaders
from tests.referees.strength import best_play, strength

DEFAULTS = {
    "ante": "0.10",
    "showdown": "high",
    "dummy": "none",
    "dummy_tie": "split",
    "weenie": False,
    "weenie_tie": "each",
    "cap": None,
    "cap_winnings": False,
    "losers": "all",
    "pair_multiple": 1,
    "aces_multiple": 1,
    "both_multiple": 1,
    "legs": 0,
    "legs_hold_pot": False,
    "reante": False,
}
CHOICES = {
    "showdown": ("high", "low", "high-low"),
    "dummy": ("none", "lone", "always"),
    "dummy_tie": ("split", "push", "lose"),
    "weenie_tie": ("each", "split"),
    "losers": ("all", "worst"),
    "reante": (True, False, "nobody-in"),
}

# `cash` is each seat's takings less its payments. It and `pot` come before any new antes and
# before what is left of a finished game is shared out. `next_pot` has the new antes in it.
Settlement = namedtuple("Settlement", "cash pot legs over ante_again next_pot")


def dollars(amount):
    """The sum as it was written: 5.4 is 27/5, not the float nearest to it."""
    return Fraction(str(amount))


def settle_drop(pot, hands, went_in, dummy_hand=None, score=None, rules=None, **changes):
    """Settle a hand. `hands`, `went_in` and `score` (the legs so far) go by seat."""
    rules = read_rules({**(rules or {}), **changes})
    pot, score = dollars(pot), score or [0] * len(hands)
    shown = {seat: hand for seat, hand in enumerate(hands) if went_in[seat]}
    if shown:
        dummy = dummy_in_play(rules, shown, dummy_hand)
        won, losers = show_down(rules, pot, shown, dummy)
        paid = {
            seat: capped(rules, pot * multiple(rules, shown[seat], shown, dummy))
            for seat in payers(rules, losers)
        }
    else:
        won, paid = {}, weenie_matches(rules, pot, dict(enumerate(hands)))
    pot += sum(paid.values())

    racing = bool(rules["legs"])
    legs = [count + (racing and seat in won) for seat, count in enumerate(score)]
    finishers = [seat for seat in won if racing and legs[seat] >= rules["legs"]]
    if racing and rules["legs_hold_pot"]:
        won = {seat: prize(rules, pot) / len(finishers) for seat in finishers}
    pot -= sum(won.values())

    over = bool(finishers) if racing else bool(shown) and pot == 0
    ante_again = not over and antes_are_due(rules, pot, shown)
    cash = [Fraction(won.get(seat, 0) - paid.get(seat, 0)) for seat in range(len(hands))]
    antes = len(hands) * dollars(rules["ante"]) if ante_again else 0
    return Settlement(cash, pot, legs, over, ante_again, pot + antes)


def read_rules(given):
    rules = DEFAULTS | {key: value for key, value in given.items() if value is not None}
    for key, allowed in CHOICES.items():
        if rules[key] not in allowed:
            raise ValueError(f"{key} must be one of {allowed}")
    return rules


def rankings(rules):
    """One ranking for each equal part of the pot."""
    ways = rules["showdown"].split("-")
    return [partial(strength, rules=rules, low=way == "low") for way in ways]


def capped(rules, amount):
    return amount if rules["cap"] in (None, "none") else min(amount, dollars(rules["cap"]))


def prize(rules, pot):
    return capped(rules, pot) if rules["cap_winnings"] else pot


def dummy_in_play(rules, shown, dummy_hand):
    plays = rules["dummy"] == "always" or (rules["dummy"] == "lone" and len(shown) == 1)
    if plays and not dummy_hand:
        raise ValueError("the dummy plays this hand, so it needs cards")
    return dummy_hand if plays else None


def show_down(rules, pot, shown, dummy):
    """Return the winnings and the losing hands, each by seat."""
    part = prize(rules, pot) / len(rankings(rules))
    won, safe = Counter(), set()
    for ranking in rankings(rules):
        unbeaten, shares, _ = contest(ranking, part, shown, dummy, rules["dummy_tie"])
        won.update(shares)
        safe.update(unbeaten)
    return won, {seat: hand for seat, hand in shown.items() if seat not in safe}


def payers(rules, losers):
    if rules["losers"] == "all" or not losers:
        return list(losers)
    ranking = rankings(rules)[0]
    worst = min(map(ranking, losers.values()))
    return [seat for seat, hand in losers.items() if ranking(hand) == worst]


def multiple(rules, hand, shown, dummy):
    """How many times the pot a losing hand owes, before the cap."""

    def beaten_by(rival):
        return any(ranking(rival) > ranking(hand) for ranking in rankings(rules))

    everyone = [*shown.values(), dummy] if dummy else shown.values()
    times = set_multiple(rules, max(everyone, key=rankings(rules)[0]))
    if dummy and beaten_by(dummy) and any(map(beaten_by, shown.values())):
        times *= dollars(rules["both_multiple"])
    return times


def set_multiple(rules, best_hand):
    ranks = [card[0] for card in best_play(best_hand, rules, low=rules["showdown"] == "low").cards]
    if len(set(ranks)) == len(ranks):
        return 1
    pair, aces = dollars(rules["pair_multiple"]), dollars(rules["aces_multiple"])
    return max(pair, aces) if ranks[0] == "A" else pair


def weenie_matches(rules, pot, dealt):
    weenies = leaders(rankings(rules)[0], dealt) if rules["weenie"] else []
    sharing = len(weenies) if rules["weenie_tie"] == "split" else 1
    return {seat: capped(rules, pot) / sharing for seat in weenies}


def antes_are_due(rules, pot, shown):
    if pot == 0:
        return True
    return not shown if rules["reante"] == "nobody-in" else bool(rules["reante"])
