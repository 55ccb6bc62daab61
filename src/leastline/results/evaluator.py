"""An exact line evaluated on columns: predictions and residuals, right to the last digit."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from leastline.exact.rounding import quotient, rounded, rounded_pair
from leastline.inputs.column import Column, Floats
from leastline.kernels import kernel, or_empty, worth_loading
from leastline.kernels.pool import in_parallel, in_pieces, shares

_SECONDS_A_ROW = 4e-6  # Without the kernel.


@dataclass(frozen=True)
class Evaluator:
    """y = slope * x + intercept, for x in a column's stored units and mostly near `centre`."""

    slope: Fraction
    intercept: Fraction
    centre: Fraction

    def evaluate(self, x: Column, y: Column | None = None) -> Floats:
        """The line at each x or, given y, y minus the line. NaN where either is not finite."""
        out, line = np.empty(x.length), self.as_floats(x)
        cost = _SECONDS_A_ROW * x.length
        compiled = self._fits_floats(line) and worth_loading("values", cost)

        def fill(task: slice) -> None:
            for rows, room in in_pieces(task, 2):
                if not compiled or _in_doubt(x, y, rows, room, line, out):
                    out[rows] = self._exactly(x.exact(rows), None if y is None else y.exact(rows))

        in_parallel(fill, shares(x.length))
        return out

    def as_floats(self, x: Column) -> tuple[float, ...]:
        """The line as kernels take it: a point near the centre, and the slope, as pairs."""
        return self._about_pair if x.rational or self._far else self._about_float

    @cached_property
    def _far(self) -> bool:
        """Whether integers can lie nearer to the centre than any float64 does."""
        return abs(self.centre) > 2**52

    @cached_property
    def _about_float(self) -> tuple[float, ...]:
        return self._about(rounded(self.centre), 0.0)

    @cached_property
    def _about_pair(self) -> tuple[float, ...]:
        return self._about(*rounded_pair(self.centre))

    def _about(self, high: float, low: float) -> tuple[float, ...]:
        y0 = self.slope * (Fraction(high) + Fraction(low)) + self.intercept
        return (high, low, *rounded_pair(y0), *rounded_pair(self.slope))

    def _fits_floats(self, line: tuple[float, ...]) -> bool:
        """Whether the pairs hold their 106 bits, clear of overflow and of the subnormals."""
        sizes = [abs(line[4])] * bool(self.slope) + [abs(line[2])] * bool(line[2])
        return all(1e-270 < size < 1e300 for size in sizes)

    def _exactly(self, xs: list[Fraction | None], ys: list[Fraction | None] | None) -> list[float]:
        (a, a_under), (b, b_under) = (
            self.slope.as_integer_ratio(),
            self.intercept.as_integer_ratio(),
        )
        a, b, under = a * b_under, b * a_under, a_under * b_under
        results = []
        for i, x in enumerate(xs):
            y = 0 if ys is None else ys[i]
            if x is None or y is None:
                results.append(np.nan)
                continue
            above, below = a * x.numerator + b * x.denominator, under * x.denominator
            if ys is not None:
                above, below = y.numerator * below - above * y.denominator, below * y.denominator
            results.append(quotient(above, below))
        return results


def _in_doubt(
    x: Column, y: Column | None, rows: slice, room: Floats, line: tuple[float, ...], out: Floats
) -> bool:
    parts = (*x.read(rows, room[0]), *(y.read(rows, room[1]) if y else (None, None)))
    return bool(kernel("line_values.line_values")(*map(or_empty, parts), np.array(line), out[rows]))
