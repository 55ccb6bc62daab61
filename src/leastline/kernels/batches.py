"""The sums of up to `slots.BATCH` rows, in two quick passes.

The first pass keeps the rows' offsets, and roughly sums the sizes of each sum's terms. In the
second, each sum starts from three times that size. So it stays larger than any term, and one
subtraction recovers exactly what each addition took in. What it did not take in, under 2**-51 of
the size, goes to the low part. The high parts are all multiples of one unit, so lanes that started
from the same size can be added without rounding.
"""

from typing import Any, NamedTuple

from leastline.kernels.double_double import Double
from leastline.kernels.jit import inline
from leastline.kernels.lanes import NATIVE, Pointer, Vector, load, pointer, repeat, store
from leastline.kernels.offsets import Offsets, weighted
from leastline.kernels.plain import fma
from leastline.kernels.records import Moments

_DX, _DX_LOW, _DY, _DY_LOW, _W, _KEPT = range(0, 6 * NATIVE, NATIVE)


class Sizes(NamedTuple):
    """What the first pass finds: Σw, Σw|dx| and so on, and the rest of `Moments`."""

    w: Vector
    x: Vector
    y: Vector
    xx: Vector
    xy: Vector
    yy: Vector
    used: Vector
    missing: Vector
    x_moved: Vector
    y_moved: Vector


@inline
def no_sizes() -> Sizes:
    zero = repeat(0.0, NATIVE)
    return Sizes(zero, zero, zero, zero, zero, zero, zero, zero, zero, zero)


@inline
def keep(row: Offsets, step: int, sizes: Sizes, weights: Any, room: Pointer) -> Sizes:
    """One step of the first pass."""
    kept = pointer(room, step * _KEPT)
    store(kept, _DX, row.dx[0])
    store(kept, _DX_LOW, row.dx[1])
    store(kept, _DY, row.dy[0])
    store(kept, _DY_LOW, row.dy[1])
    store(kept, _W, row.w)
    dx, dy, used = abs(row.dx[0]), abs(row.dy[0]), sizes.used + row.used
    x_moved, y_moved = sizes.x_moved + dx, sizes.y_moved + dy
    if weights is None:
        wx, wy, w, x, y = dx, dy, used, x_moved, y_moved
    else:
        wx, wy = row.w * dx, row.w * dy
        w, x, y = sizes.w + row.w, sizes.x + wx, sizes.y + wy
    xx, xy, yy = fma(wx, dx, sizes.xx), fma(wx, dy, sizes.xy), fma(wy, dy, sizes.yy)
    return Sizes(w, x, y, xx, xy, yy, used, sizes.missing + row.missing, x_moved, y_moved)


@inline
def summed(steps: int, sizes: Sizes, weights: Any, room: Pointer) -> Moments:
    """The second pass."""
    w, x, y = started(sizes.w), started(sizes.x), started(sizes.y)
    xx, xy, yy = started(sizes.xx), started(sizes.xy), started(sizes.yy)
    for step in range(steps):
        kept = pointer(room, step * _KEPT)
        dx = load(kept, _DX, NATIVE), load(kept, _DX_LOW, NATIVE)
        dy = load(kept, _DY, NATIVE), load(kept, _DY_LOW, NATIVE)
        weight = load(kept, _W, NATIVE)
        wx, wy = weighted(dx, weight, weights), weighted(dy, weight, weights)
        if weights is not None:
            total = w[0] + weight
            w = total, w[1] + (weight - (total - w[0]))
        x, y = plus_multiple(x, dx, weight), plus_multiple(y, dy, weight)
        xx, xy, yy = plus_product(xx, wx, dx), plus_product(xy, wx, dy), plus_product(yy, wy, dy)
    return Moments(
        (sizes.used, w[1]) if weights is None else ended(w, sizes.w),
        ended(x, sizes.x),
        ended(y, sizes.y),
        ended(xx, sizes.xx),
        ended(xy, sizes.xy),
        ended(yy, sizes.yy),
        sizes.used,
        sizes.missing,
        sizes.x_moved,
        sizes.y_moved,
    )


@inline
def started(size: Vector) -> Double:
    return 3.0 * size, repeat(0.0, NATIVE)


@inline
def ended(running: Double, size: Vector) -> Double:
    return running[0] - 3.0 * size, running[1]


@inline
def plus_multiple(running: Double, a: Double, b: Vector) -> Double:
    total = fma(a[0], b, running[0])
    return total, running[1] + fma(a[1], b, fma(a[0], b, running[0] - total))


@inline
def plus_product(running: Double, a: Double, b: Double) -> Double:
    total = fma(a[0], b[0], running[0])
    return total, running[1] + fma(a[0], b[1], fma(a[1], b[0], fma(a[0], b[0], running[0] - total)))
