"""Data of the kinds that trip other tools, and the check of `Fits` against the oracle."""

import math
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from oracle import exact_line, nearest, nearest_root

seeds = st.integers(0, 2**32).map(np.random.default_rng)

COLUMNS = {
    "normal": lambda rng, n: rng.normal(size=n),
    "offset": lambda rng, n: 10.0 ** rng.integers(3, 19) + rng.normal(size=n) * 1000,
    "scaled": lambda rng, n: rng.normal(size=n) * 10.0 ** rng.integers(-300, 301),
    "subnormal": lambda rng, n: rng.integers(-(2**30), 2**30, n) * 5e-324,
    "mixed": lambda rng, n: rng.normal(size=n) * 10.0 ** rng.integers(-320, 308, n),
    "lognormal": lambda rng, n: rng.lognormal(0, 5, n),
    "counts": lambda rng, n: rng.poisson(1.0, n).astype(float),
    "ties": lambda rng, n: rng.choice([0.1, 0.3, -0.0], n),
    "stalls": lambda rng, n: np.repeat(rng.normal(size=n), 7)[:n],
    "spike": lambda rng, n: np.where(rng.random(n) < 0.05, 1e18, rng.normal(size=n)),
    "nanoseconds": lambda rng, n: 1_790_000_000 * 10**9 + rng.integers(0, 5000, n),
    "int64": lambda rng, n: rng.integers(-(2**63), 2**63, n) >> rng.integers(0, 64, n),
    "uint64": lambda rng, n: rng.integers(0, 2**64, n, np.uint64),
    "float32": lambda rng, n: rng.normal(size=n).astype(np.float32),
}
WEIGHTS = {
    "none": lambda rng, n: None,
    "uniform": lambda rng, n: rng.random(n),
    "zeros": lambda rng, n: rng.integers(0, 3, n),
    "wide": lambda rng, n: rng.lognormal(0, 15, n),
    "extreme": lambda rng, n: np.abs(COLUMNS["mixed"](rng, n)),
    "int64": lambda rng, n: rng.integers(0, 2**63, n),
}


@st.composite
def rows(draw, sizes, gaps=False):
    """x, y and weights. y is unrelated to x, or on a line, or very nearly on one."""
    rng, n = draw(seeds), draw(sizes)
    x, y = (COLUMNS[draw(st.sampled_from(sorted(COLUMNS)))](rng, n) for _ in "xy")
    relation = draw(st.sampled_from(["none", "none", "exact", "near"]))
    if relation != "none":
        y = x * -0.5 if relation == "exact" else x / 3 * (1 + rng.normal(size=n) * 1e-15)
    w = WEIGHTS[draw(st.sampled_from(["none", "none", *sorted(WEIGHTS)]))](rng, n)
    if gaps and draw(st.booleans()):
        x, y = (np.ma.array(v, mask=rng.random(n) < 0.15) for v in (x, y))
    return x, y, w


def assert_line_is_close(fits, at, x, y, w=None, through_origin=False, least=1):
    """One line of `fits` keeps the promise: 4 ulp, plus 1e-22 of the natural scale."""
    present = ~(np.ma.getmaskarray(x) | np.ma.getmaskarray(y))
    columns = [None if v is None else np.asarray(v)[present] for v in (x, y, w)]
    exact = exact_line(*columns, through_origin)
    n = present.sum() if w is None else np.count_nonzero(columns[2])
    assert (fits.n[at], fits.dropped[at]) == (n, (~present).sum())
    if exact is None or n < least:
        assert np.isnan([fits.slope[at], fits.intercept[at], fits.rss[at], fits.r2[at]]).all()
        return
    tilt = Fraction(min(nearest_root(exact["syy"] / exact["sxx"]), 1e308))
    scales = {
        "slope": tilt,
        "intercept": abs(exact["mean_y"]) + abs(exact["mean_x"]) * tilt,
        "rss": exact["syy"],
    }
    for name, scale in scales.items():
        got, wanted = getattr(fits, name)[at], nearest(exact[name])
        allowed = 4 * math.ulp(wanted) + nearest(scale / 10**22)
        assert got == wanted or abs(float(got) - wanted) <= allowed, (name, at, got, wanted)
    if exact["syy"]:
        assert abs(fits.r2[at] - float(exact["r2"])) <= 2e-15
    else:
        assert (fits.slope[at], fits.rss[at]) == (0, 0)
