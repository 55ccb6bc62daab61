import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import signal, stats
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson

import leastline as ll


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("through_origin", [False, True])
def test_diagnostics_agree_with_statsmodels(either_path, rng, weighted, through_origin):
    x, w = rng.uniform(1, 9, (2, 30))
    y, w = x + rng.normal(size=30), w if weighted else np.ones(30)
    ours = ll.diagnose(ll.fit(x, y, weights=w if weighted else None, through_origin=through_origin))
    design = np.column_stack([x, np.ones(30)][: 2 - through_origin])
    model, whitened = (
        sm.WLS(y, design, w).fit(),
        sm.OLS(y * w**0.5, design * w[:, None] ** 0.5).fit(),
    )
    influence = whitened.get_influence()
    assert ours.leverage == pytest.approx(influence.hat_matrix_diag)
    assert ours.standardized_residuals == pytest.approx(influence.resid_studentized_internal)
    assert ours.studentized_residuals == pytest.approx(influence.resid_studentized_external)
    assert ours.cooks_distance == pytest.approx(influence.cooks_distance[0])
    assert ours.f == pytest.approx((model.fvalue, model.f_pvalue))
    assert (ours.log_likelihood, ours.aic) == pytest.approx((model.llf, model.aic + 2))
    assert ours.anova.regression.sum_of_squares == pytest.approx(model.ess)
    assert ours.durbin_watson == pytest.approx(durbin_watson(whitened.resid))
    assert ours.breusch_pagan == pytest.approx(
        het_breuschpagan(whitened.resid, sm.add_constant(x))[:2]
    )
    assert ours.shapiro_wilk == pytest.approx(tuple(stats.shapiro(whitened.resid)))
    bent = sm.WLS(y, np.column_stack([design, x * x]), w).fit()
    assert ours.curvature == pytest.approx(bent.compare_f_test(model)[:2])


def test_the_likelihood_with_known_sigma(rng):
    x, y, sigma = rng.uniform(1, 2, (3, 9))
    fit = ll.fit(x, y, sigma=sigma)
    wanted = stats.norm.logpdf(y, fit.fitted, sigma).sum()
    assert ll.diagnose(fit).aic == pytest.approx(4 - 2 * wanted)


def test_offsets_and_scales_change_nothing(rng):
    x, y = np.arange(20), rng.normal(size=20)
    plain, far = ll.diagnose(ll.fit(x, y)), ll.diagnose(ll.fit(x + 2**62, y * 1e-250))
    for name in (
        "cooks_distance",
        "curvature",
        "breusch_pagan",
        "durbin_watson",
        "shapiro_wilk",
        "f",
    ):
        assert getattr(far, name) == pytest.approx(getattr(plain, name)), name


def test_unused_rows_keep_their_place():
    y = pd.Series([1, None, 3, 2, 9, 5], list("abcdef"))
    leverage = ll.diagnose(ll.fit(range(6), y, weights=[1, 1, 1, 1, 0, 1])).leverage
    assert list(leverage.index[leverage.isna()]) == ["b", "e"]
    assert leverage.sum() == pytest.approx(2)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2], [1, 3]),
        ([1, 2, 3], [2, 4, 6]),
        ([1, 2, 3, 4], [5] * 4),
        ([0, 0, 1, 1], [0, 1, 0, 1]),
    ],
)
def test_degenerate_fits_give_nan_and_no_findings(x, y):
    diagnosis = ll.diagnose(ll.fit(x, y))
    assert diagnosis.findings == ()
    assert np.isnan([*diagnosis.curvature, *diagnosis.breusch_pagan]).all()
    assert "Durbin-Watson" in diagnosis.summary("ja")


def kinds(x, y, **options):
    return [finding.kind for finding in ll.diagnose(ll.fit(x, y, **options)).findings]


@pytest.mark.parametrize("n", [5, 10, 30, 100, 1000, 20_000])
def test_well_behaved_data_seldom_draws_a_finding(compiled, rng, n):
    trials = 300 if n <= 1000 else 30
    designs = (np.arange(n), rng.random(n), rng.normal(size=n))
    found = [
        bool(kinds(x, x + rng.normal(size=n)))
        for _ in range(trials // 3)
        for x in map(rng.permutation, designs)
    ]
    assert np.mean(found) < 0.1


def test_each_fault_draws_its_own_finding(rng):
    x, noise = np.linspace(1, 10, 200), rng.normal(size=200)
    wandering = signal.lfilter([1], [1, -0.7], noise)
    assert kinds(x, x * x + noise) == ["curved"]
    assert kinds(x, np.exp(x)) == ["curved"]
    assert kinds(x, x + noise + 9 * (np.arange(200) == 70)) == ["outlier"]
    assert kinds(np.r_[x, 5000], np.r_[noise, 30]) == ["influential"]
    assert "unequal_spread" in kinds(x, x + x * noise)
    assert kinds(x, x + wandering) == ["autocorrelated"]
    assert kinds(x, x + 2 * noise, sigma=1) == ["overdispersed"]


def test_the_remedy_silences_the_finding(rng):
    x, noise = np.linspace(1, 10, 200), rng.normal(size=200)
    assert kinds(x, x + signal.lfilter([1], [1, -0.7], noise), stderr="ar1") == []
    assert kinds(x, x + x * noise, weights="1/x^2") == []
    assert "unequal_spread" not in kinds(x, x + x * noise, stderr="hc3")


def test_effects_too_small_to_matter_stay_quiet(compiled, rng):
    x = np.linspace(-1, 1, 400_000)
    noise = signal.lfilter([1], [1, -0.05], rng.normal(size=len(x)))
    diagnosis = ll.diagnose(ll.fit(x, x + 0.05 * x * x + (1 + 0.03 * x) * noise))
    assert max(diagnosis.curvature.pvalue, diagnosis.breusch_pagan.pvalue) < 1e-6
    assert diagnosis.findings == ()
    assert kinds(x, 0.1 * x + 0.7) == []  # Its residuals are rounding alone.
    assert kinds(x[:99], np.tile([1, -1, 1], 33) + noise[:99] / 9) == []  # Negative correlation.


def test_findings_name_the_input_row_in_both_languages(rng):
    days, y = np.arange("2024-01-01", "2024-01-21", dtype="M8[D]"), rng.normal(size=20)
    y[0], y[7] = np.nan, 40
    (finding,) = ll.diagnose(ll.fit(days, y)).findings
    assert finding.say("en").startswith("Row 8 (x = 2024-01-08, y = 40)")
    assert finding.say("ja").startswith("8 番目のデータ")


def test_a_diagnosis_is_of_the_rows_as_they_were(rng):
    x, y, w = rng.random((3, 20))
    wanted = ll.diagnose(ll.fit(x, y, weights=w)).durbin_watson
    diagnosis = ll.diagnose(ll.fit(x, y, weights=w))
    x[:], y[:], w[:] = rng.random((3, 20)) * 99
    assert diagnosis.durbin_watson == wanted


def test_advice_fits_the_fit(rng):
    x, noise = np.linspace(1, 10, 200), rng.normal(size=200)
    wandering = signal.lfilter([1], [1, -0.7], noise)

    def advice(y, x=x, flags=False, **options):
        findings = ll.diagnose(ll.fit(x, y, **options)).findings
        assert findings
        return " ".join(finding.say("en", flags=flags) for finding in findings)

    assert "with where=, try a log fit" in advice(x * x)
    assert "with --where," in advice(x * x, flags=True)
    assert "log fit" not in advice(x * x, log="y") + advice(-x * x, -x)
    assert "origin" in advice(x + 9, through_origin=True)
    assert "Weight the rows" not in advice(x * noise, weights=x) + advice(x * noise, sigma=9)
    assert "hc3" not in advice(x * noise, stderr="ar1") + advice(x * wandering)
    assert "ar1" not in advice(wandering, stderr="hc3")


@pytest.mark.parametrize(("count", "words"), [(4, "too few points to test"), (5, "Nothing in the")])
def test_residuals_pass_only_a_test_that_was_made(tmp_path, count, words):
    fit = ll.fit(range(count), [1.1, 1.9, 3.1, 3.9, 5.1][:count])
    assert words in ll.diagnose(fit).summary("en")
    assert words in ll.report(fit, tmp_path / "report.html", lang="en").read_text("utf-8")
