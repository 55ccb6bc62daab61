"""`LazyFits`: `fit_along` on a Dask array. Nothing is computed until Dask is asked to."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter, methodcaller
from typing import Any

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import Column
from leastline.inputs.cubes import Cube
from leastline.inputs.keywords import check_level
from leastline.inputs.quantity_units import without_unit
from leastline.kernels.pool import single_threaded
from leastline.messages import cluster as say
from leastline.results.answers import Inverse
from leastline.results.arrangement import Arrangement, as_dataset
from leastline.results.fit import VALUES
from leastline.results.fit_settings import FitSettings
from leastline.results.fits import Fits
from leastline.results.inference import ConfInt, Interval
from leastline.results.solved import SolvedLines

_COUNTS = ("n", "dof", "dropped")


@Fits.register
@dataclass(frozen=True, repr=False)
class LazyFits:
    """`Fits` whose values are Dask arrays. Compute several together, as `to_xarray` allows."""

    blocks: Any  # A Dask array that holds one `Fits` in each block.
    chunks: tuple[tuple[int, ...], ...]
    settings: FitSettings
    arrangement: Arrangement
    keys = None

    def __getattr__(self, name: str) -> Any:
        if name not in (*VALUES, "intercept_tvalue", "intercept_pvalue"):
            raise AttributeError(name)
        return self._mapped(attrgetter(name), np.int64 if name in _COUNTS else np.float64)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.arrangement.shape

    @property
    def covariance(self) -> Any:
        import dask.array as da

        entries = [[self._mapped(partial(_covariance, i, j)) for j in (0, 1)] for i in (0, 1)]
        return da.stack([da.stack(row, axis=-1) for row in entries], axis=-2)

    def predict(self, x: Any) -> Any:
        """As for `Fits`, but here and below for one value at a time."""
        return self._mapped(methodcaller("predict", _one(x)))

    def confidence_band(self, x: Any, level: float = 0.95) -> Interval[Any]:
        return Interval(*self._parts(2, methodcaller("confidence_band", _one(x), level)))

    def prediction_band(self, x: Any, level: float = 0.95, **new_point: Any) -> Interval[Any]:
        band = methodcaller("prediction_band", _one(x), level, **_each_one(new_point))
        return Interval(*self._parts(2, band))

    def inverse(
        self, y: Any, level: float = 0.95, replicates: int = 1, **new_point: Any
    ) -> Inverse[Any]:
        dtype = {"date": "M8[us]", "duration": "m8[us]"}.get(self.settings.form.x, "f8")
        solve = methodcaller("inverse", _one(y), level, replicates, **_each_one(new_point))
        return Inverse(*self._parts(3, solve, dtype))

    def conf_int(self, level: float = 0.95) -> ConfInt[Any]:
        check_level("level", level)
        both = (partial(_part, methodcaller("conf_int", level), k) for k in (0, 1))
        return ConfInt._make(Interval(*self._parts(2, ends)) for ends in both)

    def __len__(self) -> int:
        return self.shape[0] if self.shape else 1

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in VALUES}

    def to_xarray(self) -> Any:
        """A Dataset of Dask arrays."""
        return as_dataset(self.to_dict(), self.arrangement, self.settings)

    def to_frame(self) -> Any:
        """A pandas frame, which computes the lines."""
        dataset = self.to_xarray().compute()
        return (dataset if self.shape else dataset.expand_dims("index")).to_dataframe()

    def __repr__(self) -> str:
        return f"Fits: shape {self.shape}, lazy, in {self.blocks.npartitions} Dask blocks"

    def _parts(
        self, count: int, values: Callable[[Fits], Any], dtype: Any = np.float64
    ) -> list[Any]:
        return [self._mapped(partial(_part, values, k), dtype) for k in range(count)]

    def _mapped(self, value: Callable[[Fits], Any], dtype: Any = np.float64) -> Any:
        meta = np.empty((0,) * len(self.chunks), dtype)
        return self.blocks.map_blocks(partial(_unboxed, value), chunks=self.chunks, meta=meta)


def fit_lazily(
    cube: Cube, settings: FitSettings, arrangement: Arrangement, fit: Callable[[Cube], SolvedLines]
) -> Any:
    """Gather each series into one block, and leave `fit` to run on each block."""
    import dask.array as da

    arrays = {k: v for k, v in cube.operands.items() if not isinstance(v, Column | str)}
    y = da.asarray(arrays["y"])
    if y.numblocks[-1] > 1:
        y = y.rechunk((*["auto"] * (y.ndim - 1), -1))
    request = replace(cube.request, x=None, y=None, weights=None, sigma=None)  # No data.
    blank = Cube(request, cube.operands | dict.fromkeys(arrays), cube.order)
    operands = [y if name == "y" else da.asarray(a).rechunk(y.chunks) for name, a in arrays.items()]
    blocks = da.map_blocks(
        partial(_fit_block, fit, blank, list(arrays)),
        *operands,
        drop_axis=y.ndim - 1,
        chunks=tuple((1,) * count for count in y.numblocks[:-1]),
        meta=np.empty((0,) * (y.ndim - 1), object),
    )
    return LazyFits(blocks, y.chunks[:-1], settings, arrangement)


def _fit_block(
    fit: Callable[[Cube], SolvedLines],
    blank: Cube,
    names: list[str],
    *arrays: Any,
    block_info: Any = None,
) -> Any:
    corner = tuple(start for start, _ in block_info[0]["array-location"])
    operands = blank.operands | dict(zip(names, arrays, strict=True))
    box = np.empty((1,) * (len(corner) - 1), object)
    with single_threaded():  # Dask already runs a task on each core.
        box[(0,) * box.ndim] = Fits(fit(replace(blank, operands=operands, corner=corner)))
    return box


def _unboxed(value: Callable[[Fits], Any], box: Any) -> Any:
    return np.array(value(box.flat[0]))


def _covariance(i: int, j: int, fits: Fits) -> Any:
    return fits.covariance[..., i, j]


def _part(values: Callable[[Fits], Any], index: int, fits: Fits) -> Any:
    return values(fits)[index]


def _each_one(new_point: dict[str, Any]) -> dict[str, Any]:
    return {name: _one(value) for name, value in new_point.items()}


def _one(value: Any) -> Any:
    if np.ndim(without_unit(value)[0]):
        raise InputError(say.ONE_X_ONLY())
    return value
