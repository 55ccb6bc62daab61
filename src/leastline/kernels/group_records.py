"""A record for each group, from rows in any order.

Each row waits in its group's buffer, and a full buffer is summed in vectors. Buffers hold pairs,
in three planes: x and y; their low parts; and the weight, beside nothing.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.kernels.batches import Sizes, keep, no_sizes, summed
from leastline.kernels.double_double import Double
from leastline.kernels.jit import inline, subroutine
from leastline.kernels.lanes import (
    NATIVE,
    Pointer,
    Vector,
    lane_numbers,
    load_pairs,
    on_cache_line,
    pointer,
    prefetch,
    repeat,
    total,
)
from leastline.kernels.offsets import RowValues, Wide, as_origin, is_wide, offsets, usable
from leastline.kernels.records import (
    LineOrigin,
    Moments,
    moved,
    origin_of,
    plus,
    set_origin,
    set_sums,
    sums_of,
    tidied,
)
from leastline.kernels.slots import MISSING, RECORD, USED, WIDE_X, WIDE_Y

Floats = NDArray[np.float64]
Codes = NDArray[np.int32]

_CACHED_GROUPS = 256
_AHEAD = 24


@subroutine
def add_rows(
    x: Floats,
    x_low: Floats,
    y: Floats,
    y_low: Floats,
    w: Floats | None,
    wide: Wide,
    codes: Codes,
    through_origin: bool,
    last: bool,
    records: Floats,
    buffers: Floats,
    waiting: NDArray[np.uint8],
    room: Floats,
) -> None:
    """Add each row to its group. Only after the `last` call are the records complete.

    `buffers` is planes by groups by floats, for a multiple of 8 rows. `waiting` counts their rows.
    """
    size, step = buffers.shape[2] // 2, buffers.strides[1] // 8
    plane, work = buffers.strides[0] // 8, on_cache_line(room)
    xs, ys, groups, counts = pointer(x, 0), pointer(y, 0), pointer(codes, 0), pointer(waiting, 0)
    fetch_until = len(codes) - _AHEAD if len(records) > _CACHED_GROUPS else 0
    for i in range(len(codes)):
        if i < fetch_until:
            soon = groups[i + _AHEAD]
            prefetch(buffers, soon * step + 2 * counts[soon])
            if counts[soon] == size - 1:
                for line in range(0, 2 * size, 8):
                    prefetch(buffers, soon * step + line)
                for line in range(0, RECORD + 7, 8):
                    prefetch(records, soon * RECORD + line)
        group = groups[i]
        count = counts[group] + 1
        pair = pointer(buffers, group * step + 2 * count - 2)
        pair[0], pair[1] = xs[i], ys[i]
        if wide is not None:
            pair[plane] = pointer(x_low, i)[0] if is_wide(wide, WIDE_X) else 0.0
            pair[plane + 1] = pointer(y_low, i)[0] if is_wide(wide, WIDE_Y) else 0.0
        if w is not None:
            pair[2 * plane] = pointer(w, i)[0]
        if count == size:
            buffer, record = pointer(buffers, group * step), pointer(records, group * RECORD)
            _empty(buffer, plane, count, wide, w, through_origin, record, work)
            count = 0
        counts[group] = count
    for each in range(len(records) if last else 0):
        buffer, record = pointer(buffers, each * step), pointer(records, each * RECORD)
        _empty(buffer, plane, counts[each] + 0, wide, w, through_origin, record, work)


@subroutine
def _empty(
    buffer: Pointer,
    plane: int,
    count: int,
    wide: Wide,
    weights: Any,
    through_origin: bool,
    record: Pointer,
    room: Pointer,
) -> None:
    """Add a buffer's rows to a record. A group's first usable row becomes its origin."""
    for i in range(0, 0 if record[USED] or through_origin else 2 * count, 2):
        lows = (buffer[plane + i], buffer[plane + i + 1]) if wide is not None else (0.0, 0.0)
        weight = 1.0 if weights is None else buffer[2 * plane + i]
        first = RowValues((buffer[i], lows[0]), (buffer[i + 1], lows[1]), weight)
        if usable(first):
            set_origin(record, None, as_origin(first))
            break
    x0, y0 = origin_of(record, None)
    origin = LineOrigin(_repeated(x0), _repeated(y0))
    sizes, steps, zero = no_sizes(), (count + NATIVE - 1) // NATIVE, repeat(0.0, NATIVE)
    for step in range(steps):
        at = 2 * NATIVE * step
        x, y = load_pairs(buffer, at)
        x_low, y_low = load_pairs(buffer, plane + at) if wide is not None else (zero, zero)
        w = zero + 1.0 if weights is None else load_pairs(buffer, 2 * plane + at)[0]
        row = offsets(
            RowValues((x, x_low), (y, y_low), w),
            origin,
            wide,
            lane_numbers() < count - step * NATIVE,
        )
        sizes = keep(row, step, sizes, weights, room)

    w, x, y, xx, xy, yy, used, missing, x_moved, y_moved = sizes
    shared = _all(w), _all(x), _all(y), _all(xx), _all(xy), _all(yy)
    a = summed(steps, Sizes(*shared, used, missing, x_moved, y_moved), weights, room)
    sums = _total(a.w), _total(a.x), _total(a.y), _total(a.xx), _total(a.xy), _total(a.yy)
    new = Moments(*sums, total(used), total(missing), total(x_moved), total(y_moved))
    set_sums(record, None, tidied(plus(sums_of(record, None), new)))


@inline
def _repeated(value: Double) -> Double:
    return repeat(value[0], NATIVE), repeat(value[1], NATIVE)


@inline
def _all(lanes: Vector) -> Vector:
    return repeat(total(lanes), NATIVE)


@inline
def _total(lanes: Double) -> Double:
    return total(lanes[0]), total(lanes[1])


@subroutine
def merge(parts: Floats, codes: Codes, through_origin: bool, records: Floats) -> None:
    """Add each record of `parts` to that of its group, about the mean of the heavier.

    That has half the weight or more, so the sums of squares about it are at most twice Sxx and Syy.
    """
    for i in range(len(codes)):
        part, record = pointer(parts, i * RECORD), pointer(records, codes[i] * RECORD)
        if part[USED] and record[USED]:
            a, b = sums_of(record, None), sums_of(part, None)
            heavier = record if a.w[0] >= b.w[0] else part
            origin, sums = origin_of(heavier, None), sums_of(heavier, None)
            if not through_origin:
                x, y = origin.x[0] + sums.x[0] / sums.w[0], origin.y[0] + sums.y[0] / sums.w[0]
                origin = LineOrigin((x, origin.x[1]), (y, origin.y[1]))
            a, b = (
                moved(a, origin_of(record, None), origin),
                moved(b, origin_of(part, None), origin),
            )
            set_origin(record, None, origin)
            set_sums(record, None, tidied(plus(a, b)))
        elif part[USED]:
            missing = record[MISSING]
            for slot in range(RECORD):
                record[slot] = part[slot]
            record[MISSING] += missing
        else:
            record[MISSING] += part[MISSING]
