"""Points as people type or paste them, read in plain Python and never by a guess.

`grid_of` splits text into cells, and `columns_of` finds the names and gives each cell its number
or the reason that it has none. `read_points` does both, and stops at the first bad pair.
"""

import csv
import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import zip_longest
from typing import NamedTuple

from leastline.errors import InputError
from leastline.messages import Phrase
from leastline.messages import typed_points_words as say
from leastline.messages.text import quoted, split_unit

Exact = Decimal | Fraction

# Unicode's own normalisation would also turn 10² into 102.
_PLAIN = str.maketrans(
    {chr(0xFF01 + offset): chr(0x21 + offset) for offset in range(94)}
    | dict.fromkeys("−‐‑–—―ー", "-")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff", "")
    | {"、": ",", "。": "."}
)
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")

# Cells are cut from the text as it was typed, so these take both widths.
_OPEN, _CLOSE, _COMMA, _SEMICOLON = r"(\[{（［｛", r")\]}）］｝", ",，、", ";；"
_GAP = r"(?<![\s×])\s+(?![\s×])"  # Not the spaces of 2 × 10³.
_SPACE = rf"(?<![{_COMMA}]){_GAP}(?![{_COMMA}])"
_SPACED_COMMA = rf"[{_COMMA}]\s|\s[{_COMMA}]"
_SPACED_NUMBERS = r"\d\s+[-+−.]?\d"
# What a textbook puts around its points: (x, y) = …, A(1, 2) and B(2, 4).
_PROSE = (
    rf"^\s*[{_OPEN}]\s*[xｘ]\s*[{_COMMA}]\s*[yｙ]\s*[{_CLOSE}][\s=＝:：]*(?=[{_OPEN}])"
    rf"|点?(?<![A-Za-z])[A-WＡ-Ｗ][0-9₀-₉]?(?=[{_OPEN}][^{_OPEN}{_CLOSE}]*[{_COMMA}{_SEMICOLON}])"
    rf"|(?<=[{_CLOSE}])[\s{_COMMA}]*(?:and|と|・|[.。．]\s*$)"
)
_QUOTED = r"(?s)\s*['‘“「](.*)['’”」]\s*"  # Windows' cmd passes single quotes on.
_QUOTED_CELL = r'(?<![^\t\r\n,;])"[^"]*(?:""[^"]*)*"'  # It may have line breaks in it.
_LISTS = r"(?i)\s*[xｘ]\s?[=＝:：]([^\tyｙ]*)[yｙ]\s?[=＝:：]([^\t]*)"  # A tab may mark a gap.

_POWER = r"(?:[eE]|\s?[×xX*]\s?10(?:\^|\*\*|(?=[⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹])))([-+⁺⁻]?[0-9⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
_DECIMAL = rf"([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+))(?:{_POWER})?"
_THOUSANDS = r"[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3})+"
_MOST_CHARACTERS, _MOST_EXPONENT = 100, 307


class TypedGrid(NamedTuple):
    rows: Sequence[Sequence[str]]
    pairs: bool = False  # Whether each row was written as a point, so is no names or variable.
    unclear: bool = False  # Whether each cell could as well be a pair of its own.


class TypedCell(NamedTuple):
    text: str  # As it was typed.
    row: int  # Its place in the grid, from 0.
    column: int
    value: Exact | Phrase  # Its number, or why it has none.


class TypedColumns(NamedTuple):
    x_name: str | None  # With its unit in brackets, if it has one.
    y_name: str | None
    x: tuple[TypedCell, ...]
    y: tuple[TypedCell, ...]


class TypedPoints(NamedTuple):
    x: list[Exact]
    y: list[Exact]
    x_name: str | None
    y_name: str | None


def read_points(text: str) -> TypedPoints:
    """The exact numbers, or an `InputError` that names the first pair with a fault.

    >>> read_points("(1, 2.5) (2, 1/3)").y
    [Decimal('2.5'), Fraction(1, 3)]
    """
    grid = grid_of(text)
    x_name, y_name, *columns = columns_of(grid)
    points = TypedPoints([], [], x_name, y_name)
    for number, (x, y) in enumerate(zip(*columns, strict=True), 1):
        for cell, numbers in (x, points.x), (y, points.y):
            if isinstance(cell.value, Phrase):
                cells = grid.rows[x.row] if x.row == y.row else (x.text, y.text)
                pair = quoted(", ".join(filter(None, cells)))
                raise InputError(say.AT_POINT(number=number, pair=pair, reason=cell.value))
            numbers.append(cell.value)
    if not points.x:
        raise InputError(say.NO_POINTS())
    return points


def read_number(text: str) -> Exact:
    """One number, typed as those of points are, or an `InputError` that says why it is none.

    >>> read_number("１/３"), read_number("2.5×10^3")
    (Fraction(1, 3), Decimal('2.5E+3'))
    """
    if isinstance(number := _number(text, comma=False), Phrase):
        raise InputError(number)
    return number


def grid_of(text: str) -> TypedGrid:
    """The cells of typed pairs, of cells pasted from a spreadsheet, or of plain CSV.

    >>> grid_of("1,2 2,4").rows, grid_of("x;y\\n1,5;2").rows
    ([['1', '2'], ['2', '4']], [['x', 'y'], ['1,5', '2']])
    """
    text = text.removeprefix("\ufeff")
    if (inside := re.fullmatch(_QUOTED, text)) and "'" not in inside[1]:
        text = inside[1]
    text = re.sub(_QUOTED_CELL, lambda cell: " ".join(cell[0].splitlines()), text)
    lines = [line for line in text.splitlines() if line.strip()]
    bare = re.sub(_PROSE, " ", text)
    if re.match(rf"[\s{_OPEN}]*[{_OPEN}]\s*[-+−－ー.]?\d", bare):
        return TypedGrid(_in_brackets(bare.strip()), pairs=True)
    if lists := re.fullmatch(_LISTS, text):
        around = f"()[]{{}}（）［］｛｝{_COMMA}{_SEMICOLON} \r\n\u3000"
        x, y = (_pair(each.strip(around)) for each in lists.groups())
        unclear = any("," in _plain(cell) for cell in x + y)
        return TypedGrid(list(zip_longest(x, y, fillvalue="")), pairs=True, unclear=unclear)
    if len(lines) == 1:
        return TypedGrid(list(map(_pair, _pairs_on(lines[0]))), pairs=True)
    if "\t" in text:
        return TypedGrid([_cells(line, "\t") for line in lines])
    spaced = 2 * sum(bool(re.search(_SPACED_NUMBERS, line)) for line in lines) >= len(lines)
    if re.search(f"[{_SEMICOLON}]", text):
        rows = [_cells(line, _SEMICOLON) for line in lines]
        if spaced or max(map(len, rows)) == 1:
            return TypedGrid([_pair(cell) for row in rows for cell in row], pairs=True)
    elif spaced or not re.search(f"[{_COMMA}]", text):
        rows = list(map(_words, lines))
    else:
        return TypedGrid([_cells(line, _COMMA) for line in lines])
    return TypedGrid(rows, unclear=all("," in _plain(cell) for row in rows for cell in row))


def columns_of(grid: TypedGrid) -> TypedColumns:
    """x and y, from two columns or two rows, with any names and units that lead them."""
    places = [[(r, c) for c in range(max(2, len(row)))] for r, row in enumerate(grid.rows)]
    if not grid.pairs and len(places) == 2 and max(map(len, places)) > 2:
        places = [[(0, c), (1, c)] for c in range(max(map(len, places)))]

    def text(row: int, column: int) -> str:
        return grid.rows[row][column] if column < len(grid.rows[row]) else ""

    points = [point for point in places if any(text(*place) for place in point)]
    headings: list[list[str]] = []
    while not grid.pairs and points and len(headings) < 2:
        if not _is_heading(cells := [text(*place) for place in points[0]]):
            break
        headings.append(cells)
        del points[0]
    comma_is_point = _comma_is_point([_plain(text(*place)) for each in points for place in each])

    def cell(point: list[tuple[int, int]], axis: int) -> TypedCell:
        typed, value = text(*point[axis]), None
        if len(point) > 2 and axis:
            value = say.TOO_MANY(count=len(point))
        elif not typed:
            value = say.MISSING(axis="xy"[axis])
        elif grid.unclear and "," in _plain(typed):
            value = say.PAIR_OR_DECIMAL(cell=quoted(typed))
        return TypedCell(typed, *point[axis], value or _number(typed, comma=comma_is_point))

    x, y = (tuple(cell(point, axis) for point in points) for axis in (0, 1))
    x_name, y_name = (_name(*(cells[axis] for cells in headings)) for axis in (0, 1))
    return TypedColumns(x_name, y_name, x, y)


def _in_brackets(text: str) -> list[list[str]]:
    """Each bracket's cells. What stands between brackets is kept, as a row that cannot be read."""
    if re.match(rf"[{_OPEN}]\s*[{_OPEN}]", text) and re.search(f"[{_CLOSE}]$", text):
        text = text[1:-1]
    parts = re.split(rf"[{_OPEN}]([^{_OPEN}{_CLOSE}]*)[{_CLOSE}]", text)
    between = f"{_COMMA}{_SEMICOLON} \t\r\n\u3000\u00a0"
    rows = (_pair(p) if index % 2 else [p.strip(between)] for index, p in enumerate(parts))
    return [row for row in rows if any(row)]


def _pairs_on(line: str) -> list[str]:
    """A line cut into pairs. Without semicolons, its first separator is the one inside a pair."""
    line = line.strip().rstrip(_COMMA)
    if re.search(f"[{_SEMICOLON}]", line):
        return re.split(f"[{_SEMICOLON}]", line)
    if re.match(rf"(?:[^\s{_COMMA}]|\s×\s)+{_SPACE}", line):
        return re.split(f"[{_COMMA}]", line)
    if re.search(_SPACE, line):
        return re.split(_SPACE, line)
    tight = re.match(rf"[^\s{_COMMA}]+[{_COMMA}]\S", line)
    return re.split(_SPACED_COMMA, line) if tight else [line]


def _pair(text: str) -> list[str]:
    """The cells of one point, cut at the strongest separator that it has."""
    separators = f"[{_SEMICOLON}]", _SPACED_COMMA, _GAP, f"[{_COMMA}]"
    splits = (re.split(separator, text.strip()) for separator in separators)
    return [cell.strip() for cell in next((s for s in splits if len(s) > 1), [text])]


def _cells(line: str, delimiters: str) -> list[str]:
    line = re.sub(f"[{delimiters}]", delimiters[0], line)
    try:
        cells = next(csv.reader([line], delimiter=delimiters[0], skipinitialspace=True))
    except csv.Error:  # A cell far too long to be a number or a name.
        cells = [line]
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _words(line: str) -> list[str]:
    """The cells between spaces. A unit in brackets stays with its name."""
    words = re.split(rf"{_GAP}(?![{_OPEN}])", line.strip())
    return [word for each in words if (word := each.strip(_COMMA))]


def _is_heading(cells: list[str]) -> bool:
    """Whether these are names or units. "1O" is a number with a slip, but "1/T" is a name."""
    slip = r"[-+<>~≈]?\s?[.,]?\d(?!/[^\W\d])|[-+]?(?i:nan|inf|n/?a)$"
    words = any(re.search(r"[^\W\d_]|[%°℃]", cell) for cell in cells)
    return len(cells) == 2 and words and not any(re.match(slip, _plain(c)) for c in cells)


def _name(name: str = "", unit: str = "") -> str | None:
    bare = re.sub(rf"^[{_OPEN}](.*)[{_CLOSE}]$", r"\1", unit)
    return f"{name} ({bare})" if name and bare and not split_unit(name)[1] else name or None


def _comma_is_point(cells: list[str]) -> bool:
    """Whether some comma cannot mark thousands, and no number has a decimal point."""
    settled = any("," in cell and not re.fullmatch(_THOUSANDS, cell) for cell in cells)
    return settled and not any(re.search(r"\.[0-9]", cell) for cell in cells)


def _number(typed: str, *, comma: bool) -> Exact | Phrase:
    text, cell = _plain(typed), quoted(typed)
    if len(text) > _MOST_CHARACTERS:
        return say.OUT_OF_RANGE(cell=cell)
    if re.fullmatch(rf"{_THOUSANDS}\.[0-9]+", text):
        text = text.replace(",", "")
    matches = [re.fullmatch(_DECIMAL, part) for part in text.replace(",", ".").split("/")]
    found = [match for match in matches if match]
    if len(found) < len(matches) or len(found) > 2:
        return (say.UNCLEAR_COMMA if re.fullmatch(_THOUSANDS, text) else say.NOT_A_NUMBER)(
            cell=cell
        )
    if "," in text and not comma:
        return say.UNCLEAR_COMMA(cell=cell)
    powers = [int((match[2] or "0").translate(_LOWERED)) for match in found]
    sizes = (Decimal(m[1]).adjusted() + power for m, power in zip(found, powers, strict=True))
    if max(map(abs, sizes)) > _MOST_EXPONENT:
        return say.OUT_OF_RANGE(cell=cell)
    above, *below = (Decimal(f"{m[1]}e{power}") for m, power in zip(found, powers, strict=True))
    if not below:
        return above
    return Fraction(above) / Fraction(below[0]) if below[0] else say.OVER_ZERO(cell=cell)


def _plain(cell: str) -> str:
    return cell.translate(_PLAIN).strip()
