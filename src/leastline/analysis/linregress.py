"""`linregress`: SciPy's function of that name, with exact answers."""

import math
import warnings
from numbers import Number
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from leastline.errors import InputError, NoLineError
from leastline.exact.line import Line
from leastline.exact.rounding import quotient, quotient_root
from leastline.fitting.accumulate import totals_of
from leastline.inputs.column import Floats
from leastline.inputs.convert import broadcast
from leastline.inputs.keywords import check_choice
from leastline.inputs.objects import is_missing
from leastline.inputs.request import Request
from leastline.messages import analysis as say
from leastline.messages import many
from leastline.results.inference import Values, lower_tail

type _Value = Any  # A float or an array, as the arguments' shapes decide.
_Lines = tuple[tuple[Values, ...], int | np.ndarray, int | np.ndarray]  # Values, n and dropped.

_NO_LINE = (math.nan,) * 6


class SmallSampleWarning(RuntimeWarning):
    """A sample has under two points."""


class _Five(NamedTuple):
    slope: _Value
    intercept: _Value
    rvalue: _Value
    pvalue: _Value
    stderr: _Value


class LinregressResult(_Five):
    """Unpacks as five values, as SciPy's does. `intercept_stderr` is an attribute only."""

    intercept_stderr: _Value

    @classmethod
    def of(cls, *six: Values) -> Self:
        result = cls(*six[:5])
        result.intercept_stderr = six[5]
        return result

    def _asdict(self) -> dict[str, Values]:
        return super()._asdict() | {"intercept_stderr": self.intercept_stderr}

    def __repr__(self) -> str:
        return f"LinregressResult({', '.join(f'{k}={v!r}' for k, v in self._asdict().items())})"


def linregress(
    x: object,
    y: object,
    alternative: str = "two-sided",
    *,
    axis: int | tuple[int, ...] | None = 0,
    nan_policy: str = "propagate",
    keepdims: bool = False,
) -> LinregressResult:
    """A drop-in for `scipy.stats.linregress`, with its arguments, result and edge cases.

    >>> slope, intercept, r, p, stderr = linregress([1, 2, 3], [2, 3, 5])
    >>> float(slope)
    1.5
    """
    if alternative not in ("two-sided", "less", "greater"):
        raise InputError(say.BAD_ALTERNATIVE())
    check_choice("nan_policy", nan_policy, ("propagate", "omit", "raise"))
    x, y, kept_shape = _along_last_axis(x, y, axis)
    values, n, dropped = _one_line(x, y) if y.ndim == 1 else _many_lines(x, y)
    slope, intercept, r, t, stderr, intercept_stderr = values

    spoilt: bool | np.ndarray = False
    if nan_policy != "omit" and (dropped if y.ndim == 1 else np.any(dropped)):
        spoilt = _has_nan(x) | _has_nan(y)
        if nan_policy == "raise" and np.any(spoilt):
            raise InputError(say.CONTAINS_NAN())
    if alternative == "two-sided":
        p = 2 * lower_tail(-np.abs(t), n - 2)
    else:
        p = lower_tail(t if alternative == "less" else -t, n - 2)
    results = np.array([slope, intercept, r, p, stderr, intercept_stderr], float)
    if spoilt is not False or y.ndim > 1 or p != p:
        _as_scipy_does(results, np.asarray(n), np.asarray(spoilt))
    results = results.reshape(6, *kept_shape) if keepdims else results
    return LinregressResult.of(*map(results.__getitem__, range(6)))


def _along_last_axis(
    x: object, y: object, axis: int | tuple[int, ...] | None
) -> tuple[np.ndarray, np.ndarray, tuple[int, ...]]:
    """x and y of one shape with each sample along the last axis, and the shape for `keepdims`."""
    x, y = _as_array(x, "x"), _as_array(y, "y")
    if x.ndim == 1 and x.shape == y.shape and axis in (0, -1, None):
        return x, y, (1,)
    ndim = max(x.ndim, y.ndim, 1)
    if axis is None:
        x, y = x.ravel(), y.ravel()
    try:
        shape = np.broadcast_shapes(x.shape, y.shape, (1,))
    except ValueError:
        raise InputError(say.INCOMPATIBLE_SHAPES(x=x.shape, y=y.shape)) from None
    axes = normalize_axis_tuple(0 if axis is None else axis, len(shape))
    others = [k for k in range(len(shape)) if k not in axes]
    flat = (*(shape[k] for k in others), math.prod(shape[k] for k in axes))
    x, y = (broadcast(v, shape).transpose(*others, *axes).reshape(flat) for v in (x, y))
    kept = tuple(1 if k in axes else size for k, size in enumerate(shape))
    return x, y, (1,) * ndim if axis is None else kept


def _as_array(values: object, argument: str) -> np.ndarray:
    try:
        array = values if isinstance(values, np.ma.MaskedArray) else np.asarray(values)
    except TypeError, ValueError:
        array = None
    if array is not None and array.dtype.kind != "O":
        return array
    if array is None or not (array.ndim or isinstance(array.item(), Number)):
        raise InputError(many.NOT_AN_ARRAY(argument=argument, found=type(values).__name__))
    filled = np.frompyfunc(lambda value: math.nan if is_missing(value) else value, 1, 1)(array)
    return np.asanyarray(filled, object)


def _one_line(x: np.ndarray, y: np.ndarray) -> _Lines:
    """Read off the exact line itself, since a `Fit` around it would add a tenth to a small call."""
    points = Request(x, y).points(None)
    try:
        totals = totals_of(points)
    except InputError:  # An infinite value, which spoils the line only if its row is used.
        values, n, dropped = _many_lines(x[np.newaxis], y[np.newaxis])
        return tuple(np.take(value, 0) for value in values), np.take(n, 0), np.take(dropped, 0)
    try:
        line = Line(totals)
    except NoLineError:
        return _NO_LINE, totals.n, totals.dropped
    slope, intercept = quotient(*line.slope_ratio), quotient(*line.intercept_ratio)
    variances = line.variances(line.variance_ratio)
    errors = quotient_root(*variances.slope), quotient_root(*variances.intercept)
    return (slope, intercept, line.r(), line.t(variances.slope), *errors), totals.n, totals.dropped


def _many_lines(x: np.ndarray, y: np.ndarray) -> _Lines:
    from leastline.fitting.along import fit_along

    fits = fit_along(x, y, -1)
    errors = fits.slope_stderr, fits.intercept_stderr
    return (fits.slope, fits.intercept, fits.r, fits.tvalue, *errors), fits.n, fits.dropped


def _has_nan(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.ma.filled(values != values, fill_value=False).any(axis=-1))


def _as_scipy_does(results: Floats, n: np.ndarray, spoilt: np.ndarray) -> None:
    """Replace what leastline leaves undefined by SciPy's conventions, in place."""
    if ((n < 2) & ~spoilt).any():
        warnings.warn(say.TOO_SMALL.en, SmallSampleWarning, stacklevel=3)
    results[4:] = np.where(np.isnan(results[2]), np.nan, results[4:])
    results[:] = np.where(spoilt, np.nan, results)
