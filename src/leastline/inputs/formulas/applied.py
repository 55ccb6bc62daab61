"""A request's formulas and `where`, worked out on one table in memory."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from numbers import Integral
from typing import Any

from leastline.errors import InputError
from leastline.inputs.column import ALL, Column, Locate
from leastline.inputs.convert import as_column, library
from leastline.inputs.formulas.over_columns import Formula
from leastline.inputs.formulas.rowwise import BoundFormula, Truths
from leastline.inputs.formulas.strings import is_text
from leastline.inputs.group_keys import Key, Values, as_key, keys_of
from leastline.inputs.kept import Kept
from leastline.inputs.labels import check_paired, implied_x, index_of, outline
from leastline.inputs.request import Request, column_names, values_of
from leastline.inputs.ticks import times_of
from leastline.messages import formulas as say
from leastline.messages.text import quoted


@dataclass
class Application:
    """The request's columns on all the rows of a table, or on those that are `kept`."""

    request: Request  # With its `formulas` found.
    table: object
    start: int
    locate: Locate
    typed: Collection[str] = ()  # The columns that the table knows to hold typed numbers.
    kept: Kept | None = None
    gathered: bool = False  # Whether the table holds only the kept rows.
    lenient: bool = False  # Whether a formula with no value gives NaN, in place of an error.
    given: dict[str, object] = field(default_factory=dict)  # The request's arguments.
    _columns: dict[str, Column] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        arguments = self.given or self.request.arguments(self.table)
        self.given = {name: _rereadable(values, name) for name, values in arguments.items()}

    def narrowed(self) -> Application:
        """The same with the rows that `where` keeps."""
        anchor = self._anchor()
        if self.request.where is None or self.gathered:
            return self
        return replace(self, kept=Kept(self.holds(), self.locate, anchor.labels))

    def holds(self, *, negated: bool = False) -> Truths:
        """Where `where` is true, or false. It is neither where it lacks a value."""
        formula = self.request.formulas["where"]
        return formula.keeps(self._bound(formula), negated=negated)

    def as_request(self) -> Request:
        """The request with values in place of all its names and formulas."""
        request, given = self.request, self.given
        columns = {name: self.column(name) for name in given if not name.startswith("by")}
        keys = [self.key(name) for name in given if name.startswith("by")]
        plain: dict[str, Any] = {**columns, "by": keys or None}
        return replace(request, **plain, data=None, where=None)

    def column(self, argument: str) -> Column:
        if argument not in self._columns:
            self._columns[argument] = self._column(argument)
        return self._columns[argument]

    def _column(self, argument: str) -> Column:
        formula, given = self.request.formulas.get(argument), self.given[argument]
        if formula is not None and formula.tree.op != "name":
            column = formula.column(self._bound(formula))
            column.labels = None if self.kept else self._anchor().labels
            return column
        if given is None and argument == "x":
            anchor = self._anchor()
            rows = range(self.start, self.start + anchor.length)
            return self._kept(implied_x(index_of(self._y_labels(anchor)), rows), "x", None)
        name = formula.tree.value if formula else given if isinstance(given, str) else None
        values = self._named(str(name)) if formula else values_of(given, argument, self.table)
        return self._kept(values, argument, name)

    def key(self, argument: str) -> Key:
        formula, given = self.request.formulas.get(argument), self.given[argument]
        if formula is not None and formula.tree.op != "name":
            return as_key(formula.label, _as_keys(self.column(argument)))
        given = formula.tree.value if formula else given
        (key,) = keys_of(given, self.table, self._anchor())
        if self.kept is None or self.gathered:
            return key
        return replace(key, length=self.kept.count, fetch=partial(_keys_at, key, self.kept))

    def _bound(self, formula: Formula) -> BoundFormula:
        raw = {name: self._named(name) for name in formula.uses}
        typed = [name for name in raw if name in self.typed or _holds_decimals(raw[name])]
        columns = {
            name: values
            if self.kept is None and is_text(values)
            else self._kept(values, formula.role, name)
            for name, values in raw.items()
        }
        quantities = [c for c in columns.values() if isinstance(c, Column) and c.unit]
        if len({c.unit.name for c in quantities if c.unit}) > 1:
            raise InputError(say.UNLIKE_QUANTITIES(formula=quoted(formula.text)))
        first = self.start + 1
        numbers: Any = range(first, first + self._anchor().length)
        if self.kept is not None:  # Only `row` needs more than their count.
            numbers = self.kept.indexes + first if formula.counts_rows else range(self.kept.count)
        batch = formula.bound(
            columns,
            numbers,
            fitted={axis: self.column(axis) for axis in formula.fitted},
            typed=typed,
            locate=self.locate if self.kept is None else self.kept.locate,
        )
        batch.lenient = self.lenient
        return batch

    def _kept(self, values: Any, argument: str, name: str | None) -> Column:
        kept = self.kept
        if kept is None or self.gathered:
            return as_column(values, argument, name, kept.locate if kept else self.locate)
        if _holds_objects(values):  # Those that are left out need not be numbers.
            objects = list(values.to_numpy() if library(values) == "xarray" else values)
            own = getattr(values, "name", None)
            name = own if name is None and isinstance(own, str) else name
            return as_column([objects[i] for i in kept.indexes], argument, name, kept.locate)
        return kept.column(as_column(values, argument, name, self.locate))

    def _named(self, name: str) -> Any:
        own = next(n for n in column_names(self.table, levels=True) if str(n) == name)
        return values_of(own, "data", self.table)

    def _y_labels(self, anchor: Column) -> object:
        if "y" in self.request.formulas:
            return anchor.labels
        return values_of(self.given["y"], "y", self.table)

    def _anchor(self) -> Column:
        """The length and the labels of the table's rows, which all that is used must share."""
        if "anchor" not in self._columns:
            formulas, outlines = self.request.formulas, []
            for argument, given in self.given.items():
                if given is not None and argument not in formulas:
                    name = given if isinstance(given, str) else None
                    values = values_of(given, argument.partition("[")[0], self.table)
                    outlines.append(_outline(values, argument, name))
            for argument, formula in formulas.items():
                outlines += [_outline(self._named(n), argument, n) for n in formula.uses]
            if not outlines:  # The formulas use nothing but `row`.
                first = next(iter(column_names(self.table)))
                outlines.append(_outline(self._named(str(first)), "y", None))
            check_paired(outlines)
            labelled = (each for each in outlines if each.labels is not None)
            self._columns["anchor"] = next(labelled, outlines[0])
        return self._columns["anchor"]


def _rereadable(values: Any, argument: str) -> object:
    """Values that can be measured and then read, as an iterator's cannot."""
    if values is None or hasattr(values, "__len__") or isinstance(values, Column | Integral):
        return values
    return as_key("key", values) if argument.startswith("by") else as_column(values, argument)


def _outline(values: Any, argument: str, name: str | None) -> Column:
    """A column's length and labels, whatever it holds."""
    if isinstance(values, Column):
        return values
    is_sized = hasattr(values, "__len__")
    if library(values) == "dask" or getattr(values, "ndim", 1) != 1 or not is_sized:
        return as_column(values, argument, name)
    return outline(values, argument, len(values), name)


def _holds_objects(values: object) -> bool:
    return isinstance(values, list | tuple) or str(getattr(values, "dtype", "")) == "object"


def _holds_decimals(values: Any) -> bool:
    if _holds_objects(values):
        return not {Decimal, Fraction}.isdisjoint(map(type, values))
    return "decimal" in str(getattr(values, "dtype", getattr(values, "type", ""))).lower()


def _keys_at(key: Key, kept: Kept, rows: slice) -> Values:
    span, places = kept.span(rows)
    return key.fetch(span)[places]


def _as_keys(column: Column) -> Values:
    values, gaps = column.fetch(ALL)
    if values.dtype.kind != "i":
        return column.floats()
    if column.kind != "number":
        return times_of(column)
    if gaps is None or not gaps.any():
        return values
    import polars as pl

    return pl.Series(values).set(pl.Series(gaps), None)
