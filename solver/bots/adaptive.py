"""A bot that starts at equilibrium, reads its opponents, and plays the best reply to its reads."""

from typing import Self

import numpy as np

from games.arrays import Floats
from games.cards import Cards
from games.declaring import declaring
from games.drop import DropRules
from games.drop.order import most_declarations, next_to_declare, went_in
from games.drop.ranking import hands
from games.drop.rules import drop_rules
from games.drop.stakes import in_proportion_up_to, pots_play_alike
from games.envs import Shown, Views
from games.envs.views import HIDDEN, UNASKED, spots_after
from games.errors import InputError
from games.rules import Rules
from games.table import DUMMY, IN, OUT, Event, Kind, View
from solver.algorithms.pot_grid import rung_near
from solver.bots.bot import BatchBot
from solver.bots.built_in import PlaybookBot
from solver.bots.strategy import ANY_GAME, Strategy, spots
from solver.drop.exploitability import action_values
from solver.reading.baseline import Baseline, Situations
from solver.reading.fitting import QUICK, fit_habits
from solver.reading.habits import HabitualPlay
from solver.reading.sightings import Sightings
from solver.results.keeps import Keeps

MARGIN = 0.01  # of the pot: what a hand must seem to gain before it leaves equilibrium
FIRST_READ = 10  # hands; reads are then renewed each time the hands seen have doubled
MOST_HANDS = 100_000  # that are remembered
SMOOTHING = 20  # a hand starts as if seen this often to play just as the habits say
POT_STEP = 2**0.25  # between the pots that replies are worked out for
MOST_STEPS = 32
_TREMBLE = 1e-6  # so that every spot is reached


def check_adaptable(rules: Rules) -> None:
    drop = drop_rules(rules, "the adaptive bot", ANY_GAME)
    if drop.legs or len(drop.ways) > 1:
        raise InputError(
            f"the adaptive bot plays neither for legs nor high-low, so not {rules.name}: "
            "use equilibrium, mistakes:0.1, random or a range"
        )


class Read:
    """An opponent's habits, and the hands that it shows more or less often than those explain."""

    def __init__(self, seen: Sightings, situations: Situations, baseline: Baseline) -> None:
        self.play = HabitualPlay(fit_habits(seen, situations, baseline, QUICK), baseline)
        chances, visits = baseline.hands.chances, np.bincount(seen.situation)
        shown = np.bincount(seen.hand, seen.seen, len(chances))
        expected = visits @ self.play.go_in(situations) * chances + _TREMBLE
        surplus = shown - expected * shown.sum() / expected.sum()
        self._more_often = surplus / (visits.sum() * chances + SMOOTHING)

    def go_in(self, situations: Situations) -> Floats:
        go_in = self.play.go_in(situations) + self._more_often
        return np.asarray(go_in.clip(_TREMBLE, 1 - _TREMBLE))


class AdaptiveBot(BatchBot):
    """The reply looks one hand ahead, and values the pot that is left as equilibrium does."""

    rules: DropRules

    def __init__(self, equilibrium: PlaybookBot) -> None:
        check_adaptable(equilibrium.rules)
        super().__init__(equilibrium.rules, "adaptive")
        self.equilibrium, self.accuracy = equilibrium, equilibrium.accuracy
        self.reads: dict[int, Read] = {}  # by places clockwise from this bot
        self.hands_seen, self._next_read = 0, FIRST_READ
        self._seen: list[Floats] = []  # each [pot, place, spot, went in or hand; declaration]
        self._replies: dict[tuple[float, int], Strategy] = {}  # by pot and seat

    def fresh(self) -> Self:
        return type(self)(self.equilibrium)

    def chances(self, view: View) -> Floats:
        if OUT not in view.legal:
            return self.equilibrium.chances(view)
        return self._reply(float(self._pot_alike(view.pot)), view.seat).chances(view)

    def batch_chances(self, views: Views) -> Floats:
        chances, pots = np.zeros(len(views)), self._pot_alike(views.pot)
        for pot in np.unique(pots).tolist():
            tables = np.flatnonzero(pots == pot)
            chances[tables] = self._reply(pot, views.seat).batch_chances(views.take(tables))
        return chances

    def keeps(self, pot: float, score: tuple[int, ...]) -> Keeps | None:
        return self.equilibrium.keeps(pot, score)

    def game_over(self, view: View) -> None:
        self.watch(shown_in(self.rules, view.log), view.player)

    def watch(self, shown: Shown, player: int) -> None:
        """Only first choices count, and only the cards of those who went in with them."""
        if self._next_read > MOST_HANDS:
            return
        seats = self.rules.seats
        first, spot = shown.declared[:, :seats], np.arange(seats)
        if not self.rules.together:
            spot = np.transpose(spots_after(self.rules, first[:, :-1]))
        # After an exchange only pat hands are known, which are no fair sample.
        hand = np.where((first == IN) & (not self.rules.exchange), shown.hand, HIDDEN)
        pot = self._pot_alike(shown.pot)[:, None]
        facts = np.broadcast_arrays(pot, (shown.player - player) % seats, spot, first, hand)
        self._seen.append(np.reshape(facts, (len(facts), -1)))
        self.hands_seen += len(pot)
        if self.hands_seen >= self._next_read:
            self.renew_reads()

    def renew_reads(self) -> None:
        seen, places = np.hstack(self._seen), range(1, self.rules.seats)
        self.reads = {place: self._read(seen[:, seen[1] == place]) for place in places}
        self._seen, self._next_read, self._replies = [seen], 2 * self.hands_seen, {}

    def situations(self, pot: float) -> Situations:
        """Every spot at this pot."""
        rules, good = self.rules, self.equilibrium.playbook.at(pot)
        listed = (good.listed_spot(before, seat) for seat, before in spots(rules))
        return Situations.of((rules, spot, pot) for spot in listed)

    def _read(self, facts: Floats) -> Read:
        pots, pot = np.unique(facts[0], return_inverse=True)
        spot, first, hand = facts[2:].astype(int)
        every = map(np.concatenate, zip(*map(self.situations, pots.tolist()), strict=True))
        met, which = np.unique(pot * len(declaring(self.rules).spots) + spot, return_inverse=True)
        playbook, best = self.equilibrium.playbook, len(hands(self.rules)) - 1
        return Read(
            Sightings(which, first, 1 * (hand != HIDDEN), np.where(hand == HIDDEN, best, hand)),
            Situations(*every).take(met),
            Baseline(self.rules, playbook.solution.pot, playbook),
        )

    def _pot_alike(self, pots: Floats | float) -> Floats:
        """One of a few pots that plays much as each of `pots` does."""
        first, least = self.equilibrium.playbook.solution.pot, in_proportion_up_to(self.rules)
        if pots_play_alike(self.rules):
            return np.full(np.shape(pots), first)
        least = least if 0 < least < np.inf else min(first, self.rules.first_pot)
        return rung_near(np.clip(pots, least, least * POT_STEP**MOST_STEPS), least, POT_STEP)

    def _reply(self, pot: float, seat: int) -> Strategy:
        seat = 0 if self.rules.together else seat
        if (pot, seat) not in self._replies:
            self._replies[pot, seat] = Strategy(self.rules, self._best_play(pot, seat))
        return self._replies[pot, seat]

    def _best_play(self, pot: float, seat: int) -> Floats:
        """[spot, hand], of which only the spots of `seat` are ever used."""
        rules, situations = self.rules, self.situations(pot)
        if not self.reads:
            return situations.good_play
        places = (declaring(rules).seats - seat) % rules.seats
        table = situations.good_play.clip(_TREMBLE, 1 - _TREMBLE)
        for place, read in self.reads.items():
            theirs = places == place
            table[theirs] = read.go_in(situations.take(theirs))
        value_out, value_in = action_values(rules, table, pot)
        gain = (value_in - value_out)[seat if rules.together else slice(None)]
        return np.where(abs(gain) > MARGIN * pot, gain > 0, situations.good_play)


def shown_in(rules: DropRules, log: tuple[Event, ...]) -> Shown:
    """Each round of declaring in a finished game's log, as if it were a table."""
    seats, deals = rules.seats, list[Event]()
    lines: list[list[int]] = []  # [round, declaration]
    held: list[list[int]] = []  # [round, seat]
    for event in log:
        if event.kind == Kind.NEW_HAND:
            deal, public = event, Cards()
        elif event.kind == Kind.DEALT and event.player == DUMMY:
            public = event.cards
        elif event.kind == Kind.ACTS and event.action in (OUT, IN):
            if not lines or next_to_declare(rules, lines[-1]) is None:
                said: list[list[int]] = [[] for _ in range(seats)]
                deals.append(deal)
                held.append([HIDDEN] * seats)
                lines.append([])
            # A drop made together is heard unordered. First choices come before second chances.
            said[(event.player - deal.player) % seats].append(event.action)
            lines[-1] = [own[asking] for asking in (0, 1) for own in said if asking < len(own)]
        elif event.kind == Kind.SHOWS and event.player != DUMMY and not rules.exchange:
            seat = (event.player - deal.player) % seats
            held[-1][seat] = hands(rules).of(event.cards[: rules.cards] + public)
    longest = most_declarations(rules)
    return Shown(
        pot=np.array([deal.amount for deal in deals]),
        went_in=np.array([went_in(rules, line) for line in lines]),
        hand=np.array(held),
        player=np.add.outer([deal.player for deal in deals], range(seats)) % seats,
        declared=np.array([line + [UNASKED] * (longest - len(line)) for line in lines]),
    )
