"""A team's gain and its plan, in a player's words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from games.arrays import Floats
from games.drop.ranking import hands
from games.drop.stakes import in_proportion_up_to
from games.hand_words import listed
from games.hands import Hands
from games.money import dollars, stake
from solver.charts.text import paragraphs, table, wrap
from solver.charts.words import capital, ordinal, rules_line
from solver.collusion.gain import Collusion, RuleEffect
from solver.collusion.habits import Habit, TeamPlan
from solver.results.threshold import Ladder, percent

_NO_GAIN = 1e-5  # of the pot
_ALIKE = 0.06  # of the hands: plans that are nearer than this are told as one
_RAGGED = 0.08  # of the hands seen: play that is further from a threshold is not told as one
_RARE = 0.005
_MOST_HABITS = 10
_NUMBERS = ("nobody", "one", "two", "three", "four", "five", "six", "seven")


def collusion_text(found: Collusion, effects: Sequence[RuleEffect] = ()) -> str:
    parts = [paragraphs([rules_line(found.rules), _setting(found)]), _gain(found)]
    if _gains(found):
        parts += [_plan(found), _tells(found)]
    if effects:
        parts.append(_effects(found, effects))
    return "\n\n".join([*parts, wrap(_method(found))])


def shown_pots(found: Collusion) -> list[float]:
    """The first pot and, where a cap changes the play, some larger ones."""
    cap = in_proportion_up_to(found.rules)
    larger = [2 * cap, 4 * cap] if cap < np.inf and found.rules.together else []
    return [found.pot, *(pot for pot in larger if pot > 1.5 * found.pot)]


def _gains(found: Collusion) -> bool:
    return found.gain / found.pot > _NO_GAIN


def _setting(found: Collusion) -> str:
    size = len(found.members)
    knows = "sees its own cards" if found.signals else "agrees on a plan, and shares no cards"
    places = ""
    if not found.rules.together:
        places = f", players {listed([str(member) for member in found.members])} clockwise,"
    others = "The others keep" if len(found.losses) > 1 else "The other player keeps"
    reply = "The other player knows it, and defends" if found.defended else ""
    return f"A team of {_NUMBERS[size]}{places} {knows}. {reply or f'{others} to the equilibrium'}."


def _gain(found: Collusion) -> str:
    if not _gains(found):
        return wrap(
            f"No plan was found that beats honest play, which is worth {found.honest_share:.2%} of "
            f"the {dollars(found.pot)} pot to the team."
        )
    bound = "at least " * (found.method == "lower-bound")
    lines = [
        f"The team gains {bound}{_money(found.gain)} a game, or "
        f"{found.gain / found.rules.ante:.3f} antes. It is worth {found.team_share:.2%} of the "
        f"{dollars(found.pot)} pot, against {found.honest_share:.2%} if honest."
    ]
    losses = {player: _loses(loss) for player, loss in found.losses.items()}
    if len(set(losses.values())) > 1:
        told = [f"player {player} {loss}" for player, loss in losses.items()]
        return paragraphs([*lines, f"In a game, {listed(told)}."])
    who = "Each of the others" if len(losses) > 1 else "The other player"
    return paragraphs([*lines, f"{who} {losses.popitem()[1]} a game."])


def _loses(loss: float) -> str:
    return f"{'gains' if loss < 0 else 'loses'} {_money(abs(loss))}"


def _plan(found: Collusion) -> str:
    named, lines = hands(found.rules), []
    for pot in shown_pots(found):
        plans = found.plans(pot)
        title = "The plan" + f" at a {dollars(plans[0].pot)} pot" * (len(found.game.later.pots) > 1)
        if found.signals or not found.rules.together:
            lines += [f"{title}, where it departs most from honest play", *_habits(plans, named)]
        else:
            honest = _hands_words(plans[0].habits[0].honest, named.chances, named)
            lines += [wrap(f"{title} (an honest player goes in {honest})"), *_agreed(plans, named)]
    return "\n".join(lines)


def _agreed(plans: list[TeamPlan], named: Hands) -> Iterator[str]:
    merged = _merged(plans, named)
    for chance, plan in merged:
        habits = sorted(plan.habits, key=lambda habit: -habit.go_in @ named.chances)
        runs = groupby(_hands_words(habit.go_in, named.chances, named) for habit in habits)
        told = [_members_go(len(list(run)), len(habits), words) for words, run in runs]
        lead = f"In {chance:.0%} of deals, picked at random: " if len(merged) > 1 else ""
        yield wrap(capital(f"{lead}{'; '.join(told)}."), "  ", "    ")


def _members_go(count: int, size: int, words: str) -> str:
    who = "each" if count == size else _NUMBERS[count]
    if words == "never":
        return f"{who} always {'folds' if count in (1, size) else 'fold'}"
    return f"{who} {'goes' if count in (1, size) else 'go'} in {words}"


def _merged(plans: list[TeamPlan], named: Hands) -> list[tuple[float, TeamPlan]]:
    """The likeliest of each group of plans that are nearly the same, with the group's chance."""

    def shares(plan: TeamPlan) -> Floats:
        return np.sort([habit.go_in @ named.chances for habit in plan.habits])

    chances: dict[int, float] = {}
    for number, plan in enumerate(plans):
        near = (n for n in chances if abs(shares(plans[n]) - shares(plan)).max() < _ALIKE)
        first = next(near, number)
        chances[first] = chances.get(first, 0) + plan.chance
    return [(chance, plans[n]) for n, chance in chances.items() if chance >= _RARE]


def _habits(plans: list[TeamPlan], named: Hands) -> Iterator[str]:
    """Those that most often depart from honest play, by where the team sits."""
    common = sorted(_over_plans(plans), key=lambda each: -_departure(each[1]))[:_MOST_HABITS]
    common = [
        (seats, habit) for seats, habit in common if _departure(habit) > _RARE or not habit.spot
    ]
    common.sort(key=lambda each: (each[0], each[1].spot or (), each[1].holding))
    for seats, run in groupby(common, key=lambda each: each[0]):
        if (habits := [habit for _, habit in run])[0].spot:
            yield f"  When the team declares {listed([ordinal(seat) for seat in seats])}"
        yield from (wrap(_habit_words(habit, named), "    ", "      ") for habit in habits)


def _over_plans(plans: list[TeamPlan]) -> list[tuple[tuple[int, ...], Habit]]:
    """Each habit with the members' seats, on average over the plans that are picked at random."""
    found = []
    for seats, run in groupby(plans, key=lambda plan: plan.seats):
        mix = list(run)
        chances = np.array([[plan.chance] for plan in mix])
        for same in zip(*(plan.habits for plan in mix), strict=True):
            seen = chances * [habit.seen for habit in same]
            go_in = (seen * [habit.go_in for habit in same]).sum(0) / seen.sum(0).clip(1e-300)
            found.append((seats, same[0]._replace(seen=seen.sum(axis=0), go_in=go_in)))
    return found


def _departure(habit: Habit) -> float:
    """About how often the habit is not honest play. A weaker hand is told when it goes in."""
    return float(habit.seen @ abs(habit.go_in - habit.honest * (habit.holding != "weaker")))


def _habit_words(habit: Habit, named: Hands) -> str:
    who = "A member"
    if habit.spot:
        seat, before = habit.spot
        after = f", after {', '.join(habit.spot.words)}" if any(before) else ", with nobody in"
        who = ordinal(seat) + after * bool(before)
    if habit.holding == "weaker":
        when = _hands_words(habit.go_in, habit.seen, named, "when the team's best is")
        does = {"never": "folds", "when the team's best is any hand": "goes in"}.get(when)
        return f"{who}, with a weaker hand than a partner's: {does or f'goes in {when}'}."
    plays = _hands_words(habit.go_in, habit.seen, named)
    honest = _hands_words(habit.honest, named.chances, named).removeprefix("with ")
    does = "folds" if plays == "never" else f"goes in {plays}"
    holding = ", with the team's best hand" * (habit.holding == "best")
    return f"{who}{holding}: {does} (honest: {honest})."


def _hands_words(go_in: Floats, seen: Floats, named: Hands, lead: str = "with") -> str:
    """A threshold, with any bluffs below it; or else how often, and where most of that lies."""
    seen, ladder = seen / max(seen.sum(), 1e-300), Ladder.ordered(named.names)
    often = float(seen @ go_in)
    if often < _RARE / 10 or often > 1 - _RARE / 10:
        return f"{lead} any hand" if often > 0.5 else "never"
    weakest = int(np.argmin(abs(ladder.shares(seen)[:-1] - often) + (seen == 0)))
    misfit = float(seen @ abs(go_in - (np.arange(len(seen)) >= weakest)))
    if misfit <= min(_RAGGED, often / 2):
        return f"{lead} {'about ' * (misfit > _RARE)}{named.names[weakest]} or better"
    nearest = int(ladder.shares(seen * (2 * go_in - 1))[:-1].argmax())
    above, below = slice(nearest, None), slice(nearest)
    if seen[above] @ go_in[above] > (1 - _RAGGED) * seen[above].sum() > 0 and seen[below].any():
        weaker = percent(seen[below] @ go_in[below] / seen[below].sum())
        return f"{lead} {named.names[nearest]} or better, and {weaker} of the time below that"
    low, high = ((seen * go_in).cumsum() / often).searchsorted([0.05, 0.95])
    span = " to ".join(dict.fromkeys([named.names[low], named.names[high]]))
    return f"{often:.{0 if often > 0.02 else 1}%} of the time, mostly {lead} {span}"


def _tells(found: Collusion) -> str:
    rows = [["Members in, at the first pot", "none", "one", "more"]]
    for name, honest in (("this team", False), ("honest players", True)):
        none, one, *more = found.members_in(honest)
        rows.append([name, *(f"{often:.1%}" for often in (none, one, sum(more)))])
    return table(rows, right=(1, 2, 3))


def _effects(found: Collusion, effects: Sequence[RuleEffect]) -> str:
    def figures(each: Collusion) -> list[str]:
        mark = " (did not converge)" * (each.converged is False)
        return [_money(each.gain), f"{each.team_share:.2%}{mark}"]

    rows, notes = [["With one rule changed", "Gain", "Share"], ["as it is", *figures(found)]], []
    for effect in effects:
        missing = "no limit" if effect.endless else "not solved"
        rows.append([_change(effect), *(figures(effect.found) if effect.found else [missing, ""])])
        if effect.refusal and not effect.endless:
            notes.append(wrap(f"{capital(_change(effect))}: {effect.refusal}."))
    return "\n".join([table(rows, right=(1, 2)), *notes])


def _change(effect: RuleEffect) -> str:
    if effect.rule == "cap":
        return "no cap" if effect.value is None else f"a {stake(effect.value, short=True)} cap"
    if effect.rule == "dummy":
        return "no dummy" if effect.value == "none" else "a dummy for a lone player"
    return f"weenie {'on' if effect.value else 'off'}"


def _method(found: Collusion) -> str:
    told = {
        "exact": "Exact: the team's best play, counted over every deal.",
        "approximate": "The team's best play, worked out for all its hands.",
        "sampled": "Sampled: the team's best play, worked out for a sample of its hands.",
        "lower-bound": "A lower bound: this is the best plan found, and a better one may exist.",
    }[found.method]
    if found.cards_counted == 1:
        told += " Each hand is taken to come from a deck of its own."
    if (pots := len(found.game.later.pots)) > 1:
        told += f" {pots} pots were solved, and the rest interpolated."
    if found.margin > 1e-9:
        sure = " (95%)" * (found.method == "sampled")
        told += f" The share is good to about {max(found.margin, 1e-5):.3%} of the pot{sure}."
    return told


def _money(amount: float) -> str:
    return f"{'-' * (round(amount, 4) < 0)}${abs(amount):,.4f}"
