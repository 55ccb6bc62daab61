"""Numbers as they are typed, and the evidence for a column's decimal mark."""

import re
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from decimal import Decimal
from typing import Any

import numpy as np
import polars as pl

from leastline.files.forms import Form, Parsed, bad_cells, blanked, unread
from leastline.files.grid import Row
from leastline.files.settings import MAX_NUMBER_LENGTH, Settings
from leastline.files.spelling import (
    INFINITY,
    NUMBER,
    RAISED_POINT,
    SUPERSCRIPTS,
    TIMES_TEN,
    YEAR,
    date_match,
    is_unit,
    kind_of,
    plain_cells,
    western_cells,
    whole,
)
from leastline.files.units import Unit, split_cells, standard, usual_unit
from leastline.messages import Message, Phrase
from leastline.messages import cells as say
from leastline.messages.text import quoted

_OTHER = {".": ",", ",": "."}
_FAR = 20  # A whole number this many times the others suggests that they are thousands.
_RESPELLED = SUPERSCRIPTS | {",": ".", RAISED_POINT: ".", "d": "e", "D": "e"}
_GROUPED = re.compile(r"^[$£¥]$|[一-龥]")  # Units of those who write no decimal commas.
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
        if cells.str.contains("[^-+.,0-9eE]").any():
            cells = split_cells(cells)[0].drop_nulls()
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
        self.unit: Unit | None = None
        self._separator, self._sample = separator, sample
        self._own = Evidence()
        self._dtype: pl.DataType = pl.String()

    @property
    def dtype(self) -> pl.DataType:
        return self._dtype

    def study(self, cells: pl.Series) -> Phrase | None:
        if (
            self.unit is None
            and cells.dtype.is_numeric()
            and len(shown := cells.filter(cells != 0))
        ):
            self.unit = Unit("", str(shown[0]))
        if cells.dtype != pl.String or (self.mark is not None and self.unit is not None):
            return None
        cells = self._without_na(cells)
        if self.unit is None:
            self.unit = usual_unit(cells.filter(cells.str.contains("[1-9１-９]")).head(200))
        if self.mark is not None:
            return None
        self._own.add(cells)
        if self.precedent.largest < 1000:
            numbers = split_cells(cells)[0] if self.unit and self.unit.text else cells
            sizes = numbers.cast(pl.Int32, strict=False).cast(pl.Int64).drop_nulls().abs()
            self.precedent.largest = max([self.precedent.largest, *sizes.top_k(1)])
        if not (self._own.votes.total() or self._own.either):
            return None
        mark, cell = min(self._own.either.items(), default=("", ""))
        question = say.WHICH_MARK(cell=quoted(cell), mark=mark)
        if self._own.votes.total() or _table_evidence(self._sample).votes.total():
            self.mark = self._proven()
            self.precedent.proven.update(self.mark or "")
        elif self._has_grouped_unit if mark == "," else not self._may_be_thousands(cells):
            self.mark, self.assumed = ".", (".", question)
        elif mark := self.precedent.settles(".,") or "":
            self.mark, self.assumed = mark, (mark, question)
        return None if self.mark else question

    @property
    def _has_grouped_unit(self) -> bool:
        unit = standard(self.unit.text) if self.unit else ""
        return self._separator != ";" and _GROUPED.search(unit) is not None

    def _may_be_thousands(self, cells: pl.Series) -> bool:
        """Whether anything speaks for 1.002 as 1002: semicolons, euros, or a 998 beside it."""
        if self._separator == ";" or (self.unit and standard(self.unit.text) == "€"):
            return True
        if not _FAR < self.precedent.largest < 1000:
            return False
        numbers = split_cells(cells.filter(cells.str.contains("[.．]")))[0]
        sizes = numbers.cast(pl.Float64, strict=False).drop_nulls().abs().sort()
        return bool(len(sizes) and self.precedent.largest > _FAR * sizes[len(sizes) // 2])

    def for_options(self) -> Numbers:
        """The same form for a value that the user types, and that need not repeat the unit."""
        form = deepcopy(self)
        form.precedent.largest, form.unit = 0, (self.unit or Unit("", "0"))._replace(optional=True)
        return form

    def _proven(self) -> str | None:
        own, either = self._own.votes, self._own.either
        if own.total():
            mark = max(NUMBER, key=own.__getitem__)
            if _OTHER[mark] not in either or own[mark] >= _ENOUGH:
                return mark
        table = _table_evidence(self._sample).votes | own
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
        digits = digits.str.replace(RAISED_POINT, ".", literal=True)
        values = digits.cast(pl.Float64, strict=False)
        odd = unread(cells, values)
        units = None
        if len(odd):
            numbers, units = self._digits(cells.gather(odd))
            digits = digits.clone().scatter(odd, numbers)
            values = digits.cast(pl.Float64, strict=False)
        values = _in_range(values, digits).fill_nan(None)
        if (values.drop_nulls().head(1).cast(pl.Float64) % 1 == 0).all():
            for dtype in pl.Int64, pl.UInt64:
                integers = blanked(digits, values.is_null()).cast(dtype, strict=False)
                if integers.null_count() == values.null_count():
                    values = integers
                    break
        needs_unit = self.unit is not None and bool(self.unit.text) and not self.unit.optional
        # Outside delimited text, Polars parses only what the format itself calls a number.
        certain = self.mark is not None or values.dtype.is_integer() or self._separator is None
        plainly = certain and not len(odd)
        self._dtype = values.dtype if plainly and not (self._na or needs_unit) else pl.String()
        bad, values = bad_cells(cells, values), self._present(values)
        if needs_unit or (units is not None and (units != "").any()):
            written = pl.repeat("", len(cells), eager=True)
            written = written if units is None else written.scatter(odd, units)
            if (unlike := self._unlike(written, values)).any():
                bad = unlike if bad is None else bad | unlike
        return Parsed(values, bad, digits)

    def _digits(self, cells: pl.Series) -> tuple[pl.Series, pl.Series]:
        """Numbers as Polars takes them, and their units. Null for anything else."""
        mark, own = self.mark or ".", self.unit.text if self.unit else ""
        cells, units = plain_cells(cells), pl.repeat("", len(cells), eager=True)
        if cells.str.contains(f"[^-+.,{RAISED_POINT}0-9eE]").any():
            numbers, units = split_cells(cells)
            found = (
                pl.DataFrame({"unit": units, "cell": cells})
                .drop_nulls()
                .unique("unit", keep="first")
            )
            known = [u for u, cell in found.iter_rows() if u in ("", own) or is_unit(u, cell)]
            cells = numbers.zip_with(units.is_in(known).fill_null(value=False), cells)
        cells = blanked(cells, ~cells.str.contains(whole(f"{NUMBER[mark]}|{INFINITY}")))
        if cells.str.contains(r"10[-^*⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹]").any():
            cells = cells.str.replace(rf"{TIMES_TEN}(?:\^|\*\*|([-⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹]))", "e${1}")
        cells = cells.str.replace_all(f"[{_OTHER[mark]} '(){{}}]", "")
        return cells.str.replace_many(_RESPELLED), units.fill_null("")

    def _unlike(self, units: pl.Series, values: pl.Series) -> pl.Series:
        """Which numbers are not in the column's unit. They keep their values, as they are data."""
        unit = self.unit or Unit("", "0")
        own = [each for each in units.unique() if standard(each) == standard(unit.text)]
        bare = (units == "") & ((values == 0) | unit.optional)
        return (values.is_not_null() & ~units.is_in(own) & ~bare).fill_null(value=False)

    def _present(self, values: pl.Series) -> pl.Series:
        """Without NaN, and without numbers that stand for a gap, however many zeros they have."""
        if values.dtype.is_float() and np.isnan(values.to_numpy().max(initial=0)):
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
        digits = self._digits(pl.Series([cell]))[0]
        if _in_range(digits.cast(pl.Float64, strict=False), digits).count():
            return say.OTHER_UNIT(example=quoted(self.unit.example.strip() if self.unit else "0"))
        if digits.count():
            return say.OUT_OF_RANGE
        return say.OTHER_MARK(mark=mark) if kind_of(cell) == "n" else say.NOT_A_NUMBER


def _in_range(values: pl.Series, digits: pl.Series) -> pl.Series:
    """Without the numbers that float64 turns into infinity or 0, or that are absurdly long."""
    beyond = digits.str.len_bytes() > MAX_NUMBER_LENGTH
    if (extreme := values.is_infinite() | (values == 0)).any():
        beyond |= extreme & digits.str.contains("^[^eE]*[1-9]")
    return blanked(values, beyond) if beyond.any() else values


def decimal_options(sample: Sequence[Row]) -> Phrase:
    """`--decimal` as advice. It holds for all columns, so it must be the table's own mark."""
    evidence = _table_evidence(sample)
    marks = [mark for mark in ".," if evidence.votes[mark]] or (".," if evidence.either else ".")
    first, *others = (say.DECIMAL_OPTION(mark=mark) for mark in marks)
    return say.EITHER(first=first, second=others[0]) if others else first


def _table_evidence(sample: Sequence[Row]) -> Evidence:
    """That of the table's columns that hold only numbers."""
    rows = [row for row in sample if row.values > 1]
    width = max((len(row.cells) for row in rows), default=0)
    columns = [at for at in range(width) if all(row.among([at]) <= set("nm ") for row in rows)]
    evidence = Evidence()
    evidence.add(pl.Series([row.cell(at) for row in rows for at in columns], dtype=pl.String))
    return evidence


class Years(Numbers):
    """Fiscal years, seasons and school years, such as 2001-02, as the year in which they start."""

    @property
    def dtype(self) -> pl.DataType:
        return pl.String()

    def read(self, cells: pl.Series) -> Parsed:
        first = _first_years(cells)
        return super().read(first.zip_with(first.is_not_null(), cells))


def are_years(cells: pl.Series) -> bool:
    """Whether these cells are `Years`. As months, they would have to be thirteen months apart."""
    if not cells.str.contains("[0-9][-/][0-9]{2}|年度|FY").any():
        return False
    first = _first_years(cells)
    others = cells.filter(first.is_null())
    return first.drop_nulls().n_unique() > 1 and not any(map(date_match, others))


def _first_years(cells: pl.Series) -> pl.Series:
    span = whole(rf"(?:FY ?)?({YEAR})(?:年度|[-/]([0-9]{{2}}|{YEAR}))?")
    texts = western_cells(cells)
    first, last = (texts.str.extract(span, group).cast(pl.Int64) for group in (1, 2))
    consecutive = ((last == first + 1) | (last == (first + 1) % 100)).fill_null(value=True)
    return blanked(first.cast(pl.String), ~consecutive | (texts.str.len_chars() == 4))


def as_typed(values: pl.Series, digits: pl.Series | None) -> list[Any]:
    """Each number as the decimal that was typed, where that is known."""
    if digits is None or not values.dtype.is_float():
        return values.to_list()
    return [value and Decimal(text) for value, text in zip(values, digits, strict=True)]
