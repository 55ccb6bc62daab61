"""Pasted text or a CSV file as cells for the table. The cells stay as they were typed."""

from collections.abc import Sequence

from answering import words as say
from answering.tables import MOST_ROWS
from leastline import InputError
from leastline.inputs.typed_points import TypedGrid, columns_of, grid_of, read_points
from leastline.messages import Phrase, typed_points
from leastline.present.page.figure import Json

_MOST_COLUMNS = 50
_PREVIEW = 4  # The cells of each column that are shown when asking which to use.


def pasted(text: str, chosen: Sequence[int] | None) -> Json:
    """The `columns` and their `names`; or, of more than two, `choices` to ask about first."""
    grid = grid_of(text)
    if grid.unclear or (grid.pairs and any(len(row) > 2 for row in grid.rows)):
        grid = _one_run(text, grid)
    columns = _columns(grid)
    if not columns:
        raise InputError(typed_points.NO_POINTS())
    if len(columns) > _MOST_COLUMNS or len(columns[0]) > MOST_ROWS + 2:
        raise InputError(say.TOO_MANY_ROWS())
    if chosen is not None:
        columns = [columns[index] for index in chosen]
    elif len(columns) > 2:
        return {"choices": [", ".join(filter(None, column[:_PREVIEW])) for column in columns]}
    rows = list(zip(*columns, strict=True))
    # A column alone is read beside itself.
    x_name, y_name, cells, _ = columns_of(TypedGrid([(*row, *row)[:2] for row in rows], grid.pairs))
    if len(cells) > MOST_ROWS:
        raise InputError(say.TOO_MANY_ROWS())
    return {
        "names": [x_name or "", y_name or ""][: len(columns)],
        "columns": [[column[cell.row] for cell in cells] for column in columns],
    }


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
    columns = [list(column) for column in zip(*rows, strict=True) if any(column)]
    if grid.pairs or len(columns) <= 2:
        return columns
    labelled = not any(map(_is_number, columns[0])) and _is_number(rows[0][-1])
    return rows if labelled or (len(rows) == 2 and _is_number(rows[0][-1])) else columns


def _is_number(cell: str) -> bool:
    value = columns_of(TypedGrid([[cell.replace(",", ""), "0"]], pairs=True)).x[0].value
    return not isinstance(value, Phrase)
