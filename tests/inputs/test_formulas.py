import datetime as dt
import pickle
import random
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction as F
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from leastline.errors import InputError
from leastline.inputs.convert import as_column
from leastline.inputs.formulas.derived import parse_derived
from leastline.inputs.formulas.over_columns import parse_formula
from leastline.inputs.formulas.tree import BINDING

DEGREE = np.pi / 180


def run(text, table, role="y", first=1, **options):
    formula = pickle.loads(pickle.dumps(parse_formula(text, list(table), role)))
    rows = range(first, first + len(next(iter(table.values()))))
    batch = formula.bound(table, rows, **options)
    if role == "where":
        return np.flatnonzero(formula.keeps(batch)).tolist()
    return pickle.loads(pickle.dumps(formula.column(batch)))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-t^2", -9), ("2^t^2", 512), ("t**-1", 1 / 3), ("-t² + t³", 18), ("t - 1 - 1", 1),
        ("12/t/2", 2), ("2*-t", -6), ("（ｔ＋１）×２", 8), ("温度 − 0.5", 19.5), ("`2020` * T", 35),
        ("row + pi", 18), ("LEN/2", 2), ("2*t⁻¹", 2 / 3), ("`len (cm)`+1e1", 14), ("ﾃﾞｰﾀ+1", 2),
    ],
)  # fmt: skip
def test_operators_and_names_mean_what_they_do_on_paper(text, value):
    table = {"t (s)": [3], "T (K)": [5], "温度（℃）": [20], "2020": [7], "len (cm)": [4], "pi": [8]}
    assert run(text, table | {"データ": [1]}, first=10).floats() == pytest.approx([value], 1e-15)


@pytest.mark.parametrize("name", ["ln", "log10", "exp", "sqrt", "sin", "cos", "tan", "radians"])
def test_functions_are_numpys_in_every_piece(name):
    t = np.linspace(0.1, 9, 70_001)
    t[5] = np.nan
    column, right = run(f"{name}(t) + row", {"t": t}), getattr(np, name, np.log)(t)
    right += np.arange(1, 70_002)
    for rows in slice(None), slice(40_000, 40_009), slice(None, None, -7):
        np.testing.assert_array_equal(column.floats(rows), right[rows])


def random_formula(rng, depth):
    """Its text, and a function that works it out."""
    if not depth:
        name = rng.choice("ab")
        return name, lambda row: row[name]
    (s, f), (t, g) = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    return rng.choice([
        (f"({s} + {t})", lambda r: f(r) + g(r)), (f"({s} - {t})", lambda r: f(r) - g(r)),
        (f"({s} * {t})", lambda r: f(r) * g(r)), (f"(-{s}^2)", lambda r: -f(r) ** 2),
        (f"({s} / 7)", lambda r: f(r) / 7), (f"(3 - {s})", lambda r: 3 - f(r)),
    ])  # fmt: skip


def test_random_formulas_are_exact_on_decimals_and_integers_and_numpys_on_floats():
    rng = random.Random(1)
    for _ in range(200):
        text, right = random_formula(rng, 4)
        size = 10 ** rng.choice([1, 5, 9, 18])
        whole = {name: [rng.randint(-size, size) for _ in range(4)] for name in "ab"}
        typed = {name: [Decimal(n) / 100 for n in whole[name]] for name in "ab"}
        for table, names in (typed, "ab"), (whole, "ab" if "/" in text else ""):
            rows = [{"a": F(a), "b": F(b)} for a, b in zip(*table.values(), strict=True)]
            assert run(text, table, typed=set(names)).exact() == list(map(right, rows)), text
        floats = {name: np.array(typed[name], float) for name in "ab"}
        np.testing.assert_array_equal(run(text, floats).floats(), right(floats))


@pytest.mark.parametrize("dtype", ["i1", "u1", "i8", "u8"])
@pytest.mark.parametrize("text", ["t + t", "-t", "t * t", "0 - t - 2", "t^3"])
def test_integers_never_wrap(dtype, text):
    ends = [np.iinfo(dtype).min, np.iinfo(dtype).max]
    right = [{"+": 2 * t, "t": -t, "*": t * t, "-": -t - 2, "3": t**3}[text[:3][-1]] for t in ends]
    assert run(text, {"t": np.array(ends, dtype)}).exact() == right


@pytest.mark.parametrize("t", [[1.0, None], pl.Series([1, None]), [Decimal("1.1"), None]])
def test_missing_stays_missing_and_passes_no_comparison(t):
    for text in "t^0", "1^t", "0*t", "1/t", "ln(t)", "date(2000, 1, 1 + 0*t)":
        assert np.isnan(run(text, {"t": t}).floats()).tolist() == [False, True]
    for text in "t != 5", "not t > 5", "t not in (5, 6)", "not (t > 5 or t < 0)":
        assert run(text, {"t": t}, "where") == [0]
    assert run("t > 5 or row = 2", {"t": t}, "where") == [1]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("0 < t <= 2", [1, 2]), ("1.5 > t", [0, 1]), ("t = 1.5", []), ("t != 1.5", [0, 1, 2, 3]),
        ("t in [0, 3]", [0, 3]), ("t > 0 and ln(t) < 1", [1, 2]), ("t = 0 or 1/t > 0.6", [0, 1]),
        ("f == 0.1", [0]), ("t = 0 or t > 1 AND not t ≧ 3", [0, 2]), ("y > 6", [2, 3]),
    ],
)  # fmt: skip
def test_conditions_choose_rows(text, kept):
    table = {"t": [0, 1, 2, 3], "f": np.float32([0.1, 1, 1, 1])}
    assert run(text, table, "where", fitted={"y": as_column([5, 6, 7, 8], "y")}) == kept


def test_x_is_the_fitted_column_in_weights_but_the_tables_in_where():
    fitted = {"x": as_column([2, 4], "x")}
    assert run("1/x^2", {"x": [1, 9]}, "weights", fitted=fitted).exact() == [F(1, 4), F(1, 16)]
    assert run("x > 5", {"x": [1, 9]}, "where", fitted=fitted) == [1]
    assert run("0.01", {"x": [1, 9]}, "sigma").floats().tolist() == [0.01, 0.01]


@pytest.mark.parametrize(
    "make",
    [
        list, np.array, pl.Series, pd.Series, pa.array, lambda v: pd.Series(v, dtype=object),
        lambda v: pd.Series(v, dtype="category"), lambda v: pl.Series(v, dtype=pl.Categorical),
        lambda v: pl.Series(v, dtype=pl.Enum(["ok", "良"])), lambda v: pd.Series(v, dtype="string"),
    ],
)  # fmt: skip
def test_text_is_compared_in_any_library(make):
    table = {"flag": make([None, "ok", "良"])}
    cases = {"flag = 'ok'": [1], '"ok" != flag': [2], "not flag in (「良」, 'no')": [1]}
    assert {text: run(text, table, "where") for text in cases} == cases


@pytest.mark.parametrize("zone", ["Europe/Berlin", "Australia/Lord_Howe", "UTC"])
def test_dates_are_read_on_the_columns_own_clock(zone):
    times = pd.Series(pd.date_range("2023-12-30", periods=9000, freq="53min", tz=zone))
    parts = {name: getattr(times.dt, name) for name in ("year", "month", "hour")}
    for name, right in (parts | {"weekday": times.dt.day_of_week + 1}).items():
        assert run(f"{name}(d)", {"d": times}).floats().tolist() == right.tolist()
    start = dt.datetime(2024, 7, 1, tzinfo=ZoneInfo(zone))
    assert run("d >= '2024-07-01'", {"d": times}, "where") == times.index[times >= start].tolist()
    since = run("d - '2024-07-01'", {"d": times})
    assert since.exact()[0] * since.tick * 86400 == (times[0] - start).total_seconds()


def test_dates_are_built_and_subtracted_across_ticks():
    table = {"Year": [1969, 2024], "Month": [12, 2], "d": np.array(["1970", "NaT"], "M8[ns]")}
    assert run("date(Year, Month, day=29)", table).exact() == [-3, 19782]
    since = run("d - date(Year, Month)", table)
    assert (since.kind, since.exact()[0] * since.tick, since.exact()[1]) == ("duration", 31, None)
    assert run("date(Year, Month) < '1969-12-01T00:00:00.5'", table, "where") == [0]
    uses = parse_formula("year(d) > Year and Month = 'May'", list(table), "where").uses
    assert uses == {"d": "date", "Year": "number", "Month": "text"}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("2t", "never implied"), ("4pi*t", "never implied"), ("t(t+1)", "never implied"),
        ("log(t)", "ambiguous"), ("tmep + 1", 'mean "temp'), ("2019-2020", "neither a column"),
        ("L / m", 'resembles the column "L / cm"'), ("t > 1", "not a condition"), ("(t", "missing"),
        ("t + 9^9^9", "range"), ("t*1e999999999", "range"), ("((t^9)^9)^9", "too high"),
        ("(" * 10_000, "at most 2000"), ("(" * 900 + "t", "deep"), ("t" + "+t" * 900, "deep"),
        ("t" + "²" * 900, "range"), ("__import__('os')", "no function"), ("v + 1", "any of"),
        ("ln(t)", r"index 1\. ln\(0\) is not"), ("exp(-1/t)", "index 1. This divides by zero"),
        ("sqrt(t - 1)", r"index 1\. sqrt\(-1\)"), ("exp(t*999)", "index 0.*range"),
        ("(t*1e200)^2", "index 0.*range"), ("date(2023, 2, 29*t)", "no date"), ("t/0", "by zero"),
        ("year(t)", "needs a date"), ("t + 'a'", "Quoted"), ("date(t, t)*2", "subtracted"),
    ],
    ids=lambda text: text[:20],
)  # fmt: skip
def test_a_mistake_is_named(text, said):
    names = ["t", "temp (°C)", "L / cm", "L", "m", "v (m/s)", "v (km/h)"]
    with pytest.raises(InputError, match=said):
        run(text, {name: [1, 0] for name in names}).floats()


def test_the_caret_stands_under_the_mistake_after_wide_characters():
    with pytest.raises(InputError) as caught:
        parse_formula("温度 + 圧カ計", ["温度", "圧力計"], "x")
    problem, *shown = caught.value.phrase.say("ja").split("\n")
    assert "圧力計" in problem
    assert shown == ["  温度 + 圧カ計", "         ^"]


def test_a_unit_is_given_only_where_it_is_certain():
    names = ["t (s)", "d (m)", "temp (°C)", "n", "age (yr BP)", "P (dBm)", "h (m a.s.l.)"]
    units = {"t - 5": "s", "t^2": "s²", "d/t": "m/s", "1/t": "1/s", "abs(-t)": "s"}
    units |= dict.fromkeys(["1950 - age", "P - 30", "h - 120"])
    units |= dict.fromkeys(["t/60", "temp + 273.15", "1/(temp + 273.15)", "ln(t)", "t + d", "t*n"])
    assert {text: parse_formula(text, names, "x").unit for text in units} == units
    assert parse_formula("2*`t (s)`", names, "x").label == "2*t"


def test_a_derived_quantity_has_a_name_exact_values_and_printable_derivatives():
    g = parse_derived("g (cm/s^2) = 4*pi^2/slope")
    assert (g.name, g.unit, written(g.by_a), written(g.by_b)) == ("g", "cm/s^2", "-4*pi^2/a^2", "0")
    addition = parse_derived("b/a")
    assert addition.at(F(3), F(7, 10)) == (F(7, 30), F(-7, 90), F(1, 3))
    assert np.isnan(addition.over(np.array([0.0, 1]), np.ones(2))).tolist() == [[True, False]] * 3
    for text, said in ("1/a", "by zero"), ("sqrt(a)", "derivative"), ("c", "slope"), ("2", "slope"):
        with pytest.raises(InputError, match=said):
            parse_derived(text).at(F(0), F(1))


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("a^b - 2^a/b^-2", lambda a, b: a**b - 2**a / b**-2),
        ("ln(a*b)*log10(b) + exp(-a)", lambda a, b: np.log(a * b) * np.log10(b) + np.exp(-a)),
        ("sqrt(a)/abs(-b) - 3*a^3", lambda a, b: np.sqrt(a) / b - 3 * a**3),
        ("sin(a)*cos(b)-tan(radians(a))", lambda a, b: np.sin(a) * np.cos(b) - np.tan(a * DEGREE)),
    ],
)
def test_derivatives_are_those_of_a_complex_step(text, function):
    a, b, derived = 1.3, 0.7, parse_derived(text)
    steps = [function(a + 1e-99j, b).imag * 1e99, function(a, b + 1e-99j).imag * 1e99]
    assert derived.at(a, b) == pytest.approx([function(a, b), *steps], 1e-13)
    assert parse_derived(written(derived.by_a)).at(a, b)[0] == pytest.approx(steps[0], 1e-13)


def test_numpy_alone_is_enough():
    code = """if True:
        import sys
        sys.modules.update(dict.fromkeys(["polars", "numba", "pandas", "pyarrow", "scipy"]))
        from leastline.inputs.formulas import derived, over_columns
        f = over_columns.parse_formula("s = 'a' and t > 1", ["s", "t"], "where")
        assert f.keeps(f.bound({"s": ["a", "a"], "t": [1, 2]}, range(2))).tolist() == [False, True]
    """
    subprocess.run([sys.executable, "-c", code], check=True)


def written(node, binding=0):
    """A derived quantity's tree as plain text, with the brackets that it needs."""
    if node.op == "number":
        text = repr(float(node.value)).removesuffix(".0")
        return f"({text})" if node.value < 0 else text
    if node.op not in BINDING:
        return f"{node.op}({written(node.args[0])})" if node.args else str(node.value or node.op)
    own, power = BINDING[node.op], node.op == "^"
    if node.op == "neg":
        own = BINDING["*"]
        text = "-" + written(node.args[0], own)
    else:
        sign = f" {node.op} " if node.op in "+-" else node.op
        text = written(node.args[0], own + power) + sign + written(node.args[1], own + (not power))
    return f"({text})" if own < binding else text
