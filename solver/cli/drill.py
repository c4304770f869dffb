"""`guts drill`"""

from itertools import islice
from typing import Annotated

from typer import Option

from solver.bots.drills import questions
from solver.bots.playing import USUAL_MAX_HANDS
from solver.charts.text import paragraphs
from solver.charts.words import rules_line
from solver.cli.options import RuleFlags
from solver.cli.results import emit
from solver.cli.seating import AnySeed, any_seed, ask, unconverged_lines
from solver.methods import make_playbook, solve


def command(
    flags: RuleFlags,
    hands: Annotated[int, Option(min=1, max=10**6, metavar="N", help="Hands to ask about.")] = 20,
    seed: AnySeed = None,
) -> None:
    """Practise hands near the threshold, scored in money lost. --pot keeps to one pot."""
    rules, pot, seed = flags.rules(), flags.dollars(), any_seed(seed)
    solution = solve(rules, pot)
    drill = questions(make_playbook(solution), seed, pot, 1 if pot else USUAL_MAX_HANDS)
    table = f"Everyone else plays the equilibrium. Seed {seed}."
    emit(paragraphs([rules_line(rules), table, *unconverged_lines(solution.accuracy)]))
    losses: list[float] = []
    for number, question in enumerate(islice(drill, hands), start=1):
        emit("\n".join([f"\nHand {number} of {hands}", *question.story]))
        choice = ask(question.actions)
        if choice is None:
            break
        losses.append(question.losses[question.actions.index(choice)])
        (_, best), (margin, second), *_ = sorted(
            zip(question.losses, question.actions, strict=True)
        )
        if losses[-1]:
            emit(f"No: {best} is better, by {_fine(losses[-1])}.")
        else:
            emit(f"Right: {second} would lose {_fine(margin)}.")
    emit(f"\n{losses.count(0)} of {len(losses)} right. Money lost: {_fine(sum(losses))}.")


def _fine(amount: float) -> str:
    """Close decisions turn on parts of a cent."""
    return f"${amount:,.4f}" if 0 < amount < 1 else f"${amount:,.2f}"
