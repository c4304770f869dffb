"""A notebook of hands, as a spreadsheet or a person saves it. `docs/notebook.md` has the form."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from games.cards import JOKER
from games.drop import DropRules
from games.drop.ranking import hands
from games.errors import InputError
from games.hands import read_hand
from games.money import parse_dollars
from games.text_files import read_text_file
from solver.opponents.names import ME, checked_names, find_name

MAX_HANDS = 100_000
MAX_BYTES = 20_000_000

_POT = re.compile(r"(the )?pot( size)?\W*(usd|dollars)?\W*")
_NOT_PLAYERS = re.compile(
    r"(#|no|nr|n|id|row|index|unnamed.*|(hand|game|deal)s?( ?(#|no|number))?|date|day|time|night"
    r"|session|(note|comment|remark)s?|dummy|table|winner|result)\W*"
)
_OUT = r"out|fold(?:s|ed)?|drop(?:s|ped)?|x|o|f|no?"
_IN = r"in|stay(?:s|ed)?|call(?:s|ed)?|i|y|yes"
_LATE = rf"late|(?:{_OUT})\W+(?:then\W+)?in"
_WORD = re.compile(rf"(?<!\w)(?:(?P<late>{_LATE})|(?P<out>{_OUT})|{_IN})(?!\w)")
_AWAY = re.compile(r"|away|absent|#?n/?a|nan|null|none")
_DASH = re.compile("[-\u2013\u2014]+")
_CLEAR_DECIMALS = re.compile(r"([.,])(?:\d{1,2}|\d{4,})$|^0?([.,])\d+$")


class Entry(NamedTuple):
    """What one player did in one hand."""

    player: int  # the column, counting players only
    went_in: bool  # when first asked
    hand: int | None  # a place in `hands(rules)`, if the cards were seen


class Row(NamedTuple):
    line: int
    pot: float
    seats: tuple[Entry, ...]  # those who were dealt in, from the first to declare


@dataclass(frozen=True)
class Notebook:
    rules: DropRules
    names: tuple[str, ...]  # clockwise; the user is "me"
    rows: tuple[Row, ...]

    @property
    def me(self) -> int | None:
        return self.names.index(ME) if ME in self.names else None


class _Columns(NamedTuple):
    pot: int
    dealer: int | None
    players: dict[int, str]
    width: int


class _Cell(NamedTuple):
    went_in: bool
    hand: int | None
    cards: list[tuple[str, str]]


def read_notebook(path: str | Path, rules: DropRules) -> Notebook:
    """Of `rules`, the seats are not used: each row has its own."""
    lines = read_text_file(Path(path), MAX_BYTES, "a notebook").splitlines(keepends=True)
    try:
        start, delimiter, header = _header(lines)
        columns = _columns(header, rules)
        records = [
            (line, cells + [""] * (columns.width - len(cells)))
            for line, cells in _records(lines, start, delimiter)
            if _holds_a_hand(cells, columns, header)
        ]
        if not 0 < len(records) <= MAX_HANDS:
            raise InputError(f"there are {len(records):,} hands: give 1 to {MAX_HANDS:,}")
        reader = _RowReader(rules, columns, [cells for _, cells in records], delimiter)
        rows = tuple(reader.row(line, cells) for line, cells in records)
    except InputError as error:
        raise InputError(f"in {path}, {error}") from None
    return Notebook(rules, reader.names, rows)


def _tidy(cells: Sequence[str]) -> list[str]:
    return [" ".join(unicodedata.normalize("NFKC", cell).split()) for cell in cells]


def _header(lines: Sequence[str]) -> tuple[int, str, list[str]]:
    """The first line that names a pot and two more columns: its number, delimiter and cells."""
    for number, line in enumerate(lines, 1):
        if "pot" not in line.lower() or len(line) > csv.field_size_limit():
            continue
        for delimiter in ",;\t|":
            cells = _tidy(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
            if any(_POT.fullmatch(cell.lower()) for cell in cells) and sum(map(bool, cells)) > 2:
                return number, delimiter, cells
    raise InputError("no line names the columns: start with one like pot,me,Ann,Bob")


def _columns(header: Sequence[str], rules: DropRules) -> _Columns:
    words = [cell.lower() for cell in header]
    pots = [place for place, word in enumerate(words) if _POT.fullmatch(word)]
    if len(pots) > 1 or words.count("dealer") > 1:
        raise InputError("two columns are both named pot, or both dealer: keep one")
    dealer = words.index("dealer") if "dealer" in words else None
    if dealer is None and rules.declare == "in-turn":
        raise InputError(f"no column is named dealer, and {rules.name} is declared in turn: add it")
    places = [
        place
        for place, word in enumerate(words)
        if word and place not in (*pots, dealer) and not _NOT_PLAYERS.fullmatch(word)
    ]
    names = checked_names([header[place] for place in places])
    width = max(place for place, word in enumerate(words) if word) + 1
    return _Columns(pots[0], dealer, dict(zip(places, names, strict=True)), width)


def _records(lines: Sequence[str], start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row after line `start`, with the line that it begins on."""
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            yield line, _tidy(cells)
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line} is not CSV ({error}): check its quotation marks") from None


def _holds_a_hand(cells: Sequence[str], columns: _Columns, header: Sequence[str]) -> bool:
    """Not a blank row, a remark, a night's title or the header again."""
    said = [cell for cell in cells if cell]
    if [cell.lower() for cell in said] == [cell.lower() for cell in header if cell]:
        return False
    if len(said) == 1 and not re.search(r"\d\s*[,;\t]\s*\w+\s*[,;\t]", said[0]):
        return False  # unless it is a whole row, typed with another delimiter
    return len(said) == 1 or any(cells[place] for place in columns.players if place < len(cells))


class _RowReader:
    """Reads each row in the light of how the whole notebook is written."""

    def __init__(
        self, rules: DropRules, columns: _Columns, records: Sequence[Sequence[str]], delimiter: str
    ) -> None:
        self.rules, self.columns = rules, columns
        self.names = tuple(columns.players.values())
        typed = {cells[place].lower() for cells in records for place in columns.players}
        self._says_out = any((word := _WORD.search(text)) and word["out"] for text in typed)
        self._decimal_mark = _decimal_mark({cells[columns.pot] for cells in records}, delimiter)
        self._cell: Callable[[str], _Cell | None] = cache(self._read_cell)
        self._check_seats = cache(lambda seats: rules.replace(seats=seats))

    def row(self, line: int, cells: Sequence[str]) -> Row:
        try:
            self._check_unnamed(cells)
            pot = _read_pot(cells[self.columns.pot], self._decimal_mark)
            return Row(line, pot, self._in_order(self._entries(cells), cells))
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None

    def _check_unnamed(self, cells: Sequence[str]) -> None:
        """A remark may follow the last column, but a declaration there is a row out of step."""
        for text in cells[self.columns.width :]:
            if _WORD.fullmatch(text.lower()) or re.fullmatch(r"\w{1,4}", text):
                raise InputError(
                    f"{text!r} is past the last column: name every player, and write a pot like "
                    "5.40 where commas part the cells"
                )

    def _entries(self, cells: Sequence[str]) -> list[Entry]:
        entries, cards = [], []
        for player, (place, name) in enumerate(self.columns.players.items()):
            try:
                cell = self._cell(cells[place].lower())
            except InputError as error:
                raise InputError(f"{name} has {cells[place][:40]!r}: {error}") from None
            if cell:
                entries.append(Entry(player, cell.went_in, cell.hand))
                cards += cell.cards
        if len(entries) < 2:
            raise InputError("fewer than two played: write out for a fold, as empty means away")
        self._check_seats(len(entries))
        _check_one_deck(cards, self.rules)
        return entries

    def _read_cell(self, text: str) -> _Cell | None:
        if _DASH.fullmatch(text) and not self._says_out:
            raise InputError("write out for a fold, and nothing for a player who was away")
        if _AWAY.fullmatch(text) or _DASH.fullmatch(text):
            return None
        word = _WORD.search(text)
        rest = _WORD.sub("", text, count=1).strip(" ()[]:,.'?-\u2013")
        if not (word or rest):
            raise InputError("write in, out, or the cards")
        try:
            hand = hands(self.rules).parse(rest) if rest else None
        except InputError as error:
            raise InputError(f"write in, out or the cards held when declaring ({error})") from None
        cards = read_hand(rest)[0] if rest else []
        if word and word["late"]:
            if not self.rules.second_chance:
                raise InputError("this game has no second chance: write in or out")
            return _Cell(False, None, cards)  # shown only for being good, so no fair sample
        return _Cell(not (word and word["out"]), hand, cards)

    def _in_order(self, entries: list[Entry], cells: Sequence[str]) -> tuple[Entry, ...]:
        if self.columns.dealer is None or self.rules.declare == "together":
            return tuple(entries)
        dealer = find_name(cells[self.columns.dealer], self.names, "the dealer")
        playing = [entry.player for entry in entries]
        if dealer not in playing:
            raise InputError(f"the dealer, {self.names[dealer]}, is away: fill in their cell")
        first = playing.index(dealer) + 1
        return (*entries[first:], *entries[:first])


def _check_one_deck(cards: Sequence[tuple[str, str]], rules: DropRules) -> None:
    for rank, count in Counter(rank for rank, _ in cards).items():
        if count > (most := rules.jokers if rank == JOKER else rules.suits):
            raise InputError(f"{count} cards of rank {rank} are shown, and the deck has {most}")
    for card, count in Counter(rank + suit for rank, suit in cards if suit).items():
        if count > 1:
            raise InputError(f"{card} is in two hands: correct one")


def _bare(amount: str) -> str:
    return re.sub(r"[\s$€£'\u2019]|usd", "", amount.lower())


def _decimal_mark(pots: set[str], delimiter: str) -> str | None:
    """The mark that the pots themselves show to be decimal. It decides what 1,200 means."""
    found = (_CLEAR_DECIMALS.search(_bare(pot)) for pot in pots)
    marks = {each[1] or each[2] for each in found if each}
    if len(marks) == 1:
        return marks.pop()
    return "." if delimiter == "," and not marks else None


def _read_pot(typed: str, decimal_mark: str | None) -> float:
    amount = _bare(typed)
    if cents := re.fullmatch(r"(\d{1,9})(c|¢|cents)", amount):
        return parse_dollars(int(cents[1]) / 100, "the pot")
    if clear := _CLEAR_DECIMALS.search(amount):
        decimal_mark = clear[1] or clear[2]
    elif decimal_mark is None and re.search("[.,]", amount):
        raise InputError(f"the pot {typed!r} may have decimals or thousands: write 1.20 or 1200")
    swapped = amount.translate(str.maketrans(".,", ",.")) if decimal_mark == "," else amount
    return parse_dollars(swapped if re.search(r"\d", amount) else typed, "the pot")
