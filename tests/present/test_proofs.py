"""SymPy checks the very formulas that are printed, against definitions written here."""

import re
from copy import copy
from fractions import Fraction
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
import sympy as sp
from sympy.parsing.sympy_parser import (
    implicit_multiplication,
    parse_expr,
    rationalize,
    standard_transformations,
)

import leastline as ll
from leastline.present.derivation.formula import PI, Apply, Numeral, Symbol, is_numeric, leaves
from leastline.present.derivation.typeset import PLAIN

a, b, x, y, w, n = sp.symbols("a b x y w n")
POWERS = [(0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2)]
MOMENTS = {powers: sp.Symbol("m{}{}".format(*powers)) for powers in POWERS}
VARIANTS = [(origin, kind) for origin in (False, True) for kind in (None, "weights", "sigma")]


class Meanings:
    """What each symbol means for any number of any rows, whose sums are free symbols."""

    def __init__(self, origin, weighting):
        self.weight = w if weighting else 1
        self.moments = MOMENTS if weighting else MOMENTS | {(0, 0): n}
        unknowns = [a] if origin else [a, b]
        residual = y - a * x - (0 if origin else b)
        loss, count = self.sum(residual**2), self.sum(1)
        self.best = sp.solve([loss.diff(unknown) for unknown in unknowns], unknowns)
        rss = sp.cancel(loss.subs(self.best))
        mean_x, mean_y = self.sum(x) / count, self.sum(y) / count
        sxx, syy = self.sum((x - mean_x) ** 2), self.sum((y - mean_y) ** 2)
        sxy = self.sum((x - mean_x) * (y - mean_y))
        hessian = sp.hessian(loss, unknowns)
        variance = 1 if weighting == "sigma" else rss / (n - len(unknowns))
        covariance = variance * (hessian / 2).inv()
        centre_x, centre_y = (0, 0) if origin else (mean_x, mean_y)
        explained = self.sum(((y - residual).subs(self.best) - centre_y) ** 2)
        dx, dy = x - centre_x, y - centre_y
        about = [sp.cancel(self.sum(each)) for each in (dx**2, dx * dy, dy**2)]
        c, d = sp.symbols("c d")
        x_on_y = self.sum((x - c * y - d) ** 2)
        self.names = {"a": a, "b": b, "x": x, "y": y, "w": w, "n": n} | {
            "residual": residual,
            "loss": loss,
            "rss": rss,
            "mean_x": mean_x,
            "mean_y": mean_y,
            "sxx": sxx,
            "sxy": sxy,
            "syy": syy,
            "std_x": sp.sqrt(sxx / count),
            "cov_xy": sxy / count,
            "hessian": hessian.det(),
            "delta": (hessian / 2).det(),
            "chi": sp.sqrt(rss),
            "determination": sp.sqrt(explained / self.sum((y - centre_y) ** 2)),
            "r": about[1] / sp.sqrt(about[0] * about[2]),
            "std_y": sp.sqrt(syy / count),
            "other_slope": sp.solve(x_on_y.diff(c).subs(d, mean_x - c * mean_y), c)[0],
            "covariance": covariance[0, -1],
            "residual_std": sp.sqrt(variance),
            "slope_stderr": sp.sqrt(covariance[0, 0]),
            "intercept_stderr": sp.sqrt(covariance[-1, -1]),
            "lift": self.sum(residual) ** 2 / count,
            "tilt": self.sum(((a - self.best[a]) * (x - centre_x)) ** 2),
        }

    def sum(self, term):
        """Σw·term. Summation is linear, so each power of x and y becomes one of the six sums."""
        return sum(c * self.moments[powers] for powers, c in sp.Poly(term, x, y).terms())

    def of(self, term):
        if isinstance(term, Symbol):
            return self.names[term.name]
        if isinstance(term, Numeral):
            return sp.Rational(Fraction(term.digits))
        if term == PI:
            return sp.pi
        first, *rest = map(self.of, term.operands)
        return {
            "+": lambda: first + rest[0],
            "-": lambda: first - rest[0],
            "*": lambda: sp.Mul(first, *rest),
            "/": lambda: first / rest[0],
            "minus": lambda: -first,
            "square": lambda: first**2,
            "power": lambda: first ** rest[0],
            "root": lambda: sp.sqrt(first),
            "ln": lambda: sp.log(first),
            "total": lambda: self.sum(first / self.weight),
            "∂": lambda: first.diff(*rest),
            "d": lambda: first.diff(*rest),
            "of": lambda: first.subs(list(zip((a, b), rest, strict=False))),
        }[term.operator]()


meanings = cache(Meanings)


def steps_of(explanation):
    return [step for section in explanation.working.sections for step in section.steps]


def sample(seed, origin, weighting, far=1e6):
    """Random rows as decimals: small integers, tenths in a narrow range, or long and far from 0."""
    rng = np.random.default_rng(seed)
    count = int(rng.integers(4, 12))
    offset, places = [(-3, 0), (20, 1), (far, 7)][seed % 3]
    xs = np.round(
        offset + rng.permutation(12)[:count] * (1 if not places else rng.random()), places
    )
    ys = np.round(rng.normal() * (xs - offset) + rng.normal(0, 3, count), places)
    ws = rng.choice([0.5, 1, 2, 4], count) if weighting else np.ones(count)
    options = {weighting: ws} if weighting else {}
    fit = ll.fit(xs, ys, through_origin=origin, **options)
    ws = ws**-2 if weighting == "sigma" else ws
    return fit, [[sp.Rational(str(v)) for v in row] for row in zip(xs, ys, ws, strict=True)]


def read(text):
    """Printed arithmetic, as a reader would key it in."""
    raised = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
    text = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: f"**({power[0].translate(raised)})", text)
    for old, new in ("…", ""), ("−", "-"), ("×", "*"), ("√", " sqrt"), ("a", " a "), ("b", " b "):
        text = text.replace(old, new)
    rules = (*standard_transformations, implicit_multiplication, rationalize)
    return parse_expr(text, {"a": a, "b": b}, rules)


def is_arithmetic(side):
    return all(leaf.name in "ab" for leaf in leaves(side) if isinstance(leaf, Symbol))


@pytest.mark.parametrize(("origin", "weighting"), VARIANTS)
def test_every_general_formula_is_an_identity(origin, weighting):
    meaning, (fit, _) = meanings(origin, weighting), sample(1, origin, weighting)
    steps = steps_of(ll.explain(fit, guess=(1, 0)))
    equations = {equation for step in steps for equation in step.general}
    assert len(equations) >= (19 if origin else 50)
    for equation in equations:
        for before, after in pairwise(map(meaning.of, equation.sides)):
            # With roots, the squares decide all but the sign, which the next test sees.
            rooted = any(not power.exp.is_integer for power in (before + after).atoms(sp.Pow))
            gap = before**2 - after**2 if rooted else before - after
            gap = gap.subs(meaning.best) if equation.holds == "at best" else gap
            assert sp.cancel(sp.together(gap)) == 0, PLAIN.equation(equation)


@pytest.mark.parametrize(("origin", "weighting"), VARIANTS)
def test_each_equation_of_route_1_follows_from_the_line_before(origin, weighting):
    """It is that line times something free of a and b, at most with b = ȳ − ax̄ put in."""
    meaning, (fit, _) = meanings(origin, weighting), sample(1, origin, weighting)
    route = ll.explain(fit, method="calculus").working.sections[2]
    means = {b: meaning.names["mean_y"] - a * meaning.names["mean_x"]}
    before, proved = None, 0
    for equation in (each for step in route.steps for each in step.general):
        first, last = meaning.of(equation.sides[0]), meaning.of(equation.sides[-1])
        if equation.holds == "always":  # A derivative, which the next line sets to 0.
            before = first
            continue
        ratios = (sp.cancel(line / (first - last)) for line in (before, before.subs(means)))
        assert any(r != 0 and not r.has(a, b) for r in ratios), PLAIN.equation(equation)
        before, proved = first - last, proved + 1
        if first == a:
            break
    assert proved == (3 if origin else 13)


@pytest.mark.parametrize("weighting", [None, "sigma"])
def test_a_derived_quantity_is_differentiated_and_propagated_rightly(weighting):
    meaning, (fit, _) = Meanings(False, weighting), sample(1, False, weighting)
    f = 4 * sp.pi**2 * b / a**3 + sp.log(a**2)
    names, rates = meaning.names, sp.Matrix([f.diff(a), f.diff(b)])
    between = names["covariance"]
    matrix = sp.Matrix(
        [[names["slope_stderr"] ** 2, between], [between, names["intercept_stderr"] ** 2]]
    )
    names |= {"derived_1": f, "derived_1_stderr": sp.sqrt(rates.dot(matrix * rates))}
    section = ll.explain(fit, derive="4*pi^2*b/a^3 + ln(a^2)").working.sections[-1]
    equations = [each for step in section.steps for each in step.general]
    assert len(equations) == 5
    for equation in equations:
        left, right = map(meaning.of, equation.sides)
        assert sp.cancel(sp.together(left - right)) == 0, PLAIN.equation(equation)


@pytest.mark.parametrize("weighting", [None, "weights", "sigma"])
def test_the_way_back_from_another_origin_is_an_identity(weighting):
    meaning, (fit, _) = meanings(False, weighting), sample(2, False, weighting)
    names, origin = meaning.names, sp.Symbol("origin")
    moved = {"B": b + a * origin, "X": names["mean_x"] - origin}
    section = ll.explain(fit).working.sections[-1]
    equations = [each for step in section.steps for each in step.general]
    assert [PLAIN.term(each.sides[0]) for each in equations] == ["b", "x̄", "σ_b"]
    seen = copy(meaning)
    seen.names = names | {"origin": origin, "b": moved["B"]}
    for equation, mean in zip(equations, [0, moved["X"], names["mean_x"]], strict=True):
        seen.names["mean_x"] = mean
        left, right = meaning.of(equation.sides[0]), seen.of(equation.sides[1])
        assert sp.cancel(sp.together(left**2 - right**2)) == 0, PLAIN.equation(equation)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("origin", "weighting"), VARIANTS)
def test_every_printed_calculation_is_true_and_can_be_redone(origin, weighting, seed):
    meaning = meanings(origin, weighting)
    far = 1e6 if origin else 100  # Further out the letters mean other things: see test_replay.py.
    fit, rows = sample(seed + 3 * VARIANTS.index((origin, weighting)), origin, weighting, far)
    data = {n: len(rows)} | {
        name: sum(w * x**i * y**j for x, y, w in rows) for (i, j), name in MOMENTS.items()
    }
    best = {name: value.subs(data) for name, value in meaning.best.items()}
    guess = {a: sp.Rational(-7, 4), b: sp.Rational(0 if origin else 5, 2)}
    explanation = ll.explain(fit, guess=(-1.75, 0 if origin else 2.5))
    output = "".join(str(explanation).split())
    for section in explanation.working.sections:
        guessing = section is explanation.working.sections[-1]
        for equation in (each for step in section.steps for each in step.worked):
            printed = PLAIN.equation(equation)
            assert "".join(printed.split()) in output
            name = equation.sides[0]
            if printed.endswith("+ …"):  # Only the first rows: test_replay.py sees to those.
                continue
            at = data | (best if equation.holds == "at best" and not guessing else guess)
            if isinstance(name, Symbol) and name.name == "residual":
                at |= dict(zip((x, y), rows[int(name.subscript) - 1], strict=False))
            if is_arithmetic(name) and isinstance(name, Apply | Numeral):
                check_balance(equation, at)
            else:
                check_value(equation, meaning.of(name).xreplace(at), meaning, at)


def size_of(text, at):
    """The size of the terms that may cancel in it."""
    return read(text.replace("−", "+")).subs({name: abs(value) for name, value in at.items()})


def check_balance(equation, at):
    left, right = map(PLAIN.term, equation.sides[:2])
    slack = (size_of(left, at) + size_of(right, at)) / 10**4 if "…" in left + right else 0
    assert abs((read(left) - read(right)).subs(at)) <= slack, PLAIN.equation(equation)


def check_value(equation, true, meaning, at):
    assert true > 0 or not equation.positive
    result = next((leaf for leaf in leaves(equation.sides[-1]) if isinstance(leaf, Numeral)), None)
    for side in equation.sides[1:]:
        text = PLAIN.term(side)
        value = read(text).subs(at) if is_arithmetic(side) else meaning.of(side).xreplace(at)
        if "…" not in text:
            slack = sp.Rational(1, 10**40) if "√" in text else 0
        elif not is_numeric(side) or true == 0:
            slack = size_of(text, at) / 10**4
        elif result is not None and result.cut:  # Right to the last digit of the printed result.
            slack = sp.Integer(10) ** result.digits.as_tuple().exponent
        else:
            slack = abs(true) / 10**5
        assert abs((value - true).evalf(60)) <= slack, PLAIN.equation(equation)


@pytest.mark.parametrize("origin", [False, True])
def test_the_formulas_for_constant_x_hold(origin):
    meaning = meanings(origin, None)
    sums = ll.Sums.of([0, 0, 0] if origin else [2, 2, 2], [1, 3, 4])
    data = {n: 3, **dict(zip(MOMENTS.values(), (3, 6, 8, 12, 16, 26), strict=True))}
    data |= {MOMENTS[powers]: 0 for powers in POWERS if powers[0] and origin}
    step = ll.explain(sums, through_origin=origin).working.sections[-1].steps[0]
    loss, general = map(meaning.of, step.general[0].sides)
    assert sp.cancel(loss - general) == 0
    assert sp.expand(loss.subs(data) - read(PLAIN.term(step.worked[0].sides[1]))) == 0
