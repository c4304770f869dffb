"""What a page holds of Pass the Trash."""

from itertools import accumulate

from games.trade.rules import TradeRules, hands
from games.trade.table import BLOCKED, KEEP, TRADE, TradeTable
from solver.charts.page.hands import tapped_hands
from solver.charts.page.packing import Json, State
from solver.charts.page.race import Race, Score
from solver.charts.page.steps import Steps
from solver.charts.page.table import PageTable, Pots
from solver.results.playbook import Playbook
from solver.results.solution import Solution, Spot
from solver.results.threshold import Ladder

GAVE = "Which card did you hand over?"
WORDS = TradeTable.ACTIONS[KEEP], TradeTable.ACTIONS[TRADE], BLOCKED
MOST_HISTORIES = 100_000  # over all scores: a phone unpacks a whole table at once


class TradePage(PageTable):
    rules: TradeRules

    def race(self) -> Race:
        counts = tuple(range(self.rules.lives, -1, -1))
        words = ({0: "no lives", 1: "1 life"}.get(count, f"{count} lives") for count in counts)
        return Race("lives", counts, tuple(words), "leaves")

    def pots(self) -> Pots:
        return "none"

    def hands(self) -> Json:
        dealt = hands(self.rules)
        return tapped_hands(dealt, WORDS[0], {"high": Ladder.ordered(dealt.names)})

    def stakes(self) -> dict[str, str]:
        return {"ante": "all"}

    def answers(self, spot: Spot) -> dict[str, str]:
        return {GAVE: spot.situation.split()[-1].replace("T", "10")} if spot.situation else {}

    def steps(self, solution: Solution, seats: list[int]) -> Steps:
        steps, numbers = Steps(), {spot: number for number, spot in enumerate(solution.spots)}

        def own(spots: list[Spot]) -> int | None:
            cards = {self.answers(s).get(GAVE, ""): steps.add(spot=numbers[s]) for s in spots}
            return steps.ask(GAVE, cards)

        steps.through_spots(solution, seats, WORDS, own, to_the_end=False)
        return steps

    def step(self, pot: float) -> float:
        return self.rules.ante / 40

    def keys(self, first: Solution) -> list[Score]:
        """Every game ends with few players, and their figures take least room."""
        race = self.race()
        every = (key for players in range(2, self.rules.seats + 1) for key in race.keys(players))
        keys = dict.fromkeys([race.key(first.score), *every])
        histories = accumulate(len(WORDS) ** len(key) for key in keys)
        return [key for key, total in zip(keys, histories, strict=True) if total <= MOST_HISTORIES]

    def states(self, playbook: Playbook, key: Score, up_to: float | None) -> list[State]:
        return [State(playbook.valued_at(0.0, key + (0,) * (self.rules.seats - len(key))))]


TABLE = TradePage
