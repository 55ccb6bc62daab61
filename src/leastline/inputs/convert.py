"""Sequences, NumPy, pandas, Polars, Arrow and xarray, each as a `Column`."""

import re
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from leastline.errors import InputError
from leastline.inputs.column import Column, Stored, fetch_array, row_index
from leastline.inputs.objects import from_objects
from leastline.inputs.quantity_units import without_unit
from leastline.inputs.ticks import kind_and_tick, ticks
from leastline.messages import Phrase, cluster
from leastline.messages import inputs as say

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

_FLOAT64 = np.dtype(np.float64)
_BEYOND_POLARS = re.compile("decimal256|interval|union|run_end")
_NOT_NUMBERS = {"c": "complex", "U": "string", "S": "bytes", "T": "string"}


def library(value: Any) -> str:
    """The package that a value's type comes from, found without importing any."""
    return _library_of(value.__class__)


@lru_cache(256)
def _library_of(cls: type) -> str:
    if cls.__name__ == "CFTimeIndex":  # xarray's own subclass of a pandas Index.
        return "pandas"
    for kind in cls.__mro__:
        package = kind.__module__.partition(".")[0]
        if package in ("pandas", "polars", "pyarrow", "xarray", "dask", "numpy"):
            return package
    return ""


def as_column(
    values: object,
    argument: str,
    name: str | None = None,
    locate: Callable[[int], Phrase] = row_index,
) -> Column:
    """Whatever the caller passed as `argument`, checked for type and shape but not yet read."""
    if type(values) is np.ndarray and values.dtype.char in "dflq" and values.ndim == 1:
        column = Column(argument, len(values), partial(fetch_array, values, None), name)
        column.in_place = values.dtype == _FLOAT64 and values.flags.c_contiguous
        column.locate = locate  # Keywords are slower.
        return column
    if type(values) is list:
        return _from_sequence(Column(argument, 0, fetch_nothing, name, locate=locate), values)

    if isinstance(values, Column):
        return replace(values, locate=locate)
    own_name = getattr(values, "name", None)
    name = name if name is not None or not isinstance(own_name, str) else own_name or None
    values, unit = without_unit(values)
    blank = Column(argument, 0, fetch_nothing, name, locate=locate, unit=unit)
    values = from_arrow(values)
    match library(values):
        case "numpy":
            return _from_numpy(blank, values)
        case "pandas":
            return _from_pandas(blank, values)
        case "polars":
            return _from_polars(blank, values)
        case "dask":
            raise InputError(cluster.NOT_FOR_DASK(argument=argument))
        case "xarray" if hasattr(type(values), "data_vars"):
            raise InputError(say.NOT_A_COLUMN(column=blank.title, found=type(values).__name__))
        case "xarray":
            values = values[:, 0] if values.shape[1:] == (1,) else values
            blank.labels = values
            plain = type(values.data) is np.ndarray  # `to_numpy` takes longer than a small fit.
            return _from_numpy(blank, values.data if plain else values.to_numpy())
    if hasattr(values, "__arrow_c_array__") or hasattr(values, "__arrow_c_stream__"):
        import polars as pl

        return _from_polars(blank, pl.Series(values))
    if isinstance(values, range) and max(abs(values.start), abs(values.stop)) < 2**62:
        blank.length, blank.fetch = len(values), partial(_fetch_range, values)
        return blank
    if hasattr(values, "__array__"):
        return _from_numpy(blank, np.asanyarray(values))
    if not isinstance(values, Iterable) or isinstance(values, str | bytes | Mapping | Set):
        raise InputError(say.NOT_A_COLUMN(column=blank.title, found=type(values).__name__))
    return _from_sequence(blank, values if isinstance(values, list | tuple) else list(values))


def from_arrow(values: Any) -> Any:
    """An Arrow column in a form that Polars takes without a panic. Anything else is left alone."""
    if library(values) != "pyarrow":
        return values
    if (kind := str(getattr(values, "type", ""))).startswith("run_end_encoded"):
        import pyarrow.compute as pc

        return from_arrow(pc.run_end_decode(values))
    return values.to_pylist() if _BEYOND_POLARS.search(kind) else values


def broadcast(values: Any, shape: tuple[int, ...]) -> Any:
    """`np.broadcast_to`, keeping any mask."""
    if not np.ma.is_masked(values):
        return np.broadcast_to(values, shape)
    return np.ma.array(
        np.broadcast_to(values.data, shape), mask=np.broadcast_to(values.mask, shape)
    )


def _from_sequence(blank: Column, values: Any) -> Column:
    types = set(map(type, values))
    if types <= {float, np.float64}:
        return _from_numpy(blank, np.fromiter(values, np.float64, len(values)))
    if types <= {int, float, np.int64, np.float64, type(None)}:
        try:
            array = np.fromiter(
                values, np.int64 if types <= {int, np.int64} else float, len(values)
            )
        except OverflowError:
            return from_objects(blank, values)
        if array.dtype.kind == "i" or not (np.abs(array) >= 2**53).any():
            return _from_numpy(blank, array)
    if types <= {list, tuple, np.ndarray} and (widths := set(map(np.size, values))) != {1}:
        shape = len(values), max(widths)
        raise InputError(say.NOT_ONE_COLUMN(column=blank.title, shape=shape))
    if types <= {list, tuple, np.ndarray}:
        return from_objects(blank, [np.ravel(row)[0] for row in values])
    return from_objects(blank, values)


def _from_numpy(blank: Column, values: Any) -> Column:
    if values.ndim != 1 and values.shape[1:] != (1,):
        raise InputError(say.NOT_ONE_COLUMN(column=blank.title, shape=values.shape))
    array = np.asarray(values).reshape(-1)
    masked = getattr(values, "mask", None)
    gaps = masked.reshape(-1) if isinstance(masked, np.ndarray) else None
    dtype = array.dtype
    if dtype.kind == "O" or (dtype.kind == "f" and dtype.itemsize > 8):
        hidden = [False] * len(array) if gaps is None else gaps
        objects = [None if gap else value for value, gap in zip(array, hidden, strict=True)]
        return (_from_sequence if dtype.kind == "O" else from_objects)(blank, objects)
    if dtype.kind in "Mm":
        blank.kind, blank.tick = kind_and_tick(dtype)
        blank.fetch = partial(_fetch_times, array, gaps)
    elif dtype.kind in "biuf":
        blank.fetch = partial(fetch_array, array, gaps)
        blank.in_place = dtype == _FLOAT64 and gaps is None and array.flags.c_contiguous
    else:
        found = _NOT_NUMBERS.get(dtype.kind, dtype)
        raise InputError(say.WRONG_TYPE(column=blank.title, found=found))
    blank.length = len(array)
    return blank


def _from_pandas(blank: Column, values: "pd.Series | pd.DataFrame | pd.Index") -> Column:
    if values.ndim == 2:
        if values.shape[1] != 1:
            raise InputError(say.NOT_ONE_COLUMN(column=blank.title, shape=values.shape))
        return as_column(values.iloc[:, 0], blank.argument, blank.name, blank.locate)
    if hasattr(values, "iloc"):
        blank.labels = values
    dtype = values.dtype
    if isinstance(dtype, np.dtype):
        if type(values).__name__ == "RangeIndex":
            steps = range(values.start, values.stop, values.step)
            return as_column(steps, blank.argument, blank.name, blank.locate)
        return _from_numpy(blank, np.asarray(getattr(values, "values", values)))
    array = getattr(values, "array", values)
    if hasattr(dtype, "pyarrow_dtype"):
        column = as_column(array.__arrow_array__(), blank.argument, blank.name, blank.locate)
        return replace(column, labels=blank.labels)
    if hasattr(dtype, "tz"):
        blank.zone = str(dtype.tz)
        return _from_numpy(blank, array.tz_convert(None).to_numpy())
    if hasattr(dtype, "freq"):
        return _from_numpy(blank, array.to_timestamp().to_numpy())
    if hasattr(dtype, "numpy_dtype") and dtype.kind in "biuf" and not hasattr(dtype, "units"):
        blank.length, blank.fetch = len(array), partial(_fetch_nullable, array)
        return blank
    return _from_sequence(blank, array.tolist())


def _from_polars(blank: Column, series: object) -> Column:
    import polars as pl

    if isinstance(series, pl.DataFrame):
        if series.width != 1:
            raise InputError(say.NOT_ONE_COLUMN(column=blank.title, shape=series.shape))
        return as_column(series.to_series(), blank.argument, blank.name, blank.locate)
    if not isinstance(series, pl.Series):
        raise InputError(say.NOT_A_COLUMN(column=blank.title, found=type(series).__name__))
    dtype = series.dtype
    if isinstance(dtype, pl.Float64 | pl.Int64):
        pass
    elif dtype.is_temporal():
        code = "D" if dtype == pl.Date else getattr(dtype, "time_unit", "ns")
        letter = "M" if dtype in (pl.Date, pl.Datetime) else "m"
        blank.kind, blank.tick = kind_and_tick(np.dtype(f"{letter}8[{code}]"))
        blank.zone = getattr(dtype, "time_zone", None)
        series = series.to_physical()
    elif dtype.is_decimal() or "128" in str(dtype) or dtype in (pl.Object, pl.Null):
        return from_objects(blank, series.to_list())
    elif not dtype.is_numeric() and dtype != pl.Boolean:
        raise InputError(say.WRONG_TYPE(column=blank.title, found=str(dtype).lower()))
    if series.n_chunks() == 1 and not series.has_nulls():
        return _from_numpy(blank, series.to_numpy())
    blank.length, blank.fetch = len(series), partial(_fetch_polars, series)
    return blank


def fetch_nothing(rows: slice) -> Stored:
    return np.empty(0), None


def _fetch_range(values: range, rows: slice) -> Stored:
    part = values[rows]
    return np.arange(len(part)) * (part.step if len(part) > 1 else 0) + part.start, None


def _fetch_times(times: np.ndarray, gaps: NDArray[np.bool_] | None, rows: slice) -> Stored:
    return ticks(*fetch_array(times, gaps, rows))


def _fetch_nullable(array: "pd.api.extensions.ExtensionArray", rows: slice) -> Stored:
    part = array[rows]
    gaps = part.isna()
    return part.to_numpy(part.dtype.numpy_dtype, na_value=0), gaps if gaps.any() else None


def _fetch_polars(series: "pl.Series", rows: slice) -> Stored:
    part = series[rows]
    if not part.has_nulls():
        return part.to_numpy(), None
    if part.dtype.is_float():  # Four times as quick as letting `to_numpy` put in the NaN.
        nan = type(part)([np.nan], dtype=part.dtype)
        return part.zip_with(part.is_not_null(), nan).to_numpy(), None
    part = part.alias("")  # Polars would take a name such as ^x$ for a pattern.
    return part.fill_null(strategy="zero").to_numpy(), part.is_null().to_numpy()
