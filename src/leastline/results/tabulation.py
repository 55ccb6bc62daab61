"""`tabulate`: answers read off one line or many, as a table for a person and as plain fields.

A new kind of question is a subclass of `Tabulation`, and a branch in `tabulate`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from leastline.errors import InputError
from leastline.inputs.keywords import check_choice, check_count, language
from leastline.inputs.objects import is_missing
from leastline.inputs.queries import Query, iso_date
from leastline.inputs.ticks import DAYS_PER, times_of
from leastline.messages import Lang, Message, analysis, many, summary_words
from leastline.messages.dates import iso_text
from leastline.messages.numbers import UNDEFINED, alongside, measured, percent, probability
from leastline.messages.text import Printout, aligned, printable
from leastline.results.answers import Crossing, Inverse, NewPoint
from leastline.results.fit import Fit, check_fit
from leastline.results.keyed import Keyed
from leastline.results.many_summary import line_names, shown_lines

if TYPE_CHECKING:
    from leastline.results.fits import Fits

type Lines = Fit | Fits
Question = Literal["predict", "inverse", "crossing", "derive"]
Fields = dict[str, np.ndarray]  # A row for each line. That of an interval holds its two ends.


@dataclass(frozen=True, repr=False)
class Tabulation(ABC):
    _lines: Lines
    _level: float
    _answers: list[tuple[str, Fields]]  # Each after the text of what was asked.
    complete: bool = True  # False where intervals are left out for want of the new point's weight.

    def records(self, *, utc: bool = False) -> list[dict[str, list[object]]]:
        """Each answer's fields, as lists with one entry a line. With `utc`, times end in Z."""
        return [
            {name: self._plain(values, utc=utc) for name, values in fields.items()}
            for _, fields in self._answers
        ]

    def summary(self, lang: Lang | None = None, digits: int = 2) -> str:
        check_count("digits", digits, 1)
        lines, lang, level = self._lines, language(lang), percent(self._level)
        shown, heading, names = [0], list[str](), [list[str]()]
        if not isinstance(lines, Fit):
            shown = shown_lines(lines)
            heading, names = line_names(lines, shown, lang)
        titles = [t if isinstance(t, str) else t.say(lang, level=level) for t in self._titles]
        rows = [
            [*name, printable(asked), *self._cells(fields, line, lang, digits)]
            for line, name in zip(shown, names, strict=True)
            for asked, fields in self._answers
        ]
        return Printout("\n".join(aligned([heading + titles, *rows], len(heading + titles))))

    def __repr__(self) -> str:
        return str(self.summary())

    @property
    @abstractmethod
    def _titles(self) -> list[Message | str]: ...

    @abstractmethod
    def _cells(self, fields: Fields, line: int, lang: Lang, digits: int) -> list[str]: ...

    @cached_property
    def _critical(self) -> np.ndarray:
        critical = self._lines._uncertainty.critical(self._level)
        return np.broadcast_to(critical, np.shape(self._lines.slope)).ravel()

    def _x_writer(
        self, x: Any, low: Any, high: Any, line: int, lang: Lang, digits: int
    ) -> Callable[[Any], str]:
        """What writes an x of the caller's kind, as finely as this interval warrants."""
        lines = self._lines

        def date(value: object) -> str:
            text = lines._settings.x_text(value)
            pairs = (low, high, 1), (low, x, 2), (x, high, 2)
            spans = np.array(
                [k * (b - a) if None not in (a, b) else None for a, b, k in pairs], "m8[us]"
            )
            return text if np.fmax.reduce(spans) < np.timedelta64(4, "D") else text.split(" ")[0]

        def number(value: object) -> str:
            value, centre, *ends = self._plain(np.array([value, x, low, high]))
            if np.isnan(value):
                return UNDEFINED
            reaches = [abs(end - centre) for end in ends if math.isfinite(end)]
            # The nearer end sets the digits, since the other may be very far.
            error = min(reaches) / self._critical[line] if len(reaches) == 2 else abs(value) / 10
            unit = "" if lines.per is None else f" {summary_words.UNITS[lines.per].say(lang)}"
            return alongside(value, error, digits) + unit

        return date if lines.x_kind == "date" else number

    def _plain(self, values: np.ndarray, *, utc: bool = False) -> list[Any]:
        """Dates in ISO 8601, and durations in the slope's unit of time."""
        if values.dtype.kind == "M" and utc:
            texts = np.datetime_as_string(values, "us", "UTC").tolist()
            return [None if t == "NaT" else t.replace(".000000", "") for t in texts]
        if values.dtype.kind == "M":
            return [None if np.isnat(t) else iso_text(t, self._lines.zone) for t in values]
        if values.dtype.kind == "O" and self._lines.calendar:
            return [date and iso_text(date) for date in values]
        if values.dtype.kind == "m":
            values = values / np.timedelta64(1, "D") / float(DAYS_PER[self._lines.per or "day"])
        return list(values.tolist())


class _Predictions(Tabulation):
    @property
    def _titles(self) -> list[Message | str]:
        return ["x", analysis.FITTED, analysis.CONFIDENCE, *[analysis.PREDICTION] * self.complete]

    def _cells(self, fields: Fields, line: int, lang: Lang, digits: int) -> list[str]:
        low, high = fields["confidence_interval"][line]
        shown = partial(
            alongside, uncertainty=(high - low) / 2 / self._critical[line], digits=digits
        )
        intervals = [(low, high), *[fields["prediction_interval"][line]] * self.complete]
        return [shown(fields["y"][line]), *(_from_to(a, b, shown, lang) for a, b in intervals)]


class _Solutions(Tabulation):
    @property
    def _titles(self) -> list[Message | str]:
        return ["y", analysis.INVERSE, analysis.INTERVAL, ""]

    def _cells(self, fields: Fields, line: int, lang: Lang, digits: int) -> list[str]:
        x, low, high, unbounded = (fields[n][line] for n in ("x", "low", "high", "unbounded"))
        shown = self._x_writer(x, low, high, line, lang, digits)
        return [
            shown(x),
            analysis.UNBOUNDED.say(lang) if unbounded else _from_to(low, high, shown, lang),
            analysis.EXTRAPOLATED.say(lang) * bool(fields["extrapolated"][line]),
        ]


class _Crossings(Tabulation):
    @property
    def _titles(self) -> list[Message | str]:
        onset = [analysis.ONSET] * any(f["ahead"].dtype == bool for _, f in self._answers)
        return ["y", analysis.CROSSING, analysis.INTERVAL, *onset, ""]

    def _cells(self, fields: Fields, line: int, lang: Lang, digits: int) -> list[str]:
        names = "x", "low", "high", "onset", "ahead", "behind"
        x, low, high, onset, ahead, behind = (fields[name][line] for name in names)
        slope, error = (np.ravel(v)[line] for v in (self._lines.slope, self._lines.slope_stderr))
        if np.isnan(slope) or np.isnan(fields["y"][line]):
            return [UNDEFINED] * (len(self._titles) - 2) + [""]
        write = self._x_writer(x, low, high, line, lang, digits)

        def shown(value: Any, otherwise: Message) -> str:
            endless = is_missing(value) or (isinstance(value, float) and math.isinf(value))
            return otherwise.say(lang) if endless else write(value)

        start, end = map(shown, (low, high), analysis.OPEN_ENDS, strict=True)
        interval = analysis.FROM_TO.say(lang, low=start, high=end)
        cells = [shown(x, analysis.NEVER), interval if slope and error >= 0 else UNDEFINED]
        if ahead is None:
            middle = self._lines._settings.as_given_x(np.ravel(self._lines._centre_x))[line]
            early = x is not None and x < middle and not self._lines.through_origin
            return [*cells, analysis.BEHIND_THE_MEAN.say(lang) * bool(early)]
        place = analysis.AHEAD if ahead else analysis.BEHIND if behind else analysis.WITHIN
        first = shown(onset, analysis.NEVER) if error >= 0 else UNDEFINED
        return [*cells, first, place.say(lang) * bool(slope)]


class _Quantities(Tabulation):
    @property
    def _titles(self) -> list[Message | str]:
        return [analysis.QUANTITY, analysis.VALUE, analysis.INTERVAL, analysis.P_OF_ZERO]

    def _cells(self, fields: Fields, line: int, lang: Lang, digits: int) -> list[str]:
        names = "value", "stderr", "low", "high", "pvalue", "unit"
        value, error, low, high, pvalue, unit = (fields[name][line] for name in names)
        shown = partial(alongside, uncertainty=error, digits=digits)
        unit = f" {printable(unit)}" if unit and not np.isnan(value) else ""
        p = probability(pvalue) if error else UNDEFINED
        return [measured(value, error, digits) + unit, _from_to(low, high, shown, lang), p]


def tabulate(
    fit: Lines,
    question: Question,
    values: Iterable[object],
    level: float = 0.95,
    replicates: int = 1,
    *,
    weights: object = None,
    sigma: object = None,
    name: str = "values",
) -> Tabulation:
    """The command's tables of answers: each value, read off each line.

    >>> import leastline as ll
    >>> tabulate(ll.fit([1, 2, 3], [2, 4, 6]), "inverse", [5]).records()[0]["x"]
    [2.5]

    An entry of `values` is an x, a y or a formula. An x or a y may be a pair of the text to show
    and the value, and a time may be text. Errors call the values by `name`. The other arguments are
    as in `inverse`, but a weighted fit does not need the new point's weight:
    without it, or with a column's name for it, the intervals that depend on it are NaN.
    """
    check_choice("question", question, get_args(Question))
    if not isinstance(fit, Keyed):
        check_fit(fit)
    lines = fit if isinstance(fit, Fit) else fit._in_memory
    if isinstance(values, str) or not np.iterable(values):
        values = [values]
    if question == "derive":
        return _Quantities(lines, level, [_derived(lines, text, level) for text in values])
    weights, sigma = _unless_column("weights", weights), _unless_column("sigma", sigma)
    new: NewPoint = {"weights": weights, "sigma": sigma}
    known = lines.weighting is None or weights is not None or sigma is not None
    if lines.weighting and not known:
        new[lines.weighting] = np.nan
    try:
        if question == "predict":
            xs = (_one(lines, "x", value, name) for value in values)
            answers = [(text, _predicted(lines, x, level, new)) for text, x in xs]
            found = (np.isfinite(fields["prediction_interval"]).any() for _, fields in answers)
            return _Predictions(lines, level, answers, lines.weighting is None or any(found))
        ys = (_one(lines, "y", value, name) for value in values)
        if question == "crossing":
            answers = [(t, _read(y, lines.crossing(y, level))) for t, y in ys]
            return _Crossings(lines, level, answers)
        answers = [(t, _read(y, lines.inverse(y, level, replicates, **new))) for t, y in ys]
        return _Solutions(lines, level, answers, known)
    except InputError as error:  # A value is asked on its own, so a row would not help to find it.
        raise InputError(error.phrase.message(**{**error.phrase.fields, "place": name})) from None


def _unless_column(argument: str, given: object) -> object:
    """None for text that stands for a table's columns, which a new point does not have."""
    if not isinstance(given, str):
        return given
    from leastline.inputs.formulas.over_columns import rule_for

    try:
        rule = rule_for(argument, given)
    except InputError:
        return None
    return given if rule and rule.tree.op != "fitted" and not given.strip().isdecimal() else None


def _one(lines: Lines, axis: str, entry: object, name: str) -> tuple[str, Query]:
    text, value = entry if isinstance(entry, tuple) and len(entry) == 2 else (entry, entry)
    if isinstance(value, str) and axis == "x" and lines.x_kind == "date":
        value = iso_date(value, name, lines.calendar)
    elif isinstance(value, str) and axis == "x" and lines.x_kind == "duration":
        from leastline.files.given_x import one_duration

        value = one_duration(value, name)
    if (column := lines._query(axis, value).column).length != 1:
        raise InputError(many.ONE_VALUE_EACH())
    return str(text), Query(column, (1,))


def _predicted(lines: Lines, x: Query, level: float, new: NewPoint) -> Fields:
    y = lines.predict(x).ravel()
    at = x.values if x.column.kind == "number" else times_of(x.column, "us")
    return {
        "x": np.broadcast_to(at, y.shape),
        "y": y,
        "confidence_interval": np.stack(lines.confidence_band(x, level), -1).reshape(-1, 2),
        "prediction_interval": np.stack(lines.prediction_band(x, level, **new), -1).reshape(-1, 2),
    }


def _read(y: Query, found: Inverse[np.ndarray] | Crossing[np.ndarray]) -> Fields:
    return _for_each_line({"y": y.values} | found._parts(), found.x.shape)


def _derived(lines: Lines, formula: Any, level: float) -> tuple[str, Fields]:
    from leastline.results.derived_quantity import DERIVED

    found = lines.derive(formula, level)
    fields = {name: getattr(found, name) for name in ("name", "unit", *DERIVED)}
    return found.name, _for_each_line(fields, np.shape(found.value))


def _for_each_line(fields: dict[str, Any], shape: tuple[int, ...]) -> Fields:
    return {name: np.broadcast_to(values, shape).ravel() for name, values in fields.items()}


def _from_to(low: Any, high: Any, shown: Callable[[Any], str], lang: Lang) -> str:
    if is_missing(low) or is_missing(high):
        return UNDEFINED
    return analysis.FROM_TO.say(lang, low=shown(low), high=shown(high))
