"""The keeps of an exchange as a short list, best first, and what that simplicity costs."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.cards import RANK_WORDS, count_cards
from games.drop import DropRules
from games.drop.deal import THROW, legal_throws, thrown_by
from games.drop.ranking import hands, rankings
from games.hand_words import listed, plural, with_article
from games.ranking import FULL_HAND, HandType
from solver.charts.cards.ladders import drop_ladders
from solver.results.keeps import NOBODY, Keeps, typical_cards
from solver.results.solution import Solution

MOST_LINES = 9
WORTH_A_LINE = 5e-5  # of the pot, to the average seat
_SELDOM = 1e-3  # a hand that never goes in counts for this much of its chance, in choosing lines
_PASSES = 3
_SETS = {"quads": 4, "trips": 3, "two pair": 4, "a pair": 2}  # the cards in each

Named = tuple[str, Bools, Bools]  # words, the hands that fit them, and the cards [hand, card] kept


class KeepList(NamedTuple):
    lines: tuple[str, ...]
    keeps: Keeps

    def words(self) -> str:
        return f"in the exchange keep the first of these that you hold: {'; '.join(self.lines)}."

    def costs(self, keeps: Keeps) -> Floats:
        """[seat]: what it gives up in a hand against those keeps, as a share of the pot."""
        seats = np.array([each.seat for each in keeps.situations])
        each = np.arange(len(keeps.group))
        by_seat = (_losses(keeps, keeps.reach, seats == s) for s in range(keeps.rules.seats))
        return np.array([losses[self.keeps.throws[0], each].sum() for losses in by_seat]).clip(0)


@lru_cache(maxsize=32)
def keep_list(every: tuple[Keeps, ...]) -> KeepList:
    """One list for all of some solutions of a table."""
    rules, search = every[0].rules, _ListSearch(every)
    # No one line may help by itself, so the search starts from whole lists.
    sets = [line for line, said in enumerate(search.words) if said.split(" and ")[0] in _SETS]
    lasts = np.flatnonzero(search.holds.all(axis=1)).tolist()[: rules.cards]
    lines = min(map(search.improved, [[], *([*sets, last] for last in lasts)]), key=search.cost)
    rest = ["everything"] * (not search.holds[lines].any(axis=0).all())
    words = (*(search.words[line] for line in lines), *rest)
    return KeepList(words, Keeps.fixed(rules, search.thrown(lines)[None]))


class _ListSearch:
    """A list is of places among the candidates. Arrays are [candidate or throw, hand]."""

    def __init__(self, every: tuple[Keeps, ...]) -> None:
        self.words, self.holds, self.throws = _candidates(every[0].rules)
        losses = np.mean([_losses(keeps, _or_seldom(keeps)) for keeps in every], axis=0)
        self.losses, self.each = losses / every[0].rules.seats, np.arange(losses.shape[1])
        self.own = np.where(self.holds, self.losses[self.throws, self.each], 0)

    def thrown(self, lines: list[int]) -> Ints:
        or_pat = np.vstack([self.throws[lines], 0 * self.each])
        return np.asarray(or_pat[self._first(lines), self.each])

    def cost(self, lines: list[int]) -> float:
        room = np.inf if len(lines) > MOST_LINES else WORTH_A_LINE * len(lines)
        return float(self.losses[self.thrown(lines), self.each].sum() + room)

    def improved(self, lines: list[int]) -> list[int]:
        """Each line is chosen again. One is added, or one that helps only some, and its cure."""
        for _ in range(_PASSES):
            for old in lines.copy():
                lines = self._with_another([line for line in lines if line != old])
            bold = self._with_another(self._with_another(lines, heedless=True))
            lines = min(lines, self._with_another(lines), bold, key=self.cost)
        return lines

    def _first(self, lines: list[int]) -> Ints:
        return np.asarray(np.vstack([self.holds[lines], self.each >= 0]).argmax(axis=0))

    def _with_another(self, lines: list[int], heedless: bool = False) -> list[int]:
        """Of those that save about the most, the simplest, as late in the list as it can go."""
        saved = self.holds * self.losses[self.thrown(lines), self.each] - self.own
        reaches = self._first(lines)[:, None] >= np.arange(len(lines) + 1)
        by_place = (saved.clip(0) if heedless else saved) @ reaches
        fitting = by_place >= by_place.max() - WORTH_A_LINE / 4
        line = int(fitting.any(axis=1).argmax())
        place = int(np.flatnonzero(fitting[line])[-1])
        return [*lines[:place], line, *lines[place:]] if by_place.max() > WORTH_A_LINE else lines


def _best_throws(keeps: Keeps, among: Bools) -> Ints:
    """[hand]: the one throw that does best over some situations."""
    losses = _losses(keeps, _or_seldom(keeps), among)
    slot = np.take_along_axis(losses, keeps.throws, axis=0).argmin(axis=0)
    return np.asarray(keeps.throws[slot, np.arange(len(slot))])


def keep_data(solution: Solution) -> dict[str, Any]:
    """For the phone page. Its throws have a bit for each card of a hand's name."""
    assert solution.keeps
    keeps, rules = solution.keeps, solution.keeps.rules
    short, fewest = keep_list((keeps,)), np.array([each.fewest for each in keeps.situations])
    took = np.unique(fewest[fewest != NOBODY]).tolist()
    rows = None
    if rules.cards < FULL_HAND:
        ranks = typical_cards(rules) // rules.suits
        sets = (ranks[:, :, None] == ranks[:, None]).sum(axis=-1)
        places = np.argsort(np.argsort(sets, axis=-1, kind="stable")[:, ::-1], axis=-1)
        best = np.array([_best_throws(keeps, fewest == each) for each in (NOBODY, *took)])
        rows = (thrown_by(THROW + best, rules.cards) << places).sum(axis=-1).tolist()
    cost = float(short.costs(keeps).max())
    return {"lines": short.lines, "cost": cost, "took": took, "throw": rows}


def _or_seldom(keeps: Keeps) -> Floats:
    chances = np.bincount(keeps.group, hands(keeps.rules).chances)
    return np.asarray(keeps.reach + _SELDOM * keeps.reach.sum(axis=1, keepdims=True) * chances)


def _losses(keeps: Keeps, reach: Floats, among: Bools | slice = slice(None)) -> Floats:
    """[throw, hand], over some situations. A throw that was not valued counts as the worst."""
    values, chances = keeps.values[:, among], hands(keeps.rules).chances
    played = np.nansum(keeps.frequency[:, among] * values, axis=0)
    by_slot = ((played - values) * reach[among]).sum(axis=1)[:, keeps.group]
    by_slot *= chances / np.bincount(keeps.group, chances)[keeps.group]
    losses = np.tile(np.nanmax(by_slot, axis=0), (2**keeps.rules.cards, 1))
    np.fmin.at(losses, (keeps.throws, np.arange(len(chances))), by_slot)
    return losses


@lru_cache(maxsize=4)
def _candidates(rules: DropRules) -> tuple[list[str], Bools, Ints]:
    """The lines that a list may have: words, and [line, hand] for who can follow it and how."""
    cards, named = typical_cards(rules), list[Named]()
    for ranking, ladder in zip(rankings(rules), drop_ladders(rules), strict=True):
        wild = rules.wild_cards(cards, ranking.way)
        if ranking.way == "high":
            named += [*_sets(rules, cards, wild), *_draws(rules, cards, wild)]
        named += _by_rank(rules, ranking.way, cards, wild)
        way = f" for {ranking.way}" * (len(rules.ways) > 1)
        named += [
            (f"everything, with {name} or better{way}", ladder.rungs >= rung, cards >= 0)
            for rung, name in list(enumerate(ladder.names))[:0:-1]
        ]
    throws = np.array([(~kept << np.arange(rules.cards)).sum(axis=1) for _, _, kept in named])
    legal = legal_throws(rules, cards)[np.arange(len(cards)), throws]
    holds = np.array([fits for _, fits, _ in named])
    useful = np.flatnonzero(holds.any(axis=1) & (legal | ~holds).all(axis=1))
    return [named[line][0] for line in useful], holds[useful], throws[useful]


def _sets(rules: DropRules, cards: Ints, wild: Bools) -> Iterator[Named]:
    """Each kind of set, with other cards if fewer may not be kept. A larger set holds a smaller."""
    ranks = cards // rules.suits
    alike = ((ranks[:, :, None] == ranks[:, None]) & ~wild[:, None]).sum(axis=-1)
    # Wild cards first, then the largest set, then the next; and within those, the highest.
    merit = np.where(wild, np.inf, alike + ranks / len(rules.deck))
    order = np.argsort(np.argsort(-merit, kind="stable"))
    largest = alike.max(axis=1) + wild.sum(axis=1)
    two_pair = ((alike >= 2).sum(axis=1) >= 4) & (alike.max(axis=1) < 4)
    for name, size in _SETS.items():
        fits = two_pair if name == "two pair" else largest >= size
        spare = rules.cards - size
        more = min((spare - n for n in rules.exchange_counts if n <= spare), default=0)
        kickers = f" and your best other {'card' if more == 1 else count_cards(more)}"
        yield name + kickers * bool(more), fits, order < size + more
    top = np.take_along_axis(ranks, np.where(wild, -1, merit).argmax(axis=1)[:, None], axis=1)[:, 0]
    for least, rank in list(enumerate(rules.deck.ranks))[1:-1]:
        yield f"a pair of {plural(rank)} or higher", (largest >= 2) & (top >= least), order < 2


def _draws(rules: DropRules, cards: Ints, wild: Bools) -> Iterator[Named]:
    """All but one card of a flush or a straight."""
    (ranks, suits), most = np.divmod(cards, rules.suits), rules.cards - 1
    number, each = count_cards(most).split()[0], np.arange(len(cards))
    if hands(rules).flush_draws:
        fitting = wild[:, None] | (suits[:, None] == np.arange(rules.suits)[:, None])
        kept = fitting[each, fitting.sum(axis=-1).argmax(axis=1)]
        yield f"{number} to a flush", kept.sum(axis=1) == most, kept
    if HandType.STRAIGHT in rules.hand_types and most > 1:
        above = ranks[:, None] - np.arange(len(rules.deck.ranks))[::-1, None]
        runs = (above >= 0) & (above < most) & _last_of_rank(ranks)[:, None]
        kept = runs[each, runs.sum(axis=-1).argmax(axis=1)]
        yield f"{number} in a row", kept.sum(axis=1) == most, kept


def _by_rank(rules: DropRules, way: str, cards: Ints, wild: Bools) -> Iterator[Named]:
    """So many of the best cards, however poor or if they are good enough."""
    names, high = list(rules.deck.ranks), way == "high"
    if not high and rules.aces_low and names[-1] == "A":
        names.insert(0, names.pop())
    names = names[::-1] if high else names
    place = np.array([names.index(rank) if rank in names else 0 for rank, _ in rules.deck.faces])
    repeats = ~_last_of_rank(cards // rules.suits) & (not high)
    poorness = np.where(wild, -1, place[cards] + len(names) * repeats)
    order, ranked = np.argsort(np.argsort(poorness, kind="stable")), np.sort(poorness)
    best, better = ("highest", "higher") if high else ("lowest", "lower")
    yield "nothing", cards[:, 0] >= 0, cards < 0
    for count in range(1, rules.cards):
        many = count_cards(count).replace(" ", " different " if count > 1 and not high else " ")
        own = many.replace(" ", f" {best} ", 1).removeprefix("one ")
        yield f"your {own}", cards[:, 0] >= 0, order < count
        for worst, rank in list(enumerate(names))[count - 1 : -1]:
            words = f"your {own}, if {RANK_WORDS[rank]} or {better}"
            if worst == count - 1 and not wild.any():
                words = listed([with_article(RANK_WORDS[each]) for each in names[:count]])
            yield words, ranked[:, count - 1] <= worst, order < count


def _last_of_rank(ranks: Ints) -> Bools:
    return np.asarray(np.diff(ranks, append=-1) != 0)
