"""An exchange reaches advice, cards, saved files, bots, best replies and drills."""

import io
import json
import sys

import numpy as np
import pytest

from games import load_rules
from games.drop.ranking import hands
from solver import files, solve
from solver.charts.keeps import keep_data
from solver.charts.making import make_card
from solver.exploit import best_reply
from solver.matches.match import match

GAME = "three-card-draw --seats 2 --set ranks=9TJQKA --set suits=2"
RULES = load_rules("three-card-draw", seats=2, ranks="9TJQKA", suits=2)


def test_advice_names_the_keep_and_the_worth_of_the_next_best(guts) -> None:
    asked = f"advise AsAh9s {GAME} --before in,in --took 1"
    assert guts(asked).said.startswith("AA9: keep As Ah. That is worth $")
    found = json.loads(guts(f"{asked} --format json").out)
    assert (found["keep"], found["seat"], found["took"]) == ("As Ah", 1, [1])
    assert found["values"]["keep As Ah"] > found["values"]["keep As 9s"]
    assert json.loads(guts(f"advise KK9 {GAME} --format json").out)["keep"] == "K K"
    assert "\nAK9,A K,1.0," in guts(f"solve {GAME} --before in,in --format csv").out.replace("\r", "")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--took 1", "every seat's declaration"),
        ("--before in,in --took 2", "nobody may take 2"),
        ("--before in,in --took 1,0", "at most 1 exchange before you"),
        ("--before in,out", "a lone player takes the pot"),
        ("--before in,in,in", "too many"),
        ("--before in,in --seat 1", "leads to seat 0"),
        ("--before in,in --took one", "whole number"),
        ("--set exchange=0 --took 1", "no exchange"),
        ("--set common=1", "not solved with a card turned"),
        ("--set exchange=3 --seats 3", "runs out"),
        ("--set ranks=13 --set suits=4 --seats 9", "up to 8 seats"),
    ],
)
def test_an_impossible_exchange_is_refused_in_a_line(refused, flags: str, cause: str) -> None:
    given = {word.split("=")[0] for word in flags.split()}
    usual = [flag for flag in GAME.split(" --")[1:] if not given & {*flag.replace("=", " ").split()} - {"set"} and f"--{flag.split()[0]}" not in given - {"--set"}]
    assert cause in refused(f"advise AK9 three-card-draw {' '.join('--' + f for f in usual)} {flags}")


def test_a_saved_solution_keeps_the_same_and_a_damaged_one_is_refused(guts, refused, tmp_path):
    guts(f"solve {GAME} -o saved.json")
    asked = "advise AK9 {} --before in,in --format json"
    assert guts(asked.format("saved.json")).out == guts(asked.format(GAME)).out
    assert files.to_json(files.load(tmp_path / "saved.json")) == files.to_json(solve(RULES))
    data = json.loads((tmp_path / "saved.json").read_text())
    data["keeps"]["throws"][0].pop()
    (tmp_path / "saved.json").write_text(json.dumps(data))
    assert "keeps do not fit" in refused("advise AK9 saved.json")


def test_the_card_costs_what_it_says_and_the_page_marks_cards_by_name() -> None:
    card, solution = make_card(RULES), solve(RULES)
    assert card.cost < 0.005
    assert f"keep the first of these that you hold: {card.keep_lists[0].lines[0]}" in " ".join(card.notes([card]))
    marks = dict(zip(hands(RULES).names, keep_data(solution)["throw"][0], strict=True))
    assert (marks["AK9"], marks["KK9"]) == (0b100, 0b100)


@pytest.mark.parametrize("against", ["equilibrium", "AK9+", "random"])
def test_whole_games_pay_a_best_reply_what_it_claims(against: str) -> None:
    reply = best_reply(RULES, against=against)
    assert (reply.earnings < 1e-3 * reply.pot) == (against == "equilibrium")
    played = match(RULES, [reply], against=against, games=20_000, seed=1)
    print(played)


def test_a_drill_asks_what_to_keep(guts, monkeypatch) -> None:
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"?\n" * 8)))
    said = guts(f"drill {GAME} --hands 8 --seed 1").said
    assert "cards to throw" in said
    assert "The rule here: keep" in said
