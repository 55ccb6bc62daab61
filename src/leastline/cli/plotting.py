"""The options that ask for a plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import leastline as ll
from leastline.cli.options import Display, output_option
from leastline.errors import InputError
from leastline.messages import cli as say


@dataclass(frozen=True)
class Plotting:
    plot: Annotated[
        Path | None, output_option(metavar="FILE", help="Also save a plot: .png, .svg or .pdf.")
    ] = None
    plot_kind: Annotated[ll.PlotKind, output_option(help="What --plot shows.")] = "fit"

    @property
    def needs_rows(self) -> bool:
        return self.plot is not None and self.plot_kind != "loss"

    def check(self, inputs: Sequence[str]) -> None:
        """Refuse a file that should not be written, before any data is read."""
        if self.plot is not None:
            ll.Output(self.plot, "image", inputs)
        elif self.plot_kind != "fit":
            raise InputError(say.KIND_NEEDS_PLOT())

    def save(self, fit: "ll.Fit | ll.Fits", display: Display) -> None:
        """Write the plot, if one was asked for."""
        if self.plot is not None:
            ll.save_plot(
                fit, self.plot, self.plot_kind, display.lang, display.level, display.digits
            )
