"""A range seats the player that was meant, and is read back."""

from pathlib import Path

import pytest

from games import load_rules
from games.drop.ranking import hands
from solver import solve
from solver.bots import make_bot
from solver.bots.strategy import go_in_table

HOUSE = load_rules(seats=2)


@pytest.mark.parametrize("command", ["match --bot", "simulate --against", "exploit --against"])
def test_a_lone_term_that_could_mean_two_players_is_refused_with_both(refused, command):
    assert "'>=K2'" in refused(f"{command} K2+") and "'KQ-K2'" in refused(f"{command} K2+")


@pytest.mark.parametrize(
    "command", ["match --games 20 --bot", "simulate --games 20 --against", "exploit --against"]
)
def test_a_range_is_read_back_with_its_share_of_hands(guts, command):
    said = guts(command, "any king or better", "--seats", "2").said
    assert "goes in with king-two high or better (34% of hands)" in said


def test_a_closing_tag_does_not_make_a_range_a_path():
    bot = make_bot("[25]QQ,JJ[/25]", HOUSE)
    assert bot.go_in[0, hands(HOUSE).parse("JJ")] == 0.25


def test_our_own_range_text_seats_the_solution_that_it_came_from(guts, refused):
    Path("small.toml").write_text('game = "two-card-guts"\nranks = "JQKA"\nseats = 2')
    for game, rules in (("--seats 2", HOUSE), ("small.toml", load_rules("small.toml"))):
        guts(f"solve {game} --format range -o range.txt")
        assert make_bot("range.txt", rules).go_in == pytest.approx(
            go_in_table(solve(rules)), abs=1e-5
        )
    assert "ranges for 3 spots" in refused("match small.toml --seats 3 --bot range.txt")
