"""Values such as -999, which instruments and archives write where there is no reading."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from leastline.errors import InputError
from leastline.files.forms import as_floats
from leastline.inputs.column import Locate
from leastline.messages import Phrase
from leastline.messages import files as say
from leastline.messages.text import quoted

# netCDF's defaults, the ends of the usual types, and SCPI's for "not a number".
_INTEGERS = {-32768, -32767, 32767, 65535, -(2**31), 1 - 2**31, 2**31 - 1, 2**32 - 1}
_HUGE = 9.96921e36, 2.0**63, 2.0**64, 3.4028235e38, 9.91e37
_NINES = re.compile(r"-9|-0\.99+|-?(?:9\.99+|99+(?:\.9+)?|9\.9+e\+[0-9]+)|-9\.9")
_CODES = re.compile(r"-(?:777+|888+|999+[78]|999\.25)")  # Of climate archives and well logs.
_POWER = re.compile(r"-?1e\+[23][0-9]")  # Such as CMIP's 1e20.
_FAR = 2  # Ranges of the other values.
_NEGATIVE = -99  # From here down, it is enough to be the only negative value.
_STEP = 0.005  # Others that are all equal have this share for a range: 999 is near 1000.
_FAR_POWER = 1e6  # A series may well rise by powers of ten.
# Within a group, other groups show such values to be possible, so it takes more to doubt one.
# Nor is 99.9 among them, which percentages and prices often are.
_FAR_IN_GROUP, _LEAST_IN_GROUP = 10, 4
_LONG_NINES = 999, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999, 999999
_GROUP_FILLS = -99, -99.9, -99.99, *_LONG_NINES, *(-nines for nines in _LONG_NINES)
_VALUE, _OTHER = pl.col("value"), pl.col("other")


class Fills:
    """Watches one column, batch by batch, for a fill value that lies far from all the others."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._suspects: dict[float, Phrase] = {}  # Each with the question that it would raise.
        self._low, self._high, self._others = math.inf, -math.inf, 0

    def add(
        self, column: pl.Series, partner: pl.Series, groups: Sequence[pl.Series], locate: Locate
    ) -> None:
        """Only rows in which the `partner` has a value can reach the fit."""
        if not column.dtype.is_numeric():
            return
        left = values = column.to_numpy() if column.dtype == pl.Float32 else as_floats(column)
        if column.has_nulls() or partner.has_nulls():
            values = np.where(partner.is_null().to_numpy(), np.nan, values)
            left = values[~np.isnan(values)]
        if groups and len(left) and (row := _fill_in_group(values, groups)) is not None:
            raise InputError(self._question(values[row], locate(row)))
        while len(left):
            low, high = left.min(), left.max()
            fills = [end for end in (low, high) if _is_fill(end)]
            if not fills:
                self._low, self._high = min(self._low, float(low)), max(self._high, float(high))
                self._others += len(left)
                break
            for end in fills:
                if float(end) not in self._suspects:
                    row = int((values == end).argmax())
                    self._suspects[float(end)] = self._question(end, locate(row))
                left = left[left != end]

    def check(self) -> None:
        """Stop if one of the suspects is far off, now that all the values are known."""
        low, high = self._low, self._high
        for value in sorted(self._suspects, key=lambda v: max(low - v, v - high)):
            far = _FAR_POWER if _POWER.fullmatch(f"{value:.6g}") else _FAR
            apart = max(low - value, value - high) > far * (high - low or _STEP * abs(low))
            if self._others > 1 and (apart or (value <= _NEGATIVE and low >= 0)):
                raise InputError(self._suspects[value])
            low, high = min(low, value), max(high, value)

    def _question(self, value: np.floating, place: Phrase) -> Phrase:
        typed = str(value).removesuffix(".0")
        return say.FILL_VALUE(place=place, column=quoted(self._name), value=typed)


def _fill_in_group(values: NDArray[np.floating], groups: Sequence[pl.Series]) -> int | None:
    """The first row that lies far from the rest of its group, if most such rows hold fills."""
    low, high = np.nanmin(values), np.nanmax(values)
    fills = [fill for fill in _GROUP_FILLS if low <= fill <= high and (values == fill).any()]
    if not fills:
        return None
    keys = {str(index): key for index, key in enumerate(groups)}
    rows = pl.DataFrame({"value": values, **keys}, nan_to_null=True).with_row_index()
    marks = pl.Series(fills, dtype=rows["value"].dtype).implode()
    # As a rule, each such value has a close neighbour in its group, and that is quick to see.
    near = (rows[np.flatnonzero(abs(values - fill) < _STEP * abs(fill))] for fill in fills)
    ends = pl.concat(own.group_by(list(keys)).agg(_VALUE.min(), high=_VALUE.max()) for own in near)
    alone = ends.filter(_VALUE.is_in(marks), _VALUE.eq(pl.col("high")))
    if alone.is_empty():
        return None
    if _far_off(rows.join(alone, list(keys), "semi", nulls_equal=True), keys).is_empty():
        return None
    far = _far_off(rows, keys)  # Where outliers are usual, one may be all nines by chance.
    found = far.filter(_VALUE.is_in(marks))["index"]
    return found.sort()[0] if 2 * len(found) > far.height else None


def _far_off(rows: pl.DataFrame, keys: Iterable[str]) -> pl.DataFrame:
    """The rows at an end of their group that lie far from all its other values."""
    found, by = [], list(keys)
    for end in _VALUE.min(), _VALUE.max():
        others = pl.when(end.over(by) != _VALUE).then(_VALUE)
        low, high, count = _OTHER.min().over(by), _OTHER.max().over(by), _OTHER.count().over(by)
        apart = pl.max_horizontal(low - _VALUE, _VALUE - high) > _FAR_IN_GROUP * (high - low)
        enough = count >= _LEAST_IN_GROUP, high > low  # Two levels, as of a price, are no outlier.
        found.append(rows.with_columns(other=others).filter(apart, *enough))
    return pl.concat(found)


def _is_fill(value: np.floating) -> bool:
    text, number = str(value).removesuffix(".0"), float(value)
    # A float32 that has been widened shows as -99.98999786376953.
    narrow = abs(number) < 1e38 and float(np.float32(number)) == number
    spellings = [text, f"{number:.6g}" if narrow or abs(number) > 1e9 else text]
    huge = any(math.isclose(abs(number), mark, rel_tol=1e-4) for mark in _HUGE)
    spelled = any(mark.fullmatch(each) for mark in (_NINES, _CODES, _POWER) for each in spellings)
    return huge or spelled or number in _INTEGERS
