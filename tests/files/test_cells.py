"""Numbers and dates are read as they were meant, or refused."""

from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from written import column, dated, days


@pytest.mark.parametrize(
    ("cells", "meant"),
    [
        (["0.1", "0.2", "0.7"], "0.1 0.2 0.7"),
        (["1,5", "-,25", "1,234"], "1.5 -.25 1.234"),
        (["1,234.5", "12,345", "7"], "1234.5 12345 7"),
        (["1.234,5", "12.345", "7"], "1234.5 12345 7"),
        (["1,234,567", "1,234", "12"], "1234567 1234 12"),
        (["0,125", "1,250", "2,500"], ".125 1.25 2.5"),
        (["1.125", "1.250", "2.500"], "1.125 1.25 2.5"),
        (["1\u00a0234,5", "2 000", "3'000"], "1234.5 2000 3000"),
        (["12,34,567", "1,000", "5"], "1234567 1000 5"),
        (["$5", "-$1,200.50", "$ -3"], "5 -1200.5 -3"),
        (["5%", "7.5 %", "-1%"], "5 7.5 -1"),
        (["5,5 €", "7 €", "100 EUR"], "5.5 7 100"),
        (["−1.5", "１２．５", " +3 "], "-1.5 12.5 3"),
        (["1e-3", "2.5E+2", "5."], ".001 250 5"),
        (["9007199254740993", "9007199254740995", "9007199254740999"], None),
        (["0.12345678901234567890123", "1e-300", "0"], None),
    ],
)
def test_numbers_are_the_decimals_that_were_typed(fit, cells, meant):
    fit(column(cells)).is_line_of(range(3), meant.split() if meant else cells)


@given(
    st.lists(st.decimals(-(10**7), 10**7, places=2), min_size=3, max_size=8),
    st.sampled_from([".,", ",.", ", ", ".'"]),
    st.sampled_from(",;\t|"),
)
def test_any_marks_and_separator_give_the_same_line(fit, numbers, marks, separator):
    cells = [f"{number:,.2f}".translate(str.maketrans(".,", marks)) for number in numbers]
    fit(column(cells, separator)).is_line_of(range(len(cells)), numbers)


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        (["1,234", "2,345", "4,567"], ","),
        (["1,234", "2,345", "987"], ";"),
        (["1.234", "2.345", "4.567"], ";"),
        (["1.234", "2.345", "4,5"], "\t"),
        (["1,234", "2.345", "4,567"], "\t"),
    ],
)
def test_two_readings_of_a_mark_stop_the_fit(fit, cells, separator):
    fit(column(cells, separator)).is_refusal("--decimal")


def test_the_option_or_another_column_settles_the_mark(fit):
    content = column(["1.234", "2.345", "4.567"], ";")
    fit(content, "--decimal", ",").is_line_of(range(3), [1234, 2345, 4567])
    fit(content, "--decimal", ".").is_line_of(range(3), ["1.234", "2.345", "4.567"])
    shown = "x;y\n0,5;1.234\n1,5;2.345\n2,5;4.567\n"
    fit(shown).is_line_of(["0.5", "1.5", "2.5"], [1234, 2345, 4567])


@pytest.mark.parametrize("cell", ["2,5", "10²", "(3.5)", "3.5-", "<0.1", "1.2.3", "1_0", "ND"])
def test_a_cell_unlike_its_column_is_refused(fit, cell):
    fit(column(["1.5", "2.5", cell, "4.5"])).is_refusal("line 4", f'"{cell}"')


@pytest.mark.parametrize("cell", ["1e999999999", "1e-999999999", "-1e309"])
def test_a_number_beyond_float64_is_refused(fit, cell):
    fit(column(["1", "2", cell])).is_refusal("line 4", "float64")


def test_a_zero_with_any_exponent_is_zero(fit):
    fit(column(["1.5", "2", "0e999999999"])).is_line_of(range(3), ["1.5", 2, 0])


@pytest.mark.parametrize(
    "mark", ["", "NA", "n/a", "null", ".", "-", "***", "#N/A", "NaN", "－", ":"]
)
def test_a_mark_for_missing_drops_the_row(fit, mark):
    outcome = fit(column([mark, "1", mark, "2", "5", mark]))
    outcome.is_line_of([1, 3, 4], [1, 2, 5])
    assert outcome.values["dropped"] == 3


def test_more_marks_for_missing_can_be_given(fit):
    content = column(["1", "-999.0", "ND", "2", "5"])
    fit(content, "--na", "-999", "--na", "ND").is_line_of([0, 3, 4], [1, 2, 5])


DAYS = [date(2019, 12, 31), date(2020, 1, 5), date(2020, 9, 13), date(2021, 5, 2)]
TIMES = [datetime(2020, 1, 5, 0, 30), datetime(2020, 1, 15, 13, 5), datetime(2020, 2, 1, 9, 0)]


@pytest.mark.parametrize(
    ("moments", "format"),
    [
        *((DAYS, f) for f in ["%Y-%m-%d", "%Y/%-m/%-d", "%Y年%-m月%-d日", "%d.%m.%Y", "%d/%m/%Y"]),
        *((DAYS, f) for f in ["%-m/%-d/%Y", "%-m/%-d/%y", "%b %-d, %Y", "%-d %B %Y", "%d-%b-%y"]),
        *(
            ([day.replace(day=1) for day in DAYS], f)
            for f in ["%Y-%m", "%Y年%-m月", "%b %Y", "%m/%Y", "%YM%m", "%d.%m.%Y"]
        ),
        *((TIMES, f) for f in ["%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%MZ", "%Y/%-m/%-d %-H:%M"]),
        *((TIMES, f) for f in ["%-m/%-d/%Y %-I:%M:%S %p", "%Y年%-m月%-d日 %-H時%M分"]),
    ],
)
def test_dates_are_read_in_their_usual_forms(fit, moments, format):
    def written(moment):
        text = format
        for code, value in ("m", moment.month), ("d", moment.day):
            text = text.replace(f"%-{code}", str(value))
        return moment.strftime(text.replace("%-", "%"))

    squares = [i * i for i in range(len(moments))]
    fit(dated(map(written, moments))).is_line_of(days(moments), squares)


def test_iso_times_may_differ_in_precision_and_offset(fit):
    for cells in (
        ["2020-01-05", "2020-01-05 12:00", "2020-01-06T01:02:03.25"],
        ["2020-03-01T00:00:00+09:00", "2020-03-01T00:00:00Z", "2020-03-02 00:00:00.5-0530"],
    ):
        fit(dated(cells)).is_line_of(days(map(datetime.fromisoformat, cells)), [0, 1, 4])


@pytest.mark.parametrize(
    ("cells", "meant"),
    [
        (["Q1 2020", "Q2-2020", "Q4 2020"], ["2020-01-01", "2020-04-01", "2020-10-01"]),
        (
            ["昭和64年1月7日", "平成31年4月30日", "令和元年5月1日"],
            ["1989-01-07", "2019-04-30", "2019-05-01"],
        ),
        (["2020-Q1", "2020Q2", "2020 Q4"], ["2020-01-01", "2020-04-01", "2020-10-01"]),
        (
            ["2020/1/5(日)", "Mon, 6 Jan 2020", "Sept 1, 2020"],
            ["2020-01-05", "2020-01-06", "2020-09-01"],
        ),
        (
            ["2020/1/5 23:00", "2020/1/5 24:00", "2020/1/7"],
            ["2020-01-05 23", "2020-01-06", "2020-01-07"],
        ),
    ],
)
def test_quarters_weekdays_and_the_end_of_a_day(fit, cells, meant):
    fit(dated(cells)).is_line_of(days(map(datetime.fromisoformat, meant)), [0, 1, 4])


def test_a_given_format_reads_fractions_of_a_second_as_python_does(fit):
    content = dated([f"1970|01|01 0:00:0{seconds}" for seconds in (0.5, 1.25, 3.0)])
    options = "--date-format", "%Y|%m|%d %H:%M:%S.%f", "--per", "second"
    fit(content, *options).is_line_of([0.5, 1.25, 3], [0, 1, 4])


@pytest.mark.parametrize("day", ["", "1970-01-01 ", "01.01.1970 "])
def test_seconds_may_have_a_decimal_comma(fit, day):
    content = f"t;v\n{day}00:00:00,5;0\n{day}00:00:01,25;1\n{day}00:00:03;4\n"
    fit(content, "--per", "second").is_line_of([0.5, 1.25, 3], [0, 1, 4])
    plain = f"{day}00:00:00,5\n{day}00:00:01,25\n{day}00:00:03,4\n"
    fit(plain, "--per", "second").is_line_of([0, 1, 3], [5, 25, 4])


def test_times_keep_their_nanoseconds(fit):
    cells = [f"1970-01-01T00:00:00.00000000{n}" for n in (1, 2, 7)]
    seconds = [Decimal(n).scaleb(-9) for n in (1, 2, 7)]
    fit(dated(cells), "--per", "second").is_line_of(seconds, [0, 1, 4])


def test_clock_times_are_durations(fit):
    per = "--per", "second"
    fit(dated(["0:00:10", "0:01:00.5", "25:00:00"]), *per).is_line_of([10, 60.5, 90_000], [0, 1, 4])
    short = dated(["1:30", "2:00", "4:15"])
    fit(short).is_refusal('"%H:%M"', '"%M:%S"')
    fit(short, *per, "--date-format", "%M:%S").is_line_of([90, 120, 255], [0, 1, 4])


def test_an_open_order_of_day_and_month_stops_the_fit(fit):
    content = dated(["01/02/2020", "01/03/2020", "01/05/2020"])
    fit(content).is_refusal('"01/02/2020"', '--date-format "%d/%m/%Y" or --date-format "%m/%d/%Y"')
    meant = days(date(2020, month, 1) for month in (2, 3, 5))
    fit(content, "--date-format", "%d/%m/%Y").is_line_of(meant, [0, 1, 4])


@pytest.mark.parametrize(
    "cells",
    [
        ["13/01/2020", "14/01/2020", "01/15/2020"],
        ["2020-01-05", "2020-01-06", "2020-02-30"],
        ["2020-01-05", "2020-01-06", "20-01-07"],
        ["2020-01-05", "2020-01-06", "43837"],
        ["2020-01-05 10:00", "2020-01-06 10:00", "2020-01-07 10:00+09:00"],
        ["13/01/2020", "14/01/2020", "2020-01-02"],
        ["1970-01-01 00:00:00.000000001", "1970-01-02", "1500-01-01"],
    ],
)
def test_a_date_unlike_its_column_is_refused(fit, cells):
    fit(dated(cells)).is_refusal("line 4", cells[2])


@pytest.mark.parametrize(
    ("cells", "format"),
    [(["20200105", "20200201", "20210101"], "%Y%m%d"), (["43835", "43862", "44197"], "serial")],
)
def test_numbers_that_may_be_dates_stop_the_fit(fit, cells, format):
    content, meant = dated(cells, "date"), [date(2020, 1, 5), date(2020, 2, 1), date(2021, 1, 1)]
    fit(content).is_refusal("--date-format", format)
    fit(content, "--date-format", format).is_line_of(days(meant), [0, 1, 4])
    fit(content, "--decimal", ".").is_line_of(cells, [0, 1, 4])


def test_of_two_columns_the_dates_are_x(fit):
    content = "y,when\n" + "".join(f"{i},{day}\n" for i, day in enumerate(DAYS))
    fit(content).is_line_of(days(DAYS), range(4))


@pytest.mark.parametrize(
    "format", ["%Y.%m", "%Y%m", "%Y%m%d", "%Y%m%d%H", "%Y%m%d%H%M", "%Y%m%d%H%M%S"]
)
@pytest.mark.parametrize("repeats", [1, 300])
def test_dates_in_digits_stop_the_fit_even_if_sorted_or_above_a_footnote(fit, format, repeats):
    meant = [
        date(*month, 1) for month in [(2019, 11), (2019, 12), (2020, 1)] for _ in range(repeats)
    ]
    content = dated(day.strftime(format) for day in meant) + "Source: us\n"
    fit(content).is_refusal(f'--date-format "{format}"')
    fit(content, "--date-format", format).is_line_of(
        days(meant), [i * i for i in range(len(meant))]
    )


@pytest.mark.parametrize(
    ("cells", "years"),
    [
        (["2001-02", "2002-03", "2004-05"], [2001, 2002, 2004]),
        (["1999/00", "2011/12", "2012/13"], [1999, 2011, 2012]),
        (["2001–2002", "2002–2003", "2004–2005"], [2001, 2002, 2004]),
        (["平成30年度", "令和元年度", "2021年度"], [2018, 2019, 2021]),
        (["FY2001", "FY2002", "FY2004"], [2001, 2002, 2004]),
    ],
)
def test_fiscal_years_are_the_years_in_which_they_start(fit, cells, years):
    outcome = fit(dated(cells))
    outcome.is_line_of(years, [0, 1, 4])
    assert "year in which they start" in outcome.said


def test_months_are_not_taken_for_fiscal_years(fit):
    meant = [date(2001, 2, 1), date(2002, 3, 1), date(2002, 4, 1)]
    fit(dated(["2001-02", "2002-03", "2002-04"])).is_line_of(days(meant), [0, 1, 4])
    fit(dated(["2001-02", "2002-03"]), "--date-format", "%Y-%m").is_line_of(days(meant[:2]), [0, 1])


@pytest.mark.parametrize(
    "cells", [["23:00:00", "00:00:00", "12:30:00"], ["11:00 PM", "12:00 AM", "12:30 pm"]]
)
def test_times_that_pass_midnight_stop_the_fit(fit, cells):
    content, options = dated(cells), ("--per", "hour", "--midnight")
    fit(content).is_refusal("line 3", "--midnight next-day")
    fit(dated(cells[::-1])).is_refusal("--midnight")
    fit(content, *options, "next-day").is_line_of([23, 24, 36.5], [0, 1, 4])
    fit(content, *options, "same-day").is_line_of([23, 0, 12.5], [0, 1, 4])


def test_days_are_counted_across_blocks(fit, small_blocks):
    content = dated(f"{hour % 24}:00:00" for hour in range(500))
    outcome = fit(content, "--per", "hour", "--midnight", "next-day")
    outcome.is_line_of(range(500), [i * i for i in range(500)])


@pytest.mark.parametrize("mark", ["-99.99", "-999", "9999.9"])
def test_nines_among_values_of_their_size_are_values(fit, mark):
    fit(column(["-900", mark, "9000"])).is_line_of(range(3), [-900, mark, 9000])
