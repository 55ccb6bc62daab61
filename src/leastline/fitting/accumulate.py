"""From points to their exact totals: in the compiled kernel, or in Python's own integers.

Both give the same integers. Python's serve small inputs, for which loading the kernel would take
longer than the work, and fractions that no float64 holds.
"""

import math
from functools import partial, reduce
from operator import mul

import numpy as np

from leastline.exact.integer_totals import Totals
from leastline.inputs.column import ALL, Column, Pair
from leastline.inputs.points import Points, Room
from leastline.kernels import worth_loading
from leastline.kernels.one_line import exact_totals
from leastline.kernels.pool import (
    LONG_PIECE_ROWS,
    PIECE_ROWS,
    in_parallel,
    in_pieces,
    shares,
    spans,
)

_SECONDS_A_CALL, SECONDS_A_ROW = 5e-5, 8e-7  # Without the kernel.


def totals_of(points: Points) -> Totals:
    """The exact totals, with times in days."""
    x, y, w, length = points.x, points.y, points.w, points.y.length
    rational = x.rational or y.rational or (w is not None and w.rational)
    cost = _SECONDS_A_CALL + SECONDS_A_ROW * length
    compiled = not rational and worth_loading("line", cost, (w is not None,))
    if length <= PIECE_ROWS:
        totals = _in_kernel(points, ALL) if compiled else _in_integers(points, ALL)
    elif compiled:
        totals = reduce(Totals.plus, in_parallel(partial(_piece_by_piece, points), shares(length)))
    else:
        pieces = (_in_integers(points, rows) for rows in spans(length, PIECE_ROWS))
        totals = reduce(Totals.plus, pieces)
    return totals if x.kind == "number" else totals.with_x_times(x.tick)


def _piece_by_piece(points: Points, rows: slice) -> Totals:
    if all(column.in_place for column in points.columns):
        return _in_kernel(points, rows)
    most = LONG_PIECE_ROWS if any(column.computed for column in points.columns) else PIECE_ROWS
    pieces = in_pieces(rows, len(points.columns), most)
    return reduce(Totals.plus, (_in_kernel(points, *piece) for piece in pieces))


def _in_kernel(points: Points, rows: slice, room: Room = (None, None, None)) -> Totals:
    piece = points.read(rows, room)
    totals = exact_totals(*piece)
    if totals is None or (points.refuse_missing and totals.dropped):
        points.check(piece, rows)
    assert totals is not None
    return totals


def _in_integers(points: Points, rows: slice) -> Totals:
    piece = points.read(rows)
    pairs = [pair for pair in piece if pair is not None]
    keep: slice | np.ndarray = ALL
    dropped = 0
    if points.w is not None or not all(np.isfinite(high).all() for high, _ in pairs):
        points.check(piece, rows)
        gaps = np.asarray(np.isnan([high for high, _ in pairs]).any(axis=0))
        keep, dropped = ~gaps, int(np.count_nonzero(gaps))
    (x, dx), (y, dy), *weights = (
        _whole_numbers(column, rows, pair, keep)
        for column, pair in zip(points.columns, pairs, strict=True)
    )
    n, total_w, dw, wx, wy = len(x), len(x), 1, x, y
    for w, dw in weights:  # noqa: B007
        n, total_w = n - w.count(0), sum(w)
        wx, wy = (list(map(mul, w, values, strict=True)) for values in (x, y))
    return Totals(
        n,
        dropped,
        w=total_w * (dx * dy) ** 2,
        x=sum(wx) * dx * dy * dy,
        y=sum(wy) * dx * dx * dy,
        xx=sum(map(mul, wx, x, strict=True)) * dy * dy,
        xy=sum(map(mul, wx, y, strict=True)) * dx * dy,
        yy=sum(map(mul, wy, y, strict=True)) * dx * dx,
        denominator=dw * (dx * dy) ** 2,
    )


def _whole_numbers(
    column: Column, rows: slice, pair: Pair, keep: slice | np.ndarray
) -> tuple[list[int], int]:
    """The kept values as integers, and their common denominator."""
    if pair[1] is not None:
        ratios = [value.as_integer_ratio() for value in column.fetch(rows)[0][keep].tolist()]
        common = math.lcm(*{q for _, q in ratios})
        return [p * (common // q) for p, q in ratios], common
    mantissas, exponents = np.frexp(pair[0][keep])
    lowest = int(exponents.min(initial=53))
    integers = (mantissas * 2.0**53).astype(np.int64).tolist()
    shifts = (exponents - lowest).tolist()
    return list(map(int.__lshift__, integers, shifts, strict=True)), 1 << 53 - lowest
