"""`guts rules`: one game's rules and rulings, to read or to edit."""

from collections.abc import Iterator
from typing import Annotated

import typer

from games import Rules, catalogue, describe
from games.loading import RULES_FORMAT, changed_rules
from solver.charts.text import wrap
from solver.charts.words import rules_line, toml_value
from solver.cli.options import Output, RuleFlags, format_option
from solver.cli.results import choose_format, emit
from solver.files import json_text, load_solution

FORMATS = ("table", "toml", "json")


def command(
    flags: RuleFlags,
    asked: Annotated[str | None, format_option(FORMATS)] = None,
    output: Output = None,
) -> None:
    """Show a game's rules, rulings and switches, or write a rules file to edit."""
    form = choose_format(asked, output, FORMATS)
    path = flags.saved_file()
    rules = load_solution(path).rules if path else flags.rules()
    flags.dollars()  # no rule depends on the pot, but a bad one is refused here as everywhere
    emit({"table": rules_text, "toml": rules_toml, "json": _rules_json}[form](rules), output)


def rules_text(rules: Rules) -> str:
    heading = [typer.style(wrap(rules_line(rules)), bold=True)]
    if aliases := catalogue()[rules.game].aliases:
        heading.append(wrap(f"Also called: {', '.join(aliases)}."))
    steps = [wrap(step, f"{number:>2}. ") for number, step in enumerate(describe(rules), 1)]
    return "\n".join([*heading, "", *steps, "", *_switches(rules)])


def _switches(rules: Rules) -> Iterator[str]:
    yield typer.style("Switches, as they are set now", bold=True)
    yield wrap("Change one with --set KEY=VALUE, or in a rules file (--format toml writes one).")
    own = {*catalogue()[rules.game].settings, *changed_rules(rules)} - {"name"}
    subjects: dict[str, list[str]] = {}
    for key, value, meaning in _explained(rules):
        subject = "This game's own" if key in own else rules.about(key).subject
        lines = wrap(f"{key} = {value}", "  ", " " * 8), wrap(meaning, " " * 6)
        subjects[subject] = [*subjects.get(subject, ()), *(lines if key != "game" else ())]
    for subject in sorted(subjects, key=lambda subject: subject != "This game's own"):
        yield from ("", typer.style(subject, bold=True), *subjects[subject])


def _explained(rules: Rules) -> Iterator[tuple[str, str, str]]:
    """Each rule's key, its value as TOML, and what it means."""
    fields = type(rules).model_json_schema()["properties"]
    for key, value in rules.model_dump().items():
        field = fields[key].get("items", fields[key])
        meaning = fields[key].get("description", "")
        if allowed := field.get("enum"):
            meaning += f" Choose from {', '.join(map(toml_value, allowed))}."
        elif "minimum" in field and "maximum" in field:
            meaning += f" From {field['minimum']} to {field['maximum']}."
        yield key, toml_value(value), meaning


def rules_toml(rules: Rules) -> str:
    """Every rule under a comment that explains it. `load_rules` reads it back."""
    parts = [
        "# Rules for guts-solver. Use this file in place of a game: guts chart FILE.toml\n"
        "# A rule that you delete keeps its usual setting.\n"
        f"format = {RULES_FORMAT}"
    ]
    for key, value, meaning in _explained(rules):
        parts.append(f"{wrap(meaning, '# ', '# ')}\n{key} = {value}")
    return "\n\n".join(parts)


def _rules_json(rules: Rules) -> str:
    return json_text({"rules": rules.model_dump(), "description": describe(rules)})
