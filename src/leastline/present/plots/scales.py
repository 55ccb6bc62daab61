"""From exact values to plotted ones, for data that float64 axes could not show as it is."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from leastline.exact.rounding import rounded
from leastline.inputs.column import ONE, Column, Floats
from leastline.inputs.ticks import DAYS_PER, Per, as_times, days_per
from leastline.messages import Lang, summary_words
from leastline.messages import plots as say
from leastline.messages.dates import date_text, time_zone
from leastline.messages.numbers import as_decimal, magnitude, power_of_ten, round_near, significant
from leastline.present.plots.round_times import on_calendar
from leastline.results.evaluator import Evaluator
from leastline.results.summary import annotated

_FAR = 10**9  # Spreads from 0, beyond which an axis counts from a nearer origin.
_WIDEST_EXPONENT = 100
_WIDEST_LOGARITHM = _WIDEST_EXPONENT * math.log(10)
_SECOND = DAYS_PER["second"]
_GREGORIAN_YEAR = Fraction(146_097, 400)


@dataclass(frozen=True)
class Scale:
    """One axis. A value v is placed at (v − origin) / unit, which is v itself for most data.

    With the looks "exp" and "log" the values are logarithms, and are undone for drawing.
    """

    label: str
    origin: Fraction = Fraction(0)
    unit: Fraction = ONE
    look: Literal["plain", "dates", "exp", "log"] = "plain"
    zone: str | None = None

    def at(self, value: Fraction) -> float:
        return rounded((value - self.origin) / self.unit)

    def length(self, difference: Fraction) -> float:
        return rounded(difference / self.unit)

    def lengths(self, differences: Floats) -> Floats:
        if self.unit == 1:
            return differences
        half = square_root(self.unit)  # The unit itself may be too small for float64.
        return differences / float(half) / float(self.unit / half)

    def of(self, column: Column, tick: Fraction = ONE) -> Floats:
        """The places of a column's values, where one stored unit is `tick`."""
        if not self.origin and self.unit == tick:
            return column.floats()
        evaluator = Evaluator(tick / self.unit, -self.origin / self.unit, self.origin / tick)
        return evaluator.evaluate(column)

    def drawn(self, places: Any) -> Any:
        if self.look in ("exp", "log"):
            return np.exp(np.clip(places, -_WIDEST_LOGARITHM, _WIDEST_LOGARITHM))
        return places


def square_root(value: Fraction) -> Fraction:
    """To the precision of a drawing, at any size."""
    return Fraction(as_decimal(value, 20).sqrt())


def for_numbers(label: str, centre: Fraction, spread: Fraction) -> Scale:
    """The scale for values that lie within a few `spread`s of `centre`."""
    origin = round_near(centre, 10 * spread) if 0 < spread * _FAR < abs(centre) else Fraction(0)
    exponent = magnitude(max(spread, abs(centre - origin)))
    if origin:
        label += f" {'−' if origin > 0 else '+'} {significant(abs(origin), 40)}"
    if abs(exponent) < _WIDEST_EXPONENT:
        return Scale(label, origin)
    label = f"{f'({label})' if origin else label} / {power_of_ten(exponent)}"
    return Scale(label, origin, Fraction(10) ** exponent)


def for_logarithms(name: str, centre: Fraction, spread: Fraction, *, undone: bool) -> Scale:
    """In the caller's units if asked and possible, on a log axis if they span a decade or so."""
    if not (undone and spread > 1e-6 and abs(centre) + 6 * spread < _WIDEST_LOGARITHM):
        return for_numbers(f"ln({name})", centre, spread)
    return Scale(name, look="log" if spread > 0.8 else "exp")


def for_calendar(name: str | None, per: Per, calendar: str, lang: Lang) -> Scale:
    """Decimal years, since Matplotlib's dates are Gregorian."""
    note = summary_words.CALENDAR_YEAR(calendar=calendar)
    gregorian = calendar in ("standard", "proleptic_gregorian")
    year = (_GREGORIAN_YEAR if gregorian else days_per("year", calendar)) / days_per(per, calendar)
    return Scale(annotated(name or say.TIME, note, lang), -1970 * year, year)


def for_dates(
    name: str | None,
    centre: Fraction,
    spread: Fraction,
    per: Per,
    zone: str | None,
    lang: Lang,
    epoch: Fraction,
) -> Scale:
    """A calendar, where float64 days (`epoch` at 1970) can show one, and otherwise elapsed time."""
    name, days = name or say.DATE.say(lang), DAYS_PER[per]
    if not on_calendar((centre - 6 * spread) * days, (centre + 6 * spread) * days):
        since = summary_words.SINCE_EPOCH(unit=summary_words.UNITS[per])
        return for_numbers(annotated(name, since, lang), centre, spread)
    if spread * days > _SECOND or not spread:
        label = annotated(name, time_zone(zone), lang) if zone else name
        return Scale(label, -epoch / days, 1 / days, "dates", zone)
    second = _SECOND / days
    start = round(centre / second) * second
    time = date_text(as_times(np.array([rounded(start * days)]), "date")[0], zone)
    since = say.UNITS_SINCE(unit=summary_words.UNITS["second"], time=time)
    label = annotated(name, since, lang)
    seconds = for_numbers(label, (centre - start) / second, spread / second)
    return replace(seconds, origin=start + seconds.origin * second, unit=seconds.unit * second)
