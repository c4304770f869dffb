"""What a player may do at a turn, by name, and what a typed answer means."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from games.cards import Deck, Face, read_cards
from games.drop.deal import thrown_by
from games.errors import InputError
from games.hand_words import listed
from games.table import View

ADVICE, QUIT, PAT = "advice", "quit", "stand pat"
_OTHER_WORDS = {
    "out": ("fold", "drop", "no"),
    "in": ("hold", "stay", "call", "yes"),
    "trade": ("swap", "fold", "drop", "no"),
    "keep": ("hold", "stay", "stand", "yes"),
    PAT: ("none", "nothing", "0", "keep all"),
    ADVICE: ("?", "help", "hint"),
    QUIT: ("exit",),
}


class Choices:
    def __init__(self, actions: Mapping[str, int]) -> None:
        self.actions = actions  # by name
        self.words = [*actions, ADVICE, QUIT]

    @property
    def prompt(self) -> str:
        return f"{' / '.join(self.words)}?"

    @property
    def help(self) -> str:
        return f"Type {listed(self.words, 'or')}, or enough letters to tell which."

    def meant(self, typed: str) -> str | None:
        """The one word that `typed` begins. The choices' own names come before any others."""

        def begins(words: Sequence[str]) -> bool:
            return bool(typed) and any(word.startswith(typed) for word in words)

        named = [word for word in self.words if begins([word, *word.split()])]
        fitting = named or [word for word in self.words if begins(_OTHER_WORDS.get(word, ()))]
        fitting = [word for word in fitting if word != ADVICE] or fitting
        return fitting[0] if len(fitting) == 1 else None


class Throws(Choices):
    """An exchange. A player names the cards to throw, or those to keep."""

    def __init__(self, deck: Deck, view: View) -> None:
        cards = np.array(view.cards)
        thrown = {action: cards[thrown_by(action, len(cards))].tolist() for action in view.legal}
        names = {a: f"throw {deck.show(cards)}" if cards else PAT for a, cards in thrown.items()}
        super().__init__({name: action for action, name in names.items()})
        self.words, self._deck, self._held = [PAT, ADVICE, QUIT], deck, view.cards
        self._names = {frozenset(thrown[action]): name for action, name in names.items()}

    @property
    def prompt(self) -> str:
        return f"cards to throw / {super().prompt}"

    @property
    def help(self) -> str:
        counts = listed([str(n) for n in sorted(set(map(len, self._names)) - {0})], "or")
        example = list(self.actions)[1]
        return f"Throw {counts} of your cards, as in '{example}', or type 'keep' and the rest."

    def meant(self, typed: str) -> str | None:
        """A card that is held comes before a word: "q" may be a queen, and "a" an ace."""
        text = re.sub(r"^(keep|hold|throw|discard|drop)\b ?", "", typed)
        try:
            wanted = Counter(read_cards(text))
        except InputError:
            wanted = Counter()
        fitting = {card for face in wanted for card in self._held if self._fits(face, card)}
        keeps = typed.startswith(("keep", "hold"))
        if not fitting:
            return super().meant(typed if keeps else text)
        if any(sum(self._fits(face, card) for card in fitting) != n for face, n in wanted.items()):
            return None  # a card is not held, or a rank leaves it open which is meant
        return self._names.get(frozenset(set(self._held) - fitting if keeps else fitting))

    def _fits(self, typed: Face, card: int) -> bool:
        rank, suit = self._deck.faces[card]
        return typed in ((rank, suit), (rank, ""))
