"""`batches`, for series with one x, no weights and no gaps: the sums of x are worked out once."""

import numpy as np
from numpy.typing import NDArray

from leastline.kernels.batches import ended, plus_multiple, plus_product, started
from leastline.kernels.double_double import Double, add, times, two_sum
from leastline.kernels.jit import inline
from leastline.kernels.lanes import NATIVE, Pointer, Vector, flags, load, pointer, repeat, store
from leastline.kernels.offsets import Wide, is_wide, offset
from leastline.kernels.plain import fma, sqrt
from leastline.kernels.records import Moments, origin_of
from leastline.kernels.slots import BATCH, SHARED_ROOM, USED, WIDE_X
from leastline.kernels.views import View, at_time, fetch_ahead

Floats = NDArray[np.float64]

# What is kept of each batch: dx as a pair at each time, and then these.
_X, _X_LOW, _XX, _XX_LOW, _MOVED = range(2 * BATCH, SHARED_ROOM)


@inline
def prepare(
    x: Floats, x_low: Floats, wide: Wide, through_origin: bool, record: Pointer, shared: Pointer
) -> Double:
    """Keep each batch's offsets and sums of x, about the origin of a record. Returns that."""
    origin, has_low = origin_of(record, None).x, is_wide(wide, WIDE_X)
    if not record[USED] and not through_origin:
        origin = two_sum(x[0, 0], x_low[0, 0] if has_low else 0.0)
    for start in range(0, x.shape[1], BATCH):
        kept = pointer(shared, start // BATCH * SHARED_ROOM)
        total = squares = 0.0, 0.0
        moved = 0.0
        for t in range(min(BATCH, x.shape[1] - start)):
            value = x[0, start + t], x_low[0, start + t] if has_low else 0.0
            kept[2 * t], kept[2 * t + 1] = dx = offset(True, value, origin, has_low)
            total, squares, moved = add(total, dx), add(squares, times(dx, dx)), moved + abs(dx[0])
        kept[_X], kept[_X_LOW], kept[_XX], kept[_XX_LOW], kept[_MOVED] = *total, *squares, moved
    return origin


@inline
def sum_gapless(
    shared: Pointer, start: int, view: View, steps: int, origin: Vector, values: Pointer
) -> tuple[bool, Moments]:
    """Whether a batch of y, and its x, have no gap; and if so, their sums."""
    kept = pointer(shared, start // BATCH * SHARED_ROOM)
    moved = squares = zero = repeat(0.0, NATIVE)
    for t in range(steps):
        value = at_time(view, t)
        store(values, t * NATIVE, value)
        size = abs(value - origin)
        moved, squares = moved + size, fma(size, size, squares)
    complete = not flags(moved + kept[_MOVED] != moved + kept[_MOVED])

    products = sqrt(squares) * sqrt(kept[_XX])  # At least Σ|dx dy|, by Cauchy and Schwarz.
    y, xy, yy = started(moved), started(products), started(squares)
    one = zero + min(steps, 1)  # If LLVM knew that it is 1, it would use only the adders.
    for t in range(steps if complete else 0):
        fetch_ahead(view, t)
        dy = two_sum(load(values, t * NATIVE, NATIVE), -origin)
        y, yy = plus_multiple(y, dy, one), plus_product(yy, dy, dy)
        xy = plus_product(xy, dy, (kept[2 * t], kept[2 * t + 1]))
    x, xx = (zero + kept[_X], zero + kept[_X_LOW]), (zero + kept[_XX], zero + kept[_XX_LOW])
    y, xy, yy, n = ended(y, moved), ended(xy, products), ended(yy, squares), zero + steps
    return complete, Moments((n, zero), x, y, xx, xy, yy, n, zero, zero + kept[_MOVED], moved)
