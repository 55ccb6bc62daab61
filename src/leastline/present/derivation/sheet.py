"""`Sheet`: the exact numbers that the working is done on, as a person would have written them."""

import math
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from leastline.exact.line import Line
from leastline.fitting.sums import Sums
from leastline.inputs.calendars import as_dates
from leastline.inputs.column import ALL, Column
from leastline.inputs.points import Points
from leastline.inputs.ticks import in_units
from leastline.messages.dates import date_text, time_zone
from leastline.messages.numbers import as_decimal
from leastline.results.exact_sums import ExactSums
from leastline.results.fit import Fit, has_rows, solved_line
from leastline.results.fit_settings import FitSettings

DECIMAL_ROWS = 10_000  # Up to this many rows, each float is taken as its shortest decimal.
END_ROWS = 500  # Of more, only this many at each end are kept, for the tables.

_SMALL_SQUARES = 10_000  # Whole numbers are small while Σx² and Σy² are below this.
_MOST_DIVISORS = 200  # The common denominator of more would be too long to work with.
# Standard deviations of x from 0. Dates move sooner, since 1970 is no part of an experiment.
_FAR, _FAR_DATES = 10_000, 100
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class SheetRow(NamedTuple):
    number: int  # Its place in the input, from 1.
    x: Fraction
    y: Fraction
    w: Fraction


@dataclass(frozen=True)
class Sheet:
    sums: ExactSums  # With x in units of `per`.
    settings: FitSettings
    fit: Fit | None = None  # The line of these sums, if they have one.
    rows: tuple[SheetRow, ...] = ()
    origin: Fraction = Fraction(0)  # What has been taken from each x.

    @property
    def whole_numbers(self) -> bool:
        """Whether the data is small whole numbers, which a textbook works in fractions."""
        totals = self.sums.totals.reduced()
        whole = all(value.denominator == 1 for row in self.rows for value in row[1:])
        return whole and totals.denominator == 1 and max(totals.xx, totals.yy) < _SMALL_SQUARES

    def dates(self, rows: list[SheetRow]) -> list[str] | None:
        """The rows' x as dates in their own zone, if they are dates of the years 1 to 9999."""
        if self.sums.form.x != "date":
            return None
        calendar, days = self.sums.form.calendar, self.settings.days
        microseconds = [math.floor((self.origin + row.x) * days * 86_400_000_000) for row in rows]
        if calendar is not None:
            return list(map(date_text, as_dates(np.array(microseconds, "m8[us]"), calendar)))
        zone = time_zone(self.settings.zone)
        try:
            times = [(_EPOCH + timedelta(microseconds=us)).astimezone(zone) for us in microseconds]
        except OverflowError:
            return None
        texts = [time.replace(tzinfo=None).isoformat(" ", "microseconds") for time in times]
        for zeros in " 00:00:00.000000", ":00.000000", ".000000", "000":
            if all(text.endswith(zeros) for text in texts):
                return [text.removesuffix(zeros) for text in texts]
        return texts


def of_fit(fit: Fit) -> Sheet:
    solved = solved_line(fit)
    sheet = Sheet(ExactSums(solved.line.totals, fit.sums.form), solved.settings, fit)
    return _solved_again(_with_rows(sheet, solved.points()), fit) if has_rows(fit) else sheet


def near_zero(sheet: Sheet) -> Sheet:
    """The sheet with x counted from its least, if its sums would else be too long to work with."""
    sums, far = sheet.sums, _FAR_DATES if sheet.sums.form.x == "date" else _FAR
    if not (sheet.fit and sheet.rows) or sheet.fit.through_origin or "x" in (sums.form.log or ""):
        return sheet
    if sums.mean_x**2 < far**2 * sums.var_x:
        return sheet
    origin = min(row.x for row in sheet.rows)
    rows = tuple(row._replace(x=row.x - origin) for row in sheet.rows)
    sums = ExactSums(sums.totals.with_x_less(origin), sums.form)
    return _solved_again(replace(sheet, sums=sums, rows=rows, origin=origin), sheet.fit)


def _solved_again(sheet: Sheet, fit: Fit) -> Sheet:
    line = Line(sheet.sums.totals, through_origin=fit.through_origin)
    solved = solved_line(fit)
    rewritten = replace(solved, line=line, robust=solved.robust if line.rss else None)
    return replace(sheet, fit=Fit(rewritten))


def without_line(sums: ExactSums, settings: FitSettings, points: Points | None) -> Sheet:
    """The sheet of sums whose x is constant."""
    totals = sums.totals.with_x_times(1 / settings.days)
    sheet = Sheet(ExactSums(totals, sums.form), settings)
    return sheet if points is None else _with_rows(sheet, points)


def as_written(value: Any) -> Fraction:
    """A float of any width as its shortest decimal, and any other number as it is."""
    return Fraction(str(value)) if isinstance(value, float | np.floating) else _exact(value)


def _with_rows(sheet: Sheet, points: Points) -> Sheet:
    indexes = np.flatnonzero(points.used())
    if len(indexes) > DECIMAL_ROWS:
        indexes = np.concatenate([indexes[:END_ROWS], indexes[-END_ROWS:]])
    x, y, *weights = (_written(column, indexes) for column in points.columns)
    if (per := sheet.settings.per) is not None:
        x = [ticks * in_units(points.x, per) for ticks in x]
    w = _as_reciprocals(weights[0]) if weights else [Fraction(1)] * len(x)
    rows = tuple(map(SheetRow, (points.in_input(indexes) + 1).tolist(), x, y, w, strict=True))
    sheet = replace(sheet, rows=rows)
    if sheet.sums.n > DECIMAL_ROWS:
        return sheet
    totals = Sums.of(x, y, weights=w if weights else None).totals
    sums = ExactSums(totals._replace(dropped=sheet.sums.dropped), sheet.sums.form)
    return replace(sheet, sums=sums)


def _written(column: Column, indexes: NDArray[np.intp]) -> list[Fraction]:
    """The shortest decimals, unless they would move the points and so belong to another line.

    That happens where the values differ only in their last bits: 1.8e18 + 256 reads as + 300.
    """
    stored = column.fetch(ALL)[0][indexes]
    exact, short = list(map(_exact, stored)), list(map(as_written, stored))
    slack = (max(exact) - min(exact)) / 10**6
    moved = slack and any(abs(a - b) > slack for a, b in zip(exact, short, strict=True))
    return exact if moved else short


def _as_reciprocals(weights: list[Fraction]) -> list[Fraction]:
    """Weights such as 1/3 and 1/0.1² as what they stand for, which float64 just misses."""

    def meant(weight: Fraction) -> Fraction:
        divisor = Fraction(as_decimal(1 / weight, 15))
        long, short = as_decimal(weight, 13) != weight, as_decimal(divisor, 10) == divisor
        return 1 / divisor if long and short else weight

    return list(map(meant, weights)) if len(set(weights)) <= _MOST_DIVISORS else weights


def _exact(value: Any) -> Fraction:
    if isinstance(value, np.integer | np.bool_):
        return Fraction(int(value))
    return Fraction(*value.as_integer_ratio())
