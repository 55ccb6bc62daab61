"""How far a point lies along a line, and above it, in double-double.

A line is six floats: a point on it, x0 and y0, and its slope, each as a pair.
"""

from typing import Any

from leastline.kernels.double_double import Double, add, subtract, tidy, times, two_sum
from leastline.kernels.plain import either_way, select


@either_way
def distance(x: Any, x_low: Any, wide: bool, line: tuple[float, ...]) -> Double:
    """x − x0, to 106 bits of itself however much cancels."""
    if not wide:
        run = two_sum(x, -line[0])
        return run if line[1] == 0 else tidy(add(run, (-line[1], 0.0)))
    high, low = two_sum(x, x_low)
    return tidy(add(two_sum(high, -line[0]), two_sum(low, -line[1])))


@either_way
def gap_above(run: Double, y: Any, y_low: Any, line: tuple[float, ...]) -> Any:
    """y minus the line's height at x0 + run. None stands for y = 0."""
    rise = times((line[4], line[5]), run)
    high, low = _below(y, y_low, add((line[2], line[3]), rise))
    # What lies below the arithmetic's own error is no residual: an exact line has none.
    noise = 2.0**-100 * abs(line[2]) + 2.0**-100 * abs(rise[0])
    return select(abs(high + low) < noise, 0.0, high + low)


@either_way
def _below(y: Any, y_low: Any, height: Double) -> Double:
    return (-height[0], -height[1]) if y is None else subtract(two_sum(y, y_low), height)
