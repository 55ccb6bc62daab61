"""One line: large arrays, other dtypes, small inputs, start-up and memory."""

import tempfile

import numba
import numpy as np
import polars as pl
import polars_ds as pds
import polars_ols as pls
from scipy.stats import linregress

import leastline as ll
from benchmarks import harness
from benchmarks.harness import at_most, compare, python, wanted
from leastline.kernels.pool import in_parallel, spans

rng = np.random.default_rng(1)

SHAPES = {
    "normal": lambda n: (rng.normal(size=n), rng.normal(size=n)),
    "uniform": lambda n: (rng.random(n), rng.random(n)),
    "timestamps": lambda n: (1.8e9 + np.arange(n) * 0.1, rng.normal(20, 5, n)),
    "counts with zeros": lambda n: (rng.poisson(2, n) * 1.0, rng.poisson(3, n) * 1.0),
}
AWKWARD = {
    "log-normal": lambda n: (rng.lognormal(0, 2, n), rng.lognormal(0, 2, n)),
    "10% NaN": lambda n: (rng.normal(size=n), np.where(rng.random(n) < 0.1, np.nan, rng.random(n))),
    "float32": lambda n: (rng.random(n, np.float32), rng.random(n, np.float32)),
    "int64": lambda n: (rng.integers(0, 10**9, n), rng.integers(-(2**62), 2**62, n)),
    "datetime64": lambda n: ((18 * 10**17 + np.arange(n) * 1001).astype("M8[ns]"), rng.random(n)),
    "strided": lambda n: tuple(rng.normal(size=(n, 2)).T),
}


def line(x, y, **options):
    fit = ll.fit(x, y, **options)
    return fit.slope, fit.intercept


def polars_line(frame):
    x, y = pl.col("x"), pl.col("y")
    moments = frame.lazy().select(c=pl.cov(x, y), v=x.var(), x=x.mean(), y=y.mean())
    cov, var, mean_x, mean_y = moments.collect().row(0)
    return cov / var, mean_y - cov / var * mean_x


def numpy_line(x, y, w=None):
    mean_x, mean_y = (x.mean(), y.mean()) if w is None else np.divide([w @ x, w @ y], w.sum())
    dx = x - mean_x
    weighted = dx if w is None else w * dx
    slope = weighted @ y / (weighted @ dx)
    return slope, mean_y - slope * mean_x


def plugins(frame, weights=None):
    """Polars' regression plugins."""
    lin_reg = pds.simple_lin_reg if weights else pds.lin_reg  # Whose weights fail on Polars 2.
    ds = lin_reg("x", target="y", add_bias=True, weights=weights)
    options = {"add_intercept": True, "mode": "coefficients"}
    ols = pls.LeastSquares(pl.col("y")).least_squares("x", sample_weights=weights, **options)
    lazy = frame.lazy()
    return {"polars-ds": (lazy.select(ds).collect, 2), "polars-ols": (lazy.select(ols).collect, 2)}


@numba.njit(nogil=True, fastmath=True)
def read(x, y):
    total = 0.0
    for i in range(len(x)):
        total += x[i] + y[i]
    return total


def large(title, x, y):
    frame = pl.DataFrame({"x": x, "y": y})
    peers = {
        "linregress": (lambda: linregress(x, y), 10),
        "Polars": (lambda: polars_line(frame), 2),
        "NumPy": (lambda: numpy_line(x, y), 2),
        **plugins(frame),
        "bare read": (
            lambda: in_parallel(lambda s: read(x[s], y[s]), spans(len(x), 1 << 19)),
            1 / 1.5,
        ),
    }
    compare(title, lambda: line(x, y), peers, rounds=5 if len(x) < 1e8 else 3)


def awkward(title, x, y):
    keep = ~np.isnan(y)
    clean = x[keep].astype(float), y[keep].astype(float)
    frame = pl.DataFrame({"x": x, "y": y}, nan_to_null=True).select(pl.all().to_physical())
    frame = frame.lazy() if keep.all() else frame.lazy().drop_nulls()
    peers = {
        "linregress": (lambda: linregress(*clean), 4),
        "Polars": (lambda: polars_line(frame), 1),
    }
    compare(title, lambda: line(x, y), peers, rounds=3)


def small(title, x, y):
    peers = {
        "polyfit": (lambda: np.polyfit(x, y, 1), 1),
        "linregress": (lambda: linregress(x, y), 5),
        "NumPy": (lambda: numpy_line(x, y), 1),
    }
    compare(title, lambda: line(x, y), peers)


MEMORY = """
import numpy as np, leastline as ll
from benchmarks.harness import peak_megabytes
x, y = np.ones(10**8, "{dtype}"), np.ones(10**8, "{dtype}")
x[0] = 2
ll.fit(x[: 10**7], y[: 10**7])
before = peak_megabytes()
ll.fit(x, y)
print(peak_megabytes() - before)
"""
FIRST_CALL = """
import time, numpy as np
from leastline import fit
x, start = np.arange(1e7), time.perf_counter()
fit(x, x, weights={weights})
print(time.perf_counter() - start)
"""


def run():
    for power in (7, 8) if harness.long else (7,):
        for name, make in SHAPES.items():
            if wanted(title := f"1e{power} {name}"):
                large(title, *make(10**power))
    for name, make in AWKWARD.items():
        if wanted(title := f"1e7 {name}"):
            awkward(title, *make(10**7))
    if wanted(title := "1e7 weighted"):
        (x, y), w = SHAPES["normal"](10**7), rng.random(10**7)
        roots = np.sqrt(w)
        peers = {
            "polyfit": (lambda: np.polyfit(x, y, 1, w=roots), 10),
            "NumPy": (lambda: numpy_line(x, y, w), 1),
            **plugins(pl.DataFrame({"x": x, "y": y, "w": w}), "w"),
        }
        compare(title, lambda: line(x, y, weights=w), peers)
    for n in 10, 100, 10**4, 10**5:
        small(f"{n:,} points in a loop", *SHAPES["normal"](n))

    data = "import numpy as np, sys; x = np.linspace(0, 1, 100); "
    ours = python(
        data + "import leastline as ll; ll.fit(x, x * x).slope; assert 'numba' not in sys.modules"
    )
    scipy = python(data + "from scipy.stats import linregress; linregress(x, x * x).slope")
    compare("new process, 100 points", ours, {"SciPy": (scipy, 3)}, rounds=3)
    for dtype in "float64", "float32":
        if wanted(title := f"extra memory, 1e8 {dtype}"):
            at_most(title, float(python(MEMORY.format(dtype=dtype))()), 50, "MB")
    for weights in ("None", "x") if harness.long else ("None",):
        if wanted(title := "first fit of a process, 1e7" + " weighted" * (weights == "x")):
            with tempfile.TemporaryDirectory() as cache:
                first = python(FIRST_CALL.format(weights=weights), env={"NUMBA_CACHE_DIR": cache})
                at_most(f"{title}, compiling", float(first()), 5, "s")
                at_most(
                    f"{title}, cached", np.median([float(first()) for _ in range(3)]), 0.15, "s"
                )
