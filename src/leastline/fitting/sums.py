"""The public `Sums`: the exact state of a fit, to add, subtract, save and finish."""

from functools import cache, partial
from typing import Any, Self

from leastline.errors import InputError
from leastline.exact.line import Line
from leastline.fitting.accumulate import totals_of
from leastline.inputs.column import Kind
from leastline.inputs.keywords import Log, Missing, check_choice
from leastline.inputs.points import Points
from leastline.inputs.request import Request
from leastline.inputs.ticks import DAYS_PER, Per
from leastline.messages import inputs as say
from leastline.results.exact_sums import ExactSums, SumsForm
from leastline.results.fit import Fit
from leastline.results.fit_settings import FitSettings
from leastline.results.solved import SolvedLine

_form = cache(SumsForm)  # There are few, and finding one is quicker than making it.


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
        return cls.of_request(Request(x, y, data, weights, sigma, missing, log))[0]

    @classmethod
    def of_points(cls, points: Points) -> Self:
        totals = totals_of(points)
        if not totals.n:
            return cls(totals)
        form = _form(points.x.kind, points.weighting, points.log)
        return cls(totals, form, points.units)

    @classmethod
    def of_request(cls, request: Request) -> tuple[Self, Points]:
        """The sums, and the points: all of them if they are in memory, else some of their kind."""
        if request.partitioned:
            from leastline.inputs.partitions import combined, each_partition

            parts, points = each_partition(request, partial(_of_partition, cls))
            return combined(parts, sum).compute()[0], points
        if not request.streamed:
            points = request.points(request.data)
            return cls.of_points(points), points
        sums = cls()
        for points, _ in request.batches():
            sums += cls.of_points(points)
        return sums, points

    def fit(self, *, through_origin: bool = False, per: Per = "day") -> Fit:
        """The line of these sums. It has no rows, so no residuals."""
        line, unit = line_of(self, per, through_origin=through_origin)
        settings = FitSettings(line.through_origin, self.form, self.units, unit)
        return Fit(SolvedLine(settings, self, line))


def _of_partition(cls: type[Sums], points: Points, keys: list[Any]) -> Sums:
    return cls.of_points(points)


def line_of(sums: ExactSums, per: Per, *, through_origin: bool) -> tuple[Line, Per | None]:
    """The exact line with x in the unit asked for, and that unit if x is a time."""
    unit = time_unit(sums.form.x if sums.n else "date", per)
    totals = sums.totals if unit in (None, "day") else sums.totals.with_x_times(1 / DAYS_PER[per])
    return Line(totals, through_origin=bool(through_origin)), unit


def time_unit(kind: Kind, per: Per) -> Per | None:
    """`per` for times, and None for numbers, which have no unit to change."""
    if per != "day":
        check_choice("per", per, tuple(DAYS_PER))
        if kind == "number":
            raise InputError(say.PER_NEEDS_TIME(per=per))
    return None if kind == "number" else per
