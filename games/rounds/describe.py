"""The rules in force, as sentences."""

from games.cards import RANKS, SUITS
from games.hand_words import plural
from games.money import stake
from games.ranking import FULL_HAND
from games.rounds.rules import RoundsRules


def describe(rules: RoundsRules) -> list[str]:
    return [*_deal(rules), *_rankings(rules), *_showdown(rules), *_ending(rules)]


def _deal(rules: RoundsRules) -> list[str]:
    two_pots, deck = rules.pots > 1, rules.deck
    where = "each of two pots, one for high and one for low" if two_pots else "the pot"
    cards = f"{len(deck)} cards"
    if len(deck) < len(RANKS) * len(SUITS):
        cards += f" (ranks {''.join(deck.ranks)}, {deck.suits} of each)"
    rounds = ", then ".join(
        f"{each.cards} cards" + ("" if two_pots else f" for {each.ways[0]}")
        for each in rules.schedule
    )
    order = {
        "in-turn": "one by one, from the dealer's left to the dealer",
        "together": "all at once",
    }
    return [
        f"Each of the {rules.seats} players antes {stake(rules.ante)} to {where}.",
        f"All {cards} are shuffled for each deal, and the deal moves one seat clockwise.",
        f"Hands are dealt face down, and kept and added to from round to round: {rounds}.",
        f"In each round the players declare {'high, low' if two_pots else 'in'} or out, "
        f"{order[rules.declare]}. Out is for that round only.",
    ]


def _rankings(rules: RoundsRules) -> list[str]:
    ways = {way for each in rules.schedule for way in each.ways}
    short = any(each.cards < FULL_HAND and "high" in each.ways for each in rules.schedule)
    wilds = ", then ".join(
        f"{plural(each.wild)} with {each.cards} cards" for each in rules.schedule if each.wild
    )
    sentences = {
        "A high hand is the best five cards, ranked as in poker.": "high" in ways,
        "Fewer than five cards make no straight or flush.": short,
        "A low hand is ace-to-five: aces are low, pairs count against it, and straights and "
        "flushes do not.": "low" in ways,
        f"Wild for that round only: {wilds}.": bool(wilds),
        "A wild card may copy a card in the hand, and five of a kind beats a straight flush.": (
            bool(wilds) and "high" in ways
        ),
    }
    return [sentence for sentence, applies in sentences.items() if applies]


def _showdown(rules: RoundsRules) -> list[str]:
    who, pot = ("declare the same way", "that pot") if rules.pots > 1 else ("are in", "the pot")
    ties = {
        "push": "If the best hands tie, nobody pays and nobody wins.",
        "split": "Tied best hands split what the losers pay.",
    }
    payer = "each loser" if rules.losers == "all" else "only the worst hand shown (each, if tied)"
    limit = f", up to {stake(rules.cap)}" if rules.cap else ""
    return [
        f"Those who {who} show their hands to each other, and to nobody else.",
        f"In every round, {payer} pays the winner as much as {pot} holds{limit}, and {pot} stays.",
        ties[rules.ties],
    ]


def _ending(rules: RoundsRules) -> list[str]:
    if rules.legs:
        how = "with nobody else in" if rules.legs == "alone" else "outright, alone or not,"
        count = ("first", "second", "third", "fourth", "fifth")[rules.legs_to_win - 1]
        ending = (
            f"A round won {how} is a leg. A player's {count} leg takes the pot at once, "
            "and ends the game."
        )
    elif rules.pots > 1:
        ending = (
            "A lone declarer takes that pot, which is closed for the rest of the deal. "
            "The game ends when both pots are taken in one deal."
        )
    else:
        ending = "A lone player takes the pot, and ends the game."
    between, after = ("each open pot", "both pots") if rules.pots > 1 else ("the pot", "the pot")
    again = f"everyone antes to {after}" if rules.reante else "there is no ante"
    midway = f"everyone antes again to {between}" if rules.round_ante else "there is no ante"
    return [
        ending,
        f"Between rounds {midway}.",
        f"After the last round {again}, and the next deal starts.",
        "If the game is cut short, the players share what is left evenly.",
    ]
