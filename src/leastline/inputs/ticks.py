"""Units of time, and NumPy's dates and durations as whole numbers of ticks."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from leastline.inputs.calendars import USUAL_YEAR, YEARS, as_dates
from leastline.inputs.column import ALL, ONE, Column, Kind, Stored

Per = Literal["second", "minute", "hour", "day", "week", "month", "year", "decade"]

DAYS_PER: dict[Per, Fraction] = {
    "second": Fraction(1, 86400),
    "minute": Fraction(1, 1440),
    "hour": Fraction(1, 24),
    "day": Fraction(1),
    "week": Fraction(7),
    "month": USUAL_YEAR / 12,
    "year": USUAL_YEAR,
    "decade": 10 * USUAL_YEAR,
}

_CODES: dict[str, Per] = {
    "Y": "year",
    "M": "month",
    "W": "week",
    "D": "day",
    "h": "hour",
    "m": "minute",
}
_DAYS_PER_CODE = {code: DAYS_PER[per] for code, per in _CODES.items()} | {
    code: DAYS_PER["second"] / 1000**power
    for power, code in enumerate(["s", "ms", "us", "ns", "ps", "fs", "as"])
}
_NAT = np.iinfo(np.int64).min


@cache
def kind_and_tick(dtype: np.dtype) -> tuple[Kind, Fraction]:
    """What a datetime64 or timedelta64 dtype holds, and the days in one of its `ticks`."""
    code, count = np.datetime_data(_counted(dtype))
    return "date" if dtype.kind == "M" else "duration", count * _DAYS_PER_CODE.get(
        code, Fraction(1)
    )


def _dtype_of(kind: Kind, tick: Fraction) -> np.dtype:
    """The reverse of `kind_and_tick`."""
    codes = [code for code in _DAYS_PER_CODE if code not in ("Y", "M")]
    code = next(code for code in codes if (tick / _DAYS_PER_CODE[code]).denominator == 1)
    return np.dtype(f"{'M' if kind == 'date' else 'm'}8[{tick // _DAYS_PER_CODE[code]}{code}]")


def days_per(per: Per, calendar: str | None) -> Fraction:
    """A year is the calendar's own, and a month a twelfth of that."""
    if calendar is None or per not in ("month", "year", "decade"):
        return DAYS_PER[per]
    return DAYS_PER[per] / USUAL_YEAR * YEARS[calendar]


def in_units(column: Column, per: Per | None) -> Fraction:
    """One of a column's stored units, in the unit that a slope is per."""
    return ONE if per is None else column.tick / days_per(per, column.calendar)


def ticks(times: np.ndarray, gaps: NDArray[np.bool_] | None = None) -> Stored:
    """Dates or durations as int64, with NaT among the gaps."""
    counts = times.astype(_counted(times.dtype), copy=False).view(np.int64)
    if counts.size and counts.min() == _NAT:
        gaps = (counts == _NAT) if gaps is None else gaps | (counts == _NAT)
    return counts, gaps


def times_of(column: Column, unit: str | None = None) -> np.ndarray:
    """The reverse of `ticks`, with NaT for gaps: in the column's own tick, or cut to `unit`."""
    if column.calendar is not None:
        return as_dates(times_of(replace(column, kind="duration", calendar=None)), column.calendar)
    counts, gaps = column.fetch(ALL)
    if counts.dtype.kind == "i":
        counts = counts.astype(np.int64, copy=False)
        counts = counts if gaps is None else np.where(gaps, _NAT, counts)
        times = counts.view(_dtype_of(column.kind, column.tick))
    else:
        times = as_times(column.floats() * float(column.tick), column.kind)
    return times if unit is None else times.astype(f"{times.dtype.kind}8[{unit}]")


def as_times(days: NDArray[np.float64], kind: Kind, calendar: str | None = None) -> np.ndarray:
    """Days as dates or durations, to the microsecond; NaT where they do not fit."""
    if calendar is not None:
        return as_dates(as_times(days, "duration"), calendar)
    whole = np.floor(np.where(np.abs(days) < 1e8, days, 0))
    rest = np.where(np.abs(days) < 1e8, days - whole, 0)
    counts = whole.astype(np.int64) * 86_400_000_000 + np.rint(rest * 864e8).astype(np.int64)
    return np.where(np.abs(days) < 1e8, counts, _NAT).view("M8[us]" if kind == "date" else "m8[us]")


def _counted(dtype: np.dtype) -> np.dtype:
    """The dtype in which to count: calendar months and years differ in length, so days."""
    if dtype.kind == "M" and np.datetime_data(dtype)[0] in ("Y", "M"):
        return np.dtype("M8[D]")
    return dtype.newbyteorder("=")
