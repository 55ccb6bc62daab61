"""The quick way to add a stretch of time to four series: one x for all, no gap so far, no weights.

The sums of x are then worked out once, by `prepare`. Those with y use a cheaper exact addition,
which needs a bound on the terms: a running sum starts from a constant 128 times that bound, so it
stays far larger than any term, and one subtraction recovers what each addition took in. What it
did not take in, under 2**-45 of the bound, goes to a second sum.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.kernels.double_double import Double, add, tidy, times, two_sum
from leastline.kernels.jit import inline, kernel
from leastline.kernels.lanes import Pointer, Vector, flags, fma, larger, prefetch, repeat
from leastline.kernels.running_sums import four_doubles, load_four, store_four, store_four_sums
from leastline.kernels.slots import COUNTS, FIRST, ORIGIN, RECORD, SECOND, TIDY_ROWS
from leastline.kernels.terms import row_of

Floats = NDArray[np.float64]

# What `prepare` keeps of each stretch: dx high and low at each time, and then these.
_X0, _X0_LOW, _SUM, _SUM_LOW, _SQUARES, _SQUARES_LOW, _LARGEST, _BEFORE, STRETCH = range(
    2 * TIDY_ROWS, 2 * TIDY_ROWS + 9
)
_HEADROOM = 4.0 * TIDY_ROWS


@kernel
def prepare(x: Floats, x_low: Floats, through_origin: bool) -> Floats:
    """A row for each stretch of x. An empty `x_low` means zeros."""
    table = np.zeros((-(-len(x) // TIDY_ROWS), STRETCH))
    origin = 0.0, 0.0
    for t in range(len(x)):
        row, value = table[t // TIDY_ROWS], two_sum(x[t], x_low[t] if len(x_low) else 0.0)
        if t == 0 and not through_origin:
            origin = value
        dx = tidy(add(two_sum(value[0], -origin[0]), (0.0, value[1] - origin[1])))
        row[t % TIDY_ROWS], row[TIDY_ROWS + t % TIDY_ROWS] = dx
        row[_X0], row[_X0_LOW] = origin
        row[_SUM], row[_SUM_LOW] = add((row[_SUM], row[_SUM_LOW]), dx)
        row[_SQUARES], row[_SQUARES_LOW] = add((row[_SQUARES], row[_SQUARES_LOW]), times(dx, dx))
        row[_LARGEST], row[_BEFORE] = larger(row[_LARGEST], abs(dx[0])), t & -TIDY_ROWS
    return table


@inline
def add_complete(
    x: Pointer, y: Any, start: int, stop: int, through_origin: bool, records: Pointer
) -> bool:
    """Add the stretch, unless a value is missing in it or was before. Tells whether it did."""
    y0_low, _, n, dropped = load_four(records, COUNTS, RECORD)
    if flags(n != x[_BEFORE]):
        return False
    y0 = load_four(records, ORIGIN, RECORD)[0]
    if x[_BEFORE] == 0 and not through_origin:
        y0 = row_of(y, start)
    most = probe = zero = repeat(0.0, 4)
    for t in range(start, stop):
        prefetch(y[0], t * y[1] + 16 * y[2][1])
        size = abs(row_of(y, t) - y0)
        most, probe = larger(most, size), probe + size
    if flags(probe + x[_SUM] != probe + x[_SUM]):
        return False

    base = most * _HEADROOM
    bases = base, base * x[_LARGEST], base * most
    sy, xy, yy = (bases[0], zero), (bases[1], zero), (bases[2], zero)
    for t in range(start, stop):
        dy, dy_low = two_sum(row_of(y, t), -y0)
        dx, dx_low = x[t - start], x[TIDY_ROWS + t - start]
        total = sy[0] + dy
        sy = total, sy[1] + ((dy - (total - sy[0])) + dy_low)
        total = fma(dy, dx, xy[0])
        xy = total, xy[1] + fma(dy, dx_low, fma(dy_low, dx, fma(dy, dx, xy[0] - total)))
        total = fma(dy, dy, yy[0])
        yy = total, yy[1] + fma(dy + dy, dy_low, fma(dy, dy, yy[0] - total))

    old, (old_yy, _, (dx_most, _), (dy_most, _)) = (
        four_doubles(records, FIRST),
        four_doubles(records, SECOND),
    )
    first = (
        _plus(old[0], xy, bases[1]),
        add(old[1], (x[_SUM] + zero, x[_SUM_LOW] + zero)),
        add(old[2], (x[_SQUARES] + zero, x[_SQUARES_LOW] + zero)),
        _plus(old[3], sy, bases[0]),
    )
    n, x0, yy = n + (stop - start), x[_X0] + zero, tidy(_plus(old_yy, yy, bases[2]))
    store_four(records, ORIGIN, RECORD, y0, x0, x0, y0)
    store_four(records, COUNTS, RECORD, y0_low, x[_X0_LOW] + zero, n, dropped)
    store_four_sums(records, first, yy, (n, zero), dx_most + x[_LARGEST], dy_most + most)
    return True


@inline
def _plus(old: Double, running: Double, base: Vector) -> Double:
    return add(old, (running[0] - base, running[1]))
