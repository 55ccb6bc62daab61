"""A line for the window that ends at each row, at a cost that does not depend on the window.

Nothing is ever subtracted, so a row that has left a window leaves no trace. Windows are taken in
runs, one run in each lane. A run's first row is its pivot. Walking back from there gives the sums
from each earlier row up to the pivot. Walking on gives the sums from the pivot to each later row.
Each window is one of the first joined to one of the second.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from leastline.kernels.finish import Rules, TableRows, as_rules, as_table, finish
from leastline.kernels.jit import inline, subroutine
from leastline.kernels.lanes import (
    NATIVE,
    Pointer,
    as_integers,
    lane_integers,
    on_cache_line,
    pointer,
    prefetch,
    repeat,
    tile,
)
from leastline.kernels.offsets import Wide
from leastline.kernels.records import LineOrigin, Moments, origin_of, plus, set_origin
from leastline.kernels.runs import Columns, run_from
from leastline.kernels.slots import LARGE, SMALL, SPARE_ROWS
from leastline.kernels.walks import ROOM, STEPS, kept_size, load_sums, store_sums, walk

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_WINDOWS = STEPS * NATIVE
_ABREAST = 2 * NATIVE  # Windows that are finished together, so that their long chains overlap.

# Places in the room, in vectors.
_ORIGINS, _ENDS = ROOM, ROOM + 4
_LATER, _JOINED, _EARLIER = range(_ENDS + STEPS, _ENDS + 34 * STEPS, 16 * STEPS)
assert _EARLIER <= 16 * (SPARE_ROWS - 3)


class Runs(NamedTuple):
    """For each lane: the first row that its run holds, its pivot, and the rows on either side."""

    starts: Pointer
    pivots: Pointer
    before: Pointer
    after: Pointer  # With the pivot.
    start_of: Pointer  # For each row, where its window starts.


@subroutine
def all_ordinary(values: Floats) -> bool:
    """Whether each value is missing, 0, or of a size that double-double is safe with."""
    odd, first = 0, pointer(values, 0)
    for i in range(len(values)):
        size = abs(first[i])
        odd += (size > LARGE) | ((size < SMALL) & (size > 0))
    return odd == 0


@subroutine
def slide(
    x: Floats,
    x_low: Floats,
    y: Floats,
    y_low: Floats,
    w: Floats | None,
    wide: Wide,
    first: int,
    starts: Integers,
    rules: Floats,
    table: Floats,
    in_full: Any,
    space: Floats,
) -> None:
    """Fill a table for the rows from `first` on, whose windows have these starts. See `finish`.

    `space` has a row of 16 vectors for each start that one run may hold, and `SPARE_ROWS` more.
    """
    ws, room = pointer(x, 0) if w is None else pointer(w, 0), on_cache_line(space)
    xs, ys = (pointer(x, 0), pointer(x_low, 0)), (pointer(y, 0), pointer(y_low, 0))
    columns = Columns(*xs, *ys, ws, len(x))
    lanes = lane_integers(), lane_integers(), lane_integers(), lane_integers()
    runs, places = Runs(*lanes, pointer(starts, -first)), lane_integers()
    out = as_table(table, as_integers(pointer(room, _ENDS * NATIVE)))
    origins, earlier = pointer(room, _ORIGINS * NATIVE), pointer(room, _EARLIER * NATIVE)
    row, stop = first, first + len(starts)
    while row < stop:
        share, back, on, deepest = (stop - row + NATIVE - 1) // NATIVE, 0, 0, 0
        for k in range(NATIVE):
            pivot = min(row, stop - 1)  # Lanes that are left over repeat the last window.
            start, limits = (
                runs.start_of[pivot],
                (min(pivot + share, stop), len(space) - SPARE_ROWS),
            )
            row, centre = run_from(pivot, limits, runs.start_of, columns, w, wide, rules[0])
            runs.starts[k], runs.before[k] = start, pivot - start
            runs.pivots[k], runs.after[k], places[k] = pivot, row - pivot, 4 * k
            set_origin(pointer(origins, places[k]), None, centre)
            back, on = max(back, pivot - start), max(on, row - pivot)
            deepest = max(deepest, runs.start_of[row - 1] - start)
        origin = origin_of(origins, places)

        _clear(room)
        for top in range(back, -1, -STEPS):
            steps = top, -1, min(STEPS, top + 1)
            given = steps, origin, columns, w, wide, earlier, deepest + 1, room, in_full
            walk(runs.starts, runs.before, *given)
        _clear(room)
        for done in range(0, on, STEPS):
            steps = done, 1, min(STEPS, on - done)
            later = pointer(room, _LATER * NATIVE - done * kept_size(in_full))
            given = steps, origin, columns, w, wide, later, on, room, in_full
            walk(runs.pivots, runs.after, *given)
            _join(runs, done, steps[2], room, in_full)
            coming = pointer(x, row + done * NATIVE), pointer(y, row + done * NATIVE)
            _finish(origin, steps[2], coming, room, as_rules(rules), out, w, in_full)


@inline
def _clear(room: Pointer) -> None:
    for i in range(16 * NATIVE):
        room[i] = 0.0


@inline
def _join(runs: Runs, done: int, count: int, room: Pointer, in_full: Any) -> None:
    """Write the sums of the windows that end at these steps, and their rows."""
    places, size, ends = lane_integers(), kept_size(in_full), as_integers(room)
    earlier, vector = pointer(room, _EARLIER * NATIVE), repeat(0.0, NATIVE)
    for step in range(count + count % 2):  # They are finished in twos.
        taken, uneven = min(step, count - 1), 0
        for k in range(NATIVE):
            row = runs.pivots[k] + min(done + taken, runs.after[k] - 1)
            ends[(_ENDS + step) * NATIVE + k], places[k] = row, runs.start_of[row] - runs.starts[k]
            uneven |= places[k] ^ places[0]
        if uneven:
            for k in range(NATIVE):
                places[k] = places[k] * size + k
            sums = load_sums(earlier, NATIVE, places)
        else:
            sums = load_sums(pointer(earlier, places[0] * size), NATIVE, vector)
        sums = plus(sums, load_sums(pointer(room, _LATER * NATIVE + taken * size), NATIVE, vector))
        store_sums(pointer(room, (_JOINED + step) * NATIVE), _WINDOWS, sums, in_full)


@inline
def _finish(
    origin: LineOrigin,
    count: int,
    coming: tuple[Pointer, Pointer],
    room: Pointer,
    rules: Rules,
    table: TableRows,
    w: Any,
    in_full: Any,
) -> None:
    x, y = origin
    xs, ys = (
        (tile(x[0], _ABREAST), tile(x[1], _ABREAST)),
        (tile(y[0], _ABREAST), tile(y[1], _ABREAST)),
    )
    for at in range(0, count * NATIVE, _ABREAST):
        for line in range(0, _ABREAST, 8):  # The rows of the next runs.
            prefetch(coming[0], at + line)
            prefetch(coming[1], at + line)
        sums = load_sums(pointer(room, _JOINED * NATIVE + at), _WINDOWS, xs[0])
        if w is None:  # The count serves for Σw, which then need not be summed.
            sums = Moments((sums.used, repeat(0.0, _ABREAST)), *sums[1:])
        out = TableRows(table.first, table.stride, table.values, pointer(table.columns, at))
        finish(LineOrigin(xs, ys), sums, rules, out, in_full)
