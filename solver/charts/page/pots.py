"""The pots at which a page holds figures. Each ladder yields its most needed pots first."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from math import floor, inf, log, sqrt

from games.drop import DropRules
from games.money import MAX_DOLLARS, MIN_DOLLARS
from games.rounds import RoundsRules
from games.rules import Rules
from solver.charts.page.states import State, bend
from solver.results.solution import Solution
from solver.together import break_points, solve_pots

# A span is halved while its middle lies this far off the line. The halves are four times closer.
EXACT_BEND, EXACT_BEND_SHARE, FREQUENCY_BEND = 0.008, 1e-4, 0.04  # dollars, of the pot, frequency
ROUGH_BEND_SHARE = 0.01
FIRST_POTS = (1 / 16, 1 / 4, 1 / 2, 1, 2, 4, 8, 16, 64, 256)  # multiples of the antes
ROUNDS_POTS = (1, 4, 16)  # only antes go into those pots, and each takes a sample of play


def top_pot(rules: Rules) -> float:
    """A pot that play all but never passes."""
    if isinstance(rules, RoundsRules):
        return min(ROUNDS_POTS[-1] * rules.first_pot, MAX_DOLLARS)
    if not isinstance(rules, DropRules) or rules.cap is None:
        return min(FIRST_POTS[-1] * rules.first_pot, MAX_DOLLARS)
    matches = 3 * rules.seats + 10  # a pot that is won leaves under one for each seat
    if rules.legs_hold_pot:
        longest_race = rules.seats * (rules.legs - 1)
        matches = max(matches, longest_race * (rules.seats - 1))
    return min(matches * max(rules.cap, rules.ante), MAX_DOLLARS)


def exact_ladder(rules: DropRules, top: float) -> Iterator[State]:
    """Both ends of each stretch between break points, and more where mixed play bends values."""
    cap = floor(100 * (rules.cap or 0))
    for stretch in break_points(rules, top).stretches:
        first, last = stretch.first_cents, stretch.last_cents
        corners = {first, last} | ({cap, cap + 1} if first <= cap < last else set())
        ends = _solved(rules, sorted(corners))
        yield from ends
        spans = list(pairwise(ends)) if (stretch.go_in % 1).any() else []
        while spans := [(low, high) for low, high in spans if _cents(high) - _cents(low) > 1]:
            middles = _solved(rules, [(_cents(low) + _cents(high)) // 2 for low, high in spans])
            yield from middles
            spans = [
                half
                for (low, high), middle in zip(spans, middles, strict=True)
                if _shows(low, middle, high)
                for half in ((low, middle), (middle, high))
            ]


def rough_ladder(
    rules: Rules, solve_at: Callable[[float], Solution], opening: float, top: float, most: int
) -> Iterator[State]:
    """Pots that double, and then up to `most` in all, between those whose values bend."""
    states: dict[float, State] = {}

    def new_state(pot: float) -> State | None:
        """A playbook may answer for the nearest pot that it has solved."""
        solution = solve_at(pot)
        if solution.pot in states:
            return None
        return states.setdefault(solution.pot, State(solution.pot, solution))

    yield from filter(None, map(new_state, [opening, *_doubling_pots(rules, top)]))
    # Each span has its doubt: how far it may bend, as a share of the pot, times its width.
    spans = dict.fromkeys(pairwise(states[pot] for pot in sorted(states)), inf)
    while spans and len(states) < most:
        low, high = max(spans, key=spans.__getitem__)
        del spans[low, high]
        if middle := new_state(round(sqrt(low.pot * high.pot), 2)):
            yield middle
            if (share := bend(low, middle, high)[1] / middle.pot) > ROUGH_BEND_SHARE:
                spans[low, middle] = spans[middle, high] = share * log(high.pot / low.pot)


def _doubling_pots(rules: Rules, top: float) -> list[float]:
    """From the antes up, and then down."""
    multiples = ROUNDS_POTS if isinstance(rules, RoundsRules) else FIRST_POTS
    pots = {round(multiple * rules.first_pot, 2) for multiple in multiples} | {top}
    if isinstance(rules, DropRules) and rules.cap:
        pots = {pot for pot in pots if pot < rules.cap or pot == top}
        pots |= {round(rules.cap * 2**times, 2) for times in range(8)}
    wanted = (pot for pot in pots if MIN_DOLLARS <= pot <= top)
    return sorted(wanted, key=lambda pot: (pot < rules.first_pot, abs(pot - rules.first_pot)))


def _solved(rules: DropRules, cents: list[int]) -> list[State]:
    solutions = solve_pots(rules, [amount / 100 for amount in cents])
    return [State(solution.pot, solution) for solution in solutions]


def _cents(state: State) -> int:
    return round(100 * state.pot)


def _shows(low: State, middle: State, high: State) -> bool:
    """Whether the bend would show on the page, which gives cents and whole percents."""
    often, value = bend(low, middle, high)
    return often > FREQUENCY_BEND or value > max(EXACT_BEND, EXACT_BEND_SHARE * middle.pot)
