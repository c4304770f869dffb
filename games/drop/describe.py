"""A drop game's rules in sentences, made from the record so that they cannot drift from play."""

from collections.abc import Iterator

from games.cards import RANKS
from games.drop.rules import DropRules
from games.money import dollars

_CARDS = {1: "one card", 2: "two cards"}
_DUMMY_TIES = {
    "split": "A tie with the dummy splits: nobody in the tie pays, and the dummy's share stays "
    "in the pot.",
    "push": "A tie with the dummy is a push: whoever ties takes nothing and pays nothing.",
    "lose": "The dummy wins ties.",
}


def describe(rules: DropRules) -> list[str]:
    """The rules in force, rulings included, in the order of play."""
    steps = _deal, _declare, _ranking, _showdown, _dummy, _matches, _nobody_in, _ending
    return [" ".join(sentences) for step in steps if (sentences := list(step(rules)))]


def _deal(rules: DropRules) -> Iterator[str]:
    again = "and again before each new deal" if rules.reante else "to start the pot"
    yield f"Each of the {rules.seats} players antes {dollars(rules.ante)} {again}."
    yield f"{_deck(rules)} is shuffled whole for every deal."
    yield f"Each player gets {_CARDS[rules.cards]} face down."


def _deck(rules: DropRules) -> str:
    parts = []
    if isinstance(rules.ranks, int):
        parts.append(f"numbered 1 to {rules.ranks}")
    elif (rules.ranks, rules.suits) != (RANKS, 4):
        suits = "one suit" if rules.suits == 1 else f"{rules.suits} suits"
        parts.append(f"{' '.join(rules.deck.ranks)} in {suits}")
    if rules.jokers:
        parts.append("with one joker" if rules.jokers == 1 else "with two jokers")
    return f"The {len(rules.deck)}-card deck" + (f" ({', '.join(parts)})" if parts else "")


def _declare(rules: DropRules) -> Iterator[str]:
    if rules.declare == "together":
        yield "All declare in or out at the same moment."
    else:
        yield "Players declare in or out one by one: seat 0, on the dealer's left, first, and"
        yield "the dealer last."
    if rules.draw:
        yield "Only then does each get a second card, face up."


def _ranking(rules: DropRules) -> Iterator[str]:
    if "high" in rules.showdown:
        yield from _high_hands(rules)
    if "low" in rules.showdown:
        yield from _low_hands(rules)
    if rules.best_hand:
        ways = ", both high and low" if rules.showdown == "high-low" else ""
        yield f"{'-'.join(rules.best_hand)} beats every other hand{ways}."
    if rules.jokers:
        yield "A joker is wild."
    if rules.two_wilds_lose:
        yield "A hand of two wild cards loses to every other hand."
    if rules.suits_break_ties:
        yield "Between equal ranks, spades win, then hearts, diamonds and clubs."
    elif rules.hand_size == 1 or "flush" not in rules.order or rules.showdown == "low":
        yield "Suits do not matter."


def _high_hands(rules: DropRules) -> Iterator[str]:
    if rules.hand_size == 1:
        yield f"The highest card is best{_aces(rules, low=False)}."
        return
    yield f"High hands, best first: {', '.join((*rules.order, 'high card'))}."
    yield "Within a type the top card decides, then the other; aces are high."
    if "straight" in rules.order:
        top = rules.lowest_straight
        lowest = "A-2" if top == "2" else f"{top}-{RANKS[RANKS.index(top) - 1]}"
        others = "" if top == "2" else "; lower neighbours and A-2 are no straights"
        yield f"A straight is two neighbouring ranks, from {lowest} up to A-K{others}."
    if "flush" in rules.order:
        yield "A flush is two cards of one suit."
    if {"straight", "flush"} <= set(rules.order):
        yield "A suited straight counts only as the better of the two."
    if rules.wild:
        yield f"Any {' or '.join(rules.wild)} is wild in a high hand."
    if rules.wild or rules.jokers:
        yield "A wild card stands for whatever is best, and such a hand ties a natural one."
    if rules.low_wild and rules.showdown == "high":
        yield f"Any {' or '.join(rules.low_wild)} would be wild in a low hand, but none is played."


def _low_hands(rules: DropRules) -> Iterator[str]:
    aces = _aces(rules, low=rules.aces_low)
    if rules.hand_size == 1:
        yield f"The lowest card is best{' for low' * (rules.showdown == 'high-low')}{aces}."
        return
    yield f"The best low hand has the lowest top card, then the lowest other card{aces}."
    yield "Pairs are the worst low hands."
    if rules.low_wild:
        yield f"Any {' or '.join(rules.low_wild)} is wild in a low hand."


def _aces(rules: DropRules, low: bool) -> str:
    return f"; aces are {'low' if low else 'high'}" if "A" in rules.deck.ranks else ""


def _showdown(rules: DropRules) -> Iterator[str]:
    if rules.legs_hold_pot:
        ways = " each way" if rules.showdown == "high-low" else ""
        yield f"The best hand that is in{ways} wins a leg, and the pot stays."
    elif rules.showdown == "high-low":
        yield "Of those who are in, the best high hand takes half the pot and the best low half."
    else:
        yield "The best hand that is in takes the pot."
    if not rules.suits_break_ties:
        prize = "each win a leg" if rules.legs_hold_pot else "split exactly, with no odd chips,"
        yield f"Tied best hands {prize} and pay nothing."
    if rules.dummy == "none":
        yield "A player who is in alone wins unopposed."


def _dummy(rules: DropRules) -> Iterator[str]:
    if rules.dummy == "none":
        return
    when = "only against a player who is in alone" if rules.dummy == "lone" else "in every showdown"
    yield f"The dummy, {_CARDS[rules.hand_size]} dealt face down to the table, plays {when}."
    if rules.showdown == "high-low":
        yield "Each half must be won against it; a half that the dummy wins stays in the pot."
    else:
        yield "If the dummy is best, the pot stays and whoever is in has lost."
    if not rules.suits_break_ties:
        yield _DUMMY_TIES[rules.dummy_tie]


def _matches(rules: DropRules) -> Iterator[str]:
    lost = "wins no share" if rules.showdown == "high-low" else "loses"
    yield f"Whoever goes in and {lost} matches the pot as it stood before the hand."
    if rules.pair_multiple > 1:
        yield f"If the best hand shown is a pair, a match is {rules.pair_multiple} pots."
    if rules.aces_multiple > rules.pair_multiple:
        yield f"If it is two aces that win, a match is {rules.aces_multiple} pots."
    if rules.both_multiple > 1:
        yield f"Being beaten by both a player and the dummy costs {rules.both_multiple} times that."
    if rules.cap is None:
        yield "There is no cap."
    else:
        yield f"No match costs more than {dollars(rules.cap)}, but a pot of any size can be won."
    yield "Matches go into the pot."


def _nobody_in(rules: DropRules) -> Iterator[str]:
    if rules.weenie:
        best = "best high" if rules.showdown == "high-low" else "best"
        yield f"The weenie rule is on: if nobody goes in, the {best} hand matches the pot."
        tied = "each pay a match" if rules.weenie_tie == "each" else "share one match"
        yield f"Tied weenies {tied}."
        if rules.dummy != "none":
            yield "The dummy is never the weenie."
    elif rules.passes:
        yield "The weenie rule is off: if nobody goes in, all choose a card and pass it left at"
        yield "once, then declare again in the same order."
    else:
        yield "The weenie rule is off: if nobody goes in, nobody pays and the pot stays."


def _ending(rules: DropRules) -> Iterator[str]:
    yield "The deal moves one seat clockwise."
    legs = "one leg" if rules.legs == 1 else f"{rules.legs} legs"
    if rules.legs_hold_pot:
        yield f"The first to win {legs} takes the pot, that hand's matches included."
    elif rules.legs:
        yield "Any share of the pot wins a leg, and an empty pot is anted again."
        yield f"The game ends when someone has {legs}, and what is left is shared evenly."
    else:
        yield "The game ends when a hand leaves the pot empty."
    yield "If it is cut short, the pot is shared evenly. Nobody runs out of money."
