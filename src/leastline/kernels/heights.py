"""The height of a line at each x, or each y's distance above it, in double-double.

A line is six floats: a point on it, x0 and y0, and its slope, each as a pair.
"""

import numpy as np
from numpy.typing import NDArray

from leastline.kernels.jit import inline, kernel
from leastline.kernels.pairs import Double, add, subtract, tidy, times, two_sum

Floats = NDArray[np.float64]


@kernel
def heights(
    x: Floats, x_low: Floats, y: Floats, y_low: Floats, line: tuple[float, ...], out: Floats
) -> bool:
    """Write the line's heights to `out` or, given any y, y minus them. Tell if any overflowed.

    An empty `x_low` or `y_low` means zeros.
    """
    overflows = 0
    for i in range(len(x)):
        run = distance(x[i], x_low[i] if len(x_low) else 0.0, line)
        observed = y[i] if len(y) else 0.0
        gap = gap_above(run, observed, y_low[i] if len(y_low) else 0.0, line)
        out[i] = gap if len(y) else 0.0 - gap
        overflows += (gap - gap != 0) & (x[i] == x[i]) & (observed == observed)
    return overflows > 0


@inline
def distance(x: float, x_low: float, line: tuple[float, ...]) -> Double:
    """x − x0, to 106 bits of itself however much cancels."""
    high, low = two_sum(x, x_low)
    return tidy(add(two_sum(high, -line[0]), two_sum(low, -line[1])))


@inline
def gap_above(run: Double, y: float, y_low: float, line: tuple[float, ...]) -> float:
    """y minus the line's height at x0 + run."""
    rise = times((line[4], line[5]), run)
    high, low = subtract(two_sum(y, y_low), add((line[2], line[3]), rise))
    gap: float = high + low
    # What lies below the arithmetic's own error is no residual: an exact line has none.
    return 0.0 if abs(gap) < 2.0**-100 * abs(line[2]) + 2.0**-100 * abs(rise[0]) else gap
