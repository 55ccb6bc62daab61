"""Standard errors, tests and intervals, for one line and for arrays of lines alike."""

from abc import abstractmethod
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from leastline.inputs.column import Floats
from leastline.inputs.keywords import check_level
from leastline.kernels.pool import in_parallel, spans
from leastline.results.described import Described

_PIECE_LINES = 4096

Values = float | Floats  # A float for one line, an array for many.


class Interval[T](NamedTuple):
    low: T
    high: T


class ConfInt[T](NamedTuple):
    slope: Interval[T]
    intercept: Interval[T]


class Uncertainty(NamedTuple):
    """How uncertain a line is, stated at its centre, where nothing cancels."""

    slope: Any  # The standard error of the slope.
    centre: Any  # That of the line's height at its centre.
    correlation: Any  # Between the two; 0 for classical errors.
    dof: Any  # Of Student's t; infinite for the normal distribution.

    def at(self, deviation: Values) -> Floats:
        """The standard error of the line's height this far from its centre."""
        with np.errstate(all="ignore"):
            tilt = deviation * self.slope
            if not np.count_nonzero(self.correlation):
                return length(self.centre, tilt)
            across = np.sqrt(1 - self.correlation**2) * tilt
            return length(self.centre + self.correlation * tilt, across)

    def critical(self, level: float) -> Values:
        """The standard errors on each side of an estimate that give it this coverage."""
        check_level("level", level)
        return self.beyond((1 - float(level)) / 2)

    def beyond(self, tail: float) -> Values:
        """The t that is exceeded with this probability."""
        from scipy import special

        if np.ndim(self.dof) == 0:
            t = special.ndtri(tail) if self.dof == np.inf else special.stdtrit(self.dof, tail)
            return cast(float, -t)
        # Inverting t is slow, and a million lines have few different degrees of freedom.
        dofs, places = np.unique(self.dof, return_inverse=True)
        quantiles: Floats = np.where(
            dofs == np.inf, special.ndtri(tail), special.stdtrit(dofs, tail)
        )
        return -quantiles[places].reshape(np.shape(self.dof))


class Estimate[V: Values](Described):
    """The inference that `Fit` and `Fits` share."""

    @property
    @abstractmethod
    def slope(self) -> V: ...

    @property
    @abstractmethod
    def intercept(self) -> V: ...

    @property
    @abstractmethod
    def _centre_x(self) -> V:
        """The mean of x, or 0 for a line through the origin."""

    @property
    @abstractmethod
    def _uncertainty(self) -> Uncertainty: ...

    @abstractmethod
    def _value(self, values: Values) -> V:
        """A result as it is handed to the caller."""

    @cached_property
    def slope_stderr(self) -> V:
        """The standard error of the slope."""
        return self._value(self._uncertainty.slope)

    @cached_property
    def intercept_stderr(self) -> V:
        """The standard error of the intercept; 0 where the line is held through the origin."""
        return self._value(self._uncertainty.at(np.negative(self._centre_x)))

    @property
    def covariance(self) -> Floats:
        """The 2×2 covariance matrix of slope and intercept, in that order, on the last axes."""
        slope, centre, correlation, _ = self._uncertainty
        with np.errstate(all="ignore"):
            cross = slope * (correlation * centre - self._centre_x * slope) + 0.0
            errors = self.slope_stderr, self.intercept_stderr
            entries = [np.square(errors[0]), cross, cross, np.square(errors[1])]
        return np.stack(entries, axis=-1).reshape(*np.shape(cross), 2, 2)

    @cached_property
    def tvalue(self) -> V:
        """The slope in standard errors: t, or z for a fit with known `sigma`."""
        return self._ratio(self.slope, self._uncertainty.slope)

    @cached_property
    def pvalue(self) -> V:
        """The two-sided p-value of the hypothesis that the slope is 0."""
        return self._two_sided(self.tvalue)

    @cached_property
    def test_dof(self) -> V:
        """The degrees of freedom behind p-values and intervals; infinite for the normal."""
        return self._value(
            np.full(np.shape(self._uncertainty.slope), self._uncertainty.dof, np.float64)
        )

    @cached_property
    def intercept_tvalue(self) -> V:
        return self._ratio(self.intercept, self.intercept_stderr)

    @cached_property
    def intercept_pvalue(self) -> V:
        """The two-sided p-value of the hypothesis that the intercept is 0."""
        return self._two_sided(self.intercept_tvalue)

    def conf_int(self, level: float = 0.95) -> ConfInt[V]:
        """Confidence intervals: `.slope` and `.intercept`, each `(low, high)`."""
        reach = self._uncertainty.critical(level)

        def around(value: Values, error: Values) -> Interval[V]:
            with np.errstate(all="ignore"):
                return Interval(*map(self._value, (value - reach * error, value + reach * error)))

        return ConfInt(
            around(self.slope, self.slope_stderr), around(self.intercept, self.intercept_stderr)
        )

    def _ratio(self, value: Values, error: Values) -> V:
        with np.errstate(all="ignore"):
            return self._value(np.divide(value, error))

    def _two_sided(self, t: Values) -> V:
        return self._value(2 * lower_tail(-np.abs(t), self._uncertainty.dof))

    def _classical_dof(self, dof: Values) -> Values:
        return np.inf if self.weighting == "sigma" else dof


def uncertainty_of[V: Values](fit: Estimate[V]) -> Uncertainty:
    return fit._uncertainty


def bounds_nothing[V: Values](fit: Estimate[V], critical: Values) -> NDArray[np.bool_]:
    """Whether the slope's interval holds 0, so that no reading of y puts bounds on x."""
    return np.asarray((fit.slope == 0) | (np.abs(fit.tvalue) <= critical))


def length(a: Values, b: Values) -> Floats:
    """`np.hypot`, by the much quicker plain formula where that stays in range."""
    if np.size(b) > 1000:
        plain: Floats = np.sqrt(np.square(b) + np.square(a))
        if np.fmin.reduce(plain, None) > 1e-150 and np.fmax.reduce(plain, None) < 1e150:
            return plain
    return cast(Floats, np.hypot(a, b))


def lower_tail(t: Values, dof: Values) -> Values:
    """P(T ≤ t) for Student's t, which with infinite `dof` is the normal distribution."""
    import scipy.special as special

    if not isinstance(dof, np.ndarray):
        return cast(Values, special.ndtr(t) if dof == np.inf else special.stdtr(dof, t))
    tails, ts, dofs = np.empty(np.size(t)), np.ravel(t), np.ravel(dof)
    in_parallel(lambda i: special.stdtr(dofs[i], ts[i], out=tails[i]), spans(len(ts), _PIECE_LINES))
    return tails.reshape(np.shape(t))
