"""What is asked of a line, or of each of many, and the `Outcome` that gathers the answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated

import leastline as ll
from leastline.cli.arguments import Option
from leastline.cli.options import Model, check_share, typed_number
from leastline.errors import InputError
from leastline.messages import Lang, analysis

_READINGS = "--inverse", "--save-unknowns"
_OfNewPoint = Annotated[float | None, Option(needs=("--predict", *_READINGS))]


@dataclass
class Outcome:
    """What was found for one y. Answers and tests go by their field in JSON."""

    lines: "ll.Fit | ll.Fits"
    answers: dict[str, "ll.Tabulation"] = field(default_factory=dict)
    tests: dict[str, Mapping[str, object]] = field(default_factory=dict)
    verdicts: list[str] = field(default_factory=list)  # The tests in words, and any findings.

    def add(self, name: str, test: Mapping[str, object], verdict: str) -> None:
        self.tests[name] = test
        self.verdicts.append(verdict)


@dataclass(frozen=True)
class Questions:
    """What to read off a line."""

    predict: list[str] | None = None
    inverse: list[str] | None = None
    crossing: list[str] | None = None
    derive: list[str] | None = None
    replicates: Annotated[int, Option(min=1, needs=(*_READINGS, "--detection-limits"))] = 1
    new_weight: _OfNewPoint = None
    new_sigma: _OfNewPoint = None

    def answered(
        self,
        lines: ll.Fit | ll.Fits,
        read_x: Callable[[str, str], object],
        model: Model,
        level: float,
    ) -> Outcome:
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
        return Outcome(lines, tables)


def _heights(typed: list[str], option: str) -> list[tuple[str, object]]:
    return [(y, typed_number(y.strip().removesuffix("%"), option)) for y in typed]


@dataclass(frozen=True)
class Checks:
    """Whether a line can be trusted, and how low it can measure."""

    diagnose: bool = False
    lack_of_fit: bool = False
    detection_limits: bool = False
    alpha: Annotated[float, Option(needs=("--detection-limits",))] = 0.01

    def __post_init__(self) -> None:
        check_share("--alpha", self.alpha, 0.01)

    def add_to(self, outcome: Outcome, replicates: int, lang: Lang, *, unasked: bool) -> None:
        """With `unasked`, one line gets any findings even without `--diagnose`."""
        if not isinstance(fit := outcome.lines, ll.Fit):
            return
        if self.diagnose:
            full = ll.diagnose(fit)
            outcome.add("diagnostics", full.to_dict(flags=True), full.summary(lang, flags=True))
        if self.lack_of_fit:
            test = ll.lack_of_fit(fit)
            outcome.add("lack_of_fit", test.to_dict(), test.summary(lang))
        if self.detection_limits:
            din = ll.detection_limits(fit, alpha=self.alpha, replicates=replicates)
            for name, limits in ("din32645", din), ("ich_q2", ll.detection_limits(fit, "ich-q2")):
                outcome.add(name, limits.to_dict(), limits.summary(lang))
        if unasked and not self.diagnose:
            diagnosis, limit = ll.findings_unasked(fit)
            if diagnosis is not None:
                outcome.verdicts.append(diagnosis.findings_text(lang, flags=True))
            elif limit is not None:
                outcome.verdicts.append(analysis.NOT_DIAGNOSED.say(lang, limit=f"{limit:,}"))
