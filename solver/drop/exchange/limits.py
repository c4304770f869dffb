"""Which games with an exchange are solved, and how far card removal can be counted in them."""

from math import comb

from games.drop import DropRules
from games.drop.groups import ranks_its_own_way
from games.drop.ranking import rankings
from games.errors import InputError
from solver.results.keeps import WATCHED

MOST_SEATS = 8
FEWEST_CARDS = 32  # in a deck for which the first order will do


def beyond_counting(rules: DropRules) -> str:
    """Any rule under which what a keep becomes is not counted, in words."""
    found = {
        "cards dealt after it": rules.draw,
        "a card turned for all": rules.public_cards,
        "wild suits or single cards": any(w.suits or w.cards for w in map(rules.wilds, rules.ways)),
        "a dummy with cards or wilds of its own": rules.dummy_cards or rules.dummy_wild,
        "a ranking of your own": ranks_its_own_way(rules),
    }
    return next((words for words, applies in found.items() if applies), "")


def exact_order(rules: DropRules) -> int | None:
    """The order that leaves nothing out; None if there is only the first."""
    used = (rules.seats + bool(rules.dummy_size)) * (rules.cards + rules.most_exchanged)
    plain = not any(way.uses_suits for way in rankings(rules)) and rules.cards <= 3
    return used // 2 if plain and used <= len(rules.deck) else None


def check_exchange(rules: DropRules) -> None:
    """Counts leave out a deck that runs out, so that must take four or more players in."""
    cards = rules.cards_needed + min(rules.seats, WATCHED) * rules.most_exchanged
    if rule := beyond_counting(rules):
        fault = f"an exchange is not solved with {rule}: change that"
    elif rules.seats > MOST_SEATS:
        fault = f"an exchange is solved for up to {MOST_SEATS} seats, not {rules.seats}: use fewer"
    elif cards > len(rules.deck):
        fault = "an exchange is not solved where the deck often runs out: use fewer seats"
    elif len(rules.deck) < FEWEST_CARDS and not exact_order(rules):
        fault = (
            f"with under {FEWEST_CARDS} cards, an exchange is solved only for small hands with no "
            "flushes, and cards for all to take: use a larger deck"
        )
    else:
        return
    raise InputError(f"{fault}; this game can still be played with simple bots")


def order_for(rules: DropRules, decks: float) -> int:
    """The highest order that takes no more than so many decks."""
    ranks = len(rules.deck.ranks) + bool(rules.jokers)
    orders = range((exact_order(rules) or 1) + 1)
    return max((order for order in orders if comb(ranks + order, order) <= decks), default=0)
