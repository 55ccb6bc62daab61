"""`Fit`: one least-squares line, and all that follows from it."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from leastline.errors import InputError
from leastline.exact.heights import Straight
from leastline.exact.line import Line, Ratio
from leastline.exact.rounding import quotient, quotient_root, rounded
from leastline.exact.sums import ExactSums
from leastline.inputs.column import Column, Floats, Kind
from leastline.inputs.labels import labelled
from leastline.inputs.options import Log, Stderr, Weighting, check_count, language
from leastline.inputs.points import Points
from leastline.inputs.queries import Query, exact_number
from leastline.inputs.times import Per, in_units
from leastline.inputs.units import Units
from leastline.messages import Lang
from leastline.messages import fitting as say
from leastline.messages.text import Printout
from leastline.results.answers import Lines
from leastline.results.inference import Spread
from leastline.results.robust import CLASSICAL, Method
from leastline.results.summary import summarise

VALUES = (
    "slope", "intercept", "slope_stderr", "intercept_stderr", "r", "r2", "adjusted_r2", "rss",
    "residual_std", "tvalue", "pvalue", "n", "dof", "dropped", "test_dof",
)  # fmt: skip

SETTINGS = ("through_origin", "weighting", "per", "log", "stderr", "lags")


class Rows(Protocol):
    """How a fit gets at its rows again."""

    @property
    def points(self) -> Points: ...

    @property
    def in_memory(self) -> bool: ...

    @property
    def extent(self) -> tuple[float, float]:
        """The least and the greatest x of the used rows, in the line's units."""


class Gradient(NamedTuple):
    slope: float
    intercept: float


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Lines[float]):
    """The line y = slope * x + intercept. Immutable; undefined values are NaN."""

    sums: ExactSums
    line: Line  # Exact, with x in units of `per`.
    per: Per | None = None  # None unless x is a time.
    x_name: str | None = None
    y_name: str | None = None
    zone: str | None = None
    rows: Rows | None = None
    method: Method = CLASSICAL
    robust: Spread | None = None
    headers: tuple[str | None, str | None] = (None, None)

    @property
    def slope(self) -> float:
        return quotient(*self.line.slope_ratio)

    @property
    def intercept(self) -> float:
        return quotient(*self.line.intercept_ratio)

    @property
    def n(self) -> int:
        """The rows used."""
        return self.sums.n

    @property
    def dropped(self) -> int:
        """The rows left out for a missing value."""
        return self.sums.dropped

    @property
    def dof(self) -> int:
        """The residual degrees of freedom: n − 2, or n − 1 through the origin."""
        return self.line.dof

    @property
    def rss(self) -> float:
        """The residual sum of squares, S_min; chi-square for a fit with `sigma`."""
        return quotient(*self.line.rss_ratio)

    @property
    def residual_std(self) -> float:
        return quotient_root(*self.line.variance_ratio)

    @property
    def r2(self) -> float:
        """The coefficient of determination; uncentred for a line through the origin."""
        return quotient(*self.line.r2_ratio)

    @property
    def adjusted_r2(self) -> float:
        return rounded(self.line.adjusted_r2)

    @property
    def r(self) -> float:
        """The correlation coefficient: the root of `r2`, with the sign of the slope."""
        return self._signed_root(self.line.r2_ratio)

    @property
    def slope_stderr(self) -> float:
        """The standard error of the slope."""
        return quotient_root(*self._variances[0]) if self.robust is None else self.robust.slope

    @property
    def intercept_stderr(self) -> float:
        """The standard error of the intercept; 0 where the line is held through the origin."""
        if self.robust is None:
            return quotient_root(*self._variances[2])
        return float(self.robust.at(-self.centre_x))

    @property
    def tvalue(self) -> float:
        """The slope in standard errors: t, or z for a fit with known `sigma`."""
        (sxy, sxx), (above, below) = self.line.slope_ratio, self._variances[0]
        if self.robust is not None or not (above and below):
            return self._ratio(self.slope, self.slope_stderr)
        return self._signed_root((sxy * sxy * below, sxx * sxx * above))

    @cached_property
    def spread(self) -> Spread:
        if self.robust is not None:
            return self.robust
        centre = quotient_root(*self._variances[1])
        return Spread(self.slope_stderr, centre, 0.0, self._classical_dof(self.dof))

    @property
    def centre_x(self) -> float:
        return rounded(self.line.centre_x)

    @property
    def through_origin(self) -> bool:
        return self.line.through_origin

    @property
    def weighting(self) -> Weighting | None:
        return self.sums.form.weighting

    @property
    def log(self) -> Log | None:
        return self.sums.form.log

    @property
    def x_kind(self) -> Kind:
        return self.sums.form.x

    @property
    def stderr(self) -> Stderr:
        return self.method.stderr

    @property
    def lags(self) -> int | None:
        """The lags behind Newey-West standard errors."""
        return int(self.method.lags_for(self.n)) if self.stderr == "newey-west" else None

    def loss(self, slope: Any, intercept: Any = 0) -> float:
        """S(a, b), the sum of squared residuals of any line."""
        a, b = exact_number(slope, "slope"), exact_number(intercept, "intercept")
        return rounded(self.line.loss(a, b))

    def gradient(self, slope: Any, intercept: Any = 0) -> Gradient:
        """∂S/∂a and ∂S/∂b at any line."""
        a, b = exact_number(slope, "slope"), exact_number(intercept, "intercept")
        return Gradient(*map(rounded, self.line.gradient(a, b)))

    @property
    def residuals(self) -> Any:
        """Observed minus fitted, for each input row; NaN for one that was dropped."""
        points = self.points()
        return labelled(self.residuals_at(points), points.labels, "residual")

    @property
    def fitted(self) -> Any:
        """The line's y for each input row; NaN for one that was dropped."""
        points = self.points()
        return labelled(self.fitted_at(points), points.labels, "fitted")

    def to_dict(self, level: float = 0.95) -> dict[str, Any]:
        """Every value, and how the line was fitted, as plain Python objects."""
        intervals = self.conf_int(level)
        return (
            {name: getattr(self, name) for name in VALUES}
            | {"covariance": self.covariance.tolist(), "level": level}
            | {f"{name}_interval": list(ends) for name, ends in intervals._asdict().items()}
            | {"x": self.x_name, "y": self.y_name}
            | {name: getattr(self, name) for name in SETTINGS}
        )

    def summary(self, lang: Lang | None = None, level: float = 0.95, digits: int = 2) -> str:
        """The result for a person, with uncertainties rounded to `digits` significant digits."""
        check_count("digits", digits, 1)
        return Printout(summarise(self, language(lang), level, digits).text())

    def __str__(self) -> str:
        return str(self.summary())

    def __repr__(self) -> str:
        return f"Fit(slope={self.slope!r}, intercept={self.intercept!r}, n={self.n})"

    def _repr_html_(self) -> str:
        return summarise(self, language(None)).html()

    # What follows serves the rest of leastline, and is not part of the documented interface.

    def points(self) -> Points:
        """The rows as they now stand, provided that they still have this fit's sums."""
        if self.rows is None:
            raise InputError(say.NO_ROWS())
        if not self._still_has(self.rows.points):
            raise InputError(say.ROWS_CHANGED())
        return self.rows.points

    def x_unit(self, x: Column) -> Fraction:
        """One of the column's stored units, in the line's units of x."""
        return in_units(x, self.per)

    def straight(self, x: Column) -> Straight:
        return self._straights(x)[0]

    def heights(self, x: Column) -> Floats:
        return self.straight(x).heights(x)

    def deviations(self, x: Column) -> Floats:
        """x minus the centre, in the line's units."""
        return self._straights(x)[1].heights(x)

    def residuals_at(self, points: Points) -> Floats:
        return self._without_dropped(self.straight(points.x).heights(points.x, points.y), points.w)

    def fitted_at(self, points: Points) -> Floats:
        heights = self._without_dropped(self.heights(points.x), points.y, points.w)
        return self._unlogged("y", heights)

    @property
    def _units(self) -> Units:
        return self.sums.units

    def _still_has(self, points: Points) -> bool:
        try:
            return ExactSums.of_points(points) == self.sums
        except InputError:
            return False

    def _straights(self, x: Column) -> tuple[Straight, Straight]:
        """The line, and the deviation from its centre, for x in this column's stored units."""
        known, key = self._known_straights, self.per and x.tick
        if key not in known:
            line, unit = self.line, self.x_unit(x)
            centre = line.centre_x / unit
            height = Straight(line.slope * unit, line.intercept, centre)
            known[key] = height, Straight(unit, -line.centre_x, centre)
        return known[key]

    @cached_property
    def _known_straights(self) -> dict[Any, tuple[Straight, Straight]]:
        return {}

    def _value(self, values: Any) -> float:
        return float(values)

    @cached_property
    def _variances(self) -> tuple[Ratio, Ratio, Ratio]:
        """Classical variances. That of a y of weight 1 is known to be 1 with `sigma`."""
        return self.line.variances(
            (1, 1) if self.weighting == "sigma" else self.line.variance_ratio
        )

    def _signed_root(self, square: Ratio) -> float:
        size = quotient_root(*square)
        return -size if self.line.slope_ratio[0] < 0 else size

    def _without_dropped(self, values: Floats, *others: Column | None) -> Floats:
        for column in others if self.dropped else ():
            if column is not None:
                values[np.isnan(column.read()[0])] = np.nan
        return values

    def _heights(self, x: Query) -> Floats:
        return self.heights(x.column).reshape(x.shape)

    def _deviations(self, x: Query) -> Floats:
        return self.deviations(x.column).reshape(x.shape)

    def _solutions(self, y: Query) -> tuple[Floats, Floats]:
        line = self.line
        if not line.slope:
            return y.values * np.nan, y.values * np.nan
        run, centre_y = 1 / line.slope, line.at(line.centre_x)
        x, deviation = (
            Straight(run, -b * run, centre_y).heights(y.column) for b in (line.intercept, centre_y)
        )
        return x.reshape(y.shape), deviation.reshape(y.shape)

    def _extent(self) -> tuple[float, float] | None:
        if self.rows is None or (self.rows.in_memory and not self._still_has(self.rows.points)):
            return None
        return self.rows.extent

    def _answer(self, asked: Query, values: Any, name: str) -> Any:
        return asked.answer(values, name)


def check_fit(value: object) -> None:
    if not isinstance(value, Fit):
        raise InputError(say.NEEDS_ONE_FIT(found=type(value).__name__))
