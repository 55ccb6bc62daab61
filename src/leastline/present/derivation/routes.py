"""The two ways to the least value of S: partial derivatives, and completing the square."""

from fractions import Fraction

from leastline.messages import derivation as say
from leastline.present.derivation.formula import (
    Equation,
    Number,
    Symbol,
    Term,
    derivative,
    evaluated,
    partial,
)
from leastline.present.derivation.quantities import Quantities, Section, Statement, Step
from leastline.results.fit import exact_line


def by_calculus(q: Quantities) -> Section:
    steps = _calculus_through_origin(q) if q.sheet.through_origin else _calculus(q)
    title = say.BY_DERIVATIVE if q.sheet.through_origin else say.BY_CALCULUS
    return Section(title, (*steps, q.step(say.PUT_BACK, _least_value(q))))


def by_completing_the_square(q: Quantities) -> Section:
    steps = _square_through_origin(q) if q.sheet.through_origin else _squares(q)
    return Section(say.BY_SQUARE, tuple(steps))


def without_line(q: Quantities) -> Section:
    """What becomes of S when x is constant."""
    if q.sheet.through_origin:
        flat = Statement(Equation((q.loss, expanded(q))), Equation((q.loss, q.put(q.sum_yy))))
        return Section(say.NO_LINE, (q.step(say.NO_SLOPE_LEFT, flat),))
    valley = _height_square(q) + q.sxx * q.a**2 - 2 * q.sxy * q.a + q.syy
    level = Equation((q.loss, q.put(_height_square(q) + q.syy)))
    return Section(
        say.NO_LINE,
        (
            q.step(say.NO_SECOND_SQUARE, Statement(Equation((q.loss, valley)), level)),
            q.step(say.ALL_AS_GOOD, q.relation(q.b, q.mean_y - q.a * q.mean_x, holds="at best")),
        ),
    )


def a_guess(q: Quantities, slope: Fraction, intercept: Fraction) -> Section:
    """The loss of any line is S_min and the completed squares."""
    assert q.sheet.fit is not None
    guess: dict[Term, Fraction] = {q.a: slope, q.b: intercept}
    squares = [("tilt", say.COST_OF_SLOPE, _slope_square(q))]
    if not q.sheet.through_origin:
        squares.insert(0, ("lift", say.COST_OF_HEIGHT, _height_square(q)))
    given = (Statement(None, Equation((name, Number(guess[name])))) for name in q.loss.operands[1:])
    steps = [q.step(say.YOUR_LINE, *given)]
    split: Term = q.s_min
    for number, (name, sentence, square) in enumerate(squares, 1):
        cost = Symbol(name, "Q", str(number))
        steps.append(q.step(sentence, q.calculation(cost, square, at=guess)))
        split += cost
    loss = Number(exact_line(q.sheet.fit).loss(slope, intercept))
    worked = Equation((q.put(q.loss, guess), q.put(split), loss))
    total = Statement(Equation((q.loss, split)), worked)
    return Section(say.A_GUESS, (*steps, q.step(say.LOSS_OF_GUESS, total)))


def expanded(q: Quantities) -> Term:
    """S with its brackets multiplied out."""
    a, b = q.a, q.b
    if q.sheet.through_origin:
        return q.sum_xx * a**2 - 2 * q.sum_xy * a + q.sum_yy
    squares = q.sum_xx * a**2 + 2 * q.sum_x * a * b + q.count * b**2
    return squares - 2 * q.sum_xy * a - 2 * q.sum_y * b + q.sum_yy


def _calculus(q: Quantities) -> list[Step]:
    a, b, n, s, e = q.a, q.b, q.count, q.s, q.residual
    hessian = partial(s, a, a) * partial(s, b, b) - partial(s, a, b) ** 2
    return [
        q.step(
            say.DERIVATIVE_IN_B,
            q.relation(partial(s, b), -(2 * q.total(e)), -(2 * (q.sum_y - a * q.sum_x - n * b))),
        ),
        q.step(
            say.DERIVATIVE_IN_A,
            q.relation(
                partial(s, a),
                -(2 * q.total(q.x * e)),
                -(2 * (q.sum_xy - a * q.sum_xx - b * q.sum_x)),
            ),
        ),
        q.step(
            say.NORMAL_EQUATIONS,
            q.relation(a * q.sum_x + n * b, q.sum_y, holds="at best"),
            q.relation(a * q.sum_xx + b * q.sum_x, q.sum_xy, holds="at best"),
        ),
        q.step(say.THROUGH_THE_MEANS, q.relation(q.mean_y, q.height(q.mean_x), holds="at best")),
        q.step(
            q.say(say.ELIMINATE_B, intercept=Equation((b, q.mean_y - a * q.mean_x))),
            q.relation(
                a * (q.sum_xx - n * q.mean_x**2),
                q.sum_xy - n * q.mean_x * q.mean_y,
                holds="at best",
            ),
            q.relation(q.sxx * a, q.sxy, holds="at best"),
        ),
        q.step(say.THE_SLOPE, q.calculation(a, q.sxy / q.sxx, q.cov_xy / q.var_x, holds="at best")),
        q.step(say.THE_INTERCEPT, _intercept(q)),
        q.step(
            say.A_MINIMUM,
            q.calculation(partial(s, b, b), 2 * n, positive=True),
            q.calculation(Symbol("hessian", "H"), hessian, 4 * n * q.sxx, positive=True),
        ),
    ]


def _calculus_through_origin(q: Quantities) -> list[Step]:
    a, s = q.a, q.s
    slope = -(2 * q.total(q.x * q.residual)), -(2 * (q.sum_xy - a * q.sum_xx))
    return [
        q.step(say.DERIVATIVE, q.relation(derivative(s, a), *slope)),
        q.step(say.NORMAL_EQUATION, q.relation(a * q.sum_xx, q.sum_xy, holds="at best")),
        q.step(say.SOLVE_FOR_SLOPE, _slope(q)),
        q.step(say.CURVES_UP, q.calculation(derivative(s, a, a), 2 * q.sum_xx, positive=True)),
    ]


def _squares(q: Quantities) -> list[Step]:
    a, b, n = q.a, q.b, q.count
    in_b = n * b**2 - 2 * n * (q.mean_y - a * q.mean_x) * b
    in_powers = in_b + q.sum_xx * a**2 - 2 * q.sum_xy * a + q.sum_yy
    one_square = _height_square(q) + q.sxx * a**2 - 2 * q.sxy * a + q.syy
    return [
        q.step(say.IN_POWERS_OF_B, q.relation(q.s, in_powers)),
        q.step(say.SQUARE_IN_B, q.relation(q.s, one_square)),
        q.step(say.SQUARE_IN_A, _completed(q, _height_square(q) + _slope_square(q))),
        q.step(say.BOTH_VANISH, _slope(q), _intercept(q)),
        q.step(say.WHAT_IS_LEFT, _least_value(q)),
    ]


def _square_through_origin(q: Quantities) -> list[Step]:
    return [
        q.step(say.ONE_SQUARE, _completed(q, _slope_square(q))),
        q.step(say.IT_VANISHES, _slope(q)),
        q.step(say.WHAT_IS_LEFT, _least_value(q)),
    ]


def second_moments(q: Quantities) -> tuple[Term, Term, Term]:
    """Sxx, Sxy and Syy, whose parts the plain sums play for a line through the origin."""
    return (q.sum_xx, q.sum_xy, q.sum_yy) if q.sheet.through_origin else (q.sxx, q.sxy, q.syy)


def _height_square(q: Quantities) -> Term:
    return q.count * (q.b - (q.mean_y - q.a * q.mean_x)) ** 2


def _slope_square(q: Quantities) -> Term:
    sxx, sxy, _ = second_moments(q)
    return sxx * (q.a - sxy / sxx) ** 2


def _completed(q: Quantities, squares: Term) -> Statement:
    sxx, sxy, _ = second_moments(q)
    return q.relation(q.s, squares + q.s_min, more={sxy / sxx: evaluated(q.put(sxy / sxx))})


def _slope(q: Quantities) -> Statement:
    sxx, sxy, _ = second_moments(q)
    return q.calculation(q.a, sxy / sxx, holds="at best")


def _intercept(q: Quantities) -> Statement:
    return q.calculation(q.b, q.mean_y - q.a * q.mean_x, holds="at best")


def _least_value(q: Quantities) -> Statement:
    sxx, sxy, syy = second_moments(q)
    return q.calculation(q.s_min, syy - sxy**2 / sxx)
