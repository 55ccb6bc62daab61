"""`Cube`: an N-D y, with its x and weights, read as blocks of series by time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np

from leastline.inputs.column import ALL, Column, Pair
from leastline.inputs.convert import as_column, library
from leastline.inputs.formulas.over_columns import rule_for, ruled
from leastline.inputs.points import Piece, Points, check_values
from leastline.inputs.quantity_units import NO_UNITS, Units
from leastline.inputs.request import Request
from leastline.inputs.wide import Margins
from leastline.messages import Phrase
from leastline.messages import many as say

Layout = Literal["C", "F"]
Box = tuple[slice, ...]  # Some series: a slice of each axis but time, slowest in memory first.


@dataclass(frozen=True)
class Cube:
    """Each operand is a `Column` that all series share, or an array with its axes in `order`."""

    request: Request
    operands: dict[str, Any]
    order: tuple[int, ...]  # The caller's axes, from slowest to fastest in y's memory; then time.
    labels: Any = None  # What names the series: a DataArray without time, or a frame's columns.
    y_name: str | None = None
    units: Units = NO_UNITS
    corner: int | Sequence[int] = 0  # Where this starts, if it is a block of a larger array.
    unit_texts: tuple[str | None, str | None] = (None, None)  # Of x and y, for attributes.
    exact: bool = False  # As for `Points`.
    margins: Margins | None = None  # For the columns of a table.

    @property
    def grid(self) -> tuple[int, ...]:
        return tuple(self.operands["y"].shape[:-1])

    @property
    def length(self) -> int:
        return int(self.operands["y"].shape[-1])

    @property
    def side_by_side(self) -> bool:
        """Whether there are many series, whose values for one time are neighbours in memory."""
        *across, along = map(abs, self.operands["y"].strides)
        return math.prod(self.grid) >= 16 and min(across) < along

    @property
    def lazy(self) -> bool:
        return library(self.operands["y"]) == "dask"

    @cached_property
    def sample(self) -> Points:
        """No values, but of the kinds that all the series hold."""
        blanks = {
            name: np.empty(0, given.dtype) if hasattr(given, "dtype") else given
            for name, given in self.operands.items()
        }
        x, y, *w = (
            self.request.prepared(given if isinstance(given, Column) else as_column(given, name))
            for name, given in blanks.items()
            if not isinstance(given, str)
        )
        return Points(x, y, w[0] if w else None, exact=self.exact)

    def boxes(self, size: int) -> Iterator[tuple[Box, slice]]:
        """Blocks of at most `size` series, each with its place in the flattened grid."""
        grid = self.grid
        if not math.prod(grid):
            return
        split = next(k for k in range(len(grid) + 1) if math.prod(grid[k:]) <= size)
        if split == 0:
            yield (ALL,) * len(grid), slice(0, math.prod(grid))
            return
        inner, across = math.prod(grid[split:]), grid[split - 1]
        step = -(-across // -(-across // (size // inner)))
        for number, outer in enumerate(np.ndindex(*grid[: split - 1])):
            for start in range(0, across, step):
                stop = min(start + step, across)
                box = (*(slice(i, i + 1) for i in outer), slice(start, stop))
                first = number * across
                yield (
                    (*box, *[ALL] * (len(grid) - split)),
                    slice((first + start) * inner, (first + stop) * inner),
                )

    def series(self, index: int) -> Points:
        box = tuple(slice(i, i + 1) for i in np.unravel_index(index, self.grid or (1,)))
        x, y, *w = (self._column(name, box[: len(self.grid)], ALL, "C") for name in self.operands)
        return Points(x, y, w[0] if w else None, refuse_missing=self.request.missing == "raise")

    def end_to_end(self) -> Points:
        """A copy of all the series, one after another."""
        box, count = (ALL,) * len(self.grid), math.prod(self.grid)
        rows = np.arange(count * self.length)
        columns = (self._column(name, box, ALL, "C") for name in self.operands)
        x, y, *w = (column.taken(rows % max(column.length, 1)) for column in columns)
        x.unit, y.unit = self.units[:2]
        return Points(x, y, w[0] if w else None)

    def block(self, box: Box, times: slice) -> Piece:
        """Series by time, checked. What all series share is 1-D; float64 is not copied."""
        request, y = self.request, self._cut("y", box, times)
        layout: Layout = "F" if abs(y.strides[0]) < abs(y.strides[1]) else "C"
        pairs: list[Any] = []
        for argument in self.operands:
            column = self.shared.get(argument)
            if column is not None:
                pairs.append(tuple(part if part is None else part[times] for part in column))
                continue
            untouched = argument in ("x", "y") and request.log is None and request.missing == "drop"
            values = self._cut(argument, box, times) if untouched else None
            if type(values) is np.ndarray and values.dtype.kind == "f" and values.itemsize <= 8:
                pairs.append((np.require(values, np.float64, "A"), None))
                continue
            high, low = self._read(self._column(argument, box, times, layout))
            pairs.append(
                tuple(p if p is None else p.reshape(y.shape, order=layout) for p in (high, low))
            )
        return pairs[0], pairs[1], pairs[2] if len(pairs) > 2 else None

    @cached_property
    def shared(self) -> dict[str, Pair]:
        """The operands that are the same for all series, read and checked."""
        return {
            argument: self._read(self._column(argument, (), ALL, "C"))
            for argument in self.operands
            if isinstance(self._source(argument), Column)
        }

    def _read(self, column: Column) -> Pair:
        pair = column.read()
        check_values(
            [(column, pair[0])], ALL, missing=self.request.missing == "raise", infinite=False
        )
        return pair

    def _source(self, argument: str) -> Any:
        given = self.operands[argument]
        if (rule := rule_for(argument, given)) is None:
            return given
        return self.operands["y" if "y" in rule.fitted else "x"]

    def _cut(self, argument: str, box: Box, times: slice) -> np.ndarray:
        part: np.ndarray = self._source(argument)[(*box, times)]
        return part.reshape(math.prod(part.shape[:-1]), part.shape[-1])

    def _column(self, argument: str, box: Box, times: slice, layout: Layout) -> Column:
        """One operand, prepared, with the box's values end to end unless all series share it."""
        if (rule := rule_for(argument, self.operands[argument])) is None:
            return self.request.prepared(self._as_given(argument, box, times, layout))
        axes = sorted(rule.fitted, reverse=True) or ["x"]
        fitted = {axis: self._as_given(axis, box, times, layout) for axis in axes}
        if len(axes) == 2 and isinstance(self.operands["x"], Column):
            rows = np.broadcast_to(np.arange(self.length)[times], self._cut("y", box, times).shape)
            fitted["x"] = fitted["x"].taken(rows.reshape(-1, order=layout))
        return self.request.prepared(ruled(rule, fitted))

    def _as_given(self, argument: str, box: Box, times: slice, layout: Layout) -> Column:
        if isinstance(given := self.operands[argument], Column):
            return given
        values = self._cut(argument, box, times).reshape(-1, order=layout)
        return as_column(values, argument, None, partial(self._locate, box, times, layout))

    def _locate(self, box: Box, times: slice, layout: Layout, index: int) -> Phrase:
        spans = [
            range(size)[part]
            for size, part in zip((*self.grid, self.length), (*box, times), strict=True)
        ]
        sizes = [len(span) for span in spans]
        series, time = np.unravel_index(index, (math.prod(sizes[:-1]), sizes[-1]), order=layout)
        inside = (*(np.unravel_index(series, sizes[:-1]) if box else ()), time)
        position = np.empty(len(sizes), int)
        position[list(self.order)] = np.add(
            [s[i] for s, i in zip(spans, inside, strict=True)], self.corner
        )
        return say.POSITION(index=tuple(position.tolist()))
