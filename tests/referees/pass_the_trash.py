"""Who pays a life in Pass the Trash, sharing no code with the engine.

Where the rules are silent: a dealer who wins ties is spared, and the others who tied all pay.
"""

from tests.referee import ACE_LOW

TIES = ("all", "first", "dealer-wins")


def who_pays(cards, lives, ties="all", dealer=None):
    """The seats that pay a life, given each seat's card after the trades.

    The card of a seat with no lives is ignored. By default the last seat still playing deals.
    """
    if ties not in TIES:
        raise ValueError(f"ties must be one of {TIES}")
    playing = [seat for seat, count in enumerate(lives) if count]
    dealer = playing[-1] if dealer is None else dealer
    rank = {seat: ACE_LOW[cards[seat][0]] for seat in playing}
    lowest = [seat for seat in playing if rank[seat] == min(rank.values())]
    if ties == "first":
        lowest = [min(lowest, key=lambda seat: (seat - dealer - 1) % len(lives))]
    if ties == "dealer-wins" and len(lowest) > 1:
        lowest = [seat for seat in lowest if seat != dealer]
    puts_everyone_out = all(seat in lowest and lives[seat] == 1 for seat in playing)
    return [] if puts_everyone_out else lowest
