"""From the table as it was typed to exact points, with the reason for each that is not one."""

from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from answering import words as say
from answering.tables import Axis, Table
from leastline import InputError
from leastline.inputs.convert import as_column
from leastline.inputs.formulas.over_columns import Formula, parse_formula
from leastline.inputs.typed_points import TypedGrid, columns_of
from leastline.messages import Phrase, typed_points_words
from leastline.messages.numbers import Real
from leastline.messages.text import split_unit

Values = dict[int, Real]  # By row, from 0. Only a formula gives floats.


@dataclass
class Reading:
    """The columns after any formulas. A formula that cannot be read leaves its column as it is."""

    names: dict[Axis, str]
    values: dict[Axis, Values]
    bad_cells: dict[tuple[int, Axis], Phrase] = field(default_factory=dict)
    bad_formulas: dict[str, Phrase] = field(default_factory=dict)

    def rows_with(self, *axes: Axis) -> list[int]:
        return [row for row in self.values["x"] if all(row in self.values[axis] for axis in axes)]


def read(table: Table) -> Reading:
    reading = _cells(table)
    named, for_sigma = _by_name(reading, "x", "y", "sigma"), _by_name(reading, "sigma")
    formulas: dict[Axis, str] = {
        "x": table["xFormula"],
        "y": table["yFormula"],
        "sigma": table["sigmaFormula"],
    }
    for axis, text in formulas.items():
        if text.strip():
            columns = for_sigma if axis == "sigma" else named
            try:
                _apply(parse_formula(text, list(columns), axis), axis, columns, reading)
            except InputError as error:
                reading.bad_formulas[f"{axis}Formula"] = error.phrase
    sigmas = reading.values.get("sigma", {})
    if formulas["sigma"].strip() and sigmas and max(sigmas.values()) <= 0:
        reading.bad_formulas["sigmaFormula"] = say.SIGMA_NOT_POSITIVE()
        return reading
    for row, sigma in list(sigmas.items()):
        if sigma <= 0:
            reading.bad_cells[row, "sigma"] = say.SIGMA_NOT_POSITIVE()
            del sigmas[row]
        elif not table["rows"][row]["sigma"].strip():  # The formula did without it.
            reading.bad_cells.pop((row, "sigma"), None)
    return reading


def number(text: str) -> Fraction:
    """One number, in any form that a cell may have."""
    cells = columns_of(TypedGrid([[text.strip(), "0"]], pairs=True))
    if isinstance(value := cells.x[0].value, Phrase):
        raise InputError(value)
    return Fraction(value)


def _cells(table: Table) -> Reading:
    names: dict[Axis, str] = {"x": table["xName"].strip(), "y": table["yName"].strip()}
    if table["errors"]:
        names["sigma"] = "σ"
    reading = Reading({a: name or a for a, name in names.items()}, {axis: {} for axis in names})
    places = []
    for index, row in enumerate(table["rows"]):
        texts = {axis: row[axis].strip() for axis in names}
        for axis, text in texts.items():
            if text:
                places.append((index, axis, text))
            elif any(texts.values()):
                missing = typed_points_words.MISSING(axis="σ" if axis == "sigma" else axis)
                reading.bad_cells[index, axis] = missing
    # All in one grid, since what a comma means in one cell depends on the others.
    cells = columns_of(TypedGrid([[text] for *_, text in places], pairs=True)).x
    for (index, axis, _), cell in zip(places, cells, strict=True):
        if isinstance(cell.value, Phrase):
            reading.bad_cells[index, axis] = cell.value
        else:
            reading.values[axis][index] = Fraction(cell.value)
    return reading


def _by_name(reading: Reading, *also_as: Axis) -> dict[str, Values]:
    """The columns as typed, by their own names, and also as these where those are free."""
    own = {axis: split_unit(name) for axis, name in reading.names.items()}
    bare = [name for name, _ in own.values()]
    columns = {}
    for axis, (name, unit) in own.items():
        if bare.count(name) == 1:
            columns[reading.names[axis]] = reading.values[axis]
        if axis in also_as and (axis not in bare or (name == axis and bare.count(name) > 1)):
            columns[f"{axis} ({unit})" if unit else axis] = reading.values[axis]
    return columns


def _apply(formula: Formula, axis: Axis, named: dict[str, Values], reading: Reading) -> None:
    """Replaces a column. In the formula of sigma, which comes last, x and y are the fitted ones."""
    axes: list[Axis] = [name for name in ("x", "y") if name in formula.fitted]

    def values_in(rows: list[int]) -> Values:
        batch = formula.bound(
            {name: [named[name][row] for row in rows] for name in formula.uses},
            np.array(rows, np.int64) + 1,
            fitted={a: as_column([reading.values[a][row] for row in rows], a, a) for a in axes},
            typed=formula.uses,
            locate=lambda index: say.ROW(row=rows[index] + 1),
        )
        column = formula.column(batch)
        if column.kind != "number":
            raise InputError(say.NO_DATES())
        return dict(zip(rows, column.fetch(slice(None))[0].tolist(), strict=True))

    needed = [*(named[name] for name in formula.uses), *(reading.values[a] for a in axes)]
    rows = sorted(set.intersection(*map(set, needed or [reading.values["x"]])))
    values: Values = {}
    with suppress(InputError):
        values = values_in(rows) if rows else {}
    if not values:  # Some row is outside a function's domain. Which?
        for row in rows:
            try:
                values |= values_in([row])
            except InputError as error:
                reading.bad_cells[row, axis] = error.phrase
    reading.values[axis] = values
    reading.names[axis] = f"{formula.label} ({formula.unit})" if formula.unit else formula.label
