"""`guts play`"""

from collections.abc import Sequence
from functools import cached_property
from itertools import count, islice
from typing import Annotated

import numpy as np
from typer import Option

from games import InputError, new_table
from games.envs import SeededGame
from games.table import OVER, View
from solver.bots.bot import Bot, worst_accuracy
from solver.bots.players import seat_bots
from solver.charts.words import money, rules_line
from solver.cli.options import TableFlags
from solver.cli.prompts import ask, rule_line, say, worth_line
from solver.cli.seating import (
    AnySeed,
    SeatFlags,
    any_seed,
    home_lines,
    range_lines,
    short_name,
    unconverged_lines,
)
from solver.families import make_playbook, solve
from solver.matches.games import check_terms
from solver.practice.choices import ADVICE
from solver.practice.hints import Lesson, Teacher, teacher_for
from solver.practice.narration import Narrator, narrator, with_sign
from solver.system.progress import working

COSTLY = 0.05  # of the pot, or of an ante if that is more


def command(
    flags: TableFlags,
    seating: SeatFlags,
    games: Annotated[int | None, Option(min=1, metavar="N", help="Stop after so many.")] = None,
    seed: AnySeed = None,
) -> None:
    """Play whole games against bots, with advice when you ask and a word after a costly mistake."""
    rules, seed = flags.rules(), any_seed(seed)
    pot = check_terms(rules, None, seed, flags.dollars(), seating.max_hands, jobs=1)
    with working("Solving"):
        others, introductions = _opponents(flags, seating.bots or [], seating.against)
        coach = _Coach(flags)
    names = flags.home.names if flags.home else ()
    rng, total, finished = np.random.default_rng(seed), 0.0, 0

    reminders = narrator(new_table(rules), 0).reminders()
    say(rules_line(rules), *reminders, *introductions, *unconverged_lines(worst_accuracy(others)))
    say(f"Type ? for advice. Seed {seed}.")
    for number in islice(count(), games):
        say("", f"Game {number + 1}")
        game = SeededGame(rules, seed, number, pot, seating.max_hands)
        you = -number % rules.seats  # the first deal moves on with each game
        ended = _play(game, narrator(game.table, you, names), others, coach, rng)
        won = game.table.money[you]
        total += won
        if not ended:
            break
        finished += 1
        ending = "was cut short, and its pot shared" if game.table.cut_short else "is over"
        say(f"The game {ending}. You: {with_sign(won)}; in all {with_sign(total)}.")
    say("", *coach.summary(), f"You leave with {with_sign(total)}. Games finished: {finished}.")


def _opponents(flags: TableFlags, named: list[str], against: str) -> tuple[list[Bot], list[str]]:
    """The others, clockwise, and sentences that introduce them."""
    rules = flags.rules()
    flags.check_unnamed(bool(named) or against != "equilibrium")
    if flags.home:
        return flags.home.bots(), home_lines(flags.home)
    others = [bot.fresh() for bot in seat_bots(rules, named, against, kept_free=1)]
    players = [*named, against][: len(others)]
    kinds = [short_name(bot.name) for bot in others]
    listed = ", ".join(kinds) if len(set(kinds)) > 1 else f"all {kinds[0]}"
    return others, [f"Players are numbered from your left: {listed}.", *range_lines(players, rules)]


class _Coach:
    """Advises, and keeps count of costly mistakes. A table that cannot be solved still plays."""

    def __init__(self, flags: TableFlags) -> None:
        self.flags, self.rules = flags, flags.rules()
        self.replying = flags.home is not None and teacher_for(self.rules).REPLIES
        self.against = "against this table" if self.replying else "against good play"
        self.losses: list[float] = []
        self.cautious = flags.reply() if flags.bankroll else None  # refused at once, if at all
        self.against += ", with caution" * bool(self.cautious)

    @cached_property
    def teacher(self) -> Teacher | None:
        try:
            reply = self.cautious or (self.flags.reply() if self.replying else None)
            playbook = reply or make_playbook(solve(self.rules, self.flags.dollars()))
            return teacher_for(self.rules)(playbook)
        except InputError as error:
            say(f"There is no advice at this table: {error}.")
            return None

    def advise(self, view: View) -> None:
        if taught := self._lesson(view, careful=True):
            say(f"Advice, {self.against}: {taught.best}. {worth_line(taught)}", rule_line(taught))
        else:
            say("There is no advice for this choice.")

    def judge(self, view: View, choice: str) -> None:
        """A quick look first, and a careful one before finding fault."""
        costly = COSTLY * max(view.pot, self.rules.ante)
        for careful in (False, True):
            taught = self._lesson(view, careful)
            if not (taught and taught.loss(choice) > costly):
                return
        assert taught
        self.losses.append(taught.loss(choice))
        better = f"{taught.best} was better by {money(self.losses[-1])}, {self.against}"
        say(f"A costly mistake: {better}.", rule_line(taught))

    def summary(self) -> list[str]:
        if not self.losses:
            return []
        return [f"Costly mistakes: {len(self.losses)}, worth {money(sum(self.losses))} in all."]

    def _lesson(self, view: View, careful: bool) -> Lesson | None:
        with working("Solving"):
            return self.teacher.lesson(view, careful) if self.teacher else None


def _play(
    game: SeededGame,
    teller: Narrator,
    others: Sequence[Bot],
    coach: _Coach,
    rng: np.random.Generator,
) -> bool:
    """Whether the game was played to its end."""
    table, you = game.table, teller.player
    bots = {(you + 1 + place) % table.rules.seats: bot for place, bot in enumerate(others)}
    while table.turn != OVER:
        view = table.view(table.turn)
        if table.turn == you:
            action = _choose(view, teller, coach)
        else:
            with working("Solving"):  # as a bot may have to, at a new pot
                action = bots[table.turn].act(view, rng)
        if action is None:
            return False
        game.act(action)
    _tell(teller, table.view(you))
    for player, bot in bots.items():
        bot.game_over(table.view(player))
    return True


def _tell(teller: Narrator, view: View) -> None:
    for line in teller.news(view):
        say(*[""] * (line == teller.heading), line)


def _choose(view: View, teller: Narrator, coach: _Coach) -> int | None:
    _tell(teller, view)
    say(*teller.situation(view))
    choices = teller.choices(view)
    while (choice := ask(choices)) == ADVICE:
        coach.advise(view)
    if choice is None:
        return None
    coach.judge(view, choice)
    return choices.actions[choice]
