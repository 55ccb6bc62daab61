"""Columns of results as a frame of the caller's own library."""

from collections.abc import Mapping
from typing import Any

import numpy as np


def as_frame(columns: Mapping[str, Any], library: str, labels: Any = None) -> Any:
    """A pandas or Arrow table for callers who use those, else Polars.

    Columns are NumPy arrays or Polars Series. `labels` is the pandas Series whose index to keep.
    """
    if library in ("pandas", "xarray", "dask"):
        import pandas as pd

        index = getattr(labels, "index", None)
        return pd.DataFrame({name: _for_pandas(values) for name, values in columns.items()}, index)
    import polars as pl

    frame = pl.DataFrame([_for_polars(name, values) for name, values in columns.items()])
    return frame.to_arrow() if library == "pyarrow" else frame


def _for_pandas(values: Any) -> Any:
    if isinstance(values, np.ndarray):
        return values
    import pandas as pd

    return pd.array(values.to_list())


def _for_polars(name: str, values: Any) -> Any:
    import polars as pl

    if not isinstance(values, np.ndarray):
        return values.alias(name)
    if values.dtype.kind in "Mm" and np.datetime_data(values.dtype)[0] not in ("ms", "us", "ns"):
        coarse = values.dtype.kind == "M" and np.datetime_data(values.dtype)[0] in (
            "Y",
            "M",
            "W",
            "D",
        )
        values = values.astype("M8[D]" if coarse else f"{values.dtype.kind}8[ms]")
    if values.dtype.kind != "O":
        return pl.Series(name, values)
    return pl.Series(name, values.tolist(), strict=False)  # Keys of mixed kinds become text.
