"""`Request`: the arguments of a fit, as the caller gave them, and the `Points` that they mean."""

import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Integral, Number
from typing import Any

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import Column, row_index
from leastline.inputs.convert import as_column, library
from leastline.inputs.keywords import Log, Missing, Weighting, check_choice
from leastline.inputs.labels import check_paired, implied_x, index_of
from leastline.inputs.points import WEIGHT_RULES, Points, logarithm, reciprocal, scaled
from leastline.inputs.quantity_units import sigma_factor, without_unit
from leastline.inputs.streams import Stream, as_stream
from leastline.messages import Phrase
from leastline.messages import inputs as say
from leastline.messages.text import listed, quoted

Locate = Callable[[int], Phrase]


@dataclass(slots=True)
class Request:
    x: Any
    y: Any
    data: Any = None
    weights: Any = None
    sigma: Any = None
    missing: Missing = "drop"
    log: Log | None = None
    partitioned: bool = field(init=False)  # Whether the rows are in Dask collections.

    def __post_init__(self) -> None:
        given = self.y, self.x, self.data, self.weights, self.sigma
        self.partitioned = "dask" in sys.modules and "dask" in map(library, given)
        if self.missing != "drop":
            check_choice("missing", self.missing, ("drop", "raise"))
        if self.log is not None:
            check_choice("log", self.log, ("x", "y", "xy", None))
        if self.sigma is not None:
            if self.weights is not None:
                raise InputError(say.WEIGHTS_AND_SIGMA())
            if self.log in ("y", "xy"):
                raise InputError(say.SIGMA_WITH_LOG())
        if (
            self.data is not None
            and not self.partitioned
            and (stream := as_stream(self.data)) is not None
        ):
            self.data = stream

    @property
    def streamed(self) -> bool:
        return self.data is not None and isinstance(self.data, Stream)

    @property
    def repeatable(self) -> bool:
        """Whether the rows can be had again, here and all at once."""
        return bool(self.data.repeatable) if self.streamed else not self.partitioned

    @property
    def weighting(self) -> Weighting | None:
        return "sigma" if self.sigma is not None else None if self.weights is None else "weights"

    @property
    def library(self) -> str:
        """The frame library that the caller uses, if any."""
        found = (library(value) for value in (self.data, self.y, self.x))
        return next((name for name in found if name not in ("", "numpy")), "")

    def headers(self, x_name: str | None, y_name: str | None) -> tuple[str | None, str | None]:
        """The names that picked columns out of a table, and so can be trusted for a unit.

        A Series' own name cannot, since 1 / T keeps the name of T.
        """
        return (
            x_name if isinstance(self.x, str) else None,
            y_name if isinstance(self.y, str) else None,
        )

    def batches(self, extra: Mapping[str, str] = {}) -> Iterator[tuple[Points, Any]]:
        """Each batch as points, and as a table with the `extra` columns. Memory is one batch."""
        if not self.streamed:
            yield self.points(self.data), self.data
            return
        names = list(dict.fromkeys(self.column_names(self.data.names, extra)))
        start = 0
        for frame in self.data.batches(names):
            points = self.points(frame, start, partial(_locate, self.data, start))
            yield points, frame
            start += len(points)

    def column_names(self, names: Any, extra: Mapping[str, str] = {}) -> Iterator[str]:
        """The columns to read from a table that is not in memory, out of its `names`."""
        given = {"x": self.x, "y": self.y, "weights": self.weights, "sigma": self.sigma, **extra}
        known = dict.fromkeys(names)
        for argument, value in given.items():
            if value is None and argument != "y":
                continue
            if is_rule(argument, value, known) or is_constant(argument, value, known):
                continue
            if not isinstance(value, str):
                raise InputError(say.STREAM_NEEDS_NAMES(argument=argument))
            if value not in known:
                raise _no_such_column(value, argument, names)
            if list(names).count(value) > 1:
                raise InputError(say.REPEATED_COLUMN(name=quoted(value), argument=argument))
            yield value

    def points(self, table: Any, start: int = 0, locate: Locate = row_index) -> Points:
        """The points of one table in memory, whose first row is row `start` of the whole."""
        y = column_of(self.y, "y", table, locate)
        if self.x is None:
            x = implied_x(index_of(y.labels), range(start, start + y.length))
            x.locate = locate
        else:
            x = column_of(self.x, "x", table, locate)
        w = self._weights(x, y, table, locate)
        if w is not None or x.length != y.length or x.labels is not None:
            check_paired([x, y] if w is None else [x, y, w])
        if w is not None or self.log is not None or y.kind != "number":
            x, y, w = self.prepared(x), self.prepared(y), w and self.prepared(w)
        return Points(x, y, w, self.weighting, self.log, self.missing == "raise")

    def prepared(self, column: Column) -> Column:
        """A column as the line is fitted to it: after any logarithm, and sigma as weights."""
        if column.kind != "number" and column.argument != "x":
            raise InputError(say.ONLY_X_IS_TIME(column=column.title))
        if column.argument == "sigma":
            return reciprocal(column, 2, "1/sigma^2")
        return logarithm(column) if column.argument in (self.log or "") else column

    def _weights(self, x: Column, y: Column, table: Any, locate: Locate) -> Column | None:
        argument = self.weighting
        if argument is None:
            return None
        given = getattr(self, argument)
        if is_rule(argument, given, table):
            source, power = WEIGHT_RULES[given]
            return replace(reciprocal(x if source == "x" else y, power, given), argument=argument)
        numbers, unit = without_unit(given)
        if is_constant(argument, numbers, None if unit else table):
            w = column_of(np.broadcast_to(numbers, y.length), argument, table, locate)
            w.unit = unit
        else:
            w = column_of(given, argument, table, locate)
        return scaled(w, sigma_factor(w.unit, y.unit)) if argument == "sigma" else w


def is_rule(argument: str, given: Any, table: Any) -> bool:
    """Whether this is a rule such as weights="1/x", and not the name of a column."""
    rule = argument == "weights" and isinstance(given, str) and given in WEIGHT_RULES
    return rule and not has_column(table, given)


def is_constant(argument: str, given: Any, table: Any) -> bool:
    """Whether this is one weight or sigma for all rows, and not the number that names a column."""
    one = isinstance(given, Number) or getattr(given, "shape", None) == ()
    named = isinstance(given, Integral) and has_column(table, given)
    return argument in ("weights", "sigma") and one and not named


def values_of(given: Any, argument: str, table: Any) -> Any:
    """The values that an argument stands for: itself, or the column of `table` that it names."""
    if table is None:
        if isinstance(given, str):
            raise InputError(say.NAME_WITHOUT_DATA(argument=argument, name=quoted(given)))
        return given
    if not isinstance(given, str | Integral):
        return given
    names = _names(table)
    if given in names:
        if not getattr(names, "is_unique", False) and list(names).count(given) > 1:
            raise InputError(say.REPEATED_COLUMN(name=quoted(given), argument=argument))
        return table[given]
    if library(table) == "pandas" and given in table.index.names:
        return table.index.get_level_values(given)
    raise _no_such_column(given, argument, names)


def column_of(given: Any, argument: str, table: Any, locate: Locate = row_index) -> Column:
    name = given if isinstance(given, str) else None
    return as_column(values_of(given, argument, table), argument, name, locate)


def has_column(table: Any, name: Any) -> bool:
    return table is not None and name in _names(table)


def _names(table: Any) -> Any:
    if library(table) == "xarray" and hasattr(table, "variables"):
        return table.variables
    if isinstance(table, Mapping):
        return table
    if names := getattr(getattr(table, "dtype", None), "names", None):
        return names
    for attribute in "column_names", "columns":
        if hasattr(type(table), attribute):
            return getattr(table, attribute)
    raise InputError(say.NOT_A_TABLE(found=type(table).__name__))


def _no_such_column(name: Any, argument: str, names: Any) -> InputError:
    known = listed(list(names))
    return InputError(say.NO_SUCH_COLUMN(name=quoted(name), argument=argument, names=known))


def _locate(stream: Stream, start: int, index: int) -> Phrase:
    return stream.locate(start + index)
