"""A solved position, put in the asker's own seats and dollars."""

from dataclasses import astuple, replace
from functools import partial

from games.arrays import Floats
from games.declaring import declaring
from games.drop.ranking import hands
from solver.drop.count import COMMON
from solver.drop.margins import Spots
from solver.drop.position import Position
from solver.drop.samples import next_pot_at
from solver.drop.solved import Solved
from solver.results.solution import Solution, Spot
from solver.system import cache


def answer(position: Position, solved: Solved, sharpens: bool = True) -> Solution:
    """If it `sharpens`, a rare spot's values are made sure of when that spot is asked about."""
    rules, pot, score, space = position.rules, position.pot, position.score, position.space
    seating, places = position.seating
    as_one = len(space.roles(seating).seats) == 1
    if space.even and rules.legs - 1 in score:  # the play is as at any score, but the race may end
        solved = replace(solved, next_pot=next_pot_at(position.stage(solved), solved.go_in, score))
    return Solution(
        rules=rules,
        pot=pot,
        hands=hands(rules).names,
        spots=tuple(solved.spots(rules, pot, score, places, as_one)),
        seat_values=tuple((pot * solved.shares[places]).tolist()),
        accuracy=solved.accuracy,
        score=score,
        pot_growth=solved.next_pot,
        notes=tuple(solved.notes(rules, pot)),
        details=solved.all_details(pot),
        sharpen=partial(_sharpened, position, solved) if sharpens else None,
    )


def _sharpened(position: Position, solved: Solved, spot: Spot) -> Spot:
    (seating, places), like = position.seating, position.like
    roles = position.space.roles(seating)
    seat = roles.seats[roles.of[places[spot.seat or 0]]]
    number = declaring(position.rules).number(seat, [word == "in" for word in spot.before])
    if solved.unsure is None or not solved.unsure[number]:
        return spot
    key = "one spot", like.rules, like.pot, like.score, astuple(like.settings), number, solved.go_in
    sure = cache.remember(key, partial(_sample_spot, position, solved, number, spot.reach < COMMON))
    return replace(solved, **sure).spot(
        0, position.pot, seat=spot.seat, before=spot.before, situation=spot.situation
    )


def _sample_spot(position: Position, solved: Solved, number: int, rare: bool) -> dict[str, Floats]:
    stage = position.stage(solved)
    go_in, values, margin = solved.go_in.copy(), solved.values.copy(), solved.margin.copy()
    spots = Spots(stage, 0, go_in, values, solved.reach, margin, stage.misfit())
    spots.margin[number] = (margin[number] - spots.misfit).clip(0)
    spots.sharpen(number)
    if position.settings.finish and rare:
        spots.play_best(number)
    names = "go_in", "values", "reach", "margin"
    return {name: getattr(spots, name)[..., [number], :] for name in names}
