"""The chart of the lowest card to keep, by seat, by lives and by what the player has seen."""

from collections.abc import Iterator, Sequence
from itertools import groupby, product

import numpy as np

from games.arrays import Floats
from games.errors import InputError
from games.trade.rules import KING, TradeRules, hands
from games.trade.table import NO_CARD
from solver.chart import Cell, Chart
from solver.progress import track
from solver.solution import worst
from solver.threshold import cut, percent
from solver.trade.game import Game, Lives, Stage, game
from solver.trade.solving import accuracy, filled
from solver.trade.values import UNREACHED

_NOTES = (
    "If the player before you traded, keep any card higher than the one you handed over. The "
    "chart is then for a lower card, and for an equal one where that differs. If good play "
    "would never have passed you your card, the line can be a rank out: `guts advise` has it.",
    "Blocked is a trade that a king stopped. Spots where you must hold a king are left out: "
    "keep it. The dealer's trade is a draw from the deck.",
    "A percentage is how often to keep that card.",
)


def chart(tables: Sequence[TradeRules], pots: Sequence[float]) -> Chart:
    if pots:
        raise InputError(f"{tables[0].name} plays alike at every pot: leave out the pots")
    games = [game(rules) for rules in tables]
    return Chart(
        rules=tables[0],
        title="Lowest card to keep",
        row_heading="Seat, after",
        column_heading="Your lives v each other player's",
        cells=tuple(cell for solved in games for cell in _cells(solved)),
        accuracy=worst([accuracy(stage) for solved in games for stage in _stages(solved)]),
        notes=_NOTES,
    )


def _columns(rules: TradeRules) -> list[tuple[int, Lives]]:
    """Each seat, with every life or its last, against others with every life or their last."""
    seats, ends = range(rules.seats), sorted({1, rules.lives}, reverse=True)
    return [
        (seat, tuple(own if other == seat else others for other in seats))
        for seat, others, own in product(seats, ends, ends)
    ]


def _stages(solved: Game) -> list[Stage]:
    charted = (solved.close_up(lives) for _, lives in _columns(solved.rules))
    return [*solved.stages.values(), *charted]


def _cells(solved: Game) -> Iterator[Cell]:
    rules = solved.rules
    for seat, lives in track(_columns(rules), "Charting"):
        stage, own, others = solved.close_up(lives), lives[seat], lives[seat - 1]
        for before, play in _plays(solved, lives, seat):
            name = "dealer" if seat == rules.seats - 1 else str(seat)
            yield Cell(
                panel=f"{rules.seats} seats",
                row=f"{name}: {' '.join(before)}".removesuffix(": "),
                column=f"{own} v {others}",
                text=play,
                record={
                    "seats": rules.seats,
                    "seat": seat,
                    "before": ",".join(before),
                    "lives": own,
                    "other_lives": others,
                    "play": play,
                    "win_chance": float(stage.wins[seat]),
                    "exploitability": stage.exploitability,
                },
            )


def _plays(solved: Game, lives: Lives, seat: int) -> Iterator[tuple[tuple[str, ...], str]]:
    """The seat's play after each list of earlier actions."""
    play, spots = solved.close_up(lives).play, solved.graph.turns[seat].spots
    names = hands(solved.rules).names
    for before, group in groupby(range(len(spots)), key=lambda place: spots[place][0]):
        places = list(group)
        often, chances = play.keep[seat][places], play.held[seat][places]
        possible = np.flatnonzero(chances.any(axis=0))
        if [names[rank] for rank in possible] == [KING] and (often[:, possible] == 1).all():
            continue
        gave = [spots[place][1] for place in places]
        yield before, _play_text(names, often, chances, gave)


def _play_text(names: Sequence[str], keep: Floats, held: Floats, gave: list[int]) -> str:
    """The thresholds nearest to `keep` [card handed over, rank], and where it departs from them."""
    if gave == [NO_CARD]:
        text = str(cut(names, filled(keep[0], held[0])))
        return text.replace(" out", " trade").replace(" in", " keep")
    ranks, given, words = np.arange(len(names)), np.array(gave)[:, None], (*names, "never")
    lower, equal = (_lowest_kept(keep, held * part) for part in (ranks < given, ranks == given))
    text = words[lower] + (f", equal {words[equal]}" if equal != lower else "")
    usual = (ranks > given) | (ranks >= np.where(ranks == given, equal, lower))
    departures: dict[str, list[str]] = {}
    for rank, place in np.argwhere(((keep != usual) & (held > UNREACHED)).T).tolist():
        often = float(keep[place, rank])
        play = {0.0: "trade", 1.0: "keep"}.get(often) or percent(often)
        departures.setdefault(f"{names[rank]} {play}", []).append(names[gave[place]])
    others = (f"{play} if you gave {'/'.join(cards)}" for play, cards in departures.items())
    return f"{text} but {', '.join(others)}" if departures else text


def _lowest_kept(keep: Floats, held: Floats) -> int:
    """The rank that best parts the cards kept from the cards traded; the highest, if several do."""
    # Spots that good play never reaches count only where the others leave a choice.
    weights = np.where(held > UNREACHED, held, UNREACHED * (held > 0))
    ranks = np.arange(keep.shape[1])
    errors = [(weights * abs(keep - (ranks >= low))).sum() for low in range(len(ranks) + 1)]
    return len(ranks) - int(np.argmin(errors[::-1]))
