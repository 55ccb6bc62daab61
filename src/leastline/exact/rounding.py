"""The one rounding at the end: exact rational numbers to float64."""

import math
from fractions import Fraction


def quotient(numerator: int, denominator: int) -> float:
    """numerator / denominator, correctly rounded, which past float64's range means infinity."""
    try:
        return numerator / denominator
    except OverflowError:
        return math.inf if (numerator > 0) == (denominator > 0) else -math.inf


def rounded(value: Fraction | None) -> float:
    """The nearest float64, or NaN for a value that is undefined."""
    return math.nan if value is None else quotient(value.numerator, value.denominator)


def rounded_pair(value: Fraction) -> tuple[float, float]:
    """The nearest float64, and the nearest to what that leaves."""
    high = rounded(value)
    return high, rounded(value - Fraction(high)) if math.isfinite(high) else 0.0


def root(value: Fraction | None) -> float:
    """The correctly rounded square root, also of a value that float64 could not hold."""
    if value is None:
        return math.nan
    # Take 64 bits or more of the root, and set one further bit if any remain. That number
    # rounds as the root itself does.
    shift = max(0, 65 - (value.numerator.bit_length() - value.denominator.bit_length()) // 2)
    whole, remainder = divmod(value.numerator << 2 * shift, value.denominator)
    bits = math.isqrt(whole)
    return quotient(2 * bits + (remainder > 0 or bits * bits < whole), 2 << shift)
