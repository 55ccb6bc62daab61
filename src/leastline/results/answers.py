"""Reading a fitted line: y at a given x, and x at a given y. For one line or many alike."""

import math
from abc import abstractmethod
from typing import Any, NamedTuple

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import Floats, Kind
from leastline.inputs.options import Log, check_count
from leastline.inputs.queries import Query, positive, query
from leastline.inputs.times import DAYS_PER, Per, as_times
from leastline.inputs.units import Units
from leastline.messages import Lang, many
from leastline.messages import fitting as say
from leastline.messages.dates import date_text
from leastline.messages.numbers import significant
from leastline.messages.summary import UNITS
from leastline.messages.text import printable, split_unit
from leastline.results.inference import Estimate, Interval, V, length


class _Reading(NamedTuple):
    x: Any
    low: Any
    high: Any


class Inverse(_Reading):
    """Unpacks as `(x, low, high)`.

    `extrapolated` tells whether x lies outside the fitted rows, or is None if they are unknown.
    """

    extrapolated: Any = None

    def __repr__(self) -> str:
        fields = self._asdict() | {"extrapolated": self.extrapolated}
        return f"Inverse({', '.join(f'{name}={value!r}' for name, value in fields.items())})"


class Lines(Estimate[V]):
    """The methods that `Fit` and `Fits` share. For `Fits`, values broadcast against the lines."""

    per: Per | None
    zone: str | None
    x_name: str | None
    y_name: str | None
    headers: tuple[str | None, str | None]  # Those of the names that can be trusted for a unit.

    @property
    @abstractmethod
    def _units(self) -> Units: ...

    @property
    def unit_names(self) -> list[str]:
        """The units of x and y as they were given, where that is certain. Otherwise empty."""
        return [
            printable(unit.name) if unit else split_unit(printable(header or ""))[1] or ""
            for unit, header in zip(self._units[:2], self.headers, strict=True)
        ]

    def _labels(self) -> Any:
        """What labelled arguments are matched to, if there is more than one line."""
        return None

    @property
    @abstractmethod
    def log(self) -> Log | None: ...

    @property
    @abstractmethod
    def x_kind(self) -> Kind: ...

    @property
    @abstractmethod
    def residual_std(self) -> V: ...

    @abstractmethod
    def _heights(self, x: Query) -> Floats: ...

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

    def predict(self, x: Any) -> Any:
        """The line's y at one x or many."""
        asked = self._query_x(x)
        return self._answer(asked, self._unlogged("y", self._heights(asked)), "fitted")

    def confidence_band(self, x: Any, level: float = 0.95) -> Interval:
        """Where the true line lies at x."""
        return self._band(self._query_x(x), level, None)

    def prediction_band(
        self, x: Any, level: float = 0.95, *, weights: Any = None, sigma: Any = None
    ) -> Interval:
        """Where a new observation at x will lie. A weighted fit needs its `weights` or `sigma`."""
        asked = self._query_x(x)
        return self._band(asked, level, self._scatter(asked, weights, sigma))

    def inverse(
        self,
        y: Any,
        level: float = 0.95,
        replicates: int = 1,
        *,
        weights: Any = None,
        sigma: Any = None,
    ) -> Inverse:
        """The x that gives y, the mean of `replicates` readings, with its interval (DIN 32645).

        The interval is unbounded (NaT for times) where that of the slope holds 0.
        """
        check_count("replicates", replicates, 1)
        logged = "y" in (self.log or "")
        asked = self._checked(query(y, "y", self._units.y, self._labels, log=logged))
        scatter = self._scatter(asked, weights, sigma) / math.sqrt(replicates)
        (x, deviation), critical = self._solutions(asked), self.spread.critical(level)
        slope: Any = self.slope
        with np.errstate(all="ignore"):
            reach = critical * length(scatter, self.spread.at(deviation)) / abs(slope)
            unbounded = ((slope == 0) | (np.abs(np.asarray(self.tvalue)) <= critical)) & ~np.isnan(
                asked.values
            )
            low, high = (
                np.where(unbounded, -np.inf, x - reach),
                np.where(unbounded, np.inf, x + reach),
            )
        result = Inverse(*(self._answer(asked, self.as_given_x(v), "x") for v in (x, low, high)))
        if (extent := self._extent()) is not None:
            slack = np.spacing(np.abs(x))
            outside = (x < extent[0] - slack) | (x > extent[1] + slack)
            result.extrapolated = self._answer(asked, outside, "extrapolated")
        return result

    def as_given_x(self, x: Floats) -> np.ndarray[Any, Any]:
        """Values on the line's own x axis, as the caller's kind: dates, or with the log undone."""
        if self.per is None:
            return self._unlogged("x", x)
        return as_times(x * float(DAYS_PER[self.per]), self.x_kind)

    def x_text(self, x: Any, lang: Lang = "en") -> str:
        """One x of the caller's kind, for a person."""
        if self.x_kind == "date":
            return date_text(x, self.zone)
        if self.per is None:
            return significant(x, 10)
        amount = x / np.timedelta64(1, "D") / float(DAYS_PER[self.per])
        return f"{significant(amount)} {UNITS[self.per].say(lang)}"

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
        return self._checked(query(x, "x", self._units.x, self._labels, self.x_kind, log=logged))

    def _unlogged(self, axis: str, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.exp(values) if axis in (self.log or "") else values

    def _band(self, asked: Query, level: float, scatter: Any) -> Interval:
        critical = self.spread.critical(level)
        heights, error = self._heights(asked), self.spread.at(self._deviations(asked))
        with np.errstate(all="ignore"):
            reach = critical * (error if scatter is None else length(scatter, error))
            low, high = (self._unlogged("y", ends) for ends in (heights - reach, heights + reach))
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
        new, unit = (sigma, self._units.y) if weights is None else (weights, self._units.weights)
        given = self._checked(
            asked, positive(new, self.weighting, unit, self._labels, asked)
        ).values
        return given if weights is None else self.residual_std / np.sqrt(given)
