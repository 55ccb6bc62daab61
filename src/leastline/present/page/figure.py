"""The interactive figure as plain JSON, for `figure.js`, whose typedefs say what each field is.

Nothing here needs more than NumPy, so the description can also be made in a browser.
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from leastline.exact.rounding import rounded
from leastline.inputs.column import Floats
from leastline.messages import Lang, plots
from leastline.messages import report_words as say
from leastline.messages.numbers import Real, magnitude, significant
from leastline.present.page.axis import figure_axis
from leastline.present.page.trial_lines import TrialLines
from leastline.present.plots.bowl import MARGIN, wide_bowl
from leastline.present.plots.scales import Scale, for_numbers, square_root
from leastline.present.plots.scene import Scene
from leastline.results.fit import Fit, has_rows
from leastline.results.summary import looks_perfect

MOST_POINTS, MOST_SQUARES = 2000, 200
_CURVE_POINTS = 61
_WIDEST, _OUT_OF_SIGHT = 2, 1e200

Json = dict[str, object]
Point = tuple[Real, Real]


def describe(fit: Fit, lang: Lang, left_out: Sequence[Point] = ()) -> Json:
    """All that the figure shows of a fit, and of some points (on its scales) that it left out."""
    scene = Scene(fit, lang, straightened=True)
    lines = TrialLines(wide_bowl(scene))
    x_scale, y_scale = scene.x_scale, scene.y_scale
    places = [(x_scale.at(Fraction(x)), y_scale.at(Fraction(y))) for x, y in left_out]
    others = np.clip(places, -_OUT_OF_SIGHT, _OUT_OF_SIGHT).tolist()
    low, high = _span(scene.x_range, [x for x, _ in others])
    ends = np.array([low - (high - low) / 8, high + (high - low) / 8])
    heights, margin = scene.line_at(ends), y_scale.length(scene.y_reach) / 2
    levels = [*heights, *(heights.mean() + side * 3 * margin for side in (-1, 1))]
    points, bars = [], []
    if has_rows(fit):
        levels += [scene.y.min(), scene.y.max()]
        chosen = _evenly(fit.n, MOST_POINTS)
        points = np.column_stack([scene.x[chosen], scene.y[chosen]]).tolist()
        if fit.weighting == "sigma" and fit.n <= MOST_SQUARES and scene.rows.w is not None:
            reach = y_scale.lengths(scene.rows.w**-0.5)
            levels += [(scene.y - reach).min(), (scene.y + reach).max()]
            bars = reach.tolist()
    low, high = _span(levels, [y for _, y in others])
    margin = max(margin, (high - low) / 20)
    return {
        "data": {
            "title": say.YOUR_LINE.say(lang),
            "x": figure_axis(x_scale, *ends),
            "y": figure_axis(y_scale, low - margin, high + margin),
            "points": points,
            "leftOut": others,
            "bars": bars,
        },
        "lines": _lines(scene, lines, ends),
    }


def describe_points(
    names: tuple[str, str], points: Sequence[Point], left_out: Sequence[Point]
) -> Json:
    """Points that have no line, or none at all, on axes with room for more."""
    data: Json = {"title": "", "bars": []}
    scales: list[Scale] = []
    for which, axis in enumerate("xy"):
        values = [Fraction(point[which]) for point in (*points, *left_out)]
        low, high = Fraction(0), Fraction(10)
        if not all(low <= value <= high for value in values):
            low, high = min(values), max(values)
            room = (high - low) / 4 or abs(low)
            low, high = low - room, high + room
        scales.append(scale := for_numbers(names[which], (low + high) / 2, (high - low) / 2))
        rim = (high - low) / 25
        data[axis] = figure_axis(scale, scale.at(low - rim), scale.at(high + rim))
    for name, some in ("points", points), ("leftOut", left_out):
        data[name] = [(scales[0].at(Fraction(x)), scales[1].at(Fraction(y))) for x, y in some]
    return {"data": data}


def _lines(scene: Scene, lines: TrialLines, ends: Floats) -> Json:
    fit, lang, bowl, scale = scene.fit, scene.lang, lines.bowl, scene.y_scale
    line, slope, height = bowl.line, lines.slope, lines.height
    exponent = magnitude(bowl.rise)
    size = Fraction(10) ** exponent
    free = not fit.through_origin
    notes = [say.WEIGHTED_SQUARES()] * bool(fit.weighting)
    notes += [say.SOME_SQUARES(count=MOST_SQUARES)] * (fit.n > MOST_SQUARES)
    notes += [say.SOME_POINTS(count=f"{MOST_POINTS:,}")] * (fit.n > MOST_POINTS)
    return {
        "words": {
            "slope": bowl.label(plots.SLOPE, 0),
            "height": bowl.middle[1] if free else "",
            "intercept": bowl.label(plots.INTERCEPT, 1) if lines.pivot else "",
            "loss": say.LOSS.say(lang),
            "least": say.LEAST.say(lang),
            "best": say.BEST_LINE.say(lang),
            "reached": say.REACHED.say(lang),
            "magnified": say.MAGNIFIED.say(lang),
            "notes": [note.say(lang) for note in notes if has_rows(fit)],
        },
        "limits": [slope.limit, height.limit * free],
        "best": [rounded(slope.best_steps), rounded(height.best_steps)],
        "digits": lines.digits(),
        "loss": {
            "least": rounded(line.rss / size),
            "leastText": significant(line.rss, 5),
            "tilt": rounded(line.sxx * slope.step**2 / size),
            "lift": rounded(line.sum_w * height.step**2 / size),
            "lever": rounded(slope.step * (line.centre_x - lines.pivot) / height.step),
            "exponent": exponent,
        },
        "pivot": scene.x_scale.at(lines.pivot),
        "ends": scene.line_at(ends).tolist(),
        "bySlope": [scale.length(slope.step * (x - lines.pivot)) for x in scene.values_at(ends)],
        "byHeight": scale.length(height.step),
        "span": ends.tolist(),
        "squares": _squares(scene) if has_rows(fit) else [],
        "magnifies": not looks_perfect(fit),
        "map": _map(lines, size),
    }


def _squares(scene: Scene) -> object:
    """x, y and what a residual is multiplied by to give the side of its square.

    Weights can make S far smaller than the picture suggests. So the sides are scaled to be as
    large, for a line that is plainly wrong, as they would be with no weights.
    """
    chosen, w = _evenly(scene.fit.n, MOST_SQUARES), scene.rows.w
    shares = np.ones(len(chosen))
    if w is not None:
        w = w / w.max()
        gain = max(1.0, float(scene.y.std()) / scene.y_scale.length(scene.y_reach))
        shares = gain * np.sqrt(w[chosen] / w.mean())
    return np.column_stack([scene.x[chosen], scene.y[chosen], shares]).tolist()


def _map(lines: TrialLines, size: Fraction) -> Json:
    """The contours of S, by slope and height. Through the origin, its parabola."""
    bowl, slope, height = lines.bowl, lines.slope, lines.height
    line, across, up = bowl.line, bowl.across, bowl.up
    x, wide = across.at(line.slope), across.length(slope.reach)
    curves: list[Json] = []
    if line.through_origin:
        y, tall = up.at(line.rss), up.length(bowl.rise * MARGIN**2)
        steps = np.linspace(-1, 1, _CURVE_POINTS)
        curves.append(_curve(x + steps * wide, y + steps**2 * tall, "", 0))
        limits, moves = (y - tall / 10, y + tall), [0.0, 0.0, up.length(size)]
    else:
        y, shift = up.at(line.at(bowl.pivot)), bowl.pivot - lines.pivot
        tall = up.length(height.reach + slope.reach * abs(shift))
        turns = np.linspace(0, 2 * np.pi, _CURVE_POINTS)
        lean = up.length(slope.reach * (bowl.pivot - line.centre_x))
        long = max(map(len, bowl.levels().values())) > 5
        for ring, (share, text) in enumerate(bowl.levels().items()):
            radius = float(square_root(Fraction(share)) / MARGIN)
            tilts, lifts = radius * np.cos(turns), radius * np.sin(turns)
            heights = y + lifts * up.length(height.reach) + tilts * lean
            label = text if ring else ""  # The smallest ring has no room for one.
            side = (ring + (line.slope >= 0)) % 2  # In turn, and clear of where the marker starts.
            quarter = 2 * side + long  # Long labels would meet side by side, so go above and below.
            curves.append(_curve(x + tilts * wide, heights, label, quarter * (_CURVE_POINTS // 4)))
        limits = y - 1.05 * tall, y + 1.05 * tall
        moves = [up.length(slope.step * shift), up.length(height.step), 0.0]
    return {
        "title": (plots.PARABOLA if line.through_origin else plots.CONTOURS).say(bowl.lang),
        "x": figure_axis(across, x - 1.05 * wide, x + 1.05 * wide),
        "y": figure_axis(up, *limits),
        "curves": curves,
        "best": [x, y],
        "across": across.length(slope.step),
        "up": moves,
    }


def _curve(x: Floats, y: Floats, label: str, at: int) -> Json:
    return {"points": np.column_stack([x, y]).tolist(), "label": label, "labelAt": at}


def _evenly(count: int, most: int) -> NDArray[np.intp]:
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def _span(needed: Sequence[float], wanted: Sequence[float]) -> tuple[float, float]:
    """A point that was left out for being far off must not squeeze the rest into a corner."""
    low, high = min(needed), max(needed)
    reach = _WIDEST * (high - low)
    near = [value for value in wanted if low - reach <= value <= high + reach]
    return min([low, *near]), max([high, *near])
