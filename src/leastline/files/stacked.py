"""Where one table ends and the next begins, in a file that has several below each other.

Only the gaps between rows of data are looked at, and only those with words where values belong.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from leastline.errors import InputError
from leastline.files.forms import as_floats
from leastline.files.grid import Cells, Grid, Row, rows_of
from leastline.files.layout import names_years
from leastline.files.spelling import MISSING, whole
from leastline.messages import files as say

WORD = r"^[\s\p{P}]*\p{L}"
_NUMERIC = r"^[^\p{L}]*\d|\d{4}|\d[-/.]\d"  # As numbers and dates are, and few names.
_GAP_ROWS = 200
_LEAST_ROWS = 3  # Of a table without a header. Fewer are the details above one.


class Gap(NamedTuple):
    """Rows between rows of data, which start another table or repeat this one's header."""

    lines: list[int]
    repeats: bool


class Stack:
    """Takes a file's cells in order. `head` has the rows above its first row of data, if known."""

    def __init__(self, step: int, head: Sequence[Row] = ()) -> None:
        self._step = step  # From one line of data to the next.
        self._head = list(head)
        self._model: Row | None = None  # The table's first row of data.
        self._gap: list[Row] = []
        self._last = 0
        self._recent: list[float] = []  # The last values of the column that may be in order.
        self.rows = 0

    @property
    def is_table(self) -> bool:
        headed = self._model is not None and any(_names(row, self._model) for row in self._head)
        return headed or self.rows >= _LEAST_ROWS

    @property
    def needs_text(self) -> bool:
        """Whether even rows that are all numbers have something to tell."""
        return bool(self._gap) or self._numbered

    @property
    def _numbered(self) -> bool:
        return bool(self._head) and self._head[-1].values > 1

    def passed(self, lines: Sequence[int] | pl.Series, order: pl.Series, first: Row) -> None:
        """Take note of rows that are all data."""
        self._model = self._model or first
        self._went_by(lines[-1], as_floats(order[-3:]).tolist(), len(lines))

    def gaps(self, cells: Cells, data: pl.Series | None, order: pl.Series) -> Iterator[Gap]:
        """What lies among these rows. Without `data`, rows with two numbers are taken for it."""
        frame, lines, keys = pl.DataFrame(_by_name(cells)), np.array(cells.lines), as_floats(order)
        known = (cells.count(_NUMERIC) > 1 if data is None else data).to_numpy()
        start, model = 0, None
        rows, signs = np.flatnonzero(known), np.arange(0)
        while start < len(lines):
            if self._model is not None and not self._gap:
                if model is not self._model:
                    model, echoes = self._model, self._echoes(cells)
                    rows = np.flatnonzero(known & ~echoes)
                    signs = np.flatnonzero(echoes | (~known & self._worded(cells, model)))
                    if self._numbered:  # A row of other years may follow a title or a blank.
                        after = np.diff(lines[rows], prepend=self._last) > self._step
                        signs = np.union1d(signs, rows[after])
                sign = _next(signs, start, len(lines))
                plain = rows[np.searchsorted(rows, start) : np.searchsorted(rows, sign)]
                if len(plain):
                    self._went_by(lines[plain[-1]], keys[plain[-3:]].tolist(), len(plain))
                    start = plain[-1] + 1
            stop = _next(rows, start, len(lines))
            start = max(start, stop - _GAP_ROWS)
            found = frame[start : stop + 1].fill_null("").iter_rows()
            found_rows = list(rows_of(zip(lines[start : stop + 1].tolist(), found, strict=True)))
            if stop < len(lines) and found_rows:
                self._gap += found_rows[:-1]
                yield from self._close(found_rows[-1], keys[stop], is_data=data is not None)
            else:
                self._gap += found_rows
            self._gap, start = self._gap[-_GAP_ROWS:], stop + 1

    def _went_by(self, line: int, keys: list[float], count: int) -> None:
        self._last, self._recent = line, [*self._recent, *keys][-3:]
        self.rows += count

    def _echoes(self, cells: Cells) -> NDArray[np.bool_]:
        """The rows that have one of the header's names under that name."""
        found = np.zeros(len(cells.lines), bool)
        assert self._model is not None
        for row in self._head[-3:]:
            if row.values > 1 or _names(row, self._model):
                words = [at for at, kind in enumerate(row.kinds) if kind == "w"]
                chosen = [at for at in words if self._model.among([at]) <= set("nd")] or words
                same = [
                    (cells.columns[at].str.strip_chars() == row.cells[at]).fill_null(value=False)
                    for at in (chosen or range(len(row.cells)))[:3]
                    if at in cells.columns and row.cells[at]
                ]
                found |= (np.any if chosen else np.all)(same, axis=0) & bool(same)
        return found

    def _worded(self, cells: Cells, model: Row) -> NDArray[np.bool_]:
        """The rows with words, and no number, where the table has its values."""
        columns = [at for at in _valued(model) if at in cells.columns]
        missing = cells.count(whole(MISSING), columns) - cells.count(r"^[^\p{L}\d]*$", columns)
        worded = cells.count(r"\p{L}", columns) > missing.clip(0)
        worded &= cells.count(r"^[^\p{L}]*\d[^\p{L}]*$", columns) == 0
        if any(row.commented for row in self._head):  # Aligned, "# Run 2" has a cell with a number.
            worded |= cells.count(r"^#\p{L}", [0]) > 0
        return worded.to_numpy()

    def _close(self, row: Row, key: float, *, is_data: bool) -> Iterator[Gap]:
        """Judge the gap that this row ends, unless the row turns out to be part of it."""
        gap, model = self._gap, self._model
        words = [each for each in gap if self._may_head(each)]
        words = [each for each in words if set(each.kinds) & set("wt") or each.values]
        names = [each for each in words if self._is_echo(each) or _names(each, row)]
        apart = any(b - a > self._step for a, b in pairwise([self._last, *_lines([*gap, row])]))
        if not names and (model is None or words or apart):
            years = names_years(row, _valued(row)) and row.kinds[0] in "w "
            if years and (not (is_data or model) or self._numbered):
                gap.append(row)
                self._head += [] if model else gap
                return
            if model and not is_data and words and row.kinds[0] == "w" != model.kinds[0]:
                gap.append(row)  # A setting, with its name where a value belongs.
                return
        self._gap = []
        if model is None:
            self._head, self._model = self._head or gap, row
        elif names and names[0] is words[0] and all(map(self._in_head, words)):
            yield Gap(_lines(words), repeats=True)
        elif self._starts_table(words, names, key, apart=apart):
            yield Gap(_lines(words), repeats=False)
            self._head, self._model, self._recent, self.rows = words, row, [], 0
        self._went_by(row.line, [key], 1)

    def _starts_table(self, words: list[Row], names: list[Row], key: float, *, apart: bool) -> bool:
        assert self._model is not None
        steps = np.diff([*self._recent, key])
        ordered = len(steps) > 1 and abs(np.sign(steps[:-1]).sum()) == len(steps) - 1
        runs_on = len(steps) < 2 or 0 < steps[-1] / (steps[:-1].sum() or np.nan) <= 3
        if names:
            alone = len(words) == 1 and not apart and not self._is_echo(names[0])
            return not (alone and runs_on)  # Or else it is a bad row.
        columns = _valued(self._model)
        titles = [row for row in words if row.among(columns) - set(" m")]
        restarts = bool(ordered and steps[-1] * steps[0] < 0)
        if any(not row.commented for row in titles):
            return apart or restarts
        return bool(titles) and apart and restarts and any(row.commented for row in self._head)

    def _may_head(self, row: Row) -> bool:
        """Whether the row may be a header or a title, even one such as "2020" or "2nd run"."""
        if not row.values or self._is_echo(row):
            return True
        if self._model is None or row.values > 1:
            return False
        lettered = [any(map(str.isalpha, each.cell(0))) for each in (row, self._model)]
        if lettered == [True, False] and len(_filled(row)) == 1:
            return True
        return any(row.kinds.rstrip() == each.kinds.rstrip() for each in self._head[-3:])

    def _in_head(self, row: Row) -> bool:
        return any(_filled(row) == _filled(each) for each in self._head)

    def _is_echo(self, row: Row) -> bool:
        """Whether the row repeats the header, has one of its names, or is of years as that is."""
        if self._model is None:
            return names_years(row, _valued(row))
        for each in self._head:
            if each.values > 1 or _names(each, self._model):
                shared = zip(each.cells, row.cells, each.kinds, strict=False)
                if _filled(each) == _filled(row) or any(a == b for a, b, k in shared if k == "w"):
                    return not row.commented or _filled(each) == _filled(row)
        return self._numbered and names_years(row, _valued(row))


def usual_step(rows: Sequence[Row]) -> int:
    """The lines from one row of data to the next: two, where a blank follows each."""
    steps = sorted(b - a for a, b in pairwise(_lines(row for row in rows if row.values > 1)))
    return steps[(len(steps) - 1) // 2] if steps else 1


def tables_in(blocks: Iterable[Cells], sample: Sequence[Row]) -> Iterator[tuple[int | None, int]]:
    """For each table, the line on which the next one starts, if any, and its own count of rows."""
    stack = Stack(usual_step(sample))
    for cells in blocks:
        for gap in stack.gaps(cells, None, cells.columns[0].str.replace(",", ".", literal=True)):
            if not gap.repeats and stack.is_table:
                yield gap.lines[0], stack.rows
    yield None, stack.rows


def narrow_to(grid: Grid, number: int) -> None:
    """Make the grid that of one table, counted from 1."""
    start, count = grid.sample[0].line if grid.sample else 1, 1
    if grid.names is None and grid.sample:
        width = max(len(row.cells) for row in grid.sample)
        blocks = (block.whole() for block in grid.blocks(start, width, range(width)))
        for count, (stop, _) in enumerate(tables_in(blocks, grid.sample), 1):
            if count == number:
                grid.narrow(start, stop)
                break
            start = stop or start
    if count < number:
        raise InputError(say.NO_SUCH_TABLE(file=grid.title, number=number, count=count))


def check_tables_above(grid: Grid, start: int, name: str | None) -> None:
    """Stop if a table was passed over on the way to line `start`, unless it lacks this name."""
    above = tables_above(grid.sample, start)
    if above and max(rows for _, rows in above) >= _LEAST_ROWS:
        line = above[-1][0]
        if name is None or any(name in row.cells for row in grid.sample if row.line < line):
            numbers = {"above": len(above), "below": len(above) + 1}
            raise InputError(say.ANOTHER_TABLE(place=grid.place(line), **numbers))


def tables_above(sample: Sequence[Row], line: int) -> list[tuple[int, int]]:
    """As `tables_in`, for the tables that end above this line."""
    rows = [row for row in sample if row.line <= line]
    if not any(row.values > 1 for row in rows[:-1]):
        return []
    width = max(len(row.cells) for row in rows)
    columns = {at: pl.Series([row.cell(at) for row in rows]) for at in range(width)}
    found = tables_in([Cells(columns, pl.Series(_lines(rows)))], sample)
    return [(stop, count) for stop, count in found if stop]


def _names(row: Row, data: Row) -> bool:
    """Whether the row has a different word over two or more of these values."""
    words = [row.cells[at] for at in _valued(data) if row.kinds[at : at + 1] in ("w", "t")]
    return len(set(words)) > 1


def _valued(row: Row) -> list[int]:
    return [at for at, kind in enumerate(row.kinds) if kind in "ndt"]


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _lines(rows: Iterable[Row]) -> list[int]:
    return [row.line for row in rows]


def _by_name(cells: Cells) -> dict[str, pl.Series]:
    return {str(at): column for at, column in cells.columns.items()}


def _next(indexes: NDArray[np.intp], start: int, default: int) -> int:
    at = np.searchsorted(indexes, start)
    return int(indexes[at]) if at < len(indexes) else default
