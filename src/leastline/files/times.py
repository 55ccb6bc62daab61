"""One type for a column across files and batches, so that times keep one tick and one zone."""

import polars as pl

from leastline.errors import InputError
from leastline.files.grid import Words
from leastline.messages import Message
from leastline.messages import files as say
from leastline.messages.inputs import KINDS
from leastline.messages.text import quoted


def in_common_type(values: pl.Series, earlier: pl.DataType | None, file: Words) -> pl.Series:
    """The values in the type of the `earlier` ones, or in one that later ones can share."""
    if earlier is not None and not values.count():
        return pl.Series(values.name, dtype=earlier).clear(len(values))
    dtype = values.dtype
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
        column = quoted(values.name)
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
