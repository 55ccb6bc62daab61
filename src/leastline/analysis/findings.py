"""Findings in plain words. Each needs both a test at 1% and an effect large enough to matter."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from leastline.analysis.anova import f_test
from leastline.analysis.residuals import Residuals
from leastline.inputs.column import Floats
from leastline.inputs.keywords import language
from leastline.messages import Lang, Message, Phrase
from leastline.messages import analysis as say
from leastline.messages.numbers import significant
from leastline.messages.text import encodable
from leastline.results.answers import settings_of
from leastline.results.fit import exact_line
from leastline.results.inference import lower_tail
from leastline.results.summary import row_order

Kind = Literal[
    "curved", "outlier", "influential", "unequal_spread", "autocorrelated", "overdispersed"
]

_ALPHA = 0.01
_NORMAL_CRITICAL = 2.326  # One-sided, at that level.


@dataclass(frozen=True)
class Finding:
    """One reason to doubt a fit, and what to do about it."""

    kind: Kind
    phrase: Phrase
    index: int | None = None  # Of the input row that it is about, from 0. The words count from 1.

    def say(self, lang: Lang | None = None) -> str:
        return self.phrase.say(language(lang))

    def to_dict(self) -> dict[str, object]:
        row = None if self.index is None else self.index + 1
        return {"kind": self.kind, "row": row, "message": self.say("en")}

    def __str__(self) -> str:
        return encodable(self.say())

    def __repr__(self) -> str:
        return f"<Finding {self.kind}: {self}>"


def find(residuals: Residuals) -> Iterator[Finding]:
    fit = residuals.observations.fit
    influential = _influential(residuals)
    if influential is not None:
        yield _about_row(residuals, "influential", say.INFLUENTIAL, influential)
    # With fewer, typed values that happen to lie on a line or a parabola would look significant.
    if fit.dof < 3 or _only_rounding(residuals):
        return

    outlier = _outlier(residuals)
    # One wild point can pass for a bend or a growing spread, and a bend for all the rest.
    alone = outlier is not None and abs(residuals.studentized[outlier]) ** 2 > fit.dof
    curved = _curved(residuals) and not (
        alone and _share(residuals, outlier) > residuals.bend.share
    )
    if curved:
        yield Finding("curved", say.CURVED(share=f"{residuals.bend.share:.0%}"))
        return
    if outlier is not None and outlier != influential:
        yield _about_row(residuals, "outlier", say.OUTLIER, outlier)
    if alone:
        return

    test, change = residuals.spread_trend
    if test.pvalue < _ALPHA and abs(change) >= 0.25 and fit.stderr in ("classical", "ar1"):
        trend = say.GROWS if change > 0 else say.SHRINKS
        words = say.UNEQUAL_SPREAD if fit.weighting is None else say.WRONG_WEIGHTS
        yield Finding("unequal_spread", words(trend=trend))
    r = _autocorrelation(residuals, residuals.scaled)
    if r >= max(0.2, _NORMAL_CRITICAL / math.sqrt(fit.n)) and not settings_of(fit).method.serial:
        yield Finding(
            "autocorrelated", say.AUTOCORRELATED(r=significant(r, 2), order=row_order(fit))
        )
    if fit.weighting == "sigma" and fit.stderr == "classical" and fit.residual_std >= 1.2:
        from scipy import special

        if special.chdtrc(fit.dof, fit.rss) < _ALPHA:
            yield Finding(
                "overdispersed", say.OVERDISPERSED(ratio=significant(fit.residual_std, 2))
            )


def _only_rounding(residuals: Residuals) -> bool:
    """Whether the scatter is no more than that of storing an exact line as float64."""
    observations = residuals.observations
    line = exact_line(observations.fit)
    size = Fraction(line.totals.yy, line.totals.denominator)
    if observations.points.x.kind == "number" and observations.points.x.read(slice(1))[1] is None:
        size += line.slope**2 * Fraction(line.totals.xx, line.totals.denominator)
    return line.rss * 4**51 <= size


def _influential(residuals: Residuals) -> int | None:
    """A row far out in x, which either all but fixes the slope or pulls it from the rest."""
    from scipy import special

    fit = residuals.observations.fit
    row = int(residuals.leverage.argmax())
    leverage, floor = residuals.leverage[row], 0 if fit.through_origin else 1 / fit.n
    if not fit.dof:
        return None
    # For normally distributed x, this share follows a beta distribution.
    share = (leverage - floor) / (1 - floor)
    if fit.n * special.betainc(fit.dof / 2, 0.5, 1 - share) >= _ALPHA:
        return None
    pulls = residuals.cooks_distance[row] > 1 and _tail(residuals, row) < _ALPHA
    return row if leverage > 0.95 or (pulls and not _only_rounding(residuals)) else None


def _outlier(residuals: Residuals) -> int | None:
    """The row that is furthest off, if it is so even for the furthest of n (Bonferroni)."""
    row = int(np.nan_to_num(np.abs(residuals.studentized)).argmax())
    extreme = len(residuals.scaled) * _tail(residuals, row) < _ALPHA
    return row if extreme and _share(residuals, row) >= 0.01 else None


def _curved(residuals: Residuals) -> bool:
    test, share, rest = residuals.bend
    if not (test.pvalue < _ALPHA and share >= 0.05):
        return False
    # Autocorrelated noise wanders, and a short stretch of it looks like a bend.
    r = max(0.0, _autocorrelation(residuals, rest))
    dof = residuals.observations.fit.dof - 1
    return share > 0.5 or f_test(test.statistic * (1 - r) / (1 + r), 1, dof).pvalue < _ALPHA


def _autocorrelation(residuals: Residuals, values: Floats) -> float:
    values = residuals.in_sequence(values)
    squares = float(values @ values)
    return float(values[1:] @ values[:-1]) / squares if squares else 0.0


def _tail(residuals: Residuals, row: int) -> float:
    dof = residuals.observations.fit.dof - 1
    return float(2 * lower_tail(-abs(residuals.studentized[row]), dof))


def _share(residuals: Residuals, row: int | None) -> float:
    """How much of the residual sum of squares goes when the row does."""
    return float(residuals.standardized[row] ** 2 / residuals.sum_of_squares)


def _about_row(residuals: Residuals, kind: Kind, words: Message, row: int) -> Finding:
    observations = residuals.observations
    fit, index = observations.fit, int(observations.rows[row])
    x = settings_of(fit).as_given_x(observations.x[row : row + 1])[0]
    y = math.exp(observations.y[row]) if "y" in (fit.log or "") else observations.y[row]
    point = f"x = {settings_of(fit).x_text(x)}, y = {significant(y, 10)}"
    return Finding(kind, words(row=index + 1, point=point), index)
