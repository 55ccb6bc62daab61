"""Formulas, `where` and labels through the public calls, against `Fraction` and NumPy."""

from decimal import Decimal
from fractions import Fraction as F

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pint
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr

import leastline as ll
from leastline.inputs import streams

RNG = np.random.default_rng(12)
N = 500
DATA = {
    "T (K)": RNG.uniform(280, 340, N),
    "k": RNG.uniform(0.5, 9, N),
    "s": RNG.uniform(0.1, 0.2, N),
    "site": RNG.choice(["a", "b", "c"], N),
    "day": np.datetime64("2020-01-01", "us") + np.arange(N) * np.timedelta64(3, "D"),
}
DATA["k"][DATA["site"] == "c"] *= -1
WHERE = "site != 'c' and 290 < T <= 335"
KEPT = (DATA["site"] != "c") & (DATA["T (K)"] > 290) & (DATA["T (K)"] <= 335)
T, K, S, DAY = (DATA[name][KEPT] for name in ("T (K)", "k", "s", "day"))
MONTH = DAY.astype("M8[M]").astype(int) % 12 + 1

TABLES = {
    "mapping": lambda: DATA,
    "pandas": lambda: pd.DataFrame(DATA),
    "polars": lambda: pl.DataFrame(DATA),
    "lazy": lambda: pl.LazyFrame(DATA),
    "arrow": lambda: pa.table(DATA),
    "arrow stream": lambda: pa.table(DATA).to_reader(max_chunksize=7),
    "xarray": lambda: xr.Dataset({name: ("i", values) for name, values in DATA.items()}),
    "dask": lambda: dd.from_pandas(pd.DataFrame(DATA), npartitions=5),
}


@pytest.fixture(params=TABLES)
def table(request, monkeypatch):
    monkeypatch.setattr(streams, "_BATCH_ROWS", 37)
    return TABLES[request.param]


def test_every_kind_of_table_gives_the_bits_of_numpy(table):
    expected = ll.fit(1 / T, np.log(K), sigma=S / K)
    fit = ll.fit("1/T", "ln(k)", data=table(), sigma="s/k", where=WHERE)
    assert fit.sums == expected.sums
    assert (fit.x_name, fit.y_name, fit.dropped) == ("1/T (1/K)", "ln(k)", 0)
    assert fit.unit_names == ["1/K", ""]
    sums = ll.Sums.of("T", "k", data=table(), weights="1/(x*y^2)", where=WHERE)
    assert sums == ll.Sums.of(T, K, weights=1 / (T * K**2))


def test_groups_by_a_formula_and_a_column(table):
    fits = ll.fit_groups("day", "k^2", ["month(day)", "site"], data=table(), where=WHERE)
    expected = ll.fit_groups(DAY, K**2, [MONTH, DATA["site"][KEPT]])
    assert list(fits) == list(expected)
    np.testing.assert_allclose(fits.slope, expected.slope, rtol=1e-14)


@pytest.mark.parametrize("kind", [kind for kind in TABLES if kind != "dask"])
def test_windows_run_over_the_kept_rows(kind, monkeypatch):
    monkeypatch.setattr(streams, "_BATCH_ROWS", 37)
    options = {"data": TABLES[kind](), "on": "day - '2020-01-01'", "where": WHERE}
    fits = ll.fit_rolling("1/T", "k", "60d", **options)
    np.testing.assert_array_equal(fits.slope, ll.fit_rolling(1 / T, K, "60d", on=DAY).slope)


def test_row_counts_across_batches_or_is_refused(table):
    options = {"data": table(), "where": "row > 100 and site == 'a'"}
    if isinstance(options["data"], dd.DataFrame):
        with pytest.raises(ll.InputError, match="no partition knows"):
            ll.fit("row", "k", **options)
        return
    rows = np.flatnonzero((DATA["site"] == "a") & (np.arange(N) >= 100))
    assert ll.fit("row", "k", **options).sums == ll.Sums.of(rows + 1, DATA["k"][rows])


def test_where_needs_no_table():
    x, y = DATA["T (K)"], DATA["k"]
    expected = ll.Sums.of(x[9:][y[9:] > 0], y[9:][y[9:] > 0])
    for wrap in np.asarray, list, lambda values: da.from_array(values, 64):
        assert ll.fit(wrap(x), wrap(y), where="y > 0 and row >= 10").sums == expected


def test_typed_decimals_stay_exact():
    t = [Decimal(text) for text in ("9.0", "11.5", "12.5", "14.25")]
    fit = ll.fit("L", "(t/10)^2", data={"L": [20, 30, 40, 50], "t": t})
    assert fit.sums == ll.Sums.of([20, 30, 40, 50], [(F(value) / 10) ** 2 for value in t])


@pytest.mark.parametrize("kind", ["mapping", "lazy", "arrow stream"])
def test_an_error_names_the_row_of_the_input(kind, monkeypatch):
    monkeypatch.setattr(streams, "_BATCH_ROWS", 37)
    row = 200 + np.argmax(DATA["site"][200:] == "c")
    with pytest.raises(ll.InputError, match=rf"row index {row}\b"):
        ll.fit("T", "ln(k)", data=TABLES[kind](), where="row > 200")
    with pytest.raises(ll.InputError, match=rf"row index {row}\b"):
        ll.fit_rolling("T", "k", 5, data=TABLES[kind](), where="row > 200", log="y")


@pytest.mark.parametrize("kind", ["pandas", "lazy"])
def test_residuals_line_up_with_the_input(kind, monkeypatch):
    monkeypatch.setattr(streams, "_BATCH_ROWS", 37)
    data = TABLES[kind]()
    if kind == "pandas":
        data.index = data.index * 10
    fit, fits = (
        ll.fit("T", "k/2", data=data, where=WHERE),
        ll.fit_groups("T", "k/2", "site", data=data, where=WHERE),
    )
    for values in fit.residuals, fit.fitted, fits.residuals, ll.diagnose(fit).leverage:
        np.testing.assert_array_equal(np.isnan(values), ~KEPT)
        assert kind != "pandas" or values.index.equals(data.index)
    np.testing.assert_array_equal(np.asarray(fit.residuals)[KEPT], ll.fit(T, K / 2).residuals)


def test_windows_and_groups_keep_the_labels_of_their_rows():
    frame = pd.DataFrame(DATA).set_index("day")
    windows = ll.fit_rolling(None, "2*k", 5, data=frame, where=WHERE)
    assert windows.to_frame().index.equals(frame.index[KEPT])
    group = ll.fit_groups("T", "k", "site", data=frame, where="year(day) == 2021")["a"]
    assert group.residuals.index.equals(
        frame.index[(frame.index.year == 2021) & (frame.site == "a")]
    )


def test_a_finding_names_the_row_of_the_input():
    x = np.arange(30.0)
    y = x + np.sin(x * 2) / 10 + 9 * (x == 20)
    assert [f.index for f in ll.diagnose(ll.fit(x, y, where="x >= 5")).findings] == [20]


def test_rows_left_out_may_hold_anything():
    data = {"x": [1, 2, "?", 4], "y": [2, 3, None, 7], "ok": ["y", "y", "n", "y"]}
    for table in data, pd.DataFrame(data):
        fit = ll.fit("x", "y^2", data=table, where="ok == 'y'", missing="raise")
        assert (fit.sums, fit.dropped) == (ll.Sums.of([1, 2, 4], [4, 9, 49]), 0)
    with pytest.raises(ll.NoLineError):
        ll.fit("x", "y", data=data, where="ok == 'never'")


def test_labels_name_the_axes_and_give_units():
    fit = ll.fit("year(day)", "k", data=DATA, labels=(None, "rate (1/s)"))
    assert (fit.x_name, fit.y_name, fit.unit_names) == ("year(day)", "rate (1/s)", ["", "1/s"])
    assert ll.fit_groups(T, K, MONTH, labels=("T (K)", "k")).unit_names == ["K", ""]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"y": "ln(kk)"}, r'no column "kk". Did you mean "k"\?\n  ln\(kk\)\n     \^'),
        ({"y": "sitte"}, 'no column "sitte" for y. Did you mean "site"'),
        ({"y": "log(k)"}, "ambiguous"),
        ({"y": "2k"}, "never implied"),
        ({"y": "2019-2020"}, "neither a column nor"),
        ({"y": "k", "where": KEPT}, "condition in a string"),
        ({"y": "k", "where": "k"}, "comparison is needed"),
        ({"y": "k", "labels": "xy"}, "pair of strings"),
        ({"y": K, "where": "k > 0"}, "500"),
    ],
)
def test_mistakes_are_named(options, words):
    with pytest.raises(ll.InputError, match=words):
        ll.fit("T", data=DATA, **options)


def test_a_formula_does_not_add_metres_to_centimetres():
    units = pint.UnitRegistry()
    data = {"a": T * units.m, "b": K * units.cm}
    with pytest.raises(ll.InputError, match="different units"):
        ll.fit("a", "a + b", data=data)


@pytest.mark.parametrize("wrap", [np.asarray, lambda values: da.from_array(values, (-1, 2))])
def test_series_take_any_formula_in_x_and_y_for_weights(wrap):
    x, y = T[:40], RNG.uniform(1, 2, (40, 5))
    for options, values in [
        ({"weights": "1/(x*y^2)"}, {"weights": 1 / (x[:, None] * y**2)}),
        ({"weights": "1/sqrt(x)"}, {"weights": 1 / np.sqrt(x)}),
        ({"sigma": "0.1 + y/50"}, {"sigma": 0.1 + y / 50}),
        ({"sigma": "0.5"}, {"sigma": 0.5}),
    ]:
        fits, expected = ll.fit_along(x, wrap(y), **options), ll.fit_along(x, y, **values)
        np.testing.assert_allclose(fits.slope_stderr, expected.slope_stderr, rtol=1e-14)
    with pytest.raises(ll.InputError, match="where picks rows of a table"):
        ll.fit_along(x, wrap(y), where="x > 300")


@pytest.mark.parametrize("kind", ["pandas", "lazy", "xarray"])
def test_a_wide_table_takes_formulas_and_where(kind):
    fits = ll.fit_along("1/T", ["ln(k)", "s"], data=TABLES[kind](), where=WHERE)
    expected = [np.polyfit(1 / T, y, 1)[0] for y in (np.log(K), S)]
    np.testing.assert_allclose(fits.slope, expected, rtol=1e-9)
    assert (list(fits), fits["ln(k)"].y_name) == (["ln(k)", "s"], "ln(k)")


def test_a_new_point_is_weighed_by_any_formula_in_x_and_y():
    fit = ll.fit(T, K, weights="1/(x + y^2)")
    height = fit.predict(300)
    band = fit.prediction_band(300, weights="1/(x + y^2)")
    assert band == pytest.approx(fit.prediction_band(300, weights=1 / (300 + height**2)))
    fit = ll.fit(T, T + K, sigma="0.02*y")
    assert fit.inverse(310, sigma="0.02*y") == pytest.approx(fit.inverse(310, sigma=6.2))


def test_iterators_are_read_once_under_a_formula():
    fit = ll.fit(iter([1, 2, 4]), iter([2, 3, 7]), weights="1/x")
    assert fit.sums == ll.Sums.of([1, 2, 4], [2, 3, 7], weights=[1, 0.5, 0.25])


def test_the_advice_on_seasons_runs_with_formulas_and_labels():
    months = np.arange(60)
    level = months / 10 + 3 * np.sin(months * np.pi / 6) + RNG.normal(0, 0.1, 60)
    data = {"Y": 2000 + months // 12, "M": months % 12 + 1, "v": level}
    fit = ll.fit("date(Y, M)", "2*v", data=data, where="Y > 2000", labels=("a", "b"), per="year")
    text = ll.diagnose(fit).findings_text("en")
    call = text[text.index("ll.compare(") :].partition("\n")[0]
    call = call[: call.rindex("))") + 2]
    compared = eval(call, {"ll": ll, "data": data})
    assert (compared.common_slope, compared.dof) == (pytest.approx(2.4, abs=0.1), 48 - 12 - 1)


def test_the_symbol_after_a_japanese_name_stands_for_its_column():
    data = {"長さ L [m]": [1, 4, 9], "時間 t [s]": [20, 40, 60], "T": [5, 5, 6]}
    assert ll.fit("L", "(t/10)^2", data=data).slope == 4
