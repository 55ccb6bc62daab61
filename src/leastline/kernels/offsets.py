"""A row in each lane, as its exact distance from an origin.

A column is wide if it holds integers beyond 2**53, which come as high and low parts. None, for
`wide` or for the weights, removes their arithmetic at compile time.
"""

from typing import Any, NamedTuple

from leastline.kernels.double_double import Double, scaled, two_sum
from leastline.kernels.jit import inline
from leastline.kernels.lanes import Vector
from leastline.kernels.plain import select
from leastline.kernels.records import LineOrigin
from leastline.kernels.slots import WIDE_X, WIDE_Y

Wide = int | None  # `WIDE_X`, `WIDE_Y` or both, as bits.


@inline
def is_wide(wide: Wide, which: int) -> bool:
    return False if wide is None else wide & which != 0


class RowValues(NamedTuple):
    x: Double  # The low part counts only if the column is wide.
    y: Double
    w: Vector  # 1 without weights.


class Offsets(NamedTuple):
    """A row that is not used lies on the origin, with no weight."""

    dx: Double
    dy: Double
    w: Vector
    used: Vector  # 1 or 0.
    missing: Vector  # 1 or 0. A row of no weight is neither.


@inline
def usable(row: RowValues) -> Any:
    return (row.x[0] == row.x[0]) & (row.y[0] == row.y[0]) & (row.w > 0)


@inline
def offsets(row: RowValues, origin: LineOrigin, wide: Wide, active: Any) -> Offsets:
    """Lanes that are not `active` count for nothing."""
    used = usable(row) & active
    missing = ((row.x[0] != row.x[0]) | (row.y[0] != row.y[0]) | (row.w != row.w)) & active
    dx, dy = (
        offset(used, row.x, origin.x, is_wide(wide, WIDE_X)),
        offset(used, row.y, origin.y, is_wide(wide, WIDE_Y)),
    )
    return Offsets(
        dx, dy, select(used, row.w, 0.0), select(used, 1.0, 0.0), select(missing, 1.0, 0.0)
    )


@inline
def as_origin(row: RowValues) -> LineOrigin:
    return LineOrigin(two_sum(row.x[0], row.x[1]), two_sum(row.y[0], row.y[1]))


@inline
def weighted(d: Double, w: Vector, weights: Any) -> Double:
    return d if weights is None else scaled(d, w)


@inline
def offset(used: Any, value: Double, origin: Double, wide: bool) -> Double:
    if not wide:
        return two_sum(select(used, value[0], origin[0]), -origin[0])
    high, low = two_sum(value[0], value[1])
    difference = two_sum(select(used, high, origin[0]), -origin[0])
    return two_sum(difference[0], difference[1] + select(used, low - origin[1], 0.0))
