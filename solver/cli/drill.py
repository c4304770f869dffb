"""`guts drill`"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated

from typer import Option

from games import Rules
from solver.charts.words import rules_line
from solver.cli.options import TableFlags
from solver.cli.prompts import ADVICE, ask, rule_line, say, small_money, worth_line
from solver.cli.seating import AnySeed, any_seed, home_lines, unconverged_lines
from solver.families import make_playbook, solve
from solver.practice.drills import Exercise, mixed, questions, table_sizes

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
    fresh = _questions(flags, any_seed(seed))
    due: dict[int, Exercise] = {}  # the misses, by the hand at which each comes back
    answers: list[tuple[Exercise, float]] = []  # each with what it lost
    for number in range(1, hands + 1):
        question = due.get(number) or next(fresh)
        say("", f"Hand {number} of {hands}{', again' * (number in due)}: {question.story[0]}")
        say(*question.story[1:])
        if (choice := ask(question.lesson.actions)) is None:
            break
        if choice != ADVICE:
            answers.append((question, question.lesson.loss(choice)))
        if not _mark(question, choice):
            due[number + COMES_BACK_AFTER] = question
    _review(answers)


def _questions(flags: TableFlags, seed: int) -> Iterator[Exercise]:
    """Says what is to be drilled, and gives its questions."""
    pot, home = flags.dollars(), flags.home
    if home and home.rules.family == "drop" and (reply := flags.reply()):
        say(rules_line(reply.rules), *home_lines(home))
        say(f"The right answer is the best play against them. Seed {seed}.")
        return mixed([partial(questions, reply, seed, pot, home.bots(), home.names)])

    def drill(rules: Rules) -> Iterator[Exercise]:
        solution = solve(rules, pot)
        say(*unconverged_lines(solution.accuracy))
        return questions(make_playbook(solution), seed, pot, names=home.names if home else ())

    rules = flags.rules()
    tables = [rules] if home or "seats" in flags.changes() else table_sizes(rules)
    say(rules_line(rules, ["seats"] if tables[1:] else []))
    say(f"Everyone else plays well. Type ? to be told the answer. Seed {seed}.")
    return mixed([partial(drill, table) for table in tables])


def _mark(question: Exercise, choice: str) -> bool:
    """Say how good the choice was, and give whether it was right."""
    lesson = question.lesson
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
    for question, loss in answers:
        lost[question] = lost.get(question, 0) + loss
    missed = sorted(filter(lost.__getitem__, lost), key=lost.__getitem__, reverse=True)
    latest = dict(answers)
    if missed:
        say("", "Review, costliest first:")
    for question in missed[:MOST_REVIEWED]:
        since = "" if latest[question] else " You got it right later."
        cost = f"It cost {small_money(lost[question])}.{since}"
        say(f"- {question.gist} {rule_line(question.lesson)} {cost}")
    if missed[MOST_REVIEWED:]:
        say(f"And {len(missed) - MOST_REVIEWED} that cost less.")
    right = sum(not loss for _, loss in answers)
    say("", f"{right} of {len(answers)} right. Money lost: {small_money(sum(lost.values()))}.")
