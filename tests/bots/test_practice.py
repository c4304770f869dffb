"""`guts drill` and `guts play`, as a player meets them."""

import io
import re
from itertools import islice

import pytest

from games import load_rules, new_table
from solver import make_playbook, solve
from solver.cli import main
from solver.cli.prompts import ask
from solver.practice.choices import Choices
from solver.practice.drills import exercises
from solver.practice.narration import narrator


@pytest.fixture
def typing(monkeypatch):
    return lambda typed: monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed)))


@pytest.fixture
def guts(capfd, typing):
    def run(line, typed=b""):
        typing(typed)
        return main(line.split()), *capfd.readouterr()

    return run


def told(game, cards, actions, **changes):
    """What player 0 hears of a hand. `cards` are by deal, and `actions` by turn."""
    table = new_table(load_rules(game, **changes))
    deals, actions = cards.split(","), list(actions)
    while deals or actions:
        if table.turn < 0:
            table.deal(table.rules.deck.parse(deals.pop(0)))
        else:
            table.act(int(actions.pop(0)))
    return list(narrator(table, 0).news(table.view(0)))


@pytest.mark.parametrize(
    ("actions", "typed", "meant"),
    [
        (("out", "in"), "Fold drop n o", "out"),
        (("out", "in"), "hold y YES h i", "in"),
        (("out", "in"), "? a help", "advice"),
        (("trade", "keep"), "swap t drop", "trade"),
        (("trade", "keep"), "hold y k", "keep"),
        (("out", "high", "low"), "h hi", "high"),
    ],
)
def test_choices_are_taken_as_players_say_them(typing, actions, typed, meant):
    for word in typed.split():
        typing(word.encode() + b"\n")
        assert ask(Choices(dict.fromkeys(actions))) == meant


@pytest.mark.parametrize(
    ("game", "cards", "actions", "changes", "line"),
    [
        (
            "house",
            "Ac9d,5c5d",
            "11",
            {},
            "Player 1 wins with a pair of fives; you had ace-nine high.",
        ),
        ("house", "Ac9d,As9s", "11", {}, "You and player 1 tie with ace-nine high."),
        ("house", "Ac9d,5c5d,7c7d", "10", {}, "The table wins with a pair of sevens; you had ace"),
        ("house", "Ac9d,5c5d", "00", {"weenie": True}, "Player 1 pays as the weenie"),
        ("two-card-guts", "2c3d,5c5d", "10", {}, "You win, with nobody else in."),
        (
            "two-card-guts",
            "AcAd,5c5d",
            "011",
            {"second_chance": True},
            "You win with a pair of aces",
        ),
        ("pass-the-trash", "4c,9d", "01", {}, "Player 1 holds the lowest card, "),
        ("pass-the-trash", "4c,4d", "11", {"ties": "first"}, "four. You pay for the tie."),
        ("pass-the-trash", "4c,4d", "11", {"lives": 1}, "Nobody pays"),
        ("house", "Ac9d,5c5d,As9s", "10", {"dummy_tie": "push"}, "You and the table tie"),
        ("house", "Ac9d,5c5d,As9s", "10", {"dummy_tie": "lose"}, "high. The table wins ties."),
        ("house", "Ac9d,5c5d,7c7d", "10", {}, "you had ace-nine high. The pot stays."),
        ("house", "Ac9d,5c5d,9s", "11", {"wild": "turned"}, "You win with a pair of aces"),
        ("house", "Ac9d,5c5d,9s,Kc2d", "10", {"common": 1}, "You win with a pair of nines"),
        ("deadly-sevens", "AcAd,5c2d,7s,9h", "11", {}, "face up. Player 1 wins with nine"),
        ("three-card-draw", "2cKdKs,5c8d9h,Kc", "1132", {}, "You win with three kings"),
    ],
)
def test_a_hand_ends_with_who_won_and_why(game, cards, actions, changes, line):
    assert any(line in said for said in told(game, cards, actions, seats=2, **changes))


@pytest.mark.parametrize("actions", ["10", "11"])
def test_nobody_is_told_of_a_win_without_the_qualifier(actions):
    lines = told("two-card-guts", "KcQd,5c3d", actions, seats=2, qualifier="pair")
    assert lines[-3].endswith("lack the pair needed to win. The pot stays.")
    assert not re.search(r"\b(You win|wins)", " ".join(lines))


def test_an_onlooker_hears_who_won_a_round_and_never_the_hands():
    lines = told("napalm", "2c3d,AcAd,KcKd", "011", seats=3)
    assert "Player 1 wins; only those who were in saw the hands." in lines
    assert "The best hands tie." in told("napalm", "2c3d,AcAd,AhAs", "011", seats=3)
    assert not re.search("A[cd]|aces", " ".join(lines))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2 | throw 2c | Discard two | keep Q Q | hold queens", "throw 2c"),
        ("qs | keep qd 2", "throw Qs"),
        ("none | throw none | pat | 0 | keep all | keep 2 q q", "stand pat"),
        ("a | ?", "advice"),
        ("9 | q q | keep 2 | throw | q | 9 q | throw 2d", None),
    ],
)
def test_an_exchange_takes_the_cards_to_throw_or_those_to_keep(typed, meant):
    table = new_table(load_rules("three-card-draw", seats=2))
    for move in ("2c Qd Qs", "5c 8d 9h", 1, 1):
        table.make(table.rules.deck.parse(move) if move != 1 else move)
    choices = narrator(table, 0).choices(table.view(0))
    assert {choices.meant(each.lower()) for each in typed.split(" | ")} == {meant}


def test_lives_go_by_player_after_the_deal_has_moved_and_one_is_out():
    table = new_table(load_rules("pass-the-trash", seats=4, lives=2))
    for cards in ("5c 2c 9d Js", "2c 2d 9d Js"):
        for card in cards.split():
            table.deal(table.rules.deck.parse(card))
        for _ in range(4):
            table.act(1)
    score = narrator(table, 3).situation(table.view(3))[0]
    assert score == "Lives: 2 for you, 2 for player 1, 1 for player 3"


def test_play_survives_typos_and_the_end_of_input(guts):
    status, out, err = guts("play --seed 1 --against always", b"onn\n\n\xff\xfe\n  IN \n")
    assert (status, err, out.count("Type out, in, advice or quit")) == (0, "", 3)
    assert "you in, player 1 in" in out
    assert out.endswith("You leave with -$0.70. Games finished: 0.\n")


def test_play_shows_no_hand_that_folded(guts):
    out = guts("play --seed 1 --against never --max-hands 2 --games 1", b"o\no\n")[1]
    assert len(set(re.findall(r"\b[2-9TJQKA][cdhs] [2-9TJQKA][cdhs]\b", out))) == 2
    assert "cut short" in out


def test_play_advises_with_values_and_flags_only_a_costly_choice(guts):
    loss = -solve(load_rules("house")).spots[0].gain[solve(load_rules("house")).hand("72")]
    out = guts("play --seed 1", b"?\nin\n")[1]
    assert re.search(r"Advice, against good play: out. Out is worth \S+, in -\$", out)
    assert float(re.search(r"out was better by \$([\d.]+\d)", out)[1]) == round(loss, 3)
    assert "mistake" not in guts("play --seed 1", b"out\n")[1]


@pytest.mark.parametrize("columns", [80, 40])
def test_play_fits_the_terminal(guts, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    out = guts("play --seed 1 --seats 12 --against always", b"in\n" * 2)[1]
    assert columns - 15 < max(map(len, out.splitlines())) < columns


def test_a_table_too_large_to_solve_is_played_without_advice(guts):
    out = guts("play pass-the-trash --seats 12 --against never --games 1", b"k\n" * 99)[1]
    assert "no advice at this table" in out and "Games finished: 1." in out


@pytest.mark.parametrize(("game", "pot"), [("house", 1.2), ("house", 9), ("two-card-guts", 7)])
def test_a_drill_asks_close_hands_and_charges_what_the_solver_says(game, pot):
    rules = load_rules(game, seats=2)
    solution = solve(rules, pot)
    for question in islice(exercises(make_playbook(solve(rules)), 0, pot), 8):
        hand = re.search(r"hold (.. ..)", question.story[-1])[1]
        before = [line.split()[-1] for line in question.story[1:-1]]
        gain = solution.value_in(hand, before) - solution.value_out(hand, before)
        assert question.lesson.loss("out") - question.lesson.loss("in") == pytest.approx(gain)
        assert 0 < abs(gain) < 0.2 * pot


def test_a_drill_explains_a_miss_brings_it_back_and_adds_up_the_money(guts):
    out = guts("drill --seed 1 --hands 9", b"in\n" * 9)[1]
    hands = out.split("\n\n")[1:10]
    missed = [number for number, hand in enumerate(hands) if "No: out is better" in hand]
    assert missed[0] < 5 and all("The rule here: in with" in hands[number] for number in missed)
    assert hands[missed[0] + 4].splitlines()[1:] == hands[missed[0]].splitlines()[1:]
    losses = [float(amount) for amount in re.findall(r"better, by \$([\d.]+\d)", out)]
    right, lost = re.search(r"(\d) of 9 right. Money lost: \$([\d.]+\d)", out).groups()
    assert len(losses) == 9 - int(right) and "Review, costliest first" in out
    assert float(lost) == pytest.approx(sum(losses), abs=0.02)


def test_a_drill_spreads_over_seats_and_pots_unless_they_are_given(guts):
    def tables(flags):
        out = guts(f"drill --seed 1 --hands 8 {flags}", b"?\n" * 8)[1]
        return [len(set(re.findall(each, out))) for each in (r"\d+ players", r"pot is \S+")]

    assert min(tables("")) >= 3
    assert tables("--seats 4 --pot 5") == [1, 1]


def test_a_table_where_every_hand_goes_in_has_no_drill(guts):
    status, _, err = guts("drill fierce --seats 2")
    assert status == 2 and "no threshold" in err


def test_a_table_file_names_the_players(guts, tmp_path):
    (table := tmp_path / "table.toml").write_text('[players]\nAnn = "K5 or better"\n')
    assert re.search(r"you in, Ann (in|out)", guts(f"play --table {table} --seed 1", b"y\n")[1])
    assert " of 1 right" in guts(f"drill --table {table} --seed 1 --hands 1", b"y\n")[1]
