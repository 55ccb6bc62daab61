"""Formulas, --where and labels in each command, each in a process of its own."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def _examples(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def columns(name):
    return np.loadtxt(name, delimiter=",", skiprows=1, encoding="utf-8").T


def test_an_activation_energy_from_a_pipe(shell):
    line = "leastline fit - -x '1/(temp + 273.15)' -y 'ln(k)' --where 'row != 2' --format json"
    result = json.loads(shell(f"cat rates.csv | {line} --derive 'Ea = -8.314*a'").stdout)
    celsius, k = np.delete(columns("rates.csv"), 1, axis=1)
    slope = np.polyfit(1 / (celsius + 273.15), np.log(k), 1)[0]
    assert result["derived"][0]["value"] == pytest.approx(-8.314 * slope, rel=1e-9)
    assert (result["x"], result["y"], result["n"]) == ("1/(temp + 273.15)", "ln(k)", 7)


def test_the_working_and_the_report_keep_labels_and_row_numbers(shell):
    options = "pendulum.csv -y '(t10/10)^2' --y-label 'T² (s²)' --where 'row > 6'"
    lines = [line.split() for line in shell(f"leastline explain {options}").stdout.splitlines()]
    assert ["8", "90", "3.629025"] in [line[:3] for line in lines]
    page = shell(f"leastline report {options} -o -").stdout
    assert "s²/cm" in page
    assert "row &gt; 6" in page


def test_windows_keep_the_numbers_of_their_rows(shell):
    line = "leastline rolling tensile.csv -y '2*stress' --window 3 --where 'row > 12'"
    windows = json.loads(shell(f"{line} --format json").stdout)
    strain, stress = columns("tensile.csv")[:, -3:]
    assert [window["row"] for window in windows] == [13, 14, 15, 16, 17]
    assert windows[-1]["slope"] == pytest.approx(np.polyfit(strain, 2 * stress, 1)[0])
    assert shell(line).stdout.splitlines()[-1].startswith("17 ")


def test_a_mistake_is_pointed_at(shell):
    result = shell("leastline fit pendulum.csv -y '(t1/10)^2'")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.splitlines() == [
        'leastline: There is no column "t1". Did you mean "t10 (s)"?',
        "  (t1/10)^2",
        "   ^",
    ]


def test_the_advice_on_seasons_runs(shell):
    line = "leastline fit reservoir.csv -x date -y 'level*100' --per year"
    advice = shell(line).stdout.splitlines()[-1]
    groups = json.loads(shell(f"{line} {advice} --format json").stdout)
    assert [group["month(date)"] for group in groups] == list(range(1, 13))
    assert groups[0]["comparison"]["common_slope"] == pytest.approx(20, abs=3)
