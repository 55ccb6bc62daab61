"""`fit_along`: a line for each series along one axis of an array."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, cast

import numpy as np

from leastline.errors import InputError
from leastline.fitting.accumulate import SECONDS_A_ROW
from leastline.fitting.kernel_or_exact import (
    SECONDS_A_LINE,
    Operands,
    finite_totals,
    needs_exact_sums,
)
from leastline.fitting.second_pass import (
    PassLines,
    Scores,
    pass_lines,
    robust_uncertainty,
    time_order,
)
from leastline.fitting.single import fit_points
from leastline.inputs.arrays import as_cube, variables_along, wide_cube
from leastline.inputs.column import ALL, Floats
from leastline.inputs.convert import library
from leastline.inputs.cubes import Box, Cube
from leastline.inputs.frames import as_frame, frame_columns
from leastline.inputs.group_keys import as_key
from leastline.inputs.keywords import Log, Missing, Stderr
from leastline.inputs.labels import is_labelled, labelled
from leastline.inputs.numbering import inverse_order
from leastline.inputs.points import Points, each_array
from leastline.inputs.request import Names, Request, values_of
from leastline.inputs.ticks import Per
from leastline.inputs.wide import read_wide
from leastline.kernels import kernel, slots, worth_loading
from leastline.kernels.pool import in_parallel, spans
from leastline.messages import fitting, formulas, many
from leastline.results.arrangement import Arrangement, with_units
from leastline.results.by_variable import FitsByVariable
from leastline.results.fit import Fit
from leastline.results.fit_settings import FitSettings, settings_for
from leastline.results.fits import Fits
from leastline.results.line_table import OF_ROWS, LineTable
from leastline.results.solved import OfRows, SolvedLines

_BLOCK_VALUES = 1 << 18
_WIDE_BLOCK = 512  # Series. Narrower blocks waste memory's bandwidth where series lie side by side.
_LONG_SERIES = 1 << 16  # From here, the exact kernel is the quicker for a series on its own.


def fit_along(
    x: object,
    y: object,
    axis: int | None = None,
    *,
    dim: object = None,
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
) -> Fits:
    """Fit a line to each series of y along `axis` (by default 0), or along an xarray `dim`.

    x, `weights` and `sigma` are 1-D or shaped like y. x=None takes the coordinate or index along
    the axis, or else 0, 1, 2 …. Each series has its own gaps. The rest is as for `fit`.
    With `data`, y is a list of columns or formulas. A Dataset gives `Fits` by variable.
    If y is a Dask array or a chunked DataArray, the values are Dask arrays, computed on request.

    >>> fit_along([0, 1, 2], [[1, 2, 3], [6, 4, None]], axis=1).slope.tolist()
    [1.0, -2.0]
    """
    request = Request(
        x, y, data, weights, sigma, missing, log, where, labels, per, through_origin, stderr, lags
    )
    if library(data) == "xarray" and isinstance(y, str | list | tuple) and _only_names(request):
        request = _out_of_dataset(request)
    if library(request.y) != "xarray" or not hasattr(request.y, "data_vars"):
        return _fitted(request, axis, dim)
    names = variables_along(request.y, axis, dim)
    each = {name: _fitted(replace(request, y=request.y[name]), axis, dim) for name in names}
    return cast(Fits, FitsByVariable(each))


def _only_names(request: Request) -> bool:
    """Whether x and y are variables as they stand. Formulas take a Dataset as a table."""
    ys = request.y if isinstance(request.y, list | tuple) else [request.y]
    found = (
        replace(request, y=y, weights=None, sigma=None).find_formulas(request.data) for y in ys
    )
    return not any(found)


def _out_of_dataset(request: Request) -> Request:
    """The variables in place of their names, since they need not be columns."""
    data, y = cast(Any, request.data), request.y
    names = [y] if isinstance(y, str) else list(y)
    arrays = [values_of(name, "y", data) for name in names]
    others = {
        argument: data[given]
        for argument in ("x", "weights", "sigma")
        if isinstance(given := getattr(request, argument), str) and given in data.variables
    }
    return replace(request, y=arrays[0] if isinstance(y, str) else data[names], data=None, **others)


def _fitted(request: Request, axis: int | None, dim: object) -> Fits:
    if request.data is not None or isinstance(request.y, Mapping):
        if axis or dim is not None:
            raise InputError(many.TABLE_HAS_ROWS(argument="axis" if axis else "dim"))
        wide = read_wide(request)
        request, cube = wide.request, wide_cube(wide)
    elif request.where is not None:
        raise InputError(formulas.WHERE_NEEDS_TABLE())
    else:
        cube = as_cube(request, axis, dim)
    settings = settings_for(request, cube.sample.x, cube.y_name, cube.units)
    if not cube.lazy:
        return Fits(_solve(settings, cube))
    from leastline.fitting.lazy import fit_lazily

    return cast(Fits, fit_lazily(cube, settings, _arrangement(cube), partial(_solve, settings)))


def _solve(settings: FitSettings, cube: Cube) -> SolvedLines:
    lines = _Series(settings, _arrangement(cube), _lines(cube, settings), cube)
    if settings.stderr != "classical":
        series = pass_lines(lines)
        sums = in_parallel(lambda box: _second_pass(cube, *box, series, settings), _boxes(cube))
        lines.robust = robust_uncertainty(lines, np.hstack([np.empty((5, 0)), *sums]), series)
    return lines


def _boxes(cube: Cube) -> list[tuple[Box, slice]]:
    return list(cube.boxes(max(1, _BLOCK_VALUES // max(cube.length, 1))))


@dataclass(eq=False, repr=False)
class _Series(SolvedLines):
    """The cube is checked and copied once, when something first needs it."""

    cube: Cube
    has_rows = True

    def refit(self, line: int) -> Fit:
        start = int(self.columns[line]) * self.cube.length
        points, settings = self._kept.taken(slice(start, start + self.cube.length)), self.settings
        if (margins := self.cube.margins) is not None:
            points.y.labels, points.kept = margins.of_rows(ALL), margins.kept
            settings = settings.for_y(*margins.naming(line))
        elif self.arrangement.keys:
            settings = settings.for_y(str(self.cube.labels[line]), None)
        return fit_points(points, settings)

    def numbered(self) -> tuple[Points, np.ndarray]:
        return self._kept, np.repeat(inverse_order(self.columns), self.cube.length)

    def extents(self) -> tuple[Floats, Floats] | None:
        if not self._unchanged():
            return None
        ends = np.empty((2, len(self.columns)))
        for box, columns in _boxes(self.cube):
            (high, low), y, w = self.cube.block(box, ALL)
            used = ~np.isnan(y[0]) & (w is None or w[0] > 0)
            x = np.where(used, high if low is None else high + low, np.nan) * float(
                self.settings.stored_unit
            )
            ends[:, columns] = [end.reduce(x, 1, initial=np.nan) for end in (np.fmin, np.fmax)]
        return self.arrangement.of(ends[0]), self.arrangement.of(ends[1])

    @cached_property
    def _kept(self) -> Points:
        if not self._unchanged():
            raise InputError(fitting.ROWS_CHANGED())
        return self.cube.end_to_end()

    def _unchanged(self) -> bool:
        try:
            now = _lines(self.cube, self.settings)
        except InputError:
            return False
        return self.table.agrees(now, OF_ROWS)

    def like_y(self, name: OfRows) -> object:
        if not self._unchanged():
            raise InputError(fitting.ROWS_CHANGED())
        cube, y = self.cube, self.cube.request.y
        values = self.at_cube(name, cube).transpose(np.argsort(cube.order))
        if cube.margins is not None:
            return cube.margins.per_input_row(values)
        if library(y) == "pandas" and y.ndim == 2:
            return type(y)(values, y.index, y.columns, copy=False)
        if (names := frame_columns(y)) is not None:
            return as_frame(dict(zip(names, values.T, strict=True)), library(y))
        values = labelled(values, y if is_labelled(y) else None, name)
        return with_units(values, self.arrangement, self.settings)


def _arrangement(cube: Cube) -> Arrangement:
    if (margins := cube.margins) is not None:
        return Arrangement(cube.grid, margins.library, (margins.key,), axes=(0,))
    others, frames = cube.order[:-1], cube.request.library
    axes = tuple(axis - (axis > cube.order[-1]) for axis in others)
    shape = tuple(size for _, size in sorted(zip(axes, cube.grid, strict=True)))
    if cube.labels is None or hasattr(cube.labels, "dims"):
        return Arrangement(shape, frames, axes=axes, labels=cube.labels, unit_texts=cube.unit_texts)
    name = getattr(cube.labels, "name", None) or "series"
    return Arrangement(shape, frames, (as_key(str(name), cube.labels),), axes=axes)


def _block_values(cube: Cube) -> int:
    """A block that is copied must stay in the cache. Any other is best larger."""
    in_place = cube.operands["y"].dtype == np.float64 and len(cube.operands) == 2
    return _BLOCK_VALUES * (4 if in_place and cube.request.log is None else 1)


def _records(cube: Cube, box: Box, count: int, *, through_origin: bool) -> Floats:
    records, operands = slots.blank_records(count), Operands()
    batches = max(1, _block_values(cube) // count // slots.BATCH)
    room = np.empty(slots.BATCH_ROOM + min(batches, cube.length) * slots.SHARED_ROOM)
    for times in spans(cube.length, batches * slots.BATCH):
        given = operands.of(cube.block(box, times))
        rows = (a[None] if isinstance(a, np.ndarray) and a.ndim == 1 else a for a in given)
        kernel("series_records.add_block")(*rows, through_origin, records, room)
    return records


def _lines(cube: Cube, settings: FitSettings) -> LineTable:
    count, side_by_side = math.prod(cube.grid), cube.side_by_side
    table = LineTable(slots.blank_table(slots.EVERYTHING, count))
    arrays = [a for a in cube.operands.values() if isinstance(a, np.ndarray)]
    rational = any(a.dtype.kind == "O" or a.dtype.itemsize > 8 for a in arrays)
    weights = cube.operands.get("weights")
    if isinstance(weights, np.ndarray) and weights.dtype.kind in "iu":
        rational |= int(weights.max(initial=0)) > 2**53
    cost = count * (SECONDS_A_LINE + cube.length * SECONDS_A_ROW)
    _, x_low = cube.shared.get("x", (None, None))
    if (
        rational
        or needs_exact_sums(cube.sample)
        or (cube.length >= _LONG_SERIES and not side_by_side)
        or not worth_loading("series", cost, (len(cube.operands) > 2, x_low is not None))
    ):
        table.values[slots.ROOT_SXX] = slots.DOUBTFUL
    else:

        def fill(place: tuple[Box, slice]) -> None:
            box, columns = place
            size = columns.stop - columns.start
            records = _records(cube, box, size, through_origin=settings.through_origin)
            kernel("finish.finish_all")(records, settings.for_kernel(), table.values[:, columns])

        size = min(
            max(_block_values(cube) // max(cube.length, 1), _WIDE_BLOCK if side_by_side else 8),
            8192,
        )
        in_parallel(fill, list(cube.boxes(size)))

    for index in table.doubtful(count).tolist():
        points = cube.series(index)
        points.check_all()
        table.put(index, *finite_totals(points), settings)
    return table


def _second_pass(
    cube: Cube, box: Box, columns: slice, series: PassLines, settings: FitSettings
) -> Floats:
    count, piece = columns.stop - columns.start, cube.block(box, ALL)
    serial = settings.serial and settings.per is not None
    order = time_order(piece[0]) if serial else None

    def end_to_end(values: Floats) -> Floats:
        values = np.broadcast_to(values, (count, cube.length))
        if order is not None:
            values = np.take_along_axis(values, np.broadcast_to(order, values.shape), 1)
        return np.ascontiguousarray(values).reshape(-1)

    scores = Scores(settings, PassLines._make(field[columns] for field in series))
    scores.add(each_array(piece, end_to_end), np.arange(1, count + 1) * cube.length)
    return scores.finished()
