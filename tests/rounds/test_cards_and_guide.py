"""Thresholds for a game of rounds: the printed card, and the fuller guide behind the page."""

import numpy as np
import pytest

from games import load_rules
from games.rounds.knowledge import Knowledge
from games.rounds.words import hand_names, round_name
from solver import make_playbook, solve
from solver.charts.cards.fitting import MAX_LINES
from solver.charts.cards.rounds import RoundsCard, _short
from solver.charts.guide import AHEAD, BEHIND, UNSEEN, facts, guide_of
from solver.rounds.batches import play
from solver.rounds.known_tables import table_of
from solver.rounds.tables import new_tables, seeds
from solver.rounds.turns import survey, turns_at

NAPALM = load_rules("napalm", seats=3)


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


@pytest.fixture
def card_of(monkeypatch):
    def make(solution):
        monkeypatch.setattr("solver.charts.cards.rounds.solve", lambda rules: solution)
        monkeypatch.setattr("solver.charts.cards.rounds.GAMES", 100)
        monkeypatch.setattr("solver.charts.cards.rounds.MOST_GAMES", 1)
        card = RoundsCard(solution.rules, (), ())
        return card, {(cell.panel, cell.row, cell.column): cell.text for cell in card.cells()}

    return make


def test_a_dealer_takes_a_free_pot_but_waits_with_a_good_hand_if_the_other_is_gone(solved, card_of):
    _, cells = card_of(solved("guts-high-low", 2, effort=0.05))
    high, low = (f"for {way}, with nobody {way} yet" for way in ("high", "low"))
    assert cells[high, "dealer", "4 cards"] == cells[high, "dealer, low gone", "7 cards"] == "any"
    assert cells[low, "dealer, high gone", "4 cards"].startswith("up to ")
    assert cells["for high, with someone high", "beaten", "7 cards"] == "never"


def read_by_its_words(cells, turns, table):
    """Napalm's card at three seats, as a player would read it by its key."""
    seat, said, legs = turns.seat, turns.before[table].tolist(), turns.legs[table]
    they = [s for s in range(3) if s > seat or (s < seat and said[s])]
    shown, own = max(turns.shown[table, 0, they], default=0), turns.strengths[table, 0]
    true = {"any spot", f"you need {3 - legs[seat]}", f"they need {3 - legs[they or [0, 1]].max()}"}
    true |= {*["2nd on", "dealer"][:seat], *["2+ in"] * (sum(said) == 2)}
    true |= {*["beaten" if shown > own else "ahead"] * bool(shown)}
    true |= {f"you were {word}" for n, word in enumerate(("out", "in")) if turns.was[table] == n}
    true |= {f"pot ${pot}+" for pot in ("0.75", "1.80") if turns.pots[table, 0] > float(pot) - 1e-9}
    here = "someone in" if any(said) else "nobody in yet", round_name(NAPALM, turns.round)
    fitting = [
        text
        for (panel, row, column), text in cells.items()
        if (panel, column) == here and true.issuperset(row.split(", "))
    ]
    if fitting[-1] in ("any", "never"):
        return fitting[-1] == "any"
    names = [_short(name) for name in hand_names(NAPALM.schedule[turns.round].ways[0])]
    lead = turns.hands[table, 0] - names.index(fitting[-1].removeprefix("up to "))
    return lead <= 0 if fitting[-1].startswith("up to") else lead >= 0


def test_a_player_who_follows_the_key_plays_the_card_that_was_priced(solved, card_of):
    card, cells = card_of(solved("napalm", 3))
    assert len(cells) > 30 and card.fit.lines <= MAX_LINES
    for _, tables, chances in play(NAPALM, new_tables(NAPALM, seeds(60, 1)), card.policy):
        turns = turns_at(NAPALM, tables)
        read = [read_by_its_words(cells, turns, table) for table in range(len(tables))]
        assert read == chances[:, 1].tolist()


def test_a_round_that_good_play_never_reaches_is_on_the_card_and_in_the_guide(card_of):
    solution = solve(load_rules("napalm", seats=5, legs_to_win=1))
    _, cells = card_of(solution)
    assert cells["nobody in yet", "dealer", "7 cards high"]
    assert guide_of(solution).thresholds[-1].any()
