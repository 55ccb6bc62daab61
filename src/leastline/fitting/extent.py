"""The range of x that a line was fitted to, which tells interpolation from extrapolation."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from leastline.inputs.keys import Key, joined_keys
from leastline.inputs.numbering import number_rows, sort_keys
from leastline.inputs.points import Points
from leastline.inputs.times import Per, in_units


def extent_of(batches: Iterable[Points], per: Per | None) -> tuple[float, float]:
    """The least and the greatest x of the used rows, in the line's units."""
    ends = [
        (np.fmin.reduce(x, initial=np.inf), np.fmax.reduce(x, initial=-np.inf))
        for x in (_used_x(points, per) for points in batches)
    ]
    return float(min(low for low, _ in ends)), float(max(high for _, high in ends))


def group_extents(batches: Iterable[tuple[Points, list[Key]]], per: Per | None) -> Any:
    """The same for each group, in the order of their keys."""
    keys: list[Key] = []
    ends = np.empty((2, 0))
    for points, by in batches:
        codes, distinct = number_rows(by)
        x = _used_x(points, per)
        places, keys = sort_keys(joined_keys([keys, distinct] if keys else [distinct]))
        known, ends, before = ends.shape[1], np.full((2, keys[0].length), np.nan), ends
        ends[:, places[:known]] = before
        np.fmin.at(ends[0], places[known:][codes], x)
        np.fmax.at(ends[1], places[known:][codes], x)
    return ends


def _used_x(points: Points, per: Per | None) -> Any:
    return np.where(points.used(), points.x.floats() * float(in_units(points.x, per)), np.nan)
