"""Teams' figures beside whole games that are played out: the tables in docs/collusion.md."""

import argparse
import time
from typing import Any

import numpy as np

from games import load_rules
from games.arrays import Bools, Floats, Ints
from games.declaring import declaring
from games.drop.settlement import settle_levels
from solver.collusion import collude
from solver.collusion.gain import Collusion
from solver.collusion.game import PotPlay, TeamSeating
from solver.collusion.limits import USUAL_WORK
from solver.collusion.signals import Signalled, Signals, real_deals
from solver.drop.counters.dealer import Dealer
from solver.results.solution import margin_of_mean

_AT_ONCE, _MOST_HANDS = 20_000, 2000
CONTINUOUS = {"cards": 1, "suits": 1, "dummy": "none", "cap": None}
TABLES: list[tuple[str, dict[str, Any], dict[str, Any]]] = [
    ("house", {"seats": 6}, {"team": 2, "signals": True}),
    ("house", {"seats": 6, "weenie": True}, {"team": 2, "signals": True}),
    ("house", {"seats": 6}, {"team": 3, "signals": True}),
    ("house", {"seats": 6}, {"team": 5}),
    ("house", {"seats": 6}, {"team": 5, "defended": True}),
    ("house", {"seats": 3}, {"team": 2, "signals": True, "defended": True}),
    ("two-card-guts", {"seats": 6}, {"team": 2}),
    ("two-card-guts", {"seats": 6}, {"team": 2, "signals": True}),
    ("fierce", {"seats": 4}, {"team": 2, "signals": True}),
    ("three-card-guts", {"seats": 4}, {"team": 2, "signals": True}),
]


def play_out(found: Collusion, games: int, seed: int = 0) -> Floats:
    """[game, each of the others]: what it loses, in dollars."""
    rng = np.random.default_rng(seed)
    counts = np.diff([*range(0, games, _AT_ONCE), games])
    return np.concatenate([_games(found, count, rng) for count in counts.tolist()])


def _games(found: Collusion, count: int, rng: np.random.Generator) -> Floats:
    seatings, grid, rules = found.game.seatings, found.game.later.grid, found.rules
    pots, money = np.full(count, found.pot), np.full((count, rules.seats), -found.pot / rules.seats)
    on, no_legs = np.arange(count), np.zeros(rules.seats, int)
    for hand in range(_MOST_HANDS):
        states = np.column_stack([(on + hand) % len(seatings), grid.nearest(pots[on])])
        for turned, place in np.unique(states, axis=0).tolist():
            seating, tables = seatings[turned], on[(states == (turned, place)).all(axis=1)]
            went_in, levels = _deal(seating, seating.plays[place], len(tables), rng)
            paid = settle_levels(
                rules, pots[tables], went_in, levels[..., :-1], levels[..., -1], no_legs
            )
            members_first = np.argsort(seating.kinds, kind="stable")
            money[tables] += (paid.cash - paid.anted[:, None] * rules.ante)[:, members_first]
            pots[tables] = paid.pot + paid.anted * rules.first_pot
        if not len(on := on[pots[on] > 0]):
            break
    money += pots[:, None] / rules.seats  # a game that is cut short is shared evenly
    return np.asarray(-money[:, len(found.members) :])


def _deal(
    seating: TeamSeating, state: PotPlay, count: int, rng: np.random.Generator
) -> tuple[Bools, Ints]:
    """Who ends up in, and the levels. The dealer is given each deal as a hand of its own."""
    rules, deals = seating.sides.rules, np.arange(count)
    seat_of, dealer = declaring(rules).seats, Dealer(rules, state.others, rng)
    dealt = dealer.read(rng.permuted(np.tile(np.arange(len(rules.deck)), (count, 1)), axis=1).T)
    go_in = np.take_along_axis(state.others, dealt.hand[seat_of], axis=1)  # [spot, deal]
    ours = np.isin(seat_of, seating.members)
    picked = rng.choice(len(state.mix), count, p=[chance for chance, _ in state.mix])
    for number in np.unique(picked):
        its = np.flatnonzero(picked == number)
        go_in[np.ix_(ours, its)] = _planned(seating, state.mix[number][1], dealt.hand[:, its])[ours]
    by_deal = dealt._replace(hand=np.broadcast_to(deals, dealt.hand.shape))
    return dealt.showdowns(Dealer(rules, go_in, rng).walk(by_deal)[1])[:2]


def _planned(seating: TeamSeating, plan: Any, held: Ints) -> Floats:
    """[spot, deal]: how often a member goes in. `held` is [seat, deal]."""
    rules, team, tree = seating.sides.rules, seating.team, declaring(seating.sides.rules)
    if not isinstance(team, Signals):
        return np.take_along_axis(plan, held[tree.seats], axis=1)
    goes_in, go_in = _signalled(team, plan, held[seating.members]), np.zeros(held[tree.seats].shape)
    for said, entering in zip(team.choices, team.reaches(goes_in) & goes_in, strict=True):
        go_in[tree.number(len(said) % rules.seats, () if rules.together else said)] += entering
    return go_in


def _signalled(team: Signals, plan: Signalled, held: Ints) -> Bools:
    """[choice, deal]."""
    if team.deals.sampled:
        return Signals(plan.facing.tally, real_deals(team.sides.rules, held)).best(plan.facing)[1]
    shape = (len(team.sides.held.hands),) * len(held)
    return plan.goes_in[:, np.ravel_multi_index(tuple(held), shape)]


def whole_games(games: int) -> None:
    for game, changes, team in TABLES:
        began = time.process_time()
        found = collude(load_rules(game, **changes), **team)
        took = time.process_time() - began
        losses = play_out(found, games)
        shares = found.honest_share + losses.sum(axis=1) / found.pot
        errors = losses.std(axis=0) / np.sqrt(games)
        furthest = (abs(losses.mean(axis=0) - list(found.losses.values())) / errors).max()
        print(
            f"{game} {changes} {team}: {found.team_share:.4f} +- {found.margin:.4f} "
            f"({found.method}, {took:.0f} s); played {shares.mean():.4f} +- "
            f"{margin_of_mean(shares):.4f}; each loss within {furthest:.1f} errors"
        )


def continuous() -> None:
    for deck, ranks, work in [("100 real cards", 100, USUAL_WORK), ("continuous", 400, 0)]:
        for weenie in (False, True):
            rules = load_rules("house", ranks=ranks, weenie=weenie, **CONTINUOUS)
            found = (
                collude(rules.replace(seats=seats), seats - 1, defended=True, work=work)
                for seats in range(3, 7)
            )
            antes = " ".join(f"{each.gain / rules.ante:.4f}" for each in found)
            print(f"{deck}, weenie {weenie}: {antes} antes at 3 to 6 seats")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1_000_000, help="whole games at each table")
    parser.add_argument("--continuous", action="store_true", help="solve continuous guts instead")
    asked = parser.parse_args()
    if asked.continuous:
        continuous()
    else:
        whole_games(asked.games)


if __name__ == "__main__":
    main()
