"""`guts solve` lets a researcher run CFR as it is."""

import csv
import json
from pathlib import Path

import pytest

from solver.algorithms.cfr import VARIANTS


def solved(guts, flags):
    return json.loads(guts(f"solve --format json {flags}").out)


def test_each_variant_takes_its_own_path_to_less_exploitability(guts):
    ends = set()
    for variant in VARIANTS:
        flags = f"--seats 2 --variant {variant} --steps 60 --no-finish --convergence steps.csv"
        result = solved(guts, flags)
        first, *_, last = csv.DictReader(Path("steps.csv").read_text().splitlines())
        assert int(last["step"]) == 60
        assert 0 < float(last["exploitability"]) < float(first["exploitability"]) / 10
        assert result["exploitability"] == pytest.approx(float(last["exploitability"]), rel=0.01)
        ends.add(result["exploitability"])
    assert len(ends) == len(VARIANTS)


def test_too_few_steps_are_written_and_said_to_miss_the_target(guts):
    status, out, err = guts("solve --seats 2 --steps 3 --no-finish")
    assert status == 3 and "NOT CONVERGED" in " ".join(out.split()) and "did not converge" in err


def test_a_saved_solution_plots_its_steps(guts, refused):
    guts("solve --seats 2 --target 1e-4 --no-finish --convergence c.json -o traced.json")
    assert json.loads(Path("c.json").read_text())["exploitability"][-1] <= 1e-4
    assert guts("solve traced.json --convergence c.svg").status == 0
    assert "Exploitability" in Path("c.svg").read_text()
    guts("solve --seats 2 -o plain.json")
    assert "no record of its steps" in refused("solve plain.json --convergence c.csv")
    assert "would overwrite" in refused("solve traced.json --convergence traced.json")
    assert "solved already" in refused("solve traced.json --steps 5")


def test_a_seed_solves_seat_by_seat(guts):
    result = solved(guts, "--seats 3 --cap none --set ranks=TJQKA --seed 1")
    assert [spot["seat"] for spot in result["spots"]] == [0, 1, 2] and result["converged"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--variant fast", "no CFR variant"),
        ("--steps 0", "steps must be"),
        ("--target nan", "target must be"),
        ("--convergence steps.txt", "ending in csv"),
        ("--convergence a.csv -o a.csv", "one file"),
        ("pass-the-trash --seed 1", "seed"),
        ("napalm --variant cfr", "Napalm"),
    ],
)
def test_settings_that_make_no_sense_are_refused(refused, flags, cause):
    assert cause in refused(f"solve {flags}")
