"""Who won a showdown and why, in words, from what one player saw of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from games.cards import Cards
from games.drop import DropRules
from games.drop.ranking import rankings
from games.ranking import holding
from games.rounds.rules import RoundsRules
from games.rounds.words import hand_name, round_of
from games.rules import Rules
from games.table import DUMMY, OUT
from games.trade.rules import TradeRules
from games.trade.rules import hands as trade_hands

Rated = Mapping[int, tuple[int, str]]  # by player: how strong its hand is, and the hand in words


@dataclass
class Showdown:
    """Gathers one round of declaring, and words how it ended."""

    rules: Rules
    name: Callable[[int], str]
    you: int
    declared: dict[int, int] = field(default_factory=dict)  # by player: its last action
    shown: dict[int, Cards] = field(default_factory=dict)

    def sentences(self, paid: Sequence[int]) -> Iterator[str]:
        """`paid` are the players who gained money by it."""
        if isinstance(self.rules, TradeRules):
            return self._lowest_card(self.rules)
        if isinstance(self.rules, RoundsRules):
            return self._round(self.rules, paid)
        assert isinstance(self.rules, DropRules)
        return self._drop(self.rules)

    def _lowest_card(self, rules: TradeRules) -> Iterator[str]:
        ranks = {player: trade_hands(rules).of(self.shown[player]) for player in self.declared}
        lowest = [player for player, rank in ranks.items() if rank == min(ranks.values())]
        card = trade_hands(rules).words(ranks[lowest[0]])
        yield f"{self._who(lowest, 'hold')} the lowest card, {card}."

    def _drop(self, rules: DropRules) -> Iterator[str]:
        are_in = [player for player, action in self.declared.items() if action != OUT]
        ways = [
            {
                p: (int(ranking.of(np.array(cards))), ranking.words(cards))
                for p, cards in self.shown.items()
            }
            for ranking in rankings(rules)
        ]
        if not are_in:
            yield "Nobody went in."
            if weenies := _best(ways[0]):
                yield f"{self._who(weenies, 'pay')} as the weenie, for folding the best hand."
        elif len(self.shown) == 1:
            yield f"{self._who(are_in, 'win')}, with nobody else in."
        else:
            for rated, way in zip(ways, (" high", " low") if ways[1:] else ("",), strict=True):
                yield self._contest(rated, way)
                if DUMMY in _best(rated) and _best(rated)[1:] and rules.dummy_tie == "lose":
                    yield "The table wins ties."

    def _round(self, rules: RoundsRules, paid: Sequence[int]) -> Iterator[str]:
        if set(self.declared.values()) == {OUT}:
            yield "Nobody went in."
        for action, word in list(enumerate(rules.actions))[1:]:
            players = [player for player, did in self.declared.items() if did == action]
            way = f" {word}" * (rules.pots > 1)
            if len(players) == 1:
                yield f"{self._who(players, 'go')}{way or ' in'} alone."
            elif players and players[0] in self.shown:
                rated = {player: _rate(rules, self.shown[player], action) for player in players}
                yield self._contest(rated, way)
            elif winners := [player for player in players if player in paid]:
                yield f"{self._who(winners, 'win')}{way}; only those who were in saw the hands."
            elif players:
                yield f"{self._who(players, 'tie')}{way}."

    def _contest(self, rated: Rated, way: str) -> str:
        best = _best(rated)
        beaten = {player: hand for player, hand in rated.items() if player not in best}
        line = f"{self._who(best, 'tie' if best[1:] else 'win')}{way} with {rated[best[0]][1]}"
        if not beaten:
            return f"{line}."
        loser = self.you if self.you in beaten else _best(beaten)[0]
        return f"{line}; {self.name(loser)} had {beaten[loser][1]}."

    def _who(self, players: Sequence[int], verb: str) -> str:
        """Such as "You win", "Player 2 wins" or "You and player 2 tie"."""
        *others, last = map(self.name, players)
        names = f"{', '.join(others)} and {last}" if others else last
        ending = "" if others or players[0] == self.you else "es" if verb == "go" else "s"
        return f"{names[0].upper()}{names[1:]} {verb}{ending}"


def _rate(rules: RoundsRules, cards: Cards, action: int) -> tuple[int, str]:
    round_ = round_of(rules, cards)
    way = rules.schedule[round_].ways[action - 1]
    strength = rules.ranker(round_, way).strength(np.array(holding(rules.deck, cards)))
    return int(strength), hand_name(rules, cards, way)


def _best(rated: Rated) -> list[int]:
    top = max((strength for strength, _ in rated.values()), default=0)
    return [player for player, (strength, _) in rated.items() if strength == top]
