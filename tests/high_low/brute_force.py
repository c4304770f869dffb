"""Every deal, every way to declare and every pot, with none of the solver's code."""

from itertools import combinations_with_replacement, product

import numpy as np

from games.drop.ranking import hands
from games.drop.settlement import settle

STEPS = 16  # pots are whole sixteenths of the first pot, as four half pots won can leave them
LARGEST = 256  # first pots; past this a value is in proportion to the pot


class EveryDeal:
    """Arrays are [declarations, deal, ...], for a pot of one. Suits must not matter."""

    def __init__(self, rules):
        self.rules, ranks = rules, range(len(rules.deck.ranks))
        pairs = product(ranks, repeat=2) if rules.draw else combinations_with_replacement(ranks, 2)
        pairs = np.array(list(pairs))
        size = rules.cards_needed // 2
        dealt = pairs[np.indices((len(pairs),) * size).reshape(size, -1).T]
        flat = dealt.reshape(len(dealt), -1)
        ways = np.ones(len(dealt))
        for place in range(flat.shape[1]):
            ways *= (rules.suits - (flat[:, :place] == flat[:, [place]]).sum(axis=1)).clip(0)
        if not rules.draw:
            ways *= 2.0 ** (dealt[..., 0] != dealt[..., 1]).sum(axis=1)
        self.chances = ways[ways > 0] / ways.sum()
        cards = dealt[ways > 0] * rules.suits + [0, 1]
        self.held = hands(rules).index[tuple(cards[:, : rules.seats, : rules.cards].T)]
        self.drops = np.array(list(product((False, True), repeat=rules.seats)))
        went_in = np.repeat(self.drops[:, None], len(cards), axis=1)
        pot, legs = np.ones(went_in.shape[:2]), np.zeros(went_in.shape, int)
        result = settle(rules, pot, went_in, cards[:, : rules.seats], cards[:, -1], legs)
        self.cash, self.left, self.won = result.cash, result.pot, result.legs

    def _spots(self, seat):
        return np.arange(len(self.drops))[:, None] >> (self.rules.seats - seat)

    def weights(self, play, skip=None):
        """The chance of each deal and its declarations. `play` is by seat, [spot, hand]."""
        weights = self.chances
        for seat, go_in in enumerate(play):
            if seat != skip:
                weights = weights * abs(
                    ~self.drops[:, [seat]] - go_in[self._spots(seat), self.held[seat]]
                )
        return weights

    def values(self, play, seat, payoffs):
        """[action, spot, hand]: the seat's payoff, times the chance of that spot and hand."""
        values = np.zeros((2, *play[seat].shape))
        cells = self.drops[:, [seat]].astype(int), self._spots(seat), self.held[seat]
        np.add.at(values, cells, self.weights(play, skip=seat) * payoffs)
        return values


def play_of(solution):
    return [
        np.array([spot.go_in for spot in solution.spots if spot.seat == seat])
        for seat in range(solution.rules.seats)
    ]


class WholeGame:
    """What each seat is worth when all follow a playbook, at every score and pot."""

    def __init__(self, book):
        self.rules = rules = book.rules
        self.deals = deals = EveryDeal(rules)
        self.scores = list(product(range(max(rules.legs, 1)), repeat=rules.seats))
        self.pots = np.arange(1, STEPS * LARGEST + 1) / STEPS
        keys = np.round(2 * deals.left) * 2**rules.seats + deals.won @ 2 ** np.arange(rules.seats)
        _, first, ending = np.unique(keys, return_index=True, return_inverse=True)
        self.ending = ending.reshape(keys.shape)
        self.left, self.won = deals.left.ravel()[first], deals.won.reshape(-1, rules.seats)[first]

        self.worth = np.zeros((len(self.scores), len(self.pots), rules.seats))
        self.worth += self.pots[:, None] / rules.seats
        by_score = [self._hands(book, score) for score in self.scores]
        change = 1
        while change > 1e-5:
            old = self.worth.copy()
            for number, (cash, odds) in reversed(list(enumerate(by_score))):
                later = self._after(self.scores[number], self.pots[:, None])
                self.worth[number] = cash * self.pots[:, None] + (odds[:, None] @ later)[:, 0]
            change = (abs(self.worth - old) / self.pots[:, None]).max()

    def payoffs(self, solution):
        """[declarations, deal, seat]: dollars to the end of the game."""
        first_pot = self.rules.first_pot
        later = self._after(solution.score or self.scores[0], solution.pot / first_pot)
        return self.deals.cash * solution.pot + later[self.ending] * first_pot

    def _hands(self, book, score):
        """By pot: each seat's expected cash, and the odds of each ending."""
        rules, deals = self.rules, self.deals
        solutions = [book.at(p * rules.first_pot, score if rules.legs else ()) for p in self.pots]
        known = {}
        for solution in set(solutions):
            weights = deals.weights(play_of(solution))
            odds = np.bincount(self.ending.ravel(), weights.ravel())
            known[solution] = np.tensordot(weights, deals.cash, 2), odds
        return [np.array(each) for each in zip(*map(known.get, solutions), strict=True)]

    def _after(self, score, pot):
        """[..., ending, seat]: what the rest of the game is worth."""
        rules, left, legs = self.rules, pot * self.left, score + self.won
        over = legs.max(axis=1) >= rules.legs if rules.legs else self.left == 0
        antes = (left == 0) | rules.reante
        place = np.round(STEPS * (left + antes)).clip(1, len(self.pots)).astype(int) - 1
        # The deal moves on, so seat 1 becomes seat 0.
        moved = [
            0 if done else self.scores.index((*row[1:], row[0]))
            for row, done in zip(legs, over, strict=True)
        ]
        worth = np.roll(self.worth, 1, axis=-1)[moved, place]
        worth *= ((left + antes) / self.pots[place])[..., None]
        worth -= antes[..., None] / rules.seats
        return np.where(over[:, None], left[..., None] / rules.seats, worth)
