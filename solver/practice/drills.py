"""Practice: close decisions, as they come up in games at several tables and pots."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from games.envs import SeededGame
from games.errors import InputError
from games.table import OVER, View
from solver.bots.bot import Bot
from solver.bots.built_in import PlaybookBot
from solver.practice.choices import Choices
from solver.practice.hints import Lesson, teacher_for
from solver.practice.narration import Narrator, narrator
from solver.results.playbook import Playbook

PATIENCE = 400  # decisions in a row that are not close
TRIES_A_GAME = 12


@dataclass(frozen=True)
class Exercise:
    story: tuple[str, ...]  # the deal so far, and then the position
    gist: str  # the same in a few words, for the review
    choices: Choices
    lesson: Lesson


def mixed(drills: Iterable[Iterator[Exercise]]) -> Iterator[Exercise]:
    """An exercise from each drill in turn."""
    going = deque(drills)
    while going:
        drill = going.popleft()
        if exercise := next(drill, None):
            yield exercise
            going.append(drill)
    raise InputError(
        "good play at this table hardly ever depends on the cards, so there is no "
        "threshold to practise: try more seats"
    )


def exercises(
    playbook: Playbook,
    seed: int,
    pot: float | None = None,
    others: Sequence[Bot] = (),
    names: Sequence[str] = (),
) -> Iterator[Exercise]:
    """At most one from each game, so that no answer gives away the next.

    They end only if hardly any decision is close. `others` sit clockwise from the player; without
    them, all play by the playbook.
    """
    rules, own = playbook.rules, PlaybookBot(playbook)
    teacher = teacher_for(rules)(playbook)
    rng, barren = np.random.default_rng([seed, rules.seats]), 0
    bots = [own, *(others or [own] * (rules.seats - 1))]
    for number in count(rules.seats * 10**6):
        first_pot, hands = (pot, 1) if pot else teacher.opening(rng)
        game, you = SeededGame(rules, seed, number, first_pot, hands), number % rules.seats
        views = []
        while (turn := game.table.turn) != OVER:
            view = game.table.view(turn)
            if turn == you or not others:
                views.append(view)
            game.act(bots[(turn - you) % rules.seats].act(view, rng))
        for place in rng.permutation(len(views))[:TRIES_A_GAME]:
            view, barren = views[place], barren + 1
            if (lesson := teacher.lesson(view)) and lesson.close:
                yield _exercise(narrator(game.table, view.player, names), view, lesson)
                barren = 0
                break
        if barren > PATIENCE:
            return


def _exercise(teller: Narrator, view: View, lesson: Lesson) -> Exercise:
    story = list(teller.news(view))
    this_deal = story[story.index(teller.heading) + 1 :]
    *_, position = situation = teller.situation(view)
    players = f"{teller.playing(view)} players"
    before = ", ".join(teller.actions[action] for action in view.before)
    gist = f"{players}{f', after {before}' * bool(before)}. {position}"
    return Exercise((f"{players}.", *this_deal, *situation), gist, teller.choices(view), lesson)
