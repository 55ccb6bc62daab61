"""How many digits the working shows: enough to redo each line on a calculator, and few more."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, Context
from fractions import Fraction
from functools import partial
from itertools import groupby

from leastline.messages.numbers import as_decimal, fixed, magnitude, significant
from leastline.present.derivation.formula import (
    Apply,
    Equation,
    Number,
    Numeral,
    Symbol,
    Term,
    evaluated,
    is_a,
    is_numeric,
    leaves,
    lifted,
    substituted,
    with_numbers,
)

_CALCULATOR = 12  # A decimal of up to this many digits is shown whole.
_MOST = 80
_COLUMN_DIGITS = 5  # In a table, of the differences between a column's entries.
_READS_AS_ZERO = Fraction(5, 1000)


class Precision:
    """Turns equations into numerals. Give it them from last to first.

    The numbers of a calculation are lengthened until, as printed, they give every printed digit of
    its result. A result in turn has as many digits as any later calculation takes from it.
    A side with a or b in it is made to hold on the line `best`.
    """

    def __init__(self, digits: int, best: Mapping[Term, Fraction], *, fractions: bool) -> None:
        """`digits` are those of an uncertainty in the result."""
        self._digits, self._best, self._fractions = digits, best, fractions
        self._least = max(6, digits + 2)
        self._needed: dict[Fraction, int] = {}

    def reported(self, value: Fraction, error: float) -> None:
        """Show this value to one place more than it has beside its error in the result."""
        if value and 0 < error < math.inf:
            certain = magnitude(value) - magnitude(Fraction(error))
            self._needed[abs(value)] = certain + self._digits + 1

    def printed(self, equation: Equation) -> Equation:
        """The equation in numerals. A result that is a fraction is given as a decimal too."""
        name, last = equation.sides[0], equation.sides[-1]
        result = last.value if isinstance(last, Number) else None
        # Each digit of an uncertainty costs one in every sum, on top of those that cancel.
        least = self._digits + 1 if _is_uncertainty(name) else self._least
        digits = max(least, self._needed.get(abs(result or Fraction(0)), 0))
        sides = [
            self._numeral(side.value, digits)
            if isinstance(side, Number)
            else self._side(side, result, digits)
            for side in equation.sides
        ]
        if result is not None and not is_a(name, "+", "-", "*", "minus"):
            sides.append(_decimal(result, digits))
        distinct = tuple(side for side, _ in groupby(sides))
        return replace(equation, sides=distinct if len(distinct) > 1 else distinct * 2)

    def _side(self, side: Term, result: Fraction | None, result_digits: int) -> Term:
        inputs = [abs(leaf.value) for leaf in leaves(side) if isinstance(leaf, Number)]
        if not inputs:
            return side
        numeric = is_numeric(side)
        exact = side if numeric else substituted(side, self._best)
        if not is_numeric(exact):
            return with_numbers(side, partial(self._numeral, digits=self._least))
        worked_out = result is not None and numeric
        true = result if result is not None and worked_out else evaluated(exact)
        for digits in range(min(self._least, result_digits), _MOST):
            shown = with_numbers(side, partial(self._numeral, digits=digits))
            try:
                again = evaluated(shown if numeric else substituted(shown, self._best))
            except ArithmeticError:  # Too few digits have left a root or a divisor out of range.
                continue
            if not true:
                holds = again == 0 or abs(again) < self._nearly_zero(exact)
            elif worked_out:
                holds = _gives(again, true, result_digits)
            else:
                holds = abs(again - true) < abs(true) / 1000
            if holds:
                break
        # A check that cancels to 0 is long, and keeps its digits to itself.
        for value in inputs if worked_out and true else ():
            self._needed[value] = max(digits, self._needed.get(value, 0))
        return shown

    def _nearly_zero(self, term: Term) -> Fraction:
        """Small beside the terms that cancel and, unless those are vast, 0.00 on a calculator."""
        size = _largest_term(term)
        small: Fraction = size / 10**self._least
        return min(small, _READS_AS_ZERO) if 0 < size < 10**60 else small or _READS_AS_ZERO

    def _numeral(self, value: Fraction, digits: int) -> Term:
        if not (self._fractions and _is_short_fraction(value)):
            return _decimal(value, digits)
        size = lifted(abs(value.numerator)) / lifted(value.denominator)
        return -size if value < 0 else size


def _is_uncertainty(name: Term) -> bool:
    """Whether this is σ, a standard error or its square, or a derivative or covariance for one."""
    first = next(iter(leaves(name)))
    return isinstance(first, Symbol) and (first.letter in ("σ", "cov") or is_a(name, "∂"))


def _decimal(value: Fraction, digits: int) -> Term:
    size = _cut(value, digits)
    return -size if value < 0 else size


def _cut(value: Fraction, digits: int) -> Numeral:
    """The value's size: whole if it is short, and otherwise never cut before the decimal point."""
    size = abs(value)
    shown = as_decimal(size, _CALCULATOR, ROUND_DOWN)
    if shown.as_integer_ratio() == size.as_integer_ratio():
        return Numeral(Context(_CALCULATOR).normalize(shown))
    digits = max(digits, shown.adjusted() + 2 if shown.adjusted() < _CALCULATOR else 0)
    shown = as_decimal(size, digits, ROUND_DOWN)
    cut = shown.as_integer_ratio() != size.as_integer_ratio()
    return Numeral(shown if cut else Context(digits).normalize(shown), cut)


def _gives(again: Fraction, result: Fraction, digits: int) -> bool:
    """Whether a calculator's answer starts with a cut result, or rounds to a whole one."""
    shown = _cut(result, digits)
    count = len(shown.digits.as_tuple().digits)
    if shown.cut:
        return again * result > 0 and as_decimal(abs(again), count, ROUND_DOWN) == shown.digits
    last_place = min(magnitude(result) + 1 - max(count, digits), 0 if abs(result) < 1e12 else 999)
    return abs(again - result) < Fraction(10) ** last_place / 2


def _largest_term(term: Term) -> Fraction:
    inner = term.operands if isinstance(term, Apply) and is_a(term, "+", "-", "minus") else ()
    return max(map(_largest_term, inner), default=abs(evaluated(term)))


def column(
    values: Sequence[Fraction], total: Fraction | None, *, fractions: bool, distinct: bool
) -> list[str]:
    """A table's column and its total: exact where that is short, else rounded to one place.

    With `distinct`, the entries get however many digits it takes to tell them apart.
    """
    cells = [*values] if total is None else [*values, total]
    short = (_is_short_fraction(cell) or cell.denominator == 1 for cell in cells)
    if fractions and all(short) and max(map(abs, cells)) < 10**_CALCULATOR:
        return [str(cell).replace("-", "−") for cell in cells]
    sizes = [magnitude(value) for value in values if value] or [0]
    spread = magnitude(max(values) - min(values) or values[0])
    spread = spread if distinct else max(spread, max(sizes) + _COLUMN_DIGITS - _CALCULATOR)
    finest = min(spread + 1 - _COLUMN_DIGITS, min(sizes) - 1)
    exact = (
        place
        for place in range(max(sizes), min(finest, max(sizes) - _CALCULATOR + 3) - 1, -1)
        if all(_ends_by(cell, place) for cell in cells)
    )
    place = next(exact, finest)
    digits = max(sizes) - spread + _COLUMN_DIGITS
    if max(sizes) < -5 or place > 6 or max(sizes) - place > digits + 7:
        return [significant(cell, digits) for cell in cells]
    return [fixed(cell, min(place, 0)) if cell else "0" for cell in cells]


def _ends_by(value: Fraction, place: int) -> bool:
    """Whether it is a whole multiple of 10^place."""
    above, below = value.as_integer_ratio()
    return not (above % (below * 10**place) if place > 0 else 10**-place % below)


def _is_short_fraction(value: Fraction) -> bool:
    return abs(value.numerator) < 10_000 and 1 < value.denominator < 1000
