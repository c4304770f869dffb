"""Independent pieces of work, spread over the machine's cores once they prove slow."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from solver.system.progress import track

Item = TypeVar("Item")
Result = TypeVar("Result")

# The seconds of work that must seem to be left, to repay starting the helpers.
_WORTH_PROCESSES, _WORTH_THREADS = 4.0, 0.5


def each(
    work: Callable[[Item], Result], items: Sequence[Item], label: str, *, threads: bool = False
) -> Iterator[Result]:
    """`work` on each of `items`, in order, with a progress bar.

    The result must not depend on where it runs. `threads` share memory, and suit work that is
    mostly on large arrays. Otherwise the work and its results are pickled.
    """
    return track(_results(work, items, threads), label, len(items))


def _results(
    work: Callable[[Item], Result], items: Sequence[Item], threads: bool
) -> Iterator[Result]:
    spent, worth_it = 0.0, _WORTH_THREADS if threads else _WORTH_PROCESSES
    for done, item in enumerate(items):
        left = len(items) - done
        # The first piece often pays for what the others then share, so alone it counts half.
        if done and left > 1 and spent / max(done, 2) * left > worth_it:
            from joblib import Parallel, delayed

            cores = Parallel(-1, prefer="threads" if threads else None, return_as="generator")
            yield from cores(map(delayed(work), items[done:]))
            return
        start = time.thread_time()
        result = work(item)
        spent += time.thread_time() - start
        yield result
