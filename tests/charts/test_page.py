"""The phone page, in a real browser. PAGE_VIEWS=100 compares more views with `advise`."""

import json
import os
import random
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from games import InputError, load_rules
from solver import make_playbook, solve
from solver.charts.making import make_chart
from solver.charts.page import Opening, PageGame, assembly, make_page, solution_page
from solver.charts.page.scores import scoring
from solver.rounds.standing_score import at_standing_score
from tests.charts.browsers import PROGRAM, WEBKIT, start_browser

VIEWS = int(os.environ.get("PAGE_VIEWS", "2"))
ONE_CARD = {"cards": 1}
MARKUP = "</script><img src=x onerror=alert(1)>"
only_chromium = pytest.mark.skipif(WEBKIT, reason="it sets up Chromium's window")


@pytest.fixture(scope="module")
def browser():
    if not PROGRAM:
        pytest.skip("the page's tests need chromium on PATH")
    with start_browser() as started:
        yield started


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page, and check afterwards that it stayed quiet and off the network."""

    def open_page(html, address=""):
        path = tmp_path / f"{len(address)}.html"  # a new address alone would not load it afresh
        path.write_text(html, encoding="utf-8")
        browser.open(path.as_uri() + address)
        return browser

    yield open_page
    assert not browser.troubles


def tables_of(game, seats, **changes):
    return [load_rules(game, seats=count, **changes) for count in seats]


@cache
def page_of(game, *seats, **changes):
    tables = tables_of(game, seats, **changes)
    return make_page([PageGame(tables[-1], tables)])[0]


def values_shown(shown):
    amounts = re.findall(r"(\w+)(?: is worth)? (-?)\$([\d,]+\.\d\d)", shown["values"])
    return {name.lower(): float(sign + size.replace(",", "")) for name, sign, size in amounts}


def random_view(rng, rules):
    """A player's wish for the page, and the same as arguments to `advise`."""
    race, score = scoring(rules), ()
    if race:
        score = [rng.choice(race.steps) for _ in range(rules.seats)]
        if race.name == "lives":
            for seat in rng.sample(range(rules.seats), rng.randrange(rules.seats - 1)):
                score[seat] = 0
    pot = round(rules.first_pot * 2 ** rng.uniform(-1, 6.5), 2) or None
    solution = solve(rules, pot, **{race.name: score} if race else {})
    spot = rng.choice(solution.spots)
    held = np.flatnonzero(spot.held)
    closest = held[np.argsort(np.abs(spot.gain[held]))[:6]]  # where a slip would show
    hand = solution.hands[rng.choice(rng.choice([held, closest]))]
    seat = spot.seat or 0
    wish = {"seats": rules.seats, "before": spot.before, "score": score[seat:] + score[:seat]}
    wish["ranks"] = rng.sample(ranks := re.findall(r"Joker|[2-9TJQKA]", hand), len(ranks))
    wish["suit"] = re.sub(r"Joker|[2-9TJQKA]", "", hand)
    arguments = [hand, f"--seat={seat}", f"--before={','.join(spot.before)}"]
    if getattr(rules, "declare", None) != "together":
        wish["position"] = len(spot.before) % rules.seats
    if sum(other.before == spot.before and other.seat == spot.seat for other in solution.spots) > 1:
        wish["situation"] = spot.situation
        arguments.append(f"--situation={spot.situation}")
    if pot:
        wish["pot"] = f"{pot:.2f}"
        arguments.append(f"--pot={pot}")
    if race:
        arguments.append(f"--{race.name}={','.join(map(str, score))}")
    return wish, arguments


def departures(shown, advice):
    """In dollars: the error of the values shown, and what the action shown gives up."""
    values = {name: value for name, value in advice["values"].items() if value is not None}
    assert values_shown(shown).keys() == values.keys()
    error = max(abs(values_shown(shown)[name] - value) for name, value in values.items())
    advised = min(values[name] for name, often in advice["play"].items() if often)
    return error, max(advised - values[name] for name in shown["action"].lower().split(" or "))


@pytest.mark.parametrize(
    ("game", "seats", "changes", "slack"),  # slack: of the pot, where it lies between solved ones
    [
        ("house", (2, 6), {"weenie": True}, 0),
        ("monte-carlo", (2,), {"ranks": "TJQKA"}, 0),
        ("two-card-guts", (2, 3), ONE_CARD, 0),
        ("two-card-guts", (2,), ONE_CARD | {"cap": 1}, 0.03),
        ("tennessee-guts", (2, 3), {}, 0),
        ("pass-the-trash", (2, 3), {}, 0),
        ("sixty-nine-ii", (2,), {"legs": 2, "ranks": "2469A"}, 0.03),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_page_agrees_with_advise_before_and_after_a_reload(
    visit, guts, game, seats, changes, slack
):
    page, rng = visit(page_of(game, *seats, **changes)), random.Random(game)
    settings = [f"--set={key}={value}" for key, value in changes.items()]
    for _ in range(VIEWS):
        rules = rng.choice(tables_of(game, seats, **changes))
        wish, (hand, *flags) = random_view(rng, rules)
        asked = guts(
            "advise --format json", hand, game, f"--seats={rules.seats}", *settings, *flags
        )
        advice = json.loads(asked.out)
        if wish["score"]:
            page.play(tap="#restart")
        shown = page.play(**wish)
        error, loss = departures(shown, advice)
        assert error <= 0.01 + slack * advice["pot"], (wish, shown)
        assert loss <= 1e-6 + slack * advice["pot"] / 4, (wish, shown)
        page.reload()
        assert page.play() == shown


def test_in_a_game_of_rounds_the_page_gives_the_solved_figures_by_name(visit, guts):
    rules, rng = load_rules("napalm", seats=2), random.Random(0)
    page, opening = visit(page_of("napalm", 2)), solve(rules)
    for _ in range(VIEWS):
        solution = at_standing_score(opening, rng.choice([0.2, 0.8]), rng.choice([(2, 2), (0, 1)]))
        spot = rng.choice(solution.spots)
        hand, score = rng.choice(np.flatnonzero(spot.held)), solution.score
        place = {"position": spot.seat, "round": spot.situation, "before": spot.before}
        state = {"pot": f"{solution.pot:.2f}", "score": score[spot.seat :] + score[: spot.seat]}
        shown = page.play(**place, **state, named=solution.hands[hand])
        assert shown["action"].lower() == spot.play(hand)
        values = dict(zip(spot.actions, spot.values[:, hand], strict=True))
        assert values_shown(shown) == pytest.approx(values, abs=0.01)
        page.reload()
        assert page.play() == shown
    flags = "--seats 2 --legs 2,2 --before in --format json"
    advice = json.loads(guts(f"advise AK napalm {flags}").out)
    place = {"position": 1, "round": advice["situation"], "before": ["in"]}
    shown = page.play(**place, score=[2, 2], pot="0.20", named=advice["hand"])
    assert advice["play"][shown["action"].lower()] == 1
    assert page.play(round="round 2, 5 cards low")["rule"]  # though from 2,2 no deal gets so far


def test_a_queen_of_spades_goes_in_at_legs_1_2_0(visit):
    page = visit(page_of("tennessee-guts", 2, 3))
    assert page.play(ranks="Q")["values"] == "Now tap its suit."
    assert page.play(suit="s")["action"] == "Out"
    shown = page.play(score=[1, 2, 0], pot="1.20")
    assert (shown["action"], shown["values"]) == ("In", "In is worth $0.32 and out $0.15.")


def test_the_house_page_turns_on_the_cent_and_says_so_in_plain_words(visit):
    page = visit(page_of("house", 2, 6, weenie=True))
    shown = page.play(pot="7.42", ranks="QK")
    assert (shown["action"], shown["rule"]) == ("Out", "In with A-2 or better.")
    assert shown["turns"] == "K-Q is out up to $7.42, a toss-up from $7.43, in from $7.63."
    assert re.fullmatch(r"A toss-up: out \d+% of the time, in \d+%.", page.play(pot="7.45")["rule"])
    assert page.play(pot="7.63")["action"] == "In"
    assert page.play(pot="80")["message"] == ""
    assert "pots up to $84.00" in page.play(pot="85")["message"]


def test_a_pot_is_read_as_people_type_it(visit):
    page = visit(page_of("house", 2, 6, weenie=True))
    page.play(ranks="AA")
    for clean, others in {
        "5.40": ("5,40", "$5.4", " 5,4 "),
        "1000": ("1,000", "$1,000.00"),
    }.items():
        wanted = page.play(pot=clean)["values"]
        assert [page.play(pot=typed)["values"] for typed in others] == [wanted] * len(others)
    for typed in ("", "0", "five", "5,4,0", "0,400", "-3", "1e308"):
        shown = page.play(pot=typed)
        assert (shown["action"], shown["message"]) == ("", "Type the pot in dollars, like 5.40.")


def test_a_player_who_is_asked_again_gets_that_answer(visit, in_turn):
    again = replace(in_turn.spots[1], seat=0, before=("out", "in"))
    rules = in_turn.rules.replace(second_chance=True)
    page = visit(solution_page(replace(in_turn, rules=rules, spots=(*in_turn.spots, again))))
    assert page.play(ranks="K7")["action"] == "Out"
    shown = page.play(tap="#again")
    assert (shown["action"], shown["before"]) == ("In", ["You", "out", "Dealer", "in"])


def test_once_a_player_is_out_the_others_are_counted_afresh(visit):
    page = visit(page_of("pass-the-trash", 2, 3), "#seats=3&seat=2&score=0,2,3")
    shown = page.play()
    assert (shown["position"], shown["before"]) == ("2nd (dealer)", ["1st", "keep"])
    assert shown["score"] == ["You", "3 lives", "Gone", "no lives", "1st", "2 lives"]


def test_a_history_that_is_not_listed_is_answered_by_the_one_that_plays_alike(visit):
    whole = solve(load_rules("pass-the-trash", seats=3))
    spots = tuple(spot for spot in whole.spots if spot.before != ("trade", "keep"))
    details = {**whole.details, "same_as": {"trade,keep": "keep,keep"}}
    page = visit(solution_page(replace(whole, spots=spots, details=details)))
    listed = page.play(position=2, before=["keep", "keep"], ranks="7")
    merged = page.play(before=["trade", "keep"])
    assert (merged["before"], merged["values"]) == (
        ["1st", "trade", "2nd", "keep"],
        listed["values"],
    )


def test_the_next_deal_moves_the_dealer_and_back_undoes_it(visit):
    page = visit(page_of("pass-the-trash", 2, 3))
    first = page.play(score=[1, 2, 3], position=1, before=["blocked"], ranks="K")
    page.click("#next")  # WebKit's Back skips any view that a script's click made
    moved = page.play()
    assert (moved["position"], moved["held"]) == ("1st to act", "_")
    assert moved["score"] == ["You", "1 life", "2nd", "2 lives", "Dealer", "3 lives"]
    page.back()
    assert page.play() == first


def test_the_dealer_is_still_the_dealer_at_another_table(visit):
    page = visit(page_of("two-card-guts", 2, 3, **ONE_CARD))
    assert page.play(position=2)["position"] == "3rd (dealer)"
    shown = page.play(seats=2)
    assert (shown["position"], shown["pot"]) == ("2nd (dealer)", "0.20")


def test_the_flags_set_the_opening_view_and_a_broken_address_leaves_it(visit):
    tables = tables_of("pass-the-trash", (2, 3))
    opening = Opening(score=(2, 1, 3), before=("trade",), situation="9")
    html = make_page([PageGame(tables[1], tables)], opening)[0]
    for address in ("", "#game=9&seats=99&score=x&hand=%"):
        shown = visit(html, address).play(ranks="4")
        assert (shown["position"], shown["before"]) == ("2nd to act", ["1st", "trade"])
        assert shown["values"] == "Trade is worth -$0.05 and keep -$0.09."


@pytest.mark.parametrize(
    "opening", [Opening(seat=2), Opening(before=("in", "in")), Opening(score=(1, 0))]
)
def test_an_opening_view_that_cannot_happen_is_refused(opening):
    with pytest.raises(InputError):
        make_page([PageGame(load_rules("two-card-guts", seats=2, **ONE_CARD))], opening)


def test_one_page_holds_several_games_for_the_same_players(visit):
    games = [tables_of("joker-fierce", (3, 2), ranks="KA"), tables_of("tennessee-guts", (3, 2))]
    page = visit(make_page([PageGame(tables[1], tables) for tables in games])[0])
    assert page.play(seats=3, ranks=["Joker"])["action"] == "In"
    shown = page.play(game=1, ranks="A", suit="h")
    assert (shown["seats"], shown["held"], shown["action"]) == ("3", "A♥", "In")
    page.reload()
    assert page.play() == shown


def test_a_page_that_is_out_of_room_says_which_score_it_answers_for(visit, monkeypatch):
    monkeypatch.setattr(assembly, "GAME_ROOM", 0)
    html = make_page([PageGame(load_rules("pass-the-trash", seats=3))])[0]
    page = visit(html)
    assert page.play(ranks="7")["message"] == ""
    assert (
        "lacks these lives, so it answers for the nearest" in page.play(score=[1, 1, 2])["message"]
    )


def test_named_players_keep_their_names_as_text(visit):
    rules = load_rules("two-card-guts", seats=3, name=MARKUP, **ONE_CARD)
    game = PageGame(rules, players=("Ann", MARKUP), playbook=make_playbook(solve(rules)))
    page = visit(make_page([game])[0])
    assert page.play(position=2, before=["in", "out"])["before"] == ["Ann", "in", MARKUP, "out"]
    assert page.play(position=1)["before"] == [MARKUP, "out"]
    assert page.run("() => document.querySelector('h1').textContent") == MARKUP


def test_a_saved_solution_has_every_spot_and_scales_with_the_pot(visit, in_turn):
    page = visit(solution_page(in_turn, in_turn.spots[1]))
    assert page.play()["message"] == ""
    *ranks, suit = in_turn.hands[110]
    shown = page.play(before=["in"], pot="200", ranks=ranks, suit=suit)
    assert "never gets here" in shown["message"]
    assert shown["values"] == "Out is worth $0.00 and in -$19.00."


def test_hands_in_words_are_picked_from_a_menu(visit, three_ways):
    page = visit(solution_page(three_ways))
    assert page.play(named="six low")["values"] == "Low is worth $1.00, out $0.50 and high -$1.00."
    assert "five of a kind" not in page.run("() => document.getElementById('hand-menu').innerText")
    assert "only a pot of $0.40" in page.play(pot="3")["message"]


@pytest.mark.parametrize("changes", [{"pot": 1e308}, {"seat_values": (1e308, 0)}])
def test_an_absurd_saved_amount_is_refused(in_turn, changes):
    with pytest.raises(InputError, match="pots of up to"):
        solution_page(replace(in_turn, **changes))


@only_chromium
@pytest.mark.parametrize("size", [(320, 568), (568, 320)])
def test_on_a_phone_the_keys_are_44_px_and_the_answer_is_in_sight_above_them(visit, size):
    browser = visit(page_of("tennessee-guts", 2, 3))
    page = browser.page
    page.set_viewport_size({"width": size[0], "height": size[1]})
    browser.play(ranks="Q", suit="s")
    controls = page.locator("button:visible, select:visible, input:visible")
    sides = controls.evaluate_all("all => all.flatMap(one => [one.offsetWidth, one.offsetHeight])")
    assert min(sides) >= 44
    answer, keys = (page.locator(part).bounding_box() for part in ("#answer", "#keys"))
    assert 0 <= answer["y"] < answer["y"] + answer["height"] <= keys["y"]
    assert keys["y"] + keys["height"] <= size[1]
    browser.play(tap="#study summary")
    page.wait_for_selector("#grid button")
    assert browser.play(tap='[data-hand="As"]')["held"] == "A♠"
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]


@only_chromium
def test_without_javascript_the_page_is_the_card(browser, tmp_path):
    rules = load_rules(seats=2)
    html = make_page([PageGame(rules, card=make_chart([rules]))], up_to=3)[0]
    (tmp_path / "guts.html").write_text(html, encoding="utf-8")
    with browser.browser.new_context(java_script_enabled=False) as preview:
        page = preview.new_page()
        page.goto((tmp_path / "guts.html").as_uri())
        assert "K7" in page.inner_text("table") and page.is_hidden("#app")
