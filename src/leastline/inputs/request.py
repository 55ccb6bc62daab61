"""`Request`: the arguments of a fit, as the caller gave them, and the `Points` that they mean."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Number
from typing import Any

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import Column, Locate, row_index
from leastline.inputs.convert import as_column, library
from leastline.inputs.keywords import Log, Missing, Weighting, check_choice
from leastline.inputs.labels import check_paired, implied_x, index_of
from leastline.inputs.points import (
    WEIGHT_RULES,
    Points,
    logarithm,
    reciprocal,
    ruled_axis,
    ruled_weights,
    scaled,
)
from leastline.inputs.quantity_units import sigma_factor, without_unit
from leastline.inputs.streams import loose_name
from leastline.messages import inputs as say
from leastline.messages.text import listed, quoted


@dataclass(slots=True)
class Request:
    x: object
    y: Any
    data: object = None
    weights: object = None
    sigma: object = None
    missing: Missing = "drop"
    log: Log | None = None
    by: object = None
    on: object = None

    def __post_init__(self) -> None:
        if self.missing != "drop":
            check_choice("missing", self.missing, ("drop", "raise"))
        if self.log is not None:
            check_choice("log", self.log, ("x", "y", "xy", None))
        if self.sigma is not None:
            if self.weights is not None:
                raise InputError(say.WEIGHTS_AND_SIGMA())
            if self.log in ("y", "xy"):
                raise InputError(say.SIGMA_WITH_LOG())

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

    def column_names(self, names: Sequence[str]) -> list[str]:
        """The columns to read from a table that is not in memory, out of its `names`."""
        known, chosen = dict.fromkeys(names), []
        for argument, value in self._columns(known).items():
            if value is None and argument == "x":
                continue
            if not isinstance(value, str):
                raise InputError(say.STREAM_NEEDS_NAMES(argument=argument))
            if value not in known:
                raise _no_such_column(value, argument, names)
            if list(names).count(value) > 1:
                raise InputError(say.REPEATED_COLUMN(name=quoted(value), argument=argument))
            chosen.append(value)
        return list(dict.fromkeys(chosen))

    def loose_names(self) -> dict[str, str | None]:
        """The same by argument, for a table that matches them itself. An int is a position."""
        positions = dict.fromkeys(v for v in (self.weights, self.sigma) if isinstance(v, Integral))
        return {name: loose_name(name, v) for name, v in self._columns(positions).items()}

    def rename(self, labels: Mapping[str, str]) -> None:
        """Take the names that such a table has for those columns."""
        for argument in labels.keys() & {"x", "y", "weights", "sigma", "on"}:
            setattr(self, argument, labels[argument])
        if keys := [label for argument, label in labels.items() if argument.startswith("by")]:
            self.by = keys

    def _columns(self, table: object) -> dict[str, object]:
        """The arguments that stand for columns, with x and y first."""
        given = {"x": self.x, "y": self.y}
        if (argument := self.weighting) is not None:
            value = getattr(self, argument)
            if not (is_rule(argument, value, table) or is_constant(argument, value, table)):
                given[argument] = value
        if self.by is not None:
            keys = self.by if isinstance(self.by, list | tuple) else [self.by]
            given |= {"by" if len(keys) == 1 else f"by[{i}]": key for i, key in enumerate(keys)}
        return given if self.on is None else given | {"on": self.on}

    def points(self, table: object, start: int = 0, locate: Locate = row_index) -> Points:
        """The points of one table in memory, whose first row is row `start` of the whole."""
        y = column_of(self.y, "y", table, locate)
        if self.x is None:
            x = implied_x(index_of(y.labels), range(start, start + y.length))
            x.locate = locate
        else:
            x = column_of(self.x, "x", table, locate)
        weighting = self.weighting
        w = None if weighting is None else self._weights(weighting, x, y, table, locate)
        if w is not None or x.length != y.length or x.labels is not None:
            check_paired([x, y] if w is None else [x, y, w])
        if w is not None or self.log is not None or y.kind != "number":
            x, y, w = self.prepared(x), self.prepared(y), w and self.prepared(w)
        return Points(x, y, w, weighting, self.log, self.missing == "raise")

    def prepared(self, column: Column) -> Column:
        """A column as the line is fitted to it: after any logarithm, and sigma as weights."""
        if column.kind != "number" and column.argument != "x":
            raise InputError(say.ONLY_X_IS_TIME(column=column.title))
        if column.argument == "sigma":
            return reciprocal(column, 2, "1/sigma^2")
        return logarithm(column) if column.argument in (self.log or "") else column

    def _weights(
        self, argument: str, x: Column, y: Column, table: object, locate: Locate
    ) -> Column:
        given = getattr(self, argument)
        if is_rule(argument, given, table):
            return ruled_weights(given, x if ruled_axis(given) == "x" else y)
        numbers, unit = without_unit(given)
        if is_constant(argument, numbers, None if unit else table):
            w = column_of(np.broadcast_to(numbers, y.length), argument, table, locate)
            w.unit = unit
        else:
            w = column_of(given, argument, table, locate)
        return scaled(w, sigma_factor(w.unit, y.unit)) if argument == "sigma" else w


def is_rule(argument: str, given: object, table: object) -> bool:
    """Whether this is a rule such as weights="1/x", and not the name of a column."""
    rule = argument == "weights" and isinstance(given, str) and given in WEIGHT_RULES
    return rule and not has_column(table, given)


def is_constant(argument: str, given: object, table: object) -> bool:
    """Whether this is one weight or sigma for all rows, and not the number that names a column."""
    one = isinstance(given, Number) or getattr(given, "ndim", None) == 0
    named = isinstance(given, Integral) and has_column(table, given)
    return argument in ("weights", "sigma") and one and not named


def values_of(given: object, argument: str, table: Any) -> Any:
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


def column_of(given: object, argument: str, table: object, locate: Locate = row_index) -> Column:
    name = given if isinstance(given, str) else None
    return as_column(values_of(given, argument, table), argument, name, locate)


def has_column(table: object, name: object) -> bool:
    return table is not None and name in _names(table)


def _names(table: object) -> Any:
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


def _no_such_column(name: object, argument: str, names: Iterable[object]) -> InputError:
    known = listed(list(names))
    return InputError(say.NO_SUCH_COLUMN(name=quoted(name), argument=argument, names=known))
