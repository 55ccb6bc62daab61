"""`fit_rolling`: a line for the window that ends at each row."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from leastline.errors import InputError, NoLineError
from leastline.fitting.single import fit_points
from leastline.fitting.window_table import Windows
from leastline.inputs.column import ALL, Column, Floats, Stored, fetch_array
from leastline.inputs.group_keys import Key, Values
from leastline.inputs.keywords import Log, Missing, check_count
from leastline.inputs.labels import check_paired, implied_times, labelled
from leastline.inputs.numbering import Indexes, group_order, inverse_order, number_rows
from leastline.inputs.points import Points
from leastline.inputs.request import Names, Request
from leastline.inputs.source import source_of
from leastline.inputs.ticks import Per
from leastline.inputs.wide import Wide, is_wide, read_wide, repeated
from leastline.inputs.window_reach import (
    ENDLESS,
    Times,
    check_order,
    in_ticks,
    sorted_times,
    window_length,
)
from leastline.messages import fitting
from leastline.messages import many as say
from leastline.results.arrangement import Arrangement, Trailing
from leastline.results.fit import Fit
from leastline.results.fit_settings import FitSettings, settings_for
from leastline.results.fits import Fits
from leastline.results.line_table import LineTable
from leastline.results.solved import OfRows, SolvedLines


def fit_rolling(
    x: object,
    y: object,
    window: object,
    *,
    data: object = None,
    min_points: int = 2,
    by: object = None,
    on: object = None,
    through_origin: bool = False,
    weights: object = None,
    sigma: object = None,
    per: Per | None = None,
    missing: Missing = "drop",
    log: Log | None = None,
    where: str | None = None,
    labels: Names | None = None,
) -> Fits:
    """Fit a line to the trailing window of each row.

    >>> fit_rolling([0, 1, 2, 3], [0, 1, 4, 9], window=2).slope.tolist()
    [nan, 1.0, 3.0, 5.0]

    Args:
        window: A number of rows, for which the first `window - 1` results are NaN; a length of
            time such as "30d", for the rows in (t − window, t]; or None for all rows so far.
        min_points: The fewest complete rows that give a line.
        by: Keys, as for `fit_groups`. A window holds rows of its own group only.
        on: The rows' times, which must be sorted in each group. By default they are x for a
            window of time, and an index of times, if there is one, for a window of rows.

    y may be a wide frame, or a list of columns of `data`. Values are then rows by columns.
    The rest is as for `fit`.
    """
    check_count("min_points", min_points, 1)
    length = window_length(window)
    if not isinstance(length, Fraction) and length < min_points:
        raise InputError(say.WINDOW_TOO_SHORT(window=length, least=min_points))
    request = Request(
        x, y, data, weights, sigma, missing, log, where, labels, per, through_origin, by=by, on=on
    )
    wide = read_wide(request) if is_wide(y, data) else None
    request, points = (wide.request, wide.points) if wide else (request, source_of(request).whole())
    on, y_name = points.on, None if wide else points.y.name
    if on is not None:
        check_paired([points.anchor, on])
    settings = settings_for(request, points.x, y_name, points.units)
    settings.min_points = min(int(min_points), ENDLESS)

    places, ends, keys = None, np.array([len(points)]), []
    if points.keys:
        codes, distinct = number_rows(points.keys)
        places, ends = group_order(codes, distinct[0].length)
        keys = [
            replace(key, length=len(points), fetch=partial(_keys_at, key, places, ends))
            for key in distinct
        ]
    times = None
    if isinstance(length, Fraction):
        clock = points.x if on is None else on
        length, times = in_ticks(length, clock), sorted_times(clock, places, ends)
    else:
        check_order(points, on, places, ends)

    if wide is None:
        windows = Windows(points, places, ends, length, times, settings)
        arrangement = Arrangement((len(points),), request.library, (), places, None, points.labels)
    else:
        windows, arrangement = _widened(wide, places, ends, length, times, settings)
    dated = implied_times(points.anchor.labels) if not on and points.x.kind == "number" else None
    if (named_by := on or dated or points.x.unlogged) is None:
        x = windows.points.x
        clock = _unmoved(x.taken(slice(len(points))) if wide else x, places)
    elif times is None:
        clock = named_by.rearranged(np.copy)
    else:
        clock = _unmoved(named_by.holding(times[0]), places)
    margins = wide.margins if wide else None
    arrangement.trailing = Trailing(window, clock, tuple(keys), margins, points.kept)
    # Most callers read only slope and intercept, which take half the time and a fifth of the room.
    return Fits(_Rolled(settings, arrangement, windows.coefficients(), windows))


def _widened(
    wide: Wide,
    places: Indexes | None,
    ends: Indexes,
    width: int,
    times: Times | None,
    settings: FitSettings,
) -> tuple[Windows, Arrangement]:
    """The windows of all the columns, whose rows are further groups."""
    first, count = wide.points, len(wide.margins.names)
    points = Points(repeated(first.x, count), wide.y, wide.w, exact=first.exact)
    starts = np.arange(count)[:, None] * len(first)
    places = None if places is None else (starts + places).ravel()
    times = times and (
        np.tile(times[0], count),
        None if times[1] is None else np.tile(times[1], count),
    )
    windows = Windows(points, places, (starts + ends).ravel(), width, times, settings)
    return windows, Arrangement((len(first), count), wide.margins.library, (), places, (1, 0))


def _unmoved(column: Column, places: Indexes | None) -> Column:
    """A column in group order, back in the caller's. It costs nothing until it is read."""
    return column if places is None else replace(column, fetch=partial(_fetch_at, column, places))


def _fetch_at(column: Column, places: Indexes, rows: slice) -> Stored:
    return fetch_array(*column.fetch(ALL), places[rows])


def _keys_at(distinct: Key, places: Indexes | None, ends: Indexes, rows: slice) -> Values:
    at = np.arange(*rows.indices(int(ends.max(initial=0)))) if places is None else places[rows]
    return distinct.fetch(ALL)[np.searchsorted(ends, at, side="right")]


@dataclass(eq=False, repr=False)
class _Rolled(SolvedLines):
    """The windows have their own copy of the rows, and work out further values on demand."""

    windows: Windows
    has_rows = True

    @cached_property
    def table(self) -> LineTable:
        return self.windows.everything()

    def _table_of(self, columns: np.ndarray) -> LineTable:
        whole = self.table if "table" in vars(self) else self.windows.everything(np.sort(columns))
        table = whole.taken(columns)
        for slot, values in enumerate(self.first.values):
            table.values[slot] = values[columns]
        return table

    def refit(self, line: int) -> Fit:
        place, windows = int(self.columns[line]), self.windows
        starts, ends, _ = windows.bounds(slice(place, place + 1))
        lines, settings = self._order[starts[0] : ends[0]], self.settings
        points = self._in_order.picked(lines)
        if (margins := self.arrangement.margins) is not None:
            count = len(margins.names)
            points.y.labels = margins.of_rows(lines // count)
            settings = settings.for_y(*margins.naming(line % count))
        used, needed = int(points.used().sum()), settings.fewest_points
        if self._windowless[place]:
            if windows.times is not None:
                raise NoLineError(fitting.NO_POINTS(dropped=1))
            needed = windows.width
        if used < needed:
            dropped = len(points) - used
            raise NoLineError(fitting.TOO_FEW_POINTS(needed=needed, n=used, dropped=dropped))
        return fit_points(points, settings)

    def like_y(self, name: OfRows) -> object:
        points, margins = self.windows.points, self.arrangement.margins
        values = self.arrangement.of(self.at_columns(name, points.read(), slice(len(points))))
        return (
            margins.framed(values) if margins else labelled(values, self.arrangement.labels, name)
        )

    def numbered(self) -> tuple[Points, np.ndarray]:
        return self._in_order, np.arange(len(self.columns))

    def extents(self) -> tuple[Floats, Floats]:
        """Each from the two stretches of 2^k rows that cover its window."""
        points = self.windows.points
        starts, ends, _ = self.windows.bounds(slice(0, len(points)))
        low = high = points.used_x(self.settings.per)
        found, sizes, size = np.full((2, len(starts)), np.nan), ends - starts, 1
        while size <= sizes.max(initial=0):
            now = np.flatnonzero(sizes // size == 1)
            first, second = starts[now], ends[now] - size
            found[:, now] = np.fmin(low[first], low[second]), np.fmax(high[first], high[second])
            low, high = np.fmin(low[:-size], low[size:]), np.fmax(high[:-size], high[size:])
            size *= 2
        return self.arrangement.of(found[0]), self.arrangement.of(found[1])

    @cached_property
    def _order(self) -> Indexes:
        return inverse_order(self.columns)

    @cached_property
    def _in_order(self) -> Points:
        """The rows in the caller's order."""
        points = self.windows.points.taken(self.columns)
        points.y.labels = self.arrangement.labels
        return points

    @cached_property
    def _windowless(self) -> NDArray[np.bool_]:
        flags = np.zeros(len(self.columns), bool)
        flags[self.windows.windowless()] = True
        return flags
