"""Settle one hand of guts without any of the engine's code, so the two can be compared.

A ranking turns a tuple of card names into a strength: a tuple in which greater is better,
for low hands too.
"""

from collections import namedtuple
from functools import cache

ACE_HIGH = {name: rank for rank, name in enumerate("23456789TJQKA", start=2)}
ACE_LOW = {**ACE_HIGH, "A": 1}
SUITS = "cdhs"  # worst to best
WINS_NEEDED = 3
NO_PAIR, FLUSH, PAIR, STRAIGHT = range(4)


def ranks(cards, values=ACE_HIGH):
    return sorted((values[card[0]] for card in cards), reverse=True)


@cache
def high(cards):
    top, bottom = ranks(cards)
    return (PAIR if top == bottom else NO_PAIR, top, bottom)


@cache
def low(cards):
    top, bottom = ranks(cards, ACE_LOW)
    return (top != bottom, -top, -bottom)


@cache
def chaos(cards):
    top, bottom = ranks(cards)
    if top - bottom == 1:
        return (STRAIGHT, top, bottom)
    if (top, bottom) == (14, 2):
        return (STRAIGHT, 2, 1)
    return (FLUSH, top, bottom) if cards[0][1] == cards[1][1] else high(cards)


@cache
def straights_from_eight(cards):
    top, bottom = ranks(cards)
    return (STRAIGHT, top, bottom) if top - bottom == 1 and top >= 8 else high(cards)


def best_with_wild(ranking, cards, wild):
    """Try each card of the wild rank as every rank, and keep the strongest result."""
    first, second = (ACE_HIGH if card[0] == wild else card[0] for card in cards)
    return max(ranking((one, other)) for one in first for other in second)


@cache
def high_wild_threes(cards):
    return best_with_wild(high, cards, "3")


@cache
def low_wild_kings(cards):
    return best_with_wild(low, cards, "K")


@cache
def high_with_jokers(cards):
    natural = [card for card in cards if card != "Joker"]
    return high((natural[0], natural[-1])) if natural else (NO_PAIR - 1,)


@cache
def sixty_nine_high(cards):
    return (ranks(cards) == [9, 6], high(cards))


@cache
def sixty_nine_low(cards):
    return (ranks(cards) == [9, 6], low(cards))


def highest_card(cards):
    return (ACE_HIGH[cards[0][0]], SUITS.index(cards[0][1]))


def lowest_card(cards):
    rank, suit = highest_card(cards)
    return (-rank, suit)


# The pot has one equal part for each of `rankings`. The first ranking also picks the weenie.
Rules = namedtuple(
    "Rules",
    "rankings cap weenie weenie_tie dummy dummy_tie",
    defaults=(None, False, "each", "none", "split"),
)
GAMES = {
    "house": Rules([high], cap=3, dummy="lone"),
    "two-card-guts": Rules([high]),
    "chaos-ii": Rules([chaos]),
    "two-card-guts-ii": Rules([straights_from_eight]),
    "nuclear-guts": Rules([high], weenie=True, dummy="always", dummy_tie="lose"),
    "two-card-guts-iii": Rules([high], dummy="always", dummy_tie="lose"),
    "fierce": Rules([high]),
    "fierce-howdy-doody": Rules([high_wild_threes]),
    "joker-fierce": Rules([high_with_jokers]),
    "pass-guts": Rules([high]),
    "tennessee-guts": Rules([highest_card]),
    "arkansas-guts": Rules([lowest_card]),
    "sixty-nine-ii": Rules([sixty_nine_high, sixty_nine_low], dummy="always", dummy_tie="lose"),
}
CHOICES = {
    "weenie_tie": ("each", "split"),
    "dummy": ("none", "lone", "always"),
    "dummy_tie": ("split", "push", "lose"),
}


@cache
def rules_for(game, showdown="high", **options):
    rules = GAMES[game]._replace(**options)
    for name, allowed in CHOICES.items():
        if getattr(rules, name) not in allowed:
            raise ValueError(f"{name} must be one of {allowed}")
    if (game, showdown) == ("fierce-howdy-doody", "high-low"):
        return rules._replace(rankings=[high_wild_threes, low_wild_kings])
    if showdown != "high":
        raise ValueError(f"{game} has no {showdown!r} showdown")
    return rules


def capped(rules, amount):
    return amount if rules.cap is None else min(amount, rules.cap)


def leaders(ranking, hands):
    best = max(map(ranking, hands.values()))
    return [seat for seat, hand in hands.items() if ranking(hand) == best]


def weenie_payments(rules, pot, hands):
    weenies = leaders(rules.rankings[0], hands) if rules.weenie else []
    sharing = len(weenies) if rules.weenie_tie == "split" else 1
    return {seat: capped(rules, pot) / sharing for seat in weenies}


def contest(ranking, part, shown, dummy, dummy_tie):
    """Play for one part of the pot: (seats that need not match, winnings, money that stays)."""
    best = leaders(ranking, shown)
    strength = ranking(shown[best[0]])
    if dummy is None or strength > ranking(dummy):
        return best, dict.fromkeys(best, part / len(best)), 0
    if strength < ranking(dummy) or dummy_tie == "lose":
        return [], {}, part
    if dummy_tie == "push":
        return best, {}, part
    share = part / (len(best) + 1)
    return best, dict.fromkeys(best, share), share


def multiple(game, rules, hand, shown, dummy):
    """How many times the pot a losing hand owes, before the cap."""
    if game == "two-card-guts-iii":
        kind, top, _ = max(high(cards) for cards in [*shown.values(), dummy] if cards)
        return 1 if kind != PAIR else 3 if top == ACE_HIGH["A"] else 2
    if game == "sixty-nine-ii" and dummy and beats_some_way(rules, dummy, hand):
        return 2 if any(beats_some_way(rules, other, hand) for other in shown.values()) else 1
    return 1


def beats_some_way(rules, rival, hand):
    return any(ranking(rival) > ranking(hand) for ranking in rules.rankings)


def show_down(game, rules, pot, shown, table):
    """Compare the hands that are in: (winnings, payments, what stays of the old pot)."""
    plays = rules.dummy == "always" or (rules.dummy == "lone" and len(shown) == 1)
    dummy = tuple(table) if plays else None
    part = pot / len(rules.rankings)
    losers, won, left = set(shown), {}, 0
    for ranking in rules.rankings:
        safe, shares, stays = contest(ranking, part, shown, dummy, rules.dummy_tie)
        losers.difference_update(safe)
        left += stays
        for seat, share in shares.items():
            won[seat] = won.get(seat, 0) + share
    owed = {seat: pot * multiple(game, rules, shown[seat], shown, dummy) for seat in losers}
    return won, {seat: capped(rules, amount) for seat, amount in owed.items()}, left


def settle(game, pot, hands, went_in, table, legs, **options):
    """Return (cash, next_pot, legs, over) for one hand, leaving the arguments unchanged.

    `cash` is each seat's takings less its payments. `next_pot` comes before any new antes
    and before any sharing-out at the end of the game.
    """
    rules = rules_for(game, **options)
    dealt = {seat: tuple(hand) for seat, hand in enumerate(hands)}
    shown = {seat: hand for seat, hand in dealt.items() if went_in[seat]}
    if shown:
        won, paid, left = show_down(game, rules, pot, shown, table)
    else:
        won, paid, left = {}, weenie_payments(rules, pot, dealt), pot
    matches = sum(paid.values())
    next_pot = left + matches
    if game in ("tennessee-guts", "arkansas-guts", "sixty-nine-ii"):
        legs = [count + (seat in won) for seat, count in enumerate(legs)]
        over = max(legs) >= WINS_NEEDED
    else:
        over = bool(shown) and next_pot == 0
    if game in ("tennessee-guts", "arkansas-guts"):  # only the last leg is paid
        whole = pot + matches
        won, next_pot = (dict.fromkeys(won, whole), 0) if over else ({}, whole)
    cash = [won.get(seat, 0) - paid.get(seat, 0) for seat in dealt]
    return cash, next_pot, list(legs), over
