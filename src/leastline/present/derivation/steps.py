"""The working from first to last, in full or as it goes in a lab notebook."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import cast

from leastline.inputs.formulas.derived import Derived
from leastline.inputs.keywords import Route
from leastline.messages import Lang, Message, Phrase, summary
from leastline.messages import derivation as say
from leastline.messages.text import printable
from leastline.present.derivation import appraisal, groundwork, hand_tables, new_origin, routes
from leastline.present.derivation.formula import Equation, Symbol, lifted
from leastline.present.derivation.numerals import Precision
from leastline.present.derivation.propagation import propagation, symbol_for
from leastline.present.derivation.quantities import Quantities, Section, Statement, Step
from leastline.present.derivation.sheet import Sheet, near_zero
from leastline.results.derived_quantity import name_and_value
from leastline.results.fit import Fit, exact_line
from leastline.results.summary import (
    correlation,
    equation,
    estimates,
    kind_of_errors,
    looks_perfect,
    weight_rule,
)


@dataclass(frozen=True)
class Working:
    """All that is said, with the formulas still as trees."""

    opening: tuple[Phrase, ...]
    sections: tuple[Section, ...]
    result: tuple[Phrase, ...]
    lang: Lang
    short: bool = False
    findings: tuple[Phrase, ...] = ()


def working(
    sheet: Sheet,
    route: Route,
    lang: Lang,
    digits: int,
    guess: tuple[Fraction, Fraction] | None,
    *,
    short: bool = False,
    derived: Sequence[Derived] = (),
) -> Working:
    q, fit, moved = Quantities(sheet, lang), sheet.fit, near_zero(sheet)
    near = Quantities(moved, lang) if moved.origin else q
    short = short and fit is not None
    sections = [_in_short(near, moved.fit)] if short and moved.fit else list(_in_full(near, route))
    if fit and moved.origin:
        section = Section(q.say(say.BACK_TO_ZERO), tuple(new_origin.way_back(q, near, fit)))
        if not short:
            sections.append(section)
        else:  # A notebook needs b alone: the error that matters is that of B.
            first = section.steps[0]
            steps = section.steps if derived else (replace(first, worked=first.worked[:2]),)
            sections.append(_as_one_step(replace(section, steps=steps)))
    result = list(_result(q, near, fit, digits, derived)) if fit else []
    for number, quantity in enumerate(derived if fit else (), 1):
        section = propagation(q, cast(Fit, fit), quantity, number)
        sections.append(_as_one_step(section) if short else section)
    if fit and guess is not None:
        sections.append(routes.a_guess(q, *guess))
    precision = Precision(digits, near.best | q.best, fractions=near.sheet.whole_numbers)
    for value, error in _reported(q, near, derived):
        precision.reported(value, error)
    printed = _in_numerals(sections, precision)
    opening = [*_opening(q, near), *[say.ABOUT_DIGITS()] * (not short)]
    return Working(tuple(opening), printed, tuple(result), lang, short)


def _in_full(q: Quantities, route: Route) -> Iterator[Section]:
    yield Section(say.THE_DATA, tuple(groundwork.the_data(q)))
    yield Section(say.RESIDUALS_AND_LOSS, tuple(groundwork.the_loss(q)))
    if (fit := q.sheet.fit) is None:
        yield routes.without_line(q)
        return
    if route != "square":
        yield routes.by_calculus(q, alone=route != "both")
    if route != "calculus":
        yield routes.by_completing_the_square(q, alone=route != "both")
    yield Section(say.CHECKS, tuple(appraisal.checks(q, fit)))
    yield Section(say.CORRELATION, tuple(appraisal.correlation(q, fit)))
    yield Section(say.UNCERTAINTIES, tuple(appraisal.uncertainties(q, fit)))


def _in_short(q: Quantities, fit: Fit) -> Section:
    """The calculations of the full working, without the reasons for them."""

    def step(sentence: Message, *statements: Statement) -> Step:
        return _in_chains(q.say(sentence), [q.step(sentence, *statements)])

    table = hand_tables.products(q)
    totals = q.say(say.SHORT_TOTALS, rows=Equation((q.n, lifted(fit.n))))
    steps = [q.step(totals, *([] if table else groundwork.totals(q)[1:]), table=table)]
    r = [appraisal.coefficient(q)] if exact_line(fit).syy else []
    if fit.through_origin:
        steps.append(step(say.SHORT_SLOPE, routes.slope(q), *r))
    else:
        steps.append(step(say.SHORT_SUMS, *groundwork.means(q), *groundwork.centred_sums(q)))
        steps.append(step(say.SHORT_LINE, routes.slope(q), routes.intercept(q), *r))
    errors = [q.step(say.SHORT_ERRORS, routes.least_value(q)), *appraisal.uncertainties(q, fit)]
    remarks = (each for each in errors if not each.worked)
    return Section(None, (*steps, _in_chains(errors[0].sentence, errors), *remarks))


def _as_one_step(section: Section) -> Section:
    return Section(None, (_in_chains(cast(Phrase, section.title), section.steps),))


def _in_chains(sentence: Phrase, steps: Sequence[Step]) -> Step:
    """The steps as one, with each calculation as one chain: formula, numbers, result."""
    formulas = {each.sides[0]: each.sides[-1:] for step in steps for each in step.general}
    chains = (
        replace(each, sides=(each.sides[0], *formulas.get(each.sides[0], ()), *each.sides[1:]))
        for step in steps
        for each in step.worked
    )
    return Step(sentence, worked=tuple(chains))


def _reported(
    q: Quantities, near: Quantities, derived: Sequence[Derived]
) -> Iterator[tuple[Fraction, float]]:
    """Each value of the result, with its error."""
    fit, moved = q.sheet.fit, near.sheet.fit
    if fit and moved and not looks_perfect(fit):
        yield q.best[q.a], fit.slope_stderr
        yield q.best[q.b], fit.intercept_stderr
        yield near.best[near.b], moved.intercept_stderr
        for number, quantity in enumerate(derived, 1):
            yield q.values[symbol_for(quantity, number)], fit.derive(quantity.text).stderr


def _in_numerals(sections: Sequence[Section], precision: Precision) -> tuple[Section, ...]:
    worked = [each for section in sections for step in section.steps for each in step.worked]
    backwards = [precision.printed(each) for each in reversed(worked)]

    def printed(step: Step) -> Step:
        return replace(step, worked=tuple(backwards.pop() for _ in step.worked))

    return tuple(Section(each.title, tuple(map(printed, each.steps))) for each in sections)


def _opening(q: Quantities, near: Quantities) -> Iterator[Phrase]:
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
        dates = say.CALENDAR_DATES if form.calendar else say.DATES
        counted = dates if form.x == "date" else say.DURATIONS
        yield q.say(counted, unit=summary.UNITS[sheet.per], calendar=form.calendar or "")
    if near is not q:
        yield new_origin.announced(q, near)
    if form.weighting == "sigma":
        yield q.say(say.FROM_SIGMA, rule=Equation((q.w, 1 / q.known_std**2)))
    elif rule := sheet.fit and weight_rule(sheet.fit):
        yield q.say(say.WEIGHTED_BY, rule=rule)
    elif form.weighting:
        yield q.say(say.WEIGHTED)
    if sheet.sums.dropped:
        yield say.DROPPED(dropped=f"{sheet.sums.dropped:,}")


def _result(
    q: Quantities, near: Quantities, fit: Fit, digits: int, derived: Sequence[Derived]
) -> Iterator[Phrase]:
    slope, intercept = estimates(fit, q.lang, digits)
    moved = cast(Fit, near.sheet.fit)
    line, own = equation(moved, digits, "xy" if near is q else "Xy"), equation(fit, digits)
    both = line if own == line else say.THAT_IS(line=line, own=own)
    yield say.LABELLED(label=say.CURVE if fit.log else say.LINE, value=both)
    yield say.ESTIMATE(label=summary.SLOPE, symbol=q.a, value=slope)
    if not fit.through_origin:
        yield say.ESTIMATE(label=summary.INTERCEPT, symbol=q.b, value=intercept)
    if near is not q:
        height = estimates(moved, q.lang, digits)[1]
        yield say.ESTIMATE(label=near.say(say.HEIGHT_AT_START), symbol=near.b, value=height)
    for quantity in derived:
        name, value = name_and_value(fit.derive(quantity.text), digits)
        yield say.LABELLED(label=name, value=value)
    yield say.LABELLED(label=summary.PLUS_MINUS, value=kind_of_errors(fit))
    if exact_line(fit).syy:
        r = correlation(fit, fit.r)
        yield say.ESTIMATE(label=say.CORRELATION_COEFFICIENT, symbol=q.r, value=r)
