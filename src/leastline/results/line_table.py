"""Many finished lines as a table (see `kernels.slots`), and the exact way to fill in one."""

import math
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from leastline.errors import NoLineError
from leastline.exact.integer_totals import Totals
from leastline.exact.line import Line
from leastline.exact.rounding import quotient, quotient_pair, quotient_root, rounded_pair
from leastline.inputs.column import ONE, Floats
from leastline.kernels import slots


@dataclass(frozen=True)
class LineRules:
    """What decides a line, beyond its sums."""

    through_origin: bool
    tick: Fraction = ONE  # The days in one stored unit of x, if it is a time.
    unit: Fraction = ONE  # One stored unit of x, in the unit that the slope is per.
    min_points: int = 1

    @property
    def least(self) -> int:
        return max(self.min_points, 1 if self.through_origin else 2)

    def for_kernel(self) -> tuple[bool, int, float, float]:
        factor = (1.0, 0.0) if self.unit == 1 else rounded_pair(1 / self.unit)
        return bool(self.through_origin), self.least, *factor


@dataclass
class LineTable:
    values: Floats
    # For lines from exact sums, whose squares may be beyond float64: √rss and r, by line.
    roots: dict[int, tuple[float, float]] = field(default_factory=dict)
    infinite: set[int] = field(default_factory=set)  # Lines that an infinite value undid.

    def doubtful(self, count: int) -> NDArray[np.intp]:
        return np.flatnonzero(self.values[slots.ROOT_SXX, :count] == slots.DOUBTFUL)

    def patched(self, values: Floats, which: int) -> Floats:
        """`values`, one for each line, with √rss (0) or r (1) put in for the exact lines."""
        values[list(self.roots)] = [pair[which] for pair in self.roots.values()]
        return values

    def put(self, index: int, totals: Totals, infinite: int, rules: LineRules) -> None:
        """Fill in one line from its exact totals, with x in stored units."""
        column = [math.nan] * slots.EVERYTHING
        column[slots.N], column[slots.DROPPED] = totals.n, totals.dropped
        try:
            line = Line(totals, through_origin=rules.through_origin)
        except NoLineError:
            line = None
        if infinite:
            self.infinite.add(index)
        elif line is not None and totals.n >= rules.least and line.scaled[0] > 0:
            sxx, sxy, syy = line.scaled
            rss, below = line.rss_ratio
            if rss < 0:  # Totals that came from a record carry its rounding.
                rss = 0
            unit, free = rules.unit, not rules.through_origin
            column[slots.SLOPE] = quotient(sxy * unit.denominator, sxx * unit.numerator)
            column[slots.SLOPE_LOW] = quotient_pair(sxy, sxx)[1]
            column[slots.STORED_SLOPE] = quotient(sxy, sxx)
            column[slots.INTERCEPT] = quotient(*line.intercept_ratio)
            column[slots.MEAN_X], column[slots.MEAN_X_LOW] = quotient_pair(
                free * totals.x, totals.w
            )
            column[slots.MEAN_Y], column[slots.MEAN_Y_LOW] = quotient_pair(
                free * totals.y, totals.w
            )
            column[slots.RSS] = quotient(rss, below)
            column[slots.ROOT_SXX] = quotient_root(sxx, line.scale)
            column[slots.ROOT_W] = quotient_root(totals.w, totals.denominator)
            r = quotient_root(sxy * sxy, sxx * syy) if rss else 1.0 if sxy else math.nan
            self.roots[index] = quotient_root(rss, below), -r if sxy < 0 else r
        self.values[:, index] = column[: len(self.values)]
