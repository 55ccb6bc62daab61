"""The dates of cftime. Expected values come from cftime's own `date2num`, in fractions."""

import json
from datetime import datetime, timedelta
from fractions import Fraction

import cftime
import numpy as np
import pytest
import xarray as xr
from matplotlib.figure import Figure

import leastline as ll

YEARS = {"noleap": 365, "360_day": 360, "all_leap": 366, "julian": 365.25, "standard": 365.25}
SINCE = "days since 1970-01-01"


def months(calendar, count=48, first=1581):
    each = (divmod(k, 12) for k in range(count))
    dates = [cftime.datetime(first + y, m + 1, 16, 12, calendar=calendar) for y, m in each]
    return cftime.num2date(cftime.date2num(dates, SINCE, calendar), SINCE, calendar)


def in_years(times, calendar):
    days = cftime.date2num(times, SINCE, calendar)
    return [Fraction(float(day)) / Fraction(YEARS[calendar]) for day in days]


def line_of(x, y):
    y = list(map(Fraction, y))
    mean_x, mean_y = sum(x) / len(x), sum(y) / len(y)
    slope = sum((u - mean_x) * v for u, v in zip(x, y, strict=True))
    slope /= sum((u - mean_x) ** 2 for u in x)
    return float(slope), float(mean_y - slope * mean_x)


def rising(count=48):
    return np.arange(count) / 12 + np.random.default_rng(1).normal(0, 0.1, count)


def cube(calendar):
    values = rising()[:, None] * [1, 2, 3]
    coords = {"time": months(calendar), "lat": [-30.0, 0.0, 30.0]}
    return xr.DataArray(values, coords, name="tas", attrs={"units": "K"})


@pytest.mark.parametrize("calendar", YEARS)
def test_a_year_is_the_calendars_own(calendar):
    times, y = months(calendar), rising()
    slope, intercept = line_of(in_years(times, calendar), y)
    fit = ll.fit(times, y, per="year")
    assert (fit.slope, fit.intercept, fit.calendar) == (slope, intercept, calendar)
    assert ll.fit(times, y, per="month").slope == pytest.approx(slope / 12, rel=1e-15)
    groups = ll.fit_groups(times, y, np.zeros(48, int), per="year")
    assert groups.slope[0] == pytest.approx(slope, rel=1e-15)
    assert ll.fit_rolling(times, y, None, per="year").slope[-1] == pytest.approx(slope, rel=1e-15)


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize("calendar", YEARS)
def test_a_cube_gives_its_trend_on_its_own_times(calendar, lazy):
    array = cube(calendar)
    fits = ll.fit_along(None, array.chunk(lat=2) if lazy else array, dim="time", per="decade")
    x = in_years(array.time.values, calendar)
    slope, intercept = line_of(x, array.values[:, 2])
    assert float(fits.slope[2]) == pytest.approx(10 * slope, rel=1e-15)
    trend = fits.predict(array.time)
    assert trend.dims == array.dims
    np.testing.assert_allclose(trend[:, 2], np.array(x, float) * slope + intercept, atol=1e-9)
    np.testing.assert_allclose(fits.residuals, array - trend, atol=1e-12)
    found = np.asarray(fits.crossing(30).x)[2]
    days = (30 - intercept) / slope * YEARS[calendar]
    assert abs(found - cftime.num2date(days, SINCE, calendar)) < timedelta(seconds=1)
    assert f"{calendar} calendar" in fits.summary("en")


def test_an_index_of_such_dates_serves_as_x():
    series = cube("360_day").isel(lat=0)
    slope = line_of(in_years(series.time.values, "360_day"), series.values)[0]
    for x, y in (None, series), (None, series.to_series()), (series.indexes["time"], series):
        assert ll.fit(x, y, per="year").slope == slope
    assert ll.fit(None, series).predict(series.indexes["time"]).shape == (48,)


def test_formulas_take_only_the_year_and_month_of_such_dates():
    data = cube("noleap").isel(lat=0).to_dataset()
    x, y = in_years(data.time.values, "noleap"), data.tas.values
    for where in "row > 3", "year(time) > 1581 or month(time) > 3":
        fit = ll.fit("time", "tas", data=data, where=where, per="year")
        assert (fit.slope, fit.to_dict()["calendar"]) == (line_of(x[3:], y[3:])[0], "noleap")
    fits = ll.fit_groups("time", "tas", "month(time)", data=data, per="year")
    assert fits[2].slope == line_of(x[1::12], y[1::12])[0]
    assert fits.records()["calendar"].to_list() == ["noleap"] * 12
    with pytest.raises(ll.InputError, match="noleap"):
        ll.fit("time", "tas", data=data, where="weekday(time) == 1")


def test_times_come_back_and_are_shown_in_their_calendar():
    times = [cftime.Datetime360Day(2001, 2, day) for day in (27, 28, 29)]
    fit, last = ll.fit(times, [1, 2, 3]), cftime.Datetime360Day(2001, 2, 30)
    assert fit.inverse(4).x == fit.crossing(4).x == last
    assert fit.predict("2001-02-30") == fit.predict(last) == 4
    assert "2001-02-29" in str(ll.explain(fit, lang="en"))
    assert "of the 360_day calendar" in str(ll.explain(fit, lang="en"))
    windows = ll.fit_rolling(times, [1, 2, 3], "2d")
    assert windows.n.tolist() == [1, 2, 2]
    assert "2001-02-29" in windows.summary("en")
    assert windows.records()["at"][-1] == "2001-02-29"
    for question, asked in ("inverse", 4), ("crossing", 4), ("predict", "2001-02-30"):
        table = ll.tabulate(fit, question, [asked])
        assert "2001-02-30" in table.summary("en")
        assert "2001-02-30" in json.dumps(table.records())


def test_an_end_that_never_closes_is_none():
    fit = ll.fit(months("noleap", 4, 2000), [1, 3, 0, 2.1])
    assert fit.inverse(2)[1:] == (None, None)
    assert "2000" in ll.tabulate(fit, "crossing", [1.53]).summary("en")


def test_plots_are_in_the_calendars_years():
    times, y = months("360_day", first=2000), rising()
    years = np.array(in_years(times, "360_day"), float) + 1970
    for lines in ll.fit(times, y, per="month"), ll.fit_groups(times, y, [0] * 48):
        ax = ll.plot(lines, ax=Figure().add_subplot(), lang="en")
        np.testing.assert_allclose(ax.collections[0].get_offsets()[:, 0], years, rtol=1e-14)
        assert "year, 360_day calendar" in ax.get_xlabel()
    ax = ll.plot(ll.fit_rolling(times, y, 12), ax=Figure().add_subplot())
    np.testing.assert_allclose(ax.lines[0].get_xdata(), years, rtol=1e-14)


def test_calendars_are_never_mixed():
    noleap, days360 = (ll.fit(months(c), rising()) for c in ("noleap", "360_day"))
    ordinary = ll.fit([datetime(2000, 1, 1), datetime(2000, 1, 2)], [0, 1])
    for refused in (
        lambda: noleap.sums + days360.sums,
        lambda: noleap.sums + ordinary.sums,
        lambda: noleap.predict(months("360_day")),
        lambda: noleap.predict(np.datetime64("2000-01-01")),
        lambda: noleap.predict("2000-02-29"),
        lambda: ordinary.predict(months("noleap")),
        lambda: ll.fit([*months("noleap", 2), *months("julian", 2)], range(4)),
        lambda: ll.fit_along(months("noleap").reshape(24, 2), np.ones((24, 2))),
    ):
        with pytest.raises(ll.InputError, match="noleap"):
            refused()
    assert ordinary.predict(cftime.DatetimeGregorian(2000, 1, 5)) == 4


def test_saved_sums_keep_their_calendar():
    fit = ll.fit(months("360_day"), rising(), per="year")
    text = fit.sums.to_json()
    again = ll.Sums.from_json(text).fit(per="year")
    assert (again.slope, again.calendar) == (fit.slope, "360_day")
    assert json.loads(text)["version"] == 2  # A reader of version 1 must not take it for Gregorian.
    assert json.loads(ll.Sums.of([1], [2]).to_json())["version"] == 1


def test_a_window_of_rows_does_not_look_ahead_in_a_calendar():
    backward = cube("noleap").isel(lat=0, time=slice(None, None, -1))
    with pytest.raises(ll.InputError, match="back in time"):
        ll.fit_rolling(range(48), backward, 3)


def test_the_report_has_the_calendars_seasons(tmp_path):
    times = months("360_day", 120, 2000)
    fit = ll.fit(times, rising(120) + 3 * np.sin(np.arange(120) * np.pi / 6), per="year")
    assert "cycle" in str(ll.diagnose(fit).summary("en"))
    ll.report(fit, tmp_path / "page.html", lang="en")
    assert "360_day" in (tmp_path / "page.html").read_text("utf-8")
