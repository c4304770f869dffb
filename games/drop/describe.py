"""A drop game's rules in sentences, made from the record so that they cannot drift from play."""

from collections.abc import Iterator

from games.cards import RANKS, count_cards, counted
from games.drop.exchanges import exchange_words
from games.drop.rules import DropRules
from games.drop.stakes import lone_player_is_safe
from games.drop.wilds import wilds
from games.hand_words import type_words
from games.money import stake
from games.ranking import FLUSHES, HandType

_ANTES = {
    False: "to start the pot",
    True: "and again before each new deal",
    "nobody-in": "to start the pot, and again after any hand in which nobody went in",
}
_DUMMY_TIES = {
    "split": "A tie with the dummy splits: nobody in the tie pays, and the dummy's share stays "
    "in the pot.",
    "push": "A tie with the dummy is a push: whoever ties takes nothing and pays nothing.",
    "lose": "The dummy wins ties.",
}


def describe(rules: DropRules) -> list[str]:
    """The rules in force, rulings included, in the order of play."""
    cards = _deal, _declare, _exchange, _ranking, _wilds
    steps = *cards, _showdown, _dummy, _matches, _nobody_in, _ending
    return [" ".join(sentences) for step in steps if (sentences := list(step(rules)))]


def _deal(rules: DropRules) -> Iterator[str]:
    yield f"Each of the {rules.seats} players antes {stake(rules.ante)} {_ANTES[rules.reante]}."
    yield f"{_deck(rules)} is shuffled whole for every deal."
    yield f"Each player gets {count_cards(rules.cards)} face down."
    if rules.common:
        also = ", the dummy's too" * bool(rules.dummy_size)
        yield f"One card is turned up, and belongs to every hand{also}."
    elif rules.public_cards:
        yield "One card is turned up. It is out of play, and the others of its rank are wild."


def _deck(rules: DropRules) -> str:
    parts = []
    if isinstance(rules.ranks, int):
        parts.append(f"numbered 1 to {rules.ranks}")
    elif (rules.ranks, rules.suits) != (RANKS, 4):
        suits = "one suit" if rules.suits == 1 else f"{rules.suits} suits"
        parts.append(f"{' '.join(rules.deck.ranks)} in {suits}")
    if rules.jokers:
        parts.append("with one joker" if rules.jokers == 1 else "with two jokers")
    return f"The {len(rules.deck)}-card deck" + (f" ({', '.join(parts)})" if parts else "")


def _declare(rules: DropRules) -> Iterator[str]:
    if rules.declare == "together":
        yield "All declare in or out at the same moment."
    else:
        yield "Players declare in or out one by one: seat 0, on the dealer's left, first, and"
        yield "the dealer last."
    if rules.second_chance:
        lone = "the dealer" if rules.second_chance == "dealer" else "one"
        yield f"If just {lone} goes in, each who declared before that player is asked once more,"
        yield "in the same order."


def _exchange(rules: DropRules) -> Iterator[str]:
    if rules.exchange:
        yield "Then each who is in, from the dealer's left, may throw"
        yield exchange_words(rules.exchange)
        yield "and take as many, or stand pat. Everyone sees how many."
    if rules.exchange_with_ace:
        more = count_cards(rules.exchange_with_ace)
        yield f"A player who keeps an ace, and shows it, may take {more}."
    if rules.exchange_fee:
        yield f"Each new card costs {stake(rules.card_fee)}, which joins the pot."
    if rules.exchange:
        yield "If the deck runs out, folded hands and earlier discards are shuffled to make more."
    if rules.draw:
        more = counted(rules.draw, "more card")
        more = "a second card" if rules.hand_size == 2 else more
        yield f"Only then does each get {more}, face up."


def _ranking(rules: DropRules) -> Iterator[str]:
    if rules.hand_size > rules.playing_size:
        yield "The best five cards count."
    if "high" in rules.showdown:
        yield from _high_hands(rules)
    if "low" in rules.showdown:
        yield from _low_hands(rules)
    if rules.best_hand:
        ways = ", both high and low" if rules.showdown == "high-low" else ""
        natural = "; wild cards cannot stand for them" * (rules.hand_size > 2 and rules.any_wild)
        yield f"{'-'.join(rules.best_hand)} beats every other hand{ways}{natural}."
    if rules.suits_break_ties:
        yield "Between equal ranks, spades win, then hearts, diamonds and clubs."
    elif rules.showdown == "low" or not FLUSHES & set(rules.hand_types):
        yield "Suits do not matter."


def _wilds(rules: DropRules) -> Iterator[str]:
    if rules.jokers:
        yield "A joker is wild."
    for way in ("high", "low"):
        if named := rules.wilds(way).words():
            played = "" if way in rules.ways else ", though none is played"
            yield f"Wild in a {way} hand{played}: {named}."
    if any(rules.wilds(way).lowest for way in rules.ways):
        yield "A hand's lowest rank at the showdown, aces high, is wild in that hand alone."
    if rules.any_wild:
        yield "A wild card stands for whatever is best, and such a hand ties a natural one."
    if rules.any_wild and rules.hand_size > 2:
        yield "It may copy a card in the hand to make a set, but not to make a flush."
    if rules.two_wilds_lose:
        held = "of two" if rules.hand_size == 2 else "with two or more"
        yield f"A hand {held} wild cards loses to every other hand."
    if rules.wild_kills:
        pays = "still matches the pot" if rules.killed_match else "pays nothing"
        yield f"A wild card dealt face up kills even a lone hand: it cannot win, and {pays}."


def _high_hands(rules: DropRules) -> Iterator[str]:
    if rules.hand_size == 1:
        yield f"The highest card is best{_aces(rules, low=False)}."
        return
    yield f"High hands, best first: {', '.join(map(type_words, reversed(rules.hand_types)))}."
    if rules.hand_size == 2:
        yield "Within a type the top card decides, then the other; aces are high."
    else:
        yield "Within a type any set decides, then the other cards from the top; aces are high."
    yield from _straights_and_flushes(rules)


def _straights_and_flushes(rules: DropRules) -> Iterator[str]:
    size, types = rules.playing_size, set(rules.hand_types)
    cards = count_cards(size)
    if types & {HandType.STRAIGHT, HandType.STRAIGHT_FLUSH}:
        ladder = "A" + RANKS
        bottom = max(ladder.rindex(rules.lowest_straight) - size + 1, 0)
        lowest, highest = ladder[bottom : bottom + size], ladder[: -size - 1 : -1]
        span = f"from {'-'.join(lowest[::-1] if bottom else lowest)} up to {'-'.join(highest)}"
        others = f"; lower neighbours and {'-'.join(ladder[:size])} are no straights" * (bottom > 0)
        yield f"A straight is {cards.replace('cards', 'neighbouring ranks')}, {span}{others}."
    if types & FLUSHES:
        yield f"A flush is {cards} of one suit."
    if HandType.STRAIGHT_FLUSH in types:
        yield "A straight flush is both at once."
    elif {HandType.STRAIGHT, HandType.FLUSH} <= types:
        yield "A suited straight counts only as the better of the two."
    elif size > 2 and not types & {HandType.STRAIGHT, HandType.FLUSH}:
        yield "There are no straights or flushes."


def _low_hands(rules: DropRules) -> Iterator[str]:
    aces = _aces(rules, low=rules.aces_low)
    if rules.hand_size == 1:
        yield f"The lowest card is best{' for low' * (rules.showdown == 'high-low')}{aces}."
        return
    if rules.hand_size == 2:
        yield f"The best low hand has the lowest top card, then the lowest other card{aces}."
        yield "Pairs are the worst low hands."
    else:
        yield f"The best low hand has the lowest top card, then the lowest next, and so on{aces}."
        yield "Any pair is worse, and a bigger set worse still; straights and flushes do no harm."


def _aces(rules: DropRules, low: bool) -> str:
    return f"; aces are {'low' if low else 'high'}" if "A" in rules.deck.ranks else ""


def _showdown(rules: DropRules) -> Iterator[str]:
    if rules.legs_hold_pot:
        ways = " each way" if rules.showdown == "high-low" else ""
        yield f"The best hand that is in{ways} wins a leg, and the pot stays."
    elif rules.showdown == "high-low":
        yield "Of those who are in, the best high hand takes half the pot and the best low half."
    else:
        yield "The best hand that is in takes the pot."
    if rules.losers_pay == "winner":
        yield "But with two or more in, it takes the losers' matches instead, and the pot stays."
    if rules.qualifier:
        who = "A lone player" if rules.qualifier_for == "lone" else "A hand"
        half = " the high half" * (rules.showdown == "high-low")
        yield f"{who} needs {rules.qualifier} or better to win{half}, and without it has lost."
    if rules.cap_winnings and rules.cap:
        yield f"Only {stake(rules.cap)} of a larger pot is played for, and the rest stays."
    if not rules.suits_break_ties:
        prize = "each win a leg" if rules.legs_hold_pot else "split exactly, with no odd chips,"
        yield f"Tied best hands {prize} and pay nothing."
    if lone_player_is_safe(rules):
        yield "A player who is in alone wins unopposed."


def _dummy(rules: DropRules) -> Iterator[str]:
    if rules.dummy == "none":
        return
    when = "only against a player who is in alone" if rules.dummy == "lone" else "in every showdown"
    yield f"The dummy, {count_cards(rules.dummy_size)} dealt face down to the table, plays {when}."
    if rules.dummy_cards and rules.dummy_size + rules.common > rules.playing_size:
        yield f"It uses its best {count_cards(rules.playing_size)}."
    if rules.dummy_wild:
        yield f"Wild for the dummy alone: {wilds(rules.dummy_wild).words()}."
    if rules.exchange:
        yield "It does not exchange."
    if rules.showdown == "high-low":
        yield "Each half must be won against it; a half that the dummy wins stays in the pot."
    else:
        yield "If the dummy is best, the pot stays and whoever is in has lost."
    if not rules.suits_break_ties:
        yield _DUMMY_TIES[rules.dummy_tie]


def _matches(rules: DropRules) -> Iterator[str]:
    lost = "wins no share" if rules.showdown == "high-low" else "loses"
    if rules.losers == "all":
        yield f"Whoever goes in and {lost} matches the pot as it stood before the hand."
    else:
        worst = "worst high" if rules.showdown == "high-low" else "worst"
        yield f"Only the {worst} hand that goes in and {lost} matches the pot as it stood before"
        yield "the hand; if several tie for worst, each does."
    larger = " or any larger set" * (rules.hand_size > 2)
    aces = "a set led by aces that wins" if rules.hand_size > 2 else "two aces that win"
    if rules.pair_multiple > 1:
        yield f"If the best hand shown is a pair{larger}, a match is {rules.pair_multiple} pots."
    if rules.aces_multiple > rules.pair_multiple:
        yield f"If it is {aces}, a match is {rules.aces_multiple} pots."
    if rules.both_multiple > 1:
        yield f"Being beaten by both a player and the dummy costs {rules.both_multiple} times that."
    if rules.cap is None:
        yield "There is no cap."
    else:
        winnings = "" if rules.cap_winnings else ", but a pot of any size can be won"
        yield f"No match costs more than {stake(rules.cap)}{winnings}."
    unwon = " that no player wins" * (rules.losers_pay == "winner")
    yield f"Matches{unwon} go into the pot."


def _nobody_in(rules: DropRules) -> Iterator[str]:
    if rules.weenie:
        best = "best high" if rules.showdown == "high-low" else "best"
        pays = rules.phrase("weenie_pays").removeprefix("the weenie ")
        pays = "matches the pot" if rules.weenie_pays == "match" else pays
        yield f"The weenie rule is on: if nobody goes in, the {best} hand {pays}."
        if rules.weenie_pays == "antes" and rules.reante:
            yield "Nobody else antes for the next hand."
        tied = "each pay in full" if rules.weenie_tie == "each" else "share one payment"
        yield f"Tied weenies {tied}."
        if rules.dummy != "none":
            yield "The dummy is never the weenie."
    elif rules.passes:
        yield "The weenie rule is off: if nobody goes in, all choose a card and pass it left at"
        yield "once, then declare again in the same order."
    else:
        yield "The weenie rule is off: if nobody goes in, nobody pays and the pot stays."


def _ending(rules: DropRules) -> Iterator[str]:
    yield "The deal moves one seat clockwise."
    legs = counted(rules.legs, "leg")
    if rules.legs_hold_pot:
        yield f"The first to win {legs} takes the pot, that hand's matches included."
    elif rules.legs:
        yield "Any share of the pot wins a leg, and an empty pot is anted again."
        yield f"The game ends when someone has {legs}, and what is left is shared evenly."
    else:
        yield "The game ends when a hand leaves the pot empty."
    yield "If it is cut short, the pot is shared evenly. Nobody runs out of money."
