"""A fit in a few labelled lines, rounded for a person to read."""

import html
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from leastline.messages import Lang, Message, Phrase
from leastline.messages import summary as say
from leastline.messages.numbers import (
    alongside,
    measured,
    percent,
    probability,
    proportion,
    significant,
)
from leastline.messages.text import aligned, printable, split_unit

if TYPE_CHECKING:
    from leastline.results.fit import Fit

Words = Message | Phrase | str


@dataclass(frozen=True)
class Summary:
    equation: str
    lines: list[tuple[str, str]]

    def text(self) -> str:
        return "\n".join([self.equation, "", *aligned(self.lines, left=2)])

    def html(self) -> str:
        cell = '<{0} style="text-align:left">{1}</{0}>'.format
        rows = "".join(
            f"<tr>{cell('th', html.escape(label))}{cell('td', html.escape(value))}</tr>"
            for label, value in self.lines
        )
        # The classes keep a notebook from typesetting a column name that has dollar signs.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><b>{html.escape(self.equation)}</b></p><table>{rows}</table></div>"
        )


def summarise(fit: "Fit", lang: Lang, level: float = 0.95, digits: int = 2) -> Summary:
    slope_unit, intercept_unit = units(fit, lang)
    intervals = fit.conf_int(level)

    def estimate(value: float, error: float, unit: str, ends: tuple[float, float]) -> str:
        text = f"{measured(value, error, digits)} {unit}".rstrip()
        if not (0 < error < math.inf):
            return text
        low, high = (alongside(end, error, digits) for end in ends)
        interval = say.INTERVAL(level=percent(level), low=low, high=high)
        return say.ANNOTATED.say(lang, name=text, note=interval)

    intercept: Words = say.HELD_AT_ZERO
    if not fit.through_origin:
        intercept = estimate(fit.intercept, fit.intercept_stderr, intercept_unit, intervals[1])
    r2 = proportion(fit.r2)
    n = f"{fit.n:,}"
    lines: list[tuple[Words, Words | None]] = [
        ("x", _x_label(fit)),
        ("y", fit.y_name and printable(fit.y_name)),
        (say.LINE_IN_LOGS, _linear(fit, digits) if "y" in (fit.log or "") else None),
        (say.SLOPE, estimate(fit.slope, fit.slope_stderr, slope_unit, intervals[0])),
        (say.INTERCEPT, intercept),
        *_growth(fit, lang, digits),
        (say.PLUS_MINUS, _method(fit)),
        (
            say.WEIGHTS,
            {"weights": say.RELATIVE_WEIGHTS, "sigma": say.KNOWN_SIGMA}.get(fit.weighting or ""),
        ),
        (say.R2, say.UNCENTRED(value=r2) if fit.through_origin else r2),
        _scatter(fit, intercept_unit),
        (say.P_VALUE, probability(fit.pvalue) if fit.slope_stderr else significant(fit.pvalue)),
        (say.ROWS_USED, say.WITH_DROPPED(n=n, dropped=f"{fit.dropped:,}") if fit.dropped else n),
    ]

    def said(words: Words) -> str:
        return words if isinstance(words, str) else words.say(lang)

    shown = [(said(label), said(value)) for label, value in lines if value and value != label]
    return Summary(equation(fit, digits), shown)


def equation(fit: "Fit", digits: int = 2) -> str:
    """The fitted relation in its usual form, such as y = 3.93x − 17.6 or y = 2.1·e^(0.35x)."""
    if "y" not in (fit.log or "") or not abs(fit.intercept) < 700:
        return _linear(fit, digits)
    slope, _ = _coefficients(fit, digits)
    size = math.exp(fit.intercept)
    factor = "" if fit.through_origin else f"{alongside(size, size * fit.spread.centre, digits)}·"
    return (
        f"y = {factor}x^({slope})" if fit.log == "xy" else f"y = {factor}e^({_times(slope, 'x')})"
    )


def units(fit: "Fit", lang: Lang) -> tuple[str, str]:
    """The units of slope and intercept, from headers such as `current (mA)`. Empty if unknown."""
    log = fit.log or ""
    x, y = (
        (axis not in log and split_unit(printable(name or ""))[1]) or ""
        for axis, name in (("x", fit.x_name), ("y", fit.y_name))
    )
    if fit.per is not None:
        x = say.UNIT[fit.per].say(lang)
    if not x:
        return "", y
    if not y:  # y may have a unit that its header does not give.
        return say.PER.say(lang, unit=x), y
    return f"{_grouped(y)}/{_grouped(x)}", y


def _grouped(unit: str) -> str:
    return f"({unit})" if set(unit) & set("/ ·*") else unit


def _coefficients(fit: "Fit", digits: int) -> tuple[str, str]:
    """Slope and intercept with the digits to redraw the line where the data is.

    Far from x = 0, that is more digits than their own standard errors justify.
    """
    slope_error, centre_error = fit.spread.slope, fit.spread.centre
    if fit.centre_x and centre_error / abs(fit.centre_x) > 0:
        slope_error = min(slope_error, centre_error / abs(fit.centre_x))
    return alongside(fit.slope, slope_error, digits), alongside(fit.intercept, centre_error, digits)


def _linear(fit: "Fit", digits: int) -> str:
    slope, intercept = _coefficients(fit, digits)
    x, y = (f"ln {axis}" if axis in (fit.log or "") else axis for axis in "xy")
    constant = f" − {intercept[1:]}" if intercept.startswith("−") else f" + {intercept}"
    return f"{y} = {_times(slope, x)}{'' if fit.through_origin else constant}"


def _times(number: str, symbol: str) -> str:
    return f"{number} {symbol}" if " " in number + symbol else number + symbol


def _x_label(fit: "Fit") -> Words | None:
    name = fit.x_name and printable(fit.x_name)
    if fit.per is None:
        return name
    note = (say.SINCE_EPOCH if fit.x_kind == "date" else say.IN_UNITS)(unit=say.UNITS[fit.per])
    return say.ANNOTATED(name=name, note=note) if name else note


def _growth(fit: "Fit", lang: Lang, digits: int) -> list[tuple[Words, Words]]:
    if fit.log != "y" or not fit.slope:
        return []
    time = math.log(2) / abs(fit.slope)
    unit = say.UNITS[fit.per].say(lang) if fit.per else split_unit(printable(fit.x_name or ""))[1]
    text = f"{measured(time, time * fit.slope_stderr / abs(fit.slope), digits)} {unit or ''}"
    return [(say.DOUBLING_TIME if fit.slope > 0 else say.HALF_LIFE, text.rstrip())]


def _scatter(fit: "Fit", unit: str) -> tuple[Words, Words]:
    if fit.weighting == "sigma":
        return say.CHI_SQUARE, f"{significant(fit.rss, 4)} / {fit.dof:,}"
    unit = unit if fit.weighting is None and fit.dof else ""
    return say.RESIDUAL_STD, f"{significant(fit.residual_std, 4)} {unit}".rstrip()


def _method(fit: "Fit") -> Words:
    order = say.IN_ROW_ORDER if fit.per is None else say.IN_X_ORDER
    if fit.stderr == "classical" and fit.weighting == "sigma":
        return say.FROM_SIGMA
    if not fit.dof:
        return say.NO_FREEDOM
    if fit.stderr == "newey-west":
        return say.NEWEY_WEST(lags=fit.lags, order=order)
    if fit.stderr == "ar1":
        return say.AR1(n=significant(fit.spread.dof + fit.n - fit.dof, 3), order=order)
    return say.STANDARD_ERROR if fit.stderr == "classical" else say.HC(name=fit.stderr.upper())
