"""A request on Dask collections, as one task for each of their partitions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from numbers import Number
from typing import Any

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import row_index
from leastline.inputs.convert import library
from leastline.inputs.points import WEIGHT_RULES, Points
from leastline.inputs.request import Request, has_column, values_of
from leastline.kernels.pool import single_threaded
from leastline.messages import Phrase, inputs
from leastline.messages import cluster as say

Work = Callable[[Points, list[Any]], Any]  # Takes one partition's points and key columns.


@dataclass(frozen=True)
class Task:
    """What a worker needs, which is none of the data."""

    work: Work
    settings: dict[str, Any]  # The arguments of `Request` that are not columns.
    arguments: tuple[str, ...]  # What each column is: an argument of `Request`, or "by".
    starts: tuple[int, ...] | None  # Each partition's first row, where that is known.

    def run(self, number: int, *columns: Any) -> Any:
        given = list(zip(self.arguments, columns, strict=True))
        request = Request(**self.settings | {name: v for name, v in given if name != "by"})
        start = 0 if self.starts is None else self.starts[number]
        with single_threaded():  # Dask already runs a task on each core.
            points = request.points(None, start, partial(self._locate, number))
            return self.work(points, [values for name, values in given if name == "by"])

    def _locate(self, number: int, index: int) -> Phrase:
        if self.starts is None:
            return say.PARTITION_ROW(partition=number, index=index)
        return row_index(self.starts[number] + index)


def each_partition(request: Request, work: Work, by: Any = None) -> tuple[list[Any], Points]:
    """The delayed result of `work` on each partition, and points of the same kind but no rows."""
    settings: dict[str, Any] = {"x": None, "missing": request.missing, "log": request.log}
    columns, table = [], request.data
    for argument in "y", "x", "weights", "sigma":
        given = getattr(request, argument)
        rule = isinstance(given, str) and given in WEIGHT_RULES and argument == "weights"
        if (rule and (table is None or not has_column(table, given))) or (
            isinstance(given, Number) and argument in ("weights", "sigma")
        ):
            settings[argument] = given
        elif given is not None or argument == "y":
            columns.append((argument, values_of(given, argument, table)))
    if by is not None:
        several = isinstance(by, list | tuple) and (
            table is not None or all(hasattr(k, "ndim") for k in by[:1])
        )
        columns += [("by", values_of(key, "by", table)) for key in (by if several else [by])]

    arguments, values = zip(*columns, strict=True)
    frames = any(hasattr(column, "divisions") for column in values)
    values, starts = (_series if frames else _arrays)(arguments, values)
    if request.x is None and starts is None and not (frames and _has_usable_index(values[0])):
        raise InputError(say.NO_ROW_NUMBERS())
    samples = [column._meta if frames else np.empty(0, column.dtype) for column in values]
    sample = Task(lambda points, _: points, settings, arguments, None).run(0, *samples)
    task = Task(work, settings, arguments, starts)
    return list((_map_series if frames else _map_arrays)(task, values)), sample


def combined(parts: list[Any], combine: Callable[[list[Any]], Any]) -> Any:
    """One delayed result from many, in a tree. Each part is a sequence of one result."""
    import dask

    step = dask.delayed(partial(_combine_boxed, combine))
    parts = [step(*parts[i : i + 16]) for i in range(0, len(parts), 16)]
    return parts[0] if len(parts) == 1 else combined(parts, combine)


def _combine_boxed(combine: Callable[[list[Any]], Any], *boxes: Any) -> list[Any]:
    return [combine([result for box in boxes for result in box])]


def _series(arguments: tuple[str, ...], columns: tuple[Any, ...]) -> tuple[Any, None]:
    for argument, column in zip(arguments, columns, strict=True):
        if getattr(column, "divisions", None) != getattr(columns[0], "divisions", ()):
            raise InputError(say.UNLIKE_PARTITIONS(first="y", second=argument))
    return columns, None


def _has_usable_index(series: Any) -> bool:
    """An index that restarts in each partition, as after `read_csv`, would give a wrong x."""
    kind = series.index.dtype.kind
    return kind in "fMm" or (kind in "iu" and series.known_divisions)


def _arrays(arguments: tuple[str, ...], columns: tuple[Any, ...]) -> tuple[Any, Any]:
    import dask.array as da

    arrays: list[Any] = [a if library(a) in ("dask", "numpy") else np.asarray(a) for a in columns]
    for argument, array in zip(arguments, arrays, strict=True):
        if array.ndim != 1 and array.shape[1:] != (1,):
            raise InputError(inputs.NOT_ONE_COLUMN(column=argument, shape=array.shape))
    arrays = [array if array.ndim == 1 else array[:, 0] for array in arrays]
    name, first = next(
        pair for pair in zip(arguments, arrays, strict=True) if library(pair[1]) == "dask"
    )
    if any(np.isnan(array.size) for array in arrays):
        for argument, array in zip(arguments, arrays, strict=True):
            if getattr(array, "numblocks", None) != first.numblocks:
                raise InputError(say.UNLIKE_PARTITIONS(first=name, second=argument))
        return arrays, None
    for argument, array in zip(arguments, arrays, strict=True):
        if len(array) != len(first):
            lengths = {"first_length": len(first), "second_length": len(array)}
            raise InputError(inputs.UNEQUAL_LENGTHS(first=name, second=argument, **lengths))
    arrays = [
        a.rechunk(first.chunks)
        if library(a) == "dask"
        else da.from_array(a, first.chunks, name=False)
        for a in arrays
    ]
    return arrays, (0, *accumulate(first.chunks[0]))


# Both map over blocks, so that Dask fuses making a partition with summing it.
def _map_arrays(task: Task, arrays: Any) -> Any:
    import dask.array as da

    numbers = da.arange(arrays[0].numblocks[0], chunks=1)
    operands = [part for array in (numbers, *arrays) for part in (array, "i")]
    boxes = da.blockwise(
        partial(_boxed, task), "i", *operands, meta=np.empty(0, object), align_arrays=False
    )
    return boxes.to_delayed()


def _map_series(task: Task, columns: Any) -> Any:
    run = partial(_boxed_series, task)
    boxes = columns[0].map_partitions(
        run, *columns[1:], meta=(None, object), enforce_metadata=False, transform_divisions=False
    )
    return boxes.to_delayed()


def _boxed(task: Task, number: Any, *columns: Any) -> Any:
    box = np.empty(1, object)
    box[0] = task.run(int(number[0]), *columns)
    return box


def _boxed_series(task: Task, *columns: Any, partition_info: Any = None) -> Any:
    import pandas as pd

    return pd.Series(_boxed(task, [partition_info["number"]], *columns))
