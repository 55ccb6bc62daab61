"""From a formula's text to its tree. Length, depth and powers are bounded before any work."""

import difflib
import math
import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from leastline.inputs.formulas.tree import (
    BINDING,
    COMPARISONS,
    CONDITIONS,
    DATE_FUNCTIONS,
    EXACT_BITS,
    FUNCTIONS,
    RATIONAL,
    MistakeError,
    Node,
    bits,
    value_of,
)
from leastline.messages import formulas as say
from leastline.messages.text import quoted

MAX_LENGTH, MAX_DEPTH, MAX_DEGREE = 2000, 64, 100

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TWINS = dict(zip("−–×·⋅÷、‘’“”", "--***/,''\"\"", strict=True)) | {c: c for c in _RAISED + "⁻"}
_SPELLINGS = {"**": "^", "=": "==", "≠": "!=", "<>": "!=", "≤": "<=", "≦": "<=", "≥": ">="}
_SPELLINGS |= {"≧": ">="}
_TOKEN = re.compile(
    rf"""(?P<number> (?:[0-9]+\.?[0-9]*|\.[0-9]+) (?:[eE][+-]?[0-9]+)? )
      | (?P<raised> ⁻?[{_RAISED}]+ )
      | (?P<name> [^\W\d{_RAISED}] (?:[^\W{_RAISED}]|[.・])* )
      | (?P<backticks> `[^`]*` ) | (?P<text> '[^']*' | "[^"]*" | 「[^」]*」 )
      | (?P<sign> \*\* | [<>=!]= | <> | \S )""",
    re.VERBOSE,
)


class _Token(NamedTuple):
    kind: str
    word: str  # In lower case and half width.
    typed: str
    at: int


def _plain(char: str) -> str:
    """One character for one, so that places stay those of the text as typed."""
    if unicodedata.category(char)[0] == "M" or char in "ﾞﾟ":
        return "_"
    return _TWINS.get(char) or (c if len(c := unicodedata.normalize("NFKC", char)) == 1 else char)


def parse(text: str, leaf: Callable[[str, int], Node], start: int = 0) -> Node:
    """The tree of `text[start:]`. `leaf` says what a name means, given with any backticks."""
    if len(text) > MAX_LENGTH:
        raise MistakeError(MAX_LENGTH, say.TOO_LONG(limit=MAX_LENGTH))
    tokens = [
        _Token(str(m.lastgroup), _SPELLINGS.get(m[0], m[0].lower()), text[slice(*m.span())], at)
        for m in _TOKEN.finditer("".join(map(_plain, text)), start)
        for at in [m.start()]
    ]
    parser = _Parser([_Token("end", "", "", len(text)), *reversed(tokens)], leaf)
    tree = parser.expression(0, 0)
    parser.expect("")
    _check_shape(tree, 0)
    _degree(tree)
    return tree


class _Parser:
    def __init__(self, tokens: list[_Token], leaf: Callable[[str, int], Node]) -> None:
        self.tokens, self.leaf = tokens, leaf  # The next token is the last.

    def take(self, word: str) -> bool:
        return self.tokens[-1].word == word and bool(self.tokens.pop())

    def expect(self, word: str) -> None:
        token = self.tokens[-1]
        if self.take(word):
            return
        if token.kind in ("name", "number", "backticks") or token.word == "(":
            raise MistakeError(token.at, say.NO_OPERATOR())
        raise MistakeError(token.at, say.EXPECTED(sign=word)) if not token.word else _stray(token)

    def expression(self, binding: int, depth: int) -> Node:
        """As much as is joined by operators that bind more tightly than `binding`."""
        left, compared = self.operand(depth), None
        while True:
            token = self.tokens[-1]
            op, at = token.word, token.at
            if token.kind == "raised":
                power = _number(unicodedata.normalize("NFKC", op).replace("−", "-"), at)
                left = Node("^", (left, power), at=self.tokens.pop().at)
                continue
            negated = op == "not" and self.tokens[-2].word == "in"
            op = "in" if negated else op
            if op in ("not", "neg") or BINDING.get(op, 0) <= binding:
                return left
            del self.tokens[-1 - negated :]
            if op == "in":
                closing = "]" if self.take("[") else ")"
                if closing == ")" and not self.take("("):
                    raise MistakeError(self.tokens[-1].at, say.EXPECTED(sign="("))
                left = Node(op, (left, *self.items(closing, depth)), at=at)
                left, compared = Node("not", (left,), at=at) if negated else left, None
                continue
            right = self.expression(BINDING[op] - (op == "^"), depth + 1)
            if op in COMPARISONS and compared is not None:
                left = Node("and", (left, Node(op, (compared, right), at=at)), at=at)
            else:
                left = Node(op, (left, right), at=at)
            compared = right if op in COMPARISONS else None

    def operand(self, depth: int) -> Node:
        kind, word, typed, at = token = self.tokens.pop()
        if depth > MAX_DEPTH:
            raise MistakeError(at, say.TOO_DEEP(limit=MAX_DEPTH))
        if word in ("-", "+", "not"):
            op = word if word == "not" else "neg"
            inner = self.expression(BINDING[op], depth + 1)
            return inner if word == "+" else Node(op, (inner,), at=at)
        if word == "(":
            inner = self.expression(0, depth + 1)
            self.expect(")")
            return inner
        if kind == "name" and self.take("("):
            return self.call(token, depth)
        if kind in ("name", "backticks"):
            return self.leaf(typed if kind == "name" else f"`{typed[1:-1]}`", at)
        if kind == "text":
            return Node("text", value=typed[1:-1], at=at)
        if kind == "number":
            return _number(word, at)
        raise _stray(token)

    def call(self, name: _Token, depth: int) -> Node:
        if name.word == "log":
            raise MistakeError(name.at, say.AMBIGUOUS_LOG())
        if name.word not in (known := [*FUNCTIONS, *DATE_FUNCTIONS]):
            close = difflib.get_close_matches(name.word, known, 1)
            hint = say.NEAREST(name=quoted(close[0])) if close else say.NO_OPERATOR()
            raise MistakeError(name.at, say.NO_FUNCTION(name=quoted(name.typed), hint=hint))
        args = self.items(")", depth)
        if len(args) not in ((2, 3) if name.word == "date" else (1,)):
            usage = "date(year, month), date(year, month, day)" if name.word == "date" else None
            raise MistakeError(name.at, say.USAGE(usage=usage or f"{name.word}(x)"))
        return Node(name.word, tuple(args), at=name.at)

    def items(self, closing: str, depth: int) -> list[Node]:
        items = [self.expression(0, depth + 1)]
        while self.take(",") and self.tokens[-1].word != closing:
            if len(items) == 2 and [token.word for token in self.tokens[-2:]] == ["==", "day"]:
                del self.tokens[-2:]
            items.append(self.expression(0, depth + 1))
        self.expect(closing)
        return items


def _stray(token: _Token) -> MistakeError:
    if token.word in ("'", '"', "`", "「"):
        return MistakeError(token.at, say.UNCLOSED())
    if token.word in ("&", "|", "!", "~"):
        return MistakeError(token.at, say.LOGIC_IN_WORDS())
    return MistakeError(token.at, say.STRAY(sign=quoted(token.typed)) if token.word else say.CUT())


def _number(word: str, at: int) -> Node:
    zero = not word.partition("e")[0].strip("-0.")
    if not zero and not 0 < abs(float(word)) < math.inf:  # Spares working out 1e999999999.
        raise MistakeError(at, say.OVERFLOW())
    return Node("number", value=Fraction(0 if zero else word), at=at)


def is_constant(node: Node) -> bool:
    return all(n.op in ("number", "truth", "pi", *RATIONAL, *FUNCTIONS) for n in node.walk())


def _check_shape(node: Node, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise MistakeError(node.at, say.TOO_DEEP(limit=MAX_DEPTH))
    for arg in node.args:
        _check_shape(arg, depth + 1)
        if (arg.op in CONDITIONS) != (node.op in ("and", "or", "not")):
            wrong = say.STRAY_CONDITION if arg.op in CONDITIONS else say.NO_CONDITION
            raise MistakeError(arg.at, wrong())


def _degree(node: Node) -> int:
    """How long the exact value can be, counted in values of a column. Too long is refused."""
    if is_constant(node):
        value = value_of(node, {})
        return bits(value) * MAX_DEGREE // EXACT_BITS if isinstance(value, Fraction) else 0
    degree = sum(map(_degree, node.args))
    if node.op == "^" and is_constant(node.args[1]):
        degree *= max(1, math.ceil(math.fabs(value_of(node.args[1], {}))))
        if degree > MAX_DEGREE:
            raise MistakeError(node.at, say.POWER_TOO_HIGH(limit=MAX_DEGREE))
    return degree if node.op in RATIONAL else 1
