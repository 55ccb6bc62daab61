"""One sheet of an xlsx, xls or ods workbook as a grid."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import fastexcel
import polars as pl

from leastline.errors import InputError
from leastline.files.choice import comparable
from leastline.files.grid import SAMPLE_LINES, Block, Cells, Grid, Words, check_width, sampled
from leastline.files.settings import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES, MIB, Settings
from leastline.files.spelling import RAISED_POINT
from leastline.messages import files as say
from leastline.messages import formats as say_formats
from leastline.messages.text import listed, printable, quoted

_FILLED_CELL = re.compile(rb'[<:]c r="([A-Z]{1,3})([0-9]{1,10})"[^>/]*>')


class Workbook(Grid):
    row_word = say.ROW

    def __init__(self, chunks: Iterator[bytes], file: Words, settings: Settings) -> None:
        try:
            self._book = fastexcel.read_excel(_within_limits(chunks, file))
            names = self._book.sheet_names
            self.sheet: str = _sheet_name(names, settings.sheet, file)
            self.title = say.SHEET(file=file, sheet=quoted(self.sheet))
            self._columns = self._cells(settings)
        except (
            fastexcel.FastExcelError,
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            RuntimeError,  # From zipfile, for a password or an unknown compression.
        ) as error:
            reason = printable(str(error).partition("\n")[0])
            raise InputError(
                say.DAMAGED(file=file, format=say_formats.A_WORKBOOK, reason=reason)
            ) from None
        if settings.sheet is None:
            self.other_sheets = names[1:]
        first = settings.header_row or 1
        head = pl.DataFrame(self._columns).slice(first - 1, SAMPLE_LINES).fill_null("")
        self.sample = sampled(enumerate(head.iter_rows(), first))

    def blocks(self, start: int, width: int, positions: Sequence[int]) -> Iterator[Block]:
        columns = {at: column[start - 1 :] for at, column in enumerate(self._columns)}
        yield Cells(columns, range(start, start + len(columns[0])), marked=True)

    def _load(self, dtype: Any) -> list[pl.Series]:
        sheet = self._book.load_sheet(self.sheet, header_row=None, skip_rows=0, dtypes=dtype)
        check_width(sheet.width, self.title)
        return sheet.to_polars().get_columns()

    def _cells(self, settings: Settings) -> list[pl.Series]:
        """Every cell as text that loses nothing. fastexcel's own text has nine decimals."""
        texts = self._load("string")
        if not texts:
            return []
        columns = list(map(_with_all_digits, texts, self._load("float")))
        if settings.decimal or any(text.str.contains("[0-9][,，][0-9]").any() for text in texts):
            # Text may use the point in another way than numbers do. Only a number has a truth.
            columns = [
                cells.zip_with(truth.is_null(), cells.str.replace(".", RAISED_POINT, literal=True))
                for cells, truth in zip(columns, self._load("boolean"), strict=True)
            ]
        return list(map(_with_durations, columns))


def _with_all_digits(texts: pl.Series, floats: pl.Series) -> pl.Series:
    rounded = (texts.cast(pl.Float64, strict=False) != floats).fill_null(False)
    return floats.cast(pl.String).zip_with(rounded, texts)


def _with_durations(cells: pl.Series) -> pl.Series:
    """A time without a date comes as a time on day 0. Spell a column of those as h:mm:ss."""
    if not cells.str.starts_with("1899-12-31 ").any():
        return cells
    times = cells.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="ms", strict=False)
    time = pl.lit(times)
    hours = (time - pl.datetime(1899, 12, 31, time_unit="ms")).dt.total_hours()
    clock = hours.cast(pl.String) + time.dt.strftime(":%M:%S%.f")
    spelled = pl.when(time.dt.year().is_between(1899, 1900)).then(clock).otherwise(cells)
    return pl.select(spelled.alias(cells.name)).to_series()


def _sheet_name(names: list[str], asked: str | None, file: Words) -> str:
    wanted = "1" if asked is None else asked
    if asked in names:
        return wanted
    by_name = [name for name in names if asked and comparable(name) == comparable(asked)]
    by_position = [name for position, name in enumerate(names, 1) if str(position) == wanted]
    if not by_name + by_position:
        raise InputError(
            say_formats.NO_SUCH_SHEET(file=file, sheet=quoted(wanted), names=listed(names))
        )
    return (by_name + by_position)[0]


def _within_limits(chunks: Iterator[bytes], file: Words) -> bytes:
    """The file's content, unless opening it would take memory beyond the limits."""
    too_large = InputError(
        say_formats.WORKBOOK_TOO_LARGE(file=file, limit=MAX_WORKBOOK_BYTES // MIB)
    )
    content = io.BytesIO()
    for chunk in chunks:
        content.write(chunk)
        if content.tell() > MAX_WORKBOOK_BYTES:
            raise too_large
    if content.getvalue().startswith(b"PK"):
        with zipfile.ZipFile(content) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise too_large
            if any(_span(archive, member) > MAX_SHEET_CELLS for member in archive.infolist()):
                raise InputError(say_formats.SHEET_TOO_LARGE(file=file, limit=MAX_SHEET_CELLS))
    return content.getvalue()


def _span(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> int:
    """The cells from A1 to a sheet's last row and column, all of which fastexcel allocates.

    Reading a member to its end also proves the size that it declares.
    """
    rows = columns = 0
    with archive.open(member) as stream:
        rest = b""
        while chunk := stream.read(MIB):
            if found := _FILLED_CELL.findall(rest + chunk):
                letters, numbers = map(set, zip(*found, strict=True))
                rows = max(rows, *map(int, numbers))
                columns = max(columns, *map(_column_number, letters))
            rest = chunk[-200:]
    return rows * columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))
