"""Double-double arithmetic: a number as the unevaluated sum of two float64, about 106 bits.

Each function takes plain numbers or `Lanes`. None may be compiled with fast-math, which would
simplify the error terms to zero.
"""

from typing import Any

from leastline.kernels.plain import either_way, fma

Double = tuple[Any, Any]


@either_way
def two_sum(a: Any, b: Any) -> Double:
    """a + b, rounded, and exactly what the rounding lost (Knuth)."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


@either_way
def add(a: Double, b: Double) -> Double:
    """The sum, within about 2**-105 of the larger operand. Its halves may overlap."""
    high, error = two_sum(a[0], b[0])
    return high, error + (a[1] + b[1])


@either_way
def subtract(a: Double, b: Double) -> Double:
    return add(a, (-b[0], -b[1]))


@either_way
def times(a: Double, b: Double) -> Double:
    """The product of operands whose halves do not overlap."""
    high = a[0] * b[0]
    return high, fma(a[0], b[1], fma(a[1], b[0], fma(a[0], b[0], -high)))


@either_way
def scaled(a: Double, factor: Any) -> Double:
    high = a[0] * factor
    return high, fma(a[1], factor, fma(a[0], factor, -high))


@either_way
def over(a: Double, b: Double, inverse: Any) -> Double:
    """a / b, given `inverse` = 1 / b[0], which several quotients may share."""
    high = a[0] * inverse
    return high, (fma(-high, b[0], a[0]) + fma(-high, b[1], a[1])) * inverse


@either_way
def tidy(a: Double) -> Double:
    """The same number, with halves that do not overlap."""
    return two_sum(a[0], a[1])
