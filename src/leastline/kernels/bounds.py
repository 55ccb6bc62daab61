"""Which rows each window holds."""

import numpy as np
from numpy.typing import NDArray

from leastline.kernels.plain import either_way

Integers = NDArray[np.int64]


@either_way
def find_bounds(
    times: Integers,
    width: int,
    group_ends: Integers,
    group: int,
    first: int,
    starts: Integers,
    ends: Integers,
) -> int:
    """Write the rows [start, end) of each window from row `first` on. Returns the most in one.

    A window is `width` ticks of `times` or, if that is empty, `width` rows. `first` is in `group`.
    """
    row, last, widest = first, first + len(starts), 0
    while row < last:
        start, group_end = group_ends[group - 1] if group else 0, group_ends[group]
        stop, end = min(group_end, last), row
        if len(times):
            floor, start = start, row
            while start > floor and np.uint64(times[row] - times[start - 1]) < np.uint64(width):
                start -= 1
            for i in range(np.uint64(row), np.uint64(stop)):
                while np.uint64(times[i] - times[start]) >= np.uint64(width):
                    start += 1
                while end < group_end and times[end] <= times[i]:
                    end += 1
                starts[np.int64(i) - first], ends[np.int64(i) - first] = start, end
                widest = max(widest, end - start)
        else:
            for k in range(np.uint64(row - first), np.uint64(stop - first)):
                after = first + np.int64(k) + 1
                starts[k], ends[k] = max(start, after - width), after
            widest = max(widest, min(width, stop - start))
        row, group = stop, group + 1
    return widest
