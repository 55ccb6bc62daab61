"""`fit`: one line through all the rows."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from leastline.errors import InputError
from leastline.fitting.sums import ONE_LINE, Sums, solved, sums_of
from leastline.inputs.keywords import Log, Missing, Stderr
from leastline.inputs.points import Points
from leastline.inputs.request import Names, Request
from leastline.inputs.source import InMemory, RowSource, source_of
from leastline.inputs.ticks import Per
from leastline.messages import fitting as say
from leastline.results.exact_sums import SumsForm
from leastline.results.fit import Fit
from leastline.results.fit_settings import FitSettings, settings_for


def fit(
    x: object,
    y: object,
    *,
    data: object = None,
    through_origin: bool = False,
    weights: object = None,
    sigma: object = None,
    per: Per | None = None,
    missing: Missing = "drop",
    stderr: Stderr = "classical",
    lags: int | None = None,
    log: Log | None = None,
    where: str | None = None,
    labels: Names | None = None,
) -> Fit:
    """Fit y = slope * x + intercept by least squares. The result is exact, correctly rounded.

    >>> line = fit([1, 2, 3], [2, 3, 5])
    >>> line.slope, line.intercept, line.rss
    (1.5, 0.3333333333333333, 0.16666666666666666)

    Args:
        x: Numbers, dates or durations; a column or formula in `data`; or None for y's index.
        y: Numbers, or a column or formula in `data`, such as "(t/10)^2".
        data: A frame, lazy frame, mapping or Arrow stream; or files, from `read`.
        through_origin: Hold the intercept at 0.
        weights: Relative weights on the squared residuals, or a formula such as "1/x^2".
        sigma: Known standard deviations of y, which then set the standard errors.
        per: The unit of time in the slope, where x is a date or a duration; by default "day".
        missing: Whether to drop or to refuse rows that lack a value.
        stderr: Classical standard errors, or one of the robust kinds.
        lags: For Newey-West errors; by default ⌊4 (n/100)^(2/9)⌋.
        log: Fit the natural logarithm of "x", "y" or both, "xy".
        where: A condition that picks the rows, such as "t > 5 and flag == 'ok'".
        labels: What to call x and y, with any unit in brackets. None leaves one as it is.

    Raises:
        InputError: An argument is not valid.
        NoLineError: There are too few points, or x is constant. It has their `sums`.
    """
    request = Request(
        x, y, data, weights, sigma, missing, log, where, labels, per, through_origin, stderr, lags
    )
    source = source_of(request)
    source.check_second_pass(stderr)
    sums, sample = ONE_LINE.over(source)
    form = sums.form if sums.totals.n else SumsForm("date")  # With no rows, any `per` will do.
    settings = settings_for(request, sample.x, sample.y.name, sums.units, form)
    if request.formulas or labels:
        settings.asked = tuple(
            v if isinstance(v, str) else None for v in (request.x, request.y, where)
        )
    return _finished(settings, sums, source)


def fit_points(points: Points, settings: FitSettings) -> Fit:
    """The exact fit of some of the rows of many lines, with the settings of those."""
    points = replace(points, weighting=settings.form.weighting, log=settings.form.log)
    return _finished(settings, sums_of(points), InMemory(points))


def _finished(settings: FitSettings, sums: Sums, source: RowSource) -> Fit:
    rows = _CallersRows(source, sums, settings.per) if source.repeatable else None
    line = solved(sums, settings, rows)
    if settings.stderr != "classical":
        from leastline.fitting.second_pass import uncertainty_of_line

        line.robust = uncertainty_of_line(line, source)
    return Fit(line)


@dataclass(eq=False, repr=False)
class _CallersRows:
    """A `RowsOfLine`. A stream's rows are read again when something first needs them."""

    source: RowSource
    sums: Sums
    per: Per | None

    def points(self) -> Points:
        if not self._unchanged():
            raise InputError(say.ROWS_CHANGED())
        return self._whole

    def batches(self) -> Generator[Points]:
        if self.source.in_memory:
            yield self.points()
        else:
            yield from ONE_LINE.again(self.source, self.sums.__eq__)

    def extent(self) -> tuple[float, float] | None:
        return None if self.source.in_memory and not self._unchanged() else self._extent

    @cached_property
    def _whole(self) -> Points:
        return self.source.whole()

    @cached_property
    def _extent(self) -> tuple[float, float]:
        low, high = np.inf, -np.inf
        for rows in self.source.batches():
            x = rows.used_x(self.per)
            low, high = np.fmin.reduce(x, initial=low), np.fmax.reduce(x, initial=high)
        return float(low), float(high)

    def _unchanged(self) -> bool:
        return ONE_LINE.unchanged(self._whole, self.sums.__eq__)
