"""`Column`: a caller's values, of whatever library and type, read as plain numbers in pieces."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from leastline.inputs.quantity_units import QuantityUnit
from leastline.messages import Phrase
from leastline.messages import inputs as say
from leastline.messages.text import quoted

Floats = NDArray[np.float64]
Kind = Literal["number", "date", "duration"]

# Values as high + low, with NaN in `high` where one is missing. `low` is None where float64 is
# enough. For integers beyond 2**53 the pair is exact, with `low` the remainder modulo 2048. For
# fractions it is the nearest pair.
Pair = tuple[Floats, Floats | None]

# What is stored: an array of any real dtype, or of ints, floats and Fractions; and its gaps.
Stored = tuple[np.ndarray, NDArray[np.bool_] | None]

Locate = Callable[[int], Phrase]  # How a message points at a row.

ALL = slice(None)
ONE = Fraction(1)
_FLOAT64 = np.dtype(np.float64)


def row_index(index: int) -> Phrase:
    return say.ROW_INDEX(index=index)


@dataclass(slots=True)
class Column:
    """One argument of a fit. It refers to the caller's memory, and converts only what is read."""

    argument: str
    length: int
    fetch: Callable[[slice], Stored]
    name: str | None = None
    kind: Kind = "number"
    tick: Fraction = ONE  # For times, the days in one stored unit.
    zone: str | None = None
    rational: bool = False  # Whether a `Pair` may fall short of the exact values.
    in_place: bool = False  # Whether reading costs nothing: contiguous float64.
    labels: Any = None  # The pandas Series or xarray DataArray whose index the rows have.
    locate: Locate = row_index
    unit: QuantityUnit | None = None  # If the values came as a quantity.
    unlogged: "Column | None" = None  # For logarithms, the values that they are of.
    calendar: str | None = None  # For the dates of `cftime`.
    computed: bool = False  # Whether reading works out a formula.

    @property
    def title(self) -> Phrase | str:
        """How a message names this column."""
        if self.name in (None, self.argument):
            return self.argument
        return say.NAMED_ARGUMENT(argument=self.argument, name=quoted(self.name))

    @property
    def scale(self) -> tuple[Kind, Fraction, str | None]:
        """What must agree before stored values can be mixed."""
        return self.kind, self.tick, self.calendar

    def read(self, rows: slice = ALL, room: Floats | None = None) -> Pair:
        """Contiguous float64 for these rows, in stored units. It may be the caller's own memory."""
        values, gaps = self.fetch(rows)
        return (values, None) if self.in_place else _as_pair(values, gaps, room)

    def floats(self, rows: slice = ALL) -> Floats:
        """The nearest float64 to each value, in stored units."""
        high, low = self.read(rows)
        return high if low is None else high + low

    def exact(self, rows: slice = ALL) -> list[Fraction | None]:
        """The exact values, in stored units, with None for those that are not finite."""
        values, gaps = self.fetch(rows)
        absent = [False] * len(values) if gaps is None else gaps.tolist()
        return [
            None if gap or not math.isfinite(value) else Fraction(*value.as_integer_ratio())
            for value, gap in zip(values.tolist(), absent, strict=True)
        ]

    def taken(self, rows: slice | np.ndarray) -> Column:
        """The rows that a slice or an array of indexes picks."""
        if isinstance(rows, slice):
            return self.holding(*self.fetch(rows))
        span = slice(int(rows.min()), int(rows.max()) + 1) if len(rows) else slice(0)
        return self.holding(*fetch_array(*self.fetch(span), rows - (span.start or 0)))

    def rearranged(self, move: Callable[[np.ndarray], np.ndarray]) -> Column:
        """A copy in memory, whose stored values and gaps have each been through `move`."""
        values, gaps = self.fetch(ALL)
        return self.holding(move(values), None if gaps is None else move(gaps))

    def holding(self, values: np.ndarray, gaps: NDArray[np.bool_] | None = None) -> Column:
        """A column of the same kind with these stored values."""
        fetch, kind = partial(fetch_array, values, gaps), (self.kind, self.tick, self.zone)
        column = Column(self.argument, len(values), fetch, self.name, *kind, self.rational)
        column.locate, column.unit, column.calendar = self.locate, self.unit, self.calendar
        return column

    def mapped(self, function: Callable[[Column, slice], Floats]) -> Column:
        """The column of plain numbers that `function(self, rows)` gives."""
        fetch = partial(_fetch_mapped, function, self)
        column = Column(self.argument, self.length, fetch, self.name, unlogged=self.unlogged)
        column.labels, column.locate, column.unit = self.labels, self.locate, self.unit
        return column


def fetch_array(
    values: np.ndarray, gaps: NDArray[np.bool_] | None, rows: slice | np.ndarray
) -> Stored:
    return values[rows], None if gaps is None else gaps[rows]


def _as_pair(values: np.ndarray, gaps: NDArray[np.bool_] | None, room: Floats | None) -> Pair:
    """Stored values as a `Pair`, in `room`'s three rows if given. Plain float64 is not copied."""
    if gaps is None and values.dtype == _FLOAT64 and values.flags.c_contiguous:
        return values, None
    count, kind, low = len(values), values.dtype.kind, None
    high = np.empty(count) if room is None else room[0, :count]
    if kind in "iu" and values.dtype.itemsize == 8 and _beyond_float(values, gaps):
        low, work = np.empty((2, count)) if room is None else room[1:, :count]
        remainder, bits = values.dtype.type(2047), work.view(values.dtype.newbyteorder("="))
        low[:] = np.bitwise_and(values, remainder, out=bits)
        high[:] = np.bitwise_and(values, ~remainder, out=bits)
    else:
        high[:] = values
    if kind == "O":
        low = np.array(list(map(_shortfall, values, high.tolist(), strict=True)), np.float64)
    if gaps is not None:
        high[gaps] = np.nan
    return high, low


def joined(columns: list[Column]) -> Column:
    """The batches of one stream's column, end to end in memory."""
    stored = [column.fetch(ALL) for column in columns]
    rational = any(column.rational for column in columns)
    # Left to itself, NumPy would join int64 to float64 by rounding it.
    rational |= len({values.dtype for values, _ in stored}) > 1 and any(
        column.read()[1] is not None for column in columns
    )
    values = np.concatenate([values for values, _ in stored], dtype=object if rational else None)
    gaps = None
    if any(gaps is not None for _, gaps in stored):
        gaps = np.concatenate([np.zeros(len(v), bool) if g is None else g for v, g in stored])
    before = [column.unlogged for column in columns if column.unlogged is not None]
    unlogged = joined(before) if before and columns[0].argument == "x" else None
    return replace(columns[0].holding(values, gaps), rational=rational, unlogged=unlogged)


def _beyond_float(integers: np.ndarray, gaps: NDArray[np.bool_] | None) -> bool:
    present = integers if gaps is None else np.where(gaps, 0, integers)
    if not len(present) or abs(int(present[0])) > 2**53:
        return len(present) > 0
    if len(present) > 1000:
        return bool(present.max() > 2**53 or present.min() < -(2**53))
    # These start more quickly, but copy an array that is read-only.
    return int(present[present.argmax()]) > 2**53 or int(present[present.argmin()]) < -(2**53)


def _shortfall(value: float | Fraction, nearest: float) -> float:
    if not math.isfinite(nearest):
        return 0.0
    (p, q), (r, s) = value.as_integer_ratio(), nearest.as_integer_ratio()
    return float((p * s - r * q) / (q * s))


def _fetch_mapped(
    function: Callable[[Column, slice], Floats], source: Column, rows: slice
) -> Stored:
    return function(source, rows), None
