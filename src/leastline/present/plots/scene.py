"""`Scene`: a fit's points and line, placed on a pair of scales. It needs NumPy alone."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from leastline.inputs.column import Floats
from leastline.messages import Lang, summary_words
from leastline.messages import plots as say
from leastline.present.plots.scales import (
    Scale,
    for_calendar,
    for_dates,
    for_logarithms,
    for_numbers,
    square_root,
)
from leastline.results.exact_sums import ExactSums
from leastline.results.fit import Fit, exact_line, has_rows, solved_line
from leastline.results.observations import Observations
from leastline.results.summary import annotated, looks_perfect


@dataclass(frozen=True)
class Scene:
    fit: Fit
    lang: Lang
    straightened: bool = False  # Whether logarithms are shown as they were fitted.
    epoch: Fraction = Fraction(0)  # The place of 1970-01-01 on an axis of days.

    @cached_property
    def rows(self) -> Observations:
        return Observations.of(self.fit)

    @cached_property
    def sums(self) -> ExactSums:
        """With x in the line's own units."""
        return ExactSums(exact_line(self.fit).totals)

    @cached_property
    def x_scale(self) -> Scale:
        fit, centre, spread = self.fit, self.sums.mean_x, square_root(self.sums.var_x)
        if fit.per is None:
            return self._scale("x", fit.x_name, centre, spread)
        if fit.calendar is not None:
            return for_calendar(fit.x_name, fit.per, fit.calendar, self.lang)
        if fit.x_kind == "date":
            return for_dates(fit.x_name, centre, spread, fit.per, fit.zone, self.lang, self.epoch)
        name, unit = fit.x_name or say.TIME, summary_words.UNITS[fit.per]
        return for_numbers(annotated(name, unit, self.lang), centre, spread)

    @cached_property
    def y_scale(self) -> Scale:
        return self._scale("y", self.fit.y_name, self.sums.mean_y, self.y_reach)

    @cached_property
    def y_reach(self) -> Fraction:
        """How far y varies, or lies from a line held through the origin; if neither, some way."""
        spread = square_root(max(self.sums.syy, exact_line(self.fit).rss) / self.sums.sum_w)
        return spread or abs(self.sums.mean_y) / 10 or Fraction(1)

    @cached_property
    def residual_scale(self) -> Scale:
        label = annotated(say.RESIDUAL, self.fit.unit_names[1], self.lang)
        if "y" in (self.fit.log or ""):
            label = say.RESIDUAL_OF_LOG.say(self.lang)
        scatter = square_root(exact_line(self.fit).rss / self.sums.sum_w)
        return for_numbers(label, Fraction(0), self.y_reach if looks_perfect(self.fit) else scatter)

    @cached_property
    def weighted_scale(self) -> Scale:
        """For √w × residual, which has the same spread everywhere if the weights are right."""
        name = say.OVER_SIGMA if self.fit.weighting == "sigma" else say.TIMES_ROOT_WEIGHT
        what = say.RESIDUAL_OF_LOG if "y" in (self.fit.log or "") else say.RESIDUAL
        total = exact_line(self.fit).rss
        if looks_perfect(self.fit):
            total = self.sums.sum_w * self.y_reach**2
        spread = square_root(total / self.fit.n)
        return for_numbers(name.say(self.lang, residual=what), Fraction(0), spread)

    @cached_property
    def x(self) -> Floats:
        column = self.rows.points.x
        return self.x_scale.of(column, solved_line(self.fit).x_unit(column))[self.rows.used]

    @cached_property
    def y(self) -> Floats:
        return self.y_scale.of(self.rows.points.y)[self.rows.used]

    @cached_property
    def x_range(self) -> tuple[float, float]:
        """Where the points lie, or would; with the origin, if the line is held there."""
        if not has_rows(self.fit):
            reach = 2 * square_root(self.sums.var_x)
            low, high = (self.x_scale.at(self.sums.mean_x + side * reach) for side in (-1, 1))
        else:
            low, high = float(self.x.min()), float(self.x.max())
        origin = self.x_scale.at(Fraction(0))
        near = low == high or min(abs(low - origin), abs(high - origin)) < 4 * (high - low)
        if self.fit.through_origin and near:
            low, high = min(low, origin), max(high, origin)
        return (low, high) if low < high else (low - 1, high + 1)

    def line_at(self, places: Any) -> Floats:
        """The line's place in y, at some places in x."""
        return np.array(
            [self.y_scale.at(exact_line(self.fit).at(x)) for x in self.values_at(places)]
        )

    def values_at(self, places: Any) -> list[Fraction]:
        return [self.x_scale.origin + Fraction(place) * self.x_scale.unit for place in places]

    def _scale(self, axis: str, name: str | None, centre: Fraction, spread: Fraction) -> Scale:
        if axis in (self.fit.log or ""):
            return for_logarithms(name or axis, centre, spread, undone=not self.straightened)
        return for_numbers(name or axis, centre, spread)
