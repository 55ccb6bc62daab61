"""What the report calls a fit's columns."""

from dataclasses import replace

from leastline.messages import Lang, Message, Phrase, plots, summary
from leastline.messages import report as say
from leastline.messages.text import printable, split_unit
from leastline.present.derivation.formula import Symbol, Term
from leastline.present.derivation.html_writer import ColumnName
from leastline.present.derivation.quantities import HandTable
from leastline.results.fit import Fit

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
    if fit.x_kind == "date":
        names["x"] = summary.ANNOTATED.say(lang, name=fit.x_name or plots.TIME, note=say.SINCE)

    def named(header: Term | Message | Phrase) -> Term | Message | Phrase:
        name = isinstance(header, Symbol) and names.get(header.name)
        return _ABOVE(name=ColumnName(printable(name)), symbol=header) if name else header

    return replace(table, headers=tuple(map(named, table.headers)))
