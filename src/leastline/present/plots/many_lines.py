"""Plots of many lines: those of groups or series, and the slope of a moving window."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.markers import MarkerStyle

from leastline.inputs.column import Column, Floats
from leastline.inputs.numbering import sorted_codes
from leastline.inputs.points import Points
from leastline.inputs.ticks import DAYS_PER, in_units
from leastline.messages import Lang, plots, summary_words
from leastline.messages import many as say
from leastline.messages.numbers import percent
from leastline.messages.text import printable
from leastline.present.plots import canvas
from leastline.present.plots.marks import FEW_DOTS, Style
from leastline.present.plots.overlay import in_grey
from leastline.present.plots.scales import Scale, for_calendar
from leastline.results.arrangement import Trailing
from leastline.results.fits import Fits, in_memory, solved_lines
from leastline.results.many_summary import (
    are_groups,
    key_texts,
    line_names,
    shown_lines,
    window_words,
)
from leastline.results.summary import annotated, units

_MOST_PLOTTED_ROWS = 200_000
_MOST_NAMED = 40
_MOST_BAND_ROWS = 20_000
_MOST_CURVES = 500


def drawing_of_many(fits: Fits, lang: Lang, style: Style) -> Callable[[Axes], None]:
    """The points and lines of a few groups or series, or else their slopes; a window's slope."""
    fits = in_memory(fits)
    lines = solved_lines(fits)
    if (trailing := lines.arrangement.trailing) is not None:
        return lambda ax: _draw_rolling(ax, fits, trailing, lang, style)
    cells = line_names(fits, shown_lines(fits), lang)[1]
    names = [", ".join(name) or fits.y_name or "y" for name in cells]
    small = 0 < np.sum(fits.n + fits.dropped) <= _MOST_PLOTTED_ROWS
    # More lines than colours could not be told apart.
    if not lines.has_rows or len(fits) > len(canvas.SERIES) or not small:
        return lambda ax: _draw_slopes(ax, fits, names, lang, style)
    rows = lines.numbered()
    return lambda ax: _draw_groups(ax, fits, names, rows, lang, style)


def _draw_groups(
    ax: Axes,
    fits: Fits,
    names: list[str],
    rows: tuple[Points, np.ndarray],
    lang: Lang,
    style: Style,
) -> None:
    """A few groups' points, each with its line over its own range of x."""
    (points, codes), settings = rows, solved_lines(fits).settings
    scale, used, entries = _x_scale(ax, points.x, fits, lang), points.used(), {}
    x = settings.unlogged("x", points.x.floats() * float(in_units(points.x, fits.per)))
    y = settings.unlogged("y", points.y.floats())
    size = float(np.clip(220 / np.sqrt(len(y)), 2, 20))
    looks: dict[str, Any] = {
        "alpha": 1 if len(y) <= FEW_DOTS else 0.6,
        "marker": style.marker,
        "linewidths": 0 if MarkerStyle(style.marker).is_filled() else 1,
        "rasterized": len(y) > 1000,
    }
    places = scale.lengths(x - float(scale.origin))
    for group, (name, colour) in enumerate(zip(names, canvas.SERIES, strict=False)):
        mine = used & (codes == group)
        entries[name] = ax.scatter(places[mine], y[mine], size, colour, **looks)
        if not np.isnan(fits.slope.flat[group]):
            grid, drawn = (np.linspace(v[mine].min(), v[mine].max(), 100) for v in (x, places))
            asked = settings.as_given_x(grid) if fits.per else grid
            heights = fits.predict(asked.reshape(-1, *[1] * len(fits.shape))).reshape(len(grid), -1)
            ax.plot(drawn, heights[:, group], color=colour)
    canvas.label(ax, scale.label, fits.y_name or "y", keep_title=True)
    canvas.legend(ax, entries)


def _draw_slopes(ax: Axes, fits: Fits, names: list[str], lang: Lang, style: Style) -> None:
    """Each group's slope with its interval or, for many groups, a histogram of the slopes."""
    words = (say.SLOPES, say.GROUPS) if are_groups(fits) else (say.SERIES_SLOPES, say.SERIES)
    label, (title, counted) = _slope_label(fits, lang), (word.say(lang) for word in words)
    if len(fits) > _MOST_NAMED:
        slopes = fits.slope[np.isfinite(fits.slope)]
        counts, edges = np.histogram(slopes, 50 if len(np.unique(slopes)) > 50 else 1)
        ax.stairs(counts, edges, fill=True, color=canvas.BLUE)
        canvas.label(ax, label, counted, title)
        return
    rows = np.arange(len(fits))
    low, high = fits.conf_int(style.level).slope
    ax.hlines(rows, low.ravel(), high.ravel(), color=canvas.BLUE)
    ax.plot(fits.slope.ravel(), rows, marker=style.marker, ls="", color=canvas.BLUE, ms=4)
    short = [name if len(name) <= 24 else name[:23] + "…" for name in map(printable, names)]
    ax.set_yticks(
        rows, short, fontsize="small" if len(rows) < 20 else "xx-small", **canvas.lettering()
    )
    ax.set_ylim(max(len(rows), 1) - 0.5, -0.5)
    canvas.label(ax, label, "", annotated(title, say.BAND(level=percent(style.level)), lang))


def _draw_rolling(ax: Axes, fits: Fits, trailing: Trailing, lang: Lang, style: Style) -> None:
    """The slope against time or, where there is none, against the row."""
    names, codes = [summary_words.SLOPE.say(lang)], np.zeros(len(fits), np.int32)
    if trailing.margins is not None and not trailing.row_keys:  # In the order of the columns.
        codes = np.indices(fits.shape, np.int32)[1].ravel()
        names = [name for (name,) in key_texts([trailing.margins.key], range(trailing.width), lang)]
    elif trailing.keys and len(fits):
        codes, distinct = sorted_codes(trailing.keys)
        names = [", ".join(key) for key in key_texts(distinct, range(distinct[0].length), lang)]
    clock, slopes = trailing.clock, fits.slope.ravel()
    if clock.kind == "number":
        scale, at = Scale(say.ROW.say(lang)), np.indices(fits.shape)[0].ravel() + 1.0
    else:
        scale = _x_scale(ax, clock, fits, lang)
        at = scale.of(clock, in_units(clock, fits.per or "day"))
    few = len(names) <= len(canvas.SERIES)
    banded = style.bands and few and len(fits) <= _MOST_BAND_ROWS
    band: Sequence[Floats] = fits.conf_int(style.level).slope if banded else ()
    entries: dict[str, object] = {}
    for group, name in enumerate(names[:_MOST_CURVES]):
        mine = np.flatnonzero(codes == group)
        colour, width, alpha = (canvas.SERIES[group], 1.2, 1) if few else (canvas.BLUE, 0.6, 0.25)
        [entries[name]] = ax.plot(at[mine], slopes[mine], color=colour, lw=width, alpha=alpha)
        if band:
            low, high = (end.flat[mine] for end in band)
            shade = ax.fill_between(at[mine], low, high, color=colour, alpha=0.18, linewidth=0)
    if band:
        key = in_grey(shade) if len(names) > 1 else shade
        entries[say.BAND.say(lang, level=percent(style.level))] = key
    _frame_full_windows(ax, fits, band)
    title = say.ROLLING_SLOPE.say(lang, window=window_words(trailing.window))
    if len(names) > _MOST_CURVES:
        canvas.note(ax, say.FIRST_GROUPS.say(lang, count=_MOST_CURVES, total=f"{len(names):,}"))
    canvas.label(ax, scale.label, _slope_label(fits, lang), title)
    if few:
        canvas.legend(ax, entries)


def _frame_full_windows(ax: Axes, fits: Fits, band: Sequence[Floats]) -> None:
    """The first windows hold so few points that their slopes and bands would flatten the rest."""
    full = np.isfinite(fits.slope)
    if not full.any():
        return
    full &= fits.n >= min(np.median(fits.n[full]) / 4, 30)
    ends = [end[full & np.isfinite(end)] for end in band]
    reach = [np.quantile(end, [0.04, 0.96]) for end in ends if len(end)]
    shown = np.concatenate([fits.slope[full], *reach])
    low, high = shown.min(), shown.max()
    if low < high:
        ax.set_ylim(low - (high - low) / 10, high + (high - low) / 10)


def _x_scale(ax: Axes, x: Column, fits: Fits, lang: Lang) -> Scale:
    """For x in the slope's unit of time, if it is a time. Dates get their ticks here."""
    per = fits.per or "day"
    if x.calendar is not None:
        return for_calendar(x.name, per, x.calendar, lang)
    if x.kind == "date":
        canvas.date_axis(ax, x.zone, lang)
        days = DAYS_PER[per]
        return Scale(x.name or plots.DATE.say(lang), -canvas.epoch() / days, 1 / days)
    return Scale(annotated(x.name or "x", x.kind == "duration" and summary_words.UNITS[per], lang))


def _slope_label(fits: Fits, lang: Lang) -> str:
    return annotated(summary_words.SLOPE, units(fits, lang)[0], lang)
