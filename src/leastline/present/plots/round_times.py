"""Times that are round on a calendar and a clock, for ticks and for naming a place among dates."""

import math
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from leastline.messages.dates import time_zone

_EPOCH = datetime(1970, 1, 1)
_DAY = 86_400
_CALENDAR = (-700_000, 2_900_000)  # Days since 1970, safely within the years 1 to 9999.
_STEPS = [  # From coarse to fine, in NumPy's units of time.
    (unit, count)
    for unit, counts in {
        "Y": (1000, 500, 200, 100, 50, 20, 10, 5, 2, 1),
        "M": (6, 3, 2, 1),
        "D": (14, 7, 3, 2, 1),
        "h": (12, 6, 3, 2, 1),
        "m": (30, 15, 10, 5, 2, 1),
        "s": (30, 15, 10, 5, 2, 1),
    }.items()
    for count in counts
]


class RoundTime(NamedTuple):
    days: Fraction  # Since 1970-01-01 UTC.
    text: str  # On the zone's clock.


def on_calendar(low: Fraction, high: Fraction) -> bool:
    return _CALENDAR[0] < low <= high < _CALENDAR[1]


def round_times(low: Fraction, high: Fraction, zone: str | None, least: int) -> list[RoundTime]:
    """The roundest evenly spaced times of which `least` lie between two days, if any do.

    Each is written down to the unit of the step: 2020, 2020-07 or 2020-07-01 12:00.
    """
    if not on_calendar(low, high):
        return []
    clock = time_zone(zone)
    utc = ((_EPOCH + timedelta(seconds=math.floor(end * _DAY))) for end in (low, high))
    ends = np.array([end.replace(tzinfo=UTC).astimezone(clock).replace(tzinfo=None) for end in utc])
    for unit, count in _STEPS:
        first, last = ends.astype(f"M8[{unit}]").astype(np.int64)
        start = first - (first + 1970 * (unit == "Y")) % count
        times = np.arange(start, last + 1, count).astype(f"M8[{unit}]")
        found = []
        for time in times.astype("M8[m]") if unit == "h" else times:
            seconds = time.astype("M8[s]").item().replace(tzinfo=clock).timestamp()
            if low <= (days := Fraction(seconds) / _DAY) <= high:
                found.append(RoundTime(days, str(time).replace("T", " ")))
        if len(found) >= least:
            return found
    return []


def roundest_time(days: Fraction, reach: Fraction, zone: str | None) -> RoundTime | None:
    """The roundest time within reach, written as a whole date at least."""
    for time in round_times(days - reach, days + reach, zone, 1):
        return time._replace(text=time.text + "0000-01-01"[len(time.text) :])
    return None
