"""Formats that name their own columns, as grids: Parquet, Arrow and JSON Lines."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from leastline.errors import InputError
from leastline.files.grid import SAMPLE_LINES, Block, Cells, Grid, Words, check_width, sampled
from leastline.files.text import line_count
from leastline.messages import files as say
from leastline.messages import formats as say_formats
from leastline.messages.text import printable

_BATCH_ROWS = 1 << 19
_SAMPLE_ROWS = 200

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
        with self._reading():
            self._frame = SCANS[format](path.resolve())
            self.names = self._frame.collect_schema().names()
            check_width(len(self.names), title)
            self._height = self._frame.select(pl.len()).collect().item()
            head = self._frame.head(_SAMPLE_ROWS).collect()
        self.sample = sampled(enumerate(zip(*map(_examples, head), strict=True), 1))

    def blocks(self, start: int, width: int, positions: Sequence[int]) -> Iterator[Block]:
        with self._reading():
            for frame in self._frame.select(pl.nth(positions)).collect_batches(
                chunk_size=_BATCH_ROWS
            ):
                columns = dict(zip(positions, map(_decoded, frame), strict=True))
                yield Cells(columns, range(start, start + frame.height))
                start += frame.height
                self._report((start - 1) / max(self._height, 1))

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
    return column.cast(pl.String) if column.dtype in (pl.Categorical, pl.Enum, pl.Null) else column


def _examples(column: pl.Series) -> list[str]:
    """Text of the same kind as each value."""
    column = _decoded(column)
    if column.dtype == pl.String:
        return column.fill_null("").to_list()
    example = "0" if column.dtype.is_numeric() else "1970-01-01"
    usable = column.dtype.is_numeric() or column.dtype.is_temporal()
    return [example if usable else "other"] * len(column)


class JsonLines(Grid):
    def __init__(self, pieces: Iterator[bytes], title: Words) -> None:
        self.title = title
        head = next(pieces)
        self._pieces = chain([head], pieces)
        objects = dict(self._objects(head.split(b"\n")[:SAMPLE_LINES], 1))
        self.names: list[str] = list(dict.fromkeys(chain.from_iterable(objects.values())))
        check_width(len(self.names), title)
        rows = ((line, [_text(row.get(n)) for n in self.names]) for line, row in objects.items())
        self.sample = sampled(rows)

    def blocks(self, start: int, width: int, positions: Sequence[int]) -> Iterator[Block]:
        names = [self.names[position] for position in positions]
        for piece in self._pieces:
            lines: range | pl.Series = range(start, start + line_count(piece))
            # Polars reads a number before it makes text of it, so the first piece, which may be
            # the whole of a small file, keeps its digits by way of Python.
            frame = None if start == 1 else _parsed(piece, names)
            if frame is None or frame.height != len(lines):
                objects = dict(self._objects(piece.split(b"\n"), start))
                texts = {n: [_text(row.get(n)) for row in objects.values()] for n in names}
                frame = pl.DataFrame(texts, dict.fromkeys(names, pl.String))
                lines = pl.Series(list(objects), dtype=pl.Int64)
            yield Cells(dict(zip(positions, frame, strict=True)), lines)
            start += line_count(piece)

    def _objects(self, lines: list[bytes], first: int) -> Iterator[tuple[int, dict[str, Any]]]:
        decode = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str).decode
        for number, line in enumerate(lines, first):
            if line.strip():
                try:
                    value = decode(line.decode())
                except (ValueError, RecursionError):
                    value = None
                if not isinstance(value, dict):
                    raise InputError(say_formats.NOT_JSON_LINES(place=self.place(number)))
                yield number, value


def _parsed(piece: bytes, names: list[str]) -> pl.DataFrame | None:
    try:
        return pl.read_ndjson(piece, schema=dict.fromkeys(names, pl.String))
    except pl.exceptions.PolarsError:
        return None


def _text(value: Any) -> str:
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value)
    return text.encode(errors="replace").decode()  # JSON can spell half a surrogate pair.
