"""Thresholds for a game of rounds: the printed card, and the fuller guide behind the page."""

import numpy as np
import pytest

from games import load_rules
from games.rounds.knowledge import Knowledge
from solver import make_playbook
from solver.charts.cards.rounds import RoundsCard
from solver.charts.guide import AHEAD, BEHIND, UNSEEN, facts, guide_of
from solver.rounds.known_tables import table_of
from solver.rounds.tables import new_tables, seeds
from solver.rounds.turns import survey, turns_at


@pytest.mark.parametrize(
    ("before", "shown", "standing"),
    [
        ((1,), {}, UNSEEN),
        ((1,), {0: "Ks Qs 9d 4c 2c"}, AHEAD),
        ((1,), {0: "Ks Kd 9d 4c 2c"}, BEHIND),
        ((0,), {0: "Ks Kd 9d 4c 2c"}, UNSEEN),
        ((0,), {2: "Ks Kd"}, BEHIND),
    ],
)
def test_only_cards_shown_by_those_in_or_yet_to_speak_count(before, shown, standing):
    rules = load_rules("napalm", seats=3)
    hands = {seat: rules.deck.parse(cards) for seat, cards in shown.items()}
    known = Knowledge(rules.deck.parse("Th Td 8h 7s 5c 3d 2h"), 1, before, [1], (0, 0, 0), hands)
    assert facts(rules, turns_at(rules, table_of(rules, known)), 0)["shown"] == [standing]


@pytest.mark.parametrize("game", ["napalm", "guts-high-low"])
def test_following_the_guide_costs_under_two_percent_of_the_pot_a_decision(game, solved):
    solution = solved(game)
    guide, strategy, costs = guide_of(solution), make_playbook(solution).strategy, []
    for turns in survey(strategy, new_tables(solution.rules, seeds(500, 1))):
        followed = turns.values[range(len(turns.values)), guide.actions(turns)]
        costs += list((np.nanmax(turns.values, axis=1) - followed) / turns.pots.sum(axis=1))
    assert np.mean(costs) < 0.02


def test_the_guide_lists_every_hand_that_can_be_held_and_no_other(solved):
    first, _, last = (
        each["ways"][0]["hands"] for each in guide_of(solved("napalm")).data()["rounds"]
    )
    assert len(first) == 13 * 12 // 2 + 13 and first[-1] == ("Pair", "aces", "pair of aces")
    assert ("Full house", "fives", "fives full") in last and last[0][2] == "9-8 high"


def test_a_dealer_takes_a_free_pot_with_any_hand_but_may_wait_if_the_other_is_gone(
    solved, monkeypatch
):
    solution = solved("guts-high-low", 2, effort=0.05)
    monkeypatch.setattr("solver.charts.cards.rounds.solve", lambda rules: solution)
    monkeypatch.setattr("solver.charts.cards.rounds.MOST_GAMES", 1)
    cells = {
        (cell.panel, cell.row, cell.column): cell.text
        for cell in RoundsCard(solution.rules, (), ()).cells()
    }
    assert cells["for high, with low free", "dealer, both pots free", "4 cards"] == "any"
    assert (
        cells["for low, with high taken or declared for", "dealer, one pot free", "4 cards"]
        != "any"
    )
    assert cells["for high, with low free", "dealer, one in, beaten", "7 cards"] == "never"
