"""Follow an exchange of cards, sharing no code with the engine.

Where the rules are silent, this reads them so:
- A lone player exchanges only against a dummy or a qualifier. The risk of a kill is not enough.
- Everyone else who is in gets a turn, even if standing pat is all that is open to them.
- The ace must be a real one from the player's own hand. It raises a numeric limit, so the counts
  between are allowed too; to a list it adds its own count alone. Without `exchange` it is idle.
- The deck is dealt to its last card before any shuffle, and nothing is burnt or set aside for
  `draw` cards. The new deck has the folded hands and the earlier players' discards. The throw
  being replaced waits for the next shuffle, as do later ones.
- Nobody may throw more cards than can be replaced.
"""

from collections import Counter
from itertools import combinations

from tests.referee import ACE_HIGH, SUITS
from tests.referees.strength import has_qualifier


def full_deck(jokers=0):
    return [rank + suit for rank in ACE_HIGH for suit in SUITS] + ["Joker"] * jokers


def without(cards, removed):
    if missing := Counter(removed) - Counter(cards):
        raise ValueError(f"these cards are not there to take: {sorted(missing)}")
    return list((Counter(cards) - Counter(removed)).elements())


class Exchange:
    """`hands` and `taken` go by seat, and are kept up to date. `jokers` in the rules is a count."""

    def __init__(self, rules, hands, went_in, out_of_play=()):
        self.rules = rules
        self.hands = [list(hand) for hand in hands]
        self.taken = [0] * len(hands)
        dealt = [card for cards in (*hands, out_of_play) for card in cards]
        self.deck = without(full_deck(rules.get("jokers") or 0), dealt)
        self.muck = [card for seat, hand in enumerate(hands) if not went_in[seat] for card in hand]
        playing = [seat for seat in range(len(hands)) if went_in[seat]]
        contested = len(playing) > 1 or rules.get("dummy") in ("lone", "always")
        happens = rules.get("exchange") and (contested or has_qualifier(rules))
        self.waiting = playing if happens else []

    @property
    def turn(self):
        """The seat to exchange now, or None when nobody is left to."""
        return self.waiting[0] if self.waiting else None

    def throws(self):
        """Every throw open to that seat, each as a sorted tuple. The empty one stands pat."""
        if self.turn is None:
            return set()
        hand = sorted(self.hands[self.turn])
        return {
            thrown
            for count in range(min(len(hand), len(self.deck) + len(self.muck)) + 1)
            for thrown in combinations(hand, count)
            if self.allows(count, kept=without(hand, thrown))
        }

    def allows(self, count, kept):
        usual = self.rules["exchange"]
        keeps_ace = any(card[0] == "A" for card in kept)
        with_ace = (keeps_ace and self.rules.get("exchange_with_ace")) or 0
        if isinstance(usual, int):
            return count <= max(usual, with_ace)
        return count in (0, *usual, with_ace)

    def sources(self, count):
        """For a throw of that many: the cards that must come, and those the rest come from."""
        return (self.deck, self.muck) if count > len(self.deck) else ([], self.deck)

    def replacements(self, count):
        """Every card that could come for a throw of that many."""
        certain, pool = self.sources(count)
        return {*certain, *pool} if count else set()

    def take(self, thrown, received):
        """Play the turn, or raise ValueError and change nothing."""
        if tuple(sorted(thrown)) not in self.throws():
            raise ValueError(f"{thrown} may not be thrown now")
        if len(received) != len(thrown):
            raise ValueError("as many cards must be taken as are thrown")
        certain, pool = self.sources(len(thrown))
        shuffled = len(thrown) > len(self.deck)
        self.deck = without(pool, without(received, certain))
        self.muck = [*thrown] if shuffled else [*self.muck, *thrown]
        seat = self.waiting.pop(0)
        self.hands[seat] = [*without(self.hands[seat], thrown), *received]
        self.taken[seat] = len(thrown)
