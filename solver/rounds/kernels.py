"""How the sampling loops are compiled.

They take records, which Numba passes as bare pointers with constant shapes. Arrays would carry
reference counts, which threads fight over.
"""

import hashlib
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import numba
from numba.extending import register_jitable

Record = Any  # one item of a structured array; in a kernel, its fields are attributes
Array = Any  # of records, or of numbers in whichever type is quickest

# Sums may be taken in any order, so that they can use vector instructions.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz"}}
_COMPILED = "kernels lookups tables inputs network estimates self_play matrix_game"
_SOURCES = b"".join(Path(__file__).with_stem(name).read_bytes() for name in _COMPILED.split())

# For functions that only kernels call, and those of them that are shorter than a call.
# An inlined function must call no inner one, or Numba compiles all that lies below it again.
inner: Callable[[Callable[..., Any]], Any] = register_jitable(**_OPTIONS)
inlined: Callable[[Callable[..., Any]], Any] = register_jitable(forceinline=True, **_OPTIONS)


def kernel(function: Callable[..., None]) -> Callable[..., None]:
    """A function that Python calls. Its machine code is kept on disk for the next run."""
    # Numba notices changes to a function's own file only, and names its cache after the function.
    function.__qualname__ += "_" + hashlib.sha256(_SOURCES).hexdigest()[:12]
    try:
        compiled = numba.njit(function, cache=True, nogil=True, **_OPTIONS)
    except RuntimeError:  # there is nowhere to keep it
        compiled = numba.njit(function, nogil=True, **_OPTIONS)

    @wraps(function)
    def run(*arguments: Any) -> None:
        try:
            compiled(*arguments)
        except Exception:  # no kernel raises, but a damaged file of machine code can raise anything
            compiled.recompile()  # which forgets what was kept
            compiled(*arguments)

    return run
