"""The two ways to the least value of S: partial derivatives, and completing the square."""

from collections.abc import Iterator
from fractions import Fraction

from leastline.messages import derivation as say
from leastline.present.derivation.formula import (
    Apply,
    Equation,
    Number,
    Symbol,
    Term,
    derivative,
    lifted,
    partial,
)
from leastline.present.derivation.quantities import Quantities, Section, Statement, Step


def by_calculus(q: Quantities, *, alone: bool) -> Section:
    title = say.BY_DERIVATIVE if q.through_origin else say.BY_CALCULUS
    steps = _calculus_through_origin(q) if q.through_origin else _calculus(q)
    return Section(title if alone else say.ROUTE(number=1, title=title), (*steps, _put_back(q)))


def by_completing_the_square(q: Quantities, *, alone: bool) -> Section:
    title = say.BY_SQUARE if alone else say.ROUTE(number=2, title=say.BY_SQUARE)
    return Section(title, (_expansion(q), *_square_in_b(q), *_square_in_a(q)))


def without_line(q: Quantities) -> Section:
    """What becomes of S when x is constant."""
    if q.through_origin:
        return Section(say.NO_LINE, (q.step(say.NO_SLOPE_LEFT, q.relation(q.loss, _in_a(q))),))
    return Section(
        say.NO_LINE,
        (
            q.step(say.NO_SECOND_SQUARE, q.relation(q.loss, _in_a(q, _height_square(q)))),
            q.step(say.ALL_AS_GOOD, q.relation(q.b, _best_b(q), holds="at best")),
        ),
    )


def a_guess(q: Quantities, slope: Fraction, intercept: Fraction) -> Section:
    """The loss of any line is S_min and the completed squares."""
    guess: dict[Term, Fraction] = {q.a: slope, q.b: intercept}
    squares = [("tilt", say.COST_OF_SLOPE, _slope_square(q))]
    if not q.through_origin:
        squares.insert(0, ("lift", say.COST_OF_HEIGHT, _height_square(q)))
    given = (Statement(None, Equation((name, Number(guess[name])))) for name in q.loss.operands[1:])
    steps = [q.step(say.YOUR_LINE, *given)]
    split: Term = q.s_min
    for number, (name, sentence, square) in enumerate(squares, 1):
        cost = Symbol(name, "Q", str(number))
        steps.append(q.step(sentence, q.calculation(cost, square, at=guess)))
        split += cost
    loss = Number(q.line.loss(slope, intercept))
    worked = Equation((q.put(q.loss, guess), q.put(split), loss))
    total = Statement(Equation((q.loss, split)), worked)
    return Section(say.A_GUESS, (*steps, q.step(say.LOSS_OF_GUESS, total)))


def slope(q: Quantities, *forms: Term) -> Statement:
    sxx, sxy, _ = q.moments()
    return q.calculation(q.a, *forms, sxy / sxx, holds="at best")


def intercept(q: Quantities) -> Statement:
    return q.calculation(q.b, _best_b(q), holds="at best")


def least_value(q: Quantities, *forms: Term) -> Statement:
    sxx, sxy, syy = q.moments()
    return q.calculation(q.s_min, *forms, syy - sxy**2 / sxx, holds="at best")


def _calculus(q: Quantities) -> Iterator[Step]:
    a, b, n, s, mean_x, mean_y = q.a, q.b, q.count, q.s, q.mean_x, q.mean_y
    in_b, in_a = q.sum_y - a * q.sum_x - n * b, q.sum_xy - a * q.sum_xx - b * q.sum_x
    yield q.step(say.DERIVATIVE_IN_B, _chain_rule(q, partial(s, b), lifted(1), q.miss(), in_b))
    yield q.step(
        say.FIRST_EQUATION,
        q.identity(in_b, 0, holds="at best"),
        q.relation(a * q.sum_x + n * b, q.sum_y, holds="at best"),
    )
    yield q.step(
        say.THROUGH_THE_MEANS,
        q.identity(q.height(mean_x), mean_y, holds="at best"),
        q.relation(b, _best_b(q), holds="at best"),
    )
    yield q.step(say.DERIVATIVE_IN_A, _chain_rule(q, partial(s, a), q.x, q.x * q.miss(), in_a))
    yield q.step(
        say.SECOND_EQUATION,
        q.identity(in_a, 0, holds="at best"),
        q.relation(a * q.sum_xx + b * q.sum_x, q.sum_xy, holds="at best"),
    )
    yield q.step(
        q.say(say.ELIMINATE_B, intercept=Equation((b, _best_b(q)))),
        q.relation(a * q.sum_xx + _best_b(q) * q.sum_x, q.sum_xy, holds="at best"),
    )
    yield q.step(
        q.say(say.GATHER_A, total=Equation((q.sum_x, n * mean_x))),
        q.identity(a * q.sum_xx + n * mean_x * _best_b(q), q.sum_xy, holds="at best"),
        q.identity(
            a * q.sum_xx + n * mean_x * mean_y - a * n * mean_x**2, q.sum_xy, holds="at best"
        ),
        q.identity(a * (q.sum_xx - n * mean_x**2), q.sum_xy - n * mean_x * mean_y, holds="at best"),
    )
    yield q.step(
        say.KNOWN_BRACKETS,
        q.relation(q.sxx * a, q.sxy, holds="at best"),
        q.relation(q.var_x * a, q.cov_xy, holds="at best"),
    )
    dx, dy = q.x - mean_x, q.y - mean_y
    yield q.step(say.THE_SLOPE, slope(q, q.cov_xy / q.var_x, q.total(dx * dy) / q.total(dx**2)))
    yield q.step(say.THE_INTERCEPT, intercept(q))
    hessian = partial(s, a, a) * partial(s, b, b) - partial(s, a, b) ** 2
    filled = 4 * (n * q.sum_xx - q.sum_x**2)
    yield q.step(
        q.say(say.A_MINIMUM, second=partial(s, b, b), hessian=Symbol("hessian", "H")),
        q.identity(partial(s, a, a), 2 * q.sum_xx),
        q.identity(partial(s, a, b), 2 * q.sum_x),
        q.calculation(partial(s, b, b), 2 * n, positive=True),
        q.calculation(Symbol("hessian", "H"), hessian, filled, 4 * n * q.sxx, positive=True),
    )


def _calculus_through_origin(q: Quantities) -> Iterator[Step]:
    a, s, summed = q.a, q.s, q.sum_xy - q.a * q.sum_xx
    yield q.step(say.DERIVATIVE, _chain_rule(q, derivative(s, a), q.x, q.x * q.miss(), summed))
    yield q.step(
        say.NORMAL_EQUATION,
        q.identity(summed, 0, holds="at best"),
        q.relation(a * q.sum_xx, q.sum_xy, holds="at best"),
    )
    yield q.step(say.SOLVE_FOR_SLOPE, slope(q))
    yield q.step(say.CURVES_UP, q.calculation(derivative(s, a, a), 2 * q.sum_xx, positive=True))


def _chain_rule(q: Quantities, name: Term, inner: Term, each: Term, summed: Term) -> Statement:
    """A derivative of S, where that of the residual is minus `inner`."""
    chain = Apply("total", (2 * q.weighed(q.y - q.height(q.x)) * -inner,))
    return q.relation(name, chain, -(2 * q.total(each)), -(2 * summed))


def _put_back(q: Quantities) -> Step:
    a, (sxx, sxy, syy) = q.a, q.moments()
    centred = q.total((q.y - q.mean_y - a * (q.x - q.mean_x)) ** 2)
    forms = [
        q.total(q.miss() ** 2),
        *[centred] * (not q.through_origin),
        syy - 2 * a * sxy + a**2 * sxx,
        syy - 2 * (sxy**2 / sxx) + sxy**2 / sxx,
    ]
    sentence = say.PUT_SLOPE_BACK if q.through_origin else say.PUT_BACK
    best = {"slope": Equation((a, sxy / sxx)), "intercept": Equation((q.b, _best_b(q)))}
    return q.step(q.say(sentence, **best), least_value(q, *forms))


def _expansion(q: Quantities) -> Step:
    a, b, x, y = q.a, q.b, q.x, q.y
    if q.through_origin:
        one, every = a**2 * x**2 - 2 * a * x * y + y**2, _in_a(q)
    else:
        one = y**2 + a**2 * x**2 + b**2 - 2 * a * x * y - 2 * b * y + 2 * a * b * x
        squares = q.sum_yy + a**2 * q.sum_xx + q.count * b**2
        every = squares - 2 * a * q.sum_xy - 2 * b * q.sum_y + 2 * a * b * q.sum_x
    sentence = say.EXPAND_WEIGHTED if q.weighted else say.EXPAND
    return q.step(sentence, q.identity(q.miss() ** 2, one), q.relation(q.s, every))


def _square_in_b(q: Quantities) -> Iterator[Step]:
    if q.through_origin:
        return
    a, b, n, mean_x, mean_y = q.a, q.b, q.count, q.mean_x, q.mean_y

    def with_rest(start: Term) -> Term:
        return start + q.sum_xx * a**2 - 2 * q.sum_xy * a + q.sum_yy

    with_sums = n * b**2 - 2 * (q.sum_y - a * q.sum_x) * b
    with_means, taken = n * b**2 - 2 * n * _best_b(q) * b, n * _best_b(q) ** 2
    totals = {
        "x_total": Equation((q.sum_x, n * mean_x)),
        "y_total": Equation((q.sum_y, n * mean_y)),
    }
    yield q.step(
        q.say(say.IN_POWERS_OF_B, **totals),
        q.relation(q.s, with_rest(with_sums), with_rest(with_means)),
    )
    yield q.step(
        q.say(say.SQUARE_IN_B, taken=taken), q.relation(q.s, with_rest(_height_square(q) - taken))
    )
    opened = -(n * mean_x**2 * a**2) + 2 * n * mean_x * mean_y * a - n * mean_y**2
    collected = (
        (q.sum_xx - n * mean_x**2) * a**2
        - 2 * (q.sum_xy - n * mean_x * mean_y) * a
        + (q.sum_yy - n * mean_y**2)
    )
    yield q.step(
        say.COLLECT_THE_REST,
        q.identity(with_rest(-taken), with_rest(opened), collected, _in_a(q)),
        q.relation(q.s, _in_a(q, _height_square(q))),
    )


def _square_in_a(q: Quantities) -> Iterator[Step]:
    (sxx, sxy, syy), origin = q.moments(), q.through_origin
    squares = _slope_square(q) if origin else _height_square(q) + _slope_square(q)
    taken = sxy**2 / sxx
    yield q.step(
        q.say(say.SQUARE_IN_A, taken=taken),
        q.identity(sxx * q.a**2 - 2 * sxy * q.a, _slope_square(q) - taken),
        q.relation(q.s, squares - taken + syy),
    )
    if origin:
        yield q.step(say.IT_VANISHES, slope(q))
    else:
        yield q.step(say.BOTH_VANISH, slope(q), intercept(q))
    yield q.step(say.WHAT_IS_LEFT, least_value(q), q.relation(q.s, squares + q.s_min))


def _in_a(q: Quantities, start: Term | None = None) -> Term:
    """The part of S that has no b in it, after `start`."""
    sxx, sxy, syy = q.moments()
    first = sxx * q.a**2
    return (first if start is None else start + first) - 2 * sxy * q.a + syy


def _best_b(q: Quantities) -> Term:
    return q.mean_y - q.a * q.mean_x


def _height_square(q: Quantities) -> Term:
    return q.count * (q.b - _best_b(q)) ** 2


def _slope_square(q: Quantities) -> Term:
    sxx, sxy, _ = q.moments()
    return sxx * (q.a - sxy / sxx) ** 2
