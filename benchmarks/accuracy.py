"""Correct digits of each tool as the data gets harder, against rational arithmetic."""

import math
import warnings
from fractions import Fraction

import duckdb
import numpy as np
import polars as pl
import statsmodels.api as sm
from scipy.stats import linregress

import leastline as ll
from benchmarks.core import line, polars_line

N = 1000


def with_duckdb(x, y):
    table = duckdb.from_arrow(pl.DataFrame({"x": x, "y": y}).to_arrow())
    return table.aggregate("regr_slope(y, x), regr_intercept(y, x)").fetchall()[0]


def with_groups(x, y):
    fits = ll.fit_groups(x, y, np.zeros(len(x)))
    return fits.slope[0], fits.intercept[0]


TOOLS = {
    "leastline": line,
    "fit_groups": with_groups,
    "linregress": lambda x, y: linregress(x, y)[:2],
    "polyfit": lambda x, y: np.polyfit(x, y, 1),
    "statsmodels": lambda x, y: sm.OLS(y, np.column_stack([x, np.ones(len(x))])).fit().params,
    "Polars": lambda x, y: polars_line(pl.DataFrame({"x": x, "y": y})),
    "DuckDB": with_duckdb,
}


def cases(rng):
    steps, noise = np.arange(N), rng.normal(size=N)
    for power in 0, 6, 9, 12, 15:
        yield f"x from 1e{power}", 10.0**power + steps + rng.random(N), 0.1 * steps + noise
    for name, step in ("1 s", 10**9), ("1 ms", 10**6), ("90 ns", 90):
        yield f"int64 x from 1.8e18, {name} apart", 18 * 10**17 + step * steps, 0.1 * steps + noise
    for power in 6, 12:
        x = 10.0**power + steps * rng.random()
        yield f"y ≈ x, both from 1e{power}", x, x + noise / 1000
    for power in -160, 160:
        yield f"scale 1e{power}", rng.random(N) * 10.0**power, noise * 10.0**power


def exact(x, y):
    x, y = ([Fraction(v) for v in column.tolist()] for column in (x, y))
    mean_x, mean_y = sum(x) / N, sum(y) / N
    sxy = sum((p - mean_x) * (q - mean_y) for p, q in zip(x, y, strict=True))
    slope = sxy / sum((p - mean_x) ** 2 for p in x)
    return float(slope), float(mean_y - slope * mean_x)


def digits(tool, x, y, truths):
    """Of the worse of slope and intercept. 17 means that both are correctly rounded."""
    try:
        errors = [abs(got / truth - 1) for got, truth in zip(tool(x, y), truths, strict=True)]
    except ArithmeticError, TypeError, ValueError, duckdb.Error:
        return 0
    if not all(error < 1 for error in errors):
        return 0
    return -math.log10(max(*errors, 1e-17))


def run():
    scores = {}
    with warnings.catch_warnings(action="ignore"):
        for seed in range(9):
            for name, x, y in cases(np.random.default_rng(seed)):
                truths = exact(x, y)
                scores.setdefault(name, []).append(
                    [digits(t, x, y, truths) for t in TOOLS.values()]
                )
    print("| Data | " + " | ".join(TOOLS) + " |\n|" + "---|" * (len(TOOLS) + 1))
    for name, rows in scores.items():
        print(f"| {name} | " + " | ".join(f"{v:.1f}" for v in np.median(rows, axis=0)) + " |")
