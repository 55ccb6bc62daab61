"""Questions for a line, robust errors, diagnostics, and the drop-in for SciPy."""

import tracemalloc
from functools import partial

import numpy as np
import statsmodels.api as sm
import uncertainties
from scipy.optimize import brentq
from scipy.stats import linregress, t

import leastline as ll
from benchmarks import harness
from benchmarks.harness import at_most, compare, wanted

rng = np.random.default_rng(3)


def ols(x, y, **options):
    return sm.OLS(y, sm.add_constant(x)).fit(**options)


def our_rows(x, y):
    d = ll.diagnose(ll.fit(x, y))
    return d.leverage, d.standardized_residuals, d.studentized_residuals, d.cooks_distance


def their_rows(x, y):
    # statsmodels refits n times for studentised residuals, so it is given their closed form.
    influence = ols(x, y).get_influence()
    r, dof = influence.resid_studentized_internal, len(x) - 2
    return (
        influence.hat_matrix_diag,
        r,
        r * np.sqrt((dof - 1) / (dof - r * r)),
        influence.cooks_distance,
    )


WORK = {
    "HC3": (
        lambda x, y: ll.fit(x, y, stderr="hc3").slope_stderr,
        lambda x, y: ols(x, y, cov_type="HC3").bse,
    ),
    "Newey-West": (
        lambda x, y: ll.fit(x, y, stderr="newey-west", lags=30).slope_stderr,
        lambda x, y: ols(x, y, cov_type="HAC", cov_kwds={"maxlags": 30}).bse,
    ),
    "per-row diagnostics": (our_rows, their_rows),
}


def their_crossing(x, y):
    """`polyfit` is the quicker on few rows, and `linregress` on many."""
    if len(x) < 1000:
        (slope, intercept), covariance = np.polyfit(x, y, 1, cov=True)
        stderr = covariance[0, 0] ** 0.5
    else:
        slope, intercept, _, _, stderr = linregress(x, y)
    mean, spread = x.mean(), x.var()
    reach, at = t.ppf(0.975, len(x) - 2) * stderr, (3 - intercept) / slope

    def outside(v):
        return abs(slope * (v - at)) - reach * (spread + (v - mean) ** 2) ** 0.5

    return at, brentq(outside, at - 100, at), brentq(outside, at, at + 100)


def their_quantity(x, y):
    a, b = uncertainties.correlated_values(*np.polyfit(x, y, 1, cov=True))
    return (b / a).s


def their_comparison(x, y, by):
    levels = np.eye(by.max() + 1)[by]
    designs = [levels * x[:, None], levels], [x, levels], [x, np.ones(len(x))]
    separate, parallel, one = (sm.OLS(y, np.column_stack(design)).fit() for design in designs)
    return separate.compare_f_test(parallel), parallel.compare_f_test(one)


def questions():
    for n in 30, 10**6:
        x, by = rng.normal(size=n), np.arange(n) % 3
        y = x + rng.normal(size=n) / 3
        rows = {
            "crossing": (lambda x, y: ll.fit(x, y).crossing(3), "SciPy", their_crossing),
            "derive": (lambda x, y: ll.fit(x, y).derive("b/a"), "uncertainties", their_quantity),
            "compare": (
                lambda x, y, by=by: ll.compare(ll.fit_groups(x, y, by)),
                "statsmodels",
                lambda x, y, by=by: their_comparison(x, y, by),
            ),
        }
        for name, (ours, peer, theirs) in rows.items():
            title = f"question, {n:,} rows, fit and {name}"
            compare(title, partial(ours, x, y), {peer: (partial(theirs, x, y), 2 if n > 30 else 1)})


def one_prediction():
    x, y = rng.normal(size=(2, 30))
    fit, coefficients, model = ll.fit(x, y), np.polyfit(x, y, 1), ols(x, y)
    polynomial, line = np.polynomial.Polynomial.fit(x, y, 1), linregress(x, y)
    peers = {
        "polyval": (lambda: np.polyval(coefficients, 2.5), 1),
        "Polynomial": (lambda: polynomial(2.5), 1),
        "statsmodels": (lambda: model.predict([1, 2.5]), 1),
        "bare a * x + b": (lambda: line.slope * 2.5 + line.intercept, None),
    }
    compare("predict one x", lambda: fit.predict(2.5), peers)


def bytes_a_row(function, n):
    x, y = rng.normal(size=(2, n))
    tracemalloc.start()
    function(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / n


def against(title, ours, name, theirs, *arguments):
    compare(title, lambda: ours(*arguments), {name: (lambda: theirs(*arguments), 5)}, rounds=3)


def run():
    one_prediction()
    questions()
    for name, (ours, theirs) in WORK.items():
        against(f"1e6 rows, {name}", ours, "statsmodels", theirs, *rng.normal(size=(2, 10**6)))
        if wanted(title := f"memory at 1e7 rows, {name}"):
            at_most(
                title,
                bytes_a_row(ours, 10**7),
                max(1.1 * bytes_a_row(ours, 10**6), 1),
                "bytes a row",
            )
    count = 40_000 if harness.long else 2000
    shapes = {"100 points": (100,), "1e7 points": (10**7,), f"480 × {count:,}": (480, count)}
    for name, shape in shapes.items():
        if wanted(title := f"linregress, {name}"):
            x = rng.normal(size=(shape[0], 1)[: len(shape)])
            against(title, ll.linregress, "SciPy", linregress, x, rng.normal(size=shape))
