import inspect
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy._lib._array_api import array_namespace

import leastline as ll
from leastline.analysis import linregress as module

theirs = pytest.importorskip("scipy.stats.tests.test_stats")


@pytest.mark.parametrize("name", [n for n in vars(theirs.TestRegression) if n.startswith("test")])
def test_scipys_own_tests(monkeypatch, name):
    # The two classes are private to SciPy, so leastline has its own.
    monkeypatch.setattr(stats, "linregress", ll.linregress)
    monkeypatch.setattr(theirs, "LinregressResult", module.LinregressResult)
    monkeypatch.setattr(theirs, "SmallSampleWarning", module.SmallSampleWarning)
    test = getattr(theirs.TestRegression(), name)
    fixtures = {"xp": array_namespace(np.ones(1)), "dtype": "float64"}
    test(*(fixtures[name] for name in inspect.signature(test).parameters))


def outcome(function, *arguments, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = function(*arguments, **options)
        except ValueError:
            return None, False
    small = any(w.category.__name__ == "SmallSampleWarning" for w in caught)
    return np.array([*result, result.intercept_stderr]), small


def assert_like_scipy(*arguments, **options):
    (ours, _), (wanted, _) = (
        outcome(f, *arguments, **options) for f in (ll.linregress, stats.linregress)
    )
    assert (ours is None) == (wanted is None)
    if wanted is not None:
        wanted[np.isinf(wanted)] = np.nan  # For two points, SciPy divides its rounding by 0.
        np.testing.assert_allclose(ours, wanted, rtol=1e-8, atol=1e-12, strict=True)


@pytest.mark.parametrize("keepdims", [False, True])
@pytest.mark.parametrize("nan_policy", ["propagate", "omit", "raise"])
@pytest.mark.parametrize("axis", [0, 1, -1, (0, 2), (0, 1, 2), None, 3])
@pytest.mark.parametrize("x_shape", [(6, 4, 5), (4, 1), (5,)])
def test_axes_broadcasting_and_gaps(rng, x_shape, axis, nan_policy, keepdims):
    # With axis=None the shapes must agree; SciPy notices that only if there is no NaN.
    x, y = rng.normal(size=(6, 4, 5) if axis is None else x_shape), rng.normal(size=(6, 4, 5))
    x = np.round(x * 2**20)  # Where x is constant along the axis, SciPy's mean must not round.
    options = {"axis": axis, "nan_policy": nan_policy, "keepdims": keepdims}
    assert_like_scipy(x, y, "less", **options)
    y[rng.random(y.shape) < 0.2] = np.nan
    assert_like_scipy(x, y, "greater", **options)
    assert_like_scipy(x, np.ma.array(y, mask=rng.random(y.shape) < 0.1), **options)


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([], []),
        ([1], [2]),
        ([1, 2], [3, 1]),
        ([1, 2], [3, 3]),
        ([1, 2, 4], [3, 3, 3]),
        ([2, 2, 2], [1, 2, 3]),
        ([2, 2, np.nan], [1, 2, 3]),
        ([1, 2, 3], [1, np.inf, 3]),
        ([1, 2, 3], [1, 2]),
        ([True, False, True], [1, 2, 4]),
    ],
)
def test_edge_cases(x, y, batch):
    x, y = ([v, v] if batch else v for v in (x, y))
    assert_like_scipy(x, y, axis=-1)
    assert outcome(ll.linregress, x, y, axis=-1)[1] == (np.shape(x)[-1] < 2)


def test_exact_where_scipy_has_rounding_noise():
    x = 1_790_000_000 * 10**9 + 90 * np.arange(10)
    result = ll.linregress(x, np.arange(10) * 45)
    assert (result.slope, result.rvalue, result.pvalue, result.stderr) == (0.5, 1, 0, 0)


def test_the_result_is_a_tuple_of_five_with_a_sixth_attribute():
    result = pickle.loads(pickle.dumps(ll.linregress([1, 2, 3], [2, 3, 5])))
    wanted = stats.linregress([1, 2, 3], [2, 3, 5])
    assert len(result) == 5
    assert result._asdict() == pytest.approx(wanted._asdict())
    assert type(result.slope) is type(wanted.slope)


@pytest.mark.parametrize("gap", [np.nan, None, pd.NA])
def test_a_gap_of_any_kind_follows_the_policy(gap):
    x, y = [1, 2, gap, 4], [1, 2, np.inf, 5]
    assert np.isnan(ll.linregress(x, y).slope)
    assert ll.linregress(x, y, nan_policy="omit").slope == 19 / 14
    with pytest.raises(ValueError, match="contains nan"):
        ll.linregress(x, y, nan_policy="raise")


@pytest.mark.parametrize(
    "x", [{1: 2, 3: 4}.keys(), {1: 2, 3: 4}.values(), {1: 2}, {1, 2}, iter([1, 2]), None, [[1], []]]
)
def test_what_is_not_an_array_is_refused(x):
    for pair in (x, [1, 2]), ([1, 2], x):
        with pytest.raises(ll.InputError, match="must be a rectangular array"):
            ll.linregress(*pair)


def test_a_perfect_line_whose_slope_is_too_small_for_float64_is_still_certain():
    x = np.array([0, 1, 2, 4]) * 2.0**900
    assert ll.linregress(x, x * 2.0**-900 * 2.0**-900)[2:4] == (1, 0)
