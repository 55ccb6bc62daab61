"""One more x, as for a prediction, read as the cells of its column were."""

import re
from copy import deepcopy
from fractions import Fraction
from typing import Any

import polars as pl

from leastline.errors import InputError
from leastline.files.date_cells import Clocks, Dates
from leastline.files.forms import Form
from leastline.files.number_cells import Numbers, as_typed
from leastline.files.settings import Settings
from leastline.inputs.names import narrow
from leastline.messages import cells as say
from leastline.messages.text import quoted

_FRACTION = r"[-+]?[0-9]{1,100}/[1-9][0-9]{0,99}"


def one_more(text: str, option: str, form: Form, dtype: pl.DataType) -> Any:
    """A value that the user gave, read as a cell of the column is. An ISO date always serves."""
    cell, zone = pl.Series([text]), getattr(dtype, "time_zone", None)
    forms = [] if isinstance(form, Numbers) else [deepcopy(form)]
    if isinstance(form, Numbers) and dtype.is_numeric():
        if re.fullmatch(_FRACTION, plain := narrow(text).replace("−", "-")):
            return [Fraction(plain)]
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


def one_duration(text: str, option: str) -> Any:
    """As `one_more`, where there is no column to say how."""
    return one_more(text, option, Clocks(Settings()), pl.Duration("ns"))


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
