"""What a page holds of a game of rounds: the thresholds of its guide, which `guide.js` reads."""

from itertools import combinations

from games.rounds import RoundsRules
from games.rounds.words import round_name
from solver.charts.guide import guide_of
from solver.charts.page.packing import Json, Packer
from solver.charts.page.race import Race
from solver.charts.page.steps import Steps
from solver.charts.page.table import Packed, PageTable, Pots
from solver.results.solution import Solution, Spot

ROUND = "Round"
NOTE = "These are thresholds that come close to good play. 'guts advise' values your very cards."


class RoundsPage(PageTable):
    rules: RoundsRules

    def race(self) -> Race | None:
        return Race.for_legs(self.rules.legs_to_win, "nothing") if self.rules.legs else None

    def pots(self) -> Pots:
        return "any"

    def stakes(self) -> dict[str, str]:
        return {"ante": "all"} | ({"cap": "all"} if self.rules.cap else {})

    def answers(self, spot: Spot) -> dict[str, str]:
        labels = self._labels()
        return {ROUND: labels[int(spot.situation.split(",")[0].split()[-1]) - 1]}

    def pack(self, first: Solution, room: int, up_to: float | None = None) -> Packed:
        guide, steps = guide_of(first).data(), Steps()
        rounds = {label: self._round(steps, guide, n) for n, label in enumerate(self._labels())}
        steps.ask(ROUND, rounds, usual=next(iter(rounds)))
        line = {"key": (), "steps": steps, "guide": guide}
        return Packed(Packer().add(line).finish(), first.accuracy, [NOTE])

    def _labels(self) -> list[str]:
        return [round_name(self.rules, number) for number in range(len(self.rules.rounds))]

    def _round(self, steps: Steps, guide: Json, number: int) -> int | None:
        """After the first round a pot may have been taken, and hands may have been shown."""
        out, *ways = self.rules.actions
        still_open = [tuple(ways), *combinations(ways, 1)] if number else [tuple(ways)]
        follows = {}
        for left in dict.fromkeys(still_open):
            own: int | None = steps.add(round=number, ways=left)
            for way in reversed(left if number else ()):
                question = guide["shown"]["question"] + f" ({way})" * (len(ways) > 1)
                own = steps.ask(question, dict.fromkeys(guide["shown"]["answers"], own))
            turns = steps.round_the_table((out, *left), [own] * self.rules.seats)
            follows[" and ".join(left)] = turns
        return steps.ask("Which pots are left?", follows)


TABLE = RoundsPage
