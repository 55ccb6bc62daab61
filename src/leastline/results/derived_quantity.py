"""A quantity worked out from the slope and the intercept, with its uncertainty to first order."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, cast

import numpy as np

from leastline.exact.line import Line
from leastline.exact.rounding import rounded
from leastline.inputs.formulas.derived import Derived, parse_derived
from leastline.inputs.formulas.tree import Node, value_of
from leastline.inputs.keywords import check_level
from leastline.messages.numbers import measured
from leastline.messages.text import encodable, printable
from leastline.results.inference import Estimate, Values, uncertainty_of

DERIVED = ("value", "stderr", "low", "high", "pvalue")


@dataclass(frozen=True, eq=False, repr=False)
class DerivedQuantity[V: Values]:
    """`value` and `stderr`. `low`, `high` and `pvalue` need SciPy, and are worked out when read."""

    name: str
    unit: str | None
    value: V
    stderr: V
    level: float
    _fit: Estimate[V]

    @cached_property
    def low(self) -> V:
        return self._end(-1)

    @cached_property
    def high(self) -> V:
        return self._end(1)

    @cached_property
    def pvalue(self) -> V:
        """The two-sided p-value of the hypothesis that the quantity is 0."""
        return self._fit._two_sided(self._fit._ratio(self.value, self.stderr))

    def __str__(self) -> str:
        if not isinstance(self.value, float):
            return repr(self)
        return encodable(" = ".join(name_and_value(cast("DerivedQuantity[float]", self))))

    def __repr__(self) -> str:
        return f"DerivedQuantity(name={self.name!r}, value={self.value!r}, stderr={self.stderr!r})"

    def _end(self, side: int) -> V:
        critical = uncertainty_of(self._fit).critical(self.level)
        with np.errstate(all="ignore"):
            return self._fit._value(self.value + side * critical * self.stderr)


def name_and_value(quantity: DerivedQuantity[float], digits: int = 2) -> tuple[str, str]:
    """For a person: the name, and value ± standard error with the unit."""
    value = f"{measured(quantity.value, quantity.stderr, digits)} {printable(quantity.unit or '')}"
    return printable(quantity.name), value.rstrip()


def derive[V: Values](
    fit: Estimate[V], formula: str, level: float, line: Line | None
) -> DerivedQuantity[V]:
    """For one line, which is given exactly, or for each of many."""
    check_level("level", level)
    quantity, uncertainty = parse_derived(formula), uncertainty_of(fit)
    # Far from x = 0, a and b err together, and the terms of their covariance all but cancel.
    # The slope and the height at the centre do not, and b = height − a·x̄ makes f depend on those.
    with np.errstate(all="ignore"):
        value: Any
        if line is not None:
            value, by_slope, by_height = _of_one_line(quantity, line)
        else:
            value, by_a, by_height = quantity.over(fit.slope, fit.intercept)
            by_slope = by_a - fit._centre_x * by_height
        error = uncertainty._replace(centre=by_height * uncertainty.centre).at(by_slope)
    value, stderr = fit._value(value), fit._value(error)
    return DerivedQuantity(quantity.name, quantity.unit, value, stderr, level, fit)


def _of_one_line(quantity: Derived, line: Line) -> tuple[float, float, float]:
    """The value, and its derivatives by the slope and by the height at the centre."""
    found = quantity.at(line.slope, line.intercept)  # Raises the error for one that is undefined.

    def exactly(node: Node) -> Fraction:
        """Only functions round, so a factor that both derivatives share spoils no difference."""
        args = tuple(Node("number", value=exactly(arg)) for arg in node.args)
        return Fraction(value_of(replace(node, args=args), {"a": line.slope, "b": line.intercept}))

    value, by_a, by_b = (
        number if isinstance(number, Fraction) else exactly(node)
        for number, node in zip(found, (quantity.tree, quantity.by_a, quantity.by_b), strict=True)
    )
    return rounded(value), rounded(by_a - line.centre_x * by_b), rounded(by_b)
