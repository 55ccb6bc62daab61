"""Rows as the double-double kernels take them, and which rows they cannot take."""

import numpy as np

from leastline.inputs.column import Floats, Pair
from leastline.inputs.points import Piece, Points


def read_checked(points: Points, rows: slice) -> Piece:
    """Rows for a kernel. An infinite x or y is let through, since it undoes only its own line."""
    piece = points.read(rows)
    if points.w is not None or points.refuse_missing:
        points.check(piece, rows, infinite=False)
    return piece


def lows_once_wide(wide: list[bool], *pairs: Pair) -> list[Floats | None]:
    """Each pair's low parts. Once an origin may have one, kernels need them even if they are 0."""
    for k, (_, low) in enumerate(pairs):
        wide[k] |= low is not None
    return [
        np.zeros_like(high) if low is None and needed else low
        for (high, low), needed in zip(pairs, wide, strict=True)
    ]


def needs_exact_sums(points: Points) -> bool:
    """Whether the values are more than double-double kernels can take in."""
    if points.exact or any(column.rational for column in points.columns):
        return True
    w = points.w
    integers = w is not None and w.fetch(slice(0))[0].dtype.kind in "iu"
    return integers and w is not None and w.read()[1] is not None
