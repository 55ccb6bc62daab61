"""What every plot needs: a figure, lettering that has Japanese, date axes, and its image."""

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from importlib.metadata import distribution
from io import BytesIO
from typing import Any, Literal

import matplotlib as mpl
import numpy as np
from matplotlib import dates, font_manager, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import offset_copy

from leastline.messages import Lang
from leastline.messages import plots as say
from leastline.messages.dates import time_zone
from leastline.messages.text import printable, width, wrapped
from leastline.present.plots.scales import Scale

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, RED, INK = "#0072b2", "#e69f00", "#d55e00", "#222222"
SERIES = (BLUE, RED, "#009e73", "#cc79a7", ORANGE, "#56b4e9", INK)

SIZE = (6.0, 4.4)  # Inches.
_DOTS_PER_INCH = 160
_LABEL_CELLS = 52
_POWER = re.compile(r"\^\((.+?)\)(?=,|$)", re.MULTILINE)
# Mathtext obeys TeX's signs, and has no second font to fall back on.
_FOR_MATHTEXT = re.compile(r"[A-Za-z0-9Α-ω .,:=·×−+()⁻⁰¹²³⁴⁵⁶⁷⁸⁹]*")


def new_axes(size: tuple[float, float] = SIZE) -> Axes:
    """Axes on a figure of their own, which needs no screen and which pyplot does not know of."""
    return Figure(size, layout="constrained").add_subplot()


def new_panels(names: Sequence[str]) -> list[Axes]:
    """As `new_axes`, but one under each name, in a grid on one figure."""
    columns = math.ceil(math.sqrt(len(names)))
    rows = math.ceil(len(names) / columns)
    figure = Figure((SIZE[0] * columns, SIZE[1] * rows), layout="constrained")
    panels = list(zip(figure.subfigures(rows, columns, squeeze=False).flat, names, strict=False))
    for panel, name in panels:
        panel.suptitle(_on_lines(name), **lettering())
    return [panel.add_subplot() for panel, _ in panels]


def lettering() -> dict[str, Any]:
    """Properties for any text: the user's font and then Japanese, and `$` taken as it is."""
    families = [*mpl.rcParams["font.family"], _japanese_font()]
    return {"fontfamily": families, "parse_math": False, "usetex": False}


def label(ax: Axes, x: str, y: str, *titles: str, keep_title: bool = False) -> None:
    """Name the axes, and give them the look that all of leastline's plots share."""
    ax.set_xlabel(_on_lines(x), **lettering())
    ax.set_ylabel(_on_lines(y, _LABEL_CELLS * 2 // 3), **lettering())
    if not keep_title:
        ax.set_title("\n".join(map(_on_lines, titles)), fontsize="medium", **lettering())
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color="0.92")
    ax.set_axisbelow(True)


def legend(ax: Axes, entries: Mapping[str, Any]) -> None:
    """A legend of artists by name: below the axes, if the figure will make room for it there."""
    place: dict[str, Any] = {"loc": "best"}
    figure = ax.get_figure(root=True)
    if figure is not None and figure.get_layout_engine() is not None:
        drop = 24 + 12 * len(ax.get_xlabel().splitlines())
        below = offset_copy(ax.transAxes, figure, y=-drop, units="points")
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": below}
        long = max(map(width, entries), default=0) > _LABEL_CELLS * 2 // 3
        place |= {"ncols": 1 if long else 2, "frameon": False}
    box = ax.legend(
        list(entries.values()),
        ["."] * len(entries),
        fontsize="small",
        scatteryoffsets=[0.5],
        **place,
    )
    for text, name in zip(box.get_texts(), entries, strict=True):
        text.set(text=printable(name), **lettering())


def note(ax: Axes, text: str) -> None:
    """A remark at the top of the axes."""
    place: dict[str, Any] = {"ha": "center", "va": "top", "transform": ax.transAxes}
    ax.text(0.5, 0.97, _on_lines(text), color="0.35", fontsize="small", **place, **lettering())


def raise_exponent(text: Text) -> None:
    """Typeset the e^(…) or x^(…) that ends an equation, if nothing else would be taken for TeX."""
    whole = text.get_text()
    if "$" not in whole and _FOR_MATHTEXT.fullmatch(_POWER.sub(r"\1", whole.partition("\n")[0])):
        text.set(text=_POWER.sub(r"$\\mathregular{^{\1}}$", whole), parse_math=True)


def set_up(ax: Axes, scale: Scale, axis: Literal["x", "y"], lang: Lang) -> None:
    """Give an axis the ticks that its scale needs."""
    if scale.look == "dates":
        date_axis(ax, scale.zone, lang)
    elif scale.look == "log":
        ax.set(**{f"{axis}scale": "log"})
        getattr(ax, f"{axis}axis").set(major_formatter=_LogTicks(), minor_formatter=_LogTicks())
    elif getattr(ax, f"get_{axis}scale")() == "linear":
        ax.locator_params(axis, nbins=8 if axis == "x" else 9, steps=[1, 2, 5, 10])
        ax.ticklabel_format(axis=axis, scilimits=(-3, 6), useMathText=True)


def epoch() -> Fraction:
    """Matplotlib's date number for 1970-01-01, which a user can set."""
    return Fraction(dates.date2num(np.datetime64("1970-01-01")))  # type: ignore[no-untyped-call]


def date_axis(ax: Axes, zone: str | None, lang: Lang) -> None:
    """Show x, in Matplotlib's date numbers, as dates on the clock of `zone`."""
    clock = time_zone(zone)
    formats = (
        message.say(lang).split("|")
        for message in (say.DATE_TICKS, say.FIRST_DATE_TICKS, say.DATE_CORNERS)
    )
    ticks, firsts, corners = formats
    ax.xaxis.axis_date(clock)
    locator = dates.AutoDateLocator(clock, minticks=3, maxticks=7)  # type: ignore[no-untyped-call]
    for unit in dates.MINUTELY, dates.SECONDLY:  # Without 2, a span of eight has a single tick.
        locator.intervald[unit] = [1, 2, 5, 10, 15, 30]
    ax.xaxis.set_major_locator(locator)
    ax.xaxis.set_major_formatter(
        _DateTicks(  # type: ignore[no-untyped-call]
            locator, clock, formats=ticks, zero_formats=firsts, offset_formats=corners, usetex=False
        )
    )
    ax.tick_params("x", labelfontfamily=lettering()["fontfamily"])
    ax.xaxis.get_offset_text().set(**lettering())


def image(ax: Axes, format: str) -> bytes:
    """Drawn in memory, since Matplotlib's PDF writer turns a full disk into an error of its own."""
    figure, file = ax.get_figure(root=True), BytesIO()
    assert figure is not None
    # Naming the box overrides a "tight" one in the user's settings, which would move the axes.
    figure.savefig(file, format=format, dpi=_DOTS_PER_INCH, bbox_inches=figure.bbox_inches.frozen())
    return file.getvalue()


class _LogTicks(ticker.LogFormatterSciNotation):
    """Writes 6 for 6 × 10⁰, where all the numbers in view are short."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        text = super().__call__(x, pos)
        ends = self.axis.get_view_interval() if self.axis else ()
        return f"{x:g}" if text and all(1e-3 <= end < 1e5 for end in ends) else text


class _DateTicks(dates.ConciseDateFormatter):
    """Writes 3月 for 03月, which `strftime` has no portable code for."""

    def format_ticks(self, values: list[float]) -> list[str]:
        return list(map(self._unpadded, super().format_ticks(values)))  # type: ignore[no-untyped-call]

    def get_offset(self) -> str:
        return self._unpadded(super().get_offset())  # type: ignore[no-untyped-call]

    def _unpadded(self, text: str) -> str:
        return re.sub(r"0(\d[月日])", r"\1", text)


@cache
def _japanese_font() -> str:
    # Importing the font's package would change rcParams, so only its file is used.
    path = str(distribution("matplotlib-fontja").locate_file("matplotlib_fontja/fonts/ipaexg.ttf"))
    font_manager.fontManager.addfont(path)
    return font_manager.get_font(path).family_name


def _on_lines(text: str, cells: int = _LABEL_CELLS) -> str:
    lines = wrapped(printable(text), cells)
    lines = [line if len(line) <= cells else line[: cells - 1] + "…" for line in lines]
    return "\n".join(lines[:3]) + "…" * (len(lines) > 3)
