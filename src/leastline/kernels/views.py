"""The values of a series in each lane at one time, from an array of any strides."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from leastline.kernels.jit import inline
from leastline.kernels.lanes import (
    NATIVE,
    Pointer,
    Vector,
    gather,
    lane_integers,
    load,
    pointer,
    prefetch,
    repeat,
)

Floats = NDArray[np.float64]

_AHEAD = 16  # Series.


class View(NamedTuple):
    """One operand of the series in the lanes."""

    first: Pointer
    in_time: int  # The step from one time to the next.
    across: int  # The step from one series to the next.
    last: int  # The lane of the last series, which fills any that are left over.


@inline
def view_of(array: Floats, series: int, start: int, count: int) -> View:
    across, in_time = array.strides[0] // 8 * (len(array) > 1), array.strides[1] // 8
    return View(
        pointer(array, series * across + start * in_time), in_time, across, count - 1 - series
    )


@inline
def lane_places(view: View, places: Pointer) -> Pointer:
    for k in range(NATIVE):
        places[k] = min(k, view.last) * view.across
    return places


@inline
def at_time(view: View, t: int) -> Vector:
    values = pointer(view.first, t * view.in_time)
    if view.across == 0:
        return repeat(values[0], NATIVE)
    if (view.across == 1) & (view.last >= NATIVE - 1):
        return load(values, 0, NATIVE)
    return gather(values, lane_places(view, lane_integers()))


@inline
def fetch_ahead(view: View, t: int) -> None:
    """Send for the values of series that are soon to come."""
    prefetch(view.first, t * view.in_time + (_AHEAD + (t & NATIVE - 1)) * view.across)
