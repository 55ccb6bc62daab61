"""Groups, windows and cubes, from the user's own frame or array to slope and intercept."""

import duckdb
import numbagg
import numpy as np
import polars as pl
import polars_ds as pds
import polars_ols as pls
import xarray as xr

import leastline as ll
from benchmarks import harness
from benchmarks.harness import at_most, compare, duration, timed, wanted

rng = np.random.default_rng(2)
X, Y = pl.col("x"), pl.col("y")


def both(fits):
    return fits.slope, fits.intercept


def table(n, groups=1, *, strings=False):
    keys = pl.Series(rng.integers(0, groups, n))
    if strings:
        keys = pl.Series([f"sensor-{k}" for k in range(groups)]).gather(keys)
    x, seconds = rng.normal(size=n), np.cumsum(rng.integers(1, 4, n))
    times = seconds.astype("M8[s]").astype("M8[us]")
    return pl.DataFrame({"k": keys, "t": times, "x": x, "y": 2 * x + rng.normal(size=n)})


def sql(frame, query):
    return duckdb.from_arrow(frame).query("frame", query).fetchnumpy()


def from_moments(moments):
    slope = pl.col("cov") / pl.col("var")
    return moments.select(slope=slope, intercept=Y - slope * X)


MOMENTS = {"cov": pl.cov(X, Y), "var": X.var(), "x": X.mean(), "y": Y.mean()}


def with_lazy_groups(frame, engine="auto"):
    return from_moments(frame.lazy().group_by("k").agg(**MOMENTS)).collect(engine=engine)


def plugins(frame, window=None, *, by=False):
    """Polars' regression plugins, for groups or else for windows."""
    fit, options = pls.LeastSquares(Y), {"add_intercept": True, "mode": "coefficients"}
    if window:
        found = {}
        slow = {
            "polars-ds": pds.rolling_lin_reg("x", target="y", window_size=window, add_bias=True),
            "polars-ols": fit.rolling_ols(X, window_size=window, **options),
        }
    else:
        found = {
            "polars-ds": pds.lin_reg("x", target="y", add_bias=True),
            "polars-ds simple": pds.simple_lin_reg("x", target="y", add_bias=True),
        }
        slow = {"polars-ols": fit.ols(X, **options)}
    if harness.long or len(frame) < 10**6:  # These take up to a microsecond a row.
        found |= slow
    lazy = frame.lazy()
    query = lazy.select if window else lazy.group_by("k").agg
    return {name: query(line.over("k") if by else line).collect for name, line in found.items()}


def groups(title, frame, target):
    query = "select k, regr_slope(y, x), regr_intercept(y, x) from frame group by k"
    arrow, connection = frame.drop("t").to_arrow(), duckdb.connect()
    connection.register("frame", arrow)
    peers = {
        "DuckDB": lambda: connection.execute(query).fetchnumpy(),
        "Polars": lambda: with_lazy_groups(frame, "in-memory"),
        "Polars streaming": lambda: with_lazy_groups(frame, "streaming"),
        **plugins(frame),
    }
    peers = {name: (function, target) for name, function in peers.items()}
    compare(title, lambda: both(ll.fit_groups("x", "y", "k", data=frame)), peers, 3)


def with_numbagg(x, y, window):
    slope = numbagg.move_cov(x, y, window=window) / numbagg.move_var(x, window=window)
    return slope, numbagg.move_mean(y, window=window) - slope * numbagg.move_mean(x, window=window)


def with_polars(frame, window, *, by=False):
    """From Polars' running means and variances, which are quicker than a group for each window."""
    if isinstance(window, int):
        cov, var = pl.rolling_cov(X, Y, window_size=window), X.rolling_var(window)
        x, y = X.rolling_mean(window), Y.rolling_mean(window)
    else:
        x, y, xy = (c.rolling_mean_by("t", window) for c in (X, Y, X * Y))
        cov, var = xy - x * y, X.rolling_var_by("t", window, ddof=0)
    moments = {"cov": cov, "var": var, "x": x, "y": y}
    return from_moments(
        frame.lazy().select(**{k: v.over("k") if by else v for k, v in moments.items()})
    ).collect()


def rows(title, frame, window, targets):
    x, y = frame["x"].to_numpy(), frame["y"].to_numpy()
    peers = {
        "numbagg": (lambda: with_numbagg(x, y, window), targets[0]),
        "Polars": (lambda: with_polars(frame, window), targets[1]),
        **{name: (run, targets[1]) for name, run in plugins(frame, window).items()},
    }
    compare(title, lambda: both(ll.fit_rolling(x, y, window)), peers)


def windows(title, frame, window, by):
    reach = f"rows {window - 1}" if by else f"range interval {int(window[:-1]) - 1} seconds"
    over = f"({'partition by k' * by} order by t {reach} preceding)"
    query = (
        f"select regr_slope(y, x) over w, regr_intercept(y, x) over w from frame window w as {over}"
    )
    arrow, options = frame.to_arrow(), {"by": "k"} if by else {"on": "t"}
    peers = {
        "Polars": (lambda: with_polars(frame, window, by=by), 3 if by else 2),
        "DuckDB": (lambda: sql(arrow, query), 2),
    }
    if by:
        peers |= {name: (run, 3) for name, run in plugins(frame, window, by=True).items()}
    compare(title, lambda: both(ll.fit_rolling("x", "y", window, data=frame, **options)), peers, 3)


def with_numpy(x, cube, axis, gaps):
    """Slope and intercept alone, in as few passes as NumPy allows."""
    y, dx = np.moveaxis(cube, axis, 0), x - x.mean()
    if not gaps:
        slope = dx @ y / (dx @ dx)
        return slope, y.mean(axis=0) - slope * x.mean()
    present = ~np.isnan(y)
    powers = np.stack([np.ones_like(dx), dx, dx * dx])
    (n, sx, sxx), (sy, sxy) = powers @ present, powers[:2] @ np.where(present, y, 0)
    slope = (sxy - sx * sy / n) / (sxx - sx * sx / n)
    return slope, (sy - slope * sx) / n - slope * x.mean()


def cube(title, length, count, axis, gaps, targets):
    x, y = np.arange(length) / 12, rng.normal(size=(count, length) if axis else (length, count))
    if gaps:
        y[rng.random(y.shape) < 0.1] = np.nan
    array = xr.DataArray(y, {"time": x}, ("pixel", "time") if axis else ("time", "pixel"))
    peers = {
        "NumPy": (lambda: with_numpy(x, y, axis, gaps), targets[0]),
        "xarray": (lambda: array.polyfit("time", 1), targets[1]),
    }
    compare(title, lambda: both(ll.fit_along(x, y, axis)), peers, 3)


def growth(title, prepare):
    """Ten times the data should take about ten times as long."""
    if wanted(title):
        small, large = timed([prepare(1), prepare(10)], 3)
        at_most(f"{title} ({duration(small)} to {duration(large)})", large / small, 15, "times")


def run():
    for count in (100, 3000, 100_000) if harness.long else (100, 100_000):
        for kind in "integer", "string":
            if wanted(title := f"1e7 rows, {count:,} groups, {kind} keys"):
                groups(title, table(10**7, count, strings=kind == "string"), 2)
    frame = table(5 * 10**6, 100)
    for window in (60, 5000) if harness.long else (60,):
        rows(f"5e6 rows, window of {window:,}", frame, window, (3, 3))
        windows(f"5e6 rows, window of {window:,}, by time", frame, f"{2 * window}s", by=False)
        windows(f"5e6 rows, window of {window:,}, by group", frame, window, by=True)
    for gaps, targets in (False, (1, 10)), (True, (2, 30)):
        for axis in 0, 1:
            if wanted(title := f"480 × 40,000 cube, axis {axis}" + ", 10% NaN" * gaps):
                cube(title, 480, 40_000, axis, gaps, targets)
    groups("1,000 rows, 10 groups", table(1000, 10), 1)
    rows("1,000 rows, window of 60", table(1000), 60, (1, 1))
    cube("1,000 values, 100 × 10", 100, 10, 0, gaps=False, targets=(1, 1))

    def groups_of(times):
        frame = table(10**7 * times, 100_000)
        return lambda: both(ll.fit_groups("x", "y", "k", data=frame))

    def windows_of(times):
        x, y = rng.normal(size=(2, 5 * 10**6 * times))
        return lambda: both(ll.fit_rolling(x, y, 5000))

    def cube_of(times):
        y = rng.normal(size=(480, 40_000 * times))
        return lambda: both(ll.fit_along(None, y))

    if harness.long:
        for name, prepare in ("groups", groups_of), ("windows", windows_of), ("cube", cube_of):
            growth(f"ten times the data, {name}", prepare)
