"""`Kept`: the rows that `where` keeps, and their places among all the rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.inputs.column import Column, Floats, Locate, Stored
from leastline.messages import Phrase

Indexes = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Kept:
    flags: NDArray[np.bool_]  # For all the rows.
    locate_any: Locate  # Takes an index among all the rows.
    all_labels: Any = None

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.flags))

    @cached_property
    def indexes(self) -> Indexes:
        return np.flatnonzero(self.flags)

    @cached_property
    def _run(self) -> range | None:
        """The rows, if none is left out between them."""
        first = int(self.flags.argmax()) if self.count else 0
        unbroken = self.flags[first : first + self.count].all()
        return range(first, first + self.count) if unbroken else None

    def locate(self, index: int) -> Phrase:
        return self.locate_any(int(self.indexes[index]))

    @cached_property
    def labels(self) -> Any:
        labels = self.all_labels
        return None if labels is None else getattr(labels, "iloc", labels)[self.indexes]

    def column(self, column: Column) -> Column:
        """The kept rows of a column, which are gathered only as they are read."""
        column, run = replace(column, labels=None), self._run
        fetch = (
            partial(_gathered, column, self.indexes) if run is None else partial(_cut, column, run)
        )
        in_place = column.in_place and run is not None
        return replace(
            column, length=self.count, fetch=fetch, in_place=in_place, locate=self.locate
        )

    def spread(self, values: Floats) -> Floats:
        """Values of the kept rows among all the rows, with NaN for the others."""
        spread = np.full((len(self.flags), *values.shape[1:]), np.nan)
        spread[self.indexes] = values
        return spread

    def span(self, rows: slice) -> tuple[slice, Indexes]:
        """The stretch of all the rows that holds these kept ones, and their places in it."""
        return _span(self.indexes[rows])


def joined_kept(batches: Sequence[Kept]) -> Kept:
    return Kept(np.concatenate([kept.flags for kept in batches]), batches[0].locate_any)


def _span(indexes: Indexes) -> tuple[slice, Indexes]:
    first, last = sorted(indexes[[0, -1]].tolist()) if len(indexes) else (0, -1)
    return slice(first, last + 1), indexes - first


def _cut(column: Column, run: range, rows: slice) -> Stored:
    part = run[rows]
    return column.fetch(slice(part.start, part.stop, part.step))


def _gathered(column: Column, indexes: Indexes, rows: slice) -> Stored:
    span, places = (slice(None), indexes[rows]) if column.in_place else _span(indexes[rows])
    values, gaps = column.fetch(span)
    return values.take(places, mode="clip"), None if gaps is None else gaps[places]
