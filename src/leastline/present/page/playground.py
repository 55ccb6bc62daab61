"""The figure in which the reader moves the line.

Matplotlib draws what stands still. The page's script draws the rest on top, from the numbers made
here. A line is a pair of whole numbers: i steps of slope and j steps of height from round values
near the best line. In those terms S is a least value plus two squares, so the script loses no
digits to cancellation, however far from 0 the data lies.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from leastline.exact.rounding import rounded
from leastline.messages import Lang
from leastline.messages import report as say
from leastline.messages.numbers import magnitude, significant
from leastline.present.page.pictures import SIZE, embedded
from leastline.present.plots import canvas
from leastline.present.plots.fitted import MOST_SQUARES, square_sides
from leastline.present.plots.loss import Bowl, wide_bowl
from leastline.present.plots.scene import Scene
from leastline.results.fit import Fit, exact_line, has_rows

_POINTS_PER_INCH = 72
_LEAST_STEPS = 40  # On each side of the best line.


@dataclass(frozen=True)
class Playground:
    data_image: str
    loss_image: str
    height_name: str
    numbers: dict[str, Any]


@dataclass(frozen=True)
class _Slider:
    """Round values, `step` apart, about the best value."""

    best: Fraction
    reach: Fraction

    @property
    def exponent(self) -> int:
        return magnitude(self.reach / _LEAST_STEPS)

    @property
    def step(self) -> Fraction:
        steps = (digit * Fraction(10) ** self.exponent for digit in (1, 2, 5))
        return max(step for step in steps if step * _LEAST_STEPS <= self.reach)

    @property
    def middle(self) -> Fraction:
        return round(self.best / self.step) * self.step

    @property
    def text(self) -> str:
        """The best value, to a thousandth of a step or finer."""
        return significant(self.best, max(6, magnitude(self.best) - self.exponent + 4))

    def numbers(self) -> dict[str, float]:
        best = rounded((self.best - self.middle) / self.step)
        return {"best": best, "limit": int(self.reach / self.step)}


def playground(fit: Fit, lang: Lang) -> Playground:
    scene = Scene(fit, lang, straightened=True)
    bowl, line = wide_bowl(scene), exact_line(fit)
    slope = _Slider(line.slope, bowl.slope_reach)
    height = _Slider(line.at(bowl.pivot), bowl.height_reach)
    data_image, data = _data_panel(scene, bowl, slope, height)
    loss_image, loss = _loss_panel(bowl, slope, height)
    exponent = magnitude(bowl.rise)
    size = Fraction(10) ** exponent
    lever = 0 if fit.through_origin else slope.step * (line.centre_x - bowl.pivot)
    numbers = {
        "slope": slope.numbers(),
        "height": {"best": 0, "limit": 0} if fit.through_origin else height.numbers(),
        "lever": rounded(lever / height.step),
        "loss": {
            "least": rounded(line.rss / size),
            "tilt": rounded(line.sxx * slope.step**2 / size),
            "lift": rounded(line.sum_w * height.step**2 / size),
            "rise": rounded(bowl.rise / size),
            "exponent": exponent,
        },
        "a": _decimals(slope.middle, slope.step, Fraction(0)),
        "c": _decimals(height.middle, Fraction(0), height.step),
        "b": _decimals(
            height.middle - slope.middle * bowl.pivot, -slope.step * bowl.pivot, height.step
        ),
        "best": {"a": slope.text, "c": height.text, "b": significant(line.intercept)},
        "data": data,
        "map": loss,
    }
    return Playground(data_image, loss_image, bowl.height_name.say(lang), numbers)


def _decimals(start: Fraction, by_slope: Fraction, by_height: Fraction) -> dict[str, Any]:
    """start + i·by_slope + j·by_height as whole numbers times a power of ten, for BigInt."""
    terms = start, by_slope, by_height
    exponent = max(magnitude(term) for term in terms if term)
    while any((term / Fraction(10) ** exponent).denominator > 1 for term in terms):
        exponent -= 1
    return {"terms": [str(term / Fraction(10) ** exponent) for term in terms], "exponent": exponent}


def _data_panel(
    scene: Scene, bowl: Bowl, slope: _Slider, height: _Slider
) -> tuple[str, dict[str, Any]]:
    ax, fit, y_scale = canvas.new_axes(SIZE), scene.fit, scene.y_scale
    scene.set_up(ax, y_scale, say.YOUR_LINE.say(scene.lang))
    low, high = scene.x_range
    ends = np.array([low - (high - low) / 6, high + (high - low) / 6])
    heights, margin = scene.line_at(ends), y_scale.length(scene.y_reach) / 2
    levels = [*heights, heights.mean() - 3 * margin, heights.mean() + 3 * margin]
    if has_rows(fit):
        scene.draw_points(ax, scene.y, y_scale)
        levels += [scene.y.min(), scene.y.max()]
    ax.set(xlim=tuple(ends), ylim=(min(levels) - margin, max(levels) + margin))
    image, frame = embedded(ax), _Frame(ax)

    rows: list[Any] = []
    if has_rows(fit):
        chosen = np.linspace(0, fit.n - 1, min(fit.n, MOST_SQUARES)).astype(np.intp)
        shares = square_sides(scene, np.ones(fit.n))[chosen]
        rows = np.column_stack(
            [frame.x(scene.x[chosen]), frame.y(scene.y[chosen]), shares]
        ).tolist()
    levers = [y_scale.length(slope.step * (x - bowl.pivot)) for x in scene.values_at(ends)]
    return image, {
        "box": frame.box,
        "rows": rows,
        "ends": frame.y(heights).tolist(),
        "bySlope": [lever * frame.per_y for lever in levers],
        "byHeight": y_scale.length(height.step) * frame.per_y,
        "centre": frame.x(scene.x_scale.at(exact_line(fit).centre_x)),
    }


def _loss_panel(bowl: Bowl, slope: _Slider, height: _Slider) -> tuple[str, dict[str, Any]]:
    ax = canvas.new_axes(SIZE)
    bowl.draw(ax)
    image, frame = embedded(ax), _Frame(ax)
    flat = bowl.line.through_origin
    return image, {
        "box": frame.box,
        "x": frame.x(bowl.across.at(slope.best)),
        "y": frame.y(bowl.up.at(bowl.line.rss if flat else height.best)),
        "bySlope": bowl.across.length(slope.step) * frame.per_x,
        "up": bowl.up.length(bowl.rise if flat else height.step) * frame.per_y,
    }


class _Frame:
    """Where axes that have been drawn put things, in points from the top left of their figure."""

    def __init__(self, ax: Axes) -> None:
        width, height = (inches * _POINTS_PER_INCH for inches in SIZE)
        place, self._limits = ax.get_position(), ax.viewLim
        self._left, self._top = place.x0 * width, (1 - place.y1) * height
        self.box = [self._left, self._top, place.width * width, place.height * height]
        self.per_x = self.box[2] / self._limits.width
        self.per_y = -self.box[3] / self._limits.height

    def x(self, place: Any) -> Any:
        return self._left + (place - self._limits.x0) * self.per_x

    def y(self, place: Any) -> Any:
        return self._top + (place - self._limits.y1) * self.per_y
