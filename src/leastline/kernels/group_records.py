"""A record for each group, from rows in any order. See `slots`."""

import numpy as np
from numpy.typing import NDArray

from leastline.kernels.jit import kernel
from leastline.kernels.lanes import (
    load,
    on_cache_line,
    pointer,
    prefetch,
)
from leastline.kernels.running_sums import (
    load_sums,
    moved,
    origin_of,
    plus,
    set_origin,
    store_sums,
    tidied,
    toward_mean,
    weight_of,
)
from leastline.kernels.slots import COUNTS, FIRST, MISSING, ORIGIN, RECORD, TIDY_ROWS, USED
from leastline.kernels.terms import TERMS, as_origin, as_rows, missing, usable, write_terms

Floats = NDArray[np.float64]
Codes = NDArray[np.int32]

_BATCH = 32
_CACHED_GROUPS = 2048
_X0, _X0_LOW, _Y0, _Y0_LOW, _TERMS = range(0, 5 * _BATCH, _BATCH)


@kernel
def add_rows(
    x: Floats,
    x_low: Floats | None,
    y: Floats,
    y_low: Floats | None,
    w: Floats | None,
    codes: Codes,
    through_origin: bool,
    records: Floats,
) -> None:
    """Add each row to the record of its group. A group's first usable row becomes its origin."""
    rows, memory = as_rows(x, x_low, y, y_low, w), pointer(records, 0)
    space = np.zeros(_TERMS + _BATCH * TERMS + 8)
    work = on_cache_line(space)
    for start in range(0, len(codes), _BATCH):
        count, group = min(_BATCH, len(codes) - start), pointer(codes, start)
        fetch = len(records) > _CACHED_GROUPS and start + 2 * _BATCH <= len(codes)
        due = 0  # A bit for each row after which its record is to be tidied.
        for k in range(count):
            record, i = pointer(memory, group[k] * RECORD), start + k
            if usable(rows, i):
                if record[USED] == 0 and not through_origin:
                    set_origin(record, as_origin(rows, i))
                record[USED] += 1
                due |= (np.int64(record[USED]) & (TIDY_ROWS - 1) == 0) << k
            else:
                record[MISSING] += missing(rows, i)
            work[_X0 + k], work[_Y0 + k] = record[ORIGIN + 1], record[ORIGIN]
            if x_low is not None or y_low is not None:
                work[_X0_LOW + k], work[_Y0_LOW + k] = record[COUNTS + 1], record[COUNTS]
        for k in range(0, count, 4):
            x0, y0 = load(work, _X0 + k, 4), load(work, _Y0 + k, 4)
            origins = x0, load(work, _X0_LOW + k, 4), y0, load(work, _Y0_LOW + k, 4)
            write_terms(rows, start + k, origins, pointer(work, _TERMS + k * TERMS), TERMS)
        for k in range(count):
            if fetch:
                for line in range(0, RECORD, 8):
                    prefetch(memory, group[k + _BATCH] * RECORD + line)
            at = group[k] * RECORD + FIRST
            sums = plus(load_sums(memory, at, TERMS), load_sums(work, _TERMS + k * TERMS, TERMS))
            store_sums(memory, at, TERMS, tidied(sums) if due >> k & 1 else sums)
    space[0] = 0.0  # Keeps the array alive for as long as its pointer is in use.


@kernel
def merge(parts: Floats, codes: Codes, through_origin: bool, records: Floats) -> None:
    """Add each record of `parts` to that of its group, about the mean of the heavier.

    That has half the weight or more, so the sums of squares about it are at most twice Sxx and Syy.
    """
    for i in range(len(codes)):
        part, record = pointer(parts, i * RECORD), pointer(records, codes[i] * RECORD)
        if part[USED] and record[USED]:
            a, b = load_sums(record, FIRST, TERMS), load_sums(part, FIRST, TERMS)
            heavier = record if weight_of(a)[0] >= weight_of(b)[0] else part
            start, sums = origin_of(heavier), load_sums(heavier, FIRST, TERMS)
            if not through_origin:
                start = toward_mean(start, sums[0], weight_of(sums)[0])
            a = moved(a, weight_of(a), origin_of(record), start)
            sums = plus(a, moved(b, weight_of(b), origin_of(part), start))
            set_origin(record, start)
            store_sums(record, FIRST, TERMS, tidied(sums))
        elif part[USED]:
            set_origin(record, origin_of(part))
            store_sums(record, FIRST, TERMS, load_sums(part, FIRST, TERMS))
        record[USED] += part[USED]
        record[MISSING] += part[MISSING]
