"""What a page holds of a game with one drop a deal."""

from collections.abc import Iterable
from functools import partial
from math import inf

from games.drop import DropRules
from games.drop.ranking import hands
from games.drop.stakes import same_game
from games.money import MAX_DOLLARS, MIN_DOLLARS
from games.table import IN, Table
from solver.charts.cards.ladders import drop_ladders
from solver.charts.cards.pots import alike_to
from solver.charts.keeps import keep_data
from solver.charts.layout import hand_grid, short_name
from solver.charts.page.hands import tapped_hands
from solver.charts.page.packing import Json, Line, State
from solver.charts.page.pots import exact_pots, some_pots
from solver.charts.page.race import Race, Score
from solver.charts.page.steps import Steps
from solver.charts.page.table import PageTable, Pots
from solver.drop.equilibrium import solve_pots
from solver.drop.states import good_play
from solver.results.playbook import Playbook
from solver.results.solution import Solution, Spot
from solver.together import has_break_points

USUAL_SEATS = range(2, 9)
QUICK_HAND = 2  # cards; larger hands take too long to solve at every table unasked
MOST_POTS, FEW_POTS, SLOW_POTS = 200, 48, 10  # for one score
MOST_STATES, MOST_SPOTS = 1200, 12_000  # over all scores and pots: each takes time to value
MOST_FIGURES = 12_000_000  # a phone unpacks a whole table at once
FIRST_POTS = (1 / 8, 1, 4, 16, 64, 256)  # held beside the solver's own pots, in antes


class DropPage(PageTable):
    rules: DropRules

    def keeps_notebook(self) -> bool:
        return not self.rules.common  # with which none is read

    def race(self) -> Race | None:
        if not self.rules.legs:
            return None
        if self.reply or (space := good_play(self.rules)).turns:
            return Race.for_legs(self.rules.legs, "seats")
        return Race.for_legs(self.rules.legs, "counts" if space.has_scores else "nothing")

    def pots(self) -> Pots:
        if self.reply:  # real players mind the size of the pot, even where good play does not
            return "some"
        if alike_to(self.rules) == inf:
            return "any"
        return "exact" if has_break_points(self.rules) else "some"

    def hands(self) -> Json:
        dealt, ladders = hands(self.rules), drop_ladders(self.rules)
        ways = dict(zip(self.rules.ways, ladders, strict=True))
        grid = hand_grid(dealt)
        study = {"grid": grid, "labels": [short_name(name) for name in dealt.names if grid]}
        return tapped_hands(dealt, Table.ACTIONS[IN], ways) | study

    def stakes(self) -> dict[str, str]:
        if self.reply:  # they play by the pot in dollars
            return {}
        rules = self.rules
        sums = {"ante": rules.ante} | ({"cap": rules.cap} if rules.cap else {})
        times = 2 if max(sums.values()) < MAX_DOLLARS / 2 else 1 / 2
        other = {name: times * amount for name, amount in sums.items()}
        rescales = same_game(rules, rules.replace(**other), times)
        stakes = dict.fromkeys(other, "all") if rescales else {}
        if same_game(rules, rules.replace(ante=other["ante"]), 1):
            stakes["ante"] = "itself"
        return stakes

    def more_seats(self, asked: bool) -> Iterable[int]:
        quick = self.pots() == "any" and not self.race() and self.rules.hand_size <= QUICK_HAND
        usual = USUAL_SEATS if quick and not asked else ()
        return {*usual, self.rules.seats - 1, self.rules.seats + 1}

    def steps(self, solution: Solution, seats: list[int]) -> Steps:
        steps = Steps()

        def own(spots: list[Spot]) -> int:
            return steps.add(spot=solution.spots.index(spots[0]))

        if not self.rules.together:
            steps.through_spots(solution, seats, Table.ACTIONS, own, to_the_end=True)
        else:
            spots = [own([solution.listed_spot((), seat)]) for seat in seats]
            steps.round_the_table(Table.ACTIONS, spots)
        return steps

    def line(self, state: State) -> Line:
        line = super().line(state)
        line.about["keeps"] = state.solution.keeps and keep_data(state.solution)
        return line

    def step(self, pot: float) -> float:
        if self.pots() == "exact":
            return min(max(0.002, 2e-5 * pot), 2e-3 * pot)
        return pot * (2e-5 if self.pots() == "any" else 5e-4)

    def keys(self, first: Solution) -> list[Score]:
        if not (race := self.race()):
            return [()]
        keys = dict.fromkeys([race.key(first.score), *race.keys(self.rules.seats)])
        return list(keys)[: _most_states(first) // len(self._first_pots(first, None)) or 1]

    def states(self, playbook: Playbook, key: Score, up_to: float | None) -> Iterable[State]:
        rules, first = self.rules, playbook.solution
        if self.pots() == "exact":
            matches = 3 * rules.seats + 10  # play all but never leaves a pot of more
            top = up_to or min(matches * max(rules.cap or 0, rules.ante), MAX_DOLLARS)
            return exact_pots(rules, max(top, first.pot))
        most_pots = MOST_POTS if self._solves_fully() else SLOW_POTS if rules.exchange else FEW_POTS
        most = min(_most_states(first) // len(self.keys(first)), most_pots)
        solved = partial(self._solved, playbook, key)
        return some_pots(solved, self._first_pots(first, up_to), first.pot, most)

    def _solved(self, playbook: Playbook, key: Score, pots: list[float]) -> list[State]:
        if self._solves_fully() and (key or pots != [playbook.solution.pot]):
            return list(map(State, solve_pots(self.rules, pots, measured=False, score=key)))
        found = (playbook.valued_at(pot, key) for pot in pots)
        return [State(its, rough=not self.reply and its is not playbook.solution) for its in found]

    def _solves_fully(self) -> bool:
        """In turn, or with an exchange, values within 1% of the pot take seconds for each pot."""
        return self.rules.together and not self.rules.exchange and not self.reply

    def _first_pots(self, first: Solution, up_to: float | None) -> list[float]:
        """The solver's own, and a few beyond them."""
        if self.pots() == "any":
            return [first.pot]
        own = good_play(self.rules).grid.amounts
        more = (round(times * self.rules.first_pot, 2) for times in FIRST_POTS)
        pots = [*own, *(pot for pot in more if not own[0] <= pot <= own[-1])]
        top = up_to or min(max(pots), MAX_DOLLARS)
        return sorted({first.pot, top, *(pot for pot in pots if MIN_DOLLARS <= pot < top)})


def _most_states(first: Solution) -> int:
    in_time = max(MOST_SPOTS // len(first.spots), FEW_POTS)
    return min(in_time, MOST_STATES, MOST_FIGURES // (4 * len(first.spots) * len(first.hands)) or 1)


TABLE = DropPage
