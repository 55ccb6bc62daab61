"""Which rows below the header are data.

A row in which x or y has a value is data, and any other text in its chosen cells is a fault.
Blank rows, comments and totals are left out wherever they are. Any other row is a footnote if no
data follows it, and else is missing or at fault.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl

from leastline.errors import InputError
from leastline.files.choice import Note, Wanted
from leastline.files.forms import Form, Parsed
from leastline.files.grid import Cells, Grid, Row
from leastline.files.settings import MAX_FOOTNOTE_ROWS, Settings
from leastline.files.spelling import MISSING, UNSPLIT, whole, with_point
from leastline.files.summaries import Summaries
from leastline.messages import Message, Phrase
from leastline.messages import cells as say_cells
from leastline.messages import files as say
from leastline.messages.text import quoted

_RAGGED = -1  # As a fault; any other is the position of a bad cell.
_FILLED = r"[^-=_:+\s]|^\s*[-=_:+]{1,2}\s*$"  # More than space or a ruled line.


class Batch(NamedTuple):
    """Rows of data. Both mappings are by label."""

    values: dict[str, pl.Series]  # Keys from text are still text.
    digits: dict[str, pl.Series]
    lines: range | pl.Series


@dataclass(frozen=True)
class Shape:
    """What is known of a table before its rows are read."""

    grid: Grid
    chosen: Sequence[tuple[int, Wanted]]
    width: int
    sample: Sequence[Row]
    comments: bool


class Sifter:
    """Takes a table's cells in order, and gives its rows of data."""

    def __init__(self, shape: Shape, forms: Mapping[int, Form], settings: Settings) -> None:
        self._shape, self._forms, self._settings = shape, forms, settings
        self._labels = {at: str(column.label) for at, column in shape.chosen}
        self._x, self._y = (at for at, _ in shape.chosen[:2])
        self._waiting: list[pl.DataFrame] = []  # The rows since the last one of data.
        self._left_out: Counter[Message] = Counter()
        self._first_left_out: dict[Message, int] = {}
        self._has_data = False

    def parse(self, cells: Cells) -> dict[int, Parsed]:
        return {
            at: self._forms[at].read(cells.columns[at]) if at in self._forms else _keys(cells, at)
            for at in self._labels
        }

    def all_data(self, cells: Cells, parsed: Mapping[int, Parsed]) -> bool:
        """Whether these rows can be taken as they are."""
        if cells.marked or cells.ragged is not None:
            return False
        if any(column.bad is not None for column in parsed.values()):
            return False
        x, y = parsed[self._x].values, parsed[self._y].values
        return not (x.has_nulls() and y.has_nulls() and (x.is_null() & y.is_null()).any())

    def take(self, cells: Cells, parsed: Mapping[int, Parsed]) -> Iterator[Batch]:
        if self.all_data(cells, parsed):
            yield from self._release()
            values = {self._labels[at]: column.values for at, column in parsed.items()}
            digits = {
                self._labels[at]: c.digits for at, c in parsed.items() if c.digits is not None
            }
            self._has_data = True
            yield Batch(values, digits, cells.lines)
            return
        rows = self._judged(cells, parsed)
        end = rows.height
        if self._shape.grid.names is None:
            data = rows["data"].arg_true()
            end = data[-1] + 1 if len(data) else 0
        if end:
            yield from self._release()
            self._has_data = True
            yield self._batch(rows[:end])
        if end < rows.height:
            self._waiting.append(rows[end:])
        if sum(map(len, self._waiting)) > MAX_FOOTNOTE_ROWS:
            yield from self._release()

    def finish(self, note: Note) -> Iterator[Batch]:
        footnote = (pl.col("fault").is_not_null() | (pl.col("filled") < 2)) & self._has_data
        for rows in self._waiting:
            self._leave_out(say.FOOTNOTES, rows.filter(footnote))
            yield self._batch(rows.filter(~footnote))
        for reason, count in self._left_out.items():
            first = self._shape.grid.place(self._first_left_out[reason])
            place = say.AND_MORE(place=first, more=count - 1) if count > 1 else first
            note(reason(place=place, first=first, count=count))

    def _release(self) -> Iterator[Batch]:
        waiting, self._waiting = self._waiting, []
        return map(self._batch, waiting)

    def _judged(self, cells: Cells, parsed: Mapping[int, Parsed]) -> pl.DataFrame:
        """The rows that are not blank, comments or totals, each with its first fault."""
        lines = cells.lines
        if isinstance(lines, range):
            lines = pl.int_range(lines.start, lines.stop, eager=True)
        data = parsed[self._x].values.is_not_null() | parsed[self._y].values.is_not_null()
        columns = {"line": lines, "data": data}
        faults = [pl.lit(None, pl.Int32)]
        if cells.ragged is not None:
            faults.append(pl.when(cells.ragged).then(_RAGGED))
        for at, (values, bad, digits) in parsed.items():
            columns[f"value {at}"] = values
            if digits is not None:
                columns[f"digits {at}"] = digits
            if bad is not None:
                columns[f"cell {at}"] = cells.columns[at]
                faults.append(pl.when(bad).then(at))
        rows = pl.DataFrame(columns).with_columns(fault=pl.coalesce(faults))
        if self._shape.grid.names is not None:
            return rows

        filled = cells.count(_FILLED) if not data.all() else data.cast(pl.Int64)
        # Numbers with the wrong separator between them are a row of data, and no footnote.
        unsplit = ~data & (filled == 1) & (cells.count(whole(UNSPLIT), [0]) > 0)
        fault = pl.when(unsplit).then(_RAGGED).otherwise("fault")
        rows = rows.with_columns(filled=filled, data=data | unsplit, fault=fault)
        keep = data | (rows["filled"] > 0)
        for reason, marked in self._marked(cells, data):
            self._leave_out(reason, rows.filter(keep & marked & data))
            keep &= ~marked
        return rows.filter(keep)

    def _marked(self, cells: Cells, data: pl.Series) -> Iterator[tuple[Message, pl.Series]]:
        if cells.marked and self._shape.comments:
            first = cells.columns[0]
            # "#####" beside a value is how a spreadsheet shows a number that is too wide.
            hidden = first.str.contains(whole("###+")) & data
            comment = first.str.contains(r"^\s*#") & ~first.str.contains(whole(MISSING)) & ~hidden
            yield say.COMMENTS, comment.fill_null(False)
        if cells.marked and not self._settings.keep_totals:
            yield say.TOTALS, self._summaries.among(cells, data)

    @cached_property
    def _summaries(self) -> Summaries:
        return Summaries(self._shape.sample, self._shape.width, self._x, self._y)

    def _batch(self, rows: pl.DataFrame) -> Batch:
        faulty = rows.filter(pl.col("fault").is_not_null())
        if faulty.height:
            if not self._settings.skip_bad_rows:
                raise InputError(self._fault(faulty))
            self._leave_out(say.SKIPPED, faulty)
            rows = rows.filter(pl.col("fault").is_null())

        def by_label(kind: str) -> dict[str, pl.Series]:
            labels = self._labels.items()
            return {label: rows[f"{kind} {at}"] for at, label in labels if f"{kind} {at}" in rows}

        return Batch(by_label("value"), by_label("digits"), rows["line"])

    def _fault(self, faulty: pl.DataFrame) -> Phrase:
        at, place = faulty["fault"][0], self._shape.grid.place(faulty["line"][0])
        if at == _RAGGED:
            return say.RAGGED(place=place, width=self._shape.width)
        cell = with_point(faulty[f"cell {at}"][:1])[0].strip()
        fault = self._forms[at].fault(cell)
        if fault is say_cells.NOT_A_NUMBER and at == self._x:
            fault = say_cells.NOT_AN_X
        problem = say_cells.BAD_VALUE(cell=quoted(cell), fault=fault)
        return say.BAD_CELL(place=place, column=quoted(self._labels[at]), problem=problem)

    def _leave_out(self, reason: Message, rows: pl.DataFrame) -> None:
        if rows.height:
            self._left_out[reason] += rows.height
            self._first_left_out.setdefault(reason, rows["line"][0])


def _keys(cells: Cells, position: int) -> Parsed:
    keys = cells.columns[position]
    if keys.dtype == pl.String:
        keys = with_point(keys.str.strip_chars()).replace("", None)
    return Parsed(keys)
