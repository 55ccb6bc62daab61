"""The time zone in which a column's dates are shown."""

import re
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError


def time_zone(name: str | None) -> tzinfo:
    """The zone of a name such as Asia/Tokyo or UTC+09:00. For no name, or an unknown one, UTC."""
    if name and (offset := re.fullmatch(r"(?:UTC)?([+-]\d\d:\d\d)", name)):
        return datetime.strptime(offset[1], "%z").tzinfo or UTC
    try:
        return ZoneInfo(name) if name else UTC
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return UTC
