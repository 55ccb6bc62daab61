"""Results for programs to read, in a file or on standard output."""

import io
import json
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import leastline as ll

if TYPE_CHECKING:
    import polars as pl

STDOUT = "-"

_FORMULA = r"^(?:\s*[-+=@－＋＝＠]|[\t\r\n])"
_NUMBER = r"^[-+]?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?%?$"


def write(pieces: Iterable[bytes], output: "ll.Output | None" = None) -> None:
    """To a file, or else to standard output."""
    (output or ll.Output(STDOUT, "JSON")).write(pieces)


def strict_json(value: object) -> bytes:
    """JSON that any parser reads: null stands for a number that is undefined or infinite."""
    text = json.dumps(_finite(value), ensure_ascii=False, indent=2, allow_nan=False)
    return text.encode() + b"\n"


def _finite(value: object) -> object:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def csv_bytes(frame: "pl.DataFrame", *, header: bool = True) -> bytes:
    """UTF-8 CSV in which no text is a formula to a spreadsheet. An undefined number is empty."""
    import polars as pl

    columns = [_for_csv(column.alias(str(at))).alias(str(at)) for at, column in enumerate(frame)]
    names = _for_csv(pl.Series(frame.columns, dtype=pl.String))
    text = io.BytesIO()
    if header:  # As a row, since guarding may make two names the same.
        pl.DataFrame([names.to_list()], orient="row").write_csv(text, include_header=False)
    pl.DataFrame(columns).write_csv(text, include_header=False)
    return text.getvalue()


def write_csv(frames: Iterable["pl.DataFrame"], output: "ll.Output | None" = None) -> None:
    """Frames of the same columns as one table, in a file or else on standard output."""
    write((csv_bytes(frame, header=not index) for index, frame in enumerate(frames)), output)


def _for_csv(column: "pl.Series") -> "pl.Series":
    import polars as pl

    dtype = column.dtype
    if dtype.is_float():
        return column.fill_nan(None)
    if isinstance(dtype, pl.Datetime):
        text = column.dt.strftime("%Y-%m-%d %H:%M:%S%.f" + ("%:z" if dtype.time_zone else ""))
        return text.str.strip_suffix(" 00:00:00")
    if dtype == pl.Duration:
        size = column.abs()
        hours = size.dt.total_hours()
        within = (
            size - pl.select(pl.duration(hours=pl.lit(hours))).to_series()
        ).dt.total_nanoseconds()
        clock = hours.cast(pl.String) + within.cast(pl.Time).dt.strftime(":%M:%S%.f")
        return _for_csv(("-" + clock).zip_with(column != size, clock))
    if dtype in (pl.String, pl.Categorical, pl.Enum):
        text = column.cast(pl.String)
        formula = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
        return ("'" + text).zip_with(formula.fill_null(value=False), text)
    return column
