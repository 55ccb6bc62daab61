"""Double-double arithmetic: a number as the unevaluated sum of two float64, about 106 bits.

Each function takes plain numbers or `Lanes`. None may be compiled with fast-math, which would
simplify the error terms to zero.
"""

from typing import Any

from leastline.kernels.jit import inline
from leastline.kernels.lanes import fma

Double = tuple[Any, Any]


@inline
def two_sum(a: Any, b: Any) -> Double:
    """a + b, rounded, and exactly what the rounding lost (Knuth)."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


@inline
def add(a: Double, b: Double) -> Double:
    """The sum, within about 2**-105 of the larger operand. Its halves may overlap."""
    high, error = two_sum(a[0], b[0])
    return high, error + (a[1] + b[1])


@inline
def subtract(a: Double, b: Double) -> Double:
    return add(a, (-b[0], -b[1]))


@inline
def times(a: Double, b: Double) -> Double:
    """The product of operands whose halves do not overlap."""
    high = a[0] * b[0]
    return high, fma(a[0], b[1], fma(a[1], b[0], fma(a[0], b[0], -high)))


@inline
def scaled(a: Double, factor: Any) -> Double:
    high = a[0] * factor
    return high, fma(a[1], factor, fma(a[0], factor, -high))


@inline
def over(a: Double, b: Double, inverse: Any) -> Double:
    """a / b, given `inverse` = 1 / b[0], which several quotients may share."""
    high = a[0] * inverse
    return high, (fma(-high, b[0], a[0]) + fma(-high, b[1], a[1])) * inverse


@inline
def tidy(a: Double) -> Double:
    """The same number, with halves that do not overlap."""
    return two_sum(a[0], a[1])
