"""Parquet and Arrow as grids."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from leastline.errors import InputError
from leastline.files.grid import Block, Cells, Grid, Words, check_width, sampled
from leastline.files.row_labels import LABEL_WORDS
from leastline.files.spelling import whole
from leastline.files.total_arithmetic import EDGE_ROWS
from leastline.messages import files as say
from leastline.messages import formats as say_formats
from leastline.messages.text import printable, quoted

_BATCH_ROWS = 1 << 19
_SAMPLE_ROWS = 200
_LABELLED_ROWS = 10_000  # In longer files, columns that are not chosen cost too much to read.
_LAST_TICK = 2**63 - 1
_TEXTS = pl.String, pl.Categorical, pl.Enum, pl.Null
# Without these, Polars opens no file with an interval or a zone such as +05:30 in any column.
_LENIENCE = "POLARS_IGNORE_TIMEZONE_PARSE_ERROR", "POLARS_IMPORT_INTERVAL_AS_STRUCT"

SCANS: dict[str, Callable[[Path], pl.LazyFrame]] = {
    "Parquet": lambda path: pl.scan_parquet(path, glob=False, hive_partitioning=False),
    "Arrow": lambda path: pl.scan_ipc(path, glob=False, hive_partitioning=False),
    "Arrow stream": lambda path: pl.read_ipc_stream(path.read_bytes()).lazy(),
}


class Columnar(Grid):
    typed_by_hand = False
    row_word = say.ROW

    def __init__(self, path: Path, format: str, title: Words, report: Callable[[float], None]):
        self.title, self._format, self._report = title, format, report
        for switch in _LENIENCE:
            os.environ.setdefault(switch, "1")
        pl.Config.reload_env_vars()
        with self._reading():
            self._frame = SCANS[format](path.resolve())
            schema = self._frame.collect_schema()
            self.names: list[str] = schema.names()
            check_width(len(self.names), title)
            self._height = self._frame.select(pl.len()).collect().item()
        self._worded = [at for at, dtype in enumerate(schema.dtypes()) if dtype in _TEXTS]
        texts, rows = self._texts(self._worded, 0, _SAMPLE_ROWS), min(self._height, _SAMPLE_ROWS)
        head = (texts.get(at, [_example(dtype)] * rows) for at, dtype in enumerate(schema.dtypes()))
        self.sample = sampled(enumerate(zip(*head, strict=True), 1))

    def blocks(self, start: int, width: int, positions: Sequence[int]) -> Iterator[Block]:
        with self._reading():
            for frame in self._frame.select(pl.nth(positions)).collect_batches(
                chunk_size=_BATCH_ROWS
            ):
                columns = dict(zip(positions, map(_decoded, frame), strict=True))
                for at, column in columns.items():
                    self._check_times(column, self.names[at], start)
                yield self._with_labels(Cells(columns, range(start, start + frame.height)))
                start += frame.height
                self._report((start - 1) / max(self._height, 1))

    def _with_labels(self, cells: Cells) -> Cells:
        """A block with the text of the file's first and last rows, where summaries stand."""
        first, count = cells.lines[0] - 1, len(cells.lines)
        if not self._worded or (first and first + count < self._height):
            return cells
        rows = count if self._height <= _LABELLED_ROWS else min(count, EDGE_ROWS)
        columns = dict.fromkeys(self._worded, pl.Series(dtype=pl.String).clear(count))
        for skipped in {0, count - rows}:
            for at, texts in self._texts(self._worded, first + skipped, rows).items():
                columns[at] = columns[at].clone().scatter(range(skipped, skipped + rows), texts)
        marked = any(
            c.drop_nulls().str.contains(whole(LABEL_WORDS)).any() for c in columns.values()
        )
        return Cells(columns | dict(cells.columns), cells.lines, marked=True) if marked else cells

    def _texts(self, positions: list[int], first: int, rows: int) -> dict[int, list[str]]:
        """Rows of those columns of text that can be read. The others matter only if chosen."""
        try:
            frame = self._frame.select(pl.nth(positions)).slice(first, rows).collect()
        except pl.exceptions.PolarsError:
            each = (self._texts([at], first, rows) for at in positions if len(positions) > 1)
            return {at: cells for some in each for at, cells in some.items()}
        cells = (_decoded(column).fill_null("").to_list() for column in frame)
        return dict(zip(positions, cells, strict=True))

    def _check_times(self, column: pl.Series, name: str, start: int) -> None:
        """Polars gives the last nanosecond that it has for an INT96 time beyond its range."""
        if isinstance(column.dtype, pl.Datetime) and column.dtype.time_unit == "ns":
            ticks = column.to_physical()
            if (clamped := (ticks >= _LAST_TICK) | (ticks <= -_LAST_TICK)).any():
                place = self.place(start + clamped.arg_true()[0])
                raise InputError(say_formats.TIME_OUT_OF_RANGE(place=place, column=quoted(name)))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            format = say.A_TYPED_FILE(name=self._format)
            reason = printable(str(error).partition("\n")[0])
            raise InputError(say.DAMAGED(file=self.title, format=format, reason=reason)) from None


def _decoded(column: pl.Series) -> pl.Series:
    column = column.alias("")  # Polars would take a name such as * for a pattern.
    dtype = column.dtype
    if isinstance(dtype, pl.Datetime) and (dtype.time_zone or "").startswith(("+", "-")):
        return column.to_physical().cast(pl.Datetime(dtype.time_unit, "UTC"))
    return column.cast(pl.String) if dtype in _TEXTS else column


def _example(dtype: pl.DataType) -> str:
    """Text of the same kind as a value."""
    return "0" if dtype.is_numeric() else "1970-01-01" if dtype.is_temporal() else "other"
