"""How files are to be read, and the limits on what is read."""

from dataclasses import dataclass, replace
from numbers import Integral

from leastline.errors import InputError
from leastline.inputs.keywords import check_choice, check_count
from leastline.messages import files
from leastline.messages import read_arguments as say
from leastline.messages.text import quoted
lazy from leastline.files.timeline import check_zone

MIB = 1 << 20
MAX_LINE_BYTES = 8 * MIB
MAX_COLUMNS = 20_000
MAX_WORKBOOK_BYTES = 1024 * MIB
MAX_SHEET_CELLS = 50_000_000
MAX_TURNED_CELLS = 1_000_000
MAX_FOOTNOTE_ROWS = 1_000
MAX_NUMBER_LENGTH = 1_000

EXACT_ROWS = 10_000  # Up to here, a typed number is the decimal that was typed.
KEPT_ROWS = 1_000_000  # Up to here, rows stay in memory for a second pass.

SPACES = " "  # As a separator: any run of spaces and tabs.
SERIAL = "serial"  # As a date format: a spreadsheet's count of days.

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": SPACES, "spaces": SPACES}


def silence(*_: object) -> None:
    """For notes or progress that nobody has asked for."""


@dataclass(frozen=True)
class Settings:
    """What the user has settled. None leaves it to be found from the file."""

    sheet: str | None = None
    table: int | None = None  # From 1, among tables that stand below each other.
    transpose: bool = False  # Then `table` and `header_row` count across, and not down.
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None  # From 1; 0 means that there is no header.
    date_format: str | None = None
    midnight: str | None = None  # What a time of day that steps back is: next-day or same-day.
    timezone: str | None = None  # Of times that state none.
    first_year: int | None = None  # Where the century of two-digit years starts.
    encoding: str | None = None
    na: tuple[str, ...] = ()
    skip_bad_rows: bool = False
    keep_totals: bool = False
    drop_totals: bool = False
    keep_fill_values: bool = False

    def checked(self) -> Settings:
        """These settings with a named separator as its character, or an error that names one."""
        for name, least in ("table", 1), ("header_row", 0):
            if getattr(self, name) is not None:
                check_count(name, getattr(self, name), least)
        for name, choices in ("decimal", (".", ",")), ("midnight", ("next-day", "same-day")):
            if getattr(self, name) is not None:
                check_choice(name, getattr(self, name), choices)
        year = self.first_year
        if year is not None and not (isinstance(year, Integral) and 1000 <= int(year) <= 9900):
            raise InputError(say.BAD_FIRST_YEAR(value=quoted(self.first_year)))
        separator = _SEPARATORS.get(str(self.separator).lower(), self.separator)
        if separator is not None and (
            not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n'
        ):
            raise InputError(say.BAD_SEPARATOR(value=quoted(separator)))
        if self.date_format not in (None, SERIAL) and "%" not in str(self.date_format):
            raise InputError(say.BAD_DATE_FORMAT(value=quoted(self.date_format)))
        if self.keep_totals and self.drop_totals:
            raise InputError(files.KEEP_OR_DROP())
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError, TypeError, ValueError:
            raise InputError(say.BAD_ENCODING(value=quoted(self.encoding))) from None
        zone = None if self.timezone is None else str(self.timezone)
        if zone is not None:
            check_zone(zone)
        return replace(self, separator=separator, timezone=zone)
