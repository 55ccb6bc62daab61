"""`fit`: one line through all the rows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from leastline.exact.rounding import root
from leastline.fitting.extent import extent_of
from leastline.fitting.sums import Sums, line_of
from leastline.inputs.options import Log, Missing, Stderr
from leastline.inputs.points import Points, concatenated
from leastline.inputs.request import Request
from leastline.inputs.times import Per
from leastline.results.fit import Fit
from leastline.results.inference import Spread
from leastline.results.robust import (
    CLASSICAL,
    Method,
    Series,
    reordered,
    robust_spread,
    second_pass,
    time_order,
)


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
    method = CLASSICAL if stderr == "classical" and lags is None else Method(stderr, lags)
    return fit_request(
        Request(x, y, data, weights, sigma, missing, log), through_origin, per, method
    )


def fit_request(request: Request, through_origin: bool, per: Per, method: Method) -> Fit:
    method.check_rows(request.repeatable)
    return fit_summed(request, *Sums.of_request(request), through_origin, per, method)


def fit_summed(
    request: Request | None,
    sums: Sums,
    points: Points,
    through_origin: bool,
    per: Per,
    method: Method,
) -> Fit:
    """The fit, from what `Sums.of_request` gave. Without the request it has no rows."""
    line, unit = line_of(sums, through_origin, per)
    rows = None
    if request is not None and request.repeatable:
        rows = _Rows(request if request.streamed else points, unit)
    names = points.x.name, points.y.name
    headers = names if request is None else request.headers(*names)
    result = Fit(sums, line, unit, *names, points.x.zone, rows, headers=headers)
    if method.stderr == "classical":
        return result
    points = result.points() if request and request.streamed else points
    return replace(result, method=method, robust=_robust_spread(result, points, method))


@dataclass
class _Rows:
    """The caller's rows. A stream's are read again when something first needs them."""

    source: Request | Points
    per: Per | None

    @cached_property
    def points(self) -> Points:
        return concatenated(list(self._batches()))

    @property
    def in_memory(self) -> bool:
        return isinstance(self.source, Points)

    @cached_property
    def extent(self) -> tuple[float, float]:
        return extent_of(self._batches(), self.per)

    def _batches(self) -> Iterable[Points]:
        if isinstance(self.source, Points):
            return [self.source]
        return (points for points, _ in self.source.batches())


def _robust_spread(result: Fit, points: Points, method: Method) -> Spread:
    line, unit = result.line, result.x_unit(points.x)
    fields = (
        result.straight(points.x).as_floats(points.x),
        root(line.centre_leverage),
        root(unit**2 / line.sxx),
        result.residual_std,
        result.n,
        result.dof,
    )
    series = Series._make(np.array([field]) for field in fields)
    piece = points.read()
    if method.serial and result.per is not None:
        piece = reordered(piece, time_order(piece[0]))
    sums = second_pass(method, piece, np.array([len(points)]), series)
    return Spread._make(float(v[0]) for v in robust_spread(method, sums, series, float(unit)))
