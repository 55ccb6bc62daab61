"""Running sums along a stretch of rows, one stretch in each lane, kept at every step.

Sums are kept as 16 vectors or, if `in_full` is None, as the 9 that slope and intercept need. LLVM
then drops the work on the others.
"""

from typing import Any

from leastline.kernels.double_double import Double, times
from leastline.kernels.jit import inline, subroutine
from leastline.kernels.lanes import (
    NATIVE,
    Pointer,
    as_floats,
    gather,
    lane_integers,
    pointer,
    repeat,
    store,
)
from leastline.kernels.offsets import Wide, offsets, weighted
from leastline.kernels.records import LineOrigin, Moments, plus, tidied
from leastline.kernels.runs import Columns, row_at

STEPS = 32  # Sums are tidied after this many.
ROOM = 16 + 7 * STEPS  # Vectors: the sums so far, and each step's offsets.


@subroutine
def walk(
    firsts: Pointer,
    lengths: Pointer,
    steps: tuple[int, int, int],
    origin: LineOrigin,
    columns: Columns,
    w: Any,
    wide: Wide,
    kept: Pointer,
    last_kept: int,
    room: Pointer,
    in_full: Any,
) -> None:
    """Add to the sums at the start of `room` each lane's row `firsts + i`, if i < `lengths`.

    `steps` is the first i, its stride, and up to `STEPS` of them. The sums go to place i of `kept`,
    or to `last_kept` if that is less.
    """
    (start, stride, count), rows, furthest = steps, lane_integers(), 0
    for k in range(NATIVE):
        rows[k], furthest = firsts[k], max(furthest, firsts[k])
    # A lane that has ended may read on, except near the end of the columns.
    near_end = furthest + max(start, start + stride * count) >= columns.length
    left = as_floats(lengths) - start
    # Two short loops are quicker than one long one, whose steps the processor cannot overlap.
    for step in range(count):
        i, at = start + stride * step, pointer(room, (16 + 7 * step) * NATIVE)
        if near_end:
            clamped = lane_integers()
            for k in range(NATIVE):
                clamped[k] = min(rows[k] + i, columns.length - 1)
            values = row_at(columns, w, wide, clamped, 0)
        else:
            values = row_at(columns, w, wide, rows, i)
        row, left = offsets(values, origin, wide, left > 0), left - stride
        _put(at, 0, NATIVE, row.dx)
        _put(at, 2, NATIVE, row.dy)
        store(at, 4 * NATIVE, row.used)
        if in_full is not None:
            _put(at, 5, NATIVE, (row.missing, row.w))

    zero = repeat(0.0, NATIVE)
    sums = load_sums(room, NATIVE, zero)
    for step in range(count):
        i, at = start + stride * step, pointer(room, (16 + 7 * step) * NATIVE)
        dx, dy = _get(at, 0, NATIVE, zero), _get(at, 2, NATIVE, zero)
        used, (missing, weight) = _get(at, 4, NATIVE, zero)[0], _get(at, 5, NATIVE, zero)
        wx, wy = weighted(dx, weight, w), weighted(dy, weight, w)
        products, moved = (times(wx, dx), times(wx, dy), times(wy, dy)), (abs(dx[0]), abs(dy[0]))
        sums = plus(sums, Moments((weight, zero), wx, wy, *products, used, missing, *moved))
        store_sums(pointer(kept, min(i, last_kept) * kept_size(in_full)), NATIVE, sums, in_full)
    store_sums(room, NATIVE, tidied(sums), in_full)


@inline
def kept_size(in_full: Any) -> int:
    return (9 if in_full is None else 16) * NATIVE


@inline
def store_sums(memory: Pointer, gap: int, sums: Moments, in_full: Any) -> None:
    """Write the vectors `gap` floats apart."""
    _put(memory, 0, gap, sums.x)
    _put(memory, 2, gap, sums.y)
    _put(memory, 4, gap, sums.xx)
    _put(memory, 6, gap, sums.xy)
    store(memory, 8 * gap, sums.used)
    if in_full is not None:
        store(memory, 9 * gap, sums.missing)
        _put(memory, 10, gap, sums.yy)
        _put(memory, 12, gap, sums.w)
        _put(memory, 14, gap, (sums.x_moved, sums.y_moved))


@inline
def load_sums(memory: Pointer, gap: int, places: Any) -> Moments:
    """The reverse, with `places` as for `gather`."""
    x, y = _get(memory, 0, gap, places), _get(memory, 2, gap, places)
    xx, xy = _get(memory, 4, gap, places), _get(memory, 6, gap, places)
    yy, w = _get(memory, 10, gap, places), _get(memory, 12, gap, places)
    return Moments(
        w, x, y, xx, xy, yy, *_get(memory, 8, gap, places), *_get(memory, 14, gap, places)
    )


@inline
def _put(memory: Pointer, k: int, gap: int, pair: Double) -> None:
    store(memory, k * gap, pair[0])
    store(memory, (k + 1) * gap, pair[1])


@inline
def _get(memory: Pointer, k: int, gap: int, places: Any) -> Double:
    return gather(pointer(memory, k * gap), places), gather(pointer(memory, (k + 1) * gap), places)
