import dataclasses
import datetime as dt
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import exact_line, fractions, nearest
from samples import rows

import leastline as ll


@settings(max_examples=120)
@given(rows(st.integers(2, 30)), st.booleans())
def test_predictions_and_residuals_are_right_to_the_last_digit(either_path, data, through_origin):
    x, y, w = data
    exact = exact_line(x, y, w, through_origin)
    if exact is None:
        return
    fit = ll.fit(x, y, weights=w, through_origin=through_origin)
    columns = fractions(x), fractions(y), fit.predict(x).tolist(), fit.residuals.tolist()
    for xi, yi, predicted, residual in zip(*columns, strict=True):
        rise = exact["slope"] * (xi - exact["mean_x"])
        slack = nearest(max(abs(rise), abs(exact["mean_y"])) / 10**28)
        for got, wanted in (
            (predicted, exact["mean_y"] + rise),
            (residual, yi - exact["mean_y"] - rise),
        ):
            wanted = nearest(wanted)
            assert got == wanted or abs(got - wanted) <= 2 * math.ulp(wanted) + slack


@pytest.mark.parametrize("x", [0.1, np.float64(-1e300), 2**70 + 1, 5e-324, np.int64(7), True])
def test_the_prediction_for_one_number_is_correctly_rounded(x):
    predicted = ll.fit([0, 3, 6], [1, 2, 3]).predict(x)
    assert type(predicted) is float
    assert predicted == nearest(Fraction(np.asarray(x).item()) / 3 + 1)


def test_one_number_is_checked_as_many_are():
    fit = ll.fit([0, 3, 6], [1, 2, 3])
    assert math.isnan(fit.predict(math.nan))
    for x in math.inf, 10**400:
        with pytest.raises(ll.InputError):
            fit.predict(x)


def test_an_exact_line_has_no_residuals(either_path):
    assert not ll.fit([0, 3, 6, 9, 21], [1, 2, 3, 4, 8]).residuals.any()


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("through_origin", [False, True])
def test_inference_agrees_with_statsmodels(rng, weighted, through_origin):
    x, w = rng.uniform(1, 9, (2, 25))
    y, w = 0.3 * x + rng.normal(size=25), w if weighted else None

    def design(x):
        return np.column_stack([x, np.ones(len(x))][: 2 - through_origin])

    theirs = sm.WLS(y, design(x), 1.0 if w is None else w).fit()
    fit, k = ll.fit(x, y, weights=w, through_origin=through_origin), 2 - through_origin
    assert fit.covariance[:k, :k] == pytest.approx(theirs.cov_params())
    assert np.array(fit.conf_int(0.9))[:k] == pytest.approx(theirs.conf_int(0.1))
    assert (fit.tvalue, fit.pvalue) == pytest.approx((theirs.tvalues[0], theirs.pvalues[0]))
    assert (fit.r2, fit.adjusted_r2) == pytest.approx((theirs.rsquared, theirs.rsquared_adj))
    new, new_w = np.array([0.5, 4, 12]), np.array([2.0, 1, 0.5]) if weighted else None
    bands = theirs.get_prediction(design(new), weights=new_w if weighted else np.ones(3))
    assert np.transpose(fit.confidence_band(new)) == pytest.approx(bands.conf_int())
    assert np.transpose(fit.prediction_band(new, weights=new_w)) == pytest.approx(
        bands.conf_int(obs=True)
    )


def test_known_sigma_is_not_rescaled():
    x, y, sigma = np.array([[1, 2, 3, 4], [2, 3, 5, 9], [0.5, 1, 1, 2]])
    fit = ll.fit(x, y, sigma=sigma)
    assert fit.covariance == pytest.approx(np.polyfit(x, y, 1, w=1 / sigma, cov="unscaled")[1])
    assert fit.conf_int().slope.high == pytest.approx(fit.slope + 1.959963985 * fit.slope_stderr)
    assert fit.pvalue == pytest.approx(math.erfc(fit.tvalue / math.sqrt(2)))
    assert fit.rss == pytest.approx(np.sum((fit.residuals / sigma) ** 2))
    assert ll.fit([0, 1], [0, 1], sigma=1).slope_stderr == math.sqrt(2)


@pytest.mark.parametrize("n", [5, 30])
@pytest.mark.parametrize("known", [False, True])
def test_intervals_and_bands_cover_95_percent(rng, n, known):
    x, trials, hits = np.linspace(1, 10, n), 4000, np.zeros(4)
    sigma = 0.1 * x if known else np.ones(n)
    options, new = ({"sigma": sigma}, {"sigma": 1.0}) if known else ({}, {})
    for _ in range(trials):
        fit = ll.fit(x, 2 * x + 1 + sigma * rng.normal(size=n), **options)
        intervals = *fit.conf_int(), fit.confidence_band(12), fit.prediction_band(12, **new)
        truths = 2, 1, 25, 25 + rng.normal()
        hits += [low < truth < high for (low, high), truth in zip(intervals, truths, strict=True)]
    assert (abs(hits / trials - 0.95) < 0.01).all()


def test_undefined_values_are_nan():
    two, flat, perfect = (
        ll.fit([1, 2], [1, 3]),
        ll.fit([1, 2, 4], [7] * 3),
        ll.fit([1, 2, 4], [2, 4, 8]),
    )
    assert np.isnan([two.slope_stderr, two.pvalue, two.adjusted_r2, *two.conf_int().slope]).all()
    assert np.isnan([*two.prediction_band(1), *two.covariance.ravel()]).all()
    assert np.isnan([flat.r, flat.r2, flat.tvalue, flat.pvalue]).all()
    assert (perfect.tvalue, perfect.pvalue, perfect.conf_int().slope) == (math.inf, 0, (2, 2))


def test_loss_and_gradient_of_any_line():
    fit = ll.fit([1, 2, 3], [2, 3, 5], weights=[1, 2, 1])
    assert fit.loss(1, 2) == 1 + 2 * 1 + 0
    assert fit.gradient(1, 2) == (2 * (1 + 4), 2 * (1 + 2))
    assert fit.gradient(Fraction(3, 2), Fraction(1, 4)) == (0, 0)
    with pytest.raises(ll.InputError, match="finite"):
        fit.loss(math.nan, 0)


def test_answers_have_the_shape_and_labels_of_the_question(either_path):
    y = pd.Series([2, np.nan, 3, 5], list("abcd"))
    fit = ll.fit([1, 7, 2, 3], y)
    for values in fit.residuals, fit.fitted:
        assert list(values.index) == list("abcd")
        assert values.isna().tolist() == [False, True, False, False]
    assert type(fit.predict(2)) is float
    assert fit.predict(np.ones((2, 3))).shape == (2, 3)
    assert fit.predict([]).shape == (0,)
    assert math.isnan(fit.predict(None))
    assert fit.confidence_band(y).low.index.equals(y.index)
    assert ll.fit(None, xr.DataArray([1, 2, 4], {"t": [5, 6, 7]})).residuals.t.values[0] == 5


def test_residuals_follow_the_rows_unless_their_sums_change():
    x, y = np.array([[1.0, 2, 3], [2, 3, 5]])
    fit = ll.fit(x, y)
    x[:2], y[:2] = (2, 1), (3, 2)
    assert fit.residuals.tolist() == [-1 / 3, 1 / 6, 1 / 6]
    y[0] += 1e-9
    with pytest.raises(ll.InputError, match="has changed"):
        _ = fit.residuals
    with pytest.raises(ll.InputError, match="no rows"):
        _ = fit.sums.fit().fitted
    with pytest.raises(dataclasses.FrozenInstanceError):
        fit.slope = 1


def test_dates_go_in_and_come_out():
    days = np.arange("2025-01-01", "2025-01-11", dtype="M8[D]")
    fit = ll.fit(days, 50 + 2 * np.arange(10) + np.tile([0.1, -0.1, 0, -0.1, 0.1], 2), per="week")
    for when in dt.date(2025, 1, 26), "2025-01-26", np.datetime64("2025-01-26T00", "ns"):
        assert fit.predict(when) == pytest.approx(100)
    x, low, high = fit.inverse(100)
    assert low < x == np.datetime64("2025-01-26") < high
    with pytest.raises(ll.InputError, match="fitted to dates"):
        fit.predict(20000)
    assert np.isnat(ll.fit(days[:4], [1, 3, 2, 2.5]).inverse(9).high)


def test_inverse_is_the_wald_interval(rng):
    x = np.arange(8.0)
    fit = ll.fit(x, 10 - 3 * x + rng.normal(size=8))
    found, t = (4 - fit.intercept) / fit.slope, 2.446911851
    reach = t * fit.residual_std / -fit.slope * math.sqrt(1 / 3 + 1 / 8 + (found - 3.5) ** 2 / 42)
    assert fit.inverse(4, replicates=3) == pytest.approx((found, found - reach, found + reach))
    assert fit.inverse([4, 5]).x.shape == (2,)


def test_inverse_is_unbounded_where_the_slope_could_be_zero():
    assert ll.fit([1, 2, 3, 4], [1, 3, 2, 2.5]).inverse(2)[1:] == (-math.inf, math.inf)
    x, low, high = ll.fit([1, 2, 3], [5, 5, 5]).inverse(2)
    assert (math.isnan(x), low, high) == (True, -math.inf, math.inf)


def test_a_new_point_never_has_an_assumed_weight():
    weighted, plain = ll.fit([1, 2, 3], [2, 3, 5], weights="1/x"), ll.fit([1, 2, 3], [2, 3, 5])
    for ask in weighted.prediction_band, weighted.inverse:
        with pytest.raises(ll.InputError, match="needs its own weights"):
            ask(2)
        with pytest.raises(ll.InputError, match="positive"):
            ask(2, weights=0)
        with pytest.raises(ll.InputError, match="broadcast"):
            ask(2, weights=[1, 2])
    with pytest.raises(ll.InputError, match="not made with sigma"):
        plain.prediction_band(2, sigma=1)
    with pytest.raises(ll.InputError, match="between 0 and 1"):
        plain.conf_int(95)


@pytest.mark.parametrize(
    ("log", "curve"),
    [
        ("y", lambda x: 3 * np.exp(0.5 * x)),
        ("x", lambda x: 0.5 * np.log(x) + math.log(3)),
        ("xy", lambda x: 3 * x**0.5),
    ],
)
def test_log_fits_answer_in_the_callers_units(log, curve):
    x = np.arange(1.0, 9)
    fit = ll.fit(x, curve(x), log=log)
    assert (fit.slope, fit.intercept) == pytest.approx((0.5, math.log(3)))
    assert fit.fitted == pytest.approx(curve(x))
    assert fit.confidence_band(20.0) == pytest.approx([curve(20.0)] * 2)
    assert fit.inverse(curve(20.0)).x == pytest.approx(20)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_perfect_line_whose_slope_is_too_small_for_float64_is_still_certain(sign):
    fit = ll.fit([0, 2.0**900, 2.0**901], [0, sign * 2.0**-900, sign * 2.0**-899])
    assert (fit.slope, fit.r, fit.tvalue, fit.pvalue) == (0, sign, sign * np.inf, 0)
