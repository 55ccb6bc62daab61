"""The dates of `cftime`, in the calendars of climate models. Each counts from its 1970-01-01."""

import re
from datetime import datetime, timedelta
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from leastline.errors import InputError
from leastline.messages import inputs as say
from leastline.messages.text import quoted

USUAL_YEAR = Fraction(1461, 4)
YEARS = {
    "360_day": Fraction(360),
    "noleap": Fraction(365),
    "all_leap": Fraction(366),
    "julian": USUAL_YEAR,
    "standard": USUAL_YEAR,
    "proleptic_gregorian": USUAL_YEAR,
}
_SAME_EPOCH = (None, "standard", "proleptic_gregorian")  # Equal counts are the same instant.


def calendar_of(value: object) -> str | None:
    """None for all but the dates of `cftime`."""
    return getattr(value, "calendar", None)


def calendar_name(calendar: str | None) -> str:
    return "datetime64" if calendar is None else calendar


def check_calendar(given: str | None, wanted: str | None, argument: object) -> None:
    if given != wanted and not (given in _SAME_EPOCH and wanted in _SAME_EPOCH):
        names = {"given": calendar_name(given), "wanted": calendar_name(wanted)}
        raise InputError(say.OTHER_CALENDAR(column=argument, **names))


def microseconds(date: Any) -> int:
    days = date.toordinal() - _epoch(date.calendar).toordinal()
    seconds = ((days * 24 + date.hour) * 60 + date.minute) * 60 + date.second
    return int(seconds * 10**6 + date.microsecond)


def as_dates(elapsed: np.ndarray, calendar: str) -> np.ndarray:
    """Durations since the epoch as dates, with None for NaT and before the first year."""
    epoch = _epoch(calendar)
    first = timedelta.min if epoch.has_year_zero else epoch.replace(year=1) - epoch
    spans = elapsed.astype("m8[us]").ravel().tolist()
    dates = (None if span is None or span < first else epoch + span for span in spans)
    return np.fromiter(dates, object, elapsed.size).reshape(elapsed.shape)


def from_iso(text: str, calendar: str, argument: str) -> object:
    """A date of this calendar, which may be the 30th of February."""
    try:
        if parts := re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)([T ][\d:.]+)?", text):
            time = datetime.fromisoformat(f"1970-01-01{parts[4] or ''}")
            year, month, day = map(int, parts.groups()[:3])
            midnight = _epoch(calendar).replace(year=year, month=month, day=day)
            return midnight + (time - datetime(1970, 1, 1))
    except ValueError:
        pass
    raise InputError(say.NOT_IN_CALENDAR(argument=argument, value=quoted(text), calendar=calendar))


@cache
def _epoch(calendar: str) -> Any:
    import cftime

    return cftime.num2date(0, "days since 1970-01-01", calendar)
