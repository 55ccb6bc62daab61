"""Dates and times as text, on the clock of the zone that they came in."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any

import numpy as np

from leastline.messages.numbers import UNDEFINED


def time_zone(name: str | None) -> tzinfo:
    """The zone of a name such as Asia/Tokyo or UTC+09:00. For no name, or an unknown one, UTC."""
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    if name and (offset := re.fullmatch(r"(?:UTC)?([+-]\d\d:\d\d)", name)):
        return datetime.strptime(offset[1], "%z").tzinfo or UTC
    try:
        return ZoneInfo(name) if name else UTC
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return UTC


def date_text(moment: Any, zone: str | None = None) -> str:
    """A datetime64, or a date of `cftime` or None, to the nearest second, for a person."""
    if moment is None:
        return UNDEFINED
    if hasattr(moment, "calendar"):
        nearest = (moment + timedelta(milliseconds=500)).replace(microsecond=0)
        return iso_text(nearest).replace("T", " ")
    second = (moment.astype("M8[us]") + np.timedelta64(500, "ms")).astype("M8[s]")
    return iso_text(second, zone).replace("T", " ") if not np.isnat(second) else UNDEFINED


def iso_text(moment: Any, zone: str | None = None) -> str:
    """ISO 8601, on the clock of `zone`. With no zone, midnight is its date alone."""
    if hasattr(moment, "calendar"):
        return str(moment.isoformat()).removesuffix("T00:00:00")
    clock = moment.item()
    if not isinstance(clock, datetime):  # A year beyond 9999.
        return str(moment.astype("M8[D]"))
    if zone is None:
        return clock.isoformat().removesuffix("T00:00:00")
    clock = clock.replace(tzinfo=UTC)
    with suppress(OverflowError):
        clock = clock.astimezone(time_zone(zone))
    return clock.isoformat()
