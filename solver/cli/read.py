"""`guts read`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from games import InputError
from games.cards import numbered
from games.drop.rules import drop_rules
from games.money import HALF_CENT, dollars
from solver.charts.text import paragraphs, table, wrap
from solver.charts.words import rules_line
from solver.cli.options import Output, RuleFlags, format_option
from solver.cli.results import choose_format, emit
from solver.files import json_file, rules_keys
from solver.opponents import HomeTable, Notebook, read_notebook, read_table
from solver.opponents.costly_hands import Declaration, own_declarations
from solver.opponents.names import typed_names
from solver.opponents.read_words import read_sentence, usual_sentence
from solver.opponents.table_file import check_replaceable, table_toml
from solver.reading.habits import LIKELY

LISTED = 5  # of the costliest hands
FORMATS = ("table", "toml", "json")


def command(
    path: Annotated[
        Path, Argument(metavar="NOTEBOOK", help="A CSV or Excel file, with a row a hand.")
    ],
    flags: RuleFlags,
    players: Annotated[
        str | None,
        Option(metavar="me,Ann,Bob", help="The table, clockwise, if only those in are listed."),
    ] = None,
    form: Annotated[str | None, format_option(FORMATS)] = None,
    output: Output = None,
) -> None:
    """Read how each player plays from a notebook of hands. -o TABLE.toml saves it for --table.

    A row is one hand. A cell is out, in, the cards of a player who was in (K9), out K9 for a fold
    that was seen, or away. Name your own column me. A short notebook has only the columns pot and
    in, with cells like 'Ann K9; me AA; Bob'. Games declared in turn need a column named dealer.
    """
    form = choose_format(form, output, FORMATS)
    if output and (form == "toml" or output.suffix.lower() == ".toml"):
        check_replaceable(output)
    rules = drop_rules(flags.rules(), "a notebook", "write its table file by hand")
    if "seats" in flags.changes() or flags.pot is not None:
        raise InputError("the notebook gives the seats and the pots: leave out --seats and --pot")
    notebook = read_notebook(path, rules, None if players is None else typed_names(players))
    home = read_table(notebook)
    costly, own_hands = _own_hands(notebook, home)
    text = f"{_reads(notebook, home)}\n\n{own_hands}"
    if form != "toml":
        emit(_json(notebook, home, costly) if form == "json" else text, output)
        return
    emit(table_toml(home), output)
    if output and output.is_file() and output.suffix:
        emit(f"{text}\n\nNext: guts chart --table {output}")


def _own_hands(notebook: Notebook, home: HomeTable) -> tuple[list[Declaration], str]:
    """The user's costly hands, and what to say of them. The reads are worth having without any."""
    if notebook.rules.legs:
        return [], wrap("A notebook has no legs in it, so your own hands are not priced.")
    try:
        own = own_declarations(notebook, home)
    except InputError as error:
        return [], wrap(f"Your own hands are not priced: {error}.")
    if not own:
        return [], wrap("To see your own costliest hands, write your cards in a column named me.")
    total = (
        f"You gave up {dollars(sum(each.cost for each in own))} in the {len(own):,} hands of "
        "yours that were priced: on average, against these players as they are now read."
    )
    if not (costly := [each for each in own if each.cost >= HALF_CENT]):
        return [], wrap(total)
    in_turn = any(each.before for each in own)
    rows = [["line", "pot", "hand", "you were", "cost", *["after"] * in_turn]]
    for each in costly[:LISTED]:
        said = "in" if each.went_in else "out"
        figures = [str(each.line), dollars(each.pot), each.hand, said, dollars(each.cost)]
        rows.append(figures + [", ".join(each.before)] * in_turn)
    return costly, f"{wrap(f'{total} The costliest:')}\n{table(rows, right=(0, 1, 4))}"


def _reads(notebook: Notebook, home: HomeTable) -> str:
    heading = [
        rules_line(home.usual_rules, ["seats"]),
        f"{numbered(len(notebook.rows), 'hand')}. {usual_sentence(home)} "
        f'"Likely" is right {LIKELY:.0%} of the time.',
        *notebook.notes,
    ]
    reads = (read_sentence(name, habits, home) for name, habits in home.everyone.items())
    return "\n".join([paragraphs(heading), "", *(wrap(read, "", "  ") for read in reads)])


def _json(notebook: Notebook, home: HomeTable, costly: list[Declaration]) -> str:
    players = [
        {"name": name, "read": read_sentence(name, habits, home)} | habits.model_dump()
        for name, habits in home.everyone.items()
    ]
    return json_file(
        "reads",
        rules_keys(home.usual_rules)
        | {"usual_pot": home.usual_pot, "hands": len(notebook.rows), "players": players}
        | {"notes": notebook.notes, "costliest": [each._asdict() for each in costly]},
    )
