"""How the values of many lines are laid out for the caller."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.errors import InputError
from leastline.inputs.column import ALL, Column
from leastline.inputs.convert import library
from leastline.inputs.frames import Values, as_frame
from leastline.inputs.group_keys import Key
from leastline.inputs.kept import Kept
from leastline.inputs.wide import Margins
from leastline.kernels.pool import in_parallel, spans
from leastline.messages import many as say
from leastline.results.fit import COUNTS
from leastline.results.fit_settings import FitSettings


@dataclass(eq=False)
class Trailing:
    """What tells windows apart for a person."""

    window: object  # As the caller gave it.
    row_clock: Column  # Each row's time: `on`, an index of times, or else x before any logarithm.
    row_keys: tuple[Key, ...] = ()  # Each row's group.
    margins: Margins | None = None  # For a wide y, which has a line for each row and column.
    kept: Kept | None = None

    @property
    def width(self) -> int:
        return 1 if self.margins is None else len(self.margins.names)

    @cached_property
    def rows(self) -> np.ndarray:
        """Each line's row, from 0."""
        return np.arange(self.row_clock.length).repeat(self.width)

    def input_rows(self, lines: Sequence[int] | slice = ALL) -> np.ndarray:
        """The same for some lines, counting the rows that `where` left out too."""
        rows = self.rows[lines] if isinstance(lines, slice) else np.array(lines, int) // self.width
        return rows if self.kept is None else self.kept.indexes[rows]

    @cached_property
    def clock(self) -> Column:
        return self.row_clock if self.margins is None else self.row_clock.taken(self.rows)

    @cached_property
    def keys(self) -> tuple[Key, ...]:
        if self.margins is None:
            return self.row_keys
        picks = [(key, self.rows) for key in self.row_keys]
        picks.append((self.margins.key, np.tile(np.arange(self.width), self.margins.length)))
        return tuple(key.holding(key.fetch(ALL)[at]) for key, at in picks)


@dataclass(slots=True, eq=False)
class Arrangement:
    """Where the caller expects each column of the table."""

    shape: tuple[int, ...]
    library: str = ""
    keys: tuple[Key, ...] = ()
    places: NDArray[np.int64] | None = None  # Each line's column, unless they are in order.
    axes: tuple[int, ...] | None = None  # An array's axes, slowest in the table first.
    labels: Any = None  # The pandas Series or xarray DataArray with the lines' labels.
    trailing: Trailing | None = None  # For windows.
    unit_texts: tuple[str | None, str | None] = (None, None)  # Of x and y, for attributes.

    @property
    def margins(self) -> Margins | None:
        """For the windows of a wide y."""
        return self.trailing.margins if self.trailing else None

    def of(self, row: np.ndarray) -> np.ndarray:
        row = row[: math.prod(self.shape)]
        row = row if self.places is None else _gathered(row, self.places)
        if self.axes in (None, (0,)):
            return row
        stored = row.reshape([self.shape[axis] for axis in self.axes])
        return stored.transpose(np.argsort(self.axes))

    def names(self) -> dict[str, Values]:
        """The columns that tell the lines apart in a frame, where their order does not."""
        if self.trailing is not None and self.margins is not None:
            return {
                "row": self.trailing.input_rows(),
                self.margins.key.name: self.trailing.keys[-1].plain(),
            }
        if len(self.shape) > 1:
            return {f"axis_{k}": at.ravel() for k, at in enumerate(np.indices(self.shape))}
        return {key.name: key.plain() for key in self.keys}


def as_table(values: Mapping[str, np.ndarray], arrangement: Arrangement) -> Any:
    """A row for each line. In pandas, windows of a wide y are indexed as `stack` would have it."""
    columns, margins = {name: array.ravel() for name, array in values.items()}, arrangement.margins
    if margins is not None and margins.index is not None:
        import pandas as pd

        rows, names = margins.index.repeat(len(margins.names)), pd.Index(margins.names)
        both = rows, names[np.tile(np.arange(len(names)), margins.length)]
        levels = [index.get_level_values(k) for index in both for k in range(index.nlevels)]
        return pd.DataFrame(columns, pd.MultiIndex.from_arrays(levels))
    names = {f"{n}_key" if n in columns else n: key for n, key in arrangement.names().items()}
    return as_frame(names | columns, arrangement.library, arrangement.labels, COUNTS)


def with_units(values: Any, arrangement: Arrangement, settings: FitSettings) -> Any:
    """Fitted values or residuals, with their `units` if they are a DataArray."""
    if library(values) == "xarray":
        values.attrs = _unit_attributes(arrangement.unit_texts, settings).get(values.name, {})
    return values


def _unit_attributes(
    texts: tuple[str | None, str | None], settings: FitSettings
) -> dict[str, dict[str, str]]:
    """The `units` of each value for which they are certain, as UDUNITS writes them."""
    log, weighting = settings.form.log or "", settings.form.weighting
    x, y = "1" if "x" in log else settings.per or texts[0], "1" if "y" in log else texts[1]
    units = {"fitted": texts[1], "residual": y}
    if weighting is None:
        units |= {"residual_std": y, "rss": y and _powers((y, "2"))}
    units |= dict.fromkeys(("intercept", "intercept_stderr"), y)
    units |= dict.fromkeys(("slope", "slope_stderr"), x and y and _powers((y, ""), (x, "-1")))
    return {name: {"units": unit} for name, unit in units.items() if unit}


def _powers(*factors: tuple[str, str]) -> str:
    def raised(unit: str, power: str) -> str:
        simple = re.fullmatch(r"[^\W\d]+" if power else r"[^/]+", unit)
        return (unit if simple else f"({unit})") + power

    return " ".join(raised(*factor) for factor in factors if factor[0] != "1") or "1"


def as_dataset(
    values: Mapping[str, object], arrangement: Arrangement, settings: FitSettings
) -> Any:
    import xarray as xr

    if (arrangement.axes is None or arrangement.trailing) and not hasattr(
        arrangement.labels, "dims"
    ):
        raise InputError(say.NOT_FROM_XARRAY())
    dims = getattr(arrangement.labels, "dims", [f"dim_{k}" for k in range(len(arrangement.shape))])
    keys = {key.name: (dims, key.to_numpy()) for key in arrangement.keys}
    coords = getattr(arrangement.labels, "coords", keys)
    taken = {*dims, *coords}
    notes: dict[str, str | None] = {
        "per": settings.per,
        "stderr": settings.stderr,
        "log": settings.form.log,
    }
    notes["calendar"] = settings.form.calendar
    units = _unit_attributes(arrangement.unit_texts, settings)
    return xr.Dataset(
        {
            f"{name}_value" if name in taken else name: (dims, array, units.get(name))
            for name, array in values.items()
        },
        coords,
        {name: note for name, note in notes.items() if note},
    )


def _gathered(values: np.ndarray, places: NDArray[np.int64]) -> np.ndarray:
    out = np.empty_like(values)
    in_parallel(lambda i: values.take(places[i], out=out[i], mode="clip"), spans(len(out), 1 << 18))
    return out
