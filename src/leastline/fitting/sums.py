"""The public `Sums`: the exact state of a fit, to add, subtract, save and finish."""

from collections.abc import Sequence
from functools import cache, reduce
from operator import add
from typing import Self

from leastline.errors import NoLineError
from leastline.exact.line import Line
from leastline.fitting.accumulate import totals_of
from leastline.fitting.driver import Summing
from leastline.inputs.keywords import Log, Missing
from leastline.inputs.points import Points
from leastline.inputs.request import Request
from leastline.inputs.source import source_of
from leastline.inputs.ticks import Per
from leastline.messages import formulas
from leastline.messages.text import quoted
from leastline.results.exact_sums import ExactSums, SumsForm
from leastline.results.fit import Fit
from leastline.results.fit_settings import FitSettings, time_unit
from leastline.results.solved import RowsOfLine, SolvedLine, Unsolved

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
        x: object,
        y: object,
        *,
        data: object = None,
        weights: object = None,
        sigma: object = None,
        missing: Missing = "drop",
        log: Log | None = None,
        where: str | None = None,
    ) -> Self:
        """The sums of these rows. The arguments are those of `fit`."""
        request = Request(x, y, data, weights, sigma, missing, log, where)
        sums, _ = ONE_LINE.over(source_of(request))
        return cls(sums.totals, sums.form, sums.units)

    def fit(self, *, through_origin: bool = False, per: Per | None = None) -> Fit:
        """The line of these sums. It has no rows, so no residuals."""
        unit = time_unit(self.form.x if self.n else "date", per)
        return Fit(solved(self, FitSettings(bool(through_origin), self.form, self.units, unit)))


def sums_of(points: Points) -> Sums:
    totals = totals_of(points)
    if not totals.n:
        return Sums(totals)
    form = _form(points.x.kind, points.weighting, points.log, points.x.calendar)
    return Sums(totals, form, points.units)


class _OneLine(Summing[Sums]):
    in_ticks = False

    def parts(self, rows: Points) -> list[Sums]:
        return [sums_of(rows)]

    def merge(self, parts: Sequence[Sums]) -> Sums:
        return reduce(add, parts)


ONE_LINE = _OneLine()


def solved(sums: Sums, settings: FitSettings, rows: RowsOfLine | None = None) -> SolvedLine:
    """The exact line, with x in the settings' unit if it is a time."""
    totals = sums.totals
    if settings.per is not None and settings.per != "day":
        totals = totals.with_x_times(1 / settings.days)
    try:
        line = Line(totals, through_origin=settings.through_origin)
    except NoLineError as fault:
        where = None if totals.n or totals.dropped else settings.asked[2]
        error = NoLineError(formulas.NONE_KEPT(where=quoted(where))) if where else fault
        error.sums, error.unsolved = sums, Unsolved(settings, rows)
        raise error from None
    return SolvedLine(settings, sums, line, rows)
