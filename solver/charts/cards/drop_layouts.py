"""The distinctions that a drop game's card may draw, from the fewest to the most."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from games.cards import numbered
from games.drop import DropRules
from games.table import IN
from solver.charts.cards.fitting import Label, Layout, Place
from solver.charts.cards.pots import Pots
from solver.charts.words import turn_name

# How many of those who are in are named, and how many more are counted.
DETAILS = ((0, 1), (1, 1), (1, 2), (2, 1))


class Known(NamedTuple):
    """What a player knows besides its hand."""

    pot: int  # its place among the card's pots
    score: tuple[int, ...]
    seat: int
    before: tuple[int, ...]


def one_spot(rules: DropRules) -> bool:
    """Whether a player knows only its hand and the pot: all declare together, with no score."""
    return rules.together and not rules.legs


def drop_layouts(rules: DropRules, pots: Pots, names: Sequence[str] = ()) -> list[Layout]:
    """`names` are the other players', clockwise from the reader, if they are known."""
    if one_spot(rules):
        return [partial(_by_pot, rules, pots)]
    # One panel serves all the usual pots if it can. Pots that were asked for each get their own.
    panels = [pots] if pots.alike or pots.asked else [None, pots]
    if rules.together:
        return [partial(_by_legs, each, n) for each in panels for n in range(rules.seats)]
    return [partial(_by_seat, rules, each, names, *d) for each in panels for d in DETAILS]


def _by_pot(rules: DropRules, pots: Pots, known: Known) -> Place:
    return Place(Label(), Label((), str(rules.seats)), pots.label(known.pot))


def _pot_panel(pots: Pots | None, known: Known) -> Label:
    if pots is None:
        return Label()
    order, text = pots.label(known.pot)
    return Label(order, text if pots.alike else f"pot {text}")


def _by_legs(pots: Pots | None, leaders: int, known: Known) -> Place:
    others = list(known.score)
    own = others.pop(known.seat)
    best = tuple(sorted(others, reverse=True)[:leaders])
    row = " ".join(map(str, best)) + " ..." * (leaders < len(others)) if best else "any"
    return Place(_pot_panel(pots, known), Label(best, row), Label((own,), numbered(own, "leg")))


def _by_seat(
    rules: DropRules,
    pots: Pots | None,
    names: Sequence[str],
    named: int,
    counted: int,
    known: Known,
) -> Place:
    seats, seat = rules.seats, known.seat
    went_in = [turn % seats for turn, action in enumerate(known.before) if action == IN]
    if names:  # a neighbour is the same person whoever deals
        steps = [(other - seat) % seats for other in went_in]
        who = [Label((step,), names[step - 1]) for step in steps]
    else:
        who = [Label((other,), turn_name(other, seats)) for other in went_in]
    order, text = _who_is_in(who, named, counted)
    again = len(known.before) >= seats
    row = Label((again, *order), f"again: {text}" if again else text)
    column = Label((seat,), turn_name(seat, seats))
    return Place(_pot_panel(pots, known), row, column)


def _who_is_in(who: list[Label], named: int, counted: int) -> Label:
    """A lone player is always named: who it is matters far more than how many there are."""
    if not who:
        return Label((0,), "nobody")
    if len(who) == 1:
        return Label((1, *who[0].order), f"only {who[0].text}")
    if not named:
        return Label((2,), "two or more")
    more = min(len(who) - named, counted)
    parts = [each.text for each in who[:named]]
    if more:
        parts.append("more" if counted == 1 else "one more" if more < counted else "two or more")
    return Label((2, *(each.order[0] for each in who[:named]), more), " + ".join(parts))
