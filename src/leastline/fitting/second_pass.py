"""Standard errors that allow for unequal spread or for autocorrelation: a second pass."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from leastline.exact.rounding import quotient_root, root
from leastline.inputs.column import Floats, Pair
from leastline.inputs.points import Piece, Points
from leastline.kernels import or_empty, read_only, slots
from leastline.results.fit_settings import ErrorMethod
from leastline.results.inference import Uncertainty
from leastline.results.line_table import LineRules, LineTable
from leastline.results.solved import SolvedLine, SolvedLines

_LEVERAGE_POWER = {"hc2": 1, "hc3": 2}


class PassLines(NamedTuple):
    """Fitted lines, with what the second pass needs of each. Every field has one entry a line."""

    lines: Floats  # As `kernels.line_values` takes them, for x in stored units.
    centre_unit: Floats  # 1/√Σw, or 0 through the origin.
    slope_unit: Floats  # 1/√Sxx, for x in stored units.
    residual_std: Floats
    n: Any
    dof: Any


def second_pass(method: ErrorMethod, piece: Piece, ends: Any, series: PassLines) -> Floats:
    """The sums of `kernels.sandwich`, for lines whose rows follow one another in `piece`."""
    from leastline.kernels.sandwich import sandwich

    with np.errstate(all="ignore"):
        scale = np.where(series.residual_std > 0, 1 / series.residual_std, 0.0)
    table = np.column_stack([series.lines, series.centre_unit, series.slope_unit, scale])
    x, y, w = piece
    weights = w and (w[0] if w[1] is None else read_only(w[0] + w[1]))
    sums = np.empty((4, len(table)))
    if len(table):
        columns = x[0], or_empty(x[1]), y[0], or_empty(y[1]), or_empty(weights)
        power = _LEVERAGE_POWER.get(method.stderr, 0)
        sandwich(
            *columns, ends, np.ascontiguousarray(table), method.lags_for(series.n), power, sums
        )
    return sums


def robust_uncertainty(
    method: ErrorMethod, sums: Floats, series: PassLines, x_unit: float
) -> Uncertainty:
    """The uncertainty that the second pass found. One stored unit of x is `x_unit` of the fit's."""
    pp, pq, qq, autocorrelation = sums
    n, dof = series.n, series.dof
    with np.errstate(all="ignore"):
        if method.stderr == "ar1":
            # n (1 − r) / (1 + r) independent rows (Santer et al. 2000), and never more than n.
            r = np.maximum(autocorrelation, 0)
            effective = n * (1 - r) / (1 + r) - (n - dof)
            effective = np.where(effective > 0, effective, np.nan)
            pp, pq, qq, dof = dof / effective, 0 * pq, dof / effective, effective
        elif method.stderr == "hc1":
            pp, pq, qq = pp * n / dof, pq * n / dof, qq * n / dof
        correlation = np.clip(np.where(pp * qq > 0, pq / np.sqrt(pp * qq), 0.0), -1, 1)
        slope = series.residual_std * np.sqrt(qq) * series.slope_unit / x_unit
        return Uncertainty(
            slope, series.residual_std * np.sqrt(pp) * series.centre_unit, correlation, dof
        )


def time_order(x: Pair) -> Any:
    """The stable order that sorts times along their last axis, or None if they are sorted."""
    high, low = x
    # Many nanoseconds share one `high`, so `low` breaks its ties.
    steps = np.diff(high) if low is None else np.diff(high) + np.diff(low)
    if (steps >= 0).all():
        return None
    return np.argsort(high, kind="stable") if low is None else np.lexsort((low, high))


def reordered(piece: Piece, order: Any) -> Piece:
    """The rows of a piece in this order; None leaves them as they are."""

    def take(pair: Any) -> Any:
        return pair and tuple(part if part is None else read_only(part[order]) for part in pair)

    return piece if order is None else (take(piece[0]), take(piece[1]), take(piece[2]))


def pass_lines(table: LineTable, count: int, rules: LineRules) -> PassLines:
    """A table's lines, as the second pass takes them."""
    values = table.values[:, :count]
    n = values[slots.N]
    dof = n - (1 if rules.through_origin else 2)
    with np.errstate(all="ignore"):
        residual_std = table.patched(np.sqrt(values[slots.RSS]), 0) / np.sqrt(dof)
        centre_unit = (not rules.through_origin) / values[slots.ROOT_W]
        slope_unit = 1 / values[slots.ROOT_SXX]
    return PassLines(values[_LINE].T, centre_unit, slope_unit, residual_std, n, dof)


def with_robust_errors(lines: SolvedLines, sums: Floats, series: PassLines) -> SolvedLines:
    found = robust_uncertainty(lines.settings.method, sums, series, float(lines.rules.unit))
    return replace(lines, robust=Uncertainty._make(map(lines.arrangement.of, found)))


def uncertainty_from_rows(solved: SolvedLine, points: Points) -> Uncertainty:
    """The second pass for one exact line."""
    line, unit, method = solved.line, solved.x_unit(points.x), solved.settings.method
    fields = (
        solved.evaluator(points.x).as_floats(points.x),
        root(line.centre_leverage),
        root(unit**2 / line.sxx),
        quotient_root(*line.variance_ratio),
        line.totals.n,
        line.dof,
    )
    series = PassLines._make(np.array([field]) for field in fields)
    piece = points.read()
    if method.serial and solved.settings.per is not None:
        piece = reordered(piece, time_order(piece[0]))
    sums = second_pass(method, piece, np.array([len(points)]), series)
    found = robust_uncertainty(method, sums, series, float(unit))
    return Uncertainty._make(float(values[0]) for values in found)


_LINE = [
    slots.MEAN_X,
    slots.MEAN_X_LOW,
    slots.MEAN_Y,
    slots.MEAN_Y_LOW,
    slots.STORED_SLOPE,
    slots.SLOPE_LOW,
]
