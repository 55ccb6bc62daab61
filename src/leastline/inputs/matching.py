"""Labelled values, put in the order of other labels: pandas' by index, and xarray's by name."""

from typing import TYPE_CHECKING, Any

import numpy as np

from leastline.errors import InputError
from leastline.inputs.convert import as_column, library
from leastline.inputs.labels import index_of
from leastline.inputs.ticks import times_of
from leastline.messages import many as say
from leastline.messages.text import listed

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr


def matched(values: Any, labels: Any, argument: str) -> tuple[Any, Any]:
    """A Series or DataArray, arranged to broadcast against `labels`, and the labels of the two.

    `labels` is a Series or DataArray too, or a bare array where there are none to match.
    """
    if library(values) == library(labels) == "xarray":
        return _by_dimension(values, labels, argument)
    if library(values) == library(labels) == "pandas" and labels.ndim == 2:
        return _by_margins(values, labels, argument), labels
    mine, theirs = (index_of(v) if v.ndim == 1 else None for v in (values, labels))
    if mine is None or theirs is None:
        raise InputError(say.NOTHING_TO_MATCH(argument=argument))
    return getattr(values, "iloc", values)[_places(mine, theirs, argument)], labels


def _by_margins(values: Any, labels: "pd.DataFrame", argument: str) -> Any:
    """A frame is matched both ways. A Series goes with the rows, or else with the columns."""
    if values.ndim == 2:
        rows, columns = (
            _places(*pair, argument) for pair in zip(values.axes, labels.axes, strict=True)
        )
        return values.iloc[rows, columns].to_numpy()
    fits = [len(values) == len(axis) and values.index.isin(axis).all() for axis in labels.axes]
    if all(fits):
        raise InputError(say.NOTHING_TO_MATCH(argument=argument))
    if fits[1]:
        return values.iloc[_places(values.index, labels.columns, argument)]
    rows = _places(values.index, labels.index, argument)
    column = as_column(values.iloc[rows], argument)
    return (column.floats() if column.kind == "number" else times_of(column))[:, None]


def _by_dimension(
    values: "xr.DataArray", labels: "xr.DataArray", argument: str
) -> tuple[np.ndarray, "xr.DataArray"]:
    """Dimensions that only the values have come first, as NumPy broadcasts."""
    for dim in (dim for dim in labels.dims if dim in values.dims):
        if dim in values.indexes and dim in labels.indexes:
            values = values.isel({dim: _places(values.indexes[dim], labels.indexes[dim], argument)})
        elif values.sizes[dim] != labels.sizes[dim]:
            raise InputError(say.DIFFERENT_COORDINATES(argument=argument))
    sizes = {dim: n for dim, n in values.sizes.items() if dim not in labels.dims} | {**labels.sizes}
    blank = type(labels)(np.broadcast_to(np.nan, tuple(sizes.values())), dims=tuple(sizes))
    theirs = labels.drop_vars(list(sizes.keys() - set(labels.dims)), errors="ignore").coords
    both = blank.assign_coords(values.coords).assign_coords(theirs)
    return values.variable.set_dims(tuple(sizes)).to_numpy(), both


def _places(index: "pd.Index", wanted: "pd.Index", argument: str) -> Any:
    """Where each wanted label stands in the index, which must hold just those, once each."""
    if index.nlevels > 1 and set(index.names) == set(wanted.names) and None not in index.names:
        index = index.reorder_levels(wanted.names)
    if index.equals(wanted):
        return np.arange(len(index))
    odd = index[index.duplicated()]
    if not len(odd):
        places = index.to_flat_index().get_indexer(wanted.to_flat_index())
        odd = [*index.delete(places[places >= 0])[:5], *wanted[places < 0][:5]]
        if not odd:
            return places
    raise InputError(say.UNMATCHED_LABELS(argument=argument, labels=listed(list(odd), 5)))
