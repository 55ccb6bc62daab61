"""What comes before either route: the sums of the data, the residuals and the loss."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from operator import add

from leastline.messages import derivation as say
from leastline.present.derivation import hand_tables
from leastline.present.derivation.formula import Equation, Number, Symbol, Term, tidied
from leastline.present.derivation.quantities import Quantities, Statement, Step
from leastline.present.derivation.sheet import SheetRow

_ROWS_WRITTEN_OUT = 3


def the_data(q: Quantities) -> Iterator[Step]:
    n, table = q.count, hand_tables.products(q)
    yield q.step(say.THE_TOTALS if table else say.ONLY_TOTALS, *totals(q), table=table)
    if not q.through_origin:
        yield q.step(say.WEIGHTED_MEANS if q.weighted else say.MEANS, *means(q))
        yield q.step(say.CENTRED_SUMS, *centred_sums(q), table=hand_tables.deviations(q))
        yield q.step(
            say.VARIANCE,
            q.calculation(q.var_x, q.sum_xx / n - q.mean_x**2, q.sxx / n),
            q.calculation(q.cov_xy, q.sum_xy / n - q.mean_x * q.mean_y, q.sxy / n),
            q.calculation(q.var_y, q.sum_yy / n - q.mean_y**2, q.syy / n),
        )
    sxx, exists = q.moments()[0], q.sheet.fit is not None
    sentence = say.ONE_BEST_LINE if exists else say.ALL_ZERO
    if not exists and not q.through_origin:
        sentence = say.ALL_EQUAL
    found = Statement(None, Equation((sxx, q.put(sxx)), positive=exists))
    yield q.step(q.say(sentence, condition=Equation((sxx,), positive=True)), found)


def totals(q: Quantities) -> list[Statement]:
    firsts = () if q.through_origin else (q.count, q.sum_x, q.sum_y)
    return q.given(*dict.fromkeys([q.n, *firsts, q.sum_xx, q.sum_xy, q.sum_yy]))


def means(q: Quantities) -> list[Statement]:
    return [q.calculation(q.mean_x, q.sum_x / q.count), q.calculation(q.mean_y, q.sum_y / q.count)]


def centred_sums(q: Quantities) -> list[Statement]:
    n, x0, y0, sum_x, sum_y = q.count, q.mean_x, q.mean_y, q.sum_x, q.sum_y
    dx, dy = q.x - x0, q.y - y0
    each = [
        (q.sxx, dx**2, q.sum_xx, q.sum_xx - 2 * x0 * sum_x, x0**2, sum_x**2),
        (q.sxy, dx * dy, q.sum_xy, q.sum_xy - x0 * sum_y - y0 * sum_x, x0 * y0, sum_x * sum_y),
        (q.syy, dy**2, q.sum_yy, q.sum_yy - 2 * y0 * sum_y, y0**2, sum_y**2),
    ]
    return [
        q.calculation(name, q.total(product), opened + n * mean, raw - n * mean, raw - sums / n)
        for name, product, raw, opened, mean, sums in each
    ]


def the_loss(q: Quantities) -> Iterator[Step]:
    residual, rows = q.y - q.height(q.x), q.sheet.rows[:_ROWS_WRITTEN_OUT]

    def of(row: SheetRow) -> Term:
        return q.put(residual, {q.x: row.x, q.y: row.y})

    e, x, y = (replace(each, subscript="i") for each in (q.residual, q.x, q.y))
    firsts = (Equation((replace(e, subscript=str(row.number)), tidied(of(row)))) for row in rows)
    general = q.identity(e, y - q.height(x))
    yield q.step(say.A_RESIDUAL, general, *(Statement(None, each) for each in firsts))
    yield q.step(say.THEY_CANCEL_AT_ORIGIN if q.through_origin else say.THEY_CANCEL)
    yield q.step(say.WHY_SQUARES)
    squares = [tidied(Number(row.w) * of(row) ** 2) for row in rows]
    squares += [Symbol("other_rows", "…")] * (q.sheet.sums.n > len(rows))
    loss = Statement(
        Equation((q.loss, q.total(q.residual**2), q.total(residual**2))),
        Equation((q.loss, reduce(add, squares))) if rows else None,
    )
    yield q.step(say.THE_WEIGHTED_LOSS if q.weighted else say.THE_LOSS, loss)
