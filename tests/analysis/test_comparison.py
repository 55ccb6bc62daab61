import dask.array as da
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import signal, stats

import leastline as ll


def sample(rng):
    by = rng.permutation(np.repeat([0, 1, 2], [5, 9, 12]))
    x = rng.uniform(1, 9, 26) + 3 * by
    return x, (1 + by / 9) * x + by + rng.normal(size=26), by


def nested(x, y, by, w=1.0, through_origin=False):
    """Separate lines, parallel lines and one line. The slope is the first coefficient."""
    levels = np.eye(3)[by]
    own, one = (levels[:, :0],) * 2 if through_origin else (levels, np.ones(len(x)))
    designs = [levels * x[:, None], own], [x, own], [x, one]
    return [sm.WLS(y, np.column_stack(design), w).fit() for design in designs]


def figures(found):
    return *found.slopes, *found.intercepts, found.common_slope, found.common_slope_stderr


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("through_origin", [False, True])
def test_the_tests_are_the_nested_f_tests_of_statsmodels(rng, weighted, through_origin):
    x, y, by = sample(rng)
    options = {"weights": 1 / x if weighted else None, "through_origin": through_origin}
    found = ll.compare(ll.fit_groups(x, y, by, **options))
    separate, parallel, one = nested(x, y, by, 1 / x if weighted else 1.0, through_origin)
    shifted = (np.nan, np.nan) if through_origin else parallel.compare_f_test(one)[:2]
    wanted = *separate.compare_f_test(parallel)[:2], *shifted, parallel.params[0], parallel.bse[0]
    assert figures(found) == pytest.approx(wanted, rel=1e-10, nan_ok=True)
    assert (found.dof, found.groups, found.left_out) == (parallel.df_resid, 3, 0)


def test_known_sigma_gives_chi_square_tests(rng):
    x, y, by = sample(rng)
    found = ll.compare(ll.fit_groups(x, y, by, sigma=x / 5))
    separate, parallel, one = nested(x, y, by, (5 / x) ** 2)
    added = parallel.ssr - separate.ssr, one.ssr - parallel.ssr
    tests = [value for chi in added for value in (chi, stats.chi2.sf(chi, 2))]
    error = parallel.normalized_cov_params[0, 0] ** 0.5
    assert figures(found) == pytest.approx([*tests, parallel.params[0], error], rel=1e-10)
    assert "χ²(2)" in found.summary("en")


@pytest.mark.parametrize("kind", ["groups", "series", "lazy series"])
def test_what_the_lines_share_cancels_nothing(rng, kind):
    x, y = np.arange(8) + 5 * np.c_[:3], rng.integers(-9, 9, (3, 8))

    def compared(x, y):
        if kind == "groups":
            return ll.compare(ll.fit_groups(x.ravel(), y.ravel(), np.repeat(range(3), 8)))
        return ll.compare(ll.fit_along(x, y if kind == "series" else da.from_array(y, 2), axis=1))

    separate, parallel, one = nested(1.0 * x.ravel(), y.ravel(), np.repeat(range(3), 8))
    wanted = *separate.compare_f_test(parallel)[:2], *parallel.compare_f_test(one)[:2]
    far = compared(x + 10**15, y + 10**9 * x + 10**15)
    assert (*far.slopes, *far.intercepts) == pytest.approx(wanted, rel=1e-9)
    assert far.common_slope_stderr == pytest.approx(parallel.bse[0], rel=1e-9)
    for size in 1e-200, 1e200:
        assert figures(compared(x * size, y * size)) == pytest.approx(figures(compared(x, y)))


def test_groups_with_no_line_are_left_out_and_counted(rng):
    x, y, by = sample(rng)
    found = ll.compare(ll.fit_groups([*x, 1, 2, 2], [*y, 5, 6, 7], [*by, 7, 8, 8]))
    assert figures(found) == figures(ll.compare(ll.fit_groups(x, y, by)))
    assert (found.groups, found.left_out, found.dof) == (3, 2, 22)
    assert "2 with no line left out" in str(found)
    assert "2 個を除く" in found.summary("ja")


def test_without_scatter_or_freedom_nothing_is_made_up():
    by = list("aaabbb")
    parallel = ll.compare(ll.fit_groups([1, 2, 3] * 2, [1, 2, 3, 5, 6, 7], by))
    assert figures(parallel) == pytest.approx([np.nan, np.nan, np.inf, 0, 1, 0], nan_ok=True)
    pairs = ll.compare(ll.fit_groups([1, 2] * 2, [1, 2, 5, 7], by[1:-1]))
    assert np.isnan(pairs.slopes).all()
    assert (pairs.common_slope, pairs.dof, pairs.findings, parallel.findings) == (1.5, 1, (), ())


def test_what_cannot_be_compared_is_refused_by_name(rng):
    x, y, by = sample(rng)
    refused = {
        "stderr.*hc3": ll.fit_groups(x, y, by, stderr="hc3"),
        "Windows": ll.fit_rolling(x, y, 5),
        "not Fit": ll.fit(x, y),
        "at least two": ll.fit_groups(x, y, by * 0),
    }
    for words, lines in refused.items():
        with pytest.raises(ll.InputError, match=words):
            ll.compare(lines)


@pytest.mark.parametrize("kind", ["groups", "series"])
def test_times_give_the_slope_in_its_unit(rng, kind):
    days, y = pd.date_range("2026", periods=9, unit="ns"), rng.normal(size=(9, 2))
    wanted = ll.compare(ll.fit_along(np.arange(9) / 7, y))
    if kind == "groups":
        fits = ll.fit_groups(days.repeat(2), y.ravel(), [0, 1] * 9, per="week")
    else:
        fits = ll.fit_along(days, y, per="week")
    assert figures(ll.compare(fits)) == pytest.approx(figures(wanted))


def test_a_finding_says_that_autocorrelation_is_not_allowed_for(rng):
    months = pd.date_range("2000", periods=240, freq="MS")
    noise, order = rng.normal(size=240), rng.permutation(240)

    def findings(y):
        fits = ll.fit_groups(months[order], y[order], months.month[order], per="year")
        return ll.compare(fits).findings

    season = 9 * np.sin(np.arange(240) * np.pi / 6)
    assert findings(season + noise) == ()
    (finding,) = findings(season + signal.lfilter([1], [1, -0.7], noise))
    assert finding.kind == "autocorrelated"
    assert "do not allow for that" in finding.say("en")
    fits = ll.fit_groups(months, noise, months.month)
    noise[:] = 0
    assert [finding.kind for finding in ll.compare(fits).findings] == ["unchecked"]
