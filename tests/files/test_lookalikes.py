"""Rows and cells that pass for plain data, and plain data that passes for something else."""

from datetime import datetime

import numpy as np
import polars as pl
import pytest

import leastline as ll

X = ["1.2", "2.5", "3.1", "4.8", "5.5", "6.9", "8.2"]  # Sum 32.2, mean 4.6.
Y = ["14.3", "19.8", "25.1", "30.2", "36.9", "41.4", "50.6"]  # Sum 218.3, mean 31.19.
XY = "-x", "x", "-y", "y"


def rows(x, y, lead=""):
    return "".join(f"{lead}{a},{b}\n" for a, b in zip(x, y, strict=False))


NAMED = "name,x,y\n" + rows(X, Y, "site,")


@pytest.mark.parametrize(
    "closing",
    [
        "Razem,32,218",
        "Razem,32.2,31.19",
        "Razem,2024,218.3",
        "Moyenne,4.6,31.2",
        "Mean,4.6,31.2\n95% CI,2.3,11.7",
        "平均,4.6,31.2\n偏差平方和,37.1,957.2\n変動係数,0.54,0.40",
        "Ave.,4.6,31.2\nS.D.,2.5,12.6\nC.V.,54.1,40.5",
        "全国平均,4.9,33.0",
    ],
)
def test_a_closing_summary_stops_until_it_is_dropped(fit, closing):
    fit(f"{NAMED}{closing}\n", *XY).is_refusal("--drop-totals")
    fit(f"{NAMED}{closing}\n", *XY, "--drop-totals").is_line_of(X, Y)


def test_a_mean_goes_with_the_sum_above_it(fit):
    x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
    fit(f"x,y\n{rows(x, y)}15,20\n3,4\n", "--drop-totals").is_line_of(x, y)


@pytest.mark.parametrize("label", ["Mean", "平均", "{} Average", "{} 平均"])
def test_the_means_of_groups_are_left_out(fit, label):
    text = f"name,x,y\n{rows(X[:4], Y, 'E,')}{label.format('E')},2.9,22.35\n"
    text += f"{rows(X[4:], Y[4:], 'W,')}{label.format('W')},6.87,42.97\n"
    fit(text, *XY).is_line_of(X, Y)


def test_means_that_are_a_group_of_their_own_stay(cli, tmp_path):
    text = "".join(f"low,{x},{x}\nhigh,{x},{3 * x}\nmean,{x},{2 * x}\n" for x in range(1, 6))
    (path := tmp_path / "data.csv").write_text("kind,x,y\n" + text)
    result = cli("fit", str(path), *XY, "--by", "kind", "--format", "csv")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "\nmean," in result.stdout


def test_a_rating_is_not_dropped_because_one_cell_is_a_mean(fit):
    text = "name,x,y\nGood,1,2\nPoor,5,1\nGood,2,3\nPoor,4,2\nGood,3,5\nAverage,3,1\n"
    fit(text, *XY).is_refusal("--keep-totals")
    fit(text, *XY, "--keep-totals").is_line_of([1, 5, 2, 4, 3, 3], [2, 1, 3, 2, 5, 1])


def test_a_mean_over_a_column_with_a_gap_is_left_out(fit):
    fit(f"{NAMED}site,9,\nMean,5.15,31.19\n", *XY).is_line_of(X, Y)


def test_a_negative_fill_stops_however_wide_the_positive_readings_range(fit):
    y = [0, 820, 15, 1400, 230]
    text = f"x,y\n0.5,-999\n{rows(X, y)}"
    fit(text).is_refusal("--na -999")
    fit(text, "--na", "-999").is_line_of(X[:5], y)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("2019\nx,y", "2020\nx,y"),
        ("Temp,20\nx,y", "Temp,30\nx,y"),
        ("x,y", "2回目"),
        ("# Run 1", "# Run 2"),
    ],
)
def test_a_title_with_a_number_starts_a_table(fit, first, second):
    text = f"{first}\n{rows(X, Y)}\n{second}\n{rows(X, Y[3:])}"
    fit(text, "--skip-bad-rows").is_refusal("--table 2")
    fit(text, "--table", "1").is_line_of(X, Y)
    fit(text, "--table", "2").is_line_of(X[:4], Y[3:])


@pytest.mark.parametrize(("separator", "mark"), [(" ", "."), ("\t", "."), (";", ",")])
def test_runs_under_comments_are_tables_with_any_separator(fit, separator, mark):
    text = f"# Run 1\n{rows(X, Y)}\n\n# Run 2\n{rows(X, Y[3:])}"
    text = text.replace(",", separator).replace(".", mark)
    fit(text).is_refusal("--table 2")
    fit(text, "--table", "1").is_line_of(X, Y)
    fit(text, "--table", "2").is_line_of(X[:4], Y[3:])


def test_rows_may_go_without_a_last_column_of_words(fit):
    text = f"x,y,status\n{rows(X[:2], Y)}" + rows(X[2:], [f"{y},ok" for y in Y[2:]])
    fit(text, *XY).is_line_of(X, Y)


@pytest.mark.parametrize("fill", ["1e30", "-1e34", "1e20", "-888", "-7777", "-9998", "-999.25"])
def test_other_usual_fill_values_stop(fit, fill):
    text = f"x,y\n0.5,{fill}\n{rows(X, Y)}"
    fit(text).is_refusal("--na")
    fit(text, "--na", fill).is_line_of(X, Y)


def test_a_series_of_powers_of_ten_has_no_fill_value(fit):
    x = [f"1e{power}" for power in range(16, 21)]
    fit("x,y\n" + rows(x, Y)).is_line_of(x, Y[:5])


@pytest.mark.parametrize("form", ["${}", "¥{}", "{}円", "{}人"])
def test_a_unit_can_show_that_commas_mark_thousands(fit, form):
    y = [950, 1200, 1450, 12800]
    fit("x,y\n" + rows(X, [f'"{form.format(f"{each:,}")}"' for each in y])).is_line_of(X[:4], y)


@pytest.mark.parametrize(
    ("name", "cells", "format", "per", "x"),
    [
        ("time", "0930 0945 1000 1100", "%H%M", "minute", [0, 15, 30, 90]),
        ("時刻", "093000 094500 100000 110000", "%H%M%S", "minute", [0, 15, 30, 90]),
        ("year", "98 99 00 01", "%y", "day", [0, 365, 730, 1096]),
        ("年月", "2311 2312 2401 2402", "%y%m", "day", [0, 30, 61, 92]),
        ("x", "2023.8 2023.9 2023.10 2023.11", "%Y.%m", "day", [0, 31, 61, 92]),
        ("month", "2023.08 2023.09 2023.10 2023.11", "%Y.%m", "day", [0, 31, 61, 92]),
    ],
)
def test_short_digit_dates_stop_for_their_format(fit, name, cells, format, per, x):
    text = f"{name},y\n" + rows(cells.split(), [2 * each for each in x])
    fit(text).is_refusal(f'--date-format "{format}"')
    assert fit(text, "--date-format", format, "--per", per).values["slope"] == 2


def test_a_12_hour_clock_needs_am_and_pm(fit):
    times, y = ["11:00:00", "12:00:00", "1:00:00", "2:00:00"], [22, 24, 26, 28]
    fit("t,y\n" + rows(times, y)).is_refusal("line 4", "AM and PM")
    times = [f"{time} {half}M" for time, half in zip(times, "APPP", strict=True)]
    assert fit("t,y\n" + rows(times, y), "--per", "hour").values["slope"] == 2


def test_a_japanese_day_may_end_at_24(fit):
    times = ["2024年1月5日 23時00分", "2024年1月5日 24時00分", "2024年1月6日 1時00分"]
    assert fit("t,y\n" + rows(times, [0, 2, 4]), "--per", "hour").values["slope"] == 2


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("count", [5, 300])
@pytest.mark.parametrize("row", ["500,2,,5", "500,2, ,,5", '500,2,"","5"', "500,2,,5\n\n"])
def test_a_cell_beyond_an_empty_one_is_one_too_many(fit, row, count):
    x, y = range(count), [at * at % 17 for at in range(count)]
    text = f"x,y\n{rows(x[:-1], y)}{row}\n{rows(x[-1:], y[-1:])}"
    fit(text).is_refusal(f"line {count + 1}", "2 cells", "--skip-bad-rows")
    fit(text, "--skip-bad-rows").is_line_of(x, y)


def test_empty_cells_beyond_the_header_are_no_matter(fit):
    fit("x,y\n" + rows(X, [f'{y},, ,""' for y in Y])).is_line_of(X, Y)


@pytest.mark.parametrize("option", ["--weights", "--sigma"])
@pytest.mark.parametrize("fill", ["9999", "-999"])
def test_a_fill_value_among_the_weights_stops(fit, option, fill):
    text = "w,x,y\n" + rows(X, Y, "2,") + f"{fill},9,3\n"
    fit(text, *XY, option, "w").is_refusal("line 9", '"w"', f"--na {fill}")
    fit(text, *XY, option, "w", "--na", fill).is_line_of(X, Y)


@pytest.mark.parametrize("fill", ["999", "999.9", "-999"])
@pytest.mark.parametrize("most", [700, 6000])
def test_a_fill_value_that_is_far_off_only_in_its_group_stops(cli, tmp_path, fill, most):
    wide = [-3000, -1200, -500, 100, 290, 410, most]
    (path := tmp_path / "data.csv").write_text(
        f"k,x,y\n{rows(X, wide, 'a,')}b,9,{fill}\n{rows(X, Y, 'b,')}"
    )
    stop = cli("fit", path, *XY, "--by", "k")
    assert stop.exit_code == 1
    assert "line 9" in stop.stderr
    assert f"--na {fill}" in stop.stderr
    assert ll.fit_groups("x", "y", "k", data=ll.read(path, na=fill))["b"].sums.n == len(X)


def test_nines_among_many_outliers_are_data(tmp_path, rng):
    y = rng.lognormal(3, 1.5, 6000).round().astype(int)
    y[:6] = 3, 5, 999, 4, 8, 6
    frame = pl.DataFrame({"k": np.arange(6000) // 6, "x": np.arange(6000) % 6, "y": y})
    frame.write_csv(path := tmp_path / "data.csv")
    assert ll.fit_groups("x", "y", "k", data=ll.read(path)).n.sum() == 6000


@pytest.mark.parametrize("hours", [[10, 11, 12, 1, 2], [7, 9, 11, 1, 3], [2, 1, 12, 11, 10]])
def test_a_12_hour_clock_with_a_date_needs_am_and_pm(fit, hours):
    text = "t,y\n" + rows([f"2024-03-05 {hour}:00" for hour in hours], Y)
    fit(text).is_refusal(
        "line 4" if hours[0] == 2 else "line 5", "AM and PM", "--midnight same-day"
    )
    assert fit(text, "--midnight", "same-day").values["n"] == 5


@pytest.mark.parametrize("hours", [[8, 9, 10, 8, 9, 10], [9, 12, 10, 8, 11], [11, 12, 1, 2, 13]])
def test_times_out_of_order_are_no_12_hour_clock(fit, hours):
    text = "t,y\n" + rows([f"2024-03-05 {hour}:00" for hour in hours], Y)
    assert fit(text).values["n"] == len(hours)


@pytest.mark.parametrize("last", ["", "Tous,4.6,31.19\n"])
def test_means_of_groups_under_any_label_stop(fit, last):
    text = f"name,x,y\n{rows(X[:4], Y, 'E,')}Moyenne,2.9,22.35\n"
    text += f"{rows(X[4:], Y[4:], 'W,')}Moyenne,6.87,42.97\n{last}"
    fit(text, *XY).is_refusal("line 6", "--drop-totals")
    fit(text, *XY, "--drop-totals").is_line_of(X, Y)


@pytest.mark.parametrize("groups", [4, 800])
def test_means_of_replicates_stop(fit, rng, groups):
    y = (rng.normal(50, 9, (groups, 3)) + np.arange(groups)[:, None]).round(2)
    text = "x,y\n" + "".join(rows([x] * 4, [*own, f"{own.mean():.3f}"]) for x, own in enumerate(y))
    fit(text).is_refusal("line 5", "--drop-totals")
    fit(text, "--drop-totals").is_line_of(
        np.arange(groups).repeat(3).tolist(), list(map(str, y.flat))
    )


def test_a_middle_reading_that_comes_last_is_no_mean(fit):
    x, y = [10, 30, 20, 40, 60, 50, 70, 90, 80], [21, 61, 41, 81, 121, 101, 141, 181, 161]
    fit("x,y\n" + rows(x, y)).is_line_of(x, y)
    x, y = [1, 1, 1, 2, 2, 2], ["0.51", "0.53", "0.52", "1.04", "1.00", "1.02"]
    fit("x,y\n" + rows(x, y)).is_line_of(x, y)


@pytest.mark.parametrize(
    ("name", "cells"),
    [("x", "0128 0130 0201 0203"), ("date", "115 215 315 415"), ("x", "2801 3001 0102 0302")],
)
def test_digit_dates_without_a_year_stop(fit, name, cells):
    text = f"{name},y\n" + rows(x := cells.split(), Y)
    fit(text).is_refusal("line 2", "without its year", '--decimal "."')
    fit(text, "--decimal", ".").is_line_of(list(map(int, x)), Y[:4])


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", "0110 0120 0210 0220"),
        ("date", "2001 2002 2003 2004"),
        ("date", "0105 0106 0118 0121"),
    ],
)
def test_four_digits_that_serve_as_numbers_draw_no_question(fit, name, cells):
    fit(f"{name},y\n" + rows(x := cells.split(), Y)).is_line_of(list(map(int, x)), Y[:4])


@pytest.mark.parametrize("name", ["経過日", "投与量 mg/日", "kWh/month"])
def test_three_digits_are_no_dates_for_a_unit_of_time_in_the_name(fit, name):
    x = [101, 115, 129, 206, 325]
    fit(f"{name},y\n" + rows(x, Y)).is_line_of(x, Y[:5])


@pytest.mark.parametrize("x", [[115, 215, 315], [20200105, 20200106, 20200110]])
@pytest.mark.parametrize(
    ("last", "advice"), [("1,5", 'or --decimal "," for'), ("1,500", '"." or --decimal ","')]
)
def test_the_advice_for_digits_that_are_numbers_has_the_table_s_mark(fit, x, last, advice):
    text = f"date;y\n{x[0]};1,250\n{x[1]};1,375\n{x[2]};{last}\n"
    fit(text).is_refusal(advice)
    fit(text, "--decimal", ",").is_line_of(x, ["1.25", "1.375", "1.5"])


def test_digits_that_may_be_dates_or_times_are_offered_as_times(fit):
    text = "t,y\n0830,1\n0905,36\n0930,61\n1005,96\n"
    fit(text).is_refusal("time of day", "%H%M")
    assert fit(text, "--date-format", "%H%M", "--per", "minute").values["slope"] == 1


@pytest.mark.parametrize("form", ["2024-03-05 {}:00 AM", "2024年3月5日 午前{}:00", None])
def test_times_that_say_their_half_of_the_day_may_start_over(tmp_path, form):
    hours, path = [1, 3, 5, 7, 9, 11] * 2, tmp_path / "data"
    times = [form.format(h) if form else datetime(2024, 3, 5, h) for h in hours]
    frame = pl.DataFrame({"t": times, "y": [2 * hour + 0.5 for hour in hours]})
    frame.write_csv(path) if form else frame.write_parquet(path)
    assert ll.fit("t", "y", data=ll.read(path), per="hour").slope == 2


@pytest.mark.parametrize(
    "x", [[899] * 4 + [999] * 3, [79.99] * 4 + [99.99] * 3, [99.9, 80.1, 80.3, 79.8, 80.0, 80.2]]
)
def test_prices_and_percentages_in_a_group_are_data(tmp_path, x):
    wide = [50, 400, 1300, 1700, 2100]
    (path := tmp_path / "data.csv").write_text(f"k,x,y\n{rows(x, Y, 'a,')}{rows(wide, Y, 'b,')}")
    assert ll.fit_groups("x", "y", "k", data=ll.read(path)).n.tolist() == [len(x), 5]


def test_runs_that_end_at_their_middle_setting_are_data(fit):
    x, y = [10, 30, 20] * 3, ["13.9", "41.3", "27.6", "21.6", "63.8", "42.7", "34", "97.2", "65.6"]
    fit("x,y\n" + rows(x, y)).is_line_of(x, y)
