"""The keys of `by=`: from any library to plain columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, time, timedelta
from functools import partial
from numbers import Number
from operator import getitem
from typing import TYPE_CHECKING, Any

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import ALL, Column
from leastline.inputs.convert import from_arrow, library
from leastline.inputs.labels import check_paired, outline
from leastline.inputs.objects import is_missing
from leastline.inputs.quantity_units import without_unit
from leastline.inputs.request import column_names, has_column, values_of
from leastline.messages import cluster
from leastline.messages import many as say

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

Values = Any  # A NumPy array, or a Polars Series for what NumPy does not hold well.

_SCALARS = (str, bytes, Number, date, time, timedelta, np.generic, type(None))


@dataclass(frozen=True)
class Key:
    """One column of keys."""

    name: str
    length: int
    fetch: Callable[[slice], Values]
    # A pandas Index, if the values are positions in it. The position past its end is missing.
    categories: "pd.Index | None" = None

    def __len__(self) -> int:
        return self.length

    def holding(self, values: Values) -> Key:
        return Key(self.name, len(values), partial(getitem, values), self.categories)

    def taken(self, rows: slice) -> Key:
        return self.holding(self.fetch(rows))

    def plain(self) -> Values:
        """The keys themselves, whatever stood for them."""
        values = self.fetch(ALL)
        if self.categories is None:
            return values
        if (values < len(self.categories)).all() and isinstance(self.categories.dtype, np.dtype):
            return self.categories.to_numpy()[values]
        return np.fromiter([*self.categories, None], object, len(self.categories) + 1)[values]

    def to_numpy(self) -> np.ndarray:
        """The keys, with None for a missing one where the dtype has no NaN or NaT."""
        values = self.plain()
        if isinstance(values, np.ndarray):
            return values
        lossy = values.dtype.is_integer() and (values.has_nulls() or "128" in str(values.dtype))
        if lossy or getattr(values.dtype, "time_zone", None):
            return np.array(values.to_list(), object)
        return np.asarray(values.to_numpy())


def keys_of(by: object, table: object, partner: Column) -> list[Key]:
    """The columns that `by` stands for, checked against another column of the same rows."""
    keys: list[Key] = []
    paired = [partner]
    columns = key_columns(by, table, partner.length)
    for number, given in enumerate(columns, 1):
        values = values_of(given, "by", table)
        name = given if isinstance(given, str) else getattr(values, "name", None)
        title = "key" if name is None or name == "" else str(name)
        if len(columns) > 1 and (title == "key" or title in [key.name for key in keys]):
            title += f"_{number}"
        keys.append(as_key(title, values))
        paired.append(outline(values, "by", keys[-1].length, name))
    check_paired(paired)
    return keys


def joined_keys(batches: Sequence[Sequence[Key]]) -> list[Key]:
    """Several batches of the same columns, end to end."""
    return [_joined(same) for same in zip(*batches, strict=True)]


def _joined(keys: Sequence[Key]) -> Key:
    if len(keys) == 1:
        return keys[0]
    first = keys[0]
    if not all(_same_categories(key, first) for key in keys):
        keys = [as_key(first.name, key.plain()) for key in keys]
    parts = [key.fetch(ALL) for key in keys if key.length] or [keys[0].fetch(ALL)]
    if all(isinstance(part, np.ndarray) and part.dtype == parts[0].dtype for part in parts):
        return keys[0].holding(np.concatenate(parts))
    import polars as pl

    frames = [pl.Series("key", part, nan_to_null=True).to_frame() for part in parts]
    try:
        return keys[0].holding(pl.concat(frames, how="vertical_relaxed").to_series().rechunk())
    except pl.exceptions.PolarsError:
        raise InputError(say.BAD_KEYS()) from None


def _same_categories(a: Key, b: Key) -> bool:
    return a.categories is b.categories or (
        a.categories is not None and a.categories.equals(b.categories)
    )


def key_columns(by: Any, table: object, length: int | None) -> list[object]:
    """`by` as a list of columns, each values or a name. `length` is that of the rows, if known."""
    if getattr(by, "nlevels", 1) > 1:
        return [by.get_level_values(level) for level in range(by.nlevels)]
    if isinstance(by, list | tuple) and len(by):
        if table is not None and all(isinstance(name, str | int) for name in by):
            named = len(by) != length or all(has_column(table, name) for name in by)
            return list(by) if named else [by]
        if isinstance(by[0], tuple) and len(by) == length and len(set(map(len, by))) == 1:
            return [list(column) for column in zip(*by, strict=True)]
        if any(hasattr(item, "__len__") and not isinstance(item, str | bytes) for item in by[:9]):
            return list(by)
    elif len(getattr(by, "shape", ())) == 2:
        return list(by.T) if isinstance(by, np.ndarray) else [by[n] for n in column_names(by)]
    return [by]


def as_key(name: str, values: Any) -> Key:
    if isinstance(values, Key):
        return replace(values, name=name)
    values = from_arrow(without_unit(values)[0])
    if not hasattr(values, "__len__"):
        if not hasattr(values, "__iter__"):
            raise InputError(say.NO_KEYS())
        values = list(values)
    blank, source = Key(name, len(values), partial(getitem, None)), library(values)
    if source == "pandas" and getattr(values, "nlevels", 1) > 1:
        values = values.to_flat_index()
    if source == "pandas" and not (isinstance(values.dtype, np.dtype) and values.dtype.kind != "O"):
        return _from_pandas(blank, getattr(values, "array", values))
    if source == "dask":
        raise InputError(cluster.NOT_FOR_DASK(argument="by"))
    if source == "pyarrow":
        return replace(blank, fetch=partial(_fetch_arrow, values))
    if source == "polars":
        if values.dtype.is_integer() and "128" not in str(values.dtype) and not values.has_nulls():
            return blank.holding(values.to_numpy())
        return blank.holding(values.fill_nan(None) if values.dtype.is_float() else values)
    if np.ma.is_masked(values):
        values = values.tolist()
    elif source or isinstance(values, range):
        values = np.asarray(values)
        if values.ndim != 1 or values.dtype.kind in "cV":
            raise InputError(say.BAD_KEYS())
        if values.dtype.kind not in "OT":
            return blank.holding(values.astype(values.dtype.newbyteorder("="), copy=False))
    return blank.holding(_from_objects(list(values)))


def _from_pandas(blank: Key, array: "pd.api.extensions.ExtensionArray") -> Key:
    import pandas as pd

    if getattr(array.dtype, "storage", None) == "pyarrow":
        return as_key(blank.name, array.__arrow_array__())
    if hasattr(array, "categories"):
        codes, categories = array.codes, array.categories
    else:
        try:
            codes, categories = pd.factorize(pd.Index(array, tupleize_cols=False), sort=True)
        except TypeError:
            raise InputError(say.BAD_KEYS()) from None
    if codes.min(initial=0) < 0:
        codes = np.where(codes < 0, len(categories), codes.astype(np.int64))
    return replace(blank.holding(codes), categories=categories)


def _from_objects(objects: list[Any]) -> Values:
    types = set(map(type, objects))
    if types in ({int}, {float}, {bool}) or (
        len(types) < 2 and all(issubclass(t, np.generic) for t in types)
    ):
        array = np.array(objects)
        if array.dtype.kind != "O" and (types != {int} or array.dtype.kind in "iu"):
            return array
    import polars as pl

    if not types <= {str}:
        objects = [None if is_missing(value) else _native(value) for value in objects]
        types = set(map(type, objects))
    if not all(issubclass(kind, _SCALARS) for kind in types):
        raise InputError(say.BAD_KEYS())
    try:
        series = pl.Series(objects, strict=not types <= {int, float, type(None)})
    except TypeError, OverflowError, pl.exceptions.PolarsError:
        raise InputError(say.BAD_KEYS()) from None
    if series.dtype == pl.Object:
        raise InputError(say.BAD_KEYS())
    # One dtype for keys of several types, or for very wide numbers, may round them or lose them.
    numeric = any(issubclass(kind, Number) for kind in types)
    if (numeric or len(types - {type(None)}) > 1) and series.to_list() != objects:
        raise InputError(say.INEXACT_KEYS())
    return series


def _native(value: object) -> Any:
    """NumPy's numbers as Python's, which compare exactly."""
    return value.item() if isinstance(value, np.generic) and value.dtype.kind in "biufU" else value


def _fetch_arrow(array: "pa.Array | pa.ChunkedArray", rows: slice) -> Values:
    import polars as pl

    part = array[rows]
    if str(part.type) in ("string", "large_string"):  # Arrow converts these without the GIL.
        part = part.cast("string_view")
    return as_key("", pl.Series(part)).fetch(ALL)
