"""Plots of a diagnosis: whether the residuals look normal, and which rows move the line."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from leastline.analysis.diagnostics import Diagnosis
from leastline.messages import Lang
from leastline.messages import plots as say
from leastline.present.plots import canvas, marks
from leastline.present.plots.marks import Style
from leastline.results.summary import looks_perfect

_NAMED_ROWS = 3


def draw_qq(ax: Axes, diagnosis: Diagnosis, lang: Lang, style: Style) -> None:
    canvas.label(ax, *(text.say(lang) for text in (say.NORMAL_QUANTILE, say.STANDARDIZED, say.QQ)))
    expected, observed = diagnosis.normal_scores
    if _has_scatter(ax, diagnosis, len(observed), lang):
        marks.points(ax, expected, observed, lang, style)
        ax.axline((0, 0), slope=1, color=style.of_line, linewidth=1)


def draw_influence(ax: Axes, diagnosis: Diagnosis, lang: Lang, style: Style) -> None:
    canvas.label(ax, *(text.say(lang) for text in (say.ROW, say.COOKS_DISTANCE, say.INFLUENCE)))
    distances = np.asarray(diagnosis.cooks_distance)
    defined = np.flatnonzero(np.isfinite(distances))
    if not _has_scatter(ax, diagnosis, len(defined), lang):
        return
    rows, distances = defined.astype(np.float64) + 1, distances[defined]
    marks.points(ax, rows, distances, lang, style)
    if len(rows) <= marks.FEW_DOTS:
        ax.vlines(rows, 0, distances, canvas.ORANGE, lw=1)
    count = min(_NAMED_ROWS, len(rows))
    for index in np.argpartition(distances, -count)[-count:]:
        if distances[index] > distances.max() / 10:
            place = rows[index], distances[index]
            ax.annotate(f"{rows[index]:.0f}", place, (4, 2), textcoords="offset points", size=8)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))


def _has_scatter(ax: Axes, diagnosis: Diagnosis, defined: int, lang: Lang) -> bool:
    """Whether there is anything to draw. If not, the axes say so."""
    if defined and not looks_perfect(diagnosis.fit):
        return True
    canvas.note(ax, say.NO_SCATTER.say(lang))
    ax.set(xticks=[], yticks=[])
    return False
