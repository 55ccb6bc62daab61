"""An exact line evaluated on columns: predictions and residuals, right to the last digit."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from leastline.exact.rounding import quotient, rounded_pair
from leastline.inputs.column import Column, Floats
from leastline.kernels import or_empty, worth_loading
from leastline.kernels.pool import spans, spread

_SECONDS_A_ROW = 4e-6  # Without the kernel.
_PIECE_ROWS = 1 << 16


@dataclass(frozen=True)
class Straight:
    """y = slope * x + intercept, for x in a column's stored units and mostly near `centre`."""

    slope: Fraction
    intercept: Fraction
    centre: Fraction

    def heights(self, x: Column, y: Column | None = None) -> Floats:
        """The line at each x or, given y, y minus the line. NaN where either is not finite."""
        out = np.empty(x.length)
        line = self.as_floats()
        compiled = self._fits_floats(line) and worth_loading(
            "leastline.kernels.heights", _SECONDS_A_ROW * x.length
        )

        def fill(rows: slice) -> None:
            if not compiled or _overflows(x, y, rows, line, out):
                out[rows] = self._exactly(x.exact(rows), None if y is None else y.exact(rows))

        spread(fill, spans(x.length, _PIECE_ROWS))
        return out

    def as_floats(self) -> tuple[float, ...]:
        """The line as kernels take it: a point near the centre, and the slope, as pairs."""
        x0 = rounded_pair(self.centre)
        y0 = self.slope * (Fraction(x0[0]) + Fraction(x0[1])) + self.intercept
        return (*x0, *rounded_pair(y0), *rounded_pair(self.slope))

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


def _overflows(
    x: Column, y: Column | None, rows: slice, line: tuple[float, ...], out: Floats
) -> bool:
    from leastline.kernels.heights import heights

    parts = (*x.read(rows), *(y.read(rows) if y else (None, None)))
    high_x, low_x, high_y, low_y = map(or_empty, parts)
    return heights(high_x, low_x, high_y, low_y, line, out[rows])
