"""Slow results, kept in the user's cache folder so that nothing is solved twice.

An entry is an .npz file of plain arrays and JSON. Its name is a digest of its key and of the code
that made it, so a stale one is never opened. The cache only ever saves time: an entry that is
damaged is a miss, and a folder that cannot be written is passed over.
"""

import io
import json
import os
import time
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic_core import to_json

from games.errors import InputError
from games.rules import Rules
from solver.system import fingerprint
from solver.system.fingerprint import digest
from solver.system.output import DRAFTS, write_whole

Values = dict[str, Any]  # each a NumPy array or a JSON value

MAX_BYTES = 1_000_000_000  # past this, the entries that have gone longest unused are dropped
SLOW_SECONDS = 0.1  # anything quicker is not worth a file
ALL_CODE = ("games/**/*.py", "solver/**/*.py")  # the source that a result may depend on
_ENTRIES = "[0-9a-f]" * 32 + ".npz"
_OURS = "guts-"  # starts an entry's name
_ABANDONED_SECONDS = 3600  # a draft this old was left by a writer that was killed
_HEAD = "head.json"


class CacheFile(NamedTuple):
    path: Path
    size: int  # in bytes
    used: float  # when it was last written or read, in seconds since the epoch


def remember(
    key: object, compute: Callable[[], Values], code: tuple[str, ...] = ALL_CODE
) -> Values:
    """The values kept under `key`; else `compute`'s, which are kept if they were slow to get."""
    if (values := fetch(key, code)) is not None:
        return values
    start = time.perf_counter()
    values = compute()
    if time.perf_counter() - start >= SLOW_SECONDS:
        store(key, values, code)
    return values


def fetch(key: object, code: tuple[str, ...] = ALL_CODE) -> Values | None:
    """The values kept under `key`, if any. Tuples among the JSON values come back as lists."""
    path = _path(key, code)
    try:
        with zipfile.ZipFile(path) as archive:  # `read` checks each part against its checksum
            head = json.loads(archive.read(_HEAD))
            arrays = {
                name: np.lib.format.read_array(io.BytesIO(archive.read(f"{name}.npy")))
                for name in head["arrays"]
            }
        values: Values = head["values"] | arrays
    except Exception:  # damage can raise almost anything, and all of it means the same
        return None
    with suppress(OSError):
        os.utime(path)
    return values if head.get("name") == path.name and not fingerprint.rules_are_patched() else None


def store(
    key: object,
    values: Mapping[str, Any],
    code: tuple[str, ...] = ALL_CODE,
    *,
    compress: bool = False,
) -> bool:
    """Keep `values` under `key`, in place of any before. Says whether they were kept.

    `key` is any nest of plain values, rules and arrays. Start it with a few words that say what
    the entry is, which `guts cache` shows.
    """
    path = _path(key, code)
    data = _archive({"name": path.name, "about": _about(key)}, values, compress)
    if len(data) > MAX_BYTES or fingerprint.rules_are_patched():
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data)
        _trim()
    except (OSError, InputError):
        return False
    return True


def folder() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME", ""))  # its standard ignores a relative path
    usual = (home if home.is_absolute() else Path("~/.cache")) / "guts-solver"
    return Path(os.path.expanduser(os.environ.get("GUTS_CACHE") or usual))  # noqa: PTH111


def entries() -> list[CacheFile]:
    """The latest used first. A user's own file is never among them, and so is never removed."""
    unmarked = [each for each in _files(_ENTRIES) if _head(each.path).get("name") == each.path.name]
    return sorted(_files(_OURS + _ENTRIES) + unmarked, key=lambda each: -each.used)


def about(entry: CacheFile) -> str:
    """What an entry holds, in a few words."""
    return str(_head(entry.path).get("about", "damaged"))


def clear() -> list[CacheFile]:
    """Remove every entry, and give those that there were."""
    removed = entries()
    try:
        for entry in (*removed, *_abandoned_drafts()):
            entry.path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot clear {folder()}: {error.strerror}; check its owner") from None
    return removed


def _head(path: Path) -> Values:
    try:
        with zipfile.ZipFile(path) as archive:
            return dict(json.loads(archive.read(_HEAD)))
    except Exception:
        return {}


def _path(key: object, code: tuple[str, ...]) -> Path:
    kinds = [fingerprint.of_kind(rules) for rules in _rules_in(key)]
    whole = [key, kinds, np.__version__, fingerprint.of_files(code)]
    return folder() / f"{_OURS}{digest(to_json(whole, fallback=_plain_key))}.npz"


def _rules_in(key: object) -> list[Rules]:
    if isinstance(key, list | tuple):
        return [rules for part in key for rules in _rules_in(part)]
    return [key] if isinstance(key, Rules) else []


def _plain_key(array: Any) -> Any:
    if isinstance(array, np.generic):
        return array.item()
    return [array.dtype.str, array.shape, digest(array.tobytes())]


def _about(key: object) -> str:
    """The first words of a key, and the game and seats of any rules in it."""
    parts = key if isinstance(key, list | tuple) else [key]
    tables = [f"{part.game}, {part.seats} seats" for part in _rules_in(key)]
    return ": ".join([part for part in parts[:1] if isinstance(part, str)] + tables[:1])


def _archive(head: Values, values: Mapping[str, Any], compress: bool) -> bytes:
    arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
    plain = {name: value for name, value in values.items() if name not in arrays}
    head = head | {"arrays": list(arrays), "values": plain}
    buffer, method = io.BytesIO(), zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with zipfile.ZipFile(buffer, "w", method, compresslevel=1) as archive:
        archive.writestr(_HEAD, json.dumps(head, default=lambda number: number.tolist()))
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as part:
                np.lib.format.write_array(part, array, allow_pickle=False)
    return buffer.getvalue()


def _trim() -> None:
    total = 0
    for entry in entries():
        total += entry.size
        if total > MAX_BYTES:
            entry.path.unlink(missing_ok=True)
    for draft in _abandoned_drafts():
        draft.path.unlink(missing_ok=True)


def _abandoned_drafts() -> list[CacheFile]:
    return [draft for draft in _files(DRAFTS) if time.time() - draft.used > _ABANDONED_SECONDS]


def _files(pattern: str) -> list[CacheFile]:
    found = []
    with suppress(OSError):
        for path in folder().glob(pattern):
            with suppress(OSError):  # another process may have just removed it
                status = path.stat()
                found += [CacheFile(path, status.st_size, status.st_mtime)] * path.is_file()
    return found
