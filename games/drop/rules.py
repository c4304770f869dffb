"""The rules of a game with one drop a deal: what follows from its switches, and which mix.

A subclass adds a rule of its own by overriding `wild_cards`, `rerank` or `extra_payments`.
"""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import model_validator

from games.arrays import Bools, Floats, Ints
from games.cards import Deck
from games.drop.hand_types import sets_made, types_in_force
from games.drop.qualifier import qualifier
from games.drop.settled import Settlement
from games.drop.switches import MOST_CARDS, Switches
from games.drop.wilds import Wilds, wilds
from games.errors import InputError
from games.ranking import FULL_HAND, HandType, Way
from games.rules import Rules, build_deck

MAX_SEATS = 25


class Payments(NamedTuple):
    """Dollars by [..., seat], beyond what the switches make each seat pay."""

    to_pot: Floats | float = 0.0
    to_house: Floats | float = 0.0  # this leaves the game


class DropRules(Switches):
    family = "drop"
    ALWAYS_SAID = ("seats", "weenie", "cap", "ante")

    # What a subclass may change. Leading axes are tables.

    def wild_cards(self, cards: Ints, way: Way) -> Bools:
        """Which of a hand's cards [..., card] are wild. They come in any order."""
        return self.wilds(way).among(self.deck, cards)

    def rerank(self, strengths: Ints, cards: Ints, way: Way) -> Ints:
        """The hands' strengths [...], as they count. A hand of `DEAD` strength cannot win."""
        return strengths

    def extra_payments(self, settled: Settlement) -> Payments | None:
        """Any more that is paid on a hand that has been settled by the switches."""
        return None

    # The cards.

    @property
    def deck(self) -> Deck:
        return build_deck(self.ranks, self.suits, self.jokers)

    @property
    def hand_size(self) -> int:
        """Cards in a hand at the showdown."""
        return self.cards + self.common + self.draw

    @property
    def playing_size(self) -> int:
        """How many of them count."""
        return min(self.hand_size, FULL_HAND)

    @property
    def public_cards(self) -> int:
        """Cards turned for all to see before declaring."""
        return self.common + (self.any_wild and any(self.wilds(way).turned for way in self.ways))

    @property
    def dummy_size(self) -> int:
        """Cards dealt to the dummy."""
        return 0 if self.dummy == "none" else self.dummy_cards or self.cards + self.draw

    @property
    def cards_needed(self) -> int:
        """Before any exchange."""
        return self.seats * (self.cards + self.draw) + self.public_cards + self.dummy_size

    @property
    def max_seats(self) -> int:
        """Discards are reshuffled for an exchange, but not to deal `draw` cards."""
        taken = self.most_exchanged
        each, spare = (self.draw + taken, 0) if self.draw else (0, taken)
        room = len(self.deck) - self.public_cards - self.dummy_size - spare
        return min(MAX_SEATS, room // (self.cards + each))

    # How hands compare.

    @property
    def ways(self) -> tuple[Way, ...]:
        """Each way that the pot is won."""
        return ("high", "low") if self.showdown == "high-low" else (self.showdown,)

    def wilds(self, way: Way) -> Wilds:
        return wilds(self.wild if way == "high" else self.low_wild)

    @property
    def any_wild(self) -> bool:
        return bool(self.jokers or self.wild or self.low_wild or self.dummy_wild)

    @property
    def hand_types(self) -> tuple[HandType, ...]:
        """The types that a high hand can be, worst first."""
        cards = np.arange(len(self.deck))[:, None]
        named, own = self.wilds("high"), wilds(self.dummy_wild)
        # Any card alone is its own lowest, so those that may be wild are all counted.
        may_be_wild = self.wild_cards(cards, "high") | own.among(self.deck, cards) | named.turned
        sets = sets_made(self.playing_size, self.suits, int(may_be_wild.sum()))
        return types_in_force(self.order, self.playing_size, sets)

    # The order of play.

    @property
    def together(self) -> bool:
        return self.declare == "together"

    @property
    def passes(self) -> bool:
        """Whether cards are passed when nobody goes in. The weenie rule takes its place."""
        return self.passing and not self.weenie

    @property
    def exchange_counts(self) -> tuple[int, ...]:
        """How many cards a player may take without showing an ace, from none up."""
        counts = range(self.exchange + 1) if isinstance(self.exchange, int) else self.exchange
        return tuple(sorted({0, *counts}))

    @property
    def most_exchanged(self) -> int:
        return max(self.exchange_counts[-1], self.exchange_with_ace)

    @property
    def card_fee(self) -> float:
        """What each exchanged card costs, in dollars."""
        return self.ante if self.exchange_fee == "ante" else float(self.exchange_fee)

    @classmethod
    def build(cls, settings: dict[str, Any]) -> Self:
        """To name the weenie's price is to call the weenie rule, unless that is turned off."""
        priced = str(settings.get("weenie_pays", "match")).strip().lower() != "match"
        return super().build({"weenie": True} | settings if priced else settings)

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        faults = self._card_faults(), self._wild_faults(), self._swap_faults(), self._play_faults()
        if fault := next(chain(*faults), None):
            raise InputError(fault)
        types = self.hand_types  # refuses an order that leaves a type out
        if self.qualifier and qualifier(self.qualifier).kind not in types:
            raise InputError(f"no hand of this game is a {self.qualifier}: change the qualifier")
        return self

    def _card_faults(self) -> Iterator[str]:
        one_card, dummy_hand = self.hand_size == 1, self.dummy_size + self.common
        if self.hand_size > MOST_CARDS:
            yield "a hand holds at most seven cards: lower cards or draw"
        if self.best_hand and not 2 <= len(self.best_hand) <= self.playing_size:
            yield 'best_hand needs two or more ranks, such as "69", and hands of as many cards'
        if self.qualifier and len(qualifier(self.qualifier).ranks) > self.playing_size:
            yield "the qualifier names more cards than a hand has: name fewer"
        if self.suits_break_ties and not one_card:
            yield "suits break ties only between single cards: set suits_break_ties = false"
        if self.deck.numbered and not (one_card and self.suits == 1):
            yield "more than 13 ranks need hands of one card and one suit: set cards = 1, suits = 1"
        if self.deck.numbered and self.qualifier:
            yield "more than 13 ranks allow no qualifier: drop it"
        if self.dummy == "none" and (self.dummy_cards or self.dummy_wild):
            yield "dummy_cards and dummy_wild need a dummy: set dummy = 'lone' or 'always'"
        if self.dummy_cards and not self.playing_size <= dummy_hand <= MOST_CARDS:
            yield f"the dummy's hand needs {self.playing_size} to seven cards: change dummy_cards"

    def _wild_faults(self) -> Iterator[str]:
        wild_in_play = self.jokers or any(self.wilds(way) != Wilds() for way in self.ways)
        turned = self.public_cards > self.common
        if self.any_wild and self.hand_size == 1:
            yield "wild cards need two or more cards: drop the wilds and jokers"
        if turned and self.common:
            yield "only one card is turned: choose between common = 1 and wild = 'turned'"
        if turned and self.jokers:
            yield "a turned joker would make no rank wild: set jokers = 0"
        if wilds(self.dummy_wild).turned:
            yield "dummy_wild cannot be 'turned': name ranks, such as '357'"
        if self.wild_kills and not (wild_in_play and self.draw):
            yield "wild_kills needs wild cards, and cards dealt after declaring: set wild and draw"
        if not self.killed_match and not self.wild_kills:
            yield "killed_match needs wild cards that kill: set wild_kills = true"

    def _swap_faults(self) -> Iterator[str]:
        most = self.exchange_counts[-1]
        if self.passing and self.cards != 2:
            yield "passing needs two cards before declaring: set passing = false"
        if self.passing and self.exchange:
            yield "cards cannot be both passed and exchanged: set passing = false"
        if most > self.cards:
            yield f"a player holds only {self.cards} to exchange: lower exchange, or raise cards"
        if self.exchange and self.cards == 1:
            yield "an exchange needs hands of two or more cards: raise cards"
        if not self.exchange and (self.exchange_with_ace or self.exchange_fee):
            yield (
                "exchange_with_ace and exchange_fee need an exchange: set one, such as exchange = 1"
            )
        if self.exchange_with_ace and not most < self.exchange_with_ace < self.cards:
            yield "exchange_with_ace must be more than exchange, and leave the ace in the hand"

    def _play_faults(self) -> Iterator[str]:
        if self.showdown != "high" and self.pair_multiple * self.aces_multiple > 1:
            yield "pair_multiple and aces_multiple need a high showdown: set them to 1"
        if self.both_multiple > 1 and self.dummy != "always":
            yield "both_multiple needs the dummy in every showdown: set it to 1"
        if self.qualifier_for != "all" and not self.qualifier:
            yield "qualifier_for needs a qualifier: set one, such as qualifier = 'pair'"
        if self.legs_hold_pot and not self.legs:
            yield "legs_hold_pot needs a race: set legs to 1 or more"
        if self.second_chance and self.together:
            yield "a second chance needs declaring in turn: set declare = 'in-turn'"
        if self.cap_winnings and self.cap is None:
            yield "cap_winnings needs a cap: set one, such as cap = 5"
        if self.cap_winnings and self.legs_hold_pot:
            yield "the last leg takes the whole pot under legs_hold_pot: set cap_winnings = false"
        if self.passes and self.reante == "nobody-in":
            yield "with passing, no deal ends with nobody in: set reante to true or false"


def drop_rules(
    rules: Rules, needed_by: str, cure: str = "compare bots with 'guts match' instead"
) -> DropRules:
    """The rules, if their game has one drop a deal. `needed_by` is such as "a best reply"."""
    if not isinstance(rules, DropRules):
        raise InputError(f"{needed_by} needs one drop a deal, and {rules.name} has none: {cure}")
    return rules
