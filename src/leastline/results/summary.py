"""A fit in a few labelled lines, rounded for a person to read."""

import html
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib import import_module
from typing import TYPE_CHECKING

from leastline.exact.rounding import rounded
from leastline.messages import Lang, Message, Phrase, many
from leastline.messages import summary_words as say
from leastline.messages.numbers import (
    Real,
    alongside,
    as_decimal,
    magnitude,
    measured,
    percent,
    probability,
    proportion,
    round_near,
    significant,
)
from leastline.messages.text import aligned, is_time_unit, printable, split_unit
from leastline.results.described import Described
from leastline.results.inference import uncertainty_of

if TYPE_CHECKING:
    from leastline.results.fit import Fit

Words = Message | Phrase | str

# These classes keep a notebook from typesetting a column name that has dollar signs.
NOT_TEX = "tex2jax_ignore mathjax_ignore"

_FAR = 10**6  # Standard deviations of x from 0, beyond which y = ax + b needs too many digits.
_DISTANT = 10  # And beyond which it needs more than the standard errors of a and b justify.
# Up to three characters, alone or after Japanese words. After others it may be an operand: ln k.
_SYMBOL = r"(?:[ぁ-鿿]+\s?)?([A-Za-zΑ-ωµ][A-Za-zΑ-ω0-9₀-₉_]{0,2}[²³]?)"


@dataclass(frozen=True)
class Summary:
    """Labelled facts: under its equation for one line, and above their table for many."""

    facts: list[tuple[str, str]]
    equation: str = ""
    rows: Sequence[list[str]] = ()  # The titles, then the lines. The last cell is a remark.
    naming: int = 0  # The cells of each row that name its line.
    footnote: str = ""

    def text(self) -> str:
        cells = aligned([row[:-1] for row in self.rows], left=self.naming)
        table = (f"{line}  {row[-1]}".rstrip() for line, row in zip(cells, self.rows, strict=True))
        facts = "\n".join(aligned(self.facts, left=2))
        return "\n\n".join(filter(None, [self.equation, facts, "\n".join(table), self.footnote]))

    def html(self) -> str:
        def cell(tag: str, text: str, *, right: bool = False) -> str:
            side = "right" if right else "left"
            return f'<{tag} style="text-align:{side}">{html.escape(text)}</{tag}>'

        facts = "".join(f"<tr>{cell('th', k)}{cell('td', v)}</tr>" for k, v in self.facts)
        table = ""
        for row in self.rows:
            tag, numbers = "td" if table else "th", range(self.naming, len(row) - 1)
            cells = (cell(tag, text, right=k in numbers) for k, text in enumerate(row))
            table += f"<tr>{''.join(cells)}</tr>"
        blocks = (
            ("<p><b>%s</b></p>", html.escape(self.equation)),
            ("<table>%s</table>", facts),
            ("<table>%s</table>", table),
            ("<p>%s</p>", html.escape(self.footnote)),
        )
        markup = "".join(frame % inside for frame, inside in blocks if inside)
        return f'<div class="{NOT_TEX}">{markup}</div>'


def in_words(facts: Iterable[tuple[Words, Words | None]], lang: Lang) -> list[tuple[str, str]]:
    """Those that have a value, in one language."""
    return [(said(label, lang), said(value, lang)) for label, value in facts if value]


def summarise(fit: "Fit", lang: Lang, level: float = 0.95, digits: int = 2) -> Summary:
    slope, given_intercept = estimates(fit, lang, digits)
    line, tested = fit._solved.line, has_scipy()

    def with_interval(text: str, exact: Fraction, error: float, which: int) -> str:
        if not (tested and 0 < error < math.inf) or _decimal_line(fit):
            return text
        value = _resolved(exact, error)
        ends: Sequence[Real] = fit.conf_int(level)[which]
        if isinstance(value, Fraction):
            reach = Fraction(float(uncertainty_of(fit).critical(level))) * Fraction(error)
            ends = exact - reach, exact + reach
        low, high = (alongside(end, error, digits, like=value) for end in ends)
        return annotated(text, say.INTERVAL(level=percent(level), low=low, high=high), lang)

    intercept: Words = say.HELD_AT_ZERO
    if not fit.through_origin:
        intercept = with_interval(given_intercept, line.intercept, fit.intercept_stderr, 1)
    p = (probability if fit.slope_stderr else significant)(fit.pvalue) if tested else None
    lines: list[tuple[Words, Words | None]] = [
        ("x", x_label(fit, fit.x_name and printable(fit.x_name))),
        ("y", fit.y_name and printable(fit.y_name)),
        (say.LINE_IN_LOGS, _linear(fit, digits, symbols(fit)) if "y" in (fit.log or "") else None),
        (say.SLOPE, with_interval(slope, line.slope, fit.slope_stderr, 0)),
        (say.INTERCEPT, intercept),
        *_growth(fit, lang, digits),
        (say.PLUS_MINUS, kind_of_errors(fit)),
        (say.WEIGHTS, kind_of_weights(fit)),
        (say.R, correlation(fit, fit.r)),
        (say.R2, correlation(fit, fit.r2)),
        _scatter(fit, units(fit, lang)[1]),
        (say.P_VALUE, p),
        (say.CONDITION, (where := fit._settings.asked[2]) and printable(where)),
        (say.ROWS_USED, rows_used(fit.n, fit.dropped)),
    ]
    return Summary(in_words(((k, v) for k, v in lines if v != k), lang), equation(fit, digits))


def has_scipy() -> bool:
    """Intervals, p-values and findings need it, and a browser does not have it."""
    try:
        import_module("scipy")
    except ImportError:
        return False
    return True


def correlation(fit: "Fit", value: float) -> Words:
    """r or R², neither of which is centred for a line through the origin."""
    return say.UNCENTRED(value=proportion(value)) if fit.through_origin else proportion(value)


def said(words: Words, lang: Lang) -> str:
    return words if isinstance(words, str) else words.say(lang)


def annotated(name: Words, note: object, lang: Lang) -> str:
    """The name, with any note such as its unit in brackets."""
    return say.ANNOTATED.say(lang, name=name, note=note) if note else said(name, lang)


def rows_used(n: int, dropped: int) -> Words:
    return say.WITH_DROPPED(n=f"{n:,}", dropped=f"{dropped:,}") if dropped else f"{n:,}"


def estimates(fit: "Fit", lang: Lang, digits: int = 2) -> tuple[str, str]:
    """The slope and the intercept, each as value ± standard error and unit."""

    def estimate(exact: Fraction, error: float, unit: str) -> str:
        return f"{measured(_resolved(exact, error), error, digits)} {unit}".rstrip()

    slope_unit, intercept_unit = units(fit, lang)
    line, errors = fit._solved.line, (fit.slope_stderr, fit.intercept_stderr)
    meant = _decimal_line(fit)
    slope, intercept = meant or (line.slope, line.intercept)
    slope_error, error = (0 * each if meant else each for each in errors)  # NaN stays NaN.
    return estimate(slope, slope_error, slope_unit), estimate(intercept, error, intercept_unit)


def _decimal_line(fit: "Fit") -> tuple[Fraction, Fraction] | None:
    """The slope and intercept, if the points miss a line of short decimals only by being floats."""
    if fit.weighting == "sigma" or not looks_perfect(fit):
        return None
    line = fit._solved.line
    divisor = line.totals.reduced().denominator
    if divisor == 1 or divisor.bit_count() > 1 or not line.syy:  # No float has been rounded.
        return None
    reach = Fraction(10) ** (magnitude(line.syy / line.sum_w) // 2 - 13)
    slope = round_near(line.slope, abs(line.slope) / 10**13)
    intercept = round_near(line.intercept, reach) if abs(line.intercept) > reach else Fraction(0)
    short = all(as_decimal(each, 9) == each for each in (slope, intercept))
    return (slope, intercept) if short else None


def equation(fit: "Fit", digits: int = 2, letters: Sequence[str] = ()) -> str:
    """The fitted relation in its usual form, such as y = 3.93x − 17.6 or N = 2.1·e^(0.35t).

    It is in the data's own symbols, unless `letters` gives others for x and y.
    """
    x, y = letters = letters or symbols(fit)
    if "y" not in (fit.log or "") or not abs(fit.intercept) < 700 or _pivot(fit):
        return _linear(fit, digits, letters)
    slope_error, error = _errors_shown(fit, Fraction(0))
    slope, size = _coefficient(fit._solved.line.slope, slope_error, digits), math.exp(fit.intercept)
    factor = "" if fit.through_origin else f"{alongside(size, size * error, digits)}·"
    power = f"{x}^({slope})" if fit.log == "xy" else f"e^({_times(slope, x)})"
    return f"{y} = {factor}{power}"


def symbols(fit: Described) -> tuple[str, str]:
    """What stands for x and y: the symbols of headers such as `t (s)` and `電圧 V [V]`, if any."""
    names = [split_unit(printable(header or ""))[0] for header in fit._settings.headers]
    if fit.per is not None:
        names[0] = ""  # x is the time since some origin, and not the column itself.
    own = [match[1] if (match := re.fullmatch(_SYMBOL, name)) else "" for name in names]
    x, y = own[0] or "x", own[1] or "y"
    if x == y and all(names) and not all(own):  # A column named y serves as x, or the reverse.
        x, y = own[0] or f"({names[0]})", own[1] or names[1]
    return (x, y) if x != y else ("x", "y")


def units(fit: Described, lang: Lang) -> tuple[str, str]:
    """The units of slope and intercept, from headers such as `current (mA)`. Empty if unknown."""
    log = fit.log or ""
    x, y = ("" if axis in log else unit for axis, unit in zip("xy", fit.unit_names, strict=True))
    if fit.per is not None:
        x = say.UNIT[fit.per].say(lang)
    if not x:
        return "", y
    if not y:  # y may have a unit that its header does not give.
        return say.PER.say(lang, unit=_grouped(x)), y
    return f"{_grouped(y)}/{_grouped(x)}", y


def looks_perfect(fit: "Fit") -> bool:
    """Whether the points have no scatter, or only that of being rounded to float64."""
    return fit._solved.line.rss * 10**28 <= fit._solved.line.syy


def _grouped(unit: str) -> str:
    return f"({unit})" if set(unit) & set("/ ·*") else unit


def _resolved(exact: Fraction, error: float) -> Real:
    """The value as float64, unless that has too few digits, or too little range, to show it."""
    nearest = rounded(exact)
    enough = math.isfinite(nearest) and (nearest or not exact)
    return nearest if enough and not 0 < error < 1e-12 * abs(nearest) else exact


def _pivot(fit: "Fit") -> Fraction:
    """A round x among the data if that lies very far from 0, to write the line about. Else 0."""
    line = fit._solved.line
    variance = line.sxx / line.sum_w
    exact_as_it_is = not line.rss and (line.slope * 10**6).denominator == 1
    if line.centre_x**2 < _FAR**2 * variance or exact_as_it_is:
        return Fraction(0)
    return round_near(line.centre_x, Fraction(10) ** (magnitude(variance) // 2 + 1))


def _errors_shown(fit: "Fit", pivot: Fraction) -> tuple[float, float]:
    """The errors that decide how the slope and the height at `pivot` are rounded.

    They are the standard errors, so that each value is rounded as it is beside its own. But with
    the data far from the pivot, it takes more digits than those to redraw the line among it.
    """
    if looks_perfect(fit) and fit.weighting != "sigma":
        return 0, 0
    slope, centre = fit.slope_stderr, uncertainty_of(fit).centre
    distance = abs(rounded(fit._solved.line.centre_x - pivot))
    if distance * slope > _DISTANT * centre:
        return centre / distance or slope, centre
    return slope, centre if pivot else fit.intercept_stderr


def _coefficient(exact: Fraction, error: float, digits: int) -> str:
    return alongside(_resolved(exact, error), error, digits)


def _linear(fit: "Fit", digits: int, letters: Sequence[str]) -> str:
    line, pivot = fit._solved.line, _pivot(fit)
    slope_error, error = _errors_shown(fit, pivot)
    a, b = _decimal_line(fit) or (line.slope, line.intercept)
    slope = _coefficient(a, slope_error, digits)
    height = "" if fit.through_origin else _added(_coefficient(a * pivot + b, error, digits))
    x, y = (
        f"ln {letter}" if axis in (fit.log or "") else letter
        for axis, letter in zip("xy", letters, strict=True)
    )
    if pivot:
        x = f"({x}{_added(significant(-pivot, 40))})"
    return f"{y} = {_times(slope, x)}{height}"


def _added(number: str) -> str:
    return f" − {number[1:]}" if number.startswith("−") else f" + {number}"


def _times(number: str, symbol: str) -> str:
    if number in ("1", "−1"):
        return number[:-1] + symbol
    # 2.5E + 3 would read as a power of ten, and 2.5l or 2.5O as more digits.
    close = " " not in number and re.fullmatch(r"(?![eEIlOo])\w[²³]?", symbol)
    return number + symbol if close else f"{number} {symbol}"


def x_label(fit: Described, name: str | None) -> Words | None:
    if fit.per is None:
        return name
    dates = say.SINCE_EPOCH_OF if fit.calendar else say.SINCE_EPOCH
    counted = dates if fit.x_kind == "date" else say.IN_UNITS
    note = counted(unit=say.UNITS[fit.per], calendar=fit.calendar)
    return say.ANNOTATED(name=name, note=note) if name else note


def _growth(fit: "Fit", lang: Lang, digits: int) -> list[tuple[Words, Words]]:
    unit = say.UNITS[fit.per].say(lang) if fit.per else fit.unit_names[0]
    # A name that is too unsure to give a unit is still enough to doubt that x is a time.
    hint = None if fit.per else unit or split_unit(fit.x_name or "")[1]
    if fit.log != "y" or not fit.slope or (hint and not is_time_unit(hint)):
        return []
    time = math.log(2) / abs(fit.slope)
    text = f"{measured(time, time * fit.slope_stderr / abs(fit.slope), digits)} {unit}"
    return [(say.DOUBLING_TIME if fit.slope > 0 else say.HALF_LIFE, text.rstrip())]


def _scatter(fit: "Fit", unit: str) -> tuple[Words, Words]:
    if fit.weighting == "sigma":
        return say.CHI_SQUARE, f"{significant(fit.rss, 4)} / {fit.dof:,}"
    unit = unit if fit.weighting is None and fit.dof else ""
    return say.RESIDUAL_STD, f"{significant(fit.residual_std, 4)} {unit}".rstrip()


def weight_rule(lines: Described) -> str | None:
    """The formula that relative weights follow, such as 1/x², or the name of their column."""
    name = lines._settings.weights
    return name and re.sub(r"\^2(?![\d.^])", "²", printable(name))


def kind_of_weights(lines: Described) -> Words:
    rule = weight_rule(lines)
    return say.WEIGHTS_BY(rule=rule) if rule else say.WEIGHTING.get(lines.weighting or "", "")


def kind_of_errors(fit: "Fit") -> Words:
    """What ± means for one line, with its own lags or effective n."""
    if not fit.dof and (fit.stderr, fit.weighting) != ("classical", "sigma"):
        return say.NO_FREEDOM
    if fit.stderr == "newey-west":
        return say.NEWEY_WEST(lags=fit.lags, order=row_order(fit))
    if fit.stderr == "ar1":
        effective = significant(uncertainty_of(fit).dof + fit.n - fit.dof, 3)
        return say.AR1(n=effective, order=row_order(fit))
    return method_of_errors(fit)


def method_of_errors(lines: Described) -> Words:
    """What ± means for any line that is fitted in this way."""
    if name := {"newey-west": "Newey-West", "ar1": "AR(1)"}.get(lines.stderr):
        return many.SERIAL_ERRORS(name=name, order=row_order(lines))
    if lines.stderr != "classical":
        return say.HC(name=lines.stderr.upper())
    return say.FROM_SIGMA if lines.weighting == "sigma" else say.STANDARD_ERROR


def row_order(lines: Described) -> Message:
    return say.IN_ROW_ORDER if lines.per is None else say.IN_X_ORDER
