"""The working from first to last: data, loss, the routes, checks, uncertainties and the result."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from leastline.messages import Lang, Phrase, summary
from leastline.messages import derivation as say
from leastline.messages.text import printable
from leastline.present.choices import Route
from leastline.present.derivation import hand_tables, routes
from leastline.present.derivation.formula import Equation, Number, Symbol, Term, lifted, root
from leastline.present.derivation.numerals import Precision
from leastline.present.derivation.quantities import Quantities, Section, Statement, Step
from leastline.present.derivation.sheet import Sheet
from leastline.results.fit import Fit, exact_line
from leastline.results.summary import equation, estimates, kind_of_errors


@dataclass(frozen=True)
class Working:
    """All that is said, with the formulas still as trees."""

    opening: tuple[Phrase, ...]
    sections: tuple[Section, ...]
    result: tuple[Phrase, ...]
    lang: Lang


def working(
    sheet: Sheet, route: Route, lang: Lang, digits: int, guess: tuple[Fraction, Fraction] | None
) -> Working:
    q = Quantities(sheet)
    sections = [Section(say.THE_DATA, tuple(_data(q))), _loss(q)]
    if sheet.fit is None:
        sections.append(routes.without_line(q))
    else:
        if route != "square":
            sections.append(routes.by_calculus(q))
        if route != "calculus":
            sections.append(routes.by_completing_the_square(q))
        sections += [_checks(q), Section(say.UNCERTAINTIES, tuple(_uncertainties(q, sheet.fit)))]
        if guess is not None:
            sections.append(routes.a_guess(q, *guess))
    result = () if sheet.fit is None else tuple(_result(q, sheet.fit, lang, digits))
    printed = _in_numerals(sections, max(6, digits + 2), fractions=sheet.whole_numbers)
    return Working(tuple(_opening(q)), printed, result, lang)


def _in_numerals(sections: list[Section], least: int, *, fractions: bool) -> tuple[Section, ...]:
    worked = [each for section in sections for step in section.steps for each in step.worked]
    precision = Precision(worked, least, fractions=fractions)

    def printed(step: Step) -> Step:
        return replace(step, worked=tuple(map(precision.printed, step.worked)))

    return tuple(Section(each.title, tuple(map(printed, each.steps))) for each in sections)


def _opening(q: Quantities) -> Iterator[Phrase]:
    sheet, form = q.sheet, q.sheet.sums.form
    line = Equation((q.y, q.height(q.x)))
    yield q.say(say.THE_AIM_THROUGH_ORIGIN if sheet.through_origin else say.THE_AIM, line=line)
    for axis, name, symbol in ("x", sheet.x_name, q.x), ("y", sheet.y_name, q.y):
        given = Symbol(f"given_{axis}", axis)
        if name and name != axis:
            yield say.COLUMN(symbol=given, name=printable(name))
        if axis in (form.log or ""):
            yield say.LOGARITHM(symbol=symbol, given=given)
    if sheet.per is not None:
        yield q.say(say.DATES if form.x == "date" else say.DURATIONS, unit=summary.UNITS[sheet.per])
    if form.weighting == "sigma":
        yield q.say(say.FROM_SIGMA, rule=Equation((q.w, 1 / q.known_std**2)))
    elif form.weighting:
        yield q.say(say.WEIGHTED)
    if sheet.sums.dropped:
        yield say.DROPPED(dropped=f"{sheet.sums.dropped:,}")
    yield say.ABOUT_DIGITS()


def _data(q: Quantities) -> Iterator[Step]:
    x, y, n, table = q.x, q.y, q.count, hand_tables.products(q)
    firsts = () if q.sheet.through_origin else (n, q.sum_x, q.sum_y)
    sums = dict.fromkeys([q.n, *firsts, q.sum_xx, q.sum_xy, q.sum_yy])
    totals = (Statement(None, Equation((name, q.put(name)))) for name in sums)
    yield q.step(say.THE_TOTALS if table else say.ONLY_TOTALS, *totals, table=table)
    if not q.sheet.through_origin:
        yield q.step(
            say.WEIGHTED_MEANS if q.weighted else say.MEANS,
            q.calculation(q.mean_x, q.sum_x / n),
            q.calculation(q.mean_y, q.sum_y / n),
        )
        dx, dy = x - q.mean_x, y - q.mean_y
        centred = [
            (q.sxx, dx**2, q.sum_xx, q.mean_x**2, q.sum_x**2),
            (q.sxy, dx * dy, q.sum_xy, q.mean_x * q.mean_y, q.sum_x * q.sum_y),
            (q.syy, dy**2, q.sum_yy, q.mean_y**2, q.sum_y**2),
        ]
        statements = (
            q.calculation(name, q.total(product), raw - n * means, raw - totals / n)
            for name, product, raw, means, totals in centred
        )
        yield q.step(say.CENTRED_SUMS, *statements, table=hand_tables.deviations(q))
        yield q.step(
            say.VARIANCE, q.calculation(q.var_x, q.sxx / n), q.calculation(q.cov_xy, q.sxy / n)
        )
    sxx, exists = routes.second_moments(q)[0], q.sheet.fit is not None
    sentence = say.ONE_BEST_LINE if exists else say.ALL_ZERO
    if not exists and not q.sheet.through_origin:
        sentence = say.ALL_EQUAL
    condition = Equation((sxx,), positive=True)
    found = Statement(None, Equation((sxx, q.put(sxx)), positive=exists))
    yield q.step(q.say(sentence, condition=condition), found)


def _loss(q: Quantities) -> Section:
    def residual(subscript: str) -> Equation:
        e, x, y = (replace(each, subscript=subscript) for each in (q.residual, q.x, q.y))
        return Equation((e, y - q.height(x)))

    statements = [Statement(residual("i"), None)]
    for row in q.sheet.rows[:2]:
        name, formula = residual(str(row.number)).sides
        x, y = (replace(each, subscript=str(row.number)) for each in (q.x, q.y))
        statements.append(Statement(None, Equation((name, q.put(formula, {x: row.x, y: row.y})))))
    loss = q.relation(q.loss, q.total(q.residual**2), routes.expanded(q))
    return Section(
        say.RESIDUALS_AND_LOSS,
        (
            q.step(say.A_RESIDUAL, *statements),
            q.step(say.THE_WEIGHTED_LOSS if q.weighted else say.THE_LOSS, loss),
        ),
    )


def _checks(q: Quantities) -> Section:
    a, b, e, table = q.a, q.b, q.residual, hand_tables.residuals(q)

    def vanishes(total: Term, form: Term) -> Statement:
        general, worked = q.calculation(total, form, holds="at best")
        assert general is not None
        return Statement(replace(general, sides=(*general.sides, lifted(0))), worked)

    steps = [q.step(say.FITTED_AND_RESIDUALS, table=table)] if table else []
    if q.sheet.through_origin:
        moment = vanishes(q.total(q.x * e), q.sum_xy - a * q.sum_xx)
        steps.append(q.step(say.ONLY_ONE_BALANCE, moment))
    else:
        total = vanishes(q.total(e), q.sum_y - a * q.sum_x - q.count * b)
        moment = vanishes(q.total(q.x * e), q.sum_xy - a * q.sum_xx - b * q.sum_x)
        steps.append(q.step(say.RESIDUALS_BALANCE, total, moment))
    assert q.sheet.fit is not None
    squares, loss = q.total(e**2), exact_line(q.sheet.fit).loss(q.best[a], q.best[b])
    least = Statement(
        Equation((q.loss, squares, q.s_min), "at best"),
        Equation((squares, Number(loss), q.s_min), "at best"),
    )
    return Section(say.CHECKS, (*steps, q.step(say.SQUARES_ADD_UP, least)))


def _uncertainties(q: Quantities, fit: Fit) -> Iterator[Step]:
    sigma, delta = Symbol("residual_std", "σ"), Symbol("delta", "Δ")
    known = fit.weighting == "sigma"

    def error(name: str, letter: str, leverage: Term) -> Statement:
        formula = root(leverage) if known else sigma * root(leverage)
        return q.calculation(Symbol(f"{name}_stderr", "σ", letter), formula)

    if known:
        chi_square = q.calculation(Symbol("chi", "χ") ** 2, q.s_min)
        yield q.step(q.say(say.CHI_SQUARE, dof=f"{fit.dof:,}"), chi_square)
    elif fit.dof:
        formula = root(q.s_min / (q.n - (fit.n - fit.dof)))
        sentence = say.UNIT_WEIGHT_SCATTER if q.weighted else say.SCATTER
        yield q.step(sentence, q.calculation(sigma, formula))
    else:
        yield q.step(say.NO_FREEDOM)
    if (known or fit.dof) and fit.through_origin:
        yield q.step(say.SLOPE_ERROR, error("slope", "a", 1 / q.sum_xx))
    elif known or fit.dof:
        yield q.step(
            say.STANDARD_ERRORS,
            q.calculation(delta, q.count * q.sum_xx - q.sum_x**2),
            error("slope", "a", q.count / delta),
            error("intercept", "b", q.sum_xx / delta),
        )
    if fit.stderr != "classical" and fit.dof:
        yield q.step(say.OTHER_ERRORS)
    if not exact_line(fit).syy:
        yield q.step(say.NO_R2)
    else:
        r2 = q.calculation(Symbol("r", "R") ** 2, 1 - q.s_min / routes.second_moments(q)[2])
        yield q.step(say.UNCENTRED_R2 if fit.through_origin else say.R2, r2)


def _result(q: Quantities, fit: Fit, lang: Lang, digits: int) -> Iterator[Phrase]:
    slope, intercept = estimates(fit, lang, digits)
    yield say.LABELLED(label=say.CURVE if fit.log else say.LINE, value=equation(fit, digits))
    yield say.ESTIMATE(label=summary.SLOPE, symbol=q.a, value=slope)
    if not fit.through_origin:
        yield say.ESTIMATE(label=summary.INTERCEPT, symbol=q.b, value=intercept)
    yield say.LABELLED(label=summary.PLUS_MINUS, value=kind_of_errors(fit))
