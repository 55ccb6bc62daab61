"""Each feature through each interface, beside what a user would otherwise write.

The data is unlike that of the other suites: skewed prices with gaps, against integer quantities.
"""

import statistics
import tempfile
import warnings
from pathlib import Path

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import statsmodels.api as sm
import xarray as xr
from scipy import stats

import leastline as ll
from benchmarks import harness
from benchmarks.harness import LEASTLINE, compare, process, python
from benchmarks.many import MOMENTS, from_moments, sql, with_lazy_groups, with_numpy, with_polars

SIZES = {f"1e{power}": 10**power for power in ((2, 5, 6, 7) if harness.long else (2, 6))}


def table(n):
    rng = np.random.default_rng(n)
    x = rng.negative_binomial(3, 0.01, n)
    y = np.round(np.exp(rng.standard_t(6, n) / 3) * (x + 9) + 0.01, 2)
    shops = pl.Series([f"店{k}" for k in range(max(3, int(n**0.4)))])
    keys = shops.gather(rng.zipf(1.3, n) % len(shops))
    frame = pl.DataFrame({"k": keys, "x": x, "y": np.where(rng.random(n) < 0.01, np.nan, y)})
    return frame.fill_nan(None)


def both(result):
    return result.slope, result.intercept


def complete(x, y):
    keep = ~np.isnan(y)
    return x[keep], y[keep]


def with_pandas(frame):
    frame = frame[["x", "y"]].dropna()
    slope = frame.x.cov(frame.y) / frame.x.var()
    return slope, frame.y.mean() - slope * frame.x.mean()


def with_pandas_groups(frame):
    frame = frame.dropna()
    means = frame.assign(xx=frame.x**2, xy=frame.x * frame.y).groupby("k").mean()
    means = means.compute() if dask.is_dask_collection(means) else means
    slope = (means.xy - means.x * means.y) / (means.xx - means.x**2)
    return pd.DataFrame({"slope": slope, "intercept": means.y - slope * means.x})


def with_pandas_rolling(frame):
    x, y = frame.x.where(frame.y.notna()).rolling(20, min_periods=2), frame.y
    slope = x.cov(y) / x.var()
    return slope, y.rolling(20, min_periods=2).mean() - slope * x.mean()


def with_dask(frame):
    frame = frame[["x", "y"]].dropna()
    cov, means = dask.compute(frame.cov(), frame.mean())
    return cov.x.y / cov.x.x, means.y - cov.x.y / cov.x.x * means.x


def with_polars_table(frame):
    """The values of `Fits.to_frame` that take any work."""
    x, y, n = pl.col("x"), pl.col("y"), pl.col("n")
    groups = frame.lazy().drop_nulls().group_by("k")
    moments = groups.agg(**MOMENTS, n=pl.len(), r=pl.corr(x, y), yy=y.var())
    slope, left = pl.col("cov") / pl.col("var"), (1 - pl.col("r") ** 2) * pl.col("yy")
    out = moments.sort("k").with_columns(slope=slope, se=(left / pl.col("var") / (n - 2)).sqrt())
    out = out.with_columns(intercept=y - slope * x, t=slope / pl.col("se")).collect()
    return out.with_columns(p=2 * stats.t.sf(out["t"].abs(), out["n"] - 2))


def group_residuals(frame, lines):
    """From slopes and intercepts that are already known, as ours are."""
    line = pl.col("y") - pl.col("slope") * pl.col("x") - pl.col("intercept")
    return (
        frame.lazy().join(lines.lazy(), "k", "left", maintain_order="left").select(line).collect()
    )


def cases(frame, path):
    """Each as its title, our function, the alternative's name, and its function."""
    x, y = frame["x"].to_numpy(), frame["y"].to_numpy()
    clean, panda, arrow = complete(x, y), frame.to_pandas(), frame.to_arrow()
    lists = [column.tolist() for column in clean]
    lazy = dd.from_pandas(panda, npartitions=4)
    cube = y.reshape(50, -1)
    array = xr.DataArray(cube, {"t": np.arange(50.0)}, ("t", "cell"))
    regr = "select {}regr_slope(y, x), regr_intercept(y, x) from frame {}".format
    fit, ols = ll.fit(*clean), sm.OLS(clean[1], sm.add_constant(clean[0])).fit()
    a, b = both(fit)
    fits, key = ll.fit_groups("x", "y", "k", data=frame), frame["k"][0]
    lines = pl.DataFrame({"k": list(fits.keys), "slope": fits.slope, "intercept": fits.intercept})

    def polars_line(query):
        return lambda: from_moments(query.drop_nulls(["x", "y"]).select(**MOMENTS)).collect()

    def line(data):
        return lambda: both(ll.fit("x", "y", data=data))

    def groups(data):
        return lambda: both(ll.fit_groups("x", "y", "k", data=data))

    def windows(data):
        return lambda: both(ll.fit_rolling("x", "y", 20, data=data))

    yield (
        "fit, NumPy",
        lambda: both(ll.fit(x, y)),
        "polyfit",
        lambda: np.polyfit(*complete(x, y), 1),
    )
    yield (
        "fit, lists",
        lambda: both(ll.fit(*lists)),
        "statistics",
        lambda: statistics.linear_regression(*lists),
    )
    yield "fit, pandas", line(panda), "pandas", lambda: with_pandas(panda)
    yield "fit, Polars", line(frame), "Polars", polars_line(frame.lazy())
    yield (
        "fit, read",
        lambda: line(ll.read(path))(),
        "Polars",
        lambda: polars_line(pl.scan_csv(path))(),
    )
    yield "fit, Arrow", line(arrow), "DuckDB", lambda: sql(arrow, regr("", ""))
    series = xr.DataArray(y, {"x": x})
    yield (
        "fit, xarray",
        lambda: both(ll.fit(None, series)),
        "xarray",
        lambda: series.polyfit("x", 1),
    )
    yield "fit, Dask", line(lazy), "Dask", lambda: with_dask(lazy)
    yield (
        "log fit",
        lambda: both(ll.fit(*clean, log="y")),
        "polyfit",
        lambda: np.polyfit(clean[0], np.log(clean[1]), 1),
    )
    yield "groups, pandas", groups(panda), "pandas", lambda: with_pandas_groups(panda)
    yield (
        "groups, Polars",
        groups(frame),
        "Polars",
        lambda: with_lazy_groups(frame.lazy().drop_nulls()),
    )
    yield "groups, Arrow", groups(arrow), "DuckDB", lambda: sql(arrow, regr("k, ", "group by k"))
    yield (
        "groups, Dask",
        groups(lazy),
        "Dask",
        lambda: with_pandas_groups(lazy),
    )
    yield (
        "groups, to_frame",
        lambda: ll.fit_groups("x", "y", "k", data=frame).to_frame(),
        "Polars",
        lambda: with_polars_table(frame),
    )
    yield (
        "groups, fits[key]",
        lambda: both(fits[key]),
        "Polars",
        polars_line(frame.lazy().filter(k=key)),
    )
    yield (
        "groups, residuals",
        lambda: fits.residuals,
        "Polars",
        lambda: group_residuals(frame, lines),
    )
    yield "windows, pandas", windows(panda), "pandas", lambda: with_pandas_rolling(panda)
    yield "windows, Polars", windows(frame), "Polars", lambda: with_polars(frame, 20)
    yield (
        "series, NumPy",
        lambda: both(ll.fit_along(None, cube)),
        "NumPy",
        lambda: with_numpy(np.arange(50.0), cube, 0, gaps=True),
    )
    yield (
        "series, xarray",
        lambda: ll.fit_along(None, array, dim="t").slope,
        "xarray",
        lambda: array.polyfit("t", 1),
    )
    yield "predict", lambda: fit.predict(x), "a * x + b", lambda: a * x + b
    yield (
        "residuals",
        lambda: fit.residuals,
        "y - (a * x + b)",
        lambda: clean[1] - (a * clean[0] + b),
    )
    yield (
        "bands",
        lambda: fit.prediction_band(x),
        "statsmodels",
        lambda: ols.get_prediction(sm.add_constant(x)).conf_int(obs=True),
    )
    yield (
        "every value",
        lambda: ll.fit(*clean).to_dict(),
        "statsmodels",
        lambda: sm.OLS(clean[1], sm.add_constant(clean[0])).fit().conf_int(),
    )


SCRIPTS = {
    "fit": "t = t.dropna(); print(stats.linregress(t.x, t.y))",
    "fit --by k": "print(t.dropna().groupby('k').apply(lambda g: g.x.cov(g.y) / g.x.var()))",
    "rolling --window 20": "r = t.x.rolling(20); (r.cov(t.y) / r.var()).to_csv('/dev/null')",
}


def commands(size, path):
    for command, script in SCRIPTS.items():
        name, *options = command.split()
        ours = (
            f"'{LEASTLINE}' {name} '{path}' -x x -y y {' '.join(options)} --format csv >/dev/null"
        )
        imports = "import pandas" + "; from scipy import stats" * ("stats" in script)
        theirs = python(f"{imports}; t = pandas.read_csv({str(path)!r}); {script}")
        compare(
            f"{size} rows, leastline {command}",
            process("sh", "-c", ours),
            {"pandas": (theirs, 1)},
            1,
        )


def run():
    for size, n in SIZES.items():
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            frame, path = table(n), Path(folder, "table.csv")
            frame.write_csv(path)
            for title, ours, name, theirs in cases(frame, path):
                compare(f"{size} rows, {title}", ours, {name: (theirs, 1)}, 3 if n < 10**7 else 1)
            commands(size, path)
