"""`fit_along`: a line for each series along one axis of an array."""

import math
from functools import partial
from typing import Any, cast

import numpy as np

from leastline.exact.table import Table, finite_totals
from leastline.fitting.many import (
    lows_once_wide,
    needs_exact_sums,
    read_checked,
    series_of,
    setting_of,
    with_robust_errors,
)
from leastline.inputs.arrays import as_cube
from leastline.inputs.column import ALL
from leastline.inputs.cubes import Box, Cube
from leastline.inputs.keys import as_key
from leastline.inputs.options import Log, Missing, Stderr
from leastline.inputs.request import Request
from leastline.inputs.times import Per
from leastline.kernels import layout, or_empty, read_only
from leastline.kernels.pool import spans, spread
from leastline.results.arrangement import Arrangement, Setting
from leastline.results.fits import Fits
from leastline.results.robust import Method, Series, second_pass, time_order

_BLOCK_VALUES = 1 << 18
_WIDE_BLOCK = 512  # Series. Narrower blocks waste memory's bandwidth where series lie side by side.
_LONG_SERIES = 1 << 16  # From here, the exact kernel is the quicker for a series on its own.


def fit_along(
    x: Any,
    y: Any,
    axis: int | None = None,
    *,
    dim: Any = None,
    through_origin: bool = False,
    weights: Any = None,
    sigma: Any = None,
    per: Per = "day",
    missing: Missing = "drop",
    stderr: Stderr = "classical",
    lags: int | None = None,
    log: Log | None = None,
) -> Fits:
    """Fit a line to each series of y along `axis` (by default 0), or along an xarray `dim`.

    x, `weights` and `sigma` are 1-D or shaped like y. x=None takes the coordinate or index along
    the axis, or else 0, 1, 2 …. Each series has its own gaps. The rest is as for `fit`.
    If y is a Dask array or a chunked DataArray, the values are Dask arrays, computed on request.

    >>> fit_along([0, 1, 2], [[1, 2, 3], [6, 4, None]], axis=1).slope.tolist()
    [1.0, -2.0]
    """
    request, method = Request(x, y, None, weights, sigma, missing, log), Method(stderr, lags)
    cube = as_cube(request, axis, dim)
    setting = setting_of(
        request, cube.sample.x, cube.y_name, through_origin, per, method, units=cube.units
    )
    if not cube.lazy:
        return _fit_cube(setting, cube)
    from leastline.fitting.lazy import fit_lazily

    return cast(Fits, fit_lazily(cube, setting, _arrangement(cube), partial(_fit_cube, setting)))


def _fit_cube(setting: Setting, cube: Cube) -> Fits:
    fits = Fits(setting, _arrangement(cube), _lines(cube, setting))
    if setting.method.stderr == "classical":
        return fits
    series = series_of(fits.table, math.prod(cube.grid), setting.rules)
    boxes = list(cube.boxes(max(1, _BLOCK_VALUES // max(cube.length, 1))))
    sums = spread(lambda box: _second_pass(cube, *box, series, setting), boxes)
    return with_robust_errors(fits, np.concatenate([np.empty((4, 0)), *sums], axis=1), series)


def _arrangement(cube: Cube) -> Arrangement:
    others, library = cube.order[:-1], cube.request.library
    axes = tuple(axis - (axis > cube.order[-1]) for axis in others)
    shape = tuple(size for _, size in sorted(zip(axes, cube.grid, strict=True)))
    if cube.labels is None or hasattr(cube.labels, "dims"):
        return Arrangement(shape, library, axes=axes, labels=cube.labels)
    name = getattr(cube.labels, "name", None) or "series"
    return Arrangement(shape, library, (as_key(str(name), cube.labels),), axes=axes)


def _records(cube: Cube, box: Box, count: int, shared: Any, through_origin: bool) -> Any:
    from leastline.kernels.series import add_block

    records, wide = layout.blank_records(count), [False, False]
    step = max(1, _BLOCK_VALUES // count // layout.TIDY_ROWS) * layout.TIDY_ROWS
    for times in spans(cube.length, step):
        x, y, w = cube.block(box, times)
        x_low, y_low = lows_once_wide(wide, x, y)
        steps = (
            shared[times.start // layout.TIDY_ROWS :]
            if y_low is None and shared is not None
            else None
        )
        add_block(x[0], x_low, y[0], y_low, w and w[0], steps, through_origin, records)
    return records


def _lines(cube: Cube, setting: Setting) -> Table:
    count, rules, y = math.prod(cube.grid), setting.rules, cube.operands["y"]
    table = Table(layout.blank_table(layout.EVERYTHING, count))
    side_by_side = count >= 16 and min(map(abs, y.strides[:-1])) < abs(y.strides[-1])
    arrays = [a for a in cube.operands.values() if isinstance(a, np.ndarray)]
    rational = any(a.dtype.kind == "O" or a.dtype.itemsize > 8 for a in arrays)
    weights = cube.operands.get("weights")
    if isinstance(weights, np.ndarray) and weights.dtype.kind in "iu":
        rational |= int(weights.max(initial=0)) > 2**53
    if (
        rational
        or needs_exact_sums(cube.sample)
        or (cube.length >= _LONG_SERIES and not side_by_side)
    ):
        table.values[layout.ROOT_SXX] = layout.DOUBTFUL
    else:
        from leastline.kernels.complete import prepare
        from leastline.kernels.finish import finish_all

        x = cube.shared.get("x") if len(cube.operands) == 2 else None
        shared = x and prepare(x[0], or_empty(x[1]), rules.through_origin)

        def fill(place: tuple[Box, slice]) -> None:
            box, columns = place
            size = columns.stop - columns.start
            values = layout.blank_table(layout.EVERYTHING, size)
            finish_all(
                _records(cube, box, size, shared, rules.through_origin), rules.for_kernel(), values
            )
            table.values[:, columns] = values[:, :size]

        size = min(
            max(_BLOCK_VALUES // max(cube.length, 1), _WIDE_BLOCK if side_by_side else 8), 8192
        )
        spread(fill, list(cube.boxes(size)))

    for index in table.doubtful(count).tolist():
        points = cube.series(index)
        read_checked(points, ALL)
        table.put(index, *finite_totals(points), rules)
    return table


def _second_pass(cube: Cube, box: Box, columns: slice, series: Series, setting: Setting) -> Any:
    count, piece = columns.stop - columns.start, cube.block(box, ALL)
    serial = setting.method.serial and setting.per is not None
    order = time_order(piece[0]) if serial else None

    def end_to_end(values: Any) -> Any:
        if values is None:
            return None
        values = np.broadcast_to(values, (count, cube.length))
        if order is not None:
            values = np.take_along_axis(values, np.broadcast_to(order, values.shape), 1)
        return read_only(np.ascontiguousarray(values).reshape(-1))

    rows: Any = tuple(pair and tuple(map(end_to_end, pair)) for pair in piece)
    ends = np.arange(1, count + 1) * cube.length
    return second_pass(setting.method, rows, ends, Series._make(field[columns] for field in series))
