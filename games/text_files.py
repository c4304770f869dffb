"""Reading a small text file that a user wrote."""

from pathlib import Path

from games.errors import InputError


def read_text_file(path: Path, most_bytes: int, what: str) -> str:
    """`what` names its contents in an error. A pipe has no size, so the limit is on the read."""
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot read {path}: {cause}; check the path") from None
    if len(content) > most_bytes:
        raise InputError(f"{path} is over {most_bytes:,} bytes: is it {what}?")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it again as UTF-8") from None
