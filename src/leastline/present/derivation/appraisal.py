"""How far to trust the line once it is found: checks, correlation and uncertainties."""

from collections.abc import Iterator
from dataclasses import replace

from leastline.messages import derivation as say
from leastline.present.derivation import hand_tables
from leastline.present.derivation.formula import (
    Equation,
    Number,
    Symbol,
    Term,
    evaluated,
    lifted,
    root,
)
from leastline.present.derivation.quantities import Quantities, Statement, Step


def checks(q: Quantities) -> Iterator[Step]:
    a, b, e = q.a, q.b, q.residual

    def vanishes(total: Term, form: Term) -> Statement:
        general, worked = q.calculation(total, form, holds="at best")
        assert general is not None
        return Statement(replace(general, sides=(*general.sides, lifted(0))), worked)

    if table := hand_tables.residuals(q):
        yield q.step(say.FITTED_AND_RESIDUALS, table=table)
    if q.through_origin:
        yield q.step(say.ONLY_ONE_BALANCE, vanishes(q.total(q.x * e), q.sum_xy - a * q.sum_xx))
    else:
        yield q.step(
            say.WEIGHTED_RESIDUALS_BALANCE if q.weighted else say.RESIDUALS_BALANCE,
            vanishes(q.total(e), q.sum_y - a * q.sum_x - q.count * b),
            vanishes(q.total(q.x * e), q.sum_xy - a * q.sum_xx - b * q.sum_x),
        )
    squares, loss = q.total(e**2), q.line.loss(q.best[a], q.best[b])
    least = Statement(
        Equation((q.loss, squares, q.s_min), "at best"),
        Equation((squares, Number(loss), q.s_min), "at best"),
    )
    yield q.step(say.SQUARES_ADD_UP, least)


def correlation(q: Quantities) -> Iterator[Step]:
    if not q.line.syy:
        yield q.step(say.NO_R)
        return
    r, r2, (_, sxy, syy) = q.r, Symbol("determination", "R") ** 2, q.moments()
    if q.through_origin:
        yield q.step(say.UNCENTRED_R, coefficient(q))
        yield q.step(say.UNCENTRED_R2, q.calculation(r2, 1 - q.s_min / syy))
        return
    yield q.step(
        say.THE_CORRELATION,
        q.calculation(q.std_x, root(q.sxx / q.count)),
        q.calculation(q.std_y, root(q.syy / q.count)),
        coefficient(q, q.cov_xy / (q.std_x * q.std_y)),
    )
    slope = q.calculation(q.a, q.cov_xy / q.var_x, r * q.std_y / q.std_x, holds="at best")
    yield q.step(say.SLOPE_FROM_R, slope)
    yield q.step(
        say.R2,
        q.identity(q.s_min, syy * (1 - sxy**2 / (q.sxx * syy)), q.count * q.var_y * (1 - r**2)),
        q.calculation(r2, r**2, 1 - q.s_min / syy),
    )
    other = Symbol("other_slope", "c")
    yield q.step(
        q.say(say.X_ON_Y, other=other, r2=r**2),
        q.calculation(other, sxy / syy),
        q.identity(q.a * other, sxy**2 / (q.sxx * syy), r**2, holds="at best"),
    )


def coefficient(q: Quantities, *forms: Term) -> Statement:
    """r, as the root of its exact square, so that points on a line give exactly 1."""
    sxx, sxy, syy = q.moments()
    size = evaluated(root(q.put(sxy**2 / (sxx * syy))))
    q.values[q.r] = size if q.values[sxy] >= 0 else -size
    return q.calculation(q.r, *forms, sxy / root(sxx * syy))


def uncertainties(q: Quantities) -> Iterator[Step]:
    fit, delta, known = q.fit, Symbol("delta", "Δ"), q.fit.weighting == "sigma"

    def error(name: Symbol, leverage: Term) -> Statement:
        return q.calculation(name, root(leverage) if known else q.sigma * root(leverage))

    if known:
        chi_square = q.calculation(Symbol("chi", "χ") ** 2, q.s_min)
        yield q.step(q.say(say.CHI_SQUARE, dof=f"{fit.dof:,}"), chi_square)
    elif fit.dof:
        formula = root(q.s_min / (q.n - (fit.n - fit.dof)))
        sentence = say.UNIT_WEIGHT_SCATTER if q.weighted else say.SCATTER
        yield q.step(sentence, q.calculation(q.sigma, formula))
    else:
        yield q.step(say.NO_FREEDOM)
    if (known or fit.dof) and q.through_origin:
        yield q.step(say.SLOPE_ERROR, error(q.sigma_a, 1 / q.sum_xx))
    elif known or fit.dof:
        yield q.step(
            say.STANDARD_ERRORS,
            q.calculation(delta, q.count * q.sum_xx - q.sum_x**2),
            error(q.sigma_a, q.count / delta),
            error(q.sigma_b, q.sum_xx / delta),
        )
    if fit.stderr != "classical" and fit.dof:
        yield q.step(say.OTHER_ERRORS)
