"""Python's side of `summation`."""

from functools import cache
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from leastline.exact.integer_totals import Totals
from leastline.kernels import kernel, or_empty

Pair = tuple[NDArray[np.float64], NDArray[np.float64] | None]

ROOM = 12_000  # The floats that the kernel works in.
DIGITS = 1280  # It writes the rows missing, each sum's length and exponent, and the six sums.

_INT32, _HEADING = np.dtype(np.int32), Struct("3i")
_sums, _from_bytes = kernel("summation.sums"), int.from_bytes


def exact_totals(x: Pair, y: Pair, w: Pair | None) -> Totals | None:
    """None if a value is infinite or a weight negative. Columns are contiguous, and under 2**28."""
    (xs, x_low), (ys, y_low), (ws, w_low) = x, y, w or (None, None)
    room, digits = np.empty(ROOM), np.empty(DIGITS, _INT32)
    used = _sums(xs, ys, ws, or_empty(x_low), or_empty(y_low), or_empty(w_low), room, digits)
    if used < 0:
        return None
    packed = digits.tobytes()
    missing, length, exponent = _HEADING.unpack_from(packed)
    numbers = _six_numbers(length).unpack_from(packed, _HEADING.size)
    sums = [_from_bytes(number, "little", signed=True) for number in numbers]
    return Totals._make((used, missing, *sums, 1 << -exponent))


@cache
def _six_numbers(length: int) -> Struct:
    return Struct(f"{4 * length}s" * 6)
