"""Rows as the double-double kernels take them, and which rows they cannot take."""

import numpy as np

from leastline.inputs.points import Piece, Points
from leastline.kernels import Argument, slots, worth_loading


def read_checked(points: Points, rows: slice) -> Piece:
    """Rows for a kernel. An infinite x or y is let through, since it undoes only its own line."""
    piece = points.read(rows)
    if points.w is not None or points.refuse_missing:
        points.check(piece, rows, infinite=False)
    return piece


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


def worth_kernels(job: str, points: Points, seconds_without: float) -> bool:
    """Weights, and integers too wide for float64, each take kernels of their own."""
    first, _ = points.x.fetch(slice(1))
    wide = first.dtype.kind in "iu" and len(first) > 0 and abs(int(first[0])) > 2**53
    return worth_loading(job, seconds_without, (points.w is not None, wide))


def needs_exact_sums(points: Points) -> bool:
    """Whether the values are more than double-double kernels can take in."""
    if points.exact or any(column.rational for column in points.columns):
        return True
    w = points.w
    integers = w is not None and w.fetch(slice(0))[0].dtype.kind in "iu"
    return integers and w is not None and w.read()[1] is not None
