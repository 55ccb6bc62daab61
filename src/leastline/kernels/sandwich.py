"""The sums over residuals that robust standard errors need, for one series or many."""

import numpy as np
from numpy.typing import NDArray

from leastline.kernels.line_gaps import distance, gap_above
from leastline.kernels.plain import either_way, sqrt

Floats = NDArray[np.float64]


@either_way
def sandwich(
    x: Floats,
    x_low: Floats,
    y: Floats,
    y_low: Floats,
    w: Floats,
    ends: NDArray[np.int64],
    lines: Floats,
    leverage_power: int,
    state: Floats,
    recent: Floats,
    rings: NDArray[np.int64],
    last: bool,
) -> bool:
    """Add some rows of each series to its `state`. Tell whether x never fell from row to row.

    A series' state is Σpp, Σpq and Σqq of its scores, Σeᵢeᵢ₋₁ and Σe², and then what it carries:
    all 0 at first, but for the x before, in the last place but one, which is −∞.

    Series k is the rows up to `ends[k]`. `lines[k]` holds its centre, height there and slope as
    pairs; then 1/√Σw (0 through the origin), 1/√Sxx, and 1 over the residual standard deviation.
    In those units the two columns of the design are orthonormal, a row's leverage is the square
    of its length, and no square overflows. Empty `x_low`, `y_low` and `w` mean 0, 0 and 1.

    A moving total of L + 1 scores, squared and summed, holds each pair of scores j apart
    L + 1 − j times. That is Newey and West's weighting, at a cost that does not depend on L.
    Series k keeps those scores in `recent[rings[k]:rings[k + 1]]`, and the `last` call runs the
    total out. All that a row leaves for the next is carried, so batches may fall anywhere.
    """
    rising = True
    for k in range(len(ends)):
        start = ends[k - 1] if k else 0
        line = lines[k, 0], lines[k, 1], lines[k, 2], lines[k, 3], lines[k, 4], lines[k, 5]
        centre_unit, slope_unit, scale = lines[k, 6], lines[k, 7], lines[k, 8]
        stop, first, size = ends[k], rings[k], rings[k + 1] - rings[k]
        pp, pq, qq, lagged, squared, p, q, previous, place, before, before_low = state[k]
        slot = int(place)
        for i in range(max(start, 0), stop + (size if last else 0)):
            score_p = score_q = 0.0
            if i < stop:
                root_w = sqrt(w[i]) if len(w) else 1.0
                if not root_w > 0 or np.isnan(x[i]) or np.isnan(y[i]):
                    continue
                low = x_low[i] if len(x_low) else 0.0
                rising &= not (x[i] - before) + (low - before_low) < 0
                before, before_low = x[i], low
                run = distance(x[i], low, len(x_low) > 0, line)
                gap = gap_above(run, y[i], y_low[i] if len(y_low) else 0.0, line)
                residual = gap * root_w * scale
                lagged, squared = lagged + residual * previous, squared + residual * residual
                previous = residual
                u, v = root_w * centre_unit, root_w * (run[0] * slope_unit)
                if leverage_power:
                    free = 1 - (u * u + v * v)
                    free = free if free > 1e-13 else np.nan  # This row alone decides the line.
                    residual /= free if leverage_power == 2 else sqrt(free)
                score_p, score_q = residual * u, residual * v
            if size == 1:  # Without lags, the total is the score itself.
                p, q = score_p, score_q
            else:
                at = first + slot
                p, q = (p - recent[at, 0]) + score_p, (q - recent[at, 1]) + score_q
                recent[at, 0], recent[at, 1] = score_p, score_q
                slot = slot + 1 if slot + 1 < size else 0
            pp, pq, qq = pp + p * p, pq + p * q, qq + q * q
        place = float(slot)
        carried = pp, pq, qq, lagged, squared, p, q, previous, place, before, before_low
        for j in range(len(carried)):
            state[k, j] = carried[j]
    return rising
