"""`plot`: a fit, its residuals or its loss, on Matplotlib axes or in a file."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import cast, get_args

from matplotlib.axes import Axes
from matplotlib.colors import is_color_like
from matplotlib.markers import MarkerStyle
from matplotlib.typing import ColorType

from leastline.analysis.diagnostics import diagnose
from leastline.errors import InputError
from leastline.inputs.keywords import PlotKind, check_choice, check_count, check_level, language
from leastline.messages import Lang
from leastline.messages import plots as say
from leastline.messages.text import quoted, split_unit
from leastline.present.plots import canvas
from leastline.present.plots.diagnosis import draw_influence, draw_qq
from leastline.present.plots.fitted import draw_fit, draw_residuals, draw_squares
from leastline.present.plots.loss import draw_loss
from leastline.present.plots.many_lines import drawing_of_many
from leastline.present.plots.marks import Style
from leastline.present.plots.overlay import placing
from leastline.present.plots.scene import Scene
from leastline.present.saving import Output, suffix_of
from leastline.results.fit import Fit, check_fit, has_rows
from leastline.results.fits import Fits

_MOST_PANELS = 24


def plot(
    fit: Fit | Fits,
    kind: PlotKind = "fit",
    ax: Axes | None = None,
    *,
    lang: Lang | None = None,
    level: float = 0.95,
    digits: int = 2,
    color: ColorType | None = None,
    label: str | None = None,
    marker: str = "o",
    bands: bool = True,
    title: bool = True,
    means: bool = True,
) -> Axes:
    """Draw a fit, and return the axes. Above 50,000 points it draws their density.

    Args:
        fit: The fit. Without rows it has only the kinds "fit" and "loss". A `Fits` gets the
            plot that the command gives, and takes no `kind`, `color` or `label`.
        kind: "fit", with its bands and equation; "residuals" against x; the residuals as
            "squares"; the contours of the "loss" S(a, b); a normal "qq" plot; or each row's
            "influence".
        ax: Where to draw; by default, a new pyplot figure. On axes that already show a fit,
            this one takes the next colour, and each gets an entry in the legend.
        lang: "en" or "ja"; by default, the locale's language.
        level: The coverage of the bands.
        digits: The significant digits of uncertainty to which the equation is rounded.
        color: A Matplotlib colour for the points, the line and its bands.
        label: The fit's name in the legend, shown as it is typed. For the kind "fit".
        marker: A Matplotlib marker for the points.
        bands: Whether to draw the confidence and prediction bands.
        title: Whether to write a title. If not, one that the axes have is kept.
        means: Whether to mark the point of means.
    """
    before = ax.get_title() if isinstance(ax, Axes) else ""
    check_level("level", level)
    check_count("digits", digits, 1)
    label = None if label is None else str(label)
    style = Style(level, digits, color, marker, label, bands, title, means)
    draw = _drawing(fit, kind, language(lang), style)
    ax = _axes(ax)
    draw(ax)
    if not title and (kind != "fit" or isinstance(fit, Fits)):
        ax.title.set_text(before)
    return ax


def save_plot(
    fit: Fit | Fits | Sequence[Fit | Fits],
    path: str | os.PathLike[str],
    kind: PlotKind = "fit",
    lang: Lang | None = None,
    level: float = 0.95,
    digits: int = 2,
) -> None:
    """Write a plot as PNG, SVG or PDF, whole or not at all, without pyplot or a screen.

    A few fits in a list share the axes, if they have one unit of y. Others get a panel each.
    """
    output = Output(path, "image")
    each = list(fit) if isinstance(fit, list | tuple) and fit else [cast("Fit | Fits", fit)]
    draw = partial(plot, kind=kind, lang=lang, level=level, digits=digits)
    if len(each) > _MOST_PANELS:
        raise InputError(say.TOO_MANY_PANELS(limit=_MOST_PANELS))
    if len(each) == 1 or (kind == "fit" and _can_share(each, language(lang))):
        axes = [canvas.new_axes()] * len(each)
    else:
        axes = canvas.new_panels([getattr(one, "y_name", None) or "y" for one in each])
    for one, ax in zip(each, axes, strict=True):
        draw(one, ax=ax)
    output.write([canvas.image(axes[0], suffix_of(path))])


def _can_share(fits: Sequence[Fit | Fits], lang: Lang) -> bool:
    if len(fits) > len(canvas.SERIES) or not all(isinstance(fit, Fit) for fit in fits):
        return False
    scenes = [Scene(cast(Fit, fit), lang, epoch=canvas.epoch()) for fit in fits]
    return len({(placing(s), split_unit(s.fit.y_name or "")[1]) for s in scenes}) == 1


def _axes(ax: Axes | None) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        return pyplot.figure(figsize=canvas.SIZE, layout="constrained").add_subplot()
    if not isinstance(ax, Axes):
        raise InputError(say.NOT_AXES(found=type(ax).__name__))
    return ax


def _drawing(fit: Fit | Fits, kind: PlotKind, lang: Lang, style: Style) -> Callable[[Axes], None]:
    """What draws the plot. Whatever is refused is refused here, before a figure is opened."""
    if isinstance(fit, Fits):
        given = {"color": style.color is not None, "label": style.label is not None}
        for option in ["kind"] if kind != "fit" else filter(given.get, given):
            raise InputError(say.NOT_FOR_MANY(option=option))
        _check_looks(kind, style)
        return drawing_of_many(fit, lang, style)
    check_fit(fit)
    check_choice("kind", kind, get_args(PlotKind))
    _check_looks(kind, style)
    if kind in ("qq", "influence"):
        of_diagnosis = draw_qq if kind == "qq" else draw_influence
        return partial(of_diagnosis, diagnosis=diagnose(fit), lang=lang, style=style)
    scene = Scene(fit, lang, straightened=kind == "squares", epoch=canvas.epoch())
    if kind == "loss":
        return partial(draw_loss, scene=scene)
    if kind != "fit" or has_rows(fit):
        _ = scene.rows
    draw = {"fit": draw_fit, "residuals": draw_residuals, "squares": draw_squares}[kind]
    return partial(draw, scene=scene, style=style)


def _check_looks(kind: PlotKind, style: Style) -> None:
    if style.color is not None and not is_color_like(style.color):
        raise InputError(say.BAD_COLOR(value=quoted(style.color)))
    try:
        MarkerStyle(style.marker)
    except ValueError, TypeError:
        raise InputError(say.BAD_MARKER(value=quoted(style.marker))) from None
    if style.label is not None and kind != "fit":
        raise InputError(say.NOT_FOR_KIND(option="label", kind=kind))
    if kind == "loss" and (style.color is not None or style.marker != "o"):
        option = "color" if style.marker == "o" else "marker"
        raise InputError(say.NOT_FOR_KIND(option=option, kind=kind))
