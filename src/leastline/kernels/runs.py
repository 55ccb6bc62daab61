"""Which consecutive windows can share an origin, and where it lies. See `sliding`.

About the mean of c rows that a window of n holds, its squares sum to at most 1 + n/c times their
centred sum. One row serves a short window. A long one takes the mean of many, and a run ends
before it has added `_GROWTH` usable rows for each. So without weights, centring magnifies an error
less than 20,000 times, however long the window, and however wild a row.
"""

from typing import Any, NamedTuple

from leastline.kernels.double_double import Double, two_sum
from leastline.kernels.jit import inline
from leastline.kernels.lanes import Pointer, floor, gather, pointer, repeat_like
from leastline.kernels.offsets import RowValues, Wide, as_origin, is_wide, usable
from leastline.kernels.records import LineOrigin
from leastline.kernels.slots import WIDE_X, WIDE_Y

_GROWTH = 8192
_ROWS_FOR_EACH = 1024


class Columns(NamedTuple):
    x: Pointer
    x_low: Pointer
    y: Pointer
    y_low: Pointer
    w: Pointer
    length: int


@inline
def row_at(
    columns: Columns, weights: Any, wide: Wide, places: Pointer | None, row: int
) -> RowValues:
    """One row or, given places, the row at each lane's."""
    x, y = gather(pointer(columns.x, row), places), gather(pointer(columns.y, row), places)
    zero = repeat_like(0.0, x)
    x_low = gather(pointer(columns.x_low, row), places) if is_wide(wide, WIDE_X) else zero
    y_low = gather(pointer(columns.y_low, row), places) if is_wide(wide, WIDE_Y) else zero
    w = zero + 1.0 if weights is None else gather(pointer(columns.w, row), places)
    return RowValues((x, x_low), (y, y_low), w)


@inline
def run_from(
    pivot: int,
    limits: tuple[int, int],
    start_of: Pointer,
    columns: Columns,
    w: Any,
    wide: Wide,
    free: float,
) -> tuple[int, LineOrigin]:
    """The row after the run that starts at `pivot`, and its origin.

    The limits are the row that it must stop at, and how many rows may leave its windows.
    """
    start, origin, held, earliest = start_of[pivot], LineOrigin((0.0, 0.0), (0.0, 0.0)), 0, pivot
    if free:
        origin, held, earliest = _mean_of_latest(start, pivot, columns, w, wide)
    latest_start = min(earliest, start + limits[1] - 1)
    stop = min(pivot + 1 + latest_start - start, limits[0])  # Right for a window of rows.
    while start_of[stop - 1] > latest_start:
        stop -= 1
    most = _GROWTH * max(held, 1)
    while stop < min(limits[0], pivot + most) and start_of[stop] <= latest_start:
        stop += 1
    if held and stop < pivot + most:
        return stop, origin

    seen = 0  # The first window has no usable row, or the run is long. So go row by row.
    for row in range(pivot + 1, limits[0]):
        if seen == most or start_of[row] > latest_start:
            return row, origin
        values = row_at(columns, w, wide, None, row)
        if usable(values):
            origin = as_origin(values) if free and not held + seen else origin
            seen += 1
    return limits[0], origin


@inline
def _mean_of_latest(
    start: int, pivot: int, columns: Columns, w: Any, wide: Wide
) -> tuple[LineOrigin, int, int]:
    """The mean of a window's last few usable rows, how many they are, and the first of them."""
    wanted = 1 if pivot - start < _GROWTH else (pivot - start) // _ROWS_FOR_EACH
    origin, held, earliest = LineOrigin((0.0, 0.0), (0.0, 0.0)), 0, pivot
    weight = x = y = 0.0
    for row in range(pivot, start - 1, -1):
        values = row_at(columns, w, wide, None, row)
        if usable(values):
            origin = origin if held else as_origin(values)
            held, earliest, weight = held + 1, row, weight + values.w
            if wanted == 1:
                return origin, held, earliest
            x += values.w * ((values.x[0] - origin.x[0]) + (values.x[1] - origin.x[1]))
            y += values.w * ((values.y[0] - origin.y[0]) + (values.y[1] - origin.y[1]))
            if held == wanted:
                break
    if held:
        origin = LineOrigin(
            _shifted(origin.x, x / weight, is_wide(wide, WIDE_X)),
            _shifted(origin.y, y / weight, is_wide(wide, WIDE_Y)),
        )
    return origin, held, earliest


@inline
def _shifted(value: Double, step: float, wide: bool) -> Double:
    """The nearest value of the column's own kind, so that offsets from it are exact."""
    return two_sum(value[0], value[1] + floor(step + 0.5)) if wide else (value[0] + step, 0.0)
