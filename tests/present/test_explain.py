import datetime as dt
import io
import re
import shutil
import subprocess
import sys
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt
from oracle import exact_line
from present.cases import CASES, FAR, NAMES, X, Y, hours, named
from rich.cells import cell_len

import leastline as ll

TEXTBOOK = [1, 2, 3], [2, 3, 5]


def text(fit, **options):
    return str(ll.explain(fit, **options))


def result_of(name, working):
    """The number that the first calculation of `name` ends in."""
    flat = re.sub(r"\n +(?=[=+−] )", " ", working)
    last = re.search(rf"(?m)^[ >]+{re.escape(name)} = (?:.* = )?(−?[\d.]+)…?$", flat)
    return float(last[1].replace("−", "-"))


def tables(working):
    blocks = [block.splitlines() for block in working.split("\n\n")]
    return [lines for lines in blocks if len(lines) > 2 and lines[1].startswith("    ---")]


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
    assert [result_of(name, working) for name in ("a", "b", "S_min")] == [1.5, 0.333333, 0.166666]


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
    assert result_of("a", text(fit)) == pytest.approx(fit.slope, rel=1e-5, abs=0)
    explanation = ll.explain(fit, lang="ja", guess=(1, 0))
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
    working = text(CASES["robust, dropped"]())
    assert result_of("σ_a", working) ** 2 == pytest.approx(exact_line(x, y)["slope_variance"], 1e-4)
    assert "classical calculation" in working
    assert "HC3" in working


@pytest.mark.parametrize("zone", ["Asia/Tokyo", dt.timezone(dt.timedelta(hours=9))])
def test_dates_are_on_their_own_clock_and_counted_in_the_unit_of_the_slope(zone):
    table = tables(text(ll.fit(hours(zone), Y, per="hour")))[0]
    since_epoch = (dt.date(2024, 3, 1) - dt.date(1970, 1, 1)).days * 24
    assert table[2].split()[:4] == ["1", "2024-03-01", "09:00", str(since_epoch)]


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


@pytest.mark.skipif(
    not (shutil.which("lualatex") and shutil.which("pdftotext")),
    reason="needs TeX Live and Poppler",
)
@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_latex_compiles_and_names_come_out_as_they_went_in(lang, tmp_path):
    names = "<script> [bold] 電圧 (Ω)", "50% $x_1$ & y"
    document = ll.explain(named(*names, sigma=X / 7), lang=lang, guess=(1, -2)).latex()
    (tmp_path / "working.tex").write_text(document, encoding="utf-8")
    for command in ["lualatex", "-halt-on-error", "working.tex"], ["pdftotext", "working.pdf"]:
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, input=b"")
    log, pages = ((tmp_path / f"working.{kind}").read_text("utf-8") for kind in ("log", "txt"))
    assert not re.search("Missing character|Overfull", log)
    assert all("".join(name.split()) in "".join(pages.split()) for name in names)


def test_a_small_explanation_loads_nothing_heavy():
    code = (
        "import sys, leastline as ll; str(ll.explain(ll.fit(range(20), [0.1, 0.3] * 10)))"
        "; print({'numba', 'matplotlib', 'sympy', 'scipy', 'jinja2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_working_prints_on_a_cp932_terminal(lang, monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), "cp932", write_through=True)
    monkeypatch.setattr("sys.stdout", terminal)
    working = ll.explain(ll.fit([1, 2, 3], [2, 3, 5]), lang=lang)
    print(working, repr(working))
    assert b"a = 3/2 = 1.5" in terminal.buffer.getvalue()
