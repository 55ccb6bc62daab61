"""Tables whose rows are the variables."""

import json
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter

import leastline as ll

X, Y = ["1", "2.5", "4"], ["2", "4.1", "5"]
THREE = "Run 7\nt,1,2.5,4\nu,9,8,8\nv,2,4.1,5\n"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("x,1,2.5,4\ny,2,4.1,5\n", "x y"),
        ("y,2,4.1,5\nx,1,2.5,4\n", "x y"),
        ("t (s)\t1\t2.5\t4\nd (m)\t2\t4.1\t5\n", "t (s) d (m)"),
        ("t,s,1,2.5,4\nd,m,2,4.1,5\n", "t d"),
        ("t,1 s,2.5 s,4 s\nd,2 m,4.1 m,5 m\n", "t (s) d (m)"),
        ("Table 1,,,\n,,,\nx,1,2.5,4\ny,2,4.1,5\nSource: a book,,,\n", "x y"),
        ("Table 1, a spring\nDate,2024-01-05\n# by hand\nx, 1, 2.5, 4\ny, 2, 4.1, 5\n", "x y"),
        ("x;1;2,5;4\ny;2;4,1;5\n", "x y"),
        ("x 1 2,5 4\ny 2 4,1 5\n", "x y"),
        (
            "Table 2 of the 3 runs with a spring\nhung mass (g) 1 2.5 4\nlength 2 4.1 5\n",
            "hung mass (g) length",
        ),
        ("Table 1 Spring data\nt / s 1 2.5 4\nv / (m/s) 2 4.1 5\n", "t / s v / (m/s)"),
        ("x: 1, 2.5, 4\ny: 2, 4.1, 5\n", "x y"),
        ("x = 1 2.5 4\ny = 2 4.1 5\n", "x y"),
        ("表1\n電流 I [A]，１，２．５，４\n電圧 V [V]，２，４．１，５\n", "電流 I [A] 電圧 V [V]"),
        ("| x | 1 | 2.5 | 4 |\n|---|---|:-:|--:|\n| y | 2 | 4.1 | 5 |\n", "x y"),
        ("1/T,1,2.5,3,4,\nln k,2,4.1,,5,\n", "1/T ln k"),
    ],
)
def test_two_labelled_rows_are_x_and_y(fit, text, names):
    for options in [], ["--transpose"]:
        result = fit(text, *options)
        result.is_line_of(X, Y)
        assert f"{result.values['x']} {result.values['y']}" == names


@pytest.mark.parametrize(
    "text",
    [
        "name,a,b,c\nP,1,2,9\nQ,3,7,9\n",
        ",a,b,c\nP,1,2,9\nQ,3,7,9\n",
        "name,a,b\nP,1,2\nQ,3,7\n",
        "name,a,b,,,,\nP,1,2,9,9,9,9\nQ,3,7,9,9,9,9\n",
        "name a b c\nP 1 2 9\nQ 3 7 9\n",
        "# name,a,b,c\nP,1,2,9\nQ,3,7,9\n",
        "name,2019,2020,2021\nP,1,2,9\nQ,3,7,9\n",
        "P,1,2,9\nP,3,7,9\n",
        "P,1,2,2024-01-01\nQ,3,7,2024-01-02\n",
        "P,1,2,ok\nQ,3,7,ok\n",
        "0,1,2,9\n0,3,7,9\n",
    ],
)
def test_an_upright_table_of_two_rows_stays_upright(fit, text):
    fit(text, "-x", 2, "-y", 3).is_line_of([1, 3], [2, 7])


def test_two_rows_of_two_numbers_could_be_either(fit):
    fit("P,1,2\nQ,3,7\n").is_refusal("--transpose", "--header-row 0")
    fit("P,1,2\nQ,3,7\n", "--transpose").is_line_of([1, 2], [3, 7])
    fit("P,1,2\nQ,3,7\n", "--header-row", 0).is_line_of([1, 3], [2, 7])
    fit("x,1,2\ny,3,7\n").is_line_of([1, 2], [3, 7])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (THREE, []),
        (THREE, ["-x", "t", "-y", "v"]),
        ("trial,A,B,C\nt,1,2.5,4\nv,2,4.1,5\n", []),
        ("trial,A,B,C\nt,1,2.5,4\nv,2,4.1,5\n", ["-x", "t", "-y", "v"]),
        ("1,2.5,4\n2,4.1,5\n", []),
        ("x,1,2.5,4\ny,2,4.1,5\n", ["-x", 2, "-y", 3]),
        ("x,1,2.5,4\ny,3,4.1,5\n", ["-x", 2, "-y", 3]),
    ],
)
def test_a_horizontal_table_that_stops_names_the_option(fit, text, options):
    fit(text, *options).is_refusal("--transpose")


def test_an_upright_table_that_stops_does_not(fit):
    assert "--transpose" not in fit("a,b,c\n1,2,3\n2,3,5\n4,4,4\n5,1,1\n").said


def test_rows_are_chosen_as_columns_are(fit):
    fit(THREE, "--transpose", "-x", "t", "-y", "v").is_line_of(X, Y)
    fit(THREE, "--transpose", "-x", 1, "-y", 3, "--header-row", 1).is_line_of(X, Y)
    fit("Three plain words\nx 1 2.5 4\ny 2 4.1 5\n", "--transpose").is_line_of(X, Y)
    fit("1,2.5,4\n2,4.1,5\n", "--transpose").is_line_of(X, Y)
    assert fit("day,2024-01-01,2024-01-02,2024-01-04\ny,2,4,8\n").values["slope"] == 2
    groups = fit("k,P,P,Q,Q\nx,1,2,1,2\ny,1,3,1,4\n", "--transpose", "--by", "k").values
    assert [(line["k"], line["slope"]) for line in groups] == [("P", 2), ("Q", 3)]
    data = ll.read("data.csv", transpose=True)
    assert (data.columns, data.frame("x", "y")["y"].to_list()) == (["k", "x", "y"], [1, 3, 1, 4])
    with pytest.raises(ll.InputError, match="give transpose=True"):
        ll.fit("x", "y", data=ll.read("data.csv"))


def test_a_message_points_at_the_cell_as_it_is_seen(fit):
    text = "x,1,2.5,4,5\ny,2,4.1,5O,6\n"
    fit(text).is_refusal('"data.csv", column 4, row "y": "5O"')
    fit(text, "--lang", "ja").is_refusal('"data.csv" の 4 列目、行 "y"')
    fit("Title\nx 1 2 3 4\ny 2 4 5\n").is_refusal("line 3 has fewer cells")


def test_a_workbook_is_turned_too(fit):
    def saved(last):
        with xlsxwriter.Workbook("data.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.merge_range("Y1:AB1", "A spring")
            sheet.write_row("Y3", ["x", 1, 2.5, 4])
            sheet.write_row("Y4", ["y", 2, 4.1, last])
        return Path("data.xlsx")

    fit(saved(5)).is_line_of(X, Y)
    fit(saved("5O"), "--transpose").is_refusal('column AB, row "y"')


def test_what_cannot_be_turned_is_refused(fit):
    pl.DataFrame({"x": [1, 2], "y": [2, 4]}).write_parquet("data.parquet")
    fit(Path("data.parquet"), "--transpose").is_refusal("Leave out --transpose")
    fit("1,2\n" * 20_001, "--transpose").is_refusal("20,000 rows and 1,000,000 cells")
    fit("x,1,2,3\ny,2,4,5\nx,4,5\ny,7,8\n", "--transpose").is_refusal("line 3 starts the rows'")
    fit("", "--transpose").is_refusal("empty")


def test_a_long_pipe_is_read_whole(shell):
    line = "(echo x $(seq 15000); echo y $(seq 3 3 45000)) | leastline fit - --format json"
    result = json.loads(shell(line).stdout)
    assert (result["n"], result["slope"]) == (15000, 3)
