"""Many finished lines as a table (see `kernels.layout`), and the exact way to fill in one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from leastline.errors import NoLineError
from leastline.exact.accumulate import totals_of
from leastline.exact.line import Line
from leastline.exact.rounding import quotient, quotient_pair, quotient_root, rounded_pair
from leastline.exact.totals import Totals
from leastline.inputs.column import ALL, ONE, Floats
from leastline.inputs.points import Points
from leastline.kernels import layout


@dataclass(frozen=True)
class Rules:
    """What decides a line, beyond its sums."""

    through_origin: bool
    unit: Fraction = ONE  # One stored unit of x, in the unit that the slope is per.
    min_points: int = 1

    @property
    def least(self) -> int:
        return max(self.min_points, 1 if self.through_origin else 2)

    def for_kernel(self) -> tuple[bool, int, float, float]:
        factor = (1.0, 0.0) if self.unit == 1 else rounded_pair(1 / self.unit)
        return bool(self.through_origin), self.least, *factor


@dataclass
class Table:
    values: Floats
    # For lines from exact sums, whose squares may be beyond float64: √rss and r, by line.
    roots: dict[int, tuple[float, float]] = field(default_factory=dict)
    infinite: set[int] = field(default_factory=set)  # Lines that an infinite value undid.

    def doubtful(self, count: int) -> NDArray[np.intp]:
        return np.flatnonzero(self.values[layout.ROOT_SXX, :count] == layout.DOUBTFUL)

    def patched(self, values: Floats, which: int) -> Floats:
        """`values`, one for each line, with √rss (0) or r (1) put in for the exact lines."""
        values[list(self.roots)] = [pair[which] for pair in self.roots.values()]
        return values

    def put(self, index: int, totals: Totals, infinite: int, rules: Rules) -> None:
        """Fill in one line from its exact totals, with x in stored units."""
        column = [math.nan] * layout.EVERYTHING
        column[layout.N], column[layout.DROPPED] = totals.n, totals.dropped
        try:
            line = Line(totals, rules.through_origin)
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
            column[layout.SLOPE] = quotient(sxy * unit.denominator, sxx * unit.numerator)
            column[layout.SLOPE_LOW] = quotient_pair(sxy, sxx)[1]
            column[layout.STORED_SLOPE] = quotient(sxy, sxx)
            column[layout.INTERCEPT] = quotient(*line.intercept_ratio)
            column[layout.MEAN_X], column[layout.MEAN_X_LOW] = quotient_pair(
                free * totals.x, totals.w
            )
            column[layout.MEAN_Y], column[layout.MEAN_Y_LOW] = quotient_pair(
                free * totals.y, totals.w
            )
            column[layout.RSS] = quotient(rss, below)
            column[layout.ROOT_SXX] = quotient_root(sxx, line.scale)
            column[layout.ROOT_W] = quotient_root(totals.w, totals.denominator)
            r = quotient_root(sxy * sxy, sxx * syy) if rss else 1.0 if sxy else math.nan
            self.roots[index] = quotient_root(rss, below), -r if sxy < 0 else r
        self.values[:, index] = column[: len(self.values)]


def finite_totals(points: Points) -> tuple[Totals, int]:
    """The totals with x in stored units and 0 for any infinite value, and the rows with one."""
    finite, infinite = _without_infinities(points)
    return totals_of(finite), int(infinite.sum())


def totals_by_row(points: Points) -> Iterator[tuple[Totals, int]]:
    """The same for each row alone."""
    finite, infinite = _without_infinities(points)
    weights = [ONE] * len(points) if finite.w is None else finite.w.exact()
    for x, y, w, flag in zip(finite.x.exact(), finite.y.exact(), weights, infinite, strict=True):
        if x is None or y is None or w is None:
            yield Totals(dropped=1), False
        else:
            yield _point(x, y, w) if w else Totals(), bool(flag)


def record_totals(record: Floats) -> Totals:
    """A double-double record's sums, exactly as they stand, taken about 0."""
    n, dropped = int(record[layout.USED]), int(record[layout.MISSING])
    exact = list(map(Fraction, record.tolist()))
    y0, x0 = (exact[layout.ORIGIN + k] + exact[layout.COUNTS + k] for k in (0, 1))
    xy, x, xx, y = (exact[layout.FIRST + k] + exact[layout.FIRST + 4 + k] for k in range(4))
    yy, w = (exact[layout.SECOND + k] + exact[layout.SECOND + 4 + k] for k in range(2))
    sums = (
        w,
        x + w * x0,
        y + w * y0,
        xx + x0 * (2 * x + w * x0),
        xy + x0 * y + y0 * (x + w * x0),
        yy + y0 * (2 * y + w * y0),
    )
    common = max(value.denominator for value in sums)
    return Totals._make((n, dropped, *(int(value * common) for value in sums), common))


def _point(x: Fraction, y: Fraction, w: Fraction) -> Totals:
    below = x.denominator * y.denominator
    p, q, k = x.numerator * y.denominator, y.numerator * x.denominator, w.numerator
    sums = below * below, p * below, q * below, p * p, p * q, q * q
    return Totals._make((1, 0, *(k * value for value in sums), w.denominator * below * below))


def _without_infinities(points: Points) -> tuple[Points, NDArray[np.bool_]]:
    infinite = np.zeros(len(points), bool)
    columns = []
    for column in points.x, points.y:
        values, gaps = column.fetch(ALL)
        here = np.isinf(column.read()[0])
        infinite |= here
        plain = column.holding(np.where(here, 0, values) if here.any() else values, gaps)
        plain.kind = "number"
        columns.append(plain)
    if infinite.any():
        infinite &= points.used()
    return Points(columns[0], columns[1], points.w), infinite
