import json
import re
from functools import cache
from itertools import product
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import load_rules
from games.declaring import declaring
from games.drop.ranking import hands
from games.drop.rules import DropRules, Payments
from games.envs import BatchedGuts, SeededGame
from scripts.check_cards import dearest_start, losses
from solver import make_chart, solve
from solver.bots import make_bot, match
from solver.bots.cards import CardBot
from solver.charts.cards.fitting import MAX_COST
from solver.charts.cards.ladders import order_notes
from solver.charts.making import make_card
from solver.charts.words import turn_name
from solver.ranges import parse_range
from solver.results.threshold import ABOUT_THE_SAME, Ladder, Threshold, best_threshold
from solver.together import solve_pots


@cache
def card(game="house", **changes):
    return make_card(load_rules(game, **changes))


def entries(card):
    return {(cell.row, cell.column): cell.text for cell in card.cells()}


@settings(max_examples=60)
@given(seed=st.integers(0, 10**6), ways=st.integers(1, 2))
def test_no_other_thresholds_earn_noticeably_more(seed, ways):
    rng = np.random.default_rng(seed)
    ladders = [Ladder("abcde", rng.integers(5, size=12)) for _ in range(ways)]
    held, go_in, gain = rng.random((3, 12))
    gained = held * (gain - 0.5)
    chosen = best_threshold(ladders, np.array([held, held * go_in, gained]))
    most = max(gained @ Threshold(ladders, each).go_in for each in product(range(6), repeat=ways))
    assert gained @ chosen.go_in >= most - ABOUT_THE_SAME * held.sum()


def test_of_thresholds_that_earn_alike_the_card_goes_in_as_often_as_the_full_strategy():
    held, go_in = np.full(6, 1 / 6), np.array([0, 0.5, 0.5, 0.5, 0.5, 1])
    gain = np.array([-1, 0, 0, 0, 0, 1])
    assert str(best_threshold([Ladder.ordered("abcdef")], held * [np.ones(6), go_in, gain])) == "d"


@given(share=st.floats(0, 1), seed=st.integers(0, 10**6))
def test_a_share_of_hands_is_taken_from_the_best_down(share, seed):
    chances, merit = np.random.default_rng(seed).dirichlet(np.full(6, 5), 2)
    ladder = Ladder.ordered("abcdef", merit)
    go_in = ladder.taking(share, chances)
    assert chances @ go_in == pytest.approx(share, abs=1e-6)
    assert (np.diff(go_in[merit.argsort()]) >= 0).all()
    assert (Threshold([ladder], (ladder.nearest(share, chances),)).go_in == go_in.round()).all()


@pytest.mark.parametrize(("seats", "weenie"), [(2, False), (6, True)])
def test_the_house_card_holds_its_cost_at_pots_inside_its_ranges(seats, weenie):
    house = card(seats=seats, weenie=weenie)
    for solution in solve_pots(house.rules, [0.6, 3.01, 3.7, 5.4, 9.2, 12, 15.01, 27]):
        (spot,) = solution.spots
        departs = spot.go_in - house.go_in(solution.pot, (), 0, ())
        assert hands(house.rules).chances @ (departs * spot.gain) / solution.pot <= house.cost
    assert house.cost <= MAX_COST


def test_the_house_card_has_a_column_for_540_and_says_that_pairs_go_in(guts):
    shown = guts("chart --seats 6 --no-weenie")
    columns, row = (re.split(r"  +", line) for line in shown.out.splitlines()[3:5])
    assert dict(zip(columns, row, strict=True))["to $6"] == "A5"
    assert "Every pair goes in" in shown.said and "xploitab" not in shown.said


def test_each_pot_is_in_one_column(guts):
    pots = card(seats=2).pots
    assert [pots.label(pots.place(pot)).text for pot in (20, 20.01)] == ["to $20", "to $30"]


def test_a_chart_covers_the_usual_settings_of_just_the_rules_left_open(guts):
    def tables(words):
        records = [cell["record"] for cell in json.loads(guts(f"chart {words}").out)["cells"]]
        return [(record["seats"], record["weenie"]) for record in records]

    Path("six.toml").write_text("seats = 6")
    assert tables("six.toml --pot 3 --format json") == [(6, False), (6, True)]
    assert tables("--seats 2-3 --pot 3 --format json") == [(2, 0), (3, 0), (2, 1), (3, 1)]


def test_a_race_has_an_entry_for_a_player_who_is_behind():
    own = card(seats=2, legs=3)
    assert {cell.column for cell in own.cells()} == {"0 legs", "1 leg", "2 legs"}
    for score in product(range(3), repeat=2):
        full = solve(own.rules, 3, legs=score).spots[0].go_in
        assert abs(own.go_in(3, score, 0, ()) - full).sum() < 1


def test_panels_that_say_the_same_are_one(guts):
    shown = guts("chart --seats 2 --set legs=3").out
    assert "2 seats, pot $0.20 or pot $3\n" in shown and shown.count("Others' legs  ") == 2


def test_with_a_card_to_come_the_card_prints_the_order_that_it_plays_by():
    own = card("monte-carlo", seats=2, cards=2, draw=1)
    order = re.search(r"Best to worst: ([^.]*)", " ".join(own.notes([own])))[1].split()
    dealt, (cell,) = hands(own.rules), own.cells()
    played = np.compress(own.go_in(1, (), 0, ()), dealt.names)
    assert sorted(order[: order.index(cell.text) + 1]) == sorted(played)


def test_three_cards_with_more_to_come_go_by_the_sets_and_wild_cards_held():
    own = card("three-card-guts", seats=2, draw=1, ranks="9TJQKA", wild="9")
    dealt, go_in = hands(own.rules), own.go_in(1, (), 0, ())
    natural = [go_in[dealt.parse(hand)] for hand in ("QJT", "KQJ", "AJT", "AKQ", "TTJ", "AAK")]
    assert natural == sorted(natural) and own.cost <= 2 * MAX_COST


def test_hands_that_a_special_rule_places_have_their_own_rung(guts):
    said = guts("chart three-card-guts --seats 2 --set wild=2 --set two_wilds_lose=true").said
    assert "trips, pair, high card, two wild cards" in said


class FoldersPay(DropRules):
    def extra_payments(self, settled):
        alone = settled.went_in.sum(axis=-1, keepdims=True) == 1
        return Payments(to_pot=0.10 * (alone & ~settled.went_in))


@pytest.mark.parametrize("cap", [None, 3])
def test_under_a_fee_the_card_goes_by_the_pot_and_holds_its_cost(cap):
    own = make_card(load_rules(kind=FoldersPay, seats=3, cap=cap, ranks="9TJQKA"))
    assert "from $0." in own.cost_note([own]) and own.cost < 0.01
    for solution in solve_pots(own.rules, [0.3, 0.35, 0.9, 2.5]):
        (spot,) = solution.spots
        departs = spot.go_in - own.go_in(solution.pot, (), 0, ())
        assert hands(own.rules).chances @ (departs * spot.gain) / solution.pot <= own.cost + 1e-5


def test_a_heading_says_the_rules_in_words(guts):
    said = guts("chart --seats 2 --no-weenie --pot 3 --set cards=1 --set draw=1").said
    assert "one more card dealt after declaring" in said and "=" not in said


def test_the_best_and_the_worst_seat_are_named_at_the_top_and_on_the_card(guts):
    first, dealer = solve(load_rules("two-card-guts", seats=2)).seat_values
    told = (
        "2nd to declare (dealer) is the best and 1st to declare the worst, by "
        f"${dealer - first:.3f}, or {(dealer - first) / 0.2:.1%} of the $0.20 pot"
    )
    assert told in guts("solve two-card-guts --seats 2").said.split("[AA]")[0]
    assert told in guts("chart two-card-guts --seats 2").said
    assert "as good as any other" in guts("solve --seats 2").said


def test_a_turned_card_gets_more_than_one_row_only_where_that_pays(monkeypatch):
    table = {"seats": 2, "cap": None, "dummy": "none"}
    assert len(card(wild="turned", **table).cells()) == 1
    parted = card(common=1, **table)
    assert parted.cost <= MAX_COST and all("turned" in cell.row for cell in parted.cells())
    monkeypatch.setattr("solver.charts.cards.fitting.MAX_COST", 1)
    assert make_card(parted.rules).cost > MAX_COST


def test_the_dealer_calls_the_seat_before_with_less_than_it_calls_the_first():
    shown, dealt = entries(card("two-card-guts", seats=3)), hands(load_rules("two-card-guts"))
    first, second = (dealt.parse(shown[f"only {who}", "dealer"]) for who in ("1st", "2nd"))
    assert second < first and shown["nobody", "dealer"] == "any"


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("two-card-guts", {"seats": 3}),
        ("two-card-guts", {"seats": 2, "second_chance": True, "ranks": "QKA"}),
        ("chaos-ii", {"seats": 2}),
        ("joker-fierce", {"seats": 3}),
    ],
)
def test_the_card_plays_just_what_it_prints(game, changes):
    own = card(game, **changes)
    rules, shown, dealt = own.rules, entries(own), hands(own.rules)
    for seat, before in declaring(rules).spots:
        who = [
            turn_name(turn % rules.seats, rules.seats)
            for turn, action in enumerate(before)
            if action
        ]
        row = ("nobody", f"only {''.join(who)}", "two or more")[min(len(who), 2)]
        row = "again: " * (len(before) >= rules.seats) + row
        text = shown[row, turn_name(seat, rules.seats)]
        printed = parse_range({"any": "all", "never": "none"}.get(text, f">={text}"), dealt)
        assert (own.go_in(1, (), seat, before) == printed).all()
    assert own.cost <= MAX_COST


def test_a_high_low_card_has_a_threshold_each_way():
    own = card("sixty-nine-ii", seats=2, legs=0)
    high, low = entries(own)["only 1st", "dealer"].split(" / ")
    go_in = dict(zip(hands(own.rules).names, own.go_in(0.2, (), 1, (1,)), strict=True))
    assert [go_in[hand] for hand in (high, low, "96", "AA", "32", "J8")] == [1, 1, 1, 1, 1, 0]


def test_a_race_is_read_by_ones_own_legs_and_the_others():
    own = card("tennessee-guts", seats=3)
    solution = solve(own.rules, legs=(1, 2, 0))
    full, go_in = solution.spot(seat=0).go_in, own.go_in(0.3, (1, 2, 0), 0, ())
    assert solution.hands[go_in.argmax()] == entries(own)["2 0", "1 leg"]
    assert abs(go_in - full).sum() <= 1


def test_the_trash_card_covers_every_number_of_players_left():
    cells = card("pass-the-trash", seats=3).cells()
    shown = {(c.row, c.column): c.text for c in cells if c.panel == "nobody traded with you"}
    assert set(shown) == {
        ("3", "1st"),
        ("3", "2nd"),
        ("3", "dealer"),
        ("2", "1st"),
        ("2", "dealer"),
    }
    assert shown["3", "1st"] == "7"


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("chaos-ii", "straight AK to A2; pair AA to 22; flush AQs to 42s; high card AQo to 42o"),
        ("fierce-howdy-doody", "threes wild. Best to worst: 3 A K Q J T 9 8 7 6 5 4 2."),
        ("arkansas-guts", "2 3 4 5 6 7 8 9 T J Q K A; within a rank, spades (s), hearts (h)"),
        ("sixty-nine-ii", "for low: 96; low card A2 A3 32 A4 to KQ; pair AA to KK"),
        ("deadly-sevens", "sevens wild; a face-up wild card kills. Best to worst: 77 A7 "),
        ("low-card-wild", "Each hand's lowest rank wild. Count a wild card as whatever"),
        ("man-or-mouse", "Queen high or better to win."),
        ("monte-carlo", "straight flush, trips, straight, flush, pair, high card"),
    ],
)
def test_an_unusual_order_of_hands_is_printed(game, words):
    assert words in " ".join(order_notes(load_rules(game)))


def test_a_match_confirms_the_cost(monkeypatch):
    """One column for pots of $1 to $10 makes the cost large enough to see in a short match."""
    monkeypatch.setattr("solver.charts.cards.pots.ROUND_AMOUNTS", (1,))
    own = make_card(load_rules(seats=2, cap=1))
    start = dearest_start(own)
    shares = losses(make_bot(solve(own.rules)), CardBot(own), start, 40_000)
    assert shares.mean() == pytest.approx(start.cost, abs=3 * shares.std() / 200)
    assert shares.mean() > 3 * shares.std() / 200


def test_the_bot_plays_alike_at_one_table_and_at_many():
    bot = CardBot(card("tennessee-guts", seats=3))
    env = BatchedGuts(bot.rules, 40)
    for _ in range(12):
        views = env.views()
        go_in = bot.batch_chances(views)
        assert go_in.tolist() == [bot.chances(views.at(table))[1] for table in range(40)]
        env.step(go_in.astype(int))


def test_saved_charts_keep_every_spots_full_play(guts):
    guts("chart two-card-guts --seats 3 -o card.json")
    solution = solve(load_rules("two-card-guts", seats=3))
    records = [cell["record"] for cell in json.loads(Path("card.json").read_text())["cells"]]
    assert {r["before"] for r in records} == {",".join(spot.before) for spot in solution.spots}
    full = guts("chart card.json --view full").said
    assert "3rd to declare, after out, in" in full and "%)" in full
    assert "%)" not in guts("chart card.json").out.split("Go in")[0]


def test_what_a_player_who_knows_the_card_gains_is_a_flag_away(guts):
    said = guts("chart two-card-guts --seats 2 --exploit").said
    gain = float(re.search(r"who knows it can gain up to ([\d.]+)%", said)[1])
    assert 0 < gain < 5 and "who knows" not in guts("chart two-card-guts --seats 2").said


def test_wallet_faces_are_the_size_of_a_bank_card(guts):
    guts("chart --seats 6 --weenie --view wallet -o wallet.svg")
    outlines = re.findall(
        r'<path d="M ([\d.]+) ([\d.]+) \nL ([\d.]+) \S+ \nL \S+ ([\d.]+)',
        Path("wallet.svg").read_text(),
    )
    sizes = [abs(np.subtract(*np.array(box, float).reshape(2, 2))) * 25.4 / 72 for box in outlines]
    assert sum(np.allclose(size, (85.6, 54), atol=0.1) for size in sizes) == 2


def test_several_games_make_a_booklet(guts, refused):
    guts("chart house two-card-guts --seats 2 --no-weenie --pot 3 -o cards.pdf")
    assert len(re.findall(rb"/Type /Page\b", Path("cards.pdf").read_bytes())) == 2
    assert "several games" in refused("chart house fierce --format csv")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--view wallet", "a figure"),
        ("--legs 1,0", "not played for legs"),
        ("sixty-nine-ii --legs 1,0", "each of the 4 seats"),
        ("two-card-guts --before in", "for html"),
        ("--set wild=turned --turned 7h", "for html"),
        ("pass-the-trash --seats 2 --exploit", "one drop a deal"),
        ("napalm --view full", "too large"),
        ("pass-the-trash --pots 3", "alike at every pot"),
    ],
)
def test_a_card_that_cannot_be_made_is_refused(refused, words, cause):
    assert cause in refused(f"chart {words}")


def test_a_users_matplotlib_settings_change_no_figure(guts):
    command = "chart --seats 2 --weenie --pot 3 -o"
    guts(f"{command} plain.png")
    with mpl.rc_context({"text.usetex": True, "savefig.bbox": "tight", "font.size": 30}):
        guts(f"{command} theirs.png")
        assert mpl.rcParams["text.usetex"]
    assert Path("plain.png").read_bytes() == Path("theirs.png").read_bytes()


def test_an_ante_is_shown_as_it_was_given(guts):
    assert "$0.125 ante" in guts("chart --seats 2 --weenie --pot 3 --ante 0.125").out


def test_three_cards_are_charted_and_listed_in_pokers_words(guts):
    (cell,) = make_chart([load_rules("three-card-guts", seats=2)]).cells
    assert (cell.text, cell.record["threshold"]) == ("king-four high", "K42")
    shown = guts("solve three-card-guts --seats 2")
    assert "in with king-four high (K42) or better" in shown.said
    assert re.search(r"king-four high +\S+ +100% .*\nking-three high +\S+ +- ", shown.out)
    assert len(shown.out.splitlines()) <= 45


def test_a_game_of_rounds_has_a_card_in_pokers_words_that_plays_as_it_says():
    own = card("napalm", seats=2, rounds="2-high", legs_to_win=1)
    cells = {(cell.panel, cell.row): cell.text for cell in own.cells()}
    assert cells["nobody in yet", "dealer"] == "any"
    assert re.fullmatch(r"\w-\w high", cells["someone in", "any spot"])
    bot, good = CardBot(own), make_bot(solve(own.rules))
    earned = match(own.rules, [bot], against=good, games=20_000).earnings[0]
    low, high = earned.interval
    assert -earned.mean == pytest.approx(own.cost * own.pot, abs=1.5 * (high - low))
    table = SeededGame(own.rules).table
    table.act(0)
    assert bot.chances(table.view(table.turn)).tolist() == [0, 1]


def test_the_card_against_a_table_names_who_is_in(guts):
    Path("ours.toml").write_text(
        'game = "two-card-guts"\nranks = "JQKA"\n[players]\nAnn = "always"\nBob = "any pair"\n'
    )
    shown = guts("chart --table ours.toml").out
    ann, bob = (re.search(rf"only {name} +(\w+)", shown)[1] for name in ("Ann", "Bob"))
    assert not re.fullmatch(r"(\w)\1", ann) and re.fullmatch(r"(\w)\1", bob)
    assert '"Ann, Bob"' in guts("chart --table ours.toml --format csv").out
