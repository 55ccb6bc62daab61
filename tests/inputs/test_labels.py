"""Labels are matched or refused, and never passed over for positions."""

import dask.array as da
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr

import leastline as ll

METALS = pd.DataFrame(
    {"metal": ["zinc"] * 3 + ["copper"] * 3, "lab": 7, "x": [1, 2, 3] * 2}
    | {"y": [100, 200, 300, 10, 20, 30]}
)
WIDE = METALS.pivot(index="x", columns="metal", values="y")
LINES = {
    "groups": lambda: ll.fit_groups("x", "y", "metal", data=METALS),
    "polars": lambda: ll.fit_groups("x", "y", "metal", data=pl.from_pandas(METALS)),
    "columns": lambda: ll.fit_along(None, WIDE),
    "coordinate": lambda: ll.fit_along(None, xr.DataArray(WIDE), dim="x"),
}
each_kind = pytest.mark.parametrize("lines", LINES.values(), ids=LINES)


@each_kind
@pytest.mark.parametrize("form", [lambda s: s, pd.Series.to_frame, pd.Series.to_xarray])
def test_values_are_matched_to_the_keys(lines, form):
    readings = form(pd.Series({"zinc": 200, "copper": 30}).rename_axis("metal"))
    found = lines().inverse(readings).x
    assert (found.loc["zinc"], found.loc["copper"]) == (2, 3)
    assert lines().confidence_band(readings).low.loc["copper"] == 300


@each_kind
@pytest.mark.parametrize(
    "labels", [["zinc"], ["zinc", "tin"], ["zinc", "copper", "tin"], ["zinc", "zinc"], [0, 1]]
)
def test_labels_that_are_not_the_keys_are_refused(lines, labels):
    with pytest.raises(ll.InputError, match="do not match"):
        lines().predict(pd.Series(1, labels))


def test_several_keys_are_matched_by_the_names_of_the_levels():
    fits = ll.fit_groups("x", "y", ["metal", "lab"], data=METALS)
    x = pd.Series({(7, "zinc"): 1, (7, "copper"): 2}).rename_axis(["lab", "metal"])
    assert fits.predict(x).to_dict() == {("copper", 7): 20, ("zinc", 7): 100}


def test_a_missing_key_and_dates_are_matched():
    days = pd.to_datetime(["2024-01-01", None])
    fits = ll.fit_groups([0, 0, 1, 1], [0, 0, 1, 10], [days[0].date(), None] * 2)
    assert fits.predict(pd.Series([2, 3], days[::-1])).tolist() == [3, 20]


def test_windows_are_matched_by_row():
    y = pd.Series([0, 1, 4], list("abc"))
    found = ll.fit_rolling([0, 1, 2], y, 2).predict(pd.Series({"c": 3, "b": 5, "a": 0}))
    assert found[1:].to_dict() == {"b": 5, "c": 7}


def test_a_new_sigma_follows_its_own_label():
    x, sigma = pd.Series({"zinc": 2, "copper": 2}), pd.Series({"zinc": 3.0, "copper": 0.1})
    fits = ll.fit_groups("x", "y", "metal", data=METALS, sigma=1e-9)
    for at in x, x[::-1], 2:
        high = np.asarray(fits.prediction_band(at, sigma=sigma).high)
        assert high == pytest.approx([20 + 0.1959964, 200 + 3 * 1.959964])
    with pytest.raises(ll.InputError, match="have labels too"):
        fits.prediction_band(x, sigma=[3, 0.1])
    one = ll.fit([1, 2, 3], [1, 2, 3], sigma=1e-9).prediction_band(x[::-1], sigma=sigma)
    assert one.high["zinc"] == pytest.approx(2 + 3 * 1.959964)


@pytest.fixture
def grid():
    """Square, so that pairing by position would raise no error."""
    time = pd.date_range("2000-01-01", periods=4)
    cube = np.arange(4.0)[:, None, None] * np.arange(16).reshape(4, 4) + 5
    return xr.DataArray(cube, {"time": time, "lat": [4, 3, 2, 1], "lon": [0, 10, 20, 30]})


def test_predicting_at_the_times_gives_the_trend_on_the_grid(grid):
    for cube in grid, grid.transpose("lon", "time", "lat"):
        trend = ll.fit_along(None, cube, dim="time").predict(cube.time)
        xr.testing.assert_allclose(trend.transpose(*cube.dims), cube)


def test_a_grid_is_matched_by_dimension_and_coordinate(grid):
    fits = ll.fit_along(range(4), grid, dim="time")
    found = fits.inverse(grid.isel(time=2).T.sortby("lat")).x
    assert found.dims == ("lat", "lon")
    assert found.values.ravel()[1:].tolist() == [2] * 15
    assert fits.predict(grid.lat).sel(lat=3, lon=10) == 5 + 3 * 5
    for odd in grid.lat[:2], grid.lat.assign_coords(lat=[1, 2, 3, 5]), pd.Series(range(4)):
        with pytest.raises(ll.InputError, match="match"):
            fits.predict(odd)
    with pytest.raises(ll.InputError, match="nothing to be matched to"):
        ll.fit_along(range(4), grid.values).predict(grid.lat)


def test_one_line_answers_a_grid_with_its_labels(grid):
    fit = ll.fit([0, 1, 2], [0, 2, 4], sigma=1e-9)
    xr.testing.assert_allclose(fit.predict(grid), 2 * grid)
    high = fit.prediction_band(grid, sigma=grid.lat).high
    xr.testing.assert_allclose(high, 2 * grid + 1.959964 * grid.lat)


NOT_X = {
    "text": pd.Index(["2020-01", "2020-02", "2021-01"]),
    "categories": pd.CategoricalIndex(list("abc")),
    "levels": pd.MultiIndex.from_tuples([("a", 2000), ("a", 2010), ("a", 2020)]),
    "bins": pd.interval_range(0, 3),
}


@pytest.mark.parametrize("index", NOT_X.values(), ids=NOT_X)
def test_labels_are_not_replaced_by_row_numbers(index):
    y = pd.Series([1, 2, 4], index)
    for fit in ll.fit, ll.Sums.of, ll.fit_along, lambda x, y: ll.fit_rolling(x, y, 2):
        with pytest.raises(ll.InputError, match=r"range\(n\)"):
            fit(None, y)
    assert ll.fit(range(3), y).slope == 1.5


A, B = pd.Series([1, 2, 4], [0, 1, 2]), pd.Series([1, 2, 4], [2, 1, 0])
FRAME = pl.DataFrame({"a": [1, 2, 4], "b": [2, 3, 4]})
UNPAIRED = {
    "dimensions": lambda: ll.fit(xr.DataArray([1, 2], dims="a"), xr.DataArray([1, 2], dims="b")),
    "by and x": lambda: ll.fit_groups(A, [1, 2, 3], B),
    "by as a DataArray": lambda: ll.fit_groups(A, A, B.to_xarray()),
    "two keys": lambda: ll.fit_groups([1, 2, 3], [1, 2, 3], [A, B]),
    "on and x": lambda: ll.fit_rolling(A, [1, 2, 3], 2, on=B),
    "Series and DataArray": lambda: ll.fit_along(A, B.to_xarray()),
    "DataArray and frame": lambda: ll.fit_along(A.to_xarray(), B.to_frame()),
    "x and weights": lambda: ll.fit_along(A, [1, 2, 3], weights=B),
    "a list of Series": lambda: ll.fit_along([1, 2, 3], [A, B], axis=1),
    "columns": lambda: ll.fit_along([1, 2, 3], FRAME, weights=FRAME["b", "a"]),
    "column names as x": lambda: ll.fit_along(None, FRAME, axis=1),
}


@pytest.mark.parametrize("call", UNPAIRED.values(), ids=UNPAIRED)
def test_columns_whose_labels_disagree_are_refused(call):
    with pytest.raises(ll.InputError, match=r"different|labels of y"):
        call()


def test_series_beside_a_dask_array_must_still_agree():
    y, x = da.from_array(np.array([2.0, 3, 5, 5]), 2), pd.Series([1.0, 2, 3, 4])
    same = pd.Series([1, 1, 1, 1])
    assert ll.fit(x, y, weights=same).slope == 1.1
    with pytest.raises(ll.InputError, match="different indexes"):
        ll.fit(x, y, weights=same[::-1])
    with pytest.raises(ll.InputError, match="different indexes"):
        ll.fit_groups(x, y, same[::-1])
