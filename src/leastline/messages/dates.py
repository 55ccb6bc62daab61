"""Dates and times as text, on the clock of the zone that they came in."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any

import numpy as np

from leastline.messages.numbers import UNDEFINED


def known_zone(name: str) -> tzinfo | None:
    """The zone of a name such as Asia/Tokyo or UTC+09:00."""
    from zoneinfo import ZoneInfo

    with suppress(KeyError, ValueError, OSError):
        if fixed := re.fullmatch(r"(?:UTC)?([+-]\d\d:\d\d)|UTC|tzutc\(\)", name):
            return datetime.strptime(fixed[1] or "Z", "%z").tzinfo
        return ZoneInfo(name)
    return None


def time_zone(name: str | None) -> tzinfo:
    """The same for showing a time. For no name, or an unknown one, UTC."""
    return known_zone(name or "UTC") or UTC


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
