"""`--predict` and `--inverse`: what to read off a line, or off each of many."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

from leastline.cli.options import Display, typed_number
from leastline.errors import InputError
from leastline.inputs.convert import as_column
from leastline.inputs.points import WEIGHT_RULES
from leastline.inputs.ticks import DAYS_PER, times_of
from leastline.messages import analysis, cli, inputs, summary
from leastline.messages.dates import iso_text
from leastline.messages.numbers import UNDEFINED, alongside, percent
from leastline.messages.text import aligned, printable
from leastline.results.answers import FitBase, settings_of
from leastline.results.inference import uncertainty_of

_asking = partial(typer.Option, rich_help_panel="Reading off the line")


class Prediction(NamedTuple):
    """After `typed`, each field has one entry a line. Intervals are (low, high)."""

    typed: str
    x: Any
    y: Any
    confidence_interval: Any
    prediction_interval: Any  # NaN if the new point's weight is not known.


class Solution(NamedTuple):
    typed: str
    y: Any
    x: Any
    low: Any
    high: Any
    unbounded: Any
    extrapolated: Any  # None if the rows are not known.


@dataclass(frozen=True)
class Questions:
    predict: Annotated[
        list[str] | None, _asking(metavar="X", help="Predict y at this x. Repeatable.")
    ] = None
    inverse: Annotated[
        list[str] | None, _asking(metavar="Y", help="Find the x that gives this y. Repeatable.")
    ] = None
    replicates: Annotated[int, _asking(min=1, help="The readings averaged in each Y.")] = 1
    new_weight: Annotated[
        float | None, _asking(metavar="W", help="The new point's weight, for a --weights column.")
    ] = None
    new_sigma: Annotated[
        float | None, _asking(metavar="S", help="The new point's standard deviation, for --sigma.")
    ] = None

    def answered(
        self, lines: FitBase[Any], read_x: Callable[[str], Any], rule: str | None, level: float
    ) -> "Answers":
        """`read_x` makes a column of one value from typed text. `rule` is `--weights` as given."""
        with _given_in("--predict"):
            ys = [self._prediction(lines, x, read_x(x), rule, level) for x in self.predict or ()]
        with _given_in("--inverse"):
            xs = [self._solution(lines, y, rule, level) for y in self.inverse or ()]
        return Answers(lines, ys, xs)

    def _prediction(
        self, lines: FitBase[Any], typed: str, x: Any, rule: str | None, level: float
    ) -> Prediction:
        y, column = lines.predict(x), as_column(x, "x")
        at = column.floats() if column.kind == "number" else times_of(column, "us")
        new = self._new_point(lines, rule, at, y)
        scatter = (y * np.nan,) * 2 if new is None else lines.prediction_band(x, level, **new)
        return Prediction(
            typed, np.broadcast_to(at, y.shape), y, lines.confidence_band(x, level), scatter
        )

    def _solution(
        self, lines: FitBase[Any], typed: str, rule: str | None, level: float
    ) -> Solution:
        y = [typed_number(typed.strip().removesuffix("%"), "--inverse")]
        any_weight: dict[str, Any] = {lines.weighting: 1} if lines.weighting else {}
        x = lines.inverse(y, level, **any_weight).x
        new = self._new_point(lines, rule, x, np.array(y, float))
        if new is None:
            option = "--new-sigma" if lines.weighting == "sigma" else "--new-weight"
            raise InputError(analysis.NEEDS_READING_WEIGHT(option=option))
        found = lines.inverse(y, level, self.replicates, **new)
        unbounded = np.abs(lines.tvalue) <= uncertainty_of(lines).critical(level)
        flags = np.broadcast_to(unbounded | (lines.slope == 0), x.shape), found.extrapolated
        return Solution(typed, np.full(x.shape, float(y[0])), *found, *flags)

    def _new_point(
        self, lines: FitBase[Any], rule: str | None, x: Any, y: Any
    ) -> dict[str, Any] | None:
        """The keywords that give a new point its weight, or None if that is not known."""
        if self.new_weight is not None or self.new_sigma is not None or lines.weighting is None:
            return {"weights": self.new_weight, "sigma": self.new_sigma}
        if rule not in WEIGHT_RULES:
            return None
        source, power = WEIGHT_RULES[rule]
        with np.errstate(all="ignore"):
            weights = 1 / (x if source == "x" else y) ** power
        weights = np.where((weights > 0) & (weights < np.inf), weights, np.nan)
        return {"weights": weights[0] if len(weights) == 1 else weights}


@dataclass(frozen=True)
class Answers:
    lines: FitBase[Any]
    predictions: list[Prediction]
    solutions: list[Solution]

    def records(self) -> dict[str, list[dict[str, Any]]]:
        """For JSON and CSV: the fields of each answer, as lists with one entry a line."""
        kinds: dict[str, Sequence[Any]] = {
            "predictions": self.predictions,
            "inverse": self.solutions,
        }
        return {
            kind: [{name: self._plain(getattr(a, name)) for name in a._fields[1:]} for a in answers]
            for kind, answers in kinds.items()
            if answers
        }

    def text(
        self, display: Display, heading: Sequence[str] = (), keys: Sequence[Sequence[str]] = ((),)
    ) -> list[str]:
        """A table for each kind of question, with a row for each of `keys`."""
        lang, level, tables = display.language, percent(display.level), []
        critical = np.broadcast_to(
            uncertainty_of(self.lines).critical(display.level), np.size(self.lines.slope)
        )

        def table(titles: list[Any], answers: Sequence[Any], cells: Any) -> str:
            first = [
                *heading,
                *(t if isinstance(t, str) else t.say(lang, level=level) for t in titles),
            ]
            rows = [
                [*key, printable(answer.typed), *cells(answer, i, critical[i], display)][
                    : len(first)
                ]
                for i, key in enumerate(keys)
                for answer in answers
            ]
            return "\n".join(aligned([first, *rows], left=len(first)))

        if self.predictions:
            known = self.lines.weighting is None or any(
                np.isfinite(p.prediction_interval).any() for p in self.predictions
            )
            titles = ["x", cli.FITTED, cli.CONFIDENCE, *[cli.PREDICTION] * known]
            footnote = "" if known else f"\n{cli.NO_PREDICTION_INTERVAL.say(lang)}"
            tables.append(table(titles, self.predictions, self._predicted) + footnote)
        if self.solutions:
            tables.append(
                table(["y", analysis.INVERSE, analysis.INTERVAL, ""], self.solutions, self._solved)
            )
        return tables

    def _predicted(
        self, answer: Prediction, i: int, critical: float, display: Display
    ) -> list[str]:
        intervals = [(low[i], high[i]) for low, high in answer[3:]]
        error = (intervals[0][1] - intervals[0][0]) / 2 / critical
        shown = partial(alongside, uncertainty=error, digits=display.digits)
        return [
            shown(answer.y[i]),
            *(_from_to(low, high, shown, display) for low, high in intervals),
        ]

    def _solved(self, answer: Solution, i: int, critical: float, display: Display) -> list[str]:
        x, low, high, lang = answer.x[i], answer.low[i], answer.high[i], display.language
        shown: Any = settings_of(self.lines).x_text
        unit = "" if self.lines.per is None else f" {summary.UNITS[self.lines.per].say(lang)}"
        if self.lines.x_kind != "date":
            x, low, high = self._plain(np.array([x, low, high]))
            error = abs(x) / 10 if answer.unbounded[i] else (high - low) / 2 / critical
            shown = lambda value: alongside(value, error, display.digits) + unit  # noqa: E731
        elif not high - low < np.timedelta64(4, "D"):
            shown = lambda moment: settings_of(self.lines).x_text(moment).partition(" ")[0]  # noqa: E731
        interval = (
            analysis.UNBOUNDED.say(lang)
            if answer.unbounded[i]
            else _from_to(low, high, shown, display)
        )
        outside = answer.extrapolated is not None and answer.extrapolated[i]
        return [
            UNDEFINED if np.isnan(x) else shown(x),
            interval,
            analysis.EXTRAPOLATED.say(lang) * bool(outside),
        ]

    def _plain(self, values: Any) -> list[Any]:
        """Dates in ISO 8601, durations in the slope's unit of time, and intervals as pairs."""
        if values is None:
            return [None] * np.size(self.lines.slope)
        if isinstance(values, tuple):
            return [list(ends) for ends in zip(*map(self._plain, values), strict=True)]
        values = np.ravel(values)
        if values.dtype.kind == "m":
            values = values / np.timedelta64(1, "D") / float(DAYS_PER[self.lines.per or "day"])
        if values.dtype.kind == "M":
            return [
                None if np.isnat(moment) else iso_text(moment, self.lines.zone) for moment in values
            ]
        return list(values.tolist())


@contextmanager
def _given_in(option: str) -> Iterator[None]:
    """A value that was typed has no row, so its place in a message is its option."""
    try:
        yield
    except InputError as error:
        message, fields = error.phrase.message, error.phrase.fields
        if getattr(fields.get("place"), "message", None) != inputs.ROW_INDEX:
            raise
        raise InputError(message(**{**fields, "place": option})) from None


def _from_to(low: Any, high: Any, shown: Callable[[Any], str], display: Display) -> str:
    if np.isnan(low) or np.isnan(high):
        return UNDEFINED
    return cli.FROM_TO.say(display.language, low=shown(low), high=shown(high))
