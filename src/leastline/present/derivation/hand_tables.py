"""The hand tables. Their totals come from the sums, so they hold however many rows are shown."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from leastline.messages import Message, Phrase, summary
from leastline.messages import derivation as say
from leastline.messages.dates import time_zone
from leastline.messages.numbers import as_decimal
from leastline.present.derivation.formula import Apply, Number, Symbol, Term, evaluated, root
from leastline.present.derivation.numerals import column
from leastline.present.derivation.quantities import HandTable, Quantities
from leastline.present.derivation.sheet import END_ROWS, SheetRow
from leastline.results.fit import exact_line

_WHOLE_ROWS, _ELIDED_ENDS = 30, 6


class _Column(NamedTuple):
    header: Term
    value: Callable[[SheetRow], Fraction]
    total: Fraction | None = None


def products(q: Quantities) -> HandTable | None:
    """x, y, x², xy and y², with the weight in each product if there is one."""
    terms: dict[Term, Callable[[SheetRow], Fraction]] = {
        q.x: lambda row: row.w * row.x,
        q.y: lambda row: row.w * row.y,
        q.x**2: lambda row: row.w * row.x**2,
        q.x * q.y: lambda row: row.w * row.x * row.y,
        q.y**2: lambda row: row.w * row.y**2,
    }
    columns = [
        _Column(q.weighed(term), value, q.values[q.total(term)]) for term, value in terms.items()
    ]
    if q.weighted:
        summed = columns[2:] if q.sheet.through_origin else columns
        columns = [*_data(q, q.sheet.sums.sum_w), *summed]
    return _table(q, [*_before_logarithms(q), *columns], dated=True)


def deviations(q: Quantities) -> HandTable | None:
    sums, dx, dy = q.sheet.sums, q.x - q.mean_x, q.y - q.mean_y
    x0, y0, zero = sums.mean_x, sums.mean_y, None if q.weighted else Fraction(0)
    columns = [
        _Column(dx, lambda row: row.x - x0, zero),
        _Column(dy, lambda row: row.y - y0, zero),
        _Column(q.weighed(dx**2), lambda row: row.w * (row.x - x0) ** 2, sums.sxx),
        _Column(q.weighed(dx * dy), lambda row: row.w * (row.x - x0) * (row.y - y0), sums.sxy),
        _Column(q.weighed(dy**2), lambda row: row.w * (row.y - y0) ** 2, sums.syy),
    ]
    return _table(q, columns)


def residuals(q: Quantities) -> HandTable | None:
    assert q.sheet.fit is not None
    line, e = exact_line(q.sheet.fit), q.residual
    sum_xe, sum_e = (-slope / 2 for slope in line.gradient(line.slope, line.intercept))
    fitted, plain = _outcome(q)
    columns = [
        *_data(q, None)[:2],
        fitted,
        *[plain] * q.weighted,
        _Column(q.weighed(e), lambda row: row.w * plain.value(row), sum_e),
        _Column(q.weighed(q.x * e), lambda row: row.w * row.x * plain.value(row), sum_xe),
        _Column(q.weighed(e**2), lambda row: row.w * plain.value(row) ** 2, line.rss),
    ]
    return _table(q, columns)


def listing(q: Quantities) -> HandTable | None:
    """The data with its fitted values and residuals, at greater length."""
    columns = [*_before_logarithms(q), *_data(q, None), *_outcome(q)]
    return _table(q, columns, dated=True, whole=END_ROWS, ends=END_ROWS // 10)


def _data(q: Quantities, sum_w: Fraction | None) -> list[_Column]:
    columns = [_Column(q.x, lambda row: row.x), _Column(q.y, lambda row: row.y)]
    if q.sheet.sums.form.weighting == "sigma":
        columns.append(_Column(q.known_std, lambda row: evaluated(root(Number(1 / row.w)))))
    return [*columns, _Column(q.w, lambda row: row.w, sum_w)] if q.weighted else columns


def _outcome(q: Quantities) -> tuple[_Column, _Column]:
    assert q.sheet.fit is not None
    line = exact_line(q.sheet.fit)
    return (
        _Column(q.fitted, lambda row: line.at(row.x)),
        _Column(q.residual, lambda row: row.y - line.at(row.x)),
    )


def _before_logarithms(q: Quantities) -> list[_Column]:
    def measured(logarithm: Fraction) -> Fraction:
        """Twelve digits are as many as survive the trip through a float64 logarithm."""
        return Fraction(as_decimal(Fraction(as_decimal(logarithm, 20).exp()), 12))

    both = [
        _Column(Symbol("given_x", "x"), lambda row: measured(row.x)),
        _Column(Symbol("given_y", "y"), lambda row: measured(row.y)),
    ]
    log = q.sheet.sums.form.log or ""
    return [each for axis, each in zip("xy", both, strict=True) if axis in log]


def _table(
    q: Quantities,
    columns: list[_Column],
    *,
    dated: bool = False,
    whole: int = _WHOLE_ROWS,
    ends: int = _ELIDED_ENDS,
) -> HandTable | None:
    sheet, rows = q.sheet, list(q.sheet.rows)
    if not rows:
        return None
    elided = sheet.sums.n > whole
    rows = rows[:ends] + rows[-ends:] if elided else rows
    headers: list[Term | Message | Phrase] = [say.ROW]
    cells = [[*(str(row.number) for row in rows), ""]]
    if dated and (dates := sheet.dates(rows)):
        headers.append(say.TIME_IN(zone=time_zone(sheet.zone)) if sheet.zone else say.DATE)
        cells.append([*dates, ""])
    for header, value, total in columns:
        headers.append(header)
        texts = column(
            list(map(value, rows)),
            total,
            fractions=sheet.whole_numbers,
            distinct=isinstance(header, Symbol),
        )
        cells.append([*texts, ""] if total is None else texts)
    *body, totals = zip(*cells, strict=True)
    shown = (*body[:ends], None, *body[ends:]) if elided else tuple(body)
    units = tuple(_unit(q, each) if isinstance(each, Term) else "" for each in headers)
    return HandTable(tuple(headers), shown, totals[1:] if any(totals) else (), units)


def _unit(q: Quantities, header: Term) -> str:
    """The unit of a column, if every factor of it has one. A weight or a logarithm has none."""
    x, y = q.sheet.units
    x = summary.UNIT[q.sheet.per].say(q.lang) if q.sheet.per else x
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
