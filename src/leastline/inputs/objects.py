"""Python objects, such as Decimals, dates and None, as stored values."""

import datetime as dt
import math
import numbers
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from leastline.errors import InputError
from leastline.inputs.calendars import YEARS, calendar_name, calendar_of, microseconds
from leastline.inputs.column import Column, Kind, fetch_array
from leastline.inputs.ticks import kind_and_tick
from leastline.messages import inputs as say
from leastline.messages.text import printable, quoted

_EPOCH = dt.datetime(1970, 1, 1)
_MICROSECOND = dt.timedelta(microseconds=1)
_NANOSECOND_TICK = kind_and_tick(np.dtype("m8[ns]"))[1]
_WANTED = {"number": say.A_NUMBER, "date": say.A_DATE, "duration": say.A_DURATION}


def from_objects(blank: Column, objects: Sequence[Any]) -> Column:
    """Fill in `blank` with exactly these values, which must all be of the first one's kind."""
    gaps = [is_missing(value) for value in objects]
    present = [value for value, gap in zip(objects, gaps, strict=True) if not gap]
    kind = _kind(present[0]) if present else "number"
    convert = _number if kind == "number" else _nanoseconds
    values: list[Any] = []
    for index, (value, gap) in enumerate(zip(objects, gaps, strict=True)):
        try:
            if not gap and _kind(value) != kind:
                raise TypeError
            values.append(0 if gap else convert(value))
        except TypeError:
            shown = quoted(value) if isinstance(value, str) else printable(repr(value))[:60]
            where = {"column": blank.title, "place": blank.locate(index)}
            raise InputError(say.WRONG_VALUE(value=shown, wanted=_WANTED[kind], **where)) from None
        except OverflowError:
            place = blank.locate(index)
            raise InputError(say.OUT_OF_RANGE(column=blank.title, place=place)) from None

    column = replace(blank, length=len(objects), kind=kind)
    if kind == "date":
        column.calendar, *others = dict.fromkeys(map(calendar_of, present))
        if others:
            given, wanted = calendar_name(others[0]), calendar_name(column.calendar)
            raise InputError(say.OTHER_CALENDAR(column=blank.title, given=given, wanted=wanted))
    if kind != "number":
        zones = [getattr(value, "tzinfo", None) for value in present]
        if any(zones) and not all(zones):
            raise InputError(say.MIXED_ZONES(column=blank.title))
        # Microseconds reach every year that Python has; nanoseconds only 1678 to 2262.
        coarse = 1 if any(value % 1000 for value in values) else 1000
        values = [
            Fraction(value, coarse) if value % coarse else value // coarse for value in values
        ]
        column.tick, column.zone = _NANOSECOND_TICK * coarse, zones[0] and str(zones[0])
    stored = _narrowest(values)
    column.rational = stored.dtype.kind == "O"
    column.fetch = partial(fetch_array, stored, np.array(gaps) if any(gaps) else None)
    return column


def is_missing(value: object) -> bool:
    if isinstance(value, Decimal):
        return value.is_nan()
    if isinstance(value, float | np.floating | np.datetime64 | np.timedelta64):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant")


def _kind(value: object) -> Kind:
    if isinstance(value, dt.date | np.datetime64) or calendar_of(value) in YEARS:
        return "date"
    return "duration" if isinstance(value, dt.timedelta | dt.time | np.timedelta64) else "number"


def _number(value: object) -> int | float | Fraction:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value
    if isinstance(value, Decimal | np.longdouble):
        # Looking first spares working out 10**999999999.
        if value and not 0 < abs(float(value)) < math.inf:
            if value in (math.inf, -math.inf):
                return float(value)
            raise OverflowError
        return Fraction(*value.as_integer_ratio())
    if not isinstance(value, numbers.Rational):
        raise TypeError
    if value and not 0 < abs(float(value)) < math.inf:
        raise OverflowError
    return int(value) if isinstance(value, numbers.Integral) else Fraction(value)


def _nanoseconds(value: Any) -> int | Fraction:
    if calendar_of(value):
        return microseconds(value) * 1000
    value = getattr(value, "asm8", value)  # pandas keeps its nanoseconds, in UTC, there.
    if isinstance(value, np.datetime64 | np.timedelta64):
        if value.dtype.kind == "M" and np.datetime_data(value.dtype)[0] in ("Y", "M"):
            value = value.astype("M8[D]")
        count = int(value.astype(np.int64)) * kind_and_tick(value.dtype)[1] / _NANOSECOND_TICK
        return count.numerator if count.denominator == 1 else count
    if isinstance(value, dt.time):
        value = dt.datetime.combine(_EPOCH, value)
    elif isinstance(value, dt.date) and not isinstance(value, dt.datetime):
        value = dt.datetime.combine(value, dt.time())
    if isinstance(value, dt.datetime):
        value = value.replace(tzinfo=None) - _EPOCH - (value.utcoffset() or dt.timedelta())
    return int(value // _MICROSECOND) * 1000


def _narrowest(values: list[Any]) -> np.ndarray:
    """int64 or float64 where that loses nothing, else the objects themselves."""
    if all(type(value) is int and -(2**63) <= value < 2**63 for value in values):
        return np.array(values, np.int64)
    exact_as_floats = all(float(value) == value for value in values)
    return np.array(values, np.float64 if exact_as_floats else object)
