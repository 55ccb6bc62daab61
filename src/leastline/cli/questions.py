"""What to read off a line, or off each of many."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import leastline as ll
from leastline.cli.arguments import Option
from leastline.cli.line_frames import Records
from leastline.cli.options import Display, Format, Model, typed_number
from leastline.errors import InputError
from leastline.messages import analysis, cli

_READINGS = "--inverse", "--save-unknowns"
_OfNewPoint = Annotated[float | None, Option(needs=("--predict", *_READINGS))]


@dataclass(frozen=True)
class Questions:
    predict: list[str] | None = None
    inverse: list[str] | None = None
    crossing: list[str] | None = None
    derive: list[str] | None = None
    replicates: Annotated[int, Option(min=1, needs=(*_READINGS, "--detection-limits"))] = 1
    new_weight: _OfNewPoint = None
    new_sigma: _OfNewPoint = None

    def answered(
        self,
        lines: "ll.Fit | ll.Fits",
        read_x: Callable[[str, str], object],
        model: Model,
        level: float,
    ) -> "Answers":
        """`read_x` takes typed text and its option's name."""
        given = self.new_weight is not None or self.new_sigma is not None
        weights, sigma = (
            (self.new_weight, self.new_sigma) if given else (model.weights, model.sigma)
        )
        ask, tables = partial(ll.tabulate, lines, level=level, weights=weights, sigma=sigma), {}
        if self.predict:
            xs = [(text, read_x(text, "--predict")) for text in self.predict]
            tables["predictions"] = ask("predict", xs, name="--predict")
        if self.inverse:
            ys = _heights(self.inverse, "--inverse")
            tables["inverse"] = ask("inverse", ys, replicates=self.replicates, name="--inverse")
            if not tables["inverse"].complete:
                option = "--new-sigma" if lines.weighting == "sigma" else "--new-weight"
                raise InputError(analysis.NEEDS_READING_WEIGHT(option=option))
        if self.crossing:
            ys = _heights(self.crossing, "--crossing")
            tables["crossing"] = ask("crossing", ys, name="--crossing")
        if self.derive:
            tables["derived"] = ask("derive", self.derive)
        return Answers(tables)


def _heights(typed: list[str], option: str) -> list[tuple[str, object]]:
    return [(y, typed_number(y.strip().removesuffix("%"), option)) for y in typed]


@dataclass(frozen=True)
class Answers:
    tables: dict[str, "ll.Tabulation"]  # By their field in JSON.

    def records(self, format: Format) -> Records:
        return {kind: table.records(utc=format == "json") for kind, table in self.tables.items()}

    def text(self, display: Display) -> list[str]:
        footnote = f"\n{cli.NO_PREDICTION_INTERVAL().say(display.language, flags=True)}"
        return [
            table.summary(display.lang, display.digits) + footnote * (not table.complete)
            for table in self.tables.values()
        ]
