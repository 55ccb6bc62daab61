"""The steps for a quantity derived from a and b: its value, its derivatives, its uncertainty."""

import math
import re
from collections.abc import Iterator
from decimal import Context
from fractions import Fraction
from functools import reduce
from operator import add
from typing import cast

from leastline.inputs.formulas.derived import Derived
from leastline.inputs.formulas.tree import RATIONAL, Node
from leastline.messages import Phrase
from leastline.messages import derivation as say
from leastline.messages.numbers import as_decimal
from leastline.messages.text import printable
from leastline.present.derivation.formula import (
    PI,
    Apply,
    Equation,
    Number,
    Numeral,
    Operator,
    Symbol,
    Term,
    evaluated,
    leaves,
    lifted,
    partial,
    root,
)
from leastline.present.derivation.quantities import Quantities, Statement, Step
from leastline.results.inference import uncertainty_of

_SETTLED_DIGITS = 70  # Fewer than a root has, so that 0.5 does not come out as 0.4999….


def symbol_for(quantity: Derived, number: int) -> Symbol:
    free = re.fullmatch("(?![abnwxyBX])[A-Za-z]", quantity.name)
    return Symbol(f"derived_{number}", quantity.name if free else "f")


def propagation(q: Quantities, quantity: Derived, f: Symbol) -> tuple[Phrase, list[Step]]:
    """A title and its steps. `appraisal.uncertainties` must have come first."""
    free_letter = f.letter == quantity.name
    name = printable(quantity.name)
    formula = _as_term(q, quantity.tree)
    sentence = q.say(say.THE_QUANTITY if free_letter else say.THE_NAMED_QUANTITY, f=f, name=name)
    steps = [q.step(sentence, _worked_out(q, f, formula))]
    partials = {
        letter: _as_term(q, tree)
        for letter, tree in ((q.a, quantity.by_a), (q.b, quantity.by_b))
        if letter in leaves(formula) and letter in q.loss.operands
    }
    if partials and not math.isnan(q.fit.slope_stderr):
        steps += _uncertainty(q, f, partials)
    return say.DERIVED(name=name if free_letter else say.CALLED(symbol=f, name=name)), steps


def _uncertainty(q: Quantities, f: Symbol, forms: dict[Symbol, Term]) -> Iterator[Step]:
    rates = (_worked_out(q, partial(f, letter), form) for letter, form in forms.items())
    yield q.step(q.say(say.THE_PARTIALS if len(forms) > 1 else say.THE_PARTIAL, f=f), *rates)
    errors = {q.a: q.sigma_a, q.b: q.sigma_b}
    terms = [partial(f, letter) ** 2 * errors[letter] ** 2 for letter in forms]
    covariance = Apply("of", (Symbol("covariance", "cov"), q.a, q.b))
    if q.fit.stderr != "classical":
        names = [*(errors[letter] for letter in forms), *[covariance] * (len(forms) > 1)]
        q.values |= dict(zip((q.sigma_a, q.sigma_b, covariance), _robust(q), strict=True))
        yield q.step(say.ROBUST_COVARIANCE, *q.given(*names))
    elif len(forms) > 1:
        yield q.step(say.THE_COVARIANCE, _worked_out(q, covariance, -(q.mean_x * q.sigma_a**2)))
    if len(forms) > 1:
        terms.append(2 * partial(f, q.a) * partial(f, q.b) * covariance)
    error = Symbol(f"{f.name}_stderr", "σ", f.letter)
    sentence = q.say(say.PROPAGATE if len(forms) > 1 else say.PROPAGATE_ONE, f=f)
    variance = _worked_out(q, error**2, reduce(add, terms))
    size = root(q.put(error**2))
    result = Number(_settled(evaluated(size)))
    yield q.step(sentence, variance, Statement(None, Equation((error, size, result))))


def _robust(q: Quantities) -> tuple[Fraction, Fraction, Fraction]:
    """σa, σb and their covariance, with more digits than float64 has, since they may cancel."""
    slope, centre, correlation = (Fraction(float(each)) for each in uncertainty_of(q.fit)[:3])
    tilt = q.line.centre_x * slope
    variance_b = centre**2 - 2 * correlation * centre * tilt + tilt**2
    return slope, evaluated(root(Number(variance_b))), slope * (correlation * centre - tilt)


def _worked_out(q: Quantities, name: Term, form: Term) -> Statement:
    q.values[name] = _settled(evaluated(q.put(form, q.best)))
    return q.calculation(name, form, holds="at best")


def _settled(value: Fraction) -> Fraction:
    short = value.denominator < 10**_SETTLED_DIGITS
    return value if short else Fraction(as_decimal(value, _SETTLED_DIGITS))


def _as_term(q: Quantities, node: Node) -> Term:
    args = [_as_term(q, arg) for arg in node.args]
    match node.op:
        case "name":
            return q.a if node.value == "a" else q.b
        case "number":
            size = Numeral(Context(100).normalize(as_decimal(abs(node.value), 100)))
            return -size if node.value < 0 else size
        case "pi":
            return PI
        case "/" if isinstance(above := args[0], Apply) and above.operator == "minus":
            return -(above.operands[0] / args[1])
        case "+" | "-" | "*" | "/" | "neg":
            return cast(Term, RATIONAL[node.op](*args))
        case "^":
            return args[0] ** 2 if args[1] == lifted(2) else Apply("power", tuple(args))
        case "sqrt":
            return root(args[0])
        case "radians":
            return PI * args[0] / lifted(180)
    return Apply(cast(Operator, node.op), tuple(args))
