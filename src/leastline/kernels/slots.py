"""The two arrays through which the many-lines kernels talk to Python. No Numba is needed here.

A **record** is one line's sums, in double-double, about an origin (x0, y0) that lies among its
own points, so that little cancels later. With dx = x − x0 and dy = y − y0, it is six vectors:

    ORIGIN        y0       x0      x0      y0
    COUNTS        y0 low   x0 low  n       dropped
    FIRST, + 4    Σw dxdy  Σw dx   Σw dx²  Σw dy       high, then low
    SECOND, + 4   Σw dy²   Σw      ~|dx|   ~|dy|       high, then low

Without weights, slope and intercept need only FIRST. ~|dx| is a rough sum of the sizes of dx. It
cannot underflow, so it is 0 exactly when x is constant.

A **table** holds finished lines, a row for each value and a column for each line.
"""

import numpy as np
from numpy.typing import NDArray

ORIGIN, COUNTS, FIRST, SECOND, RECORD = 0, 4, 8, 16, 24
USED, MISSING = COUNTS + 2, COUNTS + 3

# x is in its stored units, but in the caller's for `SLOPE`. Means are 0 through the origin.
SLOPE, INTERCEPT, N, DROPPED, MEAN_X, MEAN_X_LOW, MEAN_Y, RSS, ROOT_SXX, ROOT_W = range(10)
MEAN_Y_LOW, STORED_SLOPE, SLOPE_LOW = range(10, 13)

# A table may stop after its first rows: the coefficients, what `Fits` reads, or all.
COEFFICIENTS, VALUES, EVERYTHING = 2, 10, 13

# In place of ROOT_SXX: double-double cannot vouch for this line, which needs exact sums.
DOUBTFUL = -1.0

# Between these sizes, or at 0, a value's products and their errors stay far inside float64.
SMALL, LARGE = 1e-90, 1e90

# Sums are tidied this often, which keeps their error near √n · 2**-103.
TIDY_ROWS = 32

# Lines are finished this many at a time: several vectors, so that their long chains overlap.
ABREAST = 8


def padded(count: int) -> int:
    return -(-count // ABREAST) * ABREAST


def blank_records(count: int) -> NDArray[np.float64]:
    """Records of no rows, on cache lines, with room to work on `ABREAST` at a time."""
    size = padded(count) * RECORD
    memory = np.zeros(size + 8)
    start = -memory.__array_interface__["data"][0] % 64 // 8
    return memory[start : start + size].reshape(-1, RECORD)


def blank_table(values: int, count: int) -> NDArray[np.float64]:
    return np.empty((values, padded(count)))
