"""How people spell numbers, dates and gaps in a cell.

Python's `re` and Polars share these patterns, so they keep to the syntax that both have.
"""

import re
from functools import lru_cache

import polars as pl

# Unicode's own normalisation would also turn 10² into 102.
_PLAIN = (
    {chr(0xFF01 + offset): chr(0x21 + offset) for offset in range(94)}
    | dict.fromkeys("−‐‑–—―ー", "-")
    | dict.fromkeys("\u00a0\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff", "")
    | {"’": "'", "￥": "¥"}
)
_TRANSLATION = str.maketrans(_PLAIN)

MISSING = (
    r"(?i:|n/?a|n\.a\.?|[-+]?nan|nat|null|none|<na>|\\n|\.+|-+|\*+|/+|…+|\?|:|×|欠測"
    r"|#(?:n/a|na|nv|div/0!|value!|ref!|num!|null!|name\?))"
)

# A raised point is a decimal mark everywhere, so it says nothing of what "." and "," mean.
RAISED_POINT = "·"
SYMBOL = r"(?:[$€£¥₩₹\\%円]|US\$|R\$|USD|EUR|GBP|JPY|CHF)"


def _number(mark: str, group: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{group} '][0-9]{{3}})+"
    if group == ",":
        grouped += "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # Lakhs and crores.
    fraction = f"[{mark}{RAISED_POINT}][0-9]+"
    bare_point = r"|\." if mark == "." else ""
    digits = f"(?:(?:[0-9]+|{grouped})(?:{fraction}{bare_point})?|{fraction})(?:[eE][-+]?[0-9]+)?"
    return f"(?:(?:[-+]?(?:{SYMBOL} *)?|{SYMBOL} *[-+]){digits}(?: *{SYMBOL})?)"


NUMBER = {".": _number(".", ","), ",": _number(",", ".")}  # By decimal mark.
INFINITY = "[-+]?(?i:inf|infinity)"

_MONTH = "(?P<B>(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)"
_Y, _M, _D = "(?P<Y>[0-9]{4})", "(?P<m>[0-9]{1,2})", "(?P<d>[0-9]{1,2})"
_ANY_YEAR = "(?P<Y>[0-9]{4}|[0-9]{2})"
_TIME = (
    r"(?:(?:T|,? +|_)?(?<![0-9])(?P<H>[0-9]{1,2})[:時](?:(?P<M>[0-9]{1,2})分?"
    r"(?::?(?P<S>[0-9]{2})(?P<f>[.,][0-9]{1,9})?秒?)?)?(?: ?(?P<p>[ap]m))?"
    r"(?: ?(?P<z>z|utc|gmt|[-+][0-9]{2}(?::?[0-9]{2})?))?)?"
)
# Each with the field that it takes to come first, unless the order is evident.
# Groups are named for their strftime codes. Only Python reads these.
DATES = [
    (order, re.compile(shape + _TIME, re.IGNORECASE))
    for order, shape in [
        ("evident", f"{_Y}[-/.]{_M}[-/.]{_D}"),
        ("evident", f"{_Y}[-/M]{_M}"),
        ("evident", f"{_Y}[- ]?Q[1-4]"),
        ("evident", f"Q[1-4][- ]{_Y}"),
        ("evident", f"{_Y}年(?: ?{_M}月(?: ?{_D}日)?)?"),
        ("evident", f"{_M}[-/]{_Y}"),
        ("evident", rf"{_D}\. ?{_M}\. ?{_Y}"),
        ("evident", rf"{_MONTH}\.?[- ](?:{_D},?[- ])?{_Y}"),
        ("evident", rf"{_D}\.?[- /]?{_MONTH}\.?,?[- /]?{_ANY_YEAR}"),
        ("evident", f"{_Y}[- ]{_MONTH}(?:[- ]{_D})?"),
        ("day", f"{_D}[-/]{_M}[-/]{_ANY_YEAR}"),
        ("day", rf"{_D}\.{_M}\.(?P<Y>[0-9]{{2}})"),
        ("month", f"{_M}[-/]{_D}[-/]{_ANY_YEAR}"),
        ("year", "(?P<Y>[0-9]{2})[-/.](?P<m>[0-9]{2})[-/.](?P<d>[0-9]{2})"),
    ]
]
CLOCK = r"([0-9]{1,6}):([0-5][0-9])(?::([0-5][0-9]))?(?:[.,]([0-9]{1,9}))?(?: ?([AaPp])[Mm])?"
# The years of Japan's eras, such as 令和2年, as Western years.
ERA_YEARS = {
    f"{era}{year}年": f"{first + count}年"
    for era, first in {"明治": 1868, "大正": 1912, "昭和": 1926, "平成": 1989, "令和": 2019}.items()
    for count, year in [(0, "元"), *enumerate(range(1, 65))]
}

UNSPLIT = r"[-+.0-9eE]*[0-9](?:[,;|\s]+[-+.0-9eE]*[0-9])+"  # Numbers with another separator.
WEEKDAY = r"(?i:^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)| ?\([日月火水木金土]\)"

_WEEKDAY = re.compile(WEEKDAY)
_MISSING = re.compile(MISSING)
_NUMBER = re.compile("|".join([*NUMBER.values(), INFINITY]))
_CLOCK = re.compile(CLOCK)
_NUMBER_LIKE = re.compile(r"[-+<>~≈(]? ?[.,]?[0-9]")


def whole(pattern: str) -> str:
    """The pattern for a whole cell, for Polars."""
    return rf"^\s*(?:{pattern})\s*$"


def plain(cell: str) -> str:
    """The cell with full-width and typographic characters as their ASCII equals."""
    return cell.translate(_TRANSLATION).strip()


def plain_cells(cells: pl.Series) -> pl.Series:
    return cells.str.replace_many(_PLAIN).str.strip_chars()


def with_point(cells: pl.Series) -> pl.Series:
    """Cells as they are shown to a person, where a workbook's numbers have a raised point."""
    return cells.str.replace(f"^(-?[0-9]+){RAISED_POINT}([-+0-9e]+)$", "${1}.${2}")


def is_unsplit(cell: str) -> bool:
    return kind_of(cell) == "t" and re.fullmatch(UNSPLIT, cell) is not None


def date_match(text: str, order: str | None = None) -> re.Match[str] | None:
    """The fields of a date, in this order or in any."""
    head, mark, tail = _WEEKDAY.sub("", text).partition("年")
    text = ERA_YEARS.get(head + mark, head + mark) + tail
    shapes = (shape for own, shape in DATES if order in (None, own))
    return next(filter(None, (shape.fullmatch(text) for shape in shapes)), None)


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> str:
    """One letter: empty (space), missing, number, date, word, or typo (begins as a number does).

    >>> "".join(map(kind_of, ["", "n/a", "1,5", "2020/1/5", "speed", "1O"]))
    ' mndwt'
    """
    text = plain(cell)
    if not text:
        return " "
    if _NUMBER.fullmatch(text):
        return "n"
    if _MISSING.fullmatch(text):
        return "m"
    if _CLOCK.fullmatch(text) or date_match(text):
        return "d"
    return "t" if _NUMBER_LIKE.match(text) else "w"
