"""Python's side of `summation`."""

import struct

import numpy as np
from numpy.typing import NDArray

from leastline.kernels import kernel, or_empty

Pair = tuple[NDArray[np.float64], NDArray[np.float64] | None]

ROOM = 12_000  # The floats that the kernel works in.
DIGITS = 1280  # It writes the rows missing, each sum's length and exponent, and the six sums.

_sums = kernel("summation.sums")


def exact_sums(x: Pair, y: Pair, w: Pair | None) -> tuple[int, int, list[int], int] | None:
    """Rows used, rows missing, the numerators of Σw, Σwx, Σwy, Σwx², Σwxy, Σwy², their denominator.

    None if a value is infinite or a weight negative. Arrays must be contiguous, with under 2**28
    rows.
    """
    digits = np.empty(DIGITS, np.int32)
    lows = or_empty(x[1]), or_empty(y[1]), or_empty(w and w[1])
    used = _sums(x[0], y[0], w and w[0], *lows, np.empty(ROOM), digits)
    if used < 0:
        return None
    packed = digits.tobytes()
    missing, length, exponent = struct.unpack_from("3i", packed)
    size = 4 * length
    sums = [
        int.from_bytes(packed[at : at + size], "little", signed=True)
        for at in range(12, 12 + 6 * size, size)
    ]
    return used, missing, sums, 1 << -exponent
