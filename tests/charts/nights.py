"""Real games, dealt by the rules' own table, with the user tapping each one into the page."""

import json
import random
import re
from dataclasses import dataclass, field
from functools import cache

from games import load_rules
from games.cards import JOKER
from games.families import new_table
from games.rounds.knowledge import read_view
from games.rounds.words import hand_taps, round_name
from games.table import CHANCE, OVER, Kind
from games.trade.table import NO_CARD, seen
from solver import solve
from solver.charts.guide import ANSWERS, facts, guide_of, held_hands
from solver.rounds.known_tables import table_of
from solver.rounds.turns import turns_at

CLOSE = 0.08  # of the pot: the most that may hang on what the page calls a close call
SUITS = {"s": "♠", "h": "♥", "d": "♦", "c": "♣"}


@dataclass
class Game:
    """One of a page's games. Its values may be off by `slack` of the pot."""

    name: str
    changes: dict = field(default_factory=dict)
    slack: float = 0.0

    def rules(self, seats):
        return load_rules(self.name, seats=seats, **self.changes)

    def flags(self, seats):
        return [self.name, f"--seats={seats}", *(f"--set={k}={v}" for k, v in self.changes.items())]


def values_shown(shown):
    amounts = re.findall(r"(\w+)(?: is worth)? (-?)\$([\d,]+\.\d\d)", shown["values"])
    return {name.lower(): float(sign + size.replace(",", "")) for name, sign, size in amounts}


def departures(shown, advice):
    """In dollars: the error of any values shown, and what the action shown gives up."""
    values = {name: value for name, value in advice["values"].items() if value is not None}
    if "no sure values" not in shown["values"]:
        assert values_shown(shown).keys() == values.keys(), shown
    errors = [abs(value - values[name]) for name, value in values_shown(shown).items()]
    advised = min(values[name] for name, often in advice["play"].items() if often)
    losses = [advised - values[name] for name in shown["action"].lower().split(" or ")]
    return max(errors, default=0), max(losses)


@cache
def _guide(rules):
    return guide_of(solve(rules))


class Night:
    """Between taps the user reloads, slips and undoes it, and looks at another game."""

    def __init__(self, page, guts, games, seats, seed=0):
        self.page, self.guts, self.games, self.seats = page, guts, games, seats
        self.rng, self.dealer = random.Random(seed), seats - 1  # counted from the user
        self.typed = {}  # by game: its notebook's rows, as a person would write them
        self.checked = self.without_values = 0

    def play(self, number, most_deals):
        """One game, to its end or until the table agrees to stop."""
        self.number, self.game = number, self.games[number]
        self.rules = self.game.rules(self.seats)
        self.table = new_table(self.rules, max_hands=most_deals)
        self.me = (-1 - self.dealer) % self.seats
        self.page.play(game=number if len(self.games) > 1 else None)
        while self.table.turn != OVER:
            self._deal()

    def _deal(self):
        table, first = self.table, self.table.view(self.me)
        hand, log, self.askings = table.hands_played, len(first.log), 0
        seated = [table.player_at(seat) for seat in range(self.seats)]
        left = self.seats - first.score.count(0) * (self.rules.family == "trade")
        self.dealer = (seated[left - 1] - self.me + 1) % self.seats
        cards = self.rng.sample(range(len(self.rules.deck)), len(self.rules.deck))
        while table.hands_played == hand:
            if table.turn == CHANCE:
                table.deal_from(cards)
                continue
            if table.turn == self.me:
                ask = self._ask_in_a_round if self.rules.family == "rounds" else self._ask
                ask(table.view(self.me))
                self.checked += 1
                self._fumble()
            table.act(self.rng.choice(table.legal_actions()))
        if self.rules.family == "drop":
            self._write_down(first.pot, seated, table.view(self.me).log[log:])
        self.page.play(score=self._score())
        self._fumble()
        ended_by_score = not table.cut_short and first.score
        self.page.play(tap="#next" if table.turn != OVER or ended_by_score else "#restart")

    def _ask(self, view):
        rules, deck = self.rules, self.rules.deck
        wish = {"tap": "#again"} if self.askings else {"keys": self._keys(view.cards)}
        if rules.family == "trade":
            before, gave = seen(view)
            flags = [f"--lives={','.join(map(str, view.score))}"]
            if gave != NO_CARD:
                wish["answers"] = self._keys([gave])
                flags.append(f"--situation={deck.rank(gave)}")
        else:
            before, wish["pot"] = [self.table.ACTIONS[a] for a in view.before], f"{view.pot:.6f}"
            flags = [f"--pot={wish['pot']}", f"--legs={','.join(map(str, view.score))}"]
        flags += [f"--seat={view.seat}", f"--before={','.join(before)}"]
        hand = " ".join(deck.names[card] for card in view.cards)
        asked = self.guts("advise --format json", hand, *self.game.flags(self.seats), *flags)
        advice, shown = json.loads(asked.out), self.page.play(said=before, **wish)
        assert shown["position"] in (None, str(view.seat))
        self.askings += 1
        self.without_values += not values_shown(shown)
        error, loss = departures(shown, advice)
        slack = CLOSE if "A close call" in shown["values"] else self.game.slack
        assert error <= 0.01 + self.game.slack * view.pot, (shown, advice)
        assert loss <= 1e-6 + slack * view.pot, (shown, advice)

    def _ask_in_a_round(self, view):
        """Here the page follows a guide, whose cost against `advise` has tests of its own."""
        rules, names = self.rules, self.rules.actions
        table = table_of(rules, read_view(rules, view))
        turns, left = turns_at(rules, table), [pot for pot, own in enumerate(view.details) if own]
        first, keys, answers = [round_name(rules, view.round)], [], []
        if view.round and rules.pots > 1:
            first.append(" and ".join(names[1 + pot] for pot in left))
        for pot in left:
            taps = hand_taps(rules.schedule[view.round].ways[pot])
            held = [taps[hand] for hand in held_hands(rules, view.round, pot)]
            kind, which = taps[turns.hands[0, pot]]
            keys += [kind, *[which] * (sum(other == kind for other, _ in held) > 1)]
            answers += [ANSWERS[facts(rules, turns, pot)["shown"][0]]] * (view.round > 0)
        said, wish = [names[action] for action in view.before], {"score": self._score()}
        shown = self.page.play(
            pot=f"{view.pot:.2f}", first=first, said=said, answers=answers, keys=keys, **wish
        )
        assert shown["position"] in (None, str(view.seat))
        assert shown["action"].lower() == names[_guide(rules).policy(table).argmax()], shown

    def _fumble(self):
        shown, slip = self.page.play(), self.rng.randrange(4)
        if slip == 0:
            self.page.reload()
        elif slip == 1:
            self.page.play(tap=self.rng.choice(["#next", "#restart"]))
            self.page.play(tap="#undo")
        elif slip == 2 and len(self.games) > 1:
            self.page.play(game=self.number - 1 if self.number else 1)
            self.page.play(game=self.number)
        assert self.page.play() == shown

    def _write_down(self, pot, seated, events):
        """Into the page, and by hand."""
        acts = [event for event in events if event.kind == Kind.ACTS]
        held = {e.player: e.cards for e in events if e.kind == Kind.SHOWS and e.player in seated}
        held |= {self.me: next(event.cards for event in events if event.kind == Kind.DEALT)}
        clockwise = [(self.me + step) % self.seats for step in range(self.seats)]
        order = seated if self.rules.declare == "in-turn" else clockwise
        if order is clockwise:
            acts.sort(key=lambda event: clockwise.index(event.player))
        shown = {order.index(p): self._keys(cards) for p, cards in held.items() if p != self.me}
        self.page.play(said=[self.table.ACTIONS[event.action] for event in acts], shown=shown)
        cells = []
        for player in clockwise:
            actions = tuple(event.action for event in acts if event.player == player)
            word = {(1,): "", (0, 1): "late"}.get(actions, "fold")
            cells.append(f"{word} {self.rules.deck.show(held.get(player, ()))}")
        names = ["me", *(f"Left {step}" for step in range(1, self.seats))]
        rows = self.typed.setdefault(self.number, [["Pot", "Dealer", *names]])
        rows.append([f"{pot:.6f}", names[clockwise.index(seated[-1])], *cells])

    def _score(self):
        """In the words of the buttons, the user first."""
        table, rules = self.table, self.rules
        if not (score := table.view(self.me).score):
            return []
        counts = [score[table.seat_of((self.me + step) % self.seats)] for step in range(self.seats)]
        if rules.family == "trade":
            return [{0: "no lives", 1: "1 life"}.get(count, f"{count} lives") for count in counts]
        last = getattr(rules, "legs_to_win", rules.legs)
        return [{last: "wins", 1: "1 leg"}.get(count, f"{count} legs") for count in counts]

    def _keys(self, cards):
        """In any order, and then the suits where the game asks for them."""
        faces = [self.rules.deck.faces[card] for card in cards]
        keys = [rank.replace("T", "10") for rank, _ in self.rng.sample(faces, len(faces))]
        if getattr(self.rules, "suits_break_ties", False):
            return [*keys, SUITS[faces[0][1]]]
        if "flush" in getattr(self.rules, "order", ()) and len(set(keys) - {JOKER}) == len(keys):
            return [*keys, "suited" if len({suit for _, suit in faces}) == 1 else "mixed suits"]
        return keys
