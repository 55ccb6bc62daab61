"""`Windows`: rows in group order, the windows over them, and the table of their lines."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from leastline.fitting.accumulate import SECONDS_A_ROW
from leastline.fitting.kernel_or_exact import (
    SECONDS_A_LINE,
    SECONDS_A_WINDOW,
    Operands,
    finite_totals,
    needs_exact_sums,
    totals_by_row,
    worth_kernels,
)
from leastline.inputs.column import Column, Pair
from leastline.inputs.points import Points
from leastline.inputs.window_reach import ENDLESS, Times, moved_to
from leastline.kernels import kernel, slots
from leastline.kernels.bounds import find_bounds
from leastline.kernels.pool import PIECE_ROWS, in_parallel, spans
from leastline.results.fit_settings import FitSettings
from leastline.results.line_table import LineTable

Integers = NDArray[np.int64]

_EXACT_RUN = 4096
_ROOMY = 8192  # Up to so many rows may leave the windows of one run. Of more, a quarter may.
_OF_A_LINE = [slots.SLOPE, slots.INTERCEPT, slots.RSS, slots.ROOT_SXX]
_NO_TIMES = np.empty(0, np.int64)


class Windows:
    """It copies the rows, so that values worked out later are those of the rows as they were."""

    def __init__(
        self,
        points: Points,
        places: Integers | None,
        group_ends: Integers,
        width: int,
        times: Times | None,
        settings: FitSettings,
    ) -> None:
        """Each row goes to its place. `width` is in ticks of `times` or, without any, in rows."""
        self.group_ends, self.width, self.settings = group_ends, width, settings
        self.times: Integers | None = times[0] if times else None
        self._timeless = times[1] if times else None
        points.check_all()
        count = len(points)
        exact = not count or needs_exact_sums(points)
        exact = exact or not worth_kernels("windows", points, count * SECONDS_A_WINDOW)

        def copy(column: Column) -> tuple[Column, Pair | None, bool]:
            kept = column.rearranged(partial(moved_to, places=places))
            if exact:
                return kept, None, False
            pair = kept.read()
            return kept, pair, bool(kernel("sliding.all_ordinary")(pair[0]))

        work = in_parallel if count > PIECE_ROWS else map
        columns, pairs, ordinary = zip(*work(copy, points.columns), strict=True)
        self.points, self._count = Points(*columns), count
        # The same for the kernel, unless only exact sums will do.
        self._piece = None if exact else (pairs[0], pairs[1], pairs[2] if points.w else None)
        self._ordinary = all(ordinary) and points.w is None

    def coefficients(self) -> LineTable:
        """Slope and intercept alone, or nothing where they cannot be trusted without checks."""
        if not self._ordinary:
            return LineTable(np.empty((0, 0)))
        table = LineTable(slots.blank_table(slots.COEFFICIENTS, self._count))
        in_parallel(lambda rows: self._slide(table, rows, None), self._pieces())
        table.values[:, self.windowless()] = np.nan
        return table

    def everything(self, wanted: Integers | None = None) -> LineTable:
        """Every value. If only some sorted columns are `wanted`, the others may hold anything."""
        count, compiled = self._count, self._worth_kernel_in_full(wanted)
        pieces = self._pieces() if compiled else []
        if wanted is not None:
            pieces = [p for p in pieces if np.ptp(wanted.searchsorted([p.start, p.stop]))]
        table = LineTable(slots.blank_table(slots.VALUES, count))
        if not compiled:
            table.values[slots.ROOT_SXX] = slots.DOUBTFUL
        in_parallel(lambda rows: self._slide(table, rows, slots.VALUES), pieces)
        windowless = self.windowless()
        table.values[:, windowless] = np.nan
        table.values[slots.DROPPED, windowless] = 0
        if self.times is not None:
            table.values[slots.N, windowless] = 0

        def doubtful() -> NDArray[np.intp]:
            if wanted is None:
                return table.doubtful(count)
            return wanted[table.taken(wanted).doubtful(len(wanted))]

        for run in _runs(doubtful(), count) if compiled else ():
            self._undo_infinite(table, run)
        for run in _runs(doubtful(), _EXACT_RUN):
            self._exactly(table, run)
        return table

    def _worth_kernel_in_full(self, wanted: Integers | None) -> bool:
        """Without weights, the kernel that has been paid for gives the coefficients alone."""
        points = self.points
        if self._piece is None or points.w is not None:
            return self._piece is not None
        seconds = len(points) * SECONDS_A_WINDOW
        if wanted is not None:
            afresh = SECONDS_A_LINE + min(self.width, len(points)) * SECONDS_A_ROW
            seconds = min(seconds, len(wanted) * afresh)
        return worth_kernels("windows", points, seconds, in_full=True)

    def _pieces(self) -> list[slice]:
        """Each piece starts its sums afresh, so it is made several times its first window."""
        count, edges = self._count, [0]
        while (start := edges[-1]) < count:
            stop = start + PIECE_ROWS
            if stop < count and self.width == ENDLESS:  # Best begun where its window is short.
                end = int(self.group_ends[np.searchsorted(self.group_ends, stop)])
                stop = min(end, stop + count // 2)
            elif stop < count:
                stop = max(stop, start + 8 * self.bounds(slice(start, start + 1))[2])
            if stop < count and self.times is not None:  # Rows of one time stay together.
                stop = int(self.bounds(slice(stop - 1, stop))[1][0])
            edges.append(min(stop, count))
        return [slice(*ends) for ends in pairwise(edges)]

    def bounds(self, rows: slice) -> tuple[Integers, Integers, int]:
        starts, ends = np.empty((2, rows.stop - rows.start), np.int64)
        times = _NO_TIMES if self.times is None else self.times
        group = int(self.group_ends.searchsorted(rows.start, "right"))
        given = times, self.width, self.group_ends, group, rows.start, starts, ends
        if self._piece is not None:
            return starts, ends, kernel("bounds.find_bounds")(*given)
        with np.errstate(over="ignore"):  # Differences of times wrap around, and are read unsigned.
            return starts, ends, find_bounds(*given)

    def _slide(self, table: LineTable, rows: slice, in_full: int | None) -> None:
        assert self._piece is not None
        starts, ends, widest = self.bounds(rows)
        depth = 1 if self.width == ENDLESS else min(widest, int(starts[-1] - starts[0]) + 1)
        room = np.empty(
            (max(min(depth, _ROOMY), depth // 4) + slots.SPARE_ROWS, 16 * slots.MOST_LANES)
        )
        given = *Operands().of(self._piece), rows.start, starts
        kernel("sliding.slide")(*given, self.settings.for_kernel(), table.values, in_full, room)
        if self.times is not None:  # Rows of one time all have the window of the last of them.
            tied = np.flatnonzero(ends[:-1] == ends[1:])
            table.values[:, rows.start + tied] = table.values[:, ends[tied] - 1]

    def _undo_infinite(self, table: LineTable, rows: slice) -> None:
        """A window with an infinite value has no line, and needs no exact sums to say so."""
        starts, ends, _ = self.bounds(rows)
        points = self.points.taken(slice(starts[0], ends[-1]))
        infinite = (np.isinf(points.x.floats()) | np.isinf(points.y.floats())) & points.used()
        before = np.append(0, np.cumsum(infinite))
        undone = rows.start + np.flatnonzero(before[ends - starts[0]] > before[starts - starts[0]])
        table.values[np.ix_(_OF_A_LINE, undone)] = np.nan
        table.infinite.update(undone.tolist())

    def _exactly(self, table: LineTable, rows: slice) -> None:
        """Consecutive windows from exact sums, where taking a row out again loses nothing."""
        starts, ends, _ = self.bounds(rows)
        start, end, points = int(starts[0]), int(ends[0]), self.points
        totals, infinities = finite_totals(points.taken(slice(start, end)))
        entering = totals_by_row(points.taken(slice(end, ends[-1])))
        leaving = totals_by_row(points.taken(slice(start, starts[-1])))
        for row, new_start, new_end in zip(range(rows.start, rows.stop), starts, ends, strict=True):
            for source, sign, steps in (
                (entering, 1, new_end - end),
                (leaving, -1, new_start - start),
            ):
                for one, flag in islice(source, steps):
                    totals, infinities = totals.plus(one, sign), infinities + sign * flag
            start, end = new_start, new_end
            table.put(row, totals, infinities, self.settings)

    def windowless(self) -> slice | np.ndarray:
        """The rows with no window: those with no time, or too early for a window of rows."""
        if self.times is not None:
            return slice(0) if self._timeless is None else np.flatnonzero(self._timeless)
        if self.width == ENDLESS or len(self.group_ends) == 1:
            return slice(0 if self.width == ENDLESS else self.width - 1)
        sizes = np.diff(self.group_ends, prepend=0)
        early = np.minimum(sizes, self.width - 1)
        skipped = self.group_ends - sizes - (np.cumsum(early) - early)
        return np.asarray(np.arange(early.sum()) + np.repeat(skipped, early))


def _runs(rows: NDArray[np.intp], longest: int) -> Iterator[slice]:
    """Sorted rows as slices of consecutive ones."""
    for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(rows) else ():
        for part in spans(len(run), longest):
            yield slice(int(run[part.start]), int(run[part.stop - 1]) + 1)
