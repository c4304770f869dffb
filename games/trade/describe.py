"""The rules of a trading game in plain words."""

from games.money import stake
from games.trade.rules import KING, TradeRules, hands


def describe(rules: TradeRules) -> list[str]:
    """The rules in force, rulings included, as sentences in the order of play."""
    lives = "one life" if rules.lives == 1 else f"{rules.lives} lives"
    return [
        f"There are {rules.seats} players, each with {lives}. Nobody antes.",
        f"All {len(rules.deck)} cards are shuffled for every hand, and each player with a life "
        "left gets one, face down.",
        f"From low to high the ranks are {' '.join(hands(rules).names)}. Suits do not count.",
        "Starting on the dealer's left, each player keeps their card or swaps it with the next "
        "player's. The two who swap see both cards; the rest see only that they swapped.",
        *_kings_and_the_draw(rules),
        f"The cards are turned up. The lowest loses a life, and puts {stake(rules.ante)} in "
        "the pot.",
        _ties(rules),
        "A player with no lives is out. The deal moves clockwise to the next player who is not.",
        "The last player left takes the pot. If the game is cut short, all share it evenly.",
    ]


def _kings_and_the_draw(rules: TradeRules) -> list[str]:
    draw = "The dealer goes last, and may swap for the top card of the deck"
    if KING not in rules.deck.ranks:
        return [f"{draw}."]
    king = (
        "but keeps the old card if that is a king"
        if rules.refuse_drawn_king
        else "keeping it even if it is a king"
    )
    return [
        "A player who holds a king always shows it, and so blocks the swap.",
        f"{draw}, {king}.",
    ]


def _ties(rules: TradeRules) -> str:
    if rules.ties == "first":
        return "Of those who tie for lowest, only the one nearest the dealer's left pays."
    if rules.dealer_wins_ties:
        return "All who tie for lowest pay, except the dealer."
    return "All who tie for lowest pay. If that would put out everyone left, nobody does."
