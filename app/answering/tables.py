"""What the page sends: the table as it was typed. `page/stored.js` has the same shapes."""

from typing import Literal, TypedDict

from leastline.inputs.keywords import Route
from leastline.messages import Lang

MOST_ROWS = 2000
MOST_DENOMINATOR_DIGITS = 2000  # Of the common denominator of all x and y.

Axis = Literal["x", "y", "sigma"]


class Row(TypedDict):
    x: str
    y: str
    sigma: str
    out: bool


class Table(TypedDict):
    rows: list[Row]
    xName: str
    yName: str
    origin: bool
    errors: bool  # Whether the column of sigma is in use.
    xFormula: str
    yFormula: str
    sigmaFormula: str
    derive: str


class View(TypedDict):
    lang: Lang
    route: Route
    short: bool
