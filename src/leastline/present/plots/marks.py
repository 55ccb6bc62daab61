"""Points as dots or, where there are too many for that, as a density with its strays kept."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.markers import MarkerStyle
from matplotlib.typing import ColorType
from numpy.typing import NDArray

from leastline.inputs.column import Floats
from leastline.kernels.pool import in_parallel, spans
from leastline.messages import Lang
from leastline.messages import plots as say
from leastline.present.plots.canvas import BLUE, INK, lettering
from leastline.present.plots.scales import Scale

FEW_DOTS = 200  # Few enough to be looked at one by one.
MOST_DOTS = 50_000
_MOST_VECTOR_DOTS = 1000  # More are drawn as pixels even in SVG and PDF, to keep files small.
_COLUMNS, _ROWS = 150, 100
_STRAYS = 2  # The points of a cell that has no more than this are drawn one by one.
_PIECE_ROWS = 1 << 16
_SHADES = LinearSegmentedColormap.from_list("density", ["#c4c4c4", INK])
_AS_THEY_ARE = Scale(""), Scale("")


@dataclass(frozen=True)
class Style:
    """How one fit is drawn. With no colour, the points are black and the line is blue."""

    level: float
    digits: int
    color: ColorType | None = None
    marker: str = "o"
    label: str | None = None
    bands: bool = True
    title: bool = True
    means: bool = True

    @property
    def of_points(self) -> ColorType:
        return INK if self.color is None else self.color

    @property
    def of_line(self) -> ColorType:
        return BLUE if self.color is None else self.color


def points(
    ax: Axes,
    x: Floats,
    y: Floats,
    lang: Lang,
    style: Style,
    scales: tuple[Scale, Scale] = _AS_THEY_ARE,
    sizes: Floats | None = None,
) -> PathCollection:
    """Draw finite points, given as places on the scales."""
    opacity, largest = 1 if len(x) <= FEW_DOTS else 0.5, 24
    if len(x) > MOST_DOTS:
        strays = _density(ax, x, y, lang, scales)
        x, y, opacity, largest = x[strays], y[strays], 0.8, 9
    size = float(np.clip(220 / np.sqrt(len(x) or 1), 3, largest))
    return ax.scatter(
        scales[0].drawn(x),
        scales[1].drawn(y),
        size if sizes is None else sizes,
        color=style.of_points,
        marker=style.marker,
        alpha=opacity,
        linewidths=0 if MarkerStyle(style.marker).is_filled() else 1,
        zorder=3,
        rasterized=len(x) > _MOST_VECTOR_DOTS,
    )


def _density(
    ax: Axes, x: Floats, y: Floats, lang: Lang, scales: tuple[Scale, Scale]
) -> NDArray[np.bool_]:
    """Shade the crowded cells of a grid. Returns which points lie in the others."""
    x_edges, y_edges = _edges(x, _COLUMNS), _edges(y, _ROWS)
    cells = np.empty(len(x), np.uint16)

    # NumPy's histogram2d searches the edges for each point, which takes ten times as long.
    def count(rows: slice) -> NDArray[np.intp]:
        cells[rows] = _bins(y[rows], y_edges) * _COLUMNS + _bins(x[rows], x_edges)
        return np.bincount(cells[rows], minlength=_COLUMNS * _ROWS)

    counts = np.sum(in_parallel(count, spans(len(x), _PIECE_ROWS)), axis=0)
    mesh = ax.pcolormesh(
        scales[0].drawn(x_edges),
        scales[1].drawn(y_edges),
        np.ma.masked_less_equal(counts, _STRAYS).reshape(_ROWS, _COLUMNS),
        cmap=_SHADES,
        norm=LogNorm(_STRAYS, max(int(counts.max()), 100)),
        zorder=1.5,
        rasterized=True,
    )
    mesh.sticky_edges.x.clear()  # Else the farthest points would lie on the frame.
    mesh.sticky_edges.y.clear()
    key = ax.figure.colorbar(mesh, cax=ax.inset_axes((1.02, 0, 0.025, 1)))
    key.set_label(say.PER_CELL.say(lang), fontsize="small", **lettering())
    strays: NDArray[np.bool_] = (counts <= _STRAYS)[cells]
    return strays


def _edges(values: Floats, count: int) -> Floats:
    low, high = values.min(), values.max()
    margin = 0 if low < high else (abs(low) or 1) / 1000
    return np.linspace(low - margin, high + margin, count + 1)


def _bins(values: Floats, edges: Floats) -> NDArray[np.int32]:
    count = len(edges) - 1
    places: Floats = (values - edges[0]) / ((edges[-1] - edges[0]) / count)
    return np.minimum(places.astype(np.int32), count - 1)
