"""Independent pieces of work, spread over the machine's cores.

A result must not depend on where it is worked out. Results come in order, with a progress bar.
"""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from math import ceil
from typing import TypeVar

from solver.system.progress import track

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORTH_PROCESSES = 4.0  # the seconds of work that must seem to be left, to repay starting them
_WORTH_THREADS = 0.4  # of a batch


def each(work: Callable[[Item], Result], items: Sequence[Item], label: str) -> Iterator[Result]:
    """In other processes, once the work proves slow. It and its results are then pickled."""
    return track(_Processes().map(work, items), label, len(items))


def in_waves(
    work: Callable[[Item], Result], waves: Sequence[Sequence[Item]], label: str
) -> Iterator[list[Result]]:
    """As `each`, where a wave's work may use what the caller has made of the waves before."""
    processes, left = _Processes(), sum(map(len, waves))
    for wave in track(waves, label):
        left -= len(wave)
        yield list(processes.map(work, wave, later=left))


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], label: str
) -> Iterator[Result]:
    """For pieces that take milliseconds or more, mostly in NumPy or in compiled loops."""
    if len(items) < 2:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor  # joblib takes 0.1 s to load, and polls

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield from track(pool.map(work, items), label, len(items))


def pieces(batches: float) -> int:
    """How many to cut so many full batches of work into: pairs, unless it is too small to share."""
    return 2 * ceil(batches / 2) if batches > _WORTH_THREADS else 1


class _Processes:
    """They are started once the pieces that were done here show that it will pay."""

    def __init__(self) -> None:
        self.done, self.spent, self.started = 0, 0.0, False

    def map(
        self, work: Callable[[Item], Result], items: Sequence[Item], later: int = 0
    ) -> Iterator[Result]:
        for place, item in enumerate(items):
            left = len(items) - place
            # The first piece often pays for what the others then share, so alone it counts half.
            slow = self.spent / max(self.done, 2) * (left + later) > _WORTH_PROCESSES
            if self.done and left > 1 and (slow or self.started):
                from joblib import Parallel, delayed

                self.started = True
                yield from Parallel(-1, return_as="generator")(map(delayed(work), items[place:]))
                return
            start = time.process_time()
            result = work(item)
            self.done, self.spent = self.done + 1, self.spent + time.process_time() - start
            yield result
