import numpy as np
import pytest
import statsmodels.api as sm
from scipy import signal, stats

import leastline as ll

KINDS = ["hc0", "hc1", "hc2", "hc3", "newey-west", "ar1"]


@pytest.mark.parametrize("through_origin", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("stderr", "lags"),
    [*((kind, None) for kind in KINDS[:5]), ("newey-west", 0), ("newey-west", 39)],
)
def test_sandwiches_agree_with_statsmodels(rng, stderr, lags, weighted, through_origin):
    x, w = rng.uniform(1, 9, (2, 40))
    y, w, k = x + x * rng.normal(size=40), w if weighted else np.ones(40), 2 - through_origin
    fit = ll.fit(
        x,
        y,
        weights=w if weighted else None,
        through_origin=through_origin,
        stderr=stderr,
        lags=lags,
    )
    design = np.column_stack([x, np.ones(40)])[:, :k] * np.sqrt(w)[:, None]
    options = (
        ("HAC", {"maxlags": 3 if lags is None else lags}) if stderr[0] == "n" else (stderr, None)
    )
    theirs = sm.OLS(y * np.sqrt(w), design).fit(
        cov_type=options[0], cov_kwds=options[1], use_t=True
    )
    assert fit.covariance[:k, :k] == pytest.approx(theirs.cov_params(), rel=1e-10)
    assert fit.pvalue == pytest.approx(theirs.pvalues[0])
    band = theirs.get_prediction(np.array([[11.0, 1]])[:, :k]).conf_int()[0]
    assert fit.confidence_band(11) == pytest.approx(band)


def test_ar1_uses_the_effective_sample_size(rng):
    y = signal.lfilter([1], [1, -0.6], rng.normal(size=200))
    plain, fit = ll.fit(None, y), ll.fit(None, y, stderr="ar1")
    e = y - np.polyval(np.polyfit(range(200), y, 1), range(200))
    r = e[1:] @ e[:-1] / (e @ e)
    dof = 200 * (1 - r) / (1 + r) - 2
    assert fit.slope_stderr == pytest.approx(plain.slope_stderr * np.sqrt(198 / dof))
    assert fit.pvalue == pytest.approx(2 * stats.t.sf(abs(fit.tvalue), dof))
    zigzag = np.tile([1.0, -1], 10)
    assert ll.fit(None, zigzag, stderr="ar1").slope_stderr == pytest.approx(
        ll.fit(None, zigzag).slope_stderr
    )


@pytest.mark.parametrize("stderr", KINDS)
def test_offsets_scales_and_dropped_rows_change_nothing(rng, stderr):
    x, y = np.arange(50), np.cumsum(rng.normal(size=50))
    wanted = ll.fit(x, y, stderr=stderr).slope_stderr
    assert ll.fit(x + 2**62, y * 1e200, stderr=stderr).slope_stderr == pytest.approx(wanted * 1e200)
    gapped = ll.fit(np.insert(x, 9, 3), np.insert(y, 9, np.nan), stderr=stderr)
    assert gapped.slope_stderr == pytest.approx(wanted)
    assert ll.fit(x, 2 * x, stderr=stderr).slope_stderr == 0
    assert np.isnan(ll.fit([1, 2], [1, 3], stderr=stderr).slope_stderr)


@pytest.mark.parametrize("stderr", KINDS[4:])
def test_times_are_put_in_order_but_numbers_are_not(rng, stderr):
    x, y, order = np.arange(80), np.cumsum(rng.normal(size=80)), rng.permutation(80)
    wanted = ll.fit(x, y, stderr=stderr).slope_stderr
    times = (x + 2**60).astype("M8[ns]")[order]
    assert ll.fit(times, y[order], stderr=stderr, per="second").slope_stderr == pytest.approx(
        wanted * 1e9
    )
    assert ll.fit(x[order], y[order], stderr=stderr).slope_stderr < 0.8 * wanted


def test_a_row_that_decides_the_line_leaves_hc3_undefined():
    assert np.isnan(ll.fit([1, 1, 1, 5], [1, 2, 3, 4], stderr="hc3").slope_stderr)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("stderr", KINDS)
def test_groups_and_series_agree_with_single_fits(rng, stderr, weighted):
    times = rng.permutation(60).astype("M8[h]")
    y, w = np.cumsum(rng.normal(size=(5, 60)), axis=1)[:, times.astype(int)], rng.random((5, 60))
    y[rng.random(y.shape) < 0.1], y[3] = np.nan, np.nan
    options, order = {"stderr": stderr, "per": "week"}, rng.permutation(300)
    along = ll.fit_along(times, y, axis=1, weights=w if weighted else None, **options)
    x, flat_y, flat_w, keys = (
        np.broadcast_to(v, y.shape).ravel()[order] for v in (times, y, w, np.c_[:5])
    )
    groups = ll.fit_groups(x, flat_y, keys, weights=flat_w if weighted else None, **options)
    for fits in along, groups:
        assert np.isnan(fits.slope_stderr[3])
        for k in 0, 1, 2, 4:
            fit = ll.fit(times, y[k], weights=w[k] if weighted else None, **options)
            assert fits.covariance[k] == pytest.approx(fit.covariance, rel=1e-9)
            assert fits.pvalue[k] == pytest.approx(fit.pvalue, nan_ok=True)
            assert fits.conf_int().slope.low[k] == pytest.approx(
                fit.conf_int().slope.low, nan_ok=True
            )


@pytest.mark.parametrize("n", [100, 400])
def test_hc3_covers_under_unequal_spread(rng, n):
    x = rng.uniform(1, 10, (20_000, n))
    fits = ll.fit_along(x, 2 * x + x * rng.normal(size=x.shape), axis=1, stderr="hc3")
    low, high = fits.conf_int().slope
    assert 0.94 < np.mean((low < 2) & (high > 2)) < 0.96


def test_ar1_keeps_its_level_where_classical_errors_do_not(rng):
    y = signal.lfilter([1], [1, -0.7], rng.normal(size=(5000, 460)))[:, 100:]
    assert 0.03 < np.mean(ll.fit_along(None, y, axis=1, stderr="ar1").pvalue < 0.05) < 0.08
    assert 0.35 < np.mean(ll.fit_along(None, y, axis=1).pvalue < 0.05) < 0.45


@pytest.mark.parametrize("options", [{}, {"stderr": "ar1"}, {"stderr": "hc3"}, {"sigma": 2.0}])
def test_the_exported_degrees_of_freedom_give_the_p_value(rng, options):
    from scipy import stats

    y = np.convolve(rng.normal(size=83), np.ones(4), "valid")
    grid = ll.fit_along(None, np.stack([y, -y], 1), **options)
    for values in ll.fit(None, y, **options).to_dict(), grid.to_dict(), grid.to_xarray():
        t, dof, p = (np.asarray(values[name]) for name in ("tvalue", "test_dof", "pvalue"))
        assert p == pytest.approx(2 * stats.t.sf(abs(t), dof), rel=1e-9)
        assert np.all(dof < 40) == (options.get("stderr") == "ar1")


@pytest.mark.parametrize("offset", [1.7e9, 1e15])
@pytest.mark.parametrize("stderr", ["hc0", "hc3", "newey-west"])
def test_moving_x_leaves_the_error_of_the_slope(either_path, rng, stderr, offset):
    x, y = rng.integers(0, 50, 31) / 8, rng.normal(size=31)
    wanted = ll.fit(x, y, stderr=stderr).slope_stderr
    moved = ll.fit(x + offset, y, stderr=stderr)
    grouped = ll.fit_groups(x + offset, y, np.zeros(31), stderr=stderr)
    assert [moved.slope_stderr, *grouped.slope_stderr] == pytest.approx([wanted] * 2, 1e-13, 0)


@pytest.mark.parametrize("far", "xy")
def test_digits_beyond_double_double_give_nan_and_no_wrong_number(either_path, far):
    x, y = [0, 1, 2, 3, 4, 5], [20, 31, 40, 70, 75, 120]
    near = ll.fit(x, y)
    x, y = ([10**40 + v for v in own] if axis == far else own for axis, own in (("x", x), ("y", y)))
    np.testing.assert_array_equal(ll.fit(x, y).residuals, near.residuals)
    assert np.isnan(ll.fit(x, y, stderr="hc3").slope_stderr)
    groups = ll.fit_groups(x, y, [0] * 6, stderr="hc3")
    assert groups.slope[0] == near.slope
    assert np.isnan([*groups.slope_stderr, *groups.residuals]).all()


def test_a_robust_error_is_not_0_where_sxx_overflows():
    fit = ll.fit(np.arange(1, 5) * 1e200, [2, 3, 7, 8], weights=1e300, stderr="hc0")
    assert np.isnan(fit.slope_stderr)
