"""`guts collude`"""

from collections.abc import Sequence
from typing import Annotated, Any

from typer import Option

from games.drop.ranking import hands
from games.errors import InputError
from solver.charts.collusion import collusion_text, shown_pots
from solver.charts.words import share_text
from solver.cli.options import Output, RuleFlags, counts, format_option
from solver.cli.results import (
    choose_format,
    emit,
    fail_unconverged,
    require_converged,
)
from solver.collusion import Collusion, RuleEffect, collude, rule_effects
from solver.collusion.habits import TeamPlan
from solver.files import json_file, rules_keys
from solver.ranges import format_range

FORMATS = ("table", "json")


def command(
    flags: RuleFlags,
    team: Annotated[
        str,
        Option(metavar="N", help="How many collude, side by side; or their places, as in 0,3."),
    ] = "2",
    signals: Annotated[bool, Option("--signals", help="The team sees its own cards.")] = False,
    defended: Annotated[
        bool, Option("--defended", help="The one player who is left knows, and replies its best.")
    ] = False,
    compare: Annotated[
        bool, Option(help="Also switch the weenie rule, the dummy and the cap.")
    ] = True,
    form: Annotated[str | None, format_option(FORMATS)] = None,
    output: Output = None,
) -> None:
    """What a team of players gains, what the others lose, and the team's plan."""
    form, rules = choose_format(form, output, FORMATS), flags.rules()
    found = collude(rules, _team(team), signals=signals, defended=defended, pot=flags.dollars())
    effects = rule_effects(found) if compare else []
    emit((_json if form == "json" else collusion_text)(found, effects), output)
    require_converged(found.game.equilibrium.accuracy)
    if found.converged is False:
        fail_unconverged(f"{share_text(found.game.unsettled)} of the pot is left to gain")


def _team(typed: str) -> int | tuple[int, ...]:
    try:
        first, *rest = counts(typed, "--team")
    except (InputError, ValueError):
        raise InputError(
            f"--team takes a number of players, or their places as in 0,3, not {typed!r}"
        ) from None
    return (first, *rest) if rest else first


def _json(found: Collusion, effects: Sequence[RuleEffect]) -> str:
    plans = [plan for pot in shown_pots(found) for plan in found.plans(pot)]
    return json_file(
        "collusion",
        rules_keys(found.rules)
        | {"pot": found.pot, "team": found.members}
        | {"signals": found.signals, "defended": found.defended}
        | _figures(found)
        | {
            "honest_share": found.honest_share,
            "losses": [{"player": player, "loss": loss} for player, loss in found.losses.items()],
            "members_in": found.members_in(),
            "honest_members_in": found.members_in(honest=True),
            "rule_effects": [_effect_keys(effect) for effect in effects],
            "plans": [_plan_keys(plan, found) for plan in plans],
        },
    )


def _figures(found: Collusion) -> dict[str, Any]:
    keys = ("team_share", "gain", "method", "margin", "converged", "cards_counted")
    interval = [found.team_share - found.margin, found.team_share + found.margin]
    return (
        {key: getattr(found, key) for key in keys}
        | {"gain_antes": found.gain / found.rules.ante}
        | ({"team_share_interval": interval} if found.method == "sampled" else {})
    )


def _effect_keys(effect: RuleEffect) -> dict[str, Any]:
    missing = {"team_share": None, "endless": effect.endless, "cause": str(effect.refusal)}
    figures = _figures(effect.found) if effect.found else missing
    return {"rule": effect.rule, "value": effect.value} | figures


def _plan_keys(plan: TeamPlan, found: Collusion) -> dict[str, Any]:
    habits = [
        {
            "seat": habit.spot.seat if habit.spot else None,
            "before": habit.spot.words if habit.spot else (),
            "holding": habit.holding,
            "reach": habit.seen.sum(),
            "range": format_range(habit.go_in.clip(0, 1).round(3), hands(found.rules)),
        }
        for habit in plan.habits
        if habit.seen.sum() > 1e-6
    ]
    return {"pot": plan.pot, "seats": plan.seats, "chance": plan.chance, "habits": habits}
