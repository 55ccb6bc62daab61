import array
import datetime as dt
import tracemalloc
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr

import leastline as ll

Y = [2.0, 3.0, 5.0]
BIG = 2**60

ONE_TWO_THREE = {
    "tuple": lambda: (1, 2.0, 3),
    "range": lambda: range(1, 4),
    "generator": lambda: (v for v in (1, 2, 3)),
    "dict values": lambda: {"a": 1, "b": 2, "c": 3}.values(),
    "array module": lambda: array.array("i", [1, 2, 3]),
    "numpy scalars": lambda: [np.float32(1), np.int8(2), np.float64(3)],
    "nested": lambda: [[1], [2], [3]],
    "column": lambda: np.array([[1.0], [2.0], [3.0]]),
    "strided": lambda: np.array([3.0, 0, 2, 0, 1])[::-2],
    "unaligned": lambda: np.frombuffer(b"\0" + np.arange(1.0, 4).tobytes(), float, offset=1),
    "object": lambda: np.array([Decimal(1), Fraction(2), 3], object),
    "pandas": lambda: pd.Series([1, 2, 3]),
    "pandas frame": lambda: pd.DataFrame({"a": [1, 2, 3]}),
    "pandas index": lambda: pd.RangeIndex(1, 4),
    "pandas category": lambda: pd.Series([1, 2, 3], dtype="category"),
    "pandas sparse": lambda: pd.Series([1, 2, 3], dtype="Sparse[int]"),
    "pandas array": lambda: pd.array([1, 2, 3]),
    "polars": lambda: pl.Series([1, 2, 3], dtype=pl.UInt8),
    "polars int128": lambda: pl.Series([1, 2, 3], dtype=pl.Int128),
    "polars decimal": lambda: pl.Series([Decimal("1.0"), Decimal("2.0"), Decimal("3.0")]),
    "arrow": lambda: pa.array([1.0, 2, 3]),
    "arrow chunks": lambda: pa.chunked_array([[1], [], [2, 3]]),
    "xarray": lambda: xr.DataArray([1, 2, 3]),
} | {
    order + code: lambda dtype=order + code: np.array([1, 2, 3], dtype)
    for order in "<>"
    for code in ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "g"]
}


@pytest.mark.parametrize("make", ONE_TWO_THREE.values(), ids=ONE_TWO_THREE)
def test_any_container_gives_the_same_sums(either_path, make):
    fit = ll.fit(make(), Y, weights=make())
    assert (fit.sums.sum_w, fit.sums.sum_x, fit.sums.sum_xy) == (6, 14, 59)


WIDE_WITH_GAP = {
    "list": [BIG + 1, None, BIG + 2, BIG + 3],
    "list with nan": [BIG + 1, np.nan, BIG + 2, BIG + 3],
    "decimal nan": [BIG + 1, Decimal("NaN"), Decimal(BIG + 2), BIG + 3],
    "masked": np.ma.array([BIG + 1, 0, BIG + 2, BIG + 3], mask=[0, 1, 0, 0]),
    "pandas nullable": pd.Series([BIG + 1, None, BIG + 2, BIG + 3], dtype="Int64"),
    "pandas arrow": pd.Series([BIG + 1, None, BIG + 2, BIG + 3], dtype="int64[pyarrow]"),
    "pandas object": pd.Series([BIG + 1, pd.NA, BIG + 2, BIG + 3], dtype=object),
    "polars": pl.Series([BIG + 1, None, BIG + 2, BIG + 3]),
    "arrow": pa.chunked_array([[BIG + 1, None], [BIG + 2, BIG + 3]]),
}


@pytest.mark.parametrize("x", WIDE_WITH_GAP.values(), ids=WIDE_WITH_GAP)
def test_a_gap_costs_wide_integers_no_bits(either_path, x):
    fit = ll.fit(x, [2, 9, 3, 5])
    assert (fit.slope, fit.n, fit.dropped, fit.sums.mean_x) == (1.5, 3, 1, BIG + 2)


def test_integers_beyond_64_bits_and_booleans():
    assert ll.fit([10**30 + k for k in (1, 2, 3)], Y).slope == 1.5
    assert ll.fit([2**63, -1, 0.5], Y).sums.sum_x == 2**63 - Fraction(1, 2)
    assert ll.fit(np.array([False, True, True]), Y).slope == 2


DAYS = ["2024-03-09", "2024-03-10", "2024-03-11"]
NEW_YORK = ZoneInfo("America/New_York")  # Its clocks change in these days.
INSTANTS = pd.to_datetime(DAYS, utc=True).tz_convert(NEW_YORK)
TIMES = {
    "dates": [dt.date.fromisoformat(day) for day in DAYS],
    "datetimes": [dt.datetime.fromisoformat(day) for day in DAYS],
    "zoned datetimes": list(INSTANTS.to_pydatetime()),
    "timestamps": list(INSTANTS),
    "numpy scalars": [np.datetime64(d, u) for d, u in zip(DAYS, ["D", "s", "ns"], strict=True)],
    "big-endian": np.array(DAYS, ">M8[s]"),
    "six hours": np.array(DAYS, "M8[6h]"),
    "pandas zoned": pd.Series(INSTANTS),
    "pandas periods": pd.period_range(DAYS[0], periods=3, freq="D"),
    "polars dates": pl.Series(DAYS).str.to_date(),
    "polars zoned": pl.Series(INSTANTS),
    "arrow zoned": pa.array(INSTANTS),
} | {unit: np.array(DAYS, f"M8[{unit}]") for unit in ["D", "h", "m", "s", "ms", "us", "ns"]}


@pytest.mark.parametrize("x", TIMES.values(), ids=TIMES)
def test_dates_count_days_from_1970(either_path, x):
    fit = ll.fit(x, Y)
    assert (fit.slope, fit.sums.mean_x, fit.per) == (1.5, 19792, "day")


@pytest.mark.parametrize(
    "x",
    [
        [dt.timedelta(hours=h) for h in (1, 2, 3)],
        [dt.time(h) for h in (1, 2, 3)],
        np.array([60, 120, 180], "m8[m]"),
        pd.to_timedelta([1, 2, 3], "h"),
        pl.Series([dt.timedelta(hours=h) for h in (1, 2, 3)]),
        pl.Series([dt.time(h) for h in (1, 2, 3)]),
    ],
)
def test_durations(x):
    fit = ll.fit(x, Y, per="hour")
    assert (fit.slope, fit.intercept) == (1.5, 1 / 3)


@pytest.mark.parametrize(
    ("per", "days"),
    [("second", Fraction(1, 86400)), ("week", 7), ("month", 30.4375), ("decade", 3652.5)],
)
def test_per_rescales_the_slope_alone(per, days):
    fit = ll.fit(TIMES["ns"], Y, per=per)
    assert fit.slope == float(Fraction(3, 2) * Fraction(days))
    assert fit.intercept == ll.fit(TIMES["ns"], Y).intercept


def test_the_last_nanosecond_counts_and_nat_is_missing(either_path):
    x = np.array([BIG + 1, BIG + 2, "NaT", BIG + 3], "M8[ns]")
    for given in x, pd.Series(x), list(pd.Series(x)), pl.Series(x):
        fit = ll.fit(given, [2, 3, 0, 5], per="second")
        assert (fit.slope, fit.dropped) == (1.5e9, 1)


def test_calendar_months_have_their_own_lengths():
    assert ll.Sums.of(np.array(["1970-02", "1970-03"], "M8[M]"), [1, 2]).sum_x == 31 + 59


def test_no_x_means_the_index_or_the_row_numbers():
    assert ll.fit(None, Y).intercept == 11 / 6
    assert ll.fit(None, pd.Series(Y)).intercept == 11 / 6
    assert ll.fit(None, pd.Series(Y, [10, 20, 30])).slope == 0.15
    assert ll.fit(None, pd.Series(Y, INSTANTS), per="week").slope == 10.5
    assert ll.fit(None, xr.DataArray(Y, {"depth": [10, 20, 30]})).x_name == "depth"


@pytest.mark.parametrize(
    "table",
    [dict, pd.DataFrame, pl.DataFrame, pa.table, lambda d: pd.DataFrame(d).to_records()],
)
def test_columns_by_name(table):
    data = table({"a": [1, 2, 3], "b": Y, "w": [1, 1, 1]})
    fit = ll.fit("a", "b", data=data, weights="w")
    assert (fit.slope, fit.x_name, fit.y_name) == (1.5, "a", "b")
    with pytest.raises(ll.InputError, match=r'no column "c" for y.*"a", "b", "w"'):
        ll.fit("a", "c", data=data)


@pytest.mark.parametrize(
    ("x", "words"),
    [
        ([1, 2], "x has 2 values but y has 3"),
        (["1", "2", "3"], r'x holds "1" \(row index 0\)'),
        (np.array(["1", "2", "3"]), "string"),
        (pl.Series(["1", "2", "3"]), "string"),
        (pd.Series(["1", "2", "3"]), "not a real number"),
        ([1, 2j, 3], r"2j \(row index 1\)"),
        (np.array([1, 2, 3], complex), "complex"),
        (np.ones((3, 2)), r"shape \(3, 2\)"),
        ([[1, 2], [3, 4], [5, 6]], r"shape \(3, 2\)"),
        (7, "sequence of numbers"),
        (np.float64(7), r"shape \(\)"),
        ({1, 2, 3}, "not set"),
        ("abc", "pass data="),
        ([1, 2, 10**400], "outside the range"),
        ([1, 2, Decimal("1e999999999")], "outside the range"),
        ([1, 2, Decimal("1e-999999999")], "outside the range"),
        ([1, Decimal("0.1"), Decimal("Infinity")], "infinite"),
        ([dt.date(2020, 1, 1), 2, 3], "not a date"),
        ([dt.datetime(2020, 1, 1), *INSTANTS[:2]], "with and without a time zone"),
    ],
)
def test_bad_columns_name_their_fault(x, words):
    with pytest.raises(ll.InputError, match=words):
        ll.fit(x, Y)


def test_only_x_may_be_a_time():
    with pytest.raises(ll.InputError, match="only x may"):
        ll.fit(Y, TIMES["D"])


def test_series_with_different_indexes_are_not_paired():
    with pytest.raises(ll.InputError, match="different indexes"):
        ll.fit(pd.Series([1, 2, 3]), pd.Series(Y, [2, 1, 0]))


@pytest.mark.parametrize(
    "make",
    [
        lambda v: v.astype(float),
        lambda v: v.astype(">f4"),
        lambda v: (v + BIG).astype("M8[ns]"),
        lambda v: np.ma.masked_equal(v, 5),
        lambda v: pd.Series(v, dtype="Int64"),
        lambda v: pd.Series(v.astype("M8[s]")).dt.tz_localize("UTC"),
        lambda v: range(len(v)),
    ],
)
def test_large_columns_are_never_converted_whole(compiled, monkeypatch, make):
    monkeypatch.setenv("LEASTLINE_THREADS", "2")
    x, y = make(np.arange(4_000_000)), np.ones(4_000_000)
    ll.fit(x[:99], y[:99])
    tracemalloc.start()
    ll.fit(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < y.nbytes / 4


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([10, 20, 40], object),
        pd.CategoricalIndex([10, 20, 40]),
        pd.Index([10, 20.0, 40], object),
    ],
)
def test_numbers_in_any_index_are_x(index):
    assert ll.fit(None, pd.Series([1, 2, 4], index)).slope == 0.1
    assert ll.fit_along(None, pd.DataFrame([[1, 2, 4]], columns=index), axis=1).slope == [0.1]


def test_an_index_of_numbers_and_words_is_not_taken_for_row_numbers():
    with pytest.raises(ll.InputError, match="total"):
        ll.fit(None, pd.Series(Y, [2000, 2010, "total"]))


def test_columns_named_by_numbers_or_twice():
    frame = pd.DataFrame([[1, 2, 1], [2, 3, 9], [3, 5, 1]])
    assert ll.fit(0, 1, data=frame, weights=2).sums.sum_w == 11
    assert ll.fit(0, 1, data=frame, sigma=np.array(0.5)).sums.sum_w == 12
    assert ll.fit_groups(0, 1, [2, 0], data=frame).keys.tolist() == [(1, 1), (1, 3), (9, 2)]
    with pytest.raises(ll.InputError, match="Several columns"):
        ll.fit("a", "b", data=frame.set_axis(list("abb"), axis=1))


@pytest.mark.parametrize("options", [{}, {"weights": "1/x"}, {"log": "xy"}, {"stderr": "hc3"}])
def test_a_caller_s_arrays_are_neither_written_to_nor_handed_back(either_path, rng, options):
    x, y = given = rng.uniform(1, 9, (2, 12))
    y[3] = np.nan
    before, keys = given.copy(), np.arange(12) % 2
    each = [ll.fit(x, y, **options), ll.fit_groups(x, y, keys, **options)]
    each += [ll.fit_along(x, y, **options)]
    each += [] if "stderr" in options else [ll.fit_rolling(x, y, 4, **options)]
    found = [values for lines in each for values in (lines.residuals, lines.fitted)]
    found += [each[0].predict(x), *each[0].confidence_band(x), *each[0].crossing(y)]
    found += [ll.diagnose(each[0]).leverage, ll.diagnose(each[0]).cooks_distance]
    np.testing.assert_array_equal(given, before)
    assert not any(np.shares_memory(values, given) for values in found)
