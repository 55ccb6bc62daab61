"""The app's Python, asked as the page asks it. These need neither a browser nor Node."""

import json
import math
import os
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from answering import words
from answering.examples import EXAMPLES
from answering.replies import reply
from leastline.messages import Message

APP = Path(__file__).parents[2] / "app"
TEXTS = "xName", "yName", "xFormula", "yFormula", "sigmaFormula", "derive"


def table_of(x, y, sigma="", out=(), **options):
    columns = [cells.split("|") if isinstance(cells, str) else cells for cells in (x, y)]
    sigmas = sigma.split("|") if sigma else [""] * len(columns[0])
    rows = [
        {"x": x, "y": y, "sigma": s, "out": row in out}
        for row, (x, y, s) in enumerate(zip(*columns, sigmas, strict=True))
    ]
    usual = dict.fromkeys(TEXTS, "") | {"origin": False, "errors": bool(sigma)}
    return usual | {"rows": rows} | options


def ask(kind, table=None, lang="en", **details):
    view = {"lang": lang, "route": "both", "short": False}
    replied = json.loads(reply(json.dumps({"kind": kind, "table": table, "view": view} | details)))
    return replied.get("value", replied)


def line_of(answer):
    return float(answer["digits"]["slope"]), float(answer["digits"]["intercept"])


def test_the_answer_has_units_fractions_and_every_digit():
    answer = ask("answer", table_of("1|２|4", "2|4|5", xName="time (s)", yName="way [m]"))
    facts = dict(answer["facts"])
    assert line_of(answer) == (13 / 14, 1.5)
    assert facts["slope a"] == "0.93 ± 0.37 m/s"
    assert facts["exactly"] == "a = 13/14, b = 3/2"
    assert facts["R²"] == "0.8622"  # 169/196


def test_the_line_through_two_points_has_a_short_equation():
    assert ask("answer", table_of("0|3", "1|3"))["equation"] == "y = 0.6666…x + 1"
    assert ask("answer", table_of("0|1", "0|1.2345678"))["equation"] == "y = 1.2345678x + 0"


def test_a_bad_cell_is_named_where_it_stands_and_its_row_is_said_to_be_unused():
    answer = ask("answer", table_of("1|2||3|4|5|9", "2|4||5O||1/0|7", out=[6]))
    assert [tuple(cell.values()) for cell in answer["badCells"]] == [
        (4, "y", "y is missing."),
        (3, "y", '"5O" is not a number.'),
        (5, "y", '"1/0" divides by 0.'),
    ]
    assert answer["notes"][0].endswith("row 4, 5, 6.")
    assert answer["notes"][1] == "Left out: row 7."
    assert (answer["used"], answer["leftOut"], line_of(answer)) == ([0, 1], [6], (2, 0))


def test_the_working_numbers_rows_as_the_table_does_and_says_which_are_left_out():
    text = ask("markdown", table_of("1|7||2|4", "2|1e300||4|5", out=[1]))
    assert re.findall(r"(?m)^\| *(\d) ", text)[:3] == ["1", "4", "5"]
    assert ("Left out: row 2" in text, "missing" in text) == (True, False)


def test_a_far_off_point_that_is_left_out_does_not_squeeze_the_graph():
    for y, highest in ("8", 9), ("500", 7), ("1e300", 7):
        data = ask("answer", table_of("1|2|4|3", f"2|4|5|{y}", out=[3]))["figure"]["data"]
        assert highest - 1 < data["y"]["limits"][1] < highest


def test_decimal_commas_are_read_only_where_they_cannot_be_thousands():
    assert line_of(ask("answer", table_of("1|2", "1,5|2,500"))) == (1, 0.5)
    assert len(ask("answer", table_of("1|2", "1,500|2,500"))["badCells"]) == 2


def test_formulas_use_own_names_or_x_and_y_and_keep_a_certain_unit():
    cells = "0.2|0.4|0.6", "0.9|1.3|1.5"
    expected = stats.linregress([0.2, 0.4, 0.6], [0.81, 1.69, 2.25])
    for formula in "T^2", "y*y":
        options = {"yFormula": formula, "derive": "g (m/s²) = 4*pi^2/a"}
        answer = ask("answer", table_of(*cells, xName="L (m)", yName="T (s)", **options))
        assert line_of(answer) == pytest.approx((expected.slope, expected.intercept))
        assert dict(answer["facts"])["slope a"].endswith(" s²/m")
        assert dict(answer["facts"])["g"] == "11.0 ± 1.4 m/s²"


def test_a_value_outside_a_formulas_domain_marks_its_own_row():
    answer = ask("answer", table_of("0|1|2|3", "5|1|-1|4", out=[0], yFormula="ln(y)"))
    (cell,) = answer["badCells"]
    assert (cell["row"], cell["column"], "row 3" in cell["reason"]) == (2, "y", True)
    assert line_of(answer)[0] == pytest.approx(math.log(2))
    assert answer["figure"]["data"]["leftOut"] == [[0, pytest.approx(math.log(5))]]


@pytest.mark.parametrize(
    ("field", "text"), [("xFormula", "2x"), ("yFormula", "log(y)"), ("sigmaFormula", "0")]
)
def test_with_a_bad_formula_there_is_no_line(field, text):
    table = table_of("1|2|4", "2|4|5", **{field: text})
    answer = ask("answer", table)
    assert (list(answer["badFormulas"]), answer["equation"]) == ([field], "")
    assert ask("steps", table) == []


def test_errors_come_from_a_column_a_value_or_a_formula_of_the_fitted_columns():
    def error(*sigma, **options):
        return float(
            ask("answer", table_of("0|1", "2|4", *sigma, **options))["digits"]["slope_stderr"]
        )

    assert error("3|4") == pytest.approx(5)
    assert error(sigmaFormula="2") == error("|", sigmaFormula="2") == pytest.approx(math.sqrt(8))
    for formula in "sigma/exp(y)", "sigma/N":
        assert error("6|16", yName="N", yFormula="ln(y)", sigmaFormula=formula) == pytest.approx(5)
    assert error("3/4|1/2", yFormula="y^2", sigmaFormula="2*sqrt(y)*sigma") == pytest.approx(5)
    for formula in "y", "x+3":  # Each is 3 and 4.
        both = {"yName": "N", "yFormula": "y/2+2", "xFormula": "1-x", "sigmaFormula": formula}
        assert error(**both) == pytest.approx(5)
    assert ask("answer", table_of("0|1", "2|4", "3|0"))["badCells"][0]["column"] == "sigma"


def test_fractions_are_fitted_up_to_a_stated_common_denominator():
    def table(denominators):
        return table_of([f"1/{k}" for k in denominators], [f"{k + 3}/{k}" for k in denominators])

    assert line_of(ask("answer", table(range(1, 2001)))) == (3, 1)
    long = table(range(10**20, 10**20 + 2000))
    answer = ask("answer", long)
    assert ("over 2,000 digits" in answer["problem"], ask("steps", long)) == (True, [])
    assert len(answer["figure"]["data"]["points"]) == 2000


def test_two_columns_may_have_one_name():
    answer = ask("answer", table_of("1|2", "3|7", xName="d (m)", yName="d (m)", yFormula="y+x"))
    assert line_of(answer) == (5, -1)
    assert line_of(ask("answer", table_of("1|2", "3|7", xName="d", yName="d"))) == (4, -1)


def test_a_line_is_compared_with_the_best():
    compared = ask("compare", table_of("1|2|4", "2|4|5"), line=["1", "−1 × 10⁰"])
    # Residuals 2, 3 and 2, and the least is 9/14.
    assert re.findall(r"\d[\d.]*\d", compared["verdict"]) == ["17", "16.357", "0.64286"]
    assert "<math" in compared["steps"][0]


PLAIN = [["1", "2", "4"], ["2", "4", "5"]]


@pytest.mark.parametrize(
    ("text", "names", "columns"),
    [
        ("1\t2\r\n2\t4\r\n4\t5\r\n", ["", ""], PLAIN),
        ("\tt\tv\n\ts\tm/s\n\t1\t2\n\t2\t4\n\t4\t5", ["t (s)", "v (m/s)"], PLAIN),
        ("時間 (s)\t1\t2\t4\n距離 (m)\t2\t4\t5", ["時間 (s)", "距離 (m)"], PLAIN),
        ("t\ts\t1\t2\t4\nv\tm\t2\t4\t5", ["t (s)", "v (m)"], PLAIN),
        ("1\t2\t4\n2\t4\t5", ["", ""], PLAIN),
        ("(1,2) (2,4) (4,5)", ["", ""], PLAIN),
        ('\ufeff"a, b",c\n1,2\n2,4\n4,5\n', ["a, b", "c"], PLAIN),
        ("x;y\n1,5;2\n2;oops\n3;", ["x", "y"], [["1,5", "2", "3"], ["2", "oops", ""]]),
        ("mass (g)\n1\n2\n4", ["mass (g)"], PLAIN[:1]),
        ("1\t2\t4", [""], PLAIN[:1]),
        ("2\r\n\r\n5\r\n7\r\n", [""], [["2", "", "5", "7"]]),
        ("v\n\n5\n7", ["v"], [["", "5", "7"]]),
        ("2\t\t5\t7", [""], [["2", "", "5", "7"]]),
        ('"Load\n(N)"\t"d\r\n(cm)"\r\n1\t2\r\n2\t4\r\n4\t5', ["Load (N)", "d (cm)"], PLAIN),
        ("Spring\t\nF\td\nN\tm\n1\t2\n2\t4\n4\t5", ["F (N)", "d (m)"], PLAIN),
        ("Spring\t\t\t\nF\t1\t2\t4\nd\t2\t4\t5", ["F", "d"], PLAIN),
        ("1\t\n2\t4", ["", ""], [["1", "2"], ["", "4"]]),
        ("0.5\t900\n1\t1,800", ["", ""], [["0.5", "1"], ["900", "1800"]]),
        ("1\t2,000,000\n2\t1,800", ["", ""], [["1", "2"], ["2000000", "1800"]]),
        ("1.500\t900\n2\t1,800", ["", ""], [["1.500", "2"], ["900", "1,800"]]),
    ],
)
def test_pasted_cells_come_back_as_they_were_typed(text, names, columns):
    assert ask("paste", text=text) == {"names": names, "columns": columns}


@pytest.mark.parametrize("cells", [["1,5", "", "2,5"], ["1,200", "2,500"], ["", "1", "2"]])
def test_a_spreadsheets_column_is_one_column_whatever_is_in_it(cells):
    text = "\r\n".join(["Length, at rest", *cells, ""])
    assert ask("paste", text=text, sheet=True) == {"names": ["Length, at rest"], "columns": [cells]}


@pytest.mark.parametrize(
    ("text", "names", "columns"),
    [
        ("1 cm\t2%\n2 cm\t4%\n4 cm\t5%", ["x (cm)", "y (%)"], PLAIN),
        ("cost\n$1,000.50 \n-$2.00 ", ["cost ($)"], [["1000.50", "-2.00"]]),
        ("1g\n2g\n4g", ["m (g)"], PLAIN[:1]),
        ("1kg\n2kg", [""], [["1kg", "2kg"]]),
        ("1g\t2\n2kg\t4g\n4g\t5g", ["", ""], [["1g", "2kg", "4g"], ["2", "4g", "5g"]]),
        ("1e3\t1x10^3\n2e3\t2x10^3", ["", ""], [["1e3", "2e3"], ["1x10^3", "2x10^3"]]),
    ],
)
def test_a_unit_that_every_cell_has_moves_to_the_name(text, names, columns):
    into = {"x": "x", "y": "y", "one": "m (g)"}
    assert ask("paste", text=text, into=into, sheet=True) == {"names": names, "columns": columns}


@pytest.mark.parametrize("text", ["n,t,v\n7,1,2\n8,2,4\n9,4,5", "n,7,8,9\nt,1,2,4\nv,2,4,5"])
def test_of_more_than_two_columns_the_reader_is_asked_which(text):
    assert ask("paste", text=text) == {"choices": ["n, 7, 8, 9", "t, 1, 2, 4", "v, 2, 4, 5"]}
    assert ask("paste", text=text, chosen=[1, 2]) == {"names": ["t", "v"], "columns": PLAIN}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n", "no points"),
        ("1,2 3,4\n5,6 7,8", "one number or a pair"),
        ("(1,2) (3,4,5)", "3 values"),
        ("1,2\n" * 2001, "leastline fit"),
        ("1," * 30_000 + "\n1" * 30_000, "leastline fit"),
    ],
    ids=range(5),
)
def test_what_cannot_be_pasted_is_refused_with_the_reason(text, reason):
    assert reason in ask("paste", text=text)["refusal"]


def test_exercises_are_fresh_and_come_out_in_small_fractions():
    exercises = {tuple(map(tuple, ask("exercise", seed=seed))) for seed in range(40)}
    assert len(exercises) > 35
    for points in exercises:
        line = stats.linregress(*([int(point[axis]) for point in points] for axis in (0, 1)))
        for value in line.slope, line.intercept:
            assert float(Fraction(value).limit_denominator(5)) == pytest.approx(value)
        assert line.stderr > 1e-6


@pytest.mark.parametrize(
    ("slope", "intercept", "marks"),
    [("13/14", "3/2", "✓✓"), ("0.93", "1.5", "✓✓"), ("0.9", "1.50", "✗✓"), ("1", "", "✗T")],
)
def test_an_attempt_is_marked(slope, intercept, marks):
    marked = ask("mark", table_of("1|2|4", "2|4|5"), line=[slope, intercept])
    assert "".join(remark[0] for remark in marked["remarks"]) == marks
    assert marked["right"] == (marks == "✓✓")


CELLS = st.sampled_from(
    ["", " ", "0", "1", "2", "-3", "2.5", "1/3", "1,5", "x", "1e300", "-1e307", "1e-300", "9" * 30]
)
FORMULAS = st.sampled_from(
    ["", "", "", "", "x", "1/y", "ln(x)", "x^20", "exp(y)", "2", "row", "(", "date(x, y)", "σ/y"]
)


@settings(max_examples=150)
@given(
    st.lists(st.tuples(CELLS, CELLS, CELLS, st.booleans()), max_size=6),
    st.fixed_dictionaries(
        dict.fromkeys(TEXTS[:2], st.sampled_from(["", "y", "σ", "t (s)", "1/x", "<b>", "(", "2"]))
        | dict.fromkeys(TEXTS[2:5], FORMULAS)
        | dict.fromkeys(["origin", "errors"], st.booleans())
        | {"derive": st.sampled_from(["", "1/a", "ln(b)", "a^", "<i> = exp(a)"])}
    ),
)
def test_any_table_gets_a_line_or_a_reason(rows, options):
    table = options | {
        "rows": [{"x": x, "y": y, "sigma": s, "out": out and x == y} for x, y, s, out in rows]
    }
    answer, steps = ask("answer", table, "ja"), ask("steps", table, "ja")
    assert bool(answer["equation"]) != bool(answer["problem"])
    assert len(answer["figure"]["data"]["points"]) == len(answer["used"])
    assert isinstance(steps, list)
    assert steps or answer["problem"]


def test_all_of_it_runs_with_numpy_alone_also_after_many_fits():
    code = """
import json, sys
allowed = {*sys.stdlib_module_names, "numpy", "leastline", "answering"} - {"_pydecimal"}

class Blocker:
    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] not in allowed and not name.startswith("_sysconfigdata"):
            raise ModuleNotFoundError(name, name=name)

sys.modules.update(dict.fromkeys(["scipy", "numba", "llvmlite"]))  # For those who ask first.
sys.meta_path.insert(0, Blocker())
import leastline as ll
from answering.replies import reply

assert all(ll.fit([1.0, 2.0, 4.0], [k, 2.0 * k, 4.0 * k]).slope == k for k in range(10_500))
for question in json.load(sys.stdin):
    replied = json.loads(reply(json.dumps(question)))
    assert replied.get("value"), (question["kind"], replied)
"""
    many = [str(k / 8) for k in range(1, 2001)]
    everything = {"xFormula": "1/x", "yFormula": "ln(y)", "derive": "1/a", "sigmaFormula": "y/9"}
    view = {"lang": "ja", "route": "both", "short": False}
    details = {"view": view, "line": ["1", "0"], "text": "1,2 2,4", "seed": 1}
    kinds = "answer", "steps", "latex", "markdown", "compare", "mark", "paste", "exercise"
    small = table_of("1|2|4", "2|4|5", "1|2|1"), table_of("1|2", "2|5", origin=True, **everything)
    others = table_of("1|1", "2|3"), table_of(many, many[::-1], **everything)
    questions = [{"kind": kind, "table": table} | details for table in small for kind in kinds]
    questions += [{"kind": kind, "table": t} | details for t in others for kind in kinds[:2]]
    path = os.pathsep.join([str(APP), os.environ.get("PYTHONPATH", "")])
    run = {"input": json.dumps(questions), "env": os.environ | {"PYTHONPATH": path}}
    subprocess.run([sys.executable, "-c", code], text=True, check=True, **run)


def test_the_page_has_every_word_that_it_says_and_none_is_idle():
    messages = {name: each for name, each in vars(words).items() if isinstance(each, Message)}
    page = "".join(path.read_text("utf-8") for path in APP.glob("page/*.[jh][st]*"))
    python = "".join(path.read_text("utf-8") for path in APP.glob("answering/*.py"))
    said = {*re.findall(r'"([A-Z][A-Z_]+)"', page), *re.findall(r"say\.([A-Z_]+)", python)}
    said |= {name.upper() for name in ask("answer", table_of("1|2", "2|4"))["digits"]}
    assert said == set(messages)
    for message in *messages.values(), *EXAMPLES:
        assert {*re.findall("{.*?}", message.en)} == {*re.findall("{.*?}", message.ja)}
