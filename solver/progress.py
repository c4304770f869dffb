"""A progress bar on standard error, shown only on a terminal and only once work is slow."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def track(steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    if not (sys.stderr and sys.stderr.isatty()):
        return steps
    from tqdm import tqdm

    bar: Iterable[T] = tqdm(steps, desc=label, total=total, delay=0.5, leave=False)
    return bar
