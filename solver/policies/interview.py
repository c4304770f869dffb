"""Asking a bot how it plays a drop game, and finding out what its play depends on."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count, islice, takewhile
from typing import Literal, NamedTuple, cast

import numpy as np

from games.arrays import Floats, Ints
from games.cards import Cards, every_holding
from games.declaring import Decision, declaring
from games.drop import DropRules, DropTable
from games.drop.ranking import hands
from games.drop.rules import drop_rules
from games.envs import SeededGame, Views
from games.errors import InputError
from games.money import MAX_DOLLARS, MIN_DOLLARS
from games.spiel import GutsState
from games.table import CHANCE, IN, OUT, OVER, Move, View
from solver.bots.bot import BatchBot, Bot
from solver.bots.built_in import PlaybookBot
from solver.bots.from_openspiel import OpenSpielPlayer, game_like
from solver.bots.strategy import ANY_GAME, Strategy
from solver.system.progress import track

# For one array, a few seconds' worth: past this, only some holdings of each hand are asked about.
QUESTIONS = 150_000
QUESTIONS_IN_BATCHES = 3_000_000
MOST_ARRAYS = 6  # times as many questions as those, in all
BATCH = 50_000
MOST_LISTED = 20_000_000  # holdings
WATCHED = 6  # decisions for each hand that a game may last, to see what the answers depend on
ALIKE = 1e-4  # a network's answers differ a little with the size of the batch

Dependence = Literal["cards", "pot and score", "history"]
Score = tuple[int, ...]
_Reached = dict[tuple[int, ...], GutsState]  # by the actions since the deal


class _Watched(NamedTuple):
    view: View
    go_in: float
    earlier: tuple[Move, ...]  # the moves before this deal


class Interview:
    """Each answer is [spot, hand]. A hand's holdings, as in the suits of A-9, are averaged."""

    def __init__(self, bot: Bot, pot: float, max_hands: int) -> None:
        self.rules = drop_rules(bot.rules, "a strategy", ANY_GAME)
        self._bot, self._pot, self._max_hands = bot, pot, max_hands
        self._spots, self._hands = declaring(self.rules).spots, hands(self.rules)
        self._budget = QUESTIONS_IN_BATCHES if isinstance(bot, BatchBot) else QUESTIONS
        self._asked, self._suits_count = 0, False
        self._answers: dict[tuple[float, tuple[int, ...]], Floats] = {}

    @cached_property
    def opening(self) -> Floats:
        """How it plays a game's first hand."""
        return self.ask(self._pot, (), every_suit=True)

    def at(self, pot: float, score: Score = ()) -> Floats:
        """How it plays a first hand that has this pot and score."""
        opening, state = self.opening, (pot, tuple(score))
        if pot == self._pot and not any(score):
            return opening
        if state not in self._answers:
            self._answers[state] = self.ask(*state, every_suit=self._suits_count)
        return self._answers[state]

    @property
    def thorough(self) -> bool:
        """False if its play of a hand depends on suits, and there were too many to ask about."""
        _ = self.opening  # asking is what shows whether suits count
        return not self._suits_count or len(self._holdings) == self._hands.counts.sum()

    @cached_property
    def depends_on(self) -> Dependence:
        """The least that explains its play in some whole games, beside the spot.

        A bot that draws its answers at random is not explained, and counts as using history.
        """
        bot = self._bot
        if isinstance(bot, Strategy) or bot.hands_covered(self._pot) == 1:
            return "cards"
        if isinstance(bot, PlaybookBot):
            return "pot and score"
        if all(self._surprise(each, self._pot, ()) < ALIKE for each in self._watched):
            # Those games may have missed a pot at which it changes, and batches are quick to ask.
            return "pot and score" if isinstance(bot, BatchBot) else "cards"
        return "history" if self._surprises.max() >= ALIKE else "pot and score"

    def later_hand(self) -> tuple[Floats, float, tuple[int, ...]]:
        """How it plays the first hand where history counted for much, and that pot and score."""
        view, _, earlier = self._watched[(self._surprises > self._surprises.max() / 2).argmax()]
        return self.ask(self._pot, (), every_suit=False, earlier=earlier), view.pot, view.score

    @cached_property
    def _holdings(self) -> Ints:
        """[holding, card]: all of them, or else as many of each hand as there is time for."""
        every = _every_holding(self.rules)
        if len(every) * len(self._spots) <= self._budget:
            return every
        each = max(self._budget // (len(self._spots) * len(self._hands)), 2)
        every = np.random.default_rng(0).permutation(every)
        by_hand = every[np.argsort(self._hands.of_many(every), kind="stable")]
        counts = self._hands.counts
        within_hand = np.arange(len(every)) - np.repeat(counts.cumsum() - counts, counts)
        return np.asarray(by_hand[within_hand < each])

    def ask(
        self, pot: float, score: Score, every_suit: bool = False, earlier: tuple[Move, ...] = ()
    ) -> Floats:
        """About one holding of each hand, or `every_suit`; after the `earlier` hands' moves."""
        bot, pot = self._bot, float(np.clip(pot, MIN_DOLLARS, MAX_DOLLARS))
        if isinstance(bot, Strategy):
            return bot.go_in
        if isinstance(bot, PlaybookBot):
            return bot.go_in(bot.playbook.at(pot, score))
        holdings = self._holdings if every_suit else self._hands.examples.copy()
        holdings[:, : self.rules.cards].sort()
        self._asked += len(holdings) * len(self._spots)
        if self._asked > MOST_ARRAYS * self._budget:
            raise InputError(
                f"{bot.name} has too many spots and hands to be asked about: use fewer seats"
            )
        if isinstance(bot, BatchBot) and not earlier:
            rows = [self._in_batches(bot, spot, holdings, pot, score) for spot in self._spots]
        else:
            rows = self._one_by_one(self._stage(pot, score, earlier), holdings)
        hand = self._hands.of_many(holdings)
        means = np.array([np.bincount(hand, row) for row in rows]) / np.bincount(hand)
        self._suits_count |= bool(abs(means[:, hand] - rows).max() >= ALIKE)
        return np.asarray(means.round(12).clip(0, 1))

    def _in_batches(
        self, bot: BatchBot, spot: Decision, holdings: Ints, pot: float, score: Score
    ) -> Floats:
        rules, answers = self.rules, []
        legs = np.array(score or (0,) * rules.seats, int)[: rules.seats * bool(rules.legs)]
        for cards in np.split(holdings, range(BATCH, len(holdings), BATCH)):
            zeros = np.zeros(len(cards), int)
            before, scores = (np.tile(row, (len(cards), 1)) for row in (spot.before, legs))
            situation = zeros + pot, before.astype(int), scores, zeros, zeros != 0, zeros == 0
            own, public = cards[:, : rules.cards], cards[:, rules.cards :]
            views = Views(
                rules, spot.seat, False, zeros + spot.seat, own, *situation, public, own[:, :0]
            )
            answers.append(bot.batch_chances(views))
        return np.concatenate(answers)

    def _one_by_one(self, stage: GutsState, holdings: Ints) -> list[Floats]:
        answers, follows = np.zeros((len(self._spots), len(holdings))), self._spots_of_seats
        for column, cards in enumerate(track(holdings.tolist(), "asking the policy")):
            for seat, places in enumerate(follows):
                reached: _Reached = {(): _dealt(stage, seat, tuple(cards))}
                for place in places:
                    state = _after(reached, self._actions_before(self._spots[place]))
                    answers[place, column] = self._answer(self._bot, state)
        return list(answers)

    @cached_property
    def _spots_of_seats(self) -> list[list[int]]:
        seats = declaring(self.rules).seats
        return [np.flatnonzero(seats == seat).tolist() for seat in range(self.rules.seats)]

    def _actions_before(self, spot: Decision) -> tuple[int, ...]:
        return (OUT,) * spot.seat if self.rules.together else spot.before

    def _stage(self, pot: float, score: Score, earlier: tuple[Move, ...]) -> GutsState:
        """A game about to be dealt."""
        own = self._bot.own_game if isinstance(self._bot, OpenSpielPlayer) else None
        state = game_like(own, self.rules, pot, self._max_hands).new_initial_state()
        if any(score):
            cast(DropTable, state.table).legs = score
        state.follow(earlier)
        return state

    @staticmethod
    def _answer(bot: Bot, state: GutsState) -> float:
        if isinstance(bot, OpenSpielPlayer):
            return float(bot.state_chances(state)[IN])
        return float(bot.checked_chances(state.table.view(state.table.turn))[IN])

    @cached_property
    def _surprises(self) -> Floats:
        return np.array([self._surprise(w, w.view.pot, w.view.score) for w in self._watched])

    def _surprise(self, watched: _Watched, pot: float, score: Score) -> float:
        """How far its play was from what it says of the same cards and spot in a first hand."""
        view = watched.view
        dealt = _dealt(self._stage(pot, score, ()), view.seat, view.known)
        state = _after({(): dealt}, self._actions_before(Decision(view.seat, view.before)))
        try:
            return abs(self._answer(self._bot, state) - watched.go_in)
        except InputError:  # a table of information states has none for another first pot
            return 1.0

    @cached_property
    def _watched(self) -> list[_Watched]:
        watched: list[_Watched] = []
        bots = [self._bot.fresh() for _ in range(self.rules.seats)]
        enough = WATCHED * max(self._max_hands, 10) + self._max_hands * self.rules.seats
        for number in range(enough):
            watched += self._watch(bots, number)
            if len(watched) > enough:
                break
        return watched

    def _watch(self, bots: list[Bot], number: int) -> Iterator[_Watched]:
        """One game of random play. In the first, all fold, so that it lasts as long as any can."""
        rng = np.random.default_rng(number)
        game = SeededGame(self.rules, 0, number, self._pot, self._max_hands)
        table, boldness = game.table, 0.7 * rng.random() * bool(number)
        while table.turn != OVER and MIN_DOLLARS <= table.pot <= MAX_DOLLARS:
            bot, view = bots[table.turn], table.view(table.turn)
            if IN in view.legal and not view.round:
                if isinstance(bot, OpenSpielPlayer):
                    chances = bot.state_chances(bot.state_at(table))
                else:
                    chances = bot.checked_chances(view)
                yield _Watched(view, chances[IN], table.earlier_moves)
            game.act(view.legal[int(rng.random() < boldness)])
        for player, bot in enumerate(bots if table.turn == OVER else ()):
            bot.game_over(table.view(player))


def _every_holding(rules: DropRules) -> Ints:
    """[holding, card], each beside any public card."""
    every, size = every_holding(len(rules.deck), rules.cards).astype(int), len(rules.deck)
    if not rules.public_cards:
        return every
    if len(every) * size > MOST_LISTED:
        raise InputError("this game has too many hands to be asked about: deal fewer cards")
    holding, public = np.nonzero((every[..., None] != np.arange(size)).all(axis=1))
    return np.column_stack([every[holding], public])


def _dealt(stage: GutsState, seat: int, known: Cards) -> GutsState:
    """The next hand, in which `seat` knows these cards, and the rest are any."""
    rules, state = stage.table.rules, stage.clone()
    spare = (card for card in range(len(rules.deck)) if card not in known)
    given = {seat: known[: rules.cards], rules.seats: known[rules.cards :]}  # by place in the deal
    for place in takewhile(lambda _: state.table.turn == CHANCE, count()):
        state.follow([given.get(place) or tuple(islice(spare, state.table.cards_wanted))])
    return state  # type: ignore[no-any-return]


def _after(reached: _Reached, actions: tuple[int, ...]) -> GutsState:
    if actions not in reached:
        reached[actions] = _after(reached, actions[:-1]).child(actions[-1])
    return reached[actions]
