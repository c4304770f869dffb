"""Reading a small text file that a user wrote."""

from pathlib import Path

from games.errors import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def read_file(path: Path, most_bytes: int, what: str) -> bytes:
    """`what` names its contents in an error. A pipe has no size, so the limit is on the read."""
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot read {path}: {cause}; check the path") from None
    if len(content) > most_bytes:
        raise InputError(f"{path} is over {most_bytes:,} bytes: is it {what}?")
    return content


def check_format(path: Path, version: int, newest: int) -> None:
    if version > newest:
        raise InputError(
            f"{path} is in format {version}, and this release reads format {newest}: "
            "upgrade guts-solver"
        )


def any_text(content: bytes) -> str:
    """As Excel, Notepad or anything else saves it."""
    import chardet

    encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
    return content.decode(encoding["encoding"] or "utf-8", "replace")
