"""How results reach their rows again. `fitting` implements these.

Rows that the caller has changed since the fit are refused with an `InputError`.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from leastline.inputs.column import Floats
from leastline.inputs.points import Points
from leastline.inputs.source import Rows
from leastline.results.fit_settings import FitSettings

if TYPE_CHECKING:
    from leastline.results.fit import Fit
    from leastline.results.solved import OfRows, SolvedLines


class RowsOfLine(Protocol):
    def points(self) -> Points:
        """All the rows at once."""

    def batches(self) -> Iterator[Rows]:
        """The rows in order, with one batch in memory. A change is refused after the last."""

    def extent(self) -> tuple[float, float] | None:
        """The least and greatest x of the used rows, in the line's units; None after a change."""


class Unsolved(NamedTuple):
    """What a `NoLineError` keeps of the fit that was asked for."""

    settings: FitSettings
    rows: RowsOfLine | None


class RowsOfLines(Protocol):
    """A line's number is its place in `fits.slope.ravel()`."""

    def refit(self, line: int) -> "Fit":
        """One line, exactly, with its own rows. `NoLineError` where they give none."""

    def like_y(self, lines: "SolvedLines", name: "OfRows") -> object:
        """Shaped and labelled like y, with NaN for a dropped row or one without a line."""
        points, numbers = self.numbered()
        return points.per_input_row(lines.at_rows(name, points, numbers), name)

    def numbered(self) -> tuple[Points, np.ndarray]:
        """All the rows, and the number of each one's line: for windows, the row's own."""

    def extents(self) -> tuple[Floats, Floats] | None:
        """As `RowsOfLine.extent`, shaped like `fits.slope`."""
