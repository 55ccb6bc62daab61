"""Wide tables: several columns of y against one x."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import Column, joined
from leastline.inputs.convert import as_column, library
from leastline.inputs.frames import as_frame, frame_columns
from leastline.inputs.group_keys import Key, as_key
from leastline.inputs.kept import Kept
from leastline.inputs.labels import index_of
from leastline.inputs.points import Points
from leastline.inputs.request import Request
from leastline.inputs.source import source_of
from leastline.inputs.streams import as_stream
from leastline.messages import inputs
from leastline.messages import many as say
from leastline.messages.text import quoted

if TYPE_CHECKING:
    import pandas as pd

Naming = tuple[str | None, str | None]  # A column's name, and the same if its unit is certain.

_F64 = {"pandas": "float64", "polars": "Float64"}


@dataclass(frozen=True)
class Margins:
    """What labels the rows and the columns of a wide table."""

    names: Any  # A list, or a pandas Index.
    length: int
    library: str
    index: "pd.Index | None" = None
    namings: Sequence[Naming] = ()
    bare: bool = False  # Whether y was a plain array, and so are the results.
    kept: Kept | None = None  # Where the rows lie among all, if `where` chose them.

    @cached_property
    def key(self) -> Key:
        return as_key(str(getattr(self.names, "name", None) or "series"), self.names)

    def naming(self, column: int) -> Naming:
        if self.namings:
            return self.namings[column]
        return None if self.bare else str(self.names[column]), None

    def of_rows(self, rows: slice | np.ndarray) -> "pd.Series | None":
        """The labels of some rows of one column."""
        if self.index is None:
            return None
        import pandas as pd

        return pd.Series(np.nan, self.index[rows])

    def framed(self, values: np.ndarray) -> Any:
        """Rows by columns, as a frame of the caller's library; Polars if there is none."""
        if self.bare:
            return values
        if self.library in ("pandas", "xarray", "dask") or self.index is not None:
            return self.in_pandas(values)
        return as_frame(dict(zip(map(str, self.names), values.T, strict=True)), self.library)

    def per_input_row(self, values: np.ndarray) -> Any:
        """The same, with NaN for the rows that `where` left out."""
        if self.kept is None:
            return self.framed(values)
        index = None if self.index is None else index_of(self.kept.all_labels)
        return replace(self, index=index).framed(self.kept.spread(values))

    def in_pandas(self, values: np.ndarray) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(values, self.index, self.names, copy=False)


@dataclass(frozen=True)
class Wide:
    request: Request  # Those of the first column.
    points: Points
    y: Column  # All the columns, end to end, as they are fitted.
    w: Column | None
    margins: Margins


def is_wide(y: object, data: object) -> bool:
    """Whether y is several columns. One column of a frame or an array is just that column."""
    if isinstance(y, list | tuple):
        return data is not None and bool(y) and all(isinstance(name, str) for name in y)
    shape: Sequence[int] = getattr(y, "shape", ())
    if library(y) in ("pandas", "polars", "pyarrow", "numpy"):
        return len(shape) == 2 and shape[1] > 1
    return isinstance(y, Mapping) and not library(y)


def read_wide(request: Request) -> Wide:
    """Each column is read as `fit` would read it, unless all are floats that need no work."""
    y = request.y
    names = _names(y)
    if not len(names):
        raise InputError(say.NO_COLUMNS())
    requests = (replace(request, y=_column(y, names, k)) for k in range(len(names)))
    first = next(requests)
    source = source_of(first)
    if len(names) > 1 and not source.repeatable:
        raise InputError(say.WIDE_NEEDS_REREADING())
    points = source.whole()
    index = index_of(points.labels) if library(points.labels) == "pandas" else None
    margins = Margins(names, len(points), request.library, index, kept=points.kept)
    _check(points, points, names[0])
    namings: Iterable[Naming]
    if (floats := _floats(request)) is not None:
        y_column = as_column(floats.flatten("F"), "y")
        w = points.w and repeated(points.w, len(names))
        namings = (_naming(first, name) for name in names)
    else:
        asked = [first, *requests]
        each = [points, *(source_of(other).whole() for other in asked[1:])]
        for name, other in zip(names[1:], each[1:], strict=True):
            _check(other, points, name)
        y_column = replace(joined([other.y for other in each]), name=None)
        w = points.w and joined([other.w for other in each if other.w])
        namings = (_naming(r, p.y.name) for r, p in zip(asked, each, strict=True))
    named = list(namings) if isinstance(y, list | tuple | str) else ()
    return Wide(
        first, points, y_column, w, replace(margins, namings=named, bare=library(y) == "numpy")
    )


def _naming(request: Request, name: str | None) -> Naming:
    names, headers = request.names(None, name)
    return names[1], headers[1]


def repeated(column: Column, count: int) -> Column:
    return column.rearranged(lambda values: np.tile(values, count))


def _names(y: Any) -> Any:
    if isinstance(y, str):
        return [y]
    if library(y) == "pandas" and y.ndim == 2:
        return y.columns
    if library(y) == "numpy" and y.ndim == 2:
        return list(range(y.shape[1]))
    if (names := frame_columns(y)) is not None:
        return names
    if not isinstance(y, Mapping | list | tuple) or any(np.ndim(name) for name in y):
        raise InputError(say.NOT_COLUMNS(found=type(y).__name__))
    if len(set(y)) < len(y):
        twice = next(name for k, name in enumerate(y) if name in list(y)[:k])
        raise InputError(say.NAMED_TWICE(name=quoted(twice)))
    return list(y)


def _column(y: Any, names: Any, k: int) -> object:
    if isinstance(y, list | tuple | str):
        return names[k]
    if library(y) in ("pandas", "numpy"):
        return getattr(y, "iloc", y)[:, k]
    return y.column(k) if library(y) == "pyarrow" else y[names[k]]


def _floats(request: Request) -> np.ndarray | None:
    """The values of y, if all are plain floats, and nothing else depends on them."""
    y, data = request.y, cast(Any, request.data)
    ruled = any(isinstance(given, str) for given in (request.weights, request.sigma, request.where))
    if ruled or "y" in (request.log or "") or request.missing == "raise":
        return None
    if isinstance(y, list) and library(data) in _F64 and as_stream(data) is None:
        known = set(data.columns)
        y = data[y] if len(known) == len(data.columns) and known >= set(y) else None
    if type(y) is np.ndarray:
        return y if y.dtype == np.float64 else None
    if library(y) in _F64 and set(map(str, set(y.dtypes))) == {_F64[library(y)]}:
        return np.asarray(y.to_numpy())
    return None


def _check(points: Points, first: Points, name: object) -> None:
    """Refuse a column's bad values while their rows can be named, and rows unlike the first's."""
    points.check_all()
    if points.y.unit != first.y.unit:
        raise InputError(inputs.UNITS_IN_A_LIST(argument="y"))
    mine, theirs = (index_of(p.labels) for p in (points, first))
    alike = mine is None or theirs is None or mine.equals(theirs)
    if points.kept is not None and first.kept is not None:
        alike &= np.array_equal(points.kept.indexes, first.kept.indexes)
    if not (alike and np.array_equal(points.x.floats(), first.x.floats(), equal_nan=True)):
        raise InputError(say.OTHER_ROWS(name=quoted(name)))
