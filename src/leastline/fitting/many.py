"""What the fits of groups, series and windows share."""

from dataclasses import replace
from typing import Any

import numpy as np

from leastline.exact.sums import Form
from leastline.exact.table import Rules, Table
from leastline.fitting.sums import time_unit
from leastline.inputs.column import Column, Floats, joined
from leastline.inputs.keys import Key, joined_keys, key_names, keys_of
from leastline.inputs.numbering import Codes
from leastline.inputs.points import Piece, Points, concatenated
from leastline.inputs.request import Request, column_of
from leastline.inputs.times import Per, in_units
from leastline.inputs.units import NO_UNITS, Units
from leastline.kernels import layout
from leastline.results.arrangement import Setting
from leastline.results.fits import Fits
from leastline.results.inference import Spread
from leastline.results.robust import CLASSICAL, Method, Series, robust_spread


def setting_of(
    request: Request,
    x: Column,
    y_name: str | None,
    through_origin: bool,
    per: Per,
    method: Method = CLASSICAL,
    least: int = 1,
    units: Units = NO_UNITS,
) -> Setting:
    unit = time_unit(x.kind, per)
    rules = Rules(bool(through_origin), in_units(x, unit), int(least))
    form = Form(x.kind, request.weighting, request.log)
    headers = request.headers(x.name, y_name)
    return Setting(rules, form, x.tick, unit, x.name, y_name, x.zone, method, units, headers)


def in_memory(request: Request, by: Any, on: Any = None) -> tuple[Points, list[Key], Column | None]:
    """All the rows at once, with their keys and times, even if they come as a stream."""
    extra = ({} if by is None else key_names(by)) | ({} if on is None else {"on": on})
    parts = [
        (
            points,
            [] if by is None else keys_of(by, table, points.anchor),
            None if on is None else column_of(on, "on", table, points.y.locate),
        )
        for points, table in request.batches(extra)
    ]
    points, keys, times = zip(*parts, strict=True)
    whole = times[0] if on is None or len(times) == 1 else joined(list(times))
    return concatenated(list(points)), joined_keys(keys), whole


def read_checked(points: Points, rows: slice) -> Piece:
    """Rows for a kernel. An infinite x or y is let through, since it undoes only its own line."""
    piece = points.read(rows)
    if points.w is not None or points.refuse_missing:
        points.check(piece, rows, infinite=False)
    return piece


def lows_once_wide(wide: list[bool], *pairs: Any) -> list[Floats | None]:
    """Each pair's low parts. Once an origin may have one, kernels need them even if they are 0."""
    for k, (_, low) in enumerate(pairs):
        wide[k] |= low is not None
    return [
        np.zeros_like(high) if low is None and needed else low
        for (high, low), needed in zip(pairs, wide, strict=True)
    ]


def needs_exact_sums(points: Points) -> bool:
    """Whether the values are more than double-double kernels can take in."""
    if any(column.rational for column in points.columns):
        return True
    w = points.w
    integers = w is not None and w.fetch(slice(0))[0].dtype.kind in "iu"
    return integers and w is not None and w.read()[1] is not None


def group_order(codes: Codes, count: int) -> tuple[Any, Any]:
    """Each row's place after a stable sort by code (None if it is sorted), and where codes end."""
    if (codes[1:] >= codes[:-1]).all():
        return None, np.searchsorted(codes, np.arange(count, dtype=codes.dtype), side="right")
    places = np.empty(len(codes), np.int64)
    if len(codes) <= 10_000:
        places[np.argsort(codes, kind="stable")] = np.arange(len(codes))
        return places, np.cumsum(np.bincount(codes, minlength=count))
    from leastline.kernels.codes import sorted_places

    return places, sorted_places(codes, count, places)


def inverse_order(places: Any) -> Any:
    """The row at each place."""
    order = np.empty_like(places)
    order[places] = np.arange(len(places))
    return order


def series_of(table: Table, count: int, rules: Rules) -> Series:
    """A table's lines, as the second pass takes them."""
    values = table.values[:, :count]
    n = values[layout.N]
    dof = n - (1 if rules.through_origin else 2)
    with np.errstate(all="ignore"):
        residual_std = table.patched(np.sqrt(values[layout.RSS]), 0) / np.sqrt(dof)
        centre_unit = (not rules.through_origin) / values[layout.ROOT_W]
        slope_unit = 1 / values[layout.ROOT_SXX]
    return Series(values[_LINE].T, centre_unit, slope_unit, residual_std, n, dof)


def with_robust_errors(fits: Fits, sums: Floats, series: Series) -> Fits:
    setting = fits.setting
    spread = robust_spread(setting.method, sums, series, float(setting.rules.unit))
    return replace(fits, robust=Spread._make(map(fits.arrangement.of, spread)))


_LINE = [
    layout.MEAN_X,
    layout.MEAN_X_LOW,
    layout.MEAN_Y,
    layout.MEAN_Y_LOW,
    layout.STORED_SLOPE,
    layout.SLOPE_LOW,
]
