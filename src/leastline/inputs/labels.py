"""The row labels that pandas and xarray carry: checked on the way in, put back on the way out."""

from typing import Any

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import Column
from leastline.inputs.convert import as_column, library
from leastline.messages import inputs as say


def index_of(labels: Any) -> Any:
    """The pandas index of a Series or of a 1-D DataArray; None where there is none."""
    if library(labels) == "xarray":
        return labels.indexes.get(labels.dims[0])
    return getattr(labels, "index", None)


def implied_x(index: Any, rows: range) -> Column:
    """What x=None means: the index if it holds numbers or times, else the row numbers."""
    if index is not None and index.nlevels == 1:
        # An index that mixes numbers with words is refused, rather than taken for row numbers.
        held = getattr(index, "categories", index).inferred_type
        if held not in ("string", "bytes", "boolean", "interval", "empty"):
            return as_column(index, "x")
    return as_column(rows, "x")


def check_paired(columns: list[Column]) -> None:
    """Refuse columns whose rows do not belong together."""
    first = columns[0]
    for other in columns[1:]:
        if other.length != first.length:
            lengths = {"first_length": first.length, "second_length": other.length}
            raise InputError(say.UNEQUAL_LENGTHS(first=first.title, second=other.title, **lengths))
    indexed = [(c, index_of(c.labels)) for c in columns if c.labels is not None]
    indexed = [pair for pair in indexed if pair[1] is not None]
    for other, index in indexed[1:]:
        if not index.equals(indexed[0][1]):
            raise InputError(say.DIFFERENT_INDEXES(first=indexed[0][0].title, second=other.title))


def labelled(values: np.ndarray[Any, Any], labels: Any, name: str) -> Any:
    """One value a row, with the index of `labels` if there is one."""
    if labels is None:
        return values
    if library(labels) == "xarray":
        return type(labels)(values, labels.coords, labels.dims, name)
    import pandas as pd

    return pd.Series(values, labels.index, name=name, copy=False)
