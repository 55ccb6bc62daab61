"""Standard errors that allow for unequal spread or for autocorrelation: a second pass."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from leastline.errors import InputError
from leastline.fitting.driver import Summing
from leastline.fitting.sums import ONE_LINE
from leastline.inputs.column import Floats, Pair
from leastline.inputs.group_keys import Key
from leastline.inputs.numbering import Indexes, codes_among, group_order, inverse_order
from leastline.inputs.points import Piece, Points, concatenated, each_array
from leastline.inputs.source import RowSource
from leastline.kernels import kernel, or_empty, slots, worth_loading
from leastline.kernels.sandwich import SCORING_ROOM, sandwich
from leastline.messages import fitting as say
from leastline.results.arrangement import Arrangement
from leastline.results.fit_settings import FitSettings
from leastline.results.inference import Uncertainty, Values
from leastline.results.line_table import LineTable
from leastline.results.solved import SolvedLine, SolvedLines

_SECONDS_A_ROW = 3e-5  # Without the kernel.
_LEVERAGE_POWER = {"hc2": 1, "hc3": 2}
_CENTRE = slots.MEAN_X, slots.MEAN_X_LOW, slots.MEAN_Y, slots.MEAN_Y_LOW
_LINE = [*_CENTRE, slots.STORED_SLOPE, slots.SLOPE_LOW]


class PassLines(NamedTuple):
    """Fitted lines, with what the second pass needs of each. Every field has one entry a line."""

    lines: Floats  # As `kernels.line_values` takes them, for x in stored units.
    centre_unit: Floats  # 1/√Σw, or 0 through the origin.
    slope_unit: Floats  # 1/√Sxx, for x in stored units.
    residual_std: Floats
    n: Floats
    dof: Floats
    dropped: Floats


class Scores:
    """The running sums of `kernels.sandwich` for some lines."""

    def __init__(self, settings: FitSettings, series: PassLines) -> None:
        with np.errstate(all="ignore"):
            scale = np.where(series.residual_std > 0, 1 / series.residual_std, 0.0)
        table = np.column_stack([series.lines, series.centre_unit, series.slope_unit, scale])
        self._lines, self._state = np.ascontiguousarray(table), np.zeros((len(table), 11))
        self._state[:, -2] = -np.inf
        self._power = _LEVERAGE_POWER.get(settings.stderr, 0)
        self._lags = settings.lags_for(series.n)
        rows = (series.n + series.dropped).astype(np.int64)
        self._rings = np.append(0, np.cumsum(np.minimum(self._lags, rows) + 1))
        self._recent = np.zeros((self._rings[-1], 2))

    def add(self, piece: Piece, ends: Indexes, *, last: bool = False) -> bool:
        """Take the next rows of each line, line after line. Tell whether x never fell in one."""
        x, y, w = piece
        weights = w and (w[0] if w[1] is None else w[0] + w[1])
        columns = x[0], or_empty(x[1]), y[0], or_empty(y[1]), or_empty(weights)
        carried = self._state, self._recent, self._rings
        given = *columns, ends, self._lines, self._power, *carried, last, np.zeros(SCORING_ROOM)
        if worth_loading("scores", _SECONDS_A_ROW * (len(x[0]) + len(ends))):
            return bool(kernel("sandwich.sandwich")(*given))
        with np.errstate(all="ignore"):
            return bool(sandwich(*given))

    def finished(self) -> Floats:
        """For each line, Σpp, Σpq and Σqq of its scores, Σeᵢeᵢ₋₁ and Σe², all in units of σ."""
        nothing = or_empty(None), None
        self.add((nothing, nothing, None), np.zeros(len(self._lines), np.int64), last=True)
        *products, lagged, squared = self._state.T[:5]
        return np.array([*(each / (self._lags + 1) for each in products), lagged, squared])


def second_pass[S](
    lines: SolvedLines, source: RowSource, summing: Summing[S], same: Callable[[S], bool]
) -> Uncertainty:
    """That of one line, or of each group's, provided that the rows are still the `same`.

    Rows are taken batch by batch. Only where their order matters, and their times turn out not to
    be in order, are they read once more and sorted in memory.
    """
    settings, series, keys = lines.settings, pass_lines(lines), lines.arrangement.keys
    if not source.repeatable:  # Workers have the rows. Without lags, their scores simply add.
        (sums, added), _ = _Scoring(summing, settings, series, keys).over(source)
        if not same(sums):
            raise InputError(say.ROWS_CHANGED())
        return robust_uncertainty(lines, np.asarray(added), series)
    read = source.batches if source.in_memory else partial(summing.again, source, same)
    by_time = settings.serial and settings.per is not None
    scores = Scores(settings, series)
    with closing(read()) as batches:
        for rows in _at_least(len(series.n), batches):
            if not scores.add(*_line_after_line(rows, keys, by_time=by_time)) and by_time:
                break
        else:
            return robust_uncertainty(lines, scores.finished(), series)
    scores = Scores(settings, series)
    scores.add(*_line_after_line(concatenated(list(read())), keys, by_time=by_time))
    return robust_uncertainty(lines, scores.finished(), series)


def uncertainty_of_line(solved: SolvedLine, source: RowSource) -> Uncertainty:
    """One line takes the same pass, as a table of one."""
    settings, table = solved.settings, LineTable(slots.blank_table(slots.EVERYTHING, 1))
    table.put(0, solved.sums.totals.with_x_times(1 / settings.tick), 0, settings)
    lines = SolvedLines(settings, Arrangement((1,)), table)
    found = second_pass(lines, source, ONE_LINE, solved.sums.__eq__)
    return Uncertainty._make(float(values[0]) for values in found)


@dataclass(frozen=True)
class _Scoring[S](Summing[tuple[S, Floats | float]]):
    """The first pass's sums once more, to tell that the rows are the same, and their scores."""

    summing: Summing[S]
    settings: FitSettings
    series: PassLines
    keys: Sequence[Key]

    def parts(self, rows: Points) -> list[tuple[S, Floats | float]]:
        scores, (first, *rest) = Scores(self.settings, self.series), self.summing.parts(rows)
        if len(rows):
            scores.add(*_line_after_line(rows, self.keys, by_time=False))
        return [(first, scores.finished()), *((part, 0.0) for part in rest)]

    def merge(self, parts: Sequence[tuple[S, Floats | float]]) -> tuple[S, Floats | float]:
        return self.summing.merge([sums for sums, _ in parts]), sum(scores for _, scores in parts)

    def size(self, part: tuple[S, Floats | float]) -> int:
        return self.summing.size(part[0])


def _at_least(count: int, batches: Iterable[Points]) -> Iterator[Points]:
    """A batch costs as much as there are lines, so it is made at least as long."""
    waiting: list[Points] = []
    for rows in batches:
        waiting.append(rows)
        if sum(len(each) for each in waiting) >= count:
            yield concatenated(waiting)
            waiting = []
    if waiting:
        yield concatenated(waiting)


def _line_after_line(rows: Points, keys: Sequence[Key], *, by_time: bool) -> tuple[Piece, Indexes]:
    piece = rows.read()
    order, ends = time_order(piece[0]) if by_time else None, np.array([len(rows)])
    if keys:
        if (codes := codes_among(keys, rows.keys)) is None:
            raise InputError(say.ROWS_CHANGED())
        places, ends = group_order(codes if order is None else codes[order], len(keys[0]))
        if places is not None:
            order = inverse_order(places) if order is None else order[inverse_order(places)]
    return piece if order is None else each_array(piece, itemgetter(order)), ends


def robust_uncertainty(lines: SolvedLines, sums: Floats, series: PassLines) -> Uncertainty:
    """What follows from the lines' finished `Scores`."""
    pp, pq, qq, lagged, squared = sums
    n, dof, settings = series.n, series.dof, lines.settings
    with np.errstate(all="ignore"):
        if settings.stderr == "ar1":
            effective = ar1_dof(n, dof, np.where(squared != 0, lagged / squared, 0.0))
            pp, pq, qq, dof = dof / effective, 0 * pq, dof / effective, effective
        elif settings.stderr == "hc1":
            pp, pq, qq = pp * n / dof, pq * n / dof, qq * n / dof
        correlation = np.clip(np.where(pp * qq > 0, pq / np.sqrt(pp * qq), 0.0), -1, 1)
        std = np.where(series.slope_unit == 0, np.nan, series.residual_std)  # √Sxx has overflowed.
        slope = std * np.sqrt(qq) * series.slope_unit / float(settings.stored_unit)
        centre = std * np.sqrt(pp) * series.centre_unit
    return Uncertainty._make(map(lines.arrangement.of, (slope, centre, correlation, dof)))


def ar1_dof(n: Values, dof: Values, autocorrelation: Values) -> Floats:
    """Those of n (1 − r) / (1 + r) independent rows (Santer et al. 2000); NaN if none are left."""
    r = np.maximum(autocorrelation, 0)  # Never more rows than n.
    effective = n * (1 - r) / (1 + r) - (n - dof)
    return np.where(effective > 0, effective, np.nan)


def time_order(x: Pair) -> Indexes | None:
    """The stable order that sorts times along their last axis, or None if they are sorted."""
    high, low = x
    # Many nanoseconds share one `high`, so `low` breaks its ties.
    steps = np.diff(high) if low is None else np.diff(high) + np.diff(low)
    if (steps >= 0).all():
        return None
    return np.argsort(high, kind="stable") if low is None else np.lexsort((low, high))


def pass_lines(lines: SolvedLines) -> PassLines:
    """Many lines, as the second pass takes them."""
    table, settings = lines.table, lines.settings
    values = table.values[:, : math.prod(lines.arrangement.shape)]
    n = values[slots.N]
    dof = n - (1 if settings.through_origin else 2)
    with np.errstate(all="ignore"):
        residual_std = table.patched(np.sqrt(values[slots.RSS]), 0) / np.sqrt(dof)
        centre_unit = (not settings.through_origin) / values[slots.ROOT_W]
        slope_unit = 1 / values[slots.ROOT_SXX]
    return PassLines(
        values[_LINE].T, centre_unit, slope_unit, residual_std, n, dof, values[slots.DROPPED]
    )
