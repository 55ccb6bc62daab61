"""`fit`: one line through all the rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from leastline.errors import InputError
from leastline.fitting.extent import extent_of
from leastline.fitting.sums import Sums, line_of
from leastline.inputs.keywords import Log, Missing, Stderr
from leastline.inputs.points import Points, concatenated
from leastline.inputs.request import Request
from leastline.inputs.ticks import Per
from leastline.messages import fitting as say
from leastline.results.fit import Fit
from leastline.results.fit_settings import CLASSICAL, ErrorMethod, FitSettings
from leastline.results.solved import SolvedLine


def fit(
    x: Any,
    y: Any,
    *,
    data: Any = None,
    through_origin: bool = False,
    weights: Any = None,
    sigma: Any = None,
    per: Per = "day",
    missing: Missing = "drop",
    stderr: Stderr = "classical",
    lags: int | None = None,
    log: Log | None = None,
) -> Fit:
    """Fit y = slope * x + intercept by least squares. The result is exact, correctly rounded.

    >>> line = fit([1, 2, 3], [2, 3, 5])
    >>> line.slope, line.intercept, line.rss
    (1.5, 0.3333333333333333, 0.16666666666666666)

    Args:
        x: Numbers, dates or durations; a column name of `data`; or None for y's index.
        y: Numbers, or a column name of `data`.
        data: A frame, lazy frame, mapping or Arrow stream.
        through_origin: Hold the intercept at 0.
        weights: Relative weights on the squared residuals, or "1/x", "1/x^2", "1/y", "1/y^2".
        sigma: Known standard deviations of y, which then set the standard errors.
        per: The unit of time in the slope, where x is a date or a duration.
        missing: Whether to drop or to refuse rows that lack a value.
        stderr: Classical standard errors, or one of the robust kinds.
        lags: For Newey-West errors; by default ⌊4 (n/100)^(2/9)⌋.
        log: Fit the natural logarithm of "x", "y" or both, "xy".

    Raises:
        InputError: An argument is not valid.
        NoLineError: There are too few points, or x is constant.
    """
    method = CLASSICAL if stderr == "classical" and lags is None else ErrorMethod(stderr, lags)
    return fit_request(
        Request(x, y, data, weights, sigma, missing, log), through_origin, per, method
    )


def fit_request(request: Request, through_origin: bool, per: Per, method: ErrorMethod) -> Fit:  # noqa: FBT001
    method.check_rows(repeatable=request.repeatable)
    sums, points = Sums.of_request(request)
    return fit_summed(request, sums, points, per, method, through_origin=through_origin)


def fit_summed(
    request: Request | None,
    sums: Sums,
    points: Points,
    per: Per,
    method: ErrorMethod,
    *,
    through_origin: bool,
) -> Fit:
    """The fit, from what `Sums.of_request` gave. Without the request it has no rows."""
    line, unit = line_of(sums, per, through_origin=through_origin)
    rows = None
    if request is not None and request.repeatable:
        rows = _CallersRows(request if request.streamed else points, sums, unit)
    names = points.x.name, points.y.name
    headers = names if request is None else request.headers(*names)
    settings = FitSettings(
        line.through_origin, sums.form, sums.units, unit, *names, points.x.zone, headers, method
    )
    solved = SolvedLine(settings, sums, line, rows)
    if method.stderr != "classical":
        points = solved.points() if request and request.streamed else points
        _add_robust_errors(solved, points)
    return Fit(solved)


def fit_points(points: Points, settings: FitSettings) -> Fit:
    """The exact fit of some of the rows of many lines, with the settings of those."""
    points = replace(points, weighting=settings.form.weighting, log=settings.form.log)
    sums = Sums.of_points(points)
    line, unit = line_of(sums, settings.per or "day", through_origin=settings.through_origin)
    solved = SolvedLine(settings, sums, line, _CallersRows(points, sums, unit))
    if settings.method.stderr != "classical":
        _add_robust_errors(solved, points)
    return Fit(solved)


def _add_robust_errors(solved: SolvedLine, points: Points) -> None:
    from leastline.fitting.second_pass import uncertainty_from_rows

    solved.robust = uncertainty_from_rows(solved, points)


@dataclass(eq=False, repr=False)
class _CallersRows:
    """A `RowsOfLine`. A stream's rows are read again when something first needs them."""

    source: Request | Points
    sums: Sums
    per: Per | None

    def points(self) -> Points:
        if not self._unchanged():
            raise InputError(say.ROWS_CHANGED())
        return self._whole

    def batches(self) -> Iterator[Points]:
        if isinstance(self.source, Points):
            yield self.points()
            return
        seen = Sums()
        for points in self._read():
            seen += Sums.of_points(points)
            yield points
        if seen != self.sums:
            raise InputError(say.ROWS_CHANGED())

    def extent(self) -> tuple[float, float] | None:
        return None if isinstance(self.source, Points) and not self._unchanged() else self._extent

    @cached_property
    def _whole(self) -> Points:
        return concatenated(list(self._read()))

    @cached_property
    def _extent(self) -> tuple[float, float]:
        return extent_of(self._read(), self.per)

    def _unchanged(self) -> bool:
        points = self._whole
        try:
            return Sums.of_points(points) == self.sums
        except InputError:
            return False

    def _read(self) -> Iterable[Points]:
        if isinstance(self.source, Points):
            return [self.source]
        return (points for points, _ in self.source.batches())
