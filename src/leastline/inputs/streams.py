"""Tables that arrive in batches, so that memory does not grow with their length."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from leastline.inputs.column import row_index
from leastline.inputs.convert import library
from leastline.messages import Phrase

_BATCH_ROWS = 1 << 20


class Stream(ABC):
    """What `data=` needs of a table that is read in batches."""

    names: Sequence[str]
    repeatable: bool  # Whether `batches` can be called again.

    @abstractmethod
    def batches(self, names: Sequence[str]) -> Iterator[Any]:
        """At least one frame or mapping of these columns. Times keep one tick throughout."""

    def locate(self, index: int) -> Phrase:
        """How a message points at a row, counted from 0 across the batches."""
        return row_index(index)


def as_stream(data: Any) -> Stream | None:
    """`data` as a stream, or None if it is a table in memory."""
    if isinstance(data, Stream):
        return data
    if library(data) == "polars" and hasattr(data, "collect_schema") and not hasattr(data, "rows"):
        return _LazyFrame(data)
    in_memory = library(data) in ("pandas", "polars") or hasattr(data, "column_names")
    return _ArrowStream(data) if hasattr(data, "__arrow_c_stream__") and not in_memory else None


class _LazyFrame(Stream):
    repeatable = True

    def __init__(self, frame: Any) -> None:
        self._frame = frame
        self.names = frame.collect_schema().names()

    def batches(self, names: Sequence[str]) -> Iterator[Any]:
        import polars as pl

        chosen = self._frame.select(pl.nth([self.names.index(name) for name in names]))
        empty = True
        for batch in chosen.collect_batches(chunk_size=_BATCH_ROWS):
            empty = False
            yield batch
        if empty:
            yield pl.DataFrame(schema=chosen.collect_schema())


class _ArrowStream(_LazyFrame):
    repeatable = False

    def __init__(self, source: Any) -> None:
        import polars as pl

        super().__init__(pl.scan_arrow_c_stream(source))
