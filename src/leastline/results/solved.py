"""What a `Fit` and a `Fits` hold: `fitting` makes these, and other packages read them.

`fitting` also gives them the means to reach their rows again. Rows that the caller has changed
since the fit are refused with an `InputError`.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

import numpy as np

from leastline.errors import InputError
from leastline.exact.line import Line
from leastline.inputs.column import ONE, Column, Floats, Pair
from leastline.inputs.points import Piece, Points
from leastline.inputs.ticks import in_units
from leastline.kernels import slots
from leastline.kernels.pool import in_parallel, spans
from leastline.messages import fitting as say
from leastline.messages import many
from leastline.results.evaluator import Evaluator
from leastline.results.exact_sums import ExactSums
from leastline.results.fit_settings import FitSettings
from leastline.results.inference import Uncertainty

if TYPE_CHECKING:
    from leastline.inputs.cubes import Box, Cube
    from leastline.results.arrangement import Arrangement
    from leastline.results.fit import Fit
    from leastline.results.line_table import LineTable

_BLOCK_VALUES, _BLOCK_SERIES = 1 << 18, 1 << 14

OfRows = Literal["fitted", "residual"]
_OfLines = Callable[[int], Floats]  # One slot of the table, to broadcast against the rows.


class RowsOfLine(Protocol):
    def points(self) -> Points:
        """All the rows at once."""

    def batches(self) -> Iterator[Points]:
        """The rows in order, with one batch in memory. A change is refused after the last."""

    def extent(self) -> tuple[float, float] | None:
        """The least and greatest x of the used rows, in the line's units; None after a change."""


class Unsolved(NamedTuple):
    """What a `NoLineError` keeps of the fit that was asked for."""

    settings: FitSettings
    rows: RowsOfLine | None


@dataclass(eq=False, repr=False)  # Settled once in a `Fit`. Freezing would slow a small fit.
class SolvedLine:
    settings: FitSettings
    sums: ExactSums
    line: Line  # With x in units of `per`.
    rows: RowsOfLine | None = None
    robust: Uncertainty | None = None

    def points(self) -> Points:
        """The rows as they now stand, provided that they still have this line's sums."""
        if self.rows is None:
            raise InputError(say.NO_ROWS())
        return self.rows.points()

    def x_unit(self, x: Column) -> Fraction:
        """One of the column's stored units, in the line's units of x."""
        return in_units(x, self.settings.per)

    def evaluator(self, x: Column) -> Evaluator:
        return self._evaluators(x)[0]

    def deviations(self, x: Column) -> Floats:
        """x minus the centre, in the line's units."""
        return self._evaluators(x)[1].evaluate(x)

    def residuals_at(self, points: Points) -> Floats:
        residuals = self.evaluator(points.x).evaluate(points.x, points.y)
        return self._without_dropped(residuals, points.w)

    def fitted_at(self, points: Points) -> Floats:
        fitted = self.evaluator(points.x).evaluate(points.x)
        return self.settings.unlogged("y", self._without_dropped(fitted, points.y, points.w))

    def _evaluators(self, x: Column) -> tuple[Evaluator, Evaluator]:
        """The line, and the deviation from its centre, for x in this column's stored units."""
        if self.settings.per is None:
            return self.in_own_units
        known = self._for_ticks
        if x.tick not in known:
            known[x.tick] = self._in_units_of(self.x_unit(x))
        return known[x.tick]

    @cached_property
    def in_own_units(self) -> tuple[Evaluator, Evaluator]:
        return self._in_units_of(ONE)

    def _in_units_of(self, unit: Fraction) -> tuple[Evaluator, Evaluator]:
        line, slope, centre = self.line, self.line.slope, self.line.centre_x
        if unit != 1:
            slope, centre = slope * unit, centre / unit
        return Evaluator(slope, line.intercept, centre), Evaluator(unit, -line.centre_x, centre)

    @cached_property
    def _for_ticks(self) -> dict[Fraction, tuple[Evaluator, Evaluator]]:
        return {}

    def _without_dropped(self, values: Floats, *others: Column | None) -> Floats:
        for column in others if self.sums.dropped else ():
            if column is not None:
                values[np.isnan(column.read()[0])] = np.nan
        return values


@dataclass(eq=False, repr=False)
class SolvedLines:
    """Lines whose rows are gone. For groups, series and windows, a subclass has the rows.

    A line's number is its place in `fits.slope.ravel()`.
    """

    settings: FitSettings
    arrangement: "Arrangement"
    first: "LineTable"  # For windows, perhaps only the coefficients, or no values at all.
    robust: Uncertainty | None = field(default=None, kw_only=True)
    has_rows = False

    @property
    def table(self) -> "LineTable":
        return self.first

    def values(self, slot: int) -> Floats:
        """One row of the table, shaped like `fits.slope`."""
        table = self.first if slot < len(self.first.values) else self.table
        return self.arrangement.of(table.values[slot])

    def numbered(self) -> tuple[Points, np.ndarray]:
        """All the rows, and the number of each one's line: for windows, the row's own."""
        raise InputError(many.ROWS_GONE())

    def refit(self, line: int) -> "Fit":
        """One line, exactly, with its own rows. `NoLineError` where they give none."""
        raise InputError(many.ROWS_GONE())

    def extents(self) -> tuple[Floats, Floats] | None:
        """As `RowsOfLine.extent`, shaped like `fits.slope`."""
        return None

    def like_y(self, name: OfRows) -> object:
        """Shaped and labelled like y, with NaN for a dropped row or one without a line."""
        points, numbers = self.numbered()
        return points.per_input_row(self.at_rows(name, points, numbers), name)

    def only(self, columns: np.ndarray) -> SolvedLines:
        """The lines in these columns of the table, without the work for any others."""
        arrangement = type(self.arrangement)((len(columns),))
        return SolvedLines(self.settings, arrangement, self._table_of(columns))

    @cached_property
    def columns(self) -> np.ndarray:
        """Each line's column in the table."""
        return self.arrangement.of(np.arange(math.prod(self.arrangement.shape))).ravel()

    def at_rows(self, name: OfRows, points: Points, numbers: np.ndarray) -> Floats:
        """Each row's fitted value or residual, on the line that has its number."""
        return self._at(name, points.read(), partial(self._of_rows, numbers))

    def at_columns(self, name: OfRows, piece: Piece, columns: slice) -> Floats:
        """The same for these columns of the table, each with one row or with a series of them."""
        place = (columns,) if piece[1][0].ndim == 1 else (columns, None)
        return self._at(name, piece, lambda slot: self.table.values[slot][place])

    def at_cube(self, name: OfRows, cube: "Cube") -> Floats:
        """The same for the cube that these lines are of, laid out like its y."""
        out: Floats = np.empty_like(cube.operands["y"], np.float64, subok=False)

        def fill(place: tuple["Box", slice, slice]) -> None:
            box, columns, times = place
            values, part = self.at_columns(name, cube.block(box, times), columns), (*box, times)
            out[part] = values.reshape(out[part].shape)

        # NumPy's inner loop runs along memory, and is quick only if it is long.
        count = _BLOCK_SERIES if cube.side_by_side else max(1, _BLOCK_VALUES // max(cube.length, 1))
        times = spans(cube.length, _BLOCK_VALUES // max(1, min(count, math.prod(cube.grid))))
        in_parallel(fill, [(*box, span) for box in cube.boxes(count) for span in times])
        return out

    def runs(self, points: Points, numbers: np.ndarray) -> Floats:
        """Each row's x less the centre of its line, in the lines' units."""
        x = points.x.read()
        return self._runs(x, partial(self._of_rows, numbers), np.empty(len(numbers)))

    def _at(self, name: OfRows, piece: Piece, of_lines: _OfLines) -> Floats:
        x, (y, y_low), w = piece
        with np.errstate(all="ignore"):
            rise = np.empty_like(y)
            np.multiply(self._runs(x, of_lines, rise), of_lines(slots.SLOPE), out=rise)
            if w is not None:
                np.copyto(rise, np.nan, where=np.isnan(w[0]))
            if name == "fitted":
                np.copyto(rise, np.nan, where=np.isnan(y))
                return self.settings.unlogged("y", np.add(rise, of_lines(slots.MEAN_Y), out=rise))
            distance = np.subtract(y, of_lines(slots.MEAN_Y), out=np.empty_like(y))
            kept = len(self.table.values) > slots.MEAN_Y_LOW
            distance += (0.0 if y_low is None else y_low) - (
                of_lines(slots.MEAN_Y_LOW) if kept else 0
            )
            return np.subtract(distance, rise, out=distance)

    def _runs(self, x: Pair, of_lines: _OfLines, out: Floats) -> Floats:
        """In `out`, unless all the series of a block share their x and its mean."""
        mean, mean_low = of_lines(slots.MEAN_X), of_lines(slots.MEAN_X_LOW)
        if x[0].ndim < out.ndim:
            least = [np.fmin.reduce(part) for part in (mean, mean_low)]  # NaN has no line.
            if least == [np.fmax.reduce(part) for part in (mean, mean_low)]:
                (mean, mean_low), out = least, np.empty(len(x[0]))
        np.subtract(x[0], mean, out=out)
        out += -mean_low if x[1] is None else np.subtract(x[1], mean_low, out=np.empty_like(out))
        unit = self.settings.stored_unit
        return out if unit == 1 else np.multiply(out, float(unit), out=out)

    def _of_rows(self, numbers: np.ndarray, slot: int) -> Floats:
        return self.values(slot).ravel().take(numbers)

    def _table_of(self, columns: np.ndarray) -> "LineTable":
        return self.table.taken(columns)
