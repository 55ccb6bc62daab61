"""`Bowl`: S(a, b) around its minimum, as numbers to draw from. It needs NumPy alone."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from leastline.exact.line import Line
from leastline.exact.rounding import rounded
from leastline.inputs.ticks import DAYS_PER
from leastline.messages import Lang, Message
from leastline.messages import plots as say
from leastline.messages.numbers import magnitude, round_near, significant
from leastline.present.plots.round_times import roundest_time
from leastline.present.plots.scales import Scale, for_numbers, square_root
from leastline.present.plots.scene import Scene
from leastline.results.fit import Fit, exact_line
from leastline.results.summary import annotated, units

MARGIN = Fraction(11, 10)
_CONTOURS = 5
_THINNEST = 4  # Standard deviations of x from 0, beyond which contours in a and b are slivers.


@dataclass(frozen=True)
class Bowl:
    """The lines whose S exceeds the least by up to `rise`, by slope and by height at a pivot."""

    fit: Fit
    rise: Fraction
    lang: Lang

    @property
    def line(self) -> Line:
        return exact_line(self.fit)

    @cached_property
    def middle(self) -> tuple[Fraction, str]:
        """A round x near the line's centre, and what the line's height there is called."""
        fit, centre, reach = self.fit, self.line.centre_x, self._spread / 6
        height = self.label(say.HEIGHT, 1)
        if fit.per and fit.x_kind == "date" and not (fit.through_origin or fit.calendar):
            days = DAYS_PER[fit.per]
            if time := roundest_time(centre * days, reach * days, fit.zone):
                name = say.HEIGHT_AT if ":" in time.text else say.HEIGHT_ON
                return time.days / days, name.say(self.lang, height=height, place=time.text)
        if abs(centre) <= reach:
            return Fraction(0), self.label(say.INTERCEPT, 1)
        x = round_near(centre, reach)
        digits = magnitude(x) - magnitude(reach) + 2  # All that it has: 6.6 × 10¹⁴, not 13 zeros.
        place = f"{'ln x' if 'x' in (fit.log or '') else 'x'} = {significant(x, digits)}"
        return x, say.HEIGHT_AT.say(self.lang, height=height, place=place)

    @cached_property
    def pivot(self) -> Fraction:
        """0, where the height is the intercept, unless the data lies far from there."""
        far = abs(self.line.centre_x) > _THINNEST * self._spread
        return self.middle[0] if far or self.fit.x_kind == "date" else Fraction(0)

    @cached_property
    def _spread(self) -> Fraction:
        return square_root(self.line.sxx / self.line.sum_w)

    @cached_property
    def slope_reach(self) -> Fraction:
        return MARGIN * square_root(self.rise / self.line.sxx)

    @cached_property
    def height_reach(self) -> Fraction:
        leverage = 1 / self.line.sum_w + (self.line.centre_x - self.pivot) ** 2 / self.line.sxx
        return MARGIN * square_root(self.rise * leverage)

    @cached_property
    def across(self) -> Scale:
        return for_numbers(self.label(say.SLOPE, 0), self.line.slope, self.slope_reach)

    @cached_property
    def up(self) -> Scale:
        """The height or, through the origin, S itself."""
        if self.line.through_origin:
            return for_numbers("S", self.line.rss, self.rise)
        label = self.middle[1] if self.pivot else self.label(say.INTERCEPT, 1)
        return for_numbers(label, self.line.at(self.pivot), self.height_reach)

    def levels(self) -> dict[float, str]:
        """Round values of S on evenly spaced rings, by the share of `rise` that each is at."""
        rises = (self.rise * Fraction(ring + 1, _CONTOURS) ** 2 for ring in range(_CONTOURS))
        losses = (round_near(self.line.rss + rise, rise / 10) for rise in rises)
        return {rounded((loss - self.line.rss) / self.rise): significant(loss) for loss in losses}

    def label(self, name: Message, which: int) -> str:
        """The name with the unit of the slope (0) or of a height (1)."""
        return annotated(name, units(self.fit, self.lang)[which], self.lang)


def least_loss(fit: Fit) -> str:
    return significant(exact_line(fit).rss, 5)


def wide_bowl(scene: Scene) -> Bowl:
    """Lines that stray about as far as y itself varies."""
    return Bowl(scene.fit, scene.sums.sum_w * scene.y_reach**2, scene.lang)
