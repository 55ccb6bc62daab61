"""A request on Dask collections, as one task for each of their partitions."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import Locate, row_index
from leastline.inputs.convert import as_column, library
from leastline.inputs.group_keys import as_key
from leastline.inputs.labels import check_paired, implied_x, index_of, outline
from leastline.inputs.points import Points
from leastline.inputs.quantity_units import without_unit
from leastline.inputs.request import Request, column_names, values_of
from leastline.inputs.source import Accumulate, Merge, RowSource, rows_of
from leastline.kernels.pool import single_threaded
from leastline.messages import Phrase, inputs
from leastline.messages import cluster as say

if TYPE_CHECKING:
    import dask.array as da
    import dask.dataframe as dd
    import pandas as pd
    from dask.delayed import Delayed


@dataclass(frozen=True)
class Partitioned(RowSource):
    request: Request
    repeatable = False
    scattered = True

    def batches(self) -> Generator[Points]:
        yield rows_of(self.request, self.request.data)  # This refuses Dask's columns by name.

    def reduce[S](
        self, accumulate: Accumulate[S], merge: Merge[S], *, in_ticks: bool = False
    ) -> tuple[S, Points]:
        task, columns = _task_for(self.request, accumulate)
        sample = task.rows([_sample(column) for column in columns])
        task = replace(task, x_scale=sample.x.scale) if in_ticks else task
        each = _map_series if hasattr(columns[0], "divisions") else _map_arrays
        return _combined(list(each(task, columns)), merge).compute()[0], sample


@dataclass(frozen=True)
class Task:
    """What a worker needs, which is none of the data."""

    work: Accumulate[object]
    request: Request  # With None for what comes as a column.
    arguments: tuple[str, ...]  # What each column is: an argument, or "=" and a formula's name.
    keys: dict[str, object]  # The arguments that make up `by`, each with any formula.
    starts: tuple[int, ...] | None  # Each partition's first row, where that is known.
    x_scale: object = None  # What x must have, if it matters.

    def rows(self, columns: Sequence[Any], start: int = 0, locate: Locate = row_index) -> Points:
        given = list(zip(self.arguments, columns, strict=True))
        table = {name[1:]: values for name, values in given if name.startswith("=")}
        arguments = {name: values for name, values in given if not name.startswith("=")}
        by = [arguments.pop(name, key) for name, key in self.keys.items()]
        request = replace(self.request, **arguments, by=by or None)
        return rows_of(request, table or None, start, locate)

    def run(self, number: int, *columns: object) -> object:
        start = 0 if self.starts is None else self.starts[number]
        with single_threaded():  # Dask already runs a task on each core.
            rows = self.rows(columns, start, partial(self._locate, number))
            if self.x_scale not in (None, rows.x.scale) and len(rows):
                raise InputError(inputs.OBJECT_TIMES())
            return self.work([rows])

    def _locate(self, number: int, index: int) -> Phrase:
        if self.starts is None:
            return say.PARTITION_ROW(partition=number, index=index)
        return row_index(self.starts[number] + index)


@dataclass(frozen=True)
class _Part:
    """Some rows of a column that was in memory, as one element of a Dask array."""

    values: object


def _task_for[S](request: Request, work: Accumulate[S]) -> tuple[Task, Sequence[Any]]:
    """The task that does `work` on a partition, and its columns, all partitioned alike."""
    table, formulas = request.data, request.find_formulas(request.data)
    given = request.arguments(table)
    columns = [
        (argument, values_of(given[argument], argument, table))
        for argument in sorted(given, key=lambda name: name != "y")
        if argument not in formulas and (given[argument] is not None or argument == "y")
    ]
    if formulas and table is not None:
        names = {str(name): name for name in column_names(table)}
        used = dict.fromkeys(name for formula in formulas.values() for name in formula.uses)
        for name in used or list(names)[:1]:
            columns.append((f"={name}", values_of(names[name], "data", table)))
    if request.x is None and library(columns[0][1]) != "dask":
        y = as_column(columns[0][1], "y")
        columns.append(("x", implied_x(index_of(y.labels), range(y.length))))

    arguments, values = zip(*columns, strict=True)
    frames = any(hasattr(column, "divisions") for column in values)
    values, starts = (_series if frames else _arrays)(arguments, values)
    if "x" not in arguments and starts is None and not (frames and _has_usable_index(values[0])):
        raise InputError(say.NO_ROW_NUMBERS())
    if starts is None:
        request.check_unnumbered()
    keys = {name: given[name] if name in formulas else None for name in given if name[:2] == "by"}
    sent: dict[str, Any] = {name: None for name in arguments if name in given and name not in keys}
    return Task(work, replace(request, **sent, data=None, by=None), arguments, keys, starts), values


def _combined[S](parts: list["Delayed"], combine: Merge[S]) -> "Delayed":
    """One delayed result from many, in a tree. Each part is a sequence of one result."""
    import dask

    step = dask.delayed(partial(_combine_boxed, combine))
    parts = [step(*parts[i : i + 16]) for i in range(0, len(parts), 16)]
    return parts[0] if len(parts) == 1 else _combined(parts, combine)


def _combine_boxed[S](combine: Merge[S], *boxes: Iterable[S]) -> list[S]:
    return [combine([result for box in boxes for result in box])]


def _series(
    arguments: tuple[str, ...], columns: Sequence["dd.Series"]
) -> tuple[Sequence["dd.Series"], None]:
    for argument, column in zip(arguments, columns, strict=True):
        if getattr(column, "divisions", None) != getattr(columns[0], "divisions", ()):
            raise InputError(say.UNLIKE_PARTITIONS(first="y", second=argument))
    return columns, None


def _has_usable_index(series: "dd.Series") -> bool:
    """An index that restarts in each partition, as after `read_csv`, would give a wrong x."""
    kind = series.index.dtype.kind
    return kind in "fMm" or (kind in "iu" and series.known_divisions)


def _arrays(
    arguments: tuple[str, ...], columns: Sequence[object]
) -> tuple[Any, tuple[int, ...] | None]:
    """Dask arrays with the chunks of the first, and a list of parts for what is in memory."""
    arrays = [_one_column(*pair) for pair in zip(arguments, columns, strict=True)]
    name, first = next(p for p in zip(arguments, arrays, strict=True) if library(p[1]) == "dask")
    lengths = [a.size if library(a) == "dask" else a.length for a in arrays]
    if np.isnan(lengths).any():
        for argument, array in zip(arguments, arrays, strict=True):
            if getattr(array, "numblocks", None) != first.numblocks:
                raise InputError(say.UNLIKE_PARTITIONS(first=name, second=argument))
        return arrays, None
    check_paired(
        [outline(first, name, len(first)), *map(outline, columns, arguments, lengths, strict=True)]
    )
    starts = (0, *accumulate(first.chunks[0]))
    spans = [slice(*ends) for ends in pairwise(starts)]
    return [
        a.rechunk(first.chunks) if library(a) == "dask" else [a.taken(rows) for rows in spans]
        for a in arrays
    ], starts


def _one_column(argument: str, values: Any) -> Any:
    if library(values) != "dask":
        return (
            as_key(str(getattr(values, "name", None) or "key"), values)
            if argument.startswith("by")
            else as_column(values, argument)
        )
    if values.ndim != 1 and values.shape[1:] != (1,):
        raise InputError(inputs.NOT_ONE_COLUMN(column=argument, shape=values.shape))
    return values if values.ndim == 1 else values[:, 0]


def _sample(column: Any) -> object:
    """No values, of the column's kind."""
    if isinstance(column, list):
        return column[0].taken(slice(0))
    own = hasattr(column, "divisions") or without_unit(column._meta)[1]
    return column._meta if own else np.empty(0, column.dtype)


# Both map over blocks, so that Dask fuses making a partition with summing it.
def _map_arrays(task: Task, arrays: Sequence["da.Array"]) -> Any:
    import dask.array as da

    def in_boxes(parts: list[object]) -> "da.Array":
        return da.from_array(np.fromiter(map(_Part, parts), object, len(parts)), 1, name=False)

    arrays = [in_boxes(array) if isinstance(array, list) else array for array in arrays]
    numbers = da.arange(arrays[0].numblocks[0], chunks=1)
    operands = [part for array in (numbers, *arrays) for part in (array, "i")]
    boxes = da.blockwise(
        partial(_boxed, task), "i", *operands, meta=np.empty(0, object), align_arrays=False
    )
    return boxes.to_delayed()


def _map_series(task: Task, columns: Sequence["dd.Series"]) -> Any:
    run = partial(_boxed_series, task)
    boxes = columns[0].map_partitions(
        run, *columns[1:], meta=(None, object), enforce_metadata=False, transform_divisions=False
    )
    return boxes.to_delayed()


def _boxed(task: Task, number: Sequence[int], *columns: Any) -> np.ndarray:
    box = np.empty(1, object)
    columns = tuple(c[0].values if _is_part(c) else c for c in columns)
    box[0] = task.run(int(number[0]), *columns)
    return box


def _is_part(block: object) -> bool:
    return isinstance(block, np.ndarray) and block.shape == (1,) and isinstance(block[0], _Part)


def _boxed_series(task: Task, *columns: object, partition_info: Any = None) -> "pd.Series":
    import pandas as pd

    return pd.Series(_boxed(task, [partition_info["number"]], *columns))
