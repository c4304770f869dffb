"""One line of progress on standard error, shown only on a terminal and only once work is slow.

A thread redraws it, so that it moves however long a step takes.
"""

import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")

PATIENCE, TICK = 1.0, 0.2  # seconds: before anything is shown, and between one drawing and the next
_WIDTH = 20  # of the bar


@dataclass(eq=False)
class _Task:
    label: str
    total: int | None
    done: int
    began: float = field(default_factory=time.monotonic)


_tasks: list[_Task] = []  # those under way, from the outermost in
_drawing = threading.Lock()


def track(
    steps: Iterable[T], label: str, total: int | None = None, *, done: int = 0
) -> Iterator[T]:
    """`done` steps came before these."""
    with working(
        label, len(steps) if total is None and isinstance(steps, Sized) else total
    ) as task:
        task.done = done
        for step in steps:
            yield step
            task.done += 1


@contextmanager
def working(label: str, total: int | None = None) -> Iterator[_Task]:
    """For work whose length is not known, which any `track` within it will say more of."""
    task = _Task(label, total, 0)
    if sys.stderr and sys.stderr.isatty() and not _is_helper():
        with _drawing:
            _tasks.append(task)
            if len(_tasks) == 1:
                threading.Thread(target=_redraw, args=[task], daemon=True).start()
    try:
        yield task
    finally:
        if _tasks[:1] == [task]:
            clear()
        with _drawing:
            _tasks[:] = [each for each in _tasks if each is not task]


def clear() -> None:
    """End the line, before anything else is written."""
    with _drawing:
        if _tasks and time.monotonic() - _tasks[0].began > PATIENCE:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
        _tasks.clear()


def _is_helper() -> bool:
    """Whether this process works for another, which shows the progress."""
    processes = sys.modules.get("multiprocessing")
    return bool(processes and processes.parent_process())


def _redraw(outermost: _Task) -> None:
    time.sleep(PATIENCE)
    while _tasks[:1] == [outermost]:
        line = _line(time.monotonic() - outermost.began)
        with _drawing:
            if _tasks[:1] == [outermost]:
                sys.stderr.write(f"\r{line}\x1b[K")
                sys.stderr.flush()
        time.sleep(TICK)


def _line(seconds: float) -> str:
    """The outermost task that has a length; with none, a block that goes round."""
    from tqdm import tqdm

    tasks, width = list(_tasks), os.get_terminal_size(2).columns or 80
    if task := next((each for each in tasks if (each.total or 0) > 1), None):
        counts = "{l_bar}{bar}| {n_fmt}/{total_fmt} [{elapsed}]"
        return str(
            tqdm.format_meter(
                task.done, task.total, seconds, width - 1, task.label, bar_format=counts
            )
        )
    bar = (" " * (int(seconds / TICK) % _WIDTH) + "#").ljust(_WIDTH)
    label = tasks[-1].label if tasks else ""
    return f"{label}: |{bar}| [{tqdm.format_interval(seconds)}]"[: width - 1]
