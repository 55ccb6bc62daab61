"""`TrialLines`: the lines that a reader of the interactive figure can choose among.

A line is a pair of whole numbers: i steps of slope and j steps of height from the best line, as
that is written. So (0, 0) is the minimum, and can be reached by hand. The height is taken near the
centre of the data, so that the two sliders hardly disturb each other. In these terms S is its least
value plus two squares, and the script loses no digits to cancellation however far from 0 x lies.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypedDict

from leastline.messages.numbers import magnitude, round_near, significant
from leastline.present.page.axis import round_step
from leastline.present.plots.bowl import MARGIN, Bowl
from leastline.present.plots.scales import square_root

_LEAST_STEPS = 20  # On each side of the best line.
_SPARE_DIGITS = 3  # They keep the rounding of a step from adding up over many steps.


class Digits(TypedDict):
    """(start + i × by slope + j × by height) / spare, rounded, is the number / 10**exponent."""

    terms: list[str]  # Whole numbers, for BigInt.
    spare: int
    exponent: int
    best: str  # For (0, 0): the exact best value, correctly rounded.


@dataclass(frozen=True)
class Slider:
    best: Fraction
    reach: Fraction
    scatter: Fraction  # The change that doubles the least S.

    @cached_property
    def step(self) -> Fraction:
        return round_step(self.reach / _LEAST_STEPS)

    @cached_property
    def middle(self) -> Fraction:
        """The best value, with the digits that keep S within a millionth or so of its least."""
        reach = self.scatter / 1000
        return round_near(self.best, reach) if abs(self.best) > reach else Fraction(0)

    @property
    def limit(self) -> int:
        return int(self.reach / self.step)

    @property
    def best_steps(self) -> Fraction:
        return (self.best - self.middle) / self.step


@dataclass(frozen=True)
class TrialLines:
    bowl: Bowl

    @property
    def pivot(self) -> Fraction:
        return self.bowl.middle[0]

    @cached_property
    def slope(self) -> Slider:
        return self._slider(self.bowl.line.slope, self.bowl.line.sxx)

    @cached_property
    def height(self) -> Slider:
        return self._slider(self.bowl.line.at(self.pivot), self.bowl.line.sum_w)

    def digits(self) -> dict[str, Digits]:
        """The slope, the height and the intercept of any line, closely enough to give its S."""
        a, c, zero = self.slope, self.height, Fraction(0)
        intercept = c.middle - a.middle * self.pivot, -a.step * self.pivot, c.step
        # Far from 0, an error in the slope moves the line by much more where the data is.
        line = self.bowl.line
        far = min(a.scatter, c.scatter / abs(line.centre_x)) if line.centre_x else a.scatter
        return {
            "slope": _digits((a.middle, a.step, zero), a.scatter, _text(a.best, far)),
            "height": _digits((c.middle, zero, c.step), c.scatter, _text(c.best, c.scatter)),
            "intercept": _digits(intercept, c.scatter, _text(line.intercept, c.scatter)),
        }

    def _slider(self, best: Fraction, curvature: Fraction) -> Slider:
        """For a coefficient whose error, squared and times the curvature, is added to S."""
        rise = self.bowl.rise
        least = max(self.bowl.line.rss, rise / 10**24) if self.bowl.line.rss else rise / 10**6
        return Slider(best, MARGIN * square_root(rise / curvature), square_root(least / curvature))


def _text(value: Fraction, scatter: Fraction) -> str:
    return significant(value, max(3, magnitude(value) - magnitude(scatter) + 4))


def _digits(terms: tuple[Fraction, Fraction, Fraction], scatter: Fraction, best: str) -> Digits:
    exponent = magnitude(scatter) - 5
    unit = Fraction(10) ** (exponent - _SPARE_DIGITS)
    whole = [str(round(term / unit)) for term in terms]
    return {"terms": whole, "spare": 10**_SPARE_DIGITS, "exponent": exponent, "best": best}
