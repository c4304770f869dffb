"""Practice: close decisions, as they come up in games at several tables and pots."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from games.drop import DropRules
from games.envs import SeededGame
from games.errors import InputError
from games.rules import Rules
from games.table import OVER, Kind, View
from solver.bots.bot import Bot
from solver.bots.built_in import PlaybookBot
from solver.matches.games import USUAL_MAX_HANDS
from solver.practice.hints import Lesson, lesson
from solver.practice.narration import Narrator
from solver.results.playbook import Playbook

PATIENCE = 400  # decisions in a row that are not close
TRIES_A_GAME = 12
POTS_IN_CAPS = (1.5, 2, 3, 4, 6)  # below the cap, all pots play much alike


@dataclass(frozen=True)
class Exercise:
    story: tuple[str, ...]  # the deal so far, and then the position
    gist: str  # the same in a few words, for the review
    lesson: Lesson


def table_sizes(rules: Rules) -> list[Rules]:
    """These rules at nearby seat counts: fewer where a solve is slow, and none if it trains."""
    if not isinstance(rules, DropRules):
        return [rules]
    quick = rules.declare == "together" and not rules.legs
    tables: list[Rules] = [rules]
    for change in (-2, 2, -1, 1, -3) if quick else (-2, -1):
        with suppress(InputError):
            tables.append(rules.replace(seats=rules.seats + change))
    return tables


def mixed(drills: Sequence[Callable[[], Iterator[Exercise]]]) -> Iterator[Exercise]:
    """A question from each drill in turn. Each starts when its turn first comes."""
    going = []
    for start in drills:
        going.append(start())
        yield from _one_from(going[-1], going)
    while going:
        for drill in list(going):
            yield from _one_from(drill, going)
    raise InputError(
        "good play at this table hardly ever depends on the cards, so there is no "
        "threshold to practise: try more seats"
    )


def _one_from(drill: Iterator[Exercise], going: list[Iterator[Exercise]]) -> Iterator[Exercise]:
    if question := next(drill, None):
        yield question
    else:
        going.remove(drill)


def questions(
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
    rng, barren = np.random.default_rng([seed, rules.seats]), 0
    bots = [own, *(others or [own] * (rules.seats - 1))]
    for number in count(rules.seats * 10**6):
        first_pot, hands = _terms(rules, pot, rng)
        game, you = SeededGame(rules, seed, number, first_pot, hands), number % rules.seats
        views = []
        while (turn := game.table.turn) != OVER:
            view = game.table.view(turn)
            if turn == you or not others:
                views.append(view)
            game.act(bots[(turn - you) % rules.seats].act(view, rng))
        for place in rng.permutation(len(views))[:TRIES_A_GAME]:
            barren += 1
            if (taught := lesson(playbook, views[place])) and taught.close:
                yield _question(
                    Narrator(game.table, views[place].player, names), views[place], taught
                )
                barren = 0
                break
        if barren > PATIENCE:
            return


def _terms(rules: Rules, pot: float | None, rng: np.random.Generator) -> tuple[float | None, int]:
    """A game's first pot and its most hands. Few games reach the pots at which a cap matters."""
    if pot:
        return pot, 1
    if isinstance(rules, DropRules) and rules.cap and rng.random() < 0.7:
        caps = POTS_IN_CAPS[rng.integers(len(POTS_IN_CAPS))]
        return round(caps * rules.cap, 2), USUAL_MAX_HANDS if rules.legs else 1
    return None, USUAL_MAX_HANDS


def _question(narrator: Narrator, view: View, taught: Lesson) -> Exercise:
    shuffle = max(place for place, event in enumerate(view.log) if event.kind == Kind.NEW_HAND)
    story = narrator.news(replace(view, log=view.log[shuffle + 1 :]))
    *_, position = situation = narrator.situation(view)
    playing = sum(map(bool, view.score)) if narrator.trading else narrator.rules.seats
    before = ", ".join(narrator.actions[action] for action in view.before)
    gist = f"{playing} players{f', after {before}' * bool(before)}. {position}"
    return Exercise((f"{playing} players.", *story, *situation), gist, taught)
