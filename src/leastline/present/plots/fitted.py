"""The line among its points: with its bands, as residuals, and with the residuals as squares."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from leastline.exact.rounding import rounded
from leastline.inputs.column import Floats
from leastline.messages import plots as say
from leastline.messages import summary
from leastline.messages.numbers import percent, proportion
from leastline.present.plots import canvas
from leastline.present.plots.canvas import BLUE, ORANGE, RED
from leastline.present.plots.loss import least_loss
from leastline.present.plots.marks import FEW_DOTS
from leastline.present.plots.scene import Scene
from leastline.results.fit import exact_line, has_rows
from leastline.results.inference import uncertainty_of
from leastline.results.summary import equation, looks_perfect

MOST_SQUARES = 200
_SHORT_EQUATION = 34  # Characters, which leave room for R² on the same line.
_ASPECT = 0.68  # Of the box in which squares are drawn.
_SMALLEST_SIDE = 0.04  # Of the box's height. Smaller squares are drawn on a levelled line.


def draw_fit(ax: Axes, scene: Scene, level: float, digits: int) -> None:
    fit, lang, x_scale, y_scale = scene.fit, scene.lang, scene.x_scale, scene.y_scale
    titles = [equation(fit, digits), *[f"R² = {proportion(fit.r2)}"] * (not math.isnan(fit.r2))]
    if len(titles[0]) < _SHORT_EQUATION:
        titles = [",  ".join(titles)]
    if fit.per is not None and fit.x_kind == "date":
        titles.append(f"x: {summary.SINCE_EPOCH.say(lang, unit=summary.UNITS[fit.per])}")
    scene.set_up(ax, y_scale, *titles)
    if not has_rows(fit):
        entries = {}
        canvas.note(ax, say.NO_POINTS_KEPT.say(lang))
    else:
        entries = scene.draw_points(ax, scene.y, y_scale)

    places = np.linspace(*scene.x_range, 100)
    x, heights = x_scale.drawn(places), scene.line_at(places)
    [line] = ax.plot(x, y_scale.drawn(heights), color=BLUE, zorder=_above_crowds(scene))
    entries[(say.CURVE if fit.log else say.LINE).say(lang)] = line
    if not fit.through_origin:
        means = x_scale.at(scene.sums.mean_x), y_scale.at(scene.sums.mean_y)
        centre = x_scale.drawn(means[0]), y_scale.drawn(means[1])
        [mark] = ax.plot(*centre, "P", color=RED, mec="white", ms=9, zorder=5)
        entries[(say.GEOMETRIC_MEANS if fit.log else say.MEANS).say(lang)] = mark

    deviations = np.array([rounded(x - exact_line(fit).centre_x) for x in scene.values_at(places)])
    error = uncertainty_of(fit).at(deviations)
    bands = [(say.CONFIDENCE_BAND, error, 0.25)]
    if fit.weighting is None:  # With weights, a new point's scatter depends on its own weight.
        bands.append((say.PREDICTION_BAND, np.hypot(error, fit.residual_std), 0.1))
    for name, standard_error, opacity in bands:
        reach = uncertainty_of(fit).critical(level) * y_scale.lengths(standard_error)
        if np.isfinite(reach).all() and reach.any():
            low, high = y_scale.drawn(heights - reach), y_scale.drawn(heights + reach)
            band = ax.fill_between(x, low, high, color=BLUE, alpha=opacity, linewidth=0)
            entries[name.say(lang, level=percent(level))] = band
    canvas.legend(ax, entries)


def draw_residuals(ax: Axes, scene: Scene) -> None:
    scale = scene.residual_scale
    residuals = scene.residuals(scale)
    scene.set_up(ax, scale, say.RESIDUALS.say(scene.lang))
    ax.axhline(0, color=BLUE, zorder=_above_crowds(scene))
    if scene.fit.n <= FEW_DOTS and scene.fit.weighting != "sigma":
        ax.vlines(scene.x_scale.drawn(scene.x), 0, residuals, ORANGE, lw=1)
    entries = scene.draw_points(ax, residuals, scale)
    if scene.fit.weighting:
        canvas.legend(ax, entries)
    reach = max(map(abs, ax.get_ylim()))
    if looks_perfect(scene.fit) and scene.fit.weighting != "sigma":
        reach = scale.length(scene.y_reach)  # Rounding errors must not pass for a pattern.
    ax.set_ylim(-reach, reach)


def draw_squares(ax: Axes, scene: Scene) -> None:
    fit, scale, x, y = scene.fit, scene.y_scale, scene.x, scene.y
    ends = np.array(scene.x_range)
    heights, sides = scene.line_at(ends), square_sides(scene, scene.residuals(scale))
    levelled = np.abs(sides).max() < _SMALLEST_SIDE * np.ptp(y) and not looks_perfect(fit)
    if levelled:
        scale, heights = scene.residual_scale, np.zeros(2)
        y = scene.residuals(scale)
        sides = square_sides(scene, y)
    scene.set_up(ax, scale, say.SQUARES.say(scene.lang, loss=least_loss(fit)))
    entries: dict[str, Any] = scene.draw_points(ax, y, scale)
    [line] = ax.plot(ends, heights, color=BLUE, zorder=_above_crowds(scene))
    entries[say.LINE.say(scene.lang)] = line

    name = (say.WEIGHTED_SQUARE if fit.weighting else say.SQUARED_RESIDUAL)()
    if fit.n > MOST_SQUARES:
        largest = np.argpartition(-np.abs(sides), MOST_SQUARES)[:MOST_SQUARES]
        x, sides = x[largest], sides[largest]
        name = say.LARGEST_SQUARES(what=name, count=MOST_SQUARES)
    feet = np.interp(x, ends, heights)
    levels = np.array([y.min(), y.max(), *heights, *feet + sides])
    # About a level line the squares would otherwise fill the box and hide one another.
    low, high = _padded(*(2.5 if levelled else 1) * np.array([levels.min(), levels.max()]))
    if fit.weighting and fit.n <= MOST_SQUARES:  # These squares do not reach their points.
        ax.vlines(x, feet, y, ORANGE, lw=0.8)
    # Each square lies on the side of its residual that the line does not cross.
    shares = sides / (high - low) * _ASPECT * (-1 if heights[1] > heights[0] else 1)
    left, right = _room_for(x, shares, *ends)
    corners = [
        [(u, v), (u + width, v), (u + width, v + side), (u, v + side)]
        for u, v, side, width in zip(x, feet, sides, shares * (right - left), strict=True)
    ]
    shade = ORANGE, 0.3 if len(x) <= 50 else 0.08
    squares = PolyCollection(corners, facecolors=[shade], edgecolors=ORANGE, linewidths=0.8)
    entries[name.say(scene.lang)] = ax.add_collection(squares)
    ax.set(xlim=(left, right), ylim=(low, high), box_aspect=_ASPECT)
    canvas.legend(ax, entries)


def square_sides(scene: Scene, residuals: Floats) -> Floats:
    """Signed lengths whose squares are in proportion to the rows' shares of S."""
    w = scene.rows.w
    return residuals if w is None else residuals * np.sqrt(w / w.max())


def _above_crowds(scene: Scene) -> float:
    """The line's layer: under a few points, which it would hide, and over many."""
    return 2 if scene.fit.n <= FEW_DOTS else 4


def _padded(low: float, high: float) -> tuple[float, float]:
    margin = 0.05 * (high - low or abs(low) or 1)
    return low - margin, high + margin


def _room_for(x: Floats, shares: Floats, low: float, high: float) -> tuple[float, float]:
    """Limits that hold squares whose widths are these shares of the limits' own distance."""
    left, right = low, high
    for _ in range(30):
        far_sides = x + shares * (right - left)
        reach = min(low, far_sides.min()), max(high, far_sides.max())
        left, right = _padded(*np.clip(reach, low - (high - low), high + (high - low)))
    return left, right
