"""New values to put into a fitted line: one or many, answered in the shape that they came in."""

from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from typing import Any

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import ALL, Column, Floats, Kind
from leastline.inputs.convert import as_column, library
from leastline.inputs.labels import check_paired, labelled
from leastline.inputs.points import check_values, logarithm
from leastline.messages import fitting
from leastline.messages import inputs as say
from leastline.messages.text import quoted


@dataclass(frozen=True)
class Query:
    column: Column
    shape: tuple[int, ...]

    @property
    def values(self) -> Floats:
        return self.column.floats().reshape(self.shape)

    def answer(self, values: Any, name: str) -> Any:
        """Results of the same shape, as the caller gets them: a scalar for a scalar."""
        if self.shape == ():
            return values[()] if values.dtype.kind in "Mm" else values.item()
        return labelled(values, self.column.labels, name)


def query(values: Any, argument: str, kind: Kind = "number", log: bool = False) -> Query:
    """Finite or missing values of the given kind. For dates, one ISO 8601 string will do too."""
    if kind == "date" and isinstance(values, str):
        values = iso_date(values, argument)
    shape: tuple[int, ...] | None = None
    if library(values) in ("numpy", "xarray") and np.ndim(values) != 1:
        values, shape = np.ravel(values), np.shape(values)
    elif isinstance(values, str) or not hasattr(values, "__iter__"):
        values, shape = [values], ()
    column = as_column(values, argument)
    if column.kind != kind and not np.isnan(column.floats()).all():
        raise InputError(say.WRONG_KIND_OF_X(fitted=say.KINDS[kind], given=say.KINDS[column.kind]))
    stored = column.fetch(ALL)[0]
    if stored.dtype.kind == "O" or (stored.dtype.kind == "f" and np.isinf(stored).any()):
        check_values([(column, column.floats())], ALL, missing=False, infinite=True)
    return Query(logarithm(column) if log else column, (column.length,) if shape is None else shape)


def positive(values: Any, argument: str, partner: Query) -> Query:
    """The weights or sigmas of new points."""
    asked = query(values, argument)
    if asked.column.labels is not None and partner.column.labels is not None:
        check_paired([partner.column, asked.column])
    if (asked.values <= 0).any():
        raise InputError(fitting.NOT_POSITIVE(argument=argument))
    return asked


def iso_date(text: str, argument: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise InputError(say.NOT_ISO_DATE(argument=argument, value=quoted(text))) from None


def exact_number(value: Any, argument: str) -> Fraction:
    """One finite number, exactly."""
    column = as_column([value], argument)
    number = column.exact()[0] if column.kind == "number" else None
    if number is None:
        raise InputError(fitting.NOT_FINITE(argument=argument, value=quoted(value)))
    return number
