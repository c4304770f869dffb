"""No command loses a file."""

import os
from pathlib import Path

import pytest

from games import InputError
from solver.system.output import write_whole

STRATEGY = '{"format": 1, "kind": "strategy", "seats": 2, "spots": [{"go_in": "22+"}]}'


@pytest.mark.parametrize("name", ["s.json", "./folder/../s.json", "soft.json", "hard.json"])
def test_a_solution_is_not_overwritten_by_its_own_advice(guts, refused, name):
    guts("solve --seats 2 -o s.json")
    saved = Path("s.json").read_bytes()
    Path("folder").mkdir()
    Path("soft.json").symlink_to("s.json")
    Path("hard.json").hardlink_to("s.json")
    assert "would overwrite s.json" in refused(f"advise AA s.json -o {name}")
    assert Path(name).read_bytes() == saved


@pytest.mark.parametrize(
    ("command", "name", "text"),
    [
        ("chart ours.toml --format csv", "ours.toml", "cap = 5"),
        ("rules ours.toml", "ours.toml", "cap = 5  # agreed in May"),
        ("match --seats 2 --bot never --bot al.json", "al.json", STRATEGY),
        ("simulate --seats 2 --against al.json", "al.json", STRATEGY),
        ("exploit --seats 2 --rule al.txt", "al.txt", "22+"),
    ],
)
def test_no_file_that_a_command_reads_is_overwritten(refused, command, name, text):
    Path(name).write_text(text)
    assert "would overwrite" in refused(f"{command} -o {name}")
    assert Path(name).read_text() == text


def test_a_dash_is_standard_output(guts):
    assert guts("solve --seats 2 -o -") == guts("solve --seats 2")
    assert not list(Path().iterdir())


def test_a_log_that_is_open_for_appending_keeps_its_lines(tmp_path):
    log = tmp_path / "log"
    log.write_text("first\n")
    with log.open("a") as stream:
        (tmp_path / "stdout").symlink_to(f"/dev/fd/{stream.fileno()}")  # as /dev/stdout is
        write_whole(tmp_path / "stdout", "second\n")
    assert log.read_text() == "first\nsecond\n"


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_keeps_its_permissions_and_its_links(tmp_path, mode):
    path, link = tmp_path / "private", tmp_path / "link"
    path.touch()
    path.chmod(mode)
    link.symlink_to(path)
    write_whole(link, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777, link.is_symlink()) == ("new", mode, True)


def test_a_read_only_file_is_left_alone(tmp_path, monkeypatch):
    (tmp_path / "kept").write_text("old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # the tests may run as root
    with pytest.raises(InputError, match="read-only"):
        write_whole(tmp_path / "kept", "new")


def test_a_path_that_cannot_hold_a_file_is_refused(guts, refused):
    Path("loop").symlink_to("loop")
    for name in ("loop", "loop/in.txt", "x" * 300, "x" * 300 + "/in.txt"):
        assert "cannot write" in refused(f"solve --seats 2 -o {name}")
        with pytest.raises(InputError, match="cannot write"):
            write_whole(name, "text")
    assert guts(f"solve --seats 2 -o {'x' * 250}.csv").status == 0
