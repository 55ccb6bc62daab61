import dask
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import xarray as xr
from numpy.testing import assert_allclose
from scipy.optimize import brentq

import leastline as ll

X = np.array([0.0, 3, 6, 9, 12, 18, 24])
NOISE = np.array([0.3, -0.5, 0.4, 0.1, -0.6, 0.5, -0.2])
OPTIONS = {
    "plain": ({}, {}),
    "weights": ({"weights": 1 / (X + 4)}, {}),
    "sigma": ({"sigma": 0.5}, {"cov_type": "fixed scale", "use_t": False}),
    "hc3": ({"stderr": "hc3"}, {"cov_type": "HC3", "use_t": True}),
    "origin": ({"through_origin": True}, {}),
}
FAR = np.geomspace(1e-6, 1e7, 3000)


def by_search(y, limit, level, ours, theirs):
    """x, low, high and onset, by walking along statsmodels' band until it takes or drops y."""
    columns = 1 if ours.get("through_origin") else 2

    def design(x):
        return np.column_stack([x, np.ones(np.size(x))][:columns])

    model = sm.WLS(y, design(X), ours.get("weights", ours.get("sigma", 1.0) ** -2)).fit(**theirs)

    def outside(x):
        low, high = model.get_prediction(design(x), weights=1).conf_int(alpha=1 - level).T
        return np.maximum(low - limit, limit - high)

    def change(start, side):
        steps = np.r_[start, start + side * FAR]
        held = outside(steps) <= 0
        if (at := np.argmax(held != held[0])) == 0:
            return side * np.inf
        return brentq(lambda x: outside([x])[0], steps[at - 1], steps[at], xtol=1e-13)

    x = (limit - model.params[1:].sum()) / model.params[0]
    return x, change(x, -1), change(x, 1), 0.0 if outside([0.0]) <= 0 else change(0.0, 1)


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("slope", [-0.3, -0.02, 0.02, 0.3])  # Clear and unclear, each way.
@pytest.mark.parametrize("limit", [-5, -1, -0.1, 2])
def test_the_ends_are_roots_of_the_band_of_statsmodels(options, slope, limit):
    y = slope * X + NOISE
    found = ll.fit(X, y, **OPTIONS[options][0]).crossing(limit, 0.9)
    wanted = by_search(y, limit, 0.9, *OPTIONS[options])
    assert (*found, found.onset) == pytest.approx(wanted, rel=1e-9, abs=1e-11)
    assert (found.ahead, found.behind) == (wanted[0] > 24, wanted[0] < 0)


def test_the_interval_covers_the_true_crossing_as_often_as_its_level_says(rng):
    y = 100 - 0.3 * X + 0.5 * rng.normal(size=(20_000, len(X)))
    for level in 0.9, 0.95:
        _, low, high = ll.fit_along(X, y, axis=1).crossing(91, level)
        assert np.mean((low <= 30) & (high >= 30)) == pytest.approx(level, abs=0.01)


def test_a_batch_that_does_not_decline_has_an_onset():
    y = 100 + np.array([1.0, -1, -1, 1])
    found = ll.fit([0, 1, 2, 3], y).crossing(90)
    assert np.isnan(found).all()
    assert not found.ahead
    assert ll.fit([0, 1, 2, 3], y).confidence_band(found.onset).low == pytest.approx(90)
    perfect = ll.fit([1, 2, 3], [5, 5, 5])
    assert (perfect.crossing(5).onset, perfect.crossing(4).onset) == (1, np.inf)


def test_what_is_unknown_is_not_made_up():
    two = ll.fit([0, 1], [0, 1]).crossing(3)
    assert two.x == 3
    assert np.isnan([two.low, two.high, two.onset]).all()
    summed = ll.Sums.of(X, X + NOISE).fit().crossing(40)
    assert summed == ll.fit(X, X + NOISE).crossing(40)
    assert (summed.ahead, summed.behind, summed.onset) == (None, None, None)
    missing = ll.fit(X, X + NOISE).crossing(np.nan)
    assert np.isnan([*missing, missing.onset]).all()


def test_through_the_origin_the_band_has_no_width_at_zero():
    assert ll.fit(X, X + NOISE, through_origin=True).crossing(0) == (0, 0, 0)
    assert ll.fit(X, NOISE, through_origin=True).crossing(0) == (0, -np.inf, np.inf)


@pytest.mark.parametrize(("across", "up"), [(1e-100, 1e170), (1e170, 1e-100), (1e200, 1e200)])
def test_scales_change_nothing(across, up):
    plain = ll.fit(X, X + NOISE).crossing(40)
    found = ll.fit(X * across, (X + NOISE) * up).crossing(40 * up)
    assert np.divide([*found, found.onset], across) == pytest.approx([*plain, plain.low])


def test_logarithms_are_undone():
    y = np.exp(0.1 * (X + NOISE))
    found = ll.fit(X + 1, y, log="xy").crossing(50)
    wanted = ll.fit(np.log(X + 1), np.log(y)).crossing(np.log(50))
    assert (*found, found.onset) == pytest.approx(np.exp([*wanted, wanted.onset]))


def test_dates_come_back_as_dates_and_an_open_end_as_nat():
    start = np.datetime64("2026-01-01")
    days = start + X.astype("m8[D]")
    for slope in 0.3, 0.02:
        found = ll.fit(days, slope * X + NOISE, per="year").crossing(20)
        wanted = ll.fit(X, slope * X + NOISE).crossing(20)
        since = (np.array([*found, found.onset]) - start) / np.timedelta64(1, "D")
        assert_allclose(since, np.nan_to_num([*wanted, wanted.onset], posinf=np.nan))
    assert np.isnat(found.high)


def test_each_group_is_matched_to_its_own_limit():
    ys = {"down": NOISE - X, "level": NOISE, "none": X * np.nan, "up": NOISE + X}
    fits = ll.fit_groups(np.tile(X, 4), np.concatenate([*ys.values()]), np.repeat([*ys], len(X)))
    limits = pd.Series({"up": 40, "none": 1, "level": 3, "down": 9})
    found = fits.crossing(limits)
    for key in "down", "level", "up":
        one = ll.fit(X, ys[key]).crossing(limits[key])
        assert [v[key] for v in (*found, found.onset)] == pytest.approx([*one, one.onset])
        assert (found.ahead[key], found.behind[key]) == (one.ahead, one.behind)
    assert np.isnan([v["none"] for v in (*found, found.onset)]).all()


def test_lazy_lines_answer_lazily_and_alike(rng):
    coords = {"time": pd.date_range("1990", periods=12, freq="YS"), "lat": list("abc")}
    cube = xr.DataArray(rng.normal(size=(12, 3)).cumsum(0), coords, ("time", "lat"))
    limits = cube.isel(time=0, drop=True)[::-1] + 2

    def answers(y):
        found = ll.fit_along(None, y, dim="time").crossing(limits)
        return *found, found.ahead, found.behind, found.onset

    with dask.config.set(scheduler=lambda *_, **__: pytest.fail("computed too soon")):
        later = answers(cube.chunk(lat=2))
    for mine, wanted in zip(later, answers(cube), strict=True):
        xr.testing.assert_identical(mine.compute(), wanted)
