"""The passes over a source, for one line or for groups: accumulate and merge; then read again."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing

from leastline.errors import InputError
from leastline.inputs.points import Points
from leastline.inputs.source import RowSource
from leastline.messages import fitting as say


class Summing[S](ABC):
    """How rows become sums of type S. It is sent to wherever the rows are."""

    in_ticks = True  # Whether the sums count times as they are stored, and not in days.

    @abstractmethod
    def parts(self, rows: Points) -> list[S]:
        """The sums of one batch, in any number of parts."""

    @abstractmethod
    def merge(self, parts: Sequence[S]) -> S: ...

    def size(self, part: S) -> int:
        """What it costs to merge a part."""
        return 1

    def over(self, source: RowSource) -> tuple[S, Points]:
        """The first pass: the sums of all the rows, and points of the kind that were read."""
        if source.in_memory:
            return self.merge(self.parts(rows := source.whole())), rows
        return source.reduce(self._accumulate, self.merge, in_ticks=self.in_ticks)

    def again(self, source: RowSource, same: Callable[[S], bool]) -> Generator[Points]:
        """A later pass. After the last batch, it is refused unless the sums are the `same`."""
        waiting: list[S] = []
        with closing(source.batches()) as batches:
            for rows in batches:
                waiting = self._tidied(waiting) + self.parts(rows)
                yield rows
        if not same(self.merge(waiting)):
            raise InputError(say.ROWS_CHANGED())

    def unchanged(self, rows: Points, same: Callable[[S], bool]) -> bool:
        """Whether rows in memory, which their owner may have written to, have the `same` sums."""
        try:
            return same(self.merge(self.parts(rows)))
        except InputError:
            return False

    def _accumulate(self, batches: Iterable[Points]) -> S:
        waiting: list[S] = []
        for rows in batches:
            waiting = self._tidied(waiting) + self.parts(rows)
        return self.merge(waiting)

    def _tidied(self, waiting: list[S]) -> list[S]:
        """Merging costs as much as the lines so far, so it waits until as many more have come."""
        if len(waiting) > 1 and sum(map(self.size, waiting[1:])) >= self.size(waiting[0]):
            return [self.merge(waiting)]
        return waiting
