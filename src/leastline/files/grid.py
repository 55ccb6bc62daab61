"""What every format gives: a sample of its first rows, and then all its cells in blocks."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import polars as pl

from leastline.errors import InputError
from leastline.files.settings import MAX_COLUMNS
from leastline.files.spelling import kind_of
from leastline.inputs.column import row_index
from leastline.messages import Message, Phrase
from leastline.messages import files as say

Words = Message | Phrase | str

SAMPLE_LINES = 10_000
_SAMPLE_DATA_ROWS = 200
_SAMPLE_CHARACTERS = 500  # Of a cell. Python's patterns take quadratic time on some texts.
_SAMPLE_VALUES = 50_000


class Row(NamedTuple):
    line: int
    cells: Sequence[str]
    kinds: str  # `kind_of` each cell.

    @property
    def values(self) -> int:
        return self.kinds.count("n") + self.kinds.count("d")

    @property
    def commented(self) -> bool:
        return self.kinds[:1] == "w" and self.cells[0].startswith("#")

    def cell(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""

    def among(self, positions: Iterable[int]) -> set[str]:
        """The kinds of these cells."""
        return {self.kinds[position : position + 1] or " " for position in positions}


def rows_of(records: Iterable[tuple[int, Sequence[str]]]) -> Iterator[Row]:
    """The rows that are not blank, from their lines and cells."""
    for line, cells in records:
        cells = [cell.strip()[:_SAMPLE_CHARACTERS] for cell in cells]
        if (kinds := "".join(map(kind_of, cells))).strip():
            yield Row(line, cells, kinds)


def sampled(records: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    """Enough of the first rows that are not blank to show where the table is and what it holds."""
    rows: list[Row] = []
    data_rows = values = 0
    for row in rows_of(records):
        rows.append(row)
        data_rows, values = data_rows + (row.values > 1), values + row.values
        if data_rows >= _SAMPLE_DATA_ROWS or values >= _SAMPLE_VALUES:
            break
    return rows


def check_width(columns: int, file: Words) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(say.TOO_MANY_COLUMNS(file=file, limit=MAX_COLUMNS))


class Block(Protocol):
    """Consecutive rows of a file, perhaps not yet split into cells."""

    def whole(self) -> Cells:
        """Every cell."""

    def glance(self, dtypes: Mapping[int, pl.DataType], mark: str) -> Cells | None:
        """Only these columns, if they have these types and no other cell could matter."""


@dataclass(frozen=True)
class Cells:
    columns: Mapping[int, pl.Series]  # By position, from 0.
    lines: range | pl.Series
    ragged: pl.Series | None = None  # The rows with too many cells, or too few to be placed.
    marked: bool = False  # Whether some row might be a total or a comment.
    short: pl.Series | None = None  # The rows with fewer cells than most have.

    def count(self, pattern: str, positions: Iterable[int] | None = None) -> pl.Series:
        """How many cells of each row the pattern is found in, of these columns or of all."""
        chosen = map(self.columns.get, self.columns if positions is None else positions)
        filled = [c for c in chosen if c is not None and c.dtype == pl.String and c.count()]
        if not filled:
            return pl.zeros(len(self.lines), pl.Int64, eager=True)
        # As one long column, a wide table does not compile the pattern again and again.
        found = pl.concat(filled, rechunk=True).str.contains(pattern).fill_null(value=False)
        return pl.Series(found.to_numpy().reshape(len(filled), -1).sum(axis=0))

    def whole(self) -> Cells:
        return self

    def glance(self, dtypes: Mapping[int, pl.DataType], mark: str) -> None:
        return None


class Batch(NamedTuple):
    """Rows of data. Both mappings are by column."""

    values: dict[str, pl.Series]  # Keys from text are still text.
    digits: dict[str, pl.Series]
    lines: range | pl.Series
    verdicts: pl.DataFrame | None = None  # What `Sifter` found, unless every row was plain data.

    def filter(self, kept: pl.Series) -> Batch:
        values, digits = ({n: c.filter(kept) for n, c in part.items()} for part in self[:2])
        verdicts = None if self.verdicts is None else self.verdicts.filter(kept)
        return Batch(values, digits, pl.Series(self.lines).filter(kept), verdicts)


class Grid(ABC):
    """One open file."""

    title: Words
    sample: list[Row]
    names: Sequence[str] | None = None  # Where the format has names, and so no layout to find.
    separator: str | None = None
    sheet: str | None = None
    other_sheets: Sequence[str] = ()
    typed_by_hand = True  # Whether its numbers are decimals, as opposed to binary floats.
    in_memory = False  # Whether it holds the whole file, so that a copy can give the blocks again.
    turned = False  # Whether its lines are the columns of the file.
    row_word = say.LINE

    @abstractmethod
    def blocks(self, start: int, width: int, positions: Sequence[int]) -> Iterator[Block]:
        """The rows from line `start`, with at least these of the table's `width` columns."""

    def records(self) -> Iterator[tuple[int, Sequence[str]]]:
        """In place of `blocks`, each row with its line and its own cells, if there are no names."""
        raise NotImplementedError

    def narrow(self, start: int, stop: int | None) -> None:
        """Keep to the lines from `start` up to `stop`, where there can be several tables."""
        raise NotImplementedError

    def place(self, line: int) -> Phrase:
        return self.row_word(file=self.title, line=line)


class HeldGrid(Grid):
    """A grid whose cells are all in memory, as columns of text from line 1."""

    in_memory = True
    columns: list[pl.Series]

    def narrow(self, start: int, stop: int | None) -> None:
        self.columns = [cells[: stop and stop - 1] for cells in self.columns]
        head = (cells.slice(start - 1, SAMPLE_LINES).fill_null("") for cells in self.columns)
        self.sample = sampled(enumerate(zip(*head, strict=True), start))

    def records(self) -> Iterator[tuple[int, Sequence[str]]]:
        return enumerate(zip(*(cells.fill_null("") for cells in self.spread()), strict=True), 1)

    def blocks(self, start: int, width: int, positions: Sequence[int]) -> Iterator[Block]:
        cells = {at: column[start - 1 :] for at, column in enumerate(self.spread())}
        yield Cells(cells, range(start, start + len(cells[0])), marked=self.names is None)

    def spread(self) -> list[pl.Series]:
        """The columns, with any cell that spans several of them in each."""
        return self.columns


class Places:
    """From a row's number among the rows of all the files to its file and line, for messages."""

    def __init__(self, kept: int) -> None:
        """Line numbers with gaps take memory, so past `kept` rows only the latest of those stay."""
        self._kept = kept
        self._spans: list[tuple[int, Message, Words, range | pl.Series | None]] = []
        self.start = self.rows = 0  # The first row of the latest batch, and the rows so far.

    def add(self, grid: Grid, lines: range | pl.Series) -> None:
        if self.start > self._kept and not isinstance(self._spans[-1][-1], range):
            self._spans[-1] = (*self._spans[-1][:-1], None)
        self._spans.append((self.rows, grid.row_word, grid.title, lines))
        self.start, self.rows = self.rows, self.rows + len(lines)

    def locate(self, index: int, after: int = 0) -> Phrase:
        index += after
        at = bisect_right(self._spans, index, key=lambda span: span[0]) - 1
        start, word, file, lines = self._spans[at]
        return row_index(index) if lines is None else word(file=file, line=lines[index - start])
