"""`--points` in the place of a file."""

import json
import re
from pathlib import Path

import pytest

import leastline as ll

POINTS = "(1,2.10) (2,3.9) (4,8.3) (4,8.0) (5,9.75)"


@pytest.fixture(autouse=True)
def same_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text("x,y\n1,2.10\n2,3.9\n4,8.3\n4,8.0\n5,9.75\n")


@pytest.mark.parametrize(
    "line",
    [
        "fit",
        "fit -x 2 -y 1 --weights 1/x --format json --predict 0.1 --inverse 5 --diagnose",
        "fit -y y^2 --where row!=2 --sigma 0.1 --format json",
        "fit -x x -y y -y 2*y --format csv",
        "fit --by x --format csv",
        "fit --log xy --residuals -",
        "fit --save-unknowns -",
        "fit --na 3.9 --save-sums -",
        "explain --short --lang ja",
        "report -o -",
        "rolling --window 3 --format csv",
    ],
)
def test_points_give_what_the_same_rows_give_in_a_file(shell, cli, line):
    typed = shell(f"leastline {line} --points '{POINTS}'")
    assert (typed.returncode, typed.stderr) == (0, "")
    drawn = re.compile(r"svg\+xml;base64,[\w+/=]+")  # Each figure has its own date and ids.
    assert drawn.sub("", typed.stdout) == drawn.sub("", cli(*line.split(), "data.csv").stdout)


@pytest.mark.parametrize(
    ("points", "slope", "intercept"),
    [
        ("（１，０．１）（２，０．２）（３，０．３）", 0.1, 0),
        ("1,1/3 2,2/3 4,4/3", 1 / 3, 0),
        ("1 2e3; 2 4×10^3; 3 6000", 2000, 0),
        ("(1,3) (2,5) (3,7) (4,9) (10,21) (-999,-1997)", 2, 1),
        ("(202001,1) (202002,2) (202004,4)", 1, -202000),
    ],
)
def test_points_are_exact_and_taken_as_they_are(shell, points, slope, intercept):
    result = json.loads(
        shell(f"leastline fit --points '{points}' --format json --plot p.svg").stdout
    )
    assert (result["slope"], result["intercept"], result["slope_stderr"]) == (slope, intercept, 0)
    assert "<svg" in Path("p.svg").read_text()


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("data.csv --points 1,2", 2, "not both"),
        ("--points 1,2 2,4 4,5", 2, "inside one pair of quotes"),
        ("--points '(1,2) (2,4O)'", 1, 'Point 2, "2, 4O"'),
        ("--points ''", 1, "no points"),
        ("--points '(1,2) (0,4)' --log x", 1, "point 2"),
        ("--points '(1,2) (2,4)' --header-row 0", 1, "--header-row is for files"),
    ],
)
def test_a_mistake_is_named(shell, options, status, words):
    result = shell(f"leastline fit {options}")
    assert (result.returncode, result.stdout) == (status, "")
    assert words in result.stderr


def test_python_reads_points_too():
    fit = ll.fit(None, None, data=ll.read(points="t (s)\td (m)\n1\t2\n3\t8"))
    assert (fit.slope, fit.x_name, fit.y_name) == (3, "t (s)", "d (m)")
    with pytest.raises(ll.InputError, match="not both"):
        ll.read("data.csv", points=POINTS)


def test_the_short_working_fits_a_notebook_page(shell):
    lines = shell(f"leastline explain --short --points '{POINTS}'").stdout.splitlines()
    assert 20 < len(lines) <= 60
