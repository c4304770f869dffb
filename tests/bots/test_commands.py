"""`guts match`, `simulate`, `play` and `drill`, and the training script."""

import io
import json
import re
import runpy
from pathlib import Path

import matplotlib
import pytest

from games import catalogue, load_rules
from solver.bots import exploitability
from solver.cli import main


@pytest.fixture
def guts(capfd, monkeypatch):
    def run(line, typed=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed)))
        status = main(line.split())
        return status, *capfd.readouterr()

    return run


# So that all solve quickly, two cards stand in for these, and large hands get a short deck.
EXCHANGES = ("three-card-draw", "cahones", "five-card-draw")
SHORT = " --set ranks=2TJQKA --set suits=3"
GAMES = [
    *(
        game + SHORT * game.startswith(("four", "five"))
        for game in catalogue()
        if game not in EXCHANGES
    ),
    "two-card-guts --set exchange=1 --set exchange_fee=0.02 --set ranks=5",
]


@pytest.mark.parametrize("game", GAMES)
def test_every_game_can_be_matched_simulated_and_played(guts, game):
    table = f"{game} --seats 2 --seed 1 --max-hands 8"
    played = json.loads(guts(f"match {table} --bot random --games 20 --format json")[1])
    assert [each["bot"] for each in played["earnings"]] == ["random", "equilibrium"]
    assert sum(each["mean"] for each in played["earnings"]) == pytest.approx(0, abs=1e-9)
    assert "To bring for 5 games" in guts(f"simulate {table} --games 10 --evening 5")[1]
    typed = b"a\nin\nhigh\nkeep\nlow\nout\ntrade\npat\n" * 200
    assert "Games finished: 1." in guts(f"play {table} --games 1", typed)[1]


@pytest.mark.parametrize("game", [game for game in GAMES if "fierce" not in game])
def test_every_game_with_a_threshold_can_be_drilled(guts, game):
    typed = b"in\nhigh\nkeep\nout\npat\n" * 2
    assert " of 2 right" in guts(f"drill {game} --seats 2 --seed 1 --hands 2", typed)[1]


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
        ("match --seats 2 --bot all --bot all --bot all", "room for two bots, not 3"),
        ("simulate --caps 1,lots", "cap must be"),
        ("simulate --evening 0", "an evening must be"),
        ("play --seats 2 --bot all --bot all", "room for one bot, not 2"),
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
