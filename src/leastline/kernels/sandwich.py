"""The sums over residuals that robust standard errors need, for one series or many."""

import numpy as np
from numpy.typing import NDArray

from leastline.kernels.line_gaps import distance, gap_above
from leastline.kernels.plain import either_way, lane_count, lanes_at, put_lanes, select, sqrt

Floats = NDArray[np.float64]

# Rows are copied to the room a stretch at a time, where their scores are worked out in vectors.
_STRETCH = 128
_X, _X_LOW, _Y, _Y_LOW, _W, _RESIDUAL, _P, _Q, SCORING_ROOM = range(0, 9 * _STRETCH, _STRETCH)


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
    room: Floats,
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
    Series k keeps those scores in `recent[rings[k]:rings[k + 1]]`. The `last` call has no rows,
    and runs the total out. All that a row leaves for the next is carried, so batches may fall
    anywhere. `room` is contiguous, and all 0.
    """
    rising = True
    for k in range(len(ends)):
        first, size = rings[k], rings[k + 1] - rings[k]
        start, stop = ends[k - 1] if k else 0, ends[k] + (size if last else 0)
        pp, pq, qq, lagged, squared, p, q, previous, place, before, before_low = state[k]
        slot = int(place)
        for at in range(start, stop, _STRETCH):
            count = min(_STRETCH, stop - at)
            for column, to in (x, _X), (x_low, _X_LOW), (y, _Y), (y_low, _Y_LOW), (w, _W):
                for i in range(count if len(column) else 0):
                    room[np.uint64(to + i)] = column[np.uint64(at + i)]
            _score(room, 0 if last else count, lines[k], leverage_power, len(x_low), len(w))
            for i in range(count):
                if not last:
                    high, low, residual = room[_X + i], room[_X_LOW + i], room[_RESIDUAL + i]
                    if (
                        (len(w) and not room[_W + i] > 0)
                        or np.isnan(high)
                        or np.isnan(room[_Y + i])
                    ):
                        continue
                    rising &= not (high - before) + (low - before_low) < 0
                    lagged, squared = lagged + residual * previous, squared + residual * residual
                    before, before_low, previous = high, low, residual
                score_p, score_q = room[_P + i], room[_Q + i]
                if size == 1:  # Without lags, the total is the score itself.
                    p, q = score_p, score_q
                else:
                    ring = np.uint64(first + slot)
                    p, q = (p - recent[ring, 0]) + score_p, (q - recent[ring, 1]) + score_q
                    recent[ring, 0], recent[ring, 1] = score_p, score_q
                    slot = slot + 1 if slot + 1 < size else 0
                pp, pq, qq = pp + p * p, pq + p * q, qq + q * q
        carried = pp, pq, qq, lagged, squared, p, q, previous, float(slot), before, before_low
        for j in range(len(carried)):
            state[k, j] = carried[j]
    return rising


@either_way
def _score(room: Floats, count: int, given: Floats, power: int, wide: int, weighted: int) -> None:
    line = given[0], given[1], given[2], given[3], given[4], given[5]
    centre_unit, slope_unit, scale = given[6], given[7], given[8]
    for i in range(0, count, lane_count()):
        root_w = lanes_at(room, _W + i)
        root_w = sqrt(root_w) if weighted else root_w + 1  # Without weights, the room holds 0.
        run = distance(lanes_at(room, _X + i), lanes_at(room, _X_LOW + i), wide > 0, line)
        gap = gap_above(run, lanes_at(room, _Y + i), lanes_at(room, _Y_LOW + i), line)
        residual = gap * root_w * scale
        put_lanes(room, _RESIDUAL + i, residual)
        u, v = root_w * centre_unit, root_w * (run[0] * slope_unit)
        if power:
            free = 1 - (u * u + v * v)
            free = select(free > 1e-13, free, np.nan)  # This row alone decides the line.
            residual = residual / (free if power == 2 else sqrt(free))
        put_lanes(room, _P + i, residual * u)
        put_lanes(room, _Q + i, residual * v)
