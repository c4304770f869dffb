"""How the sampling loops are compiled.

They allocate nothing and take records, which Numba passes as bare pointers. So they can do
without reference counts, which threads would otherwise fight over.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

Record = Any  # one item of a structured array; in a kernel, its fields are attributes
Array = Any  # of records, or of numbers in whichever type is quickest

_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))


def inner(function: Callable[..., Any]) -> Any:
    """A function that only kernels call."""
    return numba.njit(function, no_cpython_wrapper=True, **_OPTIONS)


def inlined(function: Callable[..., Any]) -> Any:
    """An inner function so short that a call would cost more than its work."""
    return numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)


def kernel(function: Callable[..., Any]) -> Any:
    """A function that Python calls. Its machine code is kept on disk for the next run."""
    # Numba notices changes to a function's own file only, and names its cache after the function.
    function.__qualname__ += "_" + hashlib.sha256(_SOURCES).hexdigest()[:12]
    try:
        return numba.njit(function, cache=True, **_OPTIONS)
    except RuntimeError:  # there is nowhere to keep it
        return numba.njit(function, **_OPTIONS)
