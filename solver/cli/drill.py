"""`guts drill`"""

from collections.abc import Iterator, Sequence
from typing import Annotated

from typer import Option

from games import Rules
from solver.bots.players import make_bots
from solver.charts.words import rules_line
from solver.cli.options import TableFlags
from solver.cli.prompts import ask, rule_line, say, small_money, worth_line
from solver.cli.seating import AnySeed, any_seed, home_lines, unconverged_lines
from solver.families import make_playbook, solve
from solver.practice.choices import ADVICE
from solver.practice.drills import Exercise, exercises, mixed
from solver.practice.hints import teacher_for
from solver.system.progress import working

COMES_BACK_AFTER = 4  # hands
MOST_REVIEWED = 5


def command(
    flags: TableFlags,
    hands: Annotated[int, Option(min=1, max=10**6, metavar="N", help="Hands to ask about.")] = 20,
    seed: AnySeed = None,
) -> None:
    """Practise hands near the threshold, scored in money lost.

    A miss is explained, and comes back. --seats and --pot keep to one table and one pot.
    """
    with working("Solving"):
        fresh = _exercises(flags, any_seed(seed))
    due: dict[int, Exercise] = {}  # the misses, by the hand at which each comes back
    answers: list[tuple[Exercise, float]] = []  # each with what it lost
    for number in range(1, hands + 1):
        with working("Solving"):
            exercise = due.get(number) or next(fresh)
        say("", f"Hand {number} of {hands}{', again' * (number in due)}: {exercise.story[0]}")
        say(*exercise.story[1:])
        if (choice := ask(exercise.choices)) is None:
            break
        if choice != ADVICE:
            answers.append((exercise, exercise.lesson.loss(choice)))
        if not _mark(exercise, choice):
            due[number + COMES_BACK_AFTER] = exercise
    _review(answers)


def _exercises(flags: TableFlags, seed: int) -> Iterator[Exercise]:
    """Says what is to be drilled, and gives its exercises."""
    rules, pot, home = flags.rules(), flags.dollars(), flags.home
    teacher = teacher_for(rules)
    if (flags.bankroll or (home and teacher.REPLIES)) and (reply := flags.reply()):
        right = reply.solution.notes[:2] if flags.bankroll else ()
        say(rules_line(reply.rules), *(home_lines(home) if home else ()), *right)
        say(
            f"The right answer is {'that' if right else 'the best'} play against them. Seed {seed}."
        )
        others = home.bots() if home else make_bots(reply.players, rules)
        return mixed([exercises(reply, seed, pot, others, home.names if home else ())])

    def drill(rules: Rules) -> Iterator[Exercise]:
        solution = solve(rules, pot)
        say(*unconverged_lines(solution.accuracy))
        yield from exercises(make_playbook(solution), seed, pot, names=home.names if home else ())

    tables = [rules] if home or "seats" in flags.changes() else teacher.tables(rules)
    say(rules_line(rules, ["seats"] if tables[1:] else []))
    say(f"Everyone else plays well. Type ? to be told the answer. Seed {seed}.")
    return mixed(map(drill, tables))


def _mark(exercise: Exercise, choice: str) -> bool:
    """Say how good the choice was, and give whether it was right."""
    lesson = exercise.lesson
    if choice == ADVICE:
        say(worth_line(lesson), rule_line(lesson))
        return False
    if loss := lesson.loss(choice):
        say(f"No: {lesson.best} is better, by {small_money(loss)}.", rule_line(lesson))
        return False
    second = min((action for action in lesson.actions if action != choice), key=lesson.loss)
    say(f"Right: {second} would lose {small_money(lesson.loss(second))}.")
    return True


def _review(answers: Sequence[tuple[Exercise, float]]) -> None:
    lost: dict[Exercise, float] = {}
    for exercise, loss in answers:
        lost[exercise] = lost.get(exercise, 0) + loss
    missed = sorted(filter(lost.__getitem__, lost), key=lost.__getitem__, reverse=True)
    latest = dict(answers)
    if missed:
        say("", "Review, costliest first:")
    for exercise in missed[:MOST_REVIEWED]:
        since = "" if latest[exercise] else " You got it right later."
        cost = f"It cost {small_money(lost[exercise])}.{since}"
        say(f"- {exercise.gist} {rule_line(exercise.lesson)} {cost}")
    if missed[MOST_REVIEWED:]:
        say(f"And {len(missed) - MOST_REVIEWED} that cost less.")
    right = sum(not loss for _, loss in answers)
    say("", f"{right} of {len(answers)} right. Money lost: {small_money(sum(lost.values()))}.")
