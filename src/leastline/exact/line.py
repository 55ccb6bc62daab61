"""The least-squares line that the six sums determine, in exact arithmetic."""

import math
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from leastline.errors import NoLineError
from leastline.exact.integer_totals import Totals
from leastline.exact.rounding import quotient_root
from leastline.messages import fitting as say

# A numerator and a denominator, left unreduced for speed. Over 0, the value is undefined.
Ratio = tuple[int, int]


class Variances(NamedTuple):
    slope: Ratio  # σ² / Sxx
    centre: Ratio  # Of the line's height at its centre: σ² / n
    intercept: Ratio  # σ² Σx² / (n Sxx)


def as_fraction(ratio: Ratio) -> Fraction | None:
    return Fraction(*ratio) if ratio[1] else None


class Line:
    """The best line for some totals. Every value is exact, or None where it is undefined.

    The line passes through a centre: the point of means, or the origin if it is held there.
    Sxx, Sxy and Syy are taken about that centre, so one set of formulas serves both.

    What a fit reports is a `Ratio`, since reducing one costs more than the rest of a small fit.
    Slope, intercept and rss, with which others go on to calculate, are also given reduced.
    """

    def __init__(self, totals: Totals, *, through_origin: bool = False) -> None:
        self.totals, self.through_origin = totals, through_origin
        self.dof = totals.n - (1 if through_origin else 2)
        if totals.n == 0:
            raise NoLineError(say.NO_POINTS(dropped=totals.dropped))
        if self.dof < 0:
            raise NoLineError(say.TOO_FEW_POINTS(needed=2, n=totals.n, dropped=totals.dropped))
        about_centre = totals._replace(x=0, y=0) if through_origin else totals
        self.scale = totals.w * totals.denominator  # Sxx, Sxy and Syy are `scaled` over this.
        sxx, sxy, _ = self.scaled = about_centre.about_means()
        if sxx == 0:
            raise NoLineError(say.ZERO_X() if through_origin else say.CONSTANT_X())
        # a = Sxy / Sxx and b = ȳ − a x̄, as ratios.
        self.slope_ratio = sxy, sxx
        self.intercept_ratio = about_centre.y * sxx - sxy * about_centre.x, totals.w * sxx

    @cached_property
    def sxx(self) -> Fraction:
        return Fraction(self.scaled[0], self.scale)

    @cached_property
    def sxy(self) -> Fraction:
        return Fraction(self.scaled[1], self.scale)

    @cached_property
    def syy(self) -> Fraction:
        return Fraction(self.scaled[2], self.scale)

    @cached_property
    def sum_w(self) -> Fraction:
        return Fraction(self.totals.w, self.totals.denominator)

    @cached_property
    def centre_x(self) -> Fraction:
        return Fraction(0 if self.through_origin else self.totals.x, self.totals.w)

    @cached_property
    def slope(self) -> Fraction:
        return Fraction(*self.slope_ratio)

    @cached_property
    def intercept(self) -> Fraction:
        return Fraction(*self.intercept_ratio)

    @property
    def rss_ratio(self) -> Ratio:
        """S_min = Syy − Sxy² / Sxx, the residual sum of squares."""
        sxx, sxy, syy = self.scaled
        return syy * sxx - sxy * sxy, sxx * self.scale

    @cached_property
    def rss(self) -> Fraction:
        return Fraction(*self.rss_ratio)

    @property
    def r2_ratio(self) -> Ratio:
        """R² = Sxy² / (Sxx Syy)."""
        sxx, sxy, syy = self.scaled
        return sxy * sxy, sxx * syy

    @property
    def variance_ratio(self) -> Ratio:
        """σ² = S_min / dof."""
        above, below = self.rss_ratio
        return above, below * self.dof

    def variances(self, variance: Ratio) -> Variances:
        """Those of the estimates, where a y of weight 1 has this variance."""
        (above, below), totals, sxx = variance, self.totals, self.scaled[0]
        free = 0 if self.through_origin else above * totals.denominator
        return Variances(
            (above * self.scale, below * sxx),
            (free, below * totals.w),
            (free * totals.xx, below * sxx),
        )

    def r(self) -> float:
        """The correlation coefficient, rounded: the root of R², with the sign of the slope."""
        return self._signed(quotient_root(*self.r2_ratio))

    def t(self, slope_variance: Ratio) -> float:
        """The slope in standard errors, rounded. A sloping line with no scatter has no bound."""
        (sxy, sxx), (above, below) = self.slope_ratio, slope_variance
        if not (above and below):
            return self._signed(math.inf) if sxy and below else math.nan
        return self._signed(quotient_root(sxy * sxy * below, sxx * sxx * above))

    def _signed(self, size: float) -> float:
        return -size if self.slope_ratio[0] < 0 else size

    @cached_property
    def adjusted_r2(self) -> Fraction | None:
        r2 = as_fraction(self.r2_ratio)
        return 1 - (1 - r2) * (self.dof + 1) / self.dof if r2 is not None and self.dof else None

    @cached_property
    def centre_leverage(self) -> Fraction:
        """The variance of the line's height at its centre, per unit of residual variance."""
        return Fraction(0) if self.through_origin else 1 / self.sum_w

    def at(self, x: Fraction) -> Fraction:
        return self.slope * x + self.intercept

    def loss(self, a: Fraction, b: Fraction) -> Fraction:
        """S(a, b) = Σw(y − ax − b)², for any line."""
        _, _, w, x, y, xx, xy, yy, denominator = self.totals
        return (yy + a * a * xx + b * b * w + 2 * (a * b * x - a * xy - b * y)) / denominator

    def gradient(self, a: Fraction, b: Fraction) -> tuple[Fraction, Fraction]:
        """∂S/∂a = −2Σwxε and ∂S/∂b = −2Σwε."""
        _, _, w, x, y, xx, xy, _, denominator = self.totals
        return -2 * (xy - a * xx - b * x) / denominator, -2 * (y - a * x - b * w) / denominator
