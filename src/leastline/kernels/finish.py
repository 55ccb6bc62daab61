"""Sums become lines, one in each lane.

A sum's error is near √n · 2**-103 of itself. Centring magnifies that by Σdx²/Sxx, which for an
origin among the points is at most n, and usually about 2. Where the product could reach 1e-23,
or anything could have overflowed or underflowed, the line is marked `DOUBTFUL`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from leastline.kernels import slots
from leastline.kernels.double_double import Double, add, over, subtract, tidy, times
from leastline.kernels.jit import inline, subroutine
from leastline.kernels.lanes import (
    NATIVE,
    Pointer,
    Vector,
    lane_integers,
    pointer,
    scatter,
    smaller,
)
from leastline.kernels.plain import fma, select, sqrt
from leastline.kernels.records import LineOrigin, Moments, origin_of, sums_of
from leastline.kernels.slots import LARGE, RECORD, SMALL

Floats = NDArray[np.float64]

_MOST_LOSS = 1e8


class Rules(NamedTuple):
    free: float  # 0 if the line is held through the origin, or else 1.
    least: float  # The fewest points for a line.
    factor: Double  # It turns a slope per stored unit of x into the caller's.


class TableRows(NamedTuple):
    first: Pointer
    stride: int
    values: int
    columns: Pointer  # Where each lane's line goes.


@subroutine
def finish_all(records: Floats, rules: Floats, table: Floats) -> None:
    """Fill a table from as many records."""
    out, places = as_table(table, lane_integers()), lane_integers()
    for first in range(0, len(records), NATIVE):
        for k in range(NATIVE):
            out.columns[k] = min(first + k, len(records) - 1)
            places[k] = out.columns[k] * RECORD
        origin, sums = origin_of(pointer(records, 0), places), sums_of(pointer(records, 0), places)
        finish(origin, sums, as_rules(rules), out, True)


@inline
def as_rules(rules: Floats) -> Rules:
    return Rules(rules[0], rules[1], (rules[2], rules[3]))


@inline
def as_table(table: Floats, columns: Pointer) -> TableRows:
    return TableRows(pointer(table, 0), table.strides[0] // 8, len(table), columns)


@inline
def finish(origin: LineOrigin, sums: Moments, rules: Rules, table: TableRows, in_full: Any) -> None:
    """Write the lines to a table.

    If `in_full` is None, that is the coefficients alone, with no check: the caller vouches that
    there are no weights, that all values are of ordinary size, and that centring loses little.
    """
    inverse = rules.free / sums.w[0]
    dx, dy = over(sums.x, sums.w, inverse), over(sums.y, sums.w, inverse)
    sxx = _centred(sums.xx, sums.x, dx)
    sxy = _unless_noise(_centred(sums.xy, sums.x, dy), sums.xy[0])
    slope = over(sxy, sxx, 1.0 / sxx[0])
    mean_x, mean_y = add(origin.x, dx), add(origin.y, dy)
    high, low = subtract(mean_y, times(slope, mean_x))
    intercept = _unless_noise((high + low, low), mean_y[0])
    asked = times(slope, rules.factor)

    # Adding this leaves a value as it is, but for −0, or makes it NaN.
    n = sums.used
    blank = select((n >= rules.least) & (sums.xx[0] > 0), 0.0, np.nan)
    _put(table, slots.SLOPE, (asked[0] + asked[1]) + blank)
    _put(table, slots.INTERCEPT, intercept[0] + blank)
    if in_full is None:
        return

    syy = _centred(sums.yy, sums.y, dy)
    high, low = subtract(syy, times(slope, sxy))
    noise = smaller(1e-29 * sums.yy[0], 1e-23 * syy[0])
    rss = select((high + low > noise) & (n > 1 + rules.free), high + low, 0.0)
    mean_x, mean_y, slope = tidy(mean_x), tidy(mean_y), tidy(slope)
    sound = _sound(origin.x[0], sums.x_moved, sums.xx[0], sxx[0], n)
    sound = sound & _sound(origin.y[0], sums.y_moved, sums.yy[0], syy[0], n)
    sound = (sound & (sums.w[0] > 1e-70) & (sums.w[0] < 1e100)) | (n < rules.least)
    _put(table, slots.N, n)
    _put(table, slots.DROPPED, sums.missing)
    _put(table, slots.MEAN_X, mean_x[0])
    _put(table, slots.MEAN_X_LOW, mean_x[1])
    _put(table, slots.MEAN_Y, mean_y[0])
    _put(table, slots.RSS, rss + blank)
    _put(table, slots.ROOT_SXX, select(sound, _root(sxx) + blank, slots.DOUBTFUL))
    _put(table, slots.ROOT_W, _root(sums.w))
    if table.values == slots.EVERYTHING:
        _put(table, slots.MEAN_Y_LOW, mean_y[1])
        _put(table, slots.STORED_SLOPE, slope[0])
        _put(table, slots.SLOPE_LOW, slope[1])


@inline
def _put(table: TableRows, slot: int, value: Vector) -> None:
    scatter(pointer(table.first, slot * table.stride), table.columns, value)


@inline
def _centred(products: Double, first: Double, second_mean: Double) -> Double:
    high, low = subtract(products, times(first, second_mean))
    # This tidying rounds only if `high` is the smaller, and then by less than the operands' error.
    total = high + low
    return total, low - (total - high)


@inline
def _root(value: Double) -> Vector:
    """Rounded as the root of the whole pair, so that it agrees with the root of an exact sum."""
    root = sqrt(value[0])
    return root + select(root > 0, (fma(-root, root, value[0]) + value[1]) / (root + root), 0.0)


@inline
def _unless_noise(value: Double, scale: Vector) -> Double:
    """0 for a difference that is only the arithmetic's error in numbers of this size."""
    noise = abs(value[0]) < 2.0**-98 * abs(scale)
    return select(noise, 0.0, value[0]), select(noise, 0.0, value[1])


@inline
def _sound(origin: Vector, moved: Vector, squares: Vector, centred: Vector, n: Vector) -> Any:
    """Whether one column's sums kept their digits. Any NaN says no."""
    size = abs(origin)
    varied = (
        (squares > SMALL**2) & (squares < LARGE**2) & (squares * sqrt(n) < _MOST_LOSS * centred)
    )
    return (varied | (moved == 0)) & (size < LARGE) & ((size > SMALL) | (size == 0))
