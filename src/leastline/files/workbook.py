"""One sheet of an xlsx, xls or ods workbook as a grid.

python-calamine gives the sheets, the merged ranges and each cell's type. It takes any time below
one day for a time of day, and has no 29 February 1900, so fastexcel rereads what lies so early.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Literal
from xml.parsers.expat import ExpatError

import numpy as np
import polars as pl
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
lazy import fastexcel

from leastline.errors import InputError
from leastline.files.archive import Archive, Merge, opened
from leastline.files.grid import (
    HeldGrid,
    Words,
    check_width,
)
from leastline.files.settings import Settings
from leastline.files.spelling import RAISED_POINT
from leastline.inputs.names import comparable
from leastline.messages import files as say
from leastline.messages import formats as say_formats
from leastline.messages.text import listed, printable, quoted

_DAY = 86_400_000  # In milliseconds.
_EARLY_DAYS, _EARLY_YEAR = 3653, 1914  # Ten years from the day 0 of either date system.
_PLAIN = frozenset([float, int, type(None)])
_OTHER_MARKS = r"[0-9][,，][0-9]|[0-9][.．][0-9]{3}(?:[^0-9]|$)"
_ISO_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T(?=\d)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?")


class Workbook(HeldGrid):
    row_word = say.ROW

    def __init__(self, chunks: Iterator[bytes], file: Words, settings: Settings) -> None:
        try:
            archive = opened(chunks, file)
            book = CalamineWorkbook.from_filelike(io.BytesIO(archive.content))
            self.sheet: str = self._choose_sheet(book, settings.sheet, file)
            self.title = say.SHEET(file=file, sheet=quoted(self.sheet))
            self._load(book, archive, settings)
        except InputError:
            raise
        except (
            CalamineError,
            ExpatError,
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            KeyError,
            ValueError,
            OverflowError,
            RuntimeError,  # From zipfile, for a password or an unknown compression.
        ) as error:
            reason = printable(str(error).partition("\n")[0])
            raise InputError(
                say.DAMAGED(file=file, format=say_formats.A_WORKBOOK, reason=reason)
            ) from None
        self.narrow(settings.header_row or 1, None)

    def spread(self) -> list[pl.Series]:
        """Only now do values spread sideways: in the sample, a title would pass for a header."""
        return _filled(self.columns, self._merges, "across")

    def _choose_sheet(self, book: CalamineWorkbook, asked: str | None, file: Words) -> str:
        """A position counts the tabs that a person sees. A hidden sheet answers to its name."""
        tabs = [s for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        tables = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        if asked is None:
            found = [tab.name for tab in tabs if tab.name in tables]
            self.other_sheets = [name for name in tables if name not in found[:1]]
        else:
            found = [name for name in book.sheet_names if name == asked]
            found += [name for name in book.sheet_names if comparable(name) == comparable(asked)]
            found += [tab.name for at, tab in enumerate(tabs, 1) if str(at) == asked]
            if not found:
                names = listed(book.sheet_names)
                raise InputError(
                    say_formats.NO_SUCH_SHEET(file=file, sheet=quoted(asked), names=names)
                )
        if not tables:
            raise InputError(say.EMPTY(file=file))
        if not found:
            raise InputError(say_formats.ALL_HIDDEN(file=file, names=listed(tables)))
        if found[0] not in tables:
            sheet = say.SHEET(file=file, sheet=quoted(found[0]))
            raise InputError(say_formats.NO_CELLS(sheet=sheet, names=listed(tables)))
        return found[0]

    def _load(self, book: CalamineWorkbook, archive: Archive, settings: Settings) -> None:
        """Every cell from A1 on, as text that loses nothing."""
        ods = archive.merges is not None
        sheet = book.get_sheet_by_name(self.sheet, load_merged_cells=not ods)
        check_width(sheet.end[1] + 1 if sheet.end else 0, self.title)
        values = list(zip(*sheet.to_python(skip_empty_area=False, empty_as_none=True), strict=True))
        others = [_others(column) for column in values]
        height = len(values[0]) if values else 0
        texts = [_texts(some, height, ods=ods) for some in others]
        # Text may use the point in another way than numbers do.
        raised = bool(settings.decimal) or any(t.str.contains(_OTHER_MARKS).any() for t in texts)
        moments = [_moments(some, height) for some in others]
        early = [at for at, some in enumerate(others) if any(map(_is_early, some.values()))]
        for at, (days, dates) in _reread(archive.content, self.sheet, [] if ods else early).items():
            timed = timedelta in map(type, values[at])
            moments[at] = _early_moments(days, dates, archive.shown, timed=timed)
        columns = [
            text.fill_null(_numbers(column, raised=raised)).fill_null(moment)
            for column, text, moment in zip(values, texts, moments, strict=True)
        ]
        self._merges = (
            sheet.merged_cell_ranges
            if archive.merges is None
            else archive.merges.get(self.sheet, [])
        )
        self.columns = _filled(columns, self._merges, "down")


def _others(values: Sequence[object]) -> dict[int, object]:
    """By row, the cells that are neither numbers nor empty."""
    return {row: value for row, value in enumerate(values) if type(value) not in _PLAIN}


def _column(cells: dict[int, str], height: int) -> pl.Series:
    column = pl.Series(dtype=pl.String).clear(height)
    return column.scatter(list(cells), list(cells.values())) if cells else column


def _texts(others: dict[int, object], height: int, *, ods: bool) -> pl.Series:
    texts = _column({row: v for row, v in others.items() if v and type(v) is str}, height)
    if ods:  # Its times of a day or more come as they are stored, such as PT36H00M00S.
        for index in texts.str.contains("^-?P[0-9DT]").arg_true():
            if match := _ISO_DURATION.fullmatch(texts[index]):
                days, hours, minutes, seconds = (Decimal(n or 0) for n in match.groups()[1:])
                whole = ((days * 24 + hours) * 60 + minutes) * 60 + seconds
                texts[index] = match[1] + _clock(round(whole * 1_000_000))
    return texts


def _numbers(values: Sequence[object], *, raised: bool) -> pl.Series:
    numbers = [value if type(value) in _PLAIN else None for value in values]
    texts = pl.Series(numbers, dtype=pl.Float64).cast(pl.String).str.strip_suffix(".0")
    return texts.str.replace(".", RAISED_POINT, literal=True) if raised else texts


def _moments(others: dict[int, object], height: int) -> pl.Series:
    """Dates, times and truth values."""

    def spelled(value: object) -> str:
        if isinstance(value, timedelta):
            return _clock(value // timedelta(microseconds=1))
        return f"{value} 00:00:00" if type(value) is date else str(value)

    return _column({row: spelled(v) for row, v in others.items() if type(v) is not str}, height)


def _clock(microseconds: int) -> str:
    seconds, fraction = divmod(abs(microseconds), 1_000_000)
    clock = f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return "-" * (microseconds < 0) + clock + (f".{fraction:06}" if fraction else "")


def _is_early(value: object) -> bool:
    return isinstance(value, time) or (isinstance(value, date) and value.year <= _EARLY_YEAR)


def _reread(
    content: bytes, sheet: str, positions: list[int]
) -> dict[int, tuple[pl.Series, pl.Series]]:
    """The cells of these columns as time since day 0, where they are times, and as text."""
    if not positions:
        return {}

    def load(dtype: Literal["duration", "string"]) -> pl.DataFrame:
        return book.load_sheet(
            sheet,
            header_row=None,
            skip_rows=0,
            use_columns=lambda column: column.absolute_index in positions,
            dtypes=dtype,
        ).to_polars()

    try:
        book = fastexcel.read_excel(content)
        return dict(zip(positions, zip(load("duration"), load("string"), strict=True), strict=True))
    except fastexcel.FastExcelError as error:
        raise ValueError(error) from None


def _early_moments(
    elapsed: pl.Series, dates: pl.Series, shown: set[str], *, timed: bool
) -> pl.Series:
    """A workbook stores 36 hours and noon on its day 1 as the same number. Which is meant?"""
    ticks = elapsed.dt.total_milliseconds()
    known = ticks.drop_nulls()
    if timed or shown == {"clock"}:
        durations = True
    elif 2 * (known.abs() <= 366 * _DAY).sum() <= len(known):
        durations = False
    elif (known.abs() < _DAY).any():  # Day 0 is no date.
        durations = True
    else:
        durations = shown != {"calendar"} and (known % _DAY != 0).any()
    clocks = ticks.abs() < _EARLY_DAYS * _DAY if durations else ticks.is_between(0, _DAY - 1)
    if not clocks.any():
        return dates
    return dates.scatter(clocks.arg_true(), [_clock(1000 * t) for t in ticks.filter(clocks)])


def _filled(
    columns: list[pl.Series], merges: list[Merge], way: Literal["down", "across"]
) -> list[pl.Series]:
    """Each merged cell with its value, in the rows that hold something else.

    So a banner across the table, or a row made tall by merging, gives no extra point.
    """
    if not merges or not columns:
        return columns
    held = np.sum([column.is_not_null().to_numpy() for column in columns], axis=0).tolist()
    fills: dict[int, dict[int, str]] = {}
    for (top, left), (bottom, right) in merges:
        if top < len(held) and left < len(columns) and (value := columns[left][top]) is not None:
            rows = range(top, min(bottom + 1, len(held)))
            if way == "down":
                fills.setdefault(left, {}).update({row: value for row in rows if held[row]})
            else:
                for at in range(left + 1, min(right + 1, len(columns))):
                    fills.setdefault(at, {}).update({row: value for row in rows if held[row] > 1})
    return [
        _column(dict(sorted(fills.get(at, {}).items())), len(held)).fill_null(column)
        for at, column in enumerate(columns)
    ]
