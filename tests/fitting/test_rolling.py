import datetime as dt
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import assert_line_is_close, rows, seeds

import leastline as ll

pytestmark = pytest.mark.usefixtures("compiled")


@settings(max_examples=150)
@given(
    rows(st.integers(0, 90), gaps=True),
    seeds,
    st.sampled_from([2, 3, 7, 70, 200, None, "1s", "9s", "100s"]),
    st.sampled_from([1, 3]),
    st.booleans(),
)
def test_each_window_keeps_the_promise(either_path, data, rng, window, groups, through_origin):
    x, y, w = data
    row, keys = np.arange(len(x)), rng.integers(0, groups, len(x))
    seconds = np.cumsum(rng.choice([0, 1, 1, 30], len(x)))
    on = seconds.astype("M8[s]") if isinstance(window, str) else None
    by = keys if groups > 1 else None
    fits = ll.fit_rolling(x, y, window, by=by, on=on, weights=w, through_origin=through_origin)
    for i in rng.permutation(row)[:12]:
        mine = np.flatnonzero((keys == keys[i]) & (row <= i))
        if on is not None:
            age = seconds[i] - seconds
            mine = np.flatnonzero((keys == keys[i]) & (age >= 0) & (age < int(window[:-1])))
        elif window is not None:
            if len(mine) < window:
                assert np.isnan([fits.slope[i], fits.n[i], fits.rss[i]]).all()
                continue
            mine = mine[-window:]
        weights = w if w is None else w[mine]
        assert_line_is_close(fits, i, x[mine], y[mine], weights, through_origin, least=2)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("window", [60, 5000, 250_000, None, "1h"])
def test_long_inputs_agree_with_exact_fits(compiled, rng, window, weighted):
    n = 300_000
    x = (1_790_000_000 * 10**9 + np.arange(n) * 10**9 + rng.integers(0, 999, n)).astype("M8[ns]")
    y, w = rng.normal(size=n), rng.random(n) if weighted else np.ones(n)
    y[rng.random(n) < 0.1], y[:3], y[3], y[249_999] = np.nan, np.nan, 1e18, 1e15
    fits = ll.fit_rolling(x, y, window, weights=w if weighted else None)
    for i in [*rng.integers(250_000, n, 20), 4 * 65_536, 4 * 65_536 - 1, n - 1]:
        start = 0 if window is None else i + 1 - window if window != "1h" else None
        if start is None:
            start = np.searchsorted(x, x[i] - np.timedelta64(1, "h"), side="right")
        fit = ll.fit(x[start : i + 1], y[start : i + 1], weights=w[start : i + 1])
        for name in "slope", "intercept", "rss", "n", "dropped":
            assert getattr(fits, name)[i] == pytest.approx(getattr(fit, name), rel=1e-15, abs=0)


@pytest.mark.parametrize("spike", [1e18, 1e300, np.inf])
def test_a_value_that_has_left_has_no_effect_at_all(rng, spike):
    x, y = rng.normal(size=(2, 500))
    clean = ll.fit_rolling(x, y, 20)
    x[100], y[100] = spike, -spike
    spiked, outside = ll.fit_rolling(x, y, 20), np.r_[:100, 120:500]
    for name, values in clean.to_dict().items():
        np.testing.assert_array_equal(getattr(spiked, name)[outside], values[outside])
    np.testing.assert_allclose(spiked.slope[100:120], -1 if spike < np.inf else np.nan)
    assert (spiked.n[100:120] == 20).all()


def test_values_read_later_are_those_of_the_rows_as_they_were(rng):
    x, y = rng.normal(size=(2, 50))
    wanted, fits = ll.fit(x[-9:], y[-9:]).r2, ll.fit_rolling(x, y, 9)
    y[:] = 0
    assert pickle.loads(pickle.dumps(fits)).r2[-1] == pytest.approx(wanted)


def test_min_points_and_exact_decimals():
    y = [Decimal("0.1"), Decimal("0.2"), None, Decimal("0.4"), Decimal("0.5"), Decimal("0.6")]
    fits = ll.fit_rolling(None, y, 3, min_points=3)
    np.testing.assert_equal(fits.slope, [np.nan] * 5 + [0.1])
    np.testing.assert_equal(fits.n, [np.nan, np.nan, 2, 2, 2, 3])
    assert fits.rss[-1] == 0


@pytest.mark.parametrize(
    "window",
    [
        "2d",
        "48h",
        "1d 23h 59.5min",
        "2日",
        dt.timedelta(2),
        np.timedelta64(2, "D"),
        pd.Timedelta("2D"),
    ],
)
def test_time_windows_match_polars(window):
    days = pl.Series("t", np.array([0, 1, 1, 2, 5, 6], "M8[D]"))
    wanted = days.to_frame().rolling("t", period="2d").agg(pl.len())["len"].to_list()
    assert ll.fit_rolling(days, range(6), window).n.tolist() == wanted


def test_a_row_without_a_time_has_no_window():
    days = np.array(["NaT", 0, "NaT", 1, 2], "M8[D]")
    fits = ll.fit_rolling(days, [9, 0, 9, 1, 3], "2d")
    np.testing.assert_equal(fits.slope, [np.nan, np.nan, np.nan, 1, 2])


def test_the_frame_keeps_the_index():
    y = pd.Series([1.0, 2, 4], pd.date_range("2024-01-01", periods=3))
    frame = ll.fit_rolling(None, y, 2).to_frame()
    assert frame.index.equals(y.index)
    assert frame["slope"].tolist()[1:] == [1, 2]


DAYS = np.array([0, 2, 1], "M8[D]")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        *(
            ({"window": w}, "number of rows")
            for w in (0, -1, 2.5, True, "", "30", "1mo", "1M", "0d")
        ),
        ({"window": 1}, "can never hold"),
        ({"min_points": 0}, "at least 1"),
        ({"window": "1d"}, "needs dates"),
        ({"on": DAYS}, r"back in time \(row index 2\)"),
        ({"window": "1d", "on": DAYS}, r"back in time \(row index 2\)"),
        ({"window": "1d", "on": DAYS[:2]}, "on has 2"),
        ({"window": "1d", "on": [DAYS[0], None, DAYS[1]]}, "missing time"),
        ({"weights": [1, 1, -1]}, "negative"),
    ],
)
def test_bad_input_is_refused(options, words):
    with pytest.raises(ll.InputError, match=words):
        ll.fit_rolling(**{"x": [1, 2, 3], "y": [1, 2, 4], "window": 2} | options)


def test_windows_with_an_infinite_value_need_no_exact_sums(monkeypatch):
    monkeypatch.delattr("leastline.results.line_table.LineTable.put")
    fits = ll.fit_rolling(None, [0, 1, np.inf, 3, 4], None)
    np.testing.assert_equal([fits.slope, fits.n], [[np.nan, 1, *[np.nan] * 3], [1, 2, 3, 4, 5]])


def test_xarray_gets_its_coordinate_back():
    fits = ll.fit_rolling(None, xr.DataArray([1, 2, 4], {"depth": [10, 20, 30]}), 2)
    assert fits.to_xarray().slope.sel(depth=30) == fits.to_frame().slope[30] == 0.2


WEEK = pd.date_range("2024-01-01", periods=4)
NEWEST_FIRST = {
    "times": WEEK[::-1],
    "zoned": WEEK.tz_localize("Asia/Tokyo")[::-1],
    "periods": WEEK.to_period()[::-1],
    "dates": pd.Index(WEEK.date[::-1]),
    "durations": (WEEK - WEEK[0])[::-1],
    "shuffled": WEEK[[0, 2, 1, 3]],
    "level": pd.MultiIndex.from_product([["a"], WEEK[::-1]]),
}


@pytest.mark.parametrize("window", [2, None])
@pytest.mark.parametrize("index", NEWEST_FIRST.values(), ids=NEWEST_FIRST)
def test_a_window_of_rows_never_looks_ahead_of_a_time_index(index, window):
    frame = pd.DataFrame({"mkt": [0, 1, 2, 3], "ret": [0, 1, 4, 9]}, index)
    with pytest.raises(ll.InputError, match="back in time"):
        ll.fit_rolling("mkt", "ret", window, data=frame)
    assert ll.fit_rolling("mkt", "ret", window, data=frame.sort_index()).n[1] == 2
    assert ll.fit_rolling("mkt", "ret", window, data=frame, on=range(4)).slope[1] == 1


def test_a_coordinate_or_an_x_that_runs_newest_first_is_refused():
    with pytest.raises(ll.InputError, match="back in time"):
        ll.fit_rolling(range(4), xr.DataArray([0, 1, 4, 9], {"time": WEEK[::-1]}), 2)
    with pytest.raises(ll.InputError, match="back in time"):
        ll.fit_rolling(WEEK[::-1], [0, 1, 4, 9], 2)


def test_order_matters_only_for_times_and_within_groups():
    frame = pd.DataFrame({"x": [3, 2, 1, 0], "y": [0, 1, 4, 9], "k": list("aabb")}, [9, 8, 7, 6])
    assert ll.fit_rolling("x", "y", 2, data=frame).slope[1:].tolist() == [-1, -3, -5]
    frame.index = WEEK[[0, 1, 0, 1]]
    assert ll.fit_rolling("x", "y", 2, data=frame, by="k").slope[[1, 3]].tolist() == [-1, -5]
    assert ll.fit_rolling(DAYS, [0, 2, 1], 2).slope[1:].tolist() == [1, 1]


def test_on_may_be_numbers_for_a_window_of_rows():
    assert ll.fit_rolling([1, 2, 3], [1, 2, 4], 2, on=[0.1, 0.2, 0.2]).slope[2] == 2
    with pytest.raises(ll.InputError, match="row index 2"):
        ll.fit_rolling([1, 2, 3], [1, 2, 4], 2, on=[0.1, 0.3, 0.2])


@pytest.mark.parametrize("log", [None, "x"])
def test_windows_are_named_by_x_and_keys_as_they_were_given(log):
    x, keys = np.array([1.0, 5.0, 2.0, 7.0]), np.array([8, 3, 8, 3])
    fits = ll.fit_rolling(x, [1, 2, 4, 8], 2, by=keys, log=log)
    x[:], keys[:] = 1, 0
    rows = [(1, 8, 1.0), (2, 3, 5.0), (3, 8, 2.0), (4, 3, 7.0)]
    assert fits.records().select("row", "key", "at").rows() == rows


@pytest.mark.parametrize("by", [None, np.arange(1500) % 7])
def test_a_summary_is_the_same_before_and_after_every_window_is_read(by, either_path, monkeypatch):
    monkeypatch.setattr("leastline.fitting.window_table.PIECE_ROWS", 100)
    x, y = np.random.default_rng(0).normal(size=(2, 1500))
    for late in 1.0, np.inf, 1e200:
        y[1400] = late
        fits = ll.fit_rolling(x, y, 5, by=by)
        before = fits.summary()
        assert np.isfinite(fits.pvalue).any()
        assert fits.summary() == before
        assert ("infinite" in before) == (late == np.inf)
