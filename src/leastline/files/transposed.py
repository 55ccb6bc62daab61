"""A table whose rows are the variables, turned upright. Its lines are then the file's columns."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

import polars as pl

from leastline.errors import InputError, NoDataError
from leastline.files.grid import Grid, HeldGrid, Row, check_width, rows_of
from leastline.files.layout import Layout
from leastline.files.settings import MAX_COLUMNS, MAX_TURNED_CELLS, Settings
from leastline.files.spelling import kind_of
from leastline.files.text_records import is_aligned
from leastline.files.units import stated_unit
from leastline.inputs.names import answering, names_in
from leastline.messages import files as say

_FEW_ROWS = 10

# A label, then numbers or else dates, with gaps and slips among them.
_LABELLED = re.compile(" *[wt][wt ]*?(?:n[nwtm ]*|d[dwtm ]*|[m ]+[nd][ndwtm ]*)")
_CAPTION = re.compile(r"(?i:table|表) ?\d")
_LABEL_END = re.compile(r"([^:=：＝]*[^\d:=：＝])[:=：＝]\s*(.*)")  # As in "x: 1, 2, 4".


def may_lie_sideways(grid: Grid, layout: Layout, asked: Sequence[str]) -> bool:
    """Whether a table that could not be read upright looks as if its rows were the variables."""
    if grid.names is not None or grid.turned:
        return False
    rows = [row for row in layout.below if row.values > 1]
    labels = [_label(row) for row in rows if "w" in row.kinds]
    named = any(answering(name, labels) for text in asked for name in (text, *names_in(text)))
    unnamed = layout.header is None and len(labels) == len(rows) <= _FEW_ROWS
    return bool(rows) and (named or unnamed or len(rows) < len(layout.usable))


class Transposed(HeldGrid):
    turned = True

    def __init__(self, grid: Grid, settings: Settings) -> None:
        if grid.names is not None:
            raise InputError(say.CANNOT_TRANSPOSE(file=grid.title))
        self.title, self.sheet, self.other_sheets = grid.title, grid.sheet, grid.other_sheets
        self.separator = grid.separator
        self.row_word = say.COLUMN if grid.sheet is None else say.SHEET_COLUMN
        rows = _variables(list(rows_of(_within_limits(grid))), grid)
        width = max((len(row.kinds.rstrip()) for row in rows), default=0)
        if grid.sample and not rows:
            raise NoDataError(say.NO_DATA(file=grid.title))
        labels = [_label(row) for row in rows]
        for at, row in enumerate(rows):
            if at > 1 and labels[at : at + 2] == labels[:2] and "w" in row.kinds:
                raise InputError(say.LABELS_AGAIN(place=grid.place(row.line)))
        for row in rows:
            if len(row.cells) < width:  # Nothing shows which of its cells is the absent one.
                raise InputError(say.UNEVEN_ROWS(place=grid.place(row.line)))
        self.columns = [pl.Series(row.cells[:width], dtype=pl.String) for row in rows]
        self.narrow(settings.header_row or 1, None)


def _within_limits(grid: Grid) -> list[tuple[int, Sequence[str]]]:
    records, count = [], 0
    for line, cells in grid.records():
        check_width(len(cells), grid.title)
        records.append((line, cells))
        count += len(cells)
        if count > MAX_TURNED_CELLS or len(records) > MAX_COLUMNS:
            limits = {"rows": MAX_COLUMNS, "cells": MAX_TURNED_CELLS}
            raise InputError(say.TOO_LARGE_TO_TRANSPOSE(file=grid.title, **limits))
    return records


def _variables(rows: Iterable[Row], grid: Grid) -> list[Row]:
    """The rows of the table, each led by its label, without titles, rules, comments and notes."""
    aligned = is_aligned(grid.separator)
    rows = [_with_label(row, aligned=aligned) for row in rows if not _is_caption(row)]
    if not rows:
        return []
    widest = max(rows, key=lambda row: row.values)

    def belongs(row: Row) -> bool:
        alike = len(row.cells) == len(widest.cells)
        if row.commented and not widest.commented and not (alike and row.values > 1):
            return False
        if row.values > 1:  # "Table 1, made in 2019" has its numbers among words.
            return alike or row.kinds.count("w") < max(2, row.values)
        filled = sum(kind in "ndwt" for kind in row.kinds[1:])
        ruled = not "".join(row.cells).strip("-=_:+ ")
        return alike and not ruled and filled >= max(2, widest.values / 2)

    return list(filter(belongs, rows))


def _label(row: Row) -> str:
    return next(filter(None, row.cells))


def _is_caption(row: Row) -> bool:
    return row.values < 2 and _CAPTION.match(" ".join(row.cells[:2])) is not None


def _with_label(row: Row, *, aligned: bool) -> Row:
    """A label as one cell, though it has spaces in it, or only a colon after it."""
    cells, kinds = list(row.cells), row.kinds
    words = len(re.split("[nd]", kinds)[0].rstrip("m "))  # To a cell, the / of "t / s" is a gap.
    if aligned and words > 1 and row.values > 1:
        cells[:words], kinds = [" ".join(cells[:words])], "w" + kinds[words:]
    if kinds[0] in "wt" and (found := _LABEL_END.fullmatch(cells[0])):
        label, first = found.groups()
        if not first or kind_of(first) in "nd":
            cells[:1] = filter(None, [label.strip(), first])
            kinds = "w" + kind_of(first).strip() + kinds[1:]
    return Row(row.line, cells, kinds)


def is_two_rows(grid: Grid) -> bool:
    """Whether the grid is just two labelled rows of numbers."""
    rows = _variables(grid.sample, grid)
    if len(rows) != 2 or any(row.commented or not _LABELLED.fullmatch(row.kinds) for row in rows):
        return False
    labels = list(map(_label, rows))
    kinds = list(zip_longest(*(row.kinds for row in rows), fillvalue=" "))
    pairs = [at for at, pair in enumerate(kinds) if set(pair) <= set("nd")]
    if len(pairs) < 2 or labels[0] == labels[1] or ("w", "w") in kinds[pairs[0] :]:
        return False
    for row in (row for row in grid.sample if row.line < rows[0].line):
        over = sum(row.among([at]) <= set("wt") for at in pairs)
        if over > 1 and len(kinds) - len(row.cells) in (0, 1) and not _is_caption(row):
            return False  # It has a header, if only of some columns.
    axes = {label.casefold() for label in labels} == {"x", "y"}
    if max(row.values for row in rows) == 2 and not (axes or all(map(stated_unit, labels))):
        raise InputError(say.ROWS_OR_COLUMNS(file=grid.title))
    return True
