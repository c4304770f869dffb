"""A notebook of hands: who was dealt in, what each did, and the cards that were seen."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from games.cards import JOKER, WILD, Face, read_cards
from games.drop import DropRules
from games.drop.ranking import hands
from games.errors import InputError, located
from games.money import parse_dollars
from games.notation import read_hand
from solver.opponents.columns import AWAY, IN, OUT, Ledger, Written, written_hands
from solver.opponents.names import ME, find_name
from solver.opponents.sheets import read_sheet

MAX_HANDS = 100_000

_LATE = rf"late|(?:{OUT})\W+(?:then\W+)?in"
_WORD = re.compile(rf"(?<!\w)(?:(?P<late>{_LATE})|(?P<out>{OUT})|{IN})(?!\w)")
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

    @property
    def contested(self) -> bool:
        return any(entry.went_in for entry in self.seats)

    @property
    def rivals(self) -> list[Entry]:
        """Those whose hands are compared: who went in, or everyone if nobody did."""
        return [entry for entry in self.seats if entry.went_in] or list(self.seats)


@dataclass(frozen=True)
class Notebook:
    rules: DropRules
    names: tuple[str, ...]  # clockwise; the user is "me"
    rows: tuple[Row, ...]
    notes: tuple[str, ...] = ()  # how any doubt in the sheet was settled

    @property
    def me(self) -> int | None:
        return self.names.index(ME) if ME in self.names else None

    def declarations(self, row: Row) -> Iterator[tuple[Entry, tuple[int, ...]]]:
        """Each of a row's, with those that it had heard."""
        actions = [int(entry.went_in) for entry in row.seats if not self.rules.together]
        return ((entry, tuple(actions[:seat])) for seat, entry in enumerate(row.seats))


def read_notebook(
    path: str | Path, rules: DropRules, players: Sequence[str] | None = None
) -> Notebook:
    """Each row has its own seats. `players` seats a notebook that lists only who went in."""
    if rules.common:  # what a hand is worth turns on that card, and habits go by strength alone
        raise InputError("no notebook is read with a common card: write the table file by hand")
    sheet = read_sheet(Path(path))
    with located(f"in {path},"):
        ledger = written_hands(sheet, rules, players)
        if not 0 < len(ledger.rows) <= MAX_HANDS:
            raise InputError(f"there are {len(ledger.rows):,} hands: give 1 to {MAX_HANDS:,}")
        rows = tuple(map(_RowReader(rules, ledger, sheet.delimiter).row, ledger.rows))
    return Notebook(rules, ledger.names, rows, ledger.notes)


class _RowReader:
    def __init__(self, rules: DropRules, ledger: Ledger, delimiter: str) -> None:
        self.rules, self.names = rules, ledger.names
        self._decimal_mark = _decimal_mark({row.pot for row in ledger.rows}, delimiter)
        self._cell = cache(self._read_cell)
        self._check_seats = cache(lambda seats: rules.replace(seats=seats))

    def row(self, written: Written) -> Row:
        with located(f"line {written.line}:"):
            pot = _read_pot(written.pot, self._decimal_mark)
            return Row(written.line, pot, self._in_order(self._entries(written), written.dealer))

    def _entries(self, written: Written) -> list[Entry]:
        turned = written.turned * self.rules.public_cards
        entries, cards = [], read_cards(turned)
        for player, text in enumerate(written.cells):
            if AWAY.fullmatch(text):
                continue
            with located(f"{self.names[player]} has {text[:40]!r}:"):
                went_in, hand, shown = self._cell(text, turned)
            entries.append(Entry(player, went_in, hand))
            cards += shown
        if len(entries) < 2:
            raise InputError("fewer than two played: write out for a fold, as empty means away")
        self._check_seats(len(entries))
        _check_one_deck(cards, self.rules)
        return entries

    def _read_cell(self, text: str, turned: str) -> tuple[bool, int | None, list[Face]]:
        """Whether the player went in, with what hand, and the cards that the cell names."""
        word = _WORD.search(text)
        rest = _WORD.sub("", text, count=1).strip(" ()[]:,.'?-\u2013")
        if not (word or rest):
            raise InputError("write in, out, or the cards")
        hand, cards = self._read_hand(rest, turned) if rest else (None, [])
        if word and word["late"]:
            if not self.rules.second_chance:
                raise InputError("this game has no second chance: write in or out")
            return False, None, cards  # shown only for being good, so no fair sample
        return not (word and word["out"]), hand, cards

    def _read_hand(self, text: str, turned: str) -> tuple[int, list[Face]]:
        if text in self._stand_ins:
            return self._stand_ins[text], []
        try:
            return hands(self.rules).parse(f"{text}/{turned}".rstrip("/")), read_hand(text)[0]
        except InputError as error:
            raise InputError(f"write in, out or the cards held when declaring ({error})") from None

    @cached_property
    def _stand_ins(self) -> dict[str, int]:
        """Hands by name, as the phone page writes them, where a name is not the very cards."""
        dealt = hands(self.rules)
        stand_in = dealt.split or dealt.flush_draws or dealt.public or WILD in dealt.labels
        return {name.lower(): hand for name, hand in dealt.places.items() if stand_in}

    def _in_order(self, entries: list[Entry], typed: str) -> tuple[Entry, ...]:
        if self.rules.together:
            return tuple(entries)
        dealer = find_name(typed, self.names, "the dealer")
        playing = [entry.player for entry in entries]
        if dealer not in playing:
            raise InputError(f"the dealer, {self.names[dealer]}, is away: fill in their cell")
        first = playing.index(dealer) + 1
        return (*entries[first:], *entries[:first])


def _check_one_deck(cards: Sequence[Face], rules: DropRules) -> None:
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
