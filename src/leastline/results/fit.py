"""`Fit`: one least-squares line, and all that follows from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from leastline.errors import InputError
from leastline.exact.line import Line, Variances
from leastline.exact.rounding import quotient, quotient_root, rounded
from leastline.inputs.column import Floats
from leastline.inputs.keywords import check_count, language
from leastline.inputs.labels import labelled
from leastline.inputs.queries import Query, exact_number
from leastline.messages import Lang
from leastline.messages import fitting as say
from leastline.messages.text import Printout
from leastline.results.answers import FitBase
from leastline.results.evaluator import Evaluator
from leastline.results.fit_settings import FitSettings
from leastline.results.inference import Uncertainty, Values
from leastline.results.solved import SolvedLine

if TYPE_CHECKING:
    from leastline.fitting.sums import Sums
    from leastline.results.summary import Summary

VALUES = (
    "slope", "intercept", "slope_stderr", "intercept_stderr", "r", "r2", "adjusted_r2", "rss",
    "residual_std", "tvalue", "pvalue", "n", "dof", "dropped", "test_dof",
)  # fmt: skip

COUNTS = ("n", "dof", "dropped")

_PLAIN = (float, int, np.float64)


class Gradient(NamedTuple):
    slope: float
    intercept: float


@dataclass(frozen=True, eq=False, repr=False)
class Fit(FitBase[float]):
    """The line y = slope * x + intercept. Immutable; undefined values are NaN."""

    _solved: SolvedLine

    @property
    def sums(self) -> "Sums":
        """The exact sums, which can be added to others, saved, or fitted again."""
        return cast("Sums", self._solved.sums)

    @property
    def slope(self) -> float:
        return quotient(*self._solved.line.slope_ratio)

    @property
    def intercept(self) -> float:
        return quotient(*self._solved.line.intercept_ratio)

    @property
    def n(self) -> int:
        """The rows used."""
        return self._solved.sums.n

    @property
    def dropped(self) -> int:
        """The rows left out for a missing value."""
        return self._solved.sums.dropped

    @property
    def dof(self) -> int:
        """The residual degrees of freedom: n − 2, or n − 1 through the origin."""
        return self._solved.line.dof

    @property
    def rss(self) -> float:
        """The residual sum of squares, S_min; chi-square for a fit with `sigma`."""
        return quotient(*self._solved.line.rss_ratio)

    @property
    def residual_std(self) -> float:
        return quotient_root(*self._solved.line.variance_ratio)

    @property
    def r2(self) -> float:
        """The coefficient of determination; uncentred for a line through the origin."""
        return quotient(*self._solved.line.r2_ratio)

    @property
    def adjusted_r2(self) -> float:
        return rounded(self._solved.line.adjusted_r2)

    @property
    def r(self) -> float:
        """The correlation coefficient: the root of `r2`, with the sign of the slope."""
        return self._solved.line.r()

    @property
    def slope_stderr(self) -> float:
        """The standard error of the slope."""
        return (
            quotient_root(*self._variances.slope)
            if self._solved.robust is None
            else self._solved.robust.slope
        )

    @property
    def intercept_stderr(self) -> float:
        """The standard error of the intercept; 0 where the line is held through the origin."""
        if self._solved.robust is None:
            return quotient_root(*self._variances.intercept)
        return float(self._solved.robust.at(-self._centre_x))

    @property
    def tvalue(self) -> float:
        """The slope in standard errors: t, or z for a fit with known `sigma`."""
        if self._solved.robust is not None:
            return self._ratio(self.slope, self.slope_stderr)
        return self._solved.line.t(self._variances.slope)

    @cached_property
    def _uncertainty(self) -> Uncertainty:
        if self._solved.robust is not None:
            return self._solved.robust
        centre = quotient_root(*self._variances.centre)
        return Uncertainty(self.slope_stderr, centre, 0.0, self._classical_dof(self.dof))

    @property
    def _centre_x(self) -> float:
        return rounded(self._solved.line.centre_x)

    @property
    def lags(self) -> int | None:
        """The lags behind Newey-West standard errors."""
        return int(self._settings.lags_for(self.n)) if self.stderr == "newey-west" else None

    def loss(self, slope: object, intercept: object = 0) -> float:
        """S(a, b), the sum of squared residuals of any line."""
        a, b = exact_number(slope, "slope"), exact_number(intercept, "intercept")
        return rounded(self._solved.line.loss(a, b))

    def gradient(self, slope: object, intercept: object = 0) -> Gradient:
        """∂S/∂a and ∂S/∂b at any line."""
        a, b = exact_number(slope, "slope"), exact_number(intercept, "intercept")
        return Gradient(*map(rounded, self._solved.line.gradient(a, b)))

    @property
    def residuals(self) -> Any:
        """Observed minus fitted, for each input row; NaN for one dropped or left out."""
        points = self._solved.points()
        return points.per_input_row(self._solved.residuals_at(points), "residual")

    @property
    def fitted(self) -> Any:
        """The line's y for each input row; NaN for one dropped or left out."""
        points = self._solved.points()
        return points.per_input_row(self._solved.fitted_at(points), "fitted")

    def to_dict(self, level: float = 0.95) -> dict[str, Any]:
        """Every value, and how the line was fitted, as plain Python objects."""
        intervals = self.conf_int(level)
        return (
            {name: getattr(self, name) for name in VALUES}
            | {"covariance": self.covariance.tolist(), "level": level}
            | {f"{name}_interval": list(ends) for name, ends in intervals._asdict().items()}
            | self._how_fitted()
        )

    def summary(self, lang: Lang | None = None, level: float = 0.95, digits: int = 2) -> str:
        """The result for a person, with uncertainties rounded to `digits` significant digits."""
        check_count("digits", digits, 1)
        return Printout(self._summary(lang, level, digits).text())

    def __str__(self) -> str:
        return str(self.summary())

    def __repr__(self) -> str:
        return f"Fit(slope={self.slope!r}, intercept={self.intercept!r}, n={self.n})"

    def _repr_html_(self) -> str:
        return self._summary().html()

    def _summary(self, lang: Lang | None = None, level: float = 0.95, digits: int = 2) -> "Summary":
        from leastline.results.summary import summarise  # A tenth of a short script's imports.

        return summarise(self, language(lang), level, digits)

    @property
    def _settings(self) -> FitSettings:
        return self._solved.settings

    def _exact_line(self) -> Line:
        return self._solved.line

    def _value(self, values: Values) -> float:
        return float(values)

    @cached_property
    def _variances(self) -> Variances:
        """Classical variances. That of a y of weight 1 is known to be 1 with `sigma`."""
        return self._solved.line.variances(
            (1, 1) if self.weighting == "sigma" else self._solved.line.variance_ratio
        )

    def _at_number(self, x: Any) -> float | None:
        settings = self._solved.settings
        if type(x) not in _PLAIN or settings.per or settings.form.log or not abs(x) < 1e308:
            return None
        return self._solved.in_own_units[0].at(x)

    def _line_at(self, x: Query) -> Floats:
        return self._solved.evaluator(x.column).evaluate(x.column).reshape(x.shape)

    def _deviations(self, x: Query) -> Floats:
        return self._solved.deviations(x.column).reshape(x.shape)

    def _solutions(self, y: Query) -> tuple[Floats, Floats]:
        line = self._solved.line
        if not line.slope:
            return y.values * np.nan, y.values * np.nan
        run, centre_y = 1 / line.slope, line.at(line.centre_x)
        x, deviation = (
            Evaluator(run, -b * run, centre_y).evaluate(y.column)
            for b in (line.intercept, centre_y)
        )
        return x.reshape(y.shape), deviation.reshape(y.shape)

    @property
    def _extent(self) -> tuple[float, float] | None:
        return None if self._solved.rows is None else self._solved.rows.extent()

    def _answer(self, asked: Query, values: np.ndarray, name: str) -> Any:
        if asked.shape == ():
            return values[()] if values.dtype.kind in "Mm" else values.item()
        return labelled(values, asked.labels, name)


def solved_line(fit: Fit) -> SolvedLine:
    """What the rest of leastline may know of a fit, beyond its documented names."""
    return fit._solved


def exact_line(fit: Fit) -> Line:
    return fit._solved.line


def has_rows(fit: Fit) -> bool:
    return fit._solved.rows is not None


def check_fit(value: object) -> None:
    if not isinstance(value, Fit):
        raise InputError(say.NEEDS_ONE_FIT(found=type(value).__name__))
