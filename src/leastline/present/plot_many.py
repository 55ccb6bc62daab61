"""`plot` for a `Fits`: the picture that suits groups, series or windows."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from leastline.inputs.numbering import sorted_codes
from leastline.messages import Lang, summary
from leastline.present.plots import many_lines
from leastline.results.arrangement import Trailing
from leastline.results.fits import Fits, in_memory, solved_lines
from leastline.results.many_summary import key_texts, line_names, shown_lines, window_words
from leastline.results.summary import said

_MOST_PLOTTED_ROWS = 200_000


def drawing_of_many(
    fits: Fits, level: float, lang: Lang, marker: str, *, bands: bool
) -> Callable[[Axes], None]:
    """The points and lines of a few groups or series, or else their slopes; a window's slope."""
    fits = in_memory(fits)
    solved = solved_lines(fits)
    if solved.arrangement.trailing is not None:
        return partial(
            _draw_windows, fits, solved.arrangement.trailing, level if bands else None, lang
        )
    cells = line_names(fits, shown_lines(fits), lang)[1]
    names = [", ".join(name) or fits.y_name or "y" for name in cells]
    small = 0 < np.sum(fits.n + fits.dropped) <= _MOST_PLOTTED_ROWS
    if solved.rows is None or len(fits) > len(many_lines.COLOURS) or not small:
        return lambda ax: many_lines.draw_slopes(ax, fits, names, level, marker, lang)
    points, numbers = solved.rows.numbered()
    return lambda ax: many_lines.draw_groups(ax, fits, names, points, numbers, marker, lang)


def _draw_windows(
    fits: Fits, trailing: Trailing, level: float | None, lang: Lang, ax: Axes
) -> None:
    names, codes = [summary.SLOPE.say(lang)], np.zeros(len(fits), np.int32)
    if trailing.margins is not None and not trailing.row_keys:  # In the order of the columns.
        codes = np.indices(fits.shape, np.int32)[1].ravel()
        names = [name for (name,) in key_texts([trailing.margins.key], range(trailing.width), lang)]
    elif trailing.keys and len(fits):
        codes, distinct = sorted_codes(trailing.keys)
        names = [", ".join(key) for key in key_texts(distinct, range(distinct[0].length), lang)]
    clock = None if trailing.clock.kind == "number" else trailing.clock
    window = said(window_words(trailing.window), lang)
    many_lines.draw_rolling(ax, fits, clock, (names, codes), window, level, lang)
