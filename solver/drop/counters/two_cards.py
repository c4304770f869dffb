"""The exact counter of the house game and its like: two plain cards, and all seats playing alike.

It is quick only near a threshold, so it finishes and measures what CFR finds. It counts some
*figures*: the chance of each way that the top of a showdown can stand, and the mean number of
players in. They are enough wherever each further loser changes the payoffs by the same amount.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands, rankings
from games.drop.stakes import tiers
from games.fast import drops
from games.fast.odds import MOST_TIED, rank_deck
from games.table import IN, OUT
from solver.drop.counters.counter import Care, Play, Roles, Sums, Sweep
from solver.drop.counters.grades import GradedDecks
from solver.drop.counters.one_way import OneWay
from solver.drop.counters.tops import BEATEN, FOLDED, TOP, Tops

_TIES = MOST_TIED + 1
_FIGURES = 2 + 4 * _TIES  # one, the others in, and four runs of chances by how many tie


class TwoCards(OneWay):
    """Figures are [action, figure, hand]. A rough sweep deals independent hands, for any play."""

    REMOVES_CARDS = True

    def __init__(self, rules: DropRules, roles: Roles) -> None:
        super().__init__(rules, roles)
        self._deck = rank_deck(len(rules.deck.ranks), rules.suits)
        self._counted = lru_cache(256)(self._count)
        self._curve = lru_cache(64)(self._fit_curve)
        self._design = _design(self.tops, rules.weenie)
        self.to_figures = np.zeros((len(self._design), 2 * _FIGURES))  # from the endings' payoffs
        self.to_figures[self.tops.possible] = np.linalg.pinv(
            self._design[self.tops.possible], rcond=1e-11
        ).T

    @classmethod
    def takes(cls, rules: DropRules, roles: Roles) -> bool:
        """Whether the hands are two cards that rank by pairs and high cards alone."""
        sizes = rules.cards, rules.hand_size, rules.public_cards, rules.dummy_size or 2
        if sizes != (2, 2, 0, 2) or not rules.together or len(rules.ways) > 1 or rules.jokers:
            return False
        deck, cards = rank_deck(len(rules.deck.ranks), rules.suits), hands(rules).examples
        ranks, (ranking,) = np.sort(cards // rules.suits).T, rankings(rules)
        return (
            np.array_equal(ranks, [deck.low, deck.high])
            and np.array_equal([ranking.of(cards), ranking.of_dummy(cards)], [range(len(deck))] * 2)
            and not tiers(rules).any()
        )

    def prices(self, payoffs: Floats) -> Floats:
        """The nearest payoffs that the figures can give."""
        by_figure = np.vecmat(payoffs[..., 0], self.to_figures)  # rounds alike in any batch
        return super().prices(np.matvec(self._design, by_figure)[..., None])

    def by_figure(self, prices: Floats) -> Floats:
        """[state, action, 1, figure], so that values are its product with the figures."""
        by_figure = np.vecmat(prices.reshape(len(prices), -1), self.to_figures)
        return np.reshape(by_figure, (-1, 2, 1, _FIGURES))

    def sweep(self, prices: Floats, decks: GradedDecks, care: Care) -> Sweep:
        if care == "rough":
            return super().sweep(prices, decks, care)
        return _FigureSweep(self, self.by_figure(prices))

    def gains_in_pots(self, prices: Floats, go_in: Floats) -> Floats:
        """[hand]: what going in is worth over folding, at one state's prices by figure."""
        values = (prices @ self.figures(go_in))[:, 0]
        return np.asarray(values[IN] - values[OUT])

    def gains(self, prices: Floats, go_in: Floats) -> Floats:
        """The same, scaled up where little is at stake: capped winnings can be a speck of a pot."""
        at_stake = min(float(abs(prices[IN] - prices[OUT]).max()), 1)
        return self.gains_in_pots(prices, go_in) / at_stake

    def figures(self, go_in: Floats) -> Floats:
        """Where all the others go in so often. It is quicker while one hand's mix is sought."""
        mixed = np.flatnonzero(go_in % 1)
        if len(mixed) != 1:
            return self._counted(go_in.tobytes())
        curve = self._curve(np.floor(go_in).tobytes(), int(mixed[0]))
        return np.reshape(go_in[mixed[0]] ** np.arange(len(curve)) @ curve, (2, _FIGURES, -1))

    def _count(self, go_in_bytes: bytes) -> Floats:
        others, go_in = self.rules.seats - 1, np.frombuffer(go_in_bytes)
        found = drops.contest(self._deck, others, self.rules.dummy, go_in_bytes)
        figures = np.zeros((2, _FIGURES, len(go_in)))
        figures[:, 0], figures[:, 1] = 1, found.others_in
        runs = figures[:, 2:].reshape(2, 2, 2, _TIES, -1)
        runs[IN], runs[OUT, 0] = (found.mine, found.better), found.theirs
        if self.rules.weenie:
            runs[OUT, 1] = drops.weenies(self._deck, others, go_in, found.nobody)
        else:
            runs[OUT, 1, 0, 0] = found.nobody
        return figures

    def _fit_curve(self, pure_bytes: bytes, hand: int) -> Floats:
        """The figures as a polynomial in one hand's frequency, powers first.

        This is exact: the degree is the number of others who can hold the hand at once.
        """
        frequencies = np.linspace(0, 1, min(self.rules.seats - 1, MOST_TIED) + 1)
        tried = np.tile(np.frombuffer(pure_bytes), (len(frequencies), 1))
        tried[:, hand] = frequencies
        points = np.array([self._counted(go_in.tobytes()).ravel() for go_in in tried])
        return np.asarray(np.linalg.inv(np.vander(frequencies, increasing=True)) @ points)


class _FigureSweep(Sweep):
    def __init__(self, counter: TwoCards, prices: Floats) -> None:
        self.counter, self.prices, self.chances = counter, prices, counter.held.hands.chances

    def sums(self, play: Play) -> Iterator[Sums]:
        values = (self.prices @ self._figures(play)).swapaxes(0, 1)
        yield Sums(values, np.broadcast_to(self.chances, values.shape[1:]))

    def ending_chances(self, play: Play) -> Floats:
        plan = np.stack([1 - play[0], play[0]], axis=1)
        means = (self._figures(play) * plan).sum(axis=-1)
        return np.asarray(means.reshape(len(means), 1, -1) @ self.counter.to_figures.T)

    def _figures(self, play: Play) -> Floats:
        """[state, action, figure, hand], times the hand's chance."""
        return np.array([self.counter.figures(go_in) for (go_in,) in play[0]]) * self.chances


def _design(tops: Tops, weenie: bool) -> Floats:
    """[ending, action * figure]: the figures of each."""
    part, count, dummy_on_top, tied, _ = np.indices(tops.shape).reshape(5, -1)
    action = ((part != FOLDED) & (count > 0)).astype(int)
    run = np.where(action == IN, 2 * (part == BEATEN), 0) + dummy_on_top
    run = np.where(count == 0, 2 + weenie * (part == BEATEN), run)
    dummy_wins = (part != TOP) & (tied == 0)
    design, each = np.zeros((len(part), 2, _FIGURES)), np.arange(len(part))
    design[each, action, 0], design[each, action, 1] = 1, count - action
    design[each, action, 2 + _TIES * run + tied * ((count > 0) | weenie)] = ~dummy_wins
    return design.reshape(len(part), -1)
