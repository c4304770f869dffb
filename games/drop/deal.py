"""A deal as a list of steps, made from the rules, and where its cards go.

A seat's row of cards is those that it holds, then any public card, then any `draw`. The dummy's
row is its own cards, then any public card.
"""

from enum import Enum, auto
from functools import cache, lru_cache

import numpy as np

from games.arrays import Bools, Ints
from games.drop.rules import DropRules
from games.drop.stakes import lone_player_is_safe

PASS_LOW, PASS_HIGH = 2, 3
THROW = 2  # an exchange's action is this, plus a bit for each card thrown, the lowest card's first


class Step(Enum):
    DEAL = auto()
    TURN = auto()  # a public card
    HIDE_DUMMY = auto()
    DECLARE = auto()
    PASS = auto()  # only if nobody is in, and then the declaring starts again
    EXCHANGE = auto()
    DRAW = auto()
    SHOW = auto()


@lru_cache(maxsize=256)
def steps(rules: DropRules) -> tuple[Step, ...]:
    """The dummy is dealt only when it is shown, which keeps the game's tree small.

    But an exchange can use up the deck, so there its cards are put aside first.
    """
    wanted = {
        Step.TURN: rules.public_cards,
        Step.HIDE_DUMMY: rules.exchange and rules.dummy_size,
        Step.PASS: rules.passes,
        Step.EXCHANGE: rules.exchange,
        Step.DRAW: rules.draw,
    }
    return tuple(step for step in Step if wanted.get(step, True))


def action_names(rules: DropRules) -> tuple[str, ...]:
    """Of any beyond out and in. Cards are counted from the lowest, as a view lists them."""
    if rules.passes:
        return "pass low", "pass high"
    return _throw_names(rules.cards) if rules.exchange else ()


@cache
def _throw_names(cards: int) -> tuple[str, ...]:
    throws = thrown_by(np.arange(2**cards) + THROW, cards)
    places = (" ".join(map(str, np.flatnonzero(thrown) + 1)) for thrown in throws)
    return tuple(f"throw {each}" if each else "stand pat" for each in places)


def thrown_by(actions: Ints | int, cards: int) -> Bools:
    """[..., card]: which cards each action throws."""
    return np.asarray((np.asarray(actions)[..., None] - THROW) >> np.arange(cards) & 1, bool)


def legal_throws(rules: DropRules, held: Ints) -> Bools:
    """[..., action - THROW], for the cards [..., card] that are held, lowest first."""
    is_ace, legal = _throws_by_aces(rules)
    return np.asarray(legal[is_ace[held] @ 2 ** np.arange(rules.cards)])


@lru_cache(maxsize=16)
def _throws_by_aces(rules: DropRules) -> tuple[Bools, Bools]:
    """Which cards are aces; and [places of the aces, places thrown], both as bits -> if legal."""
    places = np.arange(2**rules.cards)
    count, keeps_ace = np.bitwise_count(places), (places[:, None] & ~places) > 0
    # An ace raises a limit, but adds only its own count to a list.
    least = rules.exchange + 1 if isinstance(rules.exchange, int) else rules.exchange_with_ace
    needs_ace = (least <= count) & (count <= rules.exchange_with_ace)
    is_ace = np.array([rank == "A" for rank, _ in rules.deck.faces])
    return is_ace, np.isin(count, rules.exchange_counts) | keeps_ace & needs_ace


def who_exchanges(rules: DropRules, went_in: Bools) -> Bools:
    """[..., seat]. A lone player with nothing to beat takes the pot at once."""
    alone = went_in.sum(axis=-1, keepdims=True) == 1
    unopposed = alone & lone_player_is_safe(rules, if_alive=True)
    return np.asarray(went_in & bool(rules.exchange) & ~unopposed)


def deal_rows(rules: DropRules, decks: Ints) -> tuple[Ints, Ints]:
    """The seats' rows and the dummy's, from shuffled decks [..., place], if nobody exchanges."""
    seats, tables = rules.seats, decks.shape[:-1]
    ends = np.cumsum([seats * rules.cards, rules.public_cards])
    held, public, rest = np.split(decks, ends, axis=-1)
    if Step.HIDE_DUMMY in steps(rules):
        dummy, drawn, _ = np.split(rest, np.cumsum([rules.dummy_size, seats * rules.draw]), -1)
    else:
        drawn, dummy, _ = np.split(rest, np.cumsum([seats * rules.draw, rules.dummy_size]), -1)
    held = held.reshape(*tables, seats, rules.cards)
    drawn = drawn.reshape(*tables, seats, rules.draw)
    shared = np.broadcast_to(public[..., None, :], (*tables, seats, rules.public_cards))
    return np.concatenate([held, shared, drawn], axis=-1), np.concatenate([dummy, public], axis=-1)
