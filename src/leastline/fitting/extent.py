"""The range of x that a line was fitted to, which tells interpolation from extrapolation."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from leastline.inputs.column import Floats
from leastline.inputs.points import Points
from leastline.inputs.source import Rows
from leastline.inputs.ticks import Per, in_units

if TYPE_CHECKING:
    from leastline.inputs.group_keys import Key


def extent_of(batches: Iterable[Points], per: Per | None) -> tuple[float, float]:
    """The least and the greatest x of the used rows, in the line's units."""
    ends = [
        (np.fmin.reduce(x, initial=np.inf), np.fmax.reduce(x, initial=-np.inf))
        for x in (_used_x(points, per) for points in batches)
    ]
    return float(min(low for low, _ in ends)), float(max(high for _, high in ends))


def group_extents(batches: Iterable[Rows], per: Per | None) -> tuple[Floats, Floats]:
    """The same for each group, in the order of their keys."""
    from leastline.inputs.group_keys import joined_keys
    from leastline.inputs.numbering import number_rows, sort_keys

    keys: list[Key] = []
    ends = np.empty((2, 0))
    for rows in batches:
        codes, distinct = number_rows(rows.keys)
        x = _used_x(rows.points, per)
        places, keys = sort_keys(joined_keys([keys, distinct] if keys else [distinct]))
        known, ends, before = ends.shape[1], np.full((2, keys[0].length), np.nan), ends
        ends[:, places[:known]] = before
        np.fmin.at(ends[0], places[known:][codes], x)
        np.fmax.at(ends[1], places[known:][codes], x)
    return ends[0], ends[1]


def window_extents(
    points: Points, starts: np.ndarray, ends: np.ndarray, per: Per | None
) -> tuple[Floats, Floats]:
    """The same for each window: from the two stretches of 2^k rows that cover it."""
    low = high = _used_x(points, per)
    found, sizes, size = np.full((2, len(starts)), np.nan), ends - starts, 1
    while size <= sizes.max(initial=0):
        now = np.flatnonzero(sizes // size == 1)
        first, second = starts[now], ends[now] - size
        found[:, now] = np.fmin(low[first], low[second]), np.fmax(high[first], high[second])
        low, high = np.fmin(low[:-size], low[size:]), np.fmax(high[:-size], high[size:])
        size *= 2
    return found[0], found[1]


def _used_x(points: Points, per: Per | None) -> Floats:
    x, unit = points.x.floats(), in_units(points.x, per)
    x = x if unit == 1 else x * float(unit)
    whole = points.w is None and not np.isnan(points.y.read()[0].min(initial=0))
    return x if whole else np.where(points.used(), x, np.nan)
