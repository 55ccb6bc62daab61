"""Formulas as trees, built with Python's operators, into which numbers can be put."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from functools import reduce
from typing import Literal

from leastline.messages.numbers import as_decimal

Operator = Literal[
    "+", "-", "*", "/", "minus", "square", "power", "root", "total", "of", "∂", "d",
    "π", "abs", "ln", "log10", "exp", "sin", "cos", "tan",
]  # fmt: skip
FUNCTIONS: tuple[Operator, ...] = ("ln", "log10", "exp", "sin", "cos", "tan")

# The lines for which an equation is true: every line, or only the least-squares line.
Holds = Literal["always", "at best"]

_ROOT_DIGITS = 100
_PI = Fraction("3.14159265358979323846264338327950288419716939937510")
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class Term:
    """A formula, or a part of one. It is printed with the grouping that it was built with."""

    def __add__(self, other: Term | int) -> Term:
        return Apply("+", (self, lifted(other)))

    def __sub__(self, other: Term | int) -> Term:
        return Apply("-", (self, lifted(other)))

    def __rsub__(self, other: int) -> Term:
        return lifted(other) - self

    def __mul__(self, other: Term) -> Term:
        return Apply("*", (*_factors(self), *_factors(other)))

    def __rmul__(self, other: int) -> Term:
        return lifted(other) * self

    def __truediv__(self, other: Term) -> Term:
        return Apply("/", (self, other))

    def __rtruediv__(self, other: int) -> Term:
        return lifted(other) / self

    def __neg__(self) -> Term:
        return Apply("minus", (self,))

    def __pow__(self, power: Literal[2]) -> Term:
        return Apply("square", (self,))


@dataclass(frozen=True)
class Symbol(Term):
    name: str  # What it stands for, whichever letter it is given.
    letter: str
    subscript: str = ""
    accent: Literal["", "bar", "hat"] = ""


@dataclass(frozen=True)
class Number(Term):
    """An exact value, before it is decided how to print it."""

    value: Fraction


@dataclass(frozen=True)
class Numeral(Term):
    """A number as printed, never negative. It is `cut` if further digits follow."""

    digits: Decimal
    cut: bool = False


@dataclass(frozen=True)
class Apply(Term):
    """An operation. "of", "∂" and "d" take a function's symbol, and then its variables."""

    operator: Operator
    operands: tuple[Term, ...]


@dataclass(frozen=True)
class Equation:
    """Sides that are all equal and, if `positive`, greater than 0."""

    sides: tuple[Term, ...]
    holds: Holds = "always"
    positive: bool = False


PI = Apply("π", ())


def lifted(value: Term | int) -> Term:
    return value if isinstance(value, Term) else Numeral(Decimal(value))


def root(term: Term) -> Term:
    return Apply("root", (term,))


def partial(function: Symbol, *variables: Symbol) -> Term:
    return Apply("∂", (function, *variables))


def derivative(function: Symbol, *variables: Symbol) -> Term:
    return Apply("d", (function, *variables))


def is_a(term: Term, *operators: Operator) -> bool:
    return isinstance(term, Apply) and term.operator in operators


def leaves(term: Term) -> Iterator[Term]:
    if isinstance(term, Apply):
        for operand in term.operands:
            yield from leaves(operand)
    else:
        yield term


def is_numeric(term: Term) -> bool:
    if isinstance(term, Apply):
        return all(map(is_numeric, term.operands))
    return not isinstance(term, Symbol)


def with_numbers(term: Term, change: Callable[[Fraction], Term]) -> Term:
    """The term with each exact number changed."""
    if isinstance(term, Apply):
        return Apply(term.operator, tuple(with_numbers(each, change) for each in term.operands))
    return change(term.value) if isinstance(term, Number) else term


def substituted(term: Term, values: Mapping[Term, Fraction]) -> Term:
    """The term with numbers in place of the parts that have values."""
    if isinstance(term, Number | Numeral):
        return term
    if term in values:
        return Number(values[term])
    if not isinstance(term, Apply) or term.operator in ("∂", "d", "total"):
        return term
    operands = [substituted(operand, values) for operand in term.operands]
    if term.operator == "*":  # 18a, not a × 18.
        operands.sort(key=lambda factor: not is_numeric(factor))
    return Apply(term.operator, tuple(operands))


def evaluated(term: Term, value_of: Callable[[Symbol], Fraction] | None = None) -> Fraction:
    """Exact where it is rational, and else long enough. Any symbols need `value_of`."""
    if isinstance(term, Number):
        return term.value
    if isinstance(term, Numeral):
        return Fraction(term.digits)
    if isinstance(term, Symbol) and value_of:
        return value_of(term)
    assert isinstance(term, Apply)
    values = [evaluated(operand, value_of) for operand in term.operands]
    match term.operator:
        case "minus":
            return -values[0]
        case "square":
            return values[0] ** 2
        case "root":
            return Fraction(Context(_ROOT_DIGITS).sqrt(as_decimal(values[0], 2 * _ROOT_DIGITS)))
        case "π":
            return _PI
        case "abs":
            return abs(values[0])
        case "power" if values[1].denominator == 1 and abs(values[1]) < 100:
            return values[0] ** values[1].numerator
        case "power" | "ln" | "log10" | "exp":
            function = getattr(Context(_ROOT_DIGITS, Emin=-999, Emax=999), term.operator)
            return Fraction(function(*(as_decimal(value, _ROOT_DIGITS) for value in values)))
        case "sin" | "cos" | "tan":
            return Fraction(f"{getattr(math, term.operator)(values[0]):.15g}")
    value: Fraction = reduce(_ARITHMETIC[term.operator], values)
    if any(is_a(operand, "root") for operand in term.operands):
        return Fraction(as_decimal(value, _ROOT_DIGITS - 10))  # So √2 × √2 is 2, not 1.99…
    return value


def tidied(term: Term) -> Term:
    """A formula in a and b as one writes it: 2 × 3ab is 6ab, 1a is a, + (−2)a is − 2a, 0a goes."""
    return _tidied(term) or Number(Fraction(0))


def _tidied(term: Term) -> Term | None:
    """None for a term that a factor of 0 removes."""
    if is_numeric(term):
        return Number(evaluated(term))
    if not isinstance(term, Apply) or not is_a(term, "+", "-", "*", "minus", "square"):
        return term
    if term.operator in ("+", "-"):
        left, right = map(_tidied, term.operands)
        if right is None:
            return left
        negative, size = _signed(right)
        subtracts = negative != (term.operator == "-")
        if left is None:
            return -size if subtracts else size
        return left - size if subtracts else left + size
    parts = [_signed(tidied(operand)) for operand in term.operands]
    if term.operator == "square":
        return parts[0][1] ** 2
    factors = [factor for _, size in parts for factor in _factors(size)]
    number = math.prod(evaluated(factor) for factor in factors if is_numeric(factor))
    letters = [factor for factor in factors if not is_numeric(factor)]
    if not number:
        return None
    shown = letters if number == 1 and letters else [Number(Fraction(number)), *letters]
    size = reduce(Term.__mul__, shown)
    return -size if (sum(minus for minus, _ in parts) + is_a(term, "minus")) % 2 else size


def _signed(term: Term) -> tuple[bool, Term]:
    """Whether a term starts with a minus sign that covers all of it, and the term without that."""
    if isinstance(term, Number):
        return term.value < 0, Number(abs(term.value))
    if isinstance(term, Apply) and term.operator == "minus":
        return True, term.operands[0]
    return False, term


def _factors(term: Term) -> tuple[Term, ...]:
    return term.operands if isinstance(term, Apply) and term.operator == "*" else (term,)
