"""Numbers as they are typed, and the evidence for a column's decimal mark."""

import re
from collections import Counter
from collections.abc import Sequence

import polars as pl

from leastline.files.forms import Form, Parsed, bad_cells, blanked, unread
from leastline.files.grid import Row
from leastline.files.settings import MAX_NUMBER_LENGTH, Settings
from leastline.files.spelling import (
    INFINITY,
    NUMBER,
    RAISED_POINT,
    SYMBOL,
    kind_of,
    plain,
    plain_cells,
    whole,
)
from leastline.messages import Message, Phrase
from leastline.messages import cells as say
from leastline.messages.text import quoted

_OTHER = {".": ",", ",": "."}
_ENOUGH = 2  # One cell may be a slip, which must not make thousands of the others.


class Evidence:
    """What cells say of the decimal mark."""

    def __init__(self) -> None:
        self.votes: Counter[str] = Counter()  # Cells that are numbers with this mark only.
        self.either: dict[str, str] = {}  # By the mark in it, a cell such as 1,234.

    def add(self, cells: pl.Series) -> None:
        cells = plain_cells(cells.filter(cells.str.contains("[.,．，]")))
        if cells.is_empty():
            return
        fits = {mark: cells.str.contains(whole(pattern)) for mark, pattern in NUMBER.items()}
        for mark, other in _OTHER.items():
            only = cells.filter(fits[mark] & ~fits[other])
            # A cell with thousands in it, such as 1,234.5, is no slip.
            self.votes[mark] += len(only) + int(only.str.contains(other, literal=True).sum())
            either = cells.filter(fits[mark] & fits[other] & cells.str.contains(mark, literal=True))
            if len(either):
                self.either.setdefault(mark, either[0])


class Numbers(Form):
    def __init__(
        self, settings: Settings, separator: str | None = None, sample: Sequence[Row] = ()
    ) -> None:
        super().__init__(settings.na)
        self.mark = settings.decimal
        self._separator, self._sample = separator, sample
        self._own = Evidence()
        self._dtype: pl.DataType = pl.String()

    @property
    def dtype(self) -> pl.DataType:
        return self._dtype

    def study(self, cells: pl.Series) -> Phrase | None:
        if self.mark is not None or cells.dtype != pl.String:
            return None
        self._own.add(self._without_na(cells))
        if self._own.votes.total() or self._own.either:
            self.mark = self._decided()
            if self.mark is None:
                mark, cell = min(self._own.either.items())
                return say.WHICH_MARK(cell=quoted(cell), mark=mark)
        return None

    def _decided(self) -> str | None:
        own, either = self._own.votes, self._own.either
        if own.total():
            mark = max(NUMBER, key=own.__getitem__)
            if _OTHER[mark] not in either or own[mark] >= _ENOUGH:
                return mark
        table = _table_votes(self._sample) | own
        if not table.total():
            return "." if "," not in either and self._separator != ";" else None
        if table["."] and table[","]:
            return None
        mark = "." if table["."] else ","
        if _OTHER[mark] not in either:
            return mark
        # Between commas, a quoted "1,2" in another column is as likely to be a list.
        return mark if table[mark] >= _ENOUGH and mark != self._separator else None

    def read(self, cells: pl.Series) -> Parsed:
        if cells.dtype != pl.String:
            return Parsed(self._present(cells))
        cells = self._without_na(cells)
        digits = cells
        if self.mark == ",":
            digits = blanked(cells, cells.str.contains(".", literal=True))
            digits = digits.str.replace(",", ".", literal=True)
        values = digits.cast(pl.Float64, strict=False)
        odd = unread(cells, values)
        if len(odd):
            digits = digits.clone().scatter(odd, self._digits(cells.gather(odd)))
            values = digits.cast(pl.Float64, strict=False)
        values = _in_range(values, digits).fill_nan(None)
        if (values.drop_nulls().head(1).cast(pl.Float64) % 1 == 0).all():
            for dtype in pl.Int64, pl.UInt64:
                integers = blanked(digits, values.is_null()).cast(dtype, strict=False)
                if integers.null_count() == values.null_count():
                    values = integers
                    break
        plainly = not len(odd) and (self.mark is not None or values.dtype.is_integer())
        self._dtype = values.dtype if plainly and not self._na else pl.String()
        return Parsed(self._present(values), bad_cells(cells, values), digits)

    def _digits(self, cells: pl.Series) -> pl.Series:
        """Numbers without their signs of currency and grouping. Null for anything else."""
        mark = self.mark or "."
        cells = plain_cells(cells)
        cells = blanked(cells, ~cells.str.contains(whole(f"{NUMBER[mark]}|{INFINITY}")))
        cells = cells.str.replace_all(f"{SYMBOL}|[{_OTHER[mark]} ']", "")
        return cells.str.replace_many([",", RAISED_POINT], [".", "."])

    def _present(self, values: pl.Series) -> pl.Series:
        """Without NaN, and without numbers that stand for a gap, however many zeros they have."""
        if values.dtype.is_float() and values.is_nan().any():
            values = values.fill_nan(None)
        if self._na and values.dtype.is_numeric():
            marks = pl.Series(self._na).str.replace(self.mark or ".", ".", literal=True)
            numbers = marks.cast(pl.Float64, strict=False).drop_nulls()
            if values.dtype == pl.Float32:
                numbers = numbers.cast(pl.Float32).cast(pl.Float64)
            values = blanked(values, values.cast(pl.Float64).is_in(numbers.to_list()))
        return values

    def fault(self, cell: str) -> Message | Phrase:
        mark = self.mark or "."
        if len(cell) > MAX_NUMBER_LENGTH:
            return say.TOO_LONG(limit=MAX_NUMBER_LENGTH)
        if re.fullmatch(NUMBER[mark], plain(cell)):
            return say.OUT_OF_RANGE
        return say.OTHER_MARK(mark=mark) if kind_of(cell) == "n" else say.NOT_A_NUMBER


def _in_range(values: pl.Series, digits: pl.Series) -> pl.Series:
    """Without the numbers that float64 turns into infinity or 0, or that are absurdly long."""
    beyond = digits.str.len_bytes() > MAX_NUMBER_LENGTH
    if (extreme := values.is_infinite() | (values == 0)).any():
        beyond |= extreme & digits.str.contains("^[^eE]*[1-9]")
    return blanked(values, beyond) if beyond.any() else values


def _table_votes(sample: Sequence[Row]) -> Counter[str]:
    """The votes of the table's columns that hold only numbers."""
    rows = [row for row in sample if row.values > 1]
    width = max((len(row.cells) for row in rows), default=0)
    columns = [at for at in range(width) if all(row.among([at]) <= set("nm ") for row in rows)]
    evidence = Evidence()
    evidence.add(pl.Series([row.cell(at) for row in rows for at in columns], dtype=pl.String))
    return evidence.votes
