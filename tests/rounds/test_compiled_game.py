"""The compiled game and its networks, against the real table and plain NumPy."""

import subprocess
import sys

import numba
import numpy as np
import pytest

from games import load_rules, new_table
from games.ranking import holding
from games.table import CHANCE, OVER
from solver import make_playbook
from solver.rounds import fixed_policy, mistaken_policy
from solver.rounds.batches import choose, play, winnings
from solver.rounds.kernels import kernel
from solver.rounds.lookups import SURE, compile_game
from solver.rounds.tables import deal_all, new_tables, seeds

GAMES = ["napalm", "guts-high-low", "three-five-seven"]


def follow_at_a_real_table(rules, policy, seed):
    """Play a compiled game, and yield the real table's view and the chances at each turn."""
    tables, real = new_tables(rules, seeds(1, seed)), new_table(rules, max_hands=3)
    for _, live, chances in play(rules, tables, policy, max_deals=3):
        while real.turn == CHANCE:
            sizes = [len(hand) for hand in real.held]
            seat = next(s for s, n in enumerate(sizes) if n < rules.schedule[real.round].cards)
            real.deal(live["cards"][0, seat, sizes[seat] :][: real.cards_wanted])
        view = real.view(real.turn)
        assert view.details == pytest.approx(live["pots"][0, : rules.pots])
        yield view, chances[0]
        real.act(choose(chances, live["luck"][:, view.round, view.seat])[0])
    assert real.turn == OVER
    assert winnings(rules, tables)[0] - rules.first_pot / rules.seats == pytest.approx(real.money)


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("napalm", {"seats": 7, "legs_to_win": 2, "ties": "split", "wild": "2,2,none"}),
        ("napalm", {"seats": 2, "legs": "none", "ranks": "TJQKA", "declare": "together"}),
        ("guts-high-low", {"seats": 3, "ranks": "23456A"}),
        ("guts-high-low", {"seats": 5, "ranks": "56789TJQK", "losers": "worst", "cap": 0.75}),
        ("three-five-seven", {"seats": 6, "losers": "worst", "cap": 2, "legs": "any"}),
    ],
)
def test_other_rules_pay_as_a_real_table_does(game, changes):
    rules = load_rules(game, **changes)
    for seed in range(8):
        assert list(follow_at_a_real_table(rules, fixed_policy(rules, 1.0, 1.0), seed))


@pytest.mark.parametrize("seats", [2, 3])
@pytest.mark.parametrize("game", GAMES)
def test_a_bot_plays_from_its_view_just_as_it_was_trained_and_scored(game, seats, solved):
    """So it is told nothing in training that a player could not know."""
    book = make_playbook(solved(game, seats))
    policy = mistaken_policy(book.rules, book.strategy.chances, 0.2)
    for seed in range(6):
        for view, chances in follow_at_a_real_table(book.rules, policy, seed):
            sound = book.chances(view)
            spoilt = 0.8 * sound + 0.2 * (1 - sound) / (len(sound) - 1)
            assert chances[list(view.legal)] == pytest.approx(spoilt, abs=1e-4)


@pytest.mark.parametrize("game", GAMES)
def test_every_hand_is_ranked_as_the_ranker_ranks_it(game):
    rules = load_rules(game, seats=3)
    compiled, tables = compile_game(rules), new_tables(rules, seeds(20_000, 0))
    deal_all(compiled, tables)
    assert (
        holding(rules.deck, tables["cards"][0, 1])
        == tables["holdings"][0, len(rules.rounds) - 1, 1]
    )
    for round_, each in enumerate(rules.schedule):
        for pot, way in enumerate(each.ways):
            ours = compiled["strength"][round_, pot][tables["levels"][:, round_, pot, :3]]
            assert (
                ours == rules.ranker(round_, way).strength(tables["holdings"][:, round_, :3])
            ).all()


def test_a_shuffle_gives_every_card_once_and_equally_often():
    rules = load_rules("napalm", seats=7)
    tables = new_tables(rules, seeds(5200, 1))
    deal_all(compile_game(rules), tables)
    cards = tables["cards"].reshape(len(tables), -1)
    assert (np.diff(np.sort(cards)) > 0).all()
    counts = np.array([np.bincount(place, minlength=52) for place in cards.T])
    assert ((counts - 100) ** 2 / 100).mean() == pytest.approx(1, abs=0.1)


def test_the_chance_against_shown_cards_counts_what_they_may_become():
    """Four cards to a wheel make an eight low or better with a five, six, seven or eight."""
    rules = load_rules("guts-high-low", seats=3)
    game, pattern = compile_game(rules), 0
    for rank in (12, 0, 1, 2):
        pattern = game["grown"][pattern, rank]
    nine_low = game["grown"][pattern, 7]
    grade = game["grade"][1, 1, game["by_pattern"][1, 1, nine_low]]
    assert game["beats"][1, 1, pattern, grade] / SURE == pytest.approx((28 + 4 / 2) / 48, abs=0.01)


@pytest.mark.parametrize("kind", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [b"", b"not a pickle"])
def test_damaged_machine_code_is_compiled_again(kind, damage, tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    def compiled():
        def count(total):
            total[0] += 1

        return kernel(count)

    total = np.zeros(1)
    compiled()(total)
    (kept,) = tmp_path.rglob(f"*.{kind}")
    kept.write_bytes(damage)
    compiled()(total)
    assert total[0] == 2 and kept.read_bytes() != damage


def test_the_other_games_never_load_numba():
    code = "import sys, solver.cli as c; c.main(['advise', 'AA']); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
