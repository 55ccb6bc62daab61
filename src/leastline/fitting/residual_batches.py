"""`residual_frames`: the rows of a fit with their fitted values and residuals, batch by batch."""

from collections.abc import Iterator, Mapping

import polars as pl

from leastline.errors import InputError
from leastline.messages import fitting as say
from leastline.results.fit import Fit, check_fit, solved_line


def residual_frames(fit: Fit) -> Iterator[pl.DataFrame]:
    """One Polars frame for each batch of rows, so that memory does not grow with their number.

    Each has the columns that the fit read from `leastline.read` or a lazy frame, then `fitted`
    and `residual`, which are NaN for a dropped row. Decimals that were typed are given as text.
    With `where`, they hold the rows that it keeps, and their numbers in a first column `row`.
    """
    check_fit(fit)
    solved = solved_line(fit)
    if solved.rows is None:
        raise InputError(say.NO_ROWS())
    start = 1
    for rows in solved.rows.batches():
        table = rows.table.to_dict() if isinstance(rows.table, pl.DataFrame) else rows.table
        columns = {
            name: values
            if isinstance(values, pl.Series)
            else pl.Series([None if v is None else str(v) for v in values], dtype=pl.String)
            for name, values in (table.items() if isinstance(table, Mapping) else ())
        }
        if rows.points.kept is not None and "row" not in columns:
            columns = {"row": pl.Series(start + rows.points.kept.indexes)} | columns
        start += rows.points.input_rows
        for name, at in ("fitted", solved.fitted_at), ("residual", solved.residuals_at):
            while name in columns:
                name += "_"
            columns[name] = pl.Series(at(rows.points))
        yield pl.DataFrame(columns)
