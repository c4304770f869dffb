"""The exact chances of what the other hands hold and do, given one's own two cards."""

from functools import cache, cached_property, lru_cache
from math import comb, factorial

import numpy as np

from games.arrays import Floats, Ints
from games.fast.matchings import Decks, count_deals, ways_to_deal

MOST_TIED = 4  # one hand can be dealt to four players at once, and no more

# One hand's weight times this, as an imaginary part, picks out the deals with just one such hand:
# terms with more of them vanish below rounding.
_MARK = 2.0**-200


class RankDeck:
    """A deck in which only ranks matter. Its hands run from weakest to strongest."""

    def __init__(self, ranks: int, suits: int) -> None:
        self.suits, self.size = suits, ranks * suits
        held = [(high, low) for high in range(ranks) for low in range(high)]
        held += [(rank, rank) for rank in range(ranks if suits > 1 else 0)]
        self.high, self.low = np.array(held).T
        self.cards: Ints = np.eye(ranks, dtype=np.int64)[held].sum(axis=1)  # [hand, rank]
        self.below = np.tri(len(held), k=-1, dtype=bool)  # [hand, a weaker hand]
        self.ways = self.ways_from(np.full((1, ranks), suits))[0]

    def __len__(self) -> int:
        return len(self.cards)

    def by_ranks(self, by_hand: Floats) -> Floats:
        """A weight for each hand, as [rank, rank]."""
        weight = np.zeros((self.cards.shape[1],) * 2, by_hand.dtype)
        weight[self.high, self.low] = weight[self.low, self.high] = by_hand
        return weight

    def ways_from(self, left: Ints) -> Floats:
        """[deck, hand]: the ways to deal each hand from decks with `left` of each rank."""
        high, low = left[:, self.high], left[:, self.low]
        return np.where(self.high == self.low, high * (high - 1) / 2, high * low)

    def without_a_hand(self, decks: Decks) -> tuple[Decks, Ints, Floats]:
        """The decks with any one more hand gone; then, by [deck, hand], which one and the ways."""
        ways = self.ways_from(decks.left)
        digit = (self.suits + 1) ** np.arange(decks.left.shape[1])
        keys = np.where(ways > 0, (decks.left @ digit)[:, None] - self.cards @ digit, 0)
        keys, which = np.unique(keys, return_inverse=True)
        left = np.asfortranarray(keys[:, None] // digit % (self.suits + 1))
        return Decks(self.suits, left), which.reshape(ways.shape), ways

    @cached_property
    def one_gone(self) -> Decks:
        return Decks(self.suits, self.suits - self.cards)

    @cached_property
    def two_gone(self) -> tuple[Decks, Ints, Floats]:
        return self.without_a_hand(self.one_gone)

    @cached_property
    def three_gone(self) -> tuple[Decks, Ints, Floats]:
        return self.without_a_hand(self.two_gone[0])


@cache
def rank_deck(ranks: int, suits: int) -> RankDeck:
    return RankDeck(ranks, suits)


def mean_in(deck: RankDeck, others: int, go_in: Floats) -> Floats:
    """[hand]: how many of the others go in."""
    return np.asarray(others * (deck.two_gone[2] @ go_in) / comb(deck.size - 2, 2))


def nobody_in(deck: RankDeck, others: int, go_in: Floats) -> Floats:
    """[hand]: the chance that all the others fold."""
    counts = count_deals(deck.by_ranks(1 - go_in), deck.one_gone, others)
    return counts / float(ways_to_deal(deck.size - 2, others))


def alone_against_dummy(deck: RankDeck, others: int, go_in: Floats) -> Floats:
    """[beats or ties, hand]: the chance that all others fold, and one does so to the dummy."""
    decks, which, ways = deck.two_gone
    counts = ways * count_deals(deck.by_ranks(1 - go_in), decks, others)[which]
    return np.stack([(counts * deck.below).sum(axis=1), counts.diagonal()]) / _with_dummy(
        deck, others
    )


def rival_against_dummy(deck: RankDeck, others: int, go_in: Floats) -> Floats:
    """[ties or loses, hand]: the chance that one other goes in alone, and does so to the dummy."""
    two, which_two, ways_two = deck.two_gone
    faced = (go_in * deck.ways)[:, None] * ways_two  # [rival, dummy]
    ties = np.bincount(which_two.diagonal(), faced.diagonal(), len(two.left))
    loses = np.bincount(which_two.ravel(), (faced * deck.below.T).ravel(), len(two.left))
    by_deck = np.array([ties, loses])
    met = np.flatnonzero(by_deck.any(axis=0))
    if others == 1:
        counts = by_deck[:, met] @ deck.ways_from(two.left[met])
    else:
        three, which_three, ways_three = deck.three_gone
        rest_fold = count_deals(deck.by_ranks(1 - go_in), three, others - 1).take(which_three[met])
        counts = by_deck[:, met] @ (ways_three[met] * rest_fold)
    return np.asarray(counts / deck.ways / _with_dummy(deck, others))


def best_of_others(
    deck: RankDeck, others: int, shown: Floats, hidden: Floats, levels: range, dummy: bool = False
) -> Floats:
    """[level, beats or ties the dummy, tied, hand]: the chance that none shows better than each of
    `levels`, and that `tied` of the others show just that.

    Each hand is shown or hidden as often as given. With no dummy, every level beats it.
    """
    weights = np.where(deck.below[levels], shown + hidden, hidden)
    chances = np.empty((len(levels), 2, MOST_TIED + 1, len(deck)))
    for place, level in enumerate(levels):
        chances[place] = _at_level(deck, others, level, weights[place].tobytes(), dummy)
        if shown[level] != 1:
            chances[place] *= shown[level] ** np.arange(MOST_TIED + 1)[:, None]
    return chances


@lru_cache(maxsize=4096)
def _at_level(deck: RankDeck, others: int, level: int, weight_bytes: bytes, dummy: bool) -> Floats:
    """One level of `best_of_others`. Thresholds share these, whatever the pot."""
    weight = np.frombuffer(weight_bytes)
    decks, copies, ways = _copies_gone(deck, level)
    chances = np.zeros((2, MOST_TIED + 1, len(deck)))
    if not dummy:
        counts = count_deals(deck.by_ranks(weight), decks, others - copies)
        chances[0][ways > 0] = counts
        return chances * ways / float(ways_to_deal(deck.size - 2, others))
    marked = weight + 1j * _MARK * (np.arange(len(deck)) < level)
    counts = count_deals(deck.by_ranks(marked), decks, others + 1 - copies)
    chances[0][ways > 0] = counts.imag / _MARK
    chances[1][ways > 0] = counts.real * copies  # any one of the copies is the dummy's
    chances *= ways / _with_dummy(deck, others)
    chances[1] = np.roll(chances[1], -1, axis=0)
    return chances


@lru_cache(maxsize=256)
def _copies_gone(deck: RankDeck, level: int) -> tuple[Decks, Ints, Floats]:
    """Each possible deck less one's own hand and some copies of `level`, with that number.

    Last comes the number of ways to deal the copies, by [copies, hand].
    """
    copies = np.arange(MOST_TIED + 1)
    left = deck.one_gone.left - copies[:, None, None] * deck.cards[level]
    high, low = left[:-1, :, deck.high[level]].clip(0), left[:-1, :, deck.low[level]].clip(0)
    each = high * (high - 1) / 2 if deck.high[level] == deck.low[level] else high * low
    in_order = np.vstack([np.ones(len(deck)), each.cumprod(axis=0)])
    ways = in_order / np.array([factorial(count) for count in copies])[:, None]
    return Decks(deck.suits, left[ways > 0]), np.nonzero(ways)[0], ways


def _with_dummy(deck: RankDeck, others: int) -> float:
    """The ways to deal the other hands and the dummy."""
    return float(ways_to_deal(deck.size - 2, others) * comb(deck.size - 2 * others - 2, 2))
