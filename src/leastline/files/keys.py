"""Columns that group or order rows."""

import re

import polars as pl

from leastline.files.columns import examples, form_of
from leastline.files.dates import are_years
from leastline.files.forms import Form, Parsed
from leastline.files.numbers import Numbers
from leastline.files.settings import Settings
from leastline.files.spelling import SYMBOL

_CODE = r"^[-+]?0[0-9]|[0-9]{20}"  # Digits that name something, and that a number would alter.


def key_form(distinct: pl.Series, settings: Settings) -> Form | None:
    """The form that reads every key and merges no two. None where keys must stay as they are."""
    texts = distinct.cast(pl.String)
    form = form_of(shown := examples(texts), settings)
    if isinstance(form, Numbers) and distinct.dtype != pl.String:
        return None
    if form.study(texts) is not None or (are_years(shown) and not settings.date_format):
        return None
    if isinstance(form, Numbers) and form.unit and not re.fullmatch(f"{SYMBOL}|", form.unit.text):
        return None  # "5 mg" names its group better than 5 does.
    values, bad, _ = read_keys(texts, form)
    merged = isinstance(form, Numbers) and values.drop_nulls().n_unique() < values.count()
    return None if bad is not None or merged or not values.count() else form


def read_keys(keys: pl.Series, form: Form) -> Parsed:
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


def lookalikes(distinct: pl.Series) -> list[str]:
    """Two keys that differ only in case or width, if there are any."""
    folded = distinct.str.normalize("NFKC").str.to_lowercase()
    if folded.n_unique() == len(folded):
        return []
    return distinct.filter(folded == folded.filter(folded.is_duplicated())[0]).head(2).to_list()
