"""`guts match`, `simulate`, `play` and `drill`, and the training script."""

import io
import json
import re
import runpy
from itertools import islice
from pathlib import Path

import matplotlib
import pytest

from games import catalogue, load_rules
from solver import make_playbook, solve
from solver.bots import exploitability
from solver.bots.drills import questions
from solver.cli import main


@pytest.fixture
def guts(capfd, monkeypatch):
    def run(line, typed=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed)))
        status = main(line.split())
        return status, *capfd.readouterr()

    return run


@pytest.mark.parametrize("game", catalogue())
def test_every_game_can_be_matched_simulated_and_played(guts, game):
    table = f"{game} --seats 2 --seed 1 --max-hands 8"
    played = json.loads(guts(f"match {table} --bot random --games 20 --format json")[1])
    assert [each["bot"] for each in played["earnings"]] == ["random", "equilibrium"]
    assert sum(each["mean"] for each in played["earnings"]) == pytest.approx(0, abs=1e-9)
    assert "To bring for 5 games" in guts(f"simulate {table} --games 10 --evening 5")[1]
    typed = b"a\nin\nhigh\nkeep\nlow\nout\ntrade\n" * 200
    assert "Games finished: 1." in guts(f"play {table} --games 1", typed)[1]


@pytest.mark.parametrize("game", [game for game in catalogue() if "fierce" not in game])
def test_every_game_with_a_threshold_can_be_drilled(guts, game):
    typed = b"in\nhigh\nkeep\nout\n" * 2
    assert " of 2 right" in guts(f"drill {game} --seats 2 --seed 1 --hands 2", typed)[1]


def test_a_table_where_every_hand_goes_in_has_no_drill(guts):
    status, _, err = guts("drill fierce --seats 2")
    assert status == 2 and "no threshold" in err


def test_play_survives_typos_and_the_end_of_input(guts):
    status, out, err = guts("play --seed 1 --against always", b"onn\n\n\xff\xfe\n  IN \n")
    assert (status, err, out.count("Type out, in, advice or quit")) == (0, "", 3)
    assert "you in, player 1 in" in out
    assert out.endswith("You leave with -$0.70. Games finished: 0.\n")


def test_play_shows_no_hand_that_folded(guts):
    out = guts("play --seed 1 --against never --max-hands 2 --games 1", b"o\no\n")[1]
    assert len(set(re.findall(r"\b[2-9TJQKA][cdhs] [2-9TJQKA][cdhs]\b", out))) == 2
    assert "cut short" in out


@pytest.mark.parametrize(("game", "pot"), [("house", 1.2), ("house", 9), ("two-card-guts", 7)])
def test_a_drill_asks_close_hands_and_charges_what_the_solver_says(game, pot):
    rules = load_rules(game, seats=2)
    solution = solve(rules, pot)
    for question in islice(questions(make_playbook(solve(rules)), 0, pot, max_hands=1), 8):
        hand = re.search(r"hold (.. ..)", question.story[-1])[1]
        before = [line.split()[-1] for line in question.story[:-1]]
        gain = solution.value_in(hand, before) - solution.value_out(hand, before)
        assert question.losses[0] - question.losses[1] == pytest.approx(gain)
        assert 0 < abs(gain) < 0.2 * pot


def test_a_drill_adds_up_the_money_lost(guts):
    out = guts("drill --seed 1 --hands 6", b"in\n" * 6)[1]
    losses = [float(amount) for amount in re.findall(r"better, by \$([\d.]+\d)", out)]
    right, lost = re.search(r"(\d) of 6 right. Money lost: \$([\d.]+\d)", out).groups()
    assert 0 < len(losses) == 6 - int(right)
    assert float(lost) == pytest.approx(sum(losses), abs=1e-3)


def test_simulate_compares_caps_in_figures_and_a_plot(guts, tmp_path):
    line = "simulate --seats 3 --against random --games 400 --caps 0.30,none"
    capped, uncapped = json.loads(guts(f"{line} --format json")[1])["tables"]
    assert capped["bring"]["largest"] < uncapped["bring"]["largest"]
    assert guts(f"{line} -o {tmp_path}/plot.svg")[0] == 0
    assert "$0.30 cap" in (tmp_path / "plot.svg").read_text()


def test_each_kind_of_player_is_told_what_to_bring(guts):
    line = "simulate --seats 6 --bot never --against >=K2 --games 200 --caps 3"
    never, others = json.loads(guts(f"{line} --format json")[1])["tables"][0]["evenings"]
    assert never["bring"]["largest"] == 2.0 < others["bring"]["largest"]  # twenty antes
    assert (never["players"], others["players"]) == ([0], [1, 2, 3, 4, 5])
    assert re.search(r"20 games: never\n.* \$2.00\n", guts(line)[1])


def test_the_plot_is_the_same_whatever_a_matplotlibrc_says(guts, tmp_path):
    line = "simulate --seats 2 --against random --games 40 --caps 3 -o"
    guts(f"{line} {tmp_path}/plain.svg")
    with matplotlib.rc_context({"text.usetex": True, "savefig.bbox": "tight"}):
        guts(f"{line} {tmp_path}/styled.svg")
    assert (tmp_path / "plain.svg").read_text() == (tmp_path / "styled.svg").read_text()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("match", "name a bot"),
        ("match --bot 22+,K9*", "at 'K9*'"),
        ("match --bot random --games 0", "games must be"),
        ("match --bot random --jobs 0", "jobs"),
        ("match --bot random --seed -1", "seed must be"),
        ("match --seats 2 --bot all --bot all --bot all", "3 bots cannot sit"),
        ("simulate --caps 1,lots", "cap must be"),
        ("simulate --evening 0", "an evening must be"),
        ("play --seats 2 --bot all --bot all", "you and 2 bots"),
        ("play --max-hands 0", "hands"),
    ],
)
def test_bad_input_is_one_line(guts, line, cause):
    status, out, err = guts(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_training_saves_a_better_bot_and_a_plot(tmp_path):
    script = runpy.run_path(Path(__file__).parents[2] / "scripts" / "train_bot.py")
    (rules_file := tmp_path / "small.toml").write_text('ranks = "JQKA"')
    script["main"](str(rules_file), 2, 2000, 0, tmp_path / "bot.json")
    untrained = exploitability("random", load_rules(rules_file, seats=2)).exploitability
    assert exploitability(tmp_path / "bot.json").exploitability < untrained / 5
    assert (tmp_path / "bot.png").read_bytes().startswith(b"\x89PNG")
