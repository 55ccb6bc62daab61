"""How many digits the working shows: enough to redo each step on a calculator, and few more."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, Context
from fractions import Fraction
from itertools import groupby

from leastline.messages.numbers import as_decimal, fixed, magnitude, significant
from leastline.present.derivation.formula import (
    Apply,
    Equation,
    Number,
    Numeral,
    Term,
    evaluated,
    is_a,
    is_numeric,
    leaves,
    lifted,
    with_numbers,
)

_CALCULATOR = 12  # A decimal of up to this many digits is shown whole.
_MOST = 80
_COLUMN_DIGITS = 5  # In a table, of the differences between a column's entries.


class Precision:
    """The digits of each value in some equations. A value has the same digits wherever it stands.

    The equations are read from last to first, and the numbers in each calculation are lengthened
    until they give its result to the last digit that the result itself is shown with.
    """

    def __init__(self, equations: Sequence[Equation], least: int, *, fractions: bool) -> None:
        self._least, self._prefers_fractions = least, fractions
        self._digits: dict[Fraction, int] = {}
        for equation in reversed(equations):
            for side in equation.sides:
                for calculation in _calculations(side):
                    self._lengthen(calculation)

    def printed(self, equation: Equation) -> Equation:
        """The equation in numerals. A result that is a fraction is given as a decimal too."""
        sides = [with_numbers(side, self._numeral) for side in equation.sides]
        name, result = equation.sides[0], equation.sides[-1]
        if isinstance(result, Number) and not is_a(name, "+", "*"):
            sides.append(self._decimal(result.value))
        distinct = tuple(side for side, _ in groupby(sides))
        return replace(equation, sides=distinct if len(distinct) > 1 else distinct * 2)

    def _lengthen(self, calculation: Term) -> None:
        result = evaluated(calculation)
        last_place = Fraction(10) ** (magnitude(result) + 1 - self._digits_of(result))
        inputs = [leaf.value for leaf in leaves(calculation) if isinstance(leaf, Number)]
        for digits in range(self._least + 1, _MOST) if result else ():
            if abs(evaluated(with_numbers(calculation, self._numeral)) - result) < last_place:
                return
            self._digits |= {value: max(digits, self._digits.get(value, 0)) for value in inputs}

    def _numeral(self, value: Fraction) -> Term:
        if not _is_short_fraction(value) or (_is_short(value) and not self._prefers_fractions):
            return self._decimal(value)
        size = lifted(abs(value.numerator)) / lifted(value.denominator)
        return -size if value < 0 else size

    def _digits_of(self, value: Fraction) -> int:
        """Those that later steps need, but never so few as to end before the decimal point."""
        past_the_point = magnitude(value) + 2 if magnitude(value) < _CALCULATOR else 0
        return max(self._digits.get(value, self._least), past_the_point)

    def _decimal(self, value: Fraction) -> Term:
        digits = _CALCULATOR if _is_short(value) else self._digits_of(value)
        shown = as_decimal(abs(value), digits, ROUND_DOWN)
        cut = Fraction(shown) != abs(value)
        size = Numeral(shown if cut else Context(digits).normalize(shown), cut)
        return -size if value < 0 else size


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
        if all(round(cell, -place) == cell for cell in cells)
    )
    place = next(exact, finest)
    digits = max(sizes) - spread + _COLUMN_DIGITS
    if max(sizes) < -5 or place > 6 or max(sizes) - place > digits + 7:
        return [significant(cell, digits) for cell in cells]
    return [fixed(cell, min(place, 0)) if cell else "0" for cell in cells]


def _calculations(term: Term) -> Iterator[Term]:
    """The largest parts of a term that a calculator could work out."""
    if isinstance(term, Apply):
        if is_numeric(term):
            yield term
        else:
            for operand in term.operands:
                yield from _calculations(operand)


def _is_short(value: Fraction) -> bool:
    return Fraction(as_decimal(value, _CALCULATOR)) == value


def _is_short_fraction(value: Fraction) -> bool:
    return abs(value.numerator) < 10_000 and 1 < value.denominator < 1000
