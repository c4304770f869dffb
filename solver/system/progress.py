"""A progress bar on standard error, shown only on a terminal and only once work is slow."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def track(
    steps: Iterable[T],
    label: str,
    total: int | None = None,
    *,
    done: int = 0,
    at_once: bool = False,
) -> Iterable[T]:
    """`done` steps came before these. Work that is sure to be slow is shown `at_once`."""
    if not (sys.stderr and sys.stderr.isatty()):
        return steps
    from tqdm import tqdm

    bar: Iterable[T] = tqdm(
        steps, desc=label, total=total, initial=done, delay=0 if at_once else 0.5, leave=False
    )
    return bar
