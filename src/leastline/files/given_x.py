"""One more x, as for a prediction, read as the cells of its column were."""

from contextlib import suppress
from copy import deepcopy
from fractions import Fraction

import polars as pl

from leastline.errors import InputError
from leastline.files.dataset import Dataset
from leastline.files.date_cells import Clocks, Dates
from leastline.files.forms import Form
from leastline.files.number_cells import Numbers, as_typed
from leastline.files.settings import Settings
from leastline.inputs.names import narrow
from leastline.inputs.typed_points import Exact, read_number
from leastline.messages import cells as say
from leastline.messages.text import quoted
lazy from leastline.inputs.formulas.applied import Application

Values = pl.Series | list[Exact | float]  # A list keeps the numbers that were typed.


def read_x(fitted: Dataset, text: str, option: str) -> Values:
    """A column of one value, read as the cells of x were."""
    assert fitted.x_form is not None
    form, dtype = fitted.x_form, fitted.types[fitted.names[0]]
    if "x" in fitted.request.formulas:
        form, dtype = Numbers(fitted.plan.settings), _formula_type(fitted)
    if isinstance(dtype, pl.Datetime) and dtype.time_zone is None:
        dtype = pl.Datetime(dtype.time_unit, fitted.plan.settings.timezone)
    return _one_more(text, option, form, dtype)


def _formula_type(fitted: Dataset) -> pl.DataType:
    empty = {name: pl.Series(dtype=fitted.types.get(name, pl.Float64)) for name in fitted.names}
    x = Application(fitted.request, empty, 0, fitted.locate).column("x")
    times = {"date": pl.Datetime("us", x.zone), "duration": pl.Duration("us")}
    return times.get(x.kind, pl.Float64())


def _one_more(text: str, option: str, form: Form, dtype: pl.DataType) -> Values:
    """A value that the user gave, read as a cell of the column is. An ISO date always serves."""
    cell, zone = pl.Series([text]), getattr(dtype, "time_zone", None)
    forms = [] if isinstance(form, Numbers) else [deepcopy(form)]
    if isinstance(form, Numbers) and dtype.is_numeric():
        if form.mark != "," or "." not in narrow(text):  # There, a point marks thousands.
            with suppress(InputError):
                if isinstance(number := read_number(text), Fraction):
                    return [number]
        forms = [form.for_options()]
    if dtype.is_temporal():
        forms.append((Dates if dtype == pl.Datetime else Clocks)(Settings()))
    for candidate in forms:
        if (question := candidate.study(cell)) is not None:
            raise InputError(say.IN_OPTION(option=option, problem=question))
        values, bad, digits = candidate.read(cell)
        zoned = getattr(values.dtype, "time_zone", None) is not None
        if values.count() and bad is None and (zone is not None or not zoned):
            if zone is not None and not zoned:
                values = _in_zone(values, zone, form, option)
            return values if dtype.is_temporal() else as_typed(values, digits)
    worked_out = dtype == pl.Duration and isinstance(form, Numbers)  # It has no column to follow.
    fault = say.NOT_A_DURATION if worked_out else forms[0].fault(text)
    problem = say.BAD_VALUE(cell=quoted(text), fault=fault)
    raise InputError(say.IN_OPTION(option=option, problem=problem))


def one_duration(text: str, option: str) -> Values:
    """As `read_x`, where there is no column to say how."""
    return _one_more(text, option, Clocks(Settings()), pl.Duration("ns"))


def _in_zone(times: pl.Series, zone: str, form: Form, option: str) -> pl.Series:
    """Times on the column's own clock."""
    if isinstance(form, Dates) and form.offsets:
        if len(form.offsets) == 1:
            return (times - min(form.offsets)).dt.replace_time_zone("UTC")
    else:
        times = times.dt.replace_time_zone(zone, ambiguous="null", non_existent="null")
        if times.count():
            return times
    raise InputError(say.IN_OPTION(option=option, problem=say.NEEDS_OFFSET))
