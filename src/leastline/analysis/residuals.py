"""The residuals of the used rows, scaled so that nothing overflows, and their patterns."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from leastline.analysis.anova import UNTESTED, Test, chi_square_test, f_test
from leastline.exact.rounding import root
from leastline.fitting.second_pass import time_order
from leastline.inputs.column import Floats
from leastline.results.fit import exact_line
from leastline.results.inference import Values
from leastline.results.observations import Observations

_ROUNDING = 1e-13  # A share this small of a sum is its rounding error.


class Bend(NamedTuple):
    test: Test
    share: float  # Of the residual sum of squares, that a term in x² removes.
    rest: Floats  # The residuals that it leaves.


class SpreadTrend(NamedTuple):
    test: Test
    change: float  # Of the variance, relative to its mean, over one standard deviation of x.


class Residuals(Observations):
    @cached_property
    def scaled(self) -> Floats:
        """√w·ε over the residual standard deviation; NaN if there is no scatter."""
        scatter = self.fit.residual_std or math.nan
        return self._weighted(self.residuals / scatter)

    @property
    def sum_of_squares(self) -> float:
        """Of `scaled`."""
        return self.fit.dof if exact_line(self.fit).rss else math.nan

    @cached_property
    def leverage(self) -> Floats:
        leverage = np.square(self._tilt)
        leverage += np.square(self._level)
        leverage[leverage > 1 - _ROUNDING] = 1
        return leverage

    @cached_property
    def standardized(self) -> Floats:
        values = np.sqrt(self._freedom)
        return np.divide(self.scaled, values, out=values)

    @cached_property
    def studentized(self) -> Floats:
        dof = self.fit.dof
        others = np.square(self.standardized)
        np.subtract(dof, others, out=others)
        others[others < _ROUNDING * dof] = 0  # The other rows lie on one line.
        others *= 1 / (dof - 1) if dof > 1 else math.nan
        with np.errstate(divide="ignore"):
            return np.divide(self.standardized, np.sqrt(others, out=others), out=others)

    @cached_property
    def cooks_distance(self) -> Floats:
        distance = np.square(self.standardized)
        distance *= self.leverage
        distance /= self._freedom
        distance /= self.fit.n - self.fit.dof
        return distance

    @cached_property
    def bend(self) -> Bend:
        """What is gained by a term in x², once the line's own two terms are taken out of it."""
        dof = self.fit.dof - 1
        square = self._tilt * self._standard_x
        size = square @ square
        level = np.broadcast_to(self._level, square.shape)
        square = square - (square * level).sum() * level - (square @ self._tilt) * self._tilt
        left = square @ square
        if dof < 1 or left <= _ROUNDING**2 * size or math.isnan(self.sum_of_squares):
            return Bend(UNTESTED, math.nan, self.scaled)
        along = float(square @ self.scaled / left)
        rest = self.scaled - along * square
        gained, unexplained = along * along * float(left), float(rest @ rest)
        statistic = gained / unexplained * dof if unexplained else math.inf
        return Bend(f_test(statistic, 1, dof), gained / self.sum_of_squares, rest)

    @cached_property
    def spread_trend(self) -> SpreadTrend:
        """The unweighted regression of the squared residuals on x."""
        squares, n = np.square(self.scaled), len(self.scaled)
        mean = squares.mean()
        x, y = self._standard_x - self._standard_x.mean(), squares - mean
        sxx, sxy, syy = float(x @ x), float(x @ y), float(y @ y)
        if not (sxx > 0 and syy > n * _ROUNDING**2):
            return SpreadTrend(UNTESTED, math.nan)
        test = chi_square_test(n * (sxy / sxx) * (sxy / syy), 1)
        return SpreadTrend(test, sxy / math.sqrt(n * sxx) / float(mean))

    def in_sequence(self, values: Floats) -> Floats:
        """One value a row, in time order where x is a time."""
        order = None if self.fit.per is None else time_order((self.deviations, None))
        return values if order is None else values[order]

    @cached_property
    def _standard_x(self) -> Floats:
        return self.deviations / root(exact_line(self.fit).sxx)

    @cached_property
    def _tilt(self) -> Floats:
        """With `_level`, the orthonormal columns of the weighted design."""
        return self._weighted(self._standard_x)

    @cached_property
    def _level(self) -> Values:
        return self._weighted(root(exact_line(self.fit).centre_leverage))

    @cached_property
    def _freedom(self) -> Floats:
        """1 − leverage, but NaN for a row that the line must pass through."""
        freedom = 1 - self.leverage
        freedom[freedom == 0] = np.nan
        return freedom

    def _weighted[V: Values](self, values: V) -> V | Floats:
        return values if self.w is None else values * np.sqrt(self.w)
