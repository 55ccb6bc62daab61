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


_SI = (
    r"(?:[TGMkhdcmµμunp]?(?:[mgsAVNWJLΩ]|Pa|Hz|mol|eV|Wh|Ah|bar|cal|rad|Bq|Sv|Gy|ohm)"
    r"|[mµμun][MFHTSl]|[kMGT]B|[°º] ?[CF]?|[℃℉‰Å]|[KCFMThdt]|min|sec|hrs?|days?|yr|pp[mbt]|rpm"
    r"|dBm?|atm|psi|mmHg|ft|lbs?|oz|mph|deg[CF]?)(?:\^?[23]|\^?-[123]|⁻?[¹²³])?"
)
KNOWN_UNIT = f"{_SI}(?:(?:[/·⋅* ]|/100 ?){_SI})*"
# These letters are slips for digits, and these words belong to a date or a time of day.
_NO_UNIT = re.compile(r"[OoIl]+|(?i:[ap]\.?m\.?)|[年月日時]|年度|午.*")
_UNIT_WORD = r"(?:[^\W\d_]|[°/%$€£¥\u3300-\u33ff])+(?:\^?-?[23])?\.?"

SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-", strict=True))
TIMES_TEN = " ?[×xX*✕·⋅] ?10"
_POWER = r"(?:\^|\*\*)[({]?[-+]?[0-9]+[)}]?|[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+|-[0-9]+"
_EXPONENT = f"(?:[eE][-+]?[0-9]+|[dD][-+][0-9]+|{TIMES_TEN}(?:{_POWER}))"
# A sign, a currency, the number, and whatever follows it.
QUANTITY = (
    rf"([-+]?)(?:({SYMBOL}) *)?([-+]?[.,{RAISED_POINT}]?[0-9]+(?:[.,{RAISED_POINT}' ][0-9]+)*?\.?"
    rf"(?:{_EXPONENT}|[dD][0-9]+)?) *([^-+0-9.,{RAISED_POINT}'\s×*^].{{0,29}}?|)"
)


def _number(mark: str, group: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{group} '][0-9]{{3}})+"
    if group == ",":
        grouped += "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # Lakhs and crores.
    fraction = f"[{mark}{RAISED_POINT}][0-9]+"
    end = rf"(?:{fraction}|\.)?" if mark == "." else f"(?:{fraction})?"
    fortran = f"[0-9]*{fraction}[dD][0-9]+"  # Without its fraction, 1D2 is a label.
    digits = f"(?:(?:[0-9]+{end}|{fraction}){_EXPONENT}?|(?:{grouped}){end}|{fortran})"
    return f"(?:(?:[-+]?(?:{SYMBOL} *)?|{SYMBOL} *[-+]){digits}(?: *{SYMBOL})?)"


NUMBER = {".": _number(".", ","), ",": _number(",", ".")}  # By decimal mark.
TINY_EXPONENT = "[eE]-[0-9]{3}"  # It may take a number below the range of float64.
INFINITY = "[-+]?(?i:inf|infinity)"

YEAR, MONTH, DAY = "(?:1[89]|20)[0-9]{2}", "(?:0[1-9]|1[0-2])", "(?:0[1-9]|[12][0-9]|3[01])"
HOUR, SIXTY = "(?:[01][0-9]|2[0-4])", "[0-5][0-9]"
MONTH_NAMES = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]

_MONTH = f"(?P<B>(?:{'|'.join(MONTH_NAMES)})[a-z]*)"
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
    (order, f"(?i){shape}{_TIME}")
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
CLOCK = r"-?([0-9]{1,6}):([0-5][0-9])(?::([0-5][0-9]))?(?:[.,]([0-9]{1,9}))?(?: ?([AaPp])[Mm])?"
# Japan's eras, with the year and month in which each starts. 令和2年 and R2.1.5 are in 2020.
_ERAS = {
    name: start
    for names, start in [
        ("明治M", (1868, 1)),
        ("大正T", (1912, 7)),
        ("昭和S", (1926, 12)),
        ("平成H", (1989, 1)),
        ("令和R", (2019, 5)),
    ]
    for name in (names[:2], names[0], names[2])
}
_ERA = rf"^({'|'.join(_ERAS)})\.? ?(元|0?[1-9]|[1-6][0-9])(年.*|[./]([0-9]{{1,2}})[./][0-9].*)$"
# Times in Japanese or Chinese become those of English, step by step.
_HALF_DAYS = "午|^[0-9]+時"
_HALF_DAY_STEPS = [
    ("(午[前後]|[上下]午) ?([0-9][0-9:.,時分秒]*)", " ${2} ${1}"),
    ("午前|上午", "AM"),
    ("午後|下午", "PM"),
    ("(^|[^0-9:])0?0([:時][0-9:.,分秒]* ?[AP]M)", "${1}12${2}"),
    ("時([0-9]分)", "時0${1}"),
    ("分([0-9]秒)", "分0${1}"),
    ("^ ?([0-9]+)時([0-9]+)分([0-9]+)秒", "${1}:${2}:${3}"),
    ("^ ?([0-9]+)時([0-9]+)分", "${1}:${2}:00"),
    ("^ ?([0-9]+)時( ?[AP]M)", "${1}:00${2}"),
    ("^ ", ""),
]

UNSPLIT = r"[-+.0-9eE]*[0-9](?:[,;|\s]+[-+.0-9eE]*[0-9])+"  # Numbers with another separator.
WEEKDAY = r"(?i:^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)| ?\([日月火水木金土]\)"

_WEEKDAY = re.compile(WEEKDAY)
_MISSING = re.compile(MISSING)
_NUMBER = re.compile("|".join([*NUMBER.values(), INFINITY]))
_CLOCK = re.compile(CLOCK)
_DATE_LIKE = re.compile(f"(?i)(?=.*[0-9][0-9])(?:[0-9q]|{'|'.join(MONTH_NAMES)})")
_NUMBER_LIKE = re.compile(r"[-+<>~≈(]? ?[.,]?[0-9]")


def whole(pattern: str) -> str:
    """The pattern for a whole cell, for Polars."""
    return rf"^\s*(?:{pattern})\s*$"


def plain(cell: str) -> str:
    """The cell with full-width and typographic characters as their ASCII equals."""
    return cell.translate(_TRANSLATION).strip()


def plain_cells(cells: pl.Series) -> pl.Series:
    if not cells.str.len_bytes().equals(cells.str.len_chars()):  # The search is slow to set up.
        cells = cells.str.replace_many(_PLAIN)
    return cells.str.strip_chars()


def with_point(cells: pl.Series) -> pl.Series:
    """Cells as they are shown to a person, where a workbook's numbers have a raised point."""
    return cells.str.replace(f"^(-?[0-9]+){RAISED_POINT}([-+0-9eE]+)$", "${1}.${2}")


def is_unsplit(cell: str) -> bool:
    return kind_of(cell) == "t" and re.fullmatch(UNSPLIT, cell) is not None


def is_unit(unit: str, cell: str) -> bool:
    """Any word may follow a space, but "12a" is a typo."""
    if re.fullmatch(f"{SYMBOL}|(?:{SYMBOL}/)?{KNOWN_UNIT}", unit) and unit != "pm":
        return True
    apart = plain(cell).endswith(f" {unit}") or not unit[0].isascii()
    return apart and re.fullmatch(_UNIT_WORD, unit) is not None and not _NO_UNIT.fullmatch(unit)


def unit_after(text: str) -> str:
    """The unit that follows the number in a plain cell, other than a currency or percent sign."""
    if _NUMBER.fullmatch(text) or not (match := re.fullmatch(QUANTITY, text)):
        return ""
    return match[4] if match[4] and _NUMBER.fullmatch(match[3]) and is_unit(match[4], text) else ""


def western(text: str) -> str:
    """A plain cell without its era, 午前 or 午後.

    >>> western("R1.5.1 午後0時5分"), western("S1.2.3")
    ('2019.5.1  12時05分 PM', 'S1.2.3')
    """
    if match := re.match(_ERA, text):
        (first, month), count = _ERAS[match[1]], int(match[2].replace("元", "1"))
        if count > 1 or int(match[4] or 12) >= month:
            text = f"{first + count - 1}{match[3]}"
    for pattern, new in _HALF_DAY_STEPS if re.search(_HALF_DAYS, text) else ():
        text = re.sub(pattern, new.replace("${", r"\g<").replace("}", ">"), text, count=1)
    return text


def western_cells(cells: pl.Series) -> pl.Series:
    texts = plain_cells(cells)
    if texts.str.contains(_ERA).any():
        era, count, rest, _ = texts.str.extract_groups(_ERA).struct.unnest()
        firsts = era.replace_strict({name: start[0] for name, start in _ERAS.items()}, default=None)
        years = firsts + count.replace("元", "1").cast(pl.Int64) - 1
        texts = texts.zip_with(era.is_null(), years.cast(pl.String) + rest)
    for pattern, new in _HALF_DAY_STEPS if texts.str.contains(_HALF_DAYS).any() else ():
        texts = texts.str.replace(pattern, new)
    return texts


def date_match(text: str, order: str | None = None) -> re.Match[str] | None:
    """The fields of a date, in this order or in any."""
    text = western(_WEEKDAY.sub("", text))
    if not _DATE_LIKE.match(text):  # Most files never need the shapes, which are slow to compile.
        return None
    shapes = (shape for own, shape in DATES if order in (None, own))
    return next(filter(None, (re.fullmatch(shape, text) for shape in shapes)), None)


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> str:
    """One letter: empty (space), missing, number, date, word, or typo (begins as a number does).

    A number may have a unit. Whether it is taken for one then depends on its column.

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
    if _CLOCK.fullmatch(western(text)) or date_match(text):
        return "d"
    if not _NUMBER_LIKE.match(text):
        return "w"
    return "n" if unit_after(text) else "t"
