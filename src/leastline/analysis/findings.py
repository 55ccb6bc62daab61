"""Findings in plain words. Each needs both a test at 1% and an effect large enough to matter."""

import math
import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from leastline.analysis.anova import chi_square_test, f_test
from leastline.analysis.residuals import Residuals
from leastline.analysis.seasons import yearly_cycle
from leastline.inputs.column import Floats
from leastline.inputs.keywords import language
from leastline.messages import Lang, Message, Phrase
from leastline.messages import analysis as say
from leastline.messages.numbers import significant
from leastline.messages.text import encodable, printable, wrapped
from leastline.results.fit import Fit, exact_line, solved_line
from leastline.results.inference import lower_tail
from leastline.results.summary import row_order

Kind = Literal[
    "curved", "seasonal", "outlier", "influential", "unequal_spread", "autocorrelated",
    "overdispersed", "unchecked",
]  # fmt: skip

ALPHA = 0.01
LEAST_DOF = 3  # With fewer, the residuals are not put to any test.
_NORMAL_CRITICAL = 2.326  # One-sided, at that level.
_TEXT_CELLS = 78


@dataclass(frozen=True)
class Finding:
    """One reason to doubt a fit, and what to do about it."""

    kind: Kind
    phrase: Phrase
    index: int | None = None  # Of the input row that it is about, from 0. The words count from 1.
    # How to follow the advice, in Python and in the shell. `phrase`, for documents, names both.
    _ways: tuple[str, str] | None = None

    def say(self, lang: Lang | None = None, *, flags: bool = False) -> str:
        """The words, whose advice names Python's keywords, or with `flags` the command's."""
        way = {} if self._ways is None else {"how": self._ways[flags]}
        return self.phrase.message.say(language(lang), **{**self.phrase.fields, **way})

    def to_dict(self, *, flags: bool = False) -> dict[str, object]:
        row = None if self.index is None else self.index + 1
        return {"kind": self.kind, "row": row, "message": self.say("en", flags=flags)}

    def __str__(self) -> str:
        return encodable(self.say())

    def __repr__(self) -> str:
        return f"<Finding {self.kind}: {self}>"


def as_list(findings: Iterable[Finding], lang: Lang | None, *, flags: bool = False) -> str:
    """For the terminal. A command to copy has a line of its own, which is not broken."""
    parts = (finding.say(lang, flags=flags).split("\n") for finding in findings)
    return "\n".join(
        "- " + "\n  ".join([*wrapped(words, _TEXT_CELLS), *command]) for words, *command in parts
    )


def find(residuals: Residuals) -> Iterator[Finding]:
    fit = residuals.fit
    influential = _influential(residuals)
    if influential is not None:
        yield _about_row(residuals, "influential", say.INFLUENTIAL, influential)
    # With fewer, typed values that happen to lie on a line or a parabola would look significant.
    if fit.dof < LEAST_DOF or _only_rounding(residuals):
        return

    outlier = _outlier(residuals)
    # One wild point can pass for a bend or a growing spread, and a bend for all the rest.
    alone = outlier is not None and abs(residuals.studentized[outlier]) ** 2 > fit.dof
    curved = _curved(residuals) and not (
        alone and _share(residuals, outlier) > residuals.bend.share
    )
    cycle = yearly_cycle(residuals)
    seasonal = cycle is not None and cycle.pvalue < ALPHA and cycle.share >= 0.05
    if curved and not (cycle and seasonal and cycle.share > residuals.bend.share):
        yield _about_bend(residuals)
    if cycle and seasonal:
        yield _about_season(fit, cycle.share)
    if curved:
        return
    if outlier is not None and outlier != influential:
        yield _about_row(residuals, "outlier", say.OUTLIER, outlier)
    if alone or seasonal:
        return

    test, change = residuals.spread_trend
    unequal = test.pvalue < ALPHA and abs(change) >= 0.25
    r = lag_one(residuals.in_sequence(residuals.scaled))
    serial = is_autocorrelated(r, fit.n)
    if unequal and fit.stderr in ("classical", "ar1"):
        words = say.UNEQUAL_SPREAD[fit.weighting]
        errors = "newey-west" if serial or fit.stderr == "ar1" else "hc3"
        trend = say.GROWS if change > 0 else say.SHRINKS
        yield Finding("unequal_spread", words(trend=trend, errors=errors))
    if serial and not solved_line(fit).settings.serial:
        advice = say.USE_NEWEY_WEST if unequal or fit.stderr != "classical" else say.USE_EITHER
        fields = {"r": significant(r, 2), "order": row_order(fit), "advice": advice}
        yield Finding("autocorrelated", say.AUTOCORRELATED(**fields))
    wide = fit.weighting == "sigma" and fit.stderr == "classical" and fit.residual_std >= 1.2
    if wide and chi_square_test(fit.rss, fit.dof).pvalue < ALPHA:
        yield Finding("overdispersed", say.OVERDISPERSED(ratio=significant(fit.residual_std, 2)))


def _only_rounding(residuals: Residuals) -> bool:
    """Whether the scatter is no more than that of storing an exact line as float64."""
    line = exact_line(residuals.fit)
    size = Fraction(line.totals.yy, line.totals.denominator)
    if residuals.points.x.kind == "number" and residuals.points.x.read(slice(1))[1] is None:
        size += line.slope**2 * Fraction(line.totals.xx, line.totals.denominator)
    return line.rss * 4**51 <= size


def _influential(residuals: Residuals) -> int | None:
    """A row far out in x, which either all but fixes the slope or pulls it from the rest."""
    from scipy import special

    fit = residuals.fit
    row = int(residuals.leverage.argmax())
    leverage, floor = residuals.leverage[row], 0 if fit.through_origin else 1 / fit.n
    if not fit.dof:
        return None
    # For normally distributed x, this share follows a beta distribution.
    share = (leverage - floor) / (1 - floor)
    if fit.n * special.betainc(fit.dof / 2, 0.5, 1 - share) >= ALPHA:
        return None
    pulls = residuals.cooks_distance[row] > 1 and _tail(residuals, row) < ALPHA
    return row if leverage > 0.95 or (pulls and not _only_rounding(residuals)) else None


def _outlier(residuals: Residuals) -> int | None:
    """The row that is furthest off, if it is so even for the furthest of n (Bonferroni)."""
    row = int(np.nan_to_num(np.abs(residuals.studentized)).argmax())
    extreme = len(residuals.scaled) * _tail(residuals, row) < ALPHA
    return row if extreme and _share(residuals, row) >= 0.01 else None


def _curved(residuals: Residuals) -> bool:
    test, share, rest = residuals.bend
    if not (test.pvalue < ALPHA and share >= 0.05):
        return False
    # Autocorrelated noise wanders, and a short stretch of it looks like a bend.
    r = max(0.0, lag_one(residuals.in_sequence(rest)))
    dof = residuals.fit.dof - 1
    return share > 0.5 or f_test(test.statistic * (1 - r) / (1 + r), 1, dof).pvalue < ALPHA


def is_autocorrelated(r: float, n: int) -> bool:
    return r >= max(0.2, _NORMAL_CRITICAL / math.sqrt(n))


def lag_one(values: Floats) -> float:
    squares = float(values @ values)
    return float(values[1:] @ values[:-1]) / squares if squares else 0.0


def _tail(residuals: Residuals, row: int) -> float:
    dof = residuals.fit.dof - 1
    return float(2 * lower_tail(-abs(residuals.studentized[row]), dof))


def _share(residuals: Residuals, row: int | None) -> float:
    """How much of the residual sum of squares goes when the row does."""
    return float(residuals.standardized[row] ** 2 / residuals.sum_of_squares)


def _about_bend(residuals: Residuals) -> Finding:
    share = f"{residuals.bend.share:.0%}"
    if residuals.fit.through_origin:
        other: Message | str = say.FREE_THE_INTERCEPT
    elif residuals.fit.log:
        other = say.DROP_THE_LOG
    else:
        positive = residuals.y.min() > 0 or (residuals.x.min() > 0 and not residuals.fit.per)
        other = say.TAKE_A_LOG if positive else ""
    python, shell = ways = "where=", "--where"
    how = say.EITHER_WAY(python=python, shell=shell)
    return Finding("curved", say.CURVED(share=share, how=how, other=other), None, ways)


def _about_season(fit: Fit, share: float) -> Finding:
    settings = solved_line(fit).settings
    x, y, where = settings.asked
    x, y = printable(x or fit.x_name or "x"), printable(y or fit.y_name or "y")
    bare = x.isidentifier() or re.fullmatch(r"date\(.+,.+\)|.*`.*", x)
    by = "MONTH" if fit.x_kind != "date" else f"month({x})" if bare else f"month(`{x}`)"
    typed = shlex.quote(by) if re.search(r'[`"$!\\]', by) or by == "MONTH" else f'"{by}"'
    kept: dict[str, str | None] = {
        "per": None if fit.per == "day" else fit.per,
        "log": fit.log,
        "where": where,
    }
    kept[str(fit.weighting)] = settings.weights
    keywords = "".join(f", {name}={value!r}" for name, value in kept.items() if value)
    call = f"ll.compare(ll.fit_groups({x!r}, {y!r}, {by!r}, data=data{keywords}))"
    notes = {
        "share": f"{share:.0%}",
        "column": say.MONTH_COLUMN if by == "MONTH" else "",
        "stderr": "" if fit.stderr == "classical" else say.WITHOUT_STDERR,
    }
    command = f"--by {typed} --compare"
    phrase = say.SEASONAL(how=say.EITHER_WAY(python=call, shell=f" {command}"), **notes)
    return Finding("seasonal", phrase, None, (f"\n{call}", f"\n{command}"))


def _about_row(residuals: Residuals, kind: Kind, words: Message, row: int) -> Finding:
    fit, index = residuals.fit, int(residuals.rows[row])
    x = solved_line(fit).settings.as_given_x(residuals.x[row : row + 1])[0]
    y = math.exp(residuals.y[row]) if "y" in (fit.log or "") else residuals.y[row]
    point = f"x = {solved_line(fit).settings.x_text(x)}, y = {significant(y, 10)}"
    return Finding(kind, words(row=index + 1, point=point), index)
