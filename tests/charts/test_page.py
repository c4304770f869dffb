"""The phone page, in a real browser. PAGE_GAMES=20 makes the nights longer."""

import csv
import io
import json
import os
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from games import InputError, load_rules
from games.drop.ranking import hands
from solver import solve
from solver.charts.making import make_chart
from solver.charts.page import Opening, PageGame, assembly, make_page, pots, solution_page
from solver.charts.page.table import page_table
from solver.opponents import read_notebook
from tests.charts.browsers import PROGRAM, WEBKIT, Chromium, start_browser
from tests.charts.nights import Game, Night, departures, values_shown
from tests.charts.test_cards import FoldersPay

GAMES = int(os.environ.get("PAGE_GAMES", "1"))  # of each kind in a night
ONE_CARD = {"cards": 1}
MARKUP = "</script><img src=x onerror=a>"
DEALERS_CHOICE = [
    Game("house", {"weenie": True}),
    Game("two-card-guts", ONE_CARD | {"second_chance": True, "ranks": "9A"}),
    Game("tennessee-guts", {"legs": 2}),
    Game("pass-the-trash", {"lives": 2}),
    Game("monte-carlo", {"ranks": "TJQKA"}),
]
HOUSE, IN_TURN, TENNESSEE, TRASH, MONTE_CARLO = range(5)
only_chromium = pytest.mark.skipif(WEBKIT, reason="it sets up Chromium's window")


@pytest.fixture(scope="module")
def browser():
    if not PROGRAM:
        pytest.skip("the page's tests need chromium on PATH")
    with start_browser() as started:
        yield started


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page for the first time. Afterwards, it must have kept quiet and off the network."""

    def open_page(html):
        (path := tmp_path / "page.html").write_text(html, encoding="utf-8")
        browser.forget()
        browser.open(path.as_uri())
        return browser

    yield open_page
    assert not browser.troubles


@cache
def dealers_choice():
    games = [PageGame(game.rules(3), [game.rules(2)]) for game in DEALERS_CHOICE]
    games[HOUSE] = replace(games[HOUSE], tables=[load_rules(seats=3), DEALERS_CHOICE[0].rules(2)])
    return make_page(games)[0]


@pytest.fixture
def page(visit):
    return visit(dealers_choice())


def advice(guts, question):
    return json.loads(guts(f"advise {question} --format json").out)


def test_a_night_of_dealers_choice_agrees_with_advise_and_reads_as_if_typed(page, guts, tmp_path):
    night = Night(page, guts, DEALERS_CHOICE, seats=3)
    for number in [*range(len(DEALERS_CHOICE))] * GAMES:
        night.play(number, most_deals=3 + GAMES)
    assert night.checked > 10 and not night.without_values
    page.play(open="notebook")
    for book, (number, rows) in enumerate(night.typed.items()):
        with (tmp_path / "typed.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        (tmp_path / "saved.csv").write_text(page.download(f"#books :nth-child({book + 1})"))
        rules = DEALERS_CHOICE[number].rules(3)
        saved, typed = (
            read_notebook(tmp_path / name, rules) for name in ("saved.csv", "typed.csv")
        )
        assert (saved.names, saved.rows) == (typed.names, typed.rows)
    assert len(night.typed) == 4


ROUNDS = [Game("napalm"), Game("guts-high-low"), Game("three-five-seven")]


def test_in_a_night_of_rounds_every_round_score_and_hand_has_the_guides_answer(visit, guts):
    games, seats = (ROUNDS, 3) if GAMES > 1 else (ROUNDS[:2], 2)
    page = visit(make_page([PageGame(game.rules(seats)) for game in games])[0])
    shown = page.play(first=["5 cards low"])
    assert (shown["rule"], shown["keys"]) == ("", []) and "Cards shown" in shown["values"]
    page.play(tap="#undo")
    night = Night(page, guts, games, seats)
    for number in [*range(len(games))] * GAMES:
        night.play(number, most_deals=1 + GAMES)
    assert night.checked > 6


def test_a_dealer_may_wait_with_a_good_hand_for_the_last_free_pot(visit, monkeypatch):
    monkeypatch.setenv("GUTS_EFFORT", "0.05")
    page = visit(make_page([PageGame(load_rules("guts-high-low", seats=2))])[0])
    shown = page.play(position="1", said=["high"], keys=["6 high", "6-4", "6 low", "6-4"])
    assert re.search(r"Low with .* or worse\.", shown["rule"]) and shown["action"].lower() == "out"


ESTIMATED = [
    (Game("two-card-guts", ONE_CARD | {"cap": 1, "declare": "together"}, slack=0.01), 3),
    (Game("two-card-guts", ONE_CARD | {"cap": 1}, slack=0.01), 2),
    (Game("sixty-nine-ii", slack=0.01), 2),
    (Game("three-card-guts", {"cap": 2}, slack=0.01), 5),
    (Game("house", {"declare": "in-turn", "weenie": True, "reante": "nobody-in"}, slack=0.01), 4),
]


@pytest.mark.parametrize(("game", "seats"), ESTIMATED if GAMES > 1 else ESTIMATED[:2])
def test_between_solved_pots_values_are_within_a_hundredth_of_the_pot_or_left_out(
    visit, guts, game, seats
):
    night = Night(visit(make_page([PageGame(game.rules(seats))])[0]), guts, [game], seats)
    for _ in range(GAMES):
        night.play(0, most_deals=3 + GAMES)
    assert night.without_values < night.checked


def test_where_too_few_pots_are_held_there_are_no_values(visit, monkeypatch):
    monkeypatch.setattr(pots, "WORTH_A_POT", 10)
    monkeypatch.setattr(pots, "MOST_DOUBT", 0)
    page = visit(make_page([PageGame(ESTIMATED[0][0].rules(3))], up_to=2)[0])
    assert values_shown(page.play(pot="1", keys="A"))
    shown = page.play(pot="1.23")
    assert (shown["action"], shown["values"]) == ("In", "The page has no sure values here.")


def test_the_house_page_turns_on_the_cent_and_has_no_answer_past_its_top_pot(visit):
    page = visit(make_page([PageGame(load_rules(seats=6, weenie=True))])[0])
    shown = page.play(pot="7.42", keys="QK")
    assert (shown["action"], shown["rule"]) == ("Out", "In with A-2 or better.")
    assert shown["turns"] == "Q-K is out up to $7.42, a toss-up from $7.43, in from $7.63."
    for cents in range(743, 763, 4):
        shown = page.play(pot=f"{cents / 100}")
        assert sum(map(int, re.findall(r"(\d+)%", shown["values"]))) == 100
        assert re.fullmatch(r"In with (A-2|K-Q) or better.", shown["rule"])
    assert page.play(pot="7.63")["action"] == page.play(pot="84")["action"] == "In"
    shown = page.play(pot="85")
    assert shown["action"] == "" and "It holds $0.01 to $84.00." in shown["values"]


def test_a_pot_is_read_as_people_type_it(page):
    page.play(keys="AA")
    for clean, others in {"5.40": ("5,40", "$5.4", " 5,4 "), "12": ("12,", "$12.00")}.items():
        wanted = page.play(pot=clean)["values"]
        assert [page.play(pot=typed)["values"] for typed in others] == [wanted] * len(others)
    for typed in ("", "0", "five", "5,4,0", "0,400", "-3", "1e308"):
        shown = page.play(pot=typed)
        assert (shown["action"], shown["values"]) == ("", "Type the pot in dollars, like 5.40.")
    page.play(game=IN_TURN, keys="A")
    assert page.play(pot="$1,000")["values"] == page.play(pot="1000")["values"]


def test_other_stakes_give_the_figures_of_those_stakes(page, guts):
    shown = page.play(open="setup", ante="0.25", cap="5", keys="K9")
    assert shown["pot"] == "0.75" and shown["rules"].startswith("$0.25 ante, $5.00 cap")
    wanted = advice(guts, "K9 --seats 3 --weenie --ante 0.25 --cap 5 --pot 11.30")
    assert max(departures(page.play(pot="11.30"), wanted)) < 0.01
    wanted = advice(guts, "6 pass-the-trash --seats 3 --set lives=2 --ante 0.25")
    assert max(departures(page.play(game=TRASH, ante="0.25", keys="6"), wanted)) < 0.01


@pytest.mark.parametrize("cap", [None, 3])
def test_under_a_fee_for_folding_the_pot_matters_and_the_cap_cannot_be_set(visit, cap):
    rules = load_rules(kind=FoldersPay, seats=3, cap=cap, cards=1)
    page = visit(make_page([PageGame(rules)], up_to=5)[0])
    page.play(keys="Q", open="setup")
    assert page.run("() => [...document.querySelectorAll('#stakes input')].map((e) => e.name)") == [
        "ante"
    ]
    for pot in (0.3, 0.45, 4.4):
        solution = solve(rules, pot)
        wanted = {"in": solution.value_in("Q"), "out": solution.value_out("Q")}
        assert values_shown(page.play(pot=pot)) == pytest.approx(wanted, abs=0.005 + pot / 100)


@pytest.mark.parametrize(
    ("changes", "cards", "keys", "kind"),
    [
        ({}, "Th Jh Ah", "A J 10", "suited"),
        ({"wild": "spades"}, "Ks Jh Ad", "Wild A J", "mixed suits"),
        ({"wild": "T"}, "Ts Jh Ah", "A J 10", "A-J suited"),
        ({"exchange": 1}, "Js Jh Ah", "A J J", "A-J suited"),
        ({"exchange": 1}, "Js Jh Ad", "A J J", "mixed suits"),
        ({"cards": 4, "draw": 2}, "Ts Js Kh As", "A K J 10", "A-J-10 suited"),
        ({"wild": "turned"}, "Js Ks As Th", "10 A K J", "A-K-J suited"),
    ],
)
def test_a_hand_is_told_by_its_keys_and_by_the_suits_that_count(
    changes, cards, keys, kind, tmp_path
):
    changes = {"wild": ""} | changes
    game = "four-two-two" if "draw" in changes else "monte-carlo"
    rules = load_rules(game, seats=2, ranks="9TJQKA", **changes)
    tapped = page_table(rules).hands()
    hand = hands(rules).of([rules.deck.names.index(card) for card in cards.split()])
    assert [(2 * tapped["keys"])[key] for key in tapped["taps"][hand]] == keys.split()
    assert tapped["kinds"][hand] == kind
    assert len(set(zip(tapped["taps"], tapped["kinds"], strict=True))) == len(hands(rules))
    name = tapped["names"][hand]  # two players may show what goes by one name
    (tmp_path / "saved.csv").write_text(f"pot,dealer,turned,me,Al\n1,me,T,in {name},in {name}")
    (row,) = read_notebook(tmp_path / "saved.csv", rules).rows
    assert [entry.hand for entry in row.seats] == [hand, hand]


def test_a_turned_card_is_tapped_first_and_once(visit, guts, tmp_path):
    game = "two-card-guts --seats 2 --set wild=turned --set ranks=JQKA"
    page = visit(guts(f"solve {game} --format html").out)
    assert page.play()["values"] == "Tap the card that was turned."
    shown = page.play(keys="QJQ", said=["in", "in"], shown={1: "AK"})
    assert shown["cards"] == ["J-Q / Q", "A-K / Q"]
    assert max(departures(shown, advice(guts, f"QJ {game} --turned Q"))) < 0.01
    page.play(tap="#next")
    page.play(open="notebook")
    (tmp_path / "saved.csv").write_text(page.download("#books button"))
    rules = load_rules("two-card-guts", wild="turned", ranks="JQKA")
    (row,) = read_notebook(tmp_path / "saved.csv", rules).rows
    assert [hands(rules).names[entry.hand] for entry in row.seats] == ["QJ/Q", "AK/Q"]


def test_in_an_exchange_the_cards_to_throw_are_marked(visit, guts):
    game = "three-card-draw --seats 2 --set ranks=9JKA"
    page = visit(guts(f"solve {game} --format html").out)
    assert page.play(keys="9A9")["marked"] == []
    assert advice(guts, f"99A {game} --before in,in")["keep"].split()[0][0] == "9"
    assert page.play(tap="#keeps button")["marked"] == ["9 keep", "9 keep", "A throw"]


def test_a_flush_and_a_card_handed_over_are_asked_for_and_never_assumed(page):
    shown = page.play(game=MONTE_CARLO, keys=["A", "J", "10"])
    assert (shown["action"], shown["values"]) == ("", "Which suits?")
    assert page.play(keys=["suited"])["action"] == "In"
    shown = page.play(game=TRASH, position=1, said=["trade"], keys="4")
    assert (shown["action"], shown["values"]) == ("", "Which card did you hand over?")
    assert [page.play(answers=[gave])["action"] for gave in "A9"] == ["Keep", "Trade"]
    page.play(said=["keep"])
    assert page.play(said=["trade"])["action"] == ""


def test_a_second_asking_is_offered_only_where_it_can_happen(page):
    def offered(*said):
        return "You are asked again" in page.play(said=said)["asked"]

    page.play(game=IN_TURN, position=1)
    assert not (offered("out", "out", "out") or offered("in", "out", "in") or offered("out", "in"))
    assert offered("out", "out", "in")
    assert page.play(said=["out", "out", "in", "in"], tap="#again")["said"][::2] == [
        *("1st", "You", "Dealer", "1st, again", "You, again")
    ]


def test_backspace_takes_the_last_card_tapped_and_a_tap_too_many_does_nothing(page):
    shown = page.play(game=MONTE_CARLO, keys=["J", "A", "10", "suited"])
    assert (shown["held"], shown["keys"]) == ("J-A-10 suited", ["⌫"])
    assert page.play(keys="⌫")["held"] == "J-A-_"


def test_the_night_is_there_when_the_file_is_opened_again(page):
    page.play(game=TENNESSEE, score=["1 leg"], pot="1.20")
    house = page.play(game=HOUSE, weenie="false", pot="5", keys="K9")
    address = page.run("() => location.href")
    page.open("about:blank")
    page.open(address)
    assert page.play() == house
    shown = page.play(game=TENNESSEE)
    assert (shown["score"][:2], shown["pot"]) == (["You", "1 leg"], "1.20")
    assert page.play(game=HOUSE) == house


def test_the_winning_leg_ends_the_game_and_undo_takes_it_back(page):
    before = page.play(game=TENNESSEE, score=["0 legs", "1 leg"], pot="1.20", keys="Q♠")
    shown = page.play(score=["0 legs", "wins"])
    assert (shown["action"], shown["values"]) == ("", "Left 1 wins the game.")
    shown = page.play(tap="#next")
    assert (shown["pot"], set(shown["score"][1::2])) == ("0.30", {"0 legs"})
    page.play(tap="#undo")
    assert page.play(tap="#undo") == before


def test_the_seats_stay_as_they_are_in_every_game_and_the_antes_follow_them(page):
    page.play(game=IN_TURN, position=2)
    shown = page.play(seats=2)
    assert (shown["position"], shown["pot"]) == ("1", "0.20")
    shown = page.play(game=TRASH)
    assert (shown["position"], shown["seats"]) == ("1", "2")
    shown = page.play(open="setup", tap="#people button:last-child")
    shown = page.play(tap="#people button:last-child")
    assert shown["values"] == "This page has no figures for Pass the Trash with 4 players."


def test_one_count_of_seats_brings_one_player_more_and_one_fewer(visit, guts):
    game = "two-card-guts --set cards=1 --set declare=together"
    page = visit(guts(f"chart {game} --seats 3 --format html").out)
    assert page.play(keys="9")["seats"] == "3"
    for seats in (2, 4):
        wanted = advice(guts, f"9 {game} --seats {seats}")
        assert max(departures(page.play(seats=seats), wanted)) < 0.01


def test_against_a_table_up_to_two_may_be_away_and_names_stay_text(visit, guts, tmp_path):
    players = {"Ann": "9", MARKUP: "Q", "=Cy()": "5"}
    lines = ['game = "two-card-guts"', "cards = 1", 'declare = "together"', "cap = 1"]
    lines += ["[players]", *(f'"{name}" = ">={low}"' for name, low in players.items())]
    (tmp_path / "ours.toml").write_text("\n".join(lines))
    page = visit(guts("chart --table ours.toml --up-to 0.40 --format html").out)
    assert page.play(keys="J", pot="0.40")["said"][::2] == ["You", *players]
    for here in (f"{MARKUP},=Cy()", "=Cy()"):
        shown = page.play(tap="#here button:not(.out)")
        asked = guts("advise J --table ours.toml --pot 0.40 --format json --players", here)
        assert max(departures(shown, json.loads(asked.out))) < 0.01
    page.play(tap="#here button:nth-child(2)")
    page.play(said=["out", "in"], tap="#next")
    page.play(open="notebook")
    (tmp_path / "saved.csv").write_text(text := page.download("#books button"))
    assert next(csv.reader(io.StringIO(text)))[1:] == ["me", MARKUP, "'=Cy()"]
    book = read_notebook(tmp_path / "saved.csv", load_rules(cards=1))
    assert book.names == ("me", MARKUP, "=Cy()")


def test_a_cautious_page_says_so_at_each_count_of_players(visit, guts):
    game = "two-card-guts --set cards=1 --set declare=together --cap 1 --bankroll 2"
    page = visit(guts(f"chart {game} --seats 2 --up-to 0.30 --format html").out)
    shown = page.play(seats=3, keys="Q")
    assert max(departures(shown, advice(guts, f"Q {game} --seats 3"))) < 0.01
    assert "bankroll" in shown["notes"] and "can expect" not in shown["notes"]


def test_people_who_come_and_go_or_have_awkward_names_are_read_rightly(page, tmp_path):
    page.play(game=IN_TURN, open="setup", names={1: "Day", 2: 'Al, "Jr"'})
    page.play(said=["in"], tap="#next")
    page.play(tap="#people :nth-child(2) button")
    page.play(tap="#next")  # nothing was tapped, so nothing is written
    page.play(said=["out", "in"], tap="#next")
    page.play(open="notebook")
    (tmp_path / "saved.csv").write_text(page.download("#books button"))
    book = read_notebook(tmp_path / "saved.csv", DEALERS_CHOICE[IN_TURN].rules(3))
    assert book.names == ("me", "Player Day", 'Al, "Jr"')
    assert [[(each.player, each.went_in) for each in row.seats] for row in book.rows] == [
        [(0, True), (1, False), (2, False)],
        [(0, False), (2, True)],
    ]


def test_a_history_that_is_not_listed_is_answered_by_the_one_that_plays_alike(visit):
    whole = solve(DEALERS_CHOICE[TRASH].rules(3))
    spots = tuple(spot for spot in whole.spots if spot.before != ("trade", "keep"))
    details = {**whole.details, "same_as": {"trade,keep": "keep,keep"}}
    page = visit(solution_page(replace(whole, spots=spots, details=details)))
    listed = page.play(position=2, said=["keep", "keep"], keys="7")
    assert page.play(said=["trade", "keep"])["values"] == listed["values"]


def test_the_flags_set_the_opening_view(visit, guts):
    flags = "pass-the-trash --seats 3 --set lives=2 --lives 2,1,2 --before trade --situation 9"
    shown = visit(guts(f"chart {flags} --format html").out).play(keys="4")
    assert (shown["position"], shown["said"]) == ("1", ["1st", "trade"])
    assert max(departures(shown, advice(guts, f"4 {flags}"))) < 0.01


@pytest.mark.parametrize(
    "opening", [Opening(seat=2), Opening(before=("in", "in")), Opening(score=(1, 0))]
)
def test_an_opening_view_that_cannot_happen_is_refused(opening):
    with pytest.raises(InputError):
        make_page([PageGame(DEALERS_CHOICE[IN_TURN].rules(2))], opening)


def test_a_page_that_is_out_of_room_has_no_answer_for_a_score_that_it_lacks(visit, monkeypatch):
    monkeypatch.setattr(assembly, "GAME_ROOM", 0)
    page = visit(make_page([PageGame(DEALERS_CHOICE[TRASH].rules(3))])[0])
    assert page.play(keys="2")["action"] == "Trade"
    shown = page.play(score=["1 life"])
    assert shown["action"] == "" and "no figures for these lives" in shown["values"]


def test_a_saved_solution_has_every_spot_and_scales_with_the_pot(visit, in_turn):
    page = visit(solution_page(in_turn, in_turn.spots[1]))
    assert page.play()["message"] == ""
    tile = f'#grid [aria-label^="{in_turn.hands[110]}"]'
    shown = page.play(said=["in"], pot="200", open="study", tap=tile)
    assert "never gets here" in shown["message"]
    assert shown["values"] == "Out is worth $0.00 and in -$19.00."


@pytest.mark.parametrize(
    ("go_in", "rule"),
    [
        (lambda hand: hand >= 78, "In with 2-2 or better."),
        (lambda hand: (hand >= 78) | (hand == 0), "In with 2-2 or better; also 3-2."),
        (lambda hand: (hand >= 78) & (hand != 85), "In with 2-2 or better, but not 9-9."),
        (lambda hand: (hand >= 78) | (hand < 9), "In with 2-2 or better; also some weaker hands."),
    ],
)
def test_the_rule_line_names_a_few_exceptions_and_counts_none(visit, go_in, rule):
    solution = solve(load_rules(seats=2))
    spot = solution.spots[0].playing(go_in(np.arange(91)).astype(float))
    assert visit(solution_page(replace(solution, spots=(spot,)))).play()["rule"] == rule


@pytest.mark.parametrize("changes", [{"pot": 1e308}, {"seat_values": (1e308, 0)}])
def test_an_absurd_saved_amount_is_refused(in_turn, changes):
    with pytest.raises(InputError, match="pots of up to"):
        solution_page(replace(in_turn, **changes))


@only_chromium
@pytest.mark.parametrize(
    ("width", "height", "text"), [(320, 568, 1), (390, 664, 1), (568, 320, 1), (390, 664, 1.5)]
)
def test_on_a_phone_nothing_is_cut_off_and_the_keys_are_44_px(page, width, height, text):
    window = page.page
    window.set_viewport_size({"width": width, "height": height})
    window.add_style_tag(content=f"html {{ font-size: {text}rem }}")
    page.play(game=TENNESSEE, keys="Q♠")
    controls = window.locator("button:visible, select:visible, input:visible")
    sides = controls.evaluate_all("all => all.flatMap(one => [one.offsetWidth, one.offsetHeight])")
    assert min(sides) >= 44
    answer, keys, bar = (
        window.locator(part).bounding_box() for part in ("#answer", "#keys", "nav")
    )
    assert 0 <= answer["y"] < answer["y"] + answer["height"] <= keys["y"]
    assert keys["y"] + keys["height"] <= bar["y"] <= height - bar["height"]
    assert window.evaluate("answer.scrollHeight === answer.clientHeight")
    page.play(open="study")
    assert page.play(tap='#grid [aria-label^="As"]')["held"] == "A ♠"
    assert window.evaluate("document.documentElement.scrollWidth") == width


@only_chromium
def test_with_no_storage_the_page_says_so_and_still_outlasts_a_reload(browser, tmp_path):
    (tmp_path / "guts.html").write_text(dealers_choice(), encoding="utf-8")
    other = Chromium(browser.browser)
    other.page.add_init_script("Object.defineProperty(window, 'localStorage', { get: () => null })")
    other.open((tmp_path / "guts.html").as_uri())
    shown = other.play(keys="K9", pot="5")
    other.reload()
    assert other.play() == shown and other.page.is_visible("#forgets") and not other.troubles


@only_chromium
def test_without_javascript_the_page_is_the_card(browser, tmp_path):
    rules = load_rules(seats=2)
    html = make_page([PageGame(rules, card=make_chart([rules]))], up_to=3)[0]
    (tmp_path / "guts.html").write_text(html, encoding="utf-8")
    with browser.browser.new_context(java_script_enabled=False) as preview:
        page = preview.new_page()
        page.goto((tmp_path / "guts.html").as_uri())
        assert "K7" in page.inner_text("table") and page.is_hidden("#app")
