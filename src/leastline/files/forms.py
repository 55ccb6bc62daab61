"""A column's form: the one way in which all its cells are read."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from leastline.errors import InputError
from leastline.files.grid import Words
from leastline.files.spelling import MISSING, plain, plain_cells, whole
from leastline.messages import Message, Phrase
from leastline.messages import cells as say
from leastline.messages.inputs import KINDS
from leastline.messages.text import quoted

_SAMPLE_KEYS = 5_000


class Parsed(NamedTuple):
    values: pl.Series  # Null where a cell is missing, or bad for more than its unit.
    bad: pl.Series | None = None
    digits: pl.Series | None = None  # Numbers as `Decimal` takes them.


@dataclass
class Precedent:
    """What the files so far have shown of one column."""

    proven: set[str] = field(default_factory=set)  # Decimal marks, or orders of day and month.
    assumed: dict[str, Phrase] = field(default_factory=dict)  # Each with the question passed over.
    unit: tuple[str, bool, object] | None = None  # With whether cells carry it, and in which file.
    largest: int = 0  # Of the whole numbers seen while the decimal mark was open.
    unitless: object = None  # A file that has no unit for it.

    def settles(self, choices: Sequence[str]) -> str | None:
        """The one of these that other files have proven, if they agree."""
        known = self.proven.intersection(choices)
        return min(known) if len(known) == 1 else None

    def doubt(self) -> Phrase | None:
        """The question that one file passed over, if another file answers it differently."""
        return next((asked for one, asked in self.assumed.items() if self.proven - {one}), None)


class Form(ABC):
    """Cells are studied until they leave one reading, and every row is then held to it."""

    last_sure_year: int | None = None  # Once the century of some year has been assumed.
    lacks_am_pm = False  # Whether its times are text that does not say which clock it follows.

    def __init__(self, na: Sequence[str]) -> None:
        self._na = [plain(mark) for mark in na]
        self.precedent = Precedent()
        self.assumed: tuple[str, Phrase] | None = None  # What no cell proves, and its question.

    @abstractmethod
    def study(self, cells: pl.Series) -> Phrase | None:
        """Learn from more cells. Gives the question that those seen so far leave open, if any."""

    @abstractmethod
    def read(self, cells: pl.Series) -> Parsed: ...

    @abstractmethod
    def fault(self, cell: str) -> Message | Phrase:
        """What is wrong with a bad cell."""

    @property
    def dtype(self) -> pl.DataType:
        """The type as which Polars can probably parse the next cells by itself."""
        return pl.String()

    def _without_na(self, cells: pl.Series) -> pl.Series:
        return blanked(cells, plain_cells(cells).is_in(self._na)) if self._na else cells


def as_floats(column: pl.Series) -> NDArray[np.float64]:
    """Numbers, or the ticks of times, with NaN for a gap and for anything else.

    NumPy does this and what follows, since Polars' own threads are busy with the blocks ahead.
    """
    if column.dtype.is_temporal():
        column = column.to_physical()
    if column.dtype not in (pl.Float64, pl.Int64):
        column = column.cast(pl.Float64, strict=False)
    return column.to_numpy().astype(np.float64, copy=False)


def respelled(keys: pl.Series, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """`change(keys)`, for a change that takes each cell alone. Keys that repeat are taken once."""
    is_long = keys.dtype == pl.String and len(keys) > 2 * _SAMPLE_KEYS
    if not is_long or 2 * keys[:_SAMPLE_KEYS].n_unique() > _SAMPLE_KEYS:
        return change(keys)
    new = change(old := keys.unique(maintain_order=True))
    if old.cast(new.dtype, strict=False).equals(new):
        return keys.cast(new.dtype, strict=False)
    return keys.replace_strict(old, new)


def blanked(values: pl.Series, where: pl.Series) -> pl.Series:
    return values.clear(len(values)).zip_with(where.fill_null(value=False), values)


def unread(cells: pl.Series, values: pl.Series) -> pl.Series:
    """The indexes of the cells that hold something and have no value."""
    return (values.is_null() & cells.is_not_null()).arg_true()


def bad_cells(cells: pl.Series, values: pl.Series) -> pl.Series | None:
    """Which cells have neither a value nor a mark for a missing one, if any."""
    if values.null_count() == cells.null_count():
        return None
    indexes = unread(cells, values)
    indexes = indexes.filter(~plain_cells(cells.gather(indexes)).str.contains(whole(MISSING)))
    if not len(indexes):
        return None
    return pl.repeat(value=False, n=len(cells), eager=True).scatter(indexes, values=True)


def in_common_type(
    values: pl.Series, earlier: pl.DataType | None, name: str, file: Words
) -> pl.Series:
    """The values in the type of the `earlier` ones, or in one that later ones can share."""
    if earlier is not None and not values.count():
        return pl.Series(values.name, dtype=earlier).clear(len(values))
    dtype = values.dtype
    if dtype.is_nested() or dtype == pl.Binary:
        raise InputError(say.NOT_PLAIN(file=file, column=quoted(name)))
    if dtype == pl.Date or (isinstance(dtype, pl.Datetime) and dtype.time_unit == "ms"):
        values = values.cast(pl.Datetime("us", getattr(dtype, "time_zone", None)))
    elif dtype == pl.Time:
        values = values.cast(pl.Duration("ns"))
    elif isinstance(dtype, pl.Duration) and dtype.time_unit == "ms":
        values = values.cast(pl.Duration("us"))
    if earlier is None or values.dtype == earlier:
        return values
    found, first = _kind(values.dtype), _kind(earlier)
    if found != first:
        column = quoted(name)
        raise InputError(say.UNLIKE_FILES(column=column, found=found, file=file, first=first))
    if not earlier.is_temporal():
        return values
    common = values.cast(earlier, strict=False)
    if not common.cast(values.dtype).equals(values):
        raise InputError(say.FINER_TIMES(file=file))
    return common


def _kind(dtype: pl.DataType) -> Message:
    if isinstance(dtype, pl.Datetime):
        return KINDS["date"] if dtype.time_zone is None else say.ZONED_TIMES
    if dtype == pl.Duration:
        return KINDS["duration"]
    return say.TEXT if dtype == pl.String else KINDS["number"]
