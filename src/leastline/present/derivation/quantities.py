"""The symbols of the working, their values on one sheet, and the steps that are made of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from leastline.exact.line import Line
from leastline.messages import Lang, Message, Phrase
from leastline.present.derivation.formula import (
    Apply,
    Equation,
    Holds,
    Number,
    Symbol,
    Term,
    evaluated,
    lifted,
    substituted,
    tidied,
)
from leastline.present.derivation.sheet import Sheet
from leastline.results.fit import Fit, exact_line


class ColumnHead(NamedTuple):
    symbol: Term | Message | Phrase
    unit: str = ""  # Empty where it has none, or none is known.
    name: str = ""  # Words for a page to put above the symbol.


@dataclass(frozen=True)
class HandTable:
    headings: tuple[ColumnHead, ...]
    rows: tuple[tuple[str, ...] | None, ...]  # None stands for the rows that are left out.
    totals: tuple[str, ...]  # Under every heading but the first; empty for no such row.


@dataclass(frozen=True)
class Step:
    """One sentence, the general formulas, and the same with the numbers in."""

    sentence: Phrase
    general: tuple[Equation, ...] = ()
    worked: tuple[Equation, ...] = ()
    table: HandTable | None = None


@dataclass(frozen=True)
class Section:
    title: Message | Phrase | None
    steps: tuple[Step, ...]


class Statement(NamedTuple):
    general: Equation | None
    worked: Equation | None


class Quantities:
    """Weights, logarithms and a new origin change only the symbols, so steps are written once."""

    def __init__(self, sheet: Sheet, lang: Lang) -> None:
        self.sheet, self.lang, sums = sheet, lang, sheet.sums
        self.through_origin = sheet.settings.through_origin
        self.weighted = sums.form.weighting is not None
        u, v = (axis.upper() if axis in (sums.form.log or "") else axis for axis in "xy")
        u, b = ("X", "B") if sheet.origin else (u, "b")
        x, y = self.x, self.y = Symbol("x", u), Symbol("y", v)
        self.a, self.b = Symbol("a", "a"), Symbol("b", b)
        self.w, self.n, self.residual = Symbol("w", "w"), Symbol("n", "n"), Symbol("residual", "ε")
        self.fitted, self.known_std = Symbol("fitted", v, "", "hat"), Symbol("known_std", "σ")
        self.mean_x, self.mean_y = Symbol("mean_x", u, "", "bar"), Symbol("mean_y", v, "", "bar")
        self.sxx, self.sxy = Symbol("sxx", "S", u + u), Symbol("sxy", "S", u + v)
        self.syy = Symbol("syy", "S", v + v)
        self.std_x, self.std_y = Symbol("std_x", "s", u), Symbol("std_y", "s", v)
        self.var_x, self.var_y = self.std_x**2, self.std_y**2
        self.cov_xy, self.r = Symbol("cov_xy", "s", u + v), Symbol("r", "r")
        self.sigma = Symbol("residual_std", "σ")
        self.sigma_a = Symbol("slope_stderr", "σ", "a")
        self.sigma_b = Symbol("intercept_stderr", "σ", b)
        self.s, self.s_min = Symbol("loss", "S"), Symbol("rss", "S", "min")
        self.loss = Apply("of", (self.s, self.a, self.b)[: 2 if self.through_origin else 3])
        self.count: Term = Apply("total", (self.w,)) if self.weighted else self.n
        self.sum_x, self.sum_y = self.total(x), self.total(y)
        self.sum_xx, self.sum_xy, self.sum_yy = map(self.total, (x**2, x * y, y**2))
        self.values: dict[Term, Fraction] = {
            self.n: Fraction(sums.n),
            self.count: sums.sum_w,
            self.sum_x: sums.sum_x,
            self.sum_y: sums.sum_y,
            self.sum_xx: sums.sum_xx,
            self.sum_xy: sums.sum_xy,
            self.sum_yy: sums.sum_yy,
            self.mean_x: sums.mean_x,
            self.mean_y: sums.mean_y,
            self.sxx: sums.sxx,
            self.sxy: sums.sxy,
            self.syy: sums.syy,
            self.var_x: sums.var_x,
            self.var_y: sums.var_y,
            self.cov_xy: sums.cov_xy,
        }
        self.best: dict[Term, Fraction] = {}
        if sheet.fit is not None:
            self.values[self.s_min] = self.line.rss
            self.best = {self.a: self.line.slope, self.b: self.line.intercept}

    @property
    def fit(self) -> Fit:
        """For the steps that are taken only where there is a line."""
        assert self.sheet.fit is not None
        return self.sheet.fit

    @property
    def line(self) -> Line:
        return exact_line(self.fit)

    def weighed(self, term: Term) -> Term:
        return self.w * term if self.weighted else term

    def total(self, term: Term) -> Term:
        """Σ of the term over the rows, with the weight inside it if there is one."""
        return Apply("total", (self.weighed(term),))

    def height(self, x: Term) -> Term:
        return self.a * x if self.through_origin else self.a * x + self.b

    def miss(self) -> Term:
        """The residual with its brackets removed."""
        without_b = self.y - self.a * self.x
        return without_b if self.through_origin else without_b - self.b

    def moments(self) -> tuple[Term, Term, Term]:
        """Sxx, Sxy and Syy, whose parts the plain sums play for a line through the origin."""
        if self.through_origin:
            return self.sum_xx, self.sum_xy, self.sum_yy
        return self.sxx, self.sxy, self.syy

    def put(self, term: Term, more: Mapping[Term, Fraction] = {}) -> Term:
        """The term with the data's numbers in. a and b stay open unless `more` gives them."""
        return substituted(term, {**self.values, **more})

    def given(self, *names: Term) -> list[Statement]:
        """Each with its value, which is not worked out here."""
        return [Statement(None, Equation((name, self.put(name)))) for name in names]

    def calculation(
        self,
        name: Term,
        *forms: Term,
        at: Mapping[Term, Fraction] | None = None,
        holds: Holds = "always",
        positive: bool = False,
    ) -> Statement:
        """name = each form; and the last form worked out, on the line `at` or the best line."""
        numbers = self.put(forms[-1], self.best if at is None else at)
        value = self.best.get(name, self.values.get(name))
        if value is None:
            value = self.values[name] = evaluated(numbers)
        worked = Equation((name, numbers, Number(value)), holds, positive)
        return Statement(Equation((name, *forms), holds, positive), worked)

    def relation(self, *sides: Term | int, holds: Holds = "always") -> Statement:
        """An equation in the unknowns a and b; and its two ends with the data's numbers in."""
        terms = tuple(map(lifted, sides))
        ends = tidied(self.put(terms[0])), tidied(self.put(terms[-1]))
        return Statement(Equation(terms, holds), Equation(ends, holds))

    def identity(self, *sides: Term | int, holds: Holds = "always") -> Statement:
        """A line of algebra that numbers would make no clearer."""
        return Statement(Equation(tuple(map(lifted, sides)), holds), None)

    def say(self, message: Message, **fields: object) -> Phrase:
        """A sentence, which may name any of the usual symbols."""
        symbols = {name: term for name, term in vars(self).items() if isinstance(term, Term)}
        centre = Apply("of", (Symbol("point", ""), self.mean_x, self.mean_y))
        return message(**symbols | {"minus_x": -self.x, "centre": centre} | fields)

    def step(
        self, sentence: Message | Phrase, *statements: Statement, table: HandTable | None = None
    ) -> Step:
        return Step(
            self.say(sentence) if isinstance(sentence, Message) else sentence,
            tuple(general for general, _ in statements if general),
            tuple(worked for _, worked in statements if worked),
            table,
        )
