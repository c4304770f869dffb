"""Settle one round of three-five-seven, sharing no code with the engine.

Where the rules are silent, this reads them so:
- Only the round's own rank is wild: threes are plain cards in the later rounds.
- A tie for best gives no leg, and those below the tie pay nothing either.
- If any win is a leg, a contested last leg collects from the losers and takes the pot too.
- The antes for a new deal follow every round of seven that does not end the game.
"""

from fractions import Fraction

from tests.referee import leaders
from tests.referees.settlement import Settlement, dollars
from tests.referees.strength import POKER_ORDER, strength

ROUNDS = (3, 5, 7)


def round_strength(hand):
    """The size of a hand tells its round, and so which rank is wild."""
    if len(hand) not in ROUNDS:
        raise ValueError(f"a hand has 3, 5 or 7 cards, not {len(hand)}")
    return strength(hand, wild=len(hand), order=POKER_ORDER if len(hand) >= 5 else ())


def settle_round(pot, hands, went_in, score=None, *, legs="alone", legs_to_win=3, ante="0.10"):
    """Settle a round. `hands` are the cards dealt so far, and `score` the legs, by seat."""
    if legs not in ("alone", "any"):
        raise ValueError('legs must be "alone" or "any"')
    pot, score = dollars(pot), list(score or [0] * len(hands))
    cash, over = [Fraction(0)] * len(hands), False
    shown = {seat: hand for seat, hand in enumerate(hands) if went_in[seat]}
    best = leaders(round_strength, shown) if shown else []
    if len(best) == 1:
        winner = best[0]
        for loser in shown.keys() - {winner}:
            cash[loser] -= pot
            cash[winner] += pot
        if legs == "any" or len(shown) == 1:
            score[winner] += 1
        if score[winner] >= legs_to_win:
            cash[winner] += pot
            pot, over = Fraction(0), True
    ante_again = not over and len(hands[0]) == ROUNDS[-1]
    antes = len(hands) * dollars(ante) if ante_again else 0
    return Settlement(cash, pot, score, over, ante_again, pot + antes)
