"""The table is found among whatever else a file holds."""

import gzip

import pytest

X, Y = ["1", "2", "4", "7"], ["2.5", "4.1", "8.25", "13"]
ROWS = "1,2.5\n2,4.1\n4,8.25\n7,13\n"
CLEAN = "t,v\n" + ROWS
IDS = "a,1,2.5\nb,2,4.1\nc,4,8.25\nd,7,13\n"

SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "aligned": "  t      v\n  1    2.5\n  2    4.1\n  4   8.25\n  7     13\n",
    "aligned with tabs": "t\t\tv\n1\t\t2.5\n2\t4.1\n4\t\t8.25\n7\t13\n",
    "aligned with units": "t (s) v (m/s)\n" + ROWS.replace(",", " "),
    "aligned under a title": "Run 3 of the day\nt v\n-- --\n" + ROWS.replace(",", " "),
    "commented header": "# made today\n# t v\n" + ROWS.replace(",", " "),
    "markdown": "| t | v |\n|---|---|\n| 1 | 2.5 |\n| 2 | 4.1 |\n| 4 | 8.25 |\n| 7 | 13 |\n",
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n") + ",\n  \n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in rows only": "t,v\n" + ROWS.replace("\n", ",,\n"),
    "quoted": '"t","v"\n"1","2.5"\n"2","4.1"\n"4","8.25"\n"7","13"\n',
    "space before quotes": 't, v, note\n1, 2.5, "a, b"\n2, 4.1, ""\n4, 8.25, c\n7, 13, d\n',
    "inch marks": 'part,t,v\n5" pipe,1,2.5\nrod,2,4.1\n6" pipe,4,8.25\n7" pipe,7,13\n',
    "cells of two lines": 't,v,note\n1,2.5,"one\ntwo"\n2,4.1,\n4,8.25,\n7,13,"x\n\ny"\n',
    "title": "Results, day 2\n\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "export details": "Operator,Sato\nSamples,4\nDate,2020-01-05\n" + CLEAN,
    "export details with pairs": "Range,0,10\nGain,1,2\n\n" + CLEAN,
    "units": "t,v\ns,m\n" + ROWS,
    "units with a number": "t,v,n\ns,m,1\n" + ROWS.replace("\n", ",\n"),
    "dated details under the names": "t,v\nUnit,m\nLast update,2024-02-01\n" + ROWS,
    "group names": "Run,Run\n" + CLEAN,
    "footnotes": CLEAN + '\nSource: us, and others, too\n"Two\nlines"\n1) provisional\n',
    "comments among rows": CLEAN.replace("4,8.25", "# 3,99\n4,8.25"),
    "total": CLEAN + "Total,27.85\n",
    "total in another column": "id,t,v\n" + IDS + "Total,14,27.85\nMean,3.5,6.9625\n",
    "subtotals": "id,t,v\n" + IDS.replace("c,", "小計,3,6.6\nc,") + "合計,14,27.85\n",
    "total as a category": "sex,t,v\n" + "".join(f"Total,{row}\n" for row in ROWS.split()),
    "mean as a category": "stat,t,v\nmean,1,2.5\nmax,2,4.1\nmean,4,8.25\nmax,7,13\n",
    "statistics below": "id,t,v\n" + IDS + "Mean,3.5,6.9\nSD,2.6,4.7\nMax,7,13\n",
    "a longer label last": "id,t,v\n" + IDS + "Total sales,14,27.85\n",
    "names like labels": "id,t,v\nSD,1,2.5\nTotal Gym,2,4.1\nMax,4,8.25\n会計,7,13\n",
    "totals beside the table": "t,v,,\n1,2.5,Total,?\n2,4.1,Mean,?\n4,8.25,,\n7,13,,\n",
    "formats as units": "id,t,v\n5s,8n,14n\n" + IDS,
    "full-width separators": CLEAN.replace(",", "，"),
    "ideographic spaces": CLEAN.replace(",", "\u3000"),
    "aligned unevenly": "# run 1 of 2\n# t   v\n1   2.5\n2   4.1\n4   8.25\n7 13\n",
    "aligned under a label": "Residual 34 26.6\n\nData:  t  v\n" + ROWS.replace(",", " "),
    "numbered samples": "id,t,v\n" + "".join(f"#{r[0]},{r}\n" for r in ROWS.split()),
    "no cell for an empty last column": "Run\t1\nt\tv\tComment\n" + ROWS.replace(",", "\t"),
    "case and width": " Ｔ , V \n" + ROWS,
    "utf-8 with a mark": ("温度の記録\n" + CLEAN).encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_saved_table_gives_the_line_of_the_clean_one(fit, content):
    fit(content, "-x", "t", "-y", "v").is_line_of(X, Y)


@pytest.mark.parametrize("name", [name for name in SAVED if name != "export details with pairs"])
def test_two_usable_columns_need_no_names(fit, name):
    outcome = fit(SAVED[name])
    outcome.is_line_of(X, Y)
    assert outcome.values["x"].split()[0] in ("t", "Ｔ")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_japanese_names_are_found_in_each_usual_encoding(fit, encoding):
    fit(("時間,温度(℃)\n" + ROWS).encode(encoding), "-x", "時間", "-y", "温度").is_line_of(X, Y)


def test_another_encoding_can_be_named(fit):
    content = ("時間,温度\n" + ROWS).encode("euc-jp")
    fit(content, "-y", "温度", "--encoding", "euc-jp").is_line_of(X, Y)
    fit(content, "--encoding", "utf-8").is_refusal("--encoding")
    fit(content, "--encoding", "zlib").is_refusal("--encoding")


@pytest.mark.parametrize("above", ["", "My title\n", "# a comment, with a comma, or two\n"])
def test_a_table_without_a_header_keeps_its_first_row(fit, above):
    outcome = fit(above + ROWS)
    outcome.is_line_of(X, Y)
    assert (outcome.values["x"], outcome.values["y"]) == ("column 1", "column 2")
    assert "no header" in outcome.said


def test_positions_are_not_taken_for_names_in_the_first_row(fit):
    fit("1,2\n2,5\n3,7\n", "-x", "1", "-y", "2").is_line_of([1, 2, 3], [2, 5, 7])


@pytest.mark.parametrize("options", [(), ("-x", "2019", "-y", "2020"), ("-x", "2", "-y", "3")])
def test_years_can_be_names(fit, options):
    fit("Output\ncountry,2019,2020\n" + IDS, *options).is_line_of(X, Y)


def test_years_as_names_are_told_from_years_as_data(fit):
    fit("Source,us,\nUpdated,2020-01-05,\ncountry,2019,2020\n" + IDS).is_line_of(X, Y)
    fit("1990,2005\n1991,2150\n1992,2200\n").is_line_of([1990, 1991, 1992], [2005, 2150, 2200])


def test_aligned_names_may_hold_spaces(fit):
    content = "load in N   spring length\n" + ROWS.replace(",", " ")
    fit(content, "-x", "load in N", "-y", "spring length").is_line_of(X, Y)


def test_columns_named_x_and_y_are_those(fit):
    fit("y,x\n" + ROWS).is_line_of(Y, X)


def test_numbers_as_names_are_settled_by_a_name_or_the_option(fit):
    content = "t,450,600\n" + ROWS.replace("\n", ",0\n")
    fit(content, "-x", "t", "-y", "450").is_line_of(X, Y)
    fit(content, "-x", "1", "-y", "2").is_refusal("line 1", "--header-row 1")
    fit(content, "-x", "1", "-y", "2", "--header-row", "1").is_line_of(X, Y)


def test_the_header_and_the_separator_can_be_given(fit):
    fit('"odd title\n5,6\n' + CLEAN, "--header-row", "3").is_line_of(X, Y)
    fit(CLEAN.replace(",", ":"), "--separator", ":").is_line_of(X, Y)
    fit("1999,2000\n1,2\n2,5\n", "--header-row", "0").is_line_of([1999, 1, 2], [2000, 2, 5])
    fit(CLEAN, "--header-row", "9").is_refusal("line 9")
    fit(CLEAN, "--separator", "ab").is_refusal("--separator")


@pytest.mark.parametrize("line", [2, 3, 5])
@pytest.mark.parametrize(("row", "cell"), [("3,4x", "4x"), ("abc,4", "abc"), ("3,~4", "~4")])
def test_a_typo_in_any_row_is_named_or_counted(fit, line, row, cell):
    lines = CLEAN.splitlines()
    lines.insert(line if line == 5 else line - 1, row)
    content = "\n".join(lines)
    fit(content).is_refusal('"data.csv"', f"line {lines.index(row) + 1}", f'"{cell}"', "column")
    skipped = fit(content, "--skip-bad-rows")
    skipped.is_line_of(X, Y)
    assert "Bad rows left out: 1" in skipped.said


@pytest.mark.parametrize(
    ("content", "phrase"),
    [
        ("t,v\n1O,2O\n" + ROWS, "line 2"),
        ("1,2x\n" + ROWS, "line 1"),
        ("0;1\n" + ROWS, "line 1"),
        ("t,v\n0,1x\n# recalibrated\n" + ROWS, "line 2"),
        (CLEAN + "8 15\n", "line 6"),
        (CLEAN + "#####,15\n", "line 6"),
        ("t,v\n1,2\nfoo,bar\n" + ROWS, "line 3"),
        (CLEAN + "\nRun 2\nt,v\n" + ROWS, "line 7"),
        (CLEAN + "8,1,234.5\n", "line 6"),
        ("t,v\n1,5,2,5\n2,5,4,5\n3,5,7,5\n", "line 2"),
        ("t u v\n1 5 2\n2 4\n3 6 7\n4 1 9\n", "line 3"),
        ('t,v,n\n1,2,"\n2,4,a\n3,7,"\n4,8,b\n', "quotation mark"),
        (CLEAN + '8,"15\n9,17\n', "line 6"),
        ('t,v,n\n1,2,"a\nb"\n2,x,c\n3,4,d\n', "line 4"),
    ],
)
def test_rows_that_cannot_be_placed_are_refused(fit, content, phrase):
    fit(content, "-x", "1", "-y", "2").is_refusal(phrase)


@pytest.mark.parametrize("cell", ["-" * 200_000 + "x", "(" * 200_000, "a;" * 100_000], ids=range(3))
def test_a_huge_cell_elsewhere_changes_nothing(fit, cell):
    fit(f"{cell}\nt,v,{cell}\n" + ROWS.replace("\n", f",{cell}\n", 1)).is_line_of(X, Y)


def test_rows_left_out_are_noted(fit):
    said = fit(CLEAN + "Total,27.85\nSource: us\n").said
    assert "line 6" in said
    assert "line 7" in said
    kept = fit("id,t,v\n" + IDS + "Total,9,20\n", "--keep-totals")
    kept.is_line_of([*X, 9], [*Y, 20])


def test_only_rows_of_data_count_as_dropped(fit):
    assert fit("t,v\nNA,NA\n,\n" + ROWS + "8,\n-,-\n\nSource: us\n").values["dropped"] == 3


def test_a_repeated_name_means_the_first_column(fit):
    outcome = fit("t,v,v\n" + ROWS.replace("\n", ",8\n"), "-x", "t", "-y", "v")
    outcome.is_line_of(X, Y)
    assert '2 columns named "v"' in outcome.said


def test_the_exact_name_comes_before_a_like_one(fit):
    fit("T,t,v\n" + "".join(f"5,{r}\n" for r in ROWS.split()), "-x", "t", "-y", "v").is_line_of(
        X, Y
    )


def test_messages_help_to_choose_columns(fit):
    content = "time,speed,force\n1,2,3\n2,3,5\n"
    fit(content).is_refusal('"time", "speed", "force"', "-x")
    fit(content, "-x", "time", "-y", "sped").is_refusal('Did you mean "speed"?')
    fit(content, "-x", "time", "-y", "sped", "--lang", "ja").is_refusal('"speed" のことでしょうか')


@pytest.mark.parametrize(
    ("content", "phrase"),
    [
        ("", "is empty"),
        ("t,v\n", "no rows of data"),
        ("t\n1\n2\n", "two columns"),
        (bytes(range(32)) * 20, "not text"),
        (gzip.compress(CLEAN.encode())[:-9], "gzip"),
        (b"PK\x03\x04 broken", "workbook"),
        (b"PAR1\x15 broken", "Parquet"),
        ("1," * 30_000 + "\n", "20,000"),
        ("1" * 9_000_000, "8 MiB"),
    ],
    ids=lambda value: value if len(value) < 20 and isinstance(value, str) else "",
)
def test_what_is_no_table_is_refused_with_its_cause(fit, content, phrase):
    fit(content).is_refusal(phrase)


@pytest.mark.parametrize("separator", " \t,")
def test_r_writes_no_name_over_its_row_names(fit, separator):
    rows = "".join(f'"{i}",{row}\n' for i, row in enumerate(ROWS.split(), 1))
    content = ('"t","v"\n' + rows).replace(",", separator)
    fit(content, "-x", "t", "-y", "v").is_line_of(X, Y)
    fit(content.replace('"', ""), "-x", "t", "-y", "v").is_refusal()


def test_times_of_an_unknown_form_are_not_split_at_their_spaces(fit):
    content = "t,v\n" + "".join(f"Jan {day} 00:00:00 JST 1970,{day**2}\n" for day in (1, 2, 4))
    fit(content).is_refusal("--date-format")
    fit(content, "--date-format", "%b %d %H:%M:%S JST %Y").is_line_of([0, 1, 3], [1, 4, 16])


@pytest.mark.parametrize("between", ["", "Units: K\nMissing: -999\n"])
@pytest.mark.parametrize("x", ["Year", "Time"])
def test_a_title_with_a_comma_is_not_the_header(fit, between, x):
    outcome = fit(f"Global land,January\n{between}{x},Value\n" + ROWS)
    assert (outcome.values["x"], outcome.values["y"]) == (x, "Value")


def test_names_are_not_sought_beyond_a_title(fit):
    assert fit("Global land,January\nAnomalies\nyear,K\n" + ROWS).values["y"] == "K"
