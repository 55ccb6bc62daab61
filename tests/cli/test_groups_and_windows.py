import csv
import io
import json

import numpy as np
import polars as pl
import pytest
from oracle import exact_line

import leastline as ll

TABLE = """site,t,x,y
b,2024-01-01,0.1,0.3
=a,2024-01-01,1,2
b,2024-01-02,0.2,0.6
=a,2024-01-02,2,3
,2024-01-02,5,1
b,2024-01-04,0.3,0.9
=a,2024-01-03,3,5
c,2024-01-03,7,1
c,2024-01-04,7,2
"""


@pytest.fixture
def table(tmp_path):
    (tmp_path / "t.csv").write_text(TABLE)
    return tmp_path / "t.csv", "-x", "x", "-y", "y"


def test_groups_take_the_decimals_as_typed_and_have_the_fields_of_a_fit(cli, table):
    rows = json.loads(cli("fit", *table, "--by", "site", "--format", "json").stdout)
    assert [(r["site"], r["slope"], r["n"], r["no_line"]) for r in rows] == [
        ("=a", 1.5, 3, None),
        ("b", 3, 3, None),
        ("c", None, 2, "x is constant"),
        (None, None, 1, "too few points"),
    ]
    assert (rows[1]["rss"], rows[1]["intercept"], rows[1]["tvalue"]) == (0, 0, None)
    assert set(json.loads(cli("fit", *table, "--format", "json").stdout)) < set(rows[0])


def test_group_text_says_why_there_is_no_line(cli, table):
    english, japanese = (
        cli("fit", *table, "--by", "site", "--lang", k).stdout for k in ("en", "ja")
    )
    assert "1.50 ± 0.29" in english
    assert "no line: x is constant" in english
    assert "（欠測）" in japanese


def test_group_csv_is_safe_in_a_spreadsheet(cli, table):
    text = cli("fit", *table, "--by", "site", "--format", "csv", "--predict", "4").stdout
    first = next(csv.DictReader(io.StringIO(text)))
    assert first["site"] == "'=a"
    assert float(first["predict_y"]) == pytest.approx(19 / 3)
    assert float(first["covariance"]) == pytest.approx(-1 / 6)


def test_groups_stream_from_a_pipe_across_batches(cli, rng):
    n = 1_200_000
    frame = pl.DataFrame(
        {
            "k": rng.integers(0, 30_000, n),
            "x": rng.integers(0, 999, n),
            "y": rng.integers(0, 999, n),
        }
    )
    options = "-x", "x", "-y", "y", "--by", "k", "--format", "csv", "--inverse", "5000"
    result = pl.read_csv(cli("fit", "-", *options, input=frame.write_csv()).stdout.encode())
    assert result["n"].sum() == n
    for row in result[:: len(result) // 5].iter_rows(named=True):
        mine = frame.filter(k=row["k"])
        assert row["slope"] == pytest.approx(
            float(exact_line(mine["x"], mine["y"])["slope"]), 1e-15
        )
        assert row["inverse_extrapolated"] == (
            not mine["x"].min() <= row["inverse_x"] <= mine["x"].max()
        )


def test_rolling_by_rows_by_time_and_expanding(cli, table):
    def slopes(*options):
        result = cli("rolling", *table, "--by", "site", "--format", "json", *options)
        return [row["slope"] for row in json.loads(result.stdout)]

    assert slopes("--window", "2") == [None, None, 3, 1, None, 3, 2, None, None]
    assert slopes("--window", "all") == [None, None, 3, 1, None, 3, 1.5, None, None]
    assert slopes("--window", "2d", "--on", "t") == [None, None, 3, 1, None, None, 2, None, None]


def test_rolling_text_and_csv_say_where_each_window_ends(cli, table):
    options = table[0], "-x", "t", "-y", "y", "--window", "3d", "--by", "site"
    assert "2024-01-03" in cli("rolling", *options).stdout
    rows = list(csv.DictReader(io.StringIO(cli("rolling", *options, "--format", "csv").stdout)))
    assert (rows[6]["row"], rows[6]["at"], rows[6]["slope"]) == ("7", "2024-01-03", "1.5")


@pytest.mark.parametrize("groups", [1, 3, 20, 60])
@pytest.mark.parametrize("command", [["fit"], ["fit", "--log", "xy"], ["rolling", "--window", "4"]])
def test_plots(cli, tmp_path, rng, groups, command):
    x = np.arange(1.0, groups * 6 + 1)
    frame = pl.DataFrame(
        {"k": [f"$g_{i % groups}$" for i in range(len(x))], "x": x, "y": x + rng.random(len(x))}
    )
    result = cli(*command, "-", "--by", "k", "--plot", tmp_path / "p.svg", input=frame.write_csv())
    assert result.exit_code == 0, result.stderr
    assert "<svg" in (tmp_path / "p.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["fit", "--by", "site", "--diagnose"], "cannot be used with --by"),
        (["fit", "--by", "place"], "place"),
        (["rolling", "--window", "1mo"], "give them in days"),
        (["rolling", "--window", "2d"], "needs dates"),
        (["rolling", "--window", "2d", "--on", "t"], "goes back in time"),
        (["rolling", "--window", "2", "--on", "t"], "goes back in time"),
        (["rolling", "--window", "2", "--on", "x"], "--on needs times"),
        (["fit", "--inverse", "nan"], '"nan" is not a number'),
        (["fit", "--inverse", "sNaN"], '"sNaN" is not a number'),
        (["fit", "--inverse", "1e400"], "too large"),
        (["fit", "--inverse", "-1", "--log", "y"], "(--inverse)"),
        (["fit", "--predict", "0", "--log", "x"], "(--predict)"),
        (["fit", "--plot-kind", "qq"], "--plot FILE"),
        (["rolling", "--window", "2d", "--on", "site"], "--date-format"),
        (["rolling", "--window", "2", "--stderr", "hc3"], "classical"),
    ],
)
def test_bad_requests_get_one_short_message(cli, table, arguments, words):
    result = cli(arguments[0], *table, *arguments[1:])
    assert (result.exit_code, result.stdout) == (1, "")
    assert words in result.stderr


def test_windows_of_rows_can_be_dated(cli, table):
    options = "--window", "2", "--by", "site", "--on", "t", "--format", "csv"
    rows = list(csv.DictReader(io.StringIO(cli("rolling", *table, *options).stdout)))
    assert (rows[5]["at"], rows[5]["slope"]) == ("2024-01-04", "3.0")


@pytest.mark.parametrize("name", ["*", "^a.*$"])
@pytest.mark.parametrize("format", ["text", "json", "csv"])
@pytest.mark.parametrize("command", [["fit"], ["rolling", "--window", "2"]])
def test_a_name_is_never_a_pattern(cli, name, format, command):
    options = *command, "-", "-x", "x", "-y", "y", "--format", format, "--by"
    plain = cli(*options, "site", input=TABLE).stdout
    odd = cli(*options, name, input=TABLE.replace("site", name)).stdout
    assert odd.split() == plain.replace("site", name).split()


@pytest.mark.parametrize("keys", [["2001-02", "2002-03"], ["1:00:00", "2:30:00"]])
def test_keys_are_shown_as_they_were_written(cli, keys):
    rows = "".join(f"{key},{x},{x * x}\n" for key in keys for x in range(3))
    text = cli("fit", "-", "-x", "x", "-y", "y", "--by", "k", input="k,x,y\n" + rows).stdout
    assert [line.split()[0] for line in text.splitlines()[-2:]] == keys


def test_group_text_says_how_the_lines_were_fitted(cli, table):
    options = "--by", "site", "--weights", "1/x", "--through-origin", "--stderr", "hc3"
    text = cli("fit", *table, *options).stdout
    assert all(words in text for words in ("relative", "through the origin", "uncentred", "HC3"))


def test_the_first_windows_do_not_flatten_a_rolling_plot():
    from leastline.present.plots import canvas

    x = np.arange(200.0)
    fits, ax = ll.fit_rolling(x, x + np.sin(x) + 20 * (x == 1), None), canvas.new_axes()
    ll.plot(fits, ax=ax)
    assert 0 < ax.get_ylim()[0] < 1 < ax.get_ylim()[1] < 2
