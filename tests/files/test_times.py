"""Times mean what their author meant, or the fit stops with the option that settles them."""

import random
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import polars as pl
import pytest
from oracle import exact_line
from written import dated, days

DAYS = [date(2024, 1, 29) + timedelta(n) for n in range(7)]
NEW_YORK = "America/New_York"


def squares(values):
    return [i * i for i in range(len(values))]


def is_line_through(outcome, moments):
    outcome.is_line_of(days(moments), squares(moments))


@pytest.mark.parametrize("format", ["%Y%m%d", "%y%m%d", "%d%m%Y", "%m%d%Y", "%d%m%y", "%y%m%d%H%M"])
@pytest.mark.parametrize("stored", [str, int, float])
@pytest.mark.parametrize("typed", [False, True])
def test_digits_that_spell_dates_stop_the_fit_however_they_are_stored(fit, format, stored, typed):
    cells = [stored(day.strftime(format)) for day in DAYS]
    content = dated(cells)
    if typed:
        pl.DataFrame({"when": cells, "y": squares(DAYS)}).write_parquet(content := Path("a.pq"))
    fit(content).is_refusal(f'--date-format "{format}"', "row 1" if typed else "line 2")
    is_line_through(fit(content, "--date-format", format), DAYS)
    fit(content, "--decimal", ".").is_line_of(list(map(float, cells)), squares(DAYS))


def test_october_may_have_lost_its_zero(fit):
    months = [date(2019, 9, 1), date(2019, 10, 1), date(2019, 11, 1), date(2020, 1, 1)]
    content = dated(float(f"{month:%Y.%m}") for month in months)
    fit(content).is_refusal('--date-format "%Y.%m"')
    is_line_through(fit(content, "--date-format", "%Y.%m"), months)


def test_numbers_of_five_to_eight_digits_draw_no_question(fit):
    chance = random.Random(1)
    for _ in range(60):
        size, start = chance.randint(4, 12), chance.choice([10**4, 10**5, 101_000, 10**6, 10**7])
        step = chance.choice([1, 5, 10, 100, 1000, 10_000])
        for x in (
            range(start, start + size * step, step),
            sorted(chance.sample(range(start, start + 3 * size * step), size)),
        ):
            fit(dated(x, "x")).is_line_of(x, squares(x))


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("years", "first", "options"),
    [
        ([1920, 1930, 1940, 1970, 1980], 1900, ()),
        ([1950, 1955, 1960], 1900, ()),
        ([1990, 2010, 2030, 2070], 1980, ()),
        ([1967, 1968, 1969, 1970], 1900, ("--date-format", "%d-%b-%y")),
    ],
)
def test_a_century_in_doubt_stops_the_fit(fit, years, first, options, step):
    meant = [date(year, 1, 15) for year in years[::step]]
    content = dated(f"{day:%d-%b-%y}" for day in meant)
    fit(content, *options).is_refusal('"data.csv", line', "--first-year")
    is_line_through(fit(content, *options, "--first-year", first), meant)


@pytest.mark.parametrize(
    "years",
    [
        [1970, 1999, 2000, 2040],
        [2020, 1975],
        [1975, 1990, 2020] * 3,
        [2001, 2020, 1980, 1999, 2020],
        [1995, 2020, 1972, 2001, 1980, 2011],
    ],
)
def test_two_digit_years_in_a_natural_order_draw_no_question(fit, years):
    meant = [date(year, 1, 15) for year in years]
    is_line_through(fit(dated(f"{day:%d-%b-%y}" for day in meant)), meant)


def night(minutes, start=datetime(2024, 11, 3, 2, tzinfo=UTC), hours=8, zone=NEW_YORK):
    """Instants around a change of the clocks, and what a clock in the zone shows at them."""
    instants = [start + timedelta(minutes=m) for m in range(0, 60 * hours, minutes)]
    return instants, [t.astimezone(ZoneInfo(zone)).replace(tzinfo=None) for t in instants]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("minutes", [1, 10, 30, 45, 60])
def test_a_clock_that_goes_back_needs_its_zone(fit, small_blocks, minutes, step):
    instants, shown = (times[::step] for times in night(minutes))
    content = dated(shown)
    fit(content).is_refusal('"data.csv", line', "--timezone")
    is_line_through(fit(content, "--timezone", "UTC"), shown)
    if minutes in (10, 30, 60):  # Too few rows to be rounded on the way.
        is_line_through(fit(content, "--timezone", NEW_YORK), instants)


def test_a_second_pass_gives_the_times_of_the_first(fit, small_blocks):
    instants, shown = night(1)
    is_line_through(fit(dated(shown), "--timezone", NEW_YORK, "--residuals", "r.csv"), instants)
    assert list(map(datetime.fromisoformat, pl.read_csv("r.csv")["when"])) == instants


def test_a_zone_applies_to_typed_times_and_to_predictions(fit):
    instants, shown = night(30)
    pl.DataFrame({"t": shown, "y": range(len(shown))}).write_parquet("a.pq")
    fit(Path("a.pq")).is_refusal("row 9", "--timezone")
    for content in Path("a.pq"), "t,y\n" + "".join(f"{t},{y}\n" for y, t in enumerate(shown)):
        asked = "--predict", "2024-11-03 03:00", "--predict", "2024-11-03 01:00-05:00"
        outcome = fit(content, "--timezone", NEW_YORK, *asked)
        outcome.is_line_of(days(instants), range(len(shown)))
        assert [each["y"] for each in outcome.values["predictions"]] == pytest.approx([12, 8])
        fit(content, "--timezone", NEW_YORK, "--predict", "2024-11-03 01:30").is_refusal("offset")


@pytest.mark.parametrize("interleaved", [False, True])
@pytest.mark.parametrize("minutes", [30, 60])
def test_each_group_has_its_own_clock(fit, interleaved, minutes):
    instants, shown = night(minutes)
    rows = [(i, key, t) for key in "abc" for i, t in enumerate(shown)]
    rows = sorted(rows) if interleaved else rows
    content = "k,t,y\n" + "".join(f"{key},{t},{i * i}\n" for i, key, t in rows)
    fit(content, "--by", "k").is_refusal("--timezone")
    slope = float(exact_line(days(instants), squares(instants))["slope"])
    groups = fit(content, "--by", "k", "--timezone", NEW_YORK).values
    assert [group["slope"] for group in groups] == [slope] * 3
    assert fit(content, "--timezone", NEW_YORK).values["slope"] == slope


def test_steps_back_that_no_clock_made_draw_no_question(fit):
    _, shown = night(10, zone="UTC", start=datetime(2024, 11, 2, 22, tzinfo=UTC))
    _, hourly = night(60, zone="UTC", start=datetime(2024, 11, 2, 22, tzinfo=UTC))
    noon = [t + timedelta(hours=12) for t in night(30)[1]]
    jitter = [*shown[:20], shown[19] - timedelta(seconds=2), *shown[20:]]
    shuffled = random.Random(1).sample(shown, len(shown))
    for times in shown * 2, sorted(shown * 2), sorted(hourly * 2), noon, jitter, shuffled:
        is_line_through(fit(dated(times)), times)
    runs = "k,t,y\n" + "".join(f"{k},{t},{t.minute}\n" for k in "ab" for t in shown[18:24])
    assert len(fit(runs, "--by", "k").values) == 2


def test_times_that_a_zone_cannot_place_are_refused(fit):
    zone = "--timezone", NEW_YORK
    instants, shown = night(60, datetime(2024, 3, 10, 4, tzinfo=UTC))
    is_line_through(fit(dated(shown), *zone), instants)
    is_line_through(fit(dated(shown) + "2024-03-10 02:00:00,\n", *zone), instants)
    fit(dated([*shown[:3], "2024-03-10 02:30:00"]), *zone).is_refusal("line 5", "went forward")
    lone = ["2024-11-02 01:30", "2024-11-03 01:30", "2024-11-04 01:30"]
    fit(dated(lone), *zone).is_refusal("line 3", "came twice")


@pytest.mark.parametrize("name", ["Tokyo", "", "Asia", "../x", "*"])
def test_an_unknown_zone_is_refused(fit, name):
    fit(dated(DAYS), "--timezone", name).is_refusal("is not a time zone")


@pytest.mark.parametrize(
    "cells",
    [
        ["2023/05/20 午前 12:05:00", "2023/05/20 午後 12:30:00", "2023/05/20 午後 06:00:00"],
        ["2023/5/20 0:05 午前", "2023/5/20 0:30 午後", "2023/5/20 6:00 午後"],
        ["2023年5月20日(土) 午前0時5分", "2023年5月20日午後0時30分", "令和5年5月20日 午後6時"],
        ["R5.5.20 0:05", "R05/05/20 12:30", "Ｒ５．５．２０ 18:00"],
    ],
)
def test_japanese_times(fit, cells):
    meant = [datetime(2023, 5, 20, *time) for time in [(0, 5), (12, 30), (18, 0)]]
    is_line_through(fit(dated(cells)), meant)


@pytest.mark.parametrize(
    "cells", [["午前9:00", "午後0:30", "午後 6:00"], ["午前9時", "午後0時30分", "6:00:00 午後"]]
)
def test_japanese_times_of_day(fit, cells):
    fit(dated(cells), "--per", "hour").is_line_of([9, 12.5, 18], [0, 1, 4])


def test_eras_may_be_letters(fit):
    meant = [date(1989, 1, 7), date(2019, 4, 30), date(2019, 5, 1), date(2020, 1, 5)]
    is_line_through(fit(dated(["S64.1.7", "H31/4/30", "R元.5.1", "令2年1月5日"])), meant)


@pytest.mark.parametrize(
    "format",
    [
        "%Y-%m-%d %H:%M:%S:%f",
        "%Y%m%d%H%M%S%f",
        "%d/%m/%y %I.%M.%S,%f %p",
        "%A (%d %B %Y) %H%M",
        "%Y-%j %H",
        "%Y|%m|%d 100%% %H:%M%z",
        "%Y-%m-%d %H:%M %Z",
        "%b %Y",
        "%Y",
    ],
)
def test_a_format_means_what_it_does_in_python(fit, format):
    start = datetime(1999, 12, 31, 0, 7, 9, 250_000, UTC)
    cells = [(start + n * timedelta(200, 45_000, 1500)).strftime(format) for n in range(4)]
    cells = [cell.replace("+0000", "-0330") for cell in cells]
    meant = [datetime.strptime(cell, format) for cell in cells]
    is_line_through(fit(dated(cells), "--date-format", format), meant)


@pytest.mark.parametrize(
    "format", ["%Y-%W", "%c", "%Y-%m-%d %.f", "%m/%d", "%Y %d", "%Y-%m-%d %I:%M", "%Y %m %m", "%Y%"]
)
def test_a_format_that_fixes_no_time_is_refused(fit, format):
    outcome = fit(dated(DAYS), "--date-format", format)
    outcome.is_refusal("--date-format")
    assert "line" not in outcome.said.replace("leastline", "")


def test_fields_without_separators_have_all_their_digits(fit):
    content = dated(["20240110", "20240111", "2024112"])
    fit(content, "--date-format", "%Y%m%d").is_refusal("line 4")


def test_a_format_without_a_date_gives_durations(fit):
    options = "--per", "second", "--date-format", "%M:%S:%f"
    fit(dated(["00:01:5", "00:02:250", "75:00:0"]), *options).is_line_of(
        [1.5, 2.25, 4500], [0, 1, 4]
    )


def test_the_short_name_of_a_zone_needs_the_zone(fit):
    instants, _ = night(30)
    format = "%Y-%m-%d %H:%M %Z"
    content = dated(t.astimezone(ZoneInfo(NEW_YORK)).strftime(format) for t in instants)
    fit(content, "--date-format", format).is_refusal("line 2", "--timezone")
    fit(content, "--date-format", format, "--timezone", "Asia/Tokyo").is_refusal("line 2")
    is_line_through(fit(content, "--date-format", format, "--timezone", NEW_YORK), instants)


@pytest.mark.parametrize("at", [0, 2, 3])
def test_rows_that_pad_a_table_do_not_pass_midnight(fit, at):
    rows = ["13:00:00,0\n", "14:00:00,1\n", "16:00:00,4\n"]
    rows.insert(at, "00:00:00,\n" * 2)
    content = "t,y\n" + "".join(rows) + "23:00:00,\n01:00:00,\n"
    fit(content, "--per", "hour").is_line_of([13, 14, 16], [0, 1, 4])
    fit(content + "02:00:00,9\n").is_refusal("--midnight")


def test_a_duration_may_be_negative(fit):
    content = "t,y\n-6:00:00,1\n-0:30:00,2\n0:00:00,4\n3:00:00,5\n"
    fit(content, "--per", "hour").is_line_of([-6, "-0.5", 0, 3], [1, 2, 4, 5])
