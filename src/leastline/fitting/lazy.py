"""`LazyFits`: `fit_along` on a Dask array. Nothing is computed until Dask is asked to."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import DTypeLike

from leastline.inputs.column import ALL, Column, Floats
from leastline.inputs.cubes import Box, Cube
from leastline.inputs.formulas.derived import parse_derived
from leastline.inputs.keywords import check_count, check_level
from leastline.inputs.labels import labelled
from leastline.inputs.queries import Query
from leastline.kernels.pool import single_threaded
from leastline.results.answers import Crossing, Inverse
from leastline.results.arrangement import Arrangement, as_dataset, with_units
from leastline.results.derived_quantity import DERIVED
from leastline.results.fit import COUNTS, VALUES, Fit
from leastline.results.fit_settings import FitSettings
from leastline.results.fits import Fits, solved_lines
from leastline.results.inference import ConfInt, Interval, Uncertainty
from leastline.results.keyed import Keyed
from leastline.results.line_table import LineTable
from leastline.results.solved import OfRows, SolvedLines

if TYPE_CHECKING:
    from dask.array import Array

_ARRAYS = (*VALUES, "intercept_tvalue", "intercept_pvalue")
_COMPUTING = ("summary", "records")  # These need all the lines in memory.

Solve = Callable[[Cube], SolvedLines]
BlockInfo = dict[int | None, dict[str, list[tuple[int, int]]]]  # As Dask's `map_blocks` gives it.


@dataclass(frozen=True)
class _LazyQuantity:
    name: str
    unit: str | None
    level: float
    value: "Array"
    stderr: "Array"
    low: "Array"
    high: "Array"
    pvalue: "Array"


@Fits.register
@dataclass(frozen=True, eq=False, repr=False)
class LazyFits(Keyed):
    """`Fits` whose values are Dask arrays. Compute several together, as `to_xarray` allows."""

    _blank: Cube  # With None for each of `_operands`.
    _operands: dict[str, "Array"]  # Time is the last axis, and in one chunk.
    _solve: Solve
    _fitted_as: FitSettings
    _laid_out: Arrangement
    _y_labels: object  # y itself, if it is a DataArray.
    _with_rows: bool = False  # Whether each block of lines holds on to its block of y.

    def __getattr__(self, name: str) -> object:
        if name in _COMPUTING:
            return lambda *given, **named: getattr(self._in_memory, name)(*given, **named)
        if name not in _ARRAYS:
            raise AttributeError(name)
        return self._mapped(attrgetter(name), np.int64 if name in COUNTS else np.float64)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *_ARRAYS, *_COMPUTING]

    @property
    def lags(self) -> "Array | None":
        return self._mapped(attrgetter("lags"), np.int64) if self.stderr == "newey-west" else None

    @property
    def covariance(self) -> "Array":
        import dask.array as da

        def entry(i: int, j: int) -> "Array":
            return self._mapped(lambda fits: fits.covariance[..., i, j])

        return da.stack([da.stack([entry(i, 0), entry(i, 1)], axis=-1) for i in (0, 1)], axis=-2)

    @property
    def fitted(self) -> object:
        return self._like_y("fitted")

    @property
    def residuals(self) -> object:
        return self._like_y("residual")

    def predict(self, x: object) -> object:
        return self._answers(Fits.predict, self._query("x", x), {"fitted": np.float64})[0]

    def confidence_band(self, x: object, level: float = 0.95) -> Interval[object]:
        check_level("level", level)
        band = partial(Fits.confidence_band, level=level)
        return Interval(*self._answers(band, self._query("x", x), _ENDS))

    def prediction_band(
        self, x: object, level: float = 0.95, *, weights: object = None, sigma: object = None
    ) -> Interval[object]:
        check_level("level", level)
        band, asked = partial(Fits.prediction_band, level=level), self._query("x", x)
        return Interval(*self._answers(band, asked, _ENDS, self._new_weight(asked, weights, sigma)))

    def inverse(
        self,
        y: object,
        level: float = 0.95,
        replicates: int = 1,
        *,
        weights: object = None,
        sigma: object = None,
    ) -> Inverse[object]:
        check_level("level", level)
        check_count("replicates", replicates, 1)
        parts = dict.fromkeys(Inverse._fields, self._x_dtype) | {"unbounded": "bool"}
        asked = self._query("y", y)
        solve = partial(Fits.inverse, level=level, replicates=replicates)
        *ends, flags = self._answers(solve, asked, parts, self._new_weight(asked, weights, sigma))
        result = Inverse(*ends)
        result.unbounded = flags
        return result

    def crossing(self, y: object, level: float = 0.95) -> Crossing[object]:
        check_level("level", level)
        parts = dict.fromkeys((*Crossing._fields, "onset"), self._x_dtype)
        parts |= {"ahead": "bool", "behind": "bool"}
        lines = replace(self, _with_rows=True)
        answers = lines._answers(partial(Fits.crossing, level=level), self._query("y", y), parts)
        result = Crossing(*answers[:3])
        result.onset, result.ahead, result.behind = answers[3:]
        return result

    def derive(self, formula: str, level: float = 0.95) -> _LazyQuantity:
        check_level("level", level)
        quantity = parse_derived(formula)

        def part(name: str) -> "Array":
            return self._mapped(lambda fits: getattr(fits.derive(formula, level), name))

        return _LazyQuantity(quantity.name, quantity.unit, level, *map(part, DERIVED))

    def conf_int(self, level: float = 0.95) -> ConfInt["Array"]:
        check_level("level", level)

        def end(coefficient: int, side: int) -> "Array":
            return self._mapped(lambda fits: fits.conf_int(level)[coefficient][side])

        return ConfInt._make(Interval(end(k, 0), end(k, 1)) for k in (0, 1))

    def items(self) -> Iterator[tuple[Hashable, Fit]]:
        """As for `Fits`, but in the order of Dask's blocks, each of which is computed once."""
        for _, box in self._boxes():
            for place, fit in Fits(self._lines_in(box)).items():
                key = tuple(np.add(cast(int, place), [part.start for part in box]).tolist())
                yield key[0] if len(key) == 1 else key, fit

    def to_dict(self) -> dict[str, "Array"]:
        return {name: getattr(self, name) for name in VALUES}

    def to_xarray(self) -> Any:
        """A Dataset of Dask arrays."""
        return as_dataset(self.to_dict(), self._arrangement, self._settings)

    def to_frame(self) -> Any:
        """A pandas frame, which computes the lines."""
        dataset = self.to_xarray().compute()
        return (dataset if self.shape else dataset.expand_dims("index")).to_dataframe()

    def __repr__(self) -> str:
        return f"Fits: shape {self.shape}, lazy, in {self._blocks.npartitions} Dask blocks"

    def _repr_html_(self) -> str:
        return f"<pre>{self!r}</pre>"

    @property
    def _settings(self) -> FitSettings:
        return self._fitted_as

    @property
    def _arrangement(self) -> Arrangement:
        return self._laid_out

    @property
    def _x_dtype(self) -> DTypeLike:
        return self._settings.as_given_x(np.empty(0)).dtype

    @property
    def _chunks(self) -> tuple[tuple[int, ...], ...]:
        return tuple(self._operands["y"].chunks[:-1])

    @cached_property
    def _blocks(self) -> "Array":
        """A Dask array that holds one `Fits` in each block."""
        import dask.array as da

        return da.map_blocks(
            partial(_fit_block, self._solve, self._blank, rows=self._with_rows),
            *self._operands.values(),
            drop_axis=len(self.shape),
            chunks=tuple((1,) * len(sizes) for sizes in self._chunks),
            meta=np.empty((0,) * len(self.shape), object),
        )

    @cached_property
    def _in_memory(self) -> Fits:
        """All the lines, computed and in one table. They have no rows."""
        blocks, count = np.asarray(self._blocks.compute()), len(self)
        first, numbers = solved_lines(blocks.flat[0]), np.arange(count).reshape(self.shape)
        table, robust = LineTable(np.empty((len(first.table.values), count))), np.empty((4, count))
        for index, box in self._boxes():
            part, lines = solved_lines(blocks[index]), numbers[box].ravel().tolist()
            table.values[:, lines] = part.table.values[:, : len(lines)]
            table.roots |= {lines[k]: pair for k, pair in part.table.roots.items()}
            table.infinite |= {lines[k] for k in part.table.infinite}
            if part.robust is not None:
                robust[:, lines] = np.reshape(np.broadcast_arrays(*part.robust), (4, -1))
        errors = first.robust and Uncertainty(*robust.reshape(4, *self.shape))
        return Fits(SolvedLines(self._settings, self._arrangement, table, robust=errors))

    def _boxes(self) -> Iterator[tuple[tuple[int, ...], Box]]:
        """Each block's index, and the lines that it holds."""
        edges = [np.cumsum([0, *sizes]).tolist() for sizes in self._chunks]
        for index in np.ndindex(*map(len, self._chunks)):
            yield index, tuple(slice(e[i], e[i + 1]) for e, i in zip(edges, index, strict=True))

    def _lines_in(self, box: Box) -> SolvedLines:
        import dask

        (arrays,) = dask.compute({name: array[box] for name, array in self._operands.items()})
        corner = (*(part.start for part in box), 0)
        return self._solve(
            replace(self._blank, operands=self._blank.operands | arrays, corner=corner)
        )

    def _refit(self, line: int) -> Fit:
        box = tuple(slice(int(i), int(i) + 1) for i in np.unravel_index(line, self.shape))
        return self._lines_in(box).refit(0)

    def _like_y(self, name: OfRows) -> object:
        import dask.array as da

        y = self._operands["y"]
        values = da.map_blocks(
            partial(_at_rows, name, self._blank),
            *self._operands.values(),
            self._blocks[..., None],
            chunks=y.chunks,
            meta=np.empty((0,) * y.ndim),
        )
        values = values.transpose(np.argsort(self._blank.order).tolist())
        return with_units(labelled(values, self._y_labels, name), self._arrangement, self._settings)

    def _mapped(self, value: Callable[[Fits], object], dtype: DTypeLike = np.float64) -> "Array":
        meta = np.empty((0,) * len(self.shape), dtype)
        return self._blocks.map_blocks(partial(_unboxed, value), chunks=self._chunks, meta=meta)

    def _answers(
        self,
        method: Callable[..., object],
        asked: Query,
        parts: Mapping[str, DTypeLike],
        weight: Query | str | None = None,
    ) -> list[object]:
        """Each part of what a method of `Fits` gives, block by block."""
        shapes = [query.shape for query in (asked, weight) if isinstance(query, Query)]
        shape = np.broadcast_shapes(self.shape, *shapes)
        added = len(shape) - len(self.shape)
        own = zip(self._chunks, shape[added:], strict=True)
        chunks = [(n,) for n in shape[:added]] + [c if sum(c) == n else (n,) for c, n in own]
        new = {str(self.weighting): _held(weight)} if self.weighting and weight else {}
        answers = (
            self._blocks.map_blocks(
                partial(_answer_block, method, part, _held(asked), new),
                new_axis=list(range(added)) or None,
                chunks=tuple(chunks),
                meta=np.empty((0,) * len(shape), dtype),
            )
            for part, dtype in parts.items()
        )
        return [labelled(a, asked.labels, name) for a, name in zip(answers, parts, strict=True)]


_ENDS = {"low": np.float64, "high": np.float64}


def fit_lazily(cube: Cube, settings: FitSettings, arrangement: Arrangement, fit: Solve) -> LazyFits:
    """Gather each series into one block, and leave `fit` to run on each block."""
    import dask.array as da

    arrays = {k: v for k, v in cube.operands.items() if not isinstance(v, Column | str)}
    y = da.asarray(arrays["y"])
    if y.numblocks[-1] > 1:
        y = y.rechunk((*["auto"] * (y.ndim - 1), -1))
    request = replace(cube.request, x=None, y=None, weights=None, sigma=None)  # No data.
    # The caller may change an x or weights in memory before the lines are computed.
    own = {k: v.rearranged(np.copy) for k, v in cube.operands.items() if isinstance(v, Column)}
    blank = Cube(request, cube.operands | own | dict.fromkeys(arrays), cube.order, units=cube.units)
    operands = {k: y if k == "y" else da.asarray(a).rechunk(y.chunks) for k, a in arrays.items()}
    labels = cube.request.y if hasattr(cube.request.y, "dims") else None
    return LazyFits(blank, operands, fit, settings, arrangement, labels)


def _cube_of(blank: Cube, arrays: Sequence[np.ndarray], block_info: BlockInfo) -> Cube:
    """A block's arrays in the places that are blank."""
    names = [name for name, operand in blank.operands.items() if operand is None]
    corner = tuple(start for start, _ in block_info[0]["array-location"])
    return replace(
        blank, operands=blank.operands | dict(zip(names, arrays, strict=True)), corner=corner
    )


def _fit_block(
    fit: Solve, blank: Cube, *arrays: np.ndarray, rows: bool, block_info: BlockInfo
) -> np.ndarray:
    with single_threaded():  # Dask already runs a task on each core.
        lines = fit(_cube_of(blank, arrays, block_info))
    bare = SolvedLines(lines.settings, lines.arrangement, lines.table, robust=lines.robust)
    box = np.empty((1,) * len(lines.arrangement.shape), object)
    box[(0,) * box.ndim] = Fits(lines if rows else bare)
    return box


def _unboxed(value: Callable[[Fits], object], box: np.ndarray) -> np.ndarray:
    return np.array(value(box.flat[0]))


def _at_rows(name: OfRows, blank: Cube, *given: np.ndarray, block_info: BlockInfo) -> Floats:
    *arrays, box = given
    with single_threaded():
        return solved_lines(box.flat[0]).at_cube(name, _cube_of(blank, arrays, block_info))


def _held(asked: Query | str) -> Query | str:
    """Just the values, to send to workers."""
    return asked if isinstance(asked, str) else Query(asked.column.taken(ALL), asked.shape)


def _answer_block(
    method: Callable[..., object],
    part: str,
    asked: Query | str,
    new: dict[str, Query | str],
    box: np.ndarray,
    block_info: BlockInfo,
) -> np.ndarray:
    spans = [slice(*ends) for ends in block_info[None]["array-location"]]

    def cut(query: Query | str) -> Query | str:
        if isinstance(query, str):
            return query
        own = zip(spans[len(spans) - len(query.shape) :], query.shape, strict=True)
        rows = np.arange(query.column.length).reshape(query.shape)
        rows = rows[tuple(ALL if size == 1 else span for span, size in own)]
        return Query(query.column.taken(rows.ravel()), rows.shape)

    with single_threaded():
        answer = method(box.flat[0], cut(asked), **{k: cut(v) for k, v in new.items()})
    values = answer if isinstance(answer, np.ndarray) else getattr(answer, part)
    return np.array(np.broadcast_to(values, [span.stop - span.start for span in spans]))
