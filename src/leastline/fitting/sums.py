"""The public `Sums`: the exact state of a fit, to add, subtract, save and finish."""

from functools import reduce
from operator import add
from typing import Any, Self

from leastline.errors import InputError
from leastline.exact.line import Line
from leastline.exact.sums import ExactSums
from leastline.inputs.column import Kind
from leastline.inputs.options import Log, Missing, check_choice
from leastline.inputs.request import Request
from leastline.inputs.times import DAYS_PER, Per
from leastline.messages import inputs as say
from leastline.results.fit import Fit


class Sums(ExactSums):
    """The six sums that determine a line, held exactly. Immutable.

    >>> whole = Sums.of([1, 2], [2, 3]) + Sums.of([3], [5])
    >>> whole.sxy / whole.sxx, whole.fit().slope
    (Fraction(3, 2), 1.5)
    """

    @classmethod
    def of(
        cls,
        x: Any,
        y: Any,
        *,
        data: Any = None,
        weights: Any = None,
        sigma: Any = None,
        missing: Missing = "drop",
        log: Log | None = None,
    ) -> Self:
        """The sums of these rows. The arguments are those of `fit`."""
        request = Request(x, y, data, weights, sigma, missing, log)
        if request.streamed:
            return reduce(add, (cls.of_points(points) for points, _ in request.batches()))
        return cls.of_points(request.points(request.data))

    def fit(self, *, through_origin: bool = False, per: Per = "day") -> Fit:
        """The line of these sums. It has no rows, so no residuals."""
        return Fit(self, *line_of(self, through_origin, per))


def line_of(sums: ExactSums, through_origin: bool, per: Per) -> tuple[Line, Per | None]:
    """The exact line with x in the unit asked for, and that unit if x is a time."""
    unit = time_unit(sums.form.x if sums.n else "date", per)
    totals = sums.totals if unit in (None, "day") else sums.totals.with_x_times(1 / DAYS_PER[per])
    return Line(totals, bool(through_origin)), unit


def time_unit(kind: Kind, per: Per) -> Per | None:
    """`per` for times, and None for numbers, which have no unit to change."""
    if per != "day":
        check_choice("per", per, tuple(DAYS_PER))
        if kind == "number":
            raise InputError(say.PER_NEEDS_TIME(per=per))
    return None if kind == "number" else per
