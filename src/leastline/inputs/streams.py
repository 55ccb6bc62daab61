"""Tables that arrive in batches, so that memory does not grow with their length."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from importlib.util import find_spec
from numbers import Integral
from typing import TYPE_CHECKING, Any, Protocol, cast

from leastline.errors import InputError
from leastline.inputs.column import row_index
from leastline.inputs.convert import library
from leastline.messages import Phrase, read_arguments
from leastline.messages import inputs as say
from leastline.messages.text import quoted

if TYPE_CHECKING:
    import polars as pl

    from leastline.inputs.kept import Kept

Tables = Generator[object]  # Each is a frame, or a mapping of columns.

_BATCH_ROWS = 1 << 20


class Workers(Protocol):
    def __call__[R](self, work: Callable[[Stream], R]) -> list[R]:
        """What `work` makes of each partition of a stream, in other processes."""


class Sifted(dict[str, Any]):
    """A batch of columns from a stream that has seen to `where` itself."""

    kept: "Kept | None" = None
    typed: Collection[str] = ()  # The columns whose numbers are as they were typed.
    exact = False  # Whether the files are so small that even many lines come from exact sums.


class Stream(ABC):
    """What `data=` needs of a table that is read in batches."""

    names: Sequence[str]
    repeatable: bool  # Whether `batches` can be called again.
    labels: Mapping[str, str] = {}  # By argument, the names that a `Chooser` found, once read.
    workers: Workers | None = None

    @abstractmethod
    def batches(self, names: Sequence[str]) -> Tables:
        """At least one frame or mapping of these columns. Times keep one tick throughout."""

    def locate(self, index: int) -> Phrase:
        """How a message points at a row, counted from 0 across the batches."""
        return row_index(index)


class Chooser(ABC):
    """A table that finds its columns itself, and reads each by what it is for."""

    @property
    @abstractmethod
    def paths(self) -> tuple[str, ...]:
        """The files that it reads."""

    @abstractmethod
    def choose(self, names: Mapping[str, str | None]) -> Stream:
        """A stream of the column for each argument. None leaves the choice of x or y open."""

    def __dir__(self) -> list[str]:
        """`choose` is for the rest of leastline, and not for a caller to complete to."""
        return [name for name in super().__dir__() if name != "choose"]


def loose_name(argument: str, given: object) -> str | None:
    """A name or a position, as a `Chooser` takes it."""
    if isinstance(given, bool) or not isinstance(given, str | Integral | None):
        raise InputError(read_arguments.NOT_A_NAME(argument=argument, found=type(given).__name__))
    return None if given is None else str(given)


def as_stream(data: object) -> Stream | Chooser | None:
    """`data` as a stream, or None if it is a table in memory."""
    if isinstance(data, Stream | Chooser):
        return data
    if library(data) == "polars" and hasattr(data, "collect_schema") and not hasattr(data, "rows"):
        return _LazyFrame(data)
    in_memory = library(data) in ("pandas", "polars") or hasattr(data, "column_names")
    if in_memory or not hasattr(data, "__arrow_c_stream__"):
        return None
    # Polars converts a stream's whole schema, and panics at a type that it lacks. So the columns
    # are chosen before it sees them, wherever there is something else to choose them with.
    if "duckdb" in type(data).__module__:
        return _Relation(data)
    return _ArrowStream(data) if find_spec("pyarrow") else _Scan(data)


class _LazyFrame(Stream):
    repeatable = True

    def __init__(self, frame: Any) -> None:
        self._frame = frame
        self.names = frame.collect_schema().names()

    def batches(self, names: Sequence[str]) -> Tables:
        import polars as pl

        chosen = self._frame.select(pl.nth([self.names.index(name) for name in names]))
        empty = True
        for batch in chosen.collect_batches(chunk_size=_BATCH_ROWS):
            empty = False
            yield batch
        if empty:
            yield pl.DataFrame(schema=chosen.collect_schema())


class _Scan(_LazyFrame):
    repeatable = False

    def __init__(self, source: object) -> None:
        import polars as pl

        super().__init__(pl.scan_arrow_c_stream(source))


class _Relation(Stream):
    """A DuckDB relation."""

    repeatable = False

    def __init__(self, relation: Any) -> None:
        self._relation, self.names = relation, relation.columns

    def batches(self, names: Sequence[str]) -> Tables:
        chosen = self._relation.project(", ".join(f"#{self.names.index(n) + 1}" for n in names))
        for name, kind in zip(names, map(str, chosen.types), strict=True):
            if "INTERVAL" in kind or "UNION" in kind:
                raise InputError(say.WRONG_TYPE(column=quoted(name), found=kind))
        scan = _Scan(chosen)
        for batch in scan.batches(scan.names):
            yield dict(zip(names, cast("pl.DataFrame", batch).get_columns(), strict=True))


class _ArrowStream(Stream):
    repeatable = False

    def __init__(self, source: object) -> None:
        import pyarrow as pa

        self._reader = pa.RecordBatchReader.from_stream(source)
        self.names = self._reader.schema.names

    def batches(self, names: Sequence[str]) -> Tables:
        import pyarrow as pa

        schema = pa.schema([self._reader.schema.field(name) for name in names])
        waiting: list[pa.RecordBatch] = []
        rows = 0
        for batch in self._reader:
            if rows >= _BATCH_ROWS:
                yield pa.Table.from_batches(waiting)
                waiting, rows = [], 0
            waiting.append(batch.select(names))
            rows += len(batch)
        yield pa.Table.from_batches(waiting) if waiting else schema.empty_table()
