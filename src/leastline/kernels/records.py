"""A line's sums in double-double, about an origin among its own points, so that little cancels.

Each value is a number, for one line, or a vector, for a line in each lane.
"""

from typing import NamedTuple

from leastline.kernels import slots
from leastline.kernels.double_double import Double, add, tidy, times, two_sum
from leastline.kernels.jit import inline
from leastline.kernels.lanes import Pointer, Vector, gather, pointer, scatter


class LineOrigin(NamedTuple):
    x: Double
    y: Double


class Moments(NamedTuple):
    """Σw, Σw dx, Σw dy, Σw dx² and so on, where dx and dy are measured from a `LineOrigin`."""

    w: Double
    x: Double
    y: Double
    xx: Double
    xy: Double
    yy: Double
    used: Vector
    missing: Vector
    x_moved: Vector  # Roughly Σ|dx|. It cannot underflow, so it is 0 just when x is constant.
    y_moved: Vector


@inline
def plus(a: Moments, b: Moments) -> Moments:
    return Moments(
        add(a.w, b.w),
        add(a.x, b.x),
        add(a.y, b.y),
        add(a.xx, b.xx),
        add(a.xy, b.xy),
        add(a.yy, b.yy),
        a.used + b.used,
        a.missing + b.missing,
        a.x_moved + b.x_moved,
        a.y_moved + b.y_moved,
    )


@inline
def tidied(a: Moments) -> Moments:
    """Doing this every few dozen additions keeps a sum's error near √n · 2**-103 of its terms."""
    w, x, y, xx, xy, yy = tidy(a.w), tidy(a.x), tidy(a.y), tidy(a.xx), tidy(a.xy), tidy(a.yy)
    return Moments(w, x, y, xx, xy, yy, a.used, a.missing, a.x_moved, a.y_moved)


@inline
def moved(a: Moments, old: LineOrigin, new: LineOrigin) -> Moments:
    """The same rows' sums about another origin.

    With δ = old − new: Σd′ = Σd + δΣw, and Σd′e′ = Σde + δΣe′ + εΣd for a second column's e and ε.
    """
    dx, dy = _difference(old.x, new.x), _difference(old.y, new.y)
    x, y = tidy(add(a.x, times(dx, a.w))), tidy(add(a.y, times(dy, a.w)))
    xx = add(a.xx, times(dx, tidy(add(a.x, x))))
    xy = add(a.xy, add(times(dx, y), times(dy, a.x)))
    yy = add(a.yy, times(dy, tidy(add(a.y, y))))
    x_moved, y_moved = a.x_moved + abs(dx[0]), a.y_moved + abs(dy[0])
    return Moments(a.w, x, y, tidy(xx), tidy(xy), tidy(yy), a.used, a.missing, x_moved, y_moved)


@inline
def _difference(a: Double, b: Double) -> Double:
    return tidy(add(two_sum(a[0], -b[0]), two_sum(a[1], -b[1])))


# These read and write one record if `places` is None, or else one at each lane's place.


@inline
def origin_of(record: Pointer, places: Pointer | None) -> LineOrigin:
    return LineOrigin(_get(record, slots.X0, places), _get(record, slots.Y0, places))


@inline
def set_origin(record: Pointer, places: Pointer | None, origin: LineOrigin) -> None:
    _set(record, slots.X0, places, origin.x)
    _set(record, slots.Y0, places, origin.y)


@inline
def sums_of(record: Pointer, places: Pointer | None) -> Moments:
    return Moments(
        _get(record, slots.W, places),
        _get(record, slots.X, places),
        _get(record, slots.Y, places),
        _get(record, slots.XX, places),
        _get(record, slots.XY, places),
        _get(record, slots.YY, places),
        gather(pointer(record, slots.USED), places),
        gather(pointer(record, slots.MISSING), places),
        gather(pointer(record, slots.X_MOVED), places),
        gather(pointer(record, slots.Y_MOVED), places),
    )


@inline
def set_sums(record: Pointer, places: Pointer | None, sums: Moments) -> None:
    _set(record, slots.W, places, sums.w)
    _set(record, slots.X, places, sums.x)
    _set(record, slots.Y, places, sums.y)
    _set(record, slots.XX, places, sums.xx)
    _set(record, slots.XY, places, sums.xy)
    _set(record, slots.YY, places, sums.yy)
    scatter(pointer(record, slots.USED), places, sums.used)
    scatter(pointer(record, slots.MISSING), places, sums.missing)
    scatter(pointer(record, slots.X_MOVED), places, sums.x_moved)
    scatter(pointer(record, slots.Y_MOVED), places, sums.y_moved)


@inline
def _get(record: Pointer, slot: int, places: Pointer | None) -> Double:
    return gather(pointer(record, slot), places), gather(pointer(record, slot + 1), places)


@inline
def _set(record: Pointer, slot: int, places: Pointer | None, value: Double) -> None:
    scatter(pointer(record, slot), places, value[0])
    scatter(pointer(record, slot + 1), places, value[1])
