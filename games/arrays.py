"""Names for the kinds of array that the project passes around."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def plain(value: object) -> object:
    """A NumPy number or array as Python's own. Anything else is left as it is."""
    if isinstance(value, np.floating) or (
        isinstance(value, np.ndarray) and value.dtype.kind == "f"
    ):
        # By way of text, so that 0.1 in 32 bits is still 0.1.
        return np.asarray(value).astype(str).astype(float).tolist()
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def distinct(values: ArrayLike) -> NDArray[Any]:
    """In order. Plain `np.unique` imports masked arrays, which takes as long as a small solve."""
    return np.unique(values, return_counts=True)[0]


def adding_up(rows: Ints, columns: Ints, amounts: Any, shape: tuple[int, int]) -> Any:
    """A sparse matrix, in which amounts for the same entry are added."""
    from scipy.sparse import csr_array

    rows, columns, amounts = map(np.ravel, np.broadcast_arrays(rows, columns, amounts))
    return csr_array((amounts, (rows, columns)), shape)
