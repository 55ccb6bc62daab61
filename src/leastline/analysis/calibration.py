"""What a calibration needs beyond the line: a test of its straightness, and its limits."""

import math
from dataclasses import asdict, dataclass
from typing import Literal, get_args

import numpy as np

from leastline.analysis.anova import Test, anova, f_test
from leastline.errors import InputError
from leastline.exact.rounding import rounded
from leastline.inputs.keywords import check_choice, check_count, check_level, language
from leastline.inputs.queries import exact_number
from leastline.messages import Lang, fitting
from leastline.messages import analysis as say
from leastline.messages.numbers import significant
from leastline.messages.text import Printout
from leastline.results.fit import Fit, check_fit, exact_line
from leastline.results.inference import bounds_nothing, uncertainty_of
from leastline.results.observations import Observations
from leastline.results.summary import Summary, Words, in_words

LimitMethod = Literal["din32645", "ich-q2"]


@dataclass(frozen=True)
class LackOfFit:
    """The residual sum of squares, split into the scatter of replicates and what is beyond it."""

    statistic: float
    pvalue: float
    lack_of_fit: float
    lack_of_fit_dof: int
    pure_error: float
    pure_error_dof: int

    def to_dict(self) -> dict[str, object]:
        return asdict(self)

    def summary(self, lang: Lang | None = None) -> str:
        parts = self.lack_of_fit_dof, self.lack_of_fit, self.pure_error_dof, self.pure_error
        table = anova(*parts, self.lack_of_fit + self.pure_error)
        lines = table.lines((say.LACK_OF_FIT, say.PURE_ERROR, say.RESIDUAL), language(lang))
        return Printout("\n".join([*lines, f"F = {Test(self.statistic, self.pvalue)}"]))

    def __str__(self) -> str:
        return str(self.summary())


def lack_of_fit(fit: Fit) -> LackOfFit:
    """Test whether the means at each x miss the line by more than replicates differ.

    A small `pvalue` means that a straight line is not enough.
    """
    rows = Observations.of(fit)
    high, low = rows.points.x.read()
    x = (high if low is None else high + 1j * low)[rows.used]  # Both parts tell levels apart.
    _, first, level = np.unique(x, return_index=True, return_inverse=True)
    pure_dof = fit.n - len(first)
    dof = fit.dof - pure_dof
    if min(dof, pure_dof) < 1:
        needed = fit.n - fit.dof + 1
        raise InputError(say.NO_REPLICATES(needed=needed, n=fit.n, levels=len(first)))

    scale = float(np.abs(rows.residuals).max()) or 1.0
    w = np.ones(fit.n) if rows.w is None else rows.w
    # From each level's first reading, so that identical replicates have no scatter at all.
    steps = (rows.residuals - rows.residuals[first][level]) / scale
    weight = np.bincount(level, w)
    mean_step = np.bincount(level, w * steps) / weight
    pure = float(w @ np.square(steps - mean_step[level]))
    lack = float(weight @ np.square(rows.residuals[first] / scale + mean_step))
    statistic = (lack / dof) / (pure / pure_dof) if pure else math.inf if lack else math.nan
    test = f_test(statistic, dof, pure_dof)
    return LackOfFit(*test, lack * scale * scale, dof, pure * scale * scale, pure_dof)


@dataclass(frozen=True)
class DetectionLimits:
    """Limits in the units of x. ICH Q2 has no decision limit and no parameters: they are NaN."""

    method: Literal["DIN 32645", "ICH Q2"]
    decision_limit: float
    detection_limit: float
    quantitation_limit: float
    alpha: float = math.nan
    beta: float = math.nan
    k: float = math.nan
    replicates: int = 1

    def to_dict(self) -> dict[str, object]:
        return asdict(self)

    def summary(self, lang: Lang | None = None) -> str:
        values = {name: significant(getattr(self, name)) for name in _DIN_SETTINGS}
        din = self.method == "DIN 32645"
        facts: list[tuple[Words, Words | None]] = [
            (say.METHOD, say.DIN_METHOD(**values) if din else say.ICH_METHOD),
            (say.DECISION_LIMIT, significant(self.decision_limit, 3) if din else None),
            (say.DETECTION_LIMIT, significant(self.detection_limit, 3)),
            (say.QUANTITATION_LIMIT, significant(self.quantitation_limit, 3)),
        ]
        return Printout(Summary(in_words(facts, language(lang))).text())

    def __str__(self) -> str:
        return str(self.summary())


_DIN_SETTINGS = ("alpha", "beta", "k", "replicates")


def detection_limits(
    fit: Fit,
    method: LimitMethod = "din32645",
    *,
    alpha: float = 0.01,
    beta: float | None = None,
    k: float = 3,
    replicates: int = 1,
) -> DetectionLimits:
    """The smallest amounts that a calibration can tell from a blank, and can measure.

    Args:
        method: DIN 32645's calibration method, or ICH Q2's 3.3 σ/slope and 10 σ/slope, where σ is
            the residual standard deviation. The other arguments belong to DIN 32645.
        alpha: The chance of finding something in a blank.
        beta: The chance of missing an amount at the detection limit; by default `alpha`.
        k: At the quantitation limit, the interval reaches 1/k of the amount to each side.
        replicates: The readings that are averaged for a sample.
    """
    check_fit(fit)
    beta = alpha if beta is None else beta
    check_choice("method", method, get_args(LimitMethod))
    check_level("alpha", alpha, 0.01)
    check_level("beta", beta, 0.01)
    check_count("replicates", replicates, 1)
    if exact_number(k, "k") <= 0:
        raise InputError(fitting.NOT_POSITIVE(argument="k"))
    alpha, beta, k = float(alpha), float(beta), float(k)
    if fit.per is not None or fit.log is not None:
        raise InputError(say.NO_BLANK())
    if fit.weighting is not None:
        raise InputError(say.LIMITS_NEED_EQUAL_SPREAD())

    def in_x(y: float) -> float:
        return y / abs(fit.slope) if fit.slope else math.inf if y > 0 else math.nan

    if method == "ich-q2":
        sigma = in_x(fit.residual_std)
        return DetectionLimits("ICH Q2", math.nan, 3.3 * sigma, 10 * sigma)

    def error_at(x: float) -> float:
        of_line = uncertainty_of(fit).at(x - rounded(exact_line(fit).centre_x))
        return in_x(math.hypot(of_line, fit.residual_std / math.sqrt(replicates)))

    t_alpha, t_beta, t_both = (
        float(uncertainty_of(fit).beyond(p)) for p in (alpha, beta, alpha / 2)
    )
    decision = t_alpha * error_at(0)
    limits = decision, decision + t_beta * error_at(0), k * t_both * error_at(k * decision)
    if bounds_nothing(fit, t_both) and not math.isnan(decision):
        limits = math.inf, math.inf, math.inf
    return DetectionLimits("DIN 32645", *limits, alpha, beta, k, replicates)
