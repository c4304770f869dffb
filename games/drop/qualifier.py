"""The `qualifier` rule: the weakest hand that can win, such as "queen high" or "a pair"."""

import re
from functools import cache
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator

from games.cards import RANKS, read_cards
from games.drop.hand_types import type_named
from games.errors import InputError, shown
from games.hand_words import plural, spelled, type_words
from games.ranking import SETS, HandType, Ranker

_SETS_BY_SHAPE = {shape: kind for kind, shape in SETS.items() if kind != HandType.FIVE_OF_A_KIND}


class Qualifier(NamedTuple):
    kind: HandType
    ranks: str  # as many as are named, in the order in which they decide

    def met_by(self, strength: int, ranker: Ranker) -> bool:
        made, types, ranks = ranker.unpack(strength), ranker.type_order, ranker.rank_order
        held = (made.ranks + made.kickers)[: len(self.ranks)]
        has = types.index(made.kind), *map(ranks.index, held)
        needs = types.index(self.kind), *map(ranks.index, self.ranks)
        return has <= needs if ranker.way == "low" else has >= needs

    def text(self) -> str:
        """The one way to write it, which also reads well."""
        if self.kind == HandType.NO_PAIR:
            return f"{spelled(self.ranks)} high"
        if not self.ranks:
            return type_words(self.kind)
        shape = SETS[self.kind]
        sizes = {2: "pair of", 3: "three", 4: "four"}
        sets = (f"{sizes[size]} {plural(r)}" for size, r in zip(shape, self.ranks, strict=False))
        return " and ".join([*sets, *map(spelled, self.ranks[len(shape) :])])


@cache
def qualifier(text: str) -> Qualifier:
    plain = re.sub(r"^(an?|any) (?=\w\w)|[ -]or[ -]better$", "", " ".join(text.lower().split()))
    if (kind := type_named(plain)) is not None:
        return Qualifier(kind, "")
    cards = read_cards(re.sub(r"[ -](high|low)$", "", plain))
    ranks = [rank for rank, suit in cards if rank in RANKS and not suit]
    order = sorted(set(ranks), key=lambda rank: (-ranks.count(rank), ranks.index(rank)))
    shape = tuple(ranks.count(rank) for rank in order if ranks.count(rank) > 1)
    if not ranks or len(ranks) < len(cards) or (shape and shape not in _SETS_BY_SHAPE):
        raise InputError("no such hand")
    return Qualifier(_SETS_BY_SHAPE.get(shape, HandType.NO_PAIR), "".join(order))


def _read_qualifier(typed: object) -> str:
    if str(typed).strip().lower() in ("", "none"):
        return ""
    try:
        return qualifier(str(typed)).text()
    except InputError:
        raise InputError(
            f"qualifier must be a hand, such as 'queen high', 'pair' or 'pair of jacks', "
            f"not {shown(typed)}"
        ) from None


QualifierText = Annotated[str, BeforeValidator(_read_qualifier)]
