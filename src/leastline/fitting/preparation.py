"""Getting rows ready for the many-lines kernels: their settings, checks and order."""

from typing import Any

import numpy as np

from leastline.fitting.sums import time_unit
from leastline.inputs.column import Column, Floats, joined
from leastline.inputs.group_keys import Key, joined_keys, key_names, keys_of
from leastline.inputs.numbering import Codes
from leastline.inputs.points import Piece, Points, concatenated
from leastline.inputs.quantity_units import Units
from leastline.inputs.request import Request, column_of
from leastline.inputs.ticks import Per, in_units
from leastline.results.exact_sums import SumsForm
from leastline.results.fit_settings import CLASSICAL, ErrorMethod, FitSettings
from leastline.results.line_table import LineRules


def settings_for(
    request: Request,
    x: Column,
    y_name: str | None,
    units: Units,
    per: Per,
    method: ErrorMethod = CLASSICAL,
    *,
    through_origin: bool,
) -> FitSettings:
    form, names = SumsForm(x.kind, request.weighting, request.log), (x.name, y_name)
    unit, headers = time_unit(x.kind, per), request.headers(*names)
    return FitSettings(bool(through_origin), form, units, unit, *names, x.zone, headers, method)


def rules_for(settings: FitSettings, x: Column, min_points: int = 1) -> LineRules:
    return LineRules(settings.through_origin, x.tick, in_units(x, settings.per), int(min_points))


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
