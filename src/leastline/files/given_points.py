"""Typed points in the place of a file, so that they are read as the same rows of a CSV are."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Context, Decimal
from fractions import Fraction

import polars as pl

from leastline.errors import InputError
from leastline.files.grid import HeldGrid
from leastline.files.origins import Origin, Stamp
from leastline.files.settings import Settings
from leastline.inputs.typed_points import Exact, read_points
from leastline.messages import files as say
from leastline.messages import flag

_FOR_FILES = "sheet", "table", "transpose", "separator", "decimal", "header_row", "encoding"
_DIGITS = Context(prec=250)  # Enough to tell any two fractions that can be typed apart.


class GivenPoints(Origin, HeldGrid):
    row_word = say.POINT

    def __init__(self, text: str) -> None:
        x, y, x_name, y_name = read_points(text)
        self.path, self.title, self.names = "", say.TYPED_POINTS, [x_name or "x", y_name or "y"]
        self.columns = [pl.Series([_cell(value) for value in column]) for column in (x, y)]
        self.fractions = {Decimal(_cell(v)): v for v in (*x, *y) if isinstance(v, Fraction)}
        self.narrow(1, None)

    def stamp(self) -> Stamp:
        return None


def in_place_of_files(
    text: object, settings: Settings, paths: Sequence[object], scheduler: object
) -> tuple[GivenPoints, Settings]:
    """The points, and how to read them: whoever types a point means it, however odd it looks."""
    if not isinstance(text, str):
        raise InputError(say.POINTS_ARE_TEXT(found=type(text).__name__))
    if paths:
        raise InputError(say.POINTS_AND_FILES())
    given = vars(settings) | {"scheduler": scheduler, "transpose": settings.transpose or None}
    for name in (name for name in (*_FOR_FILES, "scheduler") if given[name] is not None):
        raise InputError(say.NOT_FOR_POINTS(option=flag(name)))
    plain = replace(settings, decimal=".", keep_totals=not settings.drop_totals)
    return GivenPoints(text), replace(plain, keep_fill_values=True)


def _cell(value: Exact) -> str:
    return str(value if isinstance(value, Decimal) else _DIGITS.divide(*value.as_integer_ratio()))
