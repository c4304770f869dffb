"""Every switch of a game with one drop a deal. The defaults are two-card guts, in turn."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from games.cards import RANK_WORDS, count_cards, counted
from games.drop.exchanges import Exchange, exchange_words
from games.drop.hand_types import TypeName, read_order
from games.drop.qualifier import QualifierText
from games.drop.wilds import WildText, wilds
from games.errors import InputError, shown
from games.money import stake
from games.ranking import FULL_HAND
from games.rules import DECK, AnyCase, Cap, Dollars, RankText, Rules, either, rule

MOST_CARDS = 7  # in a hand at the showdown
DEAL, DECLARING, HANDS, WILDS = "The deal", "Declaring", "What beats what", "Wild cards"
THE_DUMMY, PAYING, NOBODY_IN, ENDING = "The dummy", "Winning and paying", "Nobody in", "The end"


def _or_else(name: str, allowed: str) -> WrapValidator:
    """For a rule that takes values of several kinds: one message in place of one for each."""

    def check(typed: object, read: ValidatorFunctionWrapHandler) -> object:
        try:
            return read(typed)
        except ValidationError:
            raise InputError(f"{name} must be {allowed}, not {shown(typed)}") from None

    return WrapValidator(check)


def _wild_phrase(text: str, where: str) -> str:
    return f"{wilds(text).words() or 'nothing'} wild{where}"


def _weenie_phrase(pays: float | str) -> str:
    words = {"match": "a match", "antes": "everyone's ante"}
    return f"the weenie pays {words[pays] if isinstance(pays, str) else stake(pays, short=True)}"


class Switches(Rules):
    jokers: int = rule(
        0, DECK, "Jokers in the deck. They are wild.", lambda n: counted(n, "joker"), ge=0, le=2
    )

    cards: int = rule(
        2, DEAL, "Cards dealt to each player before declaring.", count_cards, ge=1, le=FULL_HAND
    )
    common: int = rule(
        0,
        DEAL,
        "Cards turned before declaring that belong to every hand.",
        lambda n: counted(n, "common card"),
        ge=0,
        le=1,
    )
    exchange: Exchange = rule(
        0,
        DEAL,
        "Those who go in may throw up to so many cards and take new ones. A list, such as [1, 3], "
        "allows only those counts.",
        lambda counts: f"exchange {exchange_words(counts)}",
    )
    exchange_with_ace: int = rule(
        0,
        DEAL,
        "Cards that may be exchanged by a player who keeps an ace, and shows it.",
        lambda n: f"exchange {count_cards(n)} with an ace" if n else "no more for an ace",
        ge=0,
        le=FULL_HAND - 1,
    )
    exchange_fee: Annotated[
        Literal[0, "ante"] | Dollars,
        BeforeValidator(lambda fee: 0 if str(fee).strip("$0. ").lower() in ("", "none") else fee),
        AnyCase,
        _or_else("exchange_fee", "dollars, such as 0.10, or 'ante'"),
    ] = rule(
        0,
        DEAL,
        'What each new card costs, in dollars, or "ante". It joins the pot.',
        lambda fee: f"{'an ante' if fee == 'ante' else stake(fee, short=True)} a new card",
    )
    draw: int = rule(
        0,
        DEAL,
        "More cards, dealt face up to each after declaring. To swap cards, see exchange.",
        lambda n: f"{counted(n, 'more card')} dealt after declaring",
        ge=0,
        le=MOST_CARDS - 1,
    )

    declare: Annotated[Literal["together", "in-turn"], AnyCase] = rule(
        "in-turn",
        DECLARING,
        "Whether players declare at once or one by one.",
        {"together": "declared together", "in-turn": "declared in turn"},
    )
    second_chance: Annotated[
        bool | Literal["dealer"], AnyCase, _or_else("second_chance", "true, false or 'dealer'")
    ] = rule(
        False,
        DECLARING,
        'If just one goes in, those who declared earlier are asked again; with "dealer", only if '
        "that one is the dealer.",
        {
            True: "a second chance",
            False: "no second chance",
            "dealer": "a second chance against the dealer",
        },
    )

    showdown: Annotated[Literal["high", "low", "high-low"], AnyCase] = rule(
        "high",
        HANDS,
        "Which hand wins. High-low gives half the pot each way.",
        {"high": "high hand wins", "low": "low hand wins", "high-low": "high-low"},
    )
    order: Annotated[tuple[TypeName, ...], BeforeValidator(read_order)] = rule(
        ("pair",),
        HANDS,
        "The types of hand that beat high cards, best first. With three or more cards, sets count "
        "even if they are left out.",
        lambda order: " over ".join([*order, "high card"]).replace("-", " "),
    )
    lowest_straight: RankText = rule(
        "2",
        HANDS,
        "The top card of the lowest straight; 2 allows all, with the ace low too.",
        lambda top: "all straights" if top == "2" else f"straights from {RANK_WORDS[top]} high",
        min_length=1,
        max_length=1,
    )
    best_hand: RankText = rule(
        "",
        HANDS,
        'Ranks that beat every other hand, as in "69" or "333".',
        lambda ranks: f"{'-'.join(ranks)} beats everything" if ranks else "no named best hand",
    )
    aces_low: bool = rule(
        True, HANDS, "An ace counts as one in a low hand.", either("aces low", "aces always high")
    )
    suits_break_ties: bool = rule(
        False,
        HANDS,
        "Between single cards: spades, then hearts, diamonds and clubs.",
        either("suits break ties", "suits break no ties"),
    )

    wild: WildText = rule(
        "",
        WILDS,
        'What is wild in a high hand: ranks ("2"), suits ("spades"), cards ("Js Jh"), each hand\'s '
        '"lowest" rank, or the rank of a "turned" card.',
        lambda text: _wild_phrase(text, ""),
    )
    low_wild: WildText = rule(
        "", WILDS, "The same, in a low hand.", lambda text: _wild_phrase(text, " for low")
    )
    two_wilds_lose: bool = rule(
        False,
        WILDS,
        "Two wild cards lose to everything.",
        either("two wild cards lose", "two wild cards can win"),
    )
    wild_kills: bool = rule(
        False,
        WILDS,
        "A wild card dealt face up after declaring kills the hand.",
        either("a face-up wild card kills", "wild cards do not kill"),
    )
    killed_match: bool = rule(
        True,
        WILDS,
        "A killed hand matches the pot.",
        either("killed hands match the pot", "killed hands pay nothing"),
    )

    dummy: Annotated[Literal["none", "lone", "always"], AnyCase] = rule(
        "none",
        THE_DUMMY,
        "When the table's hand plays: against a lone player, or always.",
        {
            "none": "no dummy",
            "lone": "a dummy against a lone player",
            "always": "a dummy in every showdown",
        },
    )
    dummy_tie: Annotated[Literal["split", "push", "lose"], AnyCase] = rule(
        "split",
        THE_DUMMY,
        "A tie with the dummy shares the pot, moves no money, or loses.",
        {
            "split": "ties with the dummy split",
            "push": "ties with the dummy push",
            "lose": "the dummy wins ties",
        },
    )
    dummy_cards: int = rule(
        0,
        THE_DUMMY,
        "Cards dealt to the dummy, which plays its best; 0 for as many as a player has.",
        lambda n: f"a dummy of {count_cards(n) if n else 'the usual size'}",
        ge=0,
        le=MOST_CARDS,
    )
    dummy_wild: WildText = rule(
        "",
        THE_DUMMY,
        "What is wild for the dummy alone.",
        lambda text: _wild_phrase(text, " for the dummy"),
    )

    qualifier: QualifierText = rule(
        "",
        PAYING,
        'The weakest hand that can win, such as "queen high" or "pair".',
        lambda hand: f"{hand} or better to win" if hand else "any hand can win",
    )
    qualifier_for: Annotated[Literal["all", "lone"], AnyCase] = rule(
        "all",
        PAYING,
        "Who needs the qualifier: all, or only a lone player.",
        {"all": "all must qualify", "lone": "only a lone player must qualify"},
    )
    cap: Cap = rule(
        None,
        PAYING,
        'The most that a match can cost, in dollars, or "none".',
        lambda cap: "no cap" if cap is None else f"{stake(cap, short=True)} cap",
    )
    cap_winnings: bool = rule(
        False,
        PAYING,
        "Winners take at most the cap between them, and the rest stays.",
        either("winnings capped", "winnings not capped"),
    )
    losers: Annotated[Literal["all", "worst"], AnyCase] = rule(
        "all",
        PAYING,
        "Who matches the pot: all who go in and lose, or only the worst hand.",
        {"all": "all losers pay", "worst": "only the worst hand pays"},
    )
    losers_pay: Annotated[Literal["pot", "winner"], AnyCase] = rule(
        "pot",
        PAYING,
        'Where matches go. With "winner" the pot stays, and only a lone player takes it.',
        "losers pay the {}",
    )
    pair_multiple: int = rule(
        1, PAYING, "Pots that losing to a pair costs.", "losing to a pair costs {}x", ge=1, le=10
    )
    aces_multiple: int = rule(
        1, PAYING, "Pots that losing to two aces costs.", "losing to aces costs {}x", ge=1, le=10
    )
    both_multiple: int = rule(
        1,
        PAYING,
        "Pots that losing to both a player and the dummy costs.",
        "losing to a player and the dummy costs {}x",
        ge=1,
        le=10,
    )

    weenie: bool = rule(
        False,
        NOBODY_IN,
        "If nobody goes in, the best hand matches the pot.",
        either("weenie on", "weenie off"),
    )
    weenie_pays: Annotated[
        Literal["match", "antes"] | Dollars,
        AnyCase,
        _or_else("weenie_pays", "dollars, such as 5, or 'antes' or 'match'"),
    ] = rule(
        "match",
        NOBODY_IN,
        'What the weenie pays: a "match", a sum in dollars, or everyone\'s "antes".',
        _weenie_phrase,
    )
    weenie_tie: Annotated[Literal["each", "split"], AnyCase] = rule(
        "each",
        NOBODY_IN,
        "Tied weenies each pay in full, or split one payment.",
        {"each": "tied weenies each pay", "split": "tied weenies share the cost"},
    )
    passing: bool = rule(
        False,
        NOBODY_IN,
        "If nobody goes in and there is no weenie, all pass a card left.",
        either("pass a card if nobody is in", "no passing"),
    )

    reante: Annotated[
        bool | Literal["nobody-in"], AnyCase, _or_else("reante", "true, false or 'nobody-in'")
    ] = rule(
        False,
        ENDING,
        'Everyone antes again before each new hand, or with "nobody-in", only after a hand in '
        "which nobody went in.",
        {
            True: "antes every hand",
            False: "one ante only",
            "nobody-in": "antes again if nobody is in",
        },
    )
    legs: int = rule(
        0,
        ENDING,
        "Wins that end the game; 0 for no such race.",
        lambda n: f"first to {counted(n, 'leg')}" if n else "no legs",
        ge=0,
        le=5,
    )
    legs_hold_pot: bool = rule(
        False,
        ENDING,
        "The pot stays until someone has all the legs, and then is theirs.",
        either("the pot is held for the last leg", "each leg takes the pot"),
    )
