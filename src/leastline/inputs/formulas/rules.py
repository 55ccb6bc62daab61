"""Weights and sigmas that follow from x and y alone, and so are known for any point."""

from collections.abc import Mapping

import numpy as np

from leastline.inputs.column import Column, Floats
from leastline.inputs.convert import as_column
from leastline.inputs.formulas.over_columns import Formula, formula_for


def rule_for(argument: str, given: object) -> Formula | None:
    """The rule that `given` is, such as weights="1/x"; None if it is values or a name."""
    is_text = argument in ("weights", "sigma") and isinstance(given, str)
    formula = formula_for(argument, given, ()) if is_text else None
    return None if formula is None or formula.counts_rows else formula


def ruled(rule: Formula, fitted: Mapping[str, Column]) -> Column:
    """The rule's value for each row of these columns, before any logarithm."""
    first = next(iter(fitted.values()))
    return rule.column(rule.bound({}, range(first.length), fitted=fitted, locate=first.locate))


def ruled_at(rule: Formula, points: Mapping[str, Floats]) -> Floats:
    """The same for new points, which broadcast. It is NaN where it is not a positive number."""
    arrays = np.broadcast_arrays(*points.values())
    shape = arrays[0].shape if arrays else ()
    fitted = {name: as_column(a.ravel(), name) for name, a in zip(points, arrays, strict=True)}
    batch = rule.bound({}, range(int(np.prod(shape))), fitted=fitted)
    batch.lenient = True
    values = rule.column(batch).floats().reshape(shape)
    return np.where((values > 0) & (values < np.inf), values, np.nan)
