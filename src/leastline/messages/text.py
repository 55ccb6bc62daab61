"""Users' own text, such as column names, made safe to print and to align."""

import re
import unicodedata
from collections.abc import Sequence

_UNIT = re.compile(r"(?P<quantity>.*\S)\s*[(\[（［【](?P<unit>[^()\[\]（）［］【】]+)[)\]）］】]")

# What a line is not broken inside: a word or one wide character, with the marks that cling to it.
_UNBROKEN = re.compile(r" *[（「]*(?:[^ \u3000-\u9fff\uff00-\uffef]+|[^ ])[、。）」ー]*")


def printable(value: object) -> str:
    """The text on one line, with escapes for whatever a terminal would obey instead of show."""
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in ("Cc", "Cf", "Cs") else char
        for char in re.sub(r"[\t\r\n\u2028\u2029]+", " ", str(value))
    )


def quoted(value: object, limit: int = 60) -> str:
    """A short, safe quotation for a message."""
    text = printable(value)
    return f'"{text}"' if len(text) <= limit else f'"{text[: limit - 1]}…"'


def listed(names: Sequence[object], limit: int = 30) -> str:
    return ", ".join([*map(quoted, names[:limit]), *["…"] * (len(names) > limit)])


def width(text: str) -> int:
    """The terminal cells that the text takes: two for a wide character, none for an accent."""
    return sum(
        0 if unicodedata.combining(char) else 1 + (unicodedata.east_asian_width(char) in "WF")
        for char in text
    )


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
    for piece in _UNBROKEN.findall(text):
        if lines[-1] and width(lines[-1] + piece) > limit:
            lines.append(piece.lstrip())
        else:
            lines[-1] += piece
    return lines


def split_unit(name: str) -> tuple[str, str | None]:
    """A header's quantity and unit.

    >>> split_unit("current (mA)"), split_unit("電圧 V [V]"), split_unit("year")
    (('current', 'mA'), ('電圧 V', 'V'), ('year', None))
    """
    match = _UNIT.fullmatch(name.strip())
    return (match["quantity"], match["unit"].strip()) if match else (name.strip(), None)
