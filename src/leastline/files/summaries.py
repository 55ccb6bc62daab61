"""Keeping totals, averages and other statistics out of a table's rows.

A row goes with a note if its label and its arithmetic both call it a summary. If only one of them
does, the run stops, and `drop_totals` or `keep_totals` settles it.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np
import polars as pl

from leastline.errors import InputError
from leastline.files.forms import as_floats
from leastline.files.grid import Batch, Grid
from leastline.files.row_labels import Label
from leastline.files.settings import Settings
from leastline.files.spool import Spool
from leastline.files.totals import (
    EDGE_ROWS,
    Flags,
    Floats,
    Indexes,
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


class _Labelled(NamedTuple):
    """A row that its label has kept out, with the count and the sums of the data above it."""

    line: int
    values: Floats
    above: Floats


class _Entries(NamedTuple):
    values: Floats
    rows: Indexes
    lines: Indexes
    labels: Indexes


class Summaries:
    """Takes a table's batches in order, and gives them without the summaries."""

    def __init__(
        self,
        grid: Grid,
        columns: tuple[str, str],
        settings: Settings,
        leave_out: Callable[[pl.Series], None],
        earlier: Floats,
    ) -> None:
        """`earlier` has the count and sums of the files before this one, and is kept up to date."""
        self._earlier = earlier
        self._grid, self._columns, self._drop = grid, columns, settings.drop_totals
        self._leave_out = leave_out
        self._entries: list[_Entries] = []
        self._labelled: list[_Labelled] = []
        self._sums = np.zeros(3)  # The count, x and y.
        self._held: deque[Batch] = deque()  # From which a row can still be taken.
        self._spool = Spool[Batch]() if self._drop else None
        self._given = 0  # The last line that has been passed on.

    def add(self, batch: Batch, labels: pl.Series | None = None) -> Iterator[Batch]:
        values = [as_floats(batch.values[name]) for name in self._columns]
        if labels is not None and (evident := labels >= Label.SUMMARY).any():
            self._note_labelled(np.array(values), batch.lines, evident.to_numpy())
            self._leave_out(pl.Series(batch.lines).filter(evident))
            values = [own[~evident.to_numpy()] for own in values]
            batch, labels = batch.filter(~evident), labels.filter(~evident)
        if not len(batch.lines):
            return
        singly = (_SINGLE_ROWS_TO_DROP if self._drop else _SINGLE_ROWS) - int(self._sums[0])
        self._entries.append(entries := _entries(values, batch.lines, labels, singly))
        self._sums += [len(batch.lines), *np.nansum(entries.values, axis=1)]
        self._held.append(batch)
        while len(self._held) > 1 and sum(len(b.lines) for b in self._held) > _SINGLE_ROWS:
            if self._spool is None:
                self._given = self._held[0].lines[-1]
                yield self._held.popleft()
            else:
                self._spool.add(self._held.popleft())

    def finish(self) -> Iterator[Batch]:
        """The rest of the rows, once it is clear which of them are data."""
        with np.errstate(all="ignore"):
            lines = self._found() if self._entries else []
        self._earlier += self._sums
        self._leave_out(pl.Series(lines, dtype=pl.Int64))
        with closing(self._spool or Spool[Batch]()) as spool:
            for batches in spool, self._held:
                for batch in batches:
                    yield batch.filter(~pl.Series(batch.lines).is_in(lines)) if lines else batch

    def _found(self) -> list[int]:
        count, none = int(self._earlier[0]), np.zeros(1, np.intp)
        before = [_Entries(self._earlier[1:, None], none + count, none, none)] * (count > 1)
        values, rows, lines, labels = map(np.hstack, zip(*before, *self._entries, strict=True))
        found = summaries_in(Tally(values, rows), {0, len(before)}, labels)
        self._earlier -= [len(found), *np.nansum(values[:, found], axis=1)]
        known = [at for at in found if labels[at] and lines[at] > self._given]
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
            self._labelled.append(_Labelled(lines[at], values[:, at], sums[:, at]))

    def _under_mean(self) -> int:
        """How many rows end the table under its mean, where people put their other statistics."""
        for _, values, above in self._labelled[:EDGE_ROWS]:
            below, is_first = self._sums[0] - above[0], above[0] == self._labelled[0].above[0]
            if is_first and below < min(above[0] / 2, EDGE_ROWS) and _is_mean(values, above):
                return int(below)
        return 0

    def _unproven(self, data: Floats) -> int | None:
        """The first labelled row that the numbers do not bear out, unless most of them are."""
        blocks: dict[float, list[_Labelled]] = {}  # Rows that stand together are judged together.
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


def _entries(
    values: list[Floats], lines: range | pl.Series, labels: pl.Series | None, singly: int
) -> _Entries:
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
    return _Entries(sums, rows, numbers, marks)
