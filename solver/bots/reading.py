"""Reading opponents: their ranges, estimated from the hands that they go in with and show."""

from dataclasses import dataclass

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands
from games.envs import Shown
from games.envs.views import HIDDEN
from games.table import DUMMY, IN, OUT, Event, Kind
from solver.bots.numbering import spot_number

TRUST = 10  # an opponent starts as if seen to play this many hands of equilibrium
SMOOTHING = 20  # a hand starts as if seen this often to play like those beside it


class Reads:
    """For each opponent and hand: how often it goes in where good play folds, and where not.

    Those two figures describe a fixed range, good play, and good play with mistakes all exactly,
    and they let every pot and spot teach about the others. Folds are not shown, so a hand's
    showings are set against the number of times that it should have been dealt.
    """

    def __init__(self, rules: DropRules) -> None:
        self.rules = rules
        self.hands_seen = 0
        # [good play is out or in, places clockwise from the reader, hand]
        self._shown = np.zeros((2, rules.seats, len(hands(rules))))
        self._dealt = np.zeros_like(self._shown)

    def add(self, shown: Shown, reader: int, good_play: Floats) -> None:
        """Learn from tables whose good play is the same [spot, hand]."""
        rules, seats = self.rules, self.rules.seats
        spot = np.transpose([spot_number(rules, seat, shown.went_in) for seat in range(seats)])
        opponent = (shown.player - reader) % seats
        visits = np.bincount(
            (opponent * len(good_play) + spot).ravel(), None, seats * len(good_play)
        )
        opponent, spot, hand = (part[shown.went_in] for part in (opponent, spot, shown.hand))
        for action, chances in enumerate((1 - good_play, good_play)):
            self._dealt[action] += visits.reshape(seats, -1) @ chances * hands(rules).chances
            np.add.at(self._shown[action], (opponent, hand), chances[spot, hand])
        self.hands_seen += len(shown.pot)

    def estimate(self) -> Floats:
        """[good play is out or in, places clockwise from the reader, hand]: how often it is in."""
        from scipy.optimize import isotonic_regression

        trust = TRUST * hands(self.rules).chances
        shown, dealt = self._shown + np.array([0 * trust, trust])[:, None], self._dealt + trust
        # Better hands mostly go in more, so with few showings a rising curve is the best guess.
        rising = np.empty_like(shown)
        for each in np.ndindex(shown.shape[:2]):
            rising[each] = isotonic_regression(shown[each] / dealt[each], weights=dealt[each]).x
        return np.asarray(((shown + SMOOTHING * rising) / (dealt + SMOOTHING)).clip(0, 1))


@dataclass
class _Round:
    pot: float
    first_player: int
    went_in: list[bool]  # by player
    hand: list[int]


def shown_in(rules: DropRules, log: tuple[Event, ...]) -> Shown:
    """Each round of declaring in a finished game's log, as if it were a table."""
    seats, declared = rules.seats, 0
    rounds: list[_Round] = []
    for event in log:
        if event.kind == Kind.NEW_HAND:
            deal = event
        elif event.kind == Kind.ACTS and event.action in (OUT, IN):
            if declared % seats == 0:
                rounds.append(_Round(deal.amount, deal.player, [False] * seats, [HIDDEN] * seats))
            rounds[-1].went_in[event.player] = event.action == IN
            declared += 1
        elif event.kind == Kind.SHOWS and event.player != DUMMY:
            rounds[-1].hand[event.player] = hands(rules).of(event.cards[: rules.cards])
    player = np.add.outer([each.first_player for each in rounds], range(seats)) % seats
    return Shown(
        pot=np.array([each.pot for each in rounds]),
        went_in=np.take_along_axis(np.array([each.went_in for each in rounds]), player, axis=1),
        hand=np.take_along_axis(np.array([each.hand for each in rounds]), player, axis=1),
        player=player,
    )
