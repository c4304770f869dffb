"""Files are written whole or not at all, and keep their permissions."""

import errno
import os
import stat
from contextlib import suppress
from pathlib import Path

from games.errors import InputError

DRAFTS = f".guts-{'[0-9a-f]' * 16}.part"
_MOST_LINKS = 40


def write_whole(path: str | Path, content: str | bytes) -> None:
    """Write so that an interruption leaves the old file as it was."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(path)
    try:
        old = _status(target)
        if (descriptor := _descriptor(target)) is not None:
            with open(descriptor, "wb", closefd=False) as stream:  # goes on where `>>` left off
                stream.write(data)
        elif old and not stat.S_ISREG(old.st_mode):  # a pipe or a device cannot be replaced
            target.write_bytes(data)
        else:
            _replace(target.resolve(), old, data)
    except (OSError, ValueError) as error:
        raise _refusal(path, error) from None


def check_writable(path: Path) -> None:
    """Refuse a path that cannot take a file, before the work that would fill it."""
    try:
        old = _status(path)
        if (old and stat.S_ISDIR(old.st_mode)) or not path.resolve().parent.is_dir():
            raise InputError(f"cannot write {path}: name a file in a folder that exists")
    except OSError as error:
        raise _refusal(path, error) from None


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None


def _descriptor(path: Path) -> int | None:
    """The open file that a path such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name) if path.exists() else None
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _replace(target: Path, old: os.stat_result | None, data: bytes) -> None:
    """Write beside `target`, then rename."""
    if old and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
    draft = target.with_name(f".guts-{os.urandom(8).hex()}.part")
    try:
        draft.touch(0o600 if old else 0o666, exist_ok=False)
        draft.write_bytes(data)
        if old:
            with suppress(OSError, AttributeError):  # not every user, or system, can set an owner
                os.chown(draft, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
            draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _refusal(path: str | Path, error: Exception) -> InputError:
    cause = getattr(error, "strerror", None) or error
    return InputError(f"cannot write {path}: {cause}; choose another path")
