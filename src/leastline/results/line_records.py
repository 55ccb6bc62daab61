"""Many lines as the rows of a Polars frame, with every field that JSON and CSV carry."""

from typing import TYPE_CHECKING, Literal

import numpy as np

from leastline.inputs.column import ALL, Column
from leastline.inputs.frames import Values, as_frame
from leastline.inputs.ticks import DAYS_PER, times_of
from leastline.messages.dates import iso_text
from leastline.results.fit import COUNTS
from leastline.results.many_summary import why_no_line

if TYPE_CHECKING:
    import polars as pl

    from leastline.results.fits import Fits

# The command puts answers beside the lines.
_RESERVED = ("no_line", "predictions", "inverse", "crossing", "derived", "comparison")


def records_of(fits: "Fits", level: float) -> "pl.DataFrame":
    """What names each line, then the fields of `Fit.to_dict`, then why there is no line."""
    import polars as pl

    columns: dict[str, Values] = {name: array.ravel() for name, array in fits.to_dict().items()}
    columns["covariance"] = pl.Series(fits.covariance.reshape(-1, 2, 2))
    columns["level"] = np.full(len(fits), level)
    for name, ends in fits.conf_int(level)._asdict().items():
        columns[f"{name}_interval"] = pl.Series(np.stack(ends, axis=-1).reshape(-1, 2))
    settings = fits._how_fitted()
    taken = {*columns, *settings, *_RESERVED}
    first = {f"{n}_key" if n in taken else n: column for n, column in _names(fits).items()}
    frame: pl.DataFrame = as_frame(first | columns, "polars", counts=COUNTS)
    frame = frame.with_columns(
        pl.Series(name, value.ravel()) if isinstance(value, np.ndarray)
        else pl.lit(value).alias(name)
        for name, value in settings.items()
    )  # fmt: skip
    if fits._arrangement.trailing is not None:
        return frame
    reasons = np.full(len(fits), None)
    for line in np.flatnonzero(np.isnan(fits.slope)).tolist():
        reasons[line] = why_no_line(fits, line).en
    return frame.hstack(as_frame({"no_line": reasons}, "polars"))


def _names(fits: "Fits") -> dict[str, Values]:
    trailing = fits._arrangement.trailing
    if trailing is None:
        return fits._arrangement.names()
    keys = {f"{k.name}_key" if k.name in ("row", "at") else k.name: k for k in trailing.keys}
    groups = {name: key.plain() for name, key in keys.items()}
    return {"row": trailing.input_rows() + 1, **groups, "at": _values(trailing.clock)}


def _values(column: Column) -> "pl.Series":
    """A column as it was read, for a frame."""
    import polars as pl

    if column.calendar is not None:  # Polars has only Gregorian dates.
        return pl.Series([date and iso_text(date) for date in times_of(column)], dtype=pl.String)
    if column.kind != "number":
        unit: Literal["ns", "us"] = "ns" if column.tick < DAYS_PER["second"] / 10**6 else "us"
        kind = pl.Datetime(unit, column.zone) if column.kind == "date" else pl.Duration(unit)
        return pl.Series(times_of(column, unit)).cast(pl.Int64).cast(kind)
    stored, gaps = column.fetch(ALL)
    series = pl.Series(column.floats() if column.rational else stored)
    return series if gaps is None else series.set(pl.Series(gaps), None)
