"""Imports run one way: rules, then solvers, then what is built on solutions."""

import ast
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent
SOLVERS = ("solver.drop", "solver.trade", "solver.rounds")
BELOW_SOLVERS = {"algorithms", "results", "system"}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("games", "solver")
    for path in (ROOT / package).rglob("*.py")
}


@cache
def imported(module):
    """Wherever the import stands: inside a function, or only for types, too."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text())):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                found.add(inner if inner in MODULES else node.module)
    return found & MODULES.keys()


def test_no_import_leads_round_in_a_circle():
    imports = {module: imported(module) for module in MODULES}
    assert len(list(TopologicalSorter(imports).static_order())) == len(MODULES)


def test_the_rules_know_nothing_of_solving():
    used = {other for module in MODULES if module.startswith("games") for other in imported(module)}
    assert not [module for module in used if module.startswith("solver")]


def test_a_solver_imports_no_other_and_nothing_that_is_built_on_solutions():
    for solver in SOLVERS:
        used = {
            other for module in MODULES if module.startswith(solver) for other in imported(module)
        }
        outside = {m for m in used if m.startswith("solver") and not m.startswith(solver)}
        assert {module.split(".")[1] for module in outside} <= BELOW_SOLVERS
