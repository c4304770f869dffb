"""What a sheet's columns and blanks mean: from either form of notebook to a cell a player."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from games.drop import DropRules
from games.errors import InputError, located, shown
from games.loading import game_named
from solver.opponents.names import ME, checked_names, named_entries
from solver.opponents.sheets import POT, WHO_WENT_IN, Sheet

OUT = r"out|fold(?:s|ed)?|drop(?:s|ped)?|x|o|f|no?"
IN = r"in|stay(?:s|ed)?|call(?:s|ed)?|i|y|yes"
AWAY = re.compile(r"|away|absent|#?n/?a|nan|null|none|[-\u2013\u2014]+")

_FOLD = re.compile(rf"(?<!\w)(?:{OUT})(?!\w)")
_DECLARATION = re.compile(r"\b(?:in|out|fold)\b|^[tjqka][2-9tjqka]+$")
_YES_OR_NO = {"", "y", "yes", "n", "no", "true", "false"}
NOT_PLAYERS = re.compile(
    r"(|#|no|nr|n|id|row|index|unnamed.*|(hand|game|deal)s?( ?(#|no|number))?|date|day|time|night"
    r"|session|(note|comment|remark)s?|dummy|table|winner|result|dealer|turned|variant)\W*"
)
_OUTCOME = re.compile(r"(i |did i )?(won|wins?|winnings|lost|loss|paid|net|profit|showdown)\W*")
_AMOUNT = re.compile(r"\W*\d[\d\W]*(c|cents|usd)?", re.IGNORECASE)
_NOBODY = re.compile(rf"nobody|no[ -]one|all out|{AWAY.pattern}")
_MANY_GAPS = 5  # runs of blanks; this few may well be people coming and going
_LONG_ABSENCE = 20  # hands, at the least
_UNLIKELY = 1e-3


class Written(NamedTuple):
    """One hand, still as text."""

    line: int
    pot: str
    dealer: str
    turned: str
    cells: list[str]  # by player, in lower case


class Ledger(NamedTuple):
    names: tuple[str, ...]
    rows: list[Written]
    notes: tuple[str, ...] = ()  # how a doubt was settled


def written_hands(sheet: Sheet, rules: DropRules, players: Sequence[str] | None) -> Ledger:
    words = [cell.lower() for cell in sheet.header]
    if sum(map(bool, map(POT.fullmatch, words))) > 1 or words.count("dealer") > 1:
        raise InputError("two columns are both named pot, or both dealer: keep one")
    for column, needed in ("dealer", not rules.together), ("turned", rules.public_cards):
        if needed and column not in words:
            raise InputError(f"no column is named {column}, and {rules.name} needs one: add it")
    rows = list(_rows(sheet, words))
    _check_one_game(words, rows, rules)
    listed = [place for place, word in enumerate(words) if WHO_WENT_IN.fullmatch(word)]
    if bool(listed) != (players is not None):
        raise InputError(
            "only those who went in are listed: seat the table clockwise with --players me,Ann,Bob"
            if listed
            else "the columns name the players: leave out --players"
        )
    if players is None:
        return _long_form(sheet.header, rows)
    names, last = checked_names(players), not any(words[listed[0] + 1 :])
    lists = slice(listed[0], None if last else listed[0] + 1)  # unquoted, a list spills over
    return Ledger(names, [row._replace(cells=_listed(row, lists, names)) for row in rows])


def _rows(sheet: Sheet, words: list[str]) -> Iterator[Written]:
    """With a cell for each column. Not blank rows, titles, totals or the header again."""
    pot = next(place for place, word in enumerate(words) if POT.fullmatch(word))
    for line, typed in sheet.records:
        cells = [cell.lower() for cell in typed] + [""] * (len(words) - len(typed))
        said = list(filter(None, cells))
        # A row that was typed with another delimiter is no title, and is refused later.
        whole_row = re.search(r"\d\s*[,;\t]\s*\w+\s*[,;\t]", said[0] if said else "")
        if said == list(filter(None, words)) or {"total", "totals", "sum"} & set(said[:1]):
            continue
        if len(said) > 1 or whole_row or _AMOUNT.fullmatch(cells[pot]):
            named = dict(zip(words, cells, strict=False))
            yield Written(line, cells[pot], named.get("dealer", ""), named.get("turned", ""), cells)


def _check_one_game(words: Sequence[str], rows: Sequence[Written], rules: DropRules) -> None:
    """A column that only numbers the games says nothing of their rules."""
    for place in (place for place, word in enumerate(words) if word in ("game", "variant")):
        typed = (row.cells[place] for row in rows)
        named = {game_named(text) or re.sub(r"[\d\W]+", " ", text).strip() for text in set(typed)}
        if len(games := sorted(named - {""})) > 1:
            raise InputError(
                f"the column {words[place]} names both {shown(games[0])} and {shown(games[1])}: "
                "keep a notebook for each game"
            )
        if games and game_named(games[0]) not in (None, rules.game):
            raise InputError(f"the hands are of {games[0]}: name that game after the notebook")


def _listed(row: Written, lists: slice, names: Sequence[str]) -> list[str]:
    """From "Ann K9; me AA; Bob". Those who are not named were out."""
    text, cells = ";".join(row.cells[lists]).strip(";"), dict[int, str]()
    with located(f"line {row.line}:"):
        for player, rest in [] if _NOBODY.fullmatch(text) else named_entries(text, names):
            if player in cells:
                raise InputError(f"{names[player]} is listed twice: keep one")
            cells[player] = rest or "in"
    return [cells.get(player, "out") for player in range(len(names))]


def _long_form(header: Sequence[str], rows: Sequence[Written]) -> Ledger:
    places = _player_columns(header, rows)
    names, width = checked_names([header[place] for place in places]), len(header)
    while not header[width - 1]:
        width -= 1
    kept = []
    for row in rows:
        cells = [row.cells[place] for place in places]
        # A remark may follow the last column, but a declaration there is a row out of step.
        for text in row.cells[width:]:
            if re.fullmatch(rf"{OUT}|{IN}|\w{{1,4}}", text):
                raise InputError(
                    f"line {row.line}: {text!r} is past the last column: name every player, and "
                    "write a pot like 5.40 where commas part the cells"
                )
        if any(cells) or _AMOUNT.fullmatch(row.pot) or sum(map(bool, row.cells)) == 1:
            kept.append(row._replace(cells=cells))
    return _with_folds(names, kept)


def _player_columns(header: Sequence[str], rows: Sequence[Written]) -> list[int]:
    said = {}
    for place, word in enumerate(map(str.lower, header)):
        cells = {row.cells[place] for row in rows}
        outcome = _OUTCOME.fullmatch(word) and not any(map(_DECLARATION.search, cells))
        if not (outcome or POT.fullmatch(word) or NOT_PLAYERS.fullmatch(word)):
            said[place] = cells - {""}
    answers = [place for place, cells in said.items() if cells and cells <= _YES_OR_NO]
    others = [cells for place, cells in said.items() if cells and place not in answers]
    if answers and len(others) > 1 and not any(cells & _YES_OR_NO for cells in others):
        raise InputError(
            f"only the column {shown(header[answers[0]])} says yes and no: write in and out if it "
            "is a player, and else name it notes"
        )
    return list(said)


def _with_folds(names: tuple[str, ...], rows: list[Written]) -> Ledger:
    """Blanks are folds where the others' folds are not written out, or are fewer than the gaps."""
    others = [player for player, name in enumerate(names) if name != ME]
    folds = sum(_folds_written(row, others) for row in rows)
    gaps = sum(len(_runs_of_blanks(rows, player)) for player in others)
    typed, notes = {cell for row in rows for cell in row.cells}, []
    blanks_may_fold = gaps >= max(_MANY_GAPS, folds / 2)
    if "x" in typed and (blanks_may_fold or any(map(_FOLD.fullmatch, typed - {"x"}))):
        if "in" not in typed:
            raise InputError("x may be in or out, as folds are also marked otherwise: write which")
        notes.append("An x is read as a fold: write away if it means that.")
    if not folds and "" in typed and any(map(_is_blank, typed - {""})):
        raise InputError("either a dash or a blank may be a fold: write out for a fold")
    if gaps > (max(folds, _MANY_GAPS) if folds else 0):
        while rows and not any(rows[-1].cells):  # a total, or a pot that was never played for
            rows.pop()
        notes.append("A blank is read as a fold: write away for a player who was not dealt in.")
        notes += _fill_in_folds(names, rows)
    played = [row for row in rows if any(row.cells) or not _AMOUNT.fullmatch(row.pot)]
    return Ledger(names, played, tuple(notes))


def _folds_written(row: Written, players: Sequence[int]) -> int:
    """Hands that are shown when nobody is in do not count: they are there for their cards."""
    nobody_in = all(AWAY.fullmatch(cell) or _FOLD.search(cell) for cell in row.cells)
    is_fold = _FOLD.fullmatch if nobody_in else _FOLD.search
    return sum(bool(is_fold(row.cells[player])) for player in players)


def _is_blank(cell: str) -> bool:
    return not cell.strip("-\u2013\u2014")


def _runs_of_blanks(rows: Sequence[Written], player: int) -> list[list[Written]]:
    runs = groupby(rows, key=lambda row: _is_blank(row.cells[player]))
    return [list(run) for blank, run in runs if blank]


def _fill_in_folds(names: Sequence[str], rows: Sequence[Written]) -> list[str]:
    """A run of blanks too long for the player's other hands to explain is left, and told of."""
    absences = []
    for player, name in enumerate(names):
        runs = _runs_of_blanks(rows, player)
        marks = len(rows) - sum(map(len, runs))
        for run in runs:
            first, last = run[0].line, run[-1].line
            rate = marks / (len(rows) - len(run) + _LONG_ABSENCE)
            if len(run) >= _LONG_ABSENCE and 0 < marks * (1 - rate) ** len(run) < _UNLIKELY:
                absences.append(f"{name} is taken as away on lines {first} to {last}.")
            else:
                for row in run:
                    row.cells[player] = "out"
    return absences
