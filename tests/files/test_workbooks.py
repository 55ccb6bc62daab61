"""Times, sheets, merged cells and limits, in each kind of workbook."""

import io
import json
import re
import zipfile
from datetime import date, datetime, timedelta
from fractions import Fraction
from pathlib import Path

import pytest
import xlsxwriter

HERE = Path(__file__).parent
CASES = {c["arguments"][0]: c for c in json.loads((HERE / "faults/faults.json").read_text("utf-8"))}
X, Y = [1, 2, 4, 5], [3, 4, 9, 13]
ROWS = list(zip(X, Y, strict=True))


def xlsx(rows=(), merges=(), format=None, at="A1", **options):
    """A sheet of these rows, whose first column has this number format."""
    content = io.BytesIO()
    top, left = xlsxwriter.utility.xl_cell_to_rowcol(at)
    with xlsxwriter.Workbook(content, options) as book:
        sheet = book.add_worksheet()
        for cells in merges:
            sheet.merge_range(cells, None)
        style = book.add_format({"num_format": format or 0})
        for index, (first, *others) in enumerate(rows, top):
            sheet.write(index, left, first, style)
            sheet.write_row(index, left + 1, others)
    return content.getvalue()


def rewritten(content, change):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            new.writestr(name, change(text) if name.endswith("sheet1.xml") else text)
    return result.getvalue()


def cell(value, more=""):
    if value is None:
        return f"<table:covered-table-cell {more}/>"
    if not isinstance(value, str):
        more += f' office:value-type="float" office:value="{value}"'
    elif re.match("-?P", value):
        more += f' office:value-type="time" office:time-value="{value}"'
    elif value[0].isdigit():
        more += f' office:value-type="date" office:date-value="{value}"'
    else:
        more += ' office:value-type="string"'
    return f"<table:table-cell {more}><text:p>{value}</text:p></table:table-cell>"


def row(*values, more=""):
    cells = (value if str(value).startswith("<") else cell(value) for value in values)
    return f"<table:table-row {more}>{''.join(cells)}</table:table-row>"


def ods(*rows, hidden=""):
    style = '<style:table-properties table:display="false"/>'
    text = f'<style:style style:name="h" style:family="table">{style}</style:style>'
    if hidden:
        text += f'<table:table table:name="Old" table:style-name="h">{hidden}</table:table>'
    text += f'<table:table table:name="S">{"".join(rows)}</table:table>'
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{text}</office:spreadsheet>")
    return content.getvalue()


@pytest.mark.parametrize(
    "name",
    [
        "durations-past-60-days.xlsx",
        "durations-over-a-day.xlsx",
        "times-1904.xlsx",
        "times.ods",
        "first-sheet-hidden.xlsx",
        "merged-x.xlsx",
        "json-point.jsonl",
        "unused-half-hour-zone.parquet",
    ],
)
def test_a_file_gives_the_line_that_its_author_meant(fit, name):
    outcome = fit(HERE / "faults" / name, *CASES[name]["arguments"][1:])
    assert outcome.status == 0, outcome.said
    for field in "slope", "intercept", "n":
        assert outcome.values[field] == CASES[name][field]


@pytest.mark.parametrize("date_1904", [False, True])
@pytest.mark.parametrize("format", ["[h]:mm:ss", "[mm]:ss", "h:mm", "mm:ss.0", "d h:mm", 20, 46])
@pytest.mark.parametrize(
    "days", [[0, 0.25, 0.5, 0.875], [1, 2, 3, 5], [0.5, 59.5, 60.5, 61.5], [400, 500, 900, 1500]]
)
def test_times_are_durations_in_any_format_and_date_system(fit, days, format, date_1904):
    rows = [["t", "v"], *zip(days, Y, strict=True)]
    fit(xlsx(rows, format=format, date_1904=date_1904)).is_line_of(days, Y)


@pytest.mark.parametrize(
    "format", ["yyyy-mm-dd hh:mm", 14, 22, 31, 57, '[$-411]ggge"年"m"月"d"日"']
)
@pytest.mark.parametrize(
    ("first", "date_1904"),
    [(date(2024, 2, 1), False), (date(2024, 2, 1), True), (date(1904, 1, 5), True)]
    + [(date(year, 1, 5), False) for year in (1850, 1900, 1904)],
)
def test_dates_are_dates_in_any_format_and_date_system(fit, first, date_1904, format):
    days = [first + timedelta(days) for days in (0, 30, 60, 200)]
    content = xlsx([["t", "v"], *zip(days, Y, strict=True)], format=format, date_1904=date_1904)
    fit(content).is_line_of([(day - date(1970, 1, 1)).days for day in days], Y)


def test_a_timestamp_keeps_its_date_where_only_its_time_is_shown(fit):
    times = [datetime(1970, 1, 1 + x, 12) for x in X]
    content = xlsx([["t", "v"], *zip(times, Y, strict=True)], format="h:mm")
    fit(content).is_line_of([x + 0.5 for x in X], Y)


@pytest.mark.parametrize("format", ["h:mm", "[h]:mm"])
def test_a_negative_time_keeps_its_sign(fit, format):
    rows = [["t", "v", "w"], [-0.25, 1, 1], *([x / 8, x, y] for x, y in ROWS)]
    outcome = fit(xlsx(rows, format=format, date_1904=True), "-x", "v", "-y", "w", "--by", "t")
    assert "18:00" not in str(outcome)
    assert re.search("-6:00|-21600|-PT6H|-1 day", str(outcome)), outcome


def test_a_date_out_of_range_in_an_unused_column_does_no_harm(fit):
    rows = [["id", "t", "v"], *([20240101 + x, x, y] for x, y in ROWS), [0.5, None, None]]
    fit(xlsx(rows, format=14, at="B3"), "-x", "t", "-y", "v").is_line_of(X, Y)


def test_times_and_dates_of_an_ods_sheet(fit):
    times = ["PT06H00M00S", "PT36H00M00S", "P2DT12H", "PT1500H00M01.5S"]
    days = [0.25, 1.5, 2.5, Fraction(1500 * 3600 * 2 + 3, 2 * 86400)]
    fit(ods(row("t", "v"), *map(row, times, Y, strict=True))).is_line_of(days, Y)
    dates = ["1970-01-02", "1970-01-03T12:00:00", "1970-01-05", "1900-01-01"]
    fit(ods(row("t", "v"), *map(row, dates, Y, strict=True))).is_line_of([1, 2.5, 4, -25567], Y)


def test_an_xls_sheet_with_all_of_these(fit):
    """After a hidden sheet, in the 1904 system: a merged title and x, from column B."""
    fit(HERE / "merged.xls", "-x", "2", "-y", "3").is_line_of([0.5, 0.5, 1.5, 61.5], Y)


def test_the_default_sheet_is_the_first_visible_worksheet(fit):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        old, chart, new = book.add_worksheet("Old"), book.add_chartsheet(), book.add_worksheet("N")
        for sheet, y in (old, X), (new, Y):
            sheet.write_column("A1", ["t", *X])
            sheet.write_column("B1", ["v", *y])
        plot = book.add_chart({"type": "line"})
        plot.add_series({"values": "=N!B2:B5"})
        chart.set_chart(plot)
        new.activate()
        old.hide()
    fit(content.getvalue()).is_line_of(X, Y)
    fit(content.getvalue(), "--sheet", "2").is_line_of(X, Y)
    fit(content.getvalue(), "--sheet", "Chart1").is_refusal("chart", "--sheet", '"Old", "N"')
    fit(content.getvalue(), "--sheet", "Old").is_line_of(X, X)
    fit(ods(*map(row, X, Y, strict=True), hidden="".join(map(row, X, X, strict=True)))).is_line_of(
        X, Y
    )


@pytest.mark.parametrize("format", [None, "h:mm"])
def test_positions_count_from_column_a(fit, format):
    content = xlsx([["t", "v", "w"], *([x, y, 7] for x, y in ROWS)], format=format, at="B3")
    fit(content, "-x", "2", "-y", "3").is_line_of(X, Y)
    fit(xlsx([["t", "v"], *ROWS], format=format, at="C2")).is_line_of(X, Y)


@pytest.mark.parametrize("title", ["Run of May", 2024])
def test_a_merged_title_is_neither_header_nor_data(fit, title):
    outcome = fit(xlsx([[title], [None], ["t", "v"], *ROWS, ["By hand"]], ["A1:B2", "A8:B8"]))
    outcome.is_line_of(X, Y)
    assert (outcome.values["x"], outcome.values["y"]) == ("t", "v")


def test_merged_headings_name_their_columns(fit):
    rows = [["t", "Voltage"], [None, "in", "out"], *([x, 7, y] for x, y in ROWS)]
    fit(xlsx(rows, ["A1:A2", "B1:C1"]), "-x", "t", "-y", "out").is_line_of(X, Y)
    rows = [["t", "v"], [None, "mV"], *ROWS]
    fit(xlsx(rows, ["A1:A2"]), "-x", "t", "-y", "v").is_line_of(X, Y)


def test_merged_cells_each_hold_the_value(fit):
    rows = [["t", "a", "b"], [1, 0, 3], [None, 4], [4, None], [5, 0, 13]]
    content = xlsx(rows, ["A2:A3", "B3:C4"])
    fit(content, "-x", "t", "-y", "b").is_line_of([1, 1, 4, 5], [3, 4, 4, 13])
    tall = cell(1, 'table:number-rows-spanned="2"')
    gap = row(None, more='table:number-rows-repeated="3"')
    content = ods(gap, row("t", "v"), row(tall, 3), row(None, 4), row(4, 9), row(None, 13))
    fit(content).is_line_of([1, 1, 4], Y[:3])


def test_a_row_made_tall_by_merging_is_one_point(fit):
    fit(xlsx([["t", "v"], ROWS[0], [None], *ROWS[1:]], ["A2:A3", "B2:B3"])).is_line_of(X, Y)


def test_text_with_thousands_does_not_change_a_number(fit):
    rows = [["t", "v"], [1, 1.234], [2, "1.000.000"], [3, "2.000.000"]]
    fit(xlsx(rows)).is_line_of([1, 2, 3], ["1.234", 10**6, 2 * 10**6])


@pytest.mark.parametrize(
    "far",
    [
        '<row><c t="n" r="XFD1048576"><v>1</v></c></row>',
        "<row><c\nr = 'xfd1048576' ><v>1</v></c></row>",
        '<row><x:c xmlns:x="x" r="XFD1048576"><x:v>1</x:v></x:c></row>',
        '<row r="1048576">' + "<c/>" * 99 + "<c><v>1</v></c></row>",
    ],
    ids=["order", "quotes", "prefix", "unplaced"],
)
def test_the_cell_limit_holds_however_a_cell_is_written(fit, far):
    content = rewritten(xlsx(ROWS), lambda text: text.replace("</sheetData>", f"{far}</sheetData>"))
    fit(content).is_refusal("50,000,000 cells", "row 1048576")


def test_cells_need_not_state_their_place(fit):
    fit(rewritten(xlsx(ROWS), lambda text: re.sub(r' r="\w+"', "", text))).is_line_of(X, Y)


def test_the_cell_limit_counts_only_what_an_ods_sheet_fills(fit):
    tall, wide = 'table:number-rows-repeated="1000000"', 'table:number-columns-repeated="16000"'
    fit(ods(row(cell(1, wide), more=tall))).is_refusal("50,000,000 cells")
    fit(ods(row(1), row(None, more=tall), row(cell(None, wide), 1))).is_refusal("50,000,000 cells")
    fit(
        ods(*map(row, X, Y, strict=True), row(f"<table:table-cell {wide}/>", more=tall))
    ).is_line_of(X, Y)
