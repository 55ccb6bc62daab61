"""Reading a fitted line: y at a given x, and x at a given y. For one line or many alike."""

import math
from abc import abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeAlias, overload

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import Floats, Kind
from leastline.inputs.keywords import Log, Stderr, Weighting, check_count
from leastline.inputs.queries import Query, positive, query
from leastline.inputs.ticks import Per
from leastline.messages import fitting as say
from leastline.messages import many
from leastline.messages.text import printable, split_unit
from leastline.results.fit_settings import FitSettings
from leastline.results.inference import Estimate, Interval, T, V, length

if TYPE_CHECKING:
    from datetime import date, timedelta
    from decimal import Decimal
    from fractions import Fraction

    from numpy.typing import NDArray

_One: TypeAlias = "float | Fraction | Decimal | str | date | timedelta | np.generic"


class _Labelled(Protocol):
    """A Series or a DataArray, which is answered in its own type."""

    @property
    def loc(self) -> object: ...


class _Reading(NamedTuple, Generic[T]):
    x: T
    low: T
    high: T


class Inverse(_Reading[T]):
    """Unpacks as `(x, low, high)`.

    `extrapolated` tells whether x lies outside the fitted rows, or is None if they are unknown.
    """

    extrapolated: Any = None

    def __repr__(self) -> str:
        fields = self._asdict() | {"extrapolated": self.extrapolated}
        return f"Inverse({', '.join(f'{name}={value!r}' for name, value in fields.items())})"


class FitBase(Estimate[V]):
    """The methods that `Fit` and `Fits` share. For `Fits`, values broadcast against the lines."""

    @property
    @abstractmethod
    def _settings(self) -> FitSettings: ...

    @property
    def through_origin(self) -> bool:
        return self._settings.through_origin

    @property
    def weighting(self) -> Weighting | None:
        return self._settings.form.weighting

    @property
    def log(self) -> Log | None:
        return self._settings.form.log

    @property
    def stderr(self) -> Stderr:
        return self._settings.method.stderr

    @property
    def per(self) -> Per | None:
        """The slope's unit of time; None unless x is a time."""
        return self._settings.per

    @property
    def x_kind(self) -> Kind:
        return self._settings.form.x

    @property
    def zone(self) -> str | None:
        """The time zone of x, if it has one."""
        return self._settings.zone

    @property
    def x_name(self) -> str | None:
        return self._settings.x_name

    @property
    def y_name(self) -> str | None:
        return self._settings.y_name

    @property
    def unit_names(self) -> list[str]:
        """The units of x and y as they were given, where that is certain. Otherwise empty."""
        return [
            printable(unit.name) if unit else split_unit(printable(header or ""))[1] or ""
            for unit, header in zip(self._settings.units[:2], self._settings.headers, strict=True)
        ]

    def _labels(self) -> Any:
        """What labelled arguments are matched to, if there is more than one line."""
        return None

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

    @abstractmethod
    def _extent(self) -> tuple[Any, Any] | None:
        """The least and greatest x of the fitted rows in the line's units, if known."""

    @abstractmethod
    def _answer(self, asked: Query, values: Any, name: str) -> Any: ...

    # A string is one date, though it is iterable too: hence the overlaps.
    @overload
    def predict(self, x: _One) -> V: ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, x: _Labelled) -> Any: ...
    @overload
    def predict(self, x: Iterable[object]) -> Floats: ...
    def predict(self, x: Any) -> Any:
        """The line's y at one x or many."""
        asked = self._query_x(x)
        return self._answer(asked, self._settings.unlogged("y", self._line_at(asked)), "fitted")

    @overload
    def confidence_band(self, x: _One, level: float = ...) -> Interval[V]: ...  # type: ignore[overload-overlap]
    @overload
    def confidence_band(self, x: _Labelled, level: float = ...) -> Interval[Any]: ...
    @overload
    def confidence_band(self, x: Iterable[object], level: float = ...) -> Interval[Floats]: ...
    def confidence_band(self, x: Any, level: float = 0.95) -> Interval[Any]:
        """Where the true line lies at x."""
        return self._band(self._query_x(x), level, None)

    @overload
    def prediction_band(  # type: ignore[overload-overlap]
        self, x: _One, level: float = ..., *, weights: object = ..., sigma: object = ...
    ) -> Interval[V]: ...
    @overload
    def prediction_band(
        self, x: _Labelled, level: float = ..., *, weights: object = ..., sigma: object = ...
    ) -> Interval[Any]: ...
    @overload
    def prediction_band(
        self, x: Iterable[object], level: float = ..., *, weights: object = ..., sigma: object = ...
    ) -> Interval[Floats]: ...
    def prediction_band(
        self, x: Any, level: float = 0.95, *, weights: Any = None, sigma: Any = None
    ) -> Interval[Any]:
        """Where a new observation at x will lie. A weighted fit needs its `weights` or `sigma`."""
        asked = self._query_x(x)
        return self._band(asked, level, self._scatter(asked, weights, sigma))

    # `V | Any`, since x comes back as a date or a duration where it was one.
    @overload
    def inverse(  # type: ignore[overload-overlap]
        self,
        y: _One,
        level: float = ...,
        replicates: int = ...,
        *,
        weights: object = ...,
        sigma: object = ...,
    ) -> Inverse[V | Any]: ...
    @overload
    def inverse(
        self,
        y: _Labelled,
        level: float = ...,
        replicates: int = ...,
        *,
        weights: object = ...,
        sigma: object = ...,
    ) -> Inverse[Any]: ...
    @overload
    def inverse(
        self,
        y: Iterable[object],
        level: float = ...,
        replicates: int = ...,
        *,
        weights: object = ...,
        sigma: object = ...,
    ) -> "Inverse[NDArray[Any]]": ...
    def inverse(
        self,
        y: Any,
        level: float = 0.95,
        replicates: int = 1,
        *,
        weights: Any = None,
        sigma: Any = None,
    ) -> Inverse[Any]:
        """The x that gives y, the mean of `replicates` readings, with its interval (DIN 32645).

        The interval is unbounded (NaT for times) where that of the slope holds 0.
        """
        check_count("replicates", replicates, 1)
        logged = "y" in (self.log or "")
        asked = self._checked(query(y, "y", self._settings.units.y, self._labels, log=logged))
        scatter = self._scatter(asked, weights, sigma) / math.sqrt(replicates)
        (x, deviation), critical = self._solutions(asked), self._uncertainty.critical(level)
        slope: Any = self.slope
        with np.errstate(all="ignore"):
            reach = critical * length(scatter, self._uncertainty.at(deviation)) / abs(slope)
            unbounded = ((slope == 0) | (np.abs(np.asarray(self.tvalue)) <= critical)) & ~np.isnan(
                asked.values
            )
            low, high = (
                np.where(unbounded, -np.inf, x - reach),
                np.where(unbounded, np.inf, x + reach),
            )
        result = Inverse(
            *(self._answer(asked, self._settings.as_given_x(v), "x") for v in (x, low, high))
        )
        if (extent := self._extent()) is not None:
            slack = np.spacing(np.abs(x))
            outside = (x < extent[0] - slack) | (x > extent[1] + slack)
            result.extrapolated = self._answer(asked, outside, "extrapolated")
        return result

    def _checked(self, *queries: Query) -> Query:
        """The last of these, once they are known to broadcast against the lines."""
        shape = np.shape(np.asarray(self.slope))
        for asked in queries:
            try:
                wider = np.broadcast_shapes(asked.shape, shape)
            except ValueError:
                wider = None
            # One line answers in the shape of its first argument, so a weight cannot widen that.
            if wider is None or (
                asked is not queries[0] and isinstance(self.slope, float) and wider != shape
            ):
                shapes = {"argument": asked.column.argument, "shape": asked.shape, "lines": shape}
                raise InputError(many.CANNOT_BROADCAST(**shapes))
            shape = wider
        return queries[-1]

    def _query_x(self, x: Any) -> Query:
        logged = "x" in (self.log or "")
        return self._checked(
            query(x, "x", self._settings.units.x, self._labels, self.x_kind, log=logged)
        )

    def _band(self, asked: Query, level: float, scatter: Any) -> Interval[Any]:
        critical = self._uncertainty.critical(level)
        heights, error = self._line_at(asked), self._uncertainty.at(self._deviations(asked))
        with np.errstate(all="ignore"):
            reach = critical * (error if scatter is None else length(scatter, error))
            low, high = (
                self._settings.unlogged("y", ends) for ends in (heights - reach, heights + reach)
            )
        return Interval(self._answer(asked, low, "low"), self._answer(asked, high, "high"))

    def _scatter(self, asked: Query, weights: Any, sigma: Any) -> Any:
        """The standard deviation of one new observation."""
        for argument, value in ("weights", weights), ("sigma", sigma):
            if value is None and argument == self.weighting:
                raise InputError(say.NEEDS_NEW_WEIGHT(argument=argument))
            if value is not None and argument != self.weighting:
                raise InputError(say.UNWANTED_NEW_WEIGHT(argument=argument))
        if self.weighting is None:
            return self.residual_std
        new, unit = (
            (sigma, self._settings.units.y)
            if weights is None
            else (weights, self._settings.units.weights)
        )
        given = self._checked(
            asked, positive(new, self.weighting, unit, self._labels, asked)
        ).values
        return given if weights is None else self.residual_std / np.sqrt(given)


def settings_of(fit: FitBase[Any]) -> FitSettings:
    return fit._settings
