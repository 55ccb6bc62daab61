"""Formats that name their own columns, as grids: Parquet, Arrow and JSON Lines."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from leastline.errors import InputError
from leastline.files.grid import SAMPLE_LINES, Block, Cells, Grid, Words, check_width, sampled
from leastline.files.row_labels import LABEL_WORDS
from leastline.files.spelling import RAISED_POINT, TINY_EXPONENT, whole
from leastline.files.text import line_count, mentions
from leastline.files.total_arithmetic import EDGE_ROWS
from leastline.messages import files as say
from leastline.messages import formats as say_formats
from leastline.messages.text import printable, quoted

_BATCH_ROWS = 1 << 19
_SAMPLE_ROWS = 200
_LABELLED_ROWS = 10_000  # In longer files, columns that are not chosen cost too much to read.
_PIECE = pl.col("piece")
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


class _Number(str):
    """A JSON number as it was typed."""


class JsonLines(Grid):
    """Numbers keep their digits, and get a raised point: text may use "." in another way."""

    def __init__(self, pieces: Iterator[bytes], title: Words) -> None:
        self.title = title
        head = next(pieces)
        self._pieces = chain([head], pieces)
        objects = dict(_objects(head.split(b"\n")[:SAMPLE_LINES], 1, title))
        self.names: list[str] = list(dict.fromkeys(chain.from_iterable(objects.values())))
        check_width(len(self.names), title)
        rows = ((line, [_text(row.get(n)) for n in self.names]) for line, row in objects.items())
        self.sample = sampled(rows)

    def blocks(self, start: int, width: int, positions: Sequence[int]) -> Iterator[Block]:
        worded = {at for row in self.sample for at, kind in enumerate(row.kinds) if kind == "w"}
        for piece in self._pieces:
            marked = bool(worded) and mentions(piece, f': *"(?:{LABEL_WORDS})"')
            chosen = sorted({*positions, *worded}) if marked else positions
            lines = range(start, start + line_count(piece))
            yield _Objects(piece, lines, {at: self.names[at] for at in chosen}, self.title, marked)
            start = lines.stop


@dataclass(frozen=True)
class _Objects:
    text: bytes
    lines: range
    names: Mapping[int, str]
    title: Words
    marked: bool

    def whole(self) -> Cells:
        names = list(self.names.values())
        lines: range | pl.Series = self.lines
        if (columns := _parsed(self.text, names, len(lines), {})) is None:
            objects = dict(_objects(self.text.split(b"\n"), self.lines.start, self.title))
            texts = ([_text(row.get(name)) for row in objects.values()] for name in names)
            columns = [pl.Series(cells, dtype=pl.String) for cells in texts]
            lines = pl.Series(list(objects), dtype=pl.Int64)
        return Cells(dict(zip(self.names, columns, strict=True)), lines, marked=self.marked)

    def glance(self, dtypes: Mapping[int, pl.DataType], mark: str) -> Cells | None:
        """Polars takes only a bare number for a number, but lets a tiny one become 0."""
        if self.marked or mentions(self.text, TINY_EXPONENT):
            return None
        numeric = {self.names[at]: dtype for at, dtype in dtypes.items() if dtype.is_numeric()}
        columns = _parsed(self.text, list(self.names.values()), len(self.lines), numeric)
        return Cells(dict(zip(self.names, columns, strict=True)), self.lines) if columns else None


def _objects(lines: list[bytes], first: int, file: Words) -> Iterator[tuple[int, dict[str, Any]]]:
    decode = json.JSONDecoder(parse_float=_Number, parse_int=_Number, parse_constant=_Number).decode
    for number, line in enumerate(lines, first):
        if line.strip():
            try:
                value = decode(line.decode())
            except (ValueError, RecursionError):
                value = None
            if not isinstance(value, dict):
                place = JsonLines.row_word(file=file, line=number)
                raise InputError(say_formats.NOT_JSON_LINES(place=place))
            yield number, value


def _parsed(
    piece: bytes, names: list[str], count: int, numeric: Mapping[str, pl.DataType]
) -> list[pl.Series] | None:
    """The columns as Python would give them, only sooner. None where that is not certain.

    Polars reads a number before it makes text of it, so the digits of all but the `numeric`
    columns come from the piece itself.
    """
    text = pl.DataFrame({"piece": [piece]}).cast(pl.String)
    uses = text.select(
        (_PIECE.str.count_matches(_pair(name)) if name in numeric else _typed_values(name)).alias(
            str(at)
        )
        for at, name in enumerate(names)
    )
    found = dict(zip(names, (column[0] for column in uses), strict=True))
    schema: dict[str, pl.DataType] = {}
    for name, typed in found.items():
        if name in numeric:
            schema[name] = numeric[name]
        elif typed.is_in(["[", "{"]).any():
            return None
        else:
            schema[name] = (
                pl.String() if typed.is_in(['"', "true", "false"]).any() else pl.Float64()
            )
    try:
        frame = pl.read_ndjson(piece, schema=schema)
    except pl.exceptions.PolarsError:
        return None
    # A key may also stand in an inner object or twice, or be spelled with other escapes.
    expected = [typed if name in numeric else len(typed) for name, typed in found.items()]
    if frame.height != count or [cells.count() for cells in frame] != expected:
        return None
    return [
        cells.alias("").rechunk() if name in numeric else _with_digits(cells, typed)
        for cells, (name, typed) in zip(frame, found.items(), strict=True)
    ]


def _with_digits(cells: pl.Series, typed: pl.Series) -> pl.Series:
    bare = typed != '"'
    if bare.sum() == len(cells):
        return typed
    rows = cells.is_not_null().arg_true().filter(bare)
    return cells.alias("").cast(pl.String).scatter(rows, typed.filter(bare))


def _spellings(name: str) -> set[str]:
    return {json.dumps(name), json.dumps(_text(name), ensure_ascii=False)}


def _pair(name: str) -> str:
    """The pattern of this key with a number or a truth, or with the start of another value."""
    key = "|".join(map(pl.escape_regex, _spellings(name)))
    return rf'(?:{key})[ \t]*:[ \t]*(?:[-+.0-9eE]+|true|false|["\[{{])'


def _typed_values(name: str) -> pl.Expr:
    """What follows each use of this key."""
    value = pl.element()
    for spelling in _spellings(name):
        value = value.str.strip_prefix(spelling)
    return _PIECE.str.extract_all(_pair(name)).list.eval(
        value.str.strip_chars_start(": \t").str.replace(".", RAISED_POINT, literal=True)
    )


def _text(value: object) -> str:
    if isinstance(value, _Number):
        return value.replace(".", RAISED_POINT)
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value)
    return text.encode(errors="replace").decode()  # JSON can spell half a surrogate pair.
