"""`Request`: the arguments of a fit, as the caller gave them, and the `Points` that they mean."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from numbers import Integral, Number
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import Column, Locate, row_index
from leastline.inputs.convert import as_column, library
from leastline.inputs.keywords import Log, Missing, Stderr, Weighting, check_choice, check_count
from leastline.inputs.labels import check_paired, implied_x, index_of
from leastline.inputs.points import Points, logarithm, scaled, sigma_as_weights
from leastline.inputs.quantity_units import sigma_factor, without_unit
from leastline.inputs.streams import Chooser, Sifted, loose_name
from leastline.inputs.ticks import Per
from leastline.messages import fitting
from leastline.messages import formulas as say_formulas
from leastline.messages import inputs as say
from leastline.messages.text import listed, quoted, split_unit

if TYPE_CHECKING:
    from leastline.inputs.formulas.over_columns import Formula

Names = tuple[str | None, str | None]  # Of x and y.


@dataclass(slots=True)
class Request:
    x: object
    y: Any
    data: object = None
    weights: object = None
    sigma: object = None
    missing: Missing = "drop"
    log: Log | None = None
    where: str | None = None
    labels: Names | None = None
    per: Per | None = None
    through_origin: bool = False
    stderr: Stderr = "classical"
    lags: int | None = None
    by: object = None
    on: object = None
    formulas: dict[str, "Formula"] = field(default_factory=dict)  # Once a table is seen.
    weighting: Weighting | None = field(init=False)

    def __post_init__(self) -> None:
        if self.stderr != "classical":
            check_choice("stderr", self.stderr, get_args(Stderr))
        if self.lags is not None:
            check_count("lags", self.lags, 0)
            if self.stderr != "newey-west":
                raise InputError(fitting.LAGS_WITHOUT_NEWEY_WEST())
        if self.where is not None and not isinstance(self.where, str):
            raise InputError(say_formulas.NOT_A_CONDITION(found=type(self.where).__name__))
        if self.labels is not None:
            pair = self.labels if isinstance(self.labels, list | tuple) else ()
            if [isinstance(label, str | None) for label in pair] != [True, True]:
                raise InputError(say_formulas.NOT_TWO_LABELS())
        if self.missing != "drop":
            check_choice("missing", self.missing, ("drop", "raise"))
        if self.log is not None:
            check_choice("log", self.log, ("x", "y", "xy", None))
        self.weighting = None if self.weights is None else "weights"
        if self.sigma is not None:
            self.weighting = "sigma"
            if self.weights is not None:
                raise InputError(say.WEIGHTS_AND_SIGMA())
            if self.log in ("y", "xy"):
                raise InputError(say.SIGMA_WITH_LOG())

    @property
    def library(self) -> str:
        """The frame library that the caller uses, if any."""
        for value in self.data, self.y, self.x:
            if (name := library(value)) not in ("", "numpy"):
                return name
        return ""

    @property
    def only_rule(self) -> "Formula | None":
        """Its one formula, if that gives weights from x and y alone: `points` can work that out."""
        rule = self.formulas.get(str(self.weighting)) if len(self.formulas) == 1 else None
        return None if rule is None or rule.uses or rule.counts_rows else rule

    @property
    def paths(self) -> tuple[str, ...]:
        return self.data.paths if isinstance(self.data, Chooser) else ()

    def names(self, x_name: str | None, y_name: str | None) -> tuple[Names, Names]:
        """What x and y are called, given their columns' names; and which can be trusted for a unit.

        A Series' own name cannot, since 1 / T keeps the name of T.
        """
        headers = (
            x_name if isinstance(self.x, str) else None,
            y_name if isinstance(self.y, str) else None,
        )
        if self.labels is None and not self.formulas:
            return (x_name, y_name), headers
        x_label, y_label = self.labels or (None, None)
        x, y = map(self._trusted, "xy", headers, strict=True)
        return (x_label or x_name, y_label or y_name), (x_label or x, y_label or y)

    def _trusted(self, axis: str, name: str | None) -> str | None:
        formula = self.formulas.get(axis)  # In year(date), "date" is no unit.
        return name if formula is None or split_unit(name or "")[1] == formula.unit else None

    def find_formulas(self, table: object) -> Mapping[str, "Formula"]:
        """Parse `where`, and the strings that name no column of this table."""
        texts = {} if self.where is None else {"where": self.where}
        if table is None:
            if isinstance(given := self.sigma if self.weights is None else self.weights, str):
                texts[str(self.weighting)] = given
        else:
            for argument, given in self.arguments(table).items():
                if isinstance(given, str) and not has_column(table, given):
                    texts[argument] = given
        self.formulas = {}
        if texts:
            from leastline.inputs.formulas.over_columns import formula_for

            names = () if table is None else tuple(map(str, column_names(table, levels=True)))
            found = {name: formula_for(name, text, names) for name, text in texts.items()}
            self.formulas = {name: formula for name, formula in found.items() if formula}
            if where := self.formulas.get("where"):
                self.formulas |= {"where": where.spelling_out(self.formulas)}
        return self.formulas

    def check_unnumbered(self) -> None:
        """Refuse `row` for partitions that do not know how many rows lie before them."""
        for formula in self.formulas.values():
            if formula.counts_rows:
                raise InputError(say_formulas.NO_ROW_NUMBERS(formula=quoted(formula.text)))

    def columns_to_read(self, names: Sequence[str]) -> list[str]:
        """The columns to read from a table that is not in memory, out of its `names`."""
        known = dict.fromkeys(names)
        formulas, chosen = self.find_formulas(known), {}
        for argument, value in self.arguments(known).items():
            if argument in formulas or (value is None and argument == "x"):
                continue
            if not isinstance(value, str):
                raise InputError(say.STREAM_NEEDS_NAMES(argument=argument))
            if value not in known:
                raise _no_such_column(value, argument, names)
            chosen[value] = argument
        chosen |= {name: argument for argument, f in formulas.items() for name in f.uses}
        for name, argument in chosen.items():
            if list(names).count(name) > 1:
                raise InputError(say.REPEATED_COLUMN(name=quoted(name), argument=argument))
        return list(chosen or names[:1])

    def loose_names(self) -> dict[str, str | None]:
        """The same by argument, for a table that matches them itself. An int is a position."""
        positions = dict.fromkeys(v for v in (self.weights, self.sigma) if isinstance(v, Integral))
        given = {name: loose_name(name, v) for name, v in self.arguments(positions).items()}
        return given if self.where is None else given | {"where": self.where}

    def rename(self, labels: Mapping[str, str]) -> None:
        """Take the names that such a table has for those columns."""
        for argument in labels.keys() & {"x", "y", "weights", "sigma", "on"}:
            setattr(self, argument, labels[argument])
        if self.by is not None and labels:
            given = self.arguments({}).items()
            self.by = [labels.get(name, key) for name, key in given if name.startswith("by")]

    def arguments(self, table: object) -> dict[str, object]:
        """The arguments that stand for columns or formulas, with x and y first."""
        given = {"x": self.x, "y": self.y}
        argument = self.weighting
        if argument is not None and not _is_one_value(argument, getattr(self, argument), table):
            given[argument] = getattr(self, argument)
        if isinstance(self.by, str):
            given["by"] = self.by
        elif self.by is not None:
            from leastline.inputs.group_keys import key_columns

            # A batch may have as many rows as `by` has formulas, which are no keys for all that.
            batch = isinstance(table, Sifted) or any(name[:2] == "by" for name in self.formulas)
            keys = key_columns(self.by, table, None if batch else _length(self.y, table))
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
            return sigma_as_weights(column)
        return logarithm(column) if column.argument in (self.log or "") else column

    def _weights(
        self, argument: str, x: Column, y: Column, table: object, locate: Locate
    ) -> Column:
        if rule := self.only_rule:
            fitted = {"x": x, "y": y}
            return rule.column(rule.bound({}, range(y.length), fitted=fitted, locate=locate))
        given = getattr(self, argument)
        numbers, unit = without_unit(given)
        if is_constant(argument, numbers, None if unit else table):
            w = column_of(np.broadcast_to(numbers, y.length), argument, table, locate)
            w.unit = unit
        else:
            w = column_of(given, argument, table, locate)
        return scaled(w, sigma_factor(w.unit, y.unit)) if argument == "sigma" else w


def is_constant(argument: str, given: object, table: object) -> bool:
    """Whether this is one weight or sigma for all rows, and not the number that names a column."""
    one = isinstance(given, Number) or getattr(given, "ndim", None) == 0
    named = isinstance(given, Integral) and has_column(table, given)
    return argument in ("weights", "sigma") and one and not named


def _is_one_value(argument: str, given: object, table: object) -> bool:
    numbers, unit = without_unit(given)
    return is_constant(argument, numbers, None if unit else table)


def _length(y: object, table: Any) -> int | None:
    """The number of rows, where that is known without any work."""
    if table is not None and isinstance(y, str | Integral):
        name = y if has_column(table, y) else next(iter(column_names(table)), None)
        y = None if name is None else table[name]
    return len(y) if isinstance(y, Sized) and library(y) != "dask" else None


def values_of(given: object, argument: str, table: Any) -> Any:
    """The values that an argument stands for: itself, or the column of `table` that it names."""
    if table is None:
        if isinstance(given, str):
            raise InputError(say.NAME_WITHOUT_DATA(argument=argument, name=quoted(given)))
        return given
    if not isinstance(given, str | Integral):
        return given
    names = column_names(table)
    if given in names:
        if not getattr(names, "is_unique", False) and list(names).count(given) > 1:
            raise InputError(say.REPEATED_COLUMN(name=quoted(given), argument=argument))
        return table[given]
    if library(table) == "pandas" and given in table.index.names:
        return table.index.get_level_values(given)
    raise _no_such_column(given, argument, names)


def column_of(given: object, argument: str, table: object, locate: Locate = row_index) -> Column:
    name = given if isinstance(given, str) else None
    values = given if table is None and name is None else values_of(given, argument, table)
    return as_column(values, argument, name, locate)


def has_column(table: object, name: object) -> bool:
    return table is not None and name in column_names(table)


def column_names(table: Any, *, levels: bool = False) -> Any:
    """With `levels`, also the names of a pandas index."""
    if levels and library(table) == "pandas":
        return [*table.columns, *(name for name in table.index.names if name is not None)]
    if library(table) == "xarray" and hasattr(table, "variables"):
        return table.variables
    if type(table).__name__ == "DataFrame":
        return table.columns
    if library(table) == "pyarrow" and hasattr(table, "num_columns"):
        return table.schema.names  # Seven times as quick as `column_names`.
    if isinstance(table, Mapping):
        return table
    if names := getattr(getattr(table, "dtype", None), "names", None):
        return names
    for attribute in "column_names", "columns":
        if hasattr(type(table), attribute):
            return getattr(table, attribute)
    raise InputError(say.NOT_A_TABLE(found=type(table).__name__))


def _no_such_column(name: object, argument: str, names: Iterable[object]) -> InputError:
    from leastline.inputs.names import nearest

    known = list(names)
    close = nearest(str(name), list(map(str, known)))
    hint = say.DID_YOU_MEAN(name=quoted(close)) if close else ""
    fields = {"name": quoted(name), "argument": argument, "names": listed(known), "hint": hint}
    return InputError(say.NO_SUCH_COLUMN(**fields))
