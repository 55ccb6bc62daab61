"""Which rows below the header are data.

A row in which x or y has a value is data, and any other text in its chosen cells is a fault.
Blank rows, comments, summaries and repeats of the header are left out wherever they are. Any other
row is a footnote if no data follows it, and else is missing, at fault, or the start of a new table.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from leastline.errors import InputError
from leastline.files.choice import Note, Wanted
from leastline.files.forms import Form, Parsed, blanked, respelled
from leastline.files.grid import Batch, Cells, Grid, Row
from leastline.files.row_labels import Label, RowLabels
from leastline.files.settings import MAX_FOOTNOTE_ROWS, Settings
from leastline.files.spelling import MISSING, UNSPLIT, whole, with_point
from leastline.files.stacked import WORD, Stack, tables_above, usual_step
from leastline.files.total_arithmetic import Flags
from leastline.messages import Message, Phrase
from leastline.messages import cells as say_cells
from leastline.messages import files as say
from leastline.messages.text import quoted

_RAGGED, _SHORT = -1, -2  # As faults; any other is the position of a bad cell.
_FILLED = r"[^-=_:+\s]|^\s*[-=_:+]{1,2}\s*$"  # More than space or a ruled line.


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

    def __init__(
        self, shape: Shape, forms: Mapping[int, Form], settings: Settings, *, defer: bool
    ) -> None:
        """With `defer`, bad rows are passed on with their bad cells empty, to be settled later."""
        self._shape, self._forms, self._settings, self._defer = shape, forms, settings, defer
        # A column that is read may be wanted as it stands too, so copies go past the table's edge.
        self._labels = {at + shape.width * c.verbatim: str(c.label) for at, c in shape.chosen}
        self._x, self._y = (at for at, _ in shape.chosen[:2])
        self._waiting: list[pl.DataFrame] = []  # The rows since the last one of data.
        self._left_out: dict[Message, tuple[int, int]] = {}  # By reason: the rows, the first line.
        self._last_line = 0  # Of data.
        self._ended = False
        self._step = usual_step(shape.sample)
        start = shape.sample[0].line
        self._stack = Stack(self._step, [row for row in shape.grid.sample if row.line < start])

    def parse(self, cells: Cells) -> dict[int, Parsed]:
        return {
            at: self._forms[at].read(cells.columns[at])
            if at in self._forms
            else _keys(cells.columns[at % self._shape.width])
            for at in self._labels
        }

    def all_data(self, cells: Cells, parsed: Mapping[int, Parsed]) -> bool:
        """Whether these rows can be taken as they are."""
        if cells.marked or cells.ragged is not None or cells.short is not None:
            return False
        if self._stack.needs_text:
            return False
        if any(column.bad is not None for column in parsed.values()):
            return False
        x, y = parsed[self._x].values, parsed[self._y].values
        return not (x.has_nulls() and y.has_nulls() and (x.is_null() & y.is_null()).any())

    def take(self, cells: Cells, parsed: Mapping[int, Parsed]) -> Iterator[Batch]:
        if self._ended or not len(cells.lines):
            return
        if self.all_data(cells, parsed):
            yield from self._release()
            values = {self._labels[at]: column.values for at, column in parsed.items()}
            digits = {
                self._labels[at]: c.digits for at, c in parsed.items() if c.digits is not None
            }
            self._last_line = cells.lines[-1]
            self._stack.passed(cells.lines, parsed[self._x].values, self._shape.sample[0])
            yield Batch(values, digits, cells.lines)
            return
        rows = self._judged(cells, parsed)
        end = rows.height
        if self._shape.grid.names is None:
            rows = self._of_this_table(rows, cells, parsed)
            full = rows["full"].arg_true()
            end = full[-1] + 1 if len(full) else 0
        if end:
            yield from self._release()
            self._last_line = rows["line"][end - 1]
            yield self._batch(rows[:end])
        if end < rows.height:
            self._waiting.append(rows[end:])
        if sum(map(len, self._waiting)) > MAX_FOOTNOTE_ROWS:
            yield from self._release()

    def finish(self) -> Iterator[Batch]:
        if self._waiting:
            rows = pl.concat(self._waiting, how="diagonal_relaxed")
            footnote = self._is_footnote(rows)
            self.leave_out(say.FOOTNOTES, rows.filter(footnote)["line"])
            yield self._batch(rows.filter(~footnote))

    def leave_out(self, reason: Message, lines: pl.Series) -> None:
        if len(lines):
            count, first = self._left_out.get(reason, (0, lines[0]))
            self._left_out[reason] = count + len(lines), min(first, lines[0])

    def report(self, note: Note) -> None:
        for reason, (count, line) in self._left_out.items():
            first = self._shape.grid.place(line)
            place = say.AND_MORE(place=first, more=count - 1) if count > 1 else first
            note(reason(place=place, first=first, count=count))

    def settle(
        self, rows: pl.DataFrame, kept: Flags, used: Sequence[str], unwanted: Callable[[], Flags]
    ) -> Flags:
        """The `kept` rows that are not bad, by a condition on the `used` columns."""
        faulty: Flags = rows["fault"].is_not_null().to_numpy()
        doubtful = self._spoiled(rows, [at for at, name in self._labels.items() if name in used])
        hidden = doubtful.to_numpy() & ~unwanted() if used and doubtful.any() else False
        self._refuse(rows.filter(faulty & (kept | hidden)))
        return kept & ~faulty

    def _release(self) -> Iterator[Batch]:
        waiting, self._waiting = self._waiting, []
        for rows in waiting:
            yield self._batch(rows)

    def _is_footnote(self, rows: pl.DataFrame) -> pl.Expr:
        """Which of the rows below the last full one are notes, or settings with their names."""
        line, data, worded = pl.col("line"), pl.col("data"), pl.col("worded")
        faulty = pl.col("fault").is_not_null()
        note = ~data & (faulty | (pl.col("filled") < 2))
        blank = (line - line.shift(fill_value=self._last_line) > self._step).cum_max()
        titled = note.cum_max()
        if self._shape.sample[0].kinds[0] == "w":  # The table's own rows begin with names too.
            apart = (blank & titled) | ((blank | titled) & (pl.col("fault") < 0))
        else:
            apart = blank | titled
            if not any(column.verbatim for _, column in self._shape.chosen):  # As unknowns are.
                apart |= (worded & faulty).sum() > 1
        footnote = (note | (worded & faulty & apart)).fill_null(value=False)
        return footnote & (bool(self._last_line) or rows["data"].any())

    def _of_this_table(
        self, rows: pl.DataFrame, cells: Cells, parsed: Mapping[int, Parsed]
    ) -> pl.DataFrame:
        """The rows, here and waiting, without repeats of the header and without later tables."""
        x, y = parsed[self._x].values, parsed[self._y].values
        repeats: list[int] = []
        keep = pl.lit(value=True)
        for gap in self._stack.gaps(cells, x.is_not_null() & y.is_not_null(), x):
            if gap.repeats:
                repeats += gap.lines
            elif self._settings.table:
                keep, self._ended = pl.col("line") < gap.lines[0], True
                break
            else:
                above = len(tables_above(self._shape.grid.sample, self._shape.sample[0].line)) + 1
                place = self._shape.grid.place(gap.lines[0])
                raise InputError(say.ANOTHER_TABLE(place=place, above=above, below=above + 1))
        if not (repeats or self._ended):
            return rows
        self.leave_out(say.REPEATED_HEADER, pl.Series(repeats))
        keep &= ~pl.col("line").is_in(repeats)
        self._waiting = [waiting.filter(keep) for waiting in self._waiting]
        return rows.filter(keep)

    def _judged(self, cells: Cells, parsed: Mapping[int, Parsed]) -> pl.DataFrame:
        """The rows that are not blank, comments or totals, each with its first fault."""
        lines = pl.Series(cells.lines)
        x, y = (parsed[at].values.is_not_null() for at in (self._x, self._y))
        data = x | y
        columns = {"line": lines, "data": data, "full": x & y}
        faults = [pl.lit(None, pl.Int32)]
        if cells.ragged is not None:
            faults.append(pl.when(cells.ragged).then(_RAGGED))
        if cells.short is not None:
            faults.append(pl.when(cells.short & data).then(_SHORT))
        for at, (values, bad, digits) in parsed.items():
            columns[f"value {at}"] = values
            if digits is not None:
                columns[f"digits {at}"] = digits
            if bad is not None:
                columns[f"cell {at}"], columns[f"bad {at}"] = cells.columns[at], bad
                faults.append(pl.when(bad).then(at))
        labelled = cells.marked and not self._settings.keep_totals
        label = self._row_labels.of(cells).fill_null(0) if labelled else pl.lit(0)
        rows = pl.DataFrame(columns).with_columns(fault=pl.coalesce(faults), label=label)
        # With a label in place of x or y, a summary could not be taken for a point.
        summary = (rows["label"] == Label.SUMMARY) & (~rows["full"] | rows["fault"].is_not_null())
        self.leave_out(say.TOTALS, lines.filter(summary & data))
        if self._shape.grid.names is not None:
            return rows.filter(~summary)

        filled = cells.count(_FILLED) if not data.all() else data.cast(pl.Int64)
        # Numbers with the wrong separator between them are a row of data, and no footnote.
        unsplit = ~data & (filled == 1) & (cells.count(whole(UNSPLIT), [0]) > 0)
        fault = pl.when(unsplit).then(_RAGGED).otherwise("fault")
        worded = cells.count(WORD, [0]) > 0
        rows = rows.with_columns(filled=filled, data=data | unsplit, fault=fault, worded=worded)
        keep = (data | (filled > 0)) & ~summary
        if cells.marked and self._shape.comments:
            first = cells.columns[0]
            # "#####" beside a value is how a spreadsheet shows a number that is too wide.
            hidden = first.str.contains(whole("###+")) & data
            comment = first.str.contains(r"^\s*#") & ~first.str.contains(whole(MISSING)) & ~hidden
            self.leave_out(say.COMMENTS, lines.filter(keep & comment & data))
            keep &= ~comment.fill_null(value=False)
        return rows.filter(keep)

    @cached_property
    def _row_labels(self) -> RowLabels:
        keys = [at for at, column in self._shape.chosen if column.groups]
        return RowLabels(self._shape.sample, self._shape.width, self._x, self._y, keys)

    def _batch(self, rows: pl.DataFrame) -> Batch:
        faulty = rows["fault"].is_not_null()
        if faulty.any() and not self._defer:
            self._refuse(rows.filter(faulty))
            rows, faulty = rows.filter(~faulty), faulty.clear()
        values, digits = (
            {
                label: blanked(cells, self._spoiled(rows, [at])) if faulty.any() else cells
                for at, label in self._labels.items()
                if (cells := rows.get_column(f"{kind} {at}", default=None)) is not None
            }
            for kind in ("value", "digits")
        )
        return Batch(values, digits, rows["line"], rows)

    @staticmethod
    def _spoiled(rows: pl.DataFrame, positions: Sequence[int]) -> pl.Series:
        """The rows that have a bad cell in one of these columns, or the wrong number of cells."""
        bad = [f"bad {at}" for at in positions if f"bad {at}" in rows]
        spoiled = pl.any_horizontal(pl.col("fault") < 0, *bad).fill_null(value=False)
        return rows.select(spoiled).to_series()

    def _refuse(self, faulty: pl.DataFrame) -> None:
        if faulty.height and not self._settings.skip_bad_rows:
            raise InputError(self._fault(faulty))
        self.leave_out(say.SKIPPED, faulty["line"])

    def _fault(self, faulty: pl.DataFrame) -> Phrase:
        at, place = faulty["fault"][0], self._shape.grid.place(faulty["line"][0])
        if at == _SHORT:
            return say.SHORT(place=place)
        if at == _RAGGED:
            return say.RAGGED(place=place, width=self._shape.width)
        cell = with_point(faulty[f"cell {at}"][:1])[0].strip()
        fault = self._forms[at].fault(cell)
        if fault is say_cells.NOT_A_NUMBER and at == self._x:
            fault = say_cells.NOT_AN_X
        problem = say_cells.BAD_VALUE(cell=quoted(cell), fault=fault)
        return say.BAD_CELL(place=place, column=quoted(self._labels[at]), problem=problem)


def _keys(keys: pl.Series) -> Parsed:
    def trimmed(some: pl.Series) -> pl.Series:
        return with_point(some.str.strip_chars()).replace("", None)

    return Parsed(respelled(keys, trimmed) if keys.dtype == pl.String else keys)
