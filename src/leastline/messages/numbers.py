"""Rounding for display. Ties go to the even digit (JIS Z 8401 rule A, ISO 80000-1).

A float is rounded as the shortest decimal that stands for it, so 0.125 and 0.135 are both ties.
"""

import math
from decimal import MAX_PREC, ROUND_HALF_EVEN, Context, Decimal

UNDEFINED = "—"

_EXACT = Context(prec=MAX_PREC, rounding=ROUND_HALF_EVEN)
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def significant(value: float, digits: int = 6) -> str:
    """At most `digits` significant digits, without trailing zeros.

    >>> significant(1.5), significant(-1234567.0), significant(1.4898e-12, 2)
    ('1.5', '−1234570', '1.5 × 10⁻¹²')
    """
    if not math.isfinite(value):
        return _not_finite(value)
    number = Context(prec=digits, rounding=ROUND_HALF_EVEN).normalize(_decimal(value))
    exponent = 0 if -4 <= number.adjusted() < max(digits, 7) else number.adjusted()
    return _positional(number, exponent) + _times_ten(exponent)


def measured(value: float, uncertainty: float, digits: int = 2) -> str:
    """value ± uncertainty, both rounded to the uncertainty's last shown place.

    >>> measured(3.93241, 0.41551), measured(0.0120004, 0.00131)
    ('3.93 ± 0.42', '(1.20 ± 0.13) × 10⁻²')
    """
    if not _usable(value, uncertainty):
        return alongside(value, uncertainty) + (" ± 0" if uncertainty == 0 else "")
    place = _last_place(uncertainty, digits)
    numbers = _rounded(value, place), _rounded(uncertainty, place)
    size = max(number.adjusted() for number in numbers)
    exponent = size if size < -1 or place > 0 else 0
    both = " ± ".join(_positional(number, exponent) for number in numbers)
    return f"({both}){_times_ten(exponent)}" if exponent else both


def alongside(value: float, uncertainty: float, digits: int = 2) -> str:
    """A value alone, rounded to the place where `measured` would round it."""
    if not _usable(value, uncertainty):
        return significant(value, 15)
    place = _last_place(uncertainty, digits)
    number = _rounded(value, place)
    exponent = 0 if -4 <= number.adjusted() < 7 or not number else number.adjusted()
    return _positional(number, exponent) + _times_ten(exponent)


def proportion(value: float) -> str:
    """A value such as R², with enough places that it reads as 1 only when it is 1.

    >>> proportion(0.65107938), proportion(0.99999374588), proportion(1.0)
    ('0.6511', '0.9999937', '1')
    """
    if not 0.99 < abs(value) < 1:
        return significant(value, 4)
    return _positional(_rounded(value, min(-4, _last_place(1 - abs(value), 2))), 0)


def probability(value: float) -> str:
    """A p-value. One too small for float64 is shown as a bound, since it is not 0."""
    return "< 10⁻³⁰⁰" if value < 1e-300 else significant(value, 2)


def percent(level: float) -> str:
    return f"{significant(100 * level, 10)}%"


def _usable(value: float, uncertainty: float) -> bool:
    return math.isfinite(value) and 0 < uncertainty < math.inf


def _not_finite(value: float) -> str:
    return UNDEFINED if math.isnan(value) else "∞" if value > 0 else "−∞"


def _decimal(value: float) -> Decimal:
    return Decimal(repr(float(value)))


def _last_place(uncertainty: float, digits: int) -> int:
    rounded = Context(prec=digits, rounding=ROUND_HALF_EVEN).plus(_decimal(uncertainty))
    return rounded.adjusted() - digits + 1


def _rounded(value: float, place: int) -> Decimal:
    return _EXACT.quantize(_decimal(value), Decimal((0, (1,), place)))


def _positional(number: Decimal, exponent: int) -> str:
    return f"{_EXACT.scaleb(number, -exponent):zf}".replace("-", "−")


def _times_ten(exponent: int) -> str:
    return f" × 10{str(exponent).translate(_SUPERSCRIPTS)}" if exponent else ""
