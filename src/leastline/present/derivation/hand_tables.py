"""The hand tables. Their totals come from the sums, so they hold however many rows are shown."""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import partial

from leastline.messages import derivation as say
from leastline.messages import plots, report_words, summary_words
from leastline.messages.dates import time_zone
from leastline.messages.numbers import as_decimal
from leastline.messages.text import printable, split_unit
from leastline.present.derivation.formula import Apply, Number, Symbol, Term, evaluated, root
from leastline.present.derivation.numerals import column
from leastline.present.derivation.quantities import ColumnHead, HandTable, Quantities
from leastline.present.derivation.sheet import END_ROWS, SheetRow
from leastline.results.summary import annotated

_WHOLE_ROWS, _ELIDED_ENDS = 30, 6

_Columns = dict[Term, Fraction | None]  # The formula of each, and any total under it.


def products(q: Quantities) -> HandTable | None:
    """x, y, x², xy and y², with the weight in each product if there is one."""
    terms = [q.x, q.y, q.x**2, q.x * q.y, q.y**2]
    summed = terms[2:] if q.weighted and q.through_origin else terms
    totals = {q.weighed(term): q.values[q.total(term)] for term in summed}
    weight: _Columns = {q.w: q.sheet.sums.sum_w} if q.weighted else {}
    return _table(q, {**_data(q), **weight, **totals}, dated=True)


def deviations(q: Quantities) -> HandTable | None:
    sums, dx, dy = q.sheet.sums, q.x - q.mean_x, q.y - q.mean_y
    totals = {dx**2: sums.sxx, dx * dy: sums.sxy, dy**2: sums.syy}
    plain: _Columns = dict.fromkeys((dx, dy), None if q.weighted else Fraction(0))
    return _table(q, plain | {q.weighed(term): total for term, total in totals.items()})


def residuals(q: Quantities) -> HandTable | None:
    line, e = q.line, q.residual
    sum_xe, sum_e = (-slope / 2 for slope in line.gradient(line.slope, line.intercept))
    totals = {e: sum_e, q.x * e: sum_xe, e**2: line.rss}
    plain: _Columns = dict.fromkeys((q.x, q.y, q.fitted, e))
    return _table(q, plain | {q.weighed(term): total for term, total in totals.items()})


def listing(q: Quantities) -> HandTable | None:
    """The data with its fitted values and residuals, at greater length and named in words."""
    fit, log = q.fit, q.fit.log or ""
    words = {"w": report_words.WEIGHT, "fitted": report_words.FITTED, "residual": plots.RESIDUAL}
    names = {symbol: word.say(q.lang) for symbol, word in words.items()}
    for axis, name, unit in zip("xy", (fit.x_name, fit.y_name), fit.unit_names, strict=True):
        bare = split_unit(name)[0] if name and unit else name or axis  # The table adds the unit.
        names[f"given_{axis}"] = bare if bare != axis else ""
        names[axis] = f"ln({name or axis})" if axis in log else names[f"given_{axis}"]
    if fit.x_kind == "date":
        names["x"] = annotated(fit.x_name or plots.TIME, report_words.SINCE, q.lang)
    columns = _data(q) | dict.fromkeys((q.fitted, q.residual))
    return _table(q, columns, names, dated=True, whole=END_ROWS, ends=END_ROWS // 10)


def _data(q: Quantities) -> _Columns:
    form = q.sheet.sums.form
    before_logarithms = [Symbol(f"given_{axis}", axis) for axis in form.log or ""]
    weights = [q.known_std] * (form.weighting == "sigma") + [q.w] * q.weighted
    return dict.fromkeys([*before_logarithms, q.x, q.y, *weights])


def _in_row(q: Quantities, row: SheetRow, symbol: Symbol) -> Fraction:
    match symbol.name:
        case "x" | "y" | "w":
            value: Fraction = getattr(row, symbol.name)
            return value
        case "fitted":
            return q.line.at(row.x)
        case "residual":
            return row.y - q.line.at(row.x)
        case "known_std":
            return evaluated(root(Number(1 / row.w)))
        case "given_x" | "given_y":
            # Twelve digits are as many as survive the trip through a float64 logarithm.
            logarithm = as_decimal(getattr(row, symbol.letter), 20)
            return Fraction(as_decimal(Fraction(logarithm.exp()), 12))
    return q.values[symbol]


def _table(
    q: Quantities,
    columns: _Columns,
    names: Mapping[str, str] = {},
    *,
    dated: bool = False,
    whole: int = _WHOLE_ROWS,
    ends: int = _ELIDED_ENDS,
) -> HandTable | None:
    sheet, rows, zone = q.sheet, list(q.sheet.rows), q.sheet.settings.zone
    if not rows:
        return None
    elided = sheet.sums.n > whole
    rows = rows[:ends] + rows[-ends:] if elided else rows
    headings, cells = [ColumnHead(say.ROW)], [[*(str(row.number) for row in rows), ""]]
    if dated and (dates := sheet.dates(rows)):
        headings.append(ColumnHead(say.TIME_IN(zone=time_zone(zone)) if zone else say.DATE))
        cells.append([*dates, ""])
    for term, total in columns.items():
        name = names.get(term.name, "") if isinstance(term, Symbol) else ""
        headings.append(ColumnHead(term, _unit(q, term), printable(name)))
        values = [evaluated(term, partial(_in_row, q, row)) for row in rows]
        distinct = isinstance(term, Symbol)
        texts = column(values, total, fractions=sheet.whole_numbers, distinct=distinct)
        cells.append([*texts, ""] if total is None else texts)
    *body, totals = zip(*cells, strict=True)
    shown = (*body[:ends], None, *body[ends:]) if elided else tuple(body)
    return HandTable(tuple(headings), shown, totals[1:] if any(totals) else ())


def _unit(q: Quantities, header: Term) -> str:
    """The unit of a column, if every factor of it has one. A weight or a logarithm has none."""
    (x, y), per = q.fit.unit_names if q.sheet.fit else ("", ""), q.sheet.settings.per
    x = summary_words.UNIT[per].say(q.lang) if per else x
    given, log = {"given_x": x, "given_y": y}, q.sheet.sums.form.log or ""
    x, y = "" if "x" in log else x, "" if "y" in log else y
    known = given | {"x": x} | dict.fromkeys(("y", "fitted", "residual", "known_std"), y)

    def factors(term: Term) -> list[str]:
        if not isinstance(term, Apply):
            return [known.get(term.name, "") if isinstance(term, Symbol) else ""]
        if term.operator == "*":
            return [unit for operand in term.operands for unit in factors(operand)]
        return factors(term.operands[0]) * (2 if term.operator == "square" else 1)

    first, *others = units = factors(header)
    if not all(units) or not others:
        return first if all(units) else ""
    first, second = (f"({unit})" if re.search(r"[/ ·*^\d²³¹]", unit) else unit for unit in units)
    return f"{first}²" if first == second else f"{first}·{second}"
