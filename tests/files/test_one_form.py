"""A column has one unit, one decimal mark and one order of dates, in all its rows and files."""

from datetime import date
from pathlib import Path

import pytest
from written import column, dated, days


@pytest.fixture
def fit_files(fit):
    def run(contents, *options):
        names = [f"{letter}.csv" for letter in "abc"[: len(contents)]]
        for name, content in zip(names, contents, strict=True):
            Path(name).write_text(content, "utf-8")
        return fit(Path(names[0]), *names[1:], *options)

    return run


@pytest.mark.parametrize("separator", [",", ";", "\t", "   "])
@pytest.mark.parametrize("unit", [" mV", "V", "s", " °C", "℃", " µg/mL", " m/s²", "個", " eV", "%"])
def test_a_unit_in_every_cell_becomes_the_unit_of_the_column(fit, separator, unit):
    rows = [("x", "y"), *((f"{x} mg", f"{y}{unit}") for x, y in [(1, 12), (2, 15.5), (4, 19)])]
    outcome = fit("".join(separator.join(row) + "\n" for row in rows))
    outcome.is_line_of([1, 2, 4], [12, 15.5, 19])
    assert (outcome.values["x"], outcome.values["y"]) == ("x (mg)", f"y ({unit.strip()})")


@pytest.mark.parametrize(
    ("cells", "meant"),
    [
        (["0", "5%", "7%"], "0 5 7"),
        (["$1,000", "2,500.5", "$7"], "1000 2500.5 7"),
        (["¥100", "200円", "300 JPY"], "100 200 300"),
        (["1 apple", "2 apples", "5 apples"], "1 2 5"),
        (["1,5 kg", "-2,25 kg", "1 000 kg"], "1.5 -2.25 1000"),
        (["1.5×10^-2", "2×10⁻³", "3.25 x 10^3"], ".015 .002 3250"),
        (["1*10^3", "-2*10**2", "1.500×10¹²"], "1000 -200 1.5e12"),
        (["1,5·10^3", "2,5×10^(-1)", "7×10-2"], "1500 .25 .07"),
        (["1.5D+03", "2.5d-1", "1.0D0"], "1500 .25 1"),
        (["1×10³ Pa", "2e3 Pa", "4000 Pa"], "1000 2000 4000"),
        (["1", "1.414", "2"], "1 1.414 2"),
        (["125.125", "126", "126.875"], "125.125 126 126.875"),
    ],
)
def test_cells_that_differ_only_in_spelling_are_one_column(fit, cells, meant):
    fit(column(cells)).is_line_of(range(3), meant.split())


@pytest.mark.parametrize(
    "cells",
    [
        ["10%", "20%", "0.4", "50%"],
        ["0.1", "0.2", "40%", "0.5"],
        ["$10", "$20", "€37", "$50"],
        ["10", "20", "€37", "50"],
        ["$10", "20", "€37", "50"],
        ["1 mW", "2 mW", "3 MW", "4 mW"],
        ["1 mg", "2 mg", "3", "4 mg"],
        ["1", "2", "3 mg", "4"],
        ["1", "2", "1O", "4"],
        ["1 g", "2 g", "12a", "4 g"],
        ["1", "2", "1D2", "4"],
        ["1", "2", "2×103", "4"],
    ],
)
def test_a_cell_in_another_unit_is_named(fit, cells):
    fit(column(cells)).is_refusal('"data.csv", line 4', f'"{cells[2]}"')


@pytest.mark.parametrize("end", ["O", "a", " PM", "月"])
def test_a_slip_or_a_part_of_a_date_is_no_unit_even_in_every_cell(fit, end):
    fit(column(f"{n}{end}" for n in (12, 1, 2))).is_refusal(f'"12{end}"')


def test_a_last_row_in_other_units_is_no_footnote(fit, small_blocks):
    rows = "".join(f"{i} mg,{i * i} mV\n" for i in range(300))
    fit("x,y\n" + rows).is_line_of(range(300), [i * i for i in range(300)])
    fit("x,y\n" + rows + "1 g,2 V\n").is_refusal("line 302", '"1 g"')
    fit("x,y\n" + rows + "".join(f"{i},7\n" for i in range(1, 300))).is_refusal("line 302")


def test_a_name_that_is_a_quantity_stays_a_name(fit):
    outcome = fit("t,450 nm\n1,2\n2,5\n4,6\n")
    outcome.is_line_of([1, 2, 4], [2, 5, 6])
    assert outcome.values["y"] == "450 nm"


def test_a_prediction_may_repeat_the_unit_but_not_change_it(fit):
    content = "x (mg),y\n1 mg,2\n2 mg,4\n4 mg,8\n"
    outcome = fit(content, "--predict", "3", "--predict", "5 mg")
    assert [each["y"] for each in outcome.values["predictions"]] == [6, 10]
    assert outcome.values["x"] == "x (mg)"
    fit(content, "--predict", "5 g").is_refusal("--predict", "unit")


@pytest.mark.parametrize("cells", [["998", "1.002", "1.006"], ["1.001 €", "1.002 €", "1.006 €"]])
def test_points_that_may_mark_thousands_stop_the_fit(fit, cells):
    content = column(cells, "\t")
    fit(content).is_refusal('"data.csv", line', '--decimal ","')
    meant = [cell.strip(" €").replace(".", "") for cell in cells]
    fit(content, "--decimal", ",").is_line_of(range(3), meant)


@pytest.mark.parametrize("step", [1, -1])
def test_one_file_cannot_assume_the_mark_that_another_disproves(fit_files, step):
    contents = ["t\ty\n1\t998,5\n2\t999,5\n", "t\ty\n3\t1.000\n4\t1.002\n"][::step]
    fit_files(contents).is_refusal('line 2, column "y": "1.000"', "--decimal")
    fit_files(contents, "--decimal", ",").is_line_of([1, 2, 3, 4], [998.5, 999.5, 1000, 1002])


def test_an_earlier_file_settles_the_mark_and_the_order_of_dates(fit_files):
    fit_files(["t;y\n1;0,5\n2;1,5\n", "t;y\n3;2,125\n"]).is_line_of([1, 2, 3], [0.5, 1.5, 2.125])
    contents = [dated(["30/01/2020", "31/01/2020"]), dated(["01/02/2020", "02/02/2020"])]
    meant = days([date(2020, 1, 30), date(2020, 1, 31), date(2020, 2, 1), date(2020, 2, 2)])
    fit_files(contents).is_line_of(meant, [0, 1, 0, 1])
    fit_files([*contents, dated(["02/13/2020"])]).is_refusal('"b.csv", line 2', "--date-format")


@pytest.mark.parametrize("options", [(), ("-x", "1", "-y", "2"), ("-x", "t", "-y", "I")])
@pytest.mark.parametrize(
    "contents",
    [
        ["t,I (mA)\n1,1000\n2,2000\n", "t,I (A)\n3,3\n4,4\n"],
        ["t,I [mW]\n1,1000\n2,2000\n", "t,I [MW]\n3,3\n4,4\n"],
        ["t,I\ns,mA\n1,1000\n2,2000\n", "t,I\ns,A\n3,3\n4,4\n"],
        ["t,I\n1,1000 mA\n2,2000 mA\n", "t,I (A)\n3,3\n4,4\n"],
        ["t,I\n1,10%\n2,20%\n", "t,I\n3,0.3\n4,0.4\n"],
        ["t,I\n1,0.1\n2,0.2\n", "t,I\n3,30%\n4,40%\n"],
    ],
)
def test_files_in_different_units_are_refused(fit_files, contents, options):
    fit_files(contents, *options).is_refusal('"a.csv"', '"b.csv"', "unit")


@pytest.mark.parametrize(
    "names", [("T (℃)", "T [°C]"), ("T (K)", "T"), ("T (run 1)", "T (run 2)"), ("(s)", "(sec)")]
)
def test_names_that_do_not_disagree_on_the_unit_are_one_column(fit_files, names):
    contents = [f"t,{names[0]}\n1,2\n2,5\n", f"t,{names[1]}\n4,6\n"]
    fit_files(contents, "-x", "1", "-y", "2").is_line_of([1, 2, 4], [2, 5, 6])


def keyed(keys):
    return "k,x,y\n" + "".join(f"{key},{x},{x * x}\n" for x, key in enumerate(keys))


def test_keys_in_different_normal_forms_are_one_group(fit, small_blocks):
    outcome = fit(keyed(["が"] * 100 + ["か\u3099"] * 100), "--by", "k")
    assert [(group["k"], group["n"]) for group in outcome.values] == [("が", 200)]
    assert not outcome.said


@pytest.mark.parametrize("keys", [["A", "a"], ["A", "Ａ"], ["ｱ", "ア"]])
def test_keys_that_differ_in_case_or_width_stay_apart_with_a_note(fit, keys):
    outcome = fit(keyed(keys * 2), "--by", "k")
    assert {group["k"] for group in outcome.values} == set(keys)
    assert "case or width" in outcome.said


def test_keys_keep_their_units(fit):
    outcome = fit(keyed(["5 mg", "10 mg"] * 2), "--by", "k")
    assert {group["k"] for group in outcome.values} == {"5 mg", "10 mg"}


@pytest.mark.parametrize("rows", [4, 300])
def test_a_key_column_without_values_is_refused(fit, small_blocks, rows):
    fit(keyed([""] * rows), "--by", "k").is_refusal('column "k" has no values')
    assert len(fit(keyed([""] * rows + ["a"]), "--by", "k").values) == 2


@pytest.mark.parametrize("end", ["A", "回目", " left"])
def test_numbered_labels_are_no_third_column_of_numbers(fit, end):
    outcome = fit(keyed(f"{n}{end}" for n in (1, 2, 3)))
    outcome.is_line_of([0, 1, 2], [0, 1, 4])


@pytest.mark.parametrize(
    "content", ["x y\n1 12 mV\n2 15 mV\n4 {}\n", "x,y,u\n1,12,mV\n2,15,mV\n4,{}\n"]
)
def test_units_in_the_next_column_must_agree_too(fit, content):
    gap = content[1]
    fit(content.format(f"0.019{gap}V")).is_refusal("line 4", '"0.019 V"', '"12 mV"')
    fit(content.format(f"19{gap}mV")).is_line_of([1, 2, 4], [12, 15, 19])


@pytest.mark.parametrize("unit", ["m s-1", "mg/100 mL", "kJ mol⁻¹"])
def test_a_unit_may_have_several_words(fit, unit):
    fit(column(f"{y} {unit}" for y in (1, 2, 5))).is_line_of(range(3), [1, 2, 5])


def test_whole_numbers_in_an_earlier_file_speak_for_thousands(fit_files):
    contents = ["t\ty\n1\t998\n2\t999\n", "t\ty\n3\t1.000\n4\t1.002\n"]
    fit_files(contents).is_refusal('"b.csv", line 2', "--decimal")
