"""Rows that are not data never reach the line, and clean rows that resemble them do."""

import json
import random
import statistics
from decimal import Decimal
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter

import leastline

X, Y = [1, 2, 3, 4, 5, 7], [12, 15, 16, 19, 20, 25]
ROWS = "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))
NAMED = "".join(f"s{x},{x},{y}\n" for x, y in zip(X, Y, strict=True))
XY = "-x", "x", "-y", "y"


def rows_of(x, y, label=""):
    return "".join(f"{label}{a},{b}\n" for a, b in zip(x, y, strict=True))


TOTALS = {
    "last": ("x,y\n" + ROWS + "22,107\n", 8),
    "first": ("x,y\n22,107\n" + ROWS, 2),
    "in the middle": ("id,x,y\n" + NAMED.replace("s4", "Monde,22,107\ns4"), 5),
    "after a blank": ("id,x,y\n" + NAMED + "\nИтого,22,107\n", 9),
    "of hidden digits": ("id,x,y\n" + NAMED + "합계,23,108\n", 8),
    "above footnotes": ("id,x,y\n" + NAMED + ",22,107\n\nSource: us\n", 8),
    "with statistics": ("id,x,y\n" + NAMED + "Suma,22,107\nMedia,3.67,17.83\nDE,2.16,4.54\n", 8),
    "statistics alone": ("id,x,y\n" + NAMED + "Moyenne,3.67,17.83\nÉcart,2.16,4.54\n", 8),
    "statistics first": ("id,x,y\nMoyenne,3.67,17.83\nÉcart,2.16,4.54\n" + NAMED, 2),
    "subtotals": ("id,x,y\n" + NAMED.replace("s4", "A,6,43\ns4") + "B,16,64\nZ,22,107\n", 5),
    "headings": ("id,x,y\nZ,22,107\nA,6,43\n" + NAMED.replace("s4", "B,16,64\ns4"), 2),
}


@pytest.mark.parametrize(("content", "line"), TOTALS.values(), ids=TOTALS)
def test_a_total_is_found_by_its_arithmetic(fit, content, line):
    fit(content, *XY).is_refusal(f"line {line} ", "--drop-totals", "--keep-totals")
    fit(content, *XY, "--drop-totals").is_line_of(X, Y)


def test_rows_that_look_like_totals_can_be_kept(fit):
    fit("x,y\n" + ROWS + "22,107\n", "--keep-totals").is_line_of([*X, 22], [*Y, 107])
    fit("x,y\n" + ROWS, "--keep-totals", "--drop-totals").is_refusal("not both")


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (["1", "2", "3", "4", "5"], ["2.1", "3.9", "6.2", "7.8", "10.1"]),
        (["1", "2", "3", "4"], ["3", "1", "4", "2"]),
        (["-1.25", "3.5", "-4.75", "2.25", "1.5"], ["0.31", "-0.72", "0.55", "-0.18", "0.47"]),
        (["120", "15", "20", "11", "9"], ["-5.5", "2.5", "1.25", "0.5", "1.75"]),
    ],
)
def test_a_total_is_found_whatever_the_shape_of_the_data(fit, x, y):
    content = "x,y\n" + rows_of([*x, sum(map(Decimal, x))], [*y, sum(map(Decimal, y))])
    fit(content).is_refusal("--drop-totals")
    fit(content, "--drop-totals").is_line_of(x, y)


def test_a_total_of_a_few_rows_among_others_is_found_by_its_digits(fit):
    x = ["71.25", "15.31", "22.47", "18.02", "31.96", "12.58", "44.19"]
    y = ["3.512", "9.118", "4.307", "7.754", "1.963", "8.226", "5.071"]
    content = "x,y\n" + rows_of([*x[:5], "87.76", *x[5:]], [*y[:5], "23.142", *y[5:]])
    fit(content).is_refusal("line 7")
    fit(content, "--drop-totals").is_line_of(x, y)


def test_a_total_counts_rows_with_gaps(fit):
    fit("x,y\n" + ROWS + "8,\n30,107\n").is_refusal("line 9")


@pytest.mark.parametrize("label", ["Total", "Ogółem"])
@pytest.mark.parametrize("format", ["parquet", "ipc", "ndjson", "xlsx"])
def test_a_total_is_found_in_every_format(fit, format, label):
    frame = pl.DataFrame({"id": [*"abcdef", label], "x": [*X, 22], "y": [*Y, 107]})
    frame.write_excel("t.xlsx") if format == "xlsx" else getattr(frame, f"write_{format}")("t.xlsx")
    if label == "Total":
        outcome = fit(Path("t.xlsx"), *XY)
        outcome.is_line_of(X, Y)
        assert "Left out as a total" in outcome.said
    else:
        fit(Path("t.xlsx"), *XY).is_refusal("--drop-totals")
        fit(Path("t.xlsx"), *XY, "--drop-totals").is_line_of(X, Y)


def test_a_total_may_cover_the_files_before_it(fit):
    Path("b.csv").write_text("x,y\n" + rows_of(X[3:], Y[3:]) + "22,107\n")
    first = "x,y\n" + rows_of(X[:3], Y[:3])
    fit(first, "b.csv").is_refusal('"b.csv", line 5')
    fit(first, "b.csv", "--drop-totals").is_line_of(X, Y)


@pytest.mark.parametrize(
    "below",
    [
        "Median,3.5,17.5\n",
        "Std Dev,2.16,4.54\nCount,6,6\n",
        "Min,1,12\nMax,7,25\n",
        "All,22,107\n",
        "Total,3.67,107\n",
        "Total,30,150\n",
        "Total,,107\n",
    ],
)
def test_a_label_that_the_numbers_bear_out_needs_no_option(fit, below):
    outcome = fit("id,x,y\n" + NAMED + below, *XY)
    outcome.is_line_of(X, Y)
    assert "line 8" in outcome.said


@pytest.mark.parametrize("label", ["Total", "Mean", "Total Gym", "Overall", "Median"])
def test_a_label_that_the_numbers_do_not_bear_out_stops(fit, label):
    content = "id,x,y\n" + NAMED + f"{label},6,22\n"
    fit(content, *XY).is_refusal("line 8", "--drop-totals", "--keep-totals")
    fit(content, *XY, "--keep-totals").is_line_of([*X, 6], [*Y, 22])
    fit(content, *XY, "--drop-totals").is_line_of(X, Y)


@pytest.mark.parametrize("label", ["Max", "SD", "N"])
def test_a_name_in_the_last_row_is_data(fit, label):
    fit("id,x,y\n" + NAMED + f"{label},6,22\n", *XY).is_line_of([*X, 6], [*Y, 22])


LONG_X = [(37 * at) % 101 + 1 for at in range(400)]
LONG_Y = [(7 * x) % 31 + x + 50 for x in LONG_X]


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("place", [0, 200, 400])
def test_a_total_is_found_anywhere_in_a_long_pipe(fit, place):
    lines = rows_of(LONG_X, LONG_Y).splitlines(keepends=True)
    lines.insert(place, f"{sum(LONG_X)},{sum(LONG_Y)}\n")
    content = "x,y\n" + "".join(lines)
    fit(Path("-"), input=content).is_refusal(f"line {place + 2} ")
    fit(Path("-"), "--drop-totals", input=content).is_line_of(LONG_X, LONG_Y)


@pytest.mark.usefixtures("small_blocks")
def test_statistics_below_a_long_table_never_pass(fit):
    x, y = statistics.median(LONG_X), statistics.median(LONG_Y)
    content = "id,x,y\n" + rows_of(LONG_X, LONG_Y, "s,") + f"Median,{x},{y}\nCount,400,400\n"
    fit(content).is_refusal("line 402")
    fit(content, "--drop-totals").is_line_of(LONG_X, LONG_Y)


OTHER = "20,-6\n12,9\n15,1\n"
STACKED = {
    "title and header": "\nYearly\nx,y\n",
    "title, header and no blank": "Yearly\nx,y\n",
    "commented title": "# run 2\nx,y\n",
    "other names": "\na,b\n",
    "other names and no blank": "a,b\n",
    "one other name": "x,z\n",
    "title alone": "\nRun 2\n",
    "footnotes between": "Source: us\n\n\nTable 2,\nx,y\n",
}


@pytest.mark.parametrize("between", STACKED.values(), ids=STACKED)
@pytest.mark.parametrize("options", [(), ("--skip-bad-rows",)])
def test_a_second_table_is_never_pooled(fit, between, options):
    content = "x,y\n" + ROWS + between + OTHER
    fit(content, *options).is_refusal("another table", "--table 1", "--table 2")
    fit(content, *options, "--table", 1).is_line_of(X, Y)
    fit(content, *options, "--table", 2).is_line_of([20, 12, 15], [-6, 9, 1])
    fit(content, *options, "--table", 3).is_refusal("no table 3")


def test_tables_may_differ_in_shape(fit):
    content = (
        "Small\na,b\n" + OTHER + "\nLarge\nid,x,y\n" + NAMED + "\nLast\nid,x,y\nq,1,1\nr,2,3\n"
    )
    fit(content).is_refusal("--table")
    fit(content, "--table", 1).is_line_of([20, 12, 15], [-6, 9, 1])
    fit(content, "--table", 2).is_line_of(X, Y)
    fit(content, *XY).is_refusal("--table 2", "--table 3")
    fit(content, *XY, "--table", 3).is_line_of([1, 2], [1, 3])


@pytest.mark.parametrize("header", ["area,2019,2020", "area,2021,2022", ",2021,2022"])
def test_tables_under_years_are_told_apart(fit, header):
    content = f"Sales\narea,2019,2020\n{NAMED}\nCosts\n{header}\na,9,1\nb,3,8\n"
    fit(content, "-x", 2, "-y", 3).is_refusal("line 10", "--table 1")
    fit(content, "-x", 2, "-y", 3, "--table", 1).is_line_of(X, Y)
    fit(content, "-x", 2, "-y", 3, "--table", 2).is_line_of([9, 3], [1, 8])


def test_a_sheet_may_hold_several_tables(fit):
    with xlsxwriter.Workbook("book.xlsx") as book:
        rows = [["x", "y"], *zip(X, Y, strict=True), [], ["More"], ["x", "y"], [9, 1], [3, 8]]
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 1, row)
    fit(Path("book.xlsx")).is_refusal("row 9", "--table 2")
    fit(Path("book.xlsx"), "--table", 1).is_line_of(X, Y)
    fit(Path("book.xlsx"), "--table", 2).is_line_of([9, 3], [1, 8])


@pytest.mark.usefixtures("small_blocks")
def test_a_table_is_found_far_down_a_pipe(fit):
    content = "x,y\n" + rows_of(LONG_X, LONG_Y) + "\nMore\nx,y\n" + rows_of(LONG_Y, LONG_X)
    fit(Path("-"), "--skip-bad-rows", input=content).is_refusal("line 403")
    fit(Path("-"), "--table", 1, input=content).is_line_of(LONG_X, LONG_Y)
    fit(Path("-"), "--table", 2, input=content).is_line_of(LONG_Y, LONG_X)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("header", ["id,x,y\n", "id,x,y\n,s,m\n", "# id,x,y\n", "area,2019,2020\n"])
@pytest.mark.parametrize("blank", ["", "\n"])
def test_a_repeated_header_continues_its_table(fit, header, blank):
    pages = [rows_of(LONG_X[at : at + 80], LONG_Y[at : at + 80], "s,") for at in range(0, 400, 80)]
    fit(blank.join(header + page for page in pages)).is_line_of(LONG_X, LONG_Y)


def test_sections_of_one_table_stay_together(fit):
    content = "id,x,y\nNorth,,\n" + NAMED.replace("s4", "\nSouth,,\ns4")
    fit(content, *XY).is_line_of(X, Y)


@pytest.mark.parametrize(
    "footer",
    [
        "\nGain,6\n",
        "[Settings]\nStart,500 nm\nPoints,6\nRange,0,10\n",
        "Operator,Sato\nDate,2024-01-05\nPoints,6\n",
        "Gain,6\nSpeed,100\n",
        "\n##### Extended Information\n[Comments]\nBand,0.5 nm\nScans,3\n",
    ],
)
def test_settings_below_the_table_need_no_option(fit, footer):
    fit("x,y\n" + ROWS + footer).is_line_of(X, Y)


@pytest.mark.parametrize("footer", ["\n8,2x\n", "\n8x,27\n", "Note\n8,2x\n"])
def test_a_typo_below_a_gap_is_no_setting(fit, footer):
    fit("x,y\n" + ROWS + footer).is_refusal("x")


@pytest.mark.parametrize(
    "content",
    [
        "x y\n" + ROWS.replace(",", " ").replace("20", "20 checked twice (2020)"),
        "x y\n" + ROWS.replace(",", " ").replace("\n", " ok\n").replace("20 ok", "20 not so"),
        "x y note\n" + ROWS.replace(",", " ").replace("20", "20 re-run"),
        "x y\n" + ROWS.replace(",", " ").replace("20", "20 # odd"),
        "x,y,site\n" + ROWS.replace("20", "20,a"),
        "x,y,note\n" + ROWS.replace("\n", ",ok\n", 4),
    ],
)
def test_remarks_may_follow_some_rows(fit, content):
    fit(content, *XY).is_line_of(X, Y)


@pytest.mark.parametrize("after", ["000", "x 10^3", "e-3", "million", "mV"])
def test_what_would_scale_a_value_is_no_remark(fit, after):
    fit("x y\n" + ROWS.replace(",", " ").replace("20", f"20 {after}"), *XY).is_refusal("line 6")


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("site", ["a", '"a, b"', '5" pipe', ""])
@pytest.mark.parametrize("place", [3, 300, 400])
def test_a_row_that_was_cut_short_stops_the_run(fit, site, place):
    lines = [f"{x},{y},{site}\n" for x, y in zip(LONG_X, LONG_Y, strict=True)]
    lines.insert(place, "8,10\n")
    content = "x,y,site\n" + "".join(lines).strip()
    fit(content, *XY).is_refusal(f"line {place + 2} ", "cut short", "--skip-bad-rows")
    fit(content, *XY, "--skip-bad-rows").is_line_of(LONG_X, LONG_Y)


@pytest.mark.parametrize(
    "fill", ["-999", "-99.99", "9999.9", "999", "-99", "9.96921e36", "-32767", "1e20", "-9.99e33"]
)
@pytest.mark.parametrize("axis", "xy")
def test_a_fill_value_stops_the_run(fit, fill, axis):
    content = "x,y\n" + ROWS + (f"{fill},5\n" if axis == "x" else f"8,{fill}\n")
    stop = fit(content)
    stop.is_refusal("line 8", f'"{axis}"', "--na", "--keep-fill-values")
    fit(content, "--na", stop.said.split("--na ")[1].split(". ")[0]).is_line_of(X, Y)
    extra = (fill, 5) if axis == "x" else (8, fill)
    fit(content, "--keep-fill-values").is_line_of([*X, extra[0]], [*Y, extra[1]])


def test_beside_equal_values_only_a_distant_one_is_a_fill_value(fit):
    fit("x,y\n1,1000\n2,1000\n4,1000\n9,999\n").is_line_of([1, 2, 4, 9], [1000, 1000, 1000, 999])
    fit("x,y\n1,20\n2,20\n4,20\n9,999\n").is_refusal("--keep-fill-values")


def test_one_fill_value_does_not_hide_another(fit):
    content = "x,y\n" + ROWS + "8,-999\n9,9999\n"
    fit(content).is_refusal("-999")
    fit(content, "--na", "-999").is_refusal("9999")
    fit(content, "--na", "-999", "--na", "9999").is_line_of(X, Y)


@pytest.mark.parametrize("dtype", [pl.Float32, pl.Float64])
def test_a_stored_fill_value_stops_the_run(fit, dtype):
    y = pl.Series([*Y, -99.99], dtype=pl.Float32).cast(dtype)
    pl.DataFrame({"x": [*X, 8], "y": y}).write_parquet("t.parquet")
    stop = fit(Path("t.parquet"))
    stop.is_refusal("row 7", "--na -99.9")
    fit(Path("t.parquet"), "--na", stop.said.split("--na ")[1].split(". ")[0]).is_line_of(X, Y)


@pytest.mark.usefixtures("small_blocks")
def test_a_fill_value_is_seen_in_the_last_row_of_the_last_file(fit):
    Path("b.jsonl").write_text(json.dumps({"x": 5, "y": -9999}))
    fit("x,y\n" + rows_of(LONG_X, LONG_Y), "b.jsonl").is_refusal('"b.jsonl", line 1')


def test_a_fill_value_that_cannot_reach_the_line_is_no_matter(fit):
    fit("x,y,z\n" + ROWS.replace("\n", ",-999\n") + ",-999,0\n", *XY).is_line_of(X, Y)


def clean_table(draw):
    """A table with nothing wrong in it, of a kind that comes close to some fault."""
    count = draw.choice([4, 5, 6, 7, 8, 10, 12, 20, 50])
    x = draw.choice(
        [
            [2**at for at in range(count)],
            [0, *(2**at for at in range(count))],
            [1, *(2**at for at in range(count))],
            [round(100 / 2**at, 4) for at in range(count)],
            [0, 1, 2, 5, 10, 20, 50, 100][:count],
            [1, 2, 3, 4, 10],
            list(range(count)),
            list(range(-count, count + 1)),
            sorted(draw.sample(range(100_000, 1_000_000), count)),
            [draw.randint(0, 9) for _ in range(count)],
            [draw.randint(990, 1010) for _ in range(count)],
            [round(draw.gauss(0, 1), 2) for _ in range(count)],
            [round(draw.lognormvariate(3, 1.5), 1) for _ in range(count)],
        ]
    )
    slope, digits, noise = draw.uniform(0.1, 9), draw.randint(0, 3), draw.choice([0, 0.002, 0.03])
    y = draw.choice(
        [
            [round(slope * at * draw.gauss(1, noise), digits) for at in x],
            [round(slope * at + 3 + draw.gauss(0, 1), digits) for at in x],
            [round(draw.gauss(999, 2), digits) for _ in x],
            [draw.randint(0, 9) for _ in x],
        ]
    )
    bare = draw.sample(range(len(x)), draw.choice([len(x), len(x), draw.randint(2, len(x))]))
    ends = ["" if at in bare else draw.choice([",redone", ",see log"]) for at in range(len(x))]
    rows = "".join(f"{a},{b}{end}\n" for a, b, end in zip(x, y, ends, strict=True))
    return ("x,y,remark\n" if any(ends) else "x,y\n") + rows, len(x)


def questions_on_clean_tables(path, count):
    draw, asked = random.Random(20270102), []
    for _ in range(count):
        content, rows = clean_table(draw)
        path.write_text(content)
        try:
            sums = leastline.Sums.of("x", "y", data=leastline.read(path, notes=print))
            assert sums.n + sums.dropped == rows
        except leastline.InputError as error:
            asked.append((str(error), content))
    return asked


def test_clean_tables_draw_no_question(tmp_path):
    assert questions_on_clean_tables(tmp_path / "clean.csv", 400) == []
