"""What `leastline fit` prints and writes."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import polars as pl
import pytest
import statsmodels.api as sm
import xlsxwriter
from oracle import exact_line

from leastline.cli import progress
from leastline.cli.csv_output import csv_bytes

X, Y = [1, 2, 4, 7], [2.5, 4.0, 8.25, 13.0]
LINE = exact_line(X, Y)
COMMAND = [sys.executable, "-m", "leastline", "fit"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, links and terminals")


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text("t,v\n1,2.5\n2,4.0\n3,\n4,8.25\n7,13\n")


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_text_names_the_columns_the_rows_and_the_sheet(cli):
    with xlsxwriter.Workbook("book.xlsx") as book:
        sheet = book.add_worksheet("測定")
        sheet.write_column("A1", X)
        sheet.write_column("B1", Y)
    english, japanese = (cli("fit", "book.xlsx", "--lang", lang).stdout for lang in ("en", "ja"))
    assert all(words in english for words in ('sheet "測定"', "column 1", "column 2", "rows used"))
    assert all(words in japanese for words in ('シート "測定"', "列 1", "列 2", "データ数"))


def test_csv_holds_the_values_of_json(cli):
    values = json.loads(cli("fit", "data.csv", "--format", "json").stdout)
    (row,) = rows_of(cli("fit", "data.csv", "--format", "csv").stdout)
    assert float(row["slope"]) == values["slope"] == float(LINE["slope"])
    assert [float(row["slope_low"]), float(row["slope_high"])] == values["slope_interval"]
    assert (row["n"], row["dropped"], row["x"]) == ("4", "1", "t")


def test_predictions_agree_with_statsmodels_in_every_format(cli):
    expected = sm.OLS(Y, sm.add_constant(X)).fit().get_prediction([[1, 5], [1, -2.5]])
    options = "fit", "data.csv", "--predict", "5", "--predict", "-2.5", "--format"
    found = json.loads(cli(*options, "json").stdout)["predictions"]
    rows = rows_of(cli(*options, "csv").stdout)
    assert [each["x"] for each in found] == [5, -2.5]
    for index, (each, row) in enumerate(zip(found, rows, strict=True)):
        assert each["y"] == float(row["predict_y"]) == pytest.approx(expected.predicted_mean[index])
        for name, new in ("confidence", False), ("prediction", True):
            ends = [float(row[f"{name}_low"]), float(row[f"{name}_high"])]
            assert each[f"{name}_interval"] == ends
            assert ends == pytest.approx(expected.conf_int(obs=new)[index])
    assert f"{expected.predicted_mean[0]:.2f}" in cli(*options, "text").stdout


def test_a_weighted_fit_has_no_prediction_interval_without_the_new_weight(cli):
    options = "fit", "data.csv", "-x", "1", "-y", "2", "--weights", "1", "--predict", "5"
    (found,) = json.loads(cli(*options, "--format", "json").stdout)["predictions"]
    assert found["prediction_interval"] == [None, None]
    assert "no prediction interval" in cli(*options).stdout


@pytest.mark.parametrize(
    ("rows", "x", "y"),
    [
        ("0,5;1\n1,5;3", "2,5", 5),
        ("13/01/2020;0\n14/01/2020;1", "01/02/2020", 19),
        ("13/01/2020;0\n14/01/2020;1", "2020-02-01", 19),
        ("2020-01-01T00:00+09:00;0\n2020-01-02T00:00+09:00;24", "2020-01-03", 48),
        ("2020-01-01T00:00+09:00;0\n2020-01-02T00:00+09:00;24", "2020-01-03T00:00Z", 57),
        ("1:00:00;1\n2:00:00;2", "5:30:00", 5.5),
    ],
)
def test_x_to_predict_is_read_as_the_column_is(cli, rows, x, y):
    result = cli("fit", "-", "--predict", x, "--format", "json", input=f"t;v\n{rows}\n")
    assert json.loads(result.stdout)["predictions"][0]["y"] == y


def test_x_to_predict_is_on_the_clock_of_a_typed_column(cli):
    times = pl.Series(["2020-01-01", "2020-01-02"]).str.to_datetime(time_zone="Asia/Tokyo")
    pl.DataFrame({"t": times, "v": [0, 24]}).write_parquet("zoned.parquet")
    result = cli("fit", "zoned.parquet", "--predict", "2020/1/3", "--format", "json")
    assert json.loads(result.stdout)["predictions"][0]["y"] == 48


@pytest.mark.parametrize("x", ["soon", "", "2020-01-05", "1e999"])
def test_x_that_cannot_be_read_is_refused(cli, x):
    result = cli("fit", "data.csv", "--predict", x)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "--predict" in result.stderr


def test_residuals_are_written_for_each_row(cli):
    assert cli("fit", "data.csv", "--residuals", "out.csv").exit_code == 0
    rows = rows_of(Path("out.csv").read_text())
    assert rows.pop(2) == {"t": "3", "v": "", "fitted": "", "residual": ""}
    for row, x, y in zip(rows, X, Y, strict=True):
        height = LINE["slope"] * x + LINE["intercept"]
        assert float(row["fitted"]) == float(height)
        assert float(row["residual"]) == float(Fraction(y) - height)


@pytest.mark.parametrize(
    "times", [["2020-01-05", "2020-01-06 12:30:00.250"], ["0:01:30", "25:00:00.500"]]
)
def test_residuals_spell_times_as_they_are_read(cli, times):
    cli("fit", "-", "--residuals", "out.csv", input=f"t,v\n{times[0]},1\n{times[1]},2\n")
    assert [row["t"] for row in rows_of(Path("out.csv").read_text())] == times


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(monkeypatch, terminal):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", 0)
    bar = progress.Bar("en")
    bar.update(0.5, 1_000_000)
    bar.close()
    assert ("1,000,000 rows" in screen.getvalue()) is terminal


@posix
@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_an_output_never_replaces_an_input(cli, link):
    before = Path("data.csv").read_text()
    if link:
        link("data.csv", "out.csv")
    result = cli("fit", "dat*.csv", "--residuals", "out.csv" if link else "./data.csv")
    assert result.exit_code == 1
    assert "one of the inputs" in result.stderr
    assert Path("data.csv").read_text() == before


def test_no_text_is_written_as_a_formula():
    cells = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "-1.5", "plain"]
    frame = pl.DataFrame({"=name": cells, "n": [-1.5] * 8})
    rows = list(csv.reader(io.StringIO(csv_bytes(frame).decode())))
    assert rows[0] == ["'=name", "n"]
    assert [row[0] for row in rows[1:]] == [*(f"'{cell}" for cell in cells[:6]), *cells[6:]]
    assert {row[1] for row in rows[1:]} == {"-1.5"}


def test_a_small_csv_loads_only_what_it_needs():
    code = (
        "import sys; from leastline.cli import run;"
        "run(['fit', 'data.csv']);"
        "print({'numba', 'pandas', 'pyarrow', 'fastexcel', 'chardet', 'matplotlib', 'scipy.stats'}"
        " & set(sys.modules))"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert printed.splitlines()[-1] == b"set()"


@posix
def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    options = "data.csv", "--residuals", "-"
    result = subprocess.run([*COMMAND, *options], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert result.stderr == b""


@posix
def test_an_interrupt_ends_quietly_while_waiting_for_input():
    with subprocess.Popen([*COMMAND, "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdin.write(b"x,y\n" + b"1.5,2.5\n" * 300_000)  # Returns once nearly all is read.
        child.stdin.flush()
        child.send_signal(signal.SIGINT)
        assert child.wait(20) == 130
        assert child.stderr.read() == b""
