"""The arrays through which the many-lines kernels talk to Python. No Numba is needed here.

A **record** is one line's `records.LineOrigin` and `records.Moments`, as a row of floats.
A **table** holds finished lines, a row for each value and a column for each line.
"""

import numpy as np
from numpy.typing import NDArray

X0, Y0, W, X, Y, XX, XY, YY = range(0, 16, 2)  # Each is high, and then low.
USED, MISSING, X_MOVED, Y_MOVED, RECORD = range(16, 21)

# x is in its stored units, but in the caller's for `SLOPE`. Means are 0 through the origin.
SLOPE, INTERCEPT, N, DROPPED, MEAN_X, MEAN_X_LOW, MEAN_Y, RSS, ROOT_SXX, ROOT_W = range(10)
MEAN_Y_LOW, STORED_SLOPE, SLOPE_LOW = range(10, 13)

# A table may stop after its first rows: the coefficients, what `Fits` reads, or all.
COEFFICIENTS, VALUES, EVERYTHING = 2, 10, 13

# In place of ROOT_SXX: double-double cannot vouch for this line, which needs exact sums.
DOUBTFUL = -1.0

# Between these sizes, or at 0, a value's products and their errors stay far inside float64.
SMALL, LARGE = 1e-90, 1e90

WIDE_X, WIDE_Y = 1, 2  # See `offsets`.

MOST_LANES = 8
BATCH = 64  # The most rows of one line that `batches` sums at once.
BATCH_ROOM = (5 * BATCH + 1) * MOST_LANES  # The floats that it works in.
SHARED_ROOM = 2 * BATCH + 5  # And what `gapless` keeps of a batch of x.
SPARE_ROWS = 85  # What `sliding` needs of its room, beside the sums that it keeps.


def blank_records(count: int) -> NDArray[np.float64]:
    return np.zeros((count, RECORD))


def blank_table(values: int, count: int) -> NDArray[np.float64]:
    return np.empty((values, count))
