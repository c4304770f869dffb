"""Files are written whole or not at all."""

import os
from pathlib import Path

from games.errors import InputError


def write_whole(path: str | Path, content: str | bytes) -> None:
    """Write beside `path`, then rename, so that an interruption leaves the old file as it was."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(path)
    try:
        if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
            target.write_bytes(data)
            return
        target = target.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}; choose another path") from None
