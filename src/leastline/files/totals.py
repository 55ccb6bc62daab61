"""Keeping totals, averages and other statistics out of a table's rows.

A row goes with a note if its label and its arithmetic both call it a summary. If only one of them
does, the run stops, and `drop_totals` or `keep_totals` settles it.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl

from leastline.errors import InputError
from leastline.files.choice import Wanted
from leastline.files.forms import as_floats
from leastline.files.grid import Batch, Grid
from leastline.files.row_labels import Label
from leastline.files.spool import Spool
from leastline.files.total_arithmetic import (
    EDGE_ROWS,
    Flags,
    Floats,
    Tally,
    agree,
    last_digit,
    summaries_in,
)
from leastline.messages import files as say

# Past these rows, only a batch's extremes and last rows are searched. That finds a table's total,
# and the first of its subtotals. Leaving all of those out takes a search of every row.
_SINGLE_ROWS, _SINGLE_ROWS_TO_DROP = 2_000, 1_000_000
_CHECKED_LABELS = 1_000


class _KeptOut(NamedTuple):
    """A row that its label has kept out, with the count and the sums of the data above it."""

    line: int
    values: Floats
    above: Floats


class TotalRemover:
    def __init__(
        self,
        grid: Grid,
        columns: Sequence[Wanted],
        earlier: Floats,
        leave_out: Callable[[pl.Series], None],
        *,
        drop: bool,
    ) -> None:
        """`earlier` has the count and sums of the files before this one, and is kept up to date."""
        self._grid, self._earlier = grid, earlier
        self._columns = [str(column.label) for column in columns[:2]]
        self._grouped = any(column.groups for column in columns)
        self._leave_out, self._drop = leave_out, drop
        self._tallies: list[Tally] = []
        self._labelled: list[_KeptOut] = []
        self._sums = np.zeros(3)  # The count, x and y.

    def removed_from(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """A table's batches. Those from which a row can still be taken are held to the end."""
        held, spool = deque[Batch](), Spool[Batch]() if self._drop else None
        given = 0  # The last line that has been passed on.
        for batch in filter(None, map(self._tallied, batches)):
            held.append(batch)
            while len(held) > 1 and sum(len(each.lines) for each in held) > _SINGLE_ROWS:
                if spool is None:
                    given = held[0].lines[-1]
                    yield held.popleft()
                else:
                    spool.add(held.popleft())
        with np.errstate(all="ignore"):
            lines = self._found(given) if self._tallies else []
        self._earlier += self._sums
        self._leave_out(pl.Series(lines, dtype=pl.Int64))
        for batch in chain(spool or (), held):
            yield batch.filter(~pl.Series(batch.lines).is_in(lines)) if lines else batch

    def _tallied(self, batch: Batch) -> Batch | None:
        """The batch without the rows that their label alone keeps out, if any are left."""
        values = [as_floats(batch.values[name]) for name in self._columns]
        labels = None if batch.verdicts is None else batch.verdicts["label"]
        if labels is not None and (evident := labels >= Label.SUMMARY).any():
            self._note_labelled(np.array(values), batch.lines, evident.to_numpy())
            self._leave_out(pl.Series(batch.lines).filter(evident))
            values = [own[~evident.to_numpy()] for own in values]
            batch, labels = batch.filter(~evident), labels.filter(~evident)
        if not len(batch.lines):
            return None
        singly = (_SINGLE_ROWS_TO_DROP if self._drop else _SINGLE_ROWS) - int(self._sums[0])
        self._tallies.append(tally := _tally(values, batch.lines, labels, singly))
        self._sums += [len(batch.lines), *np.nansum(tally.values, axis=1)]
        return batch

    def _found(self, given: int) -> list[int]:
        count, none = int(self._earlier[0]), np.zeros(1, np.intp)
        before = [Tally(self._earlier[1:, None], none + count, none, none)] * (count > 1)
        tally = Tally(*map(np.hstack, zip(*before, *self._tallies, strict=True)))
        values, rows, lines, labels = tally
        found = summaries_in(tally, {0, len(before)}, grouped=self._grouped)
        self._earlier -= [len(found), *np.nansum(values[:, found], axis=1)]
        known = [at for at in found if labels[at] and lines[at] > given]
        # Names such as Max or SD are data as a rule, but "Median" or "All" in the last row is not.
        closing = int(np.argmax(np.append(labels[::-1], 0) <= 0))
        if closing < len(labels) and labels[len(labels) - closing :].sum() > Label.NAME:
            doubtful = sorted(set(range(len(labels) - closing, len(labels))) - set(found))
        else:
            doubtful = sorted(set(range(len(rows) - self._under_mean(), len(rows))) - set(found))
        if not self._drop:
            if unknown := sorted(set(found) - set(known)):
                raise InputError(say.LIKE_A_TOTAL(place=self._grid.place(lines[unknown[0]])))
            if line := self._unproven(values[:, rows == 1]) or sum(lines[doubtful[:1]]):
                raise InputError(say.LABELLED_TOTAL(place=self._grid.place(line)))
        elif (
            self._sums[0] > _SINGLE_ROWS_TO_DROP
            and sum(0 < at < len(rows) - EDGE_ROWS for at in found) > 1
        ):
            limit = _SINGLE_ROWS_TO_DROP
            raise InputError(say.TOO_MANY_SUBTOTALS(file=self._grid.title, limit=limit))
        return sorted(map(int, lines[found + doubtful]))

    def _note_labelled(self, values: Floats, lines: range | pl.Series, evident: Flags) -> None:
        counted = np.vstack([np.ones(len(evident)), np.nan_to_num(values)]) * ~evident
        sums = self._sums[:, None] + counted.cumsum(axis=1)
        for at in np.flatnonzero(evident)[: _CHECKED_LABELS - len(self._labelled)].tolist():
            self._labelled.append(_KeptOut(lines[at], values[:, at], sums[:, at]))

    def _under_mean(self) -> int:
        """How many rows end the table under its mean, where people put their other statistics."""
        for _, values, above in self._labelled[:EDGE_ROWS]:
            below, is_first = self._sums[0] - above[0], above[0] == self._labelled[0].above[0]
            if is_first and below < min(above[0] / 2, EDGE_ROWS) and _is_mean(values, above):
                return int(below)
        return 0

    def _unproven(self, data: Floats) -> int | None:
        """The first labelled row that the numbers do not bear out, unless most of them are."""
        blocks: dict[float, list[_KeptOut]] = {}  # Rows that stand together are judged together.
        for row in self._labelled:
            blocks.setdefault(row.above[0], []).append(row)
        edges = [np.zeros(3), *(block[0].above for block in blocks.values()), self._sums]
        digits = np.array([last_digit(own) for own in data])
        largest = abs(np.nan_to_num(data)).max(axis=1)
        unproven, wholes = [], [self._sums, self._sums + self._earlier]
        for at, block in enumerate(blocks.values(), 1):
            runs = [edges[at] - edges[at - 1], edges[at + 1] - edges[at], edges[at], *wholes]
            proven = any(
                agree(row.values, run[1:], digits, int(run[0])).any()
                or _is_mean(row.values, run)
                or (abs(row.values) > largest).any()  # It may cover rows that are not shown.
                for row in block
                for run in runs
                if run[0]
            )
            unproven += [] if proven else [block[0].line]
        return unproven[0] if unproven and 2 * len(unproven) >= len(blocks) else None


def _is_mean(values: Floats, run: Floats) -> bool:
    """Whether x and y are the means for this count and these sums. Decimals may be cut off."""
    digits = np.array([min(2 * last_digit(value[None]), 1) for value in values])
    equal = agree(values, run[1:] / run[0], digits, 0)
    return bool(equal.all() or equal[digits < 1].any())  # The other column may have gaps.


def _tally(
    values: list[Floats], lines: range | pl.Series, labels: pl.Series | None, singly: int
) -> Tally:
    """The first rows one by one, and the others as sums between those that may be totals."""
    count = len(lines)
    if singly >= count:
        starts = np.arange(count)
    else:
        values = [np.where(np.isnan(own), 0, own) if np.isnan(own.min()) else own for own in values]
        extremes = np.array([end(own) for own in values for end in (np.argmin, np.argmax)])
        edges = np.r_[: max(singly, 1), max(count - EDGE_ROWS, 0) : count, extremes, extremes + 1]
        starts = np.array(sorted(set(edges.tolist()) - {count}))
    with np.errstate(all="ignore"):
        sums = np.array([np.add.reduceat(own, starts) for own in values])
    rows = np.diff(starts, append=count)
    numbers = lines.start + starts if isinstance(lines, range) else lines.to_numpy()[starts]
    marks = np.zeros_like(starts) if labels is None else labels.to_numpy()[starts] * (rows == 1)
    return Tally(sums, rows, numbers, marks)
