"""Whether the residuals follow the time of year."""

import math
from typing import NamedTuple

import numpy as np

from leastline.analysis.anova import f_test
from leastline.analysis.residuals import Residuals
from leastline.errors import InputError
from leastline.inputs.column import Floats
from leastline.inputs.formulas.clock import DAY, Integers, part_of
from leastline.inputs.ticks import as_times, days_per
from leastline.results.observations import Observations

_YEARS = 1700, 2200  # Plain numbers in this range may be decimal years.
_CORRELATIONS = 0.0, 0.4, 0.7, 0.9, 1.0


class Cycle(NamedTuple):
    pvalue: float
    share: float  # Of the residual sum of squares, that a level for each month removes.


def yearly_cycle(residuals: Residuals) -> Cycle | None:
    """The F test of a level for each month of the year. None without two full years.

    Noise that wanders can pass for a season. So the test is on each month's mean, and the models
    with and without the levels may each take out the lag-1 correlation that suits it best.
    """
    months = _months(residuals)
    if months is None or math.isnan(residuals.sum_of_squares):
        return None
    first = months.min()
    counts = np.bincount(months - first)
    seen = np.flatnonzero(counts)
    means, counts = np.bincount(months - first, residuals.scaled)[seen] / counts[seen], counts[seen]
    place = np.unique(seen % 12, return_inverse=True)[1]
    levels = int(place.max()) + 1
    dof = len(seen) - levels - 2  # The slope and the correlation take one each.
    if levels < 2 or dof < 3 or seen[-1] + np.diff(seen).min() < 24:
        return None
    plain = np.column_stack([np.ones(len(seen)), seen / seen[-1]])
    seasonal = np.column_stack([np.eye(levels)[place], seen / seen[-1]])
    without, left = (
        min(_unexplained(_whitened(design, r), _whitened(means, r)) for r in _CORRELATIONS)
        for design in (plain, seasonal)
    )
    statistic = max(without - left, 0) / (levels - 1) / left * dof if left else math.inf
    root = np.sqrt(counts)
    before, after = (_unexplained(d * root[:, None], means * root) for d in (plain, seasonal))
    share = (before - after) / residuals.sum_of_squares
    return Cycle(f_test(statistic, levels - 1, dof).pvalue, share)


def _months(rows: Observations) -> Integers | None:
    """Each row's month, counted from the year 0, if x is a time or may be a decimal year."""
    fit, x = rows.fit, rows.x
    if fit.through_origin or "x" in (fit.log or ""):
        return None
    if fit.per is None:
        years = _YEARS[0] <= x.min() and x.max() <= _YEARS[1]
        # March may start at 59/365, or at 0.166: both fall a little short of 2/12.
        return np.floor(12 * x + 0.1).astype(np.int64) if years else None
    days = x * float(days_per(fit.per, fit.calendar))
    if fit.calendar is not None:
        dates = as_times(np.rint(days * DAY) / DAY + 0.5 / DAY, "date", fit.calendar)
        return np.array([12 * d.year + d.month for d in dates]) if all(dates) else None
    if np.abs(days).max() > 3e6:
        return None
    if fit.x_kind == "duration":
        return np.floor(days / float(days_per("month", None)) + 0.1).astype(np.int64)
    seconds = np.rint(days * DAY).astype(np.int64)
    try:
        return 12 * part_of("year", seconds, fit.zone) + part_of("month", seconds, fit.zone)
    except InputError:  # A zone that is not known here.
        return None


def _whitened(values: Floats, r: float) -> Floats:
    """Rows of AR(1) noise made independent (Prais and Winsten, 1954)."""
    return np.concatenate([math.sqrt(1 - r * r) * values[:1], values[1:] - r * values[:-1]])


def _unexplained(design: Floats, values: Floats) -> float:
    left = values - design @ np.linalg.lstsq(design, values)[0]
    return float(left @ left)
