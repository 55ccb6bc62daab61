"""Text in formulas, compared by the library that holds it."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.inputs.column import Column
from leastline.inputs.convert import library

_TEXT_TYPE = re.compile(r"(?i)(?:dictionary<values=)?(?:large_)?str(?!uct)|categorical|enum|[<>]U")


def is_text(values: Any) -> bool:
    if isinstance(values, Column):
        return False
    dtype = getattr(values, "type" if library(values) == "pyarrow" else "dtype", "object")
    dtype = getattr(getattr(dtype, "categories", None), "dtype", dtype)  # pandas' categories.
    if str(dtype) == "object":
        present = (v for v in np.asarray(values, object) if isinstance(v, str | int) or _there(v))
        return isinstance(next(present, None), str)
    return bool(_TEXT_TYPE.match(str(dtype)))


def _there(value: Any) -> bool:
    return value is not None and (value == value) is True


def among(values: Any, texts: list[str], *, negated: bool) -> NDArray[np.bool_]:
    """Which values are among the texts, or are not. One that is missing is neither."""
    if library(values) == "pyarrow":
        import polars as pl

        values = pl.Series(values)
    if library(values) == "polars":
        values = values.cast(str) if str(values.dtype).startswith("Enum") else values
        found = values == texts[0] if len(texts) == 1 else values.is_in(texts)
        return np.asarray((~found if negated else found).fill_null(value=False).to_numpy())
    if library(values) == "pandas":
        found = np.asarray(values.isin(texts), bool)
        return ~found & np.asarray(values.notna()) if negated else found
    masked = np.ma.getmask(values)
    values = np.asarray(values, None if library(values) else object)
    if values.dtype.kind == "U":
        return np.asarray(np.isin(values, texts, invert=negated) & ~masked)
    kept = (isinstance(value, str) and (value in texts) != negated for value in values.tolist())
    return np.asarray(np.fromiter(kept, bool, len(values)) & ~masked)
