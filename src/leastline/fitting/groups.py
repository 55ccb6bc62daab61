"""`fit_groups`: a line for each group of rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.errors import InputError
from leastline.fitting.extent import group_extents
from leastline.fitting.group_sums import GroupSums, group_sums, merged
from leastline.fitting.preparation import (
    group_order,
    in_memory,
    inverse_order,
    rules_for,
    settings_for,
)
from leastline.fitting.second_pass import (
    pass_lines,
    reordered,
    second_pass,
    time_order,
    with_robust_errors,
)
from leastline.fitting.single import fit_points
from leastline.inputs.group_keys import Key, joined_keys, key_names, keys_of
from leastline.inputs.keywords import Log, Missing, Stderr
from leastline.inputs.labels import labelled
from leastline.inputs.numbering import sorted_codes
from leastline.inputs.points import Points, concatenated
from leastline.inputs.request import Request
from leastline.inputs.ticks import Per
from leastline.kernels import slots
from leastline.messages import fitting, many
from leastline.results.arrangement import Arrangement
from leastline.results.fit import Fit
from leastline.results.fit_settings import ErrorMethod, FitSettings
from leastline.results.fits import Fits
from leastline.results.line_table import LineRules, LineTable
from leastline.results.solved import SolvedLines

_OF_X = [slots.N, slots.MEAN_X, slots.ROOT_SXX]
_OF_Y = [slots.MEAN_Y, slots.SLOPE, slots.RSS]


def fit_groups(
    x: Any,
    y: Any,
    by: Any,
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
) -> Fits:
    """Fit a line to each group of rows, in whatever order the rows come.

    `by` is a column of keys or several, as values or as names in `data`. The result's `keys` are
    sorted, and rows whose key is missing form the last group. The rest is as for `fit`.

    >>> fits = fit_groups([1, 2, 1, 2], [1, 3, 5, 4], by=["a", "a", "b", "b"])
    >>> fits.keys.tolist(), fits.slope.tolist()
    (['a', 'b'], [2.0, -1.0])
    """
    request = Request(x, y, data, weights, sigma, missing, log)
    return fit_groups_request(
        request, by, per, ErrorMethod(stderr, lags), through_origin=bool(through_origin)
    )


def fit_groups_request(
    request: Request,
    by: Any,
    per: Per,
    method: ErrorMethod,
    exact_rows: int = 0,
    *,
    through_origin: bool,
) -> Fits:
    if by is None:
        raise InputError(many.NO_KEYS())
    robust = method.stderr != "classical"
    method.check_rows(repeatable=request.repeatable)
    rows: Iterable[tuple[Points, list[Key]]] = _Keyed(request, by)
    if request.partitioned:
        from leastline.inputs.partitions import combined, each_partition

        parts, points = each_partition(
            request, partial(_of_partition, through_origin=through_origin), by
        )
        sums = combined(parts, partial(merged, through_origin=through_origin)).compute()[0]
    else:
        if robust or not request.streamed:
            points, keys, _ = in_memory(request, by)
            rows = [(points, keys)]
        sums, points = _summed(rows, exact_rows, through_origin=through_origin)
    settings = settings_for(
        request, points.x, points.y.name, points.units, per, method, through_origin=through_origin
    )
    lines = lines_of(sums, settings, rules_for(settings, points.x), request.library)
    if request.repeatable:
        lines.rows = _GroupRows(rows, settings, lines.rules, lines.table, exact_rows)
    return Fits(_with_second_pass(lines, points, keys) if robust else lines)


@dataclass(frozen=True)
class _Keyed:
    """A stream's batches with their keys, read anew each time."""

    request: Request
    by: Any

    def __iter__(self) -> Iterator[tuple[Points, list[Key]]]:
        for points, table in self.request.batches(key_names(self.by)):
            yield points, keys_of(self.by, table, points.anchor)


def _summed(
    batches: Iterable[tuple[Points, list[Key]]], exact_rows: int, *, through_origin: bool
) -> tuple[GroupSums, Points]:
    """The sums of each group in one pass, and some points of the kind that were read."""
    waiting: list[GroupSums] = []
    for points, keys in batches:
        # Merging costs as much as the groups so far, so it waits until as many more have come.
        if len(waiting) > 1 and sum(map(len, waiting[1:])) >= len(waiting[0]):
            waiting = [merged(waiting, through_origin=through_origin)]
        waiting += group_sums(points, keys, exact_rows, through_origin=through_origin)
    return merged(waiting, through_origin=through_origin), points


@dataclass
class _GroupRows:
    """A `RowsOfLines`. The rows are checked and copied once, when something first needs them."""

    batches: Iterable[tuple[Points, list[Key]]]
    settings: FitSettings
    rules: LineRules
    table: LineTable
    exact_rows: int

    def refit(self, line: int) -> Fit:
        order, edges = self._in_groups
        rows = order[edges[line] : edges[line + 1]]
        return fit_points(self._kept[0].picked(rows), self.settings)

    def fitted_and_residuals(self, lines: SolvedLines) -> tuple[Any, Any]:
        fitted, residuals = lines.at_rows(*self._kept)
        labels = self._kept[0].labels
        return labelled(fitted, labels, "fitted"), labelled(residuals, labels, "residual")

    def numbered(self) -> tuple[Points, NDArray[Any]]:
        return self._kept

    def extents(self) -> Any:
        if isinstance(self.batches, list) and not self._unchanged(self.batches, _OF_X):
            return None
        return group_extents(self.batches, self.settings.per)

    @cached_property
    def _kept(self) -> tuple[Points, NDArray[Any]]:
        batches = list(self.batches)
        if not self._unchanged(batches, _OF_X + _OF_Y):
            raise InputError(fitting.ROWS_CHANGED())
        points = concatenated([points for points, _ in batches])
        codes = sorted_codes(joined_keys([keys for _, keys in batches]))[0]
        return points.picked(np.arange(len(points))), codes

    @cached_property
    def _in_groups(self) -> tuple[NDArray[Any], NDArray[Any]]:
        codes = self._kept[1]
        return np.argsort(codes, kind="stable"), np.append(0, np.cumsum(np.bincount(codes)))

    def _unchanged(self, batches: Iterable[tuple[Points, list[Key]]], checked: list[int]) -> bool:
        try:
            now = _summed(batches, self.exact_rows, through_origin=self.rules.through_origin)[0]
        except InputError:
            return False
        new, old = (t.values[checked, : len(now)] for t in (now.finished(self.rules), self.table))
        return np.array_equal(new, old, equal_nan=True)


def stream_sums(
    request: Request, by: Any, exact_rows: int, *, through_origin: bool
) -> tuple[GroupSums, Points]:
    return _summed(_Keyed(request, by), exact_rows, through_origin=through_origin)


def _of_partition(points: Points, by: list[Any], *, through_origin: bool) -> GroupSums:
    parts = group_sums(points, keys_of(by, None, points.anchor), through_origin=through_origin)
    return merged(parts, through_origin=through_origin)


def lines_of(sums: GroupSums, settings: FitSettings, rules: LineRules, library: str) -> SolvedLines:
    arrangement = Arrangement((len(sums),), library, tuple(sums.keys))
    return SolvedLines(settings, rules, arrangement, sums.finished(rules))


def _with_second_pass(lines: SolvedLines, points: Points, keys: list[Key]) -> SolvedLines:
    codes, piece, method = sorted_codes(keys)[0], points.read(), lines.settings.method
    (count,) = lines.arrangement.shape
    order = time_order(piece[0]) if method.serial and lines.settings.per is not None else None
    places, ends = group_order(codes if order is None else codes[order], count)
    if places is not None:
        order = inverse_order(places) if order is None else order[inverse_order(places)]
    series = pass_lines(lines.table, count, lines.rules)
    sums = second_pass(method, reordered(piece, order), ends.astype(np.int64), series)
    return with_robust_errors(lines, sums, series)
