"""The height of a line at each x, or each y's distance above it. See `line_gaps`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.kernels.jit import inline, subroutine
from leastline.kernels.lanes import NATIVE, Vector, flags, load, pointer, repeat, store
from leastline.kernels.line_gaps import distance, gap_above

Floats = NDArray[np.float64]


@subroutine
def line_values(
    x: Floats, x_low: Floats, y: Floats, y_low: Floats, six: Floats, out: Floats
) -> bool:
    """Write the line's heights to `out` or, given any y, y minus them. Tell if any is in doubt.

    An empty `x_low` or `y_low` means zeros. Doubt comes from overflow or an infinite value.
    """
    line = six[0], six[1], six[2], six[3], six[4], six[5]
    sign, whole, doubts = 1.0 if len(y) else -1.0, len(x) & -NATIVE, 0
    xs, x_lows, ys, y_lows = pointer(x, 0), pointer(x_low, 0), pointer(y, 0), pointer(y_low, 0)
    given = len(x_low) > 0, len(y) > 0, len(y_low) > 0
    for i in range(0, whole, NATIVE):
        at, observed = load(xs, i, NATIVE), _lanes(ys, i, given[1])
        run = distance(at, _lanes(x_lows, i, given[0]), given[0], line)
        if given[1]:
            gap = gap_above(run, observed, _lanes(y_lows, i, given[2]), line)
        else:
            gap = gap_above(run, None, None, line)
        store(out, i, sign * gap + 0.0)
        doubts |= flags((gap - gap != 0) & (at == at) & (observed == observed))
    for i in range(whole, len(x)):
        seen = ys[i] if given[1] else 0.0
        last = distance(xs[i], x_lows[i] if given[0] else 0.0, given[0], line)
        out[i] = sign * gap_above(last, seen, y_lows[i] if given[2] else 0.0, line) + 0.0
        doubts |= (out[i] - out[i] != 0) & (xs[i] == xs[i]) & (seen == seen)
    return doubts != 0


@inline
def _lanes(column: Any, i: int, given: bool) -> Vector:
    return load(column, i, NATIVE) if given else repeat(0.0, NATIVE)
