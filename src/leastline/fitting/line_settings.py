"""The settings that many lines share, and the rules by which each of them is finished."""

from leastline.fitting.sums import time_unit
from leastline.inputs.column import Column
from leastline.inputs.quantity_units import Units
from leastline.inputs.request import Request
from leastline.inputs.ticks import Per, in_units
from leastline.results.exact_sums import SumsForm
from leastline.results.fit_settings import CLASSICAL, ErrorMethod, FitSettings
from leastline.results.line_table import LineRules


def settings_for(
    request: Request,
    x: Column,
    y_name: str | None,
    units: Units,
    per: Per | None,
    method: ErrorMethod = CLASSICAL,
    *,
    through_origin: bool,
) -> FitSettings:
    form = SumsForm(x.kind, request.weighting, request.log, x.calendar)
    unit, (names, headers) = time_unit(x.kind, per), request.names(x.name, y_name)
    weights = request.weights if isinstance(request.weights, str) else None
    return FitSettings(
        bool(through_origin), form, units, unit, *names, x.zone, headers, method, weights=weights
    )


def rules_for(settings: FitSettings, x: Column, min_points: int = 1) -> LineRules:
    return LineRules(settings.through_origin, x.tick, in_units(x, settings.per), int(min_points))
