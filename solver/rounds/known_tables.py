"""What a player knows, as tables that a strategy can read. They lack the unseen cards."""

import numpy as np

from games.arrays import Bools
from games.rounds import RoundsRules
from games.rounds.knowledge import Knowledge, histories, leads_to, legs_won, pots_left
from games.rounds.questions import antes_so_far
from games.rounds.words import round_of
from solver.rounds.kernels import Array
from solver.rounds.lookups import compile_game
from solver.rounds.tables import LOST, WAS_ALONE, WAS_PAID, draw_all, new_tables, resume, take
from solver.rounds.unseen_cards import UNTOLD


def table_of(rules: RoundsRules, known: Knowledge) -> Array:
    """An array of one table, at the player's turn."""
    tables, now = new_tables(rules, np.zeros(1, np.uint64)), round_of(rules, known.cards)
    table, met = tables[0], tables["met"][0]
    for seat, cards in {**known.shown, known.seat: known.cards}.items():
        table["cards"][seat, : len(cards)] = cards
        draw_all(compile_game(rules), tables, seat, len(cards))
    for seat, cards in known.shown.items():
        met[known.seat, seat] = met[seat, known.seat] = round_of(rules, cards) + 1
    met[known.seat, known.seat] = met[known.seat].max()
    table["tells"][:now] = UNTOLD
    if (declared := known.earlier) is not None:
        table["declared"][:now, : rules.seats] = declared
        if known.paid is not None:
            alone = (declared[:, None] == declared[..., None]).sum(axis=1) == 1
            outcome = np.where(alone, WAS_ALONE, np.where(known.paid, WAS_PAID, LOST))
            table["tells"][:now, : rules.seats] = (3 * declared - 2 + outcome) * (declared > 0)
    table["declared"][now, : len(known.before)] = known.before
    resume(tables, now, known.pots, known.legs)
    table["seat"] = known.seat
    return tables


def possible_tables(rules: RoundsRules, known: Knowledge) -> tuple[Array, list[Bools]]:
    """A table for each history that leads here, and their declarations, as `Redeal` takes them."""
    now = round_of(rules, known.cards)
    possible = [history for history in histories(rules, known) if leads_to(rules, history, known)]
    tables = take(table_of(rules, known), np.zeros(len(possible), int))
    # A pot that has been taken is thought to have been as large as the other.
    first_pots = np.where(known.pots, known.pots, max(known.pots)) - antes_so_far(rules, now)
    for table, history in zip(tables, possible, strict=True):
        for round_ in range(now + 1):
            pots = (first_pots + antes_so_far(rules, round_)) * pots_left(rules, history[:round_])
            legs = (known.legs or 0) - legs_won(rules, history[round_:])
            table["pots_then"][round_, : rules.pots] = pots
            table["legs_then"][round_, : rules.seats] = legs
    return tables, [np.array([history[then].fits for history in possible]) for then in range(now)]
