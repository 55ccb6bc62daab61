import itertools
import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import assert_line_is_close, rows

import leastline as ll

pytestmark = pytest.mark.usefixtures("compiled")


@settings(max_examples=120)
@given(rows(st.sampled_from([0, 5, 10, 15, 200]), gaps=True), st.booleans(), st.booleans())
def test_each_series_keeps_the_promise(either_path, data, shared, through_origin):
    x, y, w = (v if v is None else v.reshape(5, -1) for v in data)
    fits = ll.fit_along(x[0] if shared else x, y, axis=1, weights=w, through_origin=through_origin)
    for k in range(5):
        weights = w if w is None else w[k]
        assert_line_is_close(fits, k, x[0 if shared else k], y[k], weights, through_origin)


@pytest.mark.parametrize("dtype", ["f8", "f4", ">f4", "i2"])
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_any_axis_and_memory_order(rng, axis, dtype):
    cube = (rng.normal(size=(37, 700, 23)) * 100).astype(dtype)
    x = rng.normal(size=cube.shape[axis])
    series = np.moveaxis(cube, axis, 0)
    wanted = np.polyfit(x, series.reshape(len(x), -1).astype(float), 1)[0].reshape(series.shape[1:])
    results = []
    for order in itertools.permutations(range(3)):
        stored = np.ascontiguousarray(cube.transpose(order)).transpose(np.argsort(order))
        results.append(ll.fit_along(x, stored, axis=axis).slope)
    results.append(ll.fit_along(x, np.flip(np.flip(cube).copy()), axis=axis).slope)
    np.testing.assert_allclose(results[0], wanted, rtol=1e-7)
    assert all(np.array_equal(result, results[0]) for result in results)


@pytest.mark.parametrize("shape", [(70_000, 3), (70_000, 20), (9,), (9, 0), (0, 2)])
def test_long_series_and_odd_shapes(compiled, rng, shape):
    y = rng.normal(size=shape)
    fits = ll.fit_along(None, y)
    assert fits.slope.shape == fits.pvalue.shape == shape[1:]
    assert (fits.n == shape[0]).all()
    if y.size:
        assert fits.slope.flat[-1] == ll.fit(None, y.reshape(len(y), -1)[:, -1]).slope


@pytest.mark.parametrize("dtype", ["f8", "f4"])
@pytest.mark.parametrize("axis", [0, 1, 2])
def test_the_cube_is_not_copied(monkeypatch, axis, dtype):
    monkeypatch.setenv("LEASTLINE_THREADS", "2")
    cube = np.ones((250, 250, 250), dtype)
    ll.fit_along(None, cube[:9], axis=axis)
    tracemalloc.start()
    ll.fit_along(None, cube, axis=axis)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < cube.nbytes / 3


@pytest.fixture
def temperature(rng):
    time = pd.date_range("1990-01-01", periods=40, freq="YS")
    coords = {"lat": [10, 20], "time": time, "area": ("lat", [5, 6]), "year": ("time", time.year)}
    return xr.DataArray(rng.normal(size=(2, 40, 3)), coords, ("lat", "time", "lon"), "temperature")


def test_xarray_gives_x_and_gets_its_coordinates_back(temperature):
    fits = ll.fit_along(None, temperature, dim="time", per="decade")
    result = fits.to_xarray()
    per_tick = temperature.polyfit("time", 1).polyfit_coefficients.sel(degree=1)
    np.testing.assert_allclose(result.slope, per_tick * 3652.5 * 86400e9)
    assert result.slope.dims == ("lat", "lon")
    assert set(result.coords) == {"lat", "area"}
    assert fits.to_frame().index.names == ["lat", "lon"]


def test_xarray_operands_are_matched_by_name(temperature):
    x = (temperature * 2).transpose("lon", "time", "lat")
    assert (ll.fit_along(x, temperature, dim="time", weights=temperature.area).slope == 0.5).all()
    by_year = ll.fit_along("year", temperature, dim="time")
    assert by_year.slope[1, 2] == ll.fit(temperature.year, temperature[1, :, 2]).slope
    with pytest.raises(ll.InputError, match="different dimensions or coordinates"):
        ll.fit_along(x.sortby("lat", ascending=False), temperature, dim="time")
    with pytest.raises(ll.InputError, match="which dimension"):
        ll.fit_along(None, temperature)
    with pytest.raises(ll.InputError, match="no dimension"):
        ll.fit_along(None, temperature, dim="depth")


def test_a_frame_gives_a_line_for_each_column():
    frame = pd.DataFrame({"b": [1, 2, None], "a": [0, 4, 8]}, [10, 20, 30])
    fits = ll.fit_along(None, frame)
    assert (fits.keys.tolist(), fits.slope.tolist()) == (["b", "a"], [0.1, 0.4])


@pytest.mark.parametrize(
    "options", [{"sigma": 0.5}, {"weights": "1/y^2"}, {"weights": "1/x", "log": "xy"}]
)
def test_keywords_mean_what_they_do_for_fit(rng, options):
    x, y = rng.random(12) + 1, rng.random((12, 6)) + 1
    fits, fit = ll.fit_along(x, y, **options), ll.fit(x, y[:, 4], **options)
    for name, values in fits.to_dict().items():
        assert values[4] == pytest.approx(getattr(fit, name), rel=1e-12), name
    assert fits.predict(3)[4] == pytest.approx(fit.predict(3))


def test_decimals_and_infinities():
    assert ll.fit_along(None, [[Decimal("0.1"), Decimal("0.2"), Decimal("0.3")]], 1).rss[0] == 0
    fits = ll.fit_along(None, [[0, 1, np.inf], [0, 1, 2]], 1)
    np.testing.assert_equal([fits.slope, fits.n], [[np.nan, 1], [3, 3]])


BAD = np.ones((4, 3, 2))
BAD[2, 1, 0] = -1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"axis": 3}, "3 dimensions"),
        ({"dim": "time"}, "xarray"),
        ({"x": [1, 2]}, "must have 3 values"),
        ({"x": np.ones((3, 2))}, r"shape \(3, 2\)"),
        ({"weights": BAD}, r"negative value \(index \(2, 1, 0\)\)"),
        ({"y": np.asfortranarray(BAD), "log": "y"}, r"index \(2, 1, 0\)"),
        ({"y": np.where(BAD < 0, np.nan, 1), "missing": "raise"}, r"index \(2, 1, 0\)"),
        ({"y": BAD * 1j}, "complex"),
        ({"y": [[1, 2], [3]]}, "rectangular"),
    ],
)
def test_bad_input_is_refused(options, words):
    with pytest.raises(ll.InputError, match=words):
        ll.fit_along(**{"x": None, "y": np.ones((4, 3, 2)), "axis": 1} | options)


WIDE = [2**60, 2**60 + 1, None, 2**60 + 3]


@pytest.mark.parametrize(
    ("y", "axis"),
    [
        ([np.ma.array([0, 1, 999.0, 3], mask=[0, 0, 1, 0])] * 2, 1),
        ([WIDE, [0.5, 1.5, 2.5, 3.5]], 1),
        (pd.DataFrame({"a": 2**60 + np.arange(4), "b": np.arange(4.0)}), 0),
        (pd.DataFrame({("a", 1): WIDE, ("a", 2): WIDE}, dtype="Int64"), 0),
        (pl.DataFrame({"a": WIDE, "b": np.arange(4.0)}), 0),
        (pa.table({"a": WIDE, "b": WIDE}), 0),
    ],
)
def test_containers_keep_their_masks_and_bits(y, axis):
    fits = ll.fit_along(None, y, axis)
    assert fits.slope.tolist() == [1, 1]
    assert len(fits.to_frame()) == 2


def test_dates_held_as_objects_are_dates():
    days = pd.date_range("2020-01-01", periods=3, tz="Asia/Tokyo")
    for x in pd.DataFrame({"a": days, "b": days}), [[day, day] for day in days]:
        assert ll.fit_along(x, [[0, 0], [1, 2], [2, 4]], per="week").slope.tolist() == [7, 14]
    with pytest.raises(ll.InputError, match="different kinds"):
        ll.fit_along(None, pl.DataFrame({"day": days, "y": [1, 2, 3]}))


def test_a_dimension_named_like_a_value():
    dataset = ll.fit_along(
        None, xr.DataArray(np.ones((3, 2)), dims=("t", "n")), dim="t"
    ).to_xarray()
    assert dataset["n_value"].values.tolist() == [3, 3]


def test_a_nearly_perfect_fit_is_not_called_perfect():
    x = np.arange(1000.0)
    y = x * 1e6 + np.sin(x) * 1e-5
    assert ll.fit_along(x, y).residual_std == pytest.approx(ll.fit(x, y).residual_std, rel=0.05)
