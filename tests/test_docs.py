"""The examples in the README and the docs do what they say."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from solver.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_python(code, names, page):
    if not code.startswith(">>>"):
        exec(compile(code, page.name, "exec"), names)
        return
    example = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
    report = []
    doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(
        example, out=report.append, clear_globs=False
    )
    assert not report, "".join(report)
    names.update(example.globs)


def run_console(session, capfd):
    for command, wanted in re.findall(
        r"^\$ guts (.*)\n((?:(?!\$ guts).*\n)*)", session, re.MULTILINE
    ):
        capfd.readouterr()
        status = main(shlex.split(command))
        printed = "".join(capfd.readouterr())
        pattern = ".*".join(map(re.escape, re.split(r"\s*\.\.\.\s*", wanted.strip())))
        assert re.fullmatch(pattern, printed.strip(), re.DOTALL), f"guts {command}\n{printed}"
        assert status != 2 or "guts: " in wanted, f"guts {command}\n{printed}"


@every_page
def test_examples(page, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
        if language == "python":
            run_python(code, names, page)
        elif language == "console":
            run_console(code, capfd)
        elif named := re.match(rf"# (\S+\.{language})\n", code):
            Path(named[1]).write_text(code)


@every_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target


def test_the_readme_lists_every_page():
    assert all(f"(docs/{page.name})" in PAGES[0].read_text() for page in PAGES[1:])
