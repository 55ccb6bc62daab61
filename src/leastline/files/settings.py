"""How files are to be read, and the limits on what is read."""

from dataclasses import dataclass

MIB = 1 << 20
MAX_LINE_BYTES = 8 * MIB
MAX_COLUMNS = 20_000
MAX_WORKBOOK_BYTES = 1024 * MIB
MAX_SHEET_CELLS = 50_000_000
MAX_FOOTNOTE_ROWS = 1_000
MAX_NUMBER_LENGTH = 1_000

EXACT_ROWS = 10_000  # Up to here, a typed number is the decimal that was typed.
KEPT_ROWS = 1_000_000  # Up to here, rows stay in memory for a second pass.

SPACES = " "  # As a separator: any run of spaces and tabs.
SERIAL = "serial"  # As a date format: a spreadsheet's count of days.


@dataclass(frozen=True)
class Settings:
    """What the user has settled. None leaves it to be found from the file."""

    sheet: str | None = None
    table: int | None = None  # From 1, among tables that stand below each other.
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
