"""Long jobs that save their work as they go, and pick it up again.

A checkpoint is a zip of plain arrays. Its name is a digest of everything that its contents
depend on, this package's own source included, so an old or foreign one is never opened.
"""

import hashlib
import io
import json
import os
import time
import zipfile
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np

from games.errors import InputError
from solver.output import write_whole
from solver.progress import track
from solver.rounds.estimates import Arrays

SECONDS_BETWEEN_SAVES = 10.0
MAX_BYTES = 500_000_000  # of arrays in one archive
SOURCES = ("games/cards.py", "games/rounds/*.py", "solver/cfr.py", "solver/rounds/*.py")


class Job(Protocol):
    def step(self, rng: np.random.Generator) -> None: ...

    def state(self) -> Arrays:
        """Everything that a step changes."""

    def restore(self, state: Arrays) -> None: ...

    def result(self) -> Arrays: ...


def run(label: str, inputs: object, steps: int, start: Callable[[], Job]) -> Arrays:
    """The result of a job, which `inputs`, a JSON value, must tell apart from every other."""
    key = _digest(json.dumps([label, inputs, steps, np.__version__, _source_digest()]).encode())
    path = cache_folder() / f"{key}.npz"
    saved = _read(path, key)
    done = int(saved.get("steps", 0))
    if done == steps:
        return part(saved, "result")
    job, last_save = start(), time.monotonic()
    if done:
        job.restore(part(saved, "state"))
    else:
        _write(path, key, 0, {})  # so that a folder that cannot be written is refused at once
    for step in track(range(done, steps), label):
        job.step(np.random.default_rng([zlib.crc32(label.encode()), step]))
        if time.monotonic() - last_save >= SECONDS_BETWEEN_SAVES and step + 1 < steps:
            _write(path, key, step + 1, nest(state=job.state()))
            last_save = time.monotonic()
    result = job.result()
    _write(path, key, steps, nest(result=result), compress=True)
    return result


def cache_folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "guts-solver"
    return Path(os.environ.get("GUTS_CACHE") or usual).expanduser()


def nest(**parts: Arrays) -> Arrays:
    """Several sets of arrays as one. `part` gets each back."""
    return {f"{name}/{key}": array for name, each in parts.items() for key, array in each.items()}


def part(arrays: Arrays, name: str) -> Arrays:
    prefix = f"{name}/"
    return {key.removeprefix(prefix): a for key, a in arrays.items() if key.startswith(prefix)}


def to_bytes(arrays: Arrays, compress: bool) -> bytes:
    buffer = io.BytesIO()
    (np.savez_compressed if compress else np.savez)(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def from_bytes(data: bytes) -> Arrays:
    """The arrays in an archive, or none if it is damaged or too large."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                return {}
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name))
                for name in archive.namelist()
            }
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError, MemoryError):
        return {}


def _read(path: Path, key: str) -> Arrays:
    try:
        saved = from_bytes(path.read_bytes())
    except OSError:
        return {}
    return saved if str(saved.get("key")) == key else {}


def _write(path: Path, key: str, steps: int, arrays: Arrays, compress: bool = False) -> None:
    data = to_bytes(arrays | {"key": np.array(key), "steps": np.array(steps)}, compress)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data)
    except (OSError, InputError):
        raise InputError(
            f"cannot keep checkpoints in {path.parent}: "
            "set GUTS_CACHE to a folder that you can write and that has room"
        ) from None


@cache
def _source_digest() -> str:
    root = Path(__file__).parents[2]
    paths = sorted(path for pattern in SOURCES for path in root.glob(pattern))
    return _digest(b"".join(path.read_bytes() for path in paths))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
