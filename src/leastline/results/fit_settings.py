"""`FitSettings`: how one line or many were fitted, and to what kind of data."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, get_args

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import Column, Floats, Kind
from leastline.inputs.keywords import Stderr, check_choice, check_count
from leastline.inputs.quantity_units import Units
from leastline.inputs.request import Request
from leastline.inputs.source import RowSource
from leastline.inputs.ticks import DAYS_PER, Per, as_times, days_per
from leastline.messages import fitting as say
from leastline.messages import inputs
from leastline.messages.dates import date_text
from leastline.messages.numbers import significant
from leastline.messages.summary import UNITS
from leastline.results.exact_sums import SumsForm

_MOST_LAGS = 2**53


@dataclass(frozen=True)
class ErrorMethod:
    """A choice of standard errors."""

    stderr: Stderr = "classical"
    lags: int | None = None

    def __post_init__(self) -> None:
        check_choice("stderr", self.stderr, get_args(Stderr))
        if self.lags is not None:
            check_count("lags", self.lags, 0)
            if self.stderr != "newey-west":
                raise InputError(say.LAGS_WITHOUT_NEWEY_WEST())

    @property
    def serial(self) -> bool:
        """Whether the order of the rows matters."""
        return self.stderr in ("newey-west", "ar1")

    def check_rows(self, source: RowSource) -> None:
        """Refuse rows that cannot be read again, or not in order, if these errors need that."""
        if self.stderr == "classical" or source.repeatable:
            return
        if not source.scattered:
            raise InputError(say.NEEDS_SECOND_PASS(stderr=self.stderr))
        if self.serial:
            raise InputError(say.NEEDS_ROWS_IN_ORDER(stderr=self.stderr))

    def lags_for(self, n: int | np.ndarray) -> np.ndarray:
        """The lags to use for n rows: by default ⌊4 (n/100)^(2/9)⌋, after Newey and West (1994)."""
        if self.stderr == "newey-west" and self.lags is None:
            return np.asarray(np.floor(4 * (np.asarray(n) / 100) ** (2 / 9) + 1e-9), np.int64)
        return np.full(np.shape(n), min(self.lags or 0, _MOST_LAGS), np.int64)


CLASSICAL = ErrorMethod()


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
    method: ErrorMethod = CLASSICAL
    asked: tuple[str | None, ...] = (None, None, None)  # x, y and where, as formulas or names.
    weights: str | None = None  # Their formula, or the name of their column.
    paths: tuple[str, ...] = ()  # The files that were read, which no output may replace.

    @property
    def days(self) -> Fraction:
        """The days in one unit of x, if it is a time."""
        return days_per(self.per or "day", self.form.calendar)

    def for_y(self, name: str | None, header: str | None) -> "FitSettings":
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
    request: Request,
    x: Column,
    y_name: str | None,
    units: Units,
    per: Per | None,
    method: ErrorMethod = CLASSICAL,
    form: SumsForm | None = None,
    *,
    through_origin: bool,
) -> FitSettings:
    """Sums that know their `form` give it, since a batch with no values may hide the kind of x."""
    form = form or SumsForm(x.kind, request.weighting, request.log, x.calendar)
    unit, (names, headers) = time_unit(form.x, per), request.names(x.name, y_name)
    settings = FitSettings(bool(through_origin), form, units, unit, *names, x.zone, headers, method)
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
