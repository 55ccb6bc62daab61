"""Formulas and `--where` on files: what is read, what is refused, and in which order."""

import csv
import io
import json
import math
from fractions import Fraction as F

import numpy as np
import polars as pl
import pytest

import leastline as ll

PENDULUM = "L (cm),t10 (s)\n20,9.0\n30,11.1\n40,12.7\n50,19.2\n60,15.6\n"
LENGTHS, TIMES = [20, 30, 40, 50, 60], ["9.0", "11.1", "12.7", "19.2", "15.6"]
SQUARES = [(F(t) / 10) ** 2 for t in TIMES]
PLATE = (
    "kind,conc,signal\nstd,1,2.1\nsample,?,4.4\nstd,2,3.9\nblank,0,0\nsample,?,over\nstd,4,8.3\n"
)


def test_typed_numbers_stay_exact_and_x_is_the_column_left(fit):
    outcome = fit(PENDULUM, "-y", "(t10/10)^2")
    outcome.is_line_of(LENGTHS, SQUARES)
    assert (outcome.values["x"], outcome.values["y"]) == ("L (cm)", "(t10/10)^2")
    fit(PENDULUM, "-x", "L/3").is_line_of([F(n, 3) for n in LENGTHS], TIMES)
    fit("V,I\n1,2\n2,3\n4,5\n", "-y", "V/I").is_refusal("no one column for -x")


def test_row_counts_data_rows_before_any_is_left_out(fit):
    outcome = fit(PENDULUM, "-y", "(t10/10)^2", "--where", "row != 4")
    outcome.is_line_of([20, 30, 40, 60], SQUARES[:3] + SQUARES[4:])
    assert outcome.values["dropped"] == 0
    fit("v\n3\n5\n6\n", "-x", "row").is_line_of([1, 2, 3], [3, 5, 6])
    table = "a,v\n7,3\n7,4x\n7,5\n7,9\n"
    fit(table, "-x", "row", "-y", "v", "--skip-bad-rows").is_line_of([1, 3, 4], [3, 5, 9])


def test_a_condition_on_typed_numbers_is_exact(fit):
    table = "a,b\n0.1,0.2\n0.2,0.1\n0.3,0.1\n0,0.3\n"
    fit(table, "--where", "a + b == 0.3").is_line_of(["0.1", "0.2", 0], ["0.2", "0.1", "0.3"])


def test_a_column_in_a_condition_is_still_a_candidate(fit):
    fit("t,a,b\n1,2,3\n2,3,5\n3,5,6\n", "--where", "t > 1").is_refusal("Choose two")


def test_x_and_y_in_a_condition_are_worked_out_only_where_needed(fit):
    options = "-x", "conc", "-y", "ln(signal)", "--where", "kind == 'std' and y > 1"
    fit(PLATE, *options).is_line_of([2, 4], [math.log(3.9), math.log(8.3)])


def test_rows_left_out_need_not_be_readable(fit):
    columns = "-x", "conc", "-y", "signal", "--where"
    for condition in "kind == 'std'", "kind != 'sample' and conc > 0":
        outcome = fit(PLATE, *columns, condition)
        outcome.is_line_of([1, 2, 4], ["2.1", "3.9", "8.3"])
        assert (outcome.values["dropped"], outcome.said) == (0, "")


def test_a_bad_cell_stops_where_the_row_is_or_may_be_kept(fit):
    table = "t,v\n1,2\n2,3\n3x,5\n4,6\n5,7y\n6,9\n"
    fit(table, "--where", "row != 3").is_refusal("line 6", "7y")
    fit(table, "--where", "t < 5").is_refusal("line 4", "3x")
    skipped = fit(table, "--where", "t < 5", "--skip-bad-rows")
    skipped.is_line_of([1, 2, 4], [2, 3, 6])
    assert "Bad rows left out: 1" in skipped.said
    ragged = "t,v\n1,2\n2,3\n7,5,5\n4,6\n5,7\n"
    fit(ragged, "--where", "t < 5").is_refusal("line 4")
    fit(ragged, "--where", "row != 3").is_line_of([1, 2, 4, 5], [2, 3, 6, 7])


def test_fill_values_are_judged_after_where_and_under_formulas(fit):
    table = "t,a,b\n1,2,1\n2,3,1\n3,4,-999\n4,6,2\n"
    fit(table, "-x", "t", "-y", "a - b").is_refusal("-999", "line 4")
    fit(table, "-x", "t", "-y", "a - b", "--where", "b > 0").is_line_of([1, 2, 4], [1, 2, 4])


def test_totals_are_found_among_the_raw_columns(fit):
    table = "item,a,b\np,1,2\nq,2,5\nr,4,6\ns,7,9\nt,8,13\n{},22,35\n"
    options = "-x", "a^2", "-y", "b/2", "--where", "a > 1"
    halves = [F(n, 2) for n in (5, 6, 9, 13)]
    fit(table.format("Total"), *options).is_line_of([4, 16, 49, 64], halves)
    fit(table.format("u"), *options).is_refusal("line 7")


def test_units_beside_and_clocks_are_judged_after_where(fit):
    table = "t,m,unit\n1,2,mg\n2,3,kg\n3,5,mg\n4,6,mg\n"
    fit(table, "--where", "t > 0").is_refusal("3 kg")
    fit(table, "--where", "unit == 'mg'").is_line_of([1, 3, 4], [2, 5, 6])
    times = ["00:30", "01:00", "01:30", "01:00", "01:30", "02:00", "02:30", "03:00"]
    log = "time,v\n" + "".join(f"2024-11-03 {t},{i}\n" for i, t in enumerate(times))
    assert fit(log).status == 1
    assert fit(log, "--where", "time >= '2024-11-03 02:00'").values["n"] == 3


def test_dates_are_built_compared_and_predicted_at(fit):
    table = "Year,Month,level\n1992,12,9\n1993,1,1\n1993,2,2\n1993,3,4\n"
    options = "-x", "date(Year, Month)", "--where", "Year >= 1993", "--predict", "1993-02-01"
    values = fit(table, *options).values
    slope, intercept = np.polyfit([0, 31, 59], [1, 2, 4], 1)
    assert values["slope"] == pytest.approx(slope)
    assert values["predictions"][0]["y"] == pytest.approx(31 * slope + intercept)
    table = "day,T,v\n01/02/2024,1,2\n02/02/2024,2,3\n01/03/2024,4,7\n"
    options = "-x", "T", "-y", "v", "--where", "day < '2024-02-15'", "--date-format", "%d/%m/%Y"
    fit(table, *options).is_line_of([1, 2], [2, 3])


def test_predict_takes_values_of_the_formula(fit):
    values = fit("c,v\n10%,1\n20%,2\n50%,5\n", "-x", "c*2", "--predict", "60").values
    assert values["predictions"][0]["y"] == 3


def test_sigma_is_a_constant_only_with_a_decimal_point(fit):
    fit(PENDULUM, "--sigma", "2").is_refusal("2.0", '"t10 (s)"')
    expected = ll.fit(LENGTHS, list(map(F, TIMES)), sigma=2.0)
    assert fit(PENDULUM, "--sigma", "2.0").values["slope_stderr"] == expected.slope_stderr


def test_a_name_means_one_column_alone_and_in_a_formula(fit):
    table = "t,T (K),v\n1,300,2\n2,310,3\n4,330,7\n"
    for x in "T", "T + 0":
        fit(table, "-x", x, "-y", "v").is_line_of([300, 310, 330], [2, 3, 7])
        fit(table.replace("t,", "T (°C),"), "-x", x, "-y", "v").is_refusal("could be any of")


def test_the_header_is_found_by_the_names_in_a_formula(fit):
    table = "L,t\nlength,time\n1,2\n2,3\n4,7\n"
    fit(table, "-x", "L", "-y", "t^2").is_line_of([1, 2, 4], [4, 9, 49])


def test_no_row_kept_is_no_line(fit):
    fit(PENDULUM, "--where", "L > 99").is_refusal("No row meets")
    fit(PLATE, "-x", "2", "-y", "3", "--by", "kind", "--where", "row > 99").is_refusal("No row")


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_many_blocks_and_files_give_the_bits_of_memory(tmp_path, kind):
    rng, n = np.random.default_rng(3), 12_000
    frame = pl.DataFrame({"a": rng.random(n), "b": rng.random(n), "k": rng.choice(["p", "q"], n)})
    for name, part in ("1", frame[:11_900]), ("2", frame[11_900:]):
        getattr(part, f"write_{kind}")(tmp_path / f"{name}.{kind}")
    where = "k == 'p' and (row < 200 or row > 11800)"
    options = {"x": "row/7", "y": "ln(a) + b", "weights": "1/x", "where": where, "stderr": "hc3"}
    read, held = (ll.fit(data=data, **options) for data in (ll.read(tmp_path / "*"), frame))
    assert read.sums == held.sums
    assert read.slope_stderr == pytest.approx(held.slope_stderr, rel=1e-13)
    np.testing.assert_array_equal(read.residuals, held.residuals)


def test_residuals_and_unknowns_keep_their_rows(cli):
    options = "fit", "-", "-x", "ln(conc)", "-y", "ln(signal)", "--where", "kind == 'std'"
    rows = list(csv.DictReader(io.StringIO(cli(*options, "--residuals", "-", input=PLATE).stdout)))
    assert [(row["row"], row["conc"]) for row in rows] == [("1", "1"), ("3", "2"), ("6", "4")]
    found = cli(*options, "--save-unknowns", "-", input=PLATE)
    rows = list(csv.DictReader(io.StringIO(found.stdout)))
    assert [row["kind"] for row in rows] == ["std", "sample", "std", "std"], found.stderr
    slope, intercept = np.polyfit(np.log([1, 2, 4]), np.log([2.1, 3.9, 8.3]), 1)
    assert float(rows[1]["x_found"]) == pytest.approx((math.log(4.4) - intercept) / slope)


def test_groups_by_a_formula(cli):
    table = "day,v\n2020-01-01,1\n2020-07-01,9\n2021-01-01,2\n2021-07-01,12\n"
    lines = json.loads(
        cli("fit", "-", "--by", "month(day)", "--format", "json", input=table).stdout
    )
    assert [line["slope"] for line in lines] == pytest.approx([1 / 366, 3 / 365])


def test_unknowns_hold_a_group_that_where_left_out(cli):
    options = "-x", "conc", "-y", "signal", "--by", "kind", "--where", "kind == 'std'"
    found = cli("fit", "-", *options, "--save-unknowns", "-", input=PLATE)
    rows = list(csv.DictReader(io.StringIO(found.stdout)))
    assert [bool(row["x_found"]) for row in rows] == [True, False, True, False, True]


def test_a_label_keeps_a_name_with_signs_together(fit):
    assert fit("L / cm,T / s\n1,2\n2,3\n4,5\n", "-y", "`T / s`²").values["y"] == "(T / s)²"


@pytest.mark.parametrize("words", [("true", "false"), ("TRUE", "False"), ("1", "0")])
def test_true_and_false_are_read_as_files_spell_them(fit, words):
    table = "x,y,ok\n1,2,{0}\n2,9,{1}\n3,5,{0}\n4,1,\n5,9,{0}\n".format(*words)
    for where in "ok == true", "false != ok", "ok == true and y > 2*false":
        fit(table, "-x", "x", "-y", "y", "--where", where).is_line_of([1, 3, 5], [2, 5, 9])


def test_dates_give_no_weight(fit):
    table = "day,y\n2024-01-01,1\n2024-01-02,3\n2024-01-04,4\n"
    fit(table, "--weights", "1/x").is_refusal("A weight or sigma cannot")


def test_a_slip_in_an_upright_table_draws_no_advice_to_transpose(tmp_path):
    (tmp_path / "t.csv").write_text("well,c,A\nA1,1,2\nA2,2,3\nA3,4,5\n")
    with pytest.raises(ll.InputError, match="no column") as refusal:
        ll.fit("c", "A", data=ll.read(tmp_path / "t.csv"), where="kind == 1")
    assert "transpose" not in str(refusal.value)
