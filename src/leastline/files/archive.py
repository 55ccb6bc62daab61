"""What must be read from a workbook's own XML: its size, and what calamine does not tell."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from leastline.errors import InputError
from leastline.files.grid import Words
from leastline.files.settings import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES, MIB
from leastline.messages import formats as say

Merge = tuple[tuple[int, int], tuple[int, int]]  # The first and last (row, column), from 0.

# A cell's tag as spreadsheets write it: filled, empty, or else written in some other way.
_CELL = re.compile(
    rb'<c(?: r="([A-Z]{1,3})([0-9]{1,10})"(?: (?:s|t|cm|vm)="\w*")*>'
    rb'| r="\w*"(?: [st]="\w*")* ?/>|([\s/>]))'
)
_PREFIXED_CELL = re.compile(rb":c[\s/>]")
_REFERENCE = re.compile(r"\$?([A-Z]*)\$?([0-9]*)")
_ODS_CELLS = "table-cell", "covered-table-cell"
# Of the built-in number formats, with East Asia's, those that show only a time and those of dates.
_CLOCKS = {*range(18, 22), 32, 33, 45, 47}
_CALENDARS = {*range(14, 18), 22, *range(27, 32), *range(34, 37), *range(50, 59)}


@dataclass
class Archive:
    content: bytes
    merges: dict[str, list[Merge]] | None = None  # By sheet, for ods.
    shown: set[str] = field(default_factory=set)  # For xlsx: has it "clock" or "calendar" formats?


def opened(chunks: Iterator[bytes], file: Words) -> Archive:
    """The workbook, unless loading it would take memory beyond the limits."""
    too_large = InputError(say.WORKBOOK_TOO_LARGE(file=file, limit=MAX_WORKBOOK_BYTES // MIB))
    content = io.BytesIO()
    for chunk in chunks:
        content.write(chunk)
        if content.tell() > MAX_WORKBOOK_BYTES:
            raise too_large
    book = Archive(content.getvalue())
    if book.content.startswith(b"PK"):
        with zipfile.ZipFile(content) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise too_large
            for member in archive.infolist():
                if member.filename == "content.xml":
                    _parse(archive, member, (sheets := _Ods(file)).start)
                    book.merges = sheets.merges
                elif member.filename == "xl/styles.xml":
                    book.shown = _shown(archive, member)
                elif not _checked_quickly(archive, member, file):
                    _parse(archive, member, _Xlsx(file).start)
    return book


def _check_span(rows: int, columns: int, file: Words) -> None:
    """Memory is taken for every cell from A1 to a sheet's last filled row and column."""
    if rows * columns > MAX_SHEET_CELLS:
        raise InputError(
            say.SHEET_TOO_LARGE(file=file, row=rows, column=columns, limit=MAX_SHEET_CELLS)
        )


def _checked_quickly(archive: zipfile.ZipFile, member: zipfile.ZipInfo, file: Words) -> bool:
    """Check the span, unless this is a sheet whose cells only an XML parser can place.

    Reading a member to its end also proves the size that it declares.
    """
    rows = columns = 0
    is_sheet, rest = False, b""
    with archive.open(member) as stream:
        while chunk := rest + stream.read(MIB):
            cut = chunk.rfind(b"<", -200) if len(chunk) > 200 else -1
            chunk, rest = (chunk, b"") if cut < 0 else (chunk[:cut], chunk[cut:])
            is_sheet = is_sheet or b"sheetData" in chunk
            if is_sheet and _PREFIXED_CELL.search(chunk):
                return False
            if is_sheet and (found := _CELL.findall(chunk)):
                letters, numbers, others = map(set, zip(*found, strict=True))
                if any(others):
                    return False
                rows = max([rows, *map(int, filter(None, numbers))])
                columns = max(columns, *(_column_number(some.decode()) for some in letters))
                _check_span(rows, columns, file)
    return True


def _parse(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, start: Callable[[str, dict[str, str]], None]
) -> None:
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: start(tag.rpartition(":")[2], attributes)
    with archive.open(member) as stream:
        parser.ParseFile(stream)


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**power for power, letter in enumerate(letters[::-1]))


class _Xlsx:
    """Follows a sheet's cells. One that states no place comes after the one before."""

    def __init__(self, file: Words) -> None:
        self._file = file
        self._row = self._cell_row = self._column = self._rows = self._columns = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag == "c":
            letters, digits = _REFERENCE.findall(attributes.get("r", "").upper()[:20])[0]
            self._column = _column_number(letters) or self._column + 1
            self._cell_row = int(digits or self._row)
        elif tag in ("v", "is"):
            self._rows = max(self._rows, self._cell_row)
            self._columns = max(self._columns, self._column)
            _check_span(self._rows, self._columns, self._file)


class _Ods:
    """Follows the cells of all sheets, where one tag may stand for many rows or columns."""

    def __init__(self, file: Words) -> None:
        self._file = file
        self.merges: dict[str, list[Merge]] = {}
        self._merges: list[Merge] = []
        self._row = self._next_row = self._next_column = self._columns = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _ODS_CELLS:
            column = self._next_column
            self._next_column += int(attributes.get("table:number-columns-repeated", 1))
            if any("value" in name for name in attributes):
                self._columns = max(self._columns, self._next_column)
                _check_span(self._next_row, self._columns, self._file)
            rows = int(attributes.get("table:number-rows-spanned", 1))
            columns = int(attributes.get("table:number-columns-spanned", 1))
            if rows * columns > 1:
                last = self._row + rows - 1, column + columns - 1
                self._merges.append(((self._row, column), last))
        elif tag == "table-row":
            self._row, self._next_column = self._next_row, 0
            self._next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag == "table" and "table:name" in attributes:
            self._merges = self.merges.setdefault(attributes["table:name"], [])
            self._next_row = self._columns = 0


def _shown(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> set[str]:
    kinds = dict.fromkeys(_CLOCKS, "clock") | dict.fromkeys(_CALENDARS, "calendar")
    used: set[int] = set()

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "xf":
            used.add(int(attributes.get("numFmtId", 0)))
        elif tag == "numFmt":
            code = re.sub(r'"[^"]*"|\\.|\[[^][]*]|am/pm', "", attributes["formatCode"].lower())
            if re.search("y|mmm|m.?d|d[^ ]?m(?!m?:)", code):
                kinds[int(attributes["numFmtId"])] = "calendar"
            elif re.search("[dhs]", code):
                kinds[int(attributes["numFmtId"])] = "clock"

    _parse(archive, member, start)
    return {kinds[format] for format in used if format in kinds}
