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
- A player is alone by the declarations, however many rivals are then killed or fail to qualify.
- Any face-up card that is wild in its hand kills: a joker, a new lowest rank, or a card that is
  wild only one way in high-low. The common card never kills, and the dummy is never killed.
- Killed and unqualified hands pay even under `losers = "worst"`. An unqualified hand can be the
  worst, and so spare the other losers; a killed one cannot. Neither sets a multiple, but both pay
  it, and every live hand beats a killed one.
- In high-low the qualifier is for the high half only, and a winner of the low half pays nothing.
- `losers_pay = "winner"`: the matches, those of killed and unqualified hands too, are divided as
  the pot would have been, and any part that no player wins joins the pot. So a best hand that
  beats the dummy collects from everyone. `cap_winnings` does not limit this, and it is a leg.
- Fees are part of the pot for every purpose but the size of a match. `cap` does not limit them.
- The weenie's hand includes the common card, and need not qualify. `weenie_pays` does not turn
  the weenie on, is not capped, and follows `weenie_tie`. After `"antes"` nobody antes again.
  A killed hand would not have won, so it is the weenie only if all are killed, and then all tie.
"""

from collections import Counter, namedtuple
from fractions import Fraction
from functools import partial

from tests.referee import contest, leaders
from tests.referees.strength import Dummy, best_play, qualifies, strength, wild_cards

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
    "wild_kills": False,
    "killed_match": True,
    "qualifier_for": "all",
    "losers_pay": "pot",
    "weenie_pays": "match",
    "exchange_fee": 0,
}
CHOICES = {
    "showdown": ("high", "low", "high-low"),
    "dummy": ("none", "lone", "always"),
    "dummy_tie": ("split", "push", "lose"),
    "weenie_tie": ("each", "split"),
    "losers": ("all", "worst"),
    "reante": (True, False, "nobody-in"),
    "qualifier_for": ("all", "lone"),
    "losers_pay": ("pot", "winner"),
}

# `cash` is each seat's takings less its payments. It and `pot` come before any new antes and
# before what is left of a finished game is shared out. `next_pot` has the new antes in it.
Settlement = namedtuple("Settlement", "cash pot legs over ante_again next_pot")


def dollars(amount):
    """The sum as it was written: 5.4 is 27/5, not the float nearest to it."""
    return Fraction(str(amount))


def settle_drop(
    pot,
    hands,
    went_in,
    dummy_hand=None,
    score=None,
    rules=None,
    *,
    turned=None,
    dealt=None,
    face_up=None,
    taken=None,
    **changes,
):
    """Settle a hand. `hands` are as at the showdown, without `turned`, the turned or common card.

    These go by seat: `hands`, `went_in`, `score` (the legs so far), `dealt` (the cards held when
    declaring), `face_up` (those of a hand that came after) and `taken` (how many were exchanged).
    """
    rules = read_rules({**(rules or {}), **changes, "turned": turned})
    pot, score = dollars(pot), score or [0] * len(hands)
    shown = {seat: hand for seat, hand in enumerate(hands) if went_in[seat]}
    if shown:
        shares, matches = show_down(rules, pot, shown, dummy_hand, face_up)
    else:
        folded = dict(enumerate(dealt or hands))
        live = {s: hand for s, hand in folded.items() if not is_killed(rules, hand, face_up, s)}
        shares, matches = {}, weenie_matches(rules, pot, folded, live)
    fees = [count * dollars(rules["exchange_fee"]) for count in taken or [0] * len(hands)]
    pot += sum(fees)

    direct = rules["losers_pay"] == "winner" and len(shown) > 1
    collected = divide(sum(matches.values()), shares) if direct else {}
    won = {} if direct else divide(prize(rules, pot), shares)
    pot += sum(matches.values()) - sum(collected.values())

    racing = bool(rules["legs"])
    legs = [count + (racing and seat in shares) for seat, count in enumerate(score)]
    finishers = [seat for seat in shares if racing and legs[seat] >= rules["legs"]]
    if racing and rules["legs_hold_pot"]:
        won = {seat: prize(rules, pot) / len(finishers) for seat in finishers}
    pot -= sum(won.values())

    over = bool(finishers) if racing else bool(shown) and pot == 0
    ante_again = not over and antes_are_due(rules, pot, shown)
    cash = [
        won.get(seat, 0) + collected.get(seat, 0) - matches.get(seat, 0) - fee
        for seat, fee in enumerate(fees)
    ]
    antes = len(hands) * dollars(rules["ante"]) if ante_again else 0
    return Settlement(cash, pot, legs, over, ante_again, pot + antes)


def read_rules(given):
    rules = DEFAULTS | {key: value for key, value in given.items() if value is not None}
    for key, allowed in CHOICES.items():
        if rules[key] not in allowed:
            raise ValueError(f"{key} must be one of {allowed}")
    return rules


def lows(rules):
    """For each equal part of the pot, whether the low hand wins it."""
    return [way == "low" for way in rules["showdown"].split("-")]


def rankings(rules):
    return [partial(strength, rules=rules, low=low) for low in lows(rules)]


def capped(rules, amount):
    return amount if rules["cap"] in (None, "none") else min(amount, dollars(rules["cap"]))


def prize(rules, pot):
    return capped(rules, pot) if rules["cap_winnings"] else pot


def divide(amount, shares):
    return {seat: amount * share for seat, share in shares.items()}


def dummy_in_play(rules, shown, dummy_hand):
    plays = rules["dummy"] == "always" or (rules["dummy"] == "lone" and len(shown) == 1)
    if plays and not dummy_hand:
        raise ValueError("the dummy plays this hand, so it needs cards")
    return Dummy(dummy_hand, against=max(map(len, shown.values()))) if plays else None


def show_down(rules, pot, shown, dummy_hand, face_up):
    """Return each winner's fraction of the winnings, and each loser's match."""
    dummy = dummy_in_play(rules, shown, dummy_hand)
    live = {seat: hand for seat, hand in shown.items() if not is_killed(rules, hand, face_up, seat)}
    fit = qualified(rules, live) if len(shown) == 1 or rules["qualifier_for"] == "all" else live
    shares, safe = share_out(rules, [fit, live], dummy)
    losers = {seat: hand for seat, hand in live.items() if seat not in safe}
    paying = {*payers(rules, losers), *(losers.keys() - fit.keys())}
    if rules["killed_match"]:
        paying |= shown.keys() - live.keys()
    times = set_multiple(rules, [*fit.values(), dummy] if dummy else fit.values())
    return shares, {
        seat: capped(rules, pot * times * both_multiple(rules, live.get(seat), live, dummy))
        for seat in paying
    }


def is_killed(rules, hand, face_up, seat):
    if not rules["wild_kills"]:
        return False
    if face_up is None:
        raise ValueError("wild cards kill, so the face-up cards are needed")
    return any(
        card in wild_cards(hand, rules, low) for low in lows(rules) for card in face_up[seat]
    )


def qualified(rules, hands):
    low = lows(rules)[0]
    return {seat: hand for seat, hand in hands.items() if qualifies(hand, rules, low=low)}


def share_out(rules, fields, dummy):
    """`fields` are the hands that may win the first part of the pot, and any second part."""
    part = Fraction(1, len(rankings(rules)))
    shares, safe = Counter(), set()
    for ranking, field in zip(rankings(rules), fields, strict=False):
        if field:
            unbeaten, won, _ = contest(ranking, part, field, dummy, rules["dummy_tie"])
            shares.update(won)
            safe.update(unbeaten)
    return shares, safe


def payers(rules, losers):
    if rules["losers"] == "all" or not losers:
        return list(losers)
    ranking = rankings(rules)[0]
    worst = min(map(ranking, losers.values()))
    return [seat for seat, hand in losers.items() if ranking(hand) == worst]


def both_multiple(rules, hand, live, dummy):
    """The multiple for losing to a player and the dummy too. A killed `hand` is None."""

    def beaten_by(rival):
        return not hand or any(ranking(rival) > ranking(hand) for ranking in rankings(rules))

    both = dummy and beaten_by(dummy) and any(map(beaten_by, live.values()))
    return dollars(rules["both_multiple"]) if both else 1


def set_multiple(rules, hands):
    if not hands:
        return 1
    best = max(hands, key=rankings(rules)[0])
    ranks = [card[0] for card in best_play(best, rules, low=lows(rules)[0]).cards]
    if len(set(ranks)) == len(ranks):
        return 1
    pair, aces = dollars(rules["pair_multiple"]), dollars(rules["aces_multiple"])
    return max(pair, aces) if ranks[0] == "A" else pair


def weenie_matches(rules, pot, dealt, live):
    weenies = (leaders(rankings(rules)[0], live) if live else dealt) if rules["weenie"] else []
    sharing = len(weenies) if rules["weenie_tie"] == "split" else 1
    return {seat: weenie_sum(rules, pot, len(dealt)) / sharing for seat in weenies}


def weenie_sum(rules, pot, seats):
    if rules["weenie_pays"] == "match":
        return capped(rules, pot)
    if rules["weenie_pays"] == "antes":
        return seats * dollars(rules["ante"])
    return dollars(rules["weenie_pays"])


def antes_are_due(rules, pot, shown):
    if not shown and rules["weenie"] and rules["weenie_pays"] == "antes":
        return False
    if pot == 0:
        return True
    return not shown if rules["reante"] == "nobody-in" else bool(rules["reante"])
