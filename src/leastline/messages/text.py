"""Users' own text, such as column names, made safe to print and to align."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from functools import cache

_UNIT = re.compile(r"(?P<quantity>.*\S)\s*[(\[（［【](?P<unit>[^()\[\]（）［］【】]+)[)\]）］】]")

# What ends in a bracket that holds an operand, and not a unit.
_FORMULA = r"""(?x)
    (?: (?<![A-Za-z]) (?i: (?:a|arc)?(?:sin|cos|tan)h? | ln | lg | log_?e? | sqrt )
        [\d_^−-]* \s*
      | (?<![A-Za-z]) (?: (?i:exp) | abs | radians | sum | avg | mean | count | min | max )
      | [/*^√×·] \s* | \s [+−-] \s+
    ) [(\[] [^()\[\]]+ [)\]] $
    | (?<!\w) [^\W\d_] '* \( [xyztrniθλ] \) $  # f(x) and V(t), but not t(s) or V(V)
    """
_TIME_UNIT = r"""(?x)
    (?: [fpnμum]?s | h | d | y | a | [kMG](?:a|yr?)
      | (?i: (?:[mμun]|milli|micro|nano)?sec(?:ond)? | min(?:ute)? | hr | hour | day | wk | week
           | mo | month | yr | year | decade ) (?i:s)? \.? (?:\s[A-Za-z][\w\s-]+)?
      | (?: (?:ミリ|マイクロ|ナノ)?秒 | 分 | 時 | 日 | 週 | [かカヵヶケ]?月 | 年 ) [間目後数齢]?
    )"""

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_IN_ASCII = {
    "−": "-", "—": "-", "±": "+/-", "×": "x", "·": "*", "…": "...", "≤": "<=", "∞": "inf",
    "√": "sqrt", "α": "alpha", "β": "beta", "ε": "e", "σ": "sigma", "χ": "chi", "µ": "u",
    "μ": "u", "°": "deg ", "Ω": "ohm",
}  # fmt: skip

# What a line is not broken inside: a word or one wide character, with the marks that cling to it.
_UNBROKEN = r" *[（「]*(?:[^ \u3000-\u9fff\uff00-\uffef]+|[^ ])[、。）」ー]*"


def printable(value: object) -> str:
    """The text on one line, with escapes for what a terminal would obey, or no SVG may hold."""
    return "".join(
        ascii(char)[1:-1]
        if unicodedata.category(char) in ("Cc", "Cf", "Cs") or char in "\ufffe\uffff"
        else char
        for char in re.sub(r"[\t\r\n\u2028\u2029]+", " ", str(value))
    )


def encodable(text: str) -> str:
    """The text, with whatever standard output's encoding lacks spelled out or escaped."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"

    def spelled(match: re.Match[str]) -> str:
        part = match[0]
        if part.encode(encoding, "ignore").decode(encoding) == part:
            return part
        if part[0] in _SUPERSCRIPTS:
            return "^" + unicodedata.normalize("NFKC", part).replace("−", "-")
        return _IN_ASCII.get(part) or part.encode(encoding, "backslashreplace").decode(encoding)

    def cell(match: re.Match[str]) -> str:
        """A cell that grows takes the room from the padding after it."""
        shown = re.sub(f"[{_SUPERSCRIPTS}]+|[^ -~]", spelled, match[1])
        return shown + " " * (match[2] != "" and max(2, width(match[0]) - width(shown)))

    return re.sub(r"(?m)(\S.*?)( {2,}|$)", cell, text)


class Printout(str):
    """Text that is whole, but that `print` can show whatever the terminal's encoding."""

    def __str__(self) -> str:
        return encodable(super().__str__())


def quoted(value: object, limit: int = 60) -> str:
    """A short, safe quotation for a message."""
    text = printable(value)
    return f'"{text}"' if len(text) <= limit else f'"{text[: limit - 1]}…"'


def listed(names: Sequence[object], limit: int = 30) -> str:
    return ", ".join([*map(quoted, names[:limit]), *["…"] * (len(names) > limit)])


def width(text: str) -> int:
    """The terminal cells that the text takes: two for a wide character, none for an accent."""
    return len(text) if text.isascii() else sum(map(_cells, text))


@cache
def _cells(char: str) -> int:
    return 0 if unicodedata.combining(char) else 1 + (unicodedata.east_asian_width(char) in "WF")


def aligned(rows: Sequence[Sequence[str]], left: int = 1) -> list[str]:
    """Rows as lines of aligned columns: the first `left` flush left, the others flush right."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - width(cell))
        return cell + padding if column < left else padding + cell

    return ["  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows]


def wrapped(text: str, limit: int) -> list[str]:
    """The text as lines of at most `limit` cells. `textwrap` takes every character for one cell."""
    lines = [""]
    for piece in re.findall(_UNBROKEN, text):
        if lines[-1] and width(lines[-1] + piece) > limit:
            lines.append(piece.lstrip())
        else:
            lines[-1] += piece
    return lines


def split_unit(name: str) -> tuple[str, str | None]:
    """A header's quantity and unit. What a function or an operator acts on is no unit.

    >>> split_unit("current (mA)"), split_unit("電圧 V [V]"), split_unit("year")
    (('current', 'mA'), ('電圧 V', 'V'), ('year', None))
    """
    match = _UNIT.fullmatch(name.strip())
    if not match or re.search(_FORMULA, unicodedata.normalize("NFKC", name.strip())):
        return name.strip(), None
    return match["quantity"], match["unit"].strip()


def is_time_unit(unit: str) -> bool:
    return bool(re.fullmatch(_TIME_UNIT, unicodedata.normalize("NFKC", unit)))
