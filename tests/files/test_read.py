"""`read` is the command's reader: the same bits, with keywords where the command names flags."""

import inspect
import json
import pickle
import re
from dataclasses import fields
from datetime import datetime
from fractions import Fraction
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from oracle import exact_line

import leastline as ll
from leastline.cli.reading import Source

FAULTS = Path(__file__).parent / "faults"
CASES = json.loads((FAULTS / "faults.json").read_text("utf-8"))
TEXT = "site,day,x,y (mm)\n" + "".join(
    f"{'ab'[i % 2]},2024-03-{i + 1:02},0.{i},{(7 * i) % 5}.{i}\n" for i in range(10)
)
X = [Fraction(i, 10) for i in range(10)]
Y = [(7 * i) % 5 + Fraction(i, 10) for i in range(10)]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "data.csv").write_text(TEXT)
    return tmp_path / "data.csv"


def in_python(arguments):
    """The fit that these arguments of the command stand for."""
    paths, options, rest = [], {}, iter(arguments)
    for word in map(str, rest):
        name = word.lstrip("-").replace("-", "_")
        if not word.startswith("-"):
            paths.append(word)
        elif name in ("drop_totals", "skip_bad_rows"):
            options[name] = True
        else:
            options[name] = (int if name in ("table", "first_year") else str)(next(rest))
    x, y, per = (options.pop(name, None) for name in ("x", "y", "per"))
    return ll.fit(x, y, data=ll.read(*paths, notes=print, **options), per=per)


def assert_same(cli, *arguments):
    result = cli("fit", *arguments, "--format", "json")
    if result.exit_code:
        with pytest.raises(ll.LeastlineError) as refused:
            in_python(arguments)
        assert result.stderr.endswith(f"{refused.value.phrase.say('en', flags=True)}\n")
        for lang in "en", "ja":
            assert not re.search(r"--[a-z]| -[xy]\b", refused.value.phrase.say(lang))
        return
    command = json.loads(result.stdout)
    command.pop("sheet", None)
    python = json.dumps(in_python(arguments).to_dict())
    assert json.loads(python, parse_constant=lambda _: None) == command


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["arguments"][0])
def test_a_tricky_file_is_read_or_refused_as_by_the_command(cli, monkeypatch, case):
    monkeypatch.chdir(FAULTS)
    assert_same(cli, *case["arguments"])
    assert_same(cli, *case["arguments"], *case.get("settle") or ())


def test_every_reference_file_is_read_or_refused_as_by_the_command(cli, reference):
    files = [file for file in sorted(reference.rglob("*")) if file.is_file()]
    assert files
    for file in files:
        assert_same(cli, file)
    for entry in json.loads((reference / "files/manifest.json").read_text("utf-8"))["files"]:
        x, y = (entry[axis]["position"] for axis in "xy")
        assert_same(cli, reference / "files" / entry["file"], "-x", x, "-y", y)


def test_each_reading_option_is_a_keyword():
    options = {field.name for field in fields(Source)} - {"files", "x", "y"}
    assert options <= set(inspect.signature(ll.read).parameters)


def test_every_fit_function_takes_typed_decimals_exactly(path):
    data, slope = ll.read(path), float(exact_line(X, Y)["slope"])
    assert ll.fit("x", "y", data=data).slope == ll.fit(3, 4, data=data).slope == slope
    assert ll.Sums.of("X", "y", data=data) == ll.Sums.of(X, Y)
    assert ll.fit_rolling("x", "y", None, data=data, on="day").slope[-1] == slope
    groups = ll.fit_groups("x", "y", "site", data=data)
    assert groups.slope.tolist() == [float(exact_line(X[k::2], Y[k::2])["slope"]) for k in (0, 1)]
    assert groups["b"].sums == ll.Sums.of(X[1::2], Y[1::2])


def test_columns_and_frames(path):
    data = ll.read(path)
    assert data.columns == ["site", "day", "x", "y (mm)"]
    assert data.frame().row(1) == ("b", datetime(2024, 3, 2), 0.1, 2.1)
    assert data.frame("y", 1).columns == ["y (mm)", "site"]
    assert data.frame("x")["x"].to_list() == [float(x) for x in X]


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("a,v,t\n5,1,01/02/2020\n3,2,02/02/2020\n", "%d/%m/%Y"),
        ("t,v\n20200201,1\n20200202,2\n", "%Y%m%d"),
        ("t,v\n2020-02-01 00:00:00:000,1\n2020-02-02 00:00:00:000,2\n", "%F %T:%f"),
        ("n,t,v\na,2020-02-01 00:00:00:000,1\nb,2020-02-02 00:00:00:000,2\n", "%F %T:%f"),
    ],
)
def test_a_frame_takes_the_date_format_for_its_column_of_dates(tmp_path, text, form):
    (tmp_path / "a.csv").write_text(text)
    data = ll.read(tmp_path / "a.csv", date_format=form)
    for frame in data.frame(), data.frame("v", "t"), data.frame("t", "v"):
        assert frame.select("t", "v").row(1) == (datetime(2020, 2, 2), 2)
    assert data.frame("v")["v"].to_list() == [1, 2]


def test_a_note_is_one_warning_however_often_the_file_is_read(tmp_path):
    (tmp_path / "a.csv").write_text("n,x,y\na,1,2\nb,2,3\nc,3,5\nd,4,9\nTotal,10,19\n")
    data = ll.read(tmp_path / "a.csv")
    with pytest.warns(ll.ReadingWarning, match="keep_totals=True") as said:
        assert [ll.fit("x", "y", data=data).n, len(data.frame())] == [4, 4]
    assert len(said) == 1


@pytest.mark.parametrize(
    "bad", [{"separator": "ab"}, {"table": 0}, {"encoding": "x"}, {"first_year": 5}, {"decimal": 1}]
)
def test_a_bad_keyword_is_refused_by_its_name(path, bad):
    with pytest.raises(ll.InputError, match=next(iter(bad))):
        ll.read(path, **bad)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("stderr", ["hc3", "newey-west", "ar1"])
def test_robust_errors_from_many_batches_are_those_of_one(tmp_path, rng, stderr):
    columns = {"k": rng.integers(0, 3, 500), "x": rng.integers(0, 999, 500)}
    frame = pl.DataFrame(columns | {"y": columns["x"] + rng.integers(0, 99, 500)})
    frame.write_csv(tmp_path / "a.csv")
    for fit, by in (ll.fit, ()), (ll.fit_groups, ("k",)):
        whole, streamed = (
            fit("x", "y", *by, data=data, stderr=stderr).slope_stderr
            for data in (frame, ll.read(tmp_path / "a.csv"))
        )
        np.testing.assert_allclose(streamed, whole, rtol=1e-13)


@pytest.mark.parametrize("where", [None, "row > 1", "k == 'a' or y > 0"])
def test_what_is_fitted_to_a_file_can_be_sent_to_another_process(tmp_path, where):
    (path := tmp_path / "data.csv").write_text("k,x,y\na,1,2.1\na,2,4\na,4,7\nb,1,1\nb,3,0.5\n")
    options = {"data": ll.read(path), "where": where}
    for made in (
        ll.fit("x", "y", **options),
        ll.fit_groups("x", "y", "k", **options),
        ll.fit_rolling("x", "y", 2, **options),
        ll.fit_along("x", ["y"], **options),
    ):
        copy = pickle.loads(pickle.dumps(made))
        np.testing.assert_array_equal(copy.slope, made.slope)
        np.testing.assert_array_equal(copy.residuals, made.residuals)
