"""The rows behind a fit as plain arrays, for diagnostics and for plots."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from leastline.inputs.column import ALL, Floats
from leastline.inputs.points import Points
from leastline.results.fit import Fit, check_fit, solved_line


@dataclass(frozen=True)
class Observations:
    """The n rows that a fit used, on the line's own scales: x in units of `per`, after any log."""

    fit: Fit
    points: Points  # All input rows, used or not.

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


def observe(fit: Fit) -> Observations:
    """The fit's rows. Refused if it has none, or if they have changed."""
    check_fit(fit)
    return Observations(fit, solved_line(fit).points())
