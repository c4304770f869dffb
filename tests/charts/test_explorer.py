import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from games import load_rules
from solver.charts.explorer import breaks_page, solutions_page
from solver.together import break_points, solve_pots

CHROMIUM = shutil.which("chromium")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
NAME = "</script><script>alert(1)</script>"
TABLES = [load_rules(name=NAME, seats=n, weenie=on) for on in (False, True) for n in (2, 6)]

# Types a pot, then taps each hand: hand -> [its play, what in is worth, what out is worth].
READ_HANDS = """([pot, hands]) => {
    const $ = (id) => document.getElementById(id);
    $("pot").value = pot;
    $("pot").dispatchEvent(new Event("input"));
    return hands.map((hand) => {
        const tile = document.querySelector(`[data-hand="${hand}"]`);
        tile.click();
        const values = [...$("values").querySelectorAll("dd")];
        return [tile.className, ...values.map((value) => value.textContent)];
    });
}"""

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the explorer's tests need chromium on PATH")


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """Open a page at a phone's width, and check that it stays quiet and off the network."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = browser.new_page(viewport={"width": 360, "height": 740})
        events = []
        for kind in ("console", "pageerror", "dialog", "request"):
            page.on(kind, lambda event: events.append(getattr(event, "url", event)))

        @contextmanager
        def open_page(html):
            path = tmp_path_factory.mktemp("page") / "guts.html"
            path.write_text(html, encoding="utf-8")
            events.clear()
            page.goto(path.as_uri())
            page.wait_for_selector("#grid button")
            yield page
            assert page.evaluate("document.documentElement.scrollWidth") == 360
            assert events == [path.as_uri()]

        yield open_page


@pytest.fixture(scope="module")
def breaks():
    return [break_points(rules, 8) for rules in TABLES]


@pytest.fixture(scope="module")
def house(breaks):
    return breaks_page(breaks)[0]


def amount(text):
    return float(text.replace("$", "").replace(",", ""))


def test_the_page_agrees_with_the_solver_around_every_break_point(opened, breaks, house):
    with opened(house) as page:
        for table in (breaks[0], breaks[-1]):
            page.select_option("#seats", str(table.rules.seats))
            page.select_option("#weenie", "true" if table.rules.weenie else "false")
            ends = [(s.first_cents, s.last_cents) for s in table.stretches]
            cents = sorted({c for a, b in ends for c in (a, (3 * a + b) // 4, b)} | {300, 301})
            for solution in solve_pots(table.rules, [c / 100 for c in cents]):
                hands = ["32", solution.threshold, "AA"]
                hands.append(solution.hands[solution.hand(solution.threshold) - 1])
                shown = page.evaluate(READ_HANDS, [f"{solution.pot:.2f}", hands])
                for hand, (play, *values) in zip(hands, shown, strict=True):
                    assert play == {0: "out", 1: "in"}.get(solution.go_in(hand), "mixes")
                    true = solution.value_in(hand), solution.value_out(hand)
                    assert list(map(amount, values[:2])) == pytest.approx(true, abs=0.00505)


def test_the_pot_is_typed_or_slid_and_a_pot_past_the_range_is_said_to_be(opened, house):
    with opened(house) as page:
        assert page.inner_text("h1") == NAME
        page.fill("#pot", "$5.40")
        assert page.inner_text("#verdict") == "A4: in 98%, out 2%"  # the weakest hand that is in
        page.click('[data-hand="A4"]')
        for typed, message in (("8.01", "past this page's range"), ("5,40", "Type a pot")):
            page.fill("#pot", typed)
            assert message in page.inner_text("#message") and page.is_hidden("#grid")
        page.fill("#slider", "1000")
        assert page.input_value("#pot") == "8.00" and page.inner_text("#verdict") == "A4: in"


def test_an_in_turn_page_has_every_spot_and_scales_with_the_pot(opened, in_turn):
    with opened(solutions_page([in_turn])) as page:
        page.select_option('[name="Your seat"]', "1")
        assert "never" not in page.inner_text("#reach")
        page.select_option('[name="Seat 0"]', "in")
        assert "never gets here" in page.inner_text("#reach")
        ((play, value_in, *_),) = page.evaluate(READ_HANDS, ["200", [in_turn.hands[110]]])
        assert (play, value_in) == ("out", "-$19.00")
        assert "$90.00, $110.00" in page.inner_text("#worth")


def test_a_page_lists_hands_in_words_at_the_solved_pot_only(opened, three_ways):
    with opened(solutions_page([three_ways])) as page:
        assert page.is_hidden("#pot") and page.is_hidden('[data-hand="five of a kind"]')
        page.click('[data-hand="six low"]')
        assert page.inner_text("#detail").split()[:5] == ["six", "low:", "low", "Low", "$1.00"]
