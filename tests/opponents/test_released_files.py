"""Notebooks, table files, replies and large hands that release 0.2.0 took or wrote still read as
they did. Never write these fixtures again."""

import json
import tomllib
from pathlib import Path

import pytest

from games import load_rules
from games.drop.ranking import hands
from solver import files
from solver.opponents import load_table, read_notebook
from tests.test_format_1 import assert_holds

FIXTURES = Path(__file__).parents[1] / "fixtures" / "release-0.2"


@pytest.mark.parametrize(
    ("name", "game", "rows"),
    [
        (
            "notebook-house.csv",
            "house",
            [
                "0.3: me out T5, Ann in K9, Bob out",
                "0.3: me in AA, Ann in J7, Bob out",
                "0.3: me out 72, Ann in 84, Bob in",
                "0.6: me in Q4, Ann in T9",
                "0.6: me out J3, Ann in Q2, Bob out K8",
                "1.2: me out, Ann out, Bob in A4",
                "2.4: me in KK, Ann out, Bob in 55",
            ],
        ),
        (
            "notebook-in-turn.csv",
            "two-card-guts",
            [
                "0.3: José out, me out T5, Ann in K9",
                "0.3: me in AA, Ann in J7, José out",
                "0.6: Ann out, me in",
                "1.2: José in Q4, me out, Ann out 93",
            ],
        ),
    ],
)
def test_a_notebook_holds_the_same_hands(name, game, rows):
    book = read_notebook(FIXTURES / name, load_rules(game))

    def told(entry):
        cards = "" if entry.hand is None else f" {hands(book.rules).names[entry.hand]}"
        return f"{book.names[entry.player]} {'in' if entry.went_in else 'out'}{cards}"

    assert [f"{row.pot}: {', '.join(map(told, row.seats))}" for row in book.rows] == rows


@pytest.mark.parametrize(
    ("name", "seated", "earnings"),
    [
        ("table-by-hand.toml", ("Bob", "Cy", "Ann"), 0.0758),
        ("table-fitted-house.toml", ("Ann", "Bob"), 0.1637),
        ("table-fitted-in-turn.toml", ("Ann", "José"), 0.0348),
    ],
)
def test_a_table_file_opens_whole_and_its_reply_earns_the_same(name, seated, earnings):
    table, written = load_table(FIXTURES / name), tomllib.loads((FIXTURES / name).read_text())
    assert (table.names, table.usual_pot) == (seated, written["usual_pot"])
    for player, said in written["players"].items():
        habits = table.everyone[player].model_dump(mode="json", exclude_defaults=True)
        assert habits == (said if isinstance(said, dict) else {"plays": said})
    assert table.reply().earnings == pytest.approx(earnings, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [("reply-house.json", "AA", "32"), ("solution-three-card-guts.json", "77A", "532")],
)
def test_a_result_opens_whole_and_advises(name, good, bad, guts):
    old = FIXTURES / name
    assert_holds(json.loads(files.to_json(files.load(old))), json.loads(old.read_text()))
    assert guts(f"advise {good} {old}").out.startswith(f"{good}: in.")
    assert guts(f"advise {bad} {old}").out.startswith(f"{bad}: out.")
