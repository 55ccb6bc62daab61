"""A formula as a tree, the value of one, and errors that point at a place in it."""

import math
import operator
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, cast

import numpy as np

from leastline.errors import InputError
from leastline.messages import Phrase
from leastline.messages import formulas as say
from leastline.messages.text import printable, width

Scalar = Fraction | float

FUNCTIONS = {
    "ln": np.log, "log10": np.log10, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs,
    "sin": np.sin, "cos": np.cos, "tan": np.tan, "radians": np.radians,
}  # fmt: skip
DATE_FUNCTIONS = ("year", "month", "weekday", "hour", "date")
RATIONAL: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "^": operator.pow, "neg": operator.neg, "abs": operator.abs,
}  # fmt: skip
COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "==": operator.eq, "!=": operator.ne,
}  # fmt: skip
BINDING = {"or": 1, "and": 2, "not": 3, **dict.fromkeys([*COMPARISONS, "in"], 4)}
CONDITIONS = tuple(BINDING)
BINDING |= {"+": 5, "-": 5, "*": 6, "/": 6, "neg": 7, "^": 8}

LARGEST = int(sys.float_info.max)
EXACT_BITS = 16_000  # Beyond this, arithmetic on fractions is too slow to be worth its digits.


@dataclass(frozen=True)
class Node:
    """An operator or function with its operands, or a leaf.

    The leaves are "pi", "row" and, with a value, "number", "truth", "text", "name" and "fitted"
    (x or y).
    """

    op: str
    args: tuple["Node", ...] = ()
    value: Any = None
    at: int = field(default=0, compare=False)  # Its place in the text.

    def walk(self) -> Iterator[Node]:
        yield self
        for arg in self.args:
            yield from arg.walk()


class MistakeError(Exception):
    """A place in a formula and what is wrong there, on its way to `pointing`."""


@contextmanager
def pointing(text: str) -> Iterator[None]:
    """Turns a mistake into an `InputError` that shows the formula with a caret under it."""
    try:
        with np.errstate(all="ignore"):  # WebAssembly has no such flags, so results are tested.
            yield
    except MistakeError as mistake:
        at, problem = mistake.args
        before = "…" * (at > 50) + printable(text[max(0, at - 50) : at])
        after = printable(text[at : at + 40]) + "…" * (len(text) > at + 40)
        shown = say.POINTED(problem=problem, formula=before + after, indent=" " * width(before))
        raise InputError(shown) from None


def in_floats(op: str, args: Sequence[Any]) -> Any:
    """One step in float64, on arrays or on NumPy's scalars."""
    if op == "^" and not np.ndim(args[1]) and args[1] == 2:
        return np.square(args[0])  # Twice as fast as the power, with the same bits.
    result = (FUNCTIONS.get(op) or RATIONAL[op])(*args)
    if op == "^" and (np.ndim(args[1]) or args[1] == 0 or args[1] != args[1]):
        return np.where(np.isnan(args[0]) | np.isnan(args[1]), np.nan, result)  # Not NaN^0 = 1.
    return result


def cause(op: str, args: Sequence[float]) -> Phrase:
    """Why a step has no finite result."""
    if (op == "/" and args[1] == 0) or (op == "^" and args[0] == 0):
        return say.DIVISION_BY_ZERO()
    if op in ("ln", "log10") or np.isnan(in_floats(op, list(np.array(args)))):
        shown = [f"({arg:g})" if arg < 0 or len(args) == 1 else f"{arg:g}" for arg in args]
        return say.UNDEFINED(step=op + shown[0] if len(args) == 1 else f" {op} ".join(shown))
    return say.OVERFLOW()


def bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def value_of(node: Node, names: Mapping[str, Scalar]) -> Scalar:
    """The value for one number per name: a `Fraction` as long as the steps are rational."""
    if node.op == "number":
        return cast(Scalar, node.value)
    if not node.args:
        return math.pi if node.op == "pi" else names.get(node.value, node.value)
    args = [value_of(arg, names) for arg in node.args]
    exact = [arg for arg in args if isinstance(arg, Fraction)]
    if node.op in RATIONAL and len(exact) == len(args):
        power = exact[1] if node.op == "^" else 1
        if power.denominator == 1 and sum(map(bits, exact)) * abs(power.numerator) <= EXACT_BITS:
            try:
                result: Fraction = RATIONAL[node.op](*exact)
            except ZeroDivisionError:
                raise MistakeError(node.at, say.DIVISION_BY_ZERO()) from None
            if abs(result.numerator) > LARGEST * result.denominator:
                raise MistakeError(node.at, say.OVERFLOW())
            return result
    floats = [np.float64(float(arg)) for arg in args]
    rounded = float(in_floats(node.op, floats))
    if not math.isfinite(rounded) and not np.isnan(floats).any():
        raise MistakeError(node.at, cause(node.op, floats))
    return rounded
