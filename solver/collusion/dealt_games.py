"""Whole games, dealt from a real deck and played by a team's plans: the check on its figures."""

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.declaring import declaring
from games.drop.order import next_to_declare, went_in
from games.drop.ranking import hands
from games.drop.settlement import settle
from games.table import IN, OUT
from solver.collusion.gain import Collusion
from solver.collusion.game import State, TeamSeating
from solver.collusion.sides import Said
from solver.collusion.signals import Signalled, Signals, real_deals

_AT_ONCE = 50_000
_MOST_HANDS = 2000


def play_out(found: Collusion, games: int, seed: int = 0) -> Floats:
    """[game, each of the others]: what it loses, in dollars."""
    rng = np.random.default_rng(seed)
    counts = np.diff([*range(0, games, _AT_ONCE), games])
    return np.concatenate([_games(found, count, rng) for count in counts.tolist()])


def _games(found: Collusion, count: int, rng: np.random.Generator) -> Floats:
    game, rules = found.game, found.rules
    pots, money = np.full(count, found.pot), np.full((count, rules.seats), -found.pot / rules.seats)
    first, on = np.arange(count) % len(game.seatings), np.arange(count)
    for hand in range(_MOST_HANDS):
        states = np.column_stack([(first[on] + hand) % len(game.seatings), game.nearest(pots[on])])
        for turned, place in np.unique(states, axis=0).tolist():
            seating, tables = game.seatings[turned], on[(states == (turned, place)).all(axis=1)]
            decks = rng.permuted(np.tile(np.arange(len(rules.deck)), (len(tables), 1)), axis=1)
            cards = decks[:, : rules.cards_needed].reshape(len(tables), -1, rules.hand_size)
            held = hands(rules).of_many(cards[:, : rules.seats, : rules.cards]).T
            went = _declare(seating, seating.states[place], held, rng)
            legs = np.zeros(rules.seats, int)
            paid = settle(rules, pots[tables], went, cards[:, : rules.seats], cards[:, -1], legs)
            money[tables] += (paid.cash - paid.anted[:, None] * rules.ante)[:, _by_kind(seating)]
            pots[tables] = paid.pot + paid.anted * rules.first_pot
        if not len(on := on[pots[on] > 0]):
            break
    money += pots[:, None] / rules.seats  # a game that is cut short is shared evenly
    return np.asarray(-money[:, len(found.members) :])


def _by_kind(seating: TeamSeating) -> Ints:
    """Seats: the members', and then the others' in the order of the players."""
    return np.argsort(seating.seating.kinds, kind="stable")


def _declare(seating: TeamSeating, state: State, held: Ints, rng: np.random.Generator) -> Bools:
    """[deal, seat]: who ends up in. `held` is [seat, deal]."""
    went = np.zeros(held.T.shape, bool)
    picked = rng.choice(len(state.mix), held.shape[1], p=[chance for chance, _ in state.mix])
    for number in np.unique(picked):
        plan, its = state.mix[number][1], held[:, picked == number]
        table, told = state.others.copy(), {}
        if isinstance(seating.team, Signals):
            told = _told(seating.team, plan, its[seating.members])
        else:
            ours = np.isin(declaring(seating.sides.rules).seats, seating.members)
            table[ours] = plan[ours]
        went[picked == number] = _walk(seating, table, told, its, rng)
    return went


def _told(team: Signals, plan: Signalled, held: Ints) -> dict[Said, Bools]:
    """What a member does after each run of declarations, in each of these deals."""
    if team.deals.sampled:
        deals = real_deals(team.sides.rules, held)
        goes_in = Signals(plan.facing.tally, deals).best(plan.facing)[1]
    else:
        shape = (len(team.tally.held.hands),) * len(held)
        goes_in = plan.goes_in[:, np.ravel_multi_index(tuple(held), shape)]
    return dict(zip(team.choices, goes_in, strict=True))


def _walk(
    seating: TeamSeating,
    table: Floats,
    told: dict[Said, Bools],
    held: Ints,
    rng: np.random.Generator,
) -> Bools:
    rules, went = seating.sides.rules, np.zeros(held.T.shape, bool)
    waiting: list[tuple[Said, Ints]] = [((), np.arange(held.shape[1]))]
    for said, deals in waiting:
        if (seat := next_to_declare(rules, said)) is None:
            went[deals] = went_in(rules, said)
        elif len(deals):
            spot = declaring(rules).number(seat, said if rules.declare == "in-turn" else ())
            by_table = rng.random(len(deals)) < table[spot, held[seat, deals]]
            goes_in = told[said][deals] if said in told else by_table
            waiting += [((*said, OUT), deals[~goes_in]), ((*said, IN), deals[goes_in])]
    return went
