"""New values to put into a fitted line: one or many, answered in the shape that they came in."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from typing import Any

import numpy as np

from leastline.errors import InputError
from leastline.inputs.calendars import check_calendar, from_iso
from leastline.inputs.column import ALL, Column, Floats, Kind
from leastline.inputs.convert import as_column, library
from leastline.inputs.labels import is_labelled
from leastline.inputs.matching import matched
from leastline.inputs.points import check_values, scaled
from leastline.inputs.quantity_units import QuantityUnit, converted, sigma_factor, without_unit
from leastline.messages import fitting, flag, many
from leastline.messages import inputs as say
from leastline.messages.text import quoted


@dataclass(frozen=True)
class Query:
    column: Column
    shape: tuple[int, ...]
    labels: Any = None  # The Series or DataArray whose labels an answer takes.

    @property
    def values(self) -> Floats:
        return self.column.floats().reshape(self.shape)


def query(
    values: Any,
    argument: str,
    unit: QuantityUnit | None,
    against: Callable[[], object],
    kind: Kind = "number",
    calendar: str | None = None,
) -> Query:
    """Finite or missing values of the given kind. For dates, one ISO 8601 string will do too.

    A quantity is converted to `unit`. Labelled values are matched to what `against` gives, unless
    that is None.
    """
    values, given_unit = without_unit(values)
    labels = None
    if is_labelled(values):
        theirs = against()
        if library(values) == "pandas" and not hasattr(type(theirs), "columns"):
            values = as_column(values, argument).labels  # A frame's one column.
        labels = values
        if theirs is not None:
            values, labels = matched(values, theirs, argument)
    if kind == "date" and isinstance(values, str):
        values = iso_date(values, argument, calendar)
    shape: tuple[int, ...] | None = None
    if library(values) in ("numpy", "xarray") and np.ndim(values) != 1:
        values, shape = np.ravel(values), np.shape(values)
    elif isinstance(values, str) or not hasattr(values, "__iter__"):
        values, shape = [values], ()
    column = as_column(values, argument)
    if column.kind != kind and not np.isnan(column.floats()).all():
        raise InputError(say.WRONG_KIND_OF_X(fitted=say.KINDS[kind], given=say.KINDS[column.kind]))
    if column.kind == kind == "date":
        check_calendar(column.calendar, calendar, argument)
    if argument == "sigma":
        column = scaled(column, sigma_factor(given_unit, unit))
    elif given_unit is not None and given_unit != unit:
        column = as_column(converted(column.floats(), given_unit, unit, argument), argument)
    stored = column.fetch(ALL)[0]
    if stored.dtype.kind == "O" or (stored.dtype.kind == "f" and np.isinf(stored).any()):
        check_values([(column, column.floats())], ALL, missing=False, infinite=True)
    shape = (column.length,) if shape is None else shape
    return Query(column, shape, labels)


def positive(
    values: object,
    argument: str,
    unit: QuantityUnit | None,
    lines: Callable[[], Any],
    partner: Query,
) -> Query:
    """The weights or sigmas of the new points in `partner`."""
    against = lines if partner.labels is None else lambda: partner.labels
    asked = query(values, argument, unit, against)
    if asked.labels is not None:
        if (theirs := against()) is not None and asked.labels.shape != theirs.shape:
            raise InputError(many.NOTHING_TO_MATCH(argument=argument))
    elif asked.shape and partner.labels is not None and lines() is not None:
        # The partner has been rearranged, so positions no longer say what belongs together.
        raise InputError(many.NEEDS_LABELS(argument=argument))
    if (asked.values <= 0).any():
        raise InputError(fitting.NOT_POSITIVE(argument=flag(f"new_{argument.removesuffix('s')}")))
    return asked


def iso_date(text: str, argument: str, calendar: str | None = None) -> Any:
    if calendar is not None:
        return from_iso(text, calendar, argument)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise InputError(say.NOT_ISO_DATE(argument=argument, value=quoted(text))) from None


def exact_number(value: object, argument: str) -> Fraction:
    """One finite number, exactly."""
    column = as_column([value], argument)
    number = column.exact()[0] if column.kind == "number" else None
    if number is None:
        raise InputError(fitting.NOT_FINITE(argument=argument, value=quoted(value)))
    return number
