"""Records become lines, several at a time. See `slots`.

A sum's error is near √n · 2**-103 of itself. Centring magnifies that by Σdx²/Sxx, which for an
origin among the points is at most n, and usually about 2. Where the product could reach 1e-23,
or anything could have overflowed or underflowed, the line is marked `DOUBTFUL`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.kernels import slots
from leastline.kernels.double_double import Double, add, over, subtract, tidy, times
from leastline.kernels.jit import inline, kernel, subroutine
from leastline.kernels.lanes import (
    Pointer,
    Vector,
    concatenate,
    pointer,
    repeat,
    select,
    smaller,
    sqrt,
    store,
)
from leastline.kernels.running_sums import Four, load_four, paired
from leastline.kernels.slots import ABREAST, COUNTS, FIRST, LARGE, ORIGIN, RECORD, SECOND, SMALL

# Whether the line is held through the origin; the fewest points for a line; and, as a pair, the
# factor that turns a slope per stored unit of x into the caller's.
Rules = tuple[bool, int, float, float]

_MOST_LOSS = 1e8


@kernel
def finish_all(records: NDArray[np.float64], rules: Rules, table: NDArray[np.float64]) -> None:
    """Fill a table from as many records."""
    out = pointer(table, 0)
    finish(pointer(records, 0), len(records), rules, out, table.shape[1], len(table))


@subroutine
def finish(
    records: Pointer, count: int, rules: Rules, table: Pointer, stride: int, values: int | None
) -> None:
    """Fill `values` rows of a table.

    None asks for the coefficients alone, from FIRST alone, with no check: the caller vouches that
    there are no weights, that all values are of ordinary size, and that n is moderate.
    """
    through_origin, least, factor, factor_low = rules
    free = 0.0 if through_origin else 1.0
    zero = repeat(0.0, ABREAST)
    for k in range(0, count, ABREAST):
        at = k * RECORD
        y0, x0, _, _ = _across(records, at + ORIGIN)
        y0_low, x0_low, n, dropped = _across(records, at + COUNTS)
        xy, x, xx, y = _doubles(records, at + FIRST)
        yy, w, x_moved, y_moved = _doubles(records, at + SECOND)
        weight = (n, zero) if values is None else w

        inverse = free / weight[0]
        dx, dy = over(x, weight, inverse), over(y, weight, inverse)
        sxx = tidy(subtract(xx, times(x, dx)))
        sxy = tidy(subtract(xy, times(x, dy)))
        sxy = _unless_noise(sxy, xy[0])
        slope = over(sxy, sxx, 1.0 / sxx[0])
        mean_x, mean_y = add((x0, x0_low), dx), add((y0, y0_low), dy)
        high, low = subtract(mean_y, times(slope, mean_x))
        intercept = _unless_noise((high + low, low), mean_y[0])
        asked = times(slope, (factor, factor_low))

        # Adding this leaves a value as it is, but for −0, or makes it NaN.
        enough = n >= least
        blank = select(enough & (xx[0] > 0), 0.0, np.nan)
        store(table, slots.SLOPE * stride + k, (asked[0] + asked[1]) + blank)
        store(table, slots.INTERCEPT * stride + k, intercept[0] + blank)
        if values is None:
            continue

        syy = tidy(subtract(yy, times(y, dy)))
        left = subtract(syy, times(slope, sxy))
        rss = left[0] + left[1]
        noise = smaller(1e-29 * yy[0], 1e-23 * syy[0])
        rss = select((rss > noise) & (n > 1 + free), rss, 0.0)
        mean_x, mean_y, slope = tidy(mean_x), tidy(mean_y), tidy(slope)
        sound = _sound(x0, x_moved[0], xx[0], sxx[0], n) & _sound(y0, y_moved[0], yy[0], syy[0], n)
        sound = (sound & (w[0] > 1e-70) & (w[0] < 1e100)) | (n == 0) | ~enough
        store(table, slots.N * stride + k, n)
        store(table, slots.DROPPED * stride + k, dropped)
        store(table, slots.MEAN_X * stride + k, mean_x[0])
        store(table, slots.MEAN_X_LOW * stride + k, mean_x[1])
        store(table, slots.MEAN_Y * stride + k, mean_y[0])
        store(table, slots.RSS * stride + k, rss + blank)
        root = select(sound, sqrt(sxx[0]) + blank, slots.DOUBTFUL)
        store(table, slots.ROOT_SXX * stride + k, root)
        store(table, slots.ROOT_W * stride + k, sqrt(w[0]))
        if values == slots.EVERYTHING:
            store(table, slots.MEAN_Y_LOW * stride + k, mean_y[1])
            store(table, slots.STORED_SLOPE * stride + k, slope[0])
            store(table, slots.SLOPE_LOW * stride + k, slope[1])


@inline
def _across(records: Pointer, at: int) -> Four:
    """Each lane of one vector of a record, across `ABREAST` records."""
    a, b = load_four(records, at, RECORD), load_four(records, at + 4 * RECORD, RECORD)
    first, second = concatenate(a[0], b[0]), concatenate(a[1], b[1])
    return first, second, concatenate(a[2], b[2]), concatenate(a[3], b[3])


@inline
def _doubles(records: Pointer, at: int) -> tuple[Double, Double, Double, Double]:
    return paired(_across(records, at), _across(records, at + 4))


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
