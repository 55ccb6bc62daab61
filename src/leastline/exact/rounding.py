"""The one rounding at the end: exact rational numbers to float64. A quotient over 0 is NaN."""

import math
from fractions import Fraction


def quotient(numerator: int, denominator: int) -> float:
    """numerator / denominator, correctly rounded, which past float64's range means infinity."""
    try:
        return numerator / denominator if denominator else math.nan
    except OverflowError:
        return math.inf if (numerator > 0) == (denominator > 0) else -math.inf


def rounded(value: Fraction | None) -> float:
    """The nearest float64, or NaN for a value that is undefined."""
    return math.nan if value is None else quotient(value.numerator, value.denominator)


def quotient_pair(numerator: int, denominator: int) -> tuple[float, float]:
    """The nearest float64, and the nearest to what that leaves."""
    high = quotient(numerator, denominator)
    if not math.isfinite(high):
        return high, 0.0
    above, below = high.as_integer_ratio()
    return high, (numerator * below - above * denominator) / (denominator * below)


def rounded_pair(value: Fraction) -> tuple[float, float]:
    return quotient_pair(value.numerator, value.denominator)


def quotient_root(numerator: int, denominator: int) -> float:
    """The correctly rounded square root, also of a quotient that float64 could not hold."""
    if not denominator:
        return math.nan
    # Take 64 bits or more of the root, and set one further bit if any remain. That number
    # rounds as the root itself does.
    shift = max(0, 65 - (numerator.bit_length() - denominator.bit_length()) // 2)
    whole, remainder = divmod(numerator << 2 * shift, denominator)
    bits = math.isqrt(whole)
    return quotient(2 * bits + (remainder > 0 or bits * bits < whole), 2 << shift)


def root(value: Fraction | None) -> float:
    return math.nan if value is None else quotient_root(value.numerator, value.denominator)
