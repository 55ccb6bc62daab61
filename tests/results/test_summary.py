import os
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from oracle import exact_line
from rich.cells import cell_len

import leastline as ll

FAR = 18 * 10**17
Y = [2, 3, 5, 5]  # Against 1, 2, 3, 4: slope 1.1 ± √0.07, intercept 1 ± √0.525.


def lines(fit, **options):
    equation, _, *rest = fit.summary(**options).splitlines()
    return {"equation": equation} | {
        label: value.strip() for label, value in (line.split("  ", 1) for line in rest)
    }


def with_names(x_name, y_name):
    return ll.fit(x_name, y_name, data={x_name: [1, 2, 3, 4], y_name: Y})


def test_estimates_have_their_uncertainty_unit_and_interval():
    shown = lines(with_names("current (mA)", "電圧 V [V]"))
    assert shown["slope"] == "1.10 ± 0.26 V/mA (95% interval −0.04 to 2.24)"  # t = 4.303
    assert shown["intercept"].startswith("1.00 ± 0.72 V")
    assert lines(with_names("t (s)", "v (m/s)"), digits=3)["slope"].startswith(
        "1.100 ± 0.265 (m/s)/s"
    )


def test_the_japanese_summary_is_aligned():
    rows = with_names("電流", "電圧").summary("ja").splitlines()[2:]
    values = [row.split("  ", 1)[1].strip() for row in rows]
    assert len({cell_len(row) - cell_len(v) for row, v in zip(rows, values, strict=True)}) == 1


@pytest.mark.parametrize(
    ("x", "y", "options", "equation"),
    [
        ([1, 2, 3, 4], Y, {}, "y = 1.10x + 1.00"),
        ([1, 2], [-2, -4], {"through_origin": True}, "y = −2x"),
        ([0.1, 0.2, 0.3, 0.4], [0.23, 0.26, 0.29, 0.32], {}, "y = 0.3x + 0.2"),
        ([FAR + 1, FAR + 2, FAR + 3, FAR + 4], Y, {}, f"y = 1.10 (x − {FAR}) + 1.00"),
        ([FAR, FAR + 1, FAR + 2], [FAR, FAR + 1, FAR + 2], {}, "y = x + 0"),
        ([1, 2, 3, 4], np.exp(Y), {"log": "y"}, "y = 2.7·e^(1.10x)"),
    ],
)
def test_the_equation(x, y, options, equation):
    assert lines(ll.fit(x, y, **options))["equation"] == equation


def test_the_equation_has_the_digits_to_redraw_the_line_among_the_data():
    x = np.arange(2001, 2005)
    slope, intercept = lines(ll.fit(x, Y))["equation"][4:].split("x − ")
    line = exact_line(x, Y)
    redrawn = Fraction(slope) * 2002 - Fraction(intercept)
    assert abs(redrawn - line["slope"] * 2002 - line["intercept"]) < 0.02


@pytest.mark.parametrize(
    ("x_name", "y_name", "equation"),
    [
        ("t (s)", "v (m/s)", "v = 1.10t + 1.00"),
        ("電流 I [mA]", "電圧 V [V]", "V = 1.10 I + 1.00"),
        ("L", "T² (s²)", "T² = 1.10L + 1.00"),
        ("pH", "potential (mV)", "y = 1.10 pH + 1.00"),
        ("y", "x", "x = 1.10y + 1.00"),
        ("y", "height (m)", "height = 1.10y + 1.00"),
        ("load (N)", "x (mm)", "x = 1.10 (load) + 1.00"),
        ("T (K)", "T (°F)", "y = 1.10x + 1.00"),
        ("1/T", "ln k", "y = 1.10x + 1.00"),
    ],
)
def test_the_equation_is_in_the_datas_own_symbols_where_they_are_short(x_name, y_name, equation):
    fit = with_names(x_name, y_name)
    assert lines(fit)["equation"] == equation
    assert equation in str(ll.explain(fit, short=True))


def test_a_curve_is_in_the_datas_own_symbols_too():
    shown = lines(ll.fit("t", "N", data={"t": [1, 2, 3, 4], "N": np.exp(Y)}, log="y"))
    assert (shown["equation"], shown["fitted as"]) == ("N = 2.7·e^(1.10t)", "ln N = 1.10t + 1.00")


@pytest.mark.parametrize(
    ("digits", "equation", "slope", "intercept"),
    [
        (1, "y = 0.011x + 0.010", "(1.1 ± 0.3) × 10⁻²", "(1.0 ± 0.7) × 10⁻²"),
        (2, "y = 0.0110x + 0.0100", "(1.10 ± 0.26) × 10⁻²", "(1.00 ± 0.72) × 10⁻²"),
    ],
)
def test_a_value_has_one_rounding_everywhere(digits, equation, slope, intercept, tmp_path):
    fit = ll.fit([1, 2, 3, 4], [0.02, 0.03, 0.05, 0.05])
    report = ll.report(fit, tmp_path / "report.html", digits=digits).read_text("utf-8")
    for text in fit.summary(digits=digits), str(ll.explain(fit, digits=digits)), report:
        assert all(part in text for part in (equation, slope, intercept))
    assert (
        ll.plot(fit, ax=Figure().add_subplot(), digits=digits)
        .get_title()
        .startswith(f"{equation},")
    )


@pytest.mark.parametrize("seed", range(20))
def test_near_zero_the_equation_has_just_the_digits_of_the_estimates(seed):
    rng = np.random.default_rng(seed)
    x = np.arange(8) + rng.integers(-12, 12)
    shown = lines(ll.fit(x, 30 * x + 50 + rng.normal(size=8)), digits=2 + seed % 2)
    slope, intercept = (shown[name].split(" ±")[0] for name in ("slope", "intercept"))
    assert shown["equation"] == f"y = {slope}x + {intercept}"


def test_r_has_the_sign_of_the_slope():
    # Sxy = 5.5, Sxx = 5 and Syy = 6.75. Through the origin they are 43, 30 and 63.
    assert lines(ll.fit([4, 3, 2, 1], Y))["correlation r"] == "−0.9467"
    origin = ll.fit([1, 2, 3, 4], Y, through_origin=True)
    assert lines(origin)["correlation r"] == "0.9891 (uncentred)"


def test_digits_beyond_float64_are_true_ones():
    shown = lines(ll.fit([1, 2, 3, 4], [FAR + y for y in Y]))
    assert shown["intercept"] == f"{FAR + 1}.00 ± 0.72 (95% interval {FAR - 3}.88 to {FAR + 4}.12)"


def test_what_is_undefined_is_not_a_number():
    shown = lines(ll.fit([1, 2], [3, 3]))
    assert (shown["R²"], shown["residual std. dev."]) == ("—", "—")
    assert shown["±"].startswith("undefined")


def test_names_stay_text_in_a_notebook():
    assert "&lt;script&gt;" in with_names("<script>", "y")._repr_html_()
    assert "<script>" not in with_names("<script>", "y (<script>)")._repr_html_()


def test_a_series_name_gives_no_unit_and_an_operand_is_none():
    frame = pd.DataFrame({"T (K)": [1, 1 / 2, 1 / 3, 1 / 4], "k (1/s)": np.exp(Y)})
    shown = lines(ll.fit(1 / frame["T (K)"], frame["k (1/s)"], log="y"))
    assert shown["slope"].startswith("1.10 ± 0.26 (95%")
    assert "doubling time" not in shown
    assert lines(with_names("sin(r)", "sin(i)"))["slope"].startswith("1.10 ± 0.26 (95%")
    assert lines(with_names("1/T [1/K]", "ln(k)"))["intercept"].startswith("1.00 ± 0.72 (95%")


@pytest.mark.parametrize(
    ("name", "time"),
    [
        *((f"t ({unit})", f"0.63 ± 0.15 {unit}") for unit in ("s", "µs", "Hours", "kyr", "日")),
        ("t", "0.63 ± 0.15"),  # ln 2 / 1.1
        *((f"x ({unit})", None) for unit in ("K", "m", "mA", "S", "1/s", "m s-1")),
    ],
)
def test_only_time_has_a_doubling_time(name, time):
    fit = ll.fit(name, np.exp(Y), data={name: [1, 2, 3, 4]}, log="y")
    assert lines(fit).get("doubling time") == time


PRINTS = """
import leastline as ll
x, y = [1, 1, 2, 2, 3, 3], [-2e-9, -3e-9, -5e-9, -5e-9, -9e-9, -8e-9]
fit = ll.fit("電流 (µA)", y, data={"電流 (µA)": x})
assert "R²" in fit.summary("en")
print(fit, fit.summary("ja"), ll.fit(x, y, sigma=1), ll.fit_groups(x, y, ["é", "é", *"亜亜亜😀"]))
print(ll.diagnose(fit), ll.lack_of_fit(fit), ll.detection_limits(fit))
"""


@pytest.mark.parametrize(("encoding", "sign"), [("cp932", "±"), ("cp1252", "±"), ("ascii", "+/-")])
def test_results_print_in_any_encoding(encoding, sign):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run([sys.executable, "-c", PRINTS], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert f"3.00 {sign} 0.29" in done.stdout.decode(encoding)  # Its error is √(1/12).
