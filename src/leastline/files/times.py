"""A column across files and batches: one type, one tick, one zone, and one run of days."""

from collections.abc import Callable

import numpy as np
import polars as pl

from leastline.errors import InputError
from leastline.files.grid import Words
from leastline.messages import Message, Phrase
from leastline.messages import cells as say
from leastline.messages.inputs import KINDS
from leastline.messages.text import quoted

_HOUR = 3600 * 10**9
_DAY = 24 * _HOUR


class Days:
    """Times of day in the order of their rows, which may pass midnight."""

    def __init__(self, midnight: str | None) -> None:
        self._midnight = midnight
        self._last = np.empty(0, np.int64)
        self._passed = 0
        self._fell = False
        self._leap: Phrase | None = None  # It matters once a row with a y follows it.

    def counted(self, clock: pl.Series, y: pl.Series, locate: Callable[[int], Phrase]) -> pl.Series:
        """The next times, from the start of the first day."""
        if self._midnight == "same-day":
            return clock
        measured = y.is_not_null()
        # A logger pads its table with rows at 00:00:00, and a form has times that nobody got to.
        counts = clock.is_not_null() & (measured | (clock.to_physical() != 0))
        if self._midnight is None and not len(self._last):
            counts &= measured.cum_sum() > 0
        rows = counts.arg_true()
        if rows.is_empty():
            return clock
        times = clock.gather(rows).dt.total_nanoseconds().to_numpy()
        steps = np.diff(times, prepend=self._last if len(self._last) else times[:1])
        self._last = times[-1:]
        if self._midnight == "next-day":
            days = self._passed + np.cumsum(steps < 0)
            self._passed = int(days[-1])
            return clock.clone().scatter(rows, pl.Series(times + days * _DAY).cast(clock.dtype))
        noon = (times // _HOUR == 1) & ((times - steps) // _HOUR == 12)
        if noon.any() and times.min() >= _HOUR and times.max() < 13 * _HOUR:
            raise InputError(say.TWELVE_HOURS(place=locate(rows[int(noon.argmax())])))
        # In a log with the newest row first, midnight is a leap forward.
        self._fell |= bool((steps < 0).any())
        leaps = (abs(steps) > _DAY // 2) & (np.maximum(times, times - steps) <= _DAY)
        if self._fell and leaps.any() and self._leap is None:
            row = rows[int(leaps.argmax())]
            self._leap, measured = locate(row), measured[row:]
        if self._leap is not None and measured.any():
            raise InputError(say.MIDNIGHT(place=self._leap))
        return clock


def in_common_type(
    values: pl.Series, earlier: pl.DataType | None, name: str, file: Words
) -> pl.Series:
    """The values in the type of the `earlier` ones, or in one that later ones can share."""
    if earlier is not None and not values.count():
        return pl.Series(values.name, dtype=earlier).clear(len(values))
    dtype = values.dtype
    if dtype.is_nested() or dtype == pl.Binary:
        raise InputError(say.NOT_PLAIN(file=file, column=quoted(name)))
    if dtype == pl.Date or (isinstance(dtype, pl.Datetime) and dtype.time_unit == "ms"):
        values = values.cast(pl.Datetime("us", getattr(dtype, "time_zone", None)))
    elif dtype == pl.Time:
        values = values.cast(pl.Duration("ns"))
    elif isinstance(dtype, pl.Duration) and dtype.time_unit == "ms":
        values = values.cast(pl.Duration("us"))
    if earlier is None or values.dtype == earlier:
        return values
    found, first = _kind(values.dtype), _kind(earlier)
    if found != first:
        column = quoted(name)
        raise InputError(say.UNLIKE_FILES(column=column, found=found, file=file, first=first))
    if not earlier.is_temporal():
        return values
    common = values.cast(earlier, strict=False)
    if not common.cast(values.dtype).equals(values):
        raise InputError(say.FINER_TIMES(file=file))
    return common


def _kind(dtype: pl.DataType) -> Message:
    if isinstance(dtype, pl.Datetime):
        return KINDS["date"] if dtype.time_zone is None else say.ZONED_TIMES
    if dtype == pl.Duration:
        return KINDS["duration"]
    return say.TEXT if dtype == pl.String else KINDS["number"]
