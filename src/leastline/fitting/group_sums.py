"""`GroupSums`: the sums of each group among some rows. Those of other rows can be merged in."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from leastline.exact.integer_totals import Totals
from leastline.fitting.accumulate import SECONDS_A_ROW
from leastline.fitting.driver import Summing
from leastline.fitting.kernel_or_exact import (
    SECONDS_A_LINE,
    Operands,
    finite_totals,
    needs_exact_sums,
    record_totals,
    worth_kernels,
)
from leastline.inputs.column import Floats
from leastline.inputs.group_keys import Key, joined_keys
from leastline.inputs.numbering import Codes, group_order, inverse_order, number_rows, sort_keys
from leastline.inputs.points import Points
from leastline.kernels import kernel, slots
from leastline.kernels.pool import PIECE_ROWS, in_parallel, spans, thread_count
from leastline.results.fit_settings import FitSettings
from leastline.results.line_table import LineTable

_BUFFERED_ROWS = 1 << 21
_CACHED_LINES = 5000


@dataclass(frozen=True)
class GroupSums:
    """A double-double record for each group, plus exact totals for rows that it cannot hold."""

    keys: list[Key]
    records: Floats | None  # None if all rows are in `exact`.
    exact: dict[int, tuple[Totals, int]]  # With the count of infinite rows.

    def __len__(self) -> int:
        return self.keys[0].length

    def finished(self, settings: FitSettings) -> LineTable:
        table = LineTable(slots.blank_table(slots.EVERYTHING, len(self)))
        if self.records is not None:
            kernel("finish.finish_all")(
                np.ascontiguousarray(self.records), settings.for_kernel(), table.values
            )
        # Rows that double-double could not hold are in `exact` already, so what the merged
        # records leave in doubt can be settled from the records themselves.
        doubtful = [] if self.records is None else table.doubtful(len(self)).tolist()
        for group in {*self.exact, *doubtful}:
            totals, infinite = self.exact.get(group, (Totals(), 0))
            if self.records is not None:
                totals = totals.plus(record_totals(self.records[group]))
            table.put(group, totals, infinite, settings)
        return table


@dataclass(frozen=True)
class EachGroup(Summing[GroupSums]):
    through_origin: bool

    def parts(self, points: Points) -> list[GroupSums]:
        """One part for each thread."""
        length = len(points)
        only_exact = not length or needs_exact_sums(points)
        worth = partial(worth_kernels, "groups", points)
        if only_exact or not worth(length * SECONDS_A_ROW):
            codes, distinct = number_rows(points.keys)
            if only_exact or not worth(len(distinct[0]) * SECONDS_A_LINE):
                points.check_all()
                exact = _exact(points, codes, np.ones(len(distinct[0]), bool))
                return [GroupSums(distinct, None, exact)]
        size = max(-(-length // thread_count()), PIECE_ROWS)
        return in_parallel(partial(self._part, points), spans(length, size))

    def merge(self, parts: Sequence[GroupSums]) -> GroupSums:
        """One set of sums for each distinct key, in the order of the keys."""
        places, keys = sort_keys(joined_keys([part.keys for part in parts]))
        if len(parts) == 1 and (places[1:] > places[:-1]).all():
            return parts[0]
        records, start = None, 0
        exact: dict[int, tuple[Totals, int]] = {}
        for part in parts:
            codes, start = places[start : start + len(part)], start + len(part)
            if part.records is not None:
                records = slots.blank_records(keys[0].length) if records is None else records
                kernel("group_records.merge")(
                    np.ascontiguousarray(part.records), codes, self.through_origin, records
                )
            for group, (totals, infinite) in part.exact.items():
                before, was_infinite = exact.get(int(codes[group]), (Totals(), 0))
                exact[int(codes[group])] = before.plus(totals), infinite + was_infinite
        return GroupSums(keys, records, exact)

    def size(self, part: GroupSums) -> int:
        return len(part)

    def _part(self, points: Points, rows: slice) -> GroupSums:
        codes, distinct = number_rows(points.keys, rows)
        count = distinct[0].length
        records = _records(points, rows, codes, count, through_origin=self.through_origin)
        doubtful = _doubtful(records, through_origin=self.through_origin)
        if not doubtful.any():
            return GroupSums(distinct, records, {})
        records[doubtful] = 0
        return GroupSums(distinct, records, _exact(points.taken(rows), codes, doubtful))


def _records(
    points: Points, rows: slice, codes: Codes, count: int, *, through_origin: bool
) -> Floats:
    # Long buffers are summed more quickly, but many groups need short ones, to stay in the cache.
    room = min(_BUFFERED_ROWS, 2 * len(codes))
    size = max(min(slots.BATCH, room // count) & -slots.MOST_LANES, slots.MOST_LANES)
    # A gap after each keeps groups that fill in step from contending for the same cache lines.
    buffers = np.zeros((3, count, 2 * size + 8 * (size % 16 == 0)))[:, :, : 2 * size]
    records, operands = slots.blank_records(count), Operands()
    state = records, buffers, np.zeros(count, np.uint8), np.empty(slots.BATCH_ROOM)
    for span in spans(len(codes), PIECE_ROWS):
        piece = points.read_checked(slice(rows.start + span.start, rows.start + span.stop))
        given = *operands.of(piece), codes[span]
        kernel("group_records.add_rows")(*given, through_origin, span.stop == len(codes), *state)
    return records


def _doubtful(records: Floats, *, through_origin: bool) -> np.ndarray:
    # Even one row counts here, since other parts may hold more of its group.
    rules, doubtful = np.array([not through_origin, 1, 1.0, 0]), np.empty(len(records), bool)
    table = slots.blank_table(slots.VALUES, min(len(records), _CACHED_LINES))
    for span in spans(len(records), _CACHED_LINES):
        kernel("finish.finish_all")(records[span], rules, table)
        doubtful[span] = table[slots.ROOT_SXX, : span.stop - span.start] == slots.DOUBTFUL
    return doubtful


def _exact(points: Points, codes: Codes, chosen: np.ndarray) -> dict[int, tuple[Totals, int]]:
    rows = np.flatnonzero(chosen[codes])
    places, ends = group_order(codes[rows], len(chosen))
    ordered = points.taken(rows if places is None else rows[inverse_order(places)])
    starts = np.append(0, ends)
    return {
        group: finite_totals(ordered.taken(slice(starts[group], ends[group])))
        for group in np.flatnonzero(chosen).tolist()
    }
