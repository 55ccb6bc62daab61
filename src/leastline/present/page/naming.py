"""What the report calls a fit's columns and its weights."""

from dataclasses import replace

import numpy as np

from leastline.inputs.points import WEIGHT_RULES
from leastline.messages import Lang, Message, Phrase, plots, summary
from leastline.messages import report as say
from leastline.messages.text import printable, split_unit
from leastline.present.derivation.formula import Symbol, Term
from leastline.present.derivation.html_writer import ColumnName
from leastline.present.derivation.quantities import HandTable
from leastline.results.fit import Fit, has_rows
from leastline.results.observations import observe

_ABOVE = Message("{name}{symbol}", "{name}{symbol}")


def with_names(table: HandTable, fit: Fit, lang: Lang) -> HandTable:
    """The table of rows, with words above its symbols."""
    log = fit.log or ""
    words = {"w": say.WEIGHT, "fitted": say.FITTED, "residual": plots.RESIDUAL}
    names = {symbol: word.say(lang) for symbol, word in words.items()}
    for axis, name, unit in zip("xy", (fit.x_name, fit.y_name), fit.unit_names, strict=True):
        bare = split_unit(name)[0] if name and unit else name or axis  # The table adds the unit.
        names[f"given_{axis}"] = bare if bare != axis else ""
        names[axis] = f"ln({name or axis})" if axis in log else names[f"given_{axis}"]
    if fit.per is not None:
        how = summary.SINCE_EPOCH if fit.x_kind == "date" else summary.IN_UNITS
        time = fit.x_name or plots.TIME
        names["x"] = summary.ANNOTATED.say(lang, name=time, note=how(unit=summary.UNITS[fit.per]))

    def named(header: Term | Message | Phrase) -> Term | Message | Phrase:
        name = isinstance(header, Symbol) and names.get(header.name)
        return _ABOVE(name=ColumnName(printable(name)), symbol=header) if name else header

    return replace(table, headers=tuple(map(named, table.headers)))


def weights_name(fit: Fit) -> str | None:
    """The rule that relative weights follow, such as 1/x², or else the name of their column."""
    if fit.weighting != "weights" or not has_rows(fit):
        return None
    rows = observe(fit)
    assert rows.w is not None
    assert rows.points.w is not None
    for rule, (axis, power) in WEIGHT_RULES.items():
        values = rows.x if axis == "x" else rows.y
        with np.errstate(all="ignore"):
            products = rows.w * (np.exp(values) if axis in (fit.log or "") else values) ** power
        if np.allclose(products, 1, rtol=1e-12, atol=0):
            return rule.replace("^2", "²")
    return rows.points.w.name and printable(rows.points.w.name)
