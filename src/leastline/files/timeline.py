"""What the order of the rows says of their times: midnight, the century, a clock put back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from leastline.errors import InputError
from leastline.files.forms import blanked
from leastline.files.settings import Settings
from leastline.inputs.column import Locate
from leastline.messages import Message, Phrase
from leastline.messages import cells as say
from leastline.messages.text import quoted

_HOUR_NS, _DAY_NS = 3600 * 10**9, 86_400 * 10**9
_HOUR, _YEAR, _NO_TIME = timedelta(hours=1), timedelta(days=365), timedelta(0)
_TIME, _BEFORE, _STEP = pl.col("time"), pl.col("before"), pl.col("step")


def check_zone(name: str) -> None:
    try:
        ZoneInfo(name)
        pl.Series([0], dtype=pl.Datetime).dt.replace_time_zone(name)
    except KeyError, ValueError, OSError, pl.exceptions.PolarsError:
        raise InputError(say.BAD_ZONE(name=quoted(name))) from None


class Days:
    """Times of day in the order of their rows, which may pass midnight."""

    def __init__(self, midnight: str | None) -> None:
        self._midnight = midnight
        self._last = np.empty(0, np.int64)
        self._passed = 0
        self._fell = False
        self._leap: Phrase | None = None  # It matters once a row with a y follows it.

    def counted(self, clock: pl.Series, y: pl.Series, locate: Locate) -> pl.Series:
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
            return clock.clone().scatter(rows, pl.Series(times + days * _DAY_NS).cast(clock.dtype))
        noon = (times // _HOUR_NS == 1) & ((times - steps) // _HOUR_NS == 12)
        if noon.any() and times.min() >= _HOUR_NS and times.max() < 13 * _HOUR_NS:
            raise InputError(say.TWELVE_HOURS(place=locate(rows[int(noon.argmax())])))
        # In a log with the newest row first, midnight is a leap forward.
        self._fell |= bool((steps < 0).any())
        leaps = (abs(steps) > _DAY_NS // 2) & (np.maximum(times, times - steps) <= _DAY_NS)
        if self._fell and leaps.any() and self._leap is None:
            row = rows[int(leaps.argmax())]
            self._leap, measured = locate(row), measured[row:]
        if self._leap is not None and measured.any():
            raise InputError(say.MIDNIGHT(place=self._leap))
        return clock


@dataclass
class _RepeatedHour:
    """One group's rows in an hour that the clock shows twice."""

    problem: Phrase
    first: datetime
    last: datetime
    rows: int = 1
    turned: bool = False  # Whether the rows have gone from one showing to the other.


class Timeline:
    """One pass over a column of times without a zone. Rows follow each other within their group."""

    def __init__(self, column: str, settings: Settings) -> None:
        self._column, self._zone = quoted(column), settings.timezone
        self._may_be_half_days = settings.midnight is None  # While all hours are from 1 to 12.
        self._noon: Phrase | None = None  # Where such times start over.
        # The direction of the rows, and how many share a time.
        self._habit: tuple[int, int] | None = None
        self._latest: pl.DataFrame | None = None  # Each group's last two rows.
        self._first: datetime | None = None
        self._last: datetime | None = None
        self._steps: Counter[int] = Counter()  # By sign.
        self._signs: dict[tuple[Message, int], tuple[Phrase, int]] = {}  # The first, and how many.
        self._hours: dict[tuple[object, ...], _RepeatedHour] = {}

    def follow(
        self,
        times: pl.Series,
        groups: Sequence[pl.Series],
        y: Sequence[object] | pl.Series,
        locate: Locate,
        last_sure_year: int | None,
    ) -> pl.Series:
        """The next times, in the zone if one is given. `last_sure_year` is that of their form."""
        if not (last_sure_year or self._zone):
            if not self._is_quiet(times, grouped=bool(groups)):
                # Steps within groups are slow to find, and a clock goes back only at night.
                night = blanked(times, times.dt.hour().is_between(5, 21))
                self._watch_clock(self._stepped(night, groups), locate)
            return times
        rows = self._stepped(times, groups)
        if last_sure_year:
            self._watch_century(rows, last_sure_year, locate)
        if self._zone is not None:
            return self._zoned(times, rows, y, locate)
        self._watch_clock(rows, locate)
        return times

    def watch_noon(self, times: pl.Series, groups: Sequence[pl.Series], locate: Locate) -> None:
        """Without AM and PM, one step of the usual size comes out twelve hours short."""
        for some in times[:100], times:
            self._may_be_half_days = (
                self._may_be_half_days and some.dt.hour().is_between(1, 12).all()
            )
        if self._noon or not self._may_be_half_days:
            return
        keys = {f"key {index}": key for index, key in enumerate(groups)}
        step = _TIME - _TIME.forward_fill().shift()
        steps = pl.DataFrame({"time": times, **keys}).select(
            step.over(list(keys)) if keys else step
        )
        hours = steps.to_series().dt.total_microseconds().to_numpy() / 36e8
        hours *= 1 if (hours > 0).sum() >= (hours < 0).sum() else -1
        if (hours > 0).any():
            longest = np.clip(1.5 * np.median(hours[hours > 0]), 1, 6)
            short = (hours > -12) & (hours + 12 <= longest)
            if 2 * short.sum() > (hours < 0).sum():
                self._noon = locate(int(short.argmax()))

    def finish(self) -> None:
        """Stop for what only the whole column could show."""
        if self._may_be_half_days and self._noon:
            raise InputError(say.TWELVE_HOURS(place=self._noon))
        for hour in self._hours.values():
            if not hour.turned:
                raise InputError(hour.problem)
        for (message, sign), (problem, count) in self._signs.items():
            others = self._steps[sign] - count
            if message is say.WHICH_CENTURY:
                # A table that only starts over, as for its next site, gets back to where it was.
                assert self._first is not None
                assert self._last is not None
                is_sign = not others and sign * (self._last - self._first) > _NO_TIME
            else:  # A table of several runs has a few other steps back.
                is_sign = others <= self._steps[self._way] / (3 if sign else 20)
            if is_sign and sign != self._way:
                raise InputError(problem)

    @property
    def _way(self) -> int:
        """1 if the times mostly rise, and -1 if the newest row comes first."""
        return 1 if self._steps[1] >= self._steps[-1] else -1

    def _is_quiet(self, times: pl.Series, *, grouped: bool) -> bool:
        """A quick look for the usual cases: whole days, or one series that only rises."""
        ticks = times.drop_nulls().to_physical().to_numpy()
        day = 86_400 * (10**9 if getattr(times.dtype, "time_unit", None) == "ns" else 10**6)
        if not (ticks[:100] % day).any() and not (ticks % day).any():
            return True
        if grouped or self._last is None or not (ticks[1:] > ticks[:-1]).all():
            return False
        if (times := times.drop_nulls())[0] <= self._last or len(times) < 2:
            return False
        self._steps[1] += len(times)
        self._latest, self._last = times[-2:].to_frame("time"), times[-1]
        return True

    def _stepped(self, times: pl.Series, groups: Sequence[pl.Series]) -> pl.DataFrame:
        """The rows that have a time, each with the step to it and the step before that."""
        keys = {f"key {index}": key for index, key in enumerate(groups)}
        rows = pl.DataFrame({"time": times, **keys}).with_row_index().drop_nulls("time")
        if self._latest is not None:
            rows = pl.concat([self._latest, rows], how="diagonal_relaxed")
        latest = rows.group_by(list(keys)).tail(2) if keys else rows.tail(2)
        self._latest = latest.drop("index")
        before, second = (
            _TIME.shift(n).over(list(keys)) if keys else _TIME.shift(n) for n in (1, 2)
        )
        rows = rows.with_columns(before=before, usual=second).drop_nulls("index")
        rows = rows.with_columns(step=_TIME - _BEFORE, usual=(_BEFORE - pl.col("usual")).abs())
        signs = rows["step"].to_physical().sign()
        self._steps.update({sign: int((signs == sign).sum()) for sign in (-1, 0, 1)})
        if rows.height:
            self._first, self._last = self._first or rows["time"][0], rows["time"][-1]
        return rows

    def _problem(self, message: Message, row: dict[str, Any], locate: Locate) -> Phrase:
        time, before = (row[name] or row["time"] for name in ("time", "before"))
        where = {"place": locate(row["index"]), "column": self._column, "zone": self._zone}
        return message(time=time, before=before, **where)

    def _suspect(self, message: Message, rows: pl.DataFrame, locate: Locate) -> None:
        signs = rows["step"].to_physical().sign()
        for sign in signs.unique(maintain_order=True):
            own = rows.filter(signs == sign)
            first = self._problem(message, own.row(0, named=True), locate), 0
            problem, count = self._signs.get((message, sign), first)
            self._signs[message, sign] = problem, count + own.height

    def _watch_century(self, rows: pl.DataFrame, last_year: int, locate: Locate) -> None:
        beyond = rows.filter(_TIME.dt.year().is_between(last_year + 1, 2068))
        if beyond.height:
            raise InputError(self._problem(say.FAR_YEAR, beyond.row(0, named=True), locate))
        leaps = rows.filter(
            (_STEP.abs() > 30 * _YEAR) & ((_TIME.dt.year() < 2000) != (_BEFORE.dt.year() < 2000))
        )
        if (ends := leaps.filter(_STEP.abs() > 90 * _YEAR)).height:
            raise InputError(self._problem(say.WHICH_CENTURY, ends.row(0, named=True), locate))
        self._suspect(say.WHICH_CENTURY, leaps, locate)

    def _watch_clock(self, rows: pl.DataFrame, locate: Locate) -> None:
        """A clock that goes back takes an hour off one step, within the hour that it repeats."""
        if rows.is_empty():
            return
        start = pl.min_horizontal(_TIME, _BEFORE).dt.truncate("1h")
        size, usual = _STEP.abs(), pl.col("usual")
        # Steps with the run of the rows are by far the most, and none of them is a sign.
        rows = rows.filter(_STEP.to_physical() * self._way <= 0, size < _HOUR)
        rows = rows.filter(
            start.dt.hour().is_in([23, 0, 1, 2, 3]),
            pl.max_horizontal(_TIME, _BEFORE) <= start + _HOUR,
        )
        # Clocks change in the night to a Sunday, in autumn. On other nights a sign must be plain.
        likely = (start + _HOUR).dt.weekday().eq(7) & start.dt.month().is_in([2, 3, 4, 9, 10, 11])
        regular = (_HOUR - size).is_between(usual / 2, usual * 1.5)
        plain = (size >= _HOUR / 2) & (likely | _TIME.ne(self._first))
        self._suspect(say.CLOCK_GOES_BACK, rows.filter(plain | (likely & regular)), locate)

    def _zoned(
        self, times: pl.Series, rows: pl.DataFrame, y: Sequence[object] | pl.Series, locate: Locate
    ) -> pl.Series:
        early, late = (
            times.dt.replace_time_zone(self._zone, ambiguous=which, non_existent="null")
            for which in ("earliest", "latest")
        )
        for row in rows.filter(early.gather(rows["index"]).is_null()).iter_rows(named=True):
            if y[row["index"]] is not None:  # A table may keep an empty row for the lost hour.
                raise InputError(self._problem(say.SKIPPED_TIME, row, locate))
        twice = (early != late).fill_null(value=False).gather(rows["index"])
        if self._habit is None:
            once = rows.filter(~twice)["step"]
            distinct = max(1, len(once) - int((once == _NO_TIME).sum()))
            self._habit = self._way, max(1, round(len(once) / distinct))
        rising = self._habit[0] > 0
        repeated = rows.filter(twice).iter_rows(named=True)
        later = [row["index"] for row in repeated if self._turned(row, locate) == rising]
        return early.scatter(later, late.gather(later)) if later else early

    def _turned(self, row: dict[str, Any], locate: Locate) -> bool:
        """Whether this row of a repeated hour lies past the one step that goes against the rest."""
        assert self._habit is not None
        (way, copies), time = self._habit, row["time"]
        key = tuple(value for name, value in row.items() if name.startswith("key "))
        hour = self._hours.get(key)
        if hour is None or hour.last != row["before"] or abs(row["step"]) > _HOUR:
            if hour is not None and not hour.turned:
                raise InputError(hour.problem)
            self._hours[key] = _RepeatedHour(
                self._problem(say.REPEATED_TIME, row, locate), time, time
            )
            return False
        again = time == hour.first == hour.last and hour.rows == copies  # As in an hourly log.
        if again or way * row["step"] < _NO_TIME:
            if hour.turned:
                raise InputError(hour.problem)
            hour.turned = True
        hour.last, hour.rows = time, hour.rows + 1
        return hour.turned
