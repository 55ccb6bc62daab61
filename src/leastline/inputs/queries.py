"""New values to put into a fitted line: one or many, answered in the shape that they came in."""

from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from typing import Any

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import Column, Floats, Kind
from leastline.inputs.convert import as_column, library
from leastline.inputs.labels import check_paired, labelled
from leastline.inputs.points import logarithm
from leastline.messages import fitting
from leastline.messages import inputs as say
from leastline.messages.text import quoted


@dataclass(frozen=True)
class Query:
    column: Column
    shape: tuple[int, ...]

    def answer(self, values: np.ndarray[Any, Any], name: str) -> Any:
        """One result for each value asked about: a scalar for a scalar."""
        if self.shape == ():
            return values[0] if values.dtype.kind in "Mm" else float(values[0])
        return labelled(values.reshape(self.shape), self.column.labels, name)

    def positive_partner(self, values: Any, argument: str) -> Floats:
        """Positive numbers that go with these values: one for all, or one for each."""
        partner = query(values, argument)
        if partner.shape != ():
            check_paired([self.column, partner.column])
        numbers = partner.column.floats()
        if (numbers <= 0).any():
            raise InputError(fitting.NOT_POSITIVE(argument=argument))
        return numbers


def query(values: Any, argument: str, kind: Kind = "number", log: bool = False) -> Query:
    """Finite or missing values of the given kind. For dates, one ISO 8601 string will do too."""
    if kind == "date" and isinstance(values, str):
        try:
            values = datetime.fromisoformat(values)
        except ValueError:
            where = {"column": argument, "place": say.ROW_INDEX(index=0)}
            raise InputError(
                say.WRONG_VALUE(value=quoted(values), wanted=say.A_DATE, **where)
            ) from None
    shape: tuple[int, ...] | None = None
    if library(values) in ("numpy", "xarray") and np.ndim(values) != 1:
        values, shape = np.ravel(values), np.shape(values)
    elif isinstance(values, str) or not hasattr(values, "__iter__"):
        values, shape = [values], ()
    column = as_column(values, argument)
    high = column.read()[0]
    if column.kind != kind and not np.isnan(high).all():
        raise InputError(say.WRONG_KIND_OF_X(fitted=say.KINDS[kind], given=say.KINDS[column.kind]))
    if (infinite := np.isinf(high)).any():
        place = column.locate(int(infinite.argmax()))
        raise InputError(say.INFINITE(column=column.title, place=place))
    return Query(logarithm(column) if log else column, (column.length,) if shape is None else shape)


def exact_number(value: Any, argument: str) -> Fraction:
    """One finite number, exactly."""
    column = as_column([value], argument)
    number = column.exact()[0] if column.kind == "number" else None
    if number is None:
        raise InputError(fitting.NOT_FINITE(argument=argument, value=quoted(value)))
    return number
