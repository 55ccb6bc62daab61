"""What rows add to a record, worked out for four rows or four series at once. See `slots`.

An argument that is None (no weights, no low parts) removes its arithmetic at compile time.
"""

from typing import Any

from leastline.kernels.double_double import Double, scaled, times, two_sum
from leastline.kernels.jit import inline, unless_none
from leastline.kernels.lanes import Pointer, Vector, load, pointer, quad, repeat, select
from leastline.kernels.running_sums import store_four

# The rows of a fit: x, x low, y, y low, w, and how many there are.
Rows = tuple[Pointer, Pointer | None, Pointer, Pointer | None, Pointer | None, int]
Origins = tuple[Vector, Vector, Vector, Vector]  # x0, x0 low, y0, y0 low.

TERMS = 16  # The floats of one row's terms: FIRST and SECOND, each high and low.


@inline
def as_rows(x: Any, x_low: Any, y: Any, y_low: Any, w: Any) -> Rows:
    return pointer(x, 0), _optional(x_low), pointer(y, 0), _optional(y_low), _optional(w), len(x)


@inline
def usable(rows: Rows, i: int) -> bool:
    x, y = rows[0][i], rows[2][i]
    return (x == x) & (y == y) & (_number(rows[4], i, 1.0) > 0)  # type: ignore[no-any-return]


@inline
def missing(rows: Rows, i: int) -> bool:
    x, y, w = rows[0][i], rows[2][i], _number(rows[4], i, 1.0)
    return (x != x) | (y != y) | (w != w)  # type: ignore[no-any-return]


@inline
def as_origin(rows: Rows, i: int) -> Double:
    """Row i in the lanes of a record's origin."""
    x, y = (
        two_sum(rows[0][i], _number(rows[1], i, 0.0)),
        two_sum(rows[2][i], _number(rows[3], i, 0.0)),
    )
    return quad(y[0], x[0], x[0], y[0]), quad(y[1], x[1], x[1], y[1])


@inline
def _number(column: Pointer | None, i: int, absent: float) -> float:
    return absent if column is None else column[i]


@inline
def terms(
    x: Vector, x_low: Any, y: Vector, y_low: Any, w: Any, origins: Origins
) -> tuple[Any, tuple[Double, ...], tuple[Double, ...]]:
    """Which lanes are usable rows, and the terms of FIRST and of SECOND: zeros in the others."""
    x0, x0_low, y0, y0_low = origins
    used = _weighs((x == x) & (y == y), w)
    dx, dy = _offset(used, x, x_low, x0, x0_low), _offset(used, y, y_low, y0, y0_low)
    weight, zero = _weight(used, w), repeat(0.0, 4)
    wx, wy = _weighted(dx, weight, w), _weighted(dy, weight, w)
    first = times(wx, dy), wx, times(wx, dx), wy
    return used, first, (times(wy, dy), (weight, zero), (abs(dx[0]), zero), (abs(dy[0]), zero))


@inline
def write_terms(rows: Rows, i: int, origins: Origins, out: Pointer, size: int) -> None:
    """Write the terms of rows i to i + 3, `size` floats each: 8 for FIRST alone, or `TERMS`."""
    n = rows[5]
    x, y = _four(rows[0], i, n), _four(rows[2], i, n)
    _, a, b = terms(x, _four(rows[1], i, n), y, _four(rows[3], i, n), _four(rows[4], i, n), origins)
    store_four(out, 0, size, a[0][0], a[1][0], a[2][0], a[3][0])
    store_four(out, 4, size, a[0][1], a[1][1], a[2][1], a[3][1])
    if size == TERMS:
        store_four(out, 8, size, b[0][0], b[1][0], b[2][0], b[3][0])
        store_four(out, 12, size, b[0][1], b[1][1], b[2][1], b[3][1])


@unless_none
def view_of(array: Any, series: int, count: int) -> Any:
    """Four series as a pointer, the step in time, and four offsets. The last series fills up."""
    steps = array.strides
    across = steps[0] // 8 if len(steps) == 2 else 0
    last = count - 1 - series
    offsets = 0 * across, min(1, last) * across, min(2, last) * across, min(3, last) * across
    return pointer(array, series * across), steps[len(steps) - 1] // 8, offsets


@unless_none
def row_of(view: Any, t: int) -> Any:
    row, offsets = pointer(view[0], t * view[1]), view[2]
    return quad(row[0], row[offsets[1]], row[offsets[2]], row[offsets[3]])


@unless_none
def _optional(array: Any) -> Pointer:
    return pointer(array, 0)


@unless_none
def _four(column: Pointer, i: int, length: int) -> Vector:
    """Four values from i on. Past the end of the column, its last one stands in."""
    last = length - 1
    if i + 3 <= last:
        return load(column, i, 4)
    return quad(column[i], column[min(i + 1, last)], column[min(i + 2, last)], column[last])


@inline
def _weighs(present: Any, w: Any) -> Any:
    return present if w is None else present & (w > 0)


@inline
def _weight(used: Any, w: Any) -> Vector:
    return select(used, 1.0, 0.0) if w is None else select(used, w, 0.0)


@inline
def _weighted(d: Double, weight: Vector, w: Any) -> Double:
    return d if w is None else scaled(d, weight)


@inline
def _offset(used: Any, high: Vector, low: Any, origin: Vector, origin_low: Vector) -> Double:
    """A value minus its origin, exactly. A row that is not used is put on the origin."""
    if low is None:
        return two_sum(select(used, high, origin), -origin)
    value = two_sum(high, low)
    difference = two_sum(select(used, value[0], origin), -origin)
    return two_sum(difference[0], difference[1] + select(used, value[1] - origin_low, 0.0))
