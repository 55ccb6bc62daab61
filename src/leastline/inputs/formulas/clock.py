"""Dates in formulas: ISO strings, and the calendar on a column's own clock."""

import datetime as dt
import re
import unicodedata
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.errors import InputError
from leastline.inputs.formulas.tree import MistakeError, Node
from leastline.messages import formulas as say
from leastline.messages.dates import known_zone
from leastline.messages.text import quoted

Integers = NDArray[np.int64]

DAY = 86_400
_EPOCH = dt.datetime(1970, 1, 1)
_SECOND = dt.timedelta(seconds=1)
_ISO = re.compile(r"(\d{4}-\d\d-\d\d)(?:([T ][\d:]+)((?<=:\d\d:\d\d)\.\d{1,9})?(Z|[+-][\d:]+)?)?")


def iso_parts(text: str) -> re.Match[str] | None:
    return _ISO.fullmatch(unicodedata.normalize("NFKC", text).strip())


def days_of(text: Node, zone: str | None) -> Fraction:
    """The days from 1970 to an ISO string, which is on the column's clock unless it says not."""
    parts = iso_parts(text.value)
    day, time, fraction, offset = parts.groups("") if parts else ("",) * 4
    try:
        moment = dt.datetime.fromisoformat(day + time + offset)
    except ValueError:
        raise MistakeError(text.at, say.NOT_ISO()) from None
    if offset and zone is None:
        raise MistakeError(text.at, say.MIXED_ZONES())
    if zone is not None and not offset:
        moment = moment.replace(tzinfo=_zone(zone))
        if time and moment.utcoffset() != moment.replace(fold=1).utcoffset():
            raise MistakeError(text.at, say.NEEDS_OFFSET())
    since = moment.replace(tzinfo=None) - _EPOCH - (moment.utcoffset() or dt.timedelta())
    return (since // _SECOND + Fraction(fraction or 0)) / DAY


def part_of(part: str, seconds: Integers, zone: str | None) -> Integers:
    """The year, month, weekday or hour of times that are given in seconds from 1970."""
    if zone not in (None, "UTC"):
        seconds = seconds + _offsets(seconds, str(zone))
    if part == "hour":
        return seconds // 3600 % 24
    if part == "weekday":
        return (seconds // DAY + 3) % 7 + 1  # 1970 began on a Thursday.
    months = (seconds // DAY).view("M8[D]").astype("M8[M]").view(np.int64)
    return months // 12 + 1970 if part == "year" else months % 12 + 1


def from_calendar(year: Any, month: Any, day: Any) -> tuple[Integers, NDArray[np.bool_]]:
    """Days from 1970, and which of the dates exist."""
    real = (year >= 1) & (year <= 9999) & (month >= 1) & (month <= 12) & (day >= 1)
    real = real & (year == np.floor(year)) & (month == np.floor(month)) & (day == np.floor(day))
    months = np.where(real, (year - 1970) * 12 + month - 1, 0).astype(np.int64).view("M8[M]")
    ends = months, months + np.timedelta64(1, "M")
    first, after = (end.astype("M8[D]").view(np.int64) for end in ends)
    real &= day <= after - first
    return first + np.where(real, day - 1, 0).astype(np.int64), real


def _offsets(seconds: Integers, zone: str) -> Integers:
    """The zone is asked once for each day, and for each time only on a day when it changes."""
    days, places = np.unique(seconds // DAY, return_inverse=True)
    first, last = (
        np.array([_offset(day * DAY + end, zone) for day in days.tolist()], np.int64)
        for end in (0, DAY)
    )
    offsets, changing = first[places], (first != last)[places]
    offsets[changing] = [_offset(second, zone) for second in seconds[changing].tolist()]
    return offsets


@lru_cache(1 << 16)
def _offset(second: int, zone: str) -> int:
    moment = _EPOCH + min(max(second, -62 * 10**9), 253 * 10**9) * _SECOND  # Years 5 to 9987.
    local = moment.replace(tzinfo=dt.UTC).astimezone(_zone(zone))
    return (local.replace(tzinfo=None) - moment) // _SECOND


def _zone(name: str) -> dt.tzinfo:
    if (zone := known_zone(name)) is None:
        raise InputError(say.UNKNOWN_ZONE(zone=quoted(name)))
    return zone
