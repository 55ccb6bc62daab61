"""What a column holds, judged from its first cells: numbers, dates, or numbers that spell dates."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import polars as pl

from leastline.files.choice import Heading
from leastline.files.date_cells import Clocks, Dates, format_options
from leastline.files.date_format import given_form
from leastline.files.forms import Form
from leastline.files.grid import Row
from leastline.files.number_cells import Numbers, decimal_options
from leastline.files.settings import SERIAL, Settings
from leastline.files.spelling import (
    CLOCK,
    DAY,
    HOUR,
    MISSING,
    MONTH,
    SIXTY,
    YEAR,
    kind_of,
    plain_cells,
    western_cells,
    whole,
)
from leastline.messages import Message, Phrase
from leastline.messages import cells as say
from leastline.messages.text import quoted

EXAMPLES = 200
_DATE_NAME = re.compile(
    r"(?i)(?<![a-z])(?:date|datum|datetime|fecha|ymd|month)(?![a-z])"
    r"|mmdd|ddmm|yymm|日付|日時|年月|.日$"
)
# Three digits are too common for a name such as 経過日 or kWh/month to make them dates.
_DAY_NAME = r"(?i)(?<![a-z])(?:date|datum|fecha)(?![a-z])|mmdd|日付|月日"
# Short forms, each with the name and the run of cells that tell it from plain numbers.
_CLOCK = r"(?i)time|hhmm|時刻|時間", r"(?:^| )0[1-9].* [12]"
_SHORT = {"%H%M": _CLOCK, "%H%M%S": _CLOCK, "%y": (r"(?i)year|yy|年", r"9. 0.|0. 9.")}
_SHORT |= {"%y%m": (r"(?i)month|yymm|年月", r"12 (?!20)..01|01 (?!20)..12")}
_CODES = {"%Y": YEAR, "%y": "[0-9]{2}", "%m": MONTH, "%d": DAY, "%H": HOUR, "%M": SIXTY}
_CODES |= {"%S": SIXTY, "%j": "(?:[0-2][0-9]{2}|3[0-6][0-9])"}
# Each format, with the distinct values that it takes to rule out chance, unless the name tells.
_FORMATS = {"%Y%m": 3, "%Y.%m": 3, "%Y%m%d": 2, "%Y%m%d%H": 2, "%Y%m%d%H%M": 2, "%Y%m%d%H%M%S": 2}
_FORMATS |= {"%d%m%Y": 3, "%m%d%Y": 3, "%y%m%d": 3, "%d%m%y": 6, "%m%d%y": 6, "%Y%j": 12}
_FORMATS |= {"%y%m%d%H": 4, "%y%m%d%H%M": 4, "%y%m%d%H%M%S": 4}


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
        read = form.read(shown).values.count() if len(shown) and not form.study(shown) else 0
        if 2 * read > len(shown):
            dated.append(at)
    return heading._replace(usable=sorted({*heading.usable, *dated}), dated=dated or heading.dated)


def disguised_date(
    cells: pl.Series, name: str, na: Sequence[str], sample: Sequence[Row]
) -> Phrase | None:
    """The question to ask if these cells, which are distinct, may be dates: 20200105, 43835."""

    def asked(words: Message, cell: str, **fields: object) -> Phrase:
        return words(cell=quoted(cell), decimal=decimal_options(sample), **fields)

    numbers = [cell for cell in cells if re.fullmatch("[-+.,·0-9eE]*[0-9]", cell)]  # No footnotes.
    numbers = [cell for cell in numbers if cell not in na]
    for format, (word, sign) in _SHORT.items():
        told = re.search(word, name) and re.search(sign, " ".join(numbers))
        if told and all(re.fullmatch(_pattern(format), cell) for cell in numbers):
            return asked(say.DATE_OR_NUMBER, numbers[0], options=format_options([format]))
    named = _DATE_NAME.search(name) is not None
    if _lack_their_year(numbers, named=re.search(_DAY_NAME, name) is not None):
        return asked(say.DATE_WITHOUT_YEAR, numbers[0])
    numbers = [cell for cell in numbers if re.search("[1-9]", cell)]
    digits = [re.sub("(?<=[0-9]{5})[.,·]0+$", "", cell).replace("·", ".") for cell in numbers]
    if len(numbers) < 2 or 2 * sum(len(each) >= 5 for each in digits) < len(digits):
        return None
    formats = [
        format
        for format, least in _FORMATS.items()
        if (named or len(digits) >= least) and _spell(digits, format, named=named)
    ]
    if named and pl.Series(numbers).str.contains(whole(r"[2-5][0-9]{4}([.,·][0-9]+)?")).all():
        formats.insert(0, SERIAL)
    if not formats:
        return None
    return asked(say.DATE_OR_NUMBER, digits[0], options=format_options(formats))


def _lack_their_year(cells: list[str], *, named: bool) -> bool:
    """Whether these are days of several months, as 0131 and 0201 are. In one, numbers serve."""
    padded = any(len(cell) == 4 and cell[0] == "0" for cell in cells)
    # Day first, the years 2001 to 2012 would be dates too.
    for format in ("%m%d", "%d%m") if padded else ("%m%d",) if named else ():
        found = [re.fullmatch(_pattern(format), cell.zfill(4)) for cell in cells]
        days = [(int(each["m"]), int(each["d"])) for each in found if each]
        turns = [(a, b) for a, b in pairwise(days) if a[0] != b[0]]
        # Without the name, each month must run to its end, and the next follow from its start.
        runs_on = all(b[0] == a[0] % 12 + 1 and a[1] - b[1] > 20 for a, b in turns)
        if len(days) == len(cells) and turns and (named or runs_on):
            return True
    return False


def _pattern(format: str) -> str:
    return re.sub("%.", lambda code: f"(?P<{code[0][1]}>{_CODES[code[0]]})", re.escape(format))


def _spell(digits: list[str], format: str, *, named: bool) -> bool:
    width = len(re.sub("%Y", "YYYY", format))
    if format == "%Y.%m" and any(".0" in each for each in digits):
        digits = [re.sub(r"\.1$", ".10", each) for each in digits]
    elif format == "%Y.%m" and any(each.endswith(".10") for each in digits):
        padded = [re.sub(r"\.(?=.$)", ".0", each) for each in digits]
        digits, named = padded, named or padded != digits  # No number is 2023.10 beside 2023.9.
    elif (
        named or "%Y" in format or any(len(each) == width for each in digits)
    ):  # A number loses a leading zero.
        digits = [each.zfill(width) if len(each) == width - 1 else each for each in digits]
    pattern, width = _pattern(format), width + ("%j" in format)
    dates = [
        date for each in digits if len(each) == width and (date := re.fullmatch(pattern, each))
    ]
    if len(dates) <= 0.9 * len(digits):  # A typo does not settle it.
        return False

    def varies(fields: str) -> bool:
        return len({date.group(*fields) for date in dates}) > 1

    if format in ("%Y%m", "%Y.%m"):  # Within one year, months are as evenly spaced as numbers.
        return named or varies("Y")
    if named or format.startswith("%Y%m"):
        return True
    # Any run of numbers spells a few short dates. Only dates skip the rest of each hundred.
    if format == "%Y%j":
        return varies("Y") and len({date["j"][-1] for date in dates}) > 2
    if format.startswith("%y"):
        return varies("md" if "%H" in format else "m") or ("%M" in format and varies("H"))
    return varies("m") and _in_order(dates)


def _in_order(dates: list[re.Match[str]]) -> bool:
    """Whether these rise or fall as dates, and do not as numbers."""
    year = "Y" if "Y" in dates[0].re.groupindex else "y"
    days, numbers = [date.group(year, "m", "d") for date in dates], [date[0] for date in dates]
    as_dates = sorted(days) in (days, days[::-1])
    return as_dates and (year == "Y" or sorted(numbers) not in (numbers, numbers[::-1]))
