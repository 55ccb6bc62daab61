"""`window=` and `on=`: how far back each row's window reaches."""

import math
import re
from fractions import Fraction
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from leastline.errors import InputError
from leastline.inputs.column import ALL, Column
from leastline.inputs.convert import as_column
from leastline.inputs.labels import implied_times
from leastline.inputs.points import Points
from leastline.inputs.ticks import DAYS_PER
from leastline.messages import inputs
from leastline.messages import many as say
from leastline.messages.text import quoted

ENDLESS = 2**63 - 1
Times = tuple[NDArray[np.int64], NDArray[np.bool_] | None]  # With the rows that have none.

_SECOND = DAYS_PER["second"]
_SPELLINGS = {
    "ns": _SECOND / 10**9,
    "us|µs": _SECOND / 10**6,
    "ms": _SECOND / 1000,
    "s|secs?|seconds?|秒": _SECOND,
    "m|mins?|minutes?|分": DAYS_PER["minute"],
    "[hH]|hours?|時間": DAYS_PER["hour"],
    "[dD]|days?|日間?": DAYS_PER["day"],
    "[wW]|weeks?|週間?": DAYS_PER["week"],
}
_PART = r"([0-9]{1,20}(?:\.[0-9]{1,20})?) *([^\W\d]+) *"


def window_length(window: object) -> int | Fraction:
    """A number of rows as an int, `ENDLESS` for None, or a length of time as a Fraction of days."""
    length: int | Fraction = 0
    if window is None:
        length = ENDLESS
    elif isinstance(window, Integral) and not isinstance(window, bool | np.timedelta64):
        length = min(int(window), ENDLESS - 1)
    elif isinstance(window, str):
        length = _parsed(window.strip())
    elif "timedelta" in type(window).__name__.lower():
        column = as_column([window], "window")
        length = (column.exact()[0] or Fraction(0)) * column.tick
    if length <= 0:
        raise InputError(say.BAD_WINDOW(window=quoted(window)))
    return length


def in_ticks(days: Fraction, times: Column) -> int:
    """Whole ticks, rounded up: t − s < window holds for just the same rows."""
    if times.kind == "number":
        raise InputError(say.WINDOW_NEEDS_TIMES(column=times.title))
    return min(math.ceil(days / times.tick), ENDLESS)


def check_order(
    points: Points, on: Column | None, places: np.ndarray | None, ends: NDArray[np.int64]
) -> None:
    """Refuse a window of rows that would look ahead in time.

    The time is `on`, or else an index of times. Dates as x need not be the rows' time, so they
    count only where they never rise.
    """
    labels = points.anchor.labels if points.kept is None else points.labels
    clock = implied_times(labels) if on is None else on
    if clock is None and points.x.kind == "date":
        sorted_times(points.x, places, ends, only_if_reversed=True)
    elif clock is not None:
        if clock.kind == "number":
            ranks = np.unique(clock.fetch(ALL)[0], return_inverse=True)[1]
            clock = clock.holding(ranks, np.isnan(clock.floats()))
        sorted_times(clock, places, ends)


def sorted_times(
    times: Column,
    places: np.ndarray | None,
    ends: NDArray[np.int64],
    *,
    only_if_reversed: bool = False,
) -> Times:
    """The times in group order, checked to be sorted in each group, and where any is missing.

    A row whose x is missing takes the time of the row before it, and adds nothing to a window.
    """
    ticks, gaps = times.fetch(ALL)
    if ticks.dtype.kind == "O":
        raise InputError(inputs.OUT_OF_RANGE(column=times.title, place=times.locate(0)))
    if gaps is not None and gaps.any() and times.argument == "on":
        raise InputError(say.NO_TIME(column=times.title, place=times.locate(int(gaps.argmax()))))
    ticks = moved_to(ticks, places).astype(np.int64, copy=False)
    starts = ends[:-1][ends[:-1] < len(ticks)]
    if gaps is not None:
        gaps = moved_to(gaps, places)
        ticks[gaps] = ticks[~gaps].min(initial=ENDLESS)
        source = np.where(gaps, 0, np.arange(len(ticks)))
        source[starts] = starts
        ticks = ticks[np.maximum.accumulate(source)]
    backward, joins = ticks[1:] < ticks[:-1], starts[starts > 0] - 1
    backward[joins] = False
    if backward.any() and not (only_if_reversed and np.delete(ticks[1:] > ticks[:-1], joins).any()):
        row = int(backward.argmax()) + 1
        place = times.locate(row if places is None else int((places == row).argmax()))
        raise InputError(say.NOT_SORTED(column=times.title, place=place))
    return ticks, gaps


def moved_to(values: np.ndarray, places: np.ndarray | None) -> np.ndarray:
    """A copy with each value at its place; None leaves them in order."""
    copy = np.empty(len(values), values.dtype)
    copy[ALL if places is None else places] = values
    return copy


def _parsed(text: str) -> Fraction:
    if len(text) > 100 or not re.fullmatch(f"(?:{_PART})+", text):
        return Fraction(0)
    total = Fraction(0)
    for amount, unit in re.findall(_PART, text):
        days = next((days for names, days in _SPELLINGS.items() if re.fullmatch(names, unit)), None)
        if days is None:
            return Fraction(0)
        total += Fraction(amount) * days
    return total
