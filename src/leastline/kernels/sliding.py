"""A line for each window of rows, at a cost that does not depend on the window. See `slots`.

Nothing is ever subtracted, so a row that has left the window leaves no trace. A window is split at
a pivot row, which is also the origin of its sums. For the rows up to the pivot, the sum from each
of them to the pivot was worked out when the pivot was chosen. The rows after it are added as they
arrive. When the pivot leaves, the newest row takes its place. So each row is added at most twice.
"""

import numpy as np
from numpy.typing import NDArray

from leastline.kernels.bounds import find_bounds
from leastline.kernels.double_double import Double
from leastline.kernels.finish import Rules, finish
from leastline.kernels.jit import inline, kernel
from leastline.kernels.lanes import (
    Pointer,
    lane,
    on_cache_line,
    pointer,
    repeat,
)
from leastline.kernels.running_sums import (
    Sums,
    load_sums,
    moved,
    no_sums,
    plus,
    set_origin,
    store_sums,
    tidied,
    toward_mean,
    weight_of,
)
from leastline.kernels.slots import FIRST, LARGE, MISSING, RECORD, SMALL, TIDY_ROWS, USED
from leastline.kernels.terms import TERMS, Rows, as_origin, as_rows, missing, usable, write_terms

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_BATCH = 64  # Windows that wait, as records, to be finished together.
_RECENTRE_ROWS = 1024
_USED = 0xFFFFFFFF


bounds = kernel(find_bounds)


@kernel
def all_ordinary(values: Floats) -> bool:
    """Whether each value is missing, 0, or of a size that double-double is safe with."""
    odd = 0
    for i in range(len(values)):
        size = abs(values[i])
        odd += (size > LARGE) | ((size < SMALL) & (size > 0))
    return odd == 0


@kernel
def slide(
    x: Floats,
    x_low: Floats | None,
    y: Floats,
    y_low: Floats | None,
    w: Floats | None,
    starts: Integers,
    ends: Integers,
    rules: Rules,
    table: Floats,
    column: int,
    widest: int,
    values: int | None,
) -> None:
    """Fill a table from `column` on, for the windows that `bounds` found. See `finish`."""
    rows, size = as_rows(x, x_low, y, y_low, w), 8 if values is None else TERMS
    base, last_start, through_origin = starts[0], starts[len(starts) - 1], rules[0]
    depth = min(widest, last_start - base + 1)  # Sums are kept only from rows that start a window.
    space = np.empty(RECORD * _BATCH + (_BATCH + depth + 2) * size + 8)
    records = on_cache_line(space)
    prefixes = pointer(records, RECORD * _BATCH)
    suffixes = pointer(prefixes, size * (_BATCH + 1))
    for i in range(RECORD * _BATCH):
        records[i] = 0.0
    tallies = np.empty(ends[len(ends) - 1] - base + 1, np.int64)
    tally = pointer(tallies, -base)
    _count(rows, base, len(tallies) - 1, tally)

    origin, later = (repeat(0.0, 4), repeat(0.0, 4)), no_sums()
    pivot = bottom = added = -1
    for batch in range(0, len(starts), _BATCH):
        count, k = min(_BATCH, len(starts) - batch), 0
        start, end = pointer(starts, batch), pointer(ends, batch)
        while k < count:
            if start[k] > pivot:
                counted = tally[end[k]] - tally[start[k]]
                if not counted & _USED:
                    records[k * RECORD + USED], records[k * RECORD + MISSING] = 0, counted >> 32
                    k += 1
                    continue
                pivot = end[k] - 1
                while not usable(rows, pivot):
                    pivot -= 1
                origin = origin if through_origin else as_origin(rows, pivot)
                _sum_back(rows, start[k], pivot + 1, origin, prefixes, suffixes, depth, size)
                bottom, later, added = start[k], no_sums(), end[k]

            # The windows that this pivot and one batch of new rows serve; perhaps none yet.
            stop = k
            while stop < count and start[stop] <= pivot and end[stop] <= added + _BATCH:
                stop += 1
            reached = end[stop - 1] if stop > k else added + _BATCH
            later = _sum_on(rows, added, reached, origin, later, prefixes, size)
            for j in range(k, stop):
                record, counted = pointer(records, j * RECORD), tally[end[j]] - tally[start[j]]
                before = load_sums(suffixes, (start[j] - bottom) * size, size)
                after = load_sums(prefixes, (end[j] - added) * size, size)
                store_sums(record, FIRST, size, plus(before, after))
                set_origin(record, origin)
                record[USED] = counted & _USED
                if values is not None:
                    record[MISSING] = counted >> 32
            k, added = stop, reached
        finish(records, count, rules, pointer(table, column + batch), table.shape[1], values)

        # A window that only grows would keep one early row as its origin, however wild. While no
        # row is due to leave before the pivot does, the origin is free to follow the mean.
        first, leaving = start[count - 1], min(pivot, last_start)
        if batch % _RECENTRE_ROWS or through_origin or not first <= pivot < added - _BATCH:
            continue
        if not (tally[leaving] - tally[first]) & _USED:
            sums = tidied(plus(load_sums(suffixes, (first - bottom) * size, size), later))
            n = (tally[added] - tally[first]) & _USED
            weight = (n * 1.0, 0.0) if w is None else weight_of(sums)
            centre = toward_mean(origin, sums[0], weight[0])
            later, origin = moved(sums, weight, origin, centre), centre
            for i in range(first, leaving + 1):
                store_sums(suffixes, (i - bottom) * size, size, no_sums())
    space[0] = tallies[0] = 0  # Keeps the arrays alive for as long as their pointers are in use.


@inline
def _count(rows: Rows, start: int, count: int, tally: Pointer) -> None:
    """Running counts: of usable rows in the low 32 bits, and of missing ones above them."""
    tally[start] = total = 0
    for i in range(start, start + count):
        total += 1 if usable(rows, i) else missing(rows, i) << 32
        tally[i + 1] = total


@inline
def _write(rows: Rows, start: int, stop: int, origin: Double, out: Pointer, size: int) -> None:
    high, low = origin
    x0, y0 = repeat(lane(high, 1), 4), repeat(lane(high, 0), 4)
    origins = x0, repeat(lane(low, 1), 4), y0, repeat(lane(low, 0), 4)
    for i in range(start, stop, 4):
        write_terms(rows, i, origins, pointer(out, (i - start) * size), size)


@inline
def _sum_back(
    rows: Rows,
    start: int,
    stop: int,
    origin: Double,
    work: Pointer,
    suffixes: Pointer,
    depth: int,
    size: int,
) -> None:
    """For each of the first `depth` of these rows, store the sums from it to the last."""
    sums: Sums = no_sums()
    while stop > start:
        first = max(start, stop - TIDY_ROWS)
        _write(rows, first, stop, origin, work, size)
        for i in range(stop - 1, first - 1, -1):
            sums = plus(sums, load_sums(work, (i - first) * size, size))
            store_sums(suffixes, min(i - start, depth) * size, size, sums)
        sums, stop = tidied(sums), first


@inline
def _sum_on(
    rows: Rows, start: int, stop: int, origin: Double, sums: Sums, prefixes: Pointer, size: int
) -> Sums:
    """Add these rows to `sums`, storing the sums before them and after each."""
    _write(rows, start, stop, origin, pointer(prefixes, size), size)
    store_sums(prefixes, 0, size, sums)
    for i in range(1, stop - start + 1):
        sums = plus(sums, load_sums(prefixes, i * size, size))
        store_sums(prefixes, i * size, size, sums)
    return tidied(sums)
