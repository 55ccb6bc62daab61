"""S(a, b) around its minimum: contours, or a parabola for a line through the origin."""

import numpy as np
from matplotlib.axes import Axes

from leastline.exact.rounding import rounded
from leastline.messages import plots as say
from leastline.present.plots import canvas
from leastline.present.plots.bowl import MARGIN, Bowl, least_loss, wide_bowl
from leastline.present.plots.canvas import BLUE, RED
from leastline.present.plots.scales import square_root
from leastline.present.plots.scene import Scene
from leastline.results.fit import exact_line
from leastline.results.summary import looks_perfect


def draw_loss(ax: Axes, scene: Scene) -> None:
    fit, rise = scene.fit, 9 * exact_line(scene.fit).rss
    bowl = wide_bowl(scene) if looks_perfect(fit) else Bowl(fit, rise, scene.lang)
    line, flat = bowl.line, bowl.line.through_origin
    title = say.PARABOLA if flat else say.CONTOURS
    canvas.label(ax, bowl.across.label, bowl.up.label, title.say(bowl.lang))
    canvas.set_up(ax, bowl.across, "x", bowl.lang)
    canvas.set_up(ax, bowl.up, "y", bowl.lang)
    steps = np.linspace(-1, 1, 121)
    best = bowl.across.at(line.slope), bowl.up.at(line.rss if flat else line.at(bowl.pivot))
    slopes = best[0] + steps * bowl.across.length(bowl.slope_reach)
    tilts = float(MARGIN) * steps  # Squared, the share of `rise` that the slope costs.
    if flat:
        ax.plot(slopes, best[1] + tilts**2 * bowl.up.length(bowl.rise), color=BLUE)
    else:
        heights = best[1] + steps * bowl.up.length(bowl.height_reach)
        per_height = square_root(line.sum_w / bowl.rise)
        lever = bowl.slope_reach * (line.centre_x - bowl.pivot)
        lifts = np.add.outer(
            steps * rounded(bowl.height_reach * per_height), steps * rounded(lever * per_height)
        )
        names = bowl.levels()
        lines = ax.contour(
            slopes, heights, tilts**2 + lifts**2, list(names), colors=BLUE, linewidths=1
        )
        for text in ax.clabel(lines, fmt=names, fontsize="small"):
            text.set(**canvas.lettering())
    [mark] = ax.plot(*best, "P", color=RED, mec="white", ms=9)
    canvas.legend(ax, {say.MINIMUM.say(bowl.lang, loss=least_loss(bowl.fit)): mark})
