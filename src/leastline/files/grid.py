"""What every format gives: a sample of its first rows, and then all its cells in blocks."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import polars as pl

from leastline.errors import InputError
from leastline.files.settings import MAX_COLUMNS
from leastline.files.spelling import kind_of
from leastline.messages import Message, Phrase
from leastline.messages import files as say

Words = Message | Phrase | str

SAMPLE_LINES = 10_000
_SAMPLE_DATA_ROWS = 200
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


def sampled(records: Iterable[tuple[int, Sequence[str]]], file: Words) -> list[Row]:
    """Enough of the first rows that are not blank to show where the table is and what it holds."""
    rows: list[Row] = []
    data_rows = values = 0
    for line, cells in records:
        check_width(len(cells), file)
        row = Row(line, [cell.strip() for cell in cells], "".join(map(kind_of, cells)))
        if row.kinds.strip():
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

    def whole(self) -> "Cells":
        """Every cell."""

    def glance(self, dtypes: Mapping[int, pl.DataType], mark: str) -> "Cells | None":
        """Only these columns, if they have these types and no other cell could matter."""


@dataclass(frozen=True)
class Cells:
    columns: Mapping[int, pl.Series]  # By position, from 0.
    lines: range | pl.Series
    ragged: pl.Series | None = None  # The rows with too many cells, or too few to be placed.
    marked: bool = False  # Whether some row might be a total or a comment.

    @property
    def frame(self) -> pl.DataFrame:
        return pl.DataFrame({str(at): column for at, column in self.columns.items()})

    def whole(self) -> "Cells":
        return self

    def glance(self, dtypes: Mapping[int, pl.DataType], mark: str) -> None:
        return None


class Grid(ABC):
    """One open file."""

    title: Words
    sample: list[Row]
    names: Sequence[str] | None = None  # Where the format has names, and so no layout to find.
    separator: str | None = None
    sheet: str | None = None
    other_sheets: Sequence[str] = ()
    typed_by_hand = True  # Whether its numbers are decimals, as opposed to binary floats.
    row_word = say.LINE

    @abstractmethod
    def blocks(self, start: int, width: int, positions: Sequence[int]) -> Iterator[Block]:
        """The rows from line `start`, with at least these of the table's `width` columns."""

    def place(self, line: int) -> Phrase:
        return self.row_word(file=self.title, line=line)
