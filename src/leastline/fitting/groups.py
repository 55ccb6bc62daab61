"""`fit_groups`: a line for each group of rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from leastline.errors import InputError
from leastline.fitting.extent import group_extents
from leastline.fitting.grouped import Grouped, group_sums, merged
from leastline.fitting.many import (
    group_order,
    in_memory,
    inverse_order,
    series_of,
    setting_of,
    with_robust_errors,
)
from leastline.inputs.keys import Key, key_names, keys_of
from leastline.inputs.numbering import sorted_codes
from leastline.inputs.options import Log, Missing, Stderr
from leastline.inputs.points import Points
from leastline.inputs.request import Request
from leastline.inputs.times import Per
from leastline.kernels import layout
from leastline.messages import many
from leastline.results.arrangement import Arrangement, Setting
from leastline.results.fits import Fits
from leastline.results.robust import Method, reordered, second_pass, time_order

_CHECKED = [layout.N, layout.MEAN_X, layout.ROOT_SXX]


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
    return fit_groups_request(request, by, bool(through_origin), per, Method(stderr, lags))


def fit_groups_request(
    request: Request, by: Any, through_origin: bool, per: Per, method: Method, exact_rows: int = 0
) -> Fits:
    if by is None:
        raise InputError(many.NO_KEYS())
    robust = method.stderr != "classical"
    method.check_rows(request.repeatable)
    rows: Iterable[tuple[Points, list[Key]]] = _Keyed(request, by)
    if request.partitioned:
        from leastline.inputs.partitions import combined, each_partition

        parts, points = each_partition(request, partial(_of_partition, through_origin), by)
        sums = combined(parts, partial(merged, through_origin=through_origin)).compute()[0]
    else:
        if robust or not request.streamed:
            points, keys, _ = in_memory(request, by)
            rows = [(points, keys)]
        sums, points = _summed(rows, through_origin, exact_rows)
    setting = setting_of(
        request, points.x, points.y.name, through_origin, per, method, units=points.units
    )
    extents = partial(_extents, rows, sums, setting, exact_rows) if request.repeatable else None
    fits = fits_of(sums, setting, request.library, extents)
    return _with_second_pass(fits, points, keys) if robust else fits


@dataclass(frozen=True)
class _Keyed:
    """A stream's batches with their keys, read anew each time."""

    request: Request
    by: Any

    def __iter__(self) -> Iterator[tuple[Points, list[Key]]]:
        for points, table in self.request.batches(key_names(self.by)):
            yield points, keys_of(self.by, table, points.anchor)


def _summed(
    batches: Iterable[tuple[Points, list[Key]]], through_origin: bool, exact_rows: int
) -> tuple[Grouped, Points]:
    """The sums of each group in one pass, and some points of the kind that were read."""
    waiting: list[Grouped] = []
    for points, keys in batches:
        # Merging costs as much as the groups so far, so it waits until as many more have come.
        if len(waiting) > 1 and sum(map(len, waiting[1:])) >= len(waiting[0]):
            waiting = [merged(waiting, through_origin)]
        waiting += group_sums(points, keys, through_origin, exact_rows)
    return merged(waiting, through_origin), points


def _extents(rows: Any, sums: Grouped, setting: Setting, exact_rows: int) -> Any:
    """Each group's range of x, or None if the caller has changed the rows since."""
    if isinstance(rows, list):
        try:
            now = _summed(rows, setting.rules.through_origin, exact_rows)[0]
        except InputError:
            return None
        new, old = (
            part.finished(setting.rules).values[_CHECKED, : len(part)] for part in (now, sums)
        )
        if not np.array_equal(new, old, equal_nan=True):
            return None
    return group_extents(rows, setting.per)


def stream_sums(
    request: Request, by: Any, through_origin: bool, exact_rows: int
) -> tuple[Grouped, Points]:
    return _summed(_Keyed(request, by), through_origin, exact_rows)


def _of_partition(through_origin: bool, points: Points, by: list[Any]) -> Grouped:
    keys = keys_of(by, None, points.anchor)
    return merged(group_sums(points, keys, through_origin), through_origin)


def fits_of(sums: Grouped, setting: Setting, library: str, extents: Any = None) -> Fits:
    arrangement = Arrangement((len(sums),), library, tuple(sums.keys))
    return Fits(setting, arrangement, sums.finished(setting.rules), extents=extents)


def _with_second_pass(fits: Fits, points: Points, keys: list[Key]) -> Fits:
    codes, piece, method = sorted_codes(keys)[0], points.read(), fits.setting.method
    order = time_order(piece[0]) if method.serial and fits.per is not None else None
    places, ends = group_order(codes if order is None else codes[order], len(fits))
    if places is not None:
        order = inverse_order(places) if order is None else order[inverse_order(places)]
    series = series_of(fits.table, len(fits), fits.setting.rules)
    sums = second_pass(method, reordered(piece, order), ends.astype(np.int64), series)
    return with_robust_errors(fits, sums, series)
