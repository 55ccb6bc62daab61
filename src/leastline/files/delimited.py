"""Delimited text as a grid."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl

from leastline.errors import InputError
from leastline.files.grid import SAMPLE_LINES, Block, Cells, Grid, Row, Words
from leastline.files.row_labels import CLOSING_WORDS, SUMMARY_WORDS
from leastline.files.settings import MAX_LINE_BYTES, Settings
from leastline.files.spelling import MISSING, TINY_EXPONENT, whole
from leastline.files.spool import Spool
from leastline.files.text_records import (
    REMARK,
    SCALE,
    OpenQuote,
    best_split,
    byte_count,
    is_aligned,
    line_count,
    mentions,
    one_byte,
    records,
)
from leastline.messages import files as say

_BLOCK_CELLS = 1 << 20
_LEAST_BLOCK_ROWS = 256
_TAIL_BYTES = 2048
_REMARK_NAME = re.compile("(?i)note|remark|comment|memo|備考|メモ|コメント|注記")


class Delimited(Grid):
    def __init__(self, pieces: Iterator[bytes], title: Words, settings: Settings) -> None:
        self.title, self._given = title, settings.separator
        self._first = settings.header_row or 1
        pieces = _without_lines(pieces, self._first - 1)
        self._again: Iterator[bytes] = iter(())
        if settings.table:  # The search for a table reads through it, and a pipe cannot go back.
            spool = Spool[bytes]()
            self._again, pieces = chain(spool, pieces), spool.keeping(pieces)
        self._start(pieces)
        self.in_memory = isinstance(self._pieces, list) and not settings.table

    def narrow(self, start: int, stop: int | None) -> None:
        pieces = _without_lines(self._again, start - self._first)
        self._first = start
        self._start(pieces if stop is None else _first_lines(pieces, stop - start))

    def _start(self, pieces: Iterator[bytes]) -> None:
        head, ended = b"", False
        while not ended and line_count(head) < SAMPLE_LINES and len(head) < MAX_LINE_BYTES:
            piece = next(pieces, None)
            head, ended = head + (piece or b""), piece is None
        self._pieces: Iterable[bytes] = [head] if ended else chain([head], pieces)
        sample = head[: _after_lines(head, SAMPLE_LINES)]
        split = best_split(sample, self._first, self._given, self.title)
        self.separator: str = split.separator
        self.sample = split.rows

    def records(self) -> Iterator[tuple[int, Sequence[str]]]:
        line = self._first
        try:
            for piece in self._pieces:
                yield from records(*one_byte(piece, self.separator), line)
                line += line_count(piece)
        except OpenQuote as quote:
            raise InputError(say.OPEN_QUOTE(place=self.place(quote.line))) from None

    def blocks(self, start: int, width: int, positions: Sequence[int]) -> Iterator[Block]:
        aligned = is_aligned(self.separator)
        size = _RowSize(_least_cells(self.sample, start, width, aligned=aligned), width, aligned)
        line, unfinished = start, b""
        for piece, count in _bounded(_without_lines(self._pieces, start - self._first), width):
            if not unfinished and piece.isspace():
                line += count
                continue
            piece, separator = one_byte(piece, self.separator)
            quoted = b'"' in piece
            if not unfinished and (not quoted or _regular(piece, separator)):
                yield Lines(piece, range(line, line + count), separator, size, quoted)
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
                yield _from_records(found, size)
            line, unfinished = end, piece[_after_lines(piece, end - line) :]
        if unfinished:
            raise InputError(say.OPEN_QUOTE(place=self.place(line)))


class _RowSize(NamedTuple):
    """How many cells a row has."""

    least: int
    width: int
    aligned: bool  # Whether an empty cell leaves no trace.


def _least_cells(sample: Sequence[Row], start: int, width: int, *, aligned: bool) -> int:
    """As many cells as most rows have, not counting remarks that several go without."""
    rows = [row for row in sample if row.line >= start and row.values]
    sizes = sorted(len(row.kinds.rstrip() if aligned else row.kinds) for row in rows) or [width]
    least = min(sizes[(len(sizes) - 1) // 2], width)
    names = [row.cell(least - 1) for row in sample if row.line < start]
    kinds = {row.kinds for row in rows}
    worded = all(f"{each}w" in kinds for each in kinds if len(each) == least - 1) and not aligned
    worded &= 4 * sizes.count(least - 1) > len(sizes)
    if sizes.count(least - 1) > 1 and (worded or any(map(_REMARK_NAME.search, names))):
        return least - 1
    return least


@dataclass(frozen=True)
class Lines:
    """Records of one line each that keep to RFC 4180."""

    text: bytes
    lines: range
    separator: str
    size: _RowSize
    quoted: bool

    def whole(self) -> Cells:
        frame = self._parse(dict.fromkeys(range(self.size.width + 1), pl.String()), ".")
        return _cells(frame, self.lines, self.size, *self._uneven(), marked=self._marked)

    def glance(self, dtypes: Mapping[int, pl.DataType], mark: str) -> Cells | None:
        if self._marked:
            return None
        if mark == "," and b"." in self.text:  # Polars would take a point for a decimal mark too.
            dtypes = {at: pl.String() if kind.is_float() else kind for at, kind in dtypes.items()}
        least, width, aligned = self.size
        # Overflow is rare, so the cheapest type serves: text in it fails the whole parse.
        last = {least - 1: pl.String(), width: pl.String()} if aligned else {width: pl.UInt8()}
        try:
            frame = self._parse(last | dict(dtypes), mark)
        except pl.exceptions.ComputeError:
            return None
        short, stray = (None, None) if self._looks_even(frame) else self._uneven()
        cells = _cells(frame, self.lines, self.size, short, stray, marked=False)
        floats = (column for column in cells.columns.values() if column.dtype.is_float())
        uneven = cells.ragged is not None or cells.short is not None
        return None if uneven or any(map(self._clipped, floats)) else cells

    def _looks_even(self, frame: pl.DataFrame) -> bool:
        """A quick look: the separators add up, and none in quotes can stand for an absent one."""
        least, width, _ = self.size
        last = frame.get_column(str(width - 1), default=None)
        filled = last is not None and not last.has_nulls()
        if filled and str(width) not in frame:  # Polars has refused any overflow.
            return True
        sure = least == width and (filled or not self.quoted)
        return sure and byte_count(self.text, ord(self.separator)) == len(self.lines) * (width - 1)

    def _uneven(self) -> tuple[pl.Series | None, pl.Series | None]:
        """The rows with too few separators, and those with text beyond an empty cell of overflow.

        To Polars, an absent cell is an empty one, and the first cell of overflow is the last.
        """
        least, width, aligned = self.size
        if aligned:
            return None, None
        codes = np.frombuffer(self.text, np.uint8)
        marks, ends = (np.flatnonzero(codes == ord(each)) for each in (self.separator, "\n"))
        if self.quoted:
            marks = marks[np.searchsorted(np.flatnonzero(codes == ord('"')), marks) % 2 == 0]
        counts = np.diff(after := np.searchsorted(marks, ends), prepend=0)
        if (stray := counts > width).any():
            filled = np.flatnonzero(~np.isin(codes, list(f'{self.separator} \t"'.encode())))
            beyond = marks[(after - counts)[stray] + width]
            stray[stray] = filled[np.searchsorted(filled, beyond)] < ends[stray]
        return pl.Series(counts < least - 1), pl.Series(stray)

    def _parse(self, dtypes: Mapping[int, pl.DataType], mark: str) -> pl.DataFrame:
        width = self.size.width
        schema = {str(at): dtypes.get(at, pl.String()) for at in range(width + 1)}
        quote, comma = '"' if self.quoted else None, mark == ","
        read = partial(pl.read_csv, separator=self.separator, quote_char=quote, decimal_comma=comma)
        # Asked for every column, Polars refuses overflow by itself, which spares a copy of the
        # text. It gives other first bytes a meaning: a blank line, or the mark of a compression.
        if len(dtypes) > width and dtypes[width] != pl.String and self.text[0] in b"-0123456789":
            with suppress(pl.exceptions.PolarsError):
                own = dict(list(schema.items())[:width])
                return read(self.text, has_header=False, schema=own, truncate_ragged_lines=False)
        # Polars takes the number of columns from the first line. One more shows any overflow.
        text = f"{self.separator.join(schema)}\n".encode() + self.text
        return read(text, columns=sorted(dtypes), schema=schema, truncate_ragged_lines=True)

    @cached_property
    def _has_letters(self) -> bool:
        return bool(np.frombuffer(self.text, np.uint8).max() >= ord("A"))

    @cached_property
    def _marked(self) -> bool:
        if b"#" in self.text and mentions(self.text, r'(?m)^[ "]*#'):
            return True
        if not self._has_letters:
            return False
        cut = len(self.text) > _TAIL_BYTES
        tail = b"\n".join(self.text[-_TAIL_BYTES:].splitlines()[cut:][-2:])
        return mentions(self.text, SUMMARY_WORDS) or mentions(tail, CLOSING_WORDS)

    def _clipped(self, floats: pl.Series) -> bool:
        """Whether an exponent beyond the range of float64 may have given infinity or 0."""
        if not self._has_letters:
            return False
        values = floats.to_numpy()
        tiny = (values == 0).any() and mentions(self.text, TINY_EXPONENT)
        return bool(tiny or np.isinf(values).any())


def _cells(
    frame: pl.DataFrame,
    lines: range | pl.Series,
    size: _RowSize,
    short: pl.Series | None,
    stray: pl.Series | None = None,
    *,
    marked: bool,
) -> Cells:
    found = {int(column.name): column.rechunk() for column in frame}
    overflow, ragged = found.pop(size.width, pl.Series()), stray
    if size.aligned or overflow.count():
        overflow = overflow.cast(pl.String).str.strip_chars()
        ragged = (overflow != "").fill_null(value=False) | (False if stray is None else stray)
    if size.aligned and ragged is not None:
        flag = overflow.str.contains("^[A-Z]$")  # More likely than a unit, on some rows only.
        remarks = overflow.str.contains(f"^{REMARK}") & (
            flag | ~overflow.str.contains(whole(SCALE))
        )
        # Nothing shows which of a short row's cells is the absent one.
        last = found[size.least - 1]
        ragged = (ragged & ~remarks.fill_null(value=False)) | last.is_null()
        if size.least < size.width and last.dtype == pl.String:  # A remark may have moved up.
            worded = last.str.contains(r"^\p{L}+$") & ~last.str.contains(whole(MISSING))
            ragged |= worded.fill_null(value=False) & (worded.mean() < 0.5)  # type: ignore[operator]
    return Cells(found, lines, _if_any(ragged), marked, _if_any(short))


def _if_any(rows: pl.Series | None) -> pl.Series | None:
    return rows if rows is not None and rows.any() else None


def _from_records(found: list[tuple[int, list[str]]], size: _RowSize) -> Cells:
    width = size.width
    rows = [
        [*cells[:width], *[None] * (width - len(cells)), next(filter(str.strip, cells[width:]), "")]
        for _, cells in found
    ]
    columns = enumerate(zip(*rows, strict=True))
    frame = pl.DataFrame([pl.Series(str(at), cells, pl.String) for at, cells in columns])
    short = pl.Series([len(cells) < size.least for _, cells in found])
    return _cells(frame, pl.Series([line for line, _ in found]), size, short, marked=True)


def _regular(piece: bytes, separator: str) -> bool:
    """Whether each quote is part of a cell that is quoted as a whole, within one line."""
    ends = rf"\x{ord(separator):02x}\n"
    return mentions(piece, rf'\A(?:(?:(?:"[^"\n]*")+|[^"{ends}]*)[{ends}])*\z')


def _after_lines(piece: bytes, count: int) -> int:
    """The offset that follows this many lines, or all that there are."""
    match = re.match(rb"(?:[^\n]*+\n){0,%d}+" % count, piece)
    return match.end() if match else 0


def _without_lines(pieces: Iterable[bytes], count: int) -> Iterator[bytes]:
    for piece in pieces:
        if count > 0:
            present = line_count(piece)
            piece, count = piece[_after_lines(piece, min(count, present)) :], count - present
        if piece:
            yield piece


def _first_lines(pieces: Iterator[bytes], count: int) -> Iterator[bytes]:
    while count > 0 and (piece := next(pieces, None)) is not None:
        yield piece[: _after_lines(piece, count)]
        count -= line_count(piece)


def _bounded(pieces: Iterable[bytes], width: int) -> Iterator[tuple[bytes, int]]:
    """Pieces with their numbers of lines, halved until short lines cannot fill a huge frame."""
    for piece in pieces:
        count = line_count(piece)
        if count <= max(_BLOCK_CELLS // (width + 1), _LEAST_BLOCK_ROWS):
            yield piece, count
        else:
            middle = (piece.rfind(b"\n", 0, len(piece) // 2) + 1) or piece.find(b"\n") + 1
            yield from _bounded([piece[:middle], piece[middle:]], width)
