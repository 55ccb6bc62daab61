"""Answers from outside: NIST, R, published calibrations, and cases that trip other tools."""

import json
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import leastline as ll
from leastline.results.fit import exact_line
from leastline.results.inference import uncertainty_of


def load(path):
    return json.loads(path.read_text())


@pytest.mark.parametrize("name", ["Norris", "NoInt1", "NoInt2"])
def test_nist_to_the_fifteenth_digit_through_the_command_line(reference, cli, name):
    case = load(reference / "nist/certified.json")[name]
    options = [] if case["fit_intercept"] else ["--through-origin"]
    result = json.loads(
        cli("fit", reference / "nist" / case["csv"], "--format", "json", *options).stdout
    )
    ours = {
        "slope": "slope",
        "slope_se": "slope_stderr",
        "residual_sd": "residual_std",
        "r_squared": "r2",
        "ss_residual": "rss",
        "df_residual": "dof",
    } | ({} if options else {"intercept": "intercept", "intercept_se": "intercept_stderr"})
    for theirs, key in ours.items():
        certified = Decimal(case["certified_as_printed"][theirs])
        assert abs(Decimal(result[key]) - certified) <= Decimal(10) ** (certified.adjusted() - 14)


def column(case, name):
    dtype = case.get(f"{name}_dtype", float)
    return [Decimal(v) for v in case[name]] if dtype == "object" else np.array(case[name], dtype)


def test_the_cases_that_trip_other_tools(reference, either_path):
    for case in load(reference / "cases.json"):
        x, y = column(case, "x"), column(case, "y")
        options = {
            "weights": case.get("weights"),
            "through_origin": not case.get("intercept", True),
        }
        call, extra = {
            "fit": (ll.fit, []),
            "by": (ll.fit_groups, [case.get("by")]),
            "axis": (ll.fit_along, [-1]),
            "rolling": (ll.fit_rolling, [case.get("window")]),
        }[case["call"]]
        if "expect_error" in case:
            with pytest.raises(ll.LeastlineError) as caught:
                call(x, y, *extra, **options)
            assert case["expect_error"] in str(caught.value)
            continue
        result = call(x, y, *extra, **options)
        for name, wanted in case["expect"].items():
            exact = case["call"] == "fit" and name != "slope_stderr"
            got, wanted = getattr(result, name), np.array(wanted, float)
            np.testing.assert_allclose(
                got, wanted, 0 if exact else 1e-12, err_msg=case["id"] + name
            )


R_MODELS = ["cars", "faithful", "women", "din32645", "cars_origin", "cars_weighted"]


@pytest.mark.parametrize("name", [*R_MODELS, *(f"anscombe{k}" for k in (1, 2, 3, 4))])
def test_every_figure_from_r(reference, name):
    model = load(reference / "classic/r_reference.json")["models"][name]
    data = pd.read_csv(reference / "classic" / model["file"], dtype=object).map(float)
    data = data[data["set"] == int(name[-1])] if "anscombe" in name else data
    x, y, new = data[model["x"]], data[model["y"]], np.array(model["predict_at"], float)
    weighted, k = name == "cars_weighted", len(model["terms"])
    options = {"weights": 1 / x if weighted else None, "through_origin": k == 1}
    fit = ll.fit(x, y, **options)
    diagnosis = ll.diagnose(fit)

    def terms(slope, intercept):
        return [intercept, slope][-k:]

    def errors(**more):
        other = ll.fit(x, y, **options, **more)
        return terms(other.slope_stderr, other.intercept_stderr)

    def band(ends):
        return np.column_stack([fit.predict(new), *ends])

    ours = {
        "n": fit.n,
        "df_residual": fit.dof,
        "sigma": fit.residual_std,
        "r_squared": fit.r2,
        "adj_r_squared": fit.adjusted_r2,
        "f": diagnosis.f.statistic,
        "f_p": diagnosis.f.pvalue,
        "loglik": diagnosis.log_likelihood,
        "loglik_df": diagnosis.aic / 2 + diagnosis.log_likelihood,
        "aic": diagnosis.aic,
        "bic": diagnosis.bic,
        "durbin_watson": diagnosis.durbin_watson,
        "breusch_pagan": diagnosis.breusch_pagan.statistic,
        "breusch_pagan_p": diagnosis.breusch_pagan.pvalue,
        "shapiro_w": diagnosis.shapiro_wilk.statistic,
        "shapiro_p": diagnosis.shapiro_wilk.pvalue,
        "coefficients": terms(fit.slope, fit.intercept),
        "se": errors(),
        "t": terms(fit.tvalue, fit.intercept_tvalue),
        "p": terms(fit.pvalue, fit.intercept_pvalue),
        "vcov": fit.covariance[:k, :k][::-1, ::-1],
        "confint95": terms(*fit.conf_int()),
        "anova_ss": [row.sum_of_squares for row in diagnosis.anova[:2]],
        "anova_df": [row.dof for row in diagnosis.anova[:2]],
        "fitted": fit.fitted,
        "residuals": fit.residuals,
        "weighted_residuals": fit.residuals / np.sqrt(x),
        "hatvalues": diagnosis.leverage,
        "rstandard": diagnosis.standardized_residuals,
        "rstudent": diagnosis.studentized_residuals,
        "cooks_distance": diagnosis.cooks_distance,
        **{f"se_hc{j}": errors(stderr=f"hc{j}") for j in range(4)},
        "se_newey_west_lag4": errors(stderr="newey-west", lags=4),
        "predict_se_fit": uncertainty_of(fit).at(new - float(exact_line(fit).centre_x)),
        "predict_confidence95": band(fit.confidence_band(new)),
        "predict_prediction95": band(
            fit.prediction_band(new, weights=1 / new if weighted else None)
        ),
        "predict_prediction95_weight1": weighted and band(fit.prediction_band(new, weights=1)),
    }
    figures = {key: figure["value"] for key, figure in model["figures"].items()}
    if weighted:  # R's own test changes when all the weights are rescaled.
        del figures["breusch_pagan_p"], figures["breusch_pagan_weights_times_100"]
    for key in list(figures):
        plain = key.replace("_weighted_residuals", "").replace("_varformula", "")
        if plain != key:
            figures[plain] = figures.pop(key)
    for key, wanted in figures.items():
        got, wanted = np.array(ours[key], float), np.array(wanted, float)
        if name == "anscombe4" and key in ("se_hc2", "se_hc3"):  # 0/0, by the notes.
            assert np.isnan(got).all()
            continue
        if name == "anscombe4" and key in ("rstandard", "rstudent", "cooks_distance"):
            wanted[7] = np.nan
        # R's own rounding is relative to the largest entry, as where a residual is nearly 0.
        floor = 1e-13 * np.nanmax(np.abs(wanted)) + 1e-28 * (key == "breusch_pagan")
        np.testing.assert_allclose(
            got, wanted, 1e-6 if "shapiro" in key else 1e-10, floor, err_msg=key
        )


def test_anscombes_quartet_draws_the_right_findings(reference):
    data = pd.read_csv(reference / "classic/anscombe.csv")
    found = [
        [(f.kind, f.index) for f in ll.diagnose(ll.fit("x", "y", data=rows)).findings]
        for _, rows in data.groupby("set")
    ]
    assert found == [[], [("curved", None)], [("outlier", 2)], [("influential", 7)]]


def rounds_to(value, printed):
    return Decimal(value).quantize(Decimal(printed)) == Decimal(printed)


@pytest.fixture
def published(reference):
    def case(name):
        figures = load(reference / "classic/published.json")[name]
        return figures, pd.read_csv(
            reference / "classic" / figures["file"], dtype=str, na_values="."
        )

    return case


def decimals(series):
    return [Decimal(v) for v in series]


def test_the_gum_thermometer(published):
    figures, data = published("gum_h3")
    fit = ll.fit(decimals(data[figures["x"]]), decimals(data[figures["y"]]))
    ours = {
        "intercept": fit.intercept,
        "intercept_se": fit.intercept_stderr,
        "slope": fit.slope,
        "slope_se": fit.slope_stderr,
        "correlation_intercept_slope": fit.covariance[0, 1]
        / fit.slope_stderr
        / fit.intercept_stderr,
        "fit_at_t30": fit.predict(10),
        "fit_se_at_t30": np.sqrt([10, 1] @ fit.covariance @ [10, 1]),
    }
    assert [key for key, value in ours.items() if not rounds_to(value, figures[key])] == []


def test_the_din_32645_example(published):
    figures, data = published("din32645")
    fit = ll.fit(decimals(data.x), decimals(data.y))
    x, _, high = fit.inverse(3500, level=0.99)
    limits = ll.detection_limits(fit)
    assert rounds_to(high - x, figures["inverse_half_width_at_y3500"])
    assert rounds_to(limits.decision_limit, figures["decision_limit"]["dintest"])
    assert rounds_to(limits.detection_limit, figures["detection_limit_din"])
    assert rounds_to(limits.quantitation_limit, figures["quantification_limit"]["procontrol"])


@pytest.mark.parametrize("name", ["massart97ex1", "massart97ex3"])
def test_massarts_unknowns(published, name):
    figures, data = published(name)
    fit = ll.fit(
        decimals(data.x), decimals(data.y), weights=decimals(data.w) if "w" in data else None
    )
    for case in figures["inverse"]:
        options = {"replicates": case.get("replicates", 1), "weights": case.get("sample_weight")}
        x, _, high = fit.inverse(case["y"], **options)
        assert rounds_to(x, case["x"])
        assert rounds_to(high - x, case["half_width"])


def test_wilkinsons_nasty_data(reference, cli):
    def fit(x, y):
        result = cli(
            "fit", reference / "classic/wilkinson_nasty.csv", "-x", x, "-y", y, "--format", "json"
        )
        return json.loads(result.stdout) if result.exit_code == 0 else None

    assert (fit("X", "BIG")["intercept"], fit("X", "BIG")["slope"]) == (99999990, 1)
    assert (fit("X", "X")["intercept"], fit("X", "X")["slope"]) == (0, 1)
    assert (fit("X", "ZERO")["rss"], fit("X", "ZERO")["r"]) == (0, None)
    assert fit("X", "MISS") is None
    names = ["X", "BIG", "LITTLE", "HUGE", "TINY", "ROUND"]
    assert {fit(x, y)["r"] for x in names for y in names} == {1}
