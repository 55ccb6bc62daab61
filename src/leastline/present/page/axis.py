"""An axis of the interactive figure: its name, its ends and its ticks."""

import math
import sys
from fractions import Fraction
from typing import TypedDict

from leastline.exact.rounding import rounded
from leastline.messages.numbers import magnitude, significant
from leastline.present.plots.round_times import round_times
from leastline.present.plots.scales import Scale

_MOST_TICKS = 7
_ROOM = 42  # The characters that fit along an axis.


class FigureAxis(TypedDict):
    label: str
    limits: tuple[float, float]
    ticks: list[tuple[float, str]]
    origin: float  # A place p stands for the value origin + p × unit.
    unit: float


def figure_axis(scale: Scale, low: float, high: float) -> FigureAxis:
    """The axis between two places. Those of dates are days since 1970."""
    ends = Fraction(low), Fraction(high)
    times = round_times(*ends, scale.zone, 2) if scale.look == "dates" else []
    ticks = [(rounded(time.days), time.text) for time in times] or _round_numbers(*ends)
    if times and len({text[:11] for _, text in ticks}) == 1 and ":" in ticks[0][1]:
        label = f"{scale.label}, {ticks[0][1][:10]}"  # All are on one day.
        ticks = [(place, text[11:]) for place, text in ticks]
    else:
        label = scale.label
    needed = sum(len(text) + 2 for _, text in ticks)
    return {
        "label": label,
        "limits": (float(low), float(high)),
        "ticks": ticks[:: math.ceil(needed / _ROOM)],
        # Those of S can pass float64, which JSON cannot hold. No place on that axis is read off.
        "origin": min(rounded(scale.origin), sys.float_info.max),
        "unit": min(rounded(scale.unit), sys.float_info.max),
    }


def round_step(most: Fraction) -> Fraction:
    """The largest of 1, 2 or 5 times a power of ten that is at most this."""
    steps = (digit * Fraction(10) ** magnitude(most) for digit in (1, 2, 5))
    return max(step for step in steps if step <= most)


def _round_numbers(low: Fraction, high: Fraction) -> list[tuple[float, str]]:
    step = round_step((high - low) * Fraction(5, 2) / _MOST_TICKS)
    ticks = [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
    digits = magnitude(max(-low, high)) - magnitude(step) + 1
    return [(rounded(tick), significant(tick, digits)) for tick in ticks]
