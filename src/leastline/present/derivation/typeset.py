"""Formulas in plain text, TeX and MathML. Brackets and signs are decided once, for all three."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from leastline.messages.numbers import superscript, times_ten
from leastline.present.derivation.formula import (
    FUNCTIONS,
    PI,
    Apply,
    Equation,
    Numeral,
    Symbol,
    Term,
    is_a,
    is_numeric,
    lifted,
)

TEX_SIGNS = {
    "−": "-",
    "×": r"\times",
    "·": r"\cdot",
    "∂": r"\partial",
    "Δ": r"\Delta",
    "Σ": r"\sum",
    "ε": r"\varepsilon",
    "σ": r"\sigma",
    "χ": r"\chi",
    "π": r"\pi",
    "…": r"\cdots",
}
_SUBSCRIPTS = str.maketrans("i0123456789", "ᵢ₀₁₂₃₄₅₆₇₈₉")


class Stretch(NamedTuple):
    """A stretch of an equation, before which a line may be broken."""

    sign: str
    term: Term
    follows_sign: bool = False  # Whether a sum or a negative number needs brackets here.


def pieces(equation: Equation) -> list[Stretch]:
    found = [
        piece
        for index, side in enumerate(equation.sides)
        for piece in _summands(side, "=" if index else "")
    ]
    return [*found, Stretch(">", lifted(0))] if equation.positive else found


def _summands(term: Term, sign: str) -> Iterator[Stretch]:
    if isinstance(term, Apply) and term.operator in ("+", "-"):
        yield from _summands(term.operands[0], sign)
        yield Stretch("+" if term.operator == "+" else "−", term.operands[1], follows_sign=True)
    else:
        yield Stretch(sign, term)


class Notation(ABC):
    """One way of writing formulas. Its templates are filled with `%`, since TeX is all braces."""

    stacks_fractions = True
    square: str
    fraction: str
    root: str
    power: str
    absolute: str
    minus: str
    total: str
    operator: str
    group = "%s"

    @abstractmethod
    def symbol(self, symbol: Symbol) -> str: ...

    @abstractmethod
    def numeral(self, digits: str, exponent: int, *, cut: bool) -> str: ...

    def sign(self, sign: str) -> str:
        return self.operator % sign if sign else ""

    def brackets(self, inside: str) -> str:
        return f"({inside})"

    def raised(self, base: str, exponent: Term) -> str:
        return self.power % (base, self.term(exponent))

    def beside(self, left: Term, right: Term) -> str:
        """What stands between two factors that are not both numbers."""
        return self.sign("·") if is_a(left, "/", "∂") and is_a(right, "/", "∂") else ""

    def piece(self, piece: Stretch) -> str:
        bracketed = piece.follows_sign and _is_sum(piece.term)
        return self.sign(piece.sign) + self._operand(piece.term, bracketed=bracketed)

    def equation(self, equation: Equation) -> str:
        return "".join(map(self.piece, pieces(equation)))

    def term(self, term: Term) -> str:
        if isinstance(term, Symbol):
            return self.symbol(term)
        if isinstance(term, Numeral):
            digits, cut, exponent = _scientific(term)
            return self.numeral(digits, exponent, cut=cut)
        if term == PI:
            return self.symbol(Symbol("pi", "π"))
        assert isinstance(term, Apply)
        return self.group % self._applied(term)

    def _applied(self, term: Apply) -> str:
        first, *rest = term.operands
        match term.operator:
            case "+" | "-":
                return "".join(map(self.piece, _summands(term, "")))
            case "*":
                return self._product(term.operands)
            case "/":
                return self._quotient(first, rest[0])
            case "minus":
                return self.minus % self._operand(first, bracketed=_is_sum(first))
            case "total":
                return self.total % self._operand(first, bracketed=_is_sum(first))
            case "square" | "power":
                cut = isinstance(first, Numeral) and first.cut
                base = self._operand(first, bracketed=cut or not _is_simple(first))
                return self.raised(base, rest[0]) if rest else self.square % base
            case "abs":
                return self.absolute % self.term(first)
            case "root":
                flat = not self.stacks_fractions
                return self.root % self._operand(first, bracketed=flat and not _is_simple(first))
            case "of":
                return self.term(first) + self.brackets(self._listed(rest))
            case "∂" | "d":
                return self._derivative(Symbol("differential", term.operator), first, rest)
        name = Symbol(term.operator, term.operator[:3], term.operator[3:])  # log10 is log₁₀.
        return self.symbol(name) + self.brackets(self.term(first))

    def _operand(self, term: Term, *, bracketed: bool) -> str:
        return self.brackets(self.term(term)) if bracketed else self.term(term)

    def _listed(self, terms: list[Term]) -> str:
        return self.sign(",").lstrip().join(map(self.term, terms))

    def _product(self, factors: tuple[Term, ...]) -> str:
        written = ""
        for index, factor in enumerate(factors):
            if index:
                before = factors[index - 1]
                whole = isinstance(before, Numeral) and not before.cut
                times = is_numeric(factor) and not (whole and factor in (PI, PI**2))
                written += self.sign("×") if times else self.beside(before, factor)
            flat_fraction = is_a(factor, "/", "∂") and not self.stacks_fractions
            open_ended = is_a(factor, "total") and (
                index < len(factors) - 1 or is_a(factors[index - 1], "total")
            )
            bracketed = _is_sum(factor) or _has_exponent(factor) or flat_fraction or open_ended
            written += self._operand(factor, bracketed=bracketed)
        return written

    def _quotient(self, above: Term, below: Term) -> str:
        flat = not self.stacks_fractions
        loose = [_is_sum(each) or is_a(each, "/") or _has_exponent(each) for each in (above, below)]
        return self.fraction % (
            self._operand(above, bracketed=flat and loose[0]),
            self._operand(below, bracketed=flat and (loose[1] or is_a(below, "*"))),
        )

    def _derivative(self, d: Symbol, function: Term, variables: list[Term]) -> str:
        above = (d if len(variables) == 1 else d**2) * function
        below = d * variables[0]
        if len(variables) == 2:
            below = d * variables[0] ** 2 if len(set(variables)) == 1 else below * d * variables[1]
        return self.fraction % (self.term(above), self.term(below))


class _Plain(Notation):
    stacks_fractions = False
    square, fraction, root = "%s²", "%s/%s", "√%s"
    minus, total, operator = "−%s", "Σ%s", " %s "
    power, absolute = "%s^(%s)", "|%s|"

    def raised(self, base: str, exponent: Term) -> str:
        text = self.term(exponent)
        whole = text.removeprefix("−").isdecimal()
        return base + superscript(text) if whole else super().raised(base, exponent)

    def symbol(self, symbol: Symbol) -> str:
        letter = symbol.letter + {"": "", "bar": "\u0304", "hat": "\u0302"}[symbol.accent]
        if symbol.subscript.isdecimal() or symbol.subscript in ("", "i"):
            return letter + symbol.subscript.translate(_SUBSCRIPTS)
        centred_sum = letter == "S" and len(symbol.subscript) == 2
        return letter + ("" if centred_sum else "_") + symbol.subscript

    def numeral(self, digits: str, exponent: int, *, cut: bool) -> str:
        return digits + "…" * cut + times_ten(exponent)

    def beside(self, left: Term, right: Term) -> str:
        long = (_has_long_subscript(each) for each in (left, right))
        if is_a(right, "of", "abs", *FUNCTIONS):
            return "·"
        return "·" if any(long) and not _is_sum(right) and not _is_bracket_squared(right) else ""


class _Tex(Notation):
    square, fraction, root = "%s^2", r"\frac{%s}{%s}", r"\sqrt{%s}"
    minus, total, operator = "-%s", r"\sum %s", " %s "
    power, absolute = "%s^{%s}", r"\left\lvert %s\right\rvert "

    def symbol(self, symbol: Symbol) -> str:
        letter = TEX_SIGNS.get(symbol.letter, symbol.letter)
        if len(symbol.letter) > 1:
            letter = rf"\operatorname{{{letter}}}"
        if symbol.accent:
            letter = rf"\{symbol.accent}{{{letter}}}"
        subscript = r"\min" if symbol.subscript == "min" else symbol.subscript
        return f"{letter}_{{{subscript}}}" if subscript else letter

    def numeral(self, digits: str, exponent: int, *, cut: bool) -> str:
        return digits + r"\ldots" * cut + (rf" \times 10^{{{exponent}}}" if exponent else "")

    def sign(self, sign: str) -> str:
        return super().sign(TEX_SIGNS.get(sign, sign))

    def brackets(self, inside: str) -> str:
        tall = r"\frac" in inside or r"\sum" in inside
        return rf"\left({inside}\right)" if tall else f"({inside})"

    def beside(self, left: Term, right: Term) -> str:
        return super().beside(left, right) or " "


class _MathMl(Notation):
    square, power = "<msup>%s<mn>2</mn></msup>", "<msup>%s%s</msup>"
    absolute = "<mo>|</mo>%s<mo>|</mo>"
    fraction, root, group = "<mfrac>%s%s</mfrac>", "<msqrt>%s</msqrt>", "<mrow>%s</mrow>"
    minus, operator = '<mo form="prefix">−</mo>%s', '<mo form="infix">%s</mo>'
    total = '<mo largeop="false" lspace="0.1em" rspace="0.1em">∑</mo>%s'

    def symbol(self, symbol: Symbol) -> str:
        upright = ' mathvariant="normal"' * (symbol.letter in "Δ∂")
        letter = f"<mi{upright}>{symbol.letter}</mi>"
        if symbol.accent:
            mark = "¯" if symbol.accent == "bar" else "ˆ"
            # As a true accent, Chromium sets the mark so low that it merges with the letter.
            letter = f'<mover>{letter}<mo stretchy="false" scriptlevel="0">{mark}</mo></mover>'
        if not symbol.subscript:
            return letter
        tag = "mn" if symbol.subscript.isdecimal() else "mi"
        parts = symbol.subscript if len(symbol.subscript) == 2 else [symbol.subscript]
        subscript = "".join(f"<{tag}>{part}</{tag}>" for part in parts)
        return f"<msub>{letter}<mrow>{subscript}</mrow></msub>"

    def numeral(self, digits: str, exponent: int, *, cut: bool) -> str:
        number = f"<mn>{digits}{'…' * cut}</mn>"
        power = f"<msup><mn>10</mn><mn>{exponent}</mn></msup>".replace("-", "−")
        return f"<mrow>{number}<mo>×</mo>{power}</mrow>" if exponent else number

    def sign(self, sign: str) -> str:
        return super().sign("&gt;" if sign == ">" else sign)

    def brackets(self, inside: str) -> str:
        fence = f'<mo stretchy="{str("<mfrac>" in inside).lower()}">%s</mo>'
        return f"<mrow>{fence % '('}{inside}{fence % ')'}</mrow>"


PLAIN, TEX, MATHML = _Plain(), _Tex(), _MathMl()


def _scientific(numeral: Numeral) -> tuple[str, bool, int]:
    """A numeral's digits, whether they are cut, and the power of ten that goes with them."""
    sign, digits, last = numeral.digits.as_tuple()
    first = numeral.digits.adjusted()
    assert isinstance(last, int)
    exponent = first if first < -5 or last > 6 or (numeral.cut and last >= 0) else 0
    return f"{Decimal((sign, digits, last - exponent)):f}", numeral.cut, exponent


def _has_exponent(term: Term) -> bool:
    return isinstance(term, Numeral) and _scientific(term)[2] != 0


def _is_sum(term: Term) -> bool:
    return is_a(term, "+", "-", "minus")


def _is_simple(term: Term) -> bool:
    return term == PI or not (isinstance(term, Apply) or _has_exponent(term))


def _has_long_subscript(term: Term) -> bool:
    """Whether, in plain text, a letter beside the term would read as part of its subscript."""
    if isinstance(term, Apply):
        return term.operator == "square" and _has_long_subscript(term.operands[0])
    return isinstance(term, Symbol) and term.subscript.isalpha() and term.subscript != "i"


def _is_bracket_squared(term: Term) -> bool:
    return isinstance(term, Apply) and term.operator == "square" and _is_sum(term.operands[0])
