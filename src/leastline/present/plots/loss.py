"""S(a, b) around its minimum: contours, or a parabola for a line through the origin."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from matplotlib.axes import Axes

from leastline.exact.line import Line
from leastline.exact.rounding import rounded
from leastline.messages import Lang, Message, Phrase, summary
from leastline.messages import plots as say
from leastline.messages.numbers import round_near, significant
from leastline.present.plots import canvas
from leastline.present.plots.canvas import BLUE, RED
from leastline.present.plots.scales import Scale, for_numbers, square_root
from leastline.present.plots.scene import Scene
from leastline.results.fit import Fit, exact_line
from leastline.results.summary import looks_perfect, units

_CONTOURS = 5
_MARGIN = Fraction(11, 10)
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
    def pivot(self) -> Fraction:
        """0, where the height is the intercept, unless the data lies far from there."""
        spread = square_root(self.line.sxx / self.line.sum_w)
        far = abs(self.line.centre_x) > _THINNEST * spread
        return round_near(self.line.centre_x, spread / 2) if far else Fraction(0)

    @cached_property
    def slope_reach(self) -> Fraction:
        return _MARGIN * square_root(self.rise / self.line.sxx)

    @cached_property
    def height_reach(self) -> Fraction:
        leverage = 1 / self.line.sum_w + (self.line.centre_x - self.pivot) ** 2 / self.line.sxx
        return _MARGIN * square_root(self.rise * leverage)

    @cached_property
    def height_name(self) -> Message | Phrase:
        x = "ln x" if "x" in (self.fit.log or "") else "x"
        return (
            say.HEIGHT_AT(x=x, value=significant(self.pivot, 40)) if self.pivot else say.INTERCEPT
        )

    @cached_property
    def across(self) -> Scale:
        return for_numbers(self._label(say.SLOPE, 0), self.line.slope, self.slope_reach)

    @cached_property
    def up(self) -> Scale:
        """The height or, through the origin, S itself."""
        if self.line.through_origin:
            return for_numbers("S", self.line.rss, self.rise)
        label = self._label(self.height_name, 1)
        return for_numbers(label, self.line.at(self.pivot), self.height_reach)

    def draw(self, ax: Axes) -> None:
        line, flat = self.line, self.line.through_origin
        title = say.PARABOLA if flat else say.CONTOURS
        canvas.label(ax, self.across.label, self.up.label, title.say(self.lang))
        self.across.set_up(ax, "x", self.lang)
        self.up.set_up(ax, "y", self.lang)
        steps = np.linspace(-1, 1, 121)
        best = self.across.at(line.slope), self.up.at(line.rss if flat else line.at(self.pivot))
        slopes = best[0] + steps * self.across.length(self.slope_reach)
        tilts = float(_MARGIN) * steps  # Squared, the share of `rise` that the slope costs.
        if flat:
            ax.plot(slopes, best[1] + tilts**2 * self.up.length(self.rise), color=BLUE)
        else:
            heights = best[1] + steps * self.up.length(self.height_reach)
            per_height = square_root(line.sum_w / self.rise)
            lever = self.slope_reach * (line.centre_x - self.pivot)
            lifts = np.add.outer(
                steps * rounded(self.height_reach * per_height), steps * rounded(lever * per_height)
            )
            names = self._levels()
            lines = ax.contour(
                slopes, heights, tilts**2 + lifts**2, list(names), colors=BLUE, linewidths=1
            )
            for text in ax.clabel(lines, fmt=names, fontsize="small"):
                text.set(**canvas.lettering())
        [mark] = ax.plot(*best, "P", color=RED, mec="white", ms=9)
        canvas.legend(ax, {say.MINIMUM.say(self.lang, loss=least_loss(self.fit)): mark})

    def _levels(self) -> dict[float, str]:
        """Round values of S on evenly spaced rings, by the share of `rise` that each is at."""
        rises = (self.rise * Fraction(ring + 1, _CONTOURS) ** 2 for ring in range(_CONTOURS))
        losses = (round_near(self.line.rss + rise, rise / 10) for rise in rises)
        return {rounded((loss - self.line.rss) / self.rise): significant(loss) for loss in losses}

    def _label(self, name: Message | Phrase, which: int) -> str:
        unit = units(self.fit, self.lang)[which]
        return (
            summary.ANNOTATED.say(self.lang, name=name, note=unit) if unit else name.say(self.lang)
        )


def least_loss(fit: Fit) -> str:
    return significant(exact_line(fit).rss, 5)


def wide_bowl(scene: Scene) -> Bowl:
    """Lines that stray about as far as y itself varies."""
    return Bowl(scene.fit, scene.sums.sum_w * scene.y_reach**2, scene.lang)


def draw_loss(ax: Axes, scene: Scene) -> None:
    fit = scene.fit
    bowl = (
        wide_bowl(scene) if looks_perfect(fit) else Bowl(fit, 9 * exact_line(fit).rss, scene.lang)
    )
    bowl.draw(ax)
