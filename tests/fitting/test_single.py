import math
import multiprocessing
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import exact_line, nearest, nearest_root, same
from samples import COLUMNS, rows

import leastline as ll


def assert_exact(x, y, w=None, through_origin=False):
    exact = exact_line(x, y, w, through_origin)
    if exact is None:
        with pytest.raises(ll.NoLineError):
            ll.fit(x, y, weights=w, through_origin=through_origin)
        return
    fit = ll.fit(x, y, weights=w, through_origin=through_origin)
    assert fit.n == exact["n"]
    for name in "slope", "intercept", "rss", "r2":
        assert same(getattr(fit, name), nearest(exact[name])), name
    assert same(abs(fit.r), nearest_root(exact["r2"]))
    assert same(fit.residual_std, nearest_root(exact["variance"]))
    assert same(fit.slope_stderr, nearest_root(exact["slope_variance"]))
    assert same(fit.intercept_stderr, nearest_root(exact["intercept_variance"]))


@settings(max_examples=150)
@given(rows(st.integers(0, 70)), st.booleans())
def test_every_value_is_correctly_rounded(either_path, data, through_origin):
    assert_exact(*data, through_origin)


@settings(max_examples=15)
@given(rows(st.integers(480, 1100)))
def test_values_are_correctly_rounded_across_blocks(compiled, data):
    assert_exact(*data)


finite = st.floats(allow_nan=False, allow_infinity=False)


@given(st.lists(st.tuples(finite, finite, finite.map(abs)), min_size=2, max_size=40))
def test_any_floats_at_all(either_path, triples):
    assert_exact(*map(np.array, zip(*triples, strict=True)))


@settings(max_examples=25)
@given(rows(st.integers(3, 200)))
def test_the_threaded_path_is_exact(compiled, data):
    # Repeating rows changes neither slope nor intercept, so the oracle need see them only once.
    exact, times = exact_line(*data), 300_000 // len(data[0])
    x, y, w = (v if v is None else np.tile(v, times) for v in data)
    if exact is not None:
        fit = ll.fit(x, y, weights=w)
        assert (fit.slope, fit.intercept) == (nearest(exact["slope"]), nearest(exact["intercept"]))
        assert fit.rss == nearest(exact["rss"] * times)


@pytest.mark.parametrize("kind", ["lognormal", "nanoseconds", "mixed"])
def test_order_chunks_and_threads_do_not_change_a_bit(compiled, rng, monkeypatch, kind):
    n = 300_001
    x, y, w = COLUMNS[kind](rng, n), rng.normal(size=n), rng.random(n)
    whole, order = ll.Sums.of(x, y, weights=w), rng.permutation(n)
    assert ll.Sums.of(x[order], y[order], weights=w[order]) == whole
    chunks = np.split(order, np.sort(rng.integers(0, n, 9)))
    assert sum(ll.Sums.of(x[i], y[i], weights=w[i]) for i in chunks) == whole
    monkeypatch.setenv("LEASTLINE_THREADS", "1")
    assert ll.Sums.of(x, y, weights=w) == whole


def test_the_textbook_example():
    fit = ll.fit([1, 2, 3], [2, 3, 5])
    assert (fit.slope, fit.intercept, fit.rss, fit.dof) == (3 / 2, 1 / 3, 1 / 6, 1)


def test_decimals_and_fractions_are_taken_as_they_are():
    x = [Decimal("0.1"), Fraction(2, 10), Decimal("0.3"), 1]
    fit = ll.fit(x, [Fraction(v) / 3 for v in x])
    assert (fit.sums.sum_x, fit.rss, fit.intercept) == (Fraction(16, 10), 0, 0)


def test_missing_rows_are_dropped_and_counted(either_path, rng):
    x, y, w = rng.random((3, 2000))
    x[::7], y[::11], w[::13], w[1::17] = np.nan, np.nan, np.nan, 0
    keep = ~np.isnan(x + y + w)
    fit = ll.fit(x, y, weights=w)
    assert (fit.n, fit.dropped) == (np.count_nonzero(w[keep]), np.count_nonzero(~keep))
    assert fit.slope == nearest(exact_line(x[keep], y[keep], w[keep])["slope"])


@pytest.mark.parametrize("row", [0, 37, 999, 70_000])
@pytest.mark.parametrize(
    ("argument", "value", "words"),
    [
        ("x", math.inf, "x holds an infinite value"),
        ("y", -math.inf, "y holds an infinite value"),
        ("weights", math.inf, "weights holds an infinite value"),
        ("weights", -1e-300, "weights holds a negative value"),
        ("y", math.nan, "y has a missing value"),
    ],
)
def test_a_bad_value_is_named_with_its_row(compiled, rng, row, argument, value, words):
    columns = dict(zip(["x", "y", "weights"], rng.random((3, 70_001)), strict=True))
    columns[argument][row] = value
    with pytest.raises(ll.InputError, match=rf"{words} \(row index {row}\)"):
        ll.fit(**columns, missing="raise")


@pytest.mark.parametrize("n", [3, 64])
def test_a_bad_value_is_refused_even_in_a_dropped_row(either_path, n):
    x, y, w = np.arange(n) * 1.0, np.ones(n), np.ones(n)
    x[1], y[1] = math.nan, math.inf
    with pytest.raises(ll.InputError, match="infinite"):
        ll.fit(x, y)
    y[1], w[1] = 1, -1
    with pytest.raises(ll.InputError, match="negative"):
        ll.fit(x, y, weights=w)


@pytest.mark.parametrize(
    ("x", "options", "words"),
    [
        ([], {}, "no usable points"),
        ([1], {}, "at least 2"),
        ([0.1, 0.1, 0.1], {}, "x is constant"),
        ([0, 0], {"through_origin": True}, "constant at 0"),
        ([1, 2], {"weights": [0, 1]}, "at least 2"),
    ],
)
def test_valid_input_without_a_line(x, options, words):
    with pytest.raises(ll.NoLineError, match=words):
        ll.fit(x, range(len(x)), **options)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"weights": [1, 1, 1], "sigma": [1, 1, 1]}, "not both"),
        ({"sigma": [1, 0, 1]}, r"sigma holds 0 \(row index 1\)"),
        ({"sigma": [1, -2, 1]}, "sigma holds -2"),
        ({"sigma": [1, 1e-200, 1]}, "range of float64"),
        ({"sigma": [1, math.inf, 1]}, "sigma holds inf"),
        ({"sigma": 1, "log": "y"}, "log y"),
        ({"weights": "1/x"}, "no value at row index 0. This divides by zero"),
        ({"log": "x"}, r"x holds 0 \(row index 0\), which has no logarithm"),
        ({"log": "e"}, "must be one of"),
        ({"per": "year"}, "needs dates"),
        ({"per": "fortnight"}, "must be one of"),
        ({"missing": "ignore"}, "must be one of"),
        ({"stderr": "hc4"}, "must be one of"),
        ({"lags": 3}, "newey-west"),
        ({"stderr": "newey-west", "lags": -1}, "at least 0"),
    ],
)
def test_bad_options_name_their_cause(options, words):
    with pytest.raises(ll.InputError, match=words):
        ll.fit([0, 1, 2], [1, 2, 4], **options)


@pytest.mark.parametrize("rule", ["1/x", "1/x^2", "1/y", "1/y^2"])
def test_weight_rules_use_the_values_before_any_logarithm(rng, rule):
    x, y = rng.random((2, 9)) + 1
    w = 1 / (x if "x" in rule else y) ** (2 if "^" in rule else 1)
    assert ll.fit(x, y, weights=rule, log="xy").sums == ll.fit(x, y, weights=w, log="xy").sums


def test_one_point_is_enough_through_the_origin():
    fit = ll.fit([4], [2], through_origin=True)
    assert (fit.slope, fit.intercept, fit.dof) == (0.5, 0, 0)


def test_fits_and_errors_survive_pickling():
    fit = pickle.loads(pickle.dumps(ll.fit(range(1, 4), [2, 3, 5], sigma=0.5, log="x")))
    assert fit.residuals.sum() == pytest.approx(0, abs=1e-15)
    with pytest.raises(ll.NoLineError) as caught:
        ll.fit([1, 1], [1, 2])
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def large_slope(seed):
    x = np.random.default_rng(seed).normal(size=700_000)
    return ll.fit(x, x * 4).slope


def test_callers_on_many_threads(compiled):
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(large_slope, range(12))) == [4] * 12


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system does not fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_starts_its_own_pool(compiled):
    assert large_slope(0) == 4
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(large_slope, range(3)).get(60) == [4] * 3


def run(code, **environment):
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_a_small_fit_loads_nothing_heavier_than_numpy():
    code = """
import sys, leastline as ll
fit = ll.fit(range(100), [v * v / 7 for v in range(100)])
fit.slope, fit.slope_stderr, fit.residuals, fit.predict(3)
print({"numba", "scipy", "polars", "pandas", "matplotlib"} & set(sys.modules))
"""
    assert run(code) == "set()"


@pytest.mark.parametrize("absent", ["numba", "llvmlite"])
def test_one_line_needs_no_compiler_at_any_size(absent):
    code = f"""
import sys
sys.modules["{absent}"] = None
import numpy as np, leastline as ll
x = np.arange(7e5)
fit = ll.fit(x, 3 * x + 1)
print(fit.slope, fit.predict(x[:200_000])[-1], ll.fit([1, 2, 3], [2, 4, 6]).slope)
"""
    assert run(code) == "3.0 599998.0 2.0"
