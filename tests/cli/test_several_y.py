"""`-y a -y b`: for each, what it gives alone."""

import csv
import io
import json
import shlex
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

import leastline as ll
from leastline.files.origins import Origin

ROWS = """g,t,a,b
P,1,2.1,9
P,2,3.9,
P,3,6.2,7.1
P,4,8.4,5.5
Q,1,1.2,8
Q,2,2.8,7.5
Q,3,,6.1
Q,4,7.0,5
"""
ASKED = "--predict 2.5 --inverse 6 --crossing 7 --derive b/a"
LINES = [
    f"fit {ASKED} --diagnose",
    "fit --weights 1/y --stderr hc3 --where y<8.2",
    f"fit --by g {ASKED} --compare",
    "rolling --window 3 --by g",
]


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text(ROWS)


@pytest.mark.parametrize("format", ["json", "csv", "text"])
@pytest.mark.parametrize("line", LINES)
def test_each_y_gives_what_it_gives_alone(shell, cli, line, format):
    line = f"{line} -x t --format {format}"
    both = shell(f"cat data.csv | leastline {shlex.join(line.split())} - -y b -y a")
    assert both.returncode == 0, both.stderr
    alone = [cli(*line.split(), "data.csv", "-y", y).stdout for y in "ba"]
    if format == "text":
        assert both.stdout == "\n".join(alone)
        return

    def records(text):
        found = json.loads(text) if format == "json" else list(csv.DictReader(io.StringIO(text)))
        return found if isinstance(found, list) else [found]

    assert records(both.stdout) == records(alone[0]) + records(alone[1])
    assert [*dict.fromkeys(record["y"] for record in records(both.stdout))] == ["b", "a"]


def test_a_long_pipe_serves_every_y(shell):
    rows = 'awk \'BEGIN {for (i = 1; i <= 800000; i++) print i "," 2 * i "," 7 - 3 * i}\''
    result = shell(f"(echo t,a,b; {rows}) | leastline fit - -y a -y b --format json")
    lines = [(each["x"], each["slope"], each["n"]) for each in json.loads(result.stdout)]
    assert lines == [("t", 2, 800000), ("t", -3, 800000)]


def test_compare_without_groups_compares_the_columns(shell):
    table = np.genfromtxt("data.csv", delimiter=",", skip_header=1)
    t, y, second = np.tile(table[:, 1], 2), table[:, 2:].T.ravel(), np.repeat([0, 1], 8)
    columns = np.column_stack([np.ones(16), t, second, t * second])
    apart, parallel = (sm.OLS(y, columns[:, :k], missing="drop").fit() for k in (4, 3))
    line = "leastline fit data.csv -x t -y a -y b --compare"
    for each in json.loads(shell(f"{line} --format json").stdout):
        expected = apart.compare_f_test(parallel)[0]
        assert each["comparison"]["slopes"]["statistic"] == pytest.approx(expected, rel=1e-9)
    assert shell(line).stdout.count("equal slopes?") == 1


@pytest.mark.parametrize(
    ("line", "panels"),
    [("fit", 1), ("fit --by g", 2), ("fit --plot-kind residuals", 2), ("rolling --window 3", 2)],
)
def test_a_plot_shows_every_y(shell, line, panels):
    assert shell(f"leastline {line} data.csv -x t -y a -y b --plot p.svg").returncode == 0
    assert Path("p.svg").read_text().count('<g id="axes_') == panels


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("explain -x t", 2, "leastline explain is for one -y"),
        ("report -x t -o out.html", 2, "leastline report is for one -y"),
        ("fit -x t --save-sums out.json", 2, "--save-sums is for one -y"),
        ("fit -x t --residuals out.csv", 2, "--residuals is for one -y"),
        ("fit -x t --save-unknowns out.csv", 2, "--save-unknowns is for one -y"),
        ("rolling -x t --window 3 --y-label v", 2, "--y-label is for one -y"),
        ("fit", 1, "-x COL"),
        ("fit -x t -y g", 1, '-y "g": '),
    ],
)
def test_what_takes_one_y_says_so(shell, line, status, words):
    result = shell(f"leastline {line} data.csv -y a -y b")
    assert (result.returncode, result.stdout, [*Path().glob("out*")]) == (status, "", [])
    assert words in result.stderr


def test_a_small_file_is_opened_once_until_it_changes(cli, monkeypatch):
    opened, real = [], Origin.open
    monkeypatch.setattr(Origin, "open", lambda origin: opened.append(origin) or real(origin))
    assert cli("fit", "data.csv", "-x", "t", "-y", "a", "-y", "b").exit_code == 0
    assert len(opened) == 1
    data = ll.read("data.csv")
    assert ll.fit("t", "a", data=data).n == 7
    Path("data.csv").write_text(ROWS + "Q,5,9,4\n")
    assert ll.fit("t", "a", data=data).n == 8
