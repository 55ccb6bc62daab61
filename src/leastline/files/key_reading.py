"""The columns of keys in one pass: the first rows settle each one's form, and the rest keep it."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal

import polars as pl

from leastline.errors import InputError
from leastline.files.choice import Note
from leastline.files.forms import Form
from leastline.files.keys import composed, key_form, lookalikes, read_keys
from leastline.files.settings import Settings
from leastline.messages import Phrase
from leastline.messages import cells as say
from leastline.messages.text import quoted

_DECIMAL_DIGITS = 38  # What Polars' Decimal holds.


class KeyReading:
    def __init__(self, names: Sequence[str], forms: Mapping[str, Form] | None) -> None:
        self.names, self.forms = names, dict(forms or {})
        self.settled = forms is not None  # By other files.

    def study(self, name: str, cells: pl.Series, settings: Settings, note: Note) -> None:
        keys = composed(cells)
        is_text = keys.dtype == pl.String
        if is_text or (settings.date_format and keys.dtype.is_numeric()):
            distinct = keys.drop_nulls().unique(maintain_order=True)
            if form := key_form(distinct, settings):
                self.forms[name] = form
            elif is_text and (pair := lookalikes(distinct)):
                first, second = map(quoted, pair)
                note(say.LIKE_KEYS(column=quoted(name), first=first, second=second))

    def read(self, name: str, cells: pl.Series, locate: Callable[[int], Phrase]) -> pl.Series:
        keys = composed(cells)
        if name not in self.forms:
            return keys
        values, bad, _ = read_keys(keys, self.forms[name])
        if bad is not None:
            row = bad.arg_true()[0]
            cell = quoted(keys[row])
            raise InputError(say.KEY_CHANGES(cell=cell, place=locate(row), column=quoted(name)))
        return values


def decimal_keys(typed: Sequence[Decimal | float | None], floats: pl.Series) -> pl.Series:
    """Typed decimals as a Series, where Polars can hold all their digits."""
    numbers = [None if value is None else Decimal(value) for value in typed]
    present = [number for number in numbers if number is not None]
    if not all(number.is_finite() for number in present):
        return floats
    scale = max([0, *(-int(number.as_tuple().exponent) for number in present)])
    if scale + max([0, *(number.adjusted() for number in present)]) >= _DECIMAL_DIGITS:
        return floats
    return pl.Series(floats.name, numbers, pl.Decimal(_DECIMAL_DIGITS, scale))
