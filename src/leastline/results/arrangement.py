"""How many lines were fitted, and how their values are laid out for the caller."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.errors import InputError
from leastline.exact.sums import Form
from leastline.exact.table import Rules
from leastline.inputs.keys import Key
from leastline.inputs.times import Per
from leastline.inputs.units import NO_UNITS, Units
from leastline.kernels.pool import spans, spread
from leastline.messages import many as say
from leastline.results.robust import CLASSICAL, Method


@dataclass(frozen=True)
class Setting:
    """How the lines were fitted."""

    rules: Rules
    form: Form
    tick: Fraction  # The days in one stored unit of x, if it is a time.
    per: Per | None
    x_name: str | None = None
    y_name: str | None = None
    zone: str | None = None
    method: Method = CLASSICAL
    units: Units = NO_UNITS
    headers: tuple[str | None, str | None] = (None, None)


@dataclass(frozen=True)
class Arrangement:
    """Where the caller expects each column of the table."""

    shape: tuple[int, ...]
    library: str = ""
    keys: tuple[Key, ...] = ()
    places: NDArray[np.int64] | None = None  # Each line's column, unless they are in order.
    axes: tuple[int, ...] | None = None  # An array's axes, slowest in the table first.
    labels: Any = None  # The pandas Series or xarray DataArray with the lines' labels.

    def of(self, row: NDArray[Any]) -> NDArray[Any]:
        row = row[: math.prod(self.shape)]
        if self.axes is None:
            return row if self.places is None else _gathered(row, self.places)
        stored = row.reshape([self.shape[axis] for axis in self.axes])
        return stored.transpose(np.argsort(self.axes))


def as_dataset(values: dict[str, Any], arrangement: Arrangement, setting: Setting) -> Any:
    import xarray as xr

    if arrangement.axes is None and not hasattr(arrangement.labels, "dims"):
        raise InputError(say.NOT_FROM_XARRAY())
    dims = getattr(arrangement.labels, "dims", [f"dim_{k}" for k in range(len(arrangement.shape))])
    coords = getattr(arrangement.labels, "coords", {})
    taken = {*dims, *coords}
    notes = {"per": setting.per, "stderr": setting.method.stderr, "log": setting.form.log}
    return xr.Dataset(
        {f"{name}_value" if name in taken else name: (dims, a) for name, a in values.items()},
        coords,
        {name: note for name, note in notes.items() if note},
    )


def _gathered(values: NDArray[Any], places: NDArray[np.int64]) -> NDArray[Any]:
    out = np.empty_like(values)
    spread(lambda i: values.take(places[i], out=out[i], mode="clip"), spans(len(out), 1 << 18))
    return out
