"""A record for each series of a block, one series in each lane.

Blocks are series by time, with any strides. What all series share has one row, and low parts that
are all 0 have none.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.kernels.batches import keep, no_sizes, summed
from leastline.kernels.double_double import Double
from leastline.kernels.gapless import prepare, sum_gapless
from leastline.kernels.jit import inline, subroutine
from leastline.kernels.lanes import (
    NATIVE,
    Pointer,
    flags,
    gather,
    lane_integers,
    lane_numbers,
    on_cache_line,
    pointer,
    repeat,
)
from leastline.kernels.offsets import RowValues, Wide, as_origin, is_wide, offsets, usable
from leastline.kernels.plain import select
from leastline.kernels.records import (
    LineOrigin,
    origin_of,
    plus,
    set_origin,
    set_sums,
    sums_of,
    tidied,
)
from leastline.kernels.slots import BATCH, BATCH_ROOM, RECORD, USED, WIDE_X, WIDE_Y
from leastline.kernels.views import View, at_time, fetch_ahead, lane_places, view_of

Floats = NDArray[np.float64]

_MANY = 16  # Series enough to be worth sharing the sums of x.


@subroutine
def add_block(
    x: Floats,
    x_low: Floats,
    y: Floats,
    y_low: Floats,
    w: Floats | None,
    wide: Wide,
    through_origin: bool,
    records: Floats,
    room: Floats,
) -> None:
    """Add these times to each series' record. A series' first usable row becomes its origin.

    `room` has `BATCH_ROOM` floats, and `SHARED_ROOM` more for each batch of times.
    """
    (count, length), work = y.shape, on_cache_line(room)
    # With one x for all and no weights, the sums of x are the same wherever y has no gap.
    shared = pointer(room, BATCH_ROOM)
    alike = w is None and len(x) == 1 and count >= _MANY and not is_wide(wide, WIDE_Y)
    if alike:
        x_origin = prepare(x, x_low, wide, through_origin, pointer(records, 0), shared)

    # Follow memory: across all the series where they lie side by side, else along a few of them.
    tile = count if abs(y.strides[0]) < abs(y.strides[1]) else NATIVE
    for first in range(0, count, tile):
        for start in range(0, length, BATCH):
            for series in range(first, min(first + tile, count), NATIVE):
                xs = view_of(x, series, start, count), view_of(x_low, series, start, count)
                ys = view_of(y, series, start, count), view_of(y_low, series, start, count)
                ws = ys[0] if w is None else view_of(w, series, start, count)
                record, steps = pointer(records, series * RECORD), min(BATCH, length - start)
                places = lane_places(view_of(records, series, 0, count), lane_integers())
                if not through_origin:
                    _find_origin(xs, ys, ws, steps, wide, w, record, places)
                origin, done = origin_of(record, places), False
                if alike and not flags((origin.x[0] != x_origin[0]) | (origin.x[1] != x_origin[1])):
                    done, sums = sum_gapless(shared, start, ys[0], steps, origin.y[0], work)
                if not done:
                    sizes, every = no_sizes(), lane_numbers() >= 0
                    for t in range(steps):
                        fetch_ahead(ys[0], t)
                        row = _row(xs, ys, ws, t, wide, w)
                        sizes = keep(offsets(row, origin, wide, every), t, sizes, w, work)
                    sums = summed(steps, sizes, w, work)
                set_sums(record, places, tidied(plus(sums_of(record, places), sums)))


@inline
def _find_origin(
    x: Any, y: Any, w: View, steps: int, wide: Wide, weights: Any, record: Pointer, places: Pointer
) -> None:
    unset = gather(pointer(record, USED), places) == 0
    for t in range(steps):
        if not flags(unset):
            break
        row = _row(x, y, w, t, wide, weights)
        old, new, found = origin_of(record, places), as_origin(row), unset & usable(row)
        set_origin(
            record, places, LineOrigin(_either(found, new.x, old.x), _either(found, new.y, old.y))
        )
        unset = unset & ~found


@inline
def _row(x: Any, y: Any, w: View, t: int, wide: Wide, weights: Any) -> RowValues:
    zero = repeat(0.0, NATIVE)
    return RowValues(
        (at_time(x[0], t), at_time(x[1], t) if is_wide(wide, WIDE_X) else zero),
        (at_time(y[0], t), at_time(y[1], t) if is_wide(wide, WIDE_Y) else zero),
        zero + 1.0 if weights is None else at_time(w, t),
    )


@inline
def _either(mask: Any, a: Double, b: Double) -> Double:
    return select(mask, a[0], b[0]), select(mask, a[1], b[1])
