"""The options that ask for a plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import leastline as ll
from leastline.cli.options import Display
from leastline.errors import InputError
from leastline.messages import cli as say


@dataclass(frozen=True)
class Plotting:
    plot: Path | None = None
    plot_kind: ll.PlotKind = "fit"

    @property
    def needs_rows(self) -> bool:
        return self.plot is not None and self.plot_kind != "loss"

    def check(self, inputs: Sequence[str]) -> None:
        """Refuse a file that should not be written, before any data is read."""
        if self.plot is not None:
            ll.Output(self.plot, "image", inputs)
        elif self.plot_kind != "fit":
            raise InputError(say.KIND_NEEDS_PLOT())

    def save(self, fits: Sequence["ll.Fit | ll.Fits"], display: Display) -> None:
        """Write the plot, if one was asked for."""
        if self.plot is not None:
            ll.save_plot(
                fits, self.plot, self.plot_kind, display.lang, display.level, display.digits
            )
