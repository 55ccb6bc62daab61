"""`diagnose`: what the residuals say about a fit, row by row and as a whole."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from leastline.analysis.anova import UNTESTED, Anova, Test, anova, f_test
from leastline.analysis.findings import LEAST_DOF, Finding, as_list, find
from leastline.analysis.residuals import Residuals
from leastline.exact.line import as_fraction
from leastline.exact.rounding import rounded
from leastline.inputs.column import Floats
from leastline.inputs.keywords import language
from leastline.messages import Lang, Phrase
from leastline.messages import analysis as say
from leastline.messages.numbers import significant
from leastline.messages.text import Printout, aligned
from leastline.results.fit import Fit, check_fit, exact_line, has_rows

MOST_ROWS_UNASKED = 1_000_000
_MOST_SHAPIRO_ROWS = 5000  # The limit of Royston's approximation to the p-value.


class NormalScores(NamedTuple):
    expected: Floats
    observed: Floats


@dataclass(frozen=True, repr=False)
class Diagnosis:
    """Diagnostics as R defines them, each worked out when first read. Undefined ones are NaN.

    Per-row values have one entry for each input row, NaN where the row was not used. With
    weights, every statistic is that of the weighted residuals √w·ε.
    """

    fit: Fit
    _residuals: Residuals

    @cached_property
    def leverage(self) -> Any:
        """The share of a row's own y in its fitted value."""
        return self._per_row(self._residuals.leverage, "leverage")

    @cached_property
    def standardized_residuals(self) -> Any:
        """Each residual over its own standard error."""
        return self._per_row(self._residuals.standardized, "standardized_residual")

    @cached_property
    def studentized_residuals(self) -> Any:
        """The same, with the scatter estimated from the other rows."""
        return self._per_row(self._residuals.studentized, "studentized_residual")

    @cached_property
    def cooks_distance(self) -> Any:
        """How far the line moves when the row is left out."""
        return self._per_row(self._residuals.cooks_distance, "cooks_distance")

    @cached_property
    def normal_scores(self) -> NormalScores:
        """The sorted standardised residuals, and where normal errors would put them."""
        from scipy import special

        observed = np.sort(self._residuals.standardized)
        observed = observed[~np.isnan(observed)]
        n = len(observed)
        offset = 3 / 8 if n <= 10 else 1 / 2
        return NormalScores(
            special.ndtri((np.arange(n) + 1 - offset) / (n + 1 - 2 * offset)), observed
        )

    @cached_property
    def anova(self) -> Anova:
        """The regression, residual and total rows; uncentred for a line through the origin."""
        line = exact_line(self.fit)
        return anova(
            1, rounded(line.syy - line.rss), line.dof, rounded(line.rss), rounded(line.syy)
        )

    @cached_property
    def f(self) -> Test:
        """The F test of the slope, under classical assumptions."""
        line = exact_line(self.fit)
        variance = as_fraction(line.variance_ratio)
        if variance:
            return f_test(rounded((line.syy - line.rss) / variance), 1, line.dof)
        return f_test(math.inf if line.syy and line.dof else math.nan, 1, line.dof)

    @cached_property
    def log_likelihood(self) -> float:
        """Of normal errors, at its maximum; with `sigma`, of errors of just that size."""
        n, rss, w = self.fit.n, exact_line(self.fit).rss, self._residuals.w
        weights = 0.0 if w is None else float(np.log(w).sum())
        if self.fit.weighting == "sigma":
            return (weights - n * math.log(2 * math.pi) - rounded(rss)) / 2
        log_rss = math.log(rss.numerator) - math.log(rss.denominator) if rss else -math.inf
        return (weights - n * (math.log(2 * math.pi / n) + 1 + log_rss)) / 2

    @property
    def aic(self) -> float:
        """Akaike's criterion. As in R, an estimated variance counts as a parameter."""
        return 2 * self._parameters - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return math.log(self.fit.n) * self._parameters - 2 * self.log_likelihood

    @cached_property
    def durbin_watson(self) -> float:
        """Near 2 without autocorrelation. Rows are in time order if x is a time, else as given."""
        residuals = self._residuals.in_sequence(self._residuals.scaled)
        return float(np.square(np.diff(residuals)).sum() / self._residuals.sum_of_squares)

    @property
    def breusch_pagan(self) -> Test:
        """Koenker's studentised test of whether the spread changes with x."""
        return self._residuals.spread_trend.test

    @property
    def curvature(self) -> Test:
        """The F test of adding a term in x²."""
        return self._residuals.bend.test

    @cached_property
    def shapiro_wilk(self) -> Test:
        """The test of normal residuals, for 3 to 5,000 rows."""
        from scipy.stats import shapiro

        residuals = self._residuals.scaled
        if not (3 <= len(residuals) <= _MOST_SHAPIRO_ROWS and np.ptp(residuals) > 0):
            return UNTESTED
        return Test(*map(float, shapiro(residuals)))

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """What should make a reader doubt the line. Empty for well-behaved data."""
        return tuple(find(self._residuals))

    def to_dict(self, *, flags: bool = False) -> dict[str, Any]:
        """The per-fit values, as plain Python objects."""
        tests = ("f", "breusch_pagan", "shapiro_wilk", "curvature")
        return (
            {"anova": {name: row._asdict() for name, row in self.anova._asdict().items()}}
            | {name: getattr(self, name)._asdict() for name in tests}
            | {n: getattr(self, n) for n in ("log_likelihood", "aic", "bic", "durbin_watson")}
            | {"findings": [finding.to_dict(flags=flags) for finding in self.findings]}
        )

    def findings_text(self, lang: Lang | None = None, *, flags: bool = False) -> str:
        """The findings as a list for the terminal; empty if there are none."""
        return as_list(self.findings, lang, flags=flags)

    def summary(self, lang: Lang | None = None, *, flags: bool = False) -> str:
        """The statistics, and then the findings, whose advice names the command's `flags`."""
        lang = language(lang)
        values = [
            ("F", str(self.f)),
            (say.LOG_LIKELIHOOD.say(lang), significant(self.log_likelihood)),
            ("AIC", significant(self.aic)),
            ("BIC", significant(self.bic)),
            ("Durbin-Watson", significant(self.durbin_watson, 4)),
            ("Breusch-Pagan", str(self.breusch_pagan)),
            ("Shapiro-Wilk", str(self.shapiro_wilk)),
            (say.CURVATURE.say(lang), str(self.curvature)),
        ]
        table = self.anova.lines((say.REGRESSION, say.RESIDUAL, say.TOTAL), lang)
        findings = self.findings_text(lang, flags=flags) or without_findings(
            self._residuals.fit
        ).say(lang)
        return Printout("\n".join([*table, "", *aligned(values, left=2), "", findings]))

    def __repr__(self) -> str:
        return str(self.summary())

    @property
    def _parameters(self) -> int:
        return self.fit.n - self.fit.dof + (self.fit.weighting != "sigma")

    def _per_row(self, values: Floats, name: str) -> Any:
        rows = self._residuals
        if len(values) < len(rows.points):
            used, values = values, np.full(len(rows.points), np.nan)
            values[rows.used] = used
        return rows.points.per_input_row(values, name)


def diagnose(fit: Fit) -> Diagnosis:
    """Leverage, influence, tests of the assumptions, and findings in plain words.

    >>> from leastline import fit
    >>> x = range(12)
    >>> [finding.kind for finding in diagnose(fit(x, [v * v for v in x])).findings]
    ['curved']
    """
    rows = Residuals.of(fit)
    _ = rows.residuals, rows.deviations, rows.w  # Now, while the rows are known to be unchanged.
    return Diagnosis(fit, rows)


class Unasked(NamedTuple):
    diagnosis: Diagnosis | None  # None where the rows are too many, or gone.
    limit: int | None  # The limit on rows, if the fit is over it.


def findings_unasked(fit: Fit) -> Unasked:
    """The diagnosis that the command and the report give without being asked, where it is cheap.

    Dropped rows count towards the limit, since they too would be read again and held.
    """
    check_fit(fit)
    if fit.n + fit.dropped > MOST_ROWS_UNASKED:
        return Unasked(None, MOST_ROWS_UNASKED)
    return Unasked(diagnose(fit) if has_rows(fit) else None, None)


def without_findings(fit: Fit) -> Phrase:
    """What to say in their place. That none was found means nothing where none was sought."""
    return say.NO_FINDINGS() if fit.dof >= LEAST_DOF else say.TOO_FEW_TO_TEST()
