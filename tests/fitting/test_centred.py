"""With both means subtracted, the intercepts of many lines keep their stated bound."""

import math
from fractions import Fraction

import numpy as np
import pytest
from oracle import exact_line, nearest_root

import leastline as ll

WAYS = {
    "groups": lambda x, y, w: ll.fit_groups(x, y, np.zeros(len(x), int), weights=w),
    "along": lambda x, y, w: ll.fit_along(x, y[:, None], weights=w),
    "rolling": lambda x, y, w: ll.fit_rolling(x, y, len(x), weights=w),
}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("fit", WAYS.values(), ids=WAYS)
def test_the_intercept_of_centred_data_keeps_its_bound(rng, compiled, fit, weighted):
    for n in [3, 5, 30, 300] * 15 + [12_000]:
        x, noise = rng.normal(size=(2, n)) * 10.0 ** rng.integers(-9, 9, (2, 1))
        y, w = noise + rng.normal() * x, 10 ** rng.uniform(-6, 6, n) if weighted else None
        x, y = x - np.average(x, weights=w), y - np.average(y, weights=w)
        exact = exact_line(x, y, w)
        spread = nearest_root(exact["syy"] / Fraction(w.sum() if weighted else n))
        tilt = nearest_root(exact["syy"] / exact["sxx"])
        scale = abs(exact["mean_y"]) + spread + abs(exact["mean_x"]) * tilt
        error = abs(Fraction(fit(x, y, w).intercept[-1]) - exact["intercept"])
        assert error <= 4 * math.ulp(exact["intercept"]) + 1e-22 * scale
