"""`Fits` is a collection: keys find lines, and lazy lines answer as plain ones do."""

import datetime as dt
from pathlib import Path

import dask
import dask.array as da
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal

import leastline as ll
from leastline.present.plots.canvas import new_axes
from leastline.results.tabulation import tabulate

X = np.array([1.0, 2, 4, 7, 8, 11, 12, 15])
Y = np.array([2.0, 3, 9, 11, 15, 20, 31, 29])
DISKS = Path(__file__).parents[2] / "examples/disks.csv"


def test_a_key_is_never_a_position():
    fits = ll.fit_groups(X, Y, [1, 7] * 4)
    assert (len(fits), list(fits), list(reversed(fits))) == (2, [1, 7], [7, 1])
    assert fits[1].sums == ll.Sums.of(X[::2], Y[::2])
    assert [0 in fits, -1 in fits, [1] in fits, np.int8(7) in fits] == [False, False, False, True]
    with pytest.raises(KeyError, match=r"No line has the key 0\. The keys are: 1, 7"):
        fits[0]


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame])
def test_dates_and_missing_keys_are_found_in_any_form(library):
    days = [dt.datetime(2026, 1, 1), None] * 4
    frame = library({"x": X, "y": Y, "day": days, "k": ["a"] * 8})
    fits = ll.fit_groups("x", "y", ["k", "day"], data=frame)
    for day in dt.date(2026, 1, 1), pd.Timestamp("2026-01-01"), np.datetime64("2026-01"):
        assert fits["a", day].sums == ll.Sums.of(X[::2], Y[::2])
    for missing in None, np.nan, pd.NaT, np.datetime64("NaT", "s"):
        assert fits["a", missing].sums == ll.Sums.of(X[1::2], Y[1::2])
    assert all(key in fits for key in fits)


def test_columns_go_by_name_and_arrays_and_windows_by_index():
    wide = ll.fit_along(X, pd.DataFrame({"p": Y, "q": -Y}))
    assert (list(wide), wide["q"].sums) == (["p", "q"], ll.Sums.of(X, -Y))
    cube = Y[:, None, None] * np.arange(1, 7).reshape(2, 3)
    grid = ll.fit_along(X, cube)
    assert (len(grid), list(grid)[3], 1 in grid, (2, 0) in grid) == (6, (1, 0), False, False)
    assert grid[1, 0].sums == ll.Sums.of(X, 4 * Y)
    windows = ll.fit_rolling(X, Y, 3)
    assert windows[-1].sums == ll.Sums.of(X[-3:], Y[-3:])
    assert [row for row, _ in windows.items()] == [2, 3, 4, 5, 6, 7]
    with pytest.raises(ll.NoLineError):
        windows[0]


def test_an_item_is_explained_and_diagnosed():
    fit = ll.fit_groups([1, 2, 3, 0], [2, 3, 5, 0], list("aaab"))["a"]
    assert "a = 3/2" in str(ll.explain(fit))
    assert_allclose(ll.diagnose(fit).leverage, [5 / 6, 1 / 3, 5 / 6])


def test_items_read_a_stream_once_more_however_many_groups_there_are():
    reads = []
    frame = pl.DataFrame({"x": range(300), "y": range(300), "k": np.arange(300) % 100})
    fits = ll.fit_groups(
        "x", "y", "k", data=frame.lazy().map_batches(lambda f: reads.append(1) or f)
    )
    assert [fit.slope for _, fit in fits.items()] == [1] * 100
    assert len(reads) == 2


def test_lines_without_rows_say_so():
    fits = ll.fit_groups(
        "x", "y", "k", data=pl.DataFrame({"x": X, "y": Y, "k": 1}).to_arrow().to_reader()
    )
    assert 1 in fits
    for needs_rows in lambda: fits[1], fits.items, lambda: fits.residuals:
        with pytest.raises(ll.InputError, match="no longer have their rows"):
            needs_rows()


def test_a_frame_has_its_own_missing_value():
    frame = ll.fit_rolling(X, Y, 3).to_frame()
    assert (frame["slope"].null_count(), frame["n"].to_list()[1:3]) == (2, [None, 3])
    assert frame["n"].dtype == pl.Int64


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_python_prints_what_the_command_prints(cli, lang):
    frame = pl.read_csv(DISKS, try_parse_dates=True)
    options = DISKS, "-x", "date", "-y", "used (%)", "--by", "disk", "--lang", lang
    groups = ll.fit_groups("date", "used (%)", "disk", data=frame)
    assert groups.summary(lang) + "\n" == cli("fit", *options).stdout


def test_a_long_table_counts_what_it_leaves_out_and_keys_stay_text():
    fits = ll.fit_groups([0, 1] * 1002, range(2004), [f"<b>{k // 2}" for k in range(2004)])
    assert str(fits).endswith("2 lines are not shown. to_frame() has them all.")
    assert "<b>" not in fits._repr_html_()


@pytest.mark.parametrize("shape", [(), (0,), (2,), (2, 2), (5, 9)])
def test_series_of_any_shape_are_printed_and_drawn(rng, shape):
    fits = ll.fit_along(X, rng.normal(size=(8, *shape)))
    assert f"series     {len(fits)}\n" in str(fits)
    assert len(fits.records()) == len(fits)
    ax = ll.plot(fits, ax=new_axes())
    assert len(ax.patches if len(fits) > 7 else ax.lines) == (len(fits) if 0 < len(fits) < 8 else 1)


@pytest.mark.parametrize("rule", ["1/x", "1/y^2"])
def test_a_rule_gives_the_new_point_its_weight(rule):
    fit = ll.fit(X, Y, weights=rule, log="x")

    def weight(x, y):
        return 1 / x if rule == "1/x" else 1 / y**2

    band = fit.prediction_band(5, weights=weight(5, fit.predict(5)))
    assert fit.prediction_band(5, weights=rule) == band
    found = fit.inverse(9, weights=rule)
    assert found == fit.inverse(9, weights=weight(found.x, 9))
    assert np.isnan(ll.fit(X, Y, weights="1/x").prediction_band(-1, weights="1/x").low)


def test_an_interval_is_unbounded_where_the_slope_may_be_zero():
    assert ll.fit(X, Y).inverse(5).unbounded is False
    fits = ll.fit_along(X, np.c_[Y, [1, -1] * 4, [3] * 8])
    assert fits.inverse(5).unbounded.tolist() == [False, True, True]


@pytest.mark.parametrize("chunks", [{"lat": 2, "time": 5}, {"lon": 1}])
def test_lazy_lines_have_all_that_plain_ones_have(rng, chunks):
    values = np.where(rng.random((3, 12, 2)) < 0.1, np.nan, rng.uniform(1, 2, (3, 12, 2)))
    coords = {"time": pd.date_range("1990", periods=12, freq="YS"), "lat": list("abc")}
    cube = xr.DataArray(values, coords, ("lat", "time", "lon"))
    options = {"dim": "time", "stderr": "newey-west", "weights": "1/y"}
    plain, targets = ll.fit_along(None, cube, **options), cube.isel(time=0, lon=0, drop=True)[::-1]

    def answers(fits):
        band, found = (
            fits.prediction_band(cube.time, weights="1/y"),
            fits.inverse(targets, weights=2),
        )
        return fits.residuals, fits.fitted, fits.predict(cube.time), *band, found.x, found.unbounded

    with dask.config.set(scheduler=lambda *_, **__: pytest.fail("computed too soon")):
        lazy = ll.fit_along(None, cube.chunk(chunks), **options)
        names = {name for name in dir(plain) if name[0] != "_"}
        assert names == {name for name in dir(lazy) if name[0] != "_" and hasattr(lazy, name)}
        assert list(lazy) == list(plain)
        later = answers(lazy)
    for mine, wanted in zip(later, answers(plain), strict=True):
        assert mine.chunks
        xr.testing.assert_identical(mine.compute(), wanted)
    assert_array_equal(lazy.lags, plain.lags)
    assert lazy.summary() == plain.summary()
    assert lazy[2, 1].to_dict() == plain[2, 1].to_dict()
    assert {k: f.sums for k, f in lazy.items()} == {k: f.sums for k, f in plain.items()}


@pytest.mark.parametrize("shape", [(), (1,), (3,)])
def test_lazy_arrays_broadcast_as_plain_ones_do(rng, shape):
    y = rng.normal(size=(8, *shape))
    lazy, plain = ll.fit_along(X, da.from_array(y, 2)), ll.fit_along(X, y)
    for x in 4, [1, 2, 3], np.arange(6).reshape(2, 3), np.c_[:4]:
        assert_array_equal(lazy.predict(x).compute(), plain.predict(x))
    assert_array_equal(lazy.residuals.compute(), plain.residuals)
    assert lazy.summary() == plain.summary()
    assert [key for key, _ in lazy.items()] == list(plain)


def test_a_table_of_answers_leaves_out_what_needs_an_unknown_weight():
    fits = ll.fit_groups([0, 1, 2] * 2, [0, 2, 4, 1, 2, 3], list("aaabbb"), weights=[1, 2, 3] * 2)
    table = tabulate(fits, "inverse", [("four", 4)])
    assert (table.complete, table.records()[0]["x"]) == (False, [2, 3])
    assert table.summary("en").splitlines()[2].split()[:2] == ["b", "four"]
    assert tabulate(fits, "predict", [5], weights="1/x").complete
    with pytest.raises(ll.InputError, match="dose"):
        tabulate(ll.fit(X, Y, log="x"), "predict", [-1], name="dose")
