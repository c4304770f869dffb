"""A hand's strength in poker's words."""

from games.cards import RANKS
from games.rounds.ranking import HandType, Way, unpack

_NAMES = "two three four five six seven eight nine ten jack queen king ace"
_ONE = dict(zip(RANKS, _NAMES.split(), strict=True))
_MANY = {rank: name + ("es" if rank == "6" else "s") for rank, name in _ONE.items()}


def hand_words(strength: int, way: Way) -> str:
    """Such as "two pair, tens up" or "8-6 low". Hands that differ only in small cards share it."""
    kind, made, kickers = unpack(strength, way)
    top = made[0]
    if kind == HandType.NO_PAIR:
        return f"{'-'.join(made[:2])} {way}"
    if kind == HandType.FULL_HOUSE:
        return f"{_MANY[top]} full of {_MANY[kickers[0]]}"
    return {
        HandType.PAIR: f"pair of {_MANY[top]}",
        HandType.TWO_PAIR: f"two pair, {_MANY[top]} up",
        HandType.TRIPS: f"three {_MANY[top]}",
        HandType.STRAIGHT: f"{_ONE[top]}-high straight",
        HandType.FLUSH: f"{_ONE[top]}-high flush",
        HandType.QUADS: f"four {_MANY[top]}",
        HandType.STRAIGHT_FLUSH: f"{_ONE[top]}-high straight flush",
    }[kind]
