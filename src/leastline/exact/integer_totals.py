"""`Totals`: the six sums as integers over one denominator, and their arithmetic."""

import math
from fractions import Fraction
from typing import NamedTuple


class Totals(NamedTuple):
    """Σw, Σwx, Σwy, Σwx², Σwxy and Σwy², each times `denominator`. Without weights, w is 1.

    Plain integers are an order of magnitude quicker than `Fraction`s, which reduce at each step.
    """

    n: int = 0
    dropped: int = 0
    w: int = 0
    x: int = 0
    y: int = 0
    xx: int = 0
    xy: int = 0
    yy: int = 0
    denominator: int = 1

    @property
    def sums(self) -> tuple[int, ...]:
        return self[2:8]

    def plus(self, other: Totals, sign: int = 1) -> Totals:
        common = math.lcm(self.denominator, other.denominator)
        mine, theirs = common // self.denominator, sign * common // other.denominator
        sums = (a * mine + b * theirs for a, b in zip(self.sums, other.sums, strict=True))
        counts = self.n + sign * other.n, self.dropped + sign * other.dropped
        return Totals._make((*counts, *sums, common))

    def with_x_times(self, factor: Fraction) -> Totals:
        """The totals after a change in the unit of x."""
        p, q = factor.numerator, factor.denominator
        n, dropped, w, x, y, xx, xy, yy, denominator = self
        sums = w * q * q, x * p * q, y * q * q, xx * p * p, xy * p * q, yy * q * q
        return Totals(n, dropped, *sums, denominator * q * q)

    def with_x_less(self, origin: Fraction) -> Totals:
        """The totals with x counted from another origin."""
        p, q = origin.numerator, origin.denominator
        n, dropped, w, x, y, xx, xy, yy, denominator = self.with_x_times(Fraction(q))
        sums = w, x - p * w, y, xx - 2 * p * x + p * p * w, xy - p * y, yy
        return Totals(n, dropped, *sums, denominator).with_x_times(Fraction(1, q))

    def reduced(self) -> Totals:
        """The one form that equal totals share."""
        divisor = math.gcd(*self[2:])
        return Totals(self.n, self.dropped, *(value // divisor for value in self[2:]))

    def about_means(self) -> tuple[int, int, int]:
        """Sxx, Sxy and Syy, each times `w * denominator`."""
        _, _, w, x, y, xx, xy, yy, _ = self
        return w * xx - x * x, w * xy - x * y, w * yy - y * y

    def possible(self, *, weighted: bool) -> bool:
        """Whether some rows could have these totals."""
        if min(self.n, self.dropped) < 0 or self.denominator <= 0:
            return False
        if self.n == 0:
            return not any(self.sums)
        sxx, sxy, syy = self.about_means()
        unexplained = sxx * syy - sxy * sxy
        return (
            (self.w > 0 if weighted else self.w == self.n * self.denominator)
            and min(sxx, syy, unexplained) >= 0
            and (self.n > 1 or sxx == syy == 0)
            and (self.n > 2 or unexplained == 0)
        )
