"""Lines of text as records of cells, and the separator that makes a table of them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl

from leastline.errors import InputError
from leastline.files.grid import Row, Words, check_width, sampled
from leastline.files.settings import MAX_LINE_BYTES, SPACES
from leastline.files.spelling import KNOWN_UNIT, is_unsplit, kind_of
from leastline.messages import Phrase
from leastline.messages import files as say

_CACHED = 1 << 18  # Bytes that can be compared and counted without leaving the cache.
GAPS = "  "  # As a separator: two spaces or more, so that a cell may hold one.
_CELL_BETWEEN = {
    GAPS: r'"[^"]*"|\S+(?: \S+)*',
    SPACES: r'"[^"]*"|[^\s(\[]\S*(?: [(\[][^\s0-9][^)\]]*[)\]])?|\S+',  # "t (s)" is one cell.
}
_CANDIDATES = ["\t", ";", "|", ",", "，", SPACES, GAPS]
# What may stand before aligned names without being a column: "# t v", or "Data: t v".
_LEAD = r"^\s*(?:#\s+|[A-Za-z]+:\s+([^0-9]*)$)"
# After an aligned row's last cell: words, but no value, and nothing that would scale one.
REMARK = r"[^\s0-9+\-−.,$€£¥]"
SCALE = (
    r"(?i:[×x*] ?10.*|[×xk%]|[ed][-+]?[0-9]+|thousand|[mb]illion|[千万億兆].?|n/?a|nan)"
    f"|{KNOWN_UNIT}"
)
_R_TABLE = re.compile(rb'(?:"[^"\n]*"[ \t,;])+"[^"\n]*"\n"[^"\n]*"[^\n]*?[ \t,;][-0-9N]')


class OpenQuote(Exception):
    """The record that starts on `line` does not end in the text given, or swallows other rows."""

    def __init__(self, line: int, *, swallows: bool = False) -> None:
        self.line, self.swallows = line, swallows


def is_aligned(separator: str | None) -> bool:
    return separator in _CELL_BETWEEN


def one_byte(piece: bytes, separator: str) -> tuple[bytes, str]:
    """The text and its separator, with tabs in place of one that is more than one byte."""
    if not is_aligned(separator):
        wide = separator.encode()
        return (piece, separator) if len(wide) == 1 else (piece.replace(wide, b"\t"), "\t")
    lines = pl.Series([piece.decode()]).str.split("\n").explode(empty_as_null=False)
    cells = lines.str.replace(_LEAD, "#${1}").str.extract_all(_CELL_BETWEEN[separator])
    return cells.list.join("\t").str.join("\n").item().encode(), "\t"


def records(piece: bytes, separator: str, first: int) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line that it starts on. Unlike Polars, this bears stray quotes."""
    csv.field_size_limit(4 * MAX_LINE_BYTES)
    lines = piece.decode().split("\n")[:-1]
    ended = chain((line + "\n" for line in lines), ["\n"])
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
    done = 0
    while done < len(lines):
        cells = next(reader)
        if reader.line_num > len(lines):
            raise OpenQuote(first + done)
        if reader.line_num > done + 1 and _are_rows(
            lines[done : reader.line_num], separator, cells
        ):
            raise OpenQuote(first + done, swallows=True)
        yield first + done, cells
        done = reader.line_num


def _are_rows(lines: list[str], separator: str, record: list[str]) -> bool:
    """Whether the lines of one record are rows by themselves, between two stray quotes."""
    rows = [line.replace('"', "").split(separator) for line in lines]
    valued = [sum(kind_of(cell) in "nd" for cell in row) > 1 for row in rows]
    width = min(len(record), len(rows[0])) if valued[0] else len(record)
    return sum(own and len(row) >= width for row, own in zip(rows, valued, strict=True)) > 1


class Split(NamedTuple):
    """The first rows of a text under one separator."""

    separator: str
    rows: list[Row]
    problem: Phrase | None  # What cut the rows short.

    @property
    def data(self) -> list[Row]:
        rows = [row for row in self.rows if row.values > 1]
        return [row for row in rows if not row.commented] or rows

    @property
    def width(self) -> int:
        return Counter(len(row.cells) for row in self.data).most_common(1)[0][0]

    def merits(self) -> tuple[bool, bool, bool]:
        """Whether no cell is still several numbers, the rows are alike, and the header fits."""
        data, width = self.data, self.width
        unsplit = sum("t" in row.kinds and any(map(is_unsplit, row.cells)) for row in data)
        lines = [row.line for row in data if len(row.cells) == width]
        above = [len(row.cells) for row in self.rows if row.line < lines[0]]
        fits = not above or width in above[-3:]
        if not fits and self.separator == "\t":  # Rows may stop short of an empty last column.
            header = self.rows[len(above) - 1]
            fits = len(header.cells) > width and all(header.cells)
        return 2 * unsplit < len(data), len(lines) > 0.9 * len(data), fits


def best_split(head: bytes, first: int, given: str | None, file: Words) -> Split:
    """Of the separators that give rows of values, the one that leaves the tidiest table."""
    candidates = [each for each in _CANDIDATES if each == SPACES or each.encode() in head]
    if given is not None:
        candidates = [SPACES, GAPS] if given == SPACES else [given]
    splits = []
    for separator in candidates:
        split = _with_row_names(_split(head, separator, first, file), head)
        if separator == SPACES and split.data and not split.merits()[-1]:
            split = _with_spaced_names(split, _split(head, GAPS, first, file))
        if is_aligned(separator) and split.data:
            split = _with_remarks(split)
        if 2 * len(split.data) > len(split.rows) and all(split.merits()):
            return split
        if not is_aligned(separator) and _is_regular(split.rows):
            return split
        splits.append(split)
    if most := max(len(split.data) for split in splits):
        return max((split for split in splits if 2 * len(split.data) >= most), key=Split.merits)
    if problem := next(filter(None, (split.problem for split in splits)), None):
        raise InputError(problem)
    return max(splits, key=lambda split: sum(len(row.cells) > 1 for row in split.rows))


def _is_regular(rows: list[Row]) -> bool:
    """Whether these are names over a table, though only one of its columns can be read as yet."""
    if len(rows) < 3 or len(rows[0].cells) < 2 or set(rows[0].kinds) != {"w"}:
        return False
    alike = all(len(row.cells) == len(rows[0].cells) for row in rows)
    return alike and all(
        row.values == 1 and not any(map(is_unsplit, row.cells)) for row in rows[1:]
    )


def _with_row_names(split: Split, head: bytes) -> Split:
    """R's write.table quotes names but no numbers, and has no name over the names of the rows."""
    if len(split.rows) < 2 or not _R_TABLE.match(head):
        return split
    header, *rows = split.rows
    if not all(len(row.cells) == len(header.cells) + 1 and row.cells[-1] for row in rows):
        return split
    return split._replace(rows=[Row(header.line, ["", *header.cells], " " + header.kinds), *rows])


def _with_remarks(split: Split) -> Split:
    """Aligned rows that differ only in the words after their values, cut or padded to one width."""
    data = split.data
    ends = [len(row.kinds.rstrip("w")) for row in data]
    reach = Counter(
        end for end, row in zip(ends, data, strict=True) if re.fullmatch("w*[^w]+w*", row.kinds)
    ) or Counter(ends)
    width = least = reach.most_common(1)[0][0]
    above = [row for row in split.rows if row.line < data[0].line and "w" in row.kinds]
    if above and not above[-1].values and len(above[-1].cells) <= max(len(r.cells) for r in data):
        width = max(least, len(above[-1].cells))
    elif len({len(row.cells) for row in data}) == 1:
        return split

    def fitted(row: Row) -> Row:
        after = row.cell(width)
        remarked = not after or (re.match(REMARK, after) and not re.fullmatch(SCALE, after))
        if row.values < 2 or row.commented or len(row.cells) < least or not remarked:
            return row
        cells = [*row.cells, *[""] * width][:width]
        return Row(row.line, cells, row.kinds.ljust(width)[:width])

    return split._replace(rows=list(map(fitted, split.rows)))


def _with_spaced_names(narrow: Split, wide: Split) -> Split:
    """Names may hold single spaces even where single spaces separate the numbers."""
    width = narrow.width
    fitting = {row.line: row for row in wide.rows if len(row.cells) == width and not row.values}
    return narrow._replace(rows=[fitting.get(row.line, row) for row in narrow.rows])


def _split(head: bytes, separator: str, first: int, file: Words) -> Split:
    """A problem is only noted here, since it may come of trying the wrong separator."""
    problems = []

    def until_problem() -> Iterator[tuple[int, list[str]]]:
        try:
            for line, cells in records(*one_byte(head, separator), first):
                check_width(len(cells), file)
                yield line, cells
        except OpenQuote as quote:
            problems.append(say.OPEN_QUOTE(place=say.LINE(file=file, line=quote.line)))
        except InputError as error:
            problems.append(error.phrase)

    rows = sampled(until_problem())
    return Split(separator, rows, problems[0] if problems else None)


def line_count(piece: bytes) -> int:
    return byte_count(piece, ord("\n"))


def byte_count(piece: bytes, code: int) -> int:
    codes = np.frombuffer(piece, np.uint8)
    parts = (codes[start : start + _CACHED] for start in range(0, len(codes), _CACHED))
    return sum(int(np.count_nonzero(part == code)) for part in parts)


def mentions(text: bytes, pattern: str) -> bool:
    """Polars searches many times faster than Python's `re`, and always in linear time."""
    return bool(pl.Series([text]).cast(pl.String).str.contains(pattern).item())
