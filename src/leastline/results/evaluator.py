"""An exact line evaluated on columns: predictions and residuals, right to the last digit."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from leastline.exact.line import Ratio
from leastline.exact.rounding import quotient, quotient_pair, rounded, rounded_pair
from leastline.inputs.column import ALL, Column, Floats
from leastline.kernels import kernel, or_empty, worth_loading
from leastline.kernels.pool import in_parallel, in_pieces, shares

_SECONDS_A_ROW = 4e-6  # Without the kernel.
_FEW_ROWS = 4  # Calling the kernel takes longer than these do without it.


@dataclass(frozen=True)
class Evaluator:
    """y = slope * x + intercept, for x in a column's stored units and mostly near `centre`."""

    slope: Fraction
    intercept: Fraction
    centre: Fraction

    def evaluate(self, x: Column, y: Column | None = None) -> Floats:
        """The line at each x or, given y, y minus the line. NaN where either is not finite."""
        if x.length <= _FEW_ROWS:
            return np.array(self._exactly(x, y, ALL))
        out, line = np.empty(x.length), self._as_floats
        cost = _SECONDS_A_ROW * x.length
        rational = x.rational or (y is not None and y.rational)  # Pairs may fall short of those.
        compiled = not rational and self._fits_floats(line) and worth_loading("values", cost)

        def fill(task: slice) -> None:
            for rows, room in in_pieces(task, 2):
                if not compiled or _in_doubt(x, y, rows, room, line, out):
                    out[rows] = self._exactly(x, y, rows)

        in_parallel(fill, shares(x.length))
        return out

    def at(self, x: Fraction | float, y: Fraction | None = None) -> float:
        """The same for one finite x, in integers."""
        above, below = self._height(x)
        if y is None:
            return quotient(above, below)
        return quotient(y.numerator * below - above * y.denominator, below * y.denominator)

    @cached_property
    def _as_floats(self) -> tuple[float, ...]:
        """The line as kernels take it: a point near the centre, and the slope, as pairs."""
        # Far from 0, integers can lie nearer to the centre than any float64 does.
        far = abs(self.centre.numerator) > self.centre.denominator << 52
        high, low = rounded_pair(self.centre) if far else (rounded(self.centre), 0.0)
        y0 = self._height(Fraction(high) + Fraction(low) if low else high)
        return (high, low, *quotient_pair(*y0), *rounded_pair(self.slope))

    @cached_property
    def _integers(self) -> tuple[int, int, int]:
        """The slope and the intercept over one denominator, and that denominator."""
        a, a_under = self.slope.as_integer_ratio()
        b, b_under = self.intercept.as_integer_ratio()
        return a * b_under, b * a_under, a_under * b_under

    def _height(self, x: Fraction | float) -> Ratio:
        (a, b, under), (p, q) = self._integers, x.as_integer_ratio()
        return a * p + b * q, under * q

    def _fits_floats(self, line: tuple[float, ...]) -> bool:
        """Whether the pairs hold their 106 bits, clear of overflow and of the subnormals."""
        sizes = [abs(line[4])] * bool(self.slope) + [abs(line[2])] * bool(line[2])
        return all(1e-270 < size < 1e300 for size in sizes)

    def _exactly(self, x: Column, y: Column | None, rows: slice) -> list[float]:
        if y is None:
            return [np.nan if p is None else self.at(p) for p in x.exact(rows)]
        points = zip(x.exact(rows), y.exact(rows), strict=True)
        return [np.nan if p is None or q is None else self.at(p, q) for p, q in points]


def _in_doubt(
    x: Column, y: Column | None, rows: slice, room: Floats, line: tuple[float, ...], out: Floats
) -> bool:
    parts = (*x.read(rows, room[0]), *(y.read(rows, room[1]) if y else (None, None)))
    return bool(kernel("line_values.line_values")(*map(or_empty, parts), np.array(line), out[rows]))
