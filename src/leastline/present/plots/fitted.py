"""The line among its points: with its bands, as residuals, and with the residuals as squares."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PolyCollection

from leastline.exact.rounding import rounded
from leastline.inputs.column import Floats
from leastline.messages import plots as say
from leastline.messages.numbers import percent, proportion
from leastline.messages.text import printable
from leastline.present.plots import canvas, marks, overlay
from leastline.present.plots.bowl import least_loss
from leastline.present.plots.canvas import ORANGE, RED
from leastline.present.plots.marks import FEW_DOTS, Style
from leastline.present.plots.scales import Scale, square_root
from leastline.present.plots.scene import Scene
from leastline.results.fit import exact_line, has_rows
from leastline.results.inference import uncertainty_of
from leastline.results.summary import equation, looks_perfect, said, x_label

_ZERO = "zero-residual"  # Marks the axis that each plot of residuals draws.
_MOST_SQUARES = 200
_MOST_DECORATED = 500  # More points than this get neither error bars nor sizes.
_SHORT_EQUATION = 34  # Characters, which leave room for R² on the same line.
_ASPECT = 0.68  # Of the box in which squares are drawn.
_SMALLEST_SIDE = 0.04  # Of the box's height. Smaller squares are drawn on a levelled line.


def draw_fit(ax: Axes, scene: Scene, style: Style) -> None:
    fit, lang, x_scale, y_scale = scene.fit, scene.lang, scene.x_scale, scene.y_scale
    overlay.check_room(ax, scene)
    alone = not overlay.lines_on(ax)
    if style.color is None:
        style = replace(style, color=overlay.next_colour(ax))
    if style.title and alone:
        _set_up(ax, scene, y_scale, *_titles(scene, style.digits))
        canvas.raise_exponent(ax.title)
    else:
        _set_up(ax, scene, y_scale)
    entries: dict[str, Any] = {}
    points: list[Collection] = []
    if has_rows(fit):
        name, points = _draw_points(ax, scene, scene.y, y_scale, style)
        entries[name] = points[0]
    else:
        canvas.note(ax, say.NO_POINTS_KEPT.say(lang))

    places = np.linspace(*scene.x_range, 100)
    line = overlay.FitLine(
        x_scale.drawn(places),
        y_scale.drawn(scene.line_at(places)),
        color=style.of_line,
        zorder=_above_crowds(scene),
    )
    if style.label:  # For a legend of the user's own.
        line.set_label(printable(style.label).replace("$", r"\$"))
    entries[(say.CURVE if fit.log else say.LINE).say(lang)] = ax.add_line(line)
    ax.autoscale_view()
    extras = _draw_means(ax, scene, style) if style.means and not fit.through_origin else {}
    if style.bands:
        extras |= _draw_bands(ax, scene, places, style)
    names, formula = (x_scale.label, y_scale.label), equation(fit, style.digits)
    title = ax.get_title() if style.title and alone else None
    line.drawn = overlay.Drawn(
        overlay.placing(scene), names, style.label, formula, title, points, extras
    )
    if alone and not style.label:
        canvas.legend(ax, entries | extras)
    else:
        overlay.name_all(ax)


def _titles(scene: Scene, digits: int) -> list[str]:
    fit = scene.fit
    titles = [equation(fit, digits), *[f"R² = {proportion(fit.r2)}"] * (not math.isnan(fit.r2))]
    if len(titles[0]) < _SHORT_EQUATION:
        titles = [",  ".join(titles)]
    if fit.x_kind == "date":
        titles.append(f"x: {said(x_label(fit, None) or '', scene.lang)}")
    return titles


def _draw_means(ax: Axes, scene: Scene, style: Style) -> dict[str, Any]:
    """A thin cross, under the points and wider than they are, so that both can be seen."""
    x = scene.x_scale.drawn(scene.x_scale.at(scene.sums.mean_x))
    y = scene.y_scale.drawn(scene.y_scale.at(scene.sums.mean_y))
    colour = RED if style.color is None else style.color
    [mark] = ax.plot(
        x, y, "x" if style.marker == "+" else "+", color=colour, ms=15, mew=1.3, zorder=2.5
    )
    return {(say.GEOMETRIC_MEANS if scene.fit.log else say.MEANS).say(scene.lang): mark}


def _draw_bands(ax: Axes, scene: Scene, places: Floats, style: Style) -> dict[str, Any]:
    fit, scale, entries = scene.fit, scene.y_scale, {}
    x, heights = scene.x_scale.drawn(places), scene.line_at(places)
    deviations = np.array([rounded(x - exact_line(fit).centre_x) for x in scene.values_at(places)])
    error = uncertainty_of(fit).at(deviations)
    bands = [(say.CONFIDENCE_BAND, error, 0.25)]
    if fit.weighting is None:  # With weights, a new point's scatter depends on its own weight.
        bands.append((say.PREDICTION_BAND, np.hypot(error, fit.residual_std), 0.1))
    for name, standard_error, opacity in bands:
        reach = uncertainty_of(fit).critical(style.level) * scale.lengths(standard_error)
        if np.isfinite(reach).all() and reach.any():
            low, high = scale.drawn(heights - reach), scale.drawn(heights + reach)
            band = ax.fill_between(x, low, high, color=style.of_line, alpha=opacity, linewidth=0)
            entries[name.say(scene.lang, level=percent(style.level))] = band
    return entries


def draw_residuals(ax: Axes, scene: Scene, style: Style) -> None:
    """With weights they are weighted, since only then should their spread be even."""
    fit, w = scene.fit, scene.rows.w
    if w is None:
        scale, title, residuals = scene.residual_scale, say.RESIDUALS, scene.rows.residuals
    else:
        scale, title = scene.weighted_scale, say.WEIGHTED_RESIDUALS
        residuals = scene.rows.residuals * np.sqrt(w)
    residuals = scale.lengths(residuals)
    _set_up(ax, scene, scale, title.say(scene.lang))
    earlier = sum(line.get_gid() == _ZERO for line in ax.lines)
    if earlier and style.color is None:
        style = replace(style, color=canvas.SERIES[earlier % len(canvas.SERIES)])
    ax.axhline(0, color=style.of_line, zorder=_above_crowds(scene), gid=_ZERO)
    if fit.n <= FEW_DOTS:
        stems = ORANGE if style.color is None else style.color
        ax.vlines(scene.x_scale.drawn(scene.x), 0, residuals, [stems], lw=1)
    marks.points(ax, scene.x, residuals, scene.lang, style, (scene.x_scale, scale))
    ax.autoscale(axis="y")  # An earlier plot of residuals has fixed the limits.
    reach = max(map(abs, ax.get_ylim()))
    if looks_perfect(fit):  # Rounding errors must not pass for a pattern.
        reach = scale.length(scene.y_reach * square_root(scene.sums.sum_w / fit.n))
    ax.set_ylim(-reach, reach)


def draw_squares(ax: Axes, scene: Scene, style: Style) -> None:
    fit, scale, x, y = scene.fit, scene.y_scale, scene.x, scene.y
    ends = np.array(scene.x_range)
    heights, sides = scene.line_at(ends), _square_sides(scene, scale.lengths(scene.rows.residuals))
    levelled = np.abs(sides).max() < _SMALLEST_SIDE * np.ptp(y) and not looks_perfect(fit)
    if levelled:
        scale, heights = scene.residual_scale, np.zeros(2)
        y = scale.lengths(scene.rows.residuals)
        sides = _square_sides(scene, y)
    _set_up(ax, scene, scale, say.SQUARES.say(scene.lang, loss=least_loss(fit)))
    observed, points = _draw_points(ax, scene, y, scale, style)
    entries: dict[str, Any] = {observed: points[0]}
    [line] = ax.plot(ends, heights, color=style.of_line, zorder=_above_crowds(scene))
    entries[say.LINE.say(scene.lang)] = line

    name = (say.WEIGHTED_SQUARE if fit.weighting else say.SQUARED_RESIDUAL)()
    if fit.n > _MOST_SQUARES:
        largest = np.argpartition(-np.abs(sides), _MOST_SQUARES)[:_MOST_SQUARES]
        x, sides = x[largest], sides[largest]
        name = say.LARGEST_SQUARES(what=name, count=_MOST_SQUARES)
    feet = np.interp(x, ends, heights)
    levels = np.array([y.min(), y.max(), *heights, *feet + sides])
    # About a level line the squares would otherwise fill the box and hide one another.
    low, high = _padded(*(2.5 if levelled else 1) * np.array([levels.min(), levels.max()]))
    if fit.weighting and fit.n <= _MOST_SQUARES:  # These squares do not reach their points.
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


def _set_up(ax: Axes, scene: Scene, y_scale: Scale, *titles: str) -> None:
    canvas.label(ax, scene.x_scale.label, y_scale.label, *titles, keep_title=not titles)
    canvas.set_up(ax, scene.x_scale, "x", scene.lang)
    canvas.set_up(ax, y_scale, "y", scene.lang)


def _draw_points(
    ax: Axes, scene: Scene, y: Floats, y_scale: Scale, style: Style
) -> tuple[str, list[Collection]]:
    """Draw the rows at these heights. Returns their name, and their dots and any error bars."""
    w = scene.rows.w if scene.fit.n <= _MOST_DECORATED else None
    name, sizes, bars = say.OBSERVED, None, []
    if w is not None and scene.fit.weighting == "sigma":
        name, errors = say.WITH_SIGMA, y_scale.lengths(1 / np.sqrt(w))
        x = scene.x_scale.drawn(scene.x)
        bars = [ax.vlines(x, y - errors, y + errors, [style.of_points], lw=0.8)]
    elif w is not None and w.min() < w.max():
        name, sizes = say.BY_WEIGHT, 12 + 54 * (w / w.max())
    dots = marks.points(ax, scene.x, y, scene.lang, style, (scene.x_scale, y_scale), sizes)
    return name.say(scene.lang), [dots, *bars]


def _square_sides(scene: Scene, residuals: Floats) -> Floats:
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
