"""The `guts` command. Each subcommand is the function `command` of the module named after it."""

import os
import sys
from collections.abc import Sequence

INTERRUPTED = 130


def main(args: Sequence[str] | None = None) -> int:
    """Run `guts` with `args`, or with the process's own, and give the exit status."""
    # The arrays are small, so a second BLAS thread only spins. NumPy reads this as it loads.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    try:
        from solver.cli.app import run  # here, so that Ctrl-C while it loads is quiet too

        return run(sys.argv[1:] if args is None else args)
    except KeyboardInterrupt:
        return INTERRUPTED
