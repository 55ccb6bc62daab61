"""`fit_rolling`: a line for the window that ends at each row."""

from fractions import Fraction
from typing import Any

import numpy as np

from leastline.errors import InputError
from leastline.fitting.many import group_order, in_memory, setting_of
from leastline.fitting.windowed import Windows, snapshot
from leastline.inputs.column import Column
from leastline.inputs.keys import Key
from leastline.inputs.labels import check_paired
from leastline.inputs.numbering import number_rows
from leastline.inputs.options import Log, Missing, check_count
from leastline.inputs.points import Points
from leastline.inputs.request import Request
from leastline.inputs.times import Per
from leastline.inputs.windows import ENDLESS, check_order, in_ticks, sorted_times, window_length
from leastline.messages import many as say
from leastline.results.arrangement import Arrangement
from leastline.results.fits import Fits


def fit_rolling(
    x: Any,
    y: Any,
    window: Any,
    *,
    data: Any = None,
    min_points: int = 2,
    by: Any = None,
    on: Any = None,
    through_origin: bool = False,
    weights: Any = None,
    sigma: Any = None,
    per: Per = "day",
    missing: Missing = "drop",
    log: Log | None = None,
) -> Fits:
    """Fit a line to the trailing window of each row.

    >>> fit_rolling([0, 1, 2, 3], [0, 1, 4, 9], window=2).slope.tolist()
    [nan, 1.0, 3.0, 5.0]

    Args:
        window: A number of rows, for which the first `window - 1` results are NaN; a length of
            time such as "30d", for the rows in (t − window, t]; or None for all rows so far.
        min_points: The fewest complete rows that give a line.
        by: Keys, as for `fit_groups`. A window holds rows of its own group only.
        on: The rows' times, which must be sorted in each group. By default they are x for a
            window of time, and an index of times, if there is one, for a window of rows.

    The rest is as for `fit`.
    """
    request = Request(x, y, data, weights, sigma, missing, log)
    return fit_rolling_rows(
        request, *in_memory(request, by, on), window, min_points, through_origin, per
    )


def fit_rolling_rows(
    request: Request,
    points: Points,
    keys: list[Key],
    on: Column | None,
    window: Any,
    min_points: int,
    through_origin: bool,
    per: Per,
    exact_rows: int = 0,
) -> Fits:
    check_count("min_points", min_points, 1)
    length = window_length(window)
    if not isinstance(length, Fraction) and length < min_points:
        raise InputError(say.WINDOW_TOO_SHORT(window=length, least=min_points))
    if on is not None:
        check_paired([points.anchor, on])
    least = min(min_points, ENDLESS)
    setting = setting_of(
        request, points.x, points.y.name, through_origin, per, least=least, units=points.units
    )

    places, ends = None, np.array([len(points)])
    if keys:
        codes, distinct = number_rows(keys)
        places, ends = group_order(codes, distinct[0].length)
    times = timeless = None
    if isinstance(length, Fraction):
        clock = points.x if on is None else on
        length = in_ticks(length, clock)
        times, timeless = sorted_times(clock, places, ends)
    else:
        check_order(points, on, places, ends)

    rows, ordinary = snapshot(points, places, exact_rows)
    windows = Windows(rows, ends, length, times, timeless, setting.rules)
    arrangement = Arrangement((len(points),), request.library, places=places, labels=points.labels)
    # Most callers read only slope and intercept, which take half the time and a fifth of the room.
    if ordinary and (table := windows.coefficients()) is not None:
        return Fits(setting, arrangement, table, windows.everything)
    return Fits(setting, arrangement, windows.everything())
