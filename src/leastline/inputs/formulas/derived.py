"""A quantity derived from a line's slope a and intercept b, with its partial derivatives."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from leastline.errors import InputError
from leastline.inputs.formulas.parser import parse
from leastline.inputs.formulas.tree import (
    CONDITIONS,
    DATE_FUNCTIONS,
    RATIONAL,
    MistakeError,
    Node,
    Scalar,
    in_floats,
    pointing,
    value_of,
)
from leastline.messages import formulas as say
from leastline.messages.text import quoted, split_unit

_LETTERS = {"a": "a", "slope": "a", "傾き": "a", "b": "b", "intercept": "b", "切片": "b"}
_ZERO, _ONE, _TWO, _TEN, _HALF_TURN = (Node("number", (), Fraction(n)) for n in (0, 1, 2, 10, 180))


@dataclass(frozen=True)
class Derived:
    text: str
    name: str  # The formula itself, if it was given no name.
    unit: str | None
    tree: Node
    by_a: Node
    by_b: Node

    def at(self, a: Scalar, b: Scalar) -> tuple[Scalar, Scalar, Scalar]:
        """The value, ∂/∂a and ∂/∂b: fractions where a and b are and the formula is rational."""
        names = {"a": a, "b": b}
        with pointing(self.text):
            value = value_of(self.tree, names)
            try:
                return value, value_of(self.by_a, names), value_of(self.by_b, names)
            except MistakeError as mistake:
                raise MistakeError(mistake.args[0], say.NO_DERIVATIVE()) from None

    def over(self, a: Any, b: Any) -> list[Any]:
        """The same three in float64 for arrays of lines, with NaN where one is undefined."""

        def values(node: Node) -> Any:
            if not node.args:
                return np.float64({"a": a, "b": b}.get(node.value, value_of(node, {})))
            result = in_floats(node.op, [values(arg) for arg in node.args])
            return np.where(np.isfinite(result), result, np.nan)

        with pointing(self.text):
            value = values(self.tree) + 0 * a + 0 * b
            return [value, values(self.by_a) + 0 * value, values(self.by_b) + 0 * value]


def parse_derived(text: str) -> Derived:
    """From "name (unit) = formula", where the unit, or all up to the formula, may be left out."""
    if not isinstance(text, str):
        raise InputError(say.ONLY_A_AND_B())
    return _parsed(text)


@lru_cache(64)  # The same formula is often put to one line after another.
def _parsed(text: str) -> Derived:
    head = re.match(r"([^=＝<>!]*)[=＝](?![=＝])", text)
    start = head.end() if head else 0
    with pointing(text):
        tree = parse(text, _leaf, start)
        for node in tree.walk():
            if node.op in (*CONDITIONS, *DATE_FUNCTIONS, "text"):
                raise MistakeError(node.at, say.ONLY_A_AND_B())
        if not any(node.op == "name" for node in tree.walk()):
            raise MistakeError(start, say.ONLY_A_AND_B())
    name, unit = split_unit(head[1] if head else "")
    name = name or text[start:].strip()
    return Derived(text, name, unit, tree, _partial(tree, "a"), _partial(tree, "b"))


def _leaf(name: str, at: int) -> Node:
    word = unicodedata.normalize("NFKC", name).lower()
    if word in ("pi", "π"):
        return Node("pi", at=at)
    if word not in _LETTERS:
        raise MistakeError(at, say.UNKNOWN_NAME(name=quoted(name), hint=say.ONLY_A_AND_B))
    return Node("name", value=_LETTERS[word], at=at)


def _partial(node: Node, letter: str) -> Node:
    if not node.args:
        return _ONE if node.value == letter else _ZERO
    u, v = node.args[0], node.args[-1]
    du, dv = [*(_partial(arg, letter) for arg in node.args), _ZERO][:2]

    def f(op: str, *args: Node) -> Node:
        return _simplified(op, args, node.at)

    match node.op:
        case "+" | "-":
            return f(node.op, du, dv)
        case "*":
            return f("+", f("*", du, v), f("*", u, dv))
        case "/":
            return f("-", f("/", du, v), f("/", f("*", u, dv), f("^", v, _TWO)))
        case "^":
            by_base = f("*", f("*", v, f("^", u, f("-", v, _ONE))), du)
            return f("+", by_base, f("*", f("*", node, f("ln", u)), dv))
    above, below = {
        "neg": (f("neg", _ONE), _ONE),
        "ln": (_ONE, u),
        "log10": (_ONE, f("*", u, f("ln", _TEN))),
        "exp": (node, _ONE),
        "sqrt": (_ONE, f("*", _TWO, node)),
        "abs": (u, node),
        "sin": (f("cos", u), _ONE),
        "cos": (f("neg", f("sin", u)), _ONE),
        "tan": (_ONE, f("^", f("cos", u), _TWO)),
        "radians": (Node("pi"), _HALF_TURN),
    }[node.op]
    return f("/", f("*", du, above), below)


def _simplified(op: str, args: tuple[Node, ...], at: int) -> Node:
    """A step without its zeros and ones, with whole numbers worked out and signs in front."""
    u, v = args[0], args[-1]
    if (op in ("*", "/", "neg") and u == _ZERO) or (op == "*" and v == _ZERO):
        return _ZERO
    if (op in ("+", "-") and v == _ZERO) or (op in ("*", "/", "^") and v == _ONE):
        return u
    if (op, u) in (("+", _ZERO), ("*", _ONE)):
        return v
    if (op, v) == ("^", _ZERO):
        return _ONE
    if op == u.op == "^" and v == _TWO and u.args[1].op == "number":
        return Node(op, (u.args[0], _simplified("*", (v, u.args[1]), at)), at=at)
    if (op, u) == ("-", _ZERO):
        return _simplified("neg", (v,), at)
    if op == "neg" and u.op == "neg":
        return u.args[0]
    if op in ("+", "-") and v.op == "neg":
        return _simplified("-" if op == "+" else "+", (u, v.args[0]), at)
    if op in ("*", "/") and "neg" in (u.op, v.op):
        rest = (u.args[0], v) if u.op == "neg" else (u, v.args[0])
        return _simplified("neg", (_simplified(op, rest, at),), at)
    if op in ("+", "-", "*") and u.op == v.op == "number":
        number = RATIONAL[op](u.value, v.value)
        if abs(number) < 10**15:
            size = Node("number", value=abs(number))
            return Node("neg", (size,)) if number < 0 else size
    if op == "*" and v.op == "*" and u.op == v.args[0].op == "number":
        return Node(op, (_simplified(op, (u, v.args[0]), at), v.args[1]), at=at)
    return Node(op, args, at=at)
