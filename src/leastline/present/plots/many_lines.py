"""Plots of many lines: those of groups or series, and the slope of a moving window."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import date2num
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Patch

from leastline.inputs.column import Column, Floats
from leastline.inputs.numbering import sorted_codes
from leastline.inputs.points import Points
from leastline.inputs.ticks import DAYS_PER, in_units, times_of
from leastline.messages import Lang, plots, summary
from leastline.messages import many as say
from leastline.messages.numbers import percent
from leastline.messages.text import printable
from leastline.present.plots import canvas
from leastline.present.plots.marks import FEW_DOTS, Style
from leastline.present.plots.scales import for_calendar
from leastline.results.arrangement import Trailing
from leastline.results.fits import Fits, in_memory, solved_lines
from leastline.results.many_summary import (
    are_groups,
    key_texts,
    line_names,
    shown_lines,
    window_words,
)
from leastline.results.summary import annotated, said, units

_MOST_PLOTTED_ROWS = 200_000
_MOST_NAMED = 40
_MOST_BAND_ROWS = 20_000
_MOST_CURVES = 500


def drawing_of_many(fits: Fits, level: float, lang: Lang, style: Style) -> Callable[[Axes], None]:
    """The points and lines of a few groups or series, or else their slopes; a window's slope."""
    fits = in_memory(fits)
    lines = solved_lines(fits)
    if (trailing := lines.arrangement.trailing) is not None:
        return lambda ax: _draw_rolling(ax, fits, trailing, level if style.bands else None, lang)
    cells = line_names(fits, shown_lines(fits), lang)[1]
    names = [", ".join(name) or fits.y_name or "y" for name in cells]
    small = 0 < np.sum(fits.n + fits.dropped) <= _MOST_PLOTTED_ROWS
    # More lines than colours could not be told apart.
    if not lines.has_rows or len(fits) > len(canvas.SERIES) or not small:
        return lambda ax: _draw_slopes(ax, fits, names, level, style.marker, lang)
    points, numbers = lines.numbered()
    return lambda ax: _draw_groups(ax, fits, names, points, numbers, style.marker, lang)


def _draw_groups(
    ax: Axes,
    fits: Fits,
    names: Sequence[str],
    points: Points,
    codes: np.ndarray,
    marker: str,
    lang: Lang,
) -> None:
    """A few groups' points, each with its line over its own range of x."""
    used, entries = points.used(), {}
    x = points.x.floats() * float(in_units(points.x, fits.per))
    x = solved_lines(fits).settings.as_given_x(x) if fits.calendar is None else x
    y = np.exp(points.y.floats()) if "y" in (fits.log or "") else points.y.floats()
    size = float(np.clip(220 / np.sqrt(len(y)), 2, 20))
    for group, (name, colour) in enumerate(zip(names, canvas.SERIES, strict=False)):
        mine = used & (codes == group)
        style: dict[str, Any] = {"alpha": 1 if len(y) <= FEW_DOTS else 0.6, "marker": marker}
        style |= {
            "linewidths": 0 if MarkerStyle(marker).is_filled() else 1,
            "rasterized": len(y) > 1000,
        }
        entries[name] = ax.scatter(
            _drawn(x[mine], fits, fits.calendar), y[mine], size, colour, **style
        )
        if not np.isnan(fits.slope.flat[group]):
            low, high = x[mine].min(), x[mine].max()
            grid = low + (high - low) * np.linspace(0, 1, 100)
            asked = grid if fits.calendar is None else solved_lines(fits).settings.as_given_x(grid)
            heights = fits.predict(asked.reshape(-1, *[1] * len(fits.shape))).reshape(len(grid), -1)
            ax.plot(_drawn(grid, fits, fits.calendar), heights[:, group], color=colour)
    _label_x(ax, fits, points.x, fits.y_name or "y", "", lang)
    canvas.legend(ax, entries)


def _draw_slopes(
    ax: Axes, fits: Fits, names: Sequence[str], level: float, marker: str, lang: Lang
) -> None:
    """Each group's slope with its interval or, for many groups, a histogram of the slopes."""
    words = (say.SLOPES, say.GROUPS) if are_groups(fits) else (say.SERIES_SLOPES, say.SERIES)
    label, (title, counted) = (
        annotated(summary.SLOPE, units(fits, lang)[0], lang),
        (word.say(lang) for word in words),
    )
    if len(fits) > _MOST_NAMED:
        slopes = fits.slope[np.isfinite(fits.slope)]
        counts, edges = np.histogram(slopes, 50 if len(np.unique(slopes)) > 50 else 1)
        ax.stairs(counts, edges, fill=True, color=canvas.BLUE)
        canvas.label(ax, label, counted, title)
        return
    rows = np.arange(len(fits))
    low, high = fits.conf_int(level).slope
    ax.hlines(rows, low.ravel(), high.ravel(), color=canvas.BLUE)
    ax.plot(fits.slope.ravel(), rows, marker=marker, linestyle="", color=canvas.BLUE, markersize=4)
    short = [name if len(name) <= 24 else name[:23] + "…" for name in map(printable, names)]
    ax.set_yticks(
        rows, short, fontsize="small" if len(rows) < 20 else "xx-small", **canvas.lettering()
    )
    ax.set_ylim(max(len(rows), 1) - 0.5, -0.5)
    band = say.BAND(level=percent(level))
    canvas.label(ax, label, "", summary.ANNOTATED.say(lang, name=title, note=band))


def _draw_rolling(
    ax: Axes, fits: Fits, trailing: Trailing, level: float | None, lang: Lang
) -> None:
    """The slope against time or, where there is none, against the row. No `level`, no bands."""
    names, codes = [summary.SLOPE.say(lang)], np.zeros(len(fits), np.int32)
    if trailing.margins is not None and not trailing.row_keys:  # In the order of the columns.
        codes = np.indices(fits.shape, np.int32)[1].ravel()
        names = [name for (name,) in key_texts([trailing.margins.key], range(trailing.width), lang)]
    elif trailing.keys and len(fits):
        codes, distinct = sorted_codes(trailing.keys)
        names = [", ".join(key) for key in key_texts(distinct, range(distinct[0].length), lang)]
    clock = None if trailing.clock.kind == "number" else trailing.clock
    at: Floats = np.indices(fits.shape)[0].ravel() + 1.0
    slopes = fits.slope.ravel()
    if clock is not None and clock.calendar is not None:
        at = _drawn(
            clock.floats() * float(in_units(clock, fits.per or "day")), fits, clock.calendar
        )
    elif clock is not None:
        at = _drawn(times_of(clock, "us"), fits)
    few = len(names) <= len(canvas.SERIES)
    entries: dict[str, object] = {}
    band = fits.conf_int(level).slope if level and few and len(fits) <= _MOST_BAND_ROWS else None
    for group, name in enumerate(names[:_MOST_CURVES]):
        mine = np.flatnonzero(codes == group)
        style: dict[str, Any] = (
            {"color": canvas.SERIES[group]} if few else {"color": canvas.BLUE, "alpha": 0.25}
        )
        entries[name] = ax.plot(at[mine], slopes[mine], linewidth=1.2 if few else 0.6, **style)[0]
        if band is not None:
            shade = ax.fill_between(
                at[mine], band[0].flat[mine], band[1].flat[mine], alpha=0.18, linewidth=0, **style
            )
    if level and band is not None:
        grey = Patch(color="0.2", alpha=0.18, linewidth=0)
        entries[say.BAND.say(lang, level=percent(level))] = grey if len(names) > 1 else shade
    _frame_full_windows(ax, fits, band or ())
    title = say.ROLLING_SLOPE.say(lang, window=said(window_words(trailing.window), lang))
    if len(names) > _MOST_CURVES:
        canvas.note(ax, say.FIRST_GROUPS.say(lang, count=_MOST_CURVES, total=f"{len(names):,}"))
    _label_x(ax, fits, clock, annotated(summary.SLOPE, units(fits, lang)[0], lang), title, lang)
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


def _drawn(x: np.ndarray, fits: Fits, calendar: str | None = None) -> Floats:
    """Values of the caller's kind as numbers on an axis. A calendar's are in the slope's unit."""
    if calendar is not None:
        scale = for_calendar(None, fits.per or "day", calendar, "en")
        x = (x - float(scale.origin)) / float(scale.unit)
    if x.dtype.kind == "m":
        x = x / np.timedelta64(1, "D") / float(DAYS_PER[fits.per or "day"])
    return np.asarray(date2num(x) if x.dtype.kind == "M" else x)  # type: ignore[no-untyped-call]


def _label_x(ax: Axes, fits: Fits, x: Column | None, y_label: str, title: str, lang: Lang) -> None:
    label = (
        say.ROW.say(lang)
        if x is None
        else x.name or (plots.DATE.say(lang) if x.kind == "date" else "x")
    )
    if x is not None and x.calendar is not None:
        label = for_calendar(x.name, "day", x.calendar, lang).label
    elif x is not None and x.kind == "date":
        canvas.date_axis(ax, x.zone, lang)
    elif x is not None and x.kind == "duration":
        label = summary.ANNOTATED.say(lang, name=label, note=summary.UNITS[fits.per or "day"])
    canvas.label(ax, label, y_label, title, keep_title=not title)
