"""The rows behind a fit with their residuals: as plain arrays, or as frames batch by batch."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from leastline.errors import InputError
from leastline.inputs.column import ALL, Floats
from leastline.inputs.points import Points
from leastline.messages import fitting as say
from leastline.results.fit import Fit, check_fit, solved_line

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Observations:
    """The n rows that a fit used, on the line's own scales: x in units of `per`, after any log."""

    fit: Fit
    points: Points  # All input rows, used or not.

    @classmethod
    def of(cls, fit: Fit) -> Self:
        """Refused if the fit has no rows, or if they have changed."""
        check_fit(fit)
        return cls(fit, solved_line(fit).points())

    @cached_property
    def used(self) -> slice | NDArray[np.bool_]:
        """What picks the used rows out of the input rows."""
        return ALL if self.fit.n == len(self.points) else self.points.used()

    @cached_property
    def rows(self) -> NDArray[np.intp]:
        """The index of each used row in the input, from 0."""
        return self.points.in_input(np.arange(len(self.points))[self.used])

    @cached_property
    def x(self) -> Floats:
        x, unit = self.points.x.floats()[self.used], solved_line(self.fit).x_unit(self.points.x)
        return x if unit == 1 else x * float(unit)

    @cached_property
    def y(self) -> Floats:
        return self.points.y.floats()[self.used]

    @cached_property
    def w(self) -> Floats | None:
        return None if self.points.w is None else self.points.w.floats()[self.used].copy()

    @cached_property
    def deviations(self) -> Floats:
        """x minus its mean (or x, through the origin), exact where `x` has lost digits."""
        return solved_line(self.fit).deviations(self.points.x)[self.used]

    @cached_property
    def residuals(self) -> Floats:
        return solved_line(self.fit).residuals_at(self.points)[self.used]


def residual_frames(fit: Fit) -> Iterator["pl.DataFrame"]:
    """One Polars frame for each batch of rows, so that memory does not grow with their number.

    Each has the columns that the fit read from `leastline.read` or a lazy frame, then `fitted`
    and `residual`, which are NaN for a dropped row. Decimals that were typed are given as text.
    With `where`, they hold the rows that it keeps, and their numbers in a first column `row`.
    """
    import polars as pl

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
        if rows.kept is not None and "row" not in columns:
            columns = {"row": pl.Series(start + rows.kept.indexes)} | columns
        start += rows.input_rows
        for name, at in ("fitted", solved.fitted_at), ("residual", solved.residuals_at):
            while name in columns:
                name += "_"
            columns[name] = pl.Series(at(rows))
        yield pl.DataFrame(columns)
