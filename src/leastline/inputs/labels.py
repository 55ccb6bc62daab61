"""The row labels that pandas and xarray carry: checked on the way in, put back on the way out."""

from typing import TYPE_CHECKING, Any

import numpy as np

from leastline.errors import InputError
from leastline.inputs.calendars import calendar_of
from leastline.inputs.column import Column
from leastline.inputs.convert import as_column, fetch_nothing, library
from leastline.messages import inputs as say

if TYPE_CHECKING:
    import pandas as pd


def is_labelled(values: object) -> bool:
    """Whether this is a pandas Series or frame, or a DataArray with dimensions."""
    if library(values) == "xarray":
        return bool(getattr(values, "ndim", 0))
    return library(values) == "pandas" and hasattr(values, "iloc")


def index_of(labels: Any) -> Any:
    """The pandas index of a Series or of a 1-D DataArray; None where there is none."""
    if library(labels) == "xarray":
        return labels.indexes.get(labels.dims[0])
    return labels.index if is_labelled(labels) else None


def implied_x(index: "pd.Index | None", rows: range) -> Column:
    """What x=None means: the index, which must hold numbers or times; without one, the rows."""
    if index is None or (held := _held(index)) == "empty":
        return as_column(rows, "x")
    if index.nlevels > 1 or held in ("string", "bytes", "boolean", "interval"):
        raise InputError(say.LABELS_ARE_NOT_X())
    return as_column(index, "x")


def implied_times(labels: object) -> Column | None:
    """The index of these rows, or its first level of times, if it has one."""
    if labels is None or (index := index_of(labels)) is None:
        return None
    for level in map(index.get_level_values, range(index.nlevels)):
        if _held(level).startswith(("date", "period", "timedelta")) or calendar_of(level):
            return as_column(level, "index")
    return None


def _held(index: "pd.Index") -> str:
    return str(getattr(index, "categories", index).inferred_type)


def check_paired(columns: list[Column]) -> None:
    """Refuse columns whose rows do not belong together: by length, dimension or index."""
    first = columns[0]
    for other in columns[1:]:
        if other.length != first.length:
            lengths = {"first_length": first.length, "second_length": other.length}
            raise InputError(say.UNEQUAL_LENGTHS(first=first.title, second=other.title, **lengths))
    if len(with_labels := [c for c in columns if c.labels is not None]) < 2:
        return
    dims = [(c, c.labels.dims) for c in with_labels if library(c.labels) == "xarray"]
    for other, names in dims[1:]:
        if names != dims[0][1]:
            raise InputError(say.DIFFERENT_INDEXES(first=dims[0][0].title, second=other.title))
    indexes = [(c, at) for c in with_labels if (at := index_of(c.labels)) is not None]
    for other, index in indexes[1:]:
        if not index.equals(indexes[0][1]):
            raise InputError(say.DIFFERENT_INDEXES(first=indexes[0][0].title, second=other.title))


def outline(values: object, argument: str, length: int, name: str | None = None) -> Column:
    """Just the length and labels of a column, whatever it holds, for `check_paired`."""
    labels = values if is_labelled(values) else None
    return Column(argument, length, fetch_nothing, name, labels=labels)


def labelled(values: np.ndarray, labels: Any, name: str) -> Any:
    """One value a row, with the index of `labels` if there is one."""
    if labels is None:
        return values
    if library(labels) == "xarray":
        return type(labels)(values, labels.coords, labels.dims, name)
    import pandas as pd

    if labels.ndim == 2:
        return pd.DataFrame(values, labels.index, labels.columns)
    return pd.Series(values, labels.index, name=name, copy=False)
