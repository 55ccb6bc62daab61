"""Rows for many lines: as the double-double kernels take them, or else as exact totals."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from leastline.exact.integer_totals import Totals
from leastline.fitting.accumulate import totals_of
from leastline.inputs.column import ALL, ONE, Column, Floats
from leastline.inputs.points import Piece, Points
from leastline.kernels import Argument, slots, worth_loading

# What exact totals cost in plain Python.
SECONDS_A_LINE, SECONDS_A_WINDOW = 1.5e-4, 5e-5


class Operands:
    """Makes a kernel's first arguments from each piece: x, x low, y, y low, w and `wide`."""

    def __init__(self) -> None:
        self._wide = 0

    def of(self, piece: Piece) -> tuple[Argument, ...]:
        """Once an origin may have a low part, the kernel needs low parts even if they are 0."""
        given: list[Argument] = []
        for (high, low), bit in (piece[0], slots.WIDE_X), (piece[1], slots.WIDE_Y):
            if low is not None:
                self._wide |= bit
            else:
                low = np.zeros_like(high) if self._wide & bit else high[:0]
            given += high, low
        return *given, piece[2] and piece[2][0], self._wide or None


def worth_kernels(job: str, points: Points, seconds: float, *, in_full: bool = False) -> bool:
    """Weights, integers too wide for float64 and windows `in_full` take kernels of their own."""
    wide = _starts_wide(points.x) or _starts_wide(points.y)
    return worth_loading(job, seconds, (points.w is not None, wide, in_full))


def _starts_wide(column: Column) -> bool:
    if column.in_place:
        return False
    first = column.fetch(slice(1))[0]
    return first.dtype.kind in "iu" and len(first) > 0 and abs(int(first[0])) > 2**53


def needs_exact_sums(points: Points) -> bool:
    """Whether the values are more than double-double kernels can take in."""
    w = points.w
    if w and (w.rational or (w.fetch(slice(0))[0].dtype.kind in "iu" and w.read()[1] is not None)):
        return True
    return points.exact or points.x.rational or points.y.rational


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
    n, dropped = int(record[slots.USED]), int(record[slots.MISSING])
    exact = list(map(Fraction, record.tolist()))
    pairs = slots.X0, slots.Y0, slots.W, slots.X, slots.Y, slots.XX, slots.XY, slots.YY
    x0, y0, w, x, y, xx, xy, yy = (exact[k] + exact[k + 1] for k in pairs)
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
        if column.rational:  # Only a float can be infinite, and fractions are slow to round.
            here = np.array([isinstance(v, float) and math.isinf(v) for v in values], bool)
        else:
            here = np.isinf(column.read()[0])
        infinite |= here
        plain = column.holding(np.where(here, 0, values) if here.any() else values, gaps)
        plain.kind = "number"
        columns.append(plain)
    if infinite.any():
        infinite &= points.used()
    return Points(columns[0], columns[1], points.w), infinite
