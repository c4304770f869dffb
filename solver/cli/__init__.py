"""The `guts` command. Each subcommand is the function `command` of the module named after it."""

import gc
import os
import sys
from collections.abc import Sequence

INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # more than loading makes, and none of that is garbage


def main(args: Sequence[str] | None = None) -> int:
    """Run `guts` with `args`, or with the process's own, and give the exit status."""
    # The arrays are small, so a second BLAS thread only spins. NumPy reads this as it loads.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    try:
        if args is None:
            return _run_process()
        from solver.cli.app import run  # here, so that Ctrl-C while it loads is quiet too

        return run(args)
    except KeyboardInterrupt:
        return INTERRUPTED


def _run_process() -> int:
    """Run the process's own arguments, with the short cuts that suit only a whole process."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would search every package
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from solver.cli.app import run

    status = run(sys.argv[1:])
    gc.freeze()  # or Python searches all that was loaded for garbage, just before it exits
    return status
