"""`Points`: a batch of rows, with x, y and weight as the line is fitted to them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from leastline.errors import InputError
from leastline.inputs.column import ALL, Column, Floats, Pair, joined
from leastline.inputs.kept import Kept, joined_kept
from leastline.inputs.keywords import Log, Weighting
from leastline.inputs.labels import labelled
from leastline.inputs.quantity_units import NO_UNITS, Units
from leastline.inputs.ticks import Per, in_units
from leastline.messages import Message
from leastline.messages import inputs as say

if TYPE_CHECKING:
    from leastline.inputs.group_keys import Key

Piece = tuple[Pair, Pair, Pair | None]
Room = Sequence[Floats | None] | Floats  # For each column, where to convert its values.


@dataclass(slots=True)
class Points:
    """Columns of equal length, after any logarithm, with sigma turned into weights."""

    x: Column
    y: Column
    w: Column | None = None
    weighting: Weighting | None = None
    log: Log | None = None
    refuse_missing: bool = False
    exact: bool = False  # Whether even many lines are to come from exact sums.
    kept: Kept | None = None  # Where these lie among the input rows, if `where` chose them.
    keys: Sequence["Key"] = ()
    on: Column | None = None
    table: object = None  # For a stream, the columns as it gave them.

    def __len__(self) -> int:
        return self.y.length

    @property
    def columns(self) -> list[Column]:
        return [self.x, self.y] if self.w is None else [self.x, self.y, self.w]

    @property
    def input_rows(self) -> int:
        return self.y.length if self.kept is None else len(self.kept.flags)

    @property
    def labels(self) -> Any:
        if self.kept is not None:
            return self.kept.labels
        return self.x.labels if self.y.labels is None else self.y.labels

    @property
    def anchor(self) -> Column:
        """The column to check others of the same rows against: one with labels, if any has them."""
        for column in self.y, self.x, self.w:
            if column is not None and column.labels is not None:
                return column
        return self.y

    @property
    def units(self) -> Units:
        x, y, w = self.x.unit, self.y.unit, None if self.w is None else self.w.unit
        return Units(x, y, w) if x or y or w else NO_UNITS

    def read(self, rows: slice = ALL, room: Room = (None, None, None)) -> Piece:
        w = None if self.w is None else self.w.read(rows, room[2])
        return self.x.read(rows, room[0]), self.y.read(rows, room[1]), w

    def read_checked(self, rows: slice = ALL) -> Piece:
        """For many lines. An infinite x or y is let through, since it undoes only its own line."""
        piece = self.read(rows)
        if self._may_be_refused:
            self.check(piece, rows, infinite=False)
        return piece

    def check_all(self) -> None:
        """The same check alone. The rows are read only if one could be refused."""
        if self._may_be_refused:
            self.read_checked()

    @property
    def _may_be_refused(self) -> bool:
        return self.w is not None or self.refuse_missing

    def check(self, piece: Piece, rows: slice, *, infinite: bool = True) -> None:
        """Refuse the first of these rows that is infinite, negative in weight, or not allowed."""
        pairs = zip(self.columns, filter(None, piece), strict=True)
        check_values(
            [(c, high) for c, (high, _) in pairs],
            rows,
            missing=self.refuse_missing,
            infinite=infinite,
        )

    def used(self) -> NDArray[np.bool_]:
        """Which rows a fit uses: those that lack nothing and have some weight."""
        used = ~(np.isnan(self.x.read()[0]) | np.isnan(self.y.read()[0]))
        return used if self.w is None else used & (self.w.floats() > 0)

    def used_x(self, per: Per | None) -> Floats:
        """x in the line's units, with NaN for the rows that a fit does not use."""
        x, unit = self.x.floats(), in_units(self.x, per)
        x = x if unit == 1 else x * float(unit)
        whole = self.w is None and not np.isnan(self.y.read()[0].min(initial=0))
        return x if whole else np.where(self.used(), x, np.nan)

    def in_input(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        """The indexes of these rows before `where` left any out."""
        return rows if self.kept is None else self.kept.indexes[rows]

    def per_input_row(self, values: Floats, name: str) -> Any:
        """A value for each of these rows, labelled, with NaN for those that `where` left out."""
        if self.kept is None:
            return labelled(values, self.labels, name)
        return labelled(self.kept.spread(values), self.kept.all_labels, name)

    def taken(self, rows: slice | np.ndarray) -> Points:
        """The x, y and weights of the rows that a slice or an array of indexes picks."""
        x, y, w = self.x.taken(rows), self.y.taken(rows), self.w and self.w.taken(rows)
        return Points(x, y, w, self.weighting, self.log, self.refuse_missing, self.exact)

    def picked(self, rows: np.ndarray) -> Points:
        """A copy of the rows at these indexes, with their labels."""
        points = self.taken(rows)
        if self.labels is not None:
            points.y.labels = getattr(self.labels, "iloc", self.labels)[rows]
        return points


def each_array(piece: Piece, change: Callable[[Floats], Floats]) -> Piece:
    def changed(pair: Pair) -> Pair:
        return change(pair[0]), None if pair[1] is None else change(pair[1])

    return changed(piece[0]), changed(piece[1]), piece[2] and changed(piece[2])


def check_values(
    columns: list[tuple[Column, Floats]], rows: slice, *, missing: bool, infinite: bool
) -> None:
    """Refuse the first bad weight among these values and, if asked, missing or infinite value."""
    faults = []
    for column, values in columns:
        weight = column.argument in ("weights", "sigma")
        tests = [(say.INFINITE, np.isinf(values))] if infinite or weight else []
        if weight:
            tests.append((say.NEGATIVE_WEIGHT, values < 0))
        if missing:
            tests.append((say.MISSING, np.isnan(values)))
        faults += [(int(bad.argmax()), column, text) for text, bad in tests if bad.any()]
    if faults:
        index, column, text = min(faults, key=lambda fault: fault[0])
        raise InputError(text(column=column.title, place=column.locate((rows.start or 0) + index)))


def concatenated(batches: Sequence[Points]) -> Points:
    first = batches[0]
    if len(batches) == 1:
        return first
    from leastline.inputs.group_keys import joined_keys

    x, y, *w = (joined(list(same)) for same in zip(*(b.columns for b in batches), strict=True))
    points = Points(x, y, w[0] if w else None, first.weighting, first.log, first.refuse_missing)
    points.keys = joined_keys([batch.keys for batch in batches])
    if first.kept is not None:
        points.kept = joined_kept([batch.kept for batch in batches if batch.kept])
        for column in points.columns:
            column.locate = points.kept.locate
    if first.on is not None:
        points.on = replace(joined([batch.on for batch in batches if batch.on]), locate=y.locate)
    return points


def logarithm(column: Column) -> Column:
    if column.kind != "number":
        raise InputError(say.LOG_OF_TIME())
    logged = column.mapped(_logarithm)
    logged.unlogged = column
    return logged


def sigma_as_weights(column: Column) -> Column:
    return replace(column.mapped(_inverse_square), unit=None)


def scaled(column: Column, factor: float) -> Column:
    return column if factor == 1 else column.mapped(partial(_scaled, factor))


def _scaled(factor: float, column: Column, rows: slice) -> Floats:
    return column.floats(rows) * factor


def _logarithm(column: Column, rows: slice) -> Floats:
    values = column.floats(rows)
    _refuse_any(values <= 0, values, column, rows, say.NO_LOGARITHM)
    return np.log(values)


def _inverse_square(column: Column, rows: slice) -> Floats:
    values = column.floats(rows)
    with np.errstate(all="ignore"):
        weights: Floats = 1 / values**2
    bad = (values <= 0) | (weights == 0) | (weights == np.inf)
    _refuse_any(bad, values, column, rows, say.NO_WEIGHT)
    return weights


def _refuse_any(
    bad: NDArray[np.bool_],
    values: Floats,
    column: Column,
    rows: slice,
    text: Message,
) -> None:
    if np.count_nonzero(bad):
        index = int(bad.argmax())
        place = column.locate((rows.start or 0) + index)
        value = f"{values.flat[index]:g}"
        raise InputError(text(column=column.title, value=value, place=place))
