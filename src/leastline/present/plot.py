"""`plot`: a fit, its residuals or its loss, on Matplotlib axes or in a file."""

import os
from collections.abc import Callable
from functools import partial
from typing import get_args

from matplotlib.axes import Axes

from leastline.analysis.diagnostics import diagnose
from leastline.errors import InputError
from leastline.inputs.keywords import check_choice, check_count, check_level, language
from leastline.messages import Lang
from leastline.messages import plots as say
from leastline.present.choices import PlotKind, image_format
from leastline.present.plots import canvas
from leastline.present.plots.diagnosis import draw_influence, draw_qq
from leastline.present.plots.fitted import draw_fit, draw_residuals, draw_squares
from leastline.present.plots.loss import draw_loss
from leastline.present.plots.scene import Scene
from leastline.results.fit import Fit, check_fit, has_rows


def plot(
    fit: Fit,
    kind: PlotKind = "fit",
    ax: Axes | None = None,
    *,
    lang: Lang | None = None,
    level: float = 0.95,
    digits: int = 2,
) -> Axes:
    """Draw a fit, and return the axes. Above 50,000 points it draws their density.

    Args:
        fit: The fit. Without rows it has only the kinds "fit" and "loss".
        kind: "fit", with its bands and equation; "residuals" against x; the residuals as
            "squares"; the contours of the "loss" S(a, b); a normal "qq" plot; or each row's
            "influence".
        ax: Where to draw; by default, a new pyplot figure.
        lang: "en" or "ja"; by default, the locale's language.
        level: The coverage of the bands.
        digits: The significant digits of uncertainty to which the equation is rounded.
    """
    draw = _drawing(fit, kind, lang, level, digits)
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=canvas.SIZE, layout="constrained").add_subplot()
    elif not isinstance(ax, Axes):
        raise InputError(say.NOT_AXES(found=type(ax).__name__))
    draw(ax)
    return ax


def save_plot(
    fit: Fit,
    path: str | os.PathLike[str],
    kind: PlotKind = "fit",
    lang: Lang | None = None,
    level: float = 0.95,
    digits: int = 2,
) -> None:
    """Write a plot as PNG, SVG or PDF, with no need of pyplot or of a screen."""
    image_format(path)
    canvas.save(plot(fit, kind, canvas.new_axes(), lang=lang, level=level, digits=digits), path)


def _drawing(
    fit: Fit, kind: PlotKind, lang: Lang | None, level: float, digits: int
) -> Callable[[Axes], None]:
    """What draws the plot. Whatever is refused is refused here, before a figure is opened."""
    check_fit(fit)
    check_choice("kind", kind, get_args(PlotKind))
    check_level("level", level)
    check_count("digits", digits, 1)
    scene = Scene(fit, language(lang), straightened=kind == "squares")
    if kind == "loss":
        return partial(draw_loss, scene=scene)
    if kind in ("qq", "influence"):
        draw = draw_qq if kind == "qq" else draw_influence
        return partial(draw, diagnosis=diagnose(fit), lang=scene.lang)
    if kind != "fit" or has_rows(fit):
        _ = scene.rows
    if kind == "fit":
        return partial(draw_fit, scene=scene, level=level, digits=digits)
    return partial(draw_residuals if kind == "residuals" else draw_squares, scene=scene)
