"""How the values of many lines are laid out for the caller."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.errors import InputError
from leastline.inputs.column import Column
from leastline.inputs.frames import Values
from leastline.inputs.group_keys import Key
from leastline.kernels.pool import in_parallel, spans
from leastline.messages import many as say
from leastline.results.fit_settings import FitSettings


@dataclass(frozen=True)
class Trailing:
    """What tells windows apart for a person."""

    window: object  # As the caller gave it.
    clock: Column  # Each row's time: `on`, or else x before any logarithm.
    keys: tuple[Key, ...] = ()  # Each row's group.


@dataclass(frozen=True)
class Arrangement:
    """Where the caller expects each column of the table."""

    shape: tuple[int, ...]
    library: str = ""
    keys: tuple[Key, ...] = ()
    places: NDArray[np.int64] | None = None  # Each line's column, unless they are in order.
    axes: tuple[int, ...] | None = None  # An array's axes, slowest in the table first.
    labels: Any = None  # The pandas Series or xarray DataArray with the lines' labels.
    trailing: Trailing | None = None  # For windows.

    def of(self, row: np.ndarray) -> np.ndarray:
        row = row[: math.prod(self.shape)]
        if self.axes is None:
            return row if self.places is None else _gathered(row, self.places)
        stored = row.reshape([self.shape[axis] for axis in self.axes])
        return stored.transpose(np.argsort(self.axes))

    def names(self) -> dict[str, Values]:
        """The columns that tell the lines apart in a frame, where their order does not."""
        if len(self.shape) > 1:
            return {f"axis_{k}": at.ravel() for k, at in enumerate(np.indices(self.shape))}
        return {key.name: key.plain() for key in self.keys}


def as_dataset(
    values: Mapping[str, object], arrangement: Arrangement, settings: FitSettings
) -> Any:
    import xarray as xr

    if arrangement.axes is None and not hasattr(arrangement.labels, "dims"):
        raise InputError(say.NOT_FROM_XARRAY())
    dims = getattr(arrangement.labels, "dims", [f"dim_{k}" for k in range(len(arrangement.shape))])
    coords = getattr(arrangement.labels, "coords", {})
    taken = {*dims, *coords}
    notes = {"per": settings.per, "stderr": settings.method.stderr, "log": settings.form.log}
    return xr.Dataset(
        {f"{name}_value" if name in taken else name: (dims, a) for name, a in values.items()},
        coords,
        {name: note for name, note in notes.items() if note},
    )


def _gathered(values: np.ndarray, places: NDArray[np.int64]) -> np.ndarray:
    out = np.empty_like(values)
    in_parallel(lambda i: values.take(places[i], out=out[i], mode="clip"), spans(len(out), 1 << 18))
    return out
