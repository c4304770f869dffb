"""Reading opponents: their ranges, estimated from the hands that they go in with and show."""

from dataclasses import dataclass

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.order import next_to_declare, went_in
from games.drop.ranking import hands
from games.envs import Shown
from games.envs.views import HIDDEN, UNASKED, most_declarations, spots_after
from games.table import DUMMY, IN, OUT, Event, Kind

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
        """Learn from tables whose good play is the same [spot, hand]. First choices alone count."""
        rules, seats = self.rules, self.rules.seats
        first = shown.declared[:, :seats]
        if rules.declare == "together":
            spot = np.broadcast_to(np.arange(seats), first.shape)
        else:
            spot = np.transpose(spots_after(rules, first[:, :-1]))
        opponent = (shown.player - reader) % seats
        visits = np.bincount(
            (opponent * len(good_play) + spot).ravel(), None, seats * len(good_play)
        )
        opponent, spot, hand = (part[first == IN] for part in (opponent, spot, shown.hand))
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
    declared: dict[int, list[int]]  # by player, since a drop made together is heard out of order
    hand: list[int]  # by player

    def in_order(self) -> list[int]:
        seats = len(self.hand)
        by_seat = [self.declared.get((self.first_player + s) % seats, []) for s in range(seats)]
        return [said[asking] for asking in (0, 1) for said in by_seat if len(said) > asking]


def shown_in(rules: DropRules, log: tuple[Event, ...]) -> Shown:
    """Each round of declaring in a finished game's log, as if it were a table."""
    seats, rounds = rules.seats, list[_Round]()
    for event in log:
        if event.kind == Kind.NEW_HAND:
            deal = event
        elif event.kind == Kind.ACTS and event.action in (OUT, IN):
            if not rounds or next_to_declare(rules, rounds[-1].in_order()) is None:
                rounds.append(_Round(deal.amount, deal.player, {}, [HIDDEN] * seats))
            rounds[-1].declared.setdefault(event.player, []).append(event.action)
        elif event.kind == Kind.SHOWS and event.player != DUMMY:
            rounds[-1].hand[event.player] = hands(rules).of(event.cards[: rules.cards])
    player = np.add.outer([each.first_player for each in rounds], range(seats)) % seats
    lines, longest = [each.in_order() for each in rounds], most_declarations(rules)
    return Shown(
        pot=np.array([each.pot for each in rounds]),
        went_in=np.array([went_in(rules, line) for line in lines]),
        hand=np.take_along_axis(np.array([each.hand for each in rounds]), player, axis=1),
        player=player,
        declared=np.array([line + [UNASKED] * (longest - len(line)) for line in lines]),
    )
