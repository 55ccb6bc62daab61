"""Reading a fitted line: y at a given x, and x at a given y. For one line or many alike."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from typing import (
    TYPE_CHECKING,
    Any,
    NamedTuple,
    Protocol,
    TypedDict,
    Unpack,
    overload,
)

import numpy as np
from numpy.typing import NDArray

from leastline.inputs.column import Floats
from leastline.inputs.keywords import check_count
from leastline.inputs.queries import Query
from leastline.results.inference import (
    Estimate,
    Interval,
    Uncertainty,
    Values,
    bounds_nothing,
    length,
)

if TYPE_CHECKING:
    from datetime import date, timedelta
    from decimal import Decimal
    from fractions import Fraction

    from leastline.exact.line import Line
    from leastline.results.derived_quantity import DerivedQuantity

type _One = float | Fraction | Decimal | str | date | timedelta | np.generic
_Many = Iterable[object] | Query


class _Labelled(Protocol):
    """A Series or a DataArray, which is answered in its own type."""

    @property
    def loc(self) -> object: ...


class NewPoint(TypedDict, total=False):
    """What a weighted fit needs to know of a new observation."""

    weights: object
    sigma: object


class _Reading[T](NamedTuple):
    """A subclass declares further parts, which do not unpack."""

    x: T
    low: T
    high: T

    def _parts(self) -> dict[str, Any]:
        return self._asdict() | {name: getattr(self, name) for name in type(self).__annotations__}

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in self._parts().items())
        return f"{type(self).__name__}({', '.join(fields)})"


class Inverse[T](_Reading[T]):
    """Unpacks as `(x, low, high)`.

    `unbounded` tells whether the interval has no ends, as where that of the slope holds 0.
    `extrapolated` tells whether x lies outside the fitted rows, or is None if they are unknown.
    """

    unbounded: Any = None
    extrapolated: Any = None


class Crossing[T](_Reading[T]):
    """Unpacks as `(x, low, high)`.

    `ahead` tells whether x lies beyond the largest x of the fitted rows, and `behind` whether it
    lies before the smallest. `onset` is the first x from that smallest on at which the band holds
    y. All three are None if the rows are unknown.
    """

    ahead: Any = None
    behind: Any = None
    onset: Any = None


def _outside[V: Values](x: Floats, extent: tuple[V, V]) -> tuple[np.ndarray, np.ndarray]:
    """Whether x lies below the extent, and whether above, by more than its own rounding."""
    slack = np.spacing(np.abs(np.where(np.isfinite(x), x, 0)))
    return x < extent[0] - slack, x > extent[1] + slack


class FitBase[V: Values](Estimate[V]):
    """The methods that `Fit` and `Fits` share. For `Fits`, values broadcast against the lines."""

    @property
    @abstractmethod
    def residual_std(self) -> V: ...

    @abstractmethod
    def _line_at(self, x: Query) -> Floats: ...

    @abstractmethod
    def _deviations(self, x: Query) -> Floats:
        """x minus the centre, in the line's units."""

    @abstractmethod
    def _solutions(self, y: Query) -> tuple[Floats, Floats]:
        """The x at which the line has each height, and its deviation. NaN for a level line."""

    @property
    @abstractmethod
    def _extent(self) -> tuple[V, V] | None:
        """The least and greatest x of the fitted rows in the line's units, if known."""

    @abstractmethod
    def _answer(self, asked: Query, values: np.ndarray, name: str) -> Any: ...

    # A string is one date, though it is iterable too: hence the overlaps.
    @overload
    def predict(self, x: _One) -> V: ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, x: _Labelled) -> Any: ...
    @overload
    def predict(self, x: _Many) -> Floats: ...
    def predict(self, x: object) -> Any:
        """The line's y at one x or many."""
        if (height := self._at_number(x)) is not None:
            return height
        asked = self._logged("x", self._query("x", x))
        return self._answer(asked, self._settings.unlogged("y", self._line_at(asked)), "fitted")

    @overload
    def confidence_band(self, x: _One, level: float = ...) -> Interval[V]: ...  # type: ignore[overload-overlap]
    @overload
    def confidence_band(self, x: _Labelled, level: float = ...) -> Interval[Any]: ...
    @overload
    def confidence_band(self, x: _Many, level: float = ...) -> Interval[Floats]: ...
    def confidence_band(self, x: object, level: float = 0.95) -> Interval[Any]:
        """Where the true line lies at x."""
        return self._band(self._logged("x", self._query("x", x)), level, None)

    @overload
    def prediction_band(  # type: ignore[overload-overlap]
        self, x: _One, level: float = ..., **new: Unpack[NewPoint]
    ) -> Interval[V]: ...
    @overload
    def prediction_band(
        self, x: _Labelled, level: float = ..., **new: Unpack[NewPoint]
    ) -> Interval[Any]: ...
    @overload
    def prediction_band(
        self, x: _Many, level: float = ..., **new: Unpack[NewPoint]
    ) -> Interval[Floats]: ...
    def prediction_band(
        self, x: object, level: float = 0.95, *, weights: object = None, sigma: object = None
    ) -> Interval[Any]:
        """Where a new observation at x will lie.

        A weighted fit needs the observation's `sigma` or `weights`: values, or a formula in x, y.
        """
        given = self._query("x", x)
        asked, weight = self._logged("x", given), self._new_weight(given, weights, sigma)
        scatter = self._scatter(
            weight, lambda: given.values, lambda: self._settings.unlogged("y", self._line_at(asked))
        )
        return self._band(asked, level, scatter)

    # `V | Any`, since x comes back as a date or a duration where it was one.
    @overload
    def inverse(  # type: ignore[overload-overlap]
        self, y: _One, level: float = ..., replicates: int = ..., **new: Unpack[NewPoint]
    ) -> Inverse[V | Any]: ...
    @overload
    def inverse(
        self, y: _Labelled, level: float = ..., replicates: int = ..., **new: Unpack[NewPoint]
    ) -> Inverse[Any]: ...
    @overload
    def inverse(
        self, y: _Many, level: float = ..., replicates: int = ..., **new: Unpack[NewPoint]
    ) -> Inverse[np.ndarray]: ...
    def inverse(
        self,
        y: object,
        level: float = 0.95,
        replicates: int = 1,
        *,
        weights: object = None,
        sigma: object = None,
    ) -> Inverse[Any]:
        """The x that gives y, the mean of `replicates` readings, with its interval (DIN 32645).

        The interval is unbounded (NaT for times) where that of the slope holds 0.
        """
        check_count("replicates", replicates, 1)
        given, as_given = self._query("y", y), self._settings.as_given_x
        asked, weight = self._logged("y", given), self._new_weight(given, weights, sigma)
        (x, deviation), critical = self._solutions(asked), self._uncertainty.critical(level)
        scatter = self._scatter(weight, lambda: as_given(x), lambda: given.values)
        with np.errstate(all="ignore"):
            error = length(scatter / math.sqrt(replicates), self._uncertainty.at(deviation))
            reach = critical * error / np.abs(self.slope)
            unbounded = bounds_nothing(self, critical) & ~np.isnan(asked.values)
            low = np.where(unbounded, -np.inf, x - reach)
            high = np.where(unbounded, np.inf, x + reach)
        result = Inverse(*(self._answer(asked, as_given(v), "x") for v in (x, low, high)))
        result.unbounded = self._answer(asked, unbounded, "unbounded")
        if (extent := self._extent) is not None:
            outside = np.logical_or(*_outside(x, extent))
            result.extrapolated = self._answer(asked, outside, "extrapolated")
        return result

    @overload
    def crossing(self, y: _One, level: float = ...) -> Crossing[V | Any]: ...  # type: ignore[overload-overlap]
    @overload
    def crossing(self, y: _Labelled, level: float = ...) -> Crossing[Any]: ...
    @overload
    def crossing(self, y: _Many, level: float = ...) -> Crossing[np.ndarray]: ...
    def crossing(self, y: object, level: float = 0.95) -> Crossing[Any]:
        """Where the line itself reaches y, and the stretch around that in which its band holds y.

        An end that never closes is infinite (NaT for times). A level line has only an `onset`.

        >>> from leastline import fit
        >>> fit([0, 1, 2], [10, 8, 6]).crossing(0)
        Crossing(x=5.0, low=5.0, high=5.0, ahead=True, behind=False, onset=5.0)
        """
        asked, as_given = self._logged("y", self._query("y", y)), self._settings.as_given_x
        errors, critical = self._uncertainty, self._uncertainty.critical(level)
        (x, deviation), unbounded = self._solutions(asked), bounds_nothing(self, critical)
        with np.errstate(all="ignore"):
            reach = errors._replace(slope=critical * errors.slope, centre=critical * errors.centre)
            run = partial(_run_to_edge, self.slope, reach)
            low, high = (x + side * run(deviation, 0.0, unbounded, side) for side in (-1, 1))
        named = zip((x, low, high), Crossing._fields, strict=True)
        result = Crossing(*(self._answer(asked, as_given(v), name) for v, name in named))
        if (extent := self._extent) is None:
            return result
        behind, ahead = _outside(x, extent)
        with np.errstate(all="ignore"):
            first, start = extent[0], np.subtract(extent[0], self._centre_x)
            gap = np.where(
                np.isfinite(x),
                self.slope * (x - first),
                asked.values - self.intercept - np.multiply(self.slope, first),
            )
            later = np.where(low > first, low, first + run(start, gap, unbounded))
            onset = np.where(np.abs(gap) <= reach.at(start), first, later)
        result.ahead = self._answer(asked, ahead, "ahead")
        result.behind = self._answer(asked, behind, "behind")
        result.onset = self._answer(asked, as_given(onset), "onset")
        return result

    def derive(self, formula: str, level: float = 0.95) -> "DerivedQuantity[V]":
        """A formula in a (or slope) and b (or intercept), with its uncertainty to first order.

        Where it is undefined, one line raises `InputError`, and one of many has NaN.

        >>> from leastline import fit
        >>> fit([1, 2, 3], [2, 3, 5]).derive("x0 (mm) = -b/a").value
        -0.2222222222222222
        """
        from leastline.results.derived_quantity import derive

        return derive(self, formula, level, self._exact_line())

    def _at_number(self, x: object) -> float | None:
        """One line's y at an x that needs no converting, as in a caller's loop."""
        return None

    def _exact_line(self) -> "Line | None":
        return None

    def _band(self, asked: Query, level: float, scatter: Values | None) -> Interval[Any]:
        critical = self._uncertainty.critical(level)
        heights, error = self._line_at(asked), self._uncertainty.at(self._deviations(asked))
        with np.errstate(all="ignore"):
            reach = critical * (error if scatter is None else length(scatter, error))
            low, high = (
                self._settings.unlogged("y", ends) for ends in (heights - reach, heights + reach)
            )
        return Interval(self._answer(asked, low, "low"), self._answer(asked, high, "high"))

    def _scatter(
        self, weight: Query | str | None, x: Callable[[], Floats], y: Callable[[], Floats]
    ) -> Values:
        """The standard deviation of one new observation. NaN where a rule gives it no weight."""
        if weight is None:
            return self.residual_std
        if isinstance(weight, Query):
            given = weight.values
        else:
            from leastline.inputs.formulas.over_columns import rule_for, ruled_at

            rule = rule_for(str(self.weighting), weight)
            assert rule is not None
            given = ruled_at(rule, {axis: x() if axis == "x" else y() for axis in rule.fitted})
        return given if self.weighting == "sigma" else self.residual_std / np.sqrt(given)


def _run_to_edge(
    slope: Values,
    reach: Uncertainty,
    deviation: Values,
    gap: Values,
    unbounded: NDArray[np.bool_],
    direction: int = 1,
) -> Floats:
    """How far x must go from `deviation` until the band's edge meets a height, or infinity.

    The height is `gap` above the line at the start. `reach` holds the standard errors times t.

    After a run u, the line has risen by au, and the band reaches √((p + su)² + q²) to each side of
    it. Setting (au − gap)² equal to the square of that gives Au² − 2Bu + C = 0 (Fieller, 1954).
    """
    with np.errstate(all="ignore"):
        p = direction * (reach.correlation * reach.centre + reach.slope * deviation)
        q = np.sqrt(1 - reach.correlation**2) * reach.centre
        # In units that keep every square in range.
        tilt = np.maximum(np.abs(slope), reach.slope)
        size = np.maximum(np.maximum(np.abs(p), q), np.abs(gap))
        a, s = direction * slope / tilt, reach.slope / tilt
        p, q, gap = p / size, q / size, gap / size

        leading = np.where(unbounded, -1, 1) * np.abs((a - s) * (a + s))
        middle, constant = a * gap + p * s, gap * gap - p * p - q * q
        # B² − AC, without the terms that cancel.
        larger = middle + np.copysign(np.sqrt((a * p + s * gap) ** 2 + leading * q * q), middle)
        first, second = (np.where(u > 0, u, np.inf) for u in (larger / leading, constant / larger))
        run = np.minimum(first, second) * (size / tilt)  # NaN where the band is undefined.
        # A band of no width here is left at once, unless it widens faster than the line rises.
        return np.where(size == 0, np.where(unbounded, np.inf, 0.0), run)
