"""A record for each series of a block, four series to a vector. See `slots`.

Blocks are 2-D, series by time, with any strides. An array that all series share is 1-D.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.kernels.double_double import add, tidy
from leastline.kernels.gapless import STRETCH, add_complete
from leastline.kernels.jit import inline, kernel
from leastline.kernels.lanes import (
    Pointer,
    Vector,
    flags,
    pointer,
    prefetch,
    repeat,
    select,
)
from leastline.kernels.running_sums import four_doubles, load_four, store_four, store_four_sums
from leastline.kernels.slots import COUNTS, FIRST, ORIGIN, RECORD, SECOND, TIDY_ROWS
from leastline.kernels.terms import row_of, terms, view_of

Floats = NDArray[np.float64]


@kernel
def add_block(
    x: Floats,
    x_low: Floats | None,
    y: Floats,
    y_low: Floats | None,
    w: Floats | None,
    shared: Floats | None,
    through_origin: bool,
    records: Floats,
) -> None:
    """Add these times to each series' record. A series' first usable row becomes its origin.

    `shared` is what `gapless.prepare` made of these times, where that applies.
    """
    count, length = y.shape
    # Follow memory: across all the series where they lie side by side, else along four of them.
    tile = count if abs(y.strides[0]) < abs(y.strides[1]) else 4
    for first in range(0, count, tile):
        for start in range(0, length, TIDY_ROWS):
            for series in range(first, min(first + tile, count), 4):
                stop, four = min(start + TIDY_ROWS, length), pointer(records, series * RECORD)
                if shared is not None:
                    steps = pointer(shared, start // TIDY_ROWS * STRETCH)
                    if add_complete(
                        steps, view_of(y, series, count), start, stop, through_origin, four
                    ):
                        continue
                _add_stretch(
                    view_of(x, series, count),
                    view_of(x_low, series, count),
                    view_of(y, series, count),
                    view_of(y_low, series, count),
                    view_of(w, series, count),
                    start,
                    stop,
                    through_origin,
                    four,
                )


@inline
def _add_stretch(
    x: Any,
    x_low: Any,
    y: Any,
    y_low: Any,
    w: Any,
    start: int,
    stop: int,
    through_origin: bool,
    records: Pointer,
) -> None:
    y0, x0, _, _ = load_four(records, ORIGIN, RECORD)
    y0_low, x0_low, n, dropped = load_four(records, COUNTS, RECORD)
    origins = x0, x0_low, y0, y0_low
    if flags(n == 0) and not through_origin:
        for t in range(stop - 1, start - 1, -1):
            xs, ys, lows = row_of(x, t), row_of(y, t), (row_of(x_low, t), row_of(y_low, t))
            first = terms(xs, lows[0], ys, lows[1], row_of(w, t), origins)[0] & (n == 0)
            x0, x0_low = select(first, xs, x0), _instead(first, lows[0], x0_low)
            y0, y0_low = select(first, ys, y0), _instead(first, lows[1], y0_low)
        (x0, x0_low), (y0, y0_low) = tidy((x0, x0_low)), tidy((y0, y0_low))
        origins = x0, x0_low, y0, y0_low

    xy, sx, xx, sy = four_doubles(records, FIRST)
    yy, sw, (x_moved, _), (y_moved, _) = four_doubles(records, SECOND)
    before = n
    for t in range(start, stop):
        prefetch(y[0], t * y[1] + 16 * y[2][1])
        xs, ys, ws = row_of(x, t), row_of(y, t), row_of(w, t)
        used, a, b = terms(xs, row_of(x_low, t), ys, row_of(y_low, t), ws, origins)
        n += select(used, 1.0, 0.0)
        xy, sx, xx, sy = add(xy, a[0]), add(sx, a[1]), add(xx, a[2]), add(sy, a[3])
        yy, x_moved, y_moved = add(yy, b[0]), x_moved + b[2][0], y_moved + b[3][0]
        if w is not None:
            sw = add(sw, b[1])
            dropped -= select((xs == xs) & (ys == ys) & (ws == 0), 1.0, 0.0)
    dropped += (stop - start) - (n - before)

    sw = (n, repeat(0.0, 4)) if w is None else tidy(sw)
    store_four(records, ORIGIN, RECORD, y0, x0, x0, y0)
    store_four(records, COUNTS, RECORD, y0_low, x0_low, n, dropped)
    store_four_sums(records, (xy, sx, xx, sy), tidy(yy), sw, x_moved, y_moved)


@inline
def _instead(mask: Any, new: Any, old: Vector) -> Vector:
    return old if new is None else select(mask, new, old)
