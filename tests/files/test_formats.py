"""Workbooks, typed formats, pipes and several files."""

import gzip
import io
import json
import zipfile
from datetime import date, datetime, time
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter

X, Y = [1, 2, 4], ["2.468e-10", "4.1e-10", "8.25e-10"]
ROWS = [[x, float(y)] for x, y in zip(X, Y, strict=True)]
FRAME = pl.DataFrame({"id": list("abc"), "t": X, "v": [0.1, 0.2, 0.7]})


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return content.getvalue()


def test_a_sheet_keeps_every_digit_under_a_title_and_units(fit):
    outcome = fit(workbook(Run=[[], ["Title"], ["t", "v"], ["s", "A"], *ROWS, ["Total", 1.0]]))
    outcome.is_line_of(X, Y)
    assert outcome.values["sheet"] == "Run"


def test_a_sheet_is_chosen_by_name_or_position(fit):
    content = workbook(Notes=[["Read me"]], Data=[["t", "v"], *ROWS])
    fit(content).is_refusal("--sheet", '"Data"')
    fit(content, "--sheet", "data").is_line_of(X, Y)
    fit(content, "--sheet", "2").is_line_of(X, Y)
    fit(content, "--sheet", "Other").is_refusal('"Notes", "Data"')
    fit(workbook(Empty=[])).is_refusal("is empty")


@pytest.mark.parametrize("cell", ["about 3", True])
def test_a_bad_cell_of_a_sheet_is_named_by_its_row(fit, cell):
    fit(workbook(S=[[], ["t", "v"], *ROWS, [5, cell]])).is_refusal('sheet "S", row 6', '"v"')


def test_numbers_of_a_sheet_do_not_follow_the_decimal_mark_of_its_text(fit):
    rows = [["t", "v"], [1, 1.234], [2, "2,5"], [3, "3,75"], [4, "1.000"]]
    fit(workbook(S=rows)).is_line_of([1, 2, 3, 4], ["1.234", "2.5", "3.75", 1000])


def test_dates_and_times_of_a_sheet(fit):
    days = [[date(1970, 1, 2), 1], ["1970-01-03", 3], [datetime(1970, 1, 5, 12), 4]]
    fit(workbook(S=[["d", "v"], *days])).is_line_of([1, 2, 4.5], [1, 3, 4])
    clock = [[time(1), 1], [time(2, 30), 3], [time(6), 4]]
    fit(workbook(S=[["d", "v"], *clock]), "--per", "hour").is_line_of([1, 2.5, 6], [1, 3, 4])


def test_an_xls_sheet(fit):
    """The sample holds a title, and Y against 2, 3 and 5 January 1970."""
    fit(Path(__file__).with_name("sample.xls"), "-y", "電流").is_line_of(X, Y)


@pytest.mark.parametrize("key", [[1], b"a", {"a": 1}])
def test_keys_that_are_not_plain_values_are_refused(fit, key):
    FRAME.with_columns(k=pl.Series([key] * 3)).write_parquet("t.parquet")
    fit(Path("t.parquet"), "--by", "k").is_refusal('column "k"')


def test_an_ods_sheet(fit):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p>'
        return f'<table:table-cell office:value-type="float" office:value="{value}">'

    end = "</table:table-cell>"
    rows = "".join(
        f"<table:table-row>{end.join(map(cell, row))}{end}</table:table-row>"
        for row in [["Title"], ["t", "v"], *ROWS]
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="S">{rows}</table:table>'
        archive.writestr("content.xml", f"<office:spreadsheet>{table}</office:spreadsheet>")
    fit(content.getvalue()).is_line_of(X, Y)


def test_a_workbook_beyond_the_limits_is_refused(fit, monkeypatch):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1048576", 1)
    fit(content.getvalue()).is_refusal("50,000,000 cells")
    monkeypatch.setattr("leastline.files.archive.MAX_WORKBOOK_BYTES", 10_000)
    fit(workbook(S=ROWS)).is_refusal("unpacks to more")


@pytest.mark.parametrize("writer", ["write_parquet", "write_ipc", "write_ipc_stream"])
def test_a_binary_format_gives_its_floats_as_they_are(fit, writer):
    content = io.BytesIO()
    getattr(FRAME, writer)(content)
    fit(content.getvalue()).is_line_of(X, [0.1, 0.2, 0.7])
    fit(Path("-"), input=content.getvalue()).is_line_of(X, [0.1, 0.2, 0.7])
    fit(content.getvalue(), "-x", "t", "-y", "id").is_refusal("row 1", '"a"')


def test_json_lines_give_the_decimals_typed(fit):
    lines = FRAME.write_ndjson() + '\n{"t": 9}\n{"t": 10, "v": null}\n'
    fit(lines).is_line_of(X, ["0.1", "0.2", "0.7"])
    fit(gzip.compress(lines.encode())).is_line_of(X, ["0.1", "0.2", "0.7"])
    fit(lines + '{"t": 3, "v": "high"}\n').is_refusal("line 7", '"high"')
    fit(lines + '{"t": 3, \n').is_refusal("line 7", "JSON")
    fit(json.dumps(FRAME.to_dicts(), indent=1)).is_refusal("JSON Lines")


def test_several_files_are_one_data_set(fit):
    Path("a.csv").write_text("t,v\n1,0.1\n2,0.2\n")
    Path("b.csv").write_text("Second run\nV;T\n0,7;4\n0,9;5\n")
    Path("c.csv").write_text("t,v\n")
    meant = [1, 2, 4, 5], ["0.1", "0.2", "0.7", "0.9"]
    fit(Path("a.csv"), "b.csv", "c.csv").is_line_of(*meant)
    fit(Path("*.csv")).is_line_of(*meant)
    Path("d.csv").write_text("t,v\n2020-01-05,1\n")
    fit(Path("*.csv")).is_refusal('"d.csv"', "dates")


def test_times_of_different_ticks_combine(fit):
    pl.DataFrame({"d": [date(1970, 1, 2)], "v": [1]}).write_parquet("a.parquet")
    later = pl.Series([datetime(1970, 1, 3, 12)], dtype=pl.Datetime("ns"))
    pl.DataFrame({"d": later, "v": [5]}).write_parquet("b.parquet")
    Path("c.csv").write_text("d,v\n1970-01-05,6\n")
    fit(Path("a.parquet"), "b.parquet", "c.csv").is_line_of([1, 2.5, 4], [1, 5, 6])


def test_a_path_is_only_ever_a_local_file(fit):
    FRAME.write_parquet("run [1].parquet")
    fit(Path("run [1].parquet")).is_line_of(X, [0.1, 0.2, 0.7])
    fit(Path("absent.csv")).is_refusal('no file "absent.csv"')
    fit(Path()).is_refusal("folder")
