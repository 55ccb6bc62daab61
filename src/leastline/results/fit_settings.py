"""`FitSettings`: how one line or many were fitted, and to what kind of data."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from leastline.errors import InputError
from leastline.exact.rounding import rounded_pair
from leastline.inputs.column import ONE, Column, Floats, Kind
from leastline.inputs.keywords import SERIAL, Stderr, check_choice
from leastline.inputs.quantity_units import Units
from leastline.inputs.request import Request
from leastline.inputs.ticks import DAYS_PER, Per, as_times, days_per
from leastline.messages import inputs
from leastline.messages.dates import date_text
from leastline.messages.numbers import significant
from leastline.messages.summary_words import UNITS
from leastline.results.exact_sums import SumsForm

_MOST_LAGS = 2**53


@dataclass(slots=True, eq=False, repr=False)  # Never changed. Freezing would slow a small fit.
class FitSettings:
    through_origin: bool
    form: SumsForm
    units: Units
    per: Per | None = None  # None unless x is a time.
    x_name: str | None = None
    y_name: str | None = None
    zone: str | None = None
    headers: tuple[str | None, str | None] = (None, None)  # Names that can be trusted for a unit.
    stderr: Stderr = "classical"
    lags: int | None = None
    tick: Fraction = ONE  # The days in one stored unit of x, if it is a time.
    min_points: int = 1
    asked: tuple[str | None, ...] = (None, None, None)  # x, y and where, as formulas or names.
    weights: str | None = None  # Their formula, or the name of their column.
    paths: tuple[str, ...] = ()  # The files that were read, which no output may replace.

    @property
    def days(self) -> Fraction:
        """The days in one unit of x, if it is a time."""
        return days_per(self.per or "day", self.form.calendar)

    @property
    def stored_unit(self) -> Fraction:
        """One stored unit of x, in the unit that the slope is per."""
        return ONE if self.per is None else self.tick / self.days

    @property
    def fewest_points(self) -> int:
        return max(self.min_points, 1 if self.through_origin else 2)

    @property
    def serial(self) -> bool:
        return self.stderr in SERIAL

    def lags_for(self, n: int | np.ndarray) -> np.ndarray:
        """The lags to use for n rows: by default ⌊4 (n/100)^(2/9)⌋, after Newey and West (1994)."""
        if self.stderr == "newey-west" and self.lags is None:
            return np.asarray(np.floor(4 * (np.asarray(n) / 100) ** (2 / 9) + 1e-9), np.int64)
        return np.full(np.shape(n), min(self.lags or 0, _MOST_LAGS), np.int64)

    def for_kernel(self) -> Floats:
        """As `kernels.finish.Rules`."""
        factor = (1.0, 0.0) if self.per is None else rounded_pair(1 / self.stored_unit)
        return np.array([not self.through_origin, self.fewest_points, *factor], np.float64)

    def for_y(self, name: str | None, header: str | None) -> FitSettings:
        """Those of one column of a wide y."""
        return replace(self, y_name=name, headers=(self.headers[0], header))

    def unlogged(self, axis: str, values: Floats) -> Floats:
        if axis not in (self.form.log or ""):
            return values
        with np.errstate(over="ignore"):
            return np.exp(values)

    def as_given_x(self, x: Floats) -> np.ndarray:
        """Values on the line's own x axis, as the caller's kind: dates, or with the log undone."""
        if self.per is None:
            return self.unlogged("x", x)
        return as_times(x * float(self.days), self.form.x, self.form.calendar)

    def x_text(self, x: Any) -> str:
        """One x of the caller's kind, for a person."""
        if self.form.x == "date":
            return date_text(x, self.zone)
        if self.per is None:
            return significant(x, 10)
        amount = x / np.timedelta64(1, "D") / float(self.days)
        return f"{significant(amount)} {UNITS[self.per].en}"


def settings_for(
    request: Request, x: Column, y_name: str | None, units: Units, form: SumsForm | None = None
) -> FitSettings:
    """Sums that know their `form` give it, since a batch with no values may hide the kind of x."""
    form = form or SumsForm(x.kind, request.weighting, request.log, x.calendar)
    per, ((x_name, y_name), headers) = time_unit(form.x, request.per), request.names(x.name, y_name)
    settings = FitSettings(
        bool(request.through_origin), form, units, per, x_name, y_name, x.zone, headers,
        request.stderr, request.lags, x.tick,
    )  # fmt: skip
    if isinstance(request.weights, str):
        settings.weights = request.weights
    if request.data is not None:
        settings.paths = request.paths
    return settings


def time_unit(kind: Kind, per: Per | None) -> Per | None:
    """`per` for times, by default the day; and None for numbers, which have no unit to change."""
    if per is not None and per != "day":
        check_choice("per", per, tuple(DAYS_PER))
        if kind == "number":
            raise InputError(inputs.PER_NEEDS_TIME(per=per))
    return None if kind == "number" else per or "day"
