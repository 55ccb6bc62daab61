import subprocess
import sys

import dask.array as da
import numpy as np
import pytest
import uncertainties
from scipy import stats
from uncertainties import umath

import leastline as ll

X = np.arange(1.0, 13)
Y = np.array([3.2, 4.7, 4.8, 3.5, 7.2, 7.4, 6.9, 9.2, 9.7, 10.4, 10.8, 12.3])
FORMULAS = {
    "4*pi^2/a": lambda a, b: 4 * np.pi**2 / a,
    "-intercept/slope": lambda a, b: -b / a,
    "exp(b)*sqrt(a) - ln(a + b)": lambda a, b: umath.exp(b) * umath.sqrt(a) - umath.log(a + b),
    "a^b + sin(radians(b))": lambda a, b: a**b + umath.sin(umath.radians(b)),
}
OPTIONS = [{}, {"weights": 1 / X}, {"sigma": X / 9}, {"stderr": "hc3"}, {"stderr": "newey-west"}]


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("formula", FORMULAS)
def test_value_and_error_are_those_of_the_uncertainties_package(formula, options):
    fit = ll.fit(X, Y, **options)
    expected = FORMULAS[formula](
        *uncertainties.correlated_values([fit.slope, fit.intercept], fit.covariance)
    )
    found = fit.derive(formula)
    assert (found.value, found.stderr) == pytest.approx((expected.n, expected.s), rel=1e-11)


def test_standard_addition_has_the_textbook_error():
    x, y = np.arange(0.0, 35, 5), np.array([0.32, 0.41, 0.52, 0.60, 0.70, 0.77, 0.89])
    a, b = np.polyfit(x, y, 1)
    scatter = np.sqrt(np.sum((y - a * x - b) ** 2) / 5)
    error = scatter / a * np.sqrt(1 / 7 + y.mean() ** 2 / (a**2 * np.sum((x - x.mean()) ** 2)))
    found = ll.fit(x, y).derive("silver (μg/mL) = b/a", level=0.9)
    reach = stats.t.ppf(0.95, 5) * error
    assert (found.name, found.unit) == ("silver", "μg/mL")
    assert (found.value, found.stderr) == pytest.approx((b / a, error), rel=1e-11)
    assert (found.low, found.high) == pytest.approx((b / a - reach, b / a + reach), rel=1e-11)
    assert found.pvalue == pytest.approx(2 * stats.t.sf(b / a / error, 5), rel=1e-9)


@pytest.mark.parametrize("shape", ["{}", "sqrt({})"])
@pytest.mark.parametrize("stderr", ["classical", "hc3"])
def test_nothing_cancels_far_from_zero(shape, stderr):
    far = 18 * 10**17
    moved = ll.fit(far + X.astype(int), Y, stderr=stderr).derive(shape.format(f"a*{far + 4} + b"))
    near = ll.fit(X, Y, stderr=stderr).derive(shape.format("a*4 + b"))
    assert (moved.value, moved.stderr) == pytest.approx((near.value, near.stderr), rel=1e-12)


@pytest.mark.parametrize("options", [{}, {"through_origin": True}, {"stderr": "hc1"}])
def test_many_lines_give_what_each_gives_alone(options):
    ys = np.array([Y, Y[::-1], Y**2])
    many = ll.fit_along(X, ys, axis=1, **options).derive("(b + 1)/a")
    for name in "value", "stderr", "low", "high", "pvalue":
        each = [getattr(ll.fit(X, y, **options).derive("(b + 1)/a"), name) for y in ys]
        assert getattr(many, name) == pytest.approx(each, rel=1e-10)


def test_through_the_origin_only_the_slope_is_uncertain():
    fit = ll.fit(X, Y, through_origin=True)
    assert fit.derive("3*a + b").stderr == pytest.approx(3 * fit.slope_stderr, rel=1e-14)


def test_what_is_undefined_is_an_error_for_one_line_and_nan_among_many():
    with pytest.raises(ll.InputError, match="ln"):
        ll.fit(X, -Y).derive("ln(a)")
    many = ll.fit_along(X, np.array([Y, -Y]), axis=1).derive("ln(a)")
    assert np.isnan([many.value, many.stderr, many.low]).tolist() == [[False, True]] * 3
    assert np.isnan(ll.fit([1, 2], [1, 3]).derive("1/a").stderr)
    with pytest.raises(ll.InputError, match="level"):
        ll.fit(X, Y).derive("a", level=95)


def test_lazy_lines_derive_lazily():
    ys = np.array([Y, -Y, Y**2])
    plain, lazy = (ll.fit_along(X, y, axis=1).derive("ln(a)") for y in (ys, da.from_array(ys, 2)))
    for name in "value", "stderr", "low", "high", "pvalue":
        np.testing.assert_array_equal(getattr(lazy, name).compute(), getattr(plain, name))


def test_value_and_error_need_numpy_alone():
    code = """
import sys
sys.modules.update(scipy=None, polars=None, numba=None)
import leastline as ll
print(ll.fit([1, 2, 3], [2, 3, 5]).derive("k (N/m) = 2*a"))
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert run.stdout == "k = 3.00 ± 0.58 N/m\n", run.stderr
