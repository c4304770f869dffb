import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from games import load_rules
from games.drop.ranking import hands
from games.envs import BatchedGuts
from solver import solve
from solver.bots import make_bot
from solver.bots.bot import batch_actions


def advice(guts, words):
    return json.loads(guts(f"advise {words} --format json").out)


def test_a_lone_call_wins_and_pays_as_every_deal_says(guts):
    rules = load_rules("two-card-guts", seats=2)
    dealt, opens = hands(rules), solve(rules).spots[0].go_in
    own = rules.deck.parse("Ks 9d")
    theirs = dealt.of_many(np.array(list(combinations(set(range(52)) - set(own), 2))))
    win = np.average(theirs <= dealt.of(own), weights=opens[theirs])
    said = advice(guts, "K9 two-card-guts --seats 2 --before in --pot 5")["chances"]
    assert (said["win"], said["pay"]) == pytest.approx((win, 1 - win), abs=2 * said["margin"])
    assert said["payment"] == pytest.approx(5) and said["margin"] < 0.01


def test_the_chances_agree_with_the_hands_of_real_games(guts):
    changes = {"seats": 3, "ranks": "TJQKA", "dummy": "always", "losers": "worst"}
    rules, rng = load_rules("two-card-guts", **changes), np.random.default_rng(0)
    bots, env, views = [make_bot(solve(rules))], BatchedGuts(rules, 100_000), []
    for seat in range(3):
        views.append(env.views())
        actions = batch_actions(bots, np.zeros(len(env), int), views[-1], rng)
        outcome = env.step(actions | (seat == 1))
    asked = (views[1].hand == hands(rules).parse("QQ")) & (views[1].before[:, 0] == 1)
    asked_cash = outcome.rewards[asked, 1] + rules.ante
    flags = " ".join(f"--set {key}={value}" for key, value in changes.items())
    said = advice(guts, f"QQ two-card-guts {flags} --before in")["chances"]
    margin = 3 * 0.5 / np.sqrt(asked.sum()) + said["margin"]
    assert said["win"] == pytest.approx((asked_cash > 1e-9).mean(), abs=margin)
    assert said["pay"] == pytest.approx((asked_cash < -1e-9).mean(), abs=margin)
    assert said["win"] + said["pay"] < 0.99  # a loser who is not the worst pays nothing


def test_the_chances_at_a_table_are_against_its_players(guts):
    Path("t.toml").write_text('dummy = "none"\nranks = "JQKA"\n[players]\nAnn = "AA"\n')
    said = advice(guts, "KK --table t.toml --pot 9")["chances"]
    assert (said["pay"], said["payment"]) == pytest.approx((6 / 91, 3), abs=said["margin"] * 2)
    assert "you win 93% of the time and pay 7%" in guts("advise KK --table t.toml").said


HEADS_UP = "--seats 2 --no-weenie --cap none --set dummy=none"


def test_beside_a_turned_card_hands_go_by_the_players_own_cards(guts):
    table = f"{HEADS_UP} --set wild=turned"
    (whole,) = json.loads(guts(f"solve {table} --format json").out)["spots"]
    own = json.loads(guts(f"solve {table} --turned Jh --format json").out)
    said = advice(guts, f"KJ {table} --turned Jh")
    assert (own["turned"], said["turned"], said["hand"]) == ("Jh", "Jh", "KJ")
    assert own["spots"][0]["go_in"]["KJ"] == whole["go_in"]["KJ/J"] == said["play"]["in"] == 1
    assert said["values"]["in"] == pytest.approx(whole["value_in"]["KJ/J"], abs=2e-3)
    shown = guts(f"solve {table} --turned j").out
    assert "J turned" in shown and "[KJ]" in shown and "/" not in shown


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("advise K9 --set wild=turned", "--turned"),
        ("advise K9 --turned 7h", "turns no card"),
        ("advise Kh9s --set common=1 --turned Kh", "both held and turned"),
        ("solve --set common=1 --turned 7h8h", "not one card"),
    ],
)
def test_a_turned_card_that_does_not_fit_is_refused(refused, words, cause):
    assert cause in refused(words)
