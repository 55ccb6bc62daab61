"""Many finished lines as a table (see `kernels.slots`), and the exact way to fill in one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from leastline.errors import NoLineError
from leastline.exact.integer_totals import Totals
from leastline.exact.line import Line
from leastline.exact.rounding import quotient, quotient_pair, quotient_root
from leastline.inputs.column import Floats
from leastline.kernels import slots
from leastline.results.fit_settings import FitSettings

# What tells whether a line's rows have changed.
OF_X = slots.N, slots.MEAN_X, slots.ROOT_SXX
OF_ROWS = *OF_X, slots.MEAN_Y, slots.STORED_SLOPE, slots.RSS


@dataclass
class LineTable:
    values: Floats
    # For lines whose squares may be beyond float64: √rss and r, by line.
    roots: dict[int, tuple[float, float]] = field(default_factory=dict)
    infinite: set[int] = field(default_factory=set)  # Lines that an infinite value undid.

    def doubtful(self, count: int) -> NDArray[np.intp]:
        return np.flatnonzero(self.values[slots.ROOT_SXX, :count] == slots.DOUBTFUL)

    def taken(self, columns: NDArray[np.int64]) -> LineTable:
        places = list(enumerate(columns.tolist()))
        roots = {new: self.roots[old] for new, old in places if old in self.roots}
        infinite = {new for new, old in places if old in self.infinite}
        return LineTable(self.values[:, columns], roots, infinite)

    def agrees(self, other: LineTable, values: Sequence[int]) -> bool:
        """Whether these values are of the same rows, though only one table came from kernels."""
        if self.values.shape != other.values.shape:
            return False
        a, b = self.values[list(values)], other.values[list(values)]
        if np.array_equal(a, b, equal_nan=True):
            return True
        line = self.values
        with np.errstate(all="ignore"):
            root_sxx, root_w = line[slots.ROOT_SXX], line[slots.ROOT_W]
            root_syy = np.hypot(line[slots.STORED_SLOPE] * root_sxx, np.sqrt(line[slots.RSS]))
            scales = np.zeros_like(line)
            scales[slots.MEAN_X], scales[slots.MEAN_Y] = root_sxx / root_w, root_syy / root_w
            scales[slots.STORED_SLOPE], scales[slots.RSS] = root_syy / root_sxx, root_syy**2
            near = abs(a - b) <= 2.0**-50 * abs(a) + 1e-21 * np.nan_to_num(scales[list(values)])
        return bool((near | (a == b) | (np.isnan(a) & np.isnan(b))).all())

    def patched(self, values: Floats, which: int) -> Floats:
        """`values`, one for each line, with √rss (0) or r (1) put in for the exact lines."""
        values[list(self.roots)] = [pair[which] for pair in self.roots.values()]
        return values

    def put(self, index: int, totals: Totals, infinite: int, settings: FitSettings) -> None:
        """Fill in one line from its exact totals, with x in stored units."""
        column = [math.nan] * slots.EVERYTHING
        column[slots.N], column[slots.DROPPED] = totals.n, totals.dropped
        try:
            line = Line(totals, through_origin=settings.through_origin)
        except NoLineError:
            line = None
        if infinite:
            self.infinite.add(index)
        elif line is not None and totals.n >= settings.fewest_points and line.scaled[0] > 0:
            sxx, sxy, syy = line.scaled
            rss, below = line.rss_ratio
            if rss < 0:  # Totals that came from a record carry its rounding.
                rss = 0
            unit, free = settings.stored_unit, not settings.through_origin
            column[slots.SLOPE] = quotient(sxy * unit.denominator, sxx * unit.numerator)
            column[slots.SLOPE_LOW] = quotient_pair(sxy, sxx)[1]
            column[slots.STORED_SLOPE] = quotient(sxy, sxx)
            column[slots.INTERCEPT] = quotient(*line.intercept_ratio)
            column[slots.MEAN_X], column[slots.MEAN_X_LOW] = _mean(free * totals.x, totals.w, sxx)
            column[slots.MEAN_Y], column[slots.MEAN_Y_LOW] = _mean(free * totals.y, totals.w, syy)
            column[slots.RSS] = quotient(rss, below)
            column[slots.ROOT_SXX] = quotient_root(sxx, line.scale)
            column[slots.ROOT_W] = quotient_root(totals.w, totals.denominator)
            if not _ordinary(column, rss=rss, sxy=sxy):
                r = quotient_root(sxy * sxy, sxx * syy) if rss else 1.0 if sxy else math.nan
                self.roots[index] = quotient_root(rss, below), -r if sxy < 0 else r
        self.values[:, index] = column[: len(self.values)]


def _mean(total: int, weight: int, scaled_squares: int) -> tuple[float, float]:
    """As a pair. Where 106 bits cannot tell the values apart, distances from it are to be NaN."""
    high, low = quotient_pair(total, weight)
    # The standard deviation is √scaled_squares / weight, and the pair may miss by 2**-20 of it.
    if total.bit_length() > scaled_squares.bit_length() // 2 + 80 and scaled_squares > 0:
        missed = total - (Fraction(high) + Fraction(low)) * weight
        return high, low if (missed * 2**20) ** 2 < scaled_squares else math.nan
    return high, low


def _ordinary(column: list[float], *, rss: int, sxy: int) -> bool:
    """Whether √rss and r can follow from the table, as they do for a line from a kernel."""
    sizes = [column[slots.ROOT_SXX]] + [column[slots.RSS]] * bool(rss)
    sizes += [abs(column[slots.STORED_SLOPE]), abs(column[slots.SLOPE])] * bool(sxy)
    return all(1e-70 < size < 1e70 for size in sizes)
