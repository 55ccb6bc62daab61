"""The arguments of `fit_along`, from any library, as a `Cube`."""

from collections.abc import Hashable
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import ALL, Column, joined
from leastline.inputs.convert import as_column, broadcast, library
from leastline.inputs.cubes import Cube
from leastline.inputs.formulas.over_columns import rule_for
from leastline.inputs.frames import frame_columns
from leastline.inputs.labels import implied_x, index_of, is_labelled
from leastline.inputs.points import scaled
from leastline.inputs.quantity_units import QuantityUnit, Units, sigma_factor, without_unit
from leastline.inputs.request import Request, column_of, is_constant
from leastline.inputs.ticks import times_of
from leastline.inputs.wide import Wide
from leastline.messages import cluster, inputs
from leastline.messages import many as say
from leastline.messages.text import listed, quoted

if TYPE_CHECKING:
    import xarray as xr


def as_cube(request: Request, axis: object, dim: object) -> Cube:
    (y, y_unit), labels, index = without_unit(request.y), None, None
    if library(y) == "xarray":
        if not hasattr(y, "dims") or hasattr(y, "data_vars"):
            raise InputError(say.NOT_AN_ARRAY(argument="y", found=type(y).__name__))
        dim = _fitted_dim(y, axis, dim)
        axis, index = y.get_axis_num(dim), y.indexes.get(dim)
        labels = _without_dim(y, dim)
    elif dim is not None:
        raise InputError(say.DIM_NEEDS_XARRAY())
    values = _array(y, "y")
    axis = 0 if axis is None else axis
    if not isinstance(axis, Integral) or not -values.ndim <= int(axis) < values.ndim:
        raise InputError(say.BAD_AXIS(axis=quoted(axis), ndim=values.ndim))
    axis = int(axis) % values.ndim
    if library(y) == "pandas":
        index, labels = y.axes[axis], y.axes[1 - axis] if y.ndim == 2 else None
    elif (names := frame_columns(y)) is not None:
        if axis == 0:
            labels = names
        elif request.x is None:
            raise InputError(inputs.LABELS_ARE_NOT_X())

    strides = getattr(values, "strides", [0] * values.ndim)
    others = sorted(set(range(values.ndim)) - {axis}, key=lambda k: (-abs(strides[k]), k))
    order, length = (*others, axis), values.shape[axis]
    operands = {"x": request.x, "y": values.transpose(order)}
    if request.weighting is not None:
        operands[request.weighting] = getattr(request, request.weighting)
    units, x_values = {"y": y_unit}, y.coords.get(dim) if library(y) == "xarray" else None
    for argument, given in operands.items():
        if argument == "x" and given is None:
            operands["x"] = implied_x(index, range(length))
        elif argument != "y":
            if isinstance(given, str) and library(y) == "xarray" and given in y.coords:
                given = y.coords[given]
            elif isinstance(given, str) and rule_for(argument, given):
                continue
            given, units[argument] = without_unit(given)
            x_values = given if argument == "x" else x_values
            operands[argument] = _operand(given, argument, y, dim, index, values.shape, order)
            if index is None and is_labelled(given) and given.ndim == 1 and library(y) != "xarray":
                index = index_of(given)
    if (factor := sigma_factor(units.pop("sigma", None), y_unit)) != 1:
        sigma = operands["sigma"]
        operands["sigma"] = scaled(sigma, factor) if isinstance(sigma, Column) else sigma * factor
    name = getattr(y, "name", None)  # A bare Dask array is named for its task.
    name = name if isinstance(name, str) and library(y) != "dask" else None
    texts = _unit_text(x_values, units.get("x")), _unit_text(y, y_unit)
    return Cube(request, operands, order, labels, name, Units(**units), unit_texts=texts)


def variables_along(y: "xr.Dataset", axis: object, dim: object) -> list[Hashable]:
    """The variables that hold numbers along the dimension, apart from the bounds of cells."""
    if axis is not None:
        raise InputError(say.WHICH_DIM(dims=listed(y.dims)))
    dim = _fitted_dim(y, axis, dim) if dim is not None or len(y.dims) != 1 else next(iter(y.dims))
    bounds = {coordinate.attrs.get("bounds") for coordinate in y.coords.values()}
    along = (name for name, array in y.items() if dim in array.dims and array.dtype.kind in "biuf")
    if names := [name for name in along if name not in bounds]:
        return names
    raise InputError(say.NO_VARIABLES(dim=quoted(dim)))


def wide_cube(wide: Wide) -> Cube:
    """The columns have had their logarithms taken and their weights worked out."""
    points, shape = wide.points, (len(wide.margins.names), wide.margins.length)
    operands = {"x": points.x, "y": _as_array(wide.y).reshape(shape)}
    if wide.w is not None:
        operands["weights"] = _as_array(wide.w).reshape(shape)
    request = Request(None, None, missing=wide.request.missing)
    return Cube(
        request, operands, (1, 0), units=points.units, exact=points.exact, margins=wide.margins
    )


def _unit_text(values: object, unit: QuantityUnit | None) -> str | None:
    """A quantity's unit, or the `units` attribute of a DataArray. Undecoded times have none."""
    text = unit.name if unit else getattr(values, "attrs", {}).get("units")
    return text.strip() or None if isinstance(text, str) and " since " not in text else None


def _without_dim(y: "xr.DataArray", dim: object) -> "xr.DataArray":
    """A DataArray with y's other dimensions and coordinates, and no data to speak of."""
    sizes = {name: size for name, size in y.sizes.items() if name != dim}
    coords = y.coords.to_dataset().drop_dims(dim, errors="ignore").coords
    return type(y)(np.broadcast_to(np.nan, tuple(sizes.values())), coords, tuple(sizes))


def _fitted_dim(y: "xr.DataArray", axis: object, dim: object) -> object:
    """The dimension of a DataArray to fit along."""
    if dim is not None:
        if axis is not None:
            raise InputError(say.AXIS_AND_DIM())
        if dim not in y.dims:
            raise InputError(say.NO_SUCH_DIM(dim=quoted(dim), dims=listed(y.dims)))
        return dim
    if axis is None and len(y.dims) != 1:
        raise InputError(say.WHICH_DIM(dims=listed(y.dims)))
    if not isinstance(axis or 0, Integral) or not -y.ndim <= (axis or 0) < y.ndim:
        raise InputError(say.BAD_AXIS(axis=quoted(axis), ndim=y.ndim))
    return y.dims[axis or 0]


def _operand(
    given: Any,
    argument: str,
    y: Any,
    dim: object,
    index: object,
    shape: tuple[int, ...],
    order: tuple[int, ...],
) -> Any:
    """x or the weights: a Column if it runs along time alone, else an array like y."""
    length = shape[order[-1]]
    if library(given) == library(y) == "xarray":
        shared = [d for d in given.indexes if d in y.indexes]
        if not set(given.dims) <= set(y.dims) or not all(
            given.indexes[d].equals(y.indexes[d]) for d in shared
        ):
            raise InputError(say.DIFFERENT_COORDINATES(argument=argument))
        if given.dims != (dim,):
            given = given.variable.set_dims(y.dims).data
    elif not _labels_agree(given, y, index):
        raise InputError(say.DIFFERENT_COORDINATES(argument=argument))
    if is_constant(argument, given, None):
        given = np.broadcast_to(np.asarray(given), length)
    nested = isinstance(given, list | tuple) and any(map(_is_series, given[:1]))
    if len(getattr(given, "shape", ())) < 2 and not nested:
        column = column_of(given.compute() if library(given) == "dask" else given, argument, None)
        if column.length == length:
            return column
        found: tuple[int, ...] = (column.length,)
    else:
        values = _array(given, argument)
        if library(values) == "dask" and not getattr(y, "chunks", None):
            values = values.compute()
        found = values.shape
        if len(found) == len(shape) and all(a in (1, b) for a, b in zip(found, shape, strict=True)):
            return broadcast(values, shape).transpose(order)
    raise InputError(say.WRONG_SHAPE(argument=argument, shape=found, length=length, wanted=shape))


def _labels_agree(given: Any, y: Any, index: object) -> bool:
    """Whether pairing by position contradicts no labels. `index` is that of the fitted axis."""
    if not is_labelled(given):
        mine, theirs = frame_columns(given) or [], frame_columns(y) or []
        return mine == theirs or sorted(mine) != sorted(theirs)
    if given.ndim == 1:
        return index is None or index_of(given) is None or bool(index_of(given).equals(index))
    if library(given) == library(y):
        return all(a.equals(b) for a, b in zip(given.axes, y.axes, strict=False))
    return not is_labelled(y)


def _array(values: Any, argument: str) -> Any:
    values = values.data if library(values) == "xarray" else values
    if library(values) == "dask" and hasattr(values, "chunks") and not np.isnan(values.size):
        if values.dtype.kind == "O":
            raise InputError(inputs.WRONG_TYPE(column=argument, found="object"))
        return values
    if library(values) == "dask":
        raise InputError(cluster.NOT_FOR_DASK(argument=argument))
    if isinstance(values, np.ndarray) and values.dtype.kind != "O":
        return values if np.ma.is_masked(values) else np.asarray(values)
    if library(values) == "pandas" and values.ndim == 2:
        if len(set(values.dtypes)) == 1 and isinstance(values.dtypes.iloc[0], np.dtype):
            return _array(values.to_numpy(), argument)
        return _stacked([values.iloc[:, k] for k in range(values.shape[1])], argument).T
    if frame_columns(values) is not None:
        columns = values.get_columns() if library(values) == "polars" else values.columns
        return _stacked(columns, argument).T
    if isinstance(values, list | tuple) and any(map(_is_series, values[:1])):
        return _stacked(values, argument)
    if not _is_series(values):
        raise InputError(say.NOT_AN_ARRAY(argument=argument, found=type(values).__name__))
    if len(getattr(values, "shape", ())) > 1:
        array = np.asanyarray(values)
        if array.dtype.kind != "O":
            return array
        return _as_array(as_column(array.ravel(), argument)).reshape(array.shape)
    return _as_array(as_column(values, argument))


def _is_series(value: object) -> bool:
    return (
        hasattr(value, "__len__") and not isinstance(value, str) and getattr(value, "ndim", 1) > 0
    )


def _stacked(parts: Any, argument: str) -> np.ndarray:
    """Rows or columns as one array. NumPy would lose masks, round wide integers and count dates."""
    if any(without_unit(part)[1] for part in parts):
        raise InputError(inputs.UNITS_IN_A_LIST(argument=argument))
    indexes = [index_of(part) for part in parts if is_labelled(part) and part.ndim == 1]
    if indexes and indexes[0] is not None and not all(map(indexes[0].equals, indexes)):
        raise InputError(inputs.DIFFERENT_INDEXES(first=f"{argument}[0]", second=f"{argument}[1:]"))
    arrays = [_array(part, argument) for part in parts]
    if len({array.shape for array in arrays}) != 1:
        raise InputError(say.NOT_AN_ARRAY(argument=argument, found=type(parts).__name__))
    columns = [as_column(array.reshape(-1), argument) for array in arrays]
    if len({(column.kind, column.tick) for column in columns}) > 1:
        raise InputError(inputs.UNLIKE_COLUMNS(argument=argument))
    return _as_array(joined(columns)).reshape(len(arrays), *arrays[0].shape)


def _as_array(column: Column) -> np.ndarray:
    if column.calendar is not None:
        raise InputError(inputs.CALENDAR_NOT_HERE(column=column.title, calendar=column.calendar))
    stored, gaps = column.fetch(ALL)
    if column.kind != "number":
        stored = times_of(column.holding(stored.astype(np.int64)))
    return stored if gaps is None else np.ma.array(stored, mask=gaps)
