import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

import leastline as ll

X = np.repeat([0.0, 1, 2, 4, 8], 3)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("through_origin", [False, True])
def test_lack_of_fit_is_the_f_test_against_a_mean_at_each_x(rng, weighted, through_origin):
    y, w = X + 0.1 * X * X + rng.normal(size=15), rng.random(15) if weighted else np.ones(15)
    line = sm.WLS(y, np.column_stack([X, np.ones(15)][: 2 - through_origin]), w).fit()
    means = sm.WLS(y, pd.get_dummies(X, dtype=float), w).fit()
    result = ll.lack_of_fit(
        ll.fit(X, y, weights=w if weighted else None, through_origin=through_origin)
    )
    assert (result.statistic, result.pvalue, result.lack_of_fit_dof) == pytest.approx(
        means.compare_f_test(line)
    )
    assert (result.pure_error, result.pure_error_dof) == pytest.approx((means.ssr, 10))


def test_lack_of_fit_needs_replicates_at_three_levels():
    for x in [1, 2, 3, 4], [1, 1, 2, 2]:
        with pytest.raises(ll.InputError, match="repeated readings"):
            ll.lack_of_fit(ll.fit(x, [1, 2, 4, 3]))
    assert ll.lack_of_fit(ll.fit(X, X * X / 7)).statistic == math.inf


@pytest.mark.parametrize("sign", [1, -1])
def test_detection_limits_follow_their_formulas(rng, sign):
    fit = ll.fit(X, sign * 5 * X + rng.normal(size=15))
    scatter = fit.residual_std / abs(fit.slope)

    def error(x):
        return scatter * math.sqrt(1 / 2 + 1 / 15 + (x - 3) ** 2 / 120)

    din = ll.detection_limits(fit, alpha=0.05, beta=0.1, k=4, replicates=2)
    assert din.decision_limit == pytest.approx(stats.t.ppf(0.95, 13) * error(0))
    assert din.detection_limit == pytest.approx(
        din.decision_limit + stats.t.ppf(0.9, 13) * error(0)
    )
    assert din.quantitation_limit == pytest.approx(
        4 * stats.t.ppf(0.975, 13) * error(4 * din.decision_limit)
    )
    ich = ll.detection_limits(fit, "ich-q2")
    assert (ich.detection_limit, ich.quantitation_limit) == pytest.approx(
        (3.3 * scatter, 10 * scatter)
    )
    assert "DIN 32645" in din.summary("ja")
    assert "ICH Q2" in str(ich)


def test_no_limit_is_made_up():
    assert ll.detection_limits(ll.fit([1, 2, 3, 4], [1, 3, 2, 2.5])).detection_limit == math.inf
    assert math.isnan(ll.detection_limits(ll.fit([1, 2], [1, 3])).detection_limit)
    with pytest.raises(ll.InputError, match="without weights"):
        ll.detection_limits(ll.fit(X, X, weights=2))
    with pytest.raises(ll.InputError, match="no logarithm"):
        ll.detection_limits(ll.fit(X, X + 1, log="y"))


def test_levels_that_are_close_stay_apart():
    assert ll.lack_of_fit(ll.fit(np.repeat([0, 1e-9, 1, 1e9], 2), range(8))).lack_of_fit_dof == 2


@pytest.mark.parametrize("function", [ll.diagnose, ll.lack_of_fit, ll.detection_limits])
def test_only_a_fit_will_do(function):
    with pytest.raises(ll.InputError, match="not Sums"):
        function(ll.Sums.of(X, X))
