"""Dask collections, on a real cluster of worker processes on the loopback interface."""

import os
import time

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
import xarray as xr

import leastline as ll
from leastline.inputs.request import Request
from leastline.inputs.source import source_of
from leastline.kernels.pool import thread_count

pytestmark = pytest.mark.usefixtures("client")
CHUNKS = (700, 0, 1, 2299, 0)


@pytest.fixture
def table(rng):
    n = sum(CHUNKS)
    return pd.DataFrame(
        {
            "t": (2**60 + np.cumsum(rng.integers(1, 99, n))).astype("M8[ns]"),
            "x": rng.lognormal(0, 5, n),
            "y": np.where(rng.random(n) < 0.1, np.nan, rng.normal(size=n)),
            "w": rng.random(n),
            "site": rng.choice(["b", "a", None], n),
            "shift": pd.Categorical(rng.choice(["day", "night"], n), ["night", "day"]),
        }
    )


def uneven(table):
    parts = np.split(np.arange(len(table)), np.cumsum(CHUNKS)[:-1])
    return dd.from_delayed([dask.delayed(table.iloc[rows]) for rows in parts], table.iloc[:0])


def test_arrays_give_the_same_bits(table):
    x, y, w = (table[name].to_numpy() for name in "xyw")
    lazy_y = da.from_array(y, (CHUNKS,))
    assert ll.Sums.of(da.from_array(x, 77), lazy_y, weights=w) == ll.Sums.of(x, y, weights=w)
    assert ll.fit(None, lazy_y, sigma=2).sums == ll.fit(None, y, sigma=2).sums
    assert ll.Sums.of(lazy_y[lazy_y > 0], lazy_y[lazy_y > 0]).n == np.sum(y > 0)


def test_frames_give_the_same_bits(table):
    frame, options = uneven(table), {"weights": "w", "per": "hour"}
    fit = ll.fit("t", "y", data=frame, **options)
    assert fit.to_dict() == ll.fit("t", "y", data=table, **options).to_dict()
    assert (
        ll.fit(frame.x, frame.y, weights="1/x").sums == ll.fit(table.x, table.y, weights="1/x").sums
    )
    series = table.set_index("t").y
    assert ll.fit(None, dd.from_pandas(series, 4)).sums == ll.fit(None, series).sums
    with pytest.raises(ll.InputError, match="no rows"):
        _ = fit.residuals


def test_groups_give_the_same_bits(table):
    for by in "site", ["shift", "site"]:
        lazy, eager = (ll.fit_groups("t", "y", by, data=data) for data in (uneven(table), table))
        assert lazy.keys.tolist() == eager.keys.tolist()
        np.testing.assert_equal(lazy.to_dict(), eager.to_dict())
    x, y, keys = table.x.to_numpy(), table.y.to_numpy(), np.arange(len(table)) % 7
    lazy = ll.fit_groups(x, da.from_array(y, (CHUNKS,)), da.from_array(keys, 500))
    np.testing.assert_equal(lazy.slope, ll.fit_groups(x, y, keys).slope)


def test_losing_a_worker_midway_changes_nothing(client, table, tmp_path):
    def slowly(block, block_id=None):
        time.sleep(0.02)
        if block_id == (20,) and not (tmp_path / "ended").exists():
            (tmp_path / "ended").touch()
            os._exit(1)  # This worker, which the test itself started.
        return block

    x, y = table.x.to_numpy(), table.y.to_numpy()
    assert ll.Sums.of(x, da.from_array(y, 100).map_blocks(slowly, dtype=float)) == ll.Sums.of(x, y)
    assert (tmp_path / "ended").exists()
    client.wait_for_workers(2, 60)


def test_bad_input_on_a_worker_is_the_same_error(table):
    table.loc[900, "y"] = np.inf
    x, y = table.x.to_numpy(), table.y.to_numpy()
    with pytest.raises(ll.InputError) as here:
        ll.fit(x, y)
    with pytest.raises(ll.InputError) as there:
        ll.fit(x, da.from_array(y, (CHUNKS,)))
    assert str(there.value) == str(here.value)
    with pytest.raises(ll.InputError, match=r"infinite value \(partition 3, row index 199\)"):
        ll.fit("x", "y", data=uneven(table))


@pytest.mark.parametrize(("x", "stderr"), [("t", "hc3"), ("x", "hc1")])
def test_robust_errors_are_summed_on_the_workers(table, x, stderr):
    def expected(rows):
        rows = rows.dropna(subset="y")
        days = (rows.t - table.t[0]).to_numpy() / np.timedelta64(1, "D")
        design = np.column_stack([np.ones(len(rows)), rows.x if x == "x" else days * 1e12])
        error = sm.WLS(rows.y.to_numpy(), design, rows.w).fit(cov_type=stderr.upper()).bse[1]
        return pytest.approx(error * (1 if x == "x" else 1e12), rel=1e-9)

    options = {"data": uneven(table), "weights": "w", "stderr": stderr}
    assert ll.fit(x, "y", **options).slope_stderr == expected(table)
    groups = [expected(rows) for _, rows in table.groupby("site", dropna=False)]
    assert ll.fit_groups(x, "y", "site", **options).slope_stderr.tolist() == groups


def test_rows_that_differ_in_the_second_pass_are_refused():
    y = da.ones(20, chunks=10).map_blocks(lambda y: np.random.default_rng().random(len(y)))
    with pytest.raises(ll.InputError, match="has changed"):
        ll.fit(None, y, stderr="hc0")


def test_what_dask_cannot_give_is_refused(table):
    frame = uneven(table)
    with pytest.raises(ll.InputError, match="second pass"):
        ll.fit("x", "y", data=frame, stderr="ar1")
    with pytest.raises(ll.InputError, match="where each part"):
        ll.fit(None, frame.y)
    with pytest.raises(ll.InputError, match="not partitioned alike"):
        ll.fit(table.x, frame.y)
    with pytest.raises(ll.InputError, match="has 3000 values but x has 5"):
        ll.fit(da.ones(5), da.ones(3000))
    with pytest.raises(ll.InputError, match="no column"):
        ll.fit("x", "z", data=frame)
    with pytest.raises(ll.InputError, match="Compute it first"):
        ll.fit_rolling("x", "y", 5, data=frame)


def test_times_of_unknown_unit_serve_only_where_sums_are_in_days():
    days = [pd.Timestamp(2020, 1, day).date() for day in (1, 2, 4, 8)]
    table = pd.DataFrame({"t": days, "y": [3.0, 5, 9, 17], "k": 1})
    with dask.config.set({"dataframe.convert-string": False}):
        frame = dd.from_pandas(table, 2)
    assert ll.fit("t", "y", data=frame).slope == 2
    with pytest.raises(ll.InputError, match="Give it a datetime dtype"):
        ll.fit("t", "y", data=frame, stderr="hc0")
    with pytest.raises(ll.InputError, match="Give it a datetime dtype"):
        ll.fit_groups("t", "y", "k", data=frame)


def test_a_task_keeps_to_its_own_thread():
    source = source_of(Request(None, da.ones(4, chunks=2)))
    assert source.reduce(lambda _: [thread_count()], lambda parts: [*parts])[0] == [[1], [1]]


@pytest.mark.parametrize("chunks", [{"lat": 2}, {"time": 7, "lon": 3}])
def test_a_chunked_cube_stays_lazy(rng, chunks):
    values = np.where(rng.random((5, 40, 4)) < 0.1, np.nan, rng.normal(size=(5, 40, 4)))
    time_axis = {"time": pd.date_range("1990", periods=40, freq="YS"), "lat": list("abcde")}
    cube = xr.DataArray(values, time_axis, ("lat", "time", "lon"))
    options = {"dim": "time", "per": "decade", "stderr": "ar1", "weights": cube * 0 + 2}
    eager = ll.fit_along(None, cube, **options)
    with dask.config.set(scheduler=lambda *_, **__: pytest.fail("computed too soon")):
        lazy = ll.fit_along(None, cube.chunk(chunks), **options)
        dataset, high, later = (
            lazy.to_xarray(),
            lazy.conf_int().slope.high,
            lazy.predict("2040-01-01"),
        )
    xr.testing.assert_identical(dataset.compute(), eager.to_xarray())
    np.testing.assert_equal(high.compute(), eager.conf_int().slope.high)
    np.testing.assert_equal(later.compute(), eager.predict("2040-01-01"))
    np.testing.assert_equal(lazy.covariance.compute(), eager.covariance)


def test_a_bad_value_in_a_lazy_cube_has_its_place_in_the_whole():
    y = np.ones((6, 8))
    y[4, 5] = -1
    with pytest.raises(ll.InputError, match=r"index \(4, 5\)"):
        ll.fit_along(None, da.from_array(y, 3), log="y").slope.compute()


def test_columns_in_memory_keep_their_kind_beside_dask_arrays():
    y, days = np.array([1, 3, 2, 5, 4, 8.0]), pd.date_range("2020", periods=6, tz="Asia/Tokyo")
    wide = pl.Series([2**60 + k if k != 2 else None for k in range(6)])
    categories = pd.Categorical(list("aaabbb"), ["b", "a"])
    for x, by in (
        (days, ["a", "a", np.nan, np.nan, "b", "b"]),
        (wide, categories),
        (days, [[1] * 6, y > 3]),
    ):
        lazy, eager = ll.fit_groups(x, da.from_array(y, 4), by), ll.fit_groups(x, y, by)
        assert lazy.keys.tolist() == eager.keys.tolist()
        np.testing.assert_equal(lazy.slope, eager.slope)
    with pytest.raises(ll.InputError, match="datetime dtype"):
        ll.fit_groups(da.from_array(days.date, 4), y, [0] * 6)


def test_lazy_lines_have_bands_and_an_inverse(rng):
    y = rng.normal(size=(20, 3)) + np.c_[:20]
    lazy, eager = ll.fit_along(None, da.from_array(y, 2)), ll.fit_along(None, y)
    for method in "confidence_band", "prediction_band", "inverse":
        np.testing.assert_equal(
            dask.compute(*getattr(lazy, method)(5)), tuple(getattr(eager, method)(5))
        )
    assert len(ll.fit_along(None, da.from_array(y[:, 0], 7)).to_frame()) == 1
    assert (ll.fit_along(da.from_array(y, 7), y).slope == 1).all()


def test_lazy_lines_keep_the_x_that_they_were_given():
    x = np.array([0.0, 1, 2])
    fits = ll.fit_along(x, da.from_array(np.array([[0.0], [3], [6]])))
    x *= 3
    assert fits.slope.compute().tolist() == [3]
