"""Pasted text or a CSV file as cells for the table. Each number keeps its digits and its row."""

import csv
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from io import StringIO

from answering import words as say
from answering.tables import MOST_ROWS
from leastline import InputError
from leastline.inputs.typed_points import TypedGrid, columns_of, grid_of, read_points
from leastline.messages import Phrase, typed_points_words
from leastline.messages.text import split_unit
from leastline.present.page.figure import Json

_MOST_COLUMNS = 50
_PREVIEW = 4  # The cells of each column that are shown when asking which to use.
_WITH_UNIT = r"([-+−]?)([$£€¥￥]?)([\d.,]*\d(?:[eE][-+]?\d+)?) ?([%％°℃]|°?[^\W\d]\S*)?"
_GROUPED = r"[-+−]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?"


def pasted(
    text: str, chosen: Sequence[int] | None, into: Mapping[str, str], *, sheet: bool
) -> Json:
    """The `columns` and their `names`; or, of more than two, `choices` to ask about first.

    `sheet` says that the text is a spreadsheet's cells. `into` has the names so far of the columns
    that may take a unit from their cells: "x" and "y" for two, and "one" for a column alone.
    """
    grid = _grid(text, sheet=sheet)
    columns = _columns(grid)
    if not columns:
        raise InputError(typed_points_words.NO_POINTS())
    if len(columns) > _MOST_COLUMNS or len(columns[0]) > MOST_ROWS + 2:
        raise InputError(say.TOO_MANY_ROWS())
    if chosen is not None:
        columns = [columns[index] for index in chosen]
    elif len(columns) > 2:
        return {"choices": [", ".join(filter(None, column[:_PREVIEW])) for column in columns]}
    rows = list(zip(*columns, strict=True))
    # A column alone is read beside itself.
    x_name, y_name, cells, _ = columns_of(TypedGrid([(*row, *row)[:2] for row in rows], grid.pairs))
    first, end = (cells[0].row, cells[-1].row + 1) if cells else (0, 0)
    while len(columns) == 1 and first and not columns[0][first - 1]:
        first -= 1
    if end - first > MOST_ROWS:
        raise InputError(say.TOO_MANY_ROWS())
    names = [x_name or "", y_name or ""][: len(columns)]
    columns = [column[first:end] for column in columns]
    for index, place in enumerate(["one"] if len(columns) == 1 else ["x", "y"]):
        if place in into and (found := _without_unit(columns[index], names[index] or into[place])):
            columns[index], names[index] = found
    return {"names": names, "columns": _without_thousands(columns)}


def _without_unit(cells: list[str], name: str) -> tuple[list[str], str] | None:
    """5% and 7% become 5 and 7 under "name (%)", if every number has that unit."""
    matches = [re.fullmatch(_WITH_UNIT, cell) for cell in cells]
    units = [match[2] + (match[4] or "") for match in matches if match]
    quantity, own = split_unit(name)
    if len(units) < 2 or len({*units, own or units[0]}) > 1 or not units[0]:
        return None
    if any(map(_is_number, cells)):  # Such as 2x10^3.
        return None
    bare = [m[1] + m[3] if m else cell for m, cell in zip(matches, cells, strict=True)]
    return bare, f"{quantity} ({units[0]})"


def _without_thousands(columns: list[list[str]]) -> list[list[str]]:
    """1,000 becomes 1000 where a decimal point, or a second comma, shows what commas mean."""
    numbers = [cell for cells in columns for cell in cells if re.fullmatch(r"[-+−\d.,]+", cell)]
    grouped = {cell for cell in numbers if "," in cell}
    shown = any(re.search(r",.*[,.]|\.(?!\d{3}$)\d+$|^[-+−]?0\.", cell) for cell in numbers)
    if not shown or not all(re.fullmatch(_GROUPED, cell) for cell in grouped):
        return columns
    return [[c.replace(",", "") if c in grouped else c for c in cells] for cells in columns]


def _grid(text: str, *, sheet: bool) -> TypedGrid:
    """An empty cell of a single column or row is kept, or the rest would meet the wrong x."""
    if not sheet:
        grid = grid_of(text)
        sheet = "\t" in text.strip() and grid.pairs and not re.search(r"[=:(,;\n]", text.strip())
        if not sheet and (grid.pairs or any(len(row) > 1 for row in grid.rows)):
            faulty = grid.unclear or (grid.pairs and any(len(row) > 2 for row in grid.rows))
            return _one_run(text, grid) if faulty else grid
    with suppress(csv.Error):  # A cell far too long to be a number or a name.
        lines = csv.reader(StringIO(text.removeprefix("\ufeff"), newline=""), csv.excel_tab)
        rows = [[" ".join(cell.split()) for cell in line] for line in lines]
        if len(rows) == 1 and len(rows[0]) > 2:
            return TypedGrid([[cell] for cell in rows[0]])
        return TypedGrid(rows)
    raise InputError(typed_points_words.NO_POINTS())


def _one_run(text: str, grid: TypedGrid) -> TypedGrid:
    """One line of numbers is one column. Otherwise these are pairs with a fault, which is named."""
    if len(grid.rows) > 1 or grid.unclear:
        read_points(text)
    return TypedGrid([[cell] for cell in grid.rows[0]])


def _columns(grid: TypedGrid) -> list[list[str]]:
    """The variables, which are the rows of a table that is printed sideways."""
    width = max(map(len, grid.rows), default=0)
    if width * len(grid.rows) > _MOST_COLUMNS * (MOST_ROWS + 2):
        raise InputError(say.TOO_MANY_ROWS())
    rows = [[*row, *[""] * (width - len(row))] for row in grid.rows]
    if not grid.pairs:
        rows = rows[_title_rows(rows) :]
    columns = [list(column) for column in zip(*rows, strict=True) if any(column)]
    if grid.pairs or len(columns) <= 2:
        return columns
    rows = [list(row) for row in zip(*columns, strict=True) if any(row)]
    labelled = not any(map(_is_number, columns[0])) and _is_number(rows[0][-1])
    return rows if labelled or (len(rows) == 2 and _is_number(rows[0][-1])) else columns


def _title_rows(rows: list[list[str]]) -> int:
    """How many rows of a single cell stand above the names."""
    filled = [[cell for cell in row if cell] for row in rows]
    first = next((index for index, cells in enumerate(filled) if len(cells) > 1), 0)
    leading = (cells[0] for cells in filled[: first + 1] if cells)
    return 0 if any(map(_is_number, leading)) else first


def _is_number(cell: str) -> bool:
    value = columns_of(TypedGrid([[cell.replace(",", ""), "0"]], pairs=True)).x[0].value
    return not isinstance(value, Phrase)
