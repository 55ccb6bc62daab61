"""Rounding for display. Ties go to the even digit (JIS Z 8401 rule A, ISO 80000-1).

A float is rounded as the shortest decimal that stands for it, so 0.125 and 0.135 are both ties.
A `Fraction` is rounded as it is, and may have more digits, or a wider range, than float64.
"""

import math
from decimal import MAX_PREC, ROUND_DOWN, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from functools import lru_cache

Real = float | Fraction

UNDEFINED = "—"

_GUARD_DIGITS = 9
_EXACT = Context(prec=MAX_PREC, rounding=ROUND_HALF_EVEN)
_SUPERSCRIPTS = str.maketrans("-−0123456789", "⁻⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def significant(value: Real, digits: int = 6) -> str:
    """At most `digits` significant digits, without trailing zeros.

    >>> significant(1.5), significant(-1234567.0), significant(1.4898e-12, 2)
    ('1.5', '−1234570', '1.5 × 10⁻¹²')
    """
    if not _finite(value):
        return _not_finite(float(value))
    number = Context(prec=digits, rounding=ROUND_HALF_EVEN).normalize(_decimal(value))
    exponent = 0 if -4 <= number.adjusted() < max(digits, 7) else number.adjusted()
    return _positional(number, exponent) + times_ten(exponent)


def measured(value: Real, uncertainty: float, digits: int = 2) -> str:
    """value ± uncertainty, both rounded to the uncertainty's last shown place.

    >>> measured(3.93241, 0.41551), measured(0.0120004, 0.00131)
    ('3.93 ± 0.42', '(1.20 ± 0.13) × 10⁻²')
    """
    if not _usable(value, uncertainty):
        return alongside(value, uncertainty) + (" ± 0" if uncertainty == 0 else "")
    place, exponent = _notation(value, uncertainty, digits)
    both = " ± ".join(_positional(_rounded(each, place), exponent) for each in (value, uncertainty))
    return f"({both}){times_ten(exponent)}" if exponent else both


def alongside(value: Real, uncertainty: float, digits: int = 2, like: Real | None = None) -> str:
    """A value alone, rounded to the place where `measured` would round it.

    With `like`, it has the power of ten of that estimate, as the ends of its interval should.

    >>> alongside(0.0120004, 0.00131), alongside(0.0089, 0.00131, like=0.0120004)
    ('0.0120', '0.89 × 10⁻²')
    """
    if not _usable(value, uncertainty):
        return significant(value, 15)
    place, exponent = _notation(value if like is None else like, uncertainty, digits)
    number = _rounded(value, place)
    if like is None:
        plain = not number or (number.adjusted() >= -4 and (number.adjusted() < 7 or place <= 0))
        exponent = 0 if plain else number.adjusted()
    return _positional(number, exponent) + times_ten(exponent)


def proportion(value: float) -> str:
    """A value such as R², with enough places that it reads as 1 only when it is 1.

    >>> proportion(0.65107938), proportion(0.99999374588), proportion(1.0)
    ('0.6511', '0.9999937', '1')
    """
    if not 0.1 <= abs(value) < 1:
        return significant(value, 4)
    return _positional(_rounded(value, min(-4, _last_place(1 - abs(value), 2))), 0)


def probability(value: float) -> str:
    """A p-value. One too small for float64 is shown as a bound, since it is not 0."""
    return "< 10⁻³⁰⁰" if value < 1e-300 else significant(value, 2)


def percent(level: float) -> str:
    return f"{significant(100 * level, 10)}%"


def fixed(value: Real, place: int) -> str:
    """Rounded to a multiple of 10**place, with trailing zeros kept.

    >>> fixed(2.5, -2), fixed(Fraction(-1, 3), -3)
    ('2.50', '−0.333')
    """
    return _positional(_rounded(value, place), 0)


def power_of_ten(exponent: int) -> str:
    return f"10{superscript(str(exponent))}"


def superscript(whole_number: str) -> str:
    return whole_number.translate(_SUPERSCRIPTS)


def times_ten(exponent: int) -> str:
    return f" × {power_of_ten(exponent)}" if exponent else ""


def as_decimal(value: Fraction, digits: int, rounding: str = ROUND_HALF_EVEN) -> Decimal:
    """The value to at most `digits` significant digits."""
    return Context(prec=digits, rounding=rounding).divide(value.numerator, value.denominator)


def magnitude(value: Fraction) -> int:
    """The power of ten of the first digit, and 0 for 0."""
    return as_decimal(value, 1, ROUND_DOWN).adjusted()


def round_near(value: Fraction, reach: Fraction) -> Fraction:
    """The number with the fewest digits that lies within `reach` of the value.

    >>> round_near(Fraction(1987), Fraction(20))
    Fraction(2000, 1)
    """
    places = range(magnitude(value) + 1, magnitude(reach) - 1, -1) if reach else ()
    candidates = (round(value, -place) for place in places)
    return next((near for near in candidates if abs(near - value) <= reach), value)


def _finite(value: Real) -> bool:
    return isinstance(value, Fraction) or math.isfinite(value)


def _usable(value: Real, uncertainty: float) -> bool:
    return _finite(value) and 0 < uncertainty < math.inf


def _not_finite(value: float) -> str:
    return UNDEFINED if math.isnan(value) else "∞" if value > 0 else "−∞"


@lru_cache(
    maxsize=8, typed=True
)  # Rounding a value to its uncertainty looks at each several times.
def _decimal(value: Real) -> Decimal:
    return as_decimal(value, 100) if isinstance(value, Fraction) else Decimal(repr(float(value)))


def _last_place(uncertainty: float, digits: int) -> int:
    rounded = Context(prec=digits, rounding=ROUND_HALF_EVEN).plus(_decimal(uncertainty))
    return rounded.adjusted() - digits + 1


def _notation(value: Real, uncertainty: float, digits: int) -> tuple[int, int]:
    """The last place shown of value ± uncertainty, and the power of ten that the two share."""
    place = _last_place(uncertainty, digits)
    size = max(_rounded(each, place).adjusted() for each in (value, uncertainty))
    return place, size if size < -1 or place > 0 else 0


def _rounded(value: Real, place: int) -> Decimal:
    number = _decimal(value)
    if not isinstance(value, Fraction):  # A tie in decimal data stays one, in spite of float64.
        number = _EXACT.quantize(number, Decimal((0, (1,), place - _GUARD_DIGITS)))
    return _EXACT.quantize(number, Decimal((0, (1,), place)))


def _positional(number: Decimal, exponent: int) -> str:
    # The z format would drop the sign of a zero, but needs `_pydecimal`, which Pyodide lacks.
    return f"{_EXACT.scaleb(number or number.copy_abs(), -exponent):f}".replace("-", "−")
