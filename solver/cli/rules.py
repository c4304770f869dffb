"""`guts rules`: one game's rules and rulings, to read or to edit."""

from typing import Annotated

import typer

from games import Rules, catalogue, describe
from games.loading import RULES_FORMAT
from solver.charts.text import wrap
from solver.charts.words import rules_line, toml_value
from solver.cli.options import Output, RuleFlags
from solver.cli.results import choose_format, emit
from solver.cli.spots import saved_file
from solver.files import json_text, load_solution

Format = Annotated[
    str | None, typer.Option("--format", metavar="NAME", help="table, toml or json.")
]


def command(flags: RuleFlags, asked: Format = None, output: Output = None) -> None:
    """Show a game's rules and rulings, or write a rules file to edit."""
    form = choose_format(asked, output, ("table", "toml", "json"))
    path = saved_file(flags)
    rules = load_solution(path).rules if path else flags.rules()
    flags.dollars()  # no rule depends on the pot, but a bad one is refused here as everywhere
    emit({"table": rules_text, "toml": rules_toml, "json": _rules_json}[form](rules), output)


def rules_text(rules: Rules) -> str:
    heading = [typer.style(wrap(rules_line(rules)), bold=True)]
    if aliases := catalogue()[rules.game].aliases:
        heading.append(wrap(f"Also called: {', '.join(aliases)}."))
    steps = [wrap(step, f"{number:>2}. ") for number, step in enumerate(describe(rules), 1)]
    return "\n".join([*heading, "", *steps])


def rules_toml(rules: Rules) -> str:
    """Every rule under a comment that explains it. `load_rules` reads it back."""
    fields = type(rules).model_json_schema()["properties"]
    parts = [
        "# Rules for guts-solver. Use this file in place of a game: guts chart FILE.toml\n"
        "# A rule that you delete keeps its usual setting.\n"
        f"format = {RULES_FORMAT}"
    ]
    for key, value in rules.model_dump().items():
        comment = fields[key]["description"]
        if allowed := fields[key].get("items", fields[key]).get("enum"):
            comment += f" Choose from {', '.join(map(toml_value, allowed))}."
        parts.append(f"{wrap(comment, '# ', '# ')}\n{key} = {toml_value(value)}")
    return "\n\n".join(parts)


def _rules_json(rules: Rules) -> str:
    return json_text({"rules": rules.model_dump(), "description": describe(rules)})
