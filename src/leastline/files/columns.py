"""Which form a column has: for its cells, and for one more x."""

import re
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import polars as pl

from leastline.errors import InputError
from leastline.files.choice import Heading
from leastline.files.dates import Clocks, Dates
from leastline.files.forms import Form
from leastline.files.grid import Row
from leastline.files.numbers import Numbers
from leastline.files.settings import SERIAL, Settings
from leastline.files.spelling import CLOCK, MISSING, kind_of, plain_cells, western_cells, whole
from leastline.files.strftime import given_form
from leastline.inputs.names import narrow
from leastline.messages import cells as say
from leastline.messages.text import quoted

EXAMPLES = 200
_FRACTION = r"[-+]?[0-9]{1,100}/[1-9][0-9]{0,99}"


def examples(cells: pl.Series) -> pl.Series:
    """The first cells that hold something."""
    cells = cells.drop_nulls()
    for some in cells.head(EXAMPLES), cells:
        some = plain_cells(some)
        if len(found := some.filter(~some.str.contains(whole(MISSING)))):
            break
    return found.head(EXAMPLES)


def form_of(
    shown: pl.Series, settings: Settings, separator: str | None = None, sample: Sequence[Row] = ()
) -> Form:
    """The form for a column with these `examples`."""
    if settings.date_format not in (None, SERIAL):
        given = given_form(settings)
        if given.study(shown) is None and given.read(shown).values.count():
            return given
    kinds = Counter(map(kind_of, shown))
    if kinds["d"] <= kinds["n"]:
        return Numbers(settings, separator, sample)
    clocks = 2 * western_cells(shown).str.contains(whole(CLOCK)).sum() > kinds["d"]
    return (Clocks if clocks else Dates)(replace(settings, date_format=None))


def with_given_dates(heading: Heading, sample: Sequence[Row], settings: Settings) -> Heading:
    """The heading, with the columns that mostly follow `date_format` as those of dates, if any."""
    if settings.date_format in (None, SERIAL):
        return heading
    dated = []
    for at in heading.filled:
        shown = examples(pl.Series([row.cell(at) or None for row in sample], dtype=pl.String))
        form = given_form(settings)
        if (
            len(shown)
            and not form.study(shown)
            and 2 * form.read(shown).values.count() > len(shown)
        ):
            dated.append(at)
    return heading._replace(usable=sorted({*heading.usable, *dated}), dated=dated or heading.dated)


def as_typed(values: pl.Series, digits: pl.Series | None) -> list[Any]:
    """Each number as the decimal that was typed, where that is known."""
    if digits is None or not values.dtype.is_float():
        return values.to_list()
    return [value and Decimal(text) for value, text in zip(values, digits, strict=True)]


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
