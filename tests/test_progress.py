import os
import sys
import threading

from solver.system import progress


def test_a_terminal_sees_the_line_move_within_one_step_and_then_go(monkeypatch):
    drawn, twice = [], threading.Event()

    class Terminal:
        isatty, flush = (lambda _: True), (lambda _: None)

        def write(self, text):
            drawn.append(text)
            if len(set(drawn)) > 1:
                twice.set()

    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(os, "get_terminal_size", lambda _: os.terminal_size((80, 24)))
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setattr(progress, "TICK", 0.001)
    with progress.working("Solving"):
        assert twice.wait(30)
    assert drawn[0].startswith("\rSolving: |")
    assert drawn[-1] == "\r\x1b[K"


def test_nothing_is_drawn_where_there_is_no_terminal(capsys):
    assert list(progress.track(range(3), "Counting")) == [0, 1, 2]
    assert capsys.readouterr().err == ""
