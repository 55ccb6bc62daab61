"""Delimited text as a grid."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import polars as pl

from leastline.errors import InputError
from leastline.files.grid import SAMPLE_LINES, Block, Cells, Grid, Words
from leastline.files.records import OpenQuote, best_split, is_aligned, one_byte, records
from leastline.files.settings import MAX_LINE_BYTES, Settings
from leastline.files.summaries import SUMMARY_WORDS
from leastline.files.text import line_count
from leastline.messages import files as say

_BLOCK_CELLS = 1 << 20
_LEAST_BLOCK_ROWS = 256


class Delimited(Grid):
    def __init__(self, pieces: Iterator[bytes], title: Words, settings: Settings) -> None:
        self.title = title
        self._first = settings.header_row or 1
        pieces = _without_lines(pieces, self._first - 1)
        head = b""
        while line_count(head) < SAMPLE_LINES and len(head) < MAX_LINE_BYTES:
            if (piece := next(pieces, None)) is None:
                break
            head += piece
        self._pieces = chain([head], pieces)
        sample = head[: _after_lines(head, SAMPLE_LINES)]
        split = best_split(sample, self._first, settings.separator, title)
        self.separator: str = split.separator
        self.sample = split.rows

    def blocks(self, start: int, width: int, positions: Sequence[int]) -> Iterator[Block]:
        aligned = is_aligned(self.separator)
        # Polars takes the number of columns from the first line. One more shows any overflow.
        names = [str(position) for position in range(width + 1)]
        line, unfinished = start, b""
        for piece, count in _bounded(_without_lines(self._pieces, start - self._first), width):
            if not unfinished and piece.isspace():
                line += count
                continue
            piece, separator = one_byte(piece, self.separator)
            if not unfinished and _regular(piece, separator):
                header = f"{separator.join(names)}\n".encode()
                yield Lines(header + piece, range(line, line + count), separator, width, aligned)
                line += count
                continue
            piece = unfinished + piece
            found, end = [], line + line_count(piece)
            try:
                for record in records(piece, separator, line):
                    found.append(record)
            except OpenQuote as quote:
                end = quote.line
                if quote.swallows or len(unfinished) > MAX_LINE_BYTES:
                    raise InputError(say.OPEN_QUOTE(place=self.place(end))) from None
            if found:
                yield _from_records(found, width, aligned)
            line, unfinished = end, piece[_after_lines(piece, end - line) :]
        if unfinished:
            raise InputError(say.OPEN_QUOTE(place=self.place(line)))


@dataclass(frozen=True)
class Lines:
    """Records of one line each that keep to RFC 4180, under a header of column positions."""

    text: bytes
    lines: range
    separator: str
    width: int
    aligned: bool

    def whole(self) -> Cells:
        frame = self._parse(dict.fromkeys(range(self.width + 1), pl.String()), ".")
        return _cells(frame, self.lines, self.aligned, self._marked)

    def glance(self, dtypes: Mapping[int, pl.DataType], mark: str) -> Cells | None:
        if self._marked:
            return None
        if mark == "," and b"." in self.text:  # Polars would take a point for a decimal mark too.
            dtypes = {at: pl.String() if kind.is_float() else kind for at, kind in dtypes.items()}
        last = {self.width - 1: pl.String()} if self.aligned else {}
        try:
            # Overflow is rare, so the cheapest type serves: text in it fails the whole parse.
            frame = self._parse({**last, **dtypes, self.width: pl.UInt8()}, mark)
        except pl.exceptions.ComputeError:
            return None
        cells = _cells(frame, self.lines, self.aligned, marked=False)
        floats = (column for column in cells.columns.values() if column.dtype.is_float())
        return None if cells.ragged is not None or any(map(self._clipped, floats)) else cells

    def _parse(self, dtypes: Mapping[int, pl.DataType], mark: str) -> pl.DataFrame:
        return pl.read_csv(
            self.text,
            columns=sorted(dtypes),
            schema={str(at): dtypes.get(at, pl.String()) for at in range(self.width + 1)},
            separator=self.separator,
            quote_char='"' if b'"' in self.text else None,
            decimal_comma=mark == ",",
            truncate_ragged_lines=True,
        )

    @cached_property
    def _has_letters(self) -> bool:
        return bool(np.frombuffer(self.text, np.uint8).max() >= ord("A"))

    @cached_property
    def _marked(self) -> bool:
        if b"#" in self.text and _mentions(self.text, r'\n[ "]*#'):
            return True
        return self._has_letters and _mentions(self.text, SUMMARY_WORDS)

    def _clipped(self, floats: pl.Series) -> bool:
        """Whether an exponent beyond the range of float64 may have given infinity or 0."""
        if not self._has_letters:
            return False
        values = floats.to_numpy()
        tiny = (values == 0).any() and _mentions(self.text, "[eE]-[0-9]{3}")
        return bool(tiny or np.isinf(values).any())


def _cells(frame: pl.DataFrame, lines: range | pl.Series, aligned: bool, marked: bool) -> Cells:
    *columns, overflow = frame.get_columns()
    ragged = None
    if aligned or overflow.null_count() < len(overflow):
        ragged = (overflow.cast(pl.String).str.strip_chars() != "").fill_null(False)
        if aligned:  # Nothing shows which of a short row's cells is the absent one.
            ragged |= columns[-1].is_null()
    found = {int(column.name): column.rechunk() for column in columns}
    return Cells(found, lines, ragged if ragged is not None and ragged.any() else None, marked)


def _from_records(found: list[tuple[int, list[str]]], width: int, aligned: bool) -> Cells:
    rows = [
        [*cells[:width], *[None] * (width - len(cells)), "".join(cells[width:])]
        for _, cells in found
    ]
    columns = enumerate(zip(*rows, strict=True))
    frame = pl.DataFrame([pl.Series(str(at), cells, pl.String) for at, cells in columns])
    return _cells(frame, pl.Series([line for line, _ in found]), aligned, marked=True)


def _regular(piece: bytes, separator: str) -> bool:
    """Whether each quote is part of a cell that is quoted as a whole, within one line."""
    if b'"' not in piece:
        return True
    ends = rf"\x{ord(separator):02x}\n"
    return _mentions(piece, rf'\A(?:(?:(?:"[^"\n]*")+|[^"{ends}]*)[{ends}])*\z')


def _mentions(text: bytes, pattern: str) -> bool:
    return bool(pl.Series([text]).cast(pl.String).str.contains(pattern).item())


def _after_lines(piece: bytes, count: int) -> int:
    """The offset that follows this many lines, or all that there are."""
    match = re.match(rb"(?:[^\n]*+\n){0,%d}+" % count, piece)
    return match.end() if match else 0


def _without_lines(pieces: Iterator[bytes], count: int) -> Iterator[bytes]:
    for piece in pieces:
        if count > 0:
            present = line_count(piece)
            piece, count = piece[_after_lines(piece, min(count, present)) :], count - present
        if piece:
            yield piece


def _bounded(pieces: Iterable[bytes], width: int) -> Iterator[tuple[bytes, int]]:
    """Pieces with their numbers of lines, halved until short lines cannot fill a huge frame."""
    for piece in pieces:
        count = line_count(piece)
        if count <= max(_BLOCK_CELLS // (width + 1), _LEAST_BLOCK_ROWS):
            yield piece, count
        else:
            middle = (piece.rfind(b"\n", 0, len(piece) // 2) + 1) or piece.find(b"\n") + 1
            yield from _bounded([piece[:middle], piece[middle:]], width)
