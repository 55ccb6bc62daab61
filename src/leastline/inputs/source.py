"""`RowSource`: whatever a caller passed, as batches of plain columns in partitions."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from leastline.errors import InputError
from leastline.inputs.column import Locate, row_index
from leastline.inputs.convert import library
from leastline.inputs.keywords import SERIAL, Stderr
from leastline.inputs.points import Points, concatenated
from leastline.inputs.request import Request, column_of
from leastline.inputs.streams import Chooser, Sifted, Stream, as_stream
from leastline.messages import Phrase, fitting
from leastline.messages import cluster as say

type Accumulate[S] = Callable[[Iterable[Points]], S]  # Takes the batches of one partition.
type Merge[S] = Callable[[Sequence[S]], S]


class RowSource(ABC):
    __slots__ = ()

    repeatable: bool  # Whether the rows can be had again, in this process.
    in_memory = False
    scattered = False  # Whether the rows stay with workers, where `reduce` can go again.

    @abstractmethod
    def batches(self) -> Generator[Points]:
        """At least one batch, in order. Close it, if it is left before its end."""

    def reduce[S](
        self, accumulate: Accumulate[S], merge: Merge[S], *, in_ticks: bool = False
    ) -> tuple[S, Points]:
        """Each partition accumulated where it lies, merged; and points of the kind it held.

        Results that are `in_ticks` can be merged only if all partitions store x as those points do.
        """
        latest: list[Points] = []

        def watched(batches: Iterator[Points]) -> Iterator[Points]:
            for rows in batches:
                latest[:] = [rows]
                yield rows

        with closing(self.batches()) as batches:
            return accumulate(watched(batches)), latest[0]

    def whole(self) -> Points:
        with closing(self.batches()) as batches:
            return concatenated(list(batches))

    def check_second_pass(self, stderr: Stderr) -> None:
        """Refuse rows that cannot be read again, or not in order, if these errors need that."""
        if stderr == "classical" or self.repeatable:
            return
        if not self.scattered:
            raise InputError(fitting.NEEDS_SECOND_PASS(stderr=stderr))
        if stderr in SERIAL:
            raise InputError(fitting.NEEDS_ROWS_IN_ORDER(stderr=stderr))


def source_of(request: Request) -> RowSource:
    if "dask" in sys.modules:
        given = request.y, request.x, request.data, request.weights, request.sigma
        if "dask" in map(library, given):
            from leastline.inputs.partitions import Partitioned

            return Partitioned(request)
    if request.data is not None and (stream := as_stream(request.data)) is not None:
        return Streamed(request, stream)
    return InMemory(rows_of(request, request.data))


def rows_of(request: Request, table: object, start: int = 0, locate: Locate = row_index) -> Points:
    """The batch that a request means in one table. Every batch of every source is made here."""
    kept = None
    plain = table is None and request.where is None and request.weighting is None
    if not plain and request.find_formulas(table) and not request.only_rule:
        from leastline.inputs.formulas.applied import Application

        applied = Application(request, table, start, locate)
        if isinstance(table, Sifted):
            applied = replace(applied, typed=table.typed, kept=table.kept, gathered=True)
        applied = applied.narrowed()
        request, table, kept = applied.as_request(), None, applied.kept
        locate = locate if kept is None else kept.locate
    points = request.points(table, start, locate)
    points.kept = kept
    if request.by is not None:
        from leastline.inputs.group_keys import keys_of

        points.keys = keys_of(request.by, table, points.anchor)
    if request.on is not None:
        points.on = column_of(request.on, "on", table, locate)
    return points


class InMemory(RowSource):
    """One batch, which refers to the caller's own memory."""

    __slots__ = ("_rows",)
    repeatable = in_memory = True

    def __init__(self, rows: Points) -> None:
        self._rows = rows

    def batches(self) -> Generator[Points]:
        yield self._rows

    def whole(self) -> Points:
        return self._rows


class Streamed(RowSource):
    """A stream, of which one batch is in memory. It is one partition, unless workers read it."""

    def __init__(self, request: Request, table: Stream | Chooser) -> None:
        self._request = request
        if isinstance(table, Chooser):
            self._stream, self._names = table.choose(request.loose_names()), []
        else:
            self._stream, self._names = table, request.columns_to_read(table.names)

    @property
    def repeatable(self) -> bool:  # type: ignore[override]
        return self._stream.repeatable

    @property
    def scattered(self) -> bool:  # type: ignore[override]
        return self._stream.workers is not None

    def batches(self) -> Generator[Points]:
        start, stream = 0, self._stream
        with closing(stream.batches(self._names)) as tables:
            for table in tables:
                self._request.rename(stream.labels)
                rows = rows_of(self._request, table, start, partial(_locate, stream, start))
                rows.table, rows.exact = table, isinstance(table, Sifted) and table.exact
                start += rows.input_rows
                yield rows

    def reduce[S](
        self, accumulate: Accumulate[S], merge: Merge[S], *, in_ticks: bool = False
    ) -> tuple[S, Points]:
        if self._stream.workers is None:
            return super().reduce(accumulate, merge)
        with closing(self.batches()) as batches:
            sample = next(batches)
        request = replace(self._request, data=None)
        request.check_unnumbered()
        parts = self._stream.workers(partial(_reduced, request, accumulate, merge))
        if in_ticks and {x for _, x in parts} - {sample.x.scale}:
            raise InputError(say.UNLIKE_FILES())
        return merge([part for part, _ in parts]), sample


def _reduced[S](
    request: Request, accumulate: Accumulate[S], merge: Merge[S], part: Stream
) -> tuple[S, object]:
    result, sample = Streamed(replace(request), part).reduce(accumulate, merge)
    return result, sample.x.scale


def _locate(stream: Stream, start: int, index: int) -> Phrase:
    return stream.locate(start + index)
