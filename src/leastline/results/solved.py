"""What a `Fit` and a `Fits` hold: `fitting` makes these, and other packages read them."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from leastline.errors import InputError
from leastline.exact.line import Line
from leastline.inputs.column import Column, Floats
from leastline.inputs.points import Points
from leastline.inputs.ticks import in_units
from leastline.kernels import slots
from leastline.messages import fitting as say
from leastline.results.evaluator import Evaluator
from leastline.results.exact_sums import ExactSums
from leastline.results.fit_settings import FitSettings
from leastline.results.inference import Uncertainty

if TYPE_CHECKING:
    from leastline.results.arrangement import Arrangement
    from leastline.results.line_table import LineRules, LineTable
    from leastline.results.rows_again import RowsOfLine, RowsOfLines


@dataclass(eq=False, repr=False)  # Settled once in a `Fit`. Freezing would slow a small fit.
class SolvedLine:
    settings: FitSettings
    sums: ExactSums
    line: Line  # With x in units of `per`.
    rows: "RowsOfLine | None" = None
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
        known, key = self._known_evaluators, self.settings.per and x.tick
        if key not in known:
            line, unit = self.line, self.x_unit(x)
            centre = line.centre_x / unit
            height = Evaluator(line.slope * unit, line.intercept, centre)
            known[key] = height, Evaluator(unit, -line.centre_x, centre)
        return known[key]

    @cached_property
    def _known_evaluators(self) -> dict[Fraction | None, tuple[Evaluator, Evaluator]]:
        return {}

    def _without_dropped(self, values: Floats, *others: Column | None) -> Floats:
        for column in others if self.sums.dropped else ():
            if column is not None:
                values[np.isnan(column.read()[0])] = np.nan
        return values


@dataclass(eq=False, repr=False)
class SolvedLines:
    settings: FitSettings
    rules: "LineRules"
    arrangement: "Arrangement"
    first: "LineTable"  # Perhaps only the coefficients.
    in_full: "Callable[[], LineTable] | None" = None  # Works out the whole table, if so.
    rows: "RowsOfLines | None" = None
    robust: Uncertainty | None = None

    @cached_property
    def table(self) -> "LineTable":
        return self.first if self.in_full is None else self.in_full()

    def at_rows(self, points: Points, numbers: np.ndarray) -> tuple[Floats, Floats]:
        """Each row's fitted value and residual, on the line that has its number."""
        with np.errstate(all="ignore"):
            rise = self._of_rows(slots.SLOPE, numbers) * self.runs(points, numbers)
            for column in points.columns:
                rise[np.isnan(column.read()[0])] = np.nan
            fitted = self.settings.unlogged("y", self._of_rows(slots.MEAN_Y, numbers) + rise)
            return fitted, self._from_mean(points.y, slots.MEAN_Y, slots.MEAN_Y_LOW, numbers) - rise

    def runs(self, points: Points, numbers: np.ndarray) -> Floats:
        """Each row's x less the centre of its line, in the lines' units."""
        runs = self._from_mean(points.x, slots.MEAN_X, slots.MEAN_X_LOW, numbers)
        return runs * float(self.rules.unit)

    def _of_rows(self, slot: int, numbers: np.ndarray) -> Floats:
        return self.arrangement.of(self.table.values[slot]).ravel().take(numbers)

    def _from_mean(self, column: Column, slot: int, low_slot: int, numbers: np.ndarray) -> Floats:
        high, low = column.read()
        mean_low = self._of_rows(low_slot, numbers) if low_slot < len(self.table.values) else 0.0
        distance: Floats = high - self._of_rows(slot, numbers)
        distance += (0.0 if low is None else low) - mean_low
        return distance
