"""Columns of results as a frame of the caller's own library."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from leastline.inputs.convert import library as library_of

if TYPE_CHECKING:
    import polars as pl

type Values = np.ndarray | pl.Series


def frame_columns(frame: Any) -> list[str] | None:
    """Those of a Polars frame or an Arrow table."""
    if library_of(frame) in ("polars", "pyarrow") and len(getattr(frame, "shape", ())) == 2:
        return list(getattr(frame, "column_names", None) or frame.columns)
    return None


def as_frame(
    columns: Mapping[str, Values], library: str, labels: object = None, counts: Collection[str] = ()
) -> Any:
    """A pandas or Arrow table for callers who use those, else Polars.

    `labels` is the pandas Series whose index to keep. NaN becomes null where the library has that,
    and the columns named in `counts` are then integers.
    """
    if library in ("pandas", "xarray", "dask"):
        import pandas as pd

        index = getattr(labels, "index", None)
        return pd.DataFrame({name: _for_pandas(values) for name, values in columns.items()}, index)
    import polars as pl

    series = [_for_polars(name, values) for name, values in columns.items()]
    frame = pl.DataFrame(
        [s.cast(pl.Int64) if s.name in counts and s.dtype.is_float() else s for s in series]
    )
    return frame.to_arrow() if library == "pyarrow" else frame


def _for_pandas(values: Values) -> object:
    if isinstance(values, np.ndarray):
        return values
    import pandas as pd

    return pd.array(values.to_list())


def _for_polars(name: str, values: Values) -> "pl.Series":
    import polars as pl

    if not isinstance(values, np.ndarray):
        return values.alias(name)
    kind = values.dtype.kind
    if kind in "Mm" and (unit := np.datetime_data(values.dtype)[0]) not in ("ms", "us", "ns"):
        coarse = kind == "M" and unit in ("Y", "M", "W", "D")
        values = values.astype("M8[D]" if coarse else f"{kind}8[ms]")
    if kind != "O":
        return pl.Series(name, values, nan_to_null=values.ndim == 1)
    return pl.Series(name, values.tolist(), strict=False)  # Keys of mixed kinds become text.
