"""`Kept`: the rows that `where` keeps, and their places among all the rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.inputs.column import Column, Locate, Stored
from leastline.messages import Phrase

Indexes = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Kept:
    indexes: Indexes  # Rising.
    total: int
    locate_any: Locate  # Takes an index among all the rows.
    all_labels: Any = None

    def locate(self, index: int) -> Phrase:
        return self.locate_any(int(self.indexes[index]))

    @cached_property
    def labels(self) -> Any:
        labels = self.all_labels
        return None if labels is None else getattr(labels, "iloc", labels)[self.indexes]

    def column(self, column: Column) -> Column:
        """The kept rows of a column, which are gathered only as they are read."""
        fetch, length = partial(_gathered, column, self.indexes), len(self.indexes)
        return replace(
            column, length=length, fetch=fetch, in_place=False, labels=None, locate=self.locate
        )

    def span(self, rows: slice) -> tuple[slice, Indexes]:
        """The stretch of all the rows that holds these kept ones, and their places in it."""
        return _span(self.indexes[rows])


def joined_kept(batches: Sequence[Kept]) -> Kept:
    starts = np.cumsum([0, *(kept.total for kept in batches)]).tolist()
    indexes = np.concatenate([k.indexes + start for k, start in zip(batches, starts, strict=False)])
    return Kept(indexes, starts[-1], batches[0].locate_any)


def _span(indexes: Indexes) -> tuple[slice, Indexes]:
    first, last = sorted(indexes[[0, -1]].tolist()) if len(indexes) else (0, -1)
    return slice(first, last + 1), indexes - first


def _gathered(column: Column, indexes: Indexes, rows: slice) -> Stored:
    places = indexes[rows]
    if len(places) and places[-1] - places[0] == len(places) - 1:  # None is left out here.
        return column.fetch(slice(int(places[0]), int(places[-1]) + 1))
    span, places = (slice(None), places) if column.in_place else _span(places)
    values, gaps = column.fetch(span)
    return values.take(places, mode="clip"), None if gaps is None else gaps[places]
