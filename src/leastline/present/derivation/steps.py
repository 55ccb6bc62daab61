"""The working from first to last, in full or as it goes in a lab notebook."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from leastline.errors import InputError
from leastline.inputs.formulas.derived import Derived, parse_derived
from leastline.inputs.keywords import Route
from leastline.messages import Lang, Message, Phrase, summary_words
from leastline.messages import derivation as say
from leastline.messages.text import printable, quoted
from leastline.present.derivation import appraisal, groundwork, hand_tables, new_origin, routes
from leastline.present.derivation.formula import Equation, Symbol, lifted
from leastline.present.derivation.numerals import Precision
from leastline.present.derivation.propagation import propagation, symbol_for
from leastline.present.derivation.quantities import Quantities, Section, Statement, Step
from leastline.present.derivation.sheet import Sheet, near_zero
from leastline.results.derived_quantity import name_and_value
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
    q, moved = Quantities(sheet, lang), near_zero(sheet)
    near = Quantities(moved, lang) if moved.origin else q
    short = short and sheet.fit is not None
    sections = [_in_short(near)] if short else list(_in_full(near, route))
    if moved.origin:
        steps = tuple(new_origin.way_back(q, near))
        if short and not derived:  # A notebook needs b alone: the error that matters is that of B.
            steps = (replace(steps[0], worked=steps[0].worked[:2]),)
        sections.append(_section(q.say(say.BACK_TO_ZERO), steps, short=short))
    precision = Precision(digits, near.best | q.best, fractions=near.sheet.whole_numbers)
    result: list[Phrase] = []
    if sheet.fit is not None:
        found = [q.fit.derive(quantity.text) for quantity in derived]
        result += _result(q, near, digits, [name_and_value(each, digits) for each in found])
        reported = [
            (q.line.slope, q.fit.slope_stderr),
            (q.line.intercept, q.fit.intercept_stderr),
            (near.line.intercept, near.fit.intercept_stderr),
        ]
        for number, (quantity, value) in enumerate(zip(derived, found, strict=True), 1):
            symbol = symbol_for(quantity, number)
            sections.append(_section(*propagation(q, quantity, symbol), short=short))
            reported.append((q.values[symbol], value.stderr))
        if guess is not None:
            sections.append(routes.a_guess(q, *guess))
        for each in () if looks_perfect(q.fit) else reported:
            precision.reported(*each)
    opening = [*_opening(q, near), *[say.ABOUT_DIGITS()] * (not short)]
    return Working(tuple(opening), _in_numerals(sections, precision), tuple(result), lang, short)


def derived_from(derive: object) -> list[Derived]:
    """A caller's formula in a and b, or several."""
    texts = [derive] if isinstance(derive, str) or not isinstance(derive, Iterable) else [*derive]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(say.BAD_DERIVE(value=quoted(derive)))
    return [parse_derived(str(text)) for text in texts]


def _in_full(q: Quantities, route: Route) -> Iterator[Section]:
    yield Section(say.THE_DATA, tuple(groundwork.the_data(q)))
    yield Section(say.RESIDUALS_AND_LOSS, tuple(groundwork.the_loss(q)))
    if q.sheet.fit is None:
        yield routes.without_line(q)
        return
    if route != "square":
        yield routes.by_calculus(q, alone=route != "both")
    if route != "calculus":
        yield routes.by_completing_the_square(q, alone=route != "both")
    yield Section(say.CHECKS, tuple(appraisal.checks(q)))
    yield Section(say.CORRELATION, tuple(appraisal.correlation(q)))
    yield Section(say.UNCERTAINTIES, tuple(appraisal.uncertainties(q)))


def _in_short(q: Quantities) -> Section:
    """The calculations of the full working, without the reasons for them."""

    def step(sentence: Message, *statements: Statement) -> Step:
        return _in_chains(q.say(sentence), [q.step(sentence, *statements)])

    table = hand_tables.products(q)
    totals = q.say(say.SHORT_TOTALS, rows=Equation((q.n, lifted(q.fit.n))))
    steps = [q.step(totals, *([] if table else groundwork.totals(q)[1:]), table=table)]
    r = [appraisal.coefficient(q)] if q.line.syy else []
    if q.through_origin:
        steps.append(step(say.SHORT_SLOPE, routes.slope(q), *r))
    else:
        steps.append(step(say.SHORT_SUMS, *groundwork.means(q), *groundwork.centred_sums(q)))
        steps.append(step(say.SHORT_LINE, routes.slope(q), routes.intercept(q), *r))
    errors = [q.step(say.SHORT_ERRORS, routes.least_value(q)), *appraisal.uncertainties(q)]
    remarks = (each for each in errors if not each.worked)
    return Section(None, (*steps, _in_chains(errors[0].sentence, errors), *remarks))


def _section(title: Phrase, steps: Sequence[Step], *, short: bool) -> Section:
    return Section(None, (_in_chains(title, steps),)) if short else Section(title, tuple(steps))


def _in_chains(sentence: Phrase, steps: Sequence[Step]) -> Step:
    """The steps as one, with each calculation as one chain: formula, numbers, result."""
    formulas = {each.sides[0]: each.sides[-1:] for step in steps for each in step.general}
    chains = (
        replace(each, sides=(each.sides[0], *formulas.get(each.sides[0], ()), *each.sides[1:]))
        for step in steps
        for each in step.worked
    )
    return Step(sentence, worked=tuple(chains))


def _in_numerals(sections: Sequence[Section], precision: Precision) -> tuple[Section, ...]:
    worked = [each for section in sections for step in section.steps for each in step.worked]
    backwards = [precision.printed(each) for each in reversed(worked)]

    def printed(step: Step) -> Step:
        return replace(step, worked=tuple(backwards.pop() for _ in step.worked))

    return tuple(Section(each.title, tuple(map(printed, each.steps))) for each in sections)


def _opening(q: Quantities, near: Quantities) -> Iterator[Phrase]:
    sheet, settings, form = q.sheet, q.sheet.settings, q.sheet.sums.form
    line = Equation((q.y, q.height(q.x)))
    yield q.say(say.THE_AIM_THROUGH_ORIGIN if q.through_origin else say.THE_AIM, line=line)
    for axis, name, symbol in ("x", settings.x_name, q.x), ("y", settings.y_name, q.y):
        given = Symbol(f"given_{axis}", axis)
        if name and name != axis:
            yield say.COLUMN(symbol=given, name=printable(name))
        if axis in (form.log or ""):
            yield say.LOGARITHM(symbol=symbol, given=given)
    if settings.per is not None:
        dates = say.CALENDAR_DATES if form.calendar else say.DATES
        counted = dates if form.x == "date" else say.DURATIONS
        yield q.say(counted, unit=summary_words.UNITS[settings.per], calendar=form.calendar or "")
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
    q: Quantities, near: Quantities, digits: int, derived: Sequence[tuple[str, str]]
) -> Iterator[Phrase]:
    fit, moved = q.fit, near.fit
    slope, intercept = estimates(fit, q.lang, digits)
    line, own = equation(moved, digits, "xy" if near is q else "Xy"), equation(fit, digits)
    both = line if own == line else say.THAT_IS(line=line, own=own)
    yield say.LABELLED(label=say.CURVE if fit.log else say.LINE, value=both)
    yield say.ESTIMATE(label=summary_words.SLOPE, symbol=q.a, value=slope)
    if not fit.through_origin:
        yield say.ESTIMATE(label=summary_words.INTERCEPT, symbol=q.b, value=intercept)
    if near is not q:
        height = estimates(moved, q.lang, digits)[1]
        yield say.ESTIMATE(label=near.say(say.HEIGHT_AT_START), symbol=near.b, value=height)
    for name, value in derived:
        yield say.LABELLED(label=name, value=value)
    yield say.LABELLED(label=summary_words.PLUS_MINUS, value=kind_of_errors(fit))
    if q.line.syy:
        r = correlation(fit, fit.r)
        yield say.ESTIMATE(label=say.CORRELATION_COEFFICIENT, symbol=q.r, value=r)
