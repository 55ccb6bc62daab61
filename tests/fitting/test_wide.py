"""Several columns of y against one x. Expected values come from NumPy and pandas."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal

import leastline as ll

NAMES = ["b (mV)", "a", "c"]


@pytest.fixture
def frame():
    rng = np.random.default_rng(3)
    table = pd.DataFrame(rng.uniform(1, 2, (20, 4)).round(3), columns=["x", *NAMES])
    table.loc[7, "a"] = np.nan
    return table.set_index(pd.date_range("2025-01-01", periods=20, name="day"))


def polyfit(x, y, w=None):
    kept = ~np.isnan(np.asarray(y))
    return np.polyfit(x[kept], y[kept], 1, w=None if w is None else np.sqrt(w[kept]))


def values(table):
    return (table.to_pandas() if isinstance(table, pa.Table) else table).to_numpy()


def in_a_file(frame, folder):
    frame.to_csv(folder / "wide.csv", index=False)
    return ll.read(folder / "wide.csv")


TABLES = {
    "pandas": (lambda f, _: f, pd.DataFrame),
    "polars": (lambda f, _: pl.from_pandas(f), pl.DataFrame),
    "lazy": (lambda f, _: pl.from_pandas(f).lazy(), pl.DataFrame),
    "arrow": (lambda f, _: pa.Table.from_pandas(f), pa.Table),
    "mapping": (lambda f, _: f.to_dict("list"), pl.DataFrame),
    "file": (in_a_file, pl.DataFrame),
}


@pytest.mark.parametrize("kind", TABLES)
def test_named_columns_each_get_a_line(frame, tmp_path, kind):
    make, answered_in = TABLES[kind]
    data = make(frame, tmp_path)
    fits = ll.fit_along("x", NAMES, data=data)
    lines = np.array([polyfit(frame.x, frame[name]) for name in NAMES])
    assert list(fits) == NAMES
    assert_allclose([fits.slope, fits.intercept], lines.T)
    assert (fits.n.tolist(), fits.dropped.tolist()) == ([20, 19, 20], [0, 1, 0])
    assert isinstance(fits.residuals, answered_in)
    expected = frame[NAMES] - np.outer(frame.x, lines[:, 0]) - lines[:, 1]
    assert_allclose(values(fits.residuals), expected, atol=1e-14)
    assert_allclose(values(fits.fitted), frame[NAMES] - expected)
    assert fits["b (mV)"].to_dict() == ll.fit("x", "b (mV)", data=data).to_dict()
    assert fits["b (mV)"].unit_names == ["", "mV"]
    assert "b (mV)" in str(fits)

    windows = ll.fit_rolling("x", NAMES, 5, data=data)
    assert windows.shape == (20, 3)
    assert windows.slope[9, 1] == pytest.approx(polyfit(frame.x[5:10], frame.a[5:10])[0])
    assert isinstance(windows.residuals, answered_in)
    assert len(windows.to_frame()) == len(windows.records()) == 60


@pytest.mark.parametrize(
    "options",
    [{"weights": "1/y^2"}, {"sigma": "c"}, {"log": "xy"}, {"stderr": "hc3"}, {"weights": "c"}],
)
def test_each_column_is_fitted_as_it_would_be_alone(frame, options):
    fits = ll.fit_along("x", NAMES, data=frame, **options)
    for k, name in enumerate(NAMES):
        alone = ll.fit("x", name, data=frame, **options)
        assert fits[name].to_dict() == alone.to_dict()
        assert fits[name].residuals.equals(alone.residuals)
        assert fits.slope_stderr[k] == pytest.approx(alone.slope_stderr, rel=1e-13)
        assert_allclose(fits.fitted[name], alone.fitted)


@pytest.mark.parametrize("kind", TABLES)
def test_columns_may_be_formulas_of_chosen_rows(frame, tmp_path, kind):
    options = {"data": TABLES[kind][0](frame, tmp_path), "where": "x > 1.2 and row != 1"}
    kept = (frame.x > 1.2) & (np.arange(20) > 0)
    fits = ll.fit_along("1/x", ["ln(a)", "c"], labels=("u", "v"), **options)
    for k, y in enumerate([np.log(frame.a), frame.c]):
        line = polyfit(1 / frame.x[kept], y[kept])
        expected = (y - np.polyval(line, 1 / frame.x)).where(kept)
        assert_allclose(values(fits.residuals)[:, k], expected, atol=1e-14)
        assert_allclose(fits[fits.keys[k]].residuals, expected, atol=1e-14)
    assert (list(fits), fits.x_name, fits.y_name) == (["ln(a)", "c"], "u", "v")
    windows = ll.fit_rolling("1/x", ["ln(a)", "c"], None, **options)
    assert windows.shape == values(windows.residuals).shape == (kept.sum(), 2)
    assert_allclose(windows.slope[-1], fits.slope)


def test_a_mapping_of_columns_is_a_wide_y():
    fits = ll.fit_along([0, 1, 2], {"up": [1, 2, 3], "down": [6, 4, None]})
    assert dict(zip(fits, fits.slope, strict=True)) == {"up": 1, "down": -2}


def test_columns_keep_their_names_in_results(frame):
    assert ll.fit_along("x", NAMES, data=frame).to_xarray().series.values.tolist() == NAMES
    twice = ll.fit_rolling(frame.x, frame[["a", "a"]], 3).to_frame()
    assert twice.index[:3].tolist() == [(frame.index[k], "a") for k in (0, 0, 1)]


def test_rolling_betas_are_rows_by_columns(frame):
    market, returns = frame.x, frame[["b (mV)", "c"]]
    fits = ll.fit_rolling(market, returns, 6)
    betas = returns.rolling(6).cov(market).div(market.rolling(6).var(), axis=0)
    alphas = returns.rolling(6).mean() - betas.mul(market.rolling(6).mean(), axis=0)
    assert_allclose(fits.slope, betas)
    on_line = alphas + betas.mul(market, axis=0)
    pd.testing.assert_frame_equal(fits.residuals, returns - on_line)
    pd.testing.assert_frame_equal(fits.fitted, on_line)
    pd.testing.assert_frame_equal(fits.predict(market[::-1]), on_line)
    pd.testing.assert_frame_equal(
        fits.inverse(on_line.iloc[::-1, ::-1]).x, on_line * 0 + market.to_numpy()[:, None]
    )
    pd.testing.assert_frame_equal(
        fits.predict(pd.Series({"c": 0, "b (mV)": 1})), alphas + betas * [1, 0]
    )
    assert_allclose(fits.to_frame()["slope"].unstack()[returns.columns], betas)
    last = fits[-1, "c"]
    assert (last.y_name, last.slope) == ("c", pytest.approx(betas.c.iloc[-1]))
    assert last.residuals.index.equals(frame.index[-6:])
    assert list(fits)[:3] == [(0, "b (mV)"), (0, "c"), (1, "b (mV)")]
    assert next(fits.items())[0] == (5, "b (mV)")
    assert str(fits).splitlines()[-1].split()[:3] == ["20", "c", "2025-01-20"]
    with pytest.raises(KeyError, match="fits"):
        fits["c"]
    ax = ll.plot(fits, ax=Figure().add_subplot())
    assert_allclose([line.get_ydata() for line in ax.lines], betas.T)


@pytest.mark.parametrize("shape", [lambda f: f, pl.from_pandas, pd.DataFrame.to_numpy])
@pytest.mark.parametrize("window", [4, "5d", None])
@pytest.mark.parametrize("more", [{}, {"by": [1, 0] * 10}, {"weights": "1/y"}, {"sigma": 0.5}])
def test_wide_windows_are_those_of_each_column(frame, shape, window, more):
    options = more | {"on": frame.index}
    fits = ll.fit_rolling(frame.x.to_numpy(), shape(frame[NAMES]), window, **options)
    for k, name in enumerate(NAMES):
        alone = ll.fit_rolling(frame.x, frame[name], window, **options)
        assert_allclose(fits.slope[:, k], alone.slope, rtol=1e-15)
        assert_array_equal(fits.n[:, k], alone.n)
        assert_allclose(np.asarray(fits.residuals)[:, k], alone.residuals, atol=1e-14)
        assert_array_equal(fits.crossing(1.5).ahead[:, k], alone.crossing(1.5).ahead)
    assert fits[list(fits)[-2]].sums == ll.fit_rolling(frame.x, frame.a, window, **options)[-1].sums
    assert len(str(fits).splitlines()) > 60


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda f: ll.fit_along("x", ["a", "d"], data=f), '"d"'),
        (lambda f: ll.fit_along("x", ["a", "a"], data=f), "twice"),
        (lambda f: ll.fit_along("x", [], data=f), "no columns"),
        (lambda f: ll.fit_along("x", NAMES, data=f, where="y > 1.5"), "same rows"),
        (lambda f: ll.fit_rolling(f.x, f[["c", "a"]], 3, where="y > 0"), "same rows"),
        (lambda f: ll.fit_rolling(None, f.to_xarray(), 3), "Dataset"),
        (lambda f: ll.fit_along("x", ["a"], 1, data=f), "axis"),
        (lambda f: ll.fit_along("x", NAMES, data=f, missing="raise"), '"a"'),
        (lambda f: ll.fit_along("x", NAMES, data=pa.table(f).to_reader()), "read again"),
        (lambda f: ll.fit_along(None, {"p": [1, 2], "q": [1, 2, 3]}), '"q"'),
        (lambda f: ll.fit_rolling(f.x[::-1], f[NAMES], 3), "index"),
        (lambda f: ll.fit_rolling(f.x[::-1], f[NAMES][::-1], 3), "back in time"),
        (lambda f: ll.fit_rolling(f.x, f[NAMES].assign(t="text"), 3), '"t"'),
        (lambda f: ll.fit_rolling(f.x, f[NAMES], 3).predict(f.x[1:]), "labels"),
        (lambda f: ll.fit_rolling(f.x, f[NAMES], 3).to_xarray(), "to_frame"),
    ],
)
def test_what_cannot_be_meant_is_refused(frame, call, cause):
    with pytest.raises(ll.InputError, match=cause):
        call(frame)


@pytest.fixture
def model():
    rng = np.random.default_rng(4)
    time = xr.date_range("2000", periods=12, freq="YS", calendar="noleap", use_cftime=True)
    variables = {
        "tas": (("time", "lat"), rng.normal(size=(12, 2)), {"units": "K"}),
        "pr": ("time", rng.uniform(1, 2, 12), {"units": "mm/day"}),
        "time_bnds": (("time", "side"), np.zeros((12, 2))),
        "area": ("lat", [1.0, 2.0]),
    }
    return xr.Dataset(variables, {"time": ("time", time, {"bounds": "time_bnds"}), "lat": [0, 30]})


@pytest.mark.parametrize("lazy", [False, True])
def test_a_dataset_is_fitted_by_variable_and_written_with_units(model, tmp_path, lazy):
    fits = ll.fit_along(None, model.chunk(lat=1) if lazy else model, dim="time", per="year")
    slopes, intercepts = np.polyfit(np.arange(30, 42), model.tas, 1)
    assert list(fits) == ["tas", "pr"]
    xr.merge([fits.to_xarray(), fits.residuals]).drop_attrs(deep=False).to_netcdf(
        tmp_path / "out.nc"
    )
    with xr.open_dataset(tmp_path / "out.nc") as saved:
        assert_allclose(saved.tas_slope, slopes)
        assert_allclose(saved.tas, model.tas - np.outer(np.arange(30, 42), slopes) - intercepts)
        assert saved.time.dt.calendar == "noleap"
        units = {name: array.attrs.get("units") for name, array in saved.items()}
    assert units["tas_slope"] == units["tas_slope_stderr"] == "K year-1"
    assert (units["tas"], units["tas_intercept"], units["tas_rss"]) == ("K", "K", "K2")
    assert (units["pr_slope"], units["tas_r2"]) == ("(mm/day) year-1", None)
    xr.testing.assert_allclose(fits.predict(model.time), fits.fitted)
    assert_allclose(fits.predict("1970-01-01").tas, intercepts)
    assert_allclose(ll.fit_along("time", "tas", data=model, dim="time", per="year").slope, slopes)


def test_a_unit_is_written_only_where_it_is_certain(model):
    def units(x, y, **options):
        found = ll.fit_along(x, y, dim="time", **options).to_xarray()
        return [found[name].attrs.get("units") for name in ("slope", "intercept", "residual_std")]

    assert units(model.pr, model.tas) == ["K (mm/day)-1", "K", "K"]
    assert units(range(12), model.tas) == [None, "K", "K"]
    assert units(None, model.tas.drop_attrs()) == [None] * 3
    assert units(None, model.tas, weights=model.pr) == ["K day-1", "K", None]
    assert units(None, model.pr, log="y", per="decade") == ["decade-1", "1", "1"]
    assert units(model.pr.assign_attrs(units="days since 2000-01-01"), model.tas)[0] is None


@pytest.mark.parametrize("gap", [np.s_[:, 3], np.s_[2, 3]])
@pytest.mark.parametrize("order", "CF")
def test_a_cubes_residuals_keep_nanoseconds_with_and_without_gaps(gap, order):
    steps, y = np.arange(9) ** 2, np.random.default_rng(5).normal(size=(9, 20)).copy(order)
    y[gap] = np.nan
    residuals = ll.fit_along(np.datetime64("2025-01-01", "ns") + steps, y).residuals
    for k in np.flatnonzero(~np.isnan(y[0])):
        expected = y[:, k] - np.polyval(polyfit(steps, y[:, k]), steps)
        assert_allclose(residuals[:, k], expected, atol=1e-14)
    assert_array_equal(np.isnan(residuals), np.isnan(y))
