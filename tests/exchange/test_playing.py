"""An exchange reaches advice, cards, saved files, bots, best replies and drills."""

import json
from itertools import islice

import pytest

from games import load_rules
from games.drop.ranking import hands
from solver import files, solve
from solver.charts.keeps import keep_data
from solver.charts.making import make_card
from solver.exploit import best_reply
from solver.families import make_playbook
from solver.matches.match import match
from solver.practice.drills import exercises

GAME = "three-card-draw --seats 2 --set ranks=TJQKA --set suits=2"
RULES = load_rules("three-card-draw", seats=2, ranks="TJQKA", suits=2)


def test_advice_names_the_keep_and_the_worth_of_the_next_best(guts) -> None:
    asked = f"advise AsKhTs {GAME} --before in,in --took 1"
    assert guts(asked).said.startswith("AKT: keep As Kh. That is worth $")
    found = json.loads(guts(f"{asked} --format json").out)
    assert (found["keep"], found["seat"], found["took"]) == ("As Kh", 1, [1])
    assert found["values"]["keep As Kh"] > found["values"]["keep As Ts"]
    assert json.loads(guts(f"advise AKT {GAME} --format json").out)["keep"] == "A K"
    assert "\nAKT,A K,1.0," in guts(f"solve {GAME} --before in,in --format csv").out.replace(
        "\r", ""
    )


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
        ("--set draw=1", "not solved with cards dealt after it"),
        ("--set ranks=JQKA --set exchange=3 --seats 3", "runs out"),
        ("--set ranks=6 --set cards=4", "under 32 cards"),
        ("--seats 9", "up to 8 seats"),
    ],
)
def test_an_impossible_exchange_is_refused_in_a_line(refused, flags: str, cause: str) -> None:
    game = "three-card-draw" if "--seats" in flags else "three-card-draw --seats 2"
    assert cause in refused(f"solve {game} {flags}")


def test_a_saved_solution_keeps_the_same_and_a_damaged_one_is_refused(guts, refused, tmp_path):
    guts(f"solve {GAME} -o saved.json")
    asked = "advise AKT {} --before in,in --format json"
    assert guts(asked.format("saved.json")).out == guts(asked.format(GAME)).out
    assert files.to_json(files.load(tmp_path / "saved.json")) == files.to_json(solve(RULES))
    data = json.loads((tmp_path / "saved.json").read_text())
    data["keeps"]["throws"][0].pop()
    (tmp_path / "saved.json").write_text(json.dumps(data))
    assert "keeps do not fit" in refused("advise AKT saved.json")


def test_the_card_costs_what_it_says_and_the_page_marks_cards_by_name() -> None:
    card, solution = make_card(RULES), solve(RULES)
    assert card.cost < 0.005
    assert f"keep the first of these that you hold: {card.keep_lists[0].lines[0]}" in " ".join(
        card.notes([card])
    )
    marks = dict(zip(hands(RULES).names, keep_data(solution)["throw"][0], strict=True))
    assert (marks["AKT"], marks["TTA"] & 0b011) == (0b100, 0)


@pytest.mark.parametrize("against", ["equilibrium", "AKT+", "random"])
def test_whole_games_pay_a_best_reply_what_it_claims(against: str) -> None:
    reply = best_reply(RULES, against=against)
    assert (reply.earnings < 1e-3 * reply.pot) == (against == "equilibrium")
    played = match(RULES, [reply], against=against, games=20_000, seed=1)
    low, high = played.earnings[0].interval
    assert abs(reply.earnings - played.earnings[0].mean) < high - low


def test_a_drill_teaches_keeps_and_values_every_throw() -> None:
    lessons = (each.lesson for each in exercises(make_playbook(solve(RULES)), seed=1))
    lesson = next(each for each in islice(lessons, 100) if "stand pat" in each.actions)
    assert len(lesson.actions) == 4
    assert sorted(map(lesson.loss, lesson.actions))[1] > 0
    assert lesson.rule.startswith("keep ")
