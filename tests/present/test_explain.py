import datetime as dt
import io
import re
import shutil
import subprocess
import sys
import zipfile
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt
from oracle import exact_line
from present.cases import CASES, FAR, NAMES, X, Y, hours, named
from rich.cells import cell_len

import leastline as ll

TEXTBOOK = [1, 2, 3], [2, 3, 5]
OHM = {"I (mA)": [1.02, 2.05, 3.1, 4.07, 5.13], "V (V)": [0.046, 0.088, 0.129, 0.17, 0.211]}


def text(fit, **options):
    return str(ll.explain(fit, **options))


def result_of(name, working):
    """The number that the first calculation of `name` ends in."""
    flat = re.sub(r"\n +(?=[=+−] )", " ", working)
    last = re.search(rf"(?m)^[ >]+{re.escape(name)} = (?:.* = )?(−?[\d.]+)…?$", flat)
    return float(last[1].replace("−", "-"))


def tables(working):
    blocks = [block.splitlines() for block in working.split("\n\n")]
    return [lines for lines in blocks if any(line.startswith("    ---") for line in lines)]


def test_the_textbook_example_is_worked_in_fractions():
    working = text(ll.fit(*TEXTBOOK))
    for line in "a = 3/2 = 1.5", "= 1/3 = 0.333333…", "S_min = 14/3 − 3²/2 = 1/6", "6a + 3b = 10":
        assert line in working
    assert [row.split()[4] for row in tables(working)[2][2:5]] == ["1/6", "−1/3", "1/6"]


@pytest.mark.parametrize(
    ("method", "calculus", "square"), [("both", 1, 1), ("calculus", 1, 0), ("square", 0, 1)]
)
def test_each_route_stands_alone(method, calculus, square):
    working = text(ll.fit(*TEXTBOOK), method=method)
    assert ("∂S/∂a" in working, "(a − Sxy/Sxx)²" in working) == (calculus, square)
    assert [result_of(name, working) for name in ("a", "b", "S_min")] == pytest.approx(
        [3 / 2, 1 / 3, 1 / 6], abs=1e-6
    )


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_floats_are_their_shortest_decimals(dtype):
    fit = ll.fit(np.array([0.1, 0.2, 0.3, 0.4], dtype), np.array([0.23, 0.26, 0.29, 0.32], dtype))
    working = text(fit)
    assert fit.rss > 0
    assert [result_of(name, working) for name in ("a", "b", "S_min")] == [0.3, 0.2, 0]
    assert "slope a: 0.3 ± 0\n" in working


def test_floats_that_differ_only_in_their_last_bits_keep_them():
    x = FAR + 256.0 * X  # The shortest decimal of the first ends in 300, not 256.
    expected = float(exact_line(x, Y)["slope"])
    assert result_of("a", text(ll.fit(x, Y))) == pytest.approx(expected, rel=1e-5)


def test_weights_are_the_reciprocals_that_were_meant():
    assert "Σwx = 12\n" in text(CASES["weights"]())
    assert "Σw = 1200\n" in text(ll.fit(X, Y, sigma=0.1))


@pytest.mark.parametrize("count", [31, 10_001])
def test_long_tables_are_elided_and_keep_true_totals(count):
    x = np.arange(count + 2)
    y = np.where((x == 0) | (x == count + 1), np.nan, x**2 % 7)
    products, _, residuals = tables(text(ll.fit(x, y)))
    assert len(products) < 20
    assert products[8].split() == ["⋮"] * 6
    assert (products[2].split()[0], products[-3].split()[0]) == ("2", str(count + 1))
    x, y = x[1:-1], y[1:-1].astype(int)
    assert products[-1].split()[1:] == [str(v.sum()) for v in (x, y, x * x, x * y, y * y)]
    assert residuals[-1].split()[1:3] == ["0", "0"]


@pytest.mark.parametrize("case", CASES)
def test_every_kind_of_fit_is_worked_in_every_format(case):
    fit = CASES[case]()
    assert result_of("a", text(fit, short=True)) == pytest.approx(fit.slope, rel=1e-5, abs=0)
    assert result_of("a", text(fit)) == pytest.approx(fit.slope, rel=1e-5, abs=0)
    explanation = ll.explain(fit, lang="ja", guess=(1, 0), derive="2*a + b")
    assert "傾き" in explanation.markdown()
    assert explanation.latex().count("{") == explanation.latex().count("}")
    page = ElementTree.fromstring(explanation._repr_html_())
    for tag in "mfrac", "msup", "msub", "mover":
        assert {len(element) for element in page.iter(tag)} <= {2}
    assert not re.search(r"\b(nan|inf|None)\b", str(explanation))


def test_undefined_values_are_said_to_be():
    assert "σ_a" not in text(CASES["two points"]())
    assert "uncertainties are undefined" in " ".join(text(CASES["two points"]()).split())
    assert "R² =" not in text(CASES["constant y"]())


def test_robust_errors_are_reported_but_not_passed_off_as_the_formula():
    x, y = np.delete(X, 2), np.delete(Y, 2)
    working = text(CASES["robust, dropped"](), digits=5)
    assert result_of("σ_a", working) ** 2 == pytest.approx(exact_line(x, y)["slope_variance"], 1e-4)
    assert "classical calculation" in working
    assert "HC3" in working


@pytest.mark.parametrize("zone", ["Asia/Tokyo", dt.timezone(dt.timedelta(hours=9))])
def test_dates_are_on_their_own_clock_and_counted_in_the_unit_of_the_slope(zone):
    table = tables(text(ll.fit(hours(zone), Y, per="hour")))[0]
    since_epoch = (dt.date(2024, 3, 1) - dt.date(1970, 1, 1)).days * 24
    assert table[1].split() == ["(hour)", "(hour²)"]
    assert table[4].split()[:4] == ["2", "2024-03-01", "10:00", "1"]
    assert f"x₀ = {since_epoch}\n" in text(ll.fit(hours(zone), Y, per="hour"))


def test_logarithms_get_their_own_letters_beside_the_given_values():
    head, _, first, *_ = tables(text(ll.fit([1, 2, 3], [2.5, 4, 9], log="y")))[0]
    assert (head.split()[1:4], first.split()[1:4]) == (["y", "x", "Y"], ["2.5", "1", "0.9163"])


def test_sums_with_constant_x_show_why_there_is_no_line():
    working = text(ll.Sums.of([2, 2, 2], [1, 3, 4]))
    assert "S(a, b) = 3(b − (8/3 − 2a))² + 14/3" in working
    assert "Result" not in working
    with pytest.raises(ll.NoLineError):
        ll.explain(ll.Sums())


def test_a_guess_is_split_into_the_least_value_and_two_squares():
    working = text(ll.fit(*TEXTBOOK), guess=(Fraction(2), 0.0))
    assert "S(2, 0) = 1/6 + 4/3 + 1/2 = 2" in working  # The residuals are 0, −1 and −1.


@pytest.mark.parametrize(
    "options",
    [
        {"guess": 1},
        {"guess": (1, 2, 3)},
        {"guess": (1, np.nan)},
        {"guess": "1,2"},
        {"method": "magic"},
        {"lang": "fr"},
        {"digits": 0},
        {"through_origin": True},
        {"per": "year"},
        {"weights": [1, 2, 3]},
        {"derive": 3},
        {"derive": "c/a"},
        {"derive": "1/(2*a - 3)"},
    ],
)
def test_bad_arguments_are_refused(options):
    with pytest.raises(ll.InputError):
        ll.explain(ll.fit(*TEXTBOOK), **options)


def test_what_is_not_a_fit_or_not_through_the_origin_is_refused():
    with pytest.raises(ll.InputError, match="not list"):
        ll.explain([1, 2, 3])
    with pytest.raises(ll.InputError, match="only a slope"):
        ll.explain(CASES["origin"](), guess=(1, 2))


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_terminal_text_fits_and_its_tables_are_aligned(lang):
    working = text(ll.fit(X, Y), lang=lang)
    assert max(map(cell_len, working.splitlines())) <= 80
    assert [len(set(map(cell_len, table))) for table in tables(working)] == [1, 1, 1]


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text(name):
    explanation = ll.explain(named(name, "y (<b>*u*)"))
    assert f"x: {name}\n" in str(explanation)
    markdown = ElementTree.fromstring(f"<p>{MarkdownIt().render(explanation.markdown())}</p>")
    assert {name, "y (<b>*u*)"} <= {code.text for code in markdown.iter("code")}
    page = ElementTree.fromstring(explanation._repr_html_())
    assert f"x: {name}" in ["".join(item.itertext()) for item in page.iter("li")]


def test_names_are_escaped_in_latex_and_cannot_steer_a_terminal():
    explanation = ll.explain(named("50% $x_1$ & y", "\\end{a}\x1b[2J\n"))
    assert r"50\% \$x\_1\$ \& y" in explanation.latex()
    assert r"\textbackslash{}end\{a\}" in explanation.latex()
    assert "\x1b" not in str(explanation)


def has_font(name):
    found = subprocess.run(["luaotfload-tool", f"--find={name}"], capture_output=True, text=True)
    return "Resolved file name" in found.stdout + found.stderr


@pytest.mark.skipif(
    not (shutil.which("lualatex") and shutil.which("pdftotext")),
    reason="needs TeX Live and Poppler",
)
@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize(
    "names", [("<script> [bold] 電圧 (Ω)", "50% $x_1$ & y"), ("전압 電圧 (볼트)", "ความยาว")]
)
def test_the_latex_compiles_and_names_come_out_as_they_went_in(lang, names, tmp_path):
    if "ความยาว" in names and not all(map(has_font, ("UnBatang", "Norasi"))):
        pytest.skip("needs TeX Live's Korean and Thai fonts")
    document = ll.explain(
        named(*names, sigma=X / 7), lang=lang, guess=(1, -2), derive="k_% = pi*ln(abs(b))/a^3"
    ).latex()
    (tmp_path / "working.tex").write_text(document, encoding="utf-8")
    for command in ["lualatex", "-halt-on-error", "working.tex"], ["pdftotext", "working.pdf"]:
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, input=b"")
    log, pages = ((tmp_path / f"working.{kind}").read_text("utf-8") for kind in ("log", "txt"))
    assert not re.search("Missing character|Overfull", log)
    pages = pages.replace("\u2126", "Ω")  # TeX's font gives its omega the code of the ohm sign.
    assert all("".join(name.split()) in "".join(pages.split()) for name in names)


def test_greek_letters_in_names_are_set_as_mathematics():
    assert r"$\rho$ ($\Omega$" in ll.explain(named("t", "ρ (Ω·m)")).latex()


def test_a_small_explanation_loads_nothing_heavy():
    code = (
        "import sys, leastline as ll; str(ll.explain(ll.fit(range(20), [0.1, 0.3] * 10)))"
        "; print({'numba', 'matplotlib', 'sympy', 'polars', 'jinja2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


NUMPY_ALONE = """
import sys

class OnlyNumPy:
    def find_spec(self, name, path=None, target=None):
        own = {*sys.stdlib_module_names, "numpy", "leastline"} - {"_pydecimal"}
        if name.partition(".")[0] not in own and not name.startswith("_sysconfig"):
            raise ModuleNotFoundError(name, name=name)

sys.meta_path.insert(0, OnlyNumPy())
import leastline as ll
from leastline.inputs.typed_points import read_points

x, y, *_ = read_points("(1,2.1) (2,0.001) (4,5) (5,5.5) (7,9) (8,9.5)")
for options in {}, {"weights": "1/x"}, {"through_origin": True}, {"sigma": 0.5}, {"log": "y"}:
    fit = ll.fit(x, y, **options)
    print(fit, fit.summary("en"), fit._repr_html_())
    for short in False, True:
        working = ll.explain(fit, short=short, derive="q = exp(b)/a", lang="en")
        print(working, working.markdown(), working.latex(), working.html_steps(), working.css())
    assert fit.derive("4*pi^2/a").stderr > 0
assert ll.fit("1/t", "ln(v)^2", data={"t": x, "v": y}, where="t > 1 and row != 3").n == 4
"""


def test_the_summary_and_the_working_need_numpy_alone():
    printed = subprocess.check_output([sys.executable, "-Xutf8", "-c", NUMPY_ALONE]).decode()
    assert printed.count("\n- q: ") == 20
    assert "correlation r" in printed
    assert not re.search(r"% interval|p \(slope|residuals say", printed)


def test_a_minus_sign_stands_before_a_derived_fraction():
    assert "q = −b/a\n" in str(ll.explain(ll.fit(X, X**2), derive="q = -b/a"))


def test_no_decimal_is_given_the_z_format():
    # Only in some versions of Python does it call `_pydecimal`, so blocking that is not enough.
    sources = Path(ll.__file__).parent.glob("[mp]*/**/*.py")
    assert [p.name for p in sources if re.search(r":z[.\d]*[fge]\}", p.read_text("utf-8"))] == []


@pytest.mark.parametrize("weights", [None, [1, 2, 1]])
@pytest.mark.parametrize("origin", [False, True])
@pytest.mark.parametrize("x", [[-1, 1, 1], [0, 1, 0], [1, 0, -1], [0.5, 0.25, 0.25]])
def test_coefficients_are_written_as_one_writes_them(x, origin, weights):
    working = text(ll.fit(x, [1, 0, -2], through_origin=origin, weights=weights))
    assert not re.search(r"(?<![\d./])[01][ab(]|× [\d.]+[ab]|\(−[\d./]+\)[ab]|[+−] −", working)


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize(
    "options",
    [{}, {"through_origin": True}, {"weights": "1/x"}, {"sigma": X[:5] / 70}, {"log": "xy"}],
)
def test_the_short_working_of_five_points_fits_on_a_page(options, lang):
    working = text(ll.fit(*OHM, data=OHM, **options), short=True, lang=lang)
    assert len(working.splitlines()) <= 60
    assert all(f" {start} = " in working for start in ("a", "r", "S_min", "σ_a"))
    assert "∂" not in working


def test_measured_data_is_worked_in_decimals_under_headings_with_units():
    data = {"t (s)": [1, 2, 3, 4, 5, 6], "v (m/s)": [70.1, 73.5, 77.0, 80.2, 83.1, 86.4]}
    explanation = ll.explain(ll.fit(*data, data=data), lang="en")
    assert "ȳ = 470.3/6 = 78.383".replace("ȳ", "y\u0304") in str(explanation)
    assert "4703/60" not in str(explanation)
    units = "(s) (m/s) (s²) (s·(m/s)) ((m/s)²)"
    assert f" {units} " in " ".join(str(explanation).split())
    assert "| $x$ (s) | $y$ (m/s) |" in explanation.markdown()
    assert "/3 = 101.666" in text(ll.fit([100, 101, 104], [2, 3, 5]))


def test_r_is_worked_out_and_is_exactly_one_on_a_line():
    assert result_of("r", text(ll.fit(X, -Y))) == pytest.approx(np.corrcoef(X, -Y)[0, 1], 1e-5)
    assert result_of("r", text(CASES["perfect"]())) == 1


def test_findings_are_given_where_there_are_rows():
    assert "residuals say" in text(ll.fit(X, X**2), short=True)
    assert "\n- 直線からの系統的なずれ" in ll.explain(ll.fit(X, X**2), lang="ja").markdown()
    assert "Nothing in the residuals" in text(ll.fit(X, Y))
    assert "residuals say" not in text(ll.Sums.of(X, X**2))


def test_rows_show_their_working_whether_or_not_they_have_a_line():
    data = {"load": [2, 2, 2], "length": [1, 3, 4]}
    working = text(("load", "length"), data=data)
    assert "x: load" in working
    assert len(tables(working)) == 2
    assert "S(a, b) = 3(b − (8/3 − 2a))² + 14/3" in working
    assert text((X, Y), weights="1/x") == text(CASES["weights"]())
    with pytest.raises(ll.NoLineError):
        ll.explain(([], []))


@pytest.mark.parametrize("short", [False, True])
def test_the_html_comes_a_step_at_a_time(short):
    explanation = ll.explain(ll.fit(X, Y), short=short)
    pieces = [ElementTree.fromstring(piece) for piece in explanation.html_steps()]
    numbers = [[b.text for b in piece.iter("b")] for piece in pieces]
    steps = len(re.findall(r"(?m)^\d+\. ", str(explanation)))
    assert numbers[: steps + 2] == [[], *([f"{n}."] for n in range(1, steps + 1)), []]
    assert ".working" in explanation.css()


def test_a_derived_quantity_has_its_own_steps_and_a_place_in_the_result():
    working = text(ll.fit(*TEXTBOOK), derive=["g (m/s²) = 4*pi^2/a", "x0 = b/a"])
    assert "∂g/∂a = −4π²/a²" in working
    assert "- g: 26.3 ± 5.1 m/s²\n" in working  # 4π²/1.5, and that times √(1/12)/1.5.
    working = text(ll.fit(*TEXTBOOK), derive="x0 = b/a", digits=5)
    assert result_of("σ_f", working) == pytest.approx(ll.fit(*TEXTBOOK).derive("b/a").stderr, 1e-5)
    robust = CASES["robust, dropped"]()
    found = result_of("σ_f", text(robust, derive="b/a", digits=5))
    assert found == pytest.approx(robust.derive("b/a").stderr, 1e-5)


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs Pandoc")
@pytest.mark.parametrize("lang", ["en", "ja"])
def test_pandoc_turns_every_formula_into_a_word_equation(lang, tmp_path):
    fit = ll.fit(*OHM, data=OHM, weights="1/x")
    markdown = ll.explain(fit, lang=lang, derive="pi*ln(abs(b))/a^3").markdown()
    command = ["pandoc", "--fail-if-warnings", "-o", tmp_path / "working.docx"]
    subprocess.run(command, input=markdown.encode(), check=True)
    body = zipfile.ZipFile(tmp_path / "working.docx").read("word/document.xml").decode()
    assert body.count("<m:oMath>") == markdown.replace("$$", "$").count("$") // 2
    assert "$" not in body


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_working_prints_on_a_cp932_terminal(lang, monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), "cp932", write_through=True)
    monkeypatch.setattr("sys.stdout", terminal)
    working = ll.explain(ll.fit([1, 2, 3], [2, 3, 5]), lang=lang)
    print(working, repr(working))
    assert b"a = 3/2 = 1.5" in terminal.buffer.getvalue()


@pytest.mark.parametrize(
    ("x", "y", "shown"),
    [
        ([1, 2, 3, 4], [2.73, 4.68, 6.7, 8.67], "0.74 ± 0.02"),  # b is 0.735.
        ([0.1, 0.2, 0.3, 0.4, 0.5], [1.2, 1.28, 1.28, 1.55, 1.79], "1.4 ± 0.3"),  # a is 1.45.
        ([0.5, 1, 1.5, 2], [2.3, 3.2, 4.1, 5], " 1.4 ± 0\n"),
        ([1, 2, 3], [0.1, 0.2, 0.3], "y = 0.1x + 0\n"),
    ],
)
def test_float64_does_not_make_the_summary_round_otherwise_than_the_working(x, y, shown):
    fit = ll.fit(x, y)
    assert shown in str(fit.summary("en", digits=1))
    assert shown in text(fit, digits=1)


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_five_readings_of_a_logger_fit_in_sixty_lines(lang):
    times = np.datetime64("2026-11-12T14:03:10") + 10 * np.arange(5)
    fit = ll.fit("time", "T (°C)", data={"time": times, "T (°C)": [21.3, 21.9, 22.2, 23, 23.4]})
    assert len(str(ll.explain(fit, short=True, lang=lang)).splitlines()) <= 60
