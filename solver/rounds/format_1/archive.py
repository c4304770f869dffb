"""A saved strategy: a zip of plain arrays."""

import io
import math
import zipfile
import zlib

import numpy as np

from games.arrays import Floats
from games.rounds import RoundsRules
from solver.rounds.format_1.beliefs import Beliefs
from solver.rounds.format_1.buckets import Buckets, value_keys
from solver.rounds.format_1.sight import GRADES, TELLS, WAYS, sight_of, stance_shape
from solver.rounds.kernels import Array

MAX_BYTES = 500_000_000  # of arrays
VALUE_STEP = 1 / 512  # of the pot


class BucketStrategy:
    """A listed cell mixes as it was saved. Any other takes its best estimated action."""

    def __init__(self, rules: RoundsRules, arrays: dict[str, Array]) -> None:
        self.rules, self.buckets, self.arrays = rules, Buckets(rules), arrays
        self.blueprint = self
        self.beliefs = Beliefs.from_counts(arrays["counts/by clue"], arrays["counts/by stance"])
        order = np.argsort(arrays["cells"])
        # One more than any cell, so that every search ends on the list.
        self.cells = np.append(arrays["cells"][order], len(self.buckets))
        shares = arrays["shares"][:, order]
        self.mixes = np.pad(shares / shares.sum(axis=0), ((0, 0), (0, 1))).T

    def chances(self, tables: Array) -> Floats:
        cells = self._cells(tables)
        places = np.searchsorted(self.cells, cells)
        chances, rare = self.mixes[places], self.cells[places] != cells
        gains = self._figures(cells[rare])
        gains[:, 0] = 0
        chances[rare] = np.eye(len(self.rules.actions))[np.nanargmax(gains, axis=1)]
        return np.asarray(chances)

    def values(self, tables: Array) -> Floats:
        values = self._figures(self._cells(tables))
        values[:, 0] += 1 / self.rules.seats
        values[:, 1:] += values[:, :1]
        return np.asarray(values * tables["pots"].sum(axis=1, keepdims=True))

    def _cells(self, tables: Array) -> Array:
        return self.buckets.find(self.beliefs, sight_of(self.rules, self.arrays["edges"], tables))

    def _figures(self, cells: Array) -> Floats:
        """[cell, action] in pots: out's value over an even share, then each gain on it."""
        cell = self.buckets.features(cells)
        parts = (self.arrays[f"values/{name}"][:, k.values] for name, k in value_keys(cell).items())
        return np.where(cell.legal, sum(parts) * VALUE_STEP, np.nan).T


def open_archive(rules: RoundsRules, data: bytes) -> BucketStrategy | None:
    """None if it is damaged, too large, or for other rules."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                return None
            arrays = {
                name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name))
                for name in archive.namelist()
            }
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError, MemoryError):
        return None
    arrays.pop("allow_pickle", None)  # NumPy 2.0 and 2.1 saved that option as an array
    return BucketStrategy(rules, arrays) if _fits(rules, arrays) else None


def _fits(rules: RoundsRules, arrays: dict[str, Array]) -> bool:
    """Whether the arrays are those of a legal strategy for these rules."""
    buckets, cells = Buckets(rules), arrays.get("cells", np.zeros(0))
    rounds, seats, *stances = stance_shape(rules)
    keys, actions = value_keys(buckets.features(np.arange(0))), len(rules.actions)
    expected = {
        "edges": ((rounds, len(WAYS), GRADES - 1), "i"),
        "cells": ((cells.size,), "i"),
        "shares": ((actions, cells.size), "u"),
        "counts/by clue": ((2, rules.pots, rounds, TELLS + (rounds - 1) * GRADES, GRADES), "u"),
        "counts/by stance": ((2, rules.pots, rounds, seats, math.prod(stances), GRADES), "u"),
        **{f"values/{name}": ((actions, key.size), "i") for name, key in keys.items()},
    }
    if {name: (array.shape, array.dtype.kind) for name, array in arrays.items()} != expected:
        return False
    if rules.wild or rules.declare == "together" or ((cells < 0) | (cells >= len(buckets))).any():
        return False
    played = arrays["shares"] > 0
    return bool(played.any(axis=0).all() and not (played & ~buckets.features(cells).legal).any())
