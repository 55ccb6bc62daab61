"""`--residuals`: the rows, with their fitted values and residuals."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from leastline.inputs.request import Request
from leastline.results.fit import Fit, solved_line

if TYPE_CHECKING:
    import polars as pl


def residual_frames(fit: Fit, request: Request) -> Iterator["pl.DataFrame"]:
    """One frame a batch. A row that was dropped has neither a fitted value nor a residual."""
    import polars as pl

    for points, batch in request.batches():
        columns = {
            name: values
            if isinstance(values, pl.Series)
            else pl.Series([None if v is None else str(v) for v in values], dtype=pl.String)
            for name, values in batch.items()
        }
        for name, values in (
            ("fitted", solved_line(fit).fitted_at(points)),
            ("residual", solved_line(fit).residuals_at(points)),
        ):
            while name in columns:
                name += "_"
            columns[name] = pl.Series(values)
        yield pl.DataFrame(columns)
