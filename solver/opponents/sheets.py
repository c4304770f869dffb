"""The rows of a notebook's file, as a spreadsheet or a person saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from games.errors import InputError, located
from games.text_files import any_text, read_file

MAX_BYTES = 20_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")

POT = re.compile(r"(the )?pot( size)?\W*(usd|dollars)?\W*", re.IGNORECASE)
WHO_WENT_IN = re.compile(r"(who )?(is |was |went )?in\W*", re.IGNORECASE)
_NOT_A_FORMULA = re.compile(r"^'(?=[=+@-])")  # how a spreadsheet is told that a cell is text


class Sheet(NamedTuple):
    header: list[str]
    records: list[tuple[int, list[str]]]  # each row under it, with the line that it begins on
    delimiter: str


def read_sheet(path: Path) -> Sheet:
    content = read_file(path, MAX_BYTES, "a notebook")
    with located(f"in {path},"):
        texts = _as_csv(content) if path.suffix.lower() in WORKBOOKS else [any_text(content)]
        sheets = [sheet for text in texts if (sheet := _under_header(text))]
        if not sheets:
            raise InputError("no line names the columns: start with one like pot,me,Ann,Bob")
        if len(sheets) > 1:
            raise InputError(f"{len(sheets)} sheets hold hands: put them all in one")
    return sheets[0]


def _as_csv(workbook: bytes) -> Iterator[str]:
    """Each sheet, with a line for each of its rows."""
    from python_calamine import CalamineError, load_workbook

    try:
        book = load_workbook(io.BytesIO(workbook))
        for name in book.sheet_names:
            sheet, text = book.get_sheet_by_name(name, load_merged_cells=False), io.StringIO()
            rows = sheet.to_python(skip_empty_area=False)
            csv.writer(text).writerows(map(_cell_text, row) for row in rows)
            yield text.getvalue()
    except CalamineError as error:
        raise InputError(
            f"the workbook does not open ({error}): save it again, or as CSV"
        ) from None


def _cell_text(value: object) -> str:
    """A spreadsheet keeps the hand 95 as the number 95.0."""
    return f"{value:.12g}" if isinstance(value, float) else _tidy(str(value))


def _tidy(cell: str) -> str:
    return _NOT_A_FORMULA.sub("", " ".join(unicodedata.normalize("NFKC", cell).split()))


def _under_header(text: str) -> Sheet | None:
    """The header is the first line that names a pot, and two more columns or who went in."""
    lines = io.StringIO(text, newline="").readlines()
    for number, line in enumerate(lines, 1):
        if "pot" not in line.lower() or len(line) > csv.field_size_limit():
            continue
        for delimiter in ",;\t|":
            (typed,) = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
            cells = list(map(_tidy, typed))
            enough = sum(map(bool, cells)) > 2 or any(map(WHO_WENT_IN.fullmatch, cells))
            if enough and any(map(POT.fullmatch, cells)):
                return Sheet(cells, list(_records(lines, number, delimiter)), delimiter)
    return None


def _records(lines: Sequence[str], start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            yield line, list(map(_tidy, cells))
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line} is not CSV ({error}): check its quotation marks") from None
