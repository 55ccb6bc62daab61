"""The title and legend of axes that show one fit, or several drawn one after another."""

from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from leastline.errors import InputError
from leastline.messages import plots as say
from leastline.present.plots import canvas
from leastline.present.plots.scene import Scene


@dataclass(frozen=True)
class Drawn:
    """What is on the axes for one fit. It keeps no rows alive."""

    placing: tuple[object, ...]
    axis_names: tuple[str, str]
    label: str | None
    equation: str
    title: str | None
    points: list[Collection]  # The dots, and then any error bars.
    extras: dict[str, Any]  # The point of means and the bands, by name.


class FitLine(Line2D):
    """A line that remembers its fit, so that the axes know of it for as long as it is there."""

    drawn: Drawn


def lines_on(ax: Axes) -> list[FitLine]:
    return [line for line in ax.lines if isinstance(line, FitLine)]


def next_colour(ax: Axes) -> str | None:
    """None for the first fit. For another, the first of the colours that are used least."""
    used = [to_hex(line.get_color()) for line in lines_on(ax)]
    return min(canvas.SERIES, key=used.count) if used else None


def placing(scene: Scene) -> tuple[object, ...]:
    """What is equal for two fits if a place on the axes stands for the same values in both."""
    fit = scene.fit
    return tuple(
        scale.look
        if scale.look == "dates"
        else (scale.origin, scale.unit, per, scale.look == "plain" and axis in (fit.log or ""))
        for axis, scale, per in (("x", scene.x_scale, fit.per), ("y", scene.y_scale, None))
    )


def check_room(ax: Axes, scene: Scene) -> None:
    if any(line.drawn.placing != placing(scene) for line in lines_on(ax)):
        raise InputError(say.OTHER_SCALES())


def name_all(ax: Axes) -> None:
    """Give each fit one colour and one entry in the legend, and the axes the names of all."""
    lines, entries = lines_on(ax), {}
    extras: dict[str, Any] = {}
    names = zip(*(line.drawn.axis_names for line in lines), strict=True)
    x_names, y_names = (list(dict.fromkeys(each)) for each in names)
    if len(lines) > 1:
        canvas.label(ax, ", ".join(x_names), ", ".join(y_names), keep_title=True)
        if ax.get_title() == lines[0].drawn.title:  # The equation of only one of the lines.
            ax.title.set_text("")
    for number, line in enumerate(lines, 1):
        drawn = line.drawn
        name = drawn.label or f"{drawn.axis_names[1]}: " * (len(y_names) > 1) + drawn.equation
        entries[f"({number}) {name}" if name in entries else name] = (*drawn.points[:1], line)
        for points in drawn.points:
            points.set_color(line.get_color())
        for mark in drawn.extras.values() if len(lines) > 1 else ():
            mark.set_color(line.get_color())
        extras |= drawn.extras
    if len(lines) > 1:
        extras = {name: in_grey(artist) for name, artist in extras.items()}
    canvas.legend(
        ax, entries | {name: each for name, each in extras.items() if name not in entries}
    )
    legend = ax.get_legend()
    assert legend is not None
    for line, text in zip(lines, legend.get_texts(), strict=False):
        if not line.drawn.label:
            canvas.raise_exponent(text)


def in_grey(artist: Any) -> Line2D | Patch:
    """A key that stands for this part of every fit."""
    if not isinstance(artist, Line2D):
        return Patch(color="0.2", alpha=artist.get_alpha(), linewidth=0)
    key = Line2D([], [])
    key.update_from(artist)
    key.set_color("0.4")
    return key
