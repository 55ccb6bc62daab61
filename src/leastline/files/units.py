"""The unit that a column's cells carry or its header states. Percent and currencies are units."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from leastline.files.grid import Row
from leastline.files.spelling import (
    KNOWN_UNIT,
    QUANTITY,
    SYMBOL,
    is_unit,
    kind_of,
    plain,
    plain_cells,
    unit_after,
    whole,
    with_point,
)
from leastline.messages.text import split_unit

_SAME = {"円": "¥", "\\": "¥", "JPY": "¥", "EUR": "€", "GBP": "£", "US$": "USD", "sec": "s"}
_SAME |= {"second": "s", "秒": "s", "minute": "min", "分": "min", "hr": "h", "hour": "h"}
_SAME |= {"hrs": "h", "lbs": "lb", "degC": "°C", "degF": "°F", "percent": "%"}
_RUN = re.compile(r"(?:[^\W\d]{3,}\.? ?|#)?(?:19|20)[0-9]{2}|(?:[^\W\d]{3,}\.? ?|#|ch)[0-9]{1,2}")


class Unit(NamedTuple):
    """How the numbers of a column are written."""

    text: str  # Empty for plain numbers.
    example: str
    optional: bool = False  # Accountants write the currency in the first row only.


def split_cells(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The numbers and their units. Both are null where a cell does not start with a number."""
    parts = plain_cells(cells).str.extract_groups(whole(QUANTITY)).struct.unnest()
    sign, before, number, after = (column.alias("") for column in parts)
    return sign + number, before.fill_null("") + after


def usual_unit(cells: pl.Series) -> Unit | None:
    """The unit of most of these cells. A plain 0 is at home among any, and so has no vote."""
    if (values := cells.cast(pl.Float64, strict=False)).count() == cells.count():
        shown = cells.filter(values != 0)
        return Unit("", shown[0]) if len(shown) else None
    units = [
        Unit(unit, cell)
        for cell, number, unit in zip(with_point(cells), *split_cells(cells), strict=True)
        if number and (is_unit(unit, cell) if unit else re.search("[1-9]", number))
    ]
    if not units:
        return None
    first = units[0]
    if re.fullmatch(SYMBOL, first.text) and first.text != "%" and units[1:] and not units[1].text:
        return first._replace(optional=True)
    usual = Counter(standard(unit.text) for unit in units).most_common(1)[0][0]
    return next(unit for unit in units if standard(unit.text) == usual)


def standard(unit: str) -> str:
    """One spelling for each unit. Case is kept, since it tells mW from MW.

    >>> [standard(unit) for unit in ("℃", "ug/ml", "days", "ms", "円")]
    ['°C', 'μg/mL', 'day', 'ms', '¥']
    """
    unit = re.sub(r"[\s^]", "", unicodedata.normalize("NFKC", unit))
    unit = re.sub(r"(?<=[a-z]{3})s$", "", re.sub(r"\bu(?=[a-zA-Z]\b|mol)", "μ", unit))
    unit = re.sub(r"\b([mμd]?)l\b", r"\1L", unit)
    return _SAME.get(unit, unit)


def stated_unit(name: str, other_names: Sequence[str] = ()) -> str | None:
    """The unit in a header, or in a row of units. Neither "(2019)" nor "(run 2)" is one.

    >>> stated_unit("I (mA)"), stated_unit("I / mA"), stated_unit("I", ["mA"]), stated_unit("I")
    ('mA', 'mA', 'mA', None)
    """
    if unit := split_unit(name)[1]:
        return None if _RUN.fullmatch(unit) else unit
    known = f"({SYMBOL}|{KNOWN_UNIT})"
    name, joint = plain(name), "(?:[/_,]| in) ?"  # The long pattern is slow to compile.
    if re.search(joint, name) and (match := re.fullmatch(f".+?{joint}{known}", name)):
        return match[1]
    matches = (re.fullmatch(rf"[(\[]?{known}[)\]]?", plain(other)) for other in other_names)
    return next((match[1] for match in matches if match), None)


def unlike_beside(sample: Sequence[Row], at: int) -> tuple[Row, Row] | None:
    """Two rows that disagree, if the cells to the right of this column are all units."""
    rows = [row for row in sample if row.among([at]) == {"n"} and row.cell(at + 1)]
    firsts = {plain(row.cell(at + 1)): row for row in reversed(rows)}
    # Single letters are as likely to be flags.
    if (
        not all(kind_of(unit) != "n" and re.fullmatch(KNOWN_UNIT, unit) for unit in firsts)
        or max(map(len, firsts), default=0) < 2
    ):
        return None
    usual = standard(rows[0].cell(at + 1))
    return next(((rows[0], row) for row in rows if standard(row.cell(at + 1)) != usual), None)


def with_units_judged(sample: list[Row]) -> list[Row]:
    """Rows in which a cell such as "10s" is a number only if most of its column has units.

    Above plain numbers it is a name, a format or a typo. Beside two columns of plain values,
    a column of such as "1A" or "1回目" is one of labels.
    """
    carriers: defaultdict[int, dict[int, str]] = defaultdict(dict)  # Units, by column and row.
    values: Counter[int] = Counter()
    words: Counter[int] = Counter()
    for index, row in enumerate(sample):
        for at, (cell, kind) in enumerate(zip(row.cells, row.kinds, strict=False)):
            if kind == "n" and (unit := unit_after(plain(cell))):
                carriers[at][index] = unit
            elif kind in "nd":
                values[at] += cell.strip("0.") != ""
            elif kind in "wt":
                words[at] += row.values > 0
    bare = sum(count > words[at] + len(carriers.get(at, ())) for at, count in values.items())
    rows = list(sample)
    for at, units in carriers.items():
        first = next(iter(units.values()))
        certain = re.fullmatch(KNOWN_UNIT, first) and not re.fullmatch("[A-Za-z]", first)
        if len(units) <= max(1, values[at] + words[at]) or (bare > 1 and not certain):
            for index in units:
                kinds = rows[index].kinds
                rows[index] = rows[index]._replace(kinds=f"{kinds[:at]}t{kinds[at + 1 :]}")
    return rows
