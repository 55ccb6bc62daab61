"""`compare`: whether the lines of groups share a slope, and then an intercept.

Each test weighs what a simpler model adds to the residual sum of squares. That is worked out as a
sum of squares of its own, and never as the difference of two large ones.
"""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np

from leastline.analysis.anova import UNTESTED, Test, chi_square_test, f_test
from leastline.analysis.diagnostics import MOST_ROWS_UNASKED
from leastline.analysis.findings import ALPHA, Finding, as_list, is_autocorrelated, lag_one
from leastline.errors import InputError
from leastline.exact.rounding import rounded
from leastline.fitting.second_pass import ar1_dof, time_order
from leastline.inputs.column import Floats
from leastline.inputs.convert import as_column
from leastline.inputs.keywords import check_count, language
from leastline.kernels import slots
from leastline.messages import Lang, summary_words
from leastline.messages import comparison_words as say
from leastline.messages.numbers import measured, significant
from leastline.messages.text import Printout, quoted
from leastline.results.evaluator import Evaluator
from leastline.results.fits import Fits, in_memory, solved_lines
from leastline.results.summary import Summary, Words, in_words, method_of_errors, units


@dataclass(frozen=True, repr=False)
class Comparison:
    """The analysis of covariance. Each test is `(statistic, pvalue)`: F, or χ² with `sigma`."""

    slopes: Test
    intercepts: Test  # Given one slope. NaN through the origin.
    common_slope: float
    common_slope_stderr: float
    dof: int  # Of the residuals about parallel lines.
    groups: int
    left_out: int  # The groups that have no line.
    _fits: Fits = field(compare=False)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Whether the residuals are autocorrelated, which the figures do not allow for."""
        fits, r = self._fits, self._autocorrelation()
        if r is None:
            unchecked = Finding("unchecked", say.UNCHECKED(limit=f"{MOST_ROWS_UNASKED:,}"))
            return (unchecked,) if fits.per else ()
        if not is_autocorrelated(r, int(fits.n.sum())):
            return ()
        n = fits.n[~np.isnan(fits.slope)].sum()
        widening = math.sqrt((n - 2) / ar1_dof(n, n - 2, r))
        words = say.AUTOCORRELATED if widening > 0 else say.TOO_AUTOCORRELATED
        slope = measured(self.common_slope, self.common_slope_stderr * widening)
        return (Finding("autocorrelated", words(r=significant(r, 2), slope=slope)),)

    def to_dict(self) -> dict[str, object]:
        values = "common_slope", "common_slope_stderr", "dof", "groups", "left_out"
        return (
            {"slopes": self.slopes._asdict(), "intercepts": self.intercepts._asdict()}
            | {name: getattr(self, name) for name in values}
            | {"findings": [finding.to_dict() for finding in self.findings]}
        )

    def summary(self, lang: Lang | None = None, digits: int = 2) -> str:
        check_count("digits", digits, 1)
        fits, lang, between = self._fits, language(lang), self.groups - 1

        def test(result: Test, dof: int) -> str:
            name = f"χ²({between:,})" if fits.weighting == "sigma" else f"F({between:,}, {dof:,})"
            return f"{name} = {result}"

        slope = measured(self.common_slope, self.common_slope_stderr, digits)
        count = say.WITH_LEFT_OUT(count=f"{self.groups:,}", left_out=f"{self.left_out:,}")
        lines: list[tuple[Words, Words]] = [
            (say.EQUAL_SLOPES, test(self.slopes, self.dof - between)),
            *[(say.EQUAL_INTERCEPTS, test(self.intercepts, self.dof))] * (not fits.through_origin),
            (say.COMMON_SLOPE, f"{slope} {units(fits, lang)[0]}".rstrip()),
            (summary_words.PLUS_MINUS, say.INDEPENDENT(error=method_of_errors(fits))),
            (say.COMPARED, count if self.left_out else f"{self.groups:,}"),
        ]
        table = Summary(in_words(lines, lang)).text()
        blocks = table, say.HOW_TO_READ.say(lang), as_list(self.findings, lang)
        return Printout("\n\n".join(filter(None, blocks)))

    def __repr__(self) -> str:
        return str(self.summary())

    def _autocorrelation(self) -> float | None:
        """The residuals' lag-1 correlation: across groups or within them, whichever is more."""
        fits, lines = self._fits, solved_lines(self._fits)
        if not lines.has_rows or (fits.n + fits.dropped).sum() > MOST_ROWS_UNASKED:
            return None
        try:
            points, numbers = lines.numbered()
        except InputError:  # The caller has changed them.
            return None
        residuals, x = lines.at_rows("residual", points, numbers), points.x.read()
        used = points.used() & ~np.isnan(residuals)
        if not self.slopes.pvalue < ALPHA:  # Or else a group's own slope would pass for drift.
            run = lines.runs(points, numbers)
            residuals += (fits.slope.ravel()[numbers] - self.common_slope) * run
        if not np.abs(residuals[used]).max() > 1e-14 * np.abs(points.y.floats()[used]).max():
            return 0.0  # They are rounding alone.
        residuals /= np.abs(residuals[used]).max()
        if points.w is not None:
            residuals *= np.sqrt(points.w.floats() / points.w.floats()[used].max())
        rows = np.flatnonzero(used)
        order = time_order((x[0][rows], x[1] if x[1] is None else x[1][rows])) if fits.per else None
        rows = rows if order is None else rows[order]
        within = rows[np.argsort(numbers[rows], kind="stable")]
        return max(lag_one(residuals[rows]), lag_one(residuals[within]))


def compare(fits: Fits) -> Comparison:
    """Test whether the groups' slopes are equal and, given one slope, whether their intercepts are.

    The groups are taken to scatter alike, up to any weights. Those with no line are left out.

    >>> from leastline import fit_groups
    >>> fits = fit_groups([1, 2, 3] * 2, [1, 2, 4, 6, 8, 9], by=["a"] * 3 + ["b"] * 3)
    >>> compare(fits).common_slope, compare(fits).slopes.pvalue
    (1.5, 1.0)
    """
    if not isinstance(fits, Fits):
        raise InputError(say.NEEDS_GROUPS(found=type(fits).__name__))
    if fits.stderr != "classical":
        raise InputError(say.ONLY_CLASSICAL(stderr=quoted(fits.stderr)))
    fits = in_memory(fits)
    lines = solved_lines(fits)
    if lines.arrangement.trailing is not None:
        raise InputError(say.NOT_WINDOWS())
    values, unit = lines.table.values[:, : len(fits)], lines.settings.stored_unit
    exists = ~np.isnan(values[slots.SLOPE])
    root_rss = lines.table.patched(np.sqrt(values[slots.RSS]), 0)[exists]
    values = values[:, exists]
    groups, known = len(root_rss), fits.weighting == "sigma"
    if groups < 2:
        raise InputError(say.TOO_FEW_LINES(count=groups, groups=len(fits)))
    dof = int(values[slots.N].sum()) - 1 - (0 if fits.through_origin else groups)

    def test(added: float, left: float, left_dof: int) -> Test:
        """From the roots of what the simpler model adds, and of what the fuller one leaves."""
        if known:
            return chi_square_test(added * added, groups - 1)
        ratio = added / left if left else math.inf if added else math.nan
        statistic = ratio * ratio * left_dof / (groups - 1) if left_dof else math.nan
        return f_test(statistic, groups - 1, left_dof)

    # Slopes are taken from that of the surest line, so that what they share drops out exactly.
    root_sxx, surest = values[slots.ROOT_SXX], int(values[slots.ROOT_SXX].argmax())
    reference, steps = _about(values[slots.STORED_SLOPE], values[slots.SLOPE_LOW], surest)
    step = _mean(steps, root_sxx)
    slope, apart = reference + Fraction(step), _length(root_sxx * (steps - step))
    separate = _length(root_rss)
    parallel = math.hypot(separate, apart)
    shifted = math.nan if fits.through_origin else _between_intercepts(values, slope)
    scatter = 1.0 if known else parallel / math.sqrt(dof)
    return Comparison(
        test(apart, separate, dof - groups + 1),
        test(shifted, parallel, dof) if shifted >= 0 else UNTESTED,
        rounded(slope / unit),
        scatter / _length(root_sxx) / float(unit),
        dof,
        groups,
        len(fits) - groups,
        fits,
    )


def _between_intercepts(values: Floats, slope: Fraction) -> float:
    """The root of what one line for all adds to the squares that parallel lines leave."""
    x, x_low, y, y_low = values[[slots.MEAN_X, slots.MEAN_X_LOW, slots.MEAN_Y, slots.MEAN_Y_LOW]]
    root_w, within = values[slots.ROOT_W], _length(values[slots.ROOT_SXX])
    heaviest = int(root_w.argmax())
    (x0, runs), y0 = _about(x, x_low, heaviest), _about(y, y_low, heaviest)[0]
    line = Evaluator(slope, y0 - slope * x0, x0)
    heights = line.evaluate(as_column(x, "x"), as_column(y, "y")) + (y_low - rounded(slope) * x_low)
    runs, heights = (root_w * (v - _mean(v, root_w)) for v in (runs, heights))
    # One line tilts towards the groups' means, against the pull of the points within each.
    total = math.hypot(_length(runs), within)
    tilt = float((runs / total) @ heights)
    return math.hypot(_length(heights - tilt * (runs / total)), tilt * (within / total))


def _about(high: Floats, low: Floats, index: int) -> tuple[Fraction, Floats]:
    """One of some double-double values, and how far each is from it."""
    return Fraction(high[index]) + Fraction(low[index]), (high - high[index]) + (low - low[index])


def _mean(values: Floats, root_weights: Floats) -> float:
    return float(np.average(values, weights=np.square(root_weights / root_weights.max())))


def _length(values: Floats) -> float:
    size = float(np.abs(values).max())
    return size * math.sqrt(np.square(values / size).sum()) if size else 0.0
