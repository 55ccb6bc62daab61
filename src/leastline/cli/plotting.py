"""The options that ask for a plot."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import leastline as ll
from leastline.cli.options import Display, output_option
from leastline.cli.reading import Source
from leastline.errors import InputError
from leastline.messages import cli as say
from leastline.present.choices import PlotKind, image_format
from leastline.results.fit import Fit


@dataclass(frozen=True)
class Plotting:
    plot: Annotated[
        Path | None, output_option(metavar="FILE", help="Also save a plot: .png, .svg or .pdf.")
    ] = None
    plot_kind: Annotated[PlotKind, output_option(help="What --plot shows.")] = "fit"

    @property
    def needs_rows(self) -> bool:
        return self.plot is not None and self.plot_kind != "loss"

    def check(self, source: Source) -> None:
        """Refuse a file that should not be written, before any data is read."""
        if self.plot is not None:
            image_format(self.plot)
            source.check_output(self.plot)
        elif self.plot_kind != "fit":
            raise InputError(say.KIND_NEEDS_PLOT())

    def save(self, fit: Fit, display: Display) -> None:
        """Write the plot, if one was asked for."""
        if self.plot is not None:
            from leastline.present.plot import save_plot

            save_plot(fit, self.plot, self.plot_kind, display.lang, display.level, display.digits)


def plot_lines(fits: "ll.Fits", path: Path, display: Display) -> None:
    from leastline.present.plot_many import plot_many
    from leastline.present.plots import canvas

    canvas.save(plot_many(fits, canvas.new_axes(), lang=display.lang, level=display.level), path)
