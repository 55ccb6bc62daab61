"""A column that groups or orders rows: the first rows settle its form, and the rest keep it."""

import re
from collections.abc import Sequence
from decimal import Decimal

import polars as pl

from leastline.errors import InputError
from leastline.files.choice import Note
from leastline.files.forms import Form, Parsed, respelled
from leastline.files.number_cells import Numbers, are_years
from leastline.files.recognition import examples, form_of
from leastline.files.settings import Settings
from leastline.files.spelling import SYMBOL
from leastline.inputs.column import Locate
from leastline.messages import cells as say
from leastline.messages.text import quoted

_CODE = r"^[-+]?0[0-9]|[0-9]{20}"  # Digits that name something, and that a number would alter.
_DECIMAL_DIGITS = 38  # What Polars' Decimal holds.


def key_form(name: str, cells: pl.Series, settings: Settings, note: Note) -> Form | None:
    """The form that reads every key and merges no two. None where keys must stay as they are."""
    is_text = cells.dtype == pl.String
    if not (is_text or (settings.date_format and cells.dtype.is_numeric())):
        return None
    distinct = composed(cells.drop_nulls().unique(maintain_order=True)).unique(maintain_order=True)
    form = _faithful_form(distinct, settings)
    if form is None and is_text and (pair := _lookalikes(distinct)):
        first, second = map(quoted, pair)
        note(say.LIKE_KEYS(column=quoted(name), first=first, second=second))
    return form


def read_keys(name: str, cells: pl.Series, form: Form | None, locate: Locate) -> pl.Series:
    if form is None:
        return respelled(cells, composed)

    def values_of(some: pl.Series) -> pl.Series:
        values, bad, _ = _parsed(keys := composed(some), form)
        if bad is not None:
            at = bad.arg_true()[0]
            cell, place = quoted(keys[at]), locate(cells.index_of(some[at]) or 0)
            raise InputError(say.KEY_CHANGES(cell=cell, place=place, column=quoted(name)))
        return values

    # Dates are held to the format that most rows have, so every row counts.
    return respelled(cells, values_of) if isinstance(form, Numbers) else values_of(cells)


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


def _faithful_form(distinct: pl.Series, settings: Settings) -> Form | None:
    texts = distinct.cast(pl.String)
    form = form_of(shown := examples(texts), settings)
    if isinstance(form, Numbers) and distinct.dtype != pl.String:
        return None
    if form.study(texts) is not None or (are_years(shown) and not settings.date_format):
        return None
    if isinstance(form, Numbers) and form.unit and not re.fullmatch(f"{SYMBOL}|", form.unit.text):
        return None  # "5 mg" names its group better than 5 does.
    values, bad, _ = _parsed(texts, form)
    merged = isinstance(form, Numbers) and values.drop_nulls().n_unique() < values.count()
    return None if bad is not None or merged or not values.count() else form


def _parsed(keys: pl.Series, form: Form) -> Parsed:
    keys = keys.cast(pl.String)
    parsed = form.read(keys)
    if (
        isinstance(form, Numbers)
        and (codes := keys.str.contains(_CODE).fill_null(value=False)).any()
    ):
        return parsed._replace(bad=codes if parsed.bad is None else codes | parsed.bad)
    return parsed


def composed(keys: pl.Series) -> pl.Series:
    """Text with one spelling for が or é, which some systems store as two characters."""
    if keys.dtype != pl.String or not keys.str.contains(r"[^\x00-\x7f]").any():
        return keys
    return keys.str.normalize("NFC")


def _lookalikes(distinct: pl.Series) -> list[str]:
    """Two keys that differ only in case or width, if there are any."""
    folded = distinct.str.normalize("NFKC").str.to_lowercase()
    if folded.n_unique() == len(folded):
        return []
    return distinct.filter(folded == folded.filter(folded.is_duplicated())[0]).head(2).to_list()
