"""Practice: close decisions, as they come up when everyone plays well."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from games.arrays import Floats
from games.envs import SeededGame
from games.errors import InputError
from games.table import OUT, OVER, Kind, View
from solver.bots.narration import Narrator
from solver.bots.sparring import PlaybookBot
from solver.playbook import Playbook

CLOSE_SHARE = 1 / 8  # of a spot's hands, nearest the threshold
FEWEST_CLOSE = 4
SURE = 0.95  # a hand that takes no action this often is mixing, and has no wrong answer
PATIENCE = 2000  # decisions in a row that are not close


@dataclass(frozen=True)
class Question:
    story: tuple[str, ...]  # the deal so far, and then the position
    actions: tuple[str, ...]
    losses: tuple[float, ...]  # by action: dollars given up against the best


def questions(
    playbook: Playbook, seed: int, pot: float | None = None, max_hands: int = 100
) -> Iterator[Question]:
    """Endless, and at most one from each game, so that no answer gives away the next."""
    bot, rng, barren = PlaybookBot(playbook), np.random.default_rng(seed), 0
    for number in count():
        game, close = SeededGame(playbook.rules, seed, number, pot, max_hands), []
        while game.table.turn != OVER:
            view = game.table.view(game.table.turn)
            barren += 1
            if _is_close(playbook, view):
                close.append(view)
                barren = 0
            game.act(bot.act(view, rng))
        if barren > PATIENCE:
            raise InputError(
                "good play at this table hardly ever depends on the cards, so there is no "
                "threshold to practise: try more seats"
            )
        if close:
            yield _question(playbook, game, close[rng.integers(len(close))])


def _values(playbook: Playbook, view: View) -> tuple[Floats, int]:
    """[legal action, hand] in dollars, and the player's own hand."""
    spot, hand = playbook.decision(view)
    ways_in = [spot.extra[key] for key in ("value_high", "value_low") if key in spot.extra]
    values = np.array([spot.value_out, *(ways_in or [spot.value_in])])[list(view.legal)]
    solved_at = playbook.at(view.pot, view.score).pot  # another pot that plays alike, perhaps
    return values * (view.pot / solved_at if solved_at else 1), hand


def _is_close(playbook: Playbook, view: View) -> bool:
    """Whether the hand has one right play, and is among the nearest to having another."""
    chances = playbook.chances(view)
    if OUT not in view.legal or len(view.legal) < 2 or chances.max() < SURE:
        return False
    values, hand = _values(playbook, view)
    second, best = np.sort(values, axis=0)[-2:]
    held = np.isfinite(values).all(axis=0)
    if len(set(values.argmax(axis=0)[held])) < 2 or not best[hand] > second[hand]:
        return False
    if values[:, hand].argmax() != chances.argmax():
        return False  # too close for this solution to call
    nearer = (best - second)[held] < (best - second)[hand]
    return bool(nearer.sum() < max(FEWEST_CLOSE, CLOSE_SHARE * held.sum()))


def _question(playbook: Playbook, game: SeededGame, view: View) -> Question:
    narrator = Narrator(game.table, view.player)
    shuffle = max(place for place, event in enumerate(view.log) if event.kind == Kind.NEW_HAND)
    this_deal = replace(view, log=view.log[shuffle + 1 :])
    story = tuple(narrator.news(this_deal))[1:]  # the first line is the cards, given again below
    values, hand = _values(playbook, view)
    return Question(
        story=(*story, narrator.situation(view)),
        actions=tuple(narrator.actions[action] for action in view.legal),
        losses=tuple((values[:, hand].max() - values[:, hand]).tolist()),
    )
